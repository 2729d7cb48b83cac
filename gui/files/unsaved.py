"""What counts as work that the user would be sorry to lose."""

from dataclasses import replace

from core.project import Project


def has_new_work(project: Project | None, saved: Project | None, is_filed: bool) -> bool:
    """`saved` is the project as it was opened or last saved, and `is_filed` whether it has a file."""
    if not (project and saved):
        return project != saved
    if project.lesson and saved.lesson:  # in which trying a setting out is not work to keep
        if project.lesson.key and not is_filed:  # the course remembers its own answers
            return False
        step = project.lesson.step
        has_own_points = project.edits not in (saved.edits, step.edits)
        has_own_runs = project.pins not in (saved.pins, step.pins, ())
        return project.lesson != saved.lesson or has_own_points or has_own_runs
    # A table that has only been read again holds no new work.
    return (project if is_filed else replace(project, source=saved.source)) != saved


def is_a_trial(project: Project | None, saved: Project | None) -> bool:
    """Whether only settings have changed, and no pins, points or steps would be lost."""
    if not (project and saved) or (project.lesson and not project.lesson.key):
        return False
    return (project.pins, project.edits) in ((saved.pins, saved.edits), ((), ()))

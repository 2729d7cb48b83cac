"""What counts as work that the user would be sorry to lose."""

from dataclasses import replace

from core.project import Project


def has_new_work(project: Project | None, saved: Project | None, is_filed: bool) -> bool:
    """`saved` is the project as it was opened or last saved, and `is_filed` whether it has a file."""
    if not (project and saved):
        return project != saved
    # A table that has only been read again holds no new work.
    project = project if is_filed else replace(project, source=saved.source)
    if not (project.lesson and saved.lesson):
        return project != saved
    # In a lesson, trying a setting out is not work to keep, and the course remembers its own answers.
    step, is_remembered = project.lesson.step, project.lesson.key and not is_filed
    return (
        (project.source, project.settings.reading) != (saved.source, saved.settings.reading)
        or project.edits not in (saved.edits, step.edits)
        or project.pins not in (saved.pins, step.pins, ())
        or (project.lesson != saved.lesson and not is_remembered)
    )


def is_a_trial(project: Project | None, saved: Project | None) -> bool:
    """Whether only settings have changed, and no pins, points or steps would be lost."""
    if not (project and saved) or (project.lesson and not project.lesson.key):
        return False
    return (project.pins, project.edits) in ((saved.pins, saved.edits), ((), ()))

"""What the controller has the worker do: open a project, or revise the study."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.descent.run import Run
from core.errors import InputError
from core.project import Project
from core.project.file import open_project
from core.project.lesson import Lesson
from core.settings import Settings
from core.source import Source
from core.study import Study, load, revise
from core.support.checksum import Stamp, stamp
from core.support.messages import Message
from core.support.progress import Progress
from core.table.editing import with_edits

_FIRST_LOOK_SECONDS = 0.004


@dataclass(frozen=True)
class Opening:
    """A table to be read. It comes with a project, or with the file from which to read one."""

    project: Project | Callable[[Progress], Project]
    file: Path | None = None
    changes: Mapping[str, object] = field(default_factory=dict)  # to the file's settings
    departs_from_file: bool = False
    is_new: bool = True  # and not the open table, read again
    is_recovered: bool = False
    stamp: Stamp | None = None  # of the file, before it is read

    @classmethod
    def of_file(
        cls,
        file: Path,
        changes: Mapping[str, object],
        data: Path | None = None,
        changed_data: bool = False,
        beside: tuple[Source, ...] = (),
    ) -> "Opening":
        def read(progress: Progress) -> Project:
            project = open_project(file, progress, data, changed_data).changed(**changes)
            return replace(project, source=project.source.with_beside(*beside))

        return cls(
            read,
            file.absolute(),
            changes,
            departs_from_file=bool(data or changes or beside),
            stamp=stamp(file),
        )

    def with_settings(self, settings: Settings) -> "Opening":
        return (
            replace(self, project=replace(self.project, settings=settings))
            if isinstance(self.project, Project)
            else self
        )

    def refused(self, error: InputError) -> "Refusal":
        if isinstance(self.project, Project):
            return (
                Refusal(error)
                if self.project.source.checksum
                else Refusal(error, self.project.source, self.project.settings)
            )
        error.fixes = ()  # they would be applied to the table that is still open
        return Refusal(error, file=self.file, changes=self.changes)


@dataclass(frozen=True)
class Refusal:
    error: InputError
    source: Source | None = None  # set, with the settings tried, when a table could not be opened
    settings: Settings | None = None
    file: Path | None = None  # set, with any changes, when a project could not be
    changes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Prepared:
    study: Study
    pins: tuple[Settings, ...] = ()  # of a project that was opened
    by_passes: bool | None = None  # of other work than was open
    lesson: Lesson | None = None
    has_run: bool = False  # when it was saved
    run: Run | None = None  # already under way
    rest: Iterator[None] | None = None


def opened(opening: Opening, progress: Progress) -> Prepared:
    project = opening.project if isinstance(opening.project, Project) else opening.project(progress)
    by_passes = project.by_passes if opening.is_new else None
    study, has_run = with_first_costs(load(project, progress)), project.has_run and opening.file is not None
    return Prepared(study, project.pins, by_passes, project.lesson, has_run)


def with_first_costs(study: Study) -> Study:
    """They may take a pass over the rows, which the plots would otherwise wait for."""
    _ = study.plan and study.plan.reference_cost
    return study


def revised(old: Study, wanted: Project, with_run: bool, progress: Progress) -> Prepared:
    """The study brought up to date, and its run if that is asked for.

    A run gets a head start, so that a short one arrives whole and a drag never shows an empty plot.
    """
    table = with_edits(old.table, wanted.edits, progress)
    study = revise(old if table is old.table else Study(wanted.settings, table), wanted.settings, progress)
    with_first_costs(study)
    if not (with_run and study.plan):
        return Prepared(study)
    run = Run(study.plan)
    rest, deadline = run.chunks(), time.perf_counter() + _FIRST_LOOK_SECONDS
    for _ in rest:
        if time.perf_counter() > deadline:
            break
    return Prepared(study, run=run, rest=rest)


def finished(
    old: Study, wanted: Project, shown: Run | None, progress: Progress
) -> Generator[None, None, tuple[Study, Run]]:
    """The run as it was asked for, to its end, whatever the window goes on to do."""
    if (
        shown
        and shown.verdict
        and shown.plan is old.plan
        and (old.settings, old.table.edits) == (wanted.settings, wanted.edits)
    ):
        return old, shown
    study = revised(old, wanted, False, progress).study
    run = study.new_run()
    for _ in run.chunks():
        progress.report(Message("Computing iteration {:,}", run.history.last_iteration))
        yield
    return study, run

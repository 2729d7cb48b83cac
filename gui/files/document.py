"""The project as a file: whether it has unsaved changes, saving it, and finding its data."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.project import SUFFIX, Project
from core.project.columns import columns_in_use
from core.project.data import DataNotFound
from core.project.file import save_project
from core.source import Source
from core.support.checksum import Stamp, stamp
from core.support.language import tr
from core.support.progress import Progress
from core.table import Column
from gui.dialogs.columns import ColumnsDialog
from gui.dialogs.file_choice import ask_to_open, ask_to_save
from gui.dialogs.questions import ask
from gui.files.recovery_store import Filing, is_copy
from gui.state.controller import Controller
from gui.state.lessons import Lessons
from gui.state.loading import Opening

_Then = Callable[[], None] | None


class Document(QObject):
    changed = Signal()
    filed = Signal(object)  # the Path of a table or a project that was opened or saved

    def __init__(self, controller: Controller, lessons: Lessons, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._lessons, self._window = controller, lessons, window
        self.filing = Filing()
        self.other_sources: list[Source] = []  # tables that were opened to predict from, or to check
        self._saved: Project | None = None
        self._openings = 0
        controller.work.before_replacing = self._before_replacing
        controller.work.before_dropping_edits = self._before_dropping_edits
        controller.work.begun.connect(self._begin)
        for signal in (
            controller.work.settings_changed,
            controller.work.study_changed,
            controller.work.lesson_changed,
            controller.pins.changed,
        ):
            signal.connect(self.changed)

    @property
    def path(self) -> Path | None:
        return self.filing.path

    @property
    def name(self) -> str:
        project = self._controller.project
        return self.path.name if self.path else project.source.name if project else ""

    @property
    def stem(self) -> str:
        """A beginning for the names of files made from it."""
        return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", self.name.rpartition(".")[0] or self.name)[:80]

    @property
    def modified(self) -> bool:
        project, saved = self._controller.project, self._saved
        if project and saved and project.lesson and saved.lesson:
            return _has_new_work(project, saved, is_filed=bool(self.path))
        if project and saved and not self.path:  # a table that has only been read again holds no new work
            return replace(project, source=saved.source) != saved
        return project != saved

    @property
    def sources(self) -> list[Source]:
        """What no export may replace."""
        project = self._controller.project
        return [*([project.source] if project else []), *self.other_sources]

    def save(self, then: _Then = None) -> None:
        if not (path := self.path):
            self.save_as(then)
            return
        write = partial(self._choose_columns, partial(self._write, path, then), first=False)
        if stamp(path) in (None, self.filing.stamp):
            write()
            return
        ask(
            self._window,
            tr("Changed elsewhere"),
            tr("Another window or program has changed {} since it was opened here.", path.name),
            tr("Replacing it loses those changes."),
            {
                tr("Save a copy…"): partial(self.save_as, then, tr("{} copy", self.stem)),
                tr("Replace it"): write,
            },
        )

    def save_as(self, then: _Then = None, stem: str = "") -> None:
        def choose_the_file() -> None:
            name, kinds = (stem or self.stem) + SUFFIX, [tr("Thetascope project")]
            if answer := ask_to_save(self._window, tr("Save the project"), name, kinds):
                self._write(answer[0], then)

        self._choose_columns(choose_the_file, first=True)

    def offer_to_save(self, then: Callable[[], None]) -> None:
        """Goes on once the work is saved or given up, and not if the user cancels or the save fails."""
        ask(
            self._window,
            tr("Unsaved changes"),
            tr("Save your work on {} as a project?", self.name),
            tr(
                "Its settings, pinned runs, edited points and any lesson's steps or answers are lost "
                "otherwise."
            ),
            {tr("Save"): partial(self.save, then), tr("Don't save"): then},
        )

    def resume(self, filing: Filing) -> None:
        """Marks the open work as a recovered copy of work that was filed so."""
        self.filing = filing
        self.changed.emit()

    def find_data(self) -> None:
        refusal = self._controller.work.refusal
        if refusal and refusal.file and (data := ask_to_open(self._window, tr("Find the project's data"))):
            self._controller.work.begin(Opening.of_file(refusal.file, refusal.changes, data))

    def accept_changed_data(self) -> None:
        refusal = self._controller.work.refusal
        if refusal and refusal.file and isinstance(refusal.error, DataNotFound):
            self._controller.work.begin(
                Opening.of_file(refusal.file, refusal.changes, refusal.error.changed, changed_data=True)
            )

    def _before_replacing(self, then: Callable[[], None]) -> None:
        """Trying one table after another is not interrupted, unless that would drop pins or points."""
        project, saved = self._controller.project, self._saved
        is_a_trial = (
            project and saved and (project.pins, project.edits) in ((saved.pins, saved.edits), ((), ()))
        )
        is_writing = project and project.lesson and not project.lesson.key
        if self.modified and (self.path or is_writing or not is_a_trial):
            self.offer_to_save(then)
        else:
            then()

    def _before_dropping_edits(self, then: Callable[[], None]) -> None:
        ask(
            self._window,
            tr("Edited points"),
            tr("Reading the table again drops the points that you added, moved or removed."),
            tr("Undo brings them back, until you open something else."),
            {tr("Read it again"): then},
        )

    def _in_use(self) -> list[Column]:
        project, study = self._controller.project, self._controller.work.study
        assert project and study
        with suppress(InputError):  # the save itself says why
            return columns_in_use(project, study.table)
        return list(study.table.columns)

    def _choose_columns(self, then: Callable[[], None], first: bool) -> None:
        """Asks at the first save to a file. Later it asks before a column is lost, or newly travels."""
        project, study, filing = self._controller.project, self._controller.work.study, self.filing
        assert project and study
        table = study.table
        in_use = self._in_use()
        unused = frozenset(column.file_name for column in table.columns if column not in in_use)
        at_risk = frozenset() if table.source.path else unused - filing.extra_columns - filing.left_behind

        carried_before = filing.carried or {column.file_name for column in in_use}
        news = at_risk | {column.file_name for column in in_use} - carried_before

        def chosen(ticked: frozenset[str]) -> None:
            extras = filing.extra_columns - unused | ticked
            self.filing = replace(filing, extra_columns=extras, left_behind=unused - ticked)
            then()

        if table.source.checksum or not (unused if first else news):  # no cell of a large file travels
            then()
        else:
            ticked = filing.extra_columns if first else filing.extra_columns | at_risk
            ColumnsDialog(table, in_use, ticked, chosen, self._window).open()

    def _write(self, path: Path, then: _Then) -> None:
        if self._lessons.has_authors_answers:
            self._lessons.start_again()
        project, study, opening = self._controller.project, self._controller.work.study, self._openings
        assert project and study
        extras = self.filing.extra_columns
        carried = extras | {column.file_name for column in self._in_use()}

        def write(progress: Progress) -> Stamp | None:
            save_project(project, path, progress, extra_columns=extras, table=study.table)
            return stamp(path)

        def saved(written: Stamp | None) -> None:
            if opening == self._openings:  # or something else has been opened meanwhile
                self.filing, self._saved = (
                    replace(self.filing, path=path, stamp=written, carried=carried),
                    project,
                )
            self.filed.emit(path)
            self.changed.emit()
            if then:
                then()

        self._controller.jobs.start(write, tr("Saved {}.", path.name), saved)

    def _begin(self, opening: Opening) -> None:
        project = self._controller.project
        assert project
        self._openings += 1
        file, schema = None if opening.file and is_copy(opening.file) else opening.file, project.source.schema
        self.filing = Filing(
            file,
            opening.stamp,
            frozenset(schema.extra_columns if schema else ()),
            carried=frozenset(schema.types if schema else ()),
        )
        self._saved = None if opening.departs_from_file else project
        if path := file or project.source.path:
            self.filed.emit(path)
        self.changed.emit()


def _has_new_work(project: Project, saved: Project, is_filed: bool) -> bool:
    """In a lesson, trying a setting out is not work to keep. The course remembers its own answers."""
    assert project.lesson and saved.lesson
    if project.lesson.key and not is_filed:
        return False
    step = project.lesson.step
    has_own_runs = project.edits not in (saved.edits, step.edits) or project.pins not in (
        saved.pins,
        step.pins,
        (),
    )
    return project.lesson != saved.lesson or has_own_runs

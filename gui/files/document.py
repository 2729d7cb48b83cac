"""The project as a file: whether it has unsaved changes, saving it, and finding its data."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.project import SUFFIX, Project
from core.project.carrying import Carrying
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
from gui.files.filing import Filing
from gui.files.recovery_store import is_copy
from gui.files.unsaved import has_new_work, is_a_trial
from gui.state.controller import Controller
from gui.state.lesson_writer import LessonWriter
from gui.state.loading import Opening

_Then = Callable[[], None] | None


class Document(QObject):
    changed = Signal()
    filed = Signal(object)  # the Path of a table or a project that was opened or saved

    def __init__(self, controller: Controller, writer: LessonWriter, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._writer, self._window = controller, writer, window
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
        return has_new_work(self._controller.project, self._saved, is_filed=bool(self.path))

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
        def choose_the_file(carrying: Carrying) -> None:
            name, kinds = (stem or self.stem) + SUFFIX, [tr("Thetascope project")]
            # A project has all its data's columns only while it is beside that file.
            project = self._controller.project
            home = self.path or (project.source.path if project else None)
            suggestion = str(home.parent / name) if home else name
            if answer := ask_to_save(self._window, tr("Save the project"), suggestion, kinds):
                self._write(answer[0], then, carrying)

        self._choose_columns(choose_the_file, first=True)

    def offer_to_save(self, then: Callable[[], None]) -> None:
        """Goes on once the work is saved or given up, and not if the user cancels or the save fails."""
        ask(
            self._window,
            tr("Unsaved changes"),
            tr("Save the changes to {}?", self.name)
            if self.path
            else tr("Save your work on {} as a project?", self.name),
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
        if self.modified and (self.path or not is_a_trial(self._controller.project, self._saved)):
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

    def _choose_columns(self, then: Callable[[Carrying], None], first: bool) -> None:
        assert self._controller.work.study
        table, in_use, carrying = self._controller.work.study.table, self._in_use(), self.filing.carrying

        def chosen(ticked: frozenset[str]) -> None:
            then(carrying.choosing(table, in_use, ticked))

        if (proposal := carrying.proposal(table, in_use, first)) is None:
            then(carrying)
        else:
            ColumnsDialog(table, in_use, proposal, chosen, self._window).open()

    def _write(self, path: Path, then: _Then, carrying: Carrying) -> None:
        self._writer.forget_authors_answers()
        project, study, opening = self._controller.project, self._controller.work.study, self._openings
        assert project and study
        carrying = carrying.once_saved(self._in_use())

        def write(progress: Progress) -> Stamp | None:
            save_project(project, path, progress, extra_columns=carrying.extra, table=study.table)
            return stamp(path)

        def saved(written: Stamp | None) -> None:
            if opening == self._openings:  # or something else has been opened meanwhile
                self.filing, self._saved = Filing(path, written, carrying), project
            self.filed.emit(path)
            self.changed.emit()
            if then:
                then()

        self._controller.jobs.start(write, tr("Saved {}.", path.name), saved)

    def _begin(self, opening: Opening) -> None:
        project = self._controller.project
        assert project
        self._openings += 1
        file = None if opening.file and is_copy(opening.file) else opening.file
        self.filing = Filing(file, opening.stamp, Carrying.of(project.source.schema))
        self._saved = None if opening.departs_from_file else project
        if path := file or project.source.path:
            self.filed.emit(path)
        self.changed.emit()

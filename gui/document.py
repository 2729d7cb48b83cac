"""The project as a file: whether it has unsaved changes, saving it, and finding its data."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from core.language import tr
from core.project import SUFFIX, Project
from core.project.data import DataNotFound
from core.project.file import save_project
from core.source import Source
from gui.controller import Controller
from gui.dialogs import ask_to_open, ask_to_save
from gui.loading import Opening

_Button = QMessageBox.StandardButton


class Document(QObject):
    changed = Signal()
    filed = Signal(object)  # the Path of a table or a project that was opened or saved

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window
        self.path: Path | None = None
        self._saved: Project | None = None
        self._openings = 0
        controller.before_replacing = self._before_replacing
        controller.begun.connect(self._begin)
        for signal in (controller.settings_changed, controller.study_changed, controller.comparison.changed):
            signal.connect(self.changed)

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
        if project and saved and not self.path:  # a table that has only been read again holds no new work
            return (project.settings, project.pins, project.edits) != (
                saved.settings,
                saved.pins,
                saved.edits,
            )
        return project != saved

    @property
    def sources(self) -> list[Source]:
        """What no export may replace."""
        project = self._controller.project
        return [*([project.source] if project else []), *([Source.file(self.path)] if self.path else [])]

    def save(self, then: Callable[[], None] | None = None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], None] | None = None) -> None:
        if answer := ask_to_save(
            self._window, tr("Save the project"), self.stem + SUFFIX, [tr("Thetascope project")]
        ):
            self._write(answer[0], then)

    def _before_replacing(self, then: Callable[[], None]) -> None:
        """Trying one table after another is not interrupted, unless that would drop pins or points."""
        project, saved = self._controller.project, self._saved
        built = (
            project and saved and (project.pins, project.edits) not in ((saved.pins, saved.edits), ((), ()))
        )
        if self.modified and (self.path or built):
            self.offer_to_save(then)
        else:
            then()

    def offer_to_save(self, then: Callable[[], None]) -> None:
        """Goes on once the work is saved or given up, and not if the user cancels or the save fails."""
        box = QMessageBox(
            QMessageBox.Icon.Warning,
            tr("Unsaved changes"),
            tr("Save your work on {} as a project?", self.name),
            _Button.Save | _Button.Discard | _Button.Cancel,
            self._window,
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(tr("Its settings, pinned runs and edited points are lost otherwise."))
        box.setDefaultButton(_Button.Save)
        box.button(_Button.Save).setProperty("role", "primary")
        box.style().polish(box.button(_Button.Save))
        box.button(_Button.Discard).setText(tr("Don't save"))
        box.finished.connect(partial(self._answered, then))
        box.finished.connect(box.deleteLater)
        box.open()

    def find_data(self) -> None:
        refusal = self._controller.refusal
        if refusal and refusal.file and (data := ask_to_open(self._window, tr("Find the project's data"))):
            self._controller.begin(Opening.of_file(refusal.file, refusal.changes, data))

    def accept_changed_data(self) -> None:
        refusal = self._controller.refusal
        if refusal and refusal.file and isinstance(refusal.error, DataNotFound):
            self._controller.begin(
                Opening.of_file(refusal.file, refusal.changes, refusal.error.changed, changed_data=True)
            )

    def _answered(self, then: Callable[[], None], answer: int) -> None:
        if answer == _Button.Save:
            self.save(then)
        elif answer == _Button.Discard:
            then()

    def _write(self, path: Path, then: Callable[[], None] | None) -> None:
        project, opening = self._controller.project, self._openings
        assert project

        def saved(_: None) -> None:
            if opening == self._openings:  # or something else has been opened meanwhile
                self.path, self._saved = path, project
            self.filed.emit(path)
            self.changed.emit()
            if then:
                then()

        self._controller.jobs.start(partial(save_project, project, path), tr("Saved {}.", path.name), saved)

    def _begin(self, opening: Opening) -> None:
        project = self._controller.project
        assert project
        self._openings += 1
        self.path, self._saved = opening.file, None if opening.departs_from_file else project
        if path := opening.file or project.source.path:
            self.filed.emit(path)
        self.changed.emit()

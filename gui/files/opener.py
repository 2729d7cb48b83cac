"""The ways in which data reaches the window: the dialog, recent files, drops, pastes and samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from core.model.selection import OneColumn
from core.project import Project
from core.project.file import is_project
from core.source import Source
from core.support.language import tr
from core.support.messages import phrase
from gui.dialogs.file_choice import ask_to_open
from gui.files.document import Document
from gui.look import preferences
from gui.state.controller import Controller
from gui.state.loading import Opening
from resources import Sample

_MOST_RECENT = 8


class Opener(QObject):
    recent_changed = Signal()

    def __init__(self, controller: Controller, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._document, self._window = controller, document, window
        document.filed.connect(self._remember)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A Mac's Finder opens a document by an event to the application, and not by an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.open_path(Path(event.file()))
            return True
        return False

    def ask(self) -> Source | None:
        """Asks for a second table, beside the open one."""
        if not (path := ask_to_open(self._window, tr("Open a table"))):
            return None
        self._document.other_sources.append(source := Source.file(path))
        return source

    def open(self) -> None:
        if path := ask_to_open(self._window, tr("Open a table or a project"), projects=True):
            self.open_path(path)

    def open_path(
        self, path: Path, changes: Mapping[str, object] | None = None, beside: Sequence[Path] = ()
    ) -> None:
        others = tuple(map(Source.file, beside))
        if is_project(path):
            self._controller.work.begin(Opening.of_file(path, changes or {}, beside=others))
        else:
            self._controller.work.open(Source.file(path).with_beside(*others), **changes or {})

    def add_columns(self) -> None:
        """To the table that was just refused for having one column, or else to the open one."""
        work = self._controller.work
        refusal, project = work.refusal, work.project
        if not (path := ask_to_open(self._window, tr("Add the columns of a file with as many rows"))):
            return
        if refusal and isinstance(refusal.error, OneColumn) and refusal.source and refusal.settings:
            work.begin(Opening(Project(refusal.source.with_beside(Source.file(path)), refusal.settings)))
        elif project:
            work.change_to(replace(project, source=project.source.with_beside(Source.file(path))))

    def open_sample(self, sample: Sample) -> None:
        self._controller.work.open(Source(*sample.data), **sample.settings)

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """Opens what was dropped or pasted: a file, or else cells as text."""
        if data and (path := dropped_path(data)):
            self.open_path(Path(path))
        else:
            cells = data.text().encode(errors="replace") if data else b""
            self._controller.work.open(Source(phrase("the pasted cells"), cells), encoding="utf-8")

    def forget_recent(self) -> None:
        preferences.forget("recent", "folder")
        self.recent_changed.emit()

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([str(path), *preferences.texts("recent")])
        preferences.remember("recent", list(paths)[:_MOST_RECENT])
        preferences.remember("folder", str(path.parent))
        self.recent_changed.emit()


def dropped_path(data: QMimeData) -> str | None:
    return next((url.toLocalFile() for url in data.urls() if url.isLocalFile()), None)

"""The ways in which data reaches the window: the dialog, recent files, drops, pastes and samples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from core.table import Source
from gui.controller import Controller
from resources import Sample

_MOST_RECENT = 8
_FILTERS = "Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx);;All files (*)"


class Files(QObject):
    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window
        self.recent_menu = QMenu("Open &recent", window)
        self.recent_menu.setObjectName("recent")
        controller.opened.connect(self._remember)
        self._list_recent()

    def ask(self) -> Source | None:
        recent = _recent()
        folder = str(Path(recent[0]).parent) if recent else ""
        path, _ = QFileDialog.getOpenFileName(self._window, "Open a table", folder, _FILTERS)
        return Source.file(path) if path else None

    def open(self) -> None:
        if source := self.ask():
            self._controller.open(source)

    def open_sample(self, sample: Sample) -> None:
        self._controller.open(Source(*sample.data), **sample.settings)

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """A file, or else cells as text."""
        if data and (path := dropped_path(data)):
            self._controller.open(Source.file(path))
        else:
            cells = data.text().encode(errors="replace") if data else b""
            self._controller.open(Source("the pasted cells", cells), encoding="utf-8")

    def _remember(self, source: Source) -> None:
        if isinstance(source.content, Path):
            paths = dict.fromkeys([str(source.content), *_recent()])
            QSettings().setValue("recent", list(paths)[:_MOST_RECENT])
            self._list_recent()

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in _recent():
            action = self.recent_menu.addAction(path.replace("&", "&&"))
            action.triggered.connect(partial(self._open_path, path))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())

    def _open_path(self, path: str) -> None:
        self._controller.open(Source.file(path))


def dropped_path(data: QMimeData) -> str | None:
    return next((url.toLocalFile() for url in data.urls() if url.isLocalFile()), None)


def _recent() -> list[str]:
    stored = QSettings().value("recent")
    return [stored] if isinstance(stored, str) else list(map(str, stored)) if isinstance(stored, list) else []

"""The run on display, recorded frame by frame as a GIF."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QProgressDialog, QWidget

from core.language import tr
from core.source import Source
from gui.controller import Controller
from gui.exports.figure import Figure
from gui.plots.view import View

_FRAMES = 60
_WIDTH = 1100  # pixels


class Recorder(QProgressDialog):
    """Modal, as it moves the window's own cursor."""

    def __init__(
        self,
        controller: Controller,
        views: Sequence[View],
        path: Path,
        keep: Sequence[Source],
        parent: QWidget,
    ) -> None:
        super().__init__(
            tr("Recording the run…"), tr("Cancel"), 0, _FRAMES + 1, parent, autoClose=False, autoReset=False
        )
        self.setWindowTitle(tr("Export"))
        self._controller, self._path, self._keep = controller, path, keep
        self._figure = Figure(views, controller.playback.frame)
        self._frames: list[Any] = []
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._record)
        self.canceled.connect(self._end)
        self.rejected.connect(self._end)

    def start(self) -> None:
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.show()
        self._timer.start()

    def _record(self) -> None:
        from core.exports.gif import indexed, write_gif  # Pillow is needed for nothing else

        playback, figure = self._controller.playback, self._figure
        playback.seek(len(self._frames) / (_FRAMES - 1))
        if self._frames and playback.frame == figure.frame:  # a short run has fewer steps than frames
            self._frames.append(self._frames[-1])
        else:
            figure.frame = playback.frame
            image = figure.image(min(_WIDTH / figure.size.width(), 2)).convertToFormat(
                QImage.Format.Format_RGB888
            )
            self._frames.append(
                indexed((image.width(), image.height()), bytes(image.constBits()), image.bytesPerLine())
            )
        if len(self._frames) < _FRAMES:
            self.setValue(len(self._frames))
            return
        work = partial(write_gif, self._frames, self._path, self._keep)
        self._controller.jobs.start(work, tr("Exported {}.", self._path.name))
        self._end()

    def _end(self) -> None:
        self._timer.stop()
        self._controller.playback.seek(1)
        self.hide()
        self.deleteLater()

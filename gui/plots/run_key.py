"""Which run has which colour, for where the Runs panel is out of sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui.plots.base.view import DOT, legend_html
from gui.state.frame import Frame
from gui.state.playback import Playback


class RunKey(QLabel):
    def __init__(self, playback: Playback) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setObjectName("run_key")
        self.setContentsMargins(10, 1, 10, 1)
        self._playback, self._wanted = playback, False
        playback.changed.connect(self._show)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        self._show()

    def _show(self) -> None:
        self.setText(run_key(self._playback.frame) if self._wanted else "")
        self.setVisible(bool(self.text()))


def run_key(frame: Frame | None) -> str:
    if not frame or len(frame.positions) == 1:
        return ""
    return legend_html(
        (position.track.mark or DOT, position.track.colour, position.track.name)
        for position in frame.positions[-1:] + frame.positions[:-1]
    )

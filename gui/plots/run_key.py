"""Which run has which colour, for where the Runs panel is out of sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui.playback import Frame, Playback
from gui.plots.view import DOT, legend_html


class RunKey(QLabel):
    def __init__(self, playback: Playback) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setObjectName("run_key")
        self._playback, self._wanted = playback, False
        playback.changed.connect(self._show)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        self._show()

    def _show(self) -> None:
        self.setText(run_key(self._playback.frame) if self._wanted else "")
        self.setVisible(bool(self.text()))


def run_key(frame: Frame | None) -> str:
    if not frame or len(frame.places) == 1:
        return ""
    return legend_html(
        (DOT, place.track.colour, place.track.name) for place in frame.places[-1:] + frame.places[:-1]
    )

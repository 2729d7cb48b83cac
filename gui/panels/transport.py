"""The slider that scrubs through a run, and the speed control."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from core.support.language import tr
from core.support.wording import number
from gui.state.controller import Controller
from gui.state.playback import Playback
from gui.widgets.controls import Slider, label

_NOTCHES = 1000


class Transport(QWidget):
    def __init__(self, controller: Controller, to_start: QAction, to_end: QAction) -> None:
        super().__init__()
        self._controller = controller
        self._slider = Slider("scrub", tr("Position in the run"))
        self._slider.setRange(0, _NOTCHES)
        self._slider.setSingleStep(10)
        self._slider.setPageStep(100)
        self._position = label()
        self._position.setObjectName("position")
        self._position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._position.setFixedWidth(
            self.fontMetrics().horizontalAdvance(
                tr("Iteration {:,}{}   cost {}", 88_888_888, " / 88,888,888", "8.8888e888")
            )
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        first, last = QToolButton(), QToolButton()
        first.setDefaultAction(to_start)
        last.setDefaultAction(to_end)
        for widget in (first, self._slider, last, self._position):
            layout.addWidget(widget)
        self._slider.valueChanged.connect(lambda notch: controller.playback.seek(notch / _NOTCHES))
        controller.playback.changed.connect(self._show)

    def _show(self) -> None:
        playback, started = self._controller.playback, self._controller.runs.started
        self._slider.setEnabled(started)
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(_NOTCHES * playback.share))
        if not (frame := playback.frame):
            self._position.clear()
            return
        total = f" / {frame.run.history.last_iteration:,}" if started else ""
        self._position.setText(tr("Iteration {:,}{}   cost {}", frame.iteration, total, number(frame.cost)))


class SpeedControl(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self._factor = label("1×", "muted")
        slider = Slider("speed", tr("Playback speed"))
        slider.setRange(-3, 3)
        slider.setPageStep(1)
        slider.setFixedWidth(110)
        slider.valueChanged.connect(self._set_speed)
        slider.setValue(round(math.log2(playback.speed)))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        for widget in (label(tr("Speed"), "muted"), slider, self._factor):
            layout.addWidget(widget)
        layout.addStretch()

    def _set_speed(self, doublings: int) -> None:
        self._playback.speed = 2.0**doublings
        self._factor.setText(f"{2**doublings}×" if doublings >= 0 else f"1/{2**-doublings}×")

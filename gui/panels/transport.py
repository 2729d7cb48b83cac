"""The bar under the plots: run, step and scrub, with α too where the side column is out of sight."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QToolButton

from core.support.language import tr
from core.support.wording import number
from gui.look import theme
from gui.panels.alpha_slider import AlphaSlider
from gui.state.controller import Controller
from gui.widgets.controls import Slider, label, menu_button

_NOTCHES = 1000


class Transport(QFrame):
    def __init__(
        self,
        controller: Controller,
        run: QAction,
        pause: QAction,
        others: list[QAction],
        compare: list[QAction],
    ) -> None:
        super().__init__()
        self._controller, self._run, self._pause, self._wants_alpha = controller, run, pause, False
        self._play, *buttons = (_button(action) for action in (pause, *others))
        self._stepping = buttons
        self._play.setObjectName("play")
        self._play.setProperty("role", "primary")
        self._play.setMinimumWidth(self.fontMetrics().horizontalAdvance(pause.iconText()) + 48)
        self._slider = Slider("scrub", tr("Position in the run"))
        self._slider.setRange(0, _NOTCHES)
        self._slider.setSingleStep(10)
        self._position = label(role="muted")
        self._position.setObjectName("position")
        widest = tr("Iteration {:,} / {:,}", 8_888_888, 8_888_888)
        self._position.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        self._alpha, self._alpha_slider = label(), AlphaSlider("alpha_slider_in_bar", controller)
        self._alpha.setFixedWidth(self.fontMetrics().horizontalAdvance("α = 8.88e−88"))
        self._alpha.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._alpha_slider.setFixedWidth(round(260 * theme.now().scale))
        menu = QMenu(self, toolTipsVisible=True)
        menu.addActions(compare)
        comparing = menu_button(tr("Compare"), "link", menu, tr("Pin this run, or race several"))
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(8, 2, 8, 2)
        for widget in (
            self._play,
            *buttons,
            self._slider,
            self._position,
            self._alpha,
            self._alpha_slider,
            comparing,
        ):
            self.row.addWidget(widget, stretch=int(widget is self._slider))
        self.row.insertStretch(self.row.count() - 1)
        self._slider.valueChanged.connect(lambda notch: controller.playback.seek(notch / _NOTCHES))
        controller.playback.changed.connect(self._show)
        controller.work.settings_changed.connect(self._show_alpha)
        controller.work.study_changed.connect(self._show_alpha)

    def want_alpha(self, wanted: bool) -> None:
        self._wants_alpha = wanted
        self._show_alpha()

    def _show_alpha(self) -> None:
        work = self._controller.work
        for widget in (self._alpha, self._alpha_slider):
            widget.setVisible(self._wants_alpha and work.settings.applies("alpha"))
        self._alpha.setText(f"α = {number(self._alpha_slider.alpha, 3)}")

    def _show(self) -> None:
        playback, started = self._controller.playback, self._controller.runs.started
        action = self._pause if playback.playing else self._run
        if self._play.defaultAction() is not action:
            self._play.removeAction(self._play.defaultAction())
            self._play.setDefaultAction(action)
        frame = playback.frame
        iterates = not frame or any(one.run.plan.solver.method != "normal" for one in frame.positions)
        for widget in (*self._stepping, self._slider, self._position):
            widget.setVisible(iterates)
        self._slider.setEnabled(started)
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(_NOTCHES * playback.share))
        if not frame:
            self._position.clear()
        elif started:
            self._position.setText(
                tr("Iteration {:,} / {:,}", frame.iteration, frame.run.history.last_iteration)
            )
        else:
            self._position.setText(tr("Iteration {:,}", frame.iteration))


def _button(action: QAction) -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setIconSize(QSize(16, 16) * theme.now().scale)
    button.setDefaultAction(action)
    return button

"""The four linked plots, some of which have other views behind them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.objective import Objective
from gui.plots.base.plane_choice import PLANE
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import IN_FRONT, View
from gui.plots.catalogue import VIEWS
from gui.plots.cost import LOG_COST
from gui.plots.step_view import StepView
from gui.state.controller import Controller
from gui.state.view_state import ViewState
from gui.widgets.containers import Tiles
from gui.widgets.controls import Choice

_MANY_TERMS = 200


class _Corner(QStackedWidget):
    """Several views in one place. Their titles become the buttons that switch between them."""

    def __init__(self, views: Sequence[View], state: ViewState) -> None:
        super().__init__()
        self._views, self._in_front = views, state[IN_FRONT]
        self._names = [view.objectName() for view in views]
        self.switch = Choice("", *(view.title.text() for view in views), role="tab")
        for view in views:
            view.title.hide()
            self.addWidget(view)
        self.switch.chosen.connect(self._choose)
        self._in_front.changed.connect(self._show)
        self._show()

    def _choose(self, index: int) -> None:
        self._in_front.set(self._in_front.value - set(self._names) | {self._names[index]})

    def _show(self) -> None:
        index = next((j for j, name in enumerate(self._names) if name in self._in_front.value), 0)
        had_focus = any(button.hasFocus() for button in self.switch.group.buttons())
        if self.switch.parent() is not self._views[index]:
            self._views[index].header.insertWidget(0, self.switch)
        self.switch.show_picked(index)
        self.setCurrentIndex(index)
        if had_focus:
            self.switch.group.button(index).setFocus()


class PlotGrid(Tiles):
    def __init__(self, controller: Controller) -> None:
        groups: list[list[RunPlot | StepView]] = [[], [], [], []]
        for entry in VIEWS:
            groups[entry.corner].append(entry.make(controller, controller.view))
        corners = [_Corner(group, controller.view) if len(group) > 1 else group[0] for group in groups]
        super().__init__(Tiles(*corners[:2], across=True), Tiles(*corners[2:], across=True), across=False)
        self._playback, self._corners = controller.playback, corners
        self._views = [view for group in groups for view in group]
        self._objective: Objective | None = None
        self._held_back: list[QWidget | None] = []
        self._releasing = QTimer(self, interval=2, singleShot=True)
        self._releasing.setObjectName("releasing")
        self._releasing.timeout.connect(self._let_one_draw)
        controller.playback.changed.connect(self._present)

    def on_display(self) -> list[View]:
        self._releasing.stop()
        self._held_back = []
        self._present()
        return [view for view in self._views if view.isVisible()]

    def _present(self) -> None:
        """A first picture, or one of very many terms, is slow, so the plots then draw in turn."""
        frame = self._playback.frame
        objective, before = frame.objective if frame else None, self._objective
        self._objective = objective
        if (
            objective
            and objective is not before
            and (not before or objective.problem.parameter_count > _MANY_TERMS)
        ):
            self._held_back = [
                one.currentWidget() if isinstance(one, _Corner) else one for one in self._corners
            ]
            self._releasing.start()
        for view in self._views:
            view.present(None if view in self._held_back else frame)

    def _let_one_draw(self) -> None:
        del self._held_back[0]
        self._present()
        if self._held_back:
            self._releasing.start()


def arrange(state: ViewState, names: Sequence[str]) -> None:
    """Brings these views forward, and otherwise the first of each corner. See resources/lessons.toml."""
    state[IN_FRONT].set(frozenset(names))
    state[LOG_COST].set("log" in names)
    state[PLANE].set(replace(state[PLANE].value, extremes="slowest" in names, scaled=None))

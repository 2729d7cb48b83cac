"""The four linked plots, three of which have other views behind them."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.objective import Objective
from gui.controller import Controller
from gui.plots.bowl import BowlPlot
from gui.plots.fit import FitPlot
from gui.plots.landscape import LandscapePlot, as_start
from gui.plots.plane_choice import PlaneChoice, bowl_reach, vantage
from gui.plots.residuals import ResidualPlot
from gui.plots.run_plot import RunPlot
from gui.plots.step_view import StepView
from gui.plots.sweep import SweepPlot
from gui.plots.traces import CostPlot, ParameterPlot
from gui.plots.view import View
from gui.point_editor import PointEditor
from gui.widgets import Choice, Tiles

CORNERS = "landscape_corner", "cost_corner", "parameter_corner"
_RING_STARTS = 8
_MANY_TERMS = 200


class _Corner(QStackedWidget):
    """Several views in one place. Their titles become the buttons that switch between them."""

    def __init__(self, name: str, *views: RunPlot | StepView) -> None:
        super().__init__()
        self.views = views
        self.switch = Choice(name, *(view.title.text() for view in views), role="tab")
        for view in views:
            view.title.hide()
            self.addWidget(view)
        self.switch.chosen.connect(self._choose)
        self._choose(0)

    def _choose(self, index: int) -> None:
        had_focus = any(button.hasFocus() for button in self.switch.group.buttons())
        self.views[index].header.insertWidget(0, self.switch)
        self.setCurrentIndex(index)
        if had_focus:
            self.switch.group.button(index).setFocus()


class PlotGrid(Tiles):
    def __init__(self, controller: Controller) -> None:
        planes, fit = PlaneChoice(), FitPlot(controller.worker, PointEditor(controller))
        landscape, cost, sweep, step = (
            LandscapePlot(planes),
            CostPlot(),
            SweepPlot(controller.worker),
            StepView(controller),
        )
        groups = (
            (landscape, BowlPlot(planes)),
            (cost, sweep),
            (ParameterPlot(), ResidualPlot(controller.worker), step),
        )
        corners = [_Corner(name, *views) for name, views in zip(CORNERS, groups, strict=True)]
        super().__init__(Tiles(fit, corners[0], across=True), Tiles(*corners[1:], across=True), across=False)
        planes.setParent(self, planes.windowFlags())
        self._controller, self._planes, self._corners = controller, planes, corners
        self._fit, self._landscape, self._cost, self._step = fit, landscape, cost, step
        self._views = [fit, *(view for corner in corners for view in corner.views)]
        self._objective: Objective | None = None
        self._held_back: list[QWidget] = []
        self._releasing = QTimer(self, interval=2, singleShot=True)
        self._releasing.setObjectName("releasing")
        self._releasing.timeout.connect(self._let_one_draw)
        corners[-1].currentChanged.connect(self._mark_rows)
        fit.dragging.connect(self._hold_views)
        for chart in (fit, landscape, sweep):
            chart.pressed.connect(controller.end_gesture)
        landscape.start_chosen.connect(lambda start: controller.explore(whole_run=False, start=start))
        sweep.alpha_chosen.connect(lambda alpha: controller.explore(whole_run=True, alpha=alpha))
        controller.begun.connect(fit.stop_editing)
        controller.playback.changed.connect(self._present)

    def on_display(self) -> list[View]:
        self._releasing.stop()
        self._held_back = []
        self._present()
        return [view for view in self._views if view.isVisible()]

    def arrange(self, names: list[str]) -> None:
        """Brings these views forward, and otherwise the first of each corner."""
        for corner in self._corners:
            corner.switch.pick(
                next((j for j, view in enumerate(corner.views) if view.objectName() in names), 0)
            )
        self._cost.scale.pick(int("log" in names))
        self._planes.restore(extremes="slowest" in names)

    def release_ring(self) -> None:
        """Pins runs from a ring of starts in the landscape's plane."""
        if not (frame := self._controller.playback.frame):
            return
        plan = frame.run.plan
        if plane := self._planes.plane(plan.objective):
            starts = plane.ring(vantage(plan), bowl_reach(plane, plan), _RING_STARTS)
        else:
            starts = [
                plan.objective.minimiser + share * (vantage(plan) - plan.objective.minimiser)
                for share in (-1, -0.5, 0.5)
            ]
        self._controller.compare_with(
            [self._controller.settings.changed(start=as_start(start)) for start in starts]
        )

    def _mark_rows(self) -> None:
        self._fit.marks_rows = self._corners[-1].currentWidget() is self._step
        self._fit.redraw()

    def _hold_views(self, held: bool) -> None:
        """So that the bowl moves while a point is dragged, and not the axes."""
        self._landscape.holds_view = held

    def _present(self) -> None:
        """A first picture, or one of very many terms, is slow, so the plots then draw in turn."""
        frame = self._controller.playback.frame
        objective, before = frame.objective if frame else None, self._objective
        self._objective = objective
        if objective and objective is not before and (not before or objective.problem.size > _MANY_TERMS):
            self._held_back = [self._fit, *(corner.views[corner.currentIndex()] for corner in self._corners)]
            self._releasing.start()
        for view in self._views:
            view.present(None if view in self._held_back else frame)

    def _let_one_draw(self) -> None:
        del self._held_back[0]
        self._present()
        if self._held_back:
            self._releasing.start()

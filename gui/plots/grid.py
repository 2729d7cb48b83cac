"""The four linked plots, three of which have other views behind them."""

from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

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
from gui.point_editor import PointEditor
from gui.widgets import Card, Choice

_RING_STARTS = 8


class _Corner(QStackedWidget):
    """Several cards in one place. Their titles become the buttons that switch between them."""

    def __init__(self, *cards: Card) -> None:
        super().__init__()
        self._cards = cards
        self._switch = Choice(*(card.title.text() for card in cards), role="tab")
        for card in cards:
            card.title.hide()
            self.addWidget(card)
        self._switch.chosen.connect(self.choose)
        self.choose(0)

    def choose(self, index: int) -> None:
        self._cards[index].header.insertWidget(0, self._switch)
        self._switch.group.button(index).setChecked(True)
        self.setCurrentIndex(index)


class PlotGrid(QWidget):
    def __init__(self, controller: Controller, editor: PointEditor) -> None:
        super().__init__()
        self._controller = controller
        self._planes = PlaneChoice(self)
        fit, landscape, bowl = FitPlot(editor), LandscapePlot(self._planes), BowlPlot(self._planes)
        cost, sweep = CostPlot(), SweepPlot(controller.worker)
        parameters, residuals, step = ParameterPlot(), ResidualPlot(), StepView(controller)
        self._fit, self._landscape, self._cost, self._step = fit, landscape, cost, step
        self._views: list[RunPlot | StepView] = [
            fit,
            landscape,
            bowl,
            cost,
            sweep,
            parameters,
            residuals,
            step,
        ]
        self._corners = _Corner(landscape, bowl), _Corner(cost, sweep), _Corner(parameters, residuals, step)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        for index, widget in enumerate([fit, *self._corners]):
            layout.addWidget(widget, *divmod(index, 2))
        for index in (0, 1):
            layout.setRowStretch(index, 1)
            layout.setColumnStretch(index, 1)

        self._corners[-1].currentChanged.connect(self._mark_rows)
        fit.dragging.connect(self._hold_views)
        landscape.start_chosen.connect(lambda start: controller.explore(whole_run=False, start=start))
        sweep.alpha_chosen.connect(lambda alpha: controller.explore(whole_run=True, alpha=alpha))
        controller.playback.changed.connect(self._present)

    def arrange(self, views: list[str]) -> None:
        """Brings these views forward, by their titles, and otherwise the first of each corner."""
        for corner in self._corners:
            cards = [corner.widget(index) for index in range(corner.count())]
            named = (
                index
                for index, card in enumerate(cards)
                if isinstance(card, Card) and card.title.text() in views
            )
            corner.choose(next(named, 0))
        self._cost.choose_log("Log" in views)
        self._planes.restore(extremes="Slowest" in views)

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
        for view in self._views:
            view.present(self._controller.playback.frame)

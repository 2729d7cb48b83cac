"""The cost, by iteration or by pass."""

from functools import partial

import numpy as np

from core.descent.plan import Plan
from core.support.arrays import Floats
from core.support.language import tr
from gui.look import theme
from gui.plots.base.chart import Span, padded
from gui.plots.base.traces import Trace, TracePlot
from gui.plots.base.view import DASHED, SOLID
from gui.state.controller import Controller
from gui.state.playback import Frame
from gui.state.view_state import Key, ViewState
from gui.widgets.controls import Choice

_BLOWN_UP = 1e4  # times the starting cost
_LOG_FLOOR = 1e-32  # of the largest cost: below this lies only rounding
LOG_COST = Key("log_cost", False)


class CostPlot(TracePlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("cost_plot", tr("Cost"), state)
        self._floor = 0.0
        self.scale = Choice("cost_scale", tr("Linear"), tr("Log"))
        self._logarithmic = state[LOG_COST]
        self.scale.chosen.connect(self._choose_scale)
        self._logarithmic.changed.connect(self._rescale)
        self.scale.setToolTip(tr("On a log scale, steady convergence to a small cost is a straight line."))
        self.add_control(self.scale)

    def _choose_scale(self, index: int) -> None:
        self._logarithmic.set(bool(index))
        self.redraw()  # a blow-up may overrule the choice

    def _rescale(self) -> None:
        self.reset_view()
        self.redraw()

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        self._floor = plan.objective.minimum or _LOG_FLOOR * plan.reference_cost or _LOG_FLOOR

    def draw(self, frame: Frame) -> None:
        # On a linear axis, a blow-up is a flat line and one spike.
        logarithmic = self._logarithmic.value or frame.cost > _BLOWN_UP * frame.run.history.costs[0] > 0
        self.y_axis.logarithmic = logarithmic
        self.scale.show_picked(int(logarithmic))
        super().draw(frame)

    def traces(self, frame: Frame) -> list[Trace]:
        traces = [
            Trace(
                position,
                position.track.name or tr("cost"),
                position.track.colour,
                partial(position.track.costs, seen_as=frame.objective),
                1,
            )
            for position in frame.positions
        ]
        if frame.objective.has_holdout:
            scaled_thetas, holdout_costs = frame.run.history.thetas, frame.objective.holdout_costs
            held = Trace(
                frame.positions[-1],
                tr("hold-out cost"),
                theme.HELD_OUT,
                lambda rows: holdout_costs(scaled_thetas[rows]),
                1,
            )
            traces.insert(0, held)
        return traces

    def exact_values(self, frame: Frame) -> list[tuple[float, str]]:
        return [(frame.objective.minimum, theme.EXACT)]

    def label(self, frame: Frame, x: str) -> None:
        self.name_axes(x, "J(θ)")
        entries = [(SOLID, theme.RUN, tr("cost")), (DASHED, theme.EXACT, tr("minimum"))]
        if frame.objective.has_holdout:
            entries.append((SOLID, theme.HELD_OUT, tr("hold-out cost")))
        self.set_legend(entries)

    def scaled(self, values: Floats) -> Floats:
        values = np.fmin(values, 1e300)
        return np.log10(np.where(values > 0, values, self._floor)) if self.y_axis.logarithmic else values

    def y_span(self, values: list[Floats]) -> Span:
        return padded(*values) if self.y_axis.logarithmic else padded(*values, 0.0)

"""The cost, by iteration or by pass."""

from functools import partial
from typing import get_args

import numpy as np

from core.descent.plan import Plan
from core.objective import Objective
from core.plot_data.relief import SKETCH_ROWS, is_sketched
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.teaching.explanation import cost_formula
from gui.look import theme
from gui.plots.base.chart import Span, padded
from gui.plots.base.traces import Trace, TracePlot
from gui.plots.base.view import DASHED, DOTTED, SOLID
from gui.state.controller import COST_SCALE, Controller, CostScale
from gui.state.frame import Frame
from gui.state.view_state import ViewState
from gui.widgets.controls import Choice

_SCALES: tuple[CostScale, ...] = get_args(CostScale)
_BLOWN_UP = 1e4  # times the starting cost
_LOG_FLOOR = 1e-32  # of the largest cost: below this lies only rounding
_EXCESS_FLOOR = 1e-13  # of the minimum, likewise


class CostPlot(TracePlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("cost_plot", tr("Cost"), state)
        self._minimum = self._floor = 0.0
        self._chosen = state[COST_SCALE]
        self.scale = Choice("cost_scale", tr("Linear"), tr("Log"), tr("Excess"))
        self.scale.group.button(2).setToolTip(
            tr("The cost above its minimum. Steady convergence is a straight line.")
        )
        self.scale.chosen.connect(self._choose_scale)
        self._chosen.changed.connect(self._rescale)
        self.add_control(self.scale)

    @property
    def _shows_excess(self) -> bool:
        return self._chosen.value == "excess"

    def _choose_scale(self, index: int) -> None:
        self._chosen.set(_SCALES[index])
        self.redraw()  # a blow-up may overrule the choice

    def _rescale(self) -> None:
        self.reset_view()
        self.start_over()

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        self._minimum = plan.objective.minimum
        least = _EXCESS_FLOOR * self._minimum if self._shows_excess else self._minimum
        self._floor = least or _LOG_FLOOR * plan.reference_cost or _LOG_FLOOR

    def can_draw(self, pinned: Objective, current: Objective) -> bool:
        is_measurable = not current.row_cost and pinned.problem is current.problem
        is_alike = (pinned.loss, pinned.delta) == (current.loss, current.delta)
        return is_measurable or (is_alike and pinned.problem.has_target_of(current.problem))

    def draw(self, frame: Frame) -> None:
        scale = self._chosen.value
        # On a linear axis, a blow-up is a flat line and one spike.
        if scale == "linear" and frame.cost > _BLOWN_UP * frame.run.history.costs[0] > 0:
            scale = "log"
        self.y_axis.logarithmic = scale != "linear"
        self.scale.show_picked(_SCALES.index(scale))
        super().draw(frame)

    def traces(self, frame: Frame) -> list[Trace]:
        objective = frame.objective
        traces = [
            Trace(
                one,
                one.track.name or tr("cost"),
                partial(one.track.costs, seen_as=objective),
                1,
                one.track.mark,
            )
            for one in frame.layers
        ]
        if objective.has_holdout and not self._shows_excess:
            scaled_thetas = frame.run.history.thetas
            name = tr("hold-out cost")
            held = Trace(
                frame.positions[-1],
                name,
                lambda rows: objective.holdout_costs(scaled_thetas[rows], SKETCH_ROWS),
                1,
                dotted=True,
            )
            traces.insert(0, held)
        return traces

    def exact_values(self, frame: Frame) -> list[float]:
        return [] if self._shows_excess or not frame.objective.has_minimum else [frame.objective.minimum]

    def label(self, frame: Frame, x: str) -> None:
        name = tr("J(θ) − minimum") if self._shows_excess else notated("J(θ)")
        self.name_axes(x, tr("{} (log scale)", name) if self.y_axis.logarithmic else name)
        entries = [] if not self.exact_values(frame) else [(DASHED, theme.EXACT, tr("minimum"))]
        if frame.objective.has_holdout and not self._shows_excess:
            entries += [
                (
                    DOTTED,
                    theme.RUN,
                    tr("held out (a sample)") if is_sketched(frame.objective) else tr("held out"),
                )
            ]
        self.set_legend([(SOLID, theme.RUN, cost_formula(frame.objective)), *entries])

    def scaled(self, values: Floats) -> Floats:
        values = np.fmin(values, 1e300)
        if self._shows_excess:
            return np.log10(np.maximum(values - self._minimum, self._floor))
        return np.log10(np.where(values > 0, values, self._floor)) if self.y_axis.logarithmic else values

    def y_span(self, values: list[Floats]) -> Span:
        if self._shows_excess:  # the normal equation lies on the floor, and need not stretch the axis
            above = np.hstack(values)[np.hstack(values) > np.log10(self._floor)]
            return padded(above if len(above) else np.log10(self._floor))
        return padded(*values) if self.y_axis.logarithmic else padded(*values, 0.0)

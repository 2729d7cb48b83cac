"""The cost, and each θj, by iteration."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg

from core.arrays import Floats, Ints
from core.history import History
from core.objective import costs
from core.plan import Plan
from core.wording import one_line
from gui import theme
from gui.playback import Frame
from gui.plots.base import DASHED, SOLID, RunPlot, Span, padded
from gui.plots.thinning import envelope_rows, up_to
from gui.widgets import Choice

_SHORTEST_AXIS = 10
_BLOWN_UP = 1e4  # times the starting cost
_LOG_FLOOR = 1e-32  # of the largest cost: below this lies only rounding


@dataclass(frozen=True)
class Trace:
    curve: pg.PlotCurveItem
    values: Callable[[History, Ints], Floats]
    peaks_column: int  # the history's column whose peaks must survive thinning


class TracePlot(RunPlot):
    """The axis grows in round steps with the cursor, so that the early iterations are seen too."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.x_axis.whole = True
        self.traces: list[Trace] = []
        self._window: tuple[History, int, int, float] | None = None
        self._rows: list[Ints] = []

    def y_span(self, values: list[Floats]) -> Span:
        raise NotImplementedError

    def mark_exact(self, x: Floats) -> None:
        raise NotImplementedError

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        self._window = None

    def forget(self) -> None:
        super().forget()
        self._window = None

    def draw(self, frame: Frame) -> None:
        history = frame.run.history
        end = _round_up(frame.iteration)
        if frame.run.verdict:
            end = min(end, max(history.last_iteration, 1))
        left, right = self.view.viewRange()[0] if self.zoomed else (0, end)
        first, last = history.index_at(max(left, 0)), history.index_at(max(right, 0) + self.zoomed)
        if frame.run.verdict and frame.run.verdict.status == "diverged" and not self.zoomed:
            last = frame.index  # or the blow-up still to come would flatten everything before it
        window = history, first, last, right
        if window != self._window:
            self._window = window
            self._rows = [
                first + envelope_rows(history.buffer[first : last + 1, trace.peaks_column])
                for trace in self.traces
            ]
            values = [
                trace.values(history, rows) for trace, rows in zip(self.traces, self._rows, strict=True)
            ]
            if not self.zoomed:
                self.set_home((-0.02 * end, end * 1.02), self.y_span(values))
        self.mark_exact(np.array(self.view.viewRange()[0]))
        tips = []
        for trace, all_rows in zip(self.traces, self._rows, strict=True):
            rows = up_to(all_rows, frame.index)
            x, y = self.near_view(history.iterations[rows], 0), self.near_view(trace.values(history, rows))
            trace.curve.setData(x, y)
            tips.append(y[-1])
        self.mark_cursor(np.full(len(tips), x[-1]), np.array(tips))

    def mark_cursor(self, x: Floats, y: Floats) -> None:
        raise NotImplementedError


class CostPlot(TracePlot):
    def __init__(self) -> None:
        super().__init__("cost_plot", "Cost")
        self._minimum = self.add_curve(theme.EXACT, 1.5, dashed=True)
        self._held_curve = self.add_curve(theme.HELD_OUT)
        self._curve = self.add_curve(theme.RUN)
        self._cursor = self.add_points(theme.RUN, 9, 1)
        self._least = self._floor = 0.0
        self._scale = Choice("Linear", "Log")
        self._scale.chosen.connect(self._choose_scale)
        self._wants_log = False
        self.header.addWidget(self._scale)

    def draw(self, frame: Frame) -> None:
        # On a linear axis, a blow-up is a flat line and one spike.
        logarithmic = self._wants_log or frame.cost > _BLOWN_UP * frame.run.history.costs[0] > 0
        if logarithmic != self.y_axis.logarithmic:
            self.y_axis.logarithmic, self.y_axis.picture, self._window = logarithmic, None, None
            self._scale.group.button(int(logarithmic)).setChecked(True)
        super().draw(frame)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        self._least, held = plan.objective.minimum, plan.objective.held_system
        self._floor = self._least or _LOG_FLOOR * plan.reference_cost or _LOG_FLOOR
        self.traces = [Trace(self._curve, lambda history, rows: self._scaled(history.costs[rows]), 1)]
        entries = [(SOLID, theme.RUN, "cost"), (DASHED, theme.EXACT, "minimum")]
        self._held_curve.setVisible(held is not None)
        if held is not None:
            self.traces.append(
                Trace(
                    self._held_curve, lambda history, rows: self._scaled(costs(held, history.thetas[rows])), 1
                )
            )
            entries.append((SOLID, theme.HELD_OUT, "hold-out cost"))
        self.name_axes("iteration", "J(θ)")
        self.explain(entries)

    def y_span(self, values: list[Floats]) -> Span:
        return padded(*values, self._scaled(np.array([self._least])) if self.y_axis.logarithmic else 0.0)

    def mark_exact(self, x: Floats) -> None:
        self._minimum.setData(x, self.near_view(self._scaled(np.full(2, self._least))))

    def mark_cursor(self, x: Floats, y: Floats) -> None:
        self._cursor.setData(x[:1], y[:1])

    def _scaled(self, values: Floats) -> Floats:
        values = np.fmin(values, 1e300)
        return np.log10(np.where(values > 0, values, self._floor)) if self.y_axis.logarithmic else values

    def _choose_scale(self, index: int) -> None:
        self._wants_log = bool(index)
        self._scale.group.button(int(self.y_axis.logarithmic)).setChecked(True)
        self.start_over()


class ParameterPlot(TracePlot):
    def __init__(self) -> None:
        super().__init__("parameter_plot", "Parameters")
        self._exact_lines = [self.add_curve(colour, 1, dashed=True) for colour in theme.SERIES]
        self._curves = [self.add_curve(colour) for colour in theme.SERIES]
        self._cursor = self.add_points(theme.TEXT, 5, 0.9)
        self._exact = np.zeros(0)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        objective, design = plan.objective, plan.objective.problem.design
        # With too many to tell apart, those with the furthest to go matter most.
        travel = np.abs(objective.minimiser - plan.start) + np.abs(objective.minimiser)
        shown = np.sort(np.argsort(-travel, kind="stable")[: len(self._curves)]).tolist()
        self._exact = objective.minimiser[shown]
        self.traces = [
            Trace(curve, partial(_theta, j), 2 + j) for curve, j in zip(self._curves, shown, strict=False)
        ]
        for index, items in enumerate(zip(self._curves, self._exact_lines, strict=True)):
            for item in items:
                item.setVisible(index < len(shown))
        self.name_axes("iteration", "scaled θ" if objective.is_scaled else "θ")
        names = [f" {one_line(design.names[j], 14)}" if len(shown) <= 3 else "" for j in shown]
        entries = [
            (SOLID if len(shown) <= 6 else "", colour, design.symbol(j) + name)
            for colour, j, name in zip(theme.SERIES, shown, names, strict=False)
        ]
        hidden = len(shown) < objective.problem.size
        self.title.setText(
            f"Largest {len(shown)} of {objective.problem.size:,} θ" if hidden else "Parameters"
        )
        self.explain(entries + [(DASHED, theme.MUTED, "exact")] * (len(shown) < 10))

    def y_span(self, values: list[Floats]) -> Span:
        return padded(*values, self._exact)

    def mark_exact(self, x: Floats) -> None:
        for line, value in zip(self._exact_lines, self.near_view(self._exact), strict=False):
            line.setData(x, np.full(2, value))

    def mark_cursor(self, x: Floats, y: Floats) -> None:
        self._cursor.setData(x, y)


def _theta(j: int, history: History, rows: Ints) -> Floats:
    values: Floats = history.thetas[rows, j]
    return values


def _round_up(iteration: int) -> int:
    """The next of 10, 20, 50, 100, and so on."""
    decade: int = 10 ** math.floor(math.log10(max(iteration, _SHORTEST_AXIS)))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= iteration)

"""Each θj, by iteration or by pass."""

from functools import partial

import numpy as np

from core.descent.plan import Plan
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.support.wording import one_line, theta_name
from gui.look import theme
from gui.plots.base.traces import Trace, TracePlot
from gui.plots.base.view import DASHED, SOLID
from gui.state.controller import Controller
from gui.state.frame import CursorPosition, Frame
from gui.state.view_state import ViewState

_MOST_SHOWN, _MOST_COMPARED, _MOST_NAMED = 12, 3, 6


class ParameterPlot(TracePlot):
    """A colour means a run here as everywhere, so each curve carries its name."""

    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("parameter_plot", tr("Parameters"), state)
        self._by_size: list[int] = []

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        if new_objective:  # with too many to tell apart, the largest matter most
            self._by_size = np.argsort(-np.abs(plan.objective.minimiser), kind="stable").tolist()

    def traces(self, frame: Frame) -> list[Trace]:
        design, shown, traces = frame.objective.problem.design, self._shown(frame), []
        for position in frame.layers:
            for j in shown:
                name = f"{design.symbol(j)} {position.track.name or design.titles[j]}"
                mark = "" if frame.objective.has_minimum else design.symbol(j)
                traces.append(Trace(position, name, partial(_parameter, frame, position, j), 2 + j, mark))
        return traces

    def exact_values(self, frame: Frame) -> list[float]:
        return [frame.objective.minimiser[j] for j in self._shown(frame) if frame.objective.has_minimum]

    def exact_names(self, frame: Frame) -> list[str]:
        design, shown = frame.objective.problem.design, self._shown(frame)
        if not frame.objective.has_minimum:
            return []
        if len(shown) > _MOST_NAMED:
            return list(map(design.symbol, shown))
        return [f"{design.symbol(j)} {one_line(design.titles[j], 16)}" for j in shown]

    def label(self, frame: Frame, x: str) -> None:
        shown, size = len(self._shown(frame)), frame.objective.problem.parameter_count
        self.name_axes(x, theta_name(frame.objective.is_scaled))
        entries = [(SOLID, theme.RUN, tr("now")), (DASHED, theme.EXACT, tr("exact"))]
        self.set_legend(entries, tr("the largest {} of {:,}", shown, size) if shown < size else "")

    def _shown(self, frame: Frame) -> list[int]:
        return self._by_size[: _MOST_SHOWN if len(frame.positions) == 1 else _MOST_COMPARED]


def _parameter(frame: Frame, position: CursorPosition, j: int, rows: Ints) -> Floats:
    if position.run.plan.objective is frame.objective:  # spares copying a thousand other columns
        values: Floats = position.run.history.thetas[rows, j]
        return values
    return position.track.scaled_thetas(rows, frame.objective)[:, j]

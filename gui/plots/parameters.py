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
from gui.state.playback import CursorPosition, Frame
from gui.state.view_state import ViewState

_COMPARED_PARAMETERS = 3


class ParameterPlot(TracePlot):
    """A colour for each θj or, when runs are compared, for each run."""

    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("parameter_plot", tr("Parameters"), state)
        self._by_size: list[int] = []

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        if new_objective:  # with too many to tell apart, the largest matter most
            self._by_size = np.argsort(-np.abs(plan.objective.minimiser), kind="stable").tolist()

    def traces(self, frame: Frame) -> list[Trace]:
        design, traces = frame.objective.problem.design, []
        for position in frame.positions:
            for j, colour in self._shown(frame):
                name = f"{design.symbol(j)} {position.track.name or design.titles[j]}"
                own = colour if len(frame.positions) == 1 else position.track.colour
                traces.append(Trace(position, name, own, partial(_parameter, frame, position, j), 2 + j))
        return traces

    def exact_values(self, frame: Frame) -> list[tuple[float, str]]:
        return [(frame.objective.minimiser[j], colour) for j, colour in self._shown(frame)]

    def label(self, frame: Frame, x: str) -> None:
        design, shown, size = (
            frame.objective.problem.design,
            self._shown(frame),
            frame.objective.problem.parameter_count,
        )
        name = theta_name(frame.objective.is_scaled)
        self.name_axes(x, tr("{} ({} of {:,})", name, len(shown), size) if len(shown) < size else name)
        exact = DASHED, theme.now().muted, tr("exact")
        if len(frame.positions) > 1:
            self.set_legend([exact], tr("{} of each run", ", ".join(design.symbol(j) for j, _ in shown)))
            return
        mark = SOLID if len(shown) <= 6 else ""
        entries = [
            (
                mark,
                colour,
                f"{design.symbol(j)} {one_line(design.titles[j], 14)}"
                if len(shown) <= 3
                else design.symbol(j),
            )
            for j, colour in shown
        ]
        self.set_legend([*entries, exact] if len(shown) < 10 else entries)

    def _shown(self, frame: Frame) -> list[tuple[int, str]]:
        colours = theme.SERIES if len(frame.positions) == 1 else [theme.now().muted] * _COMPARED_PARAMETERS
        return list(zip(sorted(self._by_size[: len(colours)]), colours, strict=False))


def _parameter(frame: Frame, position: CursorPosition, j: int, rows: Ints) -> Floats:
    if position.run.plan.objective is frame.objective:  # spares copying a thousand other columns
        values: Floats = position.run.history.thetas[rows, j]
        return values
    return position.track.scaled_thetas(rows, frame.objective)[:, j]

"""The base of the plots that trace values by iteration or by pass."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.descent.plan import Plan
from core.plot_data.thinning import envelope_rows, up_to
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.support.wording import number, one_line
from gui.look import theme
from gui.plots.base.chart import Span, padded
from gui.plots.base.items import Pool
from gui.plots.base.run_plot import RunPlot
from gui.state.playback import CursorPosition, Frame
from gui.state.view_state import ViewState

_SHORTEST_AXIS = 10  # iterations
_MOST_BOLD_CURVES = 6


@dataclass(frozen=True)
class Trace:
    position: CursorPosition
    name: str
    colour: str
    values: Callable[[Ints], Floats]  # at rows of the history
    peaks_column: int  # the history's column whose peaks must survive thinning


class TracePlot(RunPlot):
    """The axis grows in round steps with the cursor, so that the early iterations are seen too."""

    def __init__(self, name: str, title: str, state: ViewState) -> None:
        super().__init__(name, title, state)
        self._exact_lines = Pool(partial(self.add_curve, width=1.3, dashed=True))
        self.curves, self._thin_curves = Pool(self.add_curve), Pool(partial(self.add_curve, width=1))
        self._cursors = Pool(partial(self.add_points, size=6, opacity=1))
        self._window: object = None
        self._rows: list[Ints] = []

    def traces(self, frame: Frame) -> list[Trace]:
        raise NotImplementedError

    def exact_values(self, frame: Frame) -> list[tuple[float, str]]:
        """Each with its colour."""
        raise NotImplementedError

    def label(self, frame: Frame, x: str) -> None:
        raise NotImplementedError

    def scaled(self, values: Floats) -> Floats:
        return values

    def y_span(self, values: list[Floats]) -> Span:
        return padded(*values)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        self._window = None

    def forget(self) -> None:
        super().forget()
        self._window = None

    def draw(self, frame: Frame) -> None:
        traces, exact = self.traces(frame), self.exact_values(frame)
        levels = self.scaled(np.array([value for value, _ in exact]))
        self._choose_rows(frame, traces, levels)
        across = padded(*self.view.viewRange()[0], share=-0.001)  # just inside, which spares clipping
        for line, level in zip(
            self._exact_lines.take([colour for _, colour in exact]), self.near_view(levels), strict=True
        ):
            line.setData(across, np.full(2, level))
        colours, tips = [trace.colour for trace in traces], []
        crowded = len(traces) > _MOST_BOLD_CURVES  # thin ones are clearer then, and far quicker
        curves = self.curves.take([] if crowded else colours) + self._thin_curves.take(
            colours if crowded else []
        )
        for trace, curve, all_rows in zip(traces, curves, self._rows, strict=True):
            rows, position = up_to(all_rows, trace.position.index), trace.position
            x = self.near_view(position.run.history.iterations[rows] / position.steps_per_unit, 0)
            y = self.near_view(self.scaled(trace.values(rows)))
            curve.setData(x, y)
            curve.setOpacity(frame.opacity_of(position) if trace.peaks_column > 1 else 1)
            tips.append((x[-1], y[-1]))
        dots = [theme.now().text] * len(tips) if crowded else colours
        for colour, cursor in zip(
            dict.fromkeys(dots), self._cursors.take(list(dict.fromkeys(dots))), strict=True
        ):
            cursor.setData(pos=[tip for tip, own in zip(tips, dots, strict=True) if own == colour])

    def describe(self, point: Floats) -> str:
        if not self.frame:
            return ""
        lines = [
            tr("pass {}", number(max(point[0], 0), 3))
            if self.frame.by_passes
            else tr("iteration {:,}", max(round(point[0]), 0))
        ]
        for trace in self.traces(self.frame):
            position = trace.position
            row = min(
                position.run.history.index_at(max(round(point[0] * position.steps_per_unit), 0)),
                position.index,
            )
            lines.append(f"{one_line(trace.name, 36)}: {number(trace.values(np.array([row]))[0])}")
        return "\n".join(lines[:13])

    def _choose_rows(self, frame: Frame, traces: list[Trace], levels: Floats) -> None:
        positions = frame.positions
        shortest = _SHORTEST_AXIS / max(position.steps_per_unit for position in positions)
        end = _round_up(
            max(shortest, *(position.iteration / position.steps_per_unit for position in positions))
        )
        if all(position.finished for position in positions):
            end = min(
                end,
                max(position.run.history.last_iteration / position.steps_per_unit for position in positions)
                or 1,
            )
        left, right = self.view.viewRange()[0] if self.zoomed else (0, end)
        spans = [self._span(trace.position, left, right) for trace in traces]
        window = (
            [position.track for position in positions],
            spans,
            right,
            frame.by_passes,
            self.y_axis.logarithmic,
        )
        if window == self._window:
            return
        self._window = window
        self._rows = [
            envelope_rows(trace.position.run.history, trace.peaks_column, first, last)
            for trace, (first, last) in zip(traces, spans, strict=True)
        ]
        self.x_axis.whole = not frame.by_passes
        self.label(frame, tr("passes over the data") if frame.by_passes else tr("iteration"))
        if not self.zoomed:
            values = [self.scaled(trace.values(rows)) for trace, rows in zip(traces, self._rows, strict=True)]
            calm = [one for one, trace in zip(values, traces, strict=True) if not trace.position.diverged]
            in_view = (
                calm
                if calm and any(position.index for position in positions if not position.diverged)
                else values
            )
            # Beside runs that behave, one that blows up gets a little room and then runs off the plot.
            room = padded(*in_view, levels, share=0.5)
            self.set_home((-0.02 * end, end * 1.02), self.y_span([np.clip(np.hstack(values), *room), levels]))

    def _span(self, position: CursorPosition, left: float, right: float) -> tuple[int, int]:
        history = position.run.history
        first, last = (history.index_at(max(x * position.steps_per_unit, 0)) for x in (left, right))
        if position.diverged and not self.zoomed:  # or the blow-up to come would flatten what is before it
            return first, position.index
        return first, min(last + self.zoomed, history.count - 1)


def _round_up(position: float) -> float:
    """The next of 10, 20, 50, 100, and so on."""
    decade: float = 10.0 ** math.floor(math.log10(position))
    return next(step * decade for step in (1, 2, 5, 10, 20) if step * decade >= position)

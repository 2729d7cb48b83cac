"""The base of the plots that trace values by iteration or by pass."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.descent.plan import Plan
from core.plot_data.thinning import envelope_rows, until_lost, up_to
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.support.wording import number, one_line
from gui.look import theme
from gui.plots.base.chart import Span, padded
from gui.plots.base.items import Curve, Pool
from gui.plots.base.labels import Labels
from gui.plots.base.run_plot import RunPlot
from gui.state.frame import CursorPosition, Frame
from gui.state.view_state import ViewState

_SHORTEST_AXIS = 10  # iterations
_MOST_BOLD_CURVES = 6


@dataclass(frozen=True)
class Trace:
    position: CursorPosition
    name: str
    values: Callable[[Ints], Floats]  # at rows of the history
    peaks_column: int  # the history's column whose peaks must survive thinning
    mark: str = ""  # written at its cursor
    dotted: bool = False


class TracePlot(RunPlot):
    """A plot of values against the iteration.

    The axis grows in round steps with the cursor, so that the early iterations are seen too.
    """

    def __init__(self, name: str, title: str, state: ViewState) -> None:
        super().__init__(name, title, state)
        self._exact_lines = Pool(partial(self.add_curve, width=1.3, dashed=True))
        self._dotted_curves = Pool(partial(self.add_curve, dotted=True))
        self._names, self._marks = (
            Labels(self.view, (-0.5, -0.65), backed=True, slides=3),
            Labels(self.view, (-0.9, -0.7), backed=True),
        )
        self.curves, self._thin_curves = Pool(self.add_curve), Pool(partial(self.add_curve, width=1))
        self._cursors = Pool(partial(self.add_points, size=6, opacity=1))
        self._window: object = None
        self._rows: list[Ints] = []

    def traces(self, frame: Frame) -> list[Trace]:
        raise NotImplementedError

    def exact_values(self, frame: Frame) -> list[float]:
        raise NotImplementedError

    def exact_names(self, frame: Frame) -> list[str]:
        """What is written on the line of each exact value, if anything."""
        return []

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
        traces, levels = self.traces(frame), self.scaled(np.array(self.exact_values(frame)))
        self._choose_rows(frame, traces, levels)
        window = np.array(self.view.viewRange())
        self._draw_exact(frame, self.near_view(levels), padded(*window[0], share=-0.001))
        colours, tips = [trace.position.track.colour for trace in traces], np.zeros((len(traces), 2))
        for index, (trace, curve) in enumerate(zip(traces, self._curves_for(traces), strict=True)):
            rows, position = up_to(self._rows[index], trace.position.index), trace.position
            x = self.near_view(position.run.history.iterations[rows] / position.steps_per_unit, 0)
            points = np.column_stack([x, self.near_view(self.scaled(trace.values(rows)))])
            curve.setData(
                pos=points[: until_lost(points, window)] if frame.is_in_the_way(position) else points
            )
            curve.setOpacity(frame.opacity_of(position))
            tips[index] = points[-1]
        distinct = list(dict.fromkeys(colours))
        for colour, cursor in zip(distinct, self._cursors.take(distinct), strict=True):
            cursor.setData(pos=tips[[own == colour for own in colours]])
        marked = [index for index in reversed(range(len(traces))) if traces[index].mark]
        self._marks.show_texts(tips[marked], [traces[i].mark for i in marked], [colours[i] for i in marked])

    def _draw_exact(self, frame: Frame, levels: Floats, across: Span) -> None:
        """`across` lies just inside the view, which spares clipping."""
        for line, level in zip(self._exact_lines.take([theme.EXACT] * len(levels)), levels, strict=True):
            line.setData(across, np.full(2, level))
        names = [] if "exact" in self.hidden.value else self.exact_names(frame)
        ends = np.column_stack([np.full(len(names), across[1]), levels[: len(names)]])
        self._names.show_texts(ends, names, theme.now().text)

    def _curves_for(self, traces: list[Trace]) -> list[Curve]:
        """The dotted traces come first. Many are drawn thin, which is clearer and far quicker."""
        dotted, solid = (
            [one.position.track.colour for one in traces if one.dotted == kind] for kind in (True, False)
        )
        bold, thin = ([], solid) if len(solid) > _MOST_BOLD_CURVES else (solid, [])
        return self._dotted_curves.take(dotted) + self.curves.take(bold) + self._thin_curves.take(thin)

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
        positions = frame.positions if frame.forward is None else (frame.chosen,)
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
            [position.track for position in frame.layers],
            spans,
            frame.forward,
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

"""The cost, and each θj, by iteration or by pass."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats, Ints
from core.language import tr
from core.objective import costs
from core.plan import Plan
from core.wording import number, one_line, theta_name
from gui import theme
from gui.playback import Frame, Place
from gui.plots.chart import Span, padded
from gui.plots.items import Pool
from gui.plots.run_plot import RunPlot
from gui.plots.thinning import envelope_rows, up_to
from gui.plots.view import DASHED, SOLID
from gui.widgets import Choice

_SHORTEST_AXIS = 10  # iterations
_BLOWN_UP = 1e4  # times the starting cost
_LOG_FLOOR = 1e-32  # of the largest cost: below this lies only rounding
_COMPARED_PARAMETERS = 3
_MOST_BOLD_CURVES = 6


@dataclass(frozen=True)
class Trace:
    place: Place
    name: str
    colour: str
    values: Callable[[Ints], Floats]  # at rows of the history
    peaks_column: int  # the history's column whose peaks must survive thinning


class TracePlot(RunPlot):
    """The axis grows in round steps with the cursor, so that the early iterations are seen too."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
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
            rows, place = up_to(all_rows, trace.place.index), trace.place
            x = self.near_view(place.run.history.iterations[rows] / place.steps_per_unit, 0)
            y = self.near_view(self.scaled(trace.values(rows)))
            curve.setData(x, y)
            curve.setOpacity(frame.opacity_of(place) if trace.peaks_column > 1 else 1)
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
            place = trace.place
            row = min(place.run.history.index_at(max(round(point[0] * place.steps_per_unit), 0)), place.index)
            lines.append(f"{one_line(trace.name, 36)}: {number(trace.values(np.array([row]))[0])}")
        return "\n".join(lines[:13])

    def _choose_rows(self, frame: Frame, traces: list[Trace], levels: Floats) -> None:
        places = frame.places
        shortest = _SHORTEST_AXIS / max(place.steps_per_unit for place in places)
        end = _round_up(max(shortest, *(place.iteration / place.steps_per_unit for place in places)))
        if all(place.finished for place in places):
            end = min(
                end, max(place.run.history.last_iteration / place.steps_per_unit for place in places) or 1
            )
        left, right = self.view.viewRange()[0] if self.zoomed else (0, end)
        spans = [self._span(trace.place, left, right) for trace in traces]
        window = [place.track for place in places], spans, right, frame.by_passes, self.y_axis.logarithmic
        if window == self._window:
            return
        self._window = window
        self._rows = [
            envelope_rows(trace.place.run.history, trace.peaks_column, first, last)
            for trace, (first, last) in zip(traces, spans, strict=True)
        ]
        self.x_axis.whole = not frame.by_passes
        self.label(frame, tr("passes over the data") if frame.by_passes else tr("iteration"))
        if not self.zoomed:
            values = [self.scaled(trace.values(rows)) for trace, rows in zip(traces, self._rows, strict=True)]
            calm = [one for one, trace in zip(values, traces, strict=True) if not trace.place.diverged]
            in_view = calm if calm and any(place.index for place in places if not place.diverged) else values
            # Beside runs that behave, one that blows up gets a little room and then runs off the plot.
            room = padded(*in_view, levels, share=0.5)
            self.set_home((-0.02 * end, end * 1.02), self.y_span([np.clip(np.hstack(values), *room), levels]))

    def _span(self, place: Place, left: float, right: float) -> tuple[int, int]:
        history = place.run.history
        first, last = (history.index_at(max(x * place.steps_per_unit, 0)) for x in (left, right))
        if place.diverged and not self.zoomed:  # or the blow-up to come would flatten what is before it
            return first, place.index
        return first, min(last + self.zoomed, history.count - 1)


class CostPlot(TracePlot):
    def __init__(self) -> None:
        super().__init__("cost_plot", tr("Cost"))
        self._floor = 0.0
        self.scale = Choice("cost_scale", tr("Linear"), tr("Log"))
        self.scale.chosen.connect(self._rescale)
        self.scale.setToolTip(tr("On a log scale, steady convergence to a small cost is a straight line."))
        self.add_control(self.scale)

    def _rescale(self) -> None:
        self.reset_view()
        self.redraw()

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        self._floor = plan.objective.minimum or _LOG_FLOOR * plan.reference_cost or _LOG_FLOOR

    def draw(self, frame: Frame) -> None:
        # On a linear axis, a blow-up is a flat line and one spike.
        logarithmic = bool(self.scale.picked) or frame.cost > _BLOWN_UP * frame.run.history.costs[0] > 0
        self.y_axis.logarithmic = logarithmic
        self.scale.group.button(int(logarithmic)).setChecked(True)
        super().draw(frame)

    def traces(self, frame: Frame) -> list[Trace]:
        traces = [
            Trace(
                place,
                place.track.name or tr("cost"),
                place.track.colour,
                partial(place.track.costs, seen_as=frame.objective),
                1,
            )
            for place in frame.places
        ]
        if (held := frame.objective.held_system) is not None:
            thetas = frame.run.history.thetas
            traces.insert(
                0,
                Trace(
                    frame.places[-1],
                    tr("hold-out cost"),
                    theme.HELD_OUT,
                    lambda rows: costs(held, thetas[rows]),
                    1,
                ),
            )
        return traces

    def exact_values(self, frame: Frame) -> list[tuple[float, str]]:
        return [(frame.objective.minimum, theme.EXACT)]

    def label(self, frame: Frame, x: str) -> None:
        self.name_axes(x, "J(θ)")
        held = [(SOLID, theme.HELD_OUT, tr("hold-out cost"))] * (frame.objective.held_system is not None)
        self.explain([(SOLID, theme.RUN, tr("cost")), (DASHED, theme.EXACT, tr("minimum")), *held])

    def scaled(self, values: Floats) -> Floats:
        values = np.fmin(values, 1e300)
        return np.log10(np.where(values > 0, values, self._floor)) if self.y_axis.logarithmic else values

    def y_span(self, values: list[Floats]) -> Span:
        return padded(*values) if self.y_axis.logarithmic else padded(*values, 0.0)


class ParameterPlot(TracePlot):
    """A colour for each θj or, when runs are compared, for each run."""

    def __init__(self) -> None:
        super().__init__("parameter_plot", tr("Parameters"))
        self._by_size: list[int] = []

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        super().prepare(plan, new_objective)
        if new_objective:  # with too many to tell apart, the largest matter most
            self._by_size = np.argsort(-np.abs(plan.objective.minimiser), kind="stable").tolist()

    def traces(self, frame: Frame) -> list[Trace]:
        design, traces = frame.objective.problem.design, []
        for place in frame.places:
            for j, colour in self._shown(frame):
                name = f"{design.symbol(j)} {place.track.name or design.names[j]}"
                own = colour if len(frame.places) == 1 else place.track.colour
                traces.append(Trace(place, name, own, partial(_parameter, frame, place, j), 2 + j))
        return traces

    def exact_values(self, frame: Frame) -> list[tuple[float, str]]:
        return [(frame.objective.minimiser[j], colour) for j, colour in self._shown(frame)]

    def label(self, frame: Frame, x: str) -> None:
        design, shown, size = frame.objective.problem.design, self._shown(frame), frame.objective.problem.size
        some = tr(" ({} of {:,})", len(shown), size) * (len(shown) < size)
        self.name_axes(x, theta_name(frame.objective.is_scaled) + some)
        if len(frame.places) > 1:
            self.explain(
                [(DASHED, theme.now().muted, tr("exact"))],
                tr("{} of each run", ", ".join(design.symbol(j) for j, _ in shown)),
            )
            return
        named = len(shown) <= 3
        entries = [
            (
                SOLID * (len(shown) <= 6),
                colour,
                design.symbol(j) + f" {one_line(design.names[j], 14)}" * named,
            )
            for j, colour in shown
        ]
        self.explain(entries + [(DASHED, theme.now().muted, tr("exact"))] * (len(shown) < 10))

    def _shown(self, frame: Frame) -> list[tuple[int, str]]:
        colours = theme.SERIES if len(frame.places) == 1 else [theme.now().muted] * _COMPARED_PARAMETERS
        return list(zip(sorted(self._by_size[: len(colours)]), colours, strict=False))


def _parameter(frame: Frame, place: Place, j: int, rows: Ints) -> Floats:
    if place.run.plan.objective is frame.objective:  # spares copying a thousand other columns
        values: Floats = place.run.history.thetas[rows, j]
        return values
    return place.track.thetas(rows, frame.objective)[:, j]


def _round_up(position: float) -> float:
    """The next of 10, 20, 50, 100, and so on."""
    decade: float = 10.0 ** math.floor(math.log10(position))
    return next(step * decade for step in (1, 2, 5, 10, 20) if step * decade >= position)

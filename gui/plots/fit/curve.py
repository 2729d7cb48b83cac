"""A model of one numeric feature as a moving curve, one for each level of any category."""

from functools import partial

import numpy as np

from core.inference.covariance import Covariance
from core.plot_data.curve import CurveGrid, at, curve_grid, levels_of
from core.prediction import predict
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import number, one_line
from core.table import Kind
from gui.look import theme
from gui.plots.base.chart import Chart, padded
from gui.plots.base.items import Area, Pool
from gui.plots.base.labels import Labels
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.shown_rows import ShownRows
from gui.plots.base.view import DASHED, DOT, SOLID, Entry
from gui.plots.fit.layout import Layout
from gui.state.frame import Frame

_NAME_INSET = 8  # points from a curve's end


class CurveLayout(Layout):
    def __init__(self, chart: Chart, scatter: RowScatter) -> None:
        super().__init__(chart, scatter)
        self._bands = Pool(lambda colour: Area(chart.view, theme.translucent(colour, 0.18)))
        self.held = chart.add_points(theme.now().text, 8, 0.75, "t1")
        self._level_points = Pool(partial(chart.add_points, opacity=0.8))
        self._exact = chart.add_curve(theme.EXACT, dashed=True)
        self.edges = chart.add_curve(theme.RUN, 1.2, dotted=True)
        self.lines = Pool(partial(chart.add_curve, width=2.5))
        self._names = Labels(chart.view, (-0.6, -0.8), backed=True)
        self.items = self._bands, self.held, self._level_points, self._exact, self.edges, self.lines
        self.held_rows = np.zeros(0, np.int64)
        self._drawn: tuple[CurveGrid, ShownRows] | None = None

    def put_away(self) -> None:
        super().put_away()
        self._names.show_texts(np.zeros((0, 2)), [], theme.now().text)
        self._drawn = None

    def prepare(self, shown: ShownRows) -> list[Entry]:
        objective, problem, chart = shown.objective, shown.objective.problem, self.chart
        held, feature = (
            ShownRows.of(objective, problem.held_rows),
            problem.design.features[problem.design.across],
        )
        x_span = padded(*problem.input_ranges[problem.design.across], held.across, share=0.04)
        grid = curve_grid(problem.design, x_span, shown.across)
        self._drawn = grid, (curve := ShownRows(objective, grid.rows, problem.shifted_columns(grid.rows)))
        low, high = problem.factor.low[-1], problem.factor.high[-1]
        # Descent starts at h = 0, which is worth showing unless it would flatten the data.
        zero = [0.0] if min(abs(low), abs(high)) < 1.5 * (high - low) and len(grid.ends) == 1 else []
        chart.set_home(x_span, padded(low, high, held.rows.y, *zero))
        self.scatter.prepare(shown, lambda x, y, _: (x, y), moving=False)
        self.held.setData(held.across, held.rows.y)
        self.held_rows, self._exact.joins = held.rows.index, grid.joins
        is_date = feature.kind is Kind.DATE
        chart.name_axes(
            feature.title if is_date else feature.label,
            problem.predicted if problem.classes else problem.target,
            is_date,
        )
        entries = [*self._show_levels(shown), (SOLID, theme.RUN, tr("h(x) now"))]
        if objective.has_minimum:
            self._exact.setData(curve.across, chart.near_view(curve.exact))
            entries.append(
                (DASHED, theme.EXACT, tr("exact") if objective.loss.is_convex else tr("lowest found"))
            )
        if len(held.rows) < len(problem.held_rows):
            entries.append(
                ("▲", theme.now().text, tr("held out ({:,} / {:,})", len(held.rows), len(problem.held_rows)))
            )
        elif len(held.rows):
            entries.append(("▲", theme.now().text, tr("held out")))
        return entries

    def place(self, shown: ShownRows, fitted: Floats) -> tuple[Floats, Floats]:
        return shown.across, shown.rows.y

    def draw(self, frame: Frame) -> None:
        assert self._drawn
        (grid, curve), near_view = self._drawn, self.chart.near_view
        for position, line in zip(
            frame.layers, self.lines.take([one.track.colour for one in frame.layers]), strict=True
        ):
            line.joins = grid.joins
            line.setData(curve.across, near_view(curve.at(position)))
            line.setOpacity(frame.opacity_of(position))
        if delta := frame.objective.delta:
            heights = curve.at(frame.positions[-1])
            self.edges.joins = np.tile(grid.joins, 2)
            self.edges.setData(
                np.tile(curve.across, 2), near_view(np.append(heights - delta, heights + delta))
            )

    def describe(self, frame: Frame, point: Floats) -> str:
        here = self._here(frame, point)
        k = int(np.nan_to_num(abs(here.exact - point[1]), nan=np.inf).argmin())  # the nearest level's curve
        values = (
            f"{one_line(position.track.name, 36) or notated('h(x)')}: {number(here.at(position)[k])}"
            for position in frame.positions
        )
        exact = [tr("exact: {}", number(here.exact[k]))] if frame.objective.has_minimum else []
        return "\n".join([f"x = {number(point[0], 4)}", *values, *exact])

    def residual_at(self, frame: Frame, point: Floats) -> float | None:
        return float(
            np.nan_to_num(abs(self._here(frame, point).at(frame.positions[-1]) - point[1]), nan=np.inf).min()
        )

    def show_band(self, covariance: Covariance, wanted: bool) -> bool:
        assert self._drawn
        grid, curve = self._drawn
        band = predict(curve.objective, grid.rows.inputs, None, covariance, as_fitted=True)
        has_band = bool(np.isfinite(band.mean_low).all())
        curves = np.split(np.arange(len(grid.rows)), grid.ends[:-1] + 1) if has_band and wanted else []
        for area, own in zip(self._bands.take([theme.EXACT] * len(curves)), curves, strict=True):
            edges = np.append(band.mean_low[own], band.mean_high[own][::-1])
            area.setData(np.append(curve.across[own], curve.across[own][::-1]), self.chart.near_view(edges))
        return has_band

    def _here(self, frame: Frame, point: Floats) -> ShownRows:
        return ShownRows.of(frame.objective, at(frame.objective.problem.design, point[:1]))

    def _show_levels(self, shown: ShownRows) -> list[Entry]:
        """Each level's rows in a colour of their own, and its name on its curve."""
        assert self._drawn
        (grid, curve), design = self._drawn, shown.objective.problem.design
        if not (levels := levels_of(design)):
            return [(DOT, theme.DATA, tr("data"))]
        colours = theme.LEVELS[: len(levels)]
        for level, points in enumerate(self._level_points.take(colours)):
            own = shown.rows.inputs[1 - design.across] == level
            points.setData(shown.across[own], shown.rows.y[own])
        points = np.column_stack([curve.across, self.chart.near_view(curve.exact)])
        ends = points[np.maximum(grid.ends - _NAME_INSET, 0)]
        self._names.show_texts(ends, [one_line(name, 16) for name in levels][: len(ends)], theme.now().text)
        return [(DOT, colour, one_line(name, 12)) for colour, name in zip(colours, levels, strict=True)]

"""Two classes on the plane of two features, with the moving line where they are equally likely."""

from functools import partial

import numpy as np

from core.losses import logit
from core.model.design import Rows
from core.model.problem import Problem
from core.plot_data.relief import grid, level_lines
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import number, one_line
from gui.look import theme
from gui.plots.base.chart import Chart, padded
from gui.plots.base.items import Curve, Picture, Pool
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.shown_rows import ShownRows
from gui.plots.base.view import DASHED, DOT, SOLID, Entry
from gui.plots.fit.layout import Layout
from gui.state.frame import Frame

_SIDE = 70
_COLOURS = theme.LEVELS[0], theme.LEVELS[2]


def has_boundary(problem: Problem) -> bool:
    features = problem.design.features
    return problem.classes is not None and len(features) == 2 and not any(one.levels for one in features)


class BoundaryLayout(Layout):
    has_residuals = False

    def __init__(self, chart: Chart, scatter: RowScatter) -> None:
        super().__init__(chart, scatter)
        self._shading = Picture(chart.view, smooth=True)
        self._shading.setZValue(-1)
        self.points = chart.add_points(_COLOURS[0], 7, 0.85), chart.add_points(_COLOURS[1], 9, 0.9, "t1")
        self._exact = chart.add_curve(theme.EXACT, dashed=True)
        self.lines = Pool(partial(chart.add_curve, width=2.5))
        self.items = (*self.points, self._exact, self.lines)
        self._grid: tuple[Floats, ShownRows] | None = None
        self._shading.hide()

    def put_away(self) -> None:
        super().put_away()
        self._shading.hide()
        self._grid = None

    def prepare(self, shown: ShownRows) -> list[Entry]:
        objective, problem = shown.objective, shown.objective.problem
        assert problem.classes
        spans = [padded(*ends) for ends in problem.input_ranges]
        window = np.array(spans).T
        rows = Rows.without_target(list(grid(window, _SIDE).reshape(-1, 2).T))
        self._grid = window, ShownRows(objective, rows, problem.shifted_columns(rows))
        self.chart.set_home(*spans)
        self.chart.name_axes(problem.design.features[0].label, problem.design.features[1].label)
        for y, points in enumerate(self.points):
            points.setData(*(values[shown.rows.y == y] for values in shown.rows.inputs))
        names = problem.classes.negative, problem.classes.positive
        entries = [
            (mark, colour, one_line(name, 12))
            for mark, colour, name in zip((DOT, "▲"), _COLOURS, names, strict=True)
        ]
        entries.append((SOLID, theme.RUN, notated("h(x) = 0.5")))
        if objective.has_minimum:
            self._trace(self._exact, self._grid[1].exact)
            entries.append((DASHED, theme.EXACT, tr("exact")))
        return entries

    def place(self, shown: ShownRows, fitted: Floats) -> tuple[Floats, Floats]:
        return shown.rows.inputs[0], shown.rows.inputs[1]

    def draw(self, frame: Frame) -> None:
        assert self._grid
        window, points = self._grid
        for position, line in zip(
            frame.layers, self.lines.take([one.track.colour for one in frame.layers]), strict=True
        ):
            self._trace(line, points.at(position))
            line.setOpacity(frame.opacity_of(position))
        chances = np.clip(np.nan_to_num(points.at(frame.chosen)), 0, 1).reshape(_SIDE, _SIDE)
        self._shading.show_opacity(0.22 * chances, theme.translucent(_COLOURS[1], 1), window.T)
        self._shading.show()

    def describe(self, frame: Frame, point: Floats) -> str:
        here = ShownRows.of(frame.objective, Rows.without_target([point[:1], point[1:]]))
        return f"{one_line(frame.objective.problem.predicted)} = {number(here.at(frame.chosen)[0], 3)}"

    def _trace(self, curve: Curve, chances: Floats) -> None:
        """By the odds, which stay straight between the grid's points where the sigmoid is steep."""
        assert self._grid
        curve.show_lines(level_lines(self._grid[0], logit(chances).reshape(_SIDE, _SIDE), 0.0))

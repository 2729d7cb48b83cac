"""A model of any features: predicted against actual or, for classes, each row against its θᵀx."""

import numpy as np

from core.losses import logit, sigmoid
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from gui.look import theme
from gui.plots.base.chart import Chart, padded
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.shown_rows import ShownRows
from gui.plots.base.view import DASHED, DOT, Entry
from gui.plots.fit.layout import Layout
from gui.state.frame import Frame


class ComparisonLayout(Layout):
    def __init__(self, chart: Chart, scatter: RowScatter) -> None:
        super().__init__(chart, scatter)
        self._diagonal = chart.add_curve(theme.EXACT, dashed=True)
        self.edges = chart.add_curve(theme.RUN, 1.2, dotted=True)
        self.items = self._diagonal, self.edges

    def prepare(self, shown: ShownRows) -> list[Entry]:
        problem, delta = shown.objective.problem, shown.objective.delta
        span = np.array(padded(problem.factor.low[-1], problem.factor.high[-1], shown.exact))
        self.chart.set_home(tuple(span), tuple(span))
        self.scatter.prepare(shown, lambda _, y, fitted: (y, fitted), moving=True)
        self._diagonal.setData(span, span)
        if delta:
            self.edges.joins = np.arange(4) % 2 == 0
            self.edges.setData(np.tile(span, 2), np.append(span - delta, span + delta))
        self.chart.name_axes(tr("actual {}", problem.target), tr("predicted {}", problem.target))
        return [
            (DOT, theme.RUN, tr("now")),
            (DOT, theme.EXACT, tr("exact")),
            (DASHED, theme.EXACT, tr("no error")),
        ]

    def place(self, shown: ShownRows, fitted: Floats) -> tuple[Floats, Floats]:
        return shown.rows.y, fitted

    def residual_at(self, frame: Frame, point: Floats) -> float | None:
        return float(abs(point[1] - point[0]))


class ScoreLayout(Layout):
    def __init__(self, chart: Chart, scatter: RowScatter) -> None:
        super().__init__(chart, scatter)
        self._sigmoid = chart.add_curve(theme.now().text, 1.5, dashed=True)
        self.items = (self._sigmoid,)

    def prepare(self, shown: ShownRows) -> list[Entry]:
        span = padded(logit(shown.exact), -4.0, 4.0)
        self.chart.set_home(span, padded(0.0, 1.0))
        self.scatter.prepare(shown, lambda _, y, fitted: (logit(fitted), y), moving=True)
        self._sigmoid.setData(z := np.linspace(*span, 200), sigmoid(z))
        self.chart.name_axes(notated("θ·x"), shown.objective.problem.predicted)
        exact = [(DOT, theme.EXACT, tr("exact"))] if shown.objective.has_minimum else []
        return [(DOT, theme.RUN, tr("now")), *exact, (DASHED, theme.now().text, notated("h(x)"))]

    def place(self, shown: ShownRows, fitted: Floats) -> tuple[Floats, Floats]:
        return logit(fitted), shown.rows.y

"""Residuals against fitted values, at the cursor."""

from functools import partial

import numpy as np

from core.language import tr
from core.plan import Plan
from gui import theme
from gui.playback import Frame
from gui.plots.chart import padded
from gui.plots.items import Pool
from gui.plots.run_plot import RunPlot
from gui.plots.shown_rows import ShownRows, point_stride
from gui.plots.view import DOT


class ResidualPlot(RunPlot):
    def __init__(self) -> None:
        super().__init__("residual_plot", tr("Residuals"))
        self._zero = self.add_curve(theme.now().muted, 1, dashed=True)
        self._exact = self.add_points(theme.EXACT, opacity=0.35)
        self._points = Pool(partial(self.add_points, opacity=0.85))
        self._shown: ShownRows | None = None

    def forget(self) -> None:
        super().forget()
        self._shown = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        problem = plan.objective.problem
        self._shown = ShownRows.of(plan.objective, problem.rows)
        fitted, y = self._shown.exact, self._shown.rows.y
        x_span, reach = padded(fitted), max(float(np.abs(y - fitted).max()), 1e-9 * float(np.abs(y).max()))
        self.set_home(x_span, padded(-reach, reach, share=0.2))
        self._zero.setData(np.array(x_span), np.zeros(2))
        self._exact.setData(fitted, y - fitted)
        self.name_axes(tr("fitted {}", problem.target), tr("actual − fitted"))
        self.explain([(DOT, theme.RUN, tr("now")), (DOT, theme.EXACT, tr("exact"))], self._shown.remark)

    def draw(self, frame: Frame) -> None:
        assert self._shown
        y, items = self._shown.rows.y, self._points.take([place.track.colour for place in frame.places])
        for place, points in zip(frame.places, items, strict=True):
            some = slice(None, None, 1 if place is frame.places[-1] else point_stride(len(y), len(items)))
            fitted = self._shown.at(place)[some]
            points.setData(self.near_view(fitted, 0), self.near_view(y[some] - fitted))

"""Residuals against fitted values, at the cursor."""

import numpy as np

from core.language import tr
from core.plan import Plan
from gui import theme
from gui.playback import Frame
from gui.plots.chart import padded
from gui.plots.clouds import Clouds
from gui.plots.run_plot import RunPlot
from gui.plots.shown_rows import ShownRows
from gui.plots.view import DOT
from gui.worker import Worker


class ResidualPlot(RunPlot):
    def __init__(self, worker: Worker) -> None:
        super().__init__("residual_plot", tr("Residuals"))
        self._zero = self.add_curve(theme.now().muted, 1, dashed=True)
        self.clouds = Clouds(self, worker, self.redraw)

    def forget(self) -> None:
        super().forget()
        self.clouds.forget()

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        problem = plan.objective.problem
        shown = ShownRows.of(plan.objective, problem.rows)
        fitted, y = shown.exact, shown.rows.y
        x_span, reach = padded(fitted), max(float(np.abs(y - fitted).max()), 1e-9 * float(np.abs(y).max()))
        self.set_home(x_span, padded(-reach, reach, share=0.2))
        self.clouds.prepare(shown, lambda _, y, fitted: (fitted, y - fitted), moving=True)
        self.name_axes(tr("fitted {}", problem.target), tr("actual − fitted"))

    def draw(self, frame: Frame) -> None:
        self.clouds.draw(frame)
        self._zero.setData(self.view.viewRange()[0], np.zeros(2))
        self.explain([(DOT, theme.RUN, tr("now")), (DOT, theme.EXACT, tr("exact"))], self.clouds.remark)

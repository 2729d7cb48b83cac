"""Residuals against fitted values, at the cursor."""

import numpy as np

from core.descent.plan import Plan
from core.objective import Objective
from core.support.arrays import Floats
from core.support.language import tr
from gui.look import theme
from gui.plots.base.chart import Commands, padded
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.shown_rows import ShownRows, can_predict
from gui.plots.base.view import DOT
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import ViewState


class ResidualPlot(RunPlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("residual_plot", tr("Residuals"), state)
        self._zero = self.add_curve(theme.now().muted, 1, dashed=True)
        self.scatter = RowScatter(self, controller, self.redraw)

    def can_draw(self, pinned: Objective, current: Objective) -> bool:
        return can_predict(pinned.problem, current.problem)

    def forget(self) -> None:
        super().forget()
        self.scatter.forget()

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        problem = plan.objective.problem
        shown = ShownRows.of(plan.objective, problem.rows)
        fitted, y = shown.exact, shown.rows.y
        x_span, reach = padded(fitted), max(float(np.abs(y - fitted).max()), 1e-9 * float(np.abs(y).max()))
        self.set_home(x_span, padded(-reach, reach, share=0.2))
        self.scatter.prepare(shown, lambda _, y, fitted: (fitted, y - fitted), moving=True)
        self.name_axes(tr("fitted {}", problem.target), tr("actual − fitted"))

    def describe(self, point: Floats) -> str:
        return self.scatter.describe(point)

    def commands_at(self, point: Floats) -> Commands:
        return self.scatter.commands_at(point)

    def draw(self, frame: Frame) -> None:
        self.scatter.draw(frame)
        self._zero.setData(self.view.viewRange()[0], np.zeros(2))
        self.set_legend([(DOT, theme.RUN, tr("now")), (DOT, theme.EXACT, tr("exact"))], self.scatter.remark)

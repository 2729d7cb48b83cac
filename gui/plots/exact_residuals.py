"""The exact fit's residuals against its fitted values."""

import numpy as np

from core.exports.tabulation import row_text
from core.study import Study
from core.support.arrays import Floats, Ints
from core.support.language import tr
from gui.look import theme
from gui.plots.base.chart import Chart, Commands, padded
from gui.plots.base.row_commands import row_commands
from gui.state.controller import Controller

_MOST_POINTS, _MOST_CELLS = 2_000, 500_000


class ExactResidualPlot(Chart):
    follows_cursor = False

    def __init__(self, controller: Controller) -> None:
        super().__init__("exact_residual_plot", tr("Residuals"), controller.view)
        self._work = controller.work
        self._zero = self.add_curve(theme.EXACT, 1.5, dashed=True)
        self.points = self.add_points(theme.DATA)
        self._rows, self._places = np.zeros(0, np.int64), np.zeros((0, 2))

    def show_fit(self, study: Study | None, influential: Ints) -> None:
        """A sample of many rows still has the influential ones."""
        objective = study.objective if study else None
        self.canvas.contents.setVisible(objective is not None)
        self._rows, self._places = self._rows[:0], self._places[:0]
        if not objective:
            return
        problem = objective.problem
        wanted = np.union1d(
            problem.rows.sample(min(_MOST_POINTS, _MOST_CELLS // problem.parameter_count)).index, influential
        )
        rows = problem.rows[np.searchsorted(problem.rows.index, wanted)]
        fitted = problem.predict(objective.exact.shifted_theta, problem.shifted_columns(rows))
        residuals = rows.weigh(rows.y - fitted)
        self._rows, self._places = rows.index, np.column_stack([fitted, residuals])
        span, reach = padded(fitted), max(float(abs(residuals).max()), 1e-9 * float(abs(rows.y).max()))
        self.show_subject(objective)
        self.set_home(span, padded(-reach, reach))
        self.points.setData(pos=self._places)
        self._zero.setData(np.array(span), np.zeros(2))
        self.name_axes(
            tr("fitted {}", problem.predicted if problem.classes else problem.target),
            tr("actual − fitted") if rows.weights is None else tr("weighted residual"),
        )
        is_sample = len(rows) < len(problem.rows)
        self.set_legend([], tr("{:,} random rows of {:,}", len(rows), len(problem.rows)) if is_sample else "")

    def describe(self, point: Floats) -> str:
        study, near = self._work.study, self.nearest(self._places, point)
        return row_text(study, int(self._rows[near])) if study and near is not None else ""

    def commands_at(self, point: Floats) -> Commands:
        near = self.nearest(self._places, point)
        return {} if near is None else row_commands(self._work, int(self._rows[near]))

"""Steps to converge against α. A click takes that α."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal

from core.arrays import Floats
from core.errors import InputError
from core.language import tr
from core.plan import Plan
from core.sweep import Sweep, sweep
from core.wording import number, roughly
from gui import theme
from gui.jobs import Errand
from gui.playback import Frame
from gui.plots.chart import padded
from gui.plots.run_plot import RunPlot
from gui.plots.view import DASHED, DOT, SOLID
from gui.worker import Worker


class SweepPlot(RunPlot):
    alpha_chosen = Signal(float)

    def __init__(self, worker: Worker) -> None:
        super().__init__("sweep_plot", tr("α sweep"))
        self.x_axis.logarithmic = self.y_axis.logarithmic = True
        self.curve = self.add_curve(theme.DATA)
        self._limit = self.add_curve(theme.now().strong["bad"], 1.5, dashed=True)
        self._now = self.add_points(theme.RUN, 10, 1)
        self.name_axes(tr("learning rate α"), tr("steps to converge"))
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self._start: Floats | None = None
        self._errand = Errand(worker, self)
        self._sweep: Sweep | None = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        applies = (plan.solver.method, plan.solver.rule) == ("batch", "plain")
        self.view.childGroup.setVisible(applies)
        if not applies:
            self._drop()
            self.explain([], tr("The sweep is for plain batch descent."))
        elif new_objective or self._start is None or not np.array_equal(self._start, plan.start):
            self._drop()
            self._start = plan.start
            work = partial(sweep, plan.objective, plan.start)
            self._errand.start(work, partial(self._show, plan.objective.alpha_limit), self._refuse)

    def forget(self) -> None:
        super().forget()
        self._drop()

    def draw(self, frame: Frame) -> None:
        x = np.log10(frame.run.plan.alpha or 1)
        self._now.setVisible(self._sweep is not None)
        if self._sweep:
            diverges = frame.run.plan.alpha >= frame.objective.alpha_limit
            self._now.setData([x], [self.view.viewRange()[1][1] - 0.1 if diverges else self._log_steps(x)])

    def describe(self, point: Floats) -> str:
        if not (self._sweep and self.frame):
            return ""
        alpha = self._alpha_at(point)
        outcome = (
            tr("diverges")
            if alpha >= self.frame.objective.alpha_limit
            else tr("about {} steps", roughly(10 ** min(self._log_steps(point[0]), 300)))
        )
        return f"α = {number(alpha)}\n{outcome}"

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        if grabbed := button == Qt.MouseButton.LeftButton and self._sweep is not None:
            self.drag_to(point)
        return grabbed

    def drag_to(self, point: Floats) -> None:
        self.alpha_chosen.emit(self._alpha_at(point))

    def _alpha_at(self, point: Floats) -> float:
        return float(f"{10 ** np.clip(point[0], -300, 300):.2g}")

    def _log_steps(self, log_alpha: float) -> float:
        assert self._sweep
        alphas, steps = np.log10(self._sweep.alphas), np.log10(self._sweep.steps)
        # Below the swept range, the steps grow in proportion as α shrinks.
        return float(np.interp(log_alpha, alphas, steps) + max(alphas[0] - log_alpha, 0))

    def _drop(self) -> None:
        self._errand.cancel()
        self._sweep = self._start = None

    def _show(self, limit: float, result: Sweep) -> None:
        self._sweep = result if len(result.alphas) else None
        x, y, edge = np.log10(result.alphas), np.log10(result.steps), np.log10(limit)
        self.set_home(padded(x, edge - 1, edge + 0.5, share=0.02), padded(y) if len(y) else (0, 1))
        self.curve.setData(x, y)
        self._limit.setData([edge, edge], [-1, 20])
        entries = [
            (SOLID, theme.DATA, tr("steps")),
            (DOT, theme.RUN, tr("now")),
            (DASHED, theme.now().strong["bad"], tr("limit")),
        ]
        self.explain(
            entries, "" if self._sweep else tr("no count of steps to show"), tr("click to take an α")
        )
        self.redraw()

    def _refuse(self, error: InputError) -> None:
        self.explain([], str(error))

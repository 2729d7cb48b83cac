"""Steps to converge against α. A click takes that α."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from core.descent.plan import Plan
from core.plot_data.sweep import Sweep, sweep
from core.support.arrays import Floats
from core.support.language import tr
from core.support.messages import phrase
from core.support.wording import number, roughly
from gui.look import theme
from gui.plots.base.chart import padded
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import DASHED, DOT, SOLID
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import AnswerKey, ViewState
from gui.tasks.worker import in_one_step

_SWEEP = AnswerKey[Sweep]("sweep")


class SweepPlot(RunPlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("sweep_plot", tr("α sweep"), state)
        self.x_axis.logarithmic = self.y_axis.logarithmic = True
        self.curve = self.add_curve(theme.now().text)
        self._limit = self.add_curve(theme.now().strong["bad"], 1.5, dashed=True)
        self._now = self.add_points(theme.RUN, 10, 1)
        self.name_axes(tr("learning rate α"), tr("steps to converge"))
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self._work, self._answer = controller.work, state.answer(_SWEEP)
        self.pressed.connect(controller.work.end_gesture)
        self._answer.changed.connect(self._show)

    @property
    def _sweep(self) -> Sweep | None:
        result = self._answer.result
        return result if result and len(result.alphas) else None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        applies = (plan.solver.method, plan.solver.rule) == ("batch", "plain") and bool(
            plan.objective.quadratic
        )
        veiled = "alpha-ranges" in self.hidden.value
        self.view.childGroup.setVisible(applies and not veiled)
        if applies and not veiled:
            work = partial(sweep, plan.objective, plan.start)
            self._answer.ask(plan.objective, plan.start.tolist(), partial(in_one_step, work))
            self._draw_answer()
        else:
            self._answer.forget()
            why = (
                phrase("This step hides it.")
                if applies
                else phrase("The sweep is for plain batch descent on squared errors.")
            )
            self.set_legend([], tr(why))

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
        self._work.drag(whole_run=True, alpha=self._alpha_at(point))

    def _alpha_at(self, point: Floats) -> float:
        return float(f"{10 ** np.clip(point[0], -300, 300):.2g}")

    def _log_steps(self, log_alpha: float) -> float:
        assert self._sweep
        alphas, steps = np.log10(self._sweep.alphas), np.log10(self._sweep.steps)
        # Below the swept range, the steps grow in proportion as α shrinks.
        return float(np.interp(log_alpha, alphas, steps) + max(alphas[0] - log_alpha, 0))

    def _show(self) -> None:
        self._draw_answer()
        self.redraw()

    def _draw_answer(self) -> None:
        result, objective = self._answer.result, self._answer.objective
        if self._answer.error:
            self.set_legend([], str(self._answer.error))
        if not (result and objective):
            return
        x, y, edge = np.log10(result.alphas), np.log10(result.steps), np.log10(objective.alpha_limit)
        self.set_home(padded(x, edge - 1, edge + 0.5, share=0.02), padded(y) if len(y) else (0, 1))
        self.curve.setData(x, y)
        self._limit.setData([edge, edge], [-1, 20])
        entries = [
            (SOLID, theme.now().text, tr("steps")),
            (DOT, theme.RUN, tr("now")),
            (DASHED, theme.now().strong["bad"], tr("limit")),
        ]
        self.set_legend(
            entries, "" if self._sweep else tr("no count of steps to show"), tr("click to take an α")
        )

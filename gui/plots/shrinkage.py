"""Each slope against a penalty's λ. A click takes that λ."""

from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import Qt

from core.descent.plan import Plan
from core.settings import Penalised
from core.support.arrays import Floats
from core.support.language import tr
from core.support.wording import clauses, number, one_line, theta_name
from core.teaching.shrinkage import Shrinkage, shrinkage
from gui.look import theme
from gui.plots.base.chart import padded
from gui.plots.base.items import Pool
from gui.plots.base.labels import Labels
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import DASHED, DOT
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import AnswerKey, Key, ViewState
from gui.tasks.worker import in_one_step
from gui.widgets.controls import Choice

_PENALTIES: tuple[Penalised, ...] = get_args(Penalised)
_CHOSEN, _PATH = Key[Penalised | None]("shrinkage_penalty", None), AnswerKey[Shrinkage]("shrinkage")
_MOST_CURVES, _MOST_NAMED = 40, 8


class ShrinkagePlot(RunPlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("shrinkage_plot", tr("Shrinkage"), state)
        self.x_axis.logarithmic = True
        self._work, self._chosen, self._answer = controller.work, state[_CHOSEN], state.answer(_PATH)
        self._now = self.add_curve(theme.now().muted, 1, dashed=True)
        self.curves = Pool(partial(self.add_curve, width=1.5))
        self.points = self.add_points(theme.RUN, 7, 1)
        self._names = Labels(self.view, (0.55, -0.6), backed=True)
        self._choice = Choice("shrinkage_penalty", tr("Ridge"), tr("Lasso"))
        self._choice.chosen.connect(lambda index: self._chosen.set(_PENALTIES[index]))
        self.add_control(self._choice)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self._shown: list[int] = []
        self._chosen.changed.connect(self.start_over)
        self._answer.changed.connect(self._show)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        objective = plan.objective
        varied = self._chosen.value or ("ridge" if objective.ridge and not objective.lasso else "lasso")
        self._choice.show_picked(_PENALTIES.index(varied))
        self._answer.ask(objective, varied, partial(in_one_step, partial(shrinkage, objective, varied)))
        self._draw_path()

    def draw(self, frame: Frame) -> None:
        if not (path := self._answer.result):
            return
        strength = getattr(frame.objective, path.varied) or path.strengths[0]
        x = self.near_view(np.full(max(len(self._shown), 2), np.log10(strength)), 0)
        slopes = frame.scaled_theta[frame.objective.problem.slopes][self._shown]
        self.points.setData(x[: len(slopes)], self.near_view(slopes))
        self._now.setData(x[:2], self.near_view(np.array([-np.inf, np.inf])))

    def describe(self, point: Floats) -> str:
        if not (path := self._answer.result):
            return ""
        k = self._nearest(path, point)
        zeros = tr("{:,} of {:,} slopes are 0", np.count_nonzero(path.slopes[k] == 0), path.slopes.shape[1])
        return "\n".join([f"λ = {number(path.strengths[k])}", zeros])

    def click_at(self, point: Floats) -> None:
        if path := self._answer.result:
            self._work.change(**{path.varied: float(path.strengths[self._nearest(path, point)])})

    def _nearest(self, path: Shrinkage, point: Floats) -> int:
        return int(abs(np.log10(path.strengths) - point[0]).argmin())

    def _show(self) -> None:
        self._draw_path()
        self.redraw()

    def _draw_path(self) -> None:
        path, objective = self._answer.result, self._answer.objective
        self.view.childGroup.setVisible(path is not None)
        if not (path and objective):
            self.set_legend([], str(self._answer.error or tr("Measuring…")))
            return
        self._shown = np.argsort(-abs(path.slopes).sum(axis=0), kind="stable")[:_MOST_CURVES].tolist()
        x, slopes = np.log10(path.strengths), path.slopes[:, self._shown]
        self.set_home(padded(x, share=0.02), padded(slopes.ravel(), 0.0, share=0.1))
        colours = [theme.LEVELS[k % len(theme.LEVELS)] for k in range(len(self._shown))]
        for curve, values in zip(self.curves.take(colours), slopes.T, strict=True):
            curve.setData(x, values)
        names = [one_line(objective.problem.design.terms[j].name, 16) for j in self._shown[:_MOST_NAMED]]
        self._names.show_texts(
            np.column_stack([np.full(len(names), x[0]), slopes[0, : len(names)]]),
            names,
            colours[: len(names)],
        )
        self.name_axes(
            tr("lasso λ") if path.varied == "lasso" else tr("ridge λ"), theta_name(objective.is_scaled)
        )
        remarks = [
            tr("the largest {} of {:,}", len(self._shown), path.slopes.shape[1])
            if len(self._shown) < path.slopes.shape[1]
            else "",
            tr("from {:,} random rows", path.sampled) if path.sampled else "",
        ]
        entries = [(DOT, theme.RUN, tr("now")), (DASHED, theme.now().muted, "λ")]
        self.set_legend(entries, str(clauses(remarks)), tr("click to take a λ"))

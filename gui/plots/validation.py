"""Training and validation error against the degree, λ or the number of rows. A click takes that value."""

from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from core.support.arrays import Floats
from core.support.language import tr
from core.support.wording import number
from core.validation.curves import Against, ErrorCurve, error_curve
from gui.look import theme
from gui.plots.base.chart import Chart, padded
from gui.plots.base.view import DASHED, SOLID
from gui.state.controller import Controller
from gui.state.view_state import AnswerKey, Key
from gui.widgets.controls import Choice

_CHOICES: tuple[Against, ...] = get_args(Against)
_AGAINST, _CURVE = Key[Against]("error_against", "degree"), AnswerKey[ErrorCurve]("error_curve")
_MOST_MARKED = 31


class ValidationPlot(Chart):
    follows_cursor = False

    def __init__(self, controller: Controller) -> None:
        super().__init__("validation_plot", tr("Error"), controller.view)
        self._work, self._against = controller.work, controller.view[_AGAINST]
        self._answer = controller.view.answer(_CURVE)
        self._now = self.add_curve(theme.now().muted, 1, dashed=True)
        self.training, self.validation = self.add_curve(theme.DATA), self.add_curve(theme.RUN)
        self._marks, self._best = self.add_points(theme.RUN, 6, 1), self.add_points(theme.EXACT, 12, 0.9)
        self._choice = Choice(
            "error_against", tr("By degree"), tr("By ridge λ"), tr("By lasso λ"), tr("By rows")
        )
        self.body.insertWidget(1, self._choice, 0, Qt.AlignmentFlag.AlignLeft)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self._choice.chosen.connect(lambda index: self._against.set(_CHOICES[index]))
        for signal in (self._against.changed, controller.work.study_changed):
            signal.connect(self._ask)
        self._answer.changed.connect(self._show)
        self._unchosen = controller.work.settings.cost.unchosen
        controller.work.settings_changed.connect(self._follow_choice)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask()

    def describe(self, point: Floats) -> str:
        if not (curve := self._answer.result):
            return ""
        k = self._nearest(curve, point)
        training, validation = (number(errors[k], 4) for errors in (curve.training, curve.validation))
        lines = (
            f"{self.x_axis.name} = {number(curve.values[k])}",
            tr("training: {}", training),
            tr("validation: {}", validation),
        )
        return "\n".join([*lines, tr("click to take it")])

    def click_at(self, point: Floats) -> None:
        if curve := self._answer.result:
            self._work.change(**curve.changes[self._nearest(curve, point)])

    def _follow_choice(self) -> None:
        """Shows the curve by which a λ has just been left to be chosen."""
        before, self._unchosen = self._unchosen, self._work.settings.cost.unchosen
        for name in set(self._unchosen) - set(before):
            self._against.set(name)

    def _nearest(self, curve: ErrorCurve, point: Floats) -> int:
        return int(abs(self._across(curve.values) - point[0]).argmin())

    def _across(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.x_axis.logarithmic else values

    def _ask(self) -> None:
        study, against = self._work.study, self._against.value
        self._choice.show_picked(_CHOICES.index(against))
        if study and study.objective and self.isVisible():
            question = against, study.settings.inference.folds, study.settings.solver.seed
            self._answer.ask(
                study.objective, question, partial(error_curve, study.objective, study.settings, against)
            )
        self._show()

    def _show(self) -> None:
        curve, objective, against = self._answer.result, self._answer.objective, self._against.value
        self.canvas.contents.setVisible(curve is not None)
        if not (curve and objective):
            self.set_legend([], str(self._answer.error or (tr("Measuring…") if objective else "")))
            return
        self.x_axis.logarithmic, self.x_axis.whole = against != "degree", against == "degree"
        names = {
            "degree": tr("degree"),
            "ridge": tr("ridge λ"),
            "lasso": tr("lasso λ"),
            "rows": tr("training rows"),
        }
        rmse = tr("RMSE of {}, in {} folds", objective.problem.target, curve.folds)
        self.name_axes(
            names[against], rmse if objective.loss.is_quadratic else tr("mean loss, in {} folds", curve.folds)
        )
        x, best = self._across(curve.values), curve.best
        training, validation = (
            np.nan_to_num(one, nan=1e150, posinf=1e150) for one in (curve.training, curve.validation)
        )
        # An overfitted model's error may be a million times the best, which would flatten the rest.
        top = min(validation.max(), 1.3 * max(training.max(), 2 * validation[best]))
        self.show_subject(curve)
        self.set_home(padded(x), padded(training, validation[best], top))
        self.training.setData(x, self.near_view(training))
        self.validation.setData(x, self.near_view(validation))
        self._marks.setData(*((x, self.near_view(validation)) if len(x) < _MOST_MARKED else ()))
        self._best.setData(x[[best]], validation[[best]])
        now = self.near_view(self._across(np.full(2, float(curve.current))), 0)
        self._now.setData(now, self.near_view(np.array([-np.inf, np.inf])))
        entries = [
            (SOLID, theme.DATA, tr("training")),
            (SOLID, theme.RUN, tr("validation")),
            (DASHED, theme.now().muted, tr("now")),
        ]
        self.set_legend(entries, tr("{:,} random rows", curve.sampled) if curve.sampled else "")

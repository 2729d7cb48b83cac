"""Checks the numbers that a learner's own code gave."""

import html
from collections.abc import Callable, Generator

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton, QWidget

from core.source import Source
from core.study import Study
from core.support.language import tr
from core.support.messages import Text
from core.support.notation import notated
from core.support.wording import count, number, sentences
from core.teaching.checking import diagnosing
from core.teaching.checking.diagnosis import Diagnosis
from core.teaching.checking.histories import history_attempts
from core.teaching.checking.pasted import typed_attempts
from gui.look import theme
from gui.state.controller import Controller
from gui.state.open_work import WorkState
from gui.state.view_state import AnswerKey, Key
from gui.widgets.banner import Banner
from gui.widgets.containers import Card, scrolling, stack
from gui.widgets.controls import label
from gui.widgets.fields import commit_typing

_EXAMPLES = "θ = −3.63, 1.166\nJ(−1, 2) = 54.24\nh(3.5) = 0.452"
_TYPED = Key("my_numbers", "")
_ATTEMPT = Key[str | Source | None]("attempt", None)  # what was last sent to be checked
_DIAGNOSIS = AnswerKey[Diagnosis]("diagnosis")


class CheckPage(Card):
    """The page that checks a learner's numbers, and does so again when the settings change."""

    def __init__(self, controller: Controller, ask_for_file: Callable[[], Source | None]) -> None:
        super().__init__(tr("Check my numbers"))
        self._controller, self._ask_for_file = controller, ask_for_file
        self._typed, self._attempt = controller.view[_TYPED], controller.view[_ATTEMPT]
        self._diagnosis = controller.view.answer(_DIAGNOSIS)
        self._settings = label(role="muted", wrap=True)
        self._numbers = QPlainTextEdit(placeholderText=notated(_EXAMPLES), tabChangesFocus=True)
        self._numbers.setPlainText(self._typed.value)
        self._numbers.setObjectName("my_numbers")
        self._numbers.setAccessibleName(tr("What your code printed"))
        self._numbers.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        check, history = QPushButton(tr("Check")), QPushButton(tr("Open a history…"))
        check.setProperty("role", "primary")
        check.setObjectName("check")
        history.setObjectName("open_history")
        history.setToolTip(tr("A table with your θ or your cost after each iteration, one to a row"))
        buttons = QHBoxLayout()
        for button in (check, history):
            buttons.addWidget(button)
        buttons.addStretch()
        self._outcome = Banner("check_outcome", lambda _: None)
        self._outcome.row.setContentsMargins(12, 10, 8, 10)
        self._outcome.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._outcome.hide()
        self._code, self._adopt = label(wrap=True), QPushButton(tr("Use those settings"))
        self._code.setObjectName("check_code")
        self._code.setTextFormat(Qt.TextFormat.RichText)
        self._adopt.clicked.connect(self._use_their_settings)
        self._adopt.hide()
        self.body.setSpacing(8)
        intro = tr(
            "Set α and the number of iterations as in your own program, then paste what it printed: θ, a "
            "cost, a gradient, a prediction or a log of the iterations."
        )
        for widget in (label(intro, wrap=True), self._settings, self._numbers):
            self.body.addWidget(widget)
        self.body.addLayout(buttons)
        self.body.addWidget(scrolling(stack(self._outcome, self._code, self._adopt, QWidget(), stretch=3)), 1)

        self._numbers.textChanged.connect(lambda: self._typed.set(self._numbers.toPlainText()))
        self._diagnosis.changed.connect(self._show)
        check.clicked.connect(lambda: self._check(self._typed.value))
        history.clicked.connect(lambda: self._check(self._ask_for_file()))
        controller.work.study_changed.connect(self._show)
        controller.work.settings_changed.connect(self._show)
        controller.work.begun.connect(self._forget)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._controller.playback.show_learners(None)

    def _use_their_settings(self) -> None:
        if diagnosis := self._diagnosis.result:
            self._controller.work.change(**diagnosis.settings)

    def _check(self, attempt: str | Source | None) -> None:
        if attempt is not None and commit_typing(self.window()):
            self._diagnosis.forget()  # a history's file may have changed
            self._attempt.set(attempt)
            self._show()

    def _forget(self) -> None:
        self._attempt.set(None)
        self._show()

    def _show(self) -> None:
        work, attempt, answer = self._controller.work, self._attempt.value, self._diagnosis
        study = work.study
        self._settings.setText(str(_describe(study)) if study else "")
        self._outcome.setVisible(attempt is not None and bool(study and study.plan))
        if not (study and study.plan and attempt is not None and work.state is WorkState.READY):
            answer.forget()
        elif self.isVisible():
            answer.ask(study.plan.objective, (study, attempt), lambda _: _diagnose(study, attempt))
        diagnosis = answer.result
        self._code.setText(_code_html(diagnosis) if diagnosis else "")
        self._adopt.setVisible(bool(diagnosis and diagnosis.settings))
        theirs = diagnosis.learners_run if diagnosis and self.isVisible() else None
        self._controller.playback.show_learners(theirs)
        if theirs and not self._controller.runs.started:
            self._controller.runs.finish()
        if diagnosis:
            self._outcome.say(
                "\n\n".join(diagnosis.sentences),
                "good" if diagnosis.is_right and diagnosis.is_certain else "caution",
            )
        elif answer.error:
            self._outcome.say(str(answer.error), "bad")
        else:
            self._outcome.say(tr("Checking…"), "neutral")


def _code_html(diagnosis: Diagnosis) -> str:
    tones = ("neutral", "neutral") if diagnosis.is_right else ("bad", "good")
    lines = [
        f'<span style="color:{theme.now().strong.get(tone, theme.now().muted)}"><b>{title}</b> '
        f"<code>{html.escape(line)}</code></span>"
        for pair in diagnosis.code
        for title, tone, line in zip((tr("Like yours:"), tr("Ours:")), tones, pair, strict=True)
    ]
    return "".join(f"<p>{line}</p>" for line in lines)


def _describe(study: Study) -> Text:
    if not (plan := study.plan) or plan.solver.method == "normal":
        return tr("Checking against the normal equation.") if plan else ""
    rule, alpha = tr("descent") if plan.solver.rule == "plain" else tr(plan.rule.label), number(plan.alpha)
    return sentences(
        [
            tr("Checking against {} at α = {} until converged.", rule, alpha)
            if plan.open_ended
            else tr("Checking against {} at α = {} for {}.", rule, alpha, count(plan.steps, "iteration")),
            "" if plan.schedule.constant else tr("α decays."),
            tr("The features are scaled.") if plan.objective.is_scaled else tr("The features are unscaled."),
        ]
    )


def _diagnose(study: Study, attempt: str | Source) -> Generator[None, None, Diagnosis]:
    from core.reading import read_table  # polars is slow to import

    assert study.problem
    numbers = (
        typed_attempts(attempt, study.problem.parameter_count)
        if isinstance(attempt, str)
        else history_attempts(read_table(attempt), study.problem.parameter_count)
    )
    return (yield from diagnosing(study, numbers))

"""Checks the numbers that a learner's own code gave."""

from collections.abc import Callable, Generator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton

from core.checking import diagnosing
from core.checking.attempt import history_attempt, typed_attempt
from core.checking.diagnosis import Diagnosis
from core.errors import InputError
from core.language import tr
from core.source import Source
from core.study import Study
from core.wording import count, number, sentences
from gui.controller import Controller
from gui.jobs import Errand
from gui.panels.fields import commit_typing
from gui.widgets import Banner, Card, label


class CheckPage(Card):
    """An answer is for one set of settings, so it is worked out again when they change."""

    def __init__(self, controller: Controller, ask_for_file: Callable[[], Source | None]) -> None:
        super().__init__(tr("Check my numbers"))
        self._controller, self._ask_for_file = controller, ask_for_file
        self._attempt: str | Source | None = None
        self._errand = Errand(controller.worker, self)
        self._settings = label(role="muted", wrap=True)
        self._numbers = QPlainTextEdit(placeholderText="-3.6303, 1.1664", tabChangesFocus=True)
        self._numbers.setObjectName("my_numbers")
        self._numbers.setAccessibleName(tr("The θ that your code gave"))
        self._numbers.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        check, history = QPushButton(tr("Check")), QPushButton(tr("Open a history…"))
        check.setProperty("role", "primary")
        check.setObjectName("check")
        history.setObjectName("open_history")
        history.setToolTip(tr("A table with your θ after each iteration, one to a row"))
        buttons = QHBoxLayout()
        for button in (check, history):
            buttons.addWidget(button)
        buttons.addStretch()
        self._outcome = Banner("check_outcome", lambda _: None)
        self._outcome.row.setContentsMargins(12, 10, 8, 10)
        self._outcome.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._outcome.hide()
        self.body.setSpacing(8)
        intro = tr(
            "Set α and the length as in your own program, then enter the θ that it gave. Other scalings, "
            "a start at zeros and the intercept last are tried too."
        )
        for widget in (label(intro, wrap=True), self._settings, self._numbers):
            self.body.addWidget(widget)
        self.body.addLayout(buttons)
        self.body.addWidget(self._outcome)
        self.body.addStretch()

        check.clicked.connect(lambda: self._check(self._numbers.toPlainText()))
        history.clicked.connect(lambda: self._check(self._ask_for_file()))
        controller.study_changed.connect(self._show)
        controller.settings_changed.connect(self._show)
        controller.begun.connect(self._forget)

    def _check(self, attempt: str | Source | None) -> None:
        if attempt is not None and commit_typing(self.window()):
            self._attempt = attempt
            self._show()

    def _forget(self) -> None:
        self._attempt = None
        self._show()

    def _show(self) -> None:
        self._errand.cancel()
        study = self._controller.study
        self._settings.setText(_describe(study) if study else "")
        if not self.isVisible():
            self._attempt = None
        ready = (
            study
            and study.plan
            and study.settings == self._controller.settings
            and not self._controller.loading
        )
        self._outcome.setVisible(self._attempt is not None and bool(study and study.plan))
        self._outcome.say(tr("Checking…"), "neutral")
        if study and ready and self._attempt is not None:
            self._errand.start_steps(
                _diagnose(study, self._attempt), self._show_diagnosis, self._show_refusal
            )

    def _show_diagnosis(self, diagnosis: Diagnosis) -> None:
        self._outcome.say("\n\n".join(diagnosis.sentences), "good" if diagnosis.is_right else "caution")

    def _show_refusal(self, error: InputError) -> None:
        self._outcome.say(str(error), "bad")


def _describe(study: Study) -> str:
    if not (plan := study.plan) or plan.solver.method == "normal":
        return tr("Checking against the normal equation.") if plan else ""
    rule, alpha = tr("descent") if plan.solver.rule == "plain" else tr(plan.rule.label), number(plan.alpha)
    return sentences(
        [
            tr("Checking against {} at α = {} until converged.", rule, alpha)
            if plan.open_ended
            else tr("Checking against {} at α = {} for {}.", rule, alpha, count(plan.steps, "iteration")),
            "" if plan.pace.constant else tr("α decays."),
            tr("The features are scaled.") if plan.objective.is_scaled else tr("The features are unscaled."),
        ]
    )


def _diagnose(study: Study, attempt: str | Source) -> Generator[None, None, Diagnosis]:
    from core.reading import read_table  # polars is slow to import

    assert study.problem
    numbers = (
        typed_attempt(attempt)
        if isinstance(attempt, str)
        else history_attempt(read_table(attempt), study.problem.size)
    )
    return (yield from diagnosing(study, numbers))

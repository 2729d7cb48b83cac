"""The words of a lesson's step, its question, and what it hides."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from core.project.lesson import Hidden, Question, Step
from core.settings import OPTIONS
from core.support import limits
from core.support.language import tr
from core.support.messages import phrase
from core.support.wording import quoted
from gui.widgets.controls import combo_box, label
from gui.widgets.fields import typed_number

_KINDS = {
    "": phrase("No question"),
    "choice": phrase("A choice"),
    "number": phrase("A number"),
    "converge": phrase("A task: converge within so many steps"),
    "start-cost": phrase("A task: start at a cost below a limit"),
    "holdout-cost": phrase("A task: get the hold-out cost below a limit"),
}
_HIDDEN: dict[Hidden, str] = {
    "exact": phrase("The exact answer"),
    "alpha-ranges": phrase("The ranges of α"),
    "verdict": phrase("The verdict"),
    "data": phrase("Data"),
    "solver": phrase("Solver"),
    "runs": phrase("Runs"),
    "answer": phrase("Answer"),
    "notes": phrase("Notes"),
    "pages": phrase("The other pages"),
}
_FREE = "alpha", "start", "scale", "rule", "beta", "batch_size", "degree", "ridge", "lasso", "delta"


class StepDialog(QDialog):
    """`then` gets the lesson's title, the step, and whether it takes the settings and plots on display."""

    def __init__(
        self, title: str, step: Step, is_new: bool, then: Callable[[str, Step, bool], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Add a step") if is_new else tr("Edit the step"))
        self._step, self._then, self._form = step, then, QFormLayout(self)
        self._lesson = self._line("lesson_title", tr("Lesson"), title)
        self._title = self._line("step_title", tr("Step's title"), step.title)
        hint = tr("A few sentences. Mathematics goes between dollar signs, as in {}.", r"$\theta_1 x^2$")
        self._text = self._lines("step_text", tr("Text"), step.text, hint)
        self._add_question(step.question)
        self._hidden, grid = {name: QCheckBox(tr(text)) for name, text in _HIDDEN.items()}, QGridLayout()
        for place, (name, box) in enumerate(self._hidden.items()):
            box.setObjectName(f"hide_{name}")
            box.setChecked(name in step.hidden)
            grid.addWidget(box, *divmod(place, 3))
        self._form.addRow(tr("Hide"), grid)
        self._plays = QCheckBox(tr("Play the runs, once any prediction is made"))
        self._takes = QCheckBox(tr("Use the settings, pinned runs and plots now on display"))
        self._plays.setChecked(step.plays)
        self._takes.setChecked(is_new)
        self._takes.setEnabled(not is_new)
        self._problem = label(role="error")
        self._problem.setObjectName("step_problem")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.button(QDialogButtonBox.StandardButton.Save).setProperty("role", "primary")
        buttons.button(QDialogButtonBox.StandardButton.Save).setText(tr("Add") if is_new else tr("Change"))
        for widget in (self._plays, self._takes, self._problem):
            self._form.addRow("", widget)
        self._form.addRow(buttons)
        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self._title.setFocus()
        self.resize(620, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc does not throw away a draft. Cancel does."""
        is_draft = self._title.isModified() or self._prompt.isModified() or self._text.document().isModified()
        if not (is_draft and event.key() == Qt.Key.Key_Escape):
            super().keyPressEvent(event)

    def _add_question(self, question: Question | None) -> None:
        given = question or Question("choice", "", 0)
        self._kind, self._setting = (
            combo_box("question_kind", tr("Ask")),
            combo_box("task_setting", tr("By changing")),
        )
        for kind, text in _KINDS.items():
            self._kind.addItem(tr(text), kind)
        self._form.addRow(tr("Ask"), self._kind)
        self._prompt = self._line("question_prompt", tr("Question"), given.prompt)
        marked = (f"*{choice}" if k == given.value else choice for k, choice in enumerate(given.choices))
        hint = tr("One to a line, with * before the right one")
        self._choices = self._lines("question_choices", tr("Choices"), "\n".join(marked), hint)
        value = f"{given.value:.12g}" if given.kind != "choice" else ""
        self._value = self._line("question_value", tr("Right answer"), value)
        self._limit = self._line("task_limit", tr("At most"), value)
        self._tolerance = self._line("question_tolerance", tr("Give or take"), f"{given.tolerance:.12g}")
        for name in dict.fromkeys([*_FREE, given.setting, ""]):
            self._setting.addItem(tr(OPTIONS[name].label) if name else tr("Any setting"), name)
        self._setting.setCurrentIndex(self._setting.findData(given.setting if given.is_task else "alpha"))
        self._form.addRow(tr("By changing"), self._setting)
        self._explanation = self._line("question_explanation", tr("Then explain"), given.explanation)
        self._kind.setCurrentIndex(self._kind.findData(question.kind if question else ""))
        self._kind.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def _line(self, name: str, title: str, text: str) -> QLineEdit:
        line = QLineEdit(text, maxLength=limits.LESSON_TEXT)
        self._add(name, title, line)
        return line

    def _lines(self, name: str, title: str, text: str, hint: str) -> QPlainTextEdit:
        lines = QPlainTextEdit(text, placeholderText=hint, tabChangesFocus=True)
        lines.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self._add(name, title, lines)
        return lines

    def _add(self, name: str, title: str, field: QWidget) -> None:
        field.setObjectName(name)
        field.setAccessibleName(title)
        self._form.addRow(title, field)

    def _show_fields(self) -> None:
        kind = self._kind.currentData()
        is_task = kind not in ("", "choice", "number")
        for fields, shown in (
            ((self._prompt, self._explanation), kind),
            ((self._choices,), kind == "choice"),
            ((self._value, self._tolerance), kind == "number"),
            ((self._limit, self._setting), is_task),
        ):
            for field in fields:
                self._form.setRowVisible(field, bool(shown))

    def _question(self) -> Question | None:
        """Raises ValueError with what is lacking."""
        if not (kind := self._kind.currentData()):
            return None
        question = Question(
            kind, self._prompt.text().strip(), 0, explanation=self._explanation.text().strip()
        )
        if not question.prompt:
            raise ValueError(tr("Write the question."))
        if kind == "choice":
            lines = [line.strip() for line in self._choices.toPlainText().splitlines() if line.strip()]
            right = [k for k, line in enumerate(lines) if line.startswith("*")]
            if len(right) != 1 or not 2 <= len(lines) <= limits.CHOICES:
                raise ValueError(tr("Give 2 to {} choices, with * before one of them.", limits.CHOICES))
            return replace(
                question, value=right[0], choices=tuple(line.removeprefix("*").strip() for line in lines)
            )
        value = typed_number((field := self._limit if question.is_task else self._value).text())
        tolerance = 0.0 if question.is_task else typed_number(self._tolerance.text() or "0")
        if value is None or tolerance is None:
            raise ValueError(
                tr(
                    "Give one number for {}.",
                    quoted((field if value is None else self._tolerance).accessibleName()),
                )
            )
        setting = self._setting.currentData() if question.is_task else ""
        return replace(question, value=value, tolerance=abs(tolerance), setting=setting)

    def _finish(self) -> None:
        title, text = self._title.text().strip(), self._text.toPlainText().strip()
        try:
            question = self._question()
            if not title:
                raise ValueError(tr("Give the step a title."))
            if max(len(text), len(self._choices.toPlainText())) > limits.LESSON_TEXT:
                raise ValueError(tr("A text holds at most {:,} characters.", limits.LESSON_TEXT))
        except ValueError as problem:
            self._problem.setText(str(problem))
            return
        step = replace(
            self._step,
            title=title,
            text=text,
            question=question,
            answer=self._step.answer if question == self._step.question else None,
            hidden=tuple(name for name in get_args(Hidden) if self._hidden[name].isChecked()),
            plays=self._plays.isChecked(),
        )
        self.accept()
        self._then(self._lesson.text().strip() or title, step, self._takes.isChecked())

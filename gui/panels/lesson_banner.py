"""The present step of a lesson: its words, its question, and the way on."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QPushButton, QToolTip, QVBoxLayout, QWidget

from core.project.lesson import Lesson
from core.support import limits
from core.support.language import tr
from core.support.wording import one_line
from core.teaching.lesson_text import answer_text, as_html, as_plain, outcome_text, score_text, worded
from gui.look import theme
from gui.state.lessons import Lessons
from gui.widgets.banner import Banner
from gui.widgets.controls import label, menu_button, tooltip
from gui.widgets.fields import typed_number


class LessonBanner(Banner):
    def __init__(
        self, lessons: Lessons, back: QAction, forward: QAction, commands: Sequence[QAction]
    ) -> None:
        super().__init__("lesson", lambda _: None)
        self._lessons, self._moves = lessons, (back, forward)
        self._place, self._question = label(role="muted"), label(wrap=True)
        self._place.setObjectName("lesson_place")
        self._question.setObjectName("lesson_question")
        for one in (self.message, self._question):
            one.setTextFormat(Qt.TextFormat.RichText)
        self._options = [QPushButton() for _ in range(limits.CHOICES)]
        self._number, self._submit = QLineEdit(placeholderText=tr("a number")), QPushButton(tr("Answer"))
        self._number.setObjectName("lesson_number")
        self._number.setAccessibleName(tr("Your answer"))
        self._number.setMaximumWidth(9 * self.fontMetrics().height())
        self._answers = QWidget()
        answers, ways = QHBoxLayout(self._answers), QHBoxLayout()
        answers.setContentsMargins(0, 0, 0, 0)
        for widget in (*self._options, self._number, self._submit):
            answers.addWidget(widget)
        answers.addStretch()
        self._back, self._next, menu = QPushButton(tr("Back")), QPushButton(tr("Next")), QMenu(self)
        self._next.setProperty("role", "primary")
        menu.addActions(list(commands))
        for button, action in zip((self._back, self._next), self._moves, strict=True):
            button.clicked.connect(action.trigger)
            ways.addWidget(button)
        for button in (*self._options, self._back, self._next):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click, Space still plays
        words, side, top = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        words.setSpacing(4)
        for part in (self.message, self._question, self._answers):
            words.addWidget(part)
        top.addWidget(self._place, 1)
        top.addWidget(menu_button(tr("Lesson"), "link", menu))
        side.addLayout(top)
        side.addLayout(ways)
        side.addStretch()
        self.row.insertLayout(0, words, 1000)
        self.row.addLayout(side)
        self.row.setContentsMargins(12, 5, 8, 6)

        for index, button in enumerate(self._options):
            button.clicked.connect(partial(self._choose, index))
        self._submit.clicked.connect(self._give_number)
        self._number.returnPressed.connect(self._give_number)
        lessons.changed.connect(self._show)
        self._show()

    def _choose(self, index: int) -> None:
        self._lessons.answer(index)

    def _give_number(self) -> None:
        if (value := typed_number(self._number.text())) is not None:
            self._lessons.answer(value)
            self._number.clear()
        else:
            self._number.selectAll()
            QToolTip.showText(
                self._number.mapToGlobal(self._number.rect().bottomLeft()), tr("Give one number.")
            )

    def _show(self) -> None:
        lesson = self._lessons.lesson
        if self.parent() or not lesson:  # or it would be shown as a window of its own
            self.setVisible(lesson is not None)
        if not lesson:
            return
        step, question = lesson.step, lesson.step.question
        title, text = (as_html(worded(lesson, part)) for part in (step.title, step.text))
        is_over = (
            self._lessons.neighbour(1) is None
            and lesson.is_begun
            and not lesson.key
            and (step.answer or not question)
        )
        end = (
            f"<br>{score_text(lesson)} {tr('Save, or export the report, to hand in your answers.')}"
            if is_over
            else ""
        )
        self.say(f"<b>{title}</b>&nbsp; {text}{end}", "info")
        name = one_line(worded(lesson, lesson.title), 26)
        place = tr("Step {} of {}", lesson.place + 1, len(lesson.steps))
        self._place.setText(f"{name} · {place}" if name else place)
        self._next.setText(tr("Next lesson") if isinstance(self._lessons.neighbour(1), str) else tr("Next"))
        self._place.setToolTip(tooltip(worded(lesson, lesson.title)))
        self._back.setEnabled(self._lessons.neighbour(-1) is not None)
        self._next.setEnabled(self._lessons.neighbour(1) is not None)
        self._question.setVisible(question is not None)
        self._question.setText(self._question_html(lesson))
        self._answers.setVisible(step.awaits_prediction)
        choices = question.choices if question else ()
        for index, button in enumerate(self._options):
            button.setVisible(index < len(choices))
            choice = worded(lesson, choices[index]) if index < len(choices) else ""
            button.setText(one_line(as_plain(choice), 110 // max(len(choices), 1)).replace("&", "&&"))
            button.setToolTip(f"<p>{as_html(choice)}</p>")
        for widget in (self._number, self._submit):
            widget.setVisible(bool(question and question.kind == "number"))

    def _question_html(self, lesson: Lesson) -> str:
        step, question = lesson.step, lesson.step.question
        if not question:
            return ""
        lead = tr("Task:") if question.is_task else tr("Predict:")
        parts = [f"<b>{lead}</b>", as_html(worded(lesson, question.prompt))]
        if step.answer:
            colour = theme.now().strong["good" if step.is_right else "caution"]
            outcome = as_html(outcome_text(lesson, step))
            parts += [
                f"<i>{as_html(answer_text(lesson, step))}</i>",
                f'<b style="color:{colour}">{outcome}</b>',
            ]
            parts.append(as_html(worded(lesson, question.explanation)))
        elif question.is_task:
            parts.append(f"<i>{as_html(str(self._lessons.shortfall))}</i>")
        return " ".join(parts)

"""A lesson: steps through one table, each with its words, its runs and what is on display."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from core.settings import Settings
from core.table import Edit

QuestionKind = Literal["choice", "number", "converge", "start-cost", "holdout-cost"]  # the last three: tasks
Hidden = Literal["exact", "alpha-ranges", "data", "solver", "runs", "answer", "notes", "verdict", "pages"]


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    prompt: str
    value: float  # the right choice's index, the right number, or a task's limit
    choices: tuple[str, ...] = ()
    tolerance: float = 0.0  # of a number, either way
    setting: str = ""  # the only one that a task may change; "" for any
    explanation: str = ""  # shown once it is answered

    @property
    def is_task(self) -> bool:
        return self.kind not in ("choice", "number")


@dataclass(frozen=True)
class Answer:
    given: float  # the choice's index, the number, or what a task's run achieved
    how: str = ""  # the setting with which a task was done


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    settings: Settings  # but those for reading, which are the project's
    pins: tuple[Settings, ...] = ()
    edits: tuple[Edit, ...] = ()
    page: str = "descent"
    plots: tuple[str, ...] = ()  # one, two or four
    options: tuple[str, ...] = ()  # of the plots, by name
    hidden: tuple[Hidden, ...] = ()
    plays: bool = True  # or else waits at the start
    question: Question | None = None
    answer: Answer | None = None

    @property
    def awaits_prediction(self) -> bool:
        """Whether the runs are still withheld, so that the learner predicts first."""
        return bool(self.question and not (self.question.is_task or self.answer))

    @property
    def now_hidden(self) -> frozenset[Hidden]:
        """An answer brings out the exact θ and the ranges of α."""
        return frozenset(one for one in self.hidden if not (self.answer and one in ("exact", "alpha-ranges")))

    @property
    def is_right(self) -> bool:
        question, answer = self.question, self.answer
        if not (question and answer):
            return False
        allowed = question.tolerance + 1e-9 * abs(question.value)
        return question.is_task or abs(answer.given - question.value) <= allowed


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    key: str = ""  # of a built-in lesson, whose words are translated
    place: int = field(default=0, compare=False)

    @property
    def step(self) -> Step:
        return self.steps[self.place]

    @property
    def is_begun(self) -> bool:
        return any(step.answer for step in self.steps)

    def with_step(self, step: Step) -> "Lesson":
        return replace(self, steps=(*self.steps[: self.place], step, *self.steps[self.place + 1 :]))

    def without_edits(self) -> "Lesson":
        """For other rows than those that were edited."""
        return self.with_each(lambda step: replace(step, edits=()))

    def with_each(self, change: Callable[[Step], Step]) -> "Lesson":
        return replace(self, steps=tuple(map(change, self.steps)))

"""What the user is looking at. Widgets follow it, so new ones for another theme or language lose nothing.

The module that owns a piece of it declares a `Key` or an `AnswerKey`.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from core.errors import InputError
from core.objective import Objective
from core.project.lesson import Hidden
from core.support.progress import Progress
from gui.tasks.jobs import LatestTask
from gui.tasks.worker import Worker

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Key(Generic[_Value]):
    name: str
    default: _Value


@dataclass(frozen=True)
class AnswerKey(Generic[_Value]):
    name: str


HIDDEN = Key[frozenset[Hidden]]("hidden", frozenset())  # by a lesson's step


class Observable(QObject, Generic[_Value]):
    changed = Signal()

    def __init__(self, value: _Value, parent: QObject) -> None:
        super().__init__(parent)
        self.value = value

    def set(self, value: _Value) -> None:
        if value != self.value:
            self.value = value
            self.changed.emit()


class Answer(QObject, Generic[_Value]):
    """What the worker made of the latest question about an objective. The same question is not put twice."""

    changed = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.objective: Objective | None = None
        self.result: _Value | None = None
        self.error: InputError | None = None
        self._question: object = None
        self._task = LatestTask(worker, self)

    def ask(
        self,
        objective: Objective,
        question: object,
        steps: Callable[[Progress], Generator[None, None, _Value]],
    ) -> None:
        if (objective, question) != (self.objective, self._question):
            self.forget()
            self.objective, self._question, progress = objective, question, Progress()
            self._task.start_steps(steps(progress), self._succeed, self._fail, progress)

    def forget(self) -> None:
        self._task.cancel()
        self.objective = self.result = self.error = self._question = None

    def _succeed(self, result: _Value) -> None:
        self.result = result
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.error = error
        self.changed.emit()


class ViewState(QObject):
    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._values: dict[str, Observable[Any]] = {}
        self._answers: dict[str, Answer[Any]] = {}

    def __getitem__(self, key: Key[_Value]) -> Observable[_Value]:
        if key.name not in self._values:
            self._values[key.name] = Observable(key.default, self)
        return self._values[key.name]

    def answer(self, key: AnswerKey[_Value]) -> Answer[_Value]:
        if key.name not in self._answers:
            self._answers[key.name] = Answer(self._worker, self)
        return self._answers[key.name]

    def keep_answers_about(self, objective: Objective | None) -> None:
        """Forgets the answers about other objectives, whose rows may be gigabytes."""
        for answer in self._answers.values():
            if answer.objective is not objective:
                answer.forget()

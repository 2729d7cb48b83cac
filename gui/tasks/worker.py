"""The one thread that loads and solves."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QThread, QTimer, Signal

from core.errors import InputError, out_of_memory
from core.support.memory import release_freed
from core.support.messages import Message
from core.support.progress import Cancelled, Progress

_Result = TypeVar("_Result")
_TIDY_SECONDS = 2
_ASKING_SECONDS, _PATIENCE_SECONDS = 0.02, 0.1
_STACK_BYTES = 16 << 20  # macOS gives a thread 512 KiB, which LAPACK overruns


@dataclass(eq=False)
class Task:
    """Work for the worker. Once cancelled it delivers nothing, even if its result is on its way."""

    steps: Iterator[None]
    on_done: Callable[[Any], None]
    on_refused: Callable[[InputError], None]
    progress: Progress = field(default_factory=Progress)
    waits_for_paint: bool = True  # of whatever asked for it
    writes: bool = False  # a file, which must be heard of even if it was cancelled too late

    def cancel(self) -> None:
        self.progress.cancel()


class Worker(QThread):
    """The one background thread.

    Takes a step of each task in turn, so that a long run does not hold up a short question.
    """

    _ended = Signal(object, object)
    _asked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: deque[Task] = deque()
        self._chores: Iterator[None] | None = None
        self._changed = threading.Condition()
        self._stopping, self._tidied = False, time.monotonic()
        self._caught_up, self._asked_at = threading.Event(), 0.0
        self._caught_up.set()
        self._asked.connect(self._answer)
        self._ended.connect(self._deliver)
        self.setStackSize(_STACK_BYTES)
        self.start()

    @property
    def busy(self) -> bool:
        """For tests and benchmarks to wait on."""
        return bool(self._tasks)

    def submit(
        self,
        work: Callable[[Progress], _Result],
        on_done: Callable[[_Result], None],
        on_refused: Callable[[InputError], None],
        at_once: bool = False,
    ) -> Task:
        progress = Progress()
        return self.add(Task(in_one_step(work, progress), on_done, on_refused, progress, not at_once))

    def add(self, task: Task) -> Task:
        with self._changed:
            self._tasks.append(task)
            self._changed.notify()
        return task

    def when_idle(self, chores: Iterator[None]) -> None:
        with self._changed:
            self._chores = chores
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            for task in self._tasks:
                task.cancel()
            self._changed.notify()
        self._caught_up.set()
        self.wait()
        self._tasks.clear()

    def run(self) -> None:
        while self._take_a_step():
            pass

    def _take_a_step(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._tasks or self._chores or self._stopping)
            if self._stopping:
                return False
            task = self._tasks[0] if self._tasks else None
        if task is None:
            self._do_a_chore()
            return True
        self._give_way(task)
        going = not task.progress.cancelled and self._advance(task)
        with self._changed:
            self._tasks.popleft()
            if going:
                self._tasks.append(task)
        if not going and time.monotonic() > self._tidied + _TIDY_SECONDS:
            self._tidied = time.monotonic()
            release_freed()
        return True

    def _give_way(self, task: Task) -> None:
        """Lets the window catch up, as it draws at half speed while this thread competes for the GIL.

        Within a task, the window is asked now and then, and waited for only if it has yet to answer.
        """
        if task.waits_for_paint:
            task.waits_for_paint = False
            self._wait_for_paint()
        elif time.monotonic() > self._asked_at + _ASKING_SECONDS:
            self._caught_up.wait(_PATIENCE_SECONDS)
            self._ask()

    def _wait_for_paint(self) -> None:
        self._ask()
        self._caught_up.wait(_PATIENCE_SECONDS)

    def _ask(self) -> None:
        """Has the window say when it has drawn all that has changed so far."""
        if not self._stopping:
            self._caught_up.clear()
            self._asked_at = time.monotonic()
            self._asked.emit()

    def _answer(self) -> None:
        def paint() -> None:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
            self._caught_up.set()

        QTimer.singleShot(0, self, paint)

    def _advance(self, task: Task) -> bool:
        try:
            next(task.steps)
            return True
        except StopIteration as end:
            self._ended.emit(task, end.value)
            self._wait_for_paint()
        except Cancelled:
            pass
        except BaseException as error:  # a panic in a compiled library is not an Exception
            self._ended.emit(task, error)
        return False

    def _do_a_chore(self) -> None:
        assert self._chores
        try:
            next(self._chores)
        except Exception:  # their end, or a fault that real work will meet and report
            self._chores = None

    def _deliver(self, task: Task, outcome: object) -> None:
        has_written = task.writes and not isinstance(outcome, BaseException)
        if (task.progress.cancelled and not has_written) or self._stopping:
            return
        if isinstance(outcome, InputError):
            task.on_refused(outcome.with_traceback(None))
        elif isinstance(outcome, MemoryError):
            task.on_refused(out_of_memory())
        elif isinstance(outcome, BaseException):
            task.on_refused(InputError(Message("Something unexpected went wrong: {}", repr(outcome))))
            raise outcome
        else:
            task.on_done(outcome)


def in_one_step(work: Callable[[Progress], _Result], progress: Progress) -> Generator[None, None, _Result]:
    yield
    return work(progress)

"""Work that someone waits for: a widget's latest request, or a save or export that the user asked for."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from core.errors import InputError
from core.support.progress import Progress
from gui.tasks.worker import Task, Worker, in_one_step

_Result = TypeVar("_Result")


class LatestTask(QObject):
    """Runs one task at a time. A new one, or the end of its owner, cancels the last."""

    def __init__(self, worker: Worker, owner: QObject) -> None:
        super().__init__(owner)
        self._worker = worker
        self._tasks: list[Task] = []
        self.destroyed.connect(partial(_cancel, self._tasks))

    def start(
        self,
        work: Callable[[Progress], _Result],
        on_done: Callable[[_Result], None],
        on_refused: Callable[[InputError], None],
    ) -> None:
        self.cancel()
        self._tasks.append(self._worker.submit(work, on_done, on_refused))

    def start_steps(
        self,
        steps: Generator[None, None, _Result],
        on_done: Callable[[_Result], None],
        on_refused: Callable[[InputError], None],
        progress: Progress | None = None,
    ) -> None:
        """Starts work that comes in steps, and so takes turns with a run."""
        self.cancel()
        self._tasks.append(self._worker.add(Task(steps, on_done, on_refused, progress or Progress())))

    def cancel(self) -> None:
        _cancel(self._tasks)


class Jobs(QObject):
    """Files being written. They go on whatever else changes, until they end or are cancelled."""

    changed = Signal()
    succeeded = Signal(str)
    failed = Signal(object)  # an InputError

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._tasks: list[Task] = []

    @property
    def progress(self) -> Progress | None:
        return self._tasks[0].progress if self._tasks else None

    def start(
        self, work: Callable[[Progress], _Result], success: str, then: Callable[[_Result], None] | None = None
    ) -> None:
        self.start_steps(partial(in_one_step, work), success, then)

    def start_steps(
        self,
        steps: Callable[[Progress], Generator[None, None, _Result]],
        success: str,
        then: Callable[[_Result], None] | None = None,
    ) -> None:
        def done(result: _Result) -> None:
            self._tasks = [other for other in self._tasks if other is not task]
            self.succeeded.emit(success)
            if then:
                then(result)
            self.changed.emit()

        def refused(error: InputError) -> None:
            self._tasks.remove(task)
            self.failed.emit(error)
            self.changed.emit()

        progress = Progress()
        task = self._worker.add(Task(steps(progress), done, refused, progress, writes=True))
        self._tasks.append(task)
        self.changed.emit()

    def cancel(self) -> None:
        """Cancels the one whose progress is on show."""
        if self._tasks:
            self._tasks.pop(0).cancel()
        self.changed.emit()


def _cancel(tasks: list[Task], *_: object) -> None:
    while tasks:
        tasks.pop().cancel()

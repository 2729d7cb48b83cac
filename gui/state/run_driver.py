"""The driving of the current run: starting it on the worker, and moving the cursor over it."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.descent.run import Run
from core.errors import InputError
from core.support.language import tr
from core.support.progress import Progress
from gui.state.loading import Prepared
from gui.state.open_work import OpenWork, WorkState
from gui.state.pins import Pins
from gui.state.playback import Playback
from gui.tasks.worker import Task, Worker


class RunState(Enum):
    WAITING = auto()  # θ is at its start, and nothing has been computed
    SOLVING = auto()  # the worker is adding to the history
    SOLVED = auto()  # the history is as long as it will get


class RunDriver(QObject):
    """Starts, stops and rewinds the current run. A command waits while the study is behind."""

    changed = Signal()

    def __init__(self, work: OpenWork, pins: Pins, playback: Playback, worker: Worker) -> None:
        super().__init__(work)
        self.state = RunState.WAITING
        self._work, self._pins, self._playback, self._worker = work, pins, playback, worker
        self._task: Task | None = None
        self._commands: list[Callable[[], None]] = []
        work.requested.connect(self._follow_request)
        work.abandoned.connect(self._follow_abandonment)
        work.prepared.connect(self._take)
        work.ready.connect(self._obey)
        pins.changed.connect(self.show_runs)

    @property
    def started(self) -> bool:
        return self.state is not RunState.WAITING

    @property
    def is_wanted(self) -> bool:
        """Whether the user has asked to see the run, even if it is not ready."""
        return self.started or bool(self._commands)

    @property
    def progress(self) -> Progress | None:
        if not (self.state is RunState.SOLVING and (frame := self._playback.frame)):
            return None
        plan, steps = frame.run.plan, frame.run.history.last_iteration
        if not steps:
            return Progress(tr("Preparing the solver"))
        return Progress(
            tr("Computing iteration {:,}", steps), None if plan.open_ended else steps / plan.steps
        )

    def run(self) -> None:
        self._solve_and(self._playback.play)

    def step(self, rows: int = 1) -> None:
        self._solve_and(partial(self._playback.step, rows))

    def finish(self) -> None:
        self._solve_and(partial(self._playback.seek, 1))

    def pin(self) -> None:
        def pin() -> None:
            if self._playback.frame and self._pins.has_room:
                self._pins.pin(self._playback.frame.run)

        self._once_ready(pin)

    def pause(self) -> None:
        self._commands = []
        self._playback.pause()

    def reset(self) -> None:
        self._commands = []
        self._rewind()

    def stop(self) -> None:
        """Ends the current and the pinned runs where they are."""
        if self.state is RunState.SOLVING and self._playback.frame:
            self._playback.frame.run.stop()
        self._pins.stop()

    def show_runs(self) -> None:
        self._playback.compare(*self._pins.tracks(), redraw=not self._pins.busy)  # or ten would end in a row
        self.changed.emit()

    def _follow_request(self, left: WorkState) -> None:
        if self._work.state is not WorkState.DRAGGING:
            if self._work.loading and left is not WorkState.DRAGGING:
                self.pause()  # the run stays on show, as the new table may be refused
            else:
                self.reset()
        elif left is not WorkState.DRAGGING:  # each picture stays until the next is ready
            self._enter(RunState.SOLVED if self.started else RunState.WAITING)
            if self._playback.playing:
                self._playback.pause()

    def _follow_abandonment(self, left: WorkState) -> None:
        self._commands = []
        if left is WorkState.DRAGGING:
            self._rewind()

    def _take(self, prepared: Prepared) -> None:
        if prepared.by_passes is not None:
            self._playback.by_passes = prepared.by_passes
        self._playback.compare(*self._pins.tracks(), redraw=False)
        if prepared.has_run and not prepared.lesson:  # whose step says whether it plays
            self._commands.insert(0, self.finish)
        if prepared.run and prepared.rest:
            self._solve(prepared.rest)
            self._playback.load(prepared.run, at_end=True)
        else:
            self._rewind()

    def _obey(self) -> None:
        commands, self._commands = self._commands, []
        for command in commands:
            self._once_ready(command)

    def _once_ready(self, command: Callable[[], None]) -> None:
        if self._work.progress:
            self._commands.append(command)
        else:
            command()

    def _solve_and(self, move_cursor: Callable[[], None]) -> None:
        def solve() -> None:
            if self._playback.frame:
                if not self.started:
                    self._solve(self._playback.frame.run.chunks())
                move_cursor()

        self._once_ready(solve)

    def _rewind(self) -> None:
        study = self._work.study
        self._enter(RunState.WAITING)
        self._playback.load(Run(study.plan) if study and study.plan else None)
        self.changed.emit()

    def _solve(self, chunks: Iterator[None]) -> None:
        self._enter(RunState.SOLVING, self._worker.add(Task(chunks, self._solved, self._failed)))
        self.changed.emit()

    def _enter(self, state: RunState, task: Task | None = None) -> None:
        if self._task:
            self._task.cancel()
        self.state, self._task = state, task

    def _solved(self, _: None) -> None:
        self._enter(RunState.SOLVED)
        self.show_runs()

    def _failed(self, error: InputError) -> None:
        self._work.refuse(error)
        self.reset()

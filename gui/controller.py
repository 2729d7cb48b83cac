"""The one route from what the user asks for to what the window shows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.errors import Fix, InputError
from core.progress import Progress
from core.run import Run
from core.settings import GROUP_OF, Settings
from core.study import Study, load, revise
from core.table import Source
from gui.playback import Playback
from gui.worker import Task, Worker


@dataclass(frozen=True)
class Refusal:
    error: InputError
    source: Source | None = None  # set, with the settings tried, when a file could not be opened
    settings: Settings | None = None


class Controller(QObject):
    """`settings` is what was last asked for. `study` follows once the worker has caught up."""

    settings_changed = Signal()
    study_changed = Signal()
    refusal_changed = Signal()
    activity_changed = Signal()
    opened = Signal(object)  # the Source

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.study: Study | None = None
        self.refusal: Refusal | None = None
        self.loading: Source | None = None
        self.started = False  # whether the run in playback has been sent to the worker
        self.worker = Worker(self)
        self.playback = Playback(self)
        self._preparing: Task | None = None
        self._solving: Task | None = None
        self._when_ready: Callable[[], None] | None = None

    @property
    def can_run(self) -> bool:
        return bool(self.study and self.study.plan) and not self.loading

    @property
    def progress(self) -> Progress | None:
        """What the worker is doing for the user, if anything."""
        if self._preparing:
            return self._preparing.progress
        if self._solving and self.playback.frame:
            plan, steps = self.playback.frame.run.plan, self.playback.frame.run.history.last_iteration
            if not steps:
                return Progress("Preparing the solver")
            return Progress(f"Computing iteration {steps:,}", None if plan.open_ended else steps / plan.steps)
        return None

    def open(self, source: Source, **changes: object) -> None:
        """Choices that belong to the previous file do not carry over, but those of the solver do."""
        settings = self.settings.for_another_table() if self.study or self.loading else self.settings
        self.open_with(source, settings.changed(**changes))

    def open_with(self, source: Source, settings: Settings) -> None:
        self.loading = source
        self.playback.pause()
        self._prepare(settings)

    def reload(self) -> None:
        if self.study:
            self.open_with(self.study.table.source, self.settings)

    def change(self, **changes: object) -> None:
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return
        if self.study and not self.loading:
            if settings.reading != self.study.settings.reading:
                self.loading = self.study.table.source
            new_meaning = "scale" in changes or any(GROUP_OF[name] == "model" for name in changes)
            if new_meaning and "start" not in changes:
                settings = settings.changed(start=settings.solver.portable_start)
        self._prepare(settings)

    def start_from(self, theta: tuple[float, ...]) -> None:
        if not self.loading:  # the plot that was clicked still shows the previous table
            self.change(start=theta)

    def mend_run(self, fix: Fix) -> None:
        self.change(**fix.changes)
        self.reset()  # a run that was cancelled needs no change of settings to go further
        self.run()

    def mend_refusal(self, fix: Fix) -> None:
        refusal = self.refusal
        if refusal and refusal.source and refusal.settings:
            self.open_with(refusal.source, refusal.settings.changed(**fix.changes))
        else:
            self.change(**fix.changes)

    def dismiss_refusal(self) -> None:
        """What stops the open table from being fitted stays in view."""
        self._refuse(Refusal(self.study.refusal) if self.study and self.study.refusal else None)

    def run(self) -> None:
        self._solve_and(self.playback.play)

    def step(self, rows: int = 1) -> None:
        self._solve_and(partial(self.playback.step, rows))

    def pause(self) -> None:
        self._when_ready = None
        self.playback.pause()

    def reset(self) -> None:
        if self._solving:
            self._solving.cancel()
        self._solving, self._when_ready, self.started = None, None, False
        self.playback.load(Run(self.study.plan) if self.study and self.study.plan else None)
        self.activity_changed.emit()

    def cancel(self) -> None:
        """Gives up a load or a change, and keeps what was open. Or ends the run where it is."""
        if self._preparing:
            self._preparing.cancel()
            self._fall_back()
        elif self._solving and self.playback.frame:
            self.playback.frame.run.stop()

    def close(self) -> None:
        self.playback.stop()
        self.worker.stop()

    def _refuse(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _prepare(self, settings: Settings) -> None:
        self.settings, self._when_ready = settings, None
        if self._preparing:
            self._preparing.cancel()
        if self.loading:
            self._preparing = self.worker.submit(
                partial(load, self.loading, settings), self._accept, self._reject
            )
        elif self.study:
            self._preparing = self.worker.submit(
                partial(revise, self.study, settings), self._accept, self._reject
            )
            self.reset()
        self.settings_changed.emit()
        self.activity_changed.emit()

    def _accept(self, study: Study) -> None:
        source, when_ready = self.loading, self._when_ready
        self.study, self.loading, self._preparing = study, None, None
        self.dismiss_refusal()
        self.reset()
        self.study_changed.emit()
        if source:
            self.opened.emit(source)
        if when_ready:
            self._solve_and(when_ready)

    def _reject(self, error: InputError) -> None:
        self._refuse(Refusal(error, self.loading, self.settings))
        self._fall_back()

    def _fall_back(self) -> None:
        self.loading = self._preparing = self._when_ready = None
        self.settings = self.study.settings if self.study else self.settings.for_another_table()
        self.settings_changed.emit()
        self.study_changed.emit()
        self.activity_changed.emit()

    def _solve_and(self, move_cursor: Callable[[], None]) -> None:
        if self._preparing:
            self._when_ready = move_cursor
        elif self.playback.frame:
            if not self.started:
                self.started = True
                self._solving = self.worker.add(
                    Task(self.playback.frame.run.chunks(), self._solved, self._failed)
                )
                self.activity_changed.emit()
            move_cursor()

    def _solved(self, _: None) -> None:
        self._solving = None
        self.activity_changed.emit()

    def _failed(self, error: InputError) -> None:
        self._refuse(Refusal(error))
        self.reset()

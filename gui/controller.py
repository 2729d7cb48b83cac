"""The one route from what the user asks for to what the window shows."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.comparison import racers
from core.errors import Fix, InputError
from core.progress import Progress
from core.run import Run
from core.settings import GROUP_OF, Settings
from core.study import Study, load, revise
from core.table import Source, Table
from gui.comparison import Comparison
from gui.playback import Playback
from gui.worker import Task, Worker

_FIRST_LOOK_SECONDS = 0.004


@dataclass(frozen=True)
class Refusal:
    error: InputError
    source: Source | None = None  # set, with the settings tried, when a file could not be opened
    settings: Settings | None = None


@dataclass(frozen=True)
class _Prepared:
    study: Study
    run: Run | None = None  # already under way
    rest: Iterator[None] | None = None


class Controller(QObject):
    """`settings` and `table` are what was last asked for. `study` follows once the worker has caught up."""

    settings_changed = Signal()
    study_changed = Signal()
    refusal_changed = Signal()
    activity_changed = Signal()
    opened = Signal(object)  # the Source

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.table: Table | None = None
        self.study: Study | None = None
        self.refusal: Refusal | None = None
        self.loading: Source | None = None
        self.started = False  # whether the run in playback has been sent to the worker
        self.worker = Worker(self)
        self.playback = Playback(self)
        self.comparison = Comparison(self.worker, self)
        self._preparing: Task | None = None
        self._solving: Task | None = None
        self._exploring: bool | None = None  # during a drag, whether the whole run is wanted
        self._when_ready: Callable[[], None] | None = None
        self.comparison.changed.connect(self._show_runs)
        self.comparison.failed.connect(lambda error: self._refuse(Refusal(error)))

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
        return Progress("Computing the pinned runs") if self.comparison.busy else None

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

    def explore(self, whole_run: bool, table: Table | None = None, **changes: object) -> None:
        """A change made by dragging. Each picture stays until the next is ready, and none is cancelled."""
        if self.loading or not self.study:  # what was dragged still shows the previous table
            return
        under_way, before = self._exploring is not None, self.settings
        self.settings, self.table, self._exploring = (
            self.settings.changed(**changes),
            table or self.table,
            whole_run,
        )
        if not under_way:
            self._stop_solving()
            if self.playback.playing:
                self.playback.pause()
            self._submit()
        if self.settings != before:
            self.settings_changed.emit()

    def race(self) -> None:
        if self.study and self.study.problem:
            first, *others = racers(self.settings, len(self.study.problem.rows))
            self.playback.count_passes(True)
            self._prepare(first)
            self.compare_with(others)

    def compare_with(self, runs: list[Settings]) -> None:
        """Pins these in place of the pinned runs, and plays everything from the start."""
        self.comparison.replace(runs)
        self.reset()
        self.run()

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
        self._stop_solving()
        self._when_ready, self.started = None, False
        self.playback.load(Run(self.study.plan) if self.study and self.study.plan else None)
        self.activity_changed.emit()

    def cancel(self) -> None:
        """Gives up a load or a change, and keeps what was open. Or ends the runs where they are."""
        if self._preparing:
            self._preparing.cancel()
            self._fall_back()
            return
        if self._solving and self.playback.frame:
            self.playback.frame.run.stop()
        self.comparison.stop()

    def close(self) -> None:
        self.playback.stop()
        self.worker.stop()

    def _refuse(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _prepare(self, settings: Settings) -> None:
        abandons_a_drag = self._exploring is not None
        self.settings, self._when_ready, self._exploring = settings, None, None
        if self.loading or self.study:
            self._submit()
        if abandons_a_drag or not self.loading:
            self.reset()
        self.settings_changed.emit()

    def _submit(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        if self.loading:
            work = partial(_load, self.loading, self.settings)
        else:
            assert self.study and self.table
            base = self.study if self.study.table is self.table else Study(self.settings, self.table)
            work = partial(_revise, base, self.settings, bool(self._exploring))
        self._preparing = self.worker.submit(work, self._accept, self._reject)
        self.activity_changed.emit()

    def _accept(self, prepared: _Prepared) -> None:
        study, source, when_ready = prepared.study, self.loading, self._when_ready
        another_file = source and self.study and source != self.study.table.source
        self.study, self.loading, self._preparing = study, None, None
        self.table = study.table if source else self.table
        if another_file:
            self.comparison.replace([])
        self.comparison.follow(study)
        self.playback.compare(*self.comparison.tracks(), redraw=False)
        self.dismiss_refusal()
        dragged_on = (self.settings, self.table) != (study.settings, study.table)
        if prepared.run and prepared.rest:
            self._stop_solving()
            self._start_solving(prepared.rest)
            self.playback.load(prepared.run, at_end=True)
        else:
            self.reset()
        self.study_changed.emit()
        if dragged_on:
            self._when_ready = when_ready
            self._submit()
            return
        self._exploring = self._when_ready = None
        if source:
            self.opened.emit(source)
        if when_ready:
            self._solve_and(when_ready)

    def _reject(self, error: InputError) -> None:
        self._refuse(Refusal(error, self.loading, self.settings))
        self._fall_back()

    def _fall_back(self) -> None:
        abandons_a_drag = self._exploring is not None
        self.loading = self._preparing = self._when_ready = self._exploring = None
        self.settings = self.study.settings if self.study else self.settings.for_another_table()
        self.table = self.study.table if self.study else None
        if abandons_a_drag:
            self.reset()
        self.settings_changed.emit()
        self.study_changed.emit()
        self.activity_changed.emit()

    def _show_runs(self) -> None:
        self.playback.compare(*self.comparison.tracks())
        self.activity_changed.emit()

    def _solve_and(self, move_cursor: Callable[[], None]) -> None:
        if self._preparing:
            self._when_ready = move_cursor
        elif self.playback.frame:
            if not self.started:
                self._start_solving(self.playback.frame.run.chunks())
            move_cursor()

    def _start_solving(self, chunks: Iterator[None]) -> None:
        self.started, self._solving = True, self.worker.add(Task(chunks, self._solved, self._failed))
        self.activity_changed.emit()

    def _stop_solving(self) -> None:
        if self._solving:
            self._solving.cancel()
        self._solving = None

    def _solved(self, _: None) -> None:
        self._solving = None
        self._show_runs()

    def _failed(self, error: InputError) -> None:
        self._refuse(Refusal(error))
        self.reset()


def _load(source: Source, settings: Settings, progress: Progress) -> _Prepared:
    return _Prepared(load(source, settings, progress))


def _revise(old: Study, settings: Settings, with_run: bool, progress: Progress) -> _Prepared:
    """A run gets a head start, so that a short one arrives whole and a drag never shows an empty plot."""
    study = revise(old, settings, progress)
    if not (with_run and study.plan):
        return _Prepared(study)
    run = Run(study.plan)
    rest, deadline = run.chunks(), time.perf_counter() + _FIRST_LOOK_SECONDS
    for _ in rest:
        if time.perf_counter() > deadline:
            break
    return _Prepared(study, run, rest)

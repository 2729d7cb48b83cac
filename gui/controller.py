"""The one route from what the user asks for to what the window shows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.comparison import racers
from core.editing import with_edit
from core.errors import Fix, InputError
from core.language import tr
from core.progress import Progress
from core.project import Project, as_pins
from core.run import Run
from core.settings import GROUP_OF, Settings
from core.source import Source
from core.study import Study
from core.table import Edit
from gui.comparison import Comparison
from gui.jobs import Jobs
from gui.loading import Opening, Prepared, Refusal, opened, revised
from gui.playback import Playback
from gui.worker import Task, Worker


class Controller(QObject):
    """`settings` and `edits` are what was last asked for. `study` follows once the worker has caught up."""

    about_to_change = Signal()  # once for each step that can be undone
    settings_changed = Signal()
    study_changed = Signal()
    refusal_changed = Signal()
    activity_changed = Signal()
    begun = Signal(object)  # the Opening of other work than was open

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.edits: tuple[Edit, ...] = ()
        self.study: Study | None = None
        self.refusal: Refusal | None = None
        self.loading: Opening | None = None
        self.started = False  # whether the run in playback has been sent to the worker
        # Given what would replace the open work, to call once that is all right.
        self.before_replacing: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        self.before_dropping_edits: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        self.worker = Worker(self)
        self.playback = Playback(self)
        self.comparison = Comparison(self.worker, self)
        self.jobs = Jobs(self.worker, self)
        self._preparing: Task | None = None
        self._solving: Task | None = None
        self._exploring: bool | None = None  # during a drag, whether the whole run is wanted
        self._gesture: object = None  # what the last step of undo has been dragging
        self._when_ready: list[Callable[[], None]] = []
        self.comparison.about_to_change.connect(self._begin_step)
        self.comparison.changed.connect(self._show_runs)
        self.jobs.changed.connect(self.activity_changed)
        for signal in (self.comparison.failed, self.jobs.failed):
            signal.connect(lambda error: self._refuse(Refusal(error)))

    @property
    def project(self) -> Project | None:
        """The open work. What is still being read is not part of it."""
        if not (study := self.study):
            return None
        settings, edits = (study.settings, study.table.edits) if self.loading else (self.settings, self.edits)
        return Project(study.table.source, settings, self.comparison.pins, edits, self.playback.by_passes)

    @property
    def can_run(self) -> bool:
        return bool(self.study and self.study.plan) and not self.loading

    @property
    def computing(self) -> bool:
        return bool(self._preparing or self._solving or self.comparison.busy)

    @property
    def progress(self) -> Progress | None:
        """What the worker is doing for the user, if anything."""
        if self.jobs.progress:
            return self.jobs.progress
        if self._preparing:
            return self._preparing.progress
        if self._solving and self.playback.frame:
            plan, steps = self.playback.frame.run.plan, self.playback.frame.run.history.last_iteration
            if not steps:
                return Progress(tr("Preparing the solver"))
            return Progress(
                tr("Computing iteration {:,}", steps), None if plan.open_ended else steps / plan.steps
            )
        return Progress(tr("Computing the pinned runs")) if self.comparison.busy else None

    def open(self, source: Source, **changes: object) -> None:
        """Choices that belong to the previous file do not carry over, but those of the solver do."""
        settings = self.settings.for_another_table() if self.study or self.loading else self.settings
        self.begin(Opening(Project(source, settings.changed(**changes))))

    def begin(self, opening: Opening) -> None:
        def load() -> None:
            self.loading = opening
            self.playback.pause()
            self._prepare(opening.project.settings if isinstance(opening.project, Project) else self.settings)

        if opening.is_new:
            self.before_replacing(load)
        else:
            load()

    def open_with(self, source: Source, settings: Settings) -> None:
        """Reads a table with these settings. If it is the open one, its pins stay."""

        def read_again() -> None:
            self._begin_step()
            self.begin(Opening(Project(source.afresh(), settings, self.comparison.pins), is_new=False))

        if not (self.study and source.shares_origin_with(self.study.table.source)):
            self.begin(Opening(Project(source, settings)))
        elif self.edits:
            self.before_dropping_edits(read_again)
        else:
            read_again()

    def reload(self) -> None:
        if project := self.project:
            self.open_with(project.source, project.settings)

    def restore(self, project: Project) -> None:
        """Goes to another state of the open work."""
        assert self.study
        self._gesture = None
        if (project.source, project.settings.reading) != (
            self.study.table.source,
            self.study.settings.reading,
        ):
            self.begin(Opening(project, is_new=False))
            return
        was_shown, self.edits = self.started or bool(self._when_ready), project.edits
        self._prepare(project.settings)
        self.comparison.restore(project.pins)
        if was_shown:
            self.finish()

    def reword(self) -> None:
        """Works everything out again, as its messages are in the language of the time."""
        if (project := self.project) and not self.loading:
            was_shown = self.started
            self.begin(Opening(project, is_new=False))
            if was_shown:
                self.finish()

    def change(self, **changes: object) -> None:
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return
        if self.study and not self.loading:
            if settings.reading != self.study.settings.reading:
                self.open_with(self.study.table.source, settings)
                return
            self._begin_step()
            new_meaning = "scale" in changes or any(GROUP_OF[name] == "model" for name in changes)
            if new_meaning and "start" not in changes:
                settings = settings.changed(start=settings.solver.portable_start)
        self._prepare(settings)

    def end_gesture(self) -> None:
        """What is dragged next is another step to undo."""
        self._gesture = None

    def explore(self, whole_run: bool, edit: Edit | None = None, **changes: object) -> None:
        """A change made by dragging. Each picture stays until the next is ready, and none is cancelled."""
        if self.loading or not self.study:  # what was dragged still shows the previous table
            return
        if self._gesture != list(changes):
            self._begin_step()
        under_way, before = self._exploring is not None, self.settings
        self.settings, self._exploring, self._gesture = before.changed(**changes), whole_run, list(changes)
        self.edits = with_edit(self.edits, edit) if edit else self.edits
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
            self.compare_with(others, first)

    def compare_with(self, runs: Sequence[Settings], current: Settings | None = None) -> None:
        """Pins these in place of the pinned runs, and plays everything from the start."""
        self._begin_step()
        if current:
            self._prepare(current)
        self.comparison.restore(as_pins(runs))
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

    def finish(self) -> None:
        self._solve_and(partial(self.playback.seek, 1))

    def pin(self) -> None:
        def pin() -> None:
            if self.playback.frame and self.comparison.has_room:
                self.comparison.pin(self.playback.frame.run)

        self._once_ready(pin)

    def pause(self) -> None:
        self._when_ready = []
        self.playback.pause()

    def reset(self) -> None:
        self._stop_solving()
        self._when_ready, self.started = [], False
        self.playback.load(Run(self.study.plan) if self.study and self.study.plan else None)
        self.activity_changed.emit()

    def cancel(self) -> None:
        """Gives up a job, a load or a change, and keeps what was open. Or ends the runs where they are."""
        if self.jobs.progress:
            self.jobs.cancel()
        elif self._preparing:
            self._preparing.cancel()
            self._fall_back()
        else:
            if self._solving and self.playback.frame:
                self.playback.frame.run.stop()
            self.comparison.stop()

    def announce(self) -> None:
        """For widgets that have just been made."""
        self.settings_changed.emit()
        self.study_changed.emit()
        self.refusal_changed.emit()
        self._show_runs()

    def close(self) -> None:
        self.playback.stop()
        self.worker.stop()

    def _begin_step(self) -> None:
        self._gesture = None
        self.about_to_change.emit()

    def _refuse(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _prepare(self, settings: Settings) -> None:
        abandons_a_drag = self._exploring is not None
        self.settings, self._when_ready, self._exploring = settings, [], None
        if self.loading or self.study:
            self._submit()
        if abandons_a_drag or not self.loading:
            self.reset()
        self.settings_changed.emit()

    def _submit(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        if self.loading:
            self.loading = self.loading.with_settings(self.settings)
            work = partial(opened, self.loading)
        else:
            assert self.study and self.project
            work = partial(revised, self.study, self.project, bool(self._exploring))
        self._preparing = self.worker.submit(work, self._accept, self._reject)
        self.activity_changed.emit()

    def _accept(self, prepared: Prepared) -> None:
        study, opening, when_ready = prepared.study, self.loading, self._when_ready
        self.study, self.loading, self._preparing = study, None, None
        if opening:
            self.settings, self.edits, self._gesture = study.settings, study.table.edits, None
        if opening and opening.is_new:
            self.playback.by_passes = prepared.by_passes
        self.comparison.follow(study, prepared.pins if opening else None)
        self.playback.compare(*self.comparison.tracks(), redraw=False)
        self.dismiss_refusal()
        dragged_on = (self.settings, self.edits) != (study.settings, study.table.edits)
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
        self._exploring, self._when_ready = None, []
        if opening and opening.is_new:
            self.begun.emit(opening)
        for command in when_ready:
            self._once_ready(command)

    def _reject(self, error: InputError) -> None:
        self._refuse(self.loading.refused(error) if self.loading else Refusal(error))
        self._fall_back()

    def _fall_back(self) -> None:
        abandons_a_drag = self._exploring is not None
        self.loading = self._preparing = self._exploring = None
        self._when_ready = []
        self.settings = self.study.settings if self.study else self.settings.for_another_table()
        self.edits = self.study.table.edits if self.study else ()
        if abandons_a_drag:
            self.reset()
        self.settings_changed.emit()
        self.study_changed.emit()
        self.activity_changed.emit()

    def _show_runs(self) -> None:
        self.playback.compare(*self.comparison.tracks())
        self.activity_changed.emit()

    def _once_ready(self, command: Callable[[], None]) -> None:
        if self._preparing:
            self._when_ready.append(command)
        else:
            command()

    def _solve_and(self, move_cursor: Callable[[], None]) -> None:
        def solve() -> None:
            if self.playback.frame:
                if not self.started:
                    self._start_solving(self.playback.frame.run.chunks())
                move_cursor()

        self._once_ready(solve)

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

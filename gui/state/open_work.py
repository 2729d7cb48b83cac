"""The open work: what the user has asked for, and the study that the worker has made of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.errors import Fix, InputError
from core.model.selection import Selection, select
from core.project import Project
from core.project.changes import leaving_out, using
from core.project.lesson import Lesson
from core.settings import GROUP_OF, Settings
from core.source import Source
from core.study import Study
from core.support.arrays import Ints
from core.support.progress import Progress
from core.table import Column, Edit
from core.table.editing import with_edit
from gui.state.loading import Opening, Prepared, Refusal, opened, revised
from gui.state.pins import Pins
from gui.tasks.worker import Task, Worker

Confirmation = Callable[[Callable[[], None]], None]  # calls its argument once the user agrees


class WorkState(Enum):
    EMPTY = auto()  # nothing is open
    LOADING = auto()  # a table is being read, and whatever was open stays on show
    REVISING = auto()  # the study is behind the settings; a further change cancels the revision
    DRAGGING = auto()  # the same, but each revision is finished and shown, and the newest request follows it
    READY = auto()  # the study is what was asked for


class OpenWork(QObject):
    """The open table and what is chosen for it.

    `settings` and `edits` are what was last asked for. `study` follows once the worker has caught up.
    """

    about_to_change = Signal()  # once for each step that can be undone
    settings_changed = Signal()
    study_changed = Signal()
    refusal_changed = Signal()
    lesson_changed = Signal()
    begun = Signal(object)  # the Opening of other work than was open
    # The moves between states. `requested` and `abandoned` give the WorkState that was left.
    requested = Signal(object)
    abandoned = Signal(object)
    prepared = Signal(object)  # a Prepared, before anyone hears of its study
    ready = Signal()

    def __init__(self, settings: Settings, worker: Worker, pins: Pins, parent: QObject) -> None:
        super().__init__(parent)
        self.lesson: Lesson | None = None
        self._was_a_lesson = False
        self.state = WorkState.EMPTY
        self.settings = settings
        self.edits: tuple[Edit, ...] = ()
        self.study: Study | None = None
        self.refusal: Refusal | None = None
        self.before_replacing: Confirmation = lambda go_on: go_on()
        self.before_dropping_edits: Confirmation = lambda go_on: go_on()
        self._worker, self._pins = worker, pins
        self._task: Task | None = None
        self._opening: Opening | None = None  # while LOADING
        self._with_run = False  # while DRAGGING: whether each picture shows the whole run
        self._gesture: object = None  # what the last step of undo has been dragging
        pins.about_to_change.connect(self.begin_undo)

    @property
    def loading(self) -> bool:
        return self.state is WorkState.LOADING

    @property
    def progress(self) -> Progress | None:
        """The progress of the load or the revision under way."""
        return self._task.progress if self._task else None

    @property
    def project(self) -> Project | None:
        """The work as it would be saved. What is still being read is not part of it."""
        if not (study := self.study):
            return None
        settings, edits = (study.settings, study.table.edits) if self.loading else (self.settings, self.edits)
        return Project(study.table.source, settings, self._pins.settings, edits, lesson=self.lesson)

    def open(self, source: Source, **changes: object) -> None:
        """Opens a table. Choices that belong to the previous one do not carry over, but the solver's do."""
        settings = self.settings if self.state is WorkState.EMPTY else self.settings.for_another_table()
        if self.lesson or self._was_a_lesson:  # its α and its length were chosen to make a point
            settings = Settings()
        self.begin(Opening(Project(source, settings.changed(**changes))))

    def begin(self, opening: Opening) -> None:
        def load() -> None:
            self._opening = opening
            settings = opening.project.settings if isinstance(opening.project, Project) else self.settings
            self._request(WorkState.LOADING, settings)

        if opening.is_new:
            self.before_replacing(load)
        else:
            load()

    def open_with(self, source: Source, settings: Settings) -> None:
        """Reads a table with these settings. If it is the open one, its pins stay."""

        def read_again() -> None:
            self.begin_undo()
            project = Project(
                source.afresh(),
                settings,
                self._pins.settings,
                lesson=self.lesson and self.lesson.without_edits(),
            )
            self.begin(Opening(project, is_new=False))

        if not (self.study and source.shares_origin_with(self.study.table.source)):
            self.begin(Opening(Project(source, settings)))
        elif self.edits or (self.lesson and self.lesson != self.lesson.without_edits()):
            self.before_dropping_edits(read_again)
        else:
            read_again()

    def reload(self) -> None:
        if project := self.project:
            self.open_with(project.source, project.settings)

    def restore(self, project: Project) -> None:
        """Goes to another state of the same work, as undo does."""
        assert self.study
        self.end_gesture()
        if (project.source, project.settings.reading) != (
            self.study.table.source,
            self.study.settings.reading,
        ):
            self.begin(Opening(project, is_new=False))
            return
        self.edits = project.edits
        self.revise(project.settings)
        self._pins.restore(project.pins)
        self.set_lesson(project.lesson)

    def set_lesson(self, lesson: Lesson | None) -> None:
        if lesson is not self.lesson:
            self.lesson, self._was_a_lesson = lesson, True
            self.lesson_changed.emit()

    def change(self, **changes: object) -> None:
        """Changes some settings, as one step to undo."""
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return
        if self.study and not self.loading:
            if settings.reading != self.study.settings.reading:
                self.open_with(self.study.table.source, settings)
                return
            self.begin_undo()
            new_meaning = "scale" in changes or any(GROUP_OF[name] == "model" for name in changes)
            if new_meaning and "start" not in changes:
                settings = settings.changed(start=settings.solver.portable_start)
        self.revise(settings)

    def apply(self, fix: Fix) -> None:
        self.change(**self.settings.completed(fix).changes)

    def change_to(self, project: Project) -> None:
        """Goes to another state of the same work, as one step to undo."""
        if project != self.project and not self.loading:
            self.begin_undo()
            self.restore(project)

    def use_columns(self, columns: Sequence[Column], on: bool) -> None:
        """Makes these columns of the study's table features, or not."""
        if self.study and not self.loading:
            with suppress(InputError):  # the banner says why there is no model
                self.change(**using(self.settings, self.study.table, columns, on))

    def change_terms(self, changes: Callable[[Selection], dict[str, object]]) -> None:
        """Changes the model that was last asked for, which the study may not have caught up with."""
        if self.study and not self.loading:
            with suppress(InputError):
                self.change(**changes(select(self.study.table, self.settings.model)))

    def leave_out(self, rows: Ints) -> None:
        """Excludes these rows of the study's table, but for added points, which have no line."""
        if self.study and not self.loading:
            lines = self.study.table.lines[rows]
            self.change(**leaving_out(self.settings, self.study.table, lines[lines > 0]))

    def revise(self, settings: Settings) -> None:
        """Takes these settings, within whatever step of undo has been begun."""
        stays = self.state in (WorkState.EMPTY, WorkState.LOADING)
        self._request(self.state if stays else WorkState.REVISING, settings)

    def drag(self, whole_run: bool, edit: Edit | None = None, **changes: object) -> None:
        """Makes a change by dragging. The changes of one gesture are one step to undo."""
        if self.state in (WorkState.EMPTY, WorkState.LOADING):  # what was dragged shows the previous table
            return
        if self._gesture != list(changes):
            self.begin_undo()
        before, self._with_run, self._gesture = self.settings, whole_run, list(changes)
        self.settings = before.changed(**changes)
        self.edits = with_edit(self.edits, edit) if edit else self.edits
        if self.state is not WorkState.DRAGGING:
            self._enter(WorkState.DRAGGING)
        if self.settings != before:
            self.settings_changed.emit()

    def begin_undo(self) -> None:
        """Begins a step of undo, which holds whatever changes next."""
        self.end_gesture()
        self.about_to_change.emit()

    def end_gesture(self) -> None:
        self._gesture = None

    def cancel(self) -> None:
        """Gives up the load or the revision, and goes back to what was open."""
        if self._task:
            self._task.cancel()
        left, self.state = self.state, WorkState.READY if self.study else WorkState.EMPTY
        self._task = self._opening = None
        self.settings = self.study.settings if self.study else self.settings.for_another_table()
        self.edits = self.study.table.edits if self.study else ()
        self.abandoned.emit(left)
        self.settings_changed.emit()
        self.study_changed.emit()

    def refuse(self, error: InputError) -> None:
        self._show_refusal(Refusal(error))

    def apply_refusal_fix(self, fix: Fix) -> None:
        refusal = self.refusal
        if refusal and refusal.source and refusal.settings:
            self.open_with(
                refusal.source, refusal.settings.changed(**refusal.settings.completed(fix).changes)
            )
        else:
            self.apply(fix)

    def dismiss_refusal(self) -> None:
        """Hides the refusal, unless it is what stops the open table from being fitted."""
        self._show_refusal(Refusal(self.study.refusal) if self.study and self.study.refusal else None)

    def _show_refusal(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _request(self, state: WorkState, settings: Settings) -> None:
        self.settings = settings
        if state is not WorkState.EMPTY:
            self._enter(state)
        self.settings_changed.emit()

    def _enter(self, state: WorkState) -> None:
        left, self.state = self.state, state
        self._submit()
        self.requested.emit(left)

    def _submit(self) -> None:
        if self._task:
            self._task.cancel()
        if self._opening:
            self._opening = self._opening.with_settings(self.settings)
            work = partial(opened, self._opening)
        else:
            assert self.study and self.project
            work = partial(
                revised, self.study, self.project, self.state is WorkState.DRAGGING and self._with_run
            )
        self._task = self._worker.submit(work, self._accept, self._reject, self.state is WorkState.DRAGGING)

    def _accept(self, prepared: Prepared) -> None:
        study, opening = prepared.study, self._opening
        self.study, self._opening, self._task = study, None, None
        if opening:
            self.settings, self.edits, self._gesture = study.settings, study.table.edits, None
            self.set_lesson(prepared.lesson)
            self._was_a_lesson &= not opening.is_new
        dragged_on = (self.settings, self.edits) != (study.settings, study.table.edits)
        self.state = WorkState.DRAGGING if dragged_on else WorkState.READY
        self._pins.follow(study, prepared.pins if opening else None)
        self.dismiss_refusal()
        self.prepared.emit(prepared)
        self.study_changed.emit()
        if dragged_on:
            self._enter(WorkState.DRAGGING)
            return
        if opening and opening.is_new:
            self.begun.emit(opening)
        self.ready.emit()

    def _reject(self, error: InputError) -> None:
        self._show_refusal(self._opening.refused(error) if self._opening else Refusal(error))
        self.cancel()

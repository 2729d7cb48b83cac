"""The pinned runs. They keep their own model, cost and solver, and follow the table that is open."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.descent.run import Run
from core.errors import InputError
from core.project import as_pins
from core.settings import Settings
from core.study import Study
from core.support import limits
from core.support.messages import Message
from core.support.progress import Progress
from core.teaching.comparison import pinned_studies, study_names
from gui.state.frame import Track
from gui.state.loading import with_first_costs
from gui.tasks.worker import Task, Worker


@dataclass(eq=False)
class _Pin:
    settings: Settings
    number: int
    study: Study | None = None
    run: Run | None = None
    solving: Task | None = None

    def let_go(self) -> None:
        if self.solving:
            self.solving.cancel()
        self.study = self.run = self.solving = None


class Pins(QObject):
    about_to_change = Signal()  # at the user's own request
    changed = Signal()
    failed = Signal(object)  # an InputError

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._study: Study | None = None
        self._pins: list[_Pin] = []
        self._preparing: Task | None = None
        self._stopping = False

    @property
    def busy(self) -> bool:
        return bool(self._preparing or any(pin.solving for pin in self._pins))

    @property
    def has_room(self) -> bool:
        return len(self._pins) < limits.PINS

    @property
    def settings(self) -> tuple[Settings, ...]:
        return tuple(pin.settings for pin in self._pins)

    @property
    def studies(self) -> list[Study]:
        """Of the pins that are ready."""
        return [pin.study for pin in self._pins if pin.study]

    def tracks(self) -> tuple[list[Track], str]:
        """The pinned runs that are ready, and the current run's name among them."""
        if not (self._pins and self._study):
            return [], ""
        ready = [pin for pin in self._pins if pin.study]
        *names, current = study_names([*self.studies, self._study])
        return [
            Track(pin.run, name, pin.number) for pin, name in zip(ready, names, strict=True) if pin.run
        ], current

    def follow(self, study: Study, pins: tuple[Settings, ...] | None) -> None:
        """Moves the pinned runs to this study. `pins` are those of a project that has just been read."""
        old, self._study = self._study, study
        if pins is not None:
            self._keep_only(pins)
        if (
            old is None
            or study.problem is not old.problem
            or study.settings.inference != old.settings.inference
        ):
            for pin in self._pins:
                pin.let_go()
            self._prepare()

    def pin(self, run: Run) -> None:
        assert self._study and self.has_room
        self.about_to_change.emit()
        (settings,) = as_pins([self._study.settings], self._study.selection)
        self._pins.append(pin := _Pin(settings, self._free_number()))
        if run.verdict:
            pin.study, pin.run = self._study, run
        self._prepare()
        self.changed.emit()

    def restore(self, pins: tuple[Settings, ...]) -> None:
        self._keep_only(pins)
        self._prepare()
        self.changed.emit()

    def clear(self) -> None:
        self.about_to_change.emit()
        self.restore(())

    def remove(self, number: int) -> None:
        self.about_to_change.emit()
        for pin in [pin for pin in self._pins if pin.number == number]:
            pin.let_go()
            self._pins.remove(pin)
        self.changed.emit()

    def stop(self) -> None:
        """Ends each run where it is, or as soon as it begins."""
        self._stopping = self._preparing is not None
        for pin in self._pins:
            if pin.run:
                pin.run.stop()

    def _free_number(self) -> int:
        return next(
            number for number in range(1, limits.PINS + 1) if all(pin.number != number for pin in self._pins)
        )

    def _keep_only(self, pins: tuple[Settings, ...]) -> None:
        """Runs that are already pinned, from the first on, keep their numbers and their results."""
        same = 0
        while same < min(len(pins), len(self._pins)) and pins[same] == self._pins[same].settings:
            same += 1
        for pin in self._pins[same:]:
            pin.let_go()
        del self._pins[same:]
        for settings in pins[same:]:
            self._pins.append(_Pin(settings, self._free_number()))

    def _prepare(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        self._preparing, self._stopping = None, False
        waiting = [pin for pin in self._pins if not pin.run]
        if waiting and self._study and self._study.problem:
            work = partial(_prepared, self._study, [pin.settings for pin in waiting])
            self._preparing = self._worker.submit(work, partial(self._solve, waiting), self._fail)

    def _solve(self, pins: list[_Pin], studies: list[Study]) -> None:
        self._preparing = None
        for pin, study in zip(pins, studies, strict=True):
            if pin in self._pins:
                assert study.plan
                pin.study, pin.run = study, (run := Run(study.plan, is_pinned=True))
                if self._stopping:
                    run.stop()
                pin.solving = self._worker.add(Task(run.chunks(), partial(self._solved, pin), self._fail))
        self.changed.emit()

    def _solved(self, pin: _Pin, _: None) -> None:
        pin.solving = None
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.restore(())
        self.failed.emit(InputError(Message("The pinned runs were dropped. {}", error.message)))


def _prepared(study: Study, pins: list[Settings], progress: Progress) -> list[Study]:
    return [with_first_costs(one) for one in pinned_studies(study, pins, progress)]

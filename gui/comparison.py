"""The pinned runs. They keep their own cost and solver, and follow the rows and terms that are open."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.comparison import on_the_model_of, run_names
from core.errors import InputError
from core.progress import Progress
from core.run import Run
from core.settings import Settings
from core.study import Study, revise
from gui import theme
from gui.playback import Track
from gui.worker import Task, Worker


@dataclass(eq=False)
class _Pin:
    settings: Settings
    colour: str
    run: Run | None = None
    solving: Task | None = None

    def let_go(self) -> None:
        if self.solving:
            self.solving.cancel()
        self.run = self.solving = None


class Comparison(QObject):
    changed = Signal()
    failed = Signal(object)  # an InputError

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._study: Study | None = None
        self._pins: list[_Pin] = []
        self._preparing: Task | None = None

    @property
    def busy(self) -> bool:
        return bool(self._preparing or any(pin.solving for pin in self._pins))

    @property
    def has_room(self) -> bool:
        return len(self._pins) < len(theme.PINS)

    def tracks(self) -> tuple[list[Track], str]:
        """The pinned runs that are ready, and the current run's name among them."""
        if not (self._pins and self._study):
            return [], ""
        *names, current = run_names([*(pin.settings for pin in self._pins), self._study.settings])
        return [
            Track(pin.run, name, pin.colour) for pin, name in zip(self._pins, names, strict=True) if pin.run
        ], current

    def follow(self, study: Study) -> None:
        old, self._study = self._study, study
        if old is None or study.problem is not old.problem:
            for pin in self._pins:
                pin.let_go()
            self._prepare()

    def pin(self, run: Run) -> None:
        assert self._study and self.has_room
        colour = next(colour for colour in theme.PINS if all(pin.colour != colour for pin in self._pins))
        self._pins.append(_Pin(self._study.settings, colour, run if run.verdict else None))
        self._prepare()
        self.changed.emit()

    def replace(self, runs: list[Settings]) -> None:
        for pin in self._pins:
            pin.let_go()
        self._pins = list(map(_Pin, runs, theme.PINS))
        self._prepare()
        self.changed.emit()

    def remove(self, colour: str) -> None:
        for pin in [pin for pin in self._pins if pin.colour == colour]:
            pin.let_go()
            self._pins.remove(pin)
        self.changed.emit()

    def stop(self) -> None:
        """Ends each run where it is, and drops those that have not begun."""
        self._pins = [pin for pin in self._pins if pin.run]
        for pin in self._pins:
            assert pin.run
            pin.run.stop()
        self._prepare()
        self.changed.emit()

    def _prepare(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        self._preparing = None
        waiting = [pin for pin in self._pins if not pin.run]
        if waiting and self._study and self._study.problem:
            work = partial(_plan_runs, self._study, [pin.settings for pin in waiting])
            self._preparing = self._worker.submit(work, partial(self._solve, waiting), self._fail)

    def _solve(self, pins: list[_Pin], runs: list[Run]) -> None:
        self._preparing = None
        for pin, run in zip(pins, runs, strict=True):
            if pin in self._pins:
                pin.run = run
                pin.solving = self._worker.add(Task(run.chunks(), partial(self._solved, pin), self._fail))
        self.changed.emit()

    def _solved(self, pin: _Pin, _: None) -> None:
        pin.solving = None
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.replace([])
        self.failed.emit(InputError(f"The pinned runs were dropped. {error}"))


def _plan_runs(study: Study, pinned: list[Settings], progress: Progress) -> list[Run]:
    assert study.problem
    current, size, runs = study.settings, study.problem.size, []
    for settings in pinned:  # each starts from the one before, so that they share what they can
        study = revise(study, on_the_model_of(settings, current, size), progress)
        if study.refusal:
            raise study.refusal
        assert study.plan
        runs.append(Run(study.plan))
    return runs

"""The one cursor that moves over the runs' histories while they grow."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from PySide6.QtCore import QElapsedTimer, QObject, QSignalBlocker, Qt, QTimer, Signal

from core.descent.run import Run
from core.model.problem import Problem
from core.objective import Objective
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.teaching.basins import PLATEAU, Basins, basins_of
from gui.look import theme

_SECONDS = 5.0
_LONGEST_STEP_SECONDS = 0.4
_QUICK_SHUFFLE = 20_000  # rows
LEARNERS = -1  # the number of the run that the learner's own code gave
_FRAME, _SLOW_FRAME, _MANY_THETAS = 16, 400, 900  # milliseconds; and in all the runs together
_LINGER = 8  # iterations; time runs evenly in log(1 + iteration / _LINGER)


@dataclass(frozen=True)
class Track:
    run: Run
    name: str = ""
    number: int = 0  # of a pinned run, from 1; or LEARNERS
    basin: int | None = None  # where it ends, among runs from many starts

    @property
    def colour(self) -> str:
        if self.number == LEARNERS:
            return theme.LEVELS[1]
        if self.basin is not None and self.number:
            return (
                theme.now().disabled
                if self.basin == PLATEAU
                else theme.LEVELS[self.basin % len(theme.LEVELS)]
            )
        return theme.now().pins[self.number - 1] if self.number else theme.RUN

    @property
    def mark(self) -> str:
        """What labels it in a plot."""
        return tr("yours") if self.number == LEARNERS else str(self.number or "")

    @property
    def problem(self) -> Problem:
        return self.run.plan.objective.problem

    def scaled_thetas(self, rows: Ints | int, seen_as: Objective) -> Floats:
        """Rows of the history, in the units of another run's objective."""
        own = self.run.plan.objective
        scaled_thetas: Floats = self.run.history.thetas[rows]
        return scaled_thetas if own is seen_as else own.scaling.convert(scaled_thetas, seen_as.scaling)

    def costs(self, rows: Ints | int, seen_as: Objective) -> Floats:
        """In the other objective's terms, unless its model differs or that takes a pass over the rows."""
        objective = self.run.plan.objective
        if objective is seen_as or seen_as.row_cost or self.problem is not seen_as.problem:
            own: Floats = self.run.history.costs[rows]
            return own * (seen_as.options.weight(len(self.problem.rows)) / objective.weight)
        return seen_as.costs(self.scaled_thetas(rows, seen_as))


@dataclass(frozen=True)
class CursorPosition:
    """Where the cursor is on one track."""

    track: Track
    index: int  # in the history
    steps_per_unit: int  # of the axis that the runs share
    finished: bool  # whether the run has its verdict

    @property
    def run(self) -> Run:
        return self.track.run

    @property
    def diverged(self) -> bool:
        return bool(self.run.verdict and self.run.verdict.status == "diverged")

    @property
    def iteration(self) -> int:
        return int(self.run.history.iterations[self.index])


@dataclass(frozen=True)
class Frame:
    positions: tuple[CursorPosition, ...]  # the pinned runs, then the current one
    by_passes: bool
    playing: bool
    forward: int | None = None  # the number of the run that the user has chosen to see
    basins: Basins | None = field(default=None, compare=False)

    @property
    def run(self) -> Run:
        return self.positions[-1].run

    @property
    def objective(self) -> Objective:
        return self.run.plan.objective

    @property
    def index(self) -> int:
        return self.positions[-1].index

    @property
    def iteration(self) -> int:
        return self.positions[-1].iteration

    @cached_property
    def layers(self) -> list[CursorPosition]:
        """The positions in the order of drawing: diverged runs at the back, and the chosen one in front."""
        return sorted(self.positions, key=lambda one: (one.track.number == self.forward, not one.diverged))

    @property
    def chosen(self) -> CursorPosition:
        """The run that has been brought forward, or else the current one."""
        return self.positions[-1] if self.forward is None else self.layers[-1]

    def only(self, fits: Callable[[Objective, Objective], bool]) -> "Frame":
        """Without the pinned runs that do not fit beside the current one."""
        objective = self.objective
        kept = tuple(
            one
            for one in self.positions
            if one.run.plan.objective is objective or fits(one.run.plan.objective, objective)
        )
        if len(kept) == len(self.positions):
            return self
        has_forward = any(one.track.number == self.forward for one in kept)
        return replace(self, positions=kept, forward=self.forward if has_forward else None)

    def is_in_the_way(self, position: CursorPosition) -> bool:
        """Whether a run's swings would hide others, so that it is drawn faintly and only until it is lost."""
        return position.diverged and len(self.positions) > 1 and position.track.number != self.forward

    def opacity_of(self, position: CursorPosition) -> float:
        if self.forward is not None:
            return 1.0 if position.track.number == self.forward else 0.25
        return 0.5 if self.is_in_the_way(position) else 1.0

    @property
    def can_recall_rows(self) -> bool:
        """Whether a step's rows may be looked up. Reading many for every frame would stall playback."""
        reads_rows = self.run.plan.batches or self.objective.row_cost
        return not (self.playing and reads_rows and len(self.objective.problem.rows) > _QUICK_SHUFFLE)

    @property
    def cost(self) -> float:
        return float(self.run.history.costs[self.index])

    @property
    def scaled_theta(self) -> Floats:
        return self.positions[-1].track.scaled_thetas(self.index, self.objective)


class Playback(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.speed = 1.0
        self.by_passes = False
        self.playing = False
        self.ended = False  # the cursor has been to the end, so the verdict may be shown
        self._run: Run | None = None
        self._name = ""
        self._pinned: list[Track] = []
        self._learners: Run | None = None
        self._basins: Basins | None = None
        self._position: float | None = None  # None until the run starts; infinite to stay at the end
        self._steps_owed = 0
        self._forward: int | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def share(self) -> float:
        """How far playback has come, from 0 to 1."""
        length = self._length
        return (
            self._time_of(min(self._position or 0, length)) / self._time_of(length)
            if length
            else float(self.ended)
        )

    @contextmanager
    def in_one_frame(self) -> Iterator[None]:
        """Has the changes that are made within it drawn once."""
        with QSignalBlocker(self):
            yield
        self.changed.emit()

    def load(self, run: Run | None, at_end: bool = False) -> None:
        self._run, self._position, self._steps_owed = run, math.inf if at_end else None, 0
        self.playing = self.ended = False
        self._watch()

    def compare(self, pinned: list[Track], name: str, redraw: bool = True) -> None:
        """Sets the pinned runs to play beside the current one, whose name is `name`.

        Without `redraw`, they are first shown in the next frame.
        """
        self._pinned, self._name, self._basins = pinned, name, None
        if pinned and (basins := basins_of([track.run for track in pinned])):
            self._pinned = [
                replace(track, basin=basin) for track, basin in zip(pinned, basins.of_runs, strict=True)
            ]
            self._basins = basins
        if not pinned or self._forward not in (0, *(track.number for track in pinned)):
            self._forward = None
        if redraw:
            self._watch()
        elif not self._timer.isActive():
            self._timer.start()

    def show_learners(self, run: Run | None) -> None:
        if run is not self._learners:
            self._learners, self._forward = run, None
            self._watch()

    def bring_forward(self, number: int | None) -> None:
        self._forward = number
        self._watch()

    def count_passes(self, by_passes: bool) -> None:
        if self._run and self._position and by_passes != self.by_passes:
            self._position *= self._run.plan.steps_per_epoch ** (-1 if by_passes else 1)
        self.by_passes = by_passes
        self._watch()

    def play(self) -> None:
        if self._position is None or (self._complete and self._position >= self._length):
            self._position = 0.0
        self.playing, self.ended = True, False
        self._watch()

    def pause(self) -> None:
        self.playing = False
        self._watch()

    def step(self, rows: int) -> None:
        """Moves the cursor by rows of the history. A step not yet computed is taken as soon as it is."""
        self.playing, self._position = False, self._position or 0.0
        self._steps_owed += rows
        self._watch()

    def seek(self, share: float) -> None:
        self.playing, self._steps_owed = False, 0
        self._position = self._position_at(share * self._time_of(self._length)) if share < 1 else math.inf
        self._watch()

    def stop(self) -> None:
        self._timer.stop()

    @property
    def _tracks(self) -> list[Track]:
        if not self._run:
            return []
        if self._learners and self._learners.plan.objective is self._run.plan.objective:
            return [
                *self._pinned,
                Track(self._learners, "", LEARNERS),
                Track(self._run, self._name or tr("ours")),
            ]
        return [*self._pinned, Track(self._run, self._name)]

    @property
    def _complete(self) -> bool:
        return all(track.run.verdict for track in self._tracks)

    @property
    def _length(self) -> float:
        return max((self._end_of(track.run) for track in self._tracks), default=0.0)

    def _end_of(self, run: Run) -> float:
        return run.history.last_iteration / self._steps_per_unit(run)

    def _steps_per_unit(self, run: Run) -> int:
        return run.plan.steps_per_epoch if self.by_passes else 1

    @property
    def _linger(self) -> float:
        return _LINGER / max((self._steps_per_unit(track.run) for track in self._tracks), default=1)

    def _time_of(self, position: float) -> float:
        return math.log1p(position / self._linger)

    def _position_at(self, time: float) -> float:
        return self._linger * math.expm1(time)

    def _watch(self) -> None:
        self._clock.start()
        self._timer.start()
        self._tick()

    def _tick(self) -> None:
        complete = self._complete  # read first: the histories may grow meanwhile
        length = self._length
        if self._run and self._position is not None:
            self._position = self._advanced(self._run, self._position, length)
            if complete and self._position >= length:
                self.playing, self.ended = False, True
        positions = tuple(map(self._position_on, self._tracks))
        self.frame = (
            Frame(positions, self.by_passes, self.playing, self._forward, self._basins) if positions else None
        )
        # Frames of very many θ would take the processor from the runs that they wait for.
        is_heavy = not complete and sum(len(one.run.plan.start) for one in positions) > _MANY_THETAS
        if (interval := _SLOW_FRAME if is_heavy else _FRAME) != self._timer.interval():
            self._timer.setInterval(interval)
        if self._position is None or (complete and not self.playing):
            self._timer.stop()
        self.changed.emit()

    def _advanced(self, run: Run, position: float, length: float) -> float:
        if self.playing:
            steps = max(track.run.history.count - 1 for track in self._tracks)
            seconds = min(_SECONDS, _LONGEST_STEP_SECONDS * max(steps, 1))
            passed = self._clock.restart() / 1000 * self.speed / seconds
            time = self._time_of(min(position, length)) + passed * self._time_of(length)
            return length if time >= self._time_of(length) else self._position_at(time)
        if self._steps_owed:
            # Past the current run's end, a pinned run that goes further sets the steps.
            at_its_end = self._index(
                run, position
            ) + self._steps_owed >= run.history.count or position > self._end_of(run)
            if run.verdict and at_its_end:
                run = max((track.run for track in self._tracks), key=self._end_of)
            finished, last_row = run.verdict is not None, run.history.count - 1
            wanted = max(self._index(run, position) + self._steps_owed, 0)
            self._steps_owed = 0 if finished else max(wanted - last_row, 0)
            return float(run.history.iterations[min(wanted, last_row)]) / self._steps_per_unit(run)
        return position

    def _index(self, run: Run, position: float) -> int:
        return run.history.index_at(position * self._steps_per_unit(run) * (1 + 1e-14))

    def _position_on(self, track: Track) -> CursorPosition:
        """Until the current run starts, it waits at its start while the pinned runs are shown whole."""
        run, finished = track.run, track.run.verdict is not None
        waiting = math.inf if track.number else 0.0
        index = self._index(run, waiting if self._position is None else self._position)
        return CursorPosition(track, index, self._steps_per_unit(run), finished)

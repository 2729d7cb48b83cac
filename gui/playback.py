"""The cursor that moves over a run's history while it grows."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from core.arrays import Floats
from core.run import Run

_SECONDS = 5.0
_LONGEST_STEP_SECONDS = 0.4
_LINGER = 8  # iterations; time runs evenly in log(1 + iteration / _LINGER)


@dataclass(frozen=True)
class Frame:
    run: Run
    index: int  # in the history

    @property
    def iteration(self) -> int:
        return int(self.run.history.iterations[self.index])

    @property
    def cost(self) -> float:
        return float(self.run.history.costs[self.index])

    @property
    def theta(self) -> Floats:
        """In the units of descent."""
        theta: Floats = self.run.history.thetas[self.index]
        return theta


class Playback(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.speed = 1.0
        self.playing = False
        self.ended = False  # the cursor has been to the end, so the verdict may be shown
        self._time = 0.0
        self._steps_owed = 0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def share(self) -> float:
        """How far playback has come, from 0 to 1."""
        length = self._length
        return self._time / length if length else float(self.ended)

    def load(self, run: Run | None) -> None:
        self.frame = Frame(run, 0) if run else None
        self.playing = self.ended = False
        self._time, self._steps_owed = 0.0, 0
        self._timer.stop()
        self.changed.emit()

    def play(self) -> None:
        if self.frame and self.ended and self.frame.index == self.frame.run.history.count - 1:
            self._time = 0.0
        self.playing, self.ended = True, False
        self._watch()

    def pause(self) -> None:
        self.playing = False
        self.changed.emit()

    def step(self, rows: int) -> None:
        """A step that has not been computed yet is taken as soon as it is."""
        self.playing = False
        self._steps_owed += rows
        self._watch()

    def seek(self, share: float) -> None:
        self.playing, self._steps_owed = False, 0
        self._time = share * self._length
        self._watch()

    def stop(self) -> None:
        self._timer.stop()

    @property
    def _length(self) -> float:
        return _time_of(self.frame.run.history.last_iteration) if self.frame else 0.0

    def _watch(self) -> None:
        self._clock.start()
        self._timer.start()
        self._tick()

    def _tick(self) -> None:
        if not self.frame:
            return
        run = self.frame.run
        complete = run.verdict is not None  # read first: the history may grow meanwhile
        last_row, length = run.history.count - 1, self._length
        if self.playing:
            seconds = min(_SECONDS, _LONGEST_STEP_SECONDS * max(last_row, 1))
            self._time = min(
                self._time + self._clock.restart() / 1000 * self.speed * length / seconds, length
            )
        index = run.history.index_at(_LINGER * math.expm1(self._time) * (1 + 1e-12))
        if self._steps_owed:
            wanted = max(index + self._steps_owed, 0)
            index = min(wanted, last_row)
            self._steps_owed = 0 if complete else wanted - index
            self._time = _time_of(run.history.iterations[index])
        self.frame = Frame(run, index)
        if complete and index == last_row:
            self.playing, self.ended = False, True
        if complete and not self.playing:
            self._timer.stop()
        self.changed.emit()


def _time_of(iteration: float) -> float:
    return math.log1p(iteration / _LINGER)

"""The one cursor that moves over the runs' histories while they grow."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QObject, QSignalBlocker, Qt, QTimer, Signal

from core.descent.run import Run
from core.support.language import tr
from core.teaching.basins import Basins, basins_of
from gui.state.frame import LEARNERS, CursorPosition, Frame, Track

_SECONDS = 5.0
_LONGEST_STEP_SECONDS = 0.4
_FRAME, _SLOW_FRAME = 16, 400  # milliseconds
_MANY_THETAS = 900  # in all the runs together
_LINGER = 8  # iterations; time runs evenly in log(1 + iteration / _LINGER)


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
        self.playing, self.ended, self._steps_owed = True, False, 0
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

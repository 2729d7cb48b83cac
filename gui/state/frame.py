"""What the views draw: each run, and where the cursor is on it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.descent.run import Run
from core.model.problem import Problem
from core.objective import Objective
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.teaching.basins import PLATEAU, Basins
from gui.look import theme

_QUICK_SHUFFLE = 20_000  # rows
LEARNERS = -1  # the number of the run that the learner's own code gave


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

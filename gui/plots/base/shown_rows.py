"""The rows whose h(x) a plot needs in every frame."""

from dataclasses import dataclass

import numpy as np

from core.model.design import Rows
from core.objective import Objective
from core.support.arrays import Floats
from gui.state.playback import CursorPosition
from gui.state.point_editor import MOST_POINTS

_SAMPLE = 300


@dataclass(frozen=True, eq=False)
class ShownRows:
    objective: Objective
    rows: Rows
    columns: Floats

    @classmethod
    def of(cls, objective: Objective, rows: Rows) -> "ShownRows":
        rows = rows.sample(_SAMPLE) if len(rows) > MOST_POINTS else rows
        return cls(objective, rows, objective.problem.shifted_columns(rows))

    @property
    def exact(self) -> Floats:
        return self.objective.problem.predict(self.objective.exact.shifted_theta, self.columns)

    @property
    def is_sample(self) -> bool:
        return len(self.rows) < len(self.objective.problem.rows)

    def stride(self, runs: int) -> int:
        """The gap between the points that a pinned run draws, so that ten cost no more than one."""
        return max(len(self.rows) * (runs - 1) // MOST_POINTS, 1)

    def at(self, position: CursorPosition) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled_theta = position.track.scaled_thetas(position.index, self.objective)
            return self.objective.problem.predict(self.objective.to_shifted(scaled_theta), self.columns)

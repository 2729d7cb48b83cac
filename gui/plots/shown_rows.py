"""The rows whose h(x) a plot needs in every frame."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.design import Rows
from core.language import tr
from core.objective import Objective
from gui.playback import Place
from gui.point_editor import MOST_POINTS


@dataclass(frozen=True, eq=False)
class ShownRows:
    objective: Objective
    rows: Rows
    columns: Floats

    @classmethod
    def of(cls, objective: Objective, rows: Rows) -> "ShownRows":
        rows = rows.sample(MOST_POINTS)
        return cls(objective, rows, objective.problem.shifted_columns(rows))

    @property
    def exact(self) -> Floats:
        return self.objective.problem.predict(self.objective.exact.shifted, self.columns)

    @property
    def remark(self) -> str:
        total = len(self.objective.problem.rows)
        return tr("{:,} random rows of {:,}", len(self.rows), total) if len(self.rows) < total else ""

    def at(self, place: Place) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            theta = place.track.thetas(place.index, self.objective)
            return self.objective.problem.predict(self.objective.shifted(theta), self.columns)


def point_stride(points: int, runs: int) -> int:
    """A pinned run draws only every so many of the points, so that ten of them cost no more than one."""
    return max(points * (runs - 1) // MOST_POINTS, 1)

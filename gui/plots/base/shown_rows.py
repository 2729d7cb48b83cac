"""The rows whose h(x) a plot needs in every frame."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from core.model.design import Rows
from core.model.problem import Problem
from core.objective import Objective
from core.support.arrays import Floats
from gui.state.frame import CursorPosition
from gui.state.point_editor import MOST_POINTS

_SAMPLE = 300


@dataclass(frozen=True, eq=False)
class ShownRows:
    objective: Objective
    rows: Rows
    columns: Floats
    _other_columns: WeakKeyDictionary[Problem, Floats] = field(default_factory=WeakKeyDictionary)

    @classmethod
    def of(cls, objective: Objective, rows: Rows) -> "ShownRows":
        rows = rows.sample(_SAMPLE) if len(rows) > MOST_POINTS else rows
        return cls(objective, rows, objective.problem.shifted_columns(rows))

    @property
    def exact(self) -> Floats:
        return self.objective.problem.predict(self.objective.exact.shifted_theta, self.columns)

    @property
    def across(self) -> Floats:
        return self.rows.inputs[self.objective.problem.design.across]

    @property
    def is_sample(self) -> bool:
        return len(self.rows) < len(self.objective.problem.rows)

    def stride(self, runs: int) -> int:
        """The gap between the points that a pinned run draws, so that ten cost no more than one."""
        return max(len(self.rows) * (runs - 1) // MOST_POINTS, 1)

    def at(self, position: CursorPosition) -> Floats:
        """h(x) for a run that `can_predict` accepts, whatever its terms."""
        own = position.run.plan.objective
        with np.errstate(over="ignore", invalid="ignore"):
            shifted_theta = own.to_shifted(position.run.history.thetas[position.index])
            return own.problem.predict(shifted_theta, self._columns_of(own.problem))

    def _columns_of(self, problem: Problem) -> Floats:
        if problem is self.objective.problem:
            return self.columns
        if problem not in self._other_columns:
            places = problem.design.inputs_from(self.objective.problem.design) or ()
            rows = Rows.without_target([self.rows.inputs[j] for j in places])
            self._other_columns[problem] = problem.shifted_columns(rows)
        return self._other_columns[problem]


def can_predict(pinned: Problem, current: Problem) -> bool:
    """Whether a pinned model predicts the same thing, from features that the current one has."""
    return pinned.has_target_of(current) and pinned.design.inputs_from(current.design) is not None

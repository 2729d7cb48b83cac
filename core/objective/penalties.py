"""The penalty on the size of θ. Like the losses, it is added up before any division by the number of rows."""

from dataclasses import dataclass

import numpy as np

from core.model.problem import Problem
from core.support.arrays import Floats, frozen


@dataclass(frozen=True, eq=False)
class Ridge:
    """The penalty ½ Σ λj θj², for the scaled θ."""

    strengths: Floats  # each λj: 0 for the intercept

    @classmethod
    def of(cls, problem: Problem, strength: float) -> "Ridge":
        strengths = np.zeros(problem.parameter_count)
        strengths[problem.slopes] = strength
        return cls(frozen(strengths))

    def values(self, scaled_thetas: Floats) -> Floats:
        values: Floats = np.square(scaled_thetas) @ self.strengths / 2
        return values

    def gradient(self, scaled_theta: Floats) -> Floats:
        return self.strengths * scaled_theta

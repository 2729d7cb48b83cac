"""The penalty on the size of θ. Like the losses, it is added up before any division by the number of rows."""

from dataclasses import dataclass

import numpy as np

from core.model.problem import Problem
from core.settings import Cost
from core.support.arrays import Floats, frozen


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σ (½ ridge θj² + pull |θj|). Both are 0 for the intercept."""

    ridge: Floats
    pull: Floats  # half of lasso's λ, as the sum of squares is halved too

    @classmethod
    def of(cls, problem: Problem, options: Cost) -> "Penalty":
        """For the scaled θ."""
        is_slope = np.zeros(problem.parameter_count)
        is_slope[problem.slopes] = 1
        return cls(frozen(is_slope * float(options.ridge)), frozen(is_slope * float(options.lasso) / 2))

    def unscaled(self, spread: Floats) -> "Penalty":
        """The same, for the shifted θ."""
        return Penalty(self.ridge * spread**2, self.pull * spread)

    def values(self, thetas: Floats) -> Floats:
        values: Floats = np.square(thetas) @ self.ridge / 2 + self.lasso_values(thetas)
        return values

    def lasso_values(self, thetas: Floats) -> Floats:
        values: Floats = np.abs(thetas) @ self.pull
        return values

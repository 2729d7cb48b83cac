"""The cost J(θ) in the units that descent runs in: a loss over the rows, and a penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.least_squares.exact import Exact
from core.losses import Loss
from core.model.design import Rows
from core.model.problem import Problem
from core.objective.penalties import Ridge
from core.objective.quadratic import QuadraticForm, half_squares
from core.objective.scaling import Scaling
from core.settings import Cost
from core.support.arrays import Floats, Real


@dataclass(frozen=True, eq=False)
class Objective:
    """J for any loss, from the rows. Where a method takes `scaled_thetas`, that is one θ, or one to a row."""

    problem: Problem
    options: Cost
    scaling: Scaling
    loss: Loss
    penalty: Ridge
    bound: QuadraticForm  # J curves nowhere more steeply than this
    exact: Exact  # the reference solution
    minimiser: Floats  # the same, scaled
    minimum: float
    metric: Floats  # takes θ − minimiser to standardised units, ignoring the null space

    @property
    def quadratic(self) -> QuadraticForm | None:
        """J itself, if it is a quadratic form. Counts of steps, ellipses and statistics need that."""
        return None

    @property
    def evaluation_work(self) -> int:
        """About how many multiplications J takes."""
        return len(self.problem.rows) * (self.problem.parameter_count + 10)

    @property
    def weight(self) -> float:
        return self.options.weight(len(self.problem.rows))

    @property
    def ridge(self) -> float:
        return float(self.options.ridge)  # any choice has been made by now

    @property
    def penalised_loss(self) -> Cost:
        """The options, less those that do not move the minimum."""
        return replace(self.options, cost="mean", scale=self.options.scale if self.ridge else "none")

    @property
    def is_ordinary(self) -> bool:
        """Whether it is least squares with no penalty, for which the classical statistics hold."""
        return self.quadratic is not None and not self.ridge

    @property
    def curvatures(self) -> Floats:
        return self.bound.curvatures

    @property
    def alpha_limit(self) -> float:
        return 2 / float(self.curvatures[0])

    @property
    def fastest_alpha(self) -> float:
        return 2 / float(self.curvatures[0] + self.curvatures[-1])

    @property
    def is_scaled(self) -> bool:
        return self.options.scale != "none"

    @property
    def has_holdout(self) -> bool:
        return len(self.problem.held_rows) > 0

    def cost(self, scaled_theta: Floats) -> float:
        return float(self.costs(scaled_theta))

    def costs(self, scaled_thetas: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.weight * (
                self._losses(self.problem.rows, scaled_thetas) + self.penalty.values(scaled_thetas)
            )

    def holdout_costs(self, scaled_thetas: Floats) -> Floats:
        """The cost on the held-out rows, which has no penalty."""
        rows = self.problem.held_rows
        with np.errstate(over="ignore", invalid="ignore"):
            return self.options.weight(len(rows)) * self._losses(rows, scaled_thetas)

    def gradient(self, scaled_theta: Floats) -> Floats:
        total = self.penalty.gradient(scaled_theta)
        with np.errstate(over="ignore", invalid="ignore"):
            for x, y, w in self._blocks(self.problem.rows):
                total += x @ (w * self.loss.derivative(scaled_theta @ x, y))
            return self.weight * total

    def distance(self, scaled_theta: Floats) -> float:
        """The largest error in any θj, in standardised units."""
        return float(np.abs(self.metric @ (scaled_theta - self.minimiser)).max())

    def to_shifted(self, scaled_theta: Floats) -> Floats:
        """θ in the shifted units that predictions are made in; see Problem."""
        shift = self.problem.factor.shift
        with np.errstate(over="ignore", invalid="ignore"):
            converted = scaled_theta / self.scaling.spread
            converted[0] += (
                converted @ (self.problem.design.in_model(shift) - self.scaling.centre) - shift[-1]
            )
        return converted

    def _losses(self, rows: Rows, scaled_thetas: Floats) -> Floats:
        sums = (np.sum(w * self.loss.value(scaled_thetas @ x, y), axis=-1) for x, y, w in self._blocks(rows))
        total: Floats = sum(sums, np.zeros(scaled_thetas.shape[:-1]))
        return total

    def _blocks(self, rows: Rows) -> Iterator[tuple[Floats, Floats, Real]]:
        """The scaled terms, one to a row of the array, with y and the weights."""
        design, scaling = self.problem.design, self.scaling
        for span, columns in design.column_blocks(rows):
            x = (design.in_model(columns) - scaling.centre[:, None]) / scaling.spread[:, None]
            yield x, columns[-1], 1.0 if rows.weights is None else rows.weights[span]


@dataclass(frozen=True, eq=False)
class LeastSquares(Objective):
    """The squared loss, whose bound is J itself, so that nothing needs the rows."""

    holdout_system: Floats | None

    @property
    def quadratic(self) -> QuadraticForm:
        return self.bound

    @property
    def evaluation_work(self) -> int:
        return self.problem.parameter_count**2

    def costs(self, scaled_thetas: Floats) -> Floats:
        return half_squares(self.bound.system, scaled_thetas)

    def holdout_costs(self, scaled_thetas: Floats) -> Floats:
        assert self.holdout_system is not None
        return half_squares(self.holdout_system, scaled_thetas)

    def gradient(self, scaled_theta: Floats) -> Floats:
        return self.bound.gradient(scaled_theta)

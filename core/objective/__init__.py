"""The cost J(θ) in the units that descent runs in: a loss over the rows, and a penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.least_squares.exact import Exact
from core.losses import Loss
from core.model.design import Rows
from core.model.problem import Problem
from core.objective.penalties import Penalty
from core.objective.quadratic import QuadraticForm, half_squares
from core.objective.row_cost import Block, RowCost, shifted_blocks, weighted
from core.objective.scaling import Scaling
from core.settings import Cost
from core.support.arrays import Floats
from core.support.parallel import in_parts

_REMEMBERED = 16  # costs


@dataclass(frozen=True, eq=False)
class Objective:
    """J for any loss, from the rows. Where a method takes `scaled_thetas`, that is one θ, or one to a row."""

    problem: Problem
    options: Cost  # with every automatic value chosen
    scaling: Scaling
    loss: Loss
    penalty: Penalty
    weight: float  # what the sum over the rows is multiplied by
    bound: QuadraticForm  # J curves nowhere more steeply than this
    exact: Exact  # the reference solution
    minimiser: Floats  # the same, scaled
    minimum: float
    metric: Floats  # takes θ − minimiser to standardised units, ignoring the null space
    curvatures: Floats  # at the minimum, largest first, without the flat directions
    row_cost: RowCost | None = None  # unless the triangular factor serves
    has_minimum: bool = True  # if not, the minimiser is only a point far along the way down
    rough_start: Floats | None = None  # scaled, and within reach of the minimum
    _known: dict[bytes, float] = field(default_factory=dict, init=False, repr=False)

    @property
    def quadratic(self) -> QuadraticForm | None:
        """J itself, if it is a quadratic form. Counts of steps, ellipses and statistics need that."""
        return None

    @property
    def evaluation_work(self) -> int:
        """About how many multiplications J takes."""
        return len(self.problem.rows) * (self.problem.parameter_count + 10)

    @property
    def ridge(self) -> float:
        return float(self.options.ridge)

    @property
    def lasso(self) -> float:
        return float(self.options.lasso)

    @property
    def delta(self) -> float:
        return self.options.delta or 0.0

    @property
    def is_penalised(self) -> bool:
        return bool(self.ridge or self.lasso)

    @property
    def minimum_settings(self) -> Cost:
        """The options, less those that do not move the minimum."""
        return replace(self.options, cost="mean", scale=self.options.scale if self.is_penalised else "none")

    @property
    def is_ordinary(self) -> bool:
        """Whether it is least squares with no penalty, for which the classical statistics hold."""
        return self.loss.is_quadratic and not self.is_penalised

    @property
    def alpha_limit(self) -> float:
        """Where batch descent diverges. Without a quadratic form, it is only a safe bound."""
        return 2 / float(self.bound.curvatures[0])

    @property
    def fastest_alpha(self) -> float:
        return 2 / float(self.bound.curvatures[0] + self.curvatures[-1])

    @cached_property
    def metric_of_directions(self) -> Floats:
        """Each of the bound's eigenvectors in standardised units, one to a row."""
        return self.bound.directions @ self.metric.T

    @property
    def is_scaled(self) -> bool:
        return self.options.scale != "none"

    @property
    def has_holdout(self) -> bool:
        return len(self.problem.held_rows) > 0

    def cost(self, scaled_theta: Floats) -> float:
        """The last few are remembered, as the start's is asked for again and again."""
        if (cost := self._known.get(key := scaled_theta.tobytes())) is None:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            cost = self._known[key] = float(self.costs(scaled_theta))
        return cost

    def costs(self, scaled_thetas: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            losses = self._losses(self.problem.rows, scaled_thetas)
            return self.weight * (losses + self.penalty.values(scaled_thetas))

    def holdout_costs(self, scaled_thetas: Floats, most_rows: int | None = None) -> Floats:
        """The cost on the held-out rows, or estimated from so many of them. It has no penalty."""
        rows = self.problem.held_rows
        sample = rows.sample(most_rows or len(rows)).standing_for(len(rows))
        return self.options.weight(len(rows)) * self._losses(sample, scaled_thetas)

    def gradient(self, scaled_theta: Floats) -> Floats:
        """Of all but the lasso's penalty, which has none at 0."""
        total, theta = np.zeros_like(scaled_theta), self.to_shifted(scaled_theta)
        with np.errstate(over="ignore", invalid="ignore"):
            for x, y, weights in self._blocks(self.problem.rows):
                total += x @ weighted(self.loss.derivative(theta @ x, y, self.delta), weights)
            total = (total + total[0] * self._offsets) / self.scaling.spread
            return np.asarray(self.weight * (total + self.penalty.ridge * scaled_theta))

    def sketch(self, most_rows: int) -> "Objective":
        """The same J, estimated from a sample if it needs more rows than that."""
        rows = self.problem.rows
        if not self.row_cost or len(rows) <= most_rows:
            return self
        return replace(
            self, problem=replace(self.problem, rows=rows.sample(most_rows).standing_for(len(rows)))
        )

    def nearest_minimiser(self, scaled_theta: Floats) -> Floats:
        """Where descent from there ends, as it never moves along a flat direction."""
        away, directions = scaled_theta - self.minimiser, self.bound.directions
        return self.minimiser + (away - directions @ away @ directions if len(directions) < len(away) else 0)

    def distance(self, scaled_theta: Floats) -> float:
        """The largest error in any θj, in standardised units."""
        return float(np.abs(self.metric @ (scaled_theta - self.minimiser)).max())

    def to_shifted(self, scaled_thetas: Floats) -> Floats:
        """θ in the shifted units that predictions are made in; see Problem."""
        with np.errstate(over="ignore", invalid="ignore"):
            converted = scaled_thetas / self.scaling.spread
            converted[..., 0] += converted @ self._offsets - self.problem.factor.shift[-1]
        return converted

    def from_shifted(self, shifted_thetas: Floats) -> Floats:
        scaled = shifted_thetas * self.scaling.spread
        scaled[..., 0] += self.problem.factor.shift[-1] - shifted_thetas @ self._offsets
        return scaled

    @property
    def _offsets(self) -> Floats:
        return self.problem.design.in_model(self.problem.factor.shift) - self.scaling.centre

    def _losses(self, rows: Rows, scaled_thetas: Floats) -> Floats:
        thetas = self.to_shifted(scaled_thetas)

        def total(part: slice) -> Floats:
            sums = np.zeros(thetas.shape[:-1])
            with np.errstate(over="ignore", invalid="ignore"):
                for x, y, weights in self._blocks(rows[part]):
                    sums += weighted(self.loss.value(thetas @ x, y, self.delta), weights).sum(axis=-1)
            return sums

        return np.asarray(np.sum(in_parts(total, len(rows), thetas.shape[-1]), axis=0))

    def _blocks(self, rows: Rows) -> Iterator[Block]:
        return shifted_blocks(self.problem, rows)


@dataclass(frozen=True, eq=False)
class LeastSquares(Objective):
    """The squared loss, whose bound is J itself but for any lasso, so that nothing needs the rows."""

    holdout_system: Floats | None = None

    @property
    def quadratic(self) -> QuadraticForm | None:
        return None if self.lasso else self.bound

    @property
    def evaluation_work(self) -> int:
        return self.problem.parameter_count**2

    def costs(self, scaled_thetas: Floats) -> Floats:
        costs = half_squares(self.bound.system, scaled_thetas)
        return costs + self.weight * self.penalty.lasso_values(scaled_thetas) if self.lasso else costs

    def holdout_costs(self, scaled_thetas: Floats, most_rows: int | None = None) -> Floats:
        assert self.holdout_system is not None
        return half_squares(self.holdout_system, scaled_thetas)

    def gradient(self, scaled_theta: Floats) -> Floats:
        return self.bound.gradient(scaled_theta)

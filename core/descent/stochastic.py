"""The rows as descent visits them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.objective import Objective
from core.objective.row_cost import weighted
from core.support.arrays import Floats, frozen
from core.support.memory import require
from core.support.messages import Message
from core.support.parallel import in_parts
from core.support.progress import Progress

_WILD_WEIGHT = 5  # times the mean


@dataclass(frozen=True, eq=False)
class PackedRows:
    values: Floats  # [x, y] and any weight side by side, scaled
    size: int  # of x
    largest: float  # the largest w ‖x‖², with the row's share of any ridge penalty
    is_estimate: bool = False  # then the values are in other units, and only `largest` holds

    @cached_property
    def by_row(self) -> Floats:
        """So that a stochastic step touches one stretch of memory."""
        return frozen(np.ascontiguousarray(self.values))

    @cached_property
    def by_column(self) -> Floats:
        """The transpose, on which a batch step can use the processor's vectors."""
        return frozen(np.ascontiguousarray(self.values.T))

    @property
    def x(self) -> Floats:
        return self.values[:, : self.size]

    @property
    def y(self) -> Floats:
        return self.values[:, self.size]

    @property
    def weights(self) -> Floats:
        return (
            self.values[:, -1]
            if self.values.shape[1] > self.size + 1
            else np.broadcast_to(1.0, len(self.values))
        )


def pack_rows(objective: Objective, by_row: bool, progress: Progress) -> PackedRows:
    """Laid out in the order that will be needed first."""
    from core.descent.kernels import pack  # numba is slow to import

    problem, scaling = objective.problem, objective.scaling
    require(8 * len(problem.rows) * (problem.parameter_count + 2))
    size, weights = problem.parameter_count, problem.rows.weights
    values = np.empty((len(problem.rows), size + 1 + (weights is not None)), order="C" if by_row else "F")
    if weights is not None:
        values[:, -1] = weights

    def fill(part: slice) -> float:
        largest, own = 0.0, values[part]
        for span, columns in problem.design.column_blocks(problem.rows[part]):
            progress.report(Message("Laying out the rows"), span.start / len(own))
            if by_row:
                largest = max(
                    largest, pack(columns[-1 - size :], scaling.centre, 1 / scaling.spread, own[span])
                )
                continue
            x = own[span].T[:size]
            np.subtract(problem.design.in_model(columns), scaling.centre[:, None], out=x)
            x *= 1 / scaling.spread[:, None]
            own[span, size] = columns[-1]
            lengths = weighted(np.einsum("ij,ij->j", x, x), None if weights is None else own[span, -1])
            largest = max(largest, float(lengths.max()))
        return largest

    largest = max(in_parts(fill, len(values), size))
    return PackedRows(frozen(values), size, (largest + objective.ridge / len(values)) or 1.0)


@dataclass(frozen=True, eq=False)
class Batches:
    objective: Objective
    packed: PackedRows
    size: int

    @property
    def per_epoch(self) -> int:
        return -(-len(self.packed.values) // self.size)

    @property
    def averaged(self) -> bool:
        return self.objective.options.cost == "mean"

    @property
    def gain(self) -> float:
        """The ratio, on average, of a batch's gradient to J's."""
        return 1.0 if self.averaged else self.size / len(self.packed.values)

    @property
    def short(self) -> int:
        """The number of rows in an epoch's last batch, or 0 if it is full."""
        return len(self.packed.values) % self.size

    @property
    def shrinkage(self) -> Floats:
        """One row's share of the ridge penalty on each θj."""
        return self.objective.penalty.ridge / len(self.packed.values)

    @property
    def noise(self) -> float:
        """The usual size of a component of a batch's gradient at the minimum."""
        objective, rows = self.objective, len(self.packed.values)
        row_squares = (
            float(objective.bound.curvatures.sum())
            / objective.weight
            / rows
            / objective.problem.parameter_count
        )
        one_row = self._usual_error * math.sqrt(row_squares / objective.loss.curvature_bound)
        return one_row * math.sqrt(self.size) / (self.size if self.averaged else 1)

    def has_wild_rows(self) -> bool:
        """Whether some term or residual lies much further out than normal data would put it."""
        objective, problem, rows = self.objective, self.objective.problem, len(self.packed.values)
        factor = problem.factor
        if objective.loss.classifies:  # the few rows on the wrong side give most of the gradient
            return True
        if problem.rows.weights is not None and problem.rows.weights.max() > _WILD_WEIGHT:
            return True
        centre = factor.mean if problem.design.intercept else 0.0
        reach = np.maximum(factor.high - centre, centre - factor.low)[1:-1]
        usual = math.sqrt(4 * math.log(rows))  # the largest z of m normal draws is about √(2 ln m)
        if (reach > usual * problem.standard_deviations[:-1])[~factor.constant[1:-1]].any():
            return True
        return objective.loss.is_quadratic and 0 < usual * self._usual_error < self._worst_error(
            objective.minimiser
        )

    def largest_gradient(self, scaled_theta: Floats) -> float:
        """A bound on any one row's part in a batch's gradient."""
        return (
            self._worst_error(scaled_theta)
            * math.sqrt(self.packed.largest)
            / (self.size if self.averaged else 1)
        )

    @property
    def _usual_error(self) -> float:
        """The usual size of the loss's derivative at the minimum."""
        objective = self.objective
        if objective.loss.classifies:
            return 0.5
        return min(math.sqrt(objective.exact.squares / len(self.packed.values)), objective.delta or math.inf)

    def _worst_error(self, scaled_theta: Floats) -> float:
        """The largest of the loss's derivatives, times √w."""
        packed = self.packed
        if not self.objective.loss.is_quadratic:
            return (self.objective.delta or 1.0) * math.sqrt(packed.weights.max())
        slopes = packed.x @ scaled_theta - packed.y
        return float(np.abs(self.objective.problem.rows.weigh(slopes)).max())

    def sharpest(self, steepest: float) -> float:
        """The curvature that a batch can expect at worst: from one largest row's, to the whole data's."""
        one_row = self.packed.largest * (1 if self.objective.ridge else self.objective.loss.curvature_bound)
        return one_row / (self.size if self.averaged else 1) + steepest * (1 - 1 / self.size)

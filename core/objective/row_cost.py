"""A cost that needs every row, with its gradient and Hessian, for the shifted θ and before any mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.losses import Loss
from core.model.design import Rows
from core.model.problem import Problem
from core.objective.penalties import Penalty
from core.support.arrays import Floats, Real
from core.support.messages import Message
from core.support.parallel import in_parts
from core.support.progress import Progress

Block = tuple[Floats, Floats, Real]  # the terms, one to a row of the array; y; and the weights or None

_ILL_CONDITIONED = 1e4
_FACTORS, _MANY_ROWS = 64, 1_000


@dataclass(frozen=True, eq=False)
class Evaluation:
    cost: float
    gradient: Floats  # without lasso's part
    hessian: Floats
    whitened: Floats  # the Hessian in coordinates in which that of least squares is the identity


@dataclass(frozen=True, eq=False)
class RowCost:
    problem: Problem
    rows: Rows
    loss: Loss
    delta: float
    penalty: Penalty
    whitener: Floats
    condition: float

    @property
    def unit(self) -> float:
        """A change in θᵀx that matters."""
        return min(self.delta, self.problem.standard_deviations[-1] or np.inf) if self.loss.tuning else 1.0

    def size(self, change: Floats) -> float:
        """The root mean square of what a change in θ does to θᵀx, in units that matter."""
        return float(
            np.linalg.norm(self.problem.r[:, :-1] @ change) / np.sqrt(len(self.problem.rows)) / self.unit
        )

    def on(self, rows: Rows) -> "RowCost":
        """The same cost, estimated from some of its rows."""
        return self if rows is self.rows else replace(self, rows=rows.standing_for(len(self.rows)))

    def blocks(self, part: slice = slice(None)) -> Iterator[Block]:
        return shifted_blocks(self.problem, self.rows[part])

    def at(self, theta: Floats, damping: float, progress: Progress) -> Evaluation:
        """Damping moves each row's curvature that share of the way to its majoriser's."""

        def sums(part: slice) -> tuple[float, Floats, Floats]:
            cost, gradient, hessian = 0.0, np.zeros_like(theta), np.zeros((self._hessian_size,) * 2)
            with np.errstate(over="ignore", invalid="ignore"):
                for x, y, weights in self.blocks(part):
                    progress.report(Message("Finding the minimum"))
                    z = theta @ x
                    total, slopes, curvatures = _block_sums(self.loss, self.delta, z, y, weights)
                    if damping:
                        curvatures += damping * (self.loss.majoriser(z, y, self.delta) - curvatures)
                    cost += total
                    gradient += x @ slopes
                    hessian += self._hessian(x, weighted(curvatures, weights))
            return cost, gradient, hessian

        parts = in_parts(sums, len(self.rows), len(theta))
        cost, gradient, hessian = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        ridge, whitener = self.penalty.ridge, self.whitener
        whitened = (
            hessian if self._is_delicate else whitener.T @ hessian @ whitener
        ) + whitener.T * ridge @ whitener
        with np.errstate(over="ignore", invalid="ignore"):
            return Evaluation(
                float(cost + self.penalty.values(theta)),
                gradient + ridge * theta,
                hessian if self._is_delicate else hessian + np.diag(ridge),
                whitened,
            )

    @cached_property
    def _is_delicate(self) -> bool:
        """Whether XᵀX would lose so many digits that the terms must be whitened first."""
        return self.condition > _ILL_CONDITIONED and not self.penalty.pull.any()

    @property
    def _hessian_size(self) -> int:
        return int(self.whitener.shape[self._is_delicate])

    def _hessian(self, x: Floats, curvatures: Floats) -> Floats:
        x = self.whitener.T @ x if self._is_delicate else x
        if not self.loss.is_convex:
            return np.asarray((x * curvatures) @ x.T)
        x *= np.sqrt(curvatures)  # a product with its own transpose takes half the time
        return np.asarray(x @ x.T)


def shifted_blocks(problem: Problem, rows: Rows) -> Iterator[Block]:
    """Each is overwritten by the next."""
    design = problem.design
    for span, columns in design.column_blocks(rows, problem.factor.shift):
        yield design.in_model(columns), columns[-1], None if rows.weights is None else rows.weights[span]


def _block_sums(
    loss: Loss, delta: float, z: Floats, y: Floats, weights: Floats | None
) -> tuple[float, Floats, Floats]:
    """A block's cost and its rows' derivatives, both weighted, and their curvatures."""
    if loss.classifies and weights is None and len(z) > _MANY_ROWS:
        return _logistic_sums(z, y)
    total = float(weighted(loss.value(z, y, delta), weights).sum())
    return total, weighted(loss.derivative(z, y, delta), weights), loss.curvature(z, y, delta)


def _logistic_sums(z: Floats, y: Floats) -> tuple[float, Floats, Floats]:
    """With one exponential for each row, and one logarithm for the product of many rows' terms."""
    odds = np.exp(-np.abs(z))
    factors, whole = 1 + odds, len(z) - len(z) % _FACTORS
    logs = np.log(factors[:whole].reshape(_FACTORS, -1).prod(axis=0)).sum() + np.log1p(odds[whole:]).sum()
    likelier = np.reciprocal(factors, out=factors)
    odds *= likelier
    wrong = ~np.signbit(z) - y  # 1 or −1 where the likelier class is the wrong one
    slopes = wrong - np.copysign(odds, z)
    return float(logs + wrong @ z), slopes, odds * likelier


def weighted(values: Floats, weights: Floats | None) -> Floats:
    return values if weights is None else values * weights

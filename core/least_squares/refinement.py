"""Iterative refinement of the least-squares answer, with the gradient in double-double."""

import numpy as np

from core.model.design import Rows
from core.model.problem import Problem
from core.model.terms import Factor
from core.support.algebra import triangle
from core.support.arrays import MACHINE_EPSILON, Floats
from core.support.double_double import DoubleDouble
from core.support.messages import Message
from core.support.progress import Progress

_MOST_PASSES = 10
_NEGLIGIBLE = 1e-22  # of the whole, so that a coefficient a million times smaller keeps its digits


def refine(
    problem: Problem, start: Floats, whitener: Floats, penalty: Floats, condition: float, progress: Progress
) -> tuple[DoubleDouble, float]:
    """The shifted coordinates, and the least sum of squares with its penalty."""
    shifted_theta, weights = DoubleDouble.of(start), DoubleDouble.of(penalty) * DoubleDouble.of(penalty)
    sizes = np.linalg.norm(problem.r, axis=0)
    for _ in range(_MOST_PASSES):
        descent, squares = _residual_sums(problem, shifted_theta, progress)
        squares += float(np.sum((penalty * shifted_theta.high) ** 2))
        whitened = (descent - weights * shifted_theta).high @ whitener
        correction = whitener @ whitened
        shifted_theta = shifted_theta + DoubleDouble.of(correction)
        # A correction is itself right to about condition × ε.
        if np.linalg.norm(correction * sizes[:-1]) * condition * MACHINE_EPSILON <= _NEGLIGIBLE * sizes[-1]:
            break
    return shifted_theta, max(squares - float(whitened @ whitened), 0.0)


def sharpen(problem: Problem, whitener: Floats) -> Floats:
    """A better W for the standard errors. X W is nearly orthonormal, so factoring it loses nothing."""
    x = _shifted_columns(problem, problem.rows)[-1 - problem.parameter_count : -1]
    whitened = np.array([(x * DoubleDouble.of(column[:, None])).total().high for column in whitener.T])
    sharpened: Floats = whitener @ np.linalg.inv(triangle(whitened.T))
    return sharpened


def _residual_sums(
    problem: Problem, shifted_theta: DoubleDouble, progress: Progress
) -> tuple[DoubleDouble, float]:
    """Xᵀ(y − Xφ) and ‖y − Xφ‖²."""
    descent, squares = DoubleDouble.of(np.zeros(problem.parameter_count)), 0.0
    for span, block in problem.design.blocks(problem.rows):
        progress.report(Message("Refining the exact answer"), span.start / len(problem.rows))
        columns = _shifted_columns(problem, block)
        x = columns[-1 - problem.parameter_count : -1]
        residuals = columns[-1] - (x * shifted_theta[:, None]).total()
        descent = descent + (x * residuals).transposed().total()
        squares += float(residuals.high @ residuals.high)
    return descent, squares


def _shifted_columns(problem: Problem, rows: Rows) -> DoubleDouble:
    columns = DoubleDouble.of(problem.design.columns(rows))
    known: dict[Factor, DoubleDouble] = {}
    for j, term in enumerate(problem.design.terms, start=1):
        precise = term.precisely(rows.inputs, known)
        columns.high[j], columns.low[j] = precise.high, precise.low
    columns = columns - DoubleDouble.of(problem.factor.shift[:, None])
    return columns if rows.weights is None else columns * DoubleDouble.of(rows.weigh(np.ones(len(rows))))

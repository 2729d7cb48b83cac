"""Iterative refinement of the least-squares answer, with the gradient in double-double."""

import numpy as np

from core.arrays import EPSILON, Floats
from core.design import Rows
from core.factor import triangle
from core.language import tr
from core.problem import Problem
from core.progress import Progress
from core.wide import Wide

_MOST_PASSES = 10
_NEGLIGIBLE = 1e-22  # of the whole, so that a coefficient a million times smaller keeps its digits


def refine(
    problem: Problem, start: Floats, whitener: Floats, penalty: Floats, condition: float, progress: Progress
) -> tuple[Wide, float]:
    """The shifted coordinates, and the least sum of squares with its penalty."""
    shifted, weights = Wide.of(start), Wide.of(penalty) * Wide.of(penalty)
    sizes = np.linalg.norm(problem.r, axis=0)
    for _ in range(_MOST_PASSES):
        descent, squares = _residual_sums(problem, shifted, progress)
        squares += float(np.sum((penalty * shifted.high) ** 2))
        whitened = (descent - weights * shifted).high @ whitener
        correction = whitener @ whitened
        shifted = shifted + Wide.of(correction)
        # A correction is itself right to about condition × ε.
        if np.linalg.norm(correction * sizes[:-1]) * condition * EPSILON <= _NEGLIGIBLE * sizes[-1]:
            break
    return shifted, max(squares - float(whitened @ whitened), 0.0)


def sharpen(problem: Problem, whitener: Floats) -> Floats:
    """A better W for the standard errors. X W is nearly orthonormal, so factoring it loses nothing."""
    x = _shifted_columns(problem, problem.rows)[-1 - problem.size : -1]
    whitened = np.array([(x * Wide.of(column[:, None])).total().high for column in whitener.T])
    sharpened: Floats = whitener @ np.linalg.inv(triangle(whitened.T))
    return sharpened


def _residual_sums(problem: Problem, shifted: Wide, progress: Progress) -> tuple[Wide, float]:
    """Xᵀ(y − Xφ) and ‖y − Xφ‖²."""
    descent, squares = Wide.of(np.zeros(problem.size)), 0.0
    for span, block in problem.design.blocks(problem.rows):
        progress.report(tr("Refining the exact answer"), span.start / len(problem.rows))
        columns = _shifted_columns(problem, block)
        x = columns[-1 - problem.size : -1]
        residuals = columns[-1] - (x * shifted[:, None]).total()
        descent = descent + (x * residuals).transposed().total()
        squares += float(residuals.high @ residuals.high)
    return descent, squares


def _shifted_columns(problem: Problem, rows: Rows) -> Wide:
    columns = Wide.of(problem.design.columns(rows))
    for j, term in enumerate(problem.design.terms, start=1):
        if term.power > 1:  # each power follows the one below it
            power = columns[j - 1] * Wide.of(rows.inputs[term.feature])
            columns.high[j], columns.low[j] = power.high, power.low
    return columns - Wide.of(problem.factor.shift[:, None])

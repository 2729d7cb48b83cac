"""What the residuals of the exact fit say about single rows."""

from dataclasses import dataclass

import numpy as np

from core.inference.statistics import leverages, residual_sd
from core.objective import Objective
from core.support.arrays import Floats, Ints
from core.support.messages import Message
from core.support.progress import Progress

_MOST_INFLUENTIAL = 10
_QUANTILES = 1_000
_ALL_LEVERAGE = 1 - 1e-9  # such a row is fitted exactly, whatever its y


@dataclass(frozen=True, eq=False)
class Influence:
    """The rows that sway the fit most, and the residuals' quantiles. All are empty if it has no noise."""

    rows: Ints  # in the table, the most influential first
    cooks_distance: Floats
    leverage: Floats
    residual: Floats
    normal_quantiles: Floats
    residual_quantiles: Floats  # studentised


def measure_influence(objective: Objective, progress: Progress) -> Influence:
    from scipy import special  # slow to import

    problem, sd = objective.problem, residual_sd(objective)
    rows = problem.rows if sd > 0 else problem.rows[:0]
    residual, leverage = np.empty(len(rows)), np.empty(len(rows))
    for span, block in problem.design.blocks(rows):
        progress.report(Message("Measuring each row's influence"), span.start / len(rows))
        columns = problem.shifted_columns(block)
        residual[span] = (block.y - problem.factor.shift[-1]) - objective.exact.shifted_theta @ columns
        leverage[span] = leverages(objective, columns)

    measured = np.flatnonzero(leverage < _ALL_LEVERAGE)
    residual, leverage = residual[measured], leverage[measured]
    studentised = residual / (sd * np.sqrt(1 - leverage))
    cooks = studentised**2 * leverage / (1 - leverage) / max(objective.exact.rank, 1)
    top = (
        np.argpartition(-cooks, _MOST_INFLUENTIAL)[:_MOST_INFLUENTIAL]
        if len(cooks) > _MOST_INFLUENTIAL
        else np.arange(len(cooks))
    )
    top = top[np.argsort(-cooks[top], kind="stable")]
    ranks = _ranks(len(measured))
    return Influence(
        rows.index[measured[top]], cooks[top], leverage[top], residual[top],
        special.ndtri((ranks + 1) / (len(measured) + 1)), np.sort(studentised)[ranks],
    )  # fmt: skip


def _ranks(rows: int) -> Ints:
    """Every rank, or for many rows a selection that keeps the tails, where the interest lies."""
    if rows <= _QUANTILES:
        return np.arange(rows)
    lower = np.geomspace(1, rows / 2, _QUANTILES // 2).astype(np.int64) - 1
    return np.unique(np.concatenate([lower, rows - 1 - lower]))

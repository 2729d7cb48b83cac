"""What the residuals of the exact fit say about single rows, and about their spread."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.inference.covariance import ALL_LEVERAGE, column_squares, residual_sd, whitened_blocks
from core.objective import Objective
from core.support.arrays import Floats, Ints
from core.support.parallel import in_parts
from core.support.progress import Progress

_MOST_INFLUENTIAL = 10
_QUANTILES = 1_000


@dataclass(frozen=True, eq=False)
class Influence:
    """The rows that sway the fit most, and the residuals' quantiles. All are empty if it has no noise."""

    rows: Ints  # in the table, the most influential first
    cooks_distance: Floats
    leverage: Floats
    residual: Floats
    studentised: Floats
    pivots: Ints  # rows that the fit passes through, whatever their y
    all_studentised: Floats
    breusch_pagan_p: float
    unevenness: float  # how much the variance that the terms predict varies, as a share of its mean

    @cached_property
    def quantiles(self) -> tuple[Floats, Floats]:
        """The normal distribution's, and the studentised residuals'."""
        from scipy import special  # slow to import

        ranks = _ranks(len(self.all_studentised))
        normal = special.ndtri((ranks + 1) / (len(self.all_studentised) + 1))
        return normal, np.sort(self.all_studentised)[ranks]


def measure_influence(objective: Objective, progress: Progress) -> Influence:
    problem, sd = objective.problem, residual_sd(objective)
    rows = problem.rows if sd > 0 else problem.rows[:0]
    residual, leverage = np.empty(len(rows)), np.empty(len(rows))
    spread = _SpreadRegression(objective)

    def measure(part: slice) -> _SpreadRegression:
        own = _SpreadRegression(objective)
        for span, whitened, residuals in whitened_blocks(objective, part, progress):
            residual[span], leverage[span] = residuals, column_squares(whitened)
            if not problem.classes:
                own.add(whitened, (residuals / sd) ** 2, span)
        return own

    if sd > 0:
        for own in in_parts(measure, len(rows), problem.parameter_count):
            spread.include(own)

    is_pivot = leverage >= ALL_LEVERAGE
    index = rows.index
    if is_pivot.any():
        rows, residual, leverage = rows[~is_pivot], residual[~is_pivot], leverage[~is_pivot]
    left = 1 - leverage
    studentised = residual / (sd * np.sqrt(left))
    cooks = studentised**2 * leverage / (left * max(objective.exact.rank, 1))
    # A sample's tenth largest is a floor under that of all the rows, which spares sorting them.
    floor = np.sort(cooks[:: len(cooks) // _QUANTILES + 1])[-_MOST_INFLUENTIAL:].min(initial=np.inf)
    top = np.flatnonzero(cooks >= floor)
    top = top[np.argsort(-cooks[top], kind="stable")[:_MOST_INFLUENTIAL]]
    own_residuals = residual[top] / rows[top].weigh(np.ones(len(top)))
    return Influence(
        rows.index[top], cooks[top], leverage[top], own_residuals, studentised[top], index[is_pivot],
        studentised[: 0 if problem.classes else None], *spread.result(),
    )  # fmt: skip


class _SpreadRegression:
    """Koenker's form of the Breusch-Pagan test, which regresses the squared residuals on the terms."""

    def __init__(self, objective: Objective) -> None:
        problem, size = objective.problem, objective.exact.rank
        self._rows = problem.rows
        self._is_orthonormal = problem.design.intercept and problem.rows.weights is None
        self._gram, self._products = np.zeros((size + 1, size + 1)), np.zeros(size + 1)
        self._squares = 0.0

    def add(self, whitened: Floats, squares: Floats, span: slice) -> None:
        if not self._is_orthonormal:
            whitened = whitened / self._rows.weigh(np.ones(len(squares)), span)
            terms = np.vstack([whitened, np.full(len(squares), len(self._rows) ** -0.5)])
            self._gram += terms @ terms.T
        self._products += np.append(whitened @ squares, squares.sum() * len(self._rows) ** -0.5)
        self._squares += float(squares @ squares)

    def include(self, other: "_SpreadRegression") -> None:
        self._gram += other._gram
        self._products += other._products
        self._squares += other._squares

    def result(self) -> tuple[float, float]:
        """The p-value, and the unevenness."""
        from scipy import special

        of_terms, of_mean = self._products[:-1], float(self._products[-1]) ** 2
        explained, rank = float(of_terms @ of_terms), len(of_terms)
        if self._squares and not self._is_orthonormal:
            slopes, _, rank, _ = np.linalg.lstsq(self._gram, self._products, rcond=1e-10)  # type: ignore[assignment]
            explained = float(slopes @ self._products)
        explained, total = max(explained - of_mean, 0), self._squares - of_mean
        if rank < 2 or not total > 1e-12 * self._squares:
            return math.nan, math.nan
        p = float(special.chdtrc(rank - 1, len(self._rows) * explained / total))
        return p, math.sqrt(explained / of_mean)


def _ranks(rows: int) -> Ints:
    """Every rank, or for many rows a selection that keeps the tails, where the interest lies."""
    if rows <= _QUANTILES:
        return np.arange(rows)
    lower = np.geomspace(1, rows / 2, _QUANTILES // 2).astype(np.int64) - 1
    return np.unique(np.concatenate([lower, rows - 1 - lower]))

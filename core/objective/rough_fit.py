"""A fit that outliers cannot move, from a sample of the rows. It sets δ, and seeds the search for minima."""

from dataclasses import dataclass

import numpy as np

from core.least_squares.exact import Exact
from core.model.problem import Problem
from core.support.arrays import Floats

_SAMPLE, _ROWS_PER_TERM = 1_000, 6
_SUBSETS, _MOST_TERMS_FOR_SUBSETS, _FINALISTS = 150, 12, 6
_NORMAL_MEDIAN = 0.6745  # of the size of a standard normal draw
_CUTOFF = 3  # robust standard deviations


@dataclass(frozen=True, eq=False)
class RoughFit:
    theta: Floats  # shifted
    scale: float  # a robust standard deviation of its residuals
    y_scale: float  # and of y itself
    others: Floats  # lines through a few rows each, one to a row


def rough_fit(problem: Problem, exact: Exact) -> RoughFit:
    """Least trimmed squares, and then least squares on the rows that are near it."""
    rows = problem.rows.sample(max(_SAMPLE, _ROWS_PER_TERM * exact.rank))
    x = (exact.whitener.T @ problem.shifted_columns(rows)).T
    y, (size, rank) = rows.y - problem.factor.shift[-1], x.shape
    half = min((size + rank + 1) // 2, size)

    def fit(weights: Floats) -> Floats:
        """For each row of weights. The small ridge keeps terms that no kept row has at 0."""
        weighted = weights[:, None, :] * x.T
        gram = weighted @ x
        gram += np.eye(rank) * (1e-13 * np.trace(gram, axis1=1, axis2=2)[:, None, None] + 1e-300)
        return np.asarray(np.linalg.solve(gram, (weighted @ y)[..., None])[..., 0])

    def sorted_sizes(thetas: Floats) -> Floats:
        return np.sort(abs(thetas @ x.T - y), axis=-1)

    lines = fit(np.ones((1, size)))
    if rank <= _MOST_TERMS_FOR_SUBSETS and size > rank:
        picked = np.random.default_rng(0).integers(size, size=(_SUBSETS, rank))
        lines = np.vstack([lines, (np.linalg.pinv(x[picked]) @ y[picked, None])[..., 0]])
    best = lines
    for kept in (_FINALISTS, _FINALISTS, _FINALISTS, 1):
        best = best[np.argsort(np.square(sorted_sizes(best)[:, :half]).sum(axis=1))[:kept]]
        best = fit(1.0 * (abs(best @ x.T - y) <= sorted_sizes(best)[:, half - 1 : half]))

    def scale_of(thetas: Floats) -> float:
        sizes = sorted_sizes(thetas)[0, min(rank - 1, size - 1) :]  # it can pass through that many at will
        return float(np.median(sizes)) / _NORMAL_MEDIAN

    for _ in range(3):
        best = fit(1.0 * (abs(best @ x.T - y) <= _CUTOFF * scale_of(best)))
    spread = float(np.median(abs(y - np.median(y)))) / _NORMAL_MEDIAN or float(
        problem.standard_deviations[-1]
    )
    spread, scale = spread or abs(float(rows.y[0])) or 1.0, scale_of(best)
    if scale <= 1e-11 * spread:  # most rows lie exactly on it
        scale = 1e-3 * spread
    return RoughFit(exact.whitener @ best[0], scale, spread, lines @ exact.whitener.T)

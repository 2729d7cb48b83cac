"""Whether the residuals still hold a curve: the next power of a factor, or a product of several."""

from dataclasses import dataclass

import numpy as np

from core.formula import Node, as_power, power
from core.inference.covariance import column_squares
from core.objective import Objective
from core.support import limits
from core.support.arrays import Floats

_SAMPLE_CELLS, _FEWEST_SAMPLED, _MOST_SAMPLED = 200_000, 2_000, 10_000
_MOST_FACTORS = 40
_UNLIKELY = 0.002  # for all the curves that are tried together
_MATERIAL = 0.02  # of the unexplained variance


@dataclass(frozen=True)
class Curve:
    factor: Node | None  # None for the square of h, which stands for products
    exponents: tuple[int, ...]  # the powers of it that the model lacks
    share: float  # of the unexplained variance


def find_curve(objective: Objective) -> Curve | None:
    """The clearest curve, if it is too clear for chance and too large to ignore."""
    from scipy import special  # slow to import

    problem, exact = objective.problem, objective.exact
    rows = problem.rows.sample(min(max(_SAMPLE_CELLS // exact.rank, _FEWEST_SAMPLED), _MOST_SAMPLED))
    freedom, columns = len(rows) - exact.rank - 1, problem.shifted_columns(rows)
    candidates = _candidates(objective, columns) if freedom >= 3 else {}
    if not candidates:
        return None
    basis = rows.weigh(exact.whitener.T @ columns)
    if len(rows) < len(problem.rows):  # the whole's whitener is only nearly the sample's
        variances, directions = np.linalg.eigh(basis @ basis.T)
        kept = variances > 1e-9 * variances[-1]
        basis = (directions[:, kept] / np.sqrt(variances[kept])).T @ basis
    added = rows.weigh(
        np.array([rows.y - problem.predict(exact.shifted_theta, columns), *candidates.values()])
    )
    lengths = np.linalg.norm(added[1:], axis=1)
    added -= added @ basis.T @ basis
    residuals, added = added[0], added[1:]
    sizes = np.linalg.norm(added, axis=1)
    added /= np.where(sizes > 1e-6 * lengths, sizes, np.inf)[:, None]
    # Each one's t if it joined the model, with HC3 errors, so that uneven spread is not taken for a curve.
    slopes = added @ residuals
    left = np.maximum(1 - column_squares(basis) - added**2, 1e-6)
    remaining = residuals - slopes[:, None] * added
    errors = np.maximum(
        np.linalg.norm(added * remaining / left, axis=1), np.linalg.norm(remaining, axis=1) / np.sqrt(freedom)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        is_clear = 2 * special.stdtr(freedom, -abs(slopes) / errors) * len(slopes) < _UNLIKELY
        shares = np.where(is_clear, slopes**2 / (residuals @ residuals), 0)
    curves = [
        Curve(*key, float(share)) for key, share in zip(candidates, shares, strict=True) if share > _MATERIAL
    ]
    # The square of h also picks up one factor's curve, which is the plainer account.
    return max(curves, key=lambda curve: curve.share * (1 if curve.factor else 0.5), default=None)


def _candidates(objective: Objective, columns: Floats) -> dict[tuple[Node | None, tuple[int, ...]], Floats]:
    problem = objective.problem
    written = {term.written for term in problem.design.terms}
    lone = {
        term.written[0]: j
        for j, term in enumerate(problem.design.terms, start=problem.slopes.start)
        if len(term.written) == 1 and not term.has_category and as_power(term.written[0])[1] == 1
    }
    centred = _standardised if problem.design.intercept else lambda values: values / (abs(values).max() or 1)
    candidates: dict[tuple[Node | None, tuple[int, ...]], Floats] = {}
    for factor, j in list(lone.items())[:_MOST_FACTORS]:
        lacking = next(n for n in range(2, limits.DEGREE + 2) if (power(factor, n),) not in written)
        for exponents in ((lacking,), (lacking, lacking + 1)) if lacking < limits.DEGREE else ():
            candidates[factor, exponents] = centred(columns[j]) ** exponents[-1]
    if len(lone) > 1:
        candidates[None, ()] = centred(objective.exact.shifted_theta @ columns) ** 2
    return candidates


def _standardised(values: Floats) -> Floats:
    centred: Floats = values - values.mean()
    return centred / (float(abs(centred).max()) or 1.0)

"""Newton's method, damped wherever a full step would not lower the cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.objective.lasso import lasso_path
from core.objective.row_cost import Evaluation, RowCost
from core.support.arrays import Floats
from core.support.progress import Progress

_MOST_TRIES = 300
_FLAT = 1e-13  # of least squares' curvature
_LEAST_DAMPING = 1e-4
_MANY_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Step:
    theta: Floats  # shifted
    change: Floats
    damping: float
    evaluation: Evaluation  # at θ or, after a last step that is too short to matter, just before it
    cost: float


def newton_steps(cost: RowCost, theta: Floats, progress: Progress) -> Iterator[Step]:
    """The steps from θ until it is at rest."""
    # What is left after a full step is about its square. With many rows, that is not worth another pass.
    last_size = 2e-5 if len(cost.rows) > _MANY_ROWS and cost.condition < 30 else 1e-9
    damping, here = 0.0, cost.at(theta, 0.0, progress)
    for _ in range(_MOST_TRIES):
        change = newton_change(cost, theta, here, damping == 1, progress)
        if change is None:
            if damping == 1:
                return
            damping = 1.0
        elif cost.size(change) <= (1e-14 if damping else last_size):
            lasso = float(cost.penalty.lasso_values(theta + change) - cost.penalty.lasso_values(theta))
            yield Step(
                theta + change, change, damping, here, here.cost + (float(here.gradient @ change) + lasso) / 2
            )
            return
        else:
            lighter = damping / 100 if damping > _LEAST_DAMPING else 0.0
            there = cost.at(theta + change, lighter, progress)
            if there.cost <= here.cost * (1 + 1e-14):
                yield Step(theta := theta + change, change, damping, there, there.cost)
                here, damping = there, lighter
                continue
            if damping == 1:  # a majoriser's step fails only by rounding
                return
            damping = min(max(10 * damping, _LEAST_DAMPING * 10), 1.0)
        here = cost.at(theta, damping, progress)


def newton_change(
    cost: RowCost, theta: Floats, here: Evaluation, may_be_flat: bool, progress: Progress
) -> Floats | None:
    """The step to the lowest point of the local quadratic, or None if it has none."""
    if not (np.isfinite(here.whitened).all() and np.isfinite(here.gradient).all()):
        return None
    curvatures, directions = np.linalg.eigh(here.whitened)
    curved = curvatures > _FLAT * (curvatures.max(initial=0) if may_be_flat else 1)
    if not (may_be_flat or curved.all()):
        return None
    if cost.penalty.pull.any():
        return (
            _lasso_target(cost, here.hessian, here.hessian @ theta - here.gradient, theta, progress) - theta
        )
    basis = cost.whitener @ directions[:, curved]
    change: Floats = -basis @ (here.gradient @ basis / curvatures[curved])
    return change


def _lasso_target(cost: RowCost, gram: Floats, products: Floats, theta: Floats, progress: Progress) -> Floats:
    """The intercept is taken out first, and each slope is measured in units of its own pull."""
    slopes = cost.problem.slopes
    has_intercept, pull = slopes.start and gram[0, 0] > 0, cost.penalty.pull[slopes]
    shares = gram[0, slopes] / gram[0, 0] if has_intercept else np.zeros(len(pull))
    reduced = (gram[slopes, slopes] - np.outer(shares, gram[0, slopes])) / pull / pull[:, None]
    target = theta.copy()
    target[slopes] = (
        lasso_path(reduced, (products[slopes] - shares * products[0]) / pull, np.ones(1), progress)[0] / pull
    )
    if has_intercept:
        target[0] = products[0] / gram[0, 0] - shares @ target[slopes]
    return target

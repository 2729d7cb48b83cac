"""Calibration: the x at which the fit gives some y."""

from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.formula.arithmetic import evaluate
from core.inference.covariance import Covariance
from core.model.design import Design
from core.objective import Objective
from core.prediction import predict
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.wording import listing, number, quoted

_GRID = 2_001


@dataclass(frozen=True)
class Inverse:
    x: float
    low: float  # of the interval for one new measurement of y
    high: float
    extrapolated: bool


def can_invert(design: Design) -> bool:
    return len(design.features) == 1 and not design.features[0].levels


def invert(objective: Objective, y: float, covariance: Covariance) -> Inverse:
    """`y` is in the target's own units. The interval is y's over the curve's slope. Raises InputError."""
    from scipy import optimize  # slow to import

    problem = objective.problem
    feature = problem.design.features[0]
    if not can_invert(problem.design):
        raise InputError(Message("A fit can be read backwards only when it has one numeric feature."))
    wanted = float(evaluate(problem.selection.response, lambda _: np.array(y))) if problem.to_target else y

    def misses(x: Floats) -> Floats:
        return predict(objective, [x], None, covariance, as_fitted=True).value - wanted

    ((low, high),) = problem.input_ranges
    inside, beyond = np.linspace(low, high, _GRID), (high - low) * np.geomspace(1e-4, 1e6, _GRID)
    towards_zero = low * np.geomspace(1e-12, 1, 50)  # where a log ends
    grid = np.unique(np.concatenate([low - beyond, towards_zero, inside, high + beyond]))
    signs = np.sign(misses(grid))
    roots = grid[signs == 0].tolist() + [
        optimize.brentq(lambda x: misses(np.array([x]))[0], grid[k], grid[k + 1], xtol=1e-15 * (high - low))
        for k in np.flatnonzero(signs[:-1] * signs[1:] < 0)[:20]
    ]
    within = sorted(x for x in roots if low <= x <= high)
    if len(within) > 1:
        places = listing([number(x) for x in within], 4)
        raise InputError(
            Message("The fit gives {} at more than one {}: {}.", number(y), quoted(feature.title), places)
        )
    if not roots:
        raise InputError(Message("The fit never gives {}.", number(y)))
    x = float(min(roots, key=lambda x: max(low - x, x - high)))
    step = 1e-6 * (min(abs(x), high - low) if low > 0 and x else high - low)
    slope = float(np.diff(misses(np.array([x - step, x + step])))[0]) / (2 * step)
    there = predict(objective, [np.array([x])], None, covariance, as_fitted=True)
    reach = (there.mean_high - there.mean_low)[0] / 2 if problem.classes else there.margin[0]
    margin = float(reach) / abs(slope) if slope else np.inf
    return Inverse(x, x - margin, x + margin, not within)

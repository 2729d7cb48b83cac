"""How many steps descent needs, worked out from the curvature without taking any."""

import math

import numpy as np

from core.objective import Objective
from core.support.arrays import Floats, Ints

BATCH_TOLERANCE = 1e-8
STOCHASTIC_TOLERANCE = 1e-3
COST_TOLERANCE = 1e-3  # of the minimum cost
_FIRST_TRIED = np.append(0, 4 ** np.arange(30))  # steps; more are past counting
_PARTS = 32


def error_after(objective: Objective, scaled_theta: Floats, alpha: float, steps: int) -> Floats:
    """θ − minimiser after more batch steps: along each eigenvector it shrinks by 1 − αλ a step."""
    error = objective.bound.directions @ (scaled_theta - objective.minimiser)
    return np.asarray(
        (error * remaining(alpha * objective.curvatures, np.array([steps]))[0]) @ objective.bound.directions
    )


def remaining(rates: Floats, steps: Ints) -> Floats:
    """(1 − αλ)ᵗ, with a row for each t."""
    with np.errstate(all="ignore"):
        # For a small rate, 1 − αλ would round it away.
        logs = np.where(rates < 0.5, np.log1p(-rates), np.log(np.abs(1 - rates) + 1e-300))
        # Smaller factors would be subnormal, and slow.
        factors: Floats = np.exp(np.maximum(steps[:, None] * logs, -300))
    factors[np.ix_(steps % 2 == 1, rates > 1)] *= -1
    return factors


def descended(curvatures: Floats, alpha: float, steps: Ints) -> Floats:
    """How far so many plain steps go along each eigenvector, for a first gradient of 1: (1 − (1 − αλ)ᵗ)/λ."""
    rates, times = alpha * curvatures, steps[:, None].astype(np.float64)
    with np.errstate(all="ignore"):
        covered = -np.expm1(times * np.log1p(-np.minimum(rates, 0.5)))  # 1 − αλ would round a tiny rate away
        covered[:, rates > 0.5] = 1 - (1 - rates[rates > 0.5]) ** times
        return np.where(curvatures == 0, alpha * times, covered / curvatures)


def excess_costs(objective: Objective, errors: Floats) -> Floats:
    """J − minimum, for θ − minimiser along each eigenvector. There may be one θ to a row."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(errors**2 @ objective.curvatures / 2)


def steps_needed(
    objective: Objective,
    scaled_theta: Floats,
    alpha: float,
    tolerance: float = BATCH_TOLERANCE,
    cost_goal: float = math.inf,
) -> int | None:
    """The batch steps from θ to the finish line, or None if they never end or are past counting."""

    if objective.distance(scaled_theta) <= tolerance and objective.cost(scaled_theta) <= cost_goal:
        return 0
    if alpha >= objective.alpha_limit or not objective.quadratic:
        return None
    along = objective.bound.directions @ (scaled_theta - objective.minimiser)
    tried = _FIRST_TRIED
    while True:  # many counts are tried in one matrix product, and then many in the gap that holds the answer
        errors = along * remaining(alpha * objective.curvatures, tried[1:])
        with np.errstate(over="ignore", invalid="ignore"):
            is_near = np.abs(errors @ objective.metric_of_directions).max(axis=1) <= tolerance
        arrived = is_near & (objective.minimum + excess_costs(objective, errors) <= cost_goal)
        if tried is _FIRST_TRIED and not arrived.any():
            return None
        first = int(np.append(arrived[:-1], True).argmax())
        low, high = tried[first : first + 2].tolist()
        if high - low <= 1 + high // 10_000:
            return int(high)
        tried = np.array(sorted({low + (high - low) * k // _PARTS for k in range(_PARTS + 1)}))

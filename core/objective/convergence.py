"""How many steps descent needs, worked out from the curvature without taking any."""

import numpy as np

from core.objective import Objective
from core.support.arrays import Floats

BATCH_TOLERANCE = 1e-8
STOCHASTIC_TOLERANCE = 1e-3
STOCHASTIC_COST_TOLERANCE = 1e-3  # of the minimum cost
_COUNTLESS = 10**18


def drift(objective: Objective, theta: Floats, alpha: float, steps: int) -> Floats:
    """θ − minimiser after more batch steps: along each eigenvector it shrinks by 1 − αλ a step."""
    error = objective.directions @ (theta - objective.minimiser)
    rates = alpha * objective.curvatures
    gentle = rates < 0.5  # here 1 − αλ would round a tiny rate away
    factors = np.where(gentle, np.exp(steps * np.log1p(-rates * gentle)), np.abs(1 - rates) ** float(steps))
    factors[rates > 1] *= -1 if steps % 2 else 1
    remaining: Floats = (error * factors) @ objective.directions
    return remaining


def steps_needed(
    objective: Objective, theta: Floats, alpha: float, tolerance: float = BATCH_TOLERANCE
) -> int | None:
    """The batch steps from θ to within the tolerance, or None if they never end or are past counting."""

    def arrived(steps: int) -> bool:
        return bool(np.abs(objective.metric @ drift(objective, theta, alpha, steps)).max() <= tolerance)

    if objective.distance(theta) <= tolerance:
        return 0
    if alpha >= objective.alpha_limit:
        return None
    low, high = 0, 1
    while not arrived(high):
        low, high = high, 4 * high
        if high > _COUNTLESS:
            return None
    while high - low > 1 + high // 10_000:
        middle = (low + high) // 2
        low, high = (low, middle) if arrived(middle) else (middle, high)
    return high

"""The reference solution for a convex loss that has no quadratic form."""

import math

import numpy as np

from core.objective import Objective
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.progress import Progress

_SETTLED = 1e-13  # in standardised units
_MOST_STEPS = 10_000
_MOST_TRIALS = 200  # of one step's length
_FLATTENING = 0.9  # Wolfe's condition: the share of its slope that may be left after a step


def find_minimiser(objective: Objective, progress: Progress) -> Floats:
    """The scaled θ at which J is least, by BFGS from `objective.minimiser`.

    The bound's curvature is only the first guess: where y's units are large, a robust loss is far flatter.
    """
    bound, scaled_theta = objective.bound, objective.minimiser
    inverse_hessian = (bound.directions.T / bound.curvatures) @ bound.directions
    gradient = objective.gradient(scaled_theta)
    for _ in range(_MOST_STEPS):
        step, new_gradient = _line_search(
            objective, scaled_theta, gradient, -inverse_hessian @ gradient, progress
        )
        scaled_theta, change, gradient = scaled_theta + step, new_gradient - gradient, new_gradient
        curvature = step @ change
        if not curvature > 0 or np.abs(objective.metric @ step).max() <= _SETTLED:
            break
        implied = inverse_hessian @ change
        cross = np.outer(step, implied)
        inverse_hessian += (
            (1 + change @ implied / curvature) * np.outer(step, step) - cross - cross.T
        ) / curvature
    return scaled_theta


def _line_search(
    objective: Objective, scaled_theta: Floats, gradient: Floats, direction: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """A step along the direction that lowers J, and the gradient after it. If there is none, it is 0.

    Slopes decide wherever they can, as near the minimum a change in J is lost to rounding.
    """
    slope, too_short, too_long, length = gradient @ direction, 0.0, math.inf, 1.0
    for _ in range(_MOST_TRIALS if slope < 0 else 0):
        progress.report(Message("Finding the minimum"))
        step = length * direction
        new_gradient = objective.gradient(scaled_theta + step)
        new_slope = new_gradient @ direction
        if new_slope < _FLATTENING * slope:
            too_short = length
        elif new_slope <= 0 or objective.cost(scaled_theta + step) < objective.cost(scaled_theta):
            return step, new_gradient
        else:
            too_long = length
        length = 4 * length if math.isinf(too_long) else (too_short + too_long) / 2
    return np.zeros_like(direction), gradient

"""How much of the cost's landscape to show, and starts that stand around it."""

import numpy as np

from core.descent.plan import Plan
from core.plot_data.landscape import Plane
from core.support.arrays import Floats

_RING_STARTS = 8


def vantage(plan: Plan) -> Floats:
    """The θ from which the bowl is seen. The normal equation starts nowhere, so it looks from zero."""
    return plan.start if plan.objective.distance(plan.start) > 1e-6 else np.zeros_like(plan.start)


def bowl_reach(plane: Plane, plan: Plan) -> Floats:
    """Half the width and the height of a view that shows the bowl as far up as the vantage."""
    return plane.reach(plane.points(vantage(plan)), 0.3 * float(np.sqrt(2 * plan.objective.minimum)))


def ring_of_starts(plane: Plane | None, plan: Plan) -> list[tuple[float, ...]]:
    """Starts around the minimum in the plane or, with one parameter, on both sides of it."""
    if plane:
        starts = plane.ring(vantage(plan), bowl_reach(plane, plan), _RING_STARTS)
    else:
        minimiser = plan.objective.minimiser
        starts = [minimiser + share * (vantage(plan) - minimiser) for share in (-1, -0.5, 0.5)]
    return list(map(as_start, starts))


def as_start(scaled_theta: Floats) -> tuple[float, ...]:
    """θ as a setting, without the noise in its last digits, as the start is shown as text."""
    return tuple(float(f"{value:.12g}") for value in scaled_theta)

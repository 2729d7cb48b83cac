"""How much of the cost's landscape to show, and starts that stand around it."""

import numpy as np

from core.descent.plan import Plan
from core.plot_data.landscape import Plane
from core.support.arrays import Floats, Mask

_RING_STARTS = 8
_ANY_LINE = 1.6  # standard deviations of y
_LONG_STEPS, _PIECES = 24, 10


def vantage(plan: Plan) -> Floats:
    """The θ from which the bowl is seen. The normal equation starts nowhere, so it looks from zero."""
    return plan.start if plan.objective.distance(plan.start) > 1e-6 else np.zeros_like(plan.start)


def bowl_reach(plane: Plane, plan: Plan) -> Floats:
    """Half the width and the height of a view that shows the bowl as far up as the vantage."""
    objective = plan.objective
    least = 0.3 * float(np.sqrt(2 * objective.minimum))
    if not objective.loss.is_convex:  # wide enough for any line through the data
        problem = objective.problem
        least = _ANY_LINE * float(
            np.sqrt(objective.weight * len(problem.rows)) * problem.standard_deviations[-1]
        )
        return np.maximum(
            plane.reach(plane.centre, least), 1.2 * abs(plane.points(plan.start) - plane.centre)
        )
    return plane.reach(plane.points(vantage(plan)), least)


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


def close_up(recent: Floats, centre: Floats, reach: Floats) -> Floats:
    """The reach, halved as often as still holds a path's recent points. Steps of two keep the view steady."""
    with np.errstate(over="ignore", invalid="ignore"):
        share = float(np.nan_to_num(np.abs((recent - centre) / reach).max(), nan=1))
    closest = 1e-11 * max(float(np.abs(centre / reach).max()), 1)  # past this, the axes run out of digits
    closer: Floats = reach * 2.0 ** np.ceil(np.log2(min(max(1.15 * share, closest), 1)))
    return closer


def subdivided(path: Floats) -> Floats:
    """The path with its first steps, which are the long ones, in pieces that can lie on a curved surface."""
    long = min(len(path) - 1, _LONG_STEPS)
    shares = np.arange(_PIECES)[:, None] / _PIECES
    pieces = path[:long, None] + shares * (path[1 : long + 1] - path[:long])[:, None]
    return np.vstack([pieces.reshape(-1, 2), path[long:]])


def within_rim(points: Floats, mesh: Floats) -> Mask:
    """Which points lie on a `Plane.mesh` whose spokes are a multiple of four."""
    centre, rim = mesh[0, 0], mesh[-1]
    axes = rim[[0, len(rim) // 4]] - centre
    sizes = np.abs(axes).max(axis=0)  # the two coordinates may be in very different units
    within: Mask = np.hypot(*((points - centre) / sizes @ np.linalg.pinv(axes / sizes)).T) <= 1.001
    return within

"""How far θ has to go under a loss that pulls by δ at most."""

from core.objective import Objective
from core.support.arrays import Floats


def distance_in_deltas(objective: Objective, scaled_theta: Floats) -> float:
    """How far h is from that of the minimiser, as a root mean square. 0 for a loss with no δ."""
    if not (objective.row_cost and objective.delta):
        return 0.0
    change = objective.to_shifted(scaled_theta) - objective.exact.shifted_theta
    return objective.row_cost.size(change) * objective.row_cost.unit / objective.delta


def travel_time(objective: Objective, scaled_theta: Floats) -> float:
    """About α times the steps in which a loss that pulls by δ at most brings θ near the minimum."""
    deltas = distance_in_deltas(objective, scaled_theta)
    if not deltas:
        return 0.0
    error = objective.bound.directions @ (scaled_theta - objective.minimiser)
    error = error / (abs(error).max() or 1)
    return deltas * float(error @ error / (error**2 @ objective.bound.curvatures or 1))

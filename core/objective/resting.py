"""Whether θ is at rest on a cost that has more than one minimum, and on what."""

from enum import Enum, auto

import numpy as np

from core.objective import Objective
from core.objective.newton import newton_change
from core.support.arrays import Floats
from core.support.progress import Progress

_FLAT = 1e-9  # of least squares' curvature
_SAME_PLACE = 30  # times the tolerance


class Rest(Enum):
    MOVING = auto()
    BEST_MINIMUM = auto()
    OTHER_MINIMUM = auto()
    PLATEAU = auto()  # too few rows are within δ to hold the line


def rest_at(objective: Objective, scaled_theta: Floats, tolerance: float) -> Rest:
    """At rest means that Newton's method would move θ by less than the tolerance."""
    cost, theta, progress = objective.row_cost, objective.to_shifted(scaled_theta), Progress()
    assert cost
    if objective.distance(scaled_theta) <= min(_SAME_PLACE * tolerance, 0.05):
        return Rest.BEST_MINIMUM
    here = cost.at(theta, 0.0, progress)
    if (change := newton_change(cost, theta, here, True, progress)) is None:
        return Rest.MOVING
    step = objective.from_shifted(theta + change) - objective.from_shifted(theta)
    curvatures = np.linalg.eigvalsh(here.whitened)
    if not abs(objective.metric @ step).max() <= tolerance or curvatures[0] < -_FLAT:
        return Rest.MOVING
    holding = cost.at(theta, 1.0, progress).whitened - cost.whitener.T * cost.penalty.ridge @ cost.whitener
    is_held = np.linalg.eigvalsh(holding)[0 if not objective.is_penalised else -1] > _FLAT
    return Rest.OTHER_MINIMUM if is_held else Rest.PLATEAU

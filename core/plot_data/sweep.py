"""The steps that plain batch descent needs, across learning rates."""

from dataclasses import dataclass

import numpy as np

from core.objective import Objective
from core.objective.convergence import steps_needed
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.progress import Progress

_DECADES = 3.5


@dataclass(frozen=True, eq=False)
class Sweep:
    """The steps that each α needs, for those that converge in a countable number."""

    alphas: Floats
    steps: Floats


def sweep(objective: Objective, start: Floats, progress: Progress) -> Sweep:
    limit = objective.alpha_limit
    near_the_limit = 1 - np.geomspace(0.5, 1e-4, 16)
    shares = np.concatenate([np.logspace(-_DECADES, np.log10(0.45), 30), near_the_limit])
    alphas, steps = [], []
    for alpha in np.unique(np.append(limit * shares, objective.fastest_alpha)).tolist():
        progress.report(Message("Sweeping α"))
        if needed := steps_needed(objective, start, alpha):
            alphas.append(alpha)
            steps.append(needed)
    return Sweep(np.array(alphas), np.array(steps, np.float64))

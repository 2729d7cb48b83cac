"""Plain batch descent on a quadratic, written down without taking the steps.

Along each eigenvector the error shrinks by 1 − αλ a step, so any number of iterations is one matrix product.
"""

from bisect import bisect_left
from collections.abc import Generator

import numpy as np

from core.descent.history import History
from core.descent.plan import Plan
from core.objective.convergence import excess_costs, remaining
from core.support.arrays import Floats, Ints, spans

_MANY_PARAMETERS = 100  # below which the steps themselves are quicker
_NARROWEST = 1e4  # steepest curvature over flattest
_CHUNK_WORK = 200_000_000  # multiplications


def is_spectral(plan: Plan, every_step: bool) -> bool:
    """Where only the end of a safe run is wanted, this also spares loading the compiled kernels."""
    objective = plan.objective
    is_plain = plan.solver.method == "batch" and plan.solver.rule == "plain" and plan.schedule.constant
    is_round = objective.curvatures[0] < _NARROWEST * objective.curvatures[-1]
    is_safe = plan.open_ended and is_round and not (plan.solver.alpha or plan.solver.tolerance)
    is_wanted = len(plan.start) >= _MANY_PARAMETERS or (is_safe and not every_step)
    return bool(is_plain and objective.quadratic and is_wanted)


def record(plan: Plan, history: History) -> Generator[bool, None, None]:
    """Fills the history a chunk at a time. Each item says whether the run has ended by blowing up."""
    objective, directions = plan.objective, plan.objective.bound.directions
    error, rest = directions @ (plan.start - objective.minimiser), objective.nearest_minimiser(plan.start)

    def errors(steps: Ints) -> Floats:
        return error * remaining(plan.alpha * objective.curvatures, steps)

    def costs(errors: Floats) -> Floats:
        return objective.minimum + excess_costs(objective, errors)

    def first(limit: float) -> int:
        """The first step whose cost is past the limit. The cost is convex in the step."""
        steps = range(plan.steps + 1)
        return bisect_left(steps, True, 1, key=lambda step: not costs(errors(np.array([step])))[0] <= limit)

    last = min(plan.steps, first(plan.ceiling), first(plan.largest_cost) - 1)
    blows_up = last < plan.steps
    if plan.open_ended and not blows_up:
        last = bisect_left(
            range(last), True, key=lambda step: plan.arrived(rest + errors(np.array([step]))[0] @ directions)
        )
    steps = history.due_up_to(last)
    for span in spans(len(steps), max(_CHUNK_WORK // directions.size, 1)):
        own = errors(steps[span])
        history.extend(steps[span], costs(own), rest + own @ directions)
        yield blows_up and span.stop >= len(steps)
    if not len(steps):
        yield blows_up

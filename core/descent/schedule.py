"""The learning rate: what suits this data, and how it shrinks during a run."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.descent.stochastic import Batches
from core.objective import Objective
from core.objective.travel import travel_time
from core.settings import Solver
from core.support.arrays import Floats

_SLOW_STEP = 2_000_000  # multiplications
_NOISE_GOAL = 0.003  # of the minimum cost
_FADES = 35  # e-foldings within the longest run, or 15 digits
_ROOM = 10  # e-foldings of the slowest direction within the longest run
_ADAGRAD_MARGIN = 100  # G only grows, so its ε must outweigh the gradients of many epochs


def alpha_factor(t: int, decay: float, decaying_share: float, fade_rate: float) -> float:
    """What α is multiplied by at step t, from 0. One share decays as 1/t, and the rest fades exponentially.

    The kernels compile this, and an exported script quotes it.
    """
    factor = decaying_share / (1 + decay * t) if decay else decaying_share
    if decaying_share < 1:
        factor += (1 - decaying_share) * np.exp(-fade_rate * t)
    return factor


@dataclass(frozen=True)
class AlphaGuide:
    """The ranges of α on this data."""

    slow_below: float
    best: float
    limit: float  # infinite for an adaptive rule
    is_bound: bool  # safe below the limit, but not certain to diverge above it


@dataclass(frozen=True)
class LearningRateSchedule:
    """α, and how it shrinks: see `alpha_factor`."""

    alpha: float
    guide: AlphaGuide
    decay: float = 0.0
    decaying_share: float = 1.0
    fade_rate: float = 0.0
    epsilon: float = 0.0  # an adaptive rule's ε, where wild rows call for a large one

    @property
    def constant(self) -> bool:
        return not (self.decay or self.fade_rate)

    def factor_at(self, step: int) -> float:
        return float(alpha_factor(step, self.decay, self.decaying_share, self.fade_rate))

    def factor_sum(self, steps: int) -> float:
        """About the sum of the first steps' factors, without the part that fades."""
        return self.decaying_share * (math.log1p(self.decay * steps) / self.decay if self.decay else steps)


def choose_schedule(
    objective: Objective, solver: Solver, start: Floats, batches: Batches | None, most_steps: int
) -> LearningRateSchedule:
    """The schedule for these settings on this data. A run of no fixed length gives up at `most_steps`."""
    rule, gain = solver.update_rule, batches.gain if batches else 1
    curvatures = objective.bound.curvatures * gain
    steepest, flattest = float(curvatures[0]), float(objective.curvatures[-1]) * gain
    if not objective.has_minimum:  # the cost flattens without end
        flattest = min(flattest, float(curvatures[-1]) / 50)
    # A tenth of the way each step makes a descent worth watching, but a narrow valley needs bolder steps.
    plain = min(max(0.01 / flattest, 0.1 / steepest), 0.5 / steepest)
    if objective.row_cost and not batches and objective.evaluation_work > _SLOW_STEP:
        plain = 1.4 / steepest  # each step reads many rows, so there is no time for a stroll
    if batches:
        limit = 2 / batches.sharpest(steepest)
        plain = one_digit(min(plain, limit / 2))
        suggested = one_digit(plain / rule.boost)
        guide = AlphaGuide(suggested / 30, suggested, limit / rule.boost, is_bound=True)
    else:
        suggested = plain = one_digit(plain)
        best = (
            _rounded_down(objective.fastest_alpha)
            if solver.rule == "plain" and objective.quadratic
            else suggested
        )
        limit = objective.alpha_limit
        guide = AlphaGuide(
            min(0.05 / steepest, best), best, limit * rule.limit_factor, is_bound=not objective.quadratic
        )
    distance = float(np.abs(objective.minimiser - start).max() or np.abs(start).max() or 1)
    if rule.adaptive:
        if batches:  # from a start close by, the steps must still be as long as plain descent's
            distance = max(distance, plain * batches.noise / 0.03)
        suggested = one_digit(distance * (0.03 if rule.needs_fading else 0.3))
        guide = AlphaGuide(suggested / 30, suggested, math.inf, is_bound=False)

    schedule = LearningRateSchedule(solver.alpha or suggested, guide)
    if solver.schedule_in_effect == "constant" or not (batches or rule.needs_fading):
        return schedule
    if batches:
        # α settles to 2 / (λmin t), which is enough to finish the slowest direction. In a valley too
        # narrow to finish, it must still shrink in time to quieten the other directions.
        safe = plain if rule.adaptive else min(schedule.alpha * rule.boost, limit)
        noise = safe * float(curvatures.sum()) / (2 * batches.size)  # as a share of the cost
        settling = flattest / (2 + flattest * travel_time(objective, start) / gain / 2)
        schedule = replace(schedule, decay=max(safe * settling, max(noise / _NOISE_GOAL, 20) / most_steps))
    if not rule.adaptive:
        return schedule
    if batches and not solver.alpha and plain * flattest * most_steps > _ROOM and batches.has_wild_rows():
        # Dividing by the recent gradients mutes a rare large one and amplifies the rest, which leads θ away
        # from the minimum. With an ε above them all, a step is nearly plain descent's, and never longer.
        largest = max(batches.largest_gradient(scaled_theta) for scaled_theta in (start, objective.minimiser))
        alpha = one_digit(plain * largest * (1 if rule.needs_fading else _ADAGRAD_MARGIN)) or suggested
        return replace(schedule, alpha=alpha, epsilon=alpha / plain)
    # An adaptive step is about α long wherever it is, so α must shrink as fast as the distance does.
    fade_rate = max(plain * flattest / 10, _FADES / most_steps)
    if not rule.needs_fading:
        return replace(
            schedule, decay=0.0, decaying_share=min(0.01 * suggested / schedule.alpha, 1), fade_rate=fade_rate
        )
    # But not before the large early gradients are forgotten, nor before θ has had time to arrive.
    fade_rate = min(fade_rate, 0.4 * (1 - rule.beta2), schedule.alpha / (5 * distance))
    decaying_share = min(plain * batches.noise / schedule.alpha, 1) if batches else 0.0
    return replace(schedule, decaying_share=decaying_share, fade_rate=fade_rate)


def one_digit(value: float) -> float:
    return float(f"{value:.0e}")


def _rounded_down(alpha: float) -> float:
    """To three digits, and never up: in a narrow valley the fastest α lies just under the limit."""
    unit = 10.0 ** (math.floor(math.log10(alpha)) - 2)
    return float(f"{math.floor(alpha / unit) * unit:.3g}")

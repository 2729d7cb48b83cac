"""Where a run will end, worked out from the curvature or seen in a short trial."""

import math
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from core.descent.plan import Plan, estimated_steps, make_plan
from core.descent.steps import Descent
from core.objective.convergence import error_after, excess_costs
from core.support.arrays import MACHINE_EPSILON, Floats

_NEAR_ENOUGH = 0.005  # of the minimum cost: half of the 1% that a fix promises
_STOCHASTIC_REACH = 0.01  # in standardised units
_ADAPTIVE_NARROWNESS = 1_000  # steepest curvature over flattest
_ADAPTIVE_SLACK = 30  # times plain descent's steps
_UNLIKELY = 0.003
_TRIAL_WORK, _FIX_WORK = 5_000_000, 10_000_000  # multiplications
_AMPLE = 5  # times the estimated steps


class Fate(Enum):
    """What becomes of a run that has no fixed length."""

    CONVERGES = auto()
    FALLS_SHORT = auto()
    BLOWS_UP = auto()
    COMES_NEAR = auto()  # near enough to converge by luck
    UNKNOWN = auto()


def will_succeed(plan: Plan) -> bool:
    """Whether it can be counted on to end within 1% of the minimum, and near the exact θ. Doubt says no."""
    if plan.lopsided:
        return False
    if not plan.objective.quadratic:
        return _is_seen_to_succeed(plan)
    if not plan.rule.adaptive:
        return _succeeds_within(plan, plan.steps)
    # These have no closed form. With their own α and schedule they keep up with plain descent in a fair bowl.
    objective = plan.objective
    hovers = plan.schedule.constant and (plan.batches or plan.rule.needs_fading)
    if (
        plan.solver.alpha
        or hovers
        or objective.curvatures[0] > _ADAPTIVE_NARROWNESS * objective.curvatures[-1]
    ):
        return False
    plain = make_plan(objective, replace(plan.solver, rule="plain"), plan.packed)
    return _succeeds_within(plain, plan.steps // _ADAPTIVE_SLACK)


def fate_of(plan: Plan, steps_taken: int) -> Fate:
    """Unless the run was itself left alone, it is repeated for a few milliseconds to see."""
    alone = plan.left_alone()
    if plan.open_ended and steps_taken >= alone.steps:
        return Fate.FALLS_SHORT
    trial = _trial(alone, _TRIAL_WORK)
    if trial.blown_up:
        return Fate.BLOWS_UP
    reached, scaled_theta = trial.history.last_iteration, trial.history.thetas[-1]
    if reached % alone.steps_per_epoch == 0 and alone.arrived(scaled_theta):
        return Fate.CONVERGES
    if reached == alone.steps or reached < trial.plan.steps:  # or at rest elsewhere
        return Fate.FALLS_SHORT
    epochs_left = (alone.steps - reached) // alone.steps_per_epoch
    return Fate.COMES_NEAR if may_be_lucky(alone, scaled_theta, epochs_left) else Fate.UNKNOWN


def _trial(plan: Plan, work: int) -> Descent:
    evaluations = 1 if not (plan.batches and plan.objective.row_cost) else 1 / plan.steps_per_epoch
    step_work = evaluations * plan.objective.evaluation_work + 50
    step_work += plan.batches.size * (len(plan.start) + 10) if plan.batches else 0
    is_affordable = plan.objective.evaluation_work * (100 if plan.batches else 1) < 10 * work
    steps = min(plan.steps, int(work // step_work)) if is_affordable or not plan.objective.row_cost else 0
    trial = Descent(replace(plan, steps=steps), every_step=False)
    trial.finish_steps()
    return trial


def _is_seen_to_succeed(plan: Plan) -> bool:
    """With no closed form, the run is tried, unless it is safe and has ample time."""
    objective, is_newton = plan.objective, plan.solver.method == "newton"
    if not objective.has_minimum:
        return False
    if is_newton and (objective.loss.is_convex or plan.start is objective.rough_start):
        return True
    is_safe = plan.alpha <= plan.schedule.guide.limit and not plan.rule.adaptive
    if (
        objective.loss.is_convex
        and is_safe
        and not plan.batches
        and _AMPLE * estimated_steps(plan) < plan.steps
    ):
        return True
    if plan.packed and plan.packed.is_estimate:
        return False
    end = _trial(plan, _FIX_WORK).history
    if plan.arrived(end.thetas[-1]) and end.last_iteration % plan.steps_per_epoch == 0:
        return True
    keeps_improving = not plan.schedule.constant if plan.batches or plan.rule.needs_fading else is_safe
    is_near = end.costs[-1] <= (1 + _NEAR_ENOUGH / 2) * objective.minimum + plan.negligible_cost
    return bool(keeps_improving and is_near and objective.distance(end.thetas[-1]) <= _STOCHASTIC_REACH)


def may_be_lucky(plan: Plan, scaled_theta: Floats, tries: int) -> bool:
    """Whether noise that leaves θ this far out could also end one of so many epochs over the finish line."""
    objective = plan.objective
    excess, allowed = (
        max(objective.cost(scaled_theta) - objective.minimum, 0),
        plan.cost_goal - objective.minimum,
    )
    misses_by = max(
        objective.distance(scaled_theta) / plan.tolerance, math.sqrt(excess / (allowed or math.inf)), 1
    )
    return bool(tries * misses_by ** -min(objective.exact.rank, 3) > _UNLIKELY)


def mean_error(plan: Plan, steps: int) -> Floats:
    """θ − minimiser after steps without noise: for plain descent, or as a bound for momentum."""
    objective, alpha = plan.objective, plan.batch_alpha * plan.schedule.factor_sum(steps) / steps
    if plan.batches and not plan.batches.averaged:  # a short last batch adds up fewer rows
        alpha /= plan.batches.gain * plan.batches.per_epoch
    if plan.solver.rule == "plain":
        return error_after(objective, plan.start, alpha, steps)
    # Along each eigenvector the error follows the roots of z² − (1 + β − αλ) z + β. The larger is no more
    # than 1 − αλ/(1 − β) while they are positive, and they have size √β while they are complex.
    beta, rates = plan.rule.beta, alpha * objective.curvatures
    half_sum = np.minimum(1 + beta - rates, 0) / 2
    overshooting = np.sqrt(np.maximum(half_sum**2 - beta, 0)) - half_sum
    shrinkage = np.minimum(np.minimum(rates / (1 - beta), 1 - np.sqrt(beta)), 1 - overshooting)
    along = objective.bound.directions @ (plan.start - objective.minimiser)
    error: Floats = (along * np.exp(-steps * shrinkage)) @ objective.bound.directions
    return error


def _succeeds_within(plan: Plan, steps: int) -> bool:
    objective = plan.objective
    if (
        not steps
        or plan.at_limit
        or plan.alpha > plan.schedule.guide.limit
        or plan.batch_alpha > plan.batch_limit
    ):
        return False
    error = mean_error(plan, steps)
    reach = max(plan.tolerance, _STOCHASTIC_REACH) if plan.batches else plan.tolerance
    if np.abs(objective.metric @ error).max() > reach:
        return False
    excess = float(excess_costs(objective, objective.bound.directions @ error))
    excess += _rounding(plan) + _noise(plan, steps) * objective.minimum
    return excess <= _NEAR_ENOUGH * objective.minimum + plan.negligible_cost


def _rounding(plan: Plan) -> float:
    """The cost that is left when steps become too short to change θ's last digit."""
    objective = plan.objective
    last_digits = np.abs(objective.bound.directions) @ np.abs(objective.minimiser) * MACHINE_EPSILON / 2
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        stalled = last_digits / (plan.batch_alpha * objective.curvatures)
        return float(objective.curvatures @ stalled**2) / 2


def _noise(plan: Plan, steps: int) -> float:
    """The share of the minimum that the batches' disagreement adds to the cost."""
    if not (plan.batches and plan.noisy):
        return 0.0
    batches, alpha = plan.batches, plan.alpha * plan.rule.boost * plan.schedule.factor_at(steps)
    usual = float(plan.objective.curvatures.sum()) * batches.gain / batches.size
    # An α that never shrinks must allow for the largest row having the largest residual.
    share = alpha * (batches.sharpest(usual) if plan.schedule.constant else usual) / 2
    # In file order, the residuals of a whole stretch of rows may pull the same way.
    return share * batches.per_epoch if plan.solver.order == "file" else share

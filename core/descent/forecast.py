"""Where a run will end, worked out from the curvature without taking its steps."""

import math
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from core.descent.plan import Plan, make_plan
from core.objective.convergence import drift, excess_cost
from core.support.arrays import MACHINE_EPSILON, Floats

_NEAR_ENOUGH = 0.005  # of the minimum cost: half of the 1% that a fix promises
_STOCHASTIC_REACH = 0.01  # in standardised units
_ADAPTIVE_NARROWNESS = 1_000  # steepest curvature over flattest
_ADAPTIVE_SLACK = 30  # times plain descent's steps
_UNLIKELY = 0.003


class Fate(Enum):
    """What becomes of a run that has no fixed length."""

    CONVERGES = auto()
    FALLS_SHORT = auto()
    BLOWS_UP = auto()
    COMES_NEAR = auto()  # near enough to converge by luck
    UNKNOWN = auto()


def will_succeed(plan: Plan) -> bool:
    """Whether it can be counted on to end within 1% of the minimum, and near the exact θ. Doubt says no."""
    if plan.lopsided or not plan.objective.quadratic:
        return False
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
        return drift(objective, plan.start, alpha, steps)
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
    excess = excess_cost(objective, error) + _rounding(plan) + _noise(plan, steps) * objective.minimum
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

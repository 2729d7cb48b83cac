"""Why descent is slow, hovers or blows up on this data, and the fixes that answer each cause."""

import math

import numpy as np

from core.descent import fixes
from core.descent.plan import Plan
from core.errors import Fix
from core.objective import Objective
from core.objective.travel import distance_in_deltas
from core.support.arrays import Floats
from core.support.messages import Message, Text
from core.support.wording import number, quoted, roughly

Advice = tuple[list[Text], list[Fix | None]]

_WORTHWHILE = 5  # times fewer steps
_MEASURABLE = 1e28
_MANY_STRIDES = 100
_NARROW = 100  # steepest curvature over flattest


def last_resort(plan: Plan) -> Fix | None:
    """A fix for when nothing that answers the cause would work, if there is one."""
    return (
        (fixes.automatic_alpha(plan) if plan.batches or plan.solver.rule != "plain" else None)
        or (fixes.scale(plan) if _scaling_helps(plan.objective) else None)
        or fixes.use_batch(plan)
        or fixes.solve_directly(plan)
        or (fixes.automatic_alpha(plan) if not plan.objective.quadratic else None)
        or fixes.start_near_the_best(plan)
        or fixes.start_at_the_answer(plan)
    )


def for_divergence(plan: Plan) -> Advice:
    alpha, limit = distinct(plan.alpha, plan.schedule.guide.limit, 4)
    rule = Message(plan.rule.label)
    if plan.solver.rule != "plain" and (plan.batches or plan.rule.adaptive):
        why = Message("α = {} is too large for {}.", alpha, rule)
    elif plan.solver.rule != "plain":
        why = Message("α = {} is too large for {}, whose limit here is {}.", alpha, rule, limit)
    elif plan.schedule.guide.is_bound:
        why = Message(
            "α = {} is past the safe bound of {}, so the steps overshoot more and more.", alpha, limit
        )
    else:
        why = Message(
            "α = {} is past this data's limit of {}, so each step overshoots the minimum and "
            "multiplies the error by {}.",
            alpha,
            limit,
            distinct(2 * plan.alpha / plan.schedule.guide.limit - 1, 1)[0],
        )
    return _too_large(plan, why)


def for_overshooting(plan: Plan) -> Advice:
    """The advice for a stochastic α past the bound, in a run that may yet recover."""
    alpha, limit = distinct(plan.alpha, plan.schedule.guide.limit, 4)
    if plan.schedule.constant:
        why = Message("α = {} is past the safe bound of {}, so some steps overshoot.", alpha, limit)
    else:
        why = Message(
            "α = {} starts past the safe bound of {}, so steps overshoot until it decays.", alpha, limit
        )
    return _too_large(plan, why)


def for_other_rules(plan: Plan, scaled_theta: Floats, risen: bool) -> Advice:
    """The advice for a rule other than plain descent, whose counts and limits do not hold for it."""
    why, offers = _narrow_valley(plan)
    if plan.rule.adaptive and not risen and plan.strides(scaled_theta) > _MANY_STRIDES:
        strides = roughly(plan.strides(scaled_theta))
        why.append(Message("Its steps are at most about α long, and θ has {} times that to go.", strides))
    return why, [*offers, fixes.automatic_alpha(plan)]


def for_bouncing(plan: Plan) -> Advice:
    if not plan.objective.quadratic:
        alpha, limit = distinct(plan.alpha, plan.batch_limit, 3)
        overshoots = Message("α = {} is past {}, so near the minimum each step overshoots it.", alpha, limit)
        return [overshoots], [_better_alpha(plan)]
    why = Message(
        "α = {} is exactly at this data's limit, so θ bounces across the minimum for ever.",
        number(plan.alpha),
    )
    return [why], [_better_alpha(plan)]


def for_slow_batch(plan: Plan) -> Advice:
    why, offers = _narrow_valley(plan)
    needed = plan.batch_steps_from(plan.start, plan.alpha) or math.inf
    fewest = plan.batch_steps_from(plan.start, plan.schedule.guide.best)
    if fewest is None or fewest * 2 >= needed or not (best := fixes.best_alpha(plan)):
        return why, offers
    if not why or fewest * _WORTHWHILE < needed:
        alpha, steps = (
            number(plan.alpha),
            Message("1 step") if fewest == 1 else Message("{} steps", roughly(fewest)),
        )
        why.append(
            Message("α = {} is small: the best α would take {} in all.", alpha, steps)
            if plan.alpha < plan.schedule.guide.best
            else Message(
                "α = {} is so near the limit that θ zigzags: the best α would take {} in all.", alpha, steps
            )
        )
    return why, [*offers, best]


def for_hovering(plan: Plan) -> Advice:
    if not (plan.batches and plan.noisy):
        why = Message(
            "With a constant α, the steps of {} do not stay short near the minimum.", Message(plan.rule.label)
        )
    elif plan.batches.size == 1:
        why = Message("Each step follows only one row, and with a constant α that noise never dies down.")
    else:
        why = Message(
            "Each step follows only some of the rows, and with a constant α that noise never dies down."
        )
    return [why], [fixes.decay_alpha(plan) or fixes.automatic_alpha(plan)]


def for_lopsided_batches(plan: Plan) -> Advice:
    why = Message(
        "In file order the same rows always make the short last batch, and so too much weight pulls θ to "
        "the wrong place."
    )
    return [why], [fixes.shuffle(plan)]


def for_slow_steps(plan: Plan, scaled_theta: Floats, noisy: bool, risen: bool) -> Advice:
    why, offers = _narrow_valley(plan)
    if noisy and not why:
        why.append(Message("What is left is stochastic noise, which shrinks as α decays."))
    if plan.alpha < plan.schedule.guide.slow_below and not risen:
        alpha, safe = number(plan.alpha), number(plan.schedule.guide.best)
        why.append(Message("α = {} is small for this data, where {} is safe.", alpha, safe))
        offers.append(fixes.automatic_alpha(plan))
    if (deltas := distance_in_deltas(plan.objective, scaled_theta)) > _MANY_STRIDES / 10:
        why.append(Message("No row pulls by more than δ, and h has {} times that to go.", roughly(deltas)))
        offers.append(fixes.start_near_the_best(plan))
    return why, offers


def _too_large(plan: Plan, why: Text) -> Advice:
    objective = plan.objective
    if plan.rule.adaptive or not _scaling_helps(objective):
        return [why], [_better_alpha(plan)]
    if objective.is_scaled:
        cause = Message(
            "The limit is so low because scaling by the range leaves the features' spreads uneven."
        )
    else:
        cause = Message(
            "The limit is so low because the features are unscaled ({} runs from {} to {}).",
            *_most_unscaled(objective),
        )
    return [why, cause, _ridge_warning(objective)], [fixes.scale(plan), _better_alpha(plan)]


def _better_alpha(plan: Plan) -> Fix | None:
    has_best = plan.solver.rule == "plain" and not plan.batches and plan.objective.quadratic
    return fixes.best_alpha(plan) if has_best else fixes.automatic_alpha(plan)


def _narrow_valley(plan: Plan) -> Advice:
    objective = plan.objective
    ratio = _narrowness(objective)
    times = roughly(ratio) if ratio < _MEASURABLE else Message("over {}", number(_MEASURABLE))
    if _scaling_helps(objective):
        return [_uneven(objective, times), _ridge_warning(objective)], [fixes.scale(plan)]
    if objective.exact.dependence.condition**2 > _NARROW and objective.exact.rank > 1:
        return [_correlated(objective, times)], [fixes.solve_directly(plan)]
    if objective.curvatures[-1] * _NARROW < objective.bound.curvatures[-1]:
        flat = Message("Few rows hold the fit in place, so the cost is nearly flat around its minimum.")
        return [flat], [fixes.solve_directly(plan)]
    return [], []


def _narrowness(objective: Objective) -> float:
    return float(objective.bound.curvatures[0] / objective.bound.curvatures[-1])


def _scaling_helps(objective: Objective) -> bool:
    standard = objective.options.scale.startswith("standard")
    return not standard and _narrowness(objective) > _WORTHWHILE * objective.exact.dependence.condition**2


def _ridge_warning(objective: Objective) -> Text:
    return (
        Message("With a penalty on, another scaling would change the answer.")
        if objective.is_penalised
        else ""
    )


def _uneven(objective: Objective, times: Text) -> Text:
    if objective.is_scaled:
        return Message(
            "Scaling by the range leaves the features' spreads uneven, so the bowl is {} times steeper one "
            "way than another.",
            times,
        )
    return Message(
        "The features are unscaled ({} runs from {} to {}), so the bowl is {} times steeper one way than "
        "another.",
        *_most_unscaled(objective),
        times,
    )


def _most_unscaled(objective: Objective) -> tuple[Text, str, str]:
    """The name and the ends of the term whose size is furthest from 1."""
    factor = objective.problem.factor
    reach = np.maximum(-factor.low, factor.high)[1:-1]
    j = int(np.abs(np.log(np.where(reach > 0, reach, 1))).argmax())
    return quoted(objective.problem.design.terms[j].name), *distinct(factor.low[j + 1], factor.high[j + 1])


def _correlated(objective: Objective, times: Text) -> Text:
    problem = objective.problem
    units = problem.standard_deviations[:-1]
    columns = problem.r[problem.slopes, problem.slopes][:, :-1] / np.where(units > 0, units, np.inf)
    correlations = np.triu(columns.T @ columns, 1) / len(problem.rows)
    i, j = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    names = quoted(problem.design.terms[i].name), quoted(problem.design.terms[j].name)
    if not problem.design.intercept:
        return Message(
            "Without an intercept nothing is centred, and {} and {} are nearly proportional, so the bowl is "
            "{} times steeper one way than another.",
            *names,
            times,
        )
    return Message(
        "The features are correlated (most of all {} and {}, r = {}), so the bowl is {} times steeper one "
        "way than another.",
        *names,
        number(correlations[i, j], 4),
        times,
    )


def distinct(a: float, b: float, fewest: int = 3) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to tell them apart."""
    digits = next((digits for digits in range(fewest, 17) if number(a, digits) != number(b, digits)), fewest)
    return number(a, digits), number(b, digits)

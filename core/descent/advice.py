"""Why descent is slow, hovers or blows up on this data, and the settings that would cure it."""

import math

import numpy as np

from core.descent.plan import Plan, batch_budget
from core.errors import Fix
from core.objective import Objective
from core.objective.convergence import steps_needed
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.wording import count, number, quoted, roughly

Advice = tuple[list[str], list[Fix]]

_WORTHWHILE = 5  # times fewer steps
_MEASURABLE = 1e28
_MANY_STRIDES = 100
_NARROW = 100  # steepest curvature over flattest


def for_divergence(plan: Plan) -> Advice:
    if plan.solver.rule != "plain":
        limit = (
            ""
            if plan.batches or plan.rule.adaptive
            else Message(", whose limit here is {}", number(plan.batch_limit, 4))
        )
        return [
            Message("α = {} is too large for {}{}.", number(plan.alpha), Message(plan.rule.label), limit)
        ], [_automatic_alpha(plan)]
    alpha, limit = _distinct(plan.alpha, plan.pace.guide.limit, 4)
    if plan.batches:
        why = [
            Message(
                "α = {} is past the safe bound of {}, so the steps overshoot more and more.", alpha, limit
            )
        ]
    else:
        growth = 2 * plan.alpha / plan.pace.guide.limit - 1
        why = [
            Message(
                "α = {} is past this data's limit of {}, so each step overshoots the minimum and "
                "multiplies the error by {}.",
                alpha,
                limit,
                _distinct(growth, 1)[0],
            )
        ]
    fixes = []
    if _scaling_helps(plan.objective):
        why.append(Message("The limit is so low because {}.", _unscaled(plan.objective)))
        fixes.append(_scale(plan))
    if plan.batches:
        fixes.append(_automatic_alpha(plan))
    elif best := _best_alpha(plan):
        fixes.append(best[0])
    return why, fixes or [_solve_directly()]


def for_other_rules(plan: Plan, theta: Floats, stalled: bool) -> Advice:
    """The counts and limits of plain descent do not hold for these, so none is given."""
    if stalled:
        cause = (
            Message("the noise of single batches never dies down")
            if plan.batches
            else Message("its steps never get shorter")
        )
        return [
            Message("{} has stopped improving: with a constant α, {}.", Message(plan.rule.label), cause)
        ], [_automatic_alpha(plan)]
    fixes = [_scale(plan)] if _scaling_helps(plan.objective) else []
    too_short = plan.rule.adaptive and plan.strides(theta) > _MANY_STRIDES
    why = [
        Message(
            "Its steps are at most about α long, and θ has {} times that to go.", roughly(plan.strides(theta))
        )
    ] * too_short
    if plan.solver.alpha:
        fixes.append(_automatic_alpha(plan))
    if not (plan.open_ended or too_short):
        fixes.append(Fix(Message("Keep going"), _afresh(plan)))
    return why, fixes or [_solve_directly()]


def for_bouncing(plan: Plan) -> Advice:
    best = _best_alpha(plan) if plan.solver.rule == "plain" else (_automatic_alpha(plan), 0)
    why = Message(
        "α = {} is exactly at this data's limit, so θ bounces across the minimum for ever.",
        number(plan.alpha),
    )
    return [why], [best[0] if best else _solve_directly()]


def for_slow_batch(plan: Plan) -> Advice:
    why, fixes = _narrow_valley(plan)
    needed = steps_needed(plan.objective, plan.start, plan.alpha) or math.inf
    if (best := _best_alpha(plan)) and best[1] * 2 < needed:
        fault = (
            Message("small")
            if plan.alpha < plan.pace.guide.best
            else Message("so near the limit that θ zigzags")
        )
        if not why or best[1] * _WORTHWHILE < needed:
            steps = Message("1 step") if best[1] == 1 else Message("{} steps", roughly(best[1]))
            why.append(
                Message("α = {} is {}: the best α would take {} in all.", number(plan.alpha), fault, steps)
            )
        fixes.append(best[0])
    return why, fixes


def for_hovering(plan: Plan) -> Advice:
    rows = Message("one row") if plan.solver.batch_size == 1 else Message("some of the rows")
    why = Message("Each step follows only {}, and with a constant α that noise never dies down.", rows)
    safe = plan.alpha if plan.pace.guide.slow_below <= plan.alpha <= plan.pace.guide.limit else None
    return [why], [Fix(Message("Decay α"), _afresh(plan, schedule="decay", alpha=safe))]


def for_lopsided_batches(plan: Plan) -> Advice | None:
    """Averaging gives the rows of a short batch more weight than the others."""
    assert plan.batches
    short = len(plan.objective.problem.rows) % plan.batches.size
    if not (short and plan.solver.order == "file" and plan.objective.options.cost == "mean"):
        return None
    verb = Message("makes") if short == 1 else Message("make")
    why = Message(
        "In file order the same {} always {} the short last batch, and so too much weight pulls θ to "
        "the wrong place.",
        count(short, "row"),
        verb,
    )
    return [why], [Fix(Message("Shuffle the rows"), _afresh(plan, order="shuffled", schedule="decay"))]


def for_slow_stochastic(plan: Plan, noisy: bool) -> Advice:
    why, fixes = _narrow_valley(plan)
    if noisy and not why:
        why.append(Message("What is left is stochastic noise, which shrinks as α decays."))
    if plan.alpha < plan.pace.guide.slow_below:
        why.append(
            Message(
                "α = {} is small for this data, where {} is safe.",
                number(plan.alpha),
                number(plan.pace.guide.best),
            )
        )
        fixes.append(_automatic_alpha(plan))
    if not plan.open_ended:
        fixes.append(Fix(Message("Keep going"), _afresh(plan)))
    return why, fixes or [Fix(Message("Use batch descent"), {"method": "batch", "alpha": None})]


def _narrow_valley(plan: Plan) -> Advice:
    objective = plan.objective
    ratio = _narrowness(objective)
    times = roughly(ratio) if ratio < _MEASURABLE else Message("over {}", number(_MEASURABLE))
    shape = Message("the bowl is {} times steeper one way than another", times)
    if _scaling_helps(objective):
        cause = _unscaled(objective)
        return [Message("{}, so {}.", cause[0].upper() + cause[1:], shape)], [_scale(plan)]
    if objective.exact.dependence.condition**2 > _NARROW:
        return [Message("{}, so {}.", _correlated(objective), shape)], [_solve_directly()]
    return [], []


def _narrowness(objective: Objective) -> float:
    return float(objective.curvatures[0] / objective.curvatures[-1])


def _scaling_helps(objective: Objective) -> bool:
    standard = objective.options.scale.startswith("standard")
    return not standard and _narrowness(objective) > _WORTHWHILE * objective.exact.dependence.condition**2


def _unscaled(objective: Objective) -> str:
    if objective.is_scaled:
        return Message("scaling by the range leaves the features' spreads uneven")
    factor = objective.problem.factor
    reach = np.maximum(-factor.low, factor.high)[1:-1]
    j = int(np.abs(np.log(np.where(reach > 0, reach, 1))).argmax())
    name = quoted(objective.problem.design.terms[j].name)
    low, high = _distinct(factor.low[j + 1], factor.high[j + 1])
    return Message("the features are unscaled ({} runs from {} to {})", name, low, high)


def _correlated(objective: Objective) -> str:
    problem = objective.problem
    units = problem.units[:-1]
    columns = problem.r[problem.slopes, problem.slopes][:, :-1] / np.where(units > 0, units, np.inf)
    correlations = np.triu(columns.T @ columns, 1) / len(problem.rows)
    i, j = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    names = Message("{} and {}", quoted(problem.design.terms[i].name), quoted(problem.design.terms[j].name))
    if not problem.design.intercept:
        return Message("Without an intercept nothing is centred, and {} are nearly proportional", names)
    return Message(
        "The features are correlated (most of all {}, r = {})", names, number(correlations[i, j], 4)
    )


def _solve_directly() -> Fix:
    return Fix(Message("Use the normal equation"), {"method": "normal"})


def _automatic_alpha(plan: Plan) -> Fix:
    return Fix(
        Message("Choose α from the data") if plan.solver.alpha else Message("Decay α"),
        _afresh(plan, alpha=None, schedule=None),
    )


def _scale(plan: Plan) -> Fix:
    start = plan.solver.portable_start
    return Fix(Message("Scale the features"), _afresh(plan, scale="standard", alpha=None, start=start))


def _best_alpha(plan: Plan) -> tuple[Fix, int] | None:
    """The fix and its steps, provided that it would converge."""
    alpha = plan.pace.guide.best
    steps = steps_needed(plan.objective, plan.start, alpha)
    if steps is None or steps > batch_budget(plan.objective):
        return None
    return Fix(Message("Use the best α ({})", number(alpha)), _afresh(plan, alpha=alpha)), steps


def _afresh(plan: Plan, **changes: object) -> dict[str, object]:
    """The changes that do change something, and no fixed length to cut the new run short."""
    wanted = changes | {"epochs" if plan.batches else "iterations": None}
    return {name: value for name, value in wanted.items() if getattr(plan.solver, name, ...) != value}


def _distinct(a: float, b: float, fewest: int = 3) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to tell them apart."""
    digits = next((digits for digits in range(fewest, 17) if number(a, digits) != number(b, digits)), fewest)
    return number(a, digits), number(b, digits)

"""Why descent is slow, hovers or blows up on this data, and the settings that would cure it."""

import math

import numpy as np

from core.arrays import Floats
from core.convergence import steps_needed
from core.errors import Fix
from core.objective import Objective
from core.plan import Plan, batch_budget
from core.wording import count, number, quoted, roughly

Advice = tuple[list[str], list[Fix]]

_WORTHWHILE = 5  # times fewer steps
_MEASURABLE = 1e28
_MANY_STRIDES = 100
_NARROW = 100  # steepest curvature over flattest
_SOLVE_DIRECTLY = Fix("Use the normal equation", {"method": "normal"})


def for_divergence(plan: Plan) -> Advice:
    if plan.solver.rule != "plain":
        limit = (
            ""
            if plan.batches or plan.rule.adaptive
            else f", whose limit here is {number(plan.batch_limit, 4)}"
        )
        return [f"α = {number(plan.alpha)} is too large for {plan.rule.label}{limit}."], [
            _automatic_alpha(plan)
        ]
    alpha, limit = _distinct(plan.alpha, plan.pace.guide.limit, 4)
    if plan.batches:
        why = [f"α = {alpha} is past the safe bound of {limit}, so the steps overshoot more and more."]
    else:
        growth = 2 * plan.alpha / plan.pace.guide.limit - 1
        why = [
            f"α = {alpha} is past this data's limit of {limit}, so each step overshoots the minimum "
            f"and multiplies the error by {_distinct(growth, 1)[0]}."
        ]
    fixes = []
    if _scaling_helps(plan.objective):
        why.append(f"The limit is so low because {_unscaled(plan.objective)}.")
        fixes.append(_scale(plan))
    if plan.batches:
        fixes.append(_automatic_alpha(plan))
    elif best := _best_alpha(plan):
        fixes.append(best[0])
    return why, fixes or [_SOLVE_DIRECTLY]


def for_other_rules(plan: Plan, theta: Floats, stalled: bool) -> Advice:
    """The counts and limits of plain descent do not hold for these, so none is given."""
    if stalled:
        cause = (
            "the noise of single batches never dies down" if plan.batches else "its steps never get shorter"
        )
        return [f"{plan.rule.label} has stopped improving: with a constant α, {cause}."], [
            _automatic_alpha(plan)
        ]
    fixes = [_scale(plan)] if _scaling_helps(plan.objective) else []
    too_short = plan.rule.adaptive and plan.strides(theta) > _MANY_STRIDES
    why = [
        f"Its steps are at most about α long, and θ has {roughly(plan.strides(theta))} times that to go."
    ] * too_short
    if plan.solver.alpha:
        fixes.append(_automatic_alpha(plan))
    if not (plan.open_ended or too_short):
        fixes.append(Fix("Keep going", _afresh(plan)))
    return why, fixes or [_SOLVE_DIRECTLY]


def for_bouncing(plan: Plan) -> Advice:
    best = _best_alpha(plan) if plan.solver.rule == "plain" else (_automatic_alpha(plan), 0)
    why = (
        f"α = {number(plan.alpha)} is exactly at this data's limit, so θ bounces across the minimum for ever."
    )
    return [why], [best[0] if best else _SOLVE_DIRECTLY]


def for_slow_batch(plan: Plan) -> Advice:
    why, fixes = _narrow_valley(plan)
    needed = steps_needed(plan.objective, plan.start, plan.alpha) or math.inf
    if (best := _best_alpha(plan)) and best[1] * 2 < needed:
        fault = "small" if plan.alpha < plan.pace.guide.best else "so near the limit that θ zigzags"
        if not why or best[1] * _WORTHWHILE < needed:
            steps = f"{roughly(best[1])} {'step' if best[1] == 1 else 'steps'}"
            why.append(f"α = {number(plan.alpha)} is {fault}: the best α would take {steps} in all.")
        fixes.append(best[0])
    return why, fixes


def for_hovering(plan: Plan) -> Advice:
    rows = "one row" if plan.solver.batch_size == 1 else "some of the rows"
    why = f"Each step follows only {rows}, and with a constant α that noise never dies down."
    safe = plan.alpha if plan.pace.guide.slow_below <= plan.alpha <= plan.pace.guide.limit else None
    return [why], [Fix("Decay α", _afresh(plan, schedule="decay", alpha=safe))]


def for_lopsided_batches(plan: Plan) -> Advice | None:
    """Averaging gives the rows of a short batch more weight than the others."""
    assert plan.batches
    short = len(plan.objective.problem.rows) % plan.batches.size
    if not (short and plan.solver.order == "file" and plan.objective.options.cost == "mean"):
        return None
    why = (
        f"In file order the same {count(short, 'row')} always {'makes' if short == 1 else 'make'} the short "
        "last batch, and so too much weight pulls θ to the wrong place."
    )
    return [why], [Fix("Shuffle the rows", _afresh(plan, order="shuffled", schedule="decay"))]


def for_slow_stochastic(plan: Plan, noisy: bool) -> Advice:
    why, fixes = _narrow_valley(plan)
    if noisy and not why:
        why.append("What is left is stochastic noise, which shrinks as α decays.")
    if plan.alpha < plan.pace.guide.slow_below:
        why.append(
            f"α = {number(plan.alpha)} is small for this data, where {number(plan.pace.guide.best)} is safe."
        )
        fixes.append(_automatic_alpha(plan))
    if not plan.open_ended:
        fixes.append(Fix("Keep going", _afresh(plan)))
    return why, fixes or [Fix("Use batch descent", {"method": "batch", "alpha": None})]


def _narrow_valley(plan: Plan) -> Advice:
    objective = plan.objective
    ratio = _narrowness(objective)
    times = roughly(ratio) if ratio < _MEASURABLE else f"over {number(_MEASURABLE)}"
    shape = f"the bowl is {times} times steeper one way than another"
    if _scaling_helps(objective):
        cause = _unscaled(objective)
        return [f"{cause[0].upper()}{cause[1:]}, so {shape}."], [_scale(plan)]
    if objective.exact.dependence.condition**2 > _NARROW:
        return [f"{_correlated(objective)}, so {shape}."], [_SOLVE_DIRECTLY]
    return [], []


def _narrowness(objective: Objective) -> float:
    return float(objective.curvatures[0] / objective.curvatures[-1])


def _scaling_helps(objective: Objective) -> bool:
    standard = objective.options.scale.startswith("standard")
    return not standard and _narrowness(objective) > _WORTHWHILE * objective.exact.dependence.condition**2


def _unscaled(objective: Objective) -> str:
    if objective.is_scaled:
        return "scaling by the range leaves the features' spreads uneven"
    factor = objective.problem.factor
    reach = np.maximum(-factor.low, factor.high)[1:-1]
    j = int(np.abs(np.log(np.where(reach > 0, reach, 1))).argmax())
    name = quoted(objective.problem.design.terms[j].name)
    low, high = _distinct(factor.low[j + 1], factor.high[j + 1])
    return f"the features are unscaled ({name} runs from {low} to {high})"


def _correlated(objective: Objective) -> str:
    problem = objective.problem
    units = problem.units[:-1]
    columns = problem.r[problem.slopes, problem.slopes][:, :-1] / np.where(units > 0, units, np.inf)
    correlations = np.triu(columns.T @ columns, 1) / len(problem.rows)
    i, j = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    names = f"{quoted(problem.design.terms[i].name)} and {quoted(problem.design.terms[j].name)}"
    if not problem.design.intercept:
        return f"Without an intercept nothing is centred, and {names} are nearly proportional"
    return f"The features are correlated (most of all {names}, r = {number(correlations[i, j], 4)})"


def _automatic_alpha(plan: Plan) -> Fix:
    return Fix(
        "Choose α from the data" if plan.solver.alpha else "Decay α", _afresh(plan, alpha=None, schedule=None)
    )


def _scale(plan: Plan) -> Fix:
    start = plan.solver.portable_start
    return Fix("Scale the features", _afresh(plan, scale="standard", alpha=None, start=start))


def _best_alpha(plan: Plan) -> tuple[Fix, int] | None:
    """The fix and its steps, provided that it would converge."""
    alpha = plan.pace.guide.best
    steps = steps_needed(plan.objective, plan.start, alpha)
    if steps is None or steps > batch_budget(plan.objective):
        return None
    return Fix(f"Use the best α ({number(alpha)})", _afresh(plan, alpha=alpha)), steps


def _afresh(plan: Plan, **changes: object) -> dict[str, object]:
    """The changes that do change something, and no fixed length to cut the new run short."""
    wanted = changes | {"epochs" if plan.batches else "iterations": None}
    return {name: value for name, value in wanted.items() if getattr(plan.solver, name, ...) != value}


def _distinct(a: float, b: float, fewest: int = 3) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to tell them apart."""
    digits = next((digits for digits in range(fewest, 17) if number(a, digits) != number(b, digits)), fewest)
    return number(a, digits), number(b, digits)

"""The changes of settings that a verdict can offer. Each is None unless it can be counted on to work.

A fix runs to the end, so each has a second label for when that drops a fixed length.
"""

import math
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from core.descent.forecast import will_succeed
from core.descent.plan import Plan, batch_budget, make_plan
from core.descent.stochastic import pack_rows
from core.errors import Fix
from core.objective import Objective
from core.objective.building import build_objective
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import number, roughly

_LONGEST_WAIT = 100  # times the budget of a run of no fixed length
_FEW_CELLS = 100_000
_TOO_SLOW = 10  # times below the α that is called small

# Kept because a drag asks for a verdict on the same objective many times a second.
_standardised: WeakKeyDictionary[Objective, Objective] = WeakKeyDictionary()


def solve_directly(plan: Plan) -> Fix | None:
    if plan.objective.quadratic:
        return Fix(Message("Use the normal equation"), {"method": "normal"})
    if plan.objective.lasso or plan.solver.method == "newton":
        return None
    labels = Message("Use Newton's method"), Message("Use Newton's method, no fixed length")
    return _if_it_works(plan, labels, method="newton")


def start_near_the_best(plan: Plan) -> Fix | None:
    """For a run that is caught elsewhere. It keeps α and the method if it can."""
    if plan.objective.rough_start is None:
        return None
    labels = Message("Start from a rough fit"), Message("Start from a rough fit, no fixed length")
    if fix := _if_it_works(plan, labels, start=None):
        return fix
    label = Message("Use Newton's method from a rough fit")
    return None if plan.objective.lasso else _if_it_works(plan, (label, label), start=None, method="newton")


def start_at_the_answer(plan: Plan) -> Fix:
    changes = {"start": tuple(plan.objective.minimiser.tolist()), "iterations": None, "epochs": None}
    return Fix(Message("Start at the exact θ"), changes)


def keep_going(plan: Plan) -> Fix:
    """The fix that lifts a run's fixed length. It is for one that is known to succeed when left alone."""
    return Fix(
        Message("Keep going"),
        {"epochs" if plan.batches else "iterations": None} if not plan.open_ended else {},
    )


def take_steps(plan: Plan, needed: int) -> Fix | None:
    """The fix that gives plain batch descent the steps it needs, or None if they are too many or fail."""
    steps = int(float(f"{1.03 * needed:.3g}"))
    if steps > _LONGEST_WAIT * batch_budget(plan.objective) or not will_succeed(replace(plan, steps=steps)):
        return None
    return Fix(Message("Take {} steps", roughly(steps)), {"iterations": steps})


def best_alpha(plan: Plan) -> Fix | None:
    alpha = number(plan.schedule.guide.best)
    labels = Message("Use the best α ({})", alpha), Message("Use the best α ({}), no fixed length", alpha)
    return _if_it_works(plan, labels, alpha=plan.schedule.guide.best)


def automatic_alpha(plan: Plan) -> Fix | None:
    if not plan.solver.alpha:
        return decay_alpha(plan)
    if _could_decay(plan):
        labels = Message("Choose a decaying α"), Message("Choose a decaying α, no fixed length")
    else:
        labels = Message("Choose α from the data"), Message("Choose α from the data, no fixed length")
    return _if_it_works(plan, labels, alpha=None, schedule=None)


def decay_alpha(plan: Plan) -> Fix | None:
    if not _could_decay(plan) or (plan.solver.alpha and plan.alpha < plan.schedule.guide.slow_below):
        return None
    return _if_it_works(plan, (Message("Decay α"), Message("Decay α, no fixed length")), schedule="decay")


def shuffle(plan: Plan) -> Fix | None:
    if plan.schedule.constant:
        labels = Message("Shuffle and decay α"), Message("Shuffle and decay α, no fixed length")
        return _if_it_works(plan, labels, order="shuffled", schedule="decay")
    labels = Message("Shuffle the rows"), Message("Shuffle the rows, no fixed length")
    return _if_it_works(plan, labels, order="shuffled")


def use_batch(plan: Plan) -> Fix | None:
    if not plan.batches:
        return None
    if plan.solver.alpha:
        labels = (
            Message("Use batch descent, automatic α"),
            Message("Use batch descent, automatic α, no fixed length"),
        )
    else:
        labels = Message("Use batch descent"), Message("Use batch descent, no fixed length")
    return _if_it_works(plan, labels, method="batch", alpha=None)


def scale(plan: Plan) -> Fix | None:
    """The fix that standardises the terms, or None. Under a penalty, the answer would change."""
    old = plan.objective
    if old.is_penalised or old.options.scale.startswith("standard"):
        return None
    if old not in _standardised:
        _standardised[old] = build_objective(old.problem, replace(old.options, scale="standard"), Progress())
    objective, changes = _standardised[old], dict[str, Any]()
    if isinstance(plan.solver.start, tuple):  # the same line, in the new units
        changes["start"] = tuple(old.scaling.convert(plan.start, objective.scaling).tolist())
    scaled = _replanned(plan, objective, changes)
    if will_succeed(scaled) and scaled.alpha * _TOO_SLOW >= scaled.schedule.guide.slow_below:
        labels = Message("Scale the features"), Message("Scale the features, no fixed length")
    else:
        labels = (
            Message("Scale the features, automatic α"),
            Message("Scale the features, automatic α, no fixed length"),
        )
        changes |= {"alpha": None, "schedule": None}
        if not will_succeed(_replanned(plan, objective, changes)):
            return None
    fix = _labelled(plan, labels, changes)
    return Fix(fix.text, {"scale": "standard", **fix.changes})


def _could_decay(plan: Plan) -> bool:
    return plan.schedule.constant and bool(plan.batches or plan.rule.needs_fading)


def _if_it_works(plan: Plan, labels: tuple[Text, Text], **changes: Any) -> Fix | None:
    return (
        _labelled(plan, labels, changes) if will_succeed(_replanned(plan, plan.objective, changes)) else None
    )


def _labelled(plan: Plan, labels: tuple[Text, Text], changes: dict[str, Any]) -> Fix:
    """With only the changes that do change something."""
    length = "epochs" if changes.get("method", plan.solver.method) == "sgd" else "iterations"
    wanted = changes | {length: None}
    made = {name: value for name, value in wanted.items() if getattr(plan.solver, name) != value}
    return Fix(labels[1] if length in made or not plan.open_ended else labels[0], made)


def _replanned(plan: Plan, objective: Objective, changes: dict[str, Any]) -> Plan:
    """The plan after the changes, to be forecast."""
    solver = replace(plan.solver, iterations=None, epochs=None, **changes)
    packed = plan.packed
    if packed and objective is not plan.objective and objective.row_cost and packed.values.size < _FEW_CELLS:
        packed = pack_rows(objective, plan.batches is not None, Progress())
    elif packed and objective is not plan.objective:
        # Laying the rows out again would take too long. A forecast needs only their number and a bound.
        factor, in_model, scaling = (
            objective.problem.factor,
            objective.problem.design.in_model,
            objective.scaling,
        )
        ends = (np.array([in_model(factor.low), in_model(factor.high)]) - scaling.centre) / scaling.spread
        packed = replace(
            packed,
            is_estimate=True,
            largest=math.fsum(np.square(ends).max(axis=0)) * float(packed.weights.max()) + 1,
        )
    return make_plan(objective, solver, packed)

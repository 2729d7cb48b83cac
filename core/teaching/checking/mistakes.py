"""The usual mistakes in gradient descent, each as a plan that makes it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.descent.plan import Plan
from core.model.triangular import triangle
from core.study import Study, revise
from core.support.arrays import Floats, frozen
from core.support.messages import phrase

EXPLANATIONS = {
    "sequential-update": phrase(
        "Each θj was updated before the next one's gradient was found, not all together."
    ),
    "missing-1-over-m": phrase("The gradient was added up over the rows but not divided by their number."),
    "extra-1-over-m": phrase(
        "The gradient was divided by the number of rows, which the 1/2 cost does not do."
    ),
    "doubled-gradient": phrase("The gradient is twice too large, as when the cost lacks its 1/2."),
    "halved-gradient": phrase(
        "The gradient is half its right size, as when the 1/2 is kept after differentiating."
    ),
    "wrong-sign": phrase("The gradient was added instead of subtracted, or the error is y − h(x)."),
    "no-intercept": phrase("There is no column of ones, so θ₀ was never learnt."),
    "one-step-more": phrase("The loop ran once too often."),
    "one-step-fewer": phrase("The loop ran once too few."),
}


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    plan: Plan
    drops_intercept: bool = False  # θ₀ is still in the plan, but stays 0
    intercept_last: bool = False  # the plan's θ is w and then b


def mistakes(study: Study, plan: Plan) -> Iterator[Mistake]:
    """The usual mistakes in the right run, `plan`. One that would change nothing is left out."""
    objective, batches = plan.objective, plan.batches

    def times(factor: float) -> Plan:
        return replace(plan, schedule=replace(plan.schedule, alpha=factor * plan.alpha))

    def under(**changes: object) -> Plan | None:
        """The same steps with the same α, on another cost."""
        chosen = {name: getattr(objective.options, name) for name in ("delta", "ridge", "lasso")}
        other = revise(study, study.settings.changed(**chosen | changes)).plan
        return other and replace(
            plan, objective=other.objective, start=other.start, batches=other.batches, packed=other.packed
        )

    others: dict[str, Plan | None] = {}
    descends = bool(plan.steps) and plan.solver.method != "newton"
    if descends:
        others["wrong-sign"] = times(-1)
    if descends and not plan.rule.adaptive:  # which divide the gradient's size out again
        others |= {"doubled-gradient": times(2), "halved-gradient": times(0.5)}
        if not (batches and batches.size == 1):
            averaged = objective.options.cost == "mean"
            others["missing-1-over-m" if averaged else "extra-1-over-m"] = under(
                cost="sum" if averaged else "mean"
            )
    if _can_be_sequential(plan):
        others["sequential-update"] = replace(plan, sequential=True)
    if objective.problem.design.intercept:
        start = plan.solver.start
        others["no-intercept"] = under(
            no_intercept=True, start=start[1:] if isinstance(start, tuple) else start
        )
        if objective.is_scaled and plan.solver.method != "newton":  # a learner still centres the features
            yield Mistake("no-intercept", _without_the_ones(plan), drops_intercept=True)
    yield from (Mistake(name, other) for name, other in others.items() if other)


def reordered_mistakes(plan: Plan) -> Iterator[Mistake]:
    """The mistakes that give other numbers when a program updates w before b."""
    problem = plan.objective.problem
    # A stochastic step spares the first θ its ridge penalty, so there the intercept cannot move.
    movable = problem.design.intercept and not (plan.packed and plan.objective.ridge)
    if movable and _can_be_sequential(plan):
        reordered = replace(_with_the_ones_last(plan), sequential=True)
        yield Mistake("sequential-update", reordered, intercept_last=True)


def near_misses(plan: Plan) -> Iterator[Mistake]:
    """The runs that are one iteration or epoch out, too near to name beside another explanation."""
    lengths = {
        "one-step-more": plan.steps + plan.steps_per_epoch,
        "one-step-fewer": plan.steps - plan.steps_per_epoch,
    }
    for name, steps in lengths.items():
        if plan.steps and steps > 0:
            yield Mistake(name, replace(plan, steps=steps))


def _can_be_sequential(plan: Plan) -> bool:
    is_plain = plan.solver.rule == "plain" and plan.solver.method != "newton" and not plan.objective.lasso
    return is_plain and bool(plan.steps) and len(plan.start) > 1


def _with_the_ones_last(plan: Plan) -> Plan:
    size = len(plan.start)
    order = [*range(1, size), 0]
    system = triangle(plan.objective.bound.system[:, [*order, size]])  # y stays at the end
    values = (
        plan.packed.values[:, [*order, *range(size, plan.packed.values.shape[1])]] if plan.packed else None
    )
    return _on(plan, system, values, plan.start[order])


def _without_the_ones(plan: Plan) -> Plan:
    system, start = plan.objective.bound.system.copy(), plan.start.copy()
    system[:, 0] = start[0] = 0
    if (values := plan.packed.values.copy() if plan.packed else None) is not None:
        values[:, 0] = 0
    return _on(plan, system, values, start)


def _on(plan: Plan, system: Floats, values: Floats | None, start: Floats) -> Plan:
    """The same steps, on other columns."""
    objective = plan.objective
    objective = replace(
        objective, bound=replace(objective.bound, system=frozen(np.ascontiguousarray(system)))
    )
    packed = replace(plan.packed, values=frozen(values)) if plan.packed and values is not None else None
    batches = replace(plan.batches, packed=packed) if plan.batches and packed else None
    return replace(plan, objective=objective, start=frozen(start), batches=batches, packed=packed)

"""How a run ended, why, and what would mend it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.descent import advice, fixes
from core.descent.advice import Advice
from core.descent.forecast import Fate, may_be_lucky, mean_error, will_succeed
from core.descent.history import History
from core.descent.plan import Plan, batch_budget
from core.errors import Fix
from core.objective.resting import Rest, rest_at
from core.support.arrays import Floats
from core.support.messages import Message, Text, phrase
from core.support.wording import count, number, roughly, sentences

Status = Literal["converged", "stopped", "hovering", "diverged", "local-minimum"]

_DWARFS = 10  # times the starting cost
_CLOSE_COST, _CLOSE_DISTANCE = 0.005, 0.05  # of the minimum; in standardised units
_RISEN = 1.01  # times the starting cost
_SAMPLE, _RECENT = 200, 20  # recorded steps
_HEADLINES = {
    phrase("converged"): phrase("Converged after {}."),
    phrase("stopped"): phrase("Stopped after {}."),
    phrase("hovering"): phrase("Hovering after {}."),
    phrase("diverged"): phrase("Diverged after {}."),
    "local-minimum": phrase("In a local minimum after {}."),
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    headline: Text
    explanation: Text
    fixes: tuple[Fix, ...] = ()  # the most promising first
    steps_left: int | None = None  # for a batch run that stopped
    is_close: bool = False  # not converged, but too near for the difference to matter
    is_plateau: bool = False  # a local minimum that is flat

    @property
    def word(self) -> str:
        """The status in the user's language."""
        if self.status == "local-minimum":
            return str(Message("plateau") if self.is_plateau else Message("local"))
        return str(Message(self.status))

    @property
    def text(self) -> str:
        return str(sentences([self.headline, self.explanation]))


def judge(plan: Plan, history: History, blown_up: bool, fate: Callable[[], Fate]) -> Verdict:
    """The verdict on a run that has ended.

    `fate` takes a few milliseconds, so it is asked only where the curvature leaves doubt.
    """
    if plan.solver.method == "normal":
        return Verdict(
            "converged",
            Message("Converged at once."),
            Message("The normal equation solves for θ directly, with no α and no iterations."),
        )
    scaled_theta, steps = history.thetas[-1], history.last_iteration
    span: Text = count(steps, "iteration")
    if plan.batches and steps % plan.steps_per_epoch == 0:
        span = Message("{} ({})", span, count(steps // plan.steps_per_epoch, "epoch"))

    objective = plan.objective
    if not (blown_up or objective.has_minimum):
        return _without_a_minimum(span)
    if not (blown_up or objective.loss.is_convex) and (verdict := _among_several_minima(plan, history, span)):
        return verdict
    if not blown_up and plan.arrived(scaled_theta):
        why: list[Text] = [
            Message("θ is within {} of the exact answer, in standardised units.", number(plan.tolerance))
        ]
        if plan.objective.exact.dependence.null_space.size:
            why.append(Message("It lies on a valley of equally good answers."))
        found = Message("Descent has found the best fit.")
        if not objective.loss.is_convex:
            found = Message("This is the lowest minimum found, though with this loss a lower one may exist.")
        elif plan.solver.method == "newton":
            found = Message("Newton's method has found the best fit.")
        if plan.solver.method == "newton" and objective.quadratic:
            why = [Message("On squared errors, its one step solves the normal equation.")]
        return Verdict("converged", Message(_HEADLINES["converged"], span), sentences([found, *why]))

    status: Status
    left, facts = None, [_gap(plan, history)]
    if plan.solver.method == "newton":
        status, (why, offers) = "stopped", _for_newton(plan)
    elif blown_up or (steps and _is_diverging(plan, history, fate)):
        status, facts, (why, offers) = "diverged", [], advice.for_divergence(plan)
    elif steps and not plan.batches and _bounces(plan, history) and fate() != Fate.CONVERGES:
        status, (why, offers) = "hovering", advice.for_bouncing(plan)
    elif plan.batches or plan.solver.rule != "plain" or not plan.objective.quadratic:
        status, (why, offers) = _without_a_count(plan, history, fate)
    else:
        left = plan.batch_steps_from(scaled_theta, plan.alpha)
        status, (why, offers) = "stopped", _with_a_count(plan, history, left, fate)
    offered = tuple(filter(None, offers)) or tuple(filter(None, [advice.last_resort(plan)]))
    fits_well = history.costs[-1] <= (1 + _CLOSE_COST) * objective.minimum + plan.negligible_cost
    is_close = (
        status != "diverged" and bool(fits_well) and objective.distance(scaled_theta) <= _CLOSE_DISTANCE
    )
    said = [_in_plain_words(status, bool(fits_well), is_close), _rise(history), *why, *facts]
    return Verdict(status, Message(_HEADLINES[status], span), sentences(said), offered, left, is_close)


def _without_a_minimum(span: Text) -> Verdict:
    why = Message(
        "There is no minimum. The terms separate the classes, so a steeper sigmoid always fits better, and θ "
        "grows for ever. Ridge gives it somewhere to stop."
    )
    ridge = Fix(Message("Add ridge (λ = 1)"), {"ridge": 1.0})
    return Verdict("stopped", Message(_HEADLINES["stopped"], span), why, (ridge,))


def _among_several_minima(plan: Plan, history: History, span: Text) -> Verdict | None:
    """The verdict on a run that is at rest, but not at the best minimum known."""
    objective, cost = plan.objective, float(history.costs[-1])
    rest = rest_at(objective, history.thetas[-1], plan.tolerance)
    if rest not in (Rest.OTHER_MINIMUM, Rest.PLATEAU):
        return None
    if cost <= objective.minimum * (1 + 1e-9):
        why = Message(
            "This minimum is another than the exact θ shown, and at least as low. A lower one may exist."
        )
        return Verdict("converged", Message(_HEADLINES["converged"], span), why)
    costs = Message(
        "The cost here is {}, and {} at the lowest minimum found.", *advice.distinct(cost, objective.minimum)
    )
    offer = (fixes.start_near_the_best(plan) or fixes.start_at_the_answer(plan),)
    if rest is Rest.PLATEAU:
        why = Message("Next to no row lies within δ of this line, and the others do not pull on it at all.")
        return Verdict(
            "local-minimum",
            Message("On a plateau after {}.", span),
            sentences([why, costs]),
            offer,
            is_plateau=True,
        )
    why = Message("θ is at rest, but another start leads lower: this line follows other rows.")
    return Verdict(
        "local-minimum", Message(_HEADLINES["local-minimum"], span), sentences([why, costs]), offer
    )


def _for_newton(plan: Plan) -> Advice:
    can_go_on = not plan.open_ended and will_succeed(replace(plan, open_ended=True, steps=100))
    return [], [fixes.keep_going(plan) if can_go_on else fixes.start_near_the_best(plan)]


def _bounces(plan: Plan, history: History) -> bool:
    """Where the cost is flatter further out, steps past the limit need not blow up."""
    if plan.objective.quadratic:
        return plan.at_limit
    costs = history.costs[-_RECENT:]
    return plan.batch_alpha > plan.batch_limit and bool((np.diff(costs) >= 0).any())


def _in_plain_words(status: Status, fits_well: bool, is_close: bool) -> Text:
    """What happened, for someone who has not yet met the terms that the rest of the verdict uses."""
    if status == "diverged":
        return Message("The steps are too long, so θ is thrown further and further from the best fit.")
    if is_close:
        return Message("The fit is so near the best one that the difference hardly matters.")
    if status == "hovering":
        return Message("θ keeps jumping around the best fit, and does not settle on it.")
    if fits_well:
        return Message("The predictions are nearly the best, but θ still has some way to go.")
    return Message("The run ended before it reached the best fit.")


def judges_by_history(plan: Plan) -> bool:
    """Whether a stochastic run's verdict, or the step of its blow-up, can depend on what is recorded."""
    return (
        plan.solver.rule != "plain" or not plan.objective.quadratic or plan.alpha > plan.schedule.guide.limit
    )


def _with_a_count(plan: Plan, history: History, left: int | None, fate: Callable[[], Fate]) -> Advice:
    """For plain batch descent, whose steps to come can be counted."""
    why, offers = advice.for_slow_batch(plan)
    if _is_stuck(plan, history):
        return [Message("Only rounding keeps it from getting closer."), *why], offers
    if plan.alpha >= plan.batch_limit:  # and yet not diverging, because it starts with no error to amplify
        return why, [*offers, _keep_going(plan, history, fate)]
    if not left:
        return [Message("It needs more steps than can be counted."), *why], offers
    needs = (
        Message("It needs about 1 more step.")
        if left == 1
        else Message("It needs about {} more steps.", roughly(left))
    )
    total = history.last_iteration + left
    within_budget = total < batch_budget(plan.objective)
    return [needs, *why], [
        *offers,
        _keep_going(plan, history, fate) if within_budget else fixes.take_steps(plan, total),
    ]


def _without_a_count(plan: Plan, history: History, fate: Callable[[], Fate]) -> tuple[Status, Advice]:
    """The status and the advice for stochastic descent and for the other rules."""
    risen, jitters = bool(_rise(history)), _jitters(plan, history)
    # AdaGrad's steps shrink of themselves, and without noise so do those of plain descent and momentum.
    restless = plan.schedule.constant and (plan.rule.needs_fading or (plan.noisy and not plan.rule.adaptive))
    if jitters and plan.lopsided and plan.noisy:
        why, offers = advice.for_lopsided_batches(plan)
    elif jitters and restless:
        why, offers = advice.for_hovering(plan)
    elif risen and plan.batches and plan.alpha > plan.schedule.guide.limit:
        why, offers = advice.for_overshooting(plan)
    elif plan.solver.rule != "plain":
        why, offers = advice.for_other_rules(plan, history.thetas[-1], risen)
    else:
        why, offers = advice.for_slow_steps(plan, history.thetas[-1], jitters and plan.noisy, risen)
    if jitters and restless and _stays_away(plan, history, fate):
        return "hovering", (why, offers)
    return "stopped", (why, [*offers, _keep_going(plan, history, fate)])


def _keep_going(plan: Plan, history: History, fate: Callable[[], Fate]) -> Fix | None:
    alone = plan.left_alone()
    if history.last_iteration < alone.steps and (will_succeed(alone) or fate() == Fate.CONVERGES):
        return fixes.keep_going(plan)
    return None


def _is_diverging(plan: Plan, history: History, fate: Callable[[], Fate]) -> bool:
    """Past the limit a run is lost, however small its numbers still are, unless it is seen to converge."""
    past_limit = plan.batch_alpha > plan.batch_limit and not plan.at_limit
    cost = float(np.median(history.costs[-(history.count // 4 + 1) :]))  # one noisy step is no trend
    dwarfs_start = plan.alpha > plan.schedule.guide.limit and cost > _DWARFS * plan.reference_cost
    past_limit = past_limit and bool(plan.objective.quadratic or dwarfs_start)
    if not (past_limit or (plan.batches and dwarfs_start)):
        return False
    return fate() == Fate.BLOWS_UP if plan.may_recover else fate() != Fate.CONVERGES


def _jitters(plan: Plan, history: History) -> bool:
    """Whether θ's going to and fro, rather than a way still to go, makes up its distance."""
    objective, steps = plan.objective, history.last_iteration
    if not steps or not (plan.batches or plan.rule.adaptive):
        return False
    distance = objective.distance(history.thetas[-1])
    if plan.rule.adaptive or not objective.quadratic:
        return _no_longer_improves(plan, history) and _spread(plan, history) > distance / 10
    if plan.batch_alpha * plan.schedule.factor_sum(steps) / steps >= plan.batch_limit:
        return True
    # The same steps without noise would by now be much closer.
    return bool(np.abs(objective.metric @ mean_error(plan, steps)).max() < distance / 5)


def _stays_away(plan: Plan, history: History, fate: Callable[[], Fate]) -> bool:
    """Whether a run that jitters is too far out to cross the finish line, even by luck."""
    scaled_theta = history.thetas[-1]
    if may_be_lucky(plan, scaled_theta, tries=1) or fate() == Fate.CONVERGES:
        return False
    if plan.solver.rule == "adam":  # it has calm spells, in which it may arrive
        return plan.noisy and fate() == Fate.FALLS_SHORT
    if not plan.noisy:  # RMSProp, whose zigzag is then for good
        return True
    if fate() == Fate.UNKNOWN:
        return not may_be_lucky(plan, scaled_theta, tries=plan.left_alone().steps // plan.steps_per_epoch)
    return fate() != Fate.COMES_NEAR


def _no_longer_improves(plan: Plan, history: History) -> bool:
    """Whether the cost rose and fell through the last half of the run, and ended no better for it."""
    half, three_quarters = (history.index_at(history.last_iteration * share) for share in (0.5, 0.75))
    earlier, later = (
        history.costs[span] - plan.objective.minimum
        for span in (slice(half, three_quarters), slice(three_quarters, None))
    )
    if min(len(earlier), len(later)) < 10:
        return False
    return bool((np.diff(later) >= 0).mean() > 0.2 and np.median(later) > 0.7 * np.median(earlier))


def _spread(plan: Plan, history: History) -> float:
    """θ's largest standard deviation over the last quarter of the run, in standardised units."""
    recent = history.thetas[history.index_at(0.75 * history.last_iteration) :]
    sample = recent[:: (len(recent) // _SAMPLE) | 1]  # an odd stride sees both sides of a zigzag
    errors: Floats = (sample - plan.objective.minimiser) @ plan.objective.metric.T
    with np.errstate(over="ignore", invalid="ignore"):
        return float(errors.std(axis=0).max())


def _is_stuck(plan: Plan, history: History) -> bool:
    """Whether exact arithmetic would have arrived well before now."""
    needed = plan.batch_steps_from(plan.start, plan.alpha)
    return needed is not None and history.last_iteration > 1.2 * needed + 10


def _rise(history: History) -> Text:
    first, last = float(history.costs[0]), float(history.costs[-1])
    if last <= _RISEN * first:
        return ""
    return Message("The cost has risen from {} to {}.", number(first, 3), number(last, 3))


def _gap(plan: Plan, history: History) -> Text:
    objective = plan.objective
    distance = number(objective.distance(history.thetas[-1]), 2)
    if not objective.minimum:
        return Message("θ is {} from the exact answer in standardised units.", distance)
    excess = float(history.costs[-1]) / objective.minimum - 1
    if excess >= 1:
        return Message(
            "θ is {} from the exact answer in standardised units (cost {} times the minimum).",
            distance,
            number(excess + 1, 2),
        )
    return Message(
        "θ is {} from the exact answer in standardised units (cost {} above the minimum).",
        distance,
        f"{number(100 * excess, 2)}%" if excess > 1e-6 else Message("under 0.0001%"),
    )

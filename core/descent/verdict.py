"""How a run ended, why, and what would mend it."""

import math
from dataclasses import dataclass

import numpy as np

from core.descent import advice
from core.descent.history import History
from core.descent.plan import Plan, batch_budget
from core.errors import Fix
from core.objective.convergence import drift, steps_needed
from core.support.arrays import Floats
from core.support.messages import Message, phrase
from core.support.wording import count, number, roughly, sentences

_DWARFS = 10  # times the starting cost
_STATUSES = phrase("converged"), phrase("stopped"), phrase("hovering"), phrase("diverged")


@dataclass(frozen=True)
class Verdict:
    status: str  # one of _STATUSES
    headline: str
    explanation: str
    fixes: tuple[Fix, ...] = ()  # the most promising first
    steps_left: int | None = None  # for a batch run that stopped

    @property
    def word(self) -> str:
        return Message(self.status)

    @property
    def text(self) -> str:
        return sentences([self.headline, self.explanation])


def judge(plan: Plan, history: History, blown_up: bool) -> Verdict:
    if plan.solver.method == "normal":
        return Verdict(
            "converged",
            Message("Converged at once."),
            Message("The normal equation solves for θ directly, with no α and no iterations."),
        )
    theta, cost, steps = history.thetas[-1], float(history.costs[-1]), history.last_iteration

    def verdict(status: str, *why: str, fixes: list[Fix], left: int | None = None) -> Verdict:
        span = count(steps, "iteration")
        if plan.batches and steps % plan.steps_per_epoch == 0:
            span = Message("{} ({})", span, count(steps // plan.steps_per_epoch, "epoch"))
        explanation = sentences(why)
        return Verdict(
            status,
            Message("{} after {}.", Message(status).capitalize(), span),
            explanation,
            tuple(fixes),
            left,
        )

    if not blown_up and plan.arrived(theta):
        near = Message("θ is within {} of the exact answer, in standardised units.", number(plan.tolerance))
        on_valley = (
            Message("It lies on a valley of equally good answers.")
            if plan.objective.exact.dependence.valley.size
            else ""
        )
        return verdict("converged", near, on_valley, fixes=[])
    if blown_up or (steps and _is_diverging(plan, history)):
        why, fixes = advice.for_divergence(plan)
        return verdict("diverged", *why, fixes=fixes)

    gap = _gap(plan, theta, cost)
    if steps and not plan.batches and plan.at_limit:
        why, fixes = advice.for_bouncing(plan)
        return verdict("hovering", *why, fixes=fixes)
    if plan.solver.rule != "plain":
        shrinks = not plan.pace.constant or (plan.rule.adaptive and not plan.rule.needs_fading)
        stalled = not shrinks and _no_longer_improves(plan, history)
        why, fixes = advice.for_other_rules(plan, theta, stalled)
        return verdict("hovering" if stalled else "stopped", Message("{}.", gap), *why, fixes=fixes)
    if not plan.batches:
        left = steps_needed(plan.objective, theta, plan.alpha)
        why, fixes = advice.for_slow_batch(plan)
        if left and steps + left < 100 * batch_budget(plan.objective) and not _is_stuck(plan, history):
            enough = None if steps + left < batch_budget(plan.objective) else math.ceil(1.02 * (steps + left))
            fixes.append(Fix(Message("Keep going"), {"iterations": enough}))
        if _is_stuck(plan, history):
            return verdict(
                "stopped",
                Message("{}, and rounding keeps it from getting closer.", gap),
                *why,
                fixes=fixes,
                left=left,
            )
        needs = (
            (Message("about 1 more step") if left == 1 else Message("about {} more steps", roughly(left)))
            if left
            else Message("more steps than can be counted")
        )
        return verdict("stopped", Message("{}, and needs {}.", gap, needs), *why, fixes=fixes, left=left)

    noisy = steps > 0 and _is_mostly_noise(plan, theta, steps)
    if noisy and (lopsided := advice.for_lopsided_batches(plan)):
        return verdict(
            "stopped" if plan.pace.decay else "hovering", Message("{}.", gap), *lopsided[0], fixes=lopsided[1]
        )
    if noisy and not plan.pace.decay:
        why, fixes = advice.for_hovering(plan)
        return verdict("hovering", Message("{}.", gap), *why, fixes=fixes)
    why, fixes = advice.for_slow_stochastic(plan, noisy)
    return verdict("stopped", Message("{}.", gap), *why, fixes=fixes)


def judges_by_history(plan: Plan) -> bool:
    """Whether a stochastic run's verdict, or the step of its blow-up, can depend on what is recorded."""
    return plan.solver.rule != "plain" or plan.alpha > plan.pace.guide.limit


def _is_diverging(plan: Plan, history: History) -> bool:
    """Past the limit a run is lost, however small its numbers still are."""
    steps = history.last_iteration
    cost = float(np.median(history.costs[-(history.count // 4 + 1) :]))  # one noisy step is no trend
    past_limit = plan.batch_alpha * plan.pace.share(steps - 1) > plan.batch_limit and not plan.at_limit
    dwarfs_start = plan.alpha > plan.pace.guide.limit and cost > _DWARFS * plan.reference_cost
    return past_limit or (plan.batches is not None and dwarfs_start)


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


def _is_stuck(plan: Plan, history: History) -> bool:
    """Whether exact arithmetic would have arrived well before now."""
    needed = steps_needed(plan.objective, plan.start, plan.alpha)
    return needed is not None and history.last_iteration > 1.2 * needed + 10


def _is_mostly_noise(plan: Plan, theta: Floats, steps: int) -> bool:
    """Whether the same steps without noise would by now be much closer than this run is."""
    objective = plan.objective
    mean_alpha = plan.batch_alpha * (
        math.log1p(plan.pace.decay * steps) / (plan.pace.decay * steps) if plan.pace.decay else 1
    )
    if mean_alpha >= objective.alpha_limit:
        return True
    without_noise = objective.minimiser + drift(objective, plan.start, mean_alpha, steps)
    return objective.distance(without_noise) < objective.distance(theta) / 5


def _gap(plan: Plan, theta: Floats, cost: float) -> str:
    objective = plan.objective
    gap = Message("θ is {} from the exact answer in standardised units", number(objective.distance(theta), 2))
    if not objective.minimum:
        return gap
    excess = cost / objective.minimum - 1
    if excess >= 1:
        return Message("{} (cost {} times the minimum)", gap, number(excess + 1, 2))
    share = f"{number(100 * excess, 2)}%" if excess > 1e-6 else Message("under 0.0001%")
    return Message("{} (cost {} above the minimum)", gap, share)

"""The solver settings made definite for one problem: α, the start, and when to stop."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.descent.schedule import LearningRateSchedule, choose_schedule, one_digit
from core.descent.stochastic import Batches, PackedRows
from core.errors import Fix, InputError
from core.objective import Objective
from core.objective.convergence import BATCH_TOLERANCE, COST_TOLERANCE, STOCHASTIC_TOLERANCE, steps_needed
from core.objective.travel import distance_in_deltas, travel_time
from core.rules import DEFAULT_EPSILON, Rule
from core.settings import Solver
from core.support.arrays import Floats, frozen
from core.support.messages import Message
from core.support.wording import count, listing, quoted

_LARGEST_COST = 1e280
_BLOW_UP = 1e12  # times the starting cost
_BATCH_WORK, _STOCHASTIC_WORK = 1e10, 6e8  # multiplications, or a few seconds
_START_STREAM = 1
_BOUNCES = 1_000
_NEWTON_STEPS = 300
_STEPS_DOWN, _NEWTON_STEPS_DOWN = 5_000, 10  # where there is no minimum
_BATCH_REACH, _STOCHASTIC_REACH = 50, 10  # times δ
_VANISHING = 1e-150
_HOVERING_SHARE = 200  # of the budget, for a rule whose time to settle cannot be worked out


@dataclass(frozen=True, eq=False)
class Plan:
    objective: Objective
    solver: Solver
    start: Floats
    schedule: LearningRateSchedule
    steps: int  # the most that are taken
    open_ended: bool  # whether reaching the answer, or blowing up, ends the run early
    batches: Batches | None = None  # of stochastic descent
    packed: PackedRows | None = None  # wherever the steps need the rows
    largest_cost: float = _LARGEST_COST  # a step past this is the last, so that nothing recorded overflows

    @property
    def alpha(self) -> float:
        return self.schedule.alpha

    @property
    def rule(self) -> Rule:
        return self.solver.update_rule

    @property
    def proximal_step(self) -> float:
        """For lasso under an adaptive rule, whose α is no step size. With noise, it must be nearly 0."""
        if not self.rule.adaptive:
            return 0.0
        return _VANISHING if self.steps_per_epoch > 1 else self.objective.alpha_limit / 2

    @property
    def epsilon(self) -> float:
        if self.schedule.epsilon:
            return self.schedule.epsilon
        if not self.rule.adaptive:
            return DEFAULT_EPSILON
        # In tiny units the published ε would outweigh the gradient itself.
        return (
            min(DEFAULT_EPSILON, 1e-6 * float(np.abs(self.objective.gradient(self.start)).max()))
            or DEFAULT_EPSILON
        )

    @property
    def steps_per_epoch(self) -> int:
        return self.batches.per_epoch if self.batches else 1

    @property
    def tolerance(self) -> float:
        return self.solver.tolerance or (STOCHASTIC_TOLERANCE if self.batches else BATCH_TOLERANCE)

    @property
    def cost_goal(self) -> float:
        if not (self.batches or self.solver.tolerance):  # batch descent's own tolerance is finer than this
            return math.inf
        return self.objective.minimum * (1 + COST_TOLERANCE) + self.negligible_cost

    @property
    def negligible_cost(self) -> float:
        """A cost that counts as 0: a sliver of y's variance, as a perfect fit's own cost is no measure."""
        problem, objective = self.objective.problem, self.objective
        unit = min(float(problem.standard_deviations[-1] or 1), objective.delta or math.inf)
        return 1e-12 * objective.weight * len(problem.rows) * unit**2

    @property
    def noisy(self) -> bool:
        """Whether the batches disagree even at the minimum, which they do not on a perfect fit."""
        return self.steps_per_epoch > 1 and self.objective.minimum > self.negligible_cost

    @property
    def lopsided(self) -> bool:
        """Whether the same rows make up a short last batch in every epoch, and so weigh too much."""
        batches = self.batches
        return bool(batches and batches.short and batches.averaged and self.solver.order == "file")

    @property
    def may_recover(self) -> bool:
        """Whether it could converge after any finite cost, because its α or its noise dies down."""
        return not self.schedule.constant or (self.steps_per_epoch > 1 and not self.noisy)

    @property
    def reference_cost(self) -> float:
        """What a cost must dwarf to count as blown up."""
        return max(self.objective.cost(self.start), self.objective.cost(np.zeros_like(self.start)))

    @property
    def ceiling(self) -> float:
        if not self.open_ended or self.rule.adaptive or self.may_recover:
            return math.inf
        return _BLOW_UP * self.reference_cost

    @property
    def batch_alpha(self) -> float:
        """The α of the batch step that this plan's first step equals on average."""
        return self.alpha * (self.batches.gain if self.batches else 1)

    @property
    def batch_limit(self) -> float:
        """Past this, the minimum repels."""
        return (
            math.inf
            if self.rule.adaptive
            else 2 / float(self.objective.curvatures[0]) * self.rule.limit_factor
        )

    @property
    def at_limit(self) -> bool:
        return math.isclose(self.batch_alpha, self.batch_limit, rel_tol=1e-12)

    def strides(self, scaled_theta: Floats) -> int:
        """The fewest steps in which an adaptive rule, moving about α each time, could get there."""
        return int(min(float(np.abs(scaled_theta - self.objective.minimiser).max()) / self.alpha, 1e18))

    def arrived(self, scaled_theta: Floats) -> bool:
        objective = self.objective
        is_near = objective.has_minimum and objective.distance(scaled_theta) <= self.tolerance
        return is_near and (math.isinf(self.cost_goal) or objective.cost(scaled_theta) <= self.cost_goal)

    def batch_steps_from(self, scaled_theta: Floats, alpha: float) -> int | None:
        """The steps that plain batch descent would take to this plan's finish line."""
        return steps_needed(self.objective, scaled_theta, alpha, self.tolerance, self.cost_goal)

    def left_alone(self) -> "Plan":
        """The plan with the same steps, and no fixed length."""
        if self.open_ended:
            return self
        budget = _budget(self.objective, self.batches)
        plan = replace(self, steps=budget, open_ended=True)
        return replace(plan, steps=min(budget, _useful_steps(plan)))


def make_plan(objective: Objective, solver: Solver, packed: PackedRows | None) -> Plan:
    """The plan that the settings come to. `packed` is given if `needs_rows`. Raises InputError."""
    _check_method(objective, solver)
    if solver.method == "normal":
        schedule = choose_schedule(objective, Solver(), objective.minimiser, None, 1)
        return Plan(objective, solver, objective.minimiser, replace(schedule, alpha=0.0), 0, open_ended=False)
    start, batches, length = _start(objective, solver), None, solver.iterations
    if solver.method == "newton":
        solver = replace(solver, rule="plain", alpha=None)
        schedule = replace(choose_schedule(objective, solver, start, None, 1), alpha=1.0)
        most = _NEWTON_STEPS if objective.has_minimum else _NEWTON_STEPS_DOWN
        return Plan(objective, solver, start, schedule, most if length is None else length, length is None)
    if solver.method == "sgd":
        assert packed
        batches = Batches(objective, packed, min(solver.batch_size, len(packed.values)))
        length = None if solver.epochs is None else solver.epochs * batches.per_epoch
    schedule = choose_schedule(objective, solver, start, batches, _budget(objective, batches))
    plan = Plan(
        objective,
        solver,
        start,
        schedule,
        length or 0,
        open_ended=False,
        batches=batches,
        packed=packed if needs_rows(objective, solver) else None,
    )
    return plan.left_alone() if length is None else plan


def _check_method(objective: Objective, solver: Solver) -> None:
    batch = Fix(Message("Use batch descent"), {"method": "batch"})
    if solver.method in ("normal", "newton") and objective.lasso:
        raise InputError(Message("Lasso's penalty has corners, so only descent can follow it."), batch)
    if solver.method == "normal" and not objective.quadratic:
        newton = Fix(Message("Use Newton's method"), {"method": "newton"})
        raise InputError(Message("The normal equation holds only for squared errors."), newton, batch)


def needs_rows(objective: Objective, solver: Solver) -> bool:
    return solver.method == "sgd" or (solver.method == "batch" and objective.row_cost is not None)


def batch_budget(objective: Objective) -> int:
    """The steps after which "until converged" gives up: a round number that takes a few seconds."""
    if objective.row_cost:  # a row's loss takes longer than its multiplications
        return int(one_digit(max(_BATCH_WORK / (2 * objective.evaluation_work + 200), 2e3)))
    return int(one_digit(max(_BATCH_WORK / (objective.evaluation_work + 200), 2e4)))


def _budget(objective: Objective, batches: Batches | None) -> int:
    if not batches:
        return batch_budget(objective)
    epochs = int(_STOCHASTIC_WORK / (objective.problem.parameter_count + 10) / len(batches.packed.values))
    return max(epochs, 10) * batches.per_epoch


def _useful_steps(plan: Plan) -> int:
    """Past this many, a constant α makes no more progress."""
    if not plan.objective.has_minimum:
        return max(_STEPS_DOWN // plan.steps_per_epoch, 3) * plan.steps_per_epoch
    if not plan.schedule.constant or (plan.may_recover and not plan.rule.adaptive):
        return plan.steps
    if plan.at_limit and not plan.batches:
        return _BOUNCES
    steps = plan.steps
    if not plan.objective.quadratic:  # whose time to settle cannot be worked out
        if plan.batches or plan.rule.needs_fading or plan.batch_alpha > plan.batch_limit:
            travel = plan.strides(plan.start) if plan.rule.adaptive else estimated_steps(plan) / 10
            steps = int(min(max(steps // _HOVERING_SHARE, 20 * travel), steps))
    elif plan.solver.rule == "plain":
        tolerance = min(plan.tolerance, STOCHASTIC_TOLERANCE) / 10 if plan.batches else plan.tolerance
        cost_goal = math.inf if plan.batches else plan.cost_goal
        # As long again as the drift takes shows the hovering, or that only rounding is in the way.
        if needed := steps_needed(plan.objective, plan.start, plan.batch_alpha, tolerance, cost_goal):
            steps = 2 * needed + (0 if plan.batches else _BOUNCES)
    elif plan.batches or plan.rule.needs_fading:
        steps = max(steps // _HOVERING_SHARE, 20 * plan.strides(plan.start) if plan.rule.adaptive else 0)
    return max(-(-steps // plan.steps_per_epoch), 3) * plan.steps_per_epoch


def estimated_steps(plan: Plan) -> float:
    """Roughly, without a quadratic form: the way there, and then the slowest direction's settling."""
    objective = plan.objective
    time = (
        travel_time(objective, plan.start) + math.log(1 / min(plan.tolerance, 0.1)) / objective.curvatures[-1]
    )
    return float(time / (plan.batch_alpha * plan.rule.boost))


def _would_stall_at_zeros(objective: Objective, solver: Solver) -> bool:
    """A robust loss pulls by δ at most. A run of a fixed length is a textbook's, and starts as that does."""
    if (
        objective.rough_start is None
        or (solver.epochs if solver.method == "sgd" else solver.iterations) is not None
    ):
        return False
    reach = _STOCHASTIC_REACH if solver.method == "sgd" or solver.update_rule.adaptive else _BATCH_REACH
    return (
        not objective.loss.is_convex
        or distance_in_deltas(objective, np.zeros_like(objective.minimiser)) > reach
    )


def _start(objective: Objective, solver: Solver) -> Floats:
    names = objective.problem.design.titles
    if solver.start is None and _would_stall_at_zeros(objective, solver):
        assert objective.rough_start is not None
        return objective.rough_start
    if solver.start in ("zeros", None):
        return frozen(np.zeros(len(names)))
    if solver.start == "random":
        # Each θj is drawn at a size that moves h about as far as the target is from 0.
        lengths = np.linalg.norm(objective.bound.system, axis=0)
        sizes = (lengths[-1] or 1.0) / np.where(lengths[:-1] > 0, lengths[:-1], np.inf)
        return frozen(np.random.default_rng([solver.seed, _START_STREAM]).normal(size=len(names)) * sizes)
    start, from_zeros = np.array(solver.start, np.float64), Fix(Message("Start at zeros"), {"start": "zeros"})
    if len(start) != len(names):
        raise InputError(
            Message(
                "The start has {}, but θ has {:,}: {}.",
                count(len(start), "number"),
                len(names),
                listing(list(map(quoted, names))),
            ),
            from_zeros,
        )
    if not (np.abs(start).max() < 1e150 and objective.cost(start) < _LARGEST_COST / _BLOW_UP):
        raise InputError(Message("The start is so far from the data that its cost overflows."), from_zeros)
    return frozen(start)

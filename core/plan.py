"""The solver settings made definite for one problem: α, the start, and when to stop."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, frozen
from core.convergence import BATCH_TOLERANCE, STOCHASTIC_COST_TOLERANCE, STOCHASTIC_TOLERANCE, steps_needed
from core.errors import Fix, InputError
from core.objective import Objective
from core.settings import Solver
from core.stochastic import PackedRows
from core.wording import count, listing, quoted

LARGEST_COST = 1e280  # a step past this is the last, so that nothing recorded overflows
_BLOW_UP = 1e12  # times the starting cost
_START_STREAM = 1
_BOUNCES = 1_000
_NOISE_GOAL = 0.003


@dataclass(frozen=True)
class AlphaGuide:
    slow_below: float
    best: float
    limit: float
    is_bound: bool  # stochastic: safe below the limit, but not certain to diverge above it


@dataclass(frozen=True, eq=False)
class Plan:
    objective: Objective
    solver: Solver
    start: Floats
    guide: AlphaGuide
    alpha: float
    steps: int  # the most that are taken
    open_ended: bool  # whether reaching the answer, or blowing up, ends the run early
    tolerance: float
    cost_goal: float = math.inf
    packed: PackedRows | None = None
    batch_size: int = 0
    steps_per_epoch: int = 1
    decay: float = 0.0  # step t, from 0, uses α / (1 + decay × t)

    @property
    def reference_cost(self) -> float:
        """What a cost must dwarf to count as blown up."""
        return max(self.objective.cost(self.start), self.objective.cost(np.zeros_like(self.start)))

    @property
    def ceiling(self) -> float:
        return _BLOW_UP * self.reference_cost if self.open_ended else math.inf

    @property
    def batch_alpha(self) -> float:
        """The α of the batch step that this plan's first step equals on average."""
        return self.alpha * (_gain(self.objective, self.batch_size) if self.packed else 1)

    @property
    def at_limit(self) -> bool:
        return math.isclose(self.batch_alpha, self.objective.alpha_limit, rel_tol=1e-12)

    def decayed(self, steps: int) -> float:
        """The share of α that the last of so many steps uses."""
        return 1 / (1 + self.decay * max(steps - 1, 0))

    def arrived(self, theta: Floats) -> bool:
        return (
            self.objective.distance(theta) <= self.tolerance and self.objective.cost(theta) <= self.cost_goal
        )


def make_plan(objective: Objective, solver: Solver, packed: PackedRows | None) -> Plan:
    """`packed` is needed for stochastic descent alone."""
    steepest, flattest = float(objective.curvatures[0]), float(objective.curvatures[-1])
    fastest = _rounded_down(objective.fastest_alpha)
    guide = AlphaGuide(min(0.05 / steepest, fastest), fastest, objective.alpha_limit, is_bound=False)
    if solver.method == "normal":
        return Plan(objective, solver, objective.minimiser, guide, 0.0, 0, False, BATCH_TOLERANCE)
    alpha = solver.alpha or _one_digit(_watchable_alpha(steepest, flattest))
    open_ended = solver.iterations is None
    steps = batch_budget(objective) if solver.iterations is None else solver.iterations
    plan = Plan(
        objective, solver, _start(objective, solver), guide, alpha, steps, open_ended, BATCH_TOLERANCE
    )
    if solver.method == "sgd":
        assert packed
        return _stochastic(plan, packed)
    if open_ended and plan.at_limit:
        return replace(plan, steps=_BOUNCES)
    if open_ended and (needed := steps_needed(objective, plan.start, alpha)):
        return replace(
            plan, steps=min(steps, 2 * needed + _BOUNCES)
        )  # past that, only rounding is in the way
    return plan


def batch_budget(objective: Objective) -> int:
    """Where "until converged" gives up: a round number of steps that takes a few seconds."""
    return int(_one_digit(max(1e10 / (objective.problem.size**2 + 200), 2e4)))


def _stochastic(plan: Plan, packed: PackedRows) -> Plan:
    objective, solver = plan.objective, plan.solver
    rows = len(packed.values)
    batch_size = min(solver.batch_size, rows)
    steps_per_epoch = -(-rows // batch_size)
    gain = _gain(objective, batch_size)
    steepest, flattest = gain * float(objective.curvatures[0]), gain * float(objective.curvatures[-1])
    rows_added = batch_size if objective.options.cost == "sum" else 1
    one_row = packed.largest * rows_added
    # The sharpest curvature that a batch can expect, from its one largest row up to the whole data's.
    limit = 2 / (one_row / batch_size + steepest * (1 - 1 / batch_size))
    default = _one_digit(min(_watchable_alpha(steepest, flattest), limit / 2))
    alpha = solver.alpha or default
    most_epochs = max(int(6e8 / (objective.problem.size + 10) / rows), 10)

    minimum = objective.minimum
    # A perfect fit has no cost to be within a share of, so a sliver of the target's variance is allowed too.
    sliver = 1e-12 * objective.weight * rows * (objective.problem.units[-1] or 1.0) ** 2
    plan = replace(
        plan, guide=AlphaGuide(default / 30, default, limit, is_bound=True), alpha=alpha,
        open_ended=solver.epochs is None, tolerance=STOCHASTIC_TOLERANCE,
        cost_goal=minimum * (1 + STOCHASTIC_COST_TOLERANCE) + sliver,
        packed=packed, batch_size=batch_size, steps_per_epoch=steps_per_epoch,
    )  # fmt: skip
    if (solver.schedule or ("constant" if solver.alpha else "decay")) == "decay":
        # α settles to 2 / (λmin t), which is enough to finish the slowest direction. In a valley too
        # narrow to finish, it must still shrink in time to quieten the other directions.
        safe = min(alpha, limit)
        noise = safe * gain * float(objective.curvatures.sum()) / (2 * batch_size)  # as a share of the cost
        shrink = max(noise / _NOISE_GOAL, 20)
        plan = replace(plan, decay=max(safe * flattest / 2, shrink / (most_epochs * steps_per_epoch)))
    elif plan.open_ended and (
        settling := steps_needed(objective, plan.start, plan.batch_alpha, STOCHASTIC_TOLERANCE / 10)
    ):
        # With a constant α nothing improves once the drift is over. As long again shows the hovering.
        most_epochs = min(most_epochs, max(-(-2 * settling // steps_per_epoch), 3))
    return replace(plan, steps=steps_per_epoch * (most_epochs if solver.epochs is None else solver.epochs))


def _watchable_alpha(steepest: float, flattest: float) -> float:
    """A tenth of the way each step makes a descent worth watching, but a narrow valley needs bolder steps."""
    return min(max(0.01 / flattest, 0.1 / steepest), 0.5 / steepest)


def _gain(objective: Objective, batch_size: int) -> float:
    """A stochastic gradient is on average this many times J's."""
    return batch_size / len(objective.problem.rows) if objective.options.cost == "sum" else 1.0


def _rounded_down(alpha: float) -> float:
    """To three digits, and never up: in a narrow valley the fastest α lies just under the limit."""
    unit = 10.0 ** (math.floor(math.log10(alpha)) - 2)
    return float(f"{math.floor(alpha / unit) * unit:.3g}")


def _one_digit(value: float) -> float:
    return float(f"{value:.0e}")


def _start(objective: Objective, solver: Solver) -> Floats:
    names = objective.problem.design.names
    if solver.start == "zeros":
        return frozen(np.zeros(len(names)))
    if solver.start == "random":
        # Each θj is drawn at a size that moves h about as far as the target is from 0.
        lengths = np.linalg.norm(objective.system, axis=0)
        sizes = (lengths[-1] or 1.0) / np.where(lengths[:-1] > 0, lengths[:-1], np.inf)
        return frozen(np.random.default_rng([solver.seed, _START_STREAM]).normal(size=len(names)) * sizes)
    start, from_zeros = np.array(solver.start, np.float64), Fix("Start at zeros", {"start": "zeros"})
    if len(start) != len(names):
        raise InputError(
            f"The start has {count(len(start), 'number')}, but θ has {len(names):,}: "
            f"{listing(list(map(quoted, names)))}.",
            from_zeros,
        )
    if not (np.abs(start).max() < 1e150 and objective.cost(start) < LARGEST_COST / _BLOW_UP):
        raise InputError("The start is so far from the data that its cost overflows.", from_zeros)
    return frozen(start)

"""The steps of a plan, taken in short chunks and recorded in a history."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.descent.history import History, affordable
from core.descent.plan import Plan
from core.descent.spectral import is_spectral, record
from core.objective.newton import newton_steps
from core.objective.resting import Rest, rest_at
from core.support.arrays import Floats, Ints, Order
from core.support.parallel import in_parts
from core.support.progress import Progress

if TYPE_CHECKING:
    from core.descent.kernels import KernelSettings
    from core.descent.row_order import RowOrder

_OUTLINE_STEPS, _FEWEST_RECORDED = 1_000, 100
_CHUNK_WORK = 5_000_000  # multiplications, or a few milliseconds
_RECORDING_WORK = 2_000_000_000
_MANY_CELLS = 400_000  # from which a step is worth a call from Python
_KERNEL_ROWS = 1_000  # in a block; a product of that many factors under 2 cannot overflow


class Descent:
    def __init__(self, plan: Plan, every_step: bool = True, is_pinned: bool = False) -> None:
        """Recording a row's step takes longer than the step, so a caller may do without most of them."""
        self.plan, objective = plan, plan.objective
        self.in_outline = bool(plan.batches and not every_step)
        self._is_spectral = is_spectral(plan, every_step)
        capacity = _OUTLINE_STEPS if self.in_outline else affordable(len(plan.start))
        if is_pinned and self._is_spectral:  # whose time is all in the recording
            capacity = min(capacity, _OUTLINE_STEPS)
        if plan.batches and objective.row_cost:  # each record then reads every row
            capacity = min(
                capacity, max(_RECORDING_WORK // (10 * objective.evaluation_work), _FEWEST_RECORDED)
            )
        self.history = History(len(plan.start), plan.steps, capacity)
        self.history.append(0, objective.cost(plan.start) if plan.alpha else objective.minimum, plan.start)
        self.dampings: list[float] = []  # of each of Newton's steps
        self.blown_up = self._stopping = False
        self._order: RowOrder | None = None

    def stop(self) -> None:
        """Ends the run after the current chunk, with a verdict on what there is. Any thread may call it."""
        self._stopping = True

    def rows_of(self, iteration: int) -> Ints:
        """The fitted rows that a stochastic iteration, counted from 1 and already taken, stepped on."""
        assert self.plan.batches and self._order
        epoch, batch = divmod(iteration - 1, self.plan.batches.per_epoch)
        size = self.plan.batches.size
        return self._order.recall(epoch)[batch * size : (batch + 1) * size].astype(np.int64)

    def descend(self) -> Generator[None, None, None]:
        """Takes the steps, a chunk for each item."""
        plan = self.plan
        if plan.steps and not (plan.open_ended and plan.arrived(plan.start)):
            by_gradient = self._spectral if self._is_spectral else self._by_gradient
            yield from self._newton() if plan.solver.method == "newton" else by_gradient()

    def finish_steps(self) -> None:
        for _ in self.descend():
            pass

    def _spectral(self) -> Iterator[None]:
        for blown_up in record(self.plan, self.history):
            self.blown_up = blown_up
            if self._stopping:
                return
            yield

    def _newton(self) -> Iterator[None]:
        plan, objective, history = self.plan, self.plan.objective, self.history
        if objective.row_cost:
            for step in newton_steps(objective.row_cost, objective.to_shifted(plan.start), Progress()):
                self.dampings.append(step.damping)
                history.append(
                    history.count, objective.weight * step.cost, objective.from_shifted(step.theta)
                )
                if (
                    self._stopping
                    or history.count > plan.steps
                    or (plan.open_ended and plan.arrived(history.thetas[-1]))
                ):
                    return
                yield
        else:  # a quadratic is its own local model, so one step reaches its minimum
            self.dampings.append(0.0)
            history.append(1, objective.minimum, objective.nearest_minimiser(plan.start))
        if not plan.open_ended and history.last_iteration < plan.steps:  # further steps would not move θ
            history.append(plan.steps, history.costs[-1], history.thetas[-1])

    def _by_gradient(self) -> Iterator[None]:
        from core.descent import kernels  # numba is slow to import

        plan, objective, history = self.plan, self.plan.objective, self.history
        settings, batches, packed = (
            kernel_settings(plan, history.dense, history.growth),
            plan.batches,
            plan.packed,
        )
        theta, state = plan.start.copy(), np.zeros((3, len(plan.start)))
        step, outcome, chunk = 0, kernels.GOING, max(_CHUNK_WORK // (objective.evaluation_work + 50), 1)
        orders = self._orders(chunk)
        # Another minimum than the known one is looked for now and then, as that takes a Hessian.
        look_at = plan.steps_per_epoch if plan.open_ended and not objective.loss.is_convex else plan.steps + 1
        while outcome == kernels.GOING and step < plan.steps and not self._stopping:
            last, log = min(step + chunk, plan.steps, look_at), (history.buffer, history.count)
            if batches:
                step, history.count, outcome = kernels.stochastic_steps(
                    settings, batches.packed.by_row, next(orders), batches.size, batches.averaged,
                    batches.shrinkage, theta, state, step, plan.steps, *log,
                )  # fmt: skip
            elif not packed:
                step, history.count, outcome = kernels.batch_steps(settings, theta, state, step, last, *log)
            elif packed.values.size < _MANY_CELLS:
                step, history.count, outcome = kernels.batch_steps_on_rows(
                    settings, packed.by_column, np.empty(_KERNEL_ROWS), theta, state, step, last, *log
                )
            else:
                losses = self._sums(packed.by_column, settings, theta, state[2])
                step, history.count, outcome = kernels.record_and_descend(
                    settings, losses, theta, state, step, plan.steps, *log
                )
            if step >= look_at and outcome == kernels.GOING:
                look_at = step + step // 4 + plan.steps_per_epoch
                if rest_at(objective, theta, plan.tolerance) in (Rest.OTHER_MINIMUM, Rest.PLATEAU):
                    break
            yield
        if outcome != kernels.OVERFLOWED and step > history.last_iteration:
            cost = objective.cost(theta)
            outcome = (
                outcome if cost < plan.largest_cost or plan.largest_cost == np.inf else kernels.OVERFLOWED
            )
            if outcome != kernels.OVERFLOWED:
                history.append(step, cost, theta)
        self.blown_up = outcome in (kernels.BLOWN_UP, kernels.OVERFLOWED)

    def _sums(self, columns: Floats, settings: "KernelSettings", theta: Floats, gradient: Floats) -> float:
        """The sum of the losses over many rows, and its gradient."""
        from core.descent.kernels import row_sums

        size = len(theta)

        def sums(part: slice) -> Floats:
            own, scratch = np.zeros(size + 1), np.empty(_KERNEL_ROWS)
            own[-1] = row_sums(
                settings.loss, settings.delta, columns, part.start, part.stop, theta, scratch, own[:-1]
            )
            return own

        total = np.sum(in_parts(sums, columns.shape[1], size), axis=0)
        gradient[:] = total[:-1]
        return float(total[-1])

    def _orders(self, recorded_steps: int) -> Iterator[Order]:
        """Row numbers in pieces of whole batches. The pieces are shorter while every step is recorded."""
        from core.descent.row_order import RowOrder  # numba is slow to import

        assert self.plan.batches
        rows, size = len(self.plan.objective.problem.rows), self.plan.batches.size
        solver, chunk_rows = self.plan.solver, _CHUNK_WORK // (2 * len(self.plan.start) + 20)
        self._order = RowOrder(
            rows, solver.method == "sgd" and solver.order == "shuffled", solver.seed, chunk_rows
        )
        for order in self._order.blocks():
            if len(order) > rows:  # several short epochs
                yield order
                continue
            start = 0
            while start < rows:
                batches = max(chunk_rows // size, 1)
                if self.history.count < self.history.dense:
                    batches = min(batches, recorded_steps)
                yield order[start : start + batches * size]
                start += batches * size


def kernel_settings(plan: Plan, dense: int, growth: float) -> "KernelSettings":
    from core.descent.kernels import LOSS_CODES, RULE_CODES, KernelSettings

    objective, schedule, rule = plan.objective, plan.schedule, plan.rule
    return KernelSettings(
        system=objective.bound.system,
        is_quadratic=objective.loss.is_quadratic,
        metric=objective.metric,
        minimiser=objective.minimiser,
        loss=LOSS_CODES[objective.options.loss],
        delta=float(objective.delta),
        weight=float(objective.weight),
        ridge=objective.penalty.ridge,
        pull=objective.penalty.pull,
        proximal_step=plan.proximal_step,
        rule=RULE_CODES[plan.solver.rule],
        beta=float(rule.beta),
        beta2=float(rule.beta2),
        epsilon=plan.epsilon,
        alpha=float(plan.alpha),
        decay=schedule.decay,
        decaying_share=float(schedule.decaying_share),
        fade_rate=schedule.fade_rate,
        tolerance=plan.tolerance if plan.open_ended and objective.has_minimum else -1.0,
        cost_goal=plan.cost_goal,
        ceiling=plan.ceiling,
        largest_cost=plan.largest_cost,
        dense=dense,
        growth=growth,
    )

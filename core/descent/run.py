"""One run of a plan: the loop that advances it in short chunks, and owns its history."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from core.descent.forecast import Fate, may_be_lucky
from core.descent.history import History
from core.descent.plan import Plan
from core.descent.verdict import Verdict, judge, judges_by_history
from core.support.arrays import Floats, Ints, Order

if TYPE_CHECKING:
    from core.descent.kernels import KernelSettings
    from core.descent.row_order import RowOrder

_OUTLINE_STEPS = 1_000
_CHUNK_WORK = 5_000_000  # multiplications, or a few milliseconds
_TRIAL_WORK = 5_000_000


class Run:
    def __init__(self, plan: Plan, every_step: bool = True) -> None:
        """Recording a row's step takes longer than the step, so a caller may do without most of them."""
        self.plan = plan
        in_full = plan.objective.quadratic and (every_step or judges_by_history(plan))
        self.in_outline = bool(plan.batches and not in_full)
        self.history = History(len(plan.start), plan.steps, _OUTLINE_STEPS if self.in_outline else None)
        first_cost = plan.objective.cost(plan.start) if plan.alpha else plan.objective.minimum
        self.history.append(0, first_cost, plan.start)
        self.verdict: Verdict | None = None  # set last, once the history is whole
        self._stopping = self._blown_up = False
        self._order: RowOrder | None = None

    def stop(self) -> None:
        """Ends the run after the current chunk, with a verdict on what there is. Any thread may call it."""
        self._stopping = True

    def chunks(self) -> Iterator[None]:
        """Advances a little for each item. Dropping the iterator abandons the run."""
        blown_up = yield from self.descend()
        self.verdict = judge(self.plan, self.history, blown_up, cache(self._fate))

    def finish(self) -> Verdict:
        for _ in self.chunks():
            pass
        assert self.verdict
        return self.verdict

    def theta(self, index: int = -1) -> Floats:
        """A recorded θ in the file's units."""
        if self.plan.solver.method == "normal":
            return self.plan.objective.exact.theta  # converting back would lose its last digits
        return self.plan.objective.scaling.to_file(self.history.thetas[index])

    def rows_of(self, iteration: int) -> Ints:
        """The fitted rows that a stochastic iteration, counted from 1 and already taken, stepped on."""
        assert self.plan.batches and self._order
        epoch, batch = divmod(iteration - 1, self.plan.batches.per_epoch)
        size = self.plan.batches.size
        return self._order.recall(epoch)[batch * size : (batch + 1) * size].astype(np.int64)

    def descend(self) -> Generator[None, None, bool]:
        """Takes the steps, a chunk for each item, without a verdict. Returns whether the cost blew up."""
        plan, objective, history = self.plan, self.plan.objective, self.history
        if not plan.steps or (plan.open_ended and plan.arrived(plan.start)):
            return False
        from core.descent import kernels  # numba is slow to import

        settings, batches = self._kernel_settings(), plan.row_batches
        scaled_theta, rule_state = plan.start.copy(), np.zeros((3, len(plan.start)))
        step, outcome = 0, kernels.GOING
        chunk = max(_CHUNK_WORK // (objective.evaluation_work + 50), 1)
        orders, errors = self._orders(chunk), np.empty(batches.size if batches and plan.sequential else 0)
        while outcome == kernels.GOING and step < plan.steps and not self._stopping:
            if batches:
                step, history.count, outcome = kernels.stochastic_steps(
                    settings, batches.packed.values, next(orders), batches.size, batches.averaged,
                    batches.shrinkage, errors, scaled_theta, rule_state, step, plan.steps, history.buffer,
                    history.count,
                )  # fmt: skip
            else:
                last = min(step + chunk, plan.steps)
                step, history.count, outcome = kernels.batch_steps(
                    settings, scaled_theta, rule_state, step, last, history.buffer, history.count
                )
            yield
        if outcome != kernels.OVERFLOWED and step > history.last_iteration:
            history.append(step, objective.cost(scaled_theta), scaled_theta)
        self._blown_up = outcome in (kernels.BLOWN_UP, kernels.OVERFLOWED)
        return self._blown_up

    def _kernel_settings(self) -> "KernelSettings":
        from core.descent.kernels import LOSS_CODES, RULE_CODES, KernelSettings

        plan, objective, schedule = self.plan, self.plan.objective, self.plan.schedule
        return KernelSettings(
            system=objective.bound.system,
            is_quadratic=objective.quadratic is not None,
            metric=objective.metric,
            minimiser=objective.minimiser,
            loss=LOSS_CODES[objective.options.loss],
            rule=RULE_CODES[plan.solver.rule],
            beta=plan.rule.beta,
            beta2=plan.rule.beta2,
            epsilon=plan.epsilon,
            sequential=plan.sequential,
            alpha=float(plan.alpha),
            decay=schedule.decay,
            decaying_share=float(schedule.decaying_share),
            fade_rate=schedule.fade_rate,
            tolerance=plan.tolerance if plan.open_ended else -1.0,
            cost_goal=plan.cost_goal,
            ceiling=plan.ceiling,
            largest_cost=plan.largest_cost,
            dense=self.history.dense,
            growth=self.history.growth,
        )

    def _fate(self) -> Fate:
        """Unless this run was itself left alone, it is repeated for a few milliseconds to see."""
        plan, last = self.plan.left_alone(), self.history.last_iteration
        if self.plan.open_ended and last >= plan.steps:
            return Fate.FALLS_SHORT
        size = len(plan.start)
        step_work = (
            plan.objective.evaluation_work + 50 + (plan.batches.size * (size + 10) if plan.batches else 0)
        )
        trial = Run(replace(plan, steps=min(plan.steps, _TRIAL_WORK // step_work)), every_step=False)
        for _ in trial.descend():
            pass
        if trial._blown_up:
            return Fate.BLOWS_UP
        reached, scaled_theta = trial.history.last_iteration, trial.history.thetas[-1]
        if reached % plan.steps_per_epoch == 0 and plan.arrived(scaled_theta):
            return Fate.CONVERGES
        if reached == plan.steps:
            return Fate.FALLS_SHORT
        epochs_left = (plan.steps - reached) // plan.steps_per_epoch
        return Fate.COMES_NEAR if may_be_lucky(plan, scaled_theta, epochs_left) else Fate.UNKNOWN

    def _orders(self, recorded_steps: int) -> Iterator[Order]:
        """Row numbers in pieces of whole batches. The pieces are shorter while every step is recorded."""
        from core.descent.row_order import RowOrder  # numba is slow to import

        assert self.plan.row_batches
        rows, size = len(self.plan.objective.problem.rows), self.plan.row_batches.size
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

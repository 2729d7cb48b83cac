"""One run of a plan: the loop that advances it in short chunks, and owns its history."""

from collections.abc import Generator, Iterator

import numpy as np

from core.arrays import Floats, Ints
from core.history import BUDGET_BYTES, History
from core.plan import LARGEST_COST, Plan
from core.stochastic import row_orders
from core.verdict import Verdict, judge

_CHUNK_WORK = 10_000_000  # multiplications, or a few milliseconds


class Run:
    def __init__(self, plan: Plan, budget: int = BUDGET_BYTES) -> None:
        self.plan = plan
        self.history = History(len(plan.start), plan.steps, budget)
        self.history.append(
            0, plan.objective.cost(plan.start) if plan.alpha else plan.objective.minimum, plan.start
        )
        self.verdict: Verdict | None = None  # set last, once the history is whole
        self._stopping = False

    def stop(self) -> None:
        """Ends the run after the current chunk, with a verdict on what there is. Any thread may call it."""
        self._stopping = True

    def chunks(self) -> Iterator[None]:
        """Advances a little for each item. Dropping the iterator abandons the run."""
        blown_up = False
        if self.plan.steps and not (self.plan.open_ended and self.plan.arrived(self.plan.start)):
            blown_up = yield from self._descend()
        self.verdict = judge(self.plan, self.history, blown_up)

    def finish(self) -> Verdict:
        for _ in self.chunks():
            pass
        assert self.verdict
        return self.verdict

    def theta(self, index: int = -1) -> Floats:
        """A recorded θ in the file's units."""
        if self.plan.solver.method == "normal":
            return self.plan.objective.exact.theta  # converting back would lose its last digits
        return self.plan.objective.in_file_units(self.history.thetas[index])

    def _descend(self) -> Generator[None, None, bool]:
        from core import kernels  # numba is slow to import

        plan, objective, history = self.plan, self.plan.objective, self.history
        course = kernels.Course(
            objective.system, objective.metric, objective.minimiser, float(plan.alpha), plan.decay,
            plan.tolerance if plan.open_ended else -1.0, float(plan.cost_goal), plan.ceiling, LARGEST_COST,
            history.dense, history.growth,
        )  # fmt: skip
        theta, step, outcome = plan.start.copy(), 0, kernels.GOING
        chunk = max(_CHUNK_WORK // (len(theta) ** 2 + 50), 1)
        orders = self._orders(chunk)
        shrinkage = np.zeros_like(theta)
        shrinkage[objective.problem.slopes] = objective.options.ridge / len(objective.problem.rows)
        while outcome == kernels.GOING and step < plan.steps and not self._stopping:
            if plan.packed:
                average = objective.options.cost == "mean"
                step, history.count, outcome = kernels.stochastic_steps(
                    course, plan.packed.values, next(orders), plan.batch_size, average, shrinkage,
                    theta, step, plan.steps, history.buffer, history.count,
                )  # fmt: skip
            else:
                step, history.count, outcome = kernels.batch_steps(
                    course, theta, step, min(step + chunk, plan.steps), history.buffer, history.count
                )
            yield
        if outcome != kernels.OVERFLOWED and step > history.last_iteration:
            history.append(step, objective.cost(theta), theta)
        return outcome in (kernels.BLOWN_UP, kernels.OVERFLOWED)

    def _orders(self, recorded_steps: int) -> Iterator[Ints]:
        """Row numbers in pieces of whole batches. The pieces are shorter while every step is recorded."""
        plan, rows = self.plan, len(self.plan.objective.problem.rows)
        most_rows = _CHUNK_WORK // (2 * len(plan.start) + 20)
        for order in row_orders(rows, plan.solver.order == "shuffled", plan.solver.seed, most_rows):
            if len(order) > rows:  # several short epochs
                yield order
                continue
            start = 0
            while start < rows:
                batches = max(most_rows // plan.batch_size, 1)
                if self.history.count < self.history.dense:
                    batches = min(batches, recorded_steps)
                yield order[start : start + batches * plan.batch_size]
                start += batches * plan.batch_size

"""One run of a plan: its steps, and then its verdict."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from core.descent.forecast import fate_of
from core.descent.history import History
from core.descent.plan import Plan
from core.descent.steps import Descent
from core.descent.verdict import Verdict, judge, judges_by_history
from core.support.arrays import Floats, Ints


class Run(Descent):
    def __init__(self, plan: Plan, every_step: bool = True, is_pinned: bool = False) -> None:
        super().__init__(plan, every_step or judges_by_history(plan), is_pinned)
        self.verdict: Verdict | None = None  # set last, once the history is whole

    @classmethod
    def recorded(cls, plan: Plan, iterations: Ints, costs: Floats, scaled_thetas: Floats) -> "Run":
        """Steps that some other program took on the plan's objective."""
        run, history = cls(replace(plan, steps=0)), History(len(plan.start), len(costs), len(costs))
        history.extend(iterations, costs, scaled_thetas)
        history.dense = int((iterations == np.arange(len(costs))).sum()) - 1
        run.history, run.verdict = history, Verdict("stopped", "", "")
        return run

    def chunks(self) -> Iterator[None]:
        """Advances a little for each item. Dropping the iterator abandons the run."""
        yield from self.descend()
        fate = cache(partial(fate_of, self.plan, self.history.last_iteration))
        self.verdict = judge(self.plan, self.history, self.blown_up, fate)

    def finish(self) -> Verdict:
        for _ in self.chunks():
            pass
        assert self.verdict
        return self.verdict

    def theta(self, index: int = -1) -> Floats:
        """A recorded θ in the file's units."""
        objective, scaled_theta = self.plan.objective, self.history.thetas[index]
        if objective.quadratic and np.array_equal(scaled_theta, objective.minimiser):
            return objective.exact.theta  # converting back would lose its last digits
        return objective.scaling.to_file(scaled_theta)

"""The recorded iterations of a run."""

import math
from bisect import bisect_right

import numpy as np

from core.support.arrays import Floats, Ints, frozen

BUDGET_BYTES = 32 * 2**20


def affordable(parameters: int) -> int:
    """The most iterations that are all kept."""
    return max(BUDGET_BYTES // (8 * (parameters + 2)), 8)


def next_due(step: int, dense: int, growth: float) -> int:
    """Gaps are odd, so that a path that zigzags is seen on both of its sides. The kernels compile this."""
    return step + 1 if step < dense else step + ((int(step * growth) + 1) | 1)


class History:
    """The recorded iterations of a run, each with its cost and its scaled θ.

    One thread appends while others read. A row never changes once `count` covers it, so nothing locks.
    Every iteration up to `dense` is kept. After that the gaps grow in proportion to the iteration.
    """

    def __init__(self, parameters: int, most_steps: int, capacity: int) -> None:
        self.dense = min(capacity, most_steps)
        sparse = capacity // 4 if most_steps > self.dense else 0
        self.growth = math.expm1(math.log(most_steps / self.dense) / sparse) if sparse else 0.0
        self.buffer = np.empty((self.dense + sparse + 4, parameters + 2))  # iteration, cost, θ
        self.count = 0

    def append(self, iteration: int, cost: float, scaled_theta: Floats) -> None:
        self.buffer[self.count] = (iteration, cost, *scaled_theta)
        self.count += 1

    def extend(self, iterations: Ints, costs: Floats, scaled_thetas: Floats) -> None:
        rows = self.buffer[self.count : self.count + len(costs)]
        rows[:, 0], rows[:, 1], rows[:, 2:] = iterations, costs, scaled_thetas
        self.count += len(costs)

    def due_up_to(self, last: int) -> Ints:
        """The iterations after the first that are kept of a run that ends there."""
        steps = list(range(min(self.dense, last) + 1))
        while steps[-1] < last:
            steps.append(min(next_due(steps[-1], self.dense, self.growth), last))
        return np.array(steps[1:], np.int64)

    @property
    def iterations(self) -> Floats:
        return frozen(self.buffer[: self.count, 0])

    @property
    def costs(self) -> Floats:
        return frozen(self.buffer[: self.count, 1])

    @property
    def thetas(self) -> Floats:
        return frozen(self.buffer[: self.count, 2:])

    @property
    def last_iteration(self) -> int:
        return int(self.iterations[-1])

    @property
    def thinned(self) -> bool:
        iterations = self.iterations
        return bool(iterations[-1] >= len(iterations))

    def index_at(self, iteration: float) -> int:
        """The last recorded row at or before the iteration."""
        if iteration <= self.dense:
            return min(int(iteration), self.count - 1)
        return max(bisect_right(self.iterations, iteration) - 1, 0)

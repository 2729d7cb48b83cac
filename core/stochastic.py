"""The rows as stochastic descent visits them."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, frozen
from core.language import tr
from core.objective import Objective
from core.progress import Progress


@dataclass(frozen=True, eq=False)
class PackedRows:
    values: Floats  # [x, y] side by side, scaled, so that a step touches one stretch of memory
    largest: float  # the largest ‖x‖², with the row's share of any ridge penalty


def pack_rows(objective: Objective, progress: Progress) -> PackedRows:
    problem, scaling = objective.problem, objective.scaling
    values = np.empty((len(problem.rows), problem.size + 1))
    largest = 0.0
    for span, block in problem.design.blocks(problem.rows):
        progress.report(tr("Laying out the rows"), span.start / len(values))
        columns = problem.design.columns(block)
        x = problem.design.in_model(columns)
        x -= scaling.centre[:, None]
        x /= scaling.spread[:, None]
        values[span] = columns[-1 - problem.size :].T
        largest = max(largest, float(np.einsum("ij,ij->j", x, x).max()))
    return PackedRows(frozen(values), (largest + objective.options.ridge / len(values)) or 1.0)


@dataclass(frozen=True, eq=False)
class Batches:
    objective: Objective
    packed: PackedRows
    size: int

    @property
    def per_epoch(self) -> int:
        return -(-len(self.packed.values) // self.size)

    @property
    def averaged(self) -> bool:
        return self.objective.options.cost == "mean"

    @property
    def gain(self) -> float:
        """A batch's gradient is on average this many times J's."""
        return 1.0 if self.averaged else self.size / len(self.packed.values)

    @property
    def shrinkage(self) -> Floats:
        """One row's share of the ridge penalty on each θj."""
        shares = np.zeros(self.objective.problem.size)
        shares[self.objective.problem.slopes] = self.objective.options.ridge / len(self.packed.values)
        return shares

    @property
    def noise(self) -> float:
        """The usual size of a component of a batch's gradient at the minimum."""
        objective, rows = self.objective, len(self.packed.values)
        row_squares = float(objective.curvatures.sum()) / objective.weight / rows / objective.problem.size
        one_row = math.sqrt(objective.exact.squares / rows * row_squares)
        return one_row * math.sqrt(self.size) / (self.size if self.averaged else 1)

    def sharpest(self, steepest: float) -> float:
        """The curvature that a batch can expect at worst: from one largest row's, to the whole data's."""
        return self.packed.largest / (self.size if self.averaged else 1) + steepest * (1 - 1 / self.size)


class RowOrder:
    """Whole epochs, endlessly. Each shuffled one is the next `default_rng(seed).permutation(rows)`."""

    def __init__(self, rows: int, shuffled: bool, seed: int, block_rows: int) -> None:
        self._rows, self._shuffled, self._seed = rows, shuffled, seed
        self._most_epochs = max(block_rows // rows, 1)
        # The first epoch, the length and the generator's state of each block so far.
        self._marks: list[tuple[int, int, Any]] = []
        self._recalled: tuple[int, Ints] | None = None

    def blocks(self) -> Iterator[Ints]:
        generator, first, epochs = np.random.default_rng(self._seed), 0, 1
        while True:
            self._marks.append((first, epochs, generator.bit_generator.state))
            yield self._block(generator, epochs).ravel()
            first, epochs = first + epochs, min(4 * epochs, self._most_epochs)

    def recall(self, epoch: int) -> Ints:
        """The order of an epoch that `blocks` has already given."""
        first, epochs, state = self._marks[bisect_right(self._marks, epoch, key=lambda mark: mark[0]) - 1]
        if not self._recalled or self._recalled[0] != first:
            generator = np.random.default_rng()
            generator.bit_generator.state = state
            self._recalled = first, self._block(generator, epochs)
        order: Ints = self._recalled[1][epoch - first]
        return order

    def _block(self, generator: np.random.Generator, epochs: int) -> Ints:
        orders = np.tile(np.arange(self._rows, dtype=np.int64), (epochs, 1))
        return generator.permuted(orders, axis=1, out=orders) if self._shuffled else orders

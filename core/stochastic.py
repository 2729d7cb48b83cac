"""The rows as stochastic descent visits them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, frozen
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
        progress.report("Laying out the rows", span.start / len(values))
        columns = problem.design.columns(block)
        x = problem.design.in_model(columns)
        x -= scaling.centre[:, None]
        x /= scaling.spread[:, None]
        values[span] = columns[-1 - problem.size :].T
        largest = max(largest, float(np.einsum("ij,ij->j", x, x).max()))
    return PackedRows(frozen(values), (largest + objective.options.ridge / len(values)) or 1.0)


def row_orders(rows: int, shuffled: bool, seed: int, at_least: int) -> Iterator[Ints]:
    """Whole epochs, endlessly. Each shuffled one is the next `default_rng(seed).permutation(rows)`."""
    generator = np.random.default_rng(seed)
    epochs = 1
    while True:
        orders = np.tile(np.arange(rows, dtype=np.int64), (epochs, 1))
        if shuffled:
            generator.permuted(orders, axis=1, out=orders)
        yield orders.ravel()
        epochs = max(min(4 * epochs, at_least // rows), 1)

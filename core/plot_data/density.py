"""How many of all the fitted rows fall in each cell of a plot."""

from collections.abc import Callable, Generator, Iterator

import numpy as np

from core.model.problem import Problem
from core.support.arrays import Floats, Ints

# A plot's two coordinates, from a block of rows' first numeric feature, y and h(x).
Coordinates = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]


def extent(
    problem: Problem, shifted_theta: Floats, coordinates: Coordinates
) -> Generator[None, None, Floats]:
    """The range of all the rows, across and up."""
    ends = np.array([[np.inf, -np.inf]] * 2)
    for pair in _blocks(problem, shifted_theta, coordinates):
        for values, known in zip(pair, ends, strict=True):
            known[:] = min(known[0], values.min()), max(known[1], values.max())
        yield
    return ends


def count_rows(
    problem: Problem, shifted_theta: Floats, coordinates: Coordinates, window: Floats, cells: tuple[int, int]
) -> Generator[None, None, Ints]:
    """Counts the rows in each cell of a grid, a block at a time.

    `window` is the range across and up, and the result has a row for each cell up.
    """
    across, up = cells
    counts = np.zeros((up + 2) * (across + 2), np.int64)  # a border takes whatever is outside

    def cell(values: Floats, span: Floats, many: int) -> Ints:
        places = (values - span[0]) * (many / (span[1] - span[0])) + 1
        np.fmin(np.fmax(places, 0, out=places), many + 1, out=places)
        return np.asarray(places, np.int64)

    for x, y in _blocks(problem, shifted_theta, coordinates):
        with np.errstate(over="ignore", invalid="ignore"):
            places = cell(y, window[1], up) * (across + 2) + cell(x, window[0], across)
        counts += np.bincount(places, minlength=len(counts))
        yield
    return counts.reshape(up + 2, across + 2)[1:-1, 1:-1]


def _blocks(
    problem: Problem, shifted_theta: Floats, coordinates: Coordinates
) -> Iterator[tuple[Floats, Floats]]:
    for span, columns in problem.design.column_blocks(problem.rows, problem.factor.shift):
        with np.errstate(over="ignore", invalid="ignore"):
            fitted = problem.predict(shifted_theta, problem.design.in_model(columns))
            pair = coordinates(problem.rows.inputs[problem.design.across][span], problem.rows.y[span], fitted)
        yield pair

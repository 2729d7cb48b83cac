"""A learner's program, right or wrong, and the arrays that its loop works on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.descent.plan import Plan
from core.objective.scaling import Scaling, centres_and_spreads
from core.settings import Scale
from core.support.arrays import Floats


@dataclass(frozen=True)
class Preparation:
    """How the program gets from the file to X and y. The defaults are right."""

    scale: Scale
    loses_first_row: bool = False
    swaps: bool = False  # x and y
    ones: Literal["kept", "missing", "missing-uncentred", "zeroed"] = "kept"
    pools: Literal["nothing", "features", "features-and-ones"] = "nothing"  # for one mean and deviation
    scales_y: bool = False
    by_variance: bool = False


@dataclass(frozen=True)
class Loop:
    """What the program does with them. The defaults are right."""

    sign: int = 1
    factor: float = 1.0
    other_cost: bool = False  # adds the rows up where it should average them, or the other way round
    visits: Literal["all", "from-second", "last"] = "all"
    broadcast: Literal["", "first-y", "mean-y", "mean-h", "mean-x"] = ""
    over_pairs: bool = False  # adds up the broadcast's m² terms, and divides by m alone
    mixing: Literal["", "no-x", "sum", "mean", "sum-of-slopes"] = ""
    update: Literal[
        "together", "in-turn", "intercept-last", "b-then-w", "w-then-b", "whole", "replacing", "accumulating"
    ] = "together"
    extra_epochs: int = 0
    skips_sigmoid: bool = False
    penalises_intercept: bool = False
    cost: str = ""  # how the cost that it prints is wrong
    prediction: Literal["", "unscaled", "slopes"] = ""


@dataclass(frozen=True, eq=False)
class Data:
    """Rows whose weighted sums of products are those of the program's own. There may be far fewer."""

    ones: Floats
    x: Floats
    y: Floats
    weights: Floats
    rows: int  # the program's m
    first: int  # the place of the file's first row
    scaling: Scaling
    y_centre: float
    y_spread: float

    def mean(self, columns: Floats) -> Floats:
        return np.asarray((self.weights * self.ones) @ columns / (self.weights @ self.ones**2))


def file_rows(plan: Plan) -> tuple[Floats, Floats, int]:
    """[1, terms, y] in the file's units, the weights, and the place of the first row.

    Batch descent on squares needs only the triangular factor. The first and the last row follow it with
    no weight, for the mistakes that single them out.
    """
    problem = plan.objective.problem
    rows, factor = problem.rows, problem.factor
    if plan.packed or not plan.objective.loss.is_quadratic:
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        return problem.design.columns(rows).T, weights, 0
    triangle, ends = factor.r.copy(), rows[np.array([0, len(rows) - 1])]
    triangle[0] += triangle[0, 0] * factor.shift
    columns = np.vstack([triangle, ends.weigh(problem.design.columns(ends)).T])
    return columns, np.append(np.ones(len(triangle)), [0, 0]), len(triangle)


def prepare(plan: Plan, rows: tuple[Floats, Floats, int], how: Preparation) -> Data:
    problem, (columns, weights, first) = plan.objective.problem, rows
    factor, size = problem.factor, len(problem.rows) - how.loses_first_row
    order = [0, 2, 1] if how.swaps else slice(None)
    columns, low, high = columns[:, order], factor.low[order], factor.high[order]
    weights, ones = without_first(weights, first) if how.loses_first_row else weights, columns[:, 0]
    mean = (weights * ones) @ columns / (weights @ ones**2)
    variance = weights @ (columns - np.outer(ones, mean)) ** 2 / (weights @ ones**2)
    sizes, is_constant = np.full(len(mean), size), factor.constant[order].copy()
    if how.pools != "nothing":
        pool = slice(int(how.pools == "features"), -1)
        variance[pool] = variance[pool].mean() + mean[pool].var()
        low, high = low.copy(), high.copy()
        mean[pool], low[pool], high[pool] = mean[pool].mean(), low[pool].min(), high[pool].max()
        sizes[pool], is_constant[pool] = size * len(mean[pool]), False
    centre, spread = centres_and_spreads(how.scale, mean, np.sqrt(np.abs(variance)), low, high, sizes)
    spread = np.where(is_constant | (spread == 0), 1.0, spread ** (1 + how.by_variance))
    centre = centre * (problem.design.intercept and how.ones != "missing-uncentred")
    if how.pools != "features-and-ones":
        centre[0] = 0
    if not how.scales_y:
        centre[-1], spread[-1] = 0, 1
    scaled, in_model = (columns - np.outer(ones, centre)) / spread, problem.design.in_model
    if how.ones != "kept":
        scaled[:, 0] = 0
    x, scaling = np.ascontiguousarray(in_model(scaled.T).T), Scaling(in_model(centre), in_model(spread))
    return Data(ones, x, scaled[:, -1].copy(), weights, size, first, scaling, centre[-1], spread[-1])


def without_first(weights: Floats, first: int) -> Floats:
    """Beside a triangular factor, which holds the row already, it is taken out by a weight of −1."""
    weights = weights.copy()
    weights[first] = -1 if first else 0
    return weights


def loop_arrays(data: Data, loop: Loop) -> tuple[Floats, Floats, Floats, Floats]:
    """X, what each error is multiplied by in the gradient, y and the weights."""
    x = levers = data.x
    y, weights = data.y, visited(data, loop.visits)
    if loop.broadcast == "first-y":
        y = data.ones * y[data.first] / data.ones[data.first]
    if loop.broadcast == "mean-y":
        y = data.ones * data.mean(y)
    if loop.broadcast == "mean-h":
        x = np.outer(data.ones, data.mean(x))
    if loop.broadcast == "mean-x":
        levers = np.outer(data.ones, data.mean(x))
    if loop.mixing == "no-x":
        levers = np.outer(data.ones, np.ones(x.shape[1]))
    elif loop.mixing:
        mixed, levers = slice(int(loop.mixing == "sum-of-slopes"), None), levers.copy()
        divisor = x.shape[1] if loop.mixing == "mean" else 1
        levers[:, mixed] = levers[:, mixed].sum(axis=1, keepdims=True) / divisor
    return x, levers, y, weights


def visited(data: Data, visits: str) -> Floats:
    if visits == "last":
        return np.append(np.zeros(len(data.y) - 1), 1.0 if data.first else data.weights[-1])
    return without_first(data.weights, data.first) if visits == "from-second" else data.weights

"""The minimum of a cost that needs every row or, if it has several, the best that can be found."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.objective.newton import Step, newton_steps
from core.objective.rough_fit import RoughFit
from core.objective.row_cost import RowCost, weighted
from core.support.arrays import Floats
from core.support.progress import Progress

_SAMPLE_SHARE, _ROWS_PER_TERM, _FEWEST_SAMPLED = 32, 100, 5_000
_SEARCH_ROWS, _SEEDS = 2_000, 10
_SUSPECT_CURVATURE = 1e-6  # of least squares'


@dataclass(frozen=True, eq=False)
class Minimum:
    theta: Floats  # shifted; where there is no minimum, a point far along the way down
    cost: float
    hessian: Floats  # whitened
    start: Floats  # from which it was found
    exists: bool = True


def minimum_from(cost: RowCost, start: Floats, progress: Progress) -> Minimum:
    """The one that Newton's method reaches from there."""
    last = None
    for last in newton_steps(cost, start, progress):
        if (floor := _floor_if_separated(cost, last)) is not None:
            return Minimum(last.theta, floor, last.evaluation.whitened, start, exists=False)
    theta = last.theta if last else start
    if last and not last.damping and cost.size(last.change) < 1e-4:
        return Minimum(theta, max(last.cost, 0.0), last.evaluation.whitened, start)
    end = cost.at(theta, 0.0, progress)
    return Minimum(theta, end.cost, end.whitened, start)


def find_minimum(cost: RowCost, rough: RoughFit | None, progress: Progress) -> Minimum:
    """Most of the way is covered on a sample of the rows."""
    start = rough.theta if rough else np.zeros(len(cost.whitener))
    if rough and not cost.loss.is_convex:
        start = _best_seed(cost.on(cost.rows.sample(max(_SEARCH_ROWS, 10 * len(start)))), rough, progress)
    stride = min(_SAMPLE_SHARE, len(cost.rows) // max(_ROWS_PER_TERM * len(start), _FEWEST_SAMPLED))
    nearer = start
    if stride > 2:
        for step in islice(
            newton_steps(
                sampled := cost.on(cost.rows[np.arange(0, len(cost.rows), stride)]), start, progress
            ),
            8,
        ):
            if sampled.size(step.change) < 0.05:
                nearer = step.theta
                break
    found = minimum_from(cost, nearer, progress)
    return Minimum(found.theta, found.cost, found.hessian, start, found.exists)


def _best_seed(cost: RowCost, rough: RoughFit, progress: Progress) -> Floats:
    """The rough fit, unless another line leads to a lower minimum. Then, a point just short of that."""
    costs = np.zeros(len(rough.others))
    for x, y, weights in cost.blocks():
        costs += weighted(cost.loss.value(rough.others @ x, y, cost.delta), weights).sum(axis=1)
    seeds = rough.others[np.argsort(costs + cost.penalty.values(rough.others))[:_SEEDS]]
    own, *others = (minimum_from(cost, seed, progress) for seed in (rough.theta, rough.others[0], *seeds))
    best = min(others, key=lambda found: found.cost)
    return rough.theta if own.cost <= best.cost * (1 + 1e-9) else best.theta + (best.start - best.theta) / 20


def _floor_if_separated(cost: RowCost, step: Step) -> float | None:
    """The cost that is approached for ever, if some direction raises no row's loss and lowers another's."""
    if not cost.loss.classifies or cost.penalty.ridge.any() or cost.penalty.pull.any():
        return None
    lightest = 1.0 if cost.rows.weights is None else float(cost.rows.weights.min())
    if step.cost < lightest * np.log(2) / 2:  # so every row is on its own side
        return 0.0
    if np.linalg.eigvalsh(step.evaluation.whitened)[0] > _SUSPECT_CURVATURE:
        return None
    gains = [(step.change @ x) * (2 * y - 1) for x, y, _ in cost.blocks()]
    worst, best = min(map(np.min, gains)), max(map(np.max, gains))
    return step.cost if best > 0.1 and worst > -1e-9 * best else None

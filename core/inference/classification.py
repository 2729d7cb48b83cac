"""How well a logistic fit tells its two classes apart."""

import math
from dataclasses import dataclass

import numpy as np

from core.objective import Objective
from core.objective.row_cost import shifted_blocks, weighted
from core.support.arrays import Floats
from core.support.parallel import in_parts


@dataclass(frozen=True, eq=False)
class Classification:
    odds_ratio: Floats  # by which one unit of each term multiplies the odds
    odds_ratio_std_err: Floats
    odds_ratio_low: Floats
    odds_ratio_high: Floats
    confusion: Floats  # the actual class down, and the more probable one across; rows count by their weights
    accuracy: float
    deviance: float
    pseudo_r_squared: float  # McFadden's


def classify(objective: Objective, std_err: Floats, multiplier: float) -> Classification:
    problem, theta = objective.problem, objective.exact.theta

    def counts(part: slice) -> Floats:
        """The weight of the rows that are taken to be positive, and of those among them that are."""
        sums = np.zeros(2)
        for x, y, weights in shifted_blocks(problem, problem.rows[part]):
            taken = weighted((objective.exact.shifted_theta @ x > 0).astype(np.float64), weights)
            sums += taken.sum(), taken @ y
        return sums

    rows = len(problem.rows)
    taken, found = np.sum(in_parts(counts, rows, len(theta)), axis=0)
    positive = float(weighted(problem.rows.y, problem.rows.weights).sum())
    confusion = np.array([[rows - positive - taken + found, taken - found], [positive - found, found]])
    is_settled = objective.has_minimum or not objective.minimum
    confusion = np.maximum(confusion, 0) * (problem.mean_weight if is_settled else np.nan)
    share = positive / rows if problem.design.intercept else 0.5
    null = -rows * (share * math.log(share) + (1 - share) * math.log1p(-share))
    own = objective.minimum / objective.weight - float(objective.penalty.values(objective.minimiser))
    own = own if objective.has_minimum else math.nan
    with np.errstate(over="ignore", invalid="ignore"):
        ratios = np.exp([theta, theta - multiplier * std_err, theta + multiplier * std_err])
        return Classification(
            ratios[0], ratios[0] * std_err, ratios[1], ratios[2], confusion,
            float(confusion.trace() / confusion.sum()), 2 * own * problem.mean_weight, 1 - own / null,
        )  # fmt: skip

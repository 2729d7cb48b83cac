"""How well a model predicts rows that it has not seen, in the units of the target as it is fitted."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.objective import Objective
from core.settings import Cost
from core.support.arrays import Floats
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.validation.folds import Folds, Split
from core.validation.paths import ridge_path, ridge_strengths, squared_errors


@dataclass(frozen=True)
class Validation:
    name: Text
    rmse: float
    r_squared: float  # against the mean of the rows that were predicted


def held_out(objective: Objective) -> Validation | None:
    problem, factor = objective.problem, objective.problem.held_factor
    if not factor:
        return None
    squares = float(squared_errors(problem, factor, objective.exact.shifted_theta))
    return _validation(Message("Hold-out"), math.sqrt(squares / factor.weight), factor)


def cross_validated(folds: Folds, cost: Cost, progress: Progress) -> Validation:
    rmse = errors(folds.problem, folds.splits(progress), cost, np.array([cost.ridge], float), progress)[1]
    return _validation(Message("{}-fold", folds.count), float(rmse[0]), folds.problem.factor)


def with_chosen_strength(folds: Folds, cost: Cost, progress: Progress) -> Cost:
    """The cost with the λ that cross-validates best in place of "auto"."""
    strengths = ridge_strengths(folds.problem, cost.scale)
    rmse = errors(folds.problem, folds.splits(progress), cost, strengths, progress)[1]
    return replace(cost, ridge=float(strengths[np.nan_to_num(rmse, nan=np.inf).argmin()]))


def errors(
    problem: Problem, splits: list[Split], cost: Cost, strengths: Floats, progress: Progress
) -> Floats:
    """The RMSE for each λ: a row for the training rows, and a row for those that were left out."""
    squares, weights = np.zeros((2, len(strengths))), np.zeros((2, 1))
    for index, split in enumerate(splits):
        progress.report(Message("Cross-validating"), index / len(splits))
        shifted_thetas = ridge_path(problem, split[0], cost.scale, strengths)
        squares += [squared_errors(problem, factor, shifted_thetas) for factor in split]
        weights += [[factor.weight] for factor in split]
    rmse: Floats = np.sqrt(squares / weights)
    return rmse


def _validation(name: Text, rmse: float, factor: TriangularFactor) -> Validation:
    deviation = float(factor.deviation[-1])
    return Validation(name, rmse, 1 - (rmse / deviation) ** 2 if deviation else math.nan)

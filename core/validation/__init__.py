"""How well a model predicts rows that it has not seen, in the units of the target as it is fitted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.errors import Fix, InputError
from core.losses import LOSSES, sigmoid
from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.objective import Objective
from core.objective.building import build_objective
from core.objective.paths import factor_path, squared_errors
from core.objective.row_cost import shifted_blocks
from core.settings import Cost, Penalised
from core.support.arrays import Floats
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import roughly
from core.validation.folds import Folds, Part, Split
from core.validation.strengths import path, strengths_to_try

_OVERFITTING = 10  # times


@dataclass(frozen=True)
class Validation:
    name: Text
    rmse: float
    r_squared: float  # against the mean of the rows that were predicted
    accuracy: float  # of a logistic fit


@dataclass(frozen=True, eq=False)
class Scores:
    """Means over some rows, for each of some θ."""

    rmse: Floats
    error: Floats  # by which to choose: the RMSE for least squares, and otherwise the mean loss
    accuracy: Floats

    @classmethod
    def of(cls, sums: Floats, cost: Cost) -> "Scores":
        weight, squares, losses, right = sums
        rmse = np.sqrt(squares / weight)
        return cls(rmse, rmse if LOSSES[cost.loss].is_quadratic else losses / weight, right / weight)


def held_out(objective: Objective) -> Validation | None:
    problem, factor, thetas = (
        objective.problem,
        objective.problem.held_factor,
        objective.exact.shifted_theta[None],
    )
    if not (factor and objective.has_minimum):
        return None
    part = factor if objective.loss.is_quadratic else problem.held_rows
    scores = Scores.of(_sums(problem, part, objective.options, thetas), objective.options)
    return _validation(Message("Hold-out"), problem, scores, factor)


def cross_validated(folds: Folds, cost: Cost, progress: Progress) -> Validation:
    varied: Penalised = "lasso" if cost.lasso else "ridge"
    strength = np.array([getattr(cost, varied)], float)
    scores = score(folds.problem, folds.parts(cost, progress), cost, varied, strength, progress)[1]
    return _validation(Message("{}-fold", folds.count), folds.problem, scores, folds.problem.factor)


def with_chosen_strengths(folds: Folds, cost: Cost, progress: Progress) -> Cost:
    """The cost with the λ that cross-validate best in place of "auto". Ridge is chosen first."""
    unchosen, problem = cost.unchosen, folds.problem
    for varied in unchosen:
        cost = cost.with_strength(varied, 0.0)
    if LOSSES[cost.loss].tuning:  # one δ for all the folds
        cost = build_objective(problem, cost, progress).options
    for varied in unchosen:
        strengths = strengths_to_try(problem, cost, varied)
        errors = score(problem, folds.parts(cost, progress), cost, varied, strengths, progress)[1].error
        cost = cost.with_strength(varied, float(strengths[np.nan_to_num(errors, nan=np.inf).argmin()]))
    return cost


def score(
    problem: Problem,
    splits: Iterable[Split],
    cost: Cost,
    varied: Penalised,
    strengths: Floats,
    progress: Progress,
) -> tuple[Scores, Scores]:
    """For each λ: on the training rows, and on those that were left out."""
    sums = np.zeros((2, 4, len(strengths)))
    for training, testing in splits:
        progress.report(Message("Cross-validating"))
        # As in scikit-learn, lasso's λ is per row in a fold, and ridge's is the same in all.
        rows = training.rows if isinstance(training, TriangularFactor) else len(training)
        share = rows / len(problem.rows)
        fitted, fixed = problem, cost.with_strength("lasso", share * float(cost.lasso))
        own = strengths * (share if varied == "lasso" else 1)
        if isinstance(training, TriangularFactor):
            thetas = factor_path(problem, training, fixed, varied, own, progress)
        else:
            fitted = problem.on(problem.design, training, progress)
            if fitted.classes and fitted.factor.constant[-1]:
                raise InputError(
                    Message("One class has too few rows to cross-validate."),
                    Fix(Message("Do not cross-validate"), {"folds": None, "ridge": 0.0, "lasso": 0.0}),
                )
            thetas = path(fitted, fixed, varied, own, progress)
        sums += [_sums(fitted, part, cost, thetas) for part in (training, testing)]
    return Scores.of(sums[0], cost), Scores.of(sums[1], cost)


def _sums(problem: Problem, part: Part, cost: Cost, thetas: Floats) -> Floats:
    """For each θ: the total weight, and the weighted sums of squared errors, losses and right classes."""
    sums = np.zeros((4, len(thetas)))
    if isinstance(part, TriangularFactor):
        sums[0], sums[1] = part.weight, squared_errors(problem, part, thetas)
        return sums
    with np.errstate(over="ignore", invalid="ignore"):
        for x, y, weights in shifted_blocks(problem, part):
            z, w = thetas @ x, np.ones_like(y) if weights is None else weights
            h, losses = sigmoid(z) if problem.classes else z, LOSSES[cost.loss].value(z, y, cost.delta or 0.0)
            sums += [np.full(len(z), w.sum()), (h - y) ** 2 @ w, losses @ w, ((z > 0) == (y > 0)) @ w]
    return sums


def _validation(name: Text, problem: Problem, scores: Scores, factor: TriangularFactor) -> Validation:
    rmse, deviation = float(scores.rmse[0]), float(factor.deviation[-1])
    r_squared = 1 - (rmse / deviation) ** 2 if deviation else math.nan
    return Validation(name, rmse, r_squared, float(scores.accuracy[0]) if problem.classes else math.nan)


def overfitting(objective: Objective) -> Text | None:
    """A warning, where a few rows are fitted far better than the held-out ones are predicted."""
    problem = objective.problem
    if (
        not (objective.has_holdout and objective.has_minimum)
        or len(problem.rows) > 10 * problem.parameter_count
    ):
        return None
    fitted = objective.minimum / objective.weight / len(problem.rows)
    rows = len(problem.held_rows)
    held = float(objective.holdout_costs(objective.minimiser)) / objective.options.weight(rows) / rows
    if not held > _OVERFITTING * fitted > 1e-20 * problem.standard_deviations[-1] ** 2:
        return None
    return Message(
        "But the model overfits: a held-out row costs {} times as much as a training row.",
        roughly(held / fitted),
    )

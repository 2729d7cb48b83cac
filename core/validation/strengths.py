"""The λ that are worth trying, and the θ that each gives."""

from dataclasses import replace

import numpy as np

from core.losses import LOSSES
from core.model.problem import Problem
from core.objective import Objective
from core.objective.building import build_objective
from core.objective.minimising import minimum_from
from core.objective.paths import factor_path, scaled_system
from core.objective.penalties import Penalty
from core.settings import Cost, Penalised
from core.support.arrays import Floats
from core.support.progress import Progress

MOST_REFITTED_ROWS = 5_000  # for a plot of many fits, each of which reads the rows
_STRENGTHS, _STRENGTHS_FROM_ROWS = 100, 30


def strengths_to_try(problem: Problem, cost: Cost, varied: Penalised) -> Floats:
    """Round λ, from one that changes next to nothing to one that leaves nothing."""
    terms, y, _ = scaled_system(problem, problem.factor, cost.scale)
    loss = LOSSES[cost.loss]
    if varied == "lasso":
        high = 2.02 * float(abs(y @ terms).max()) or 1.0
        if loss.tuning and cost.delta:  # no row pulls by more than δ
            high = min(
                high, 2.02 * cost.delta * np.sqrt(len(problem.rows)) * np.linalg.norm(terms, axis=0).max()
            )
        low = high * min(1e-4, 0.01 / np.sqrt(len(problem.rows)))
    else:
        sizes = np.linalg.svd(terms, compute_uv=False)
        largest = float(sizes[0]) or 1.0
        smallest = float(sizes[sizes > 1e-7 * largest].min(initial=largest))
        low, high = smallest**2 * min(1e-3, 0.1 / len(problem.rows)), 100 * largest**2
    is_quick = loss.is_quadratic and (varied == "lasso" or not cost.lasso)
    low, high = np.clip([low, high], 1e-250, 1e100)
    return np.unique(
        [
            float(f"{step:.3g}")
            for step in np.geomspace(low, high, _STRENGTHS if is_quick else _STRENGTHS_FROM_ROWS)
        ]
    )


def on_a_sample(objective: Objective, most_rows: int, progress: Progress) -> tuple[Problem, Cost, float]:
    """The problem on so many of its rows, its cost with each λ shrunk to suit, and the share of the rows."""
    problem = objective.problem
    if len(problem.rows) > most_rows:
        problem = problem.on(problem.design, problem.rows.sample(most_rows), progress)
    share = len(problem.rows) / len(objective.problem.rows)
    return (
        problem,
        replace(objective.options, ridge=share * objective.ridge, lasso=share * objective.lasso),
        share,
    )


def path(problem: Problem, cost: Cost, varied: Penalised, strengths: Floats, progress: Progress) -> Floats:
    """The shifted θ for each λ, one to a row. They are in rising order, and each fit starts from the last."""
    if LOSSES[cost.loss].is_quadratic:
        return factor_path(problem, problem.factor, cost, varied, strengths, progress)
    first, *others = (cost.with_strength(varied, strength) for strength in strengths.tolist())
    objective = build_objective(problem, first, progress)
    assert objective.row_cost
    thetas = [objective.exact.shifted_theta]
    for options in others:
        penalty = Penalty.of(problem, options).unscaled(objective.scaling.spread)
        thetas.append(minimum_from(replace(objective.row_cost, penalty=penalty), thetas[-1], progress).theta)
    return np.array(thetas)

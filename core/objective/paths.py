"""Penalised least squares for many λ at once, from a triangular factor."""

import numpy as np

from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.objective.lasso import lasso_path
from core.objective.scaling import make_scaling
from core.settings import Cost, Penalised, Scale
from core.support.arrays import Floats
from core.support.progress import Progress

_NEGLIGIBLE = 1e-13  # of the largest singular value


def factor_path(
    problem: Problem,
    factor: TriangularFactor,
    cost: Cost,
    varied: Penalised,
    strengths: Floats,
    progress: Progress,
) -> Floats:
    """The shifted θ that least squares gives on those rows, for each λ of one penalty, one to a row."""
    ridges, lassos = (
        strengths if name == varied else np.array([getattr(cost, name)], float) for name in ("ridge", "lasso")
    )
    terms, y, spread = scaled_system(
        problem, factor, cost.scale if ridges.any() or lassos.any() else "standard"
    )
    if lassos.any():
        gram, identity = terms.T @ terms, np.eye(len(y))
        slopes = np.vstack(
            [lasso_path(gram + ridge * identity, y @ terms, lassos / 2, progress) for ridge in ridges]
        )
    else:
        left, sizes, right = np.linalg.svd(terms)
        with np.errstate(divide="ignore", invalid="ignore"):
            gains = np.where(sizes > _NEGLIGIBLE * sizes[0], sizes / (sizes**2 + ridges[:, None]), 0)
        slopes = (gains * (y @ left)) @ right
    return _with_intercepts(problem, factor, slopes / spread)


def scaled_system(problem: Problem, factor: TriangularFactor, scale: Scale) -> tuple[Floats, Floats, Floats]:
    """The scaled terms and y with the intercept taken out, as a triangle and a column; and the spreads."""
    r = problem.model_triangle(factor)[problem.slopes, problem.slopes]
    spread = make_scaling(problem, scale, factor).spread[problem.slopes]
    varies = ~factor.constant[1:-1] | (not problem.design.intercept)
    return r[:-1, :-1] / spread * varies, r[:-1, -1], spread


def _with_intercepts(problem: Problem, factor: TriangularFactor, slopes: Floats) -> Floats:
    if not problem.design.intercept:
        return slopes
    top = factor.r[0] / factor.r[0, 0]
    return np.column_stack([top[-1] - slopes @ top[1:-1], slopes])


def squared_errors(problem: Problem, factor: TriangularFactor, shifted_thetas: Floats) -> Floats:
    """Σ w (h − y)² over a factor's rows, for each θ."""
    r = problem.model_triangle(factor)
    with np.errstate(over="ignore", invalid="ignore"):
        squares: Floats = np.square(shifted_thetas @ r[:, :-1].T - r[:, -1]).sum(axis=-1)
    return squares

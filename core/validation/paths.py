"""Penalised fits for many λ at once, from a triangular factor."""

import numpy as np

from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.objective.scaling import make_scaling
from core.settings import Scale
from core.support.arrays import Floats

_NEGLIGIBLE = 1e-13  # of the largest singular value
_STRENGTHS = 100


def ridge_path(problem: Problem, factor: TriangularFactor, scale: Scale, strengths: Floats) -> Floats:
    """The shifted θ that those rows give for each λ, one to a row."""
    terms, y, spread = scaled_system(problem, factor, scale if strengths.any() else "standard")
    left, sizes, right = np.linalg.svd(terms)
    with np.errstate(divide="ignore", invalid="ignore"):
        gains = np.where(sizes > _NEGLIGIBLE * sizes[0], sizes / (sizes**2 + strengths[:, None]), 0)
    return with_intercepts(problem, factor, (gains * (y @ left)) @ right / spread)


def scaled_system(problem: Problem, factor: TriangularFactor, scale: Scale) -> tuple[Floats, Floats, Floats]:
    """The scaled terms and y with the intercept taken out, as a triangle and a column; and the spreads."""
    r = problem.model_triangle(factor)[problem.slopes, problem.slopes]
    spread = make_scaling(problem, scale, factor).spread[problem.slopes]
    varies = ~factor.constant[1:-1] | (not problem.design.intercept)
    return r[:-1, :-1] / spread * varies, r[:-1, -1], spread


def with_intercepts(problem: Problem, factor: TriangularFactor, slopes: Floats) -> Floats:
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


def ridge_strengths(problem: Problem, scale: Scale) -> Floats:
    """Round λ, from one that changes nothing to one that leaves nothing."""
    sizes = np.linalg.svd(scaled_system(problem, problem.factor, scale)[0], compute_uv=False)
    largest = float(sizes[0]) or 1.0
    smallest = float(sizes[sizes > 1e-7 * largest].min(initial=largest))
    return round_steps(smallest**2 * min(1e-3, 0.1 / len(problem.rows)), 100 * largest**2)


def round_steps(low: float, high: float) -> Floats:
    steps = np.geomspace(max(low, 1e-250), min(max(high, 1e-240), 1e100), _STRENGTHS)
    return np.unique([float(f"{step:.3g}") for step in steps])

"""From a Problem and the cost's settings to an Objective, with its minimum and its curvature."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from core.errors import Fix, InputError
from core.least_squares.exact import Exact, solve
from core.losses import LOSSES
from core.model.problem import Problem
from core.model.triangular import TriangularFactor, with_penalty
from core.objective import LeastSquares, Objective
from core.objective.minimising import find_minimum
from core.objective.paths import factor_path, squared_errors
from core.objective.penalties import Penalty
from core.objective.quadratic import QuadraticForm
from core.objective.rough_fit import rough_fit
from core.objective.row_cost import RowCost
from core.objective.scaling import Scaling, make_scaling
from core.settings import Cost
from core.support.arrays import Floats, frozen
from core.support.messages import Message
from core.support.progress import Progress

# θ0 carries the target's mean, so it cannot be placed more finely than a small part of that mean.
_LEVEL_RESOLUTION = 1e-5
_FLATTEST = 1e-14  # of least squares' curvature
_Objective = TypeVar("_Objective", bound=Objective)


def build_objective(problem: Problem, options: Cost, progress: Progress) -> Objective:
    """Every λ must have been chosen. Raises InputError."""
    scaling, loss = make_scaling(problem, options.scale), LOSSES[options.loss]
    _check(problem)
    options = options if loss.tuning else replace(options, delta=None)
    penalty, weight = Penalty.of(problem, options), options.weight(len(problem.rows))
    roots = np.sqrt(penalty.ridge)
    exact = solve(problem, roots * scaling.spread, progress, is_final=loss.is_quadratic and not options.lasso)

    progress.report(Message("Measuring the cost's curvature"))
    system = with_penalty(np.sqrt(loss.curvature_bound) * _system(problem, problem.factor, scaling), roots)
    bound = QuadraticForm.of(system * np.sqrt(weight), exact.rank)
    minimiser, metric = frozen(_scaled(problem, scaling, exact)), frozen(_metric(problem, scaling, exact))
    minimum = weight * (exact.squares + exact.penalty_squares) / 2
    parts = problem, options, scaling, loss, penalty, weight, bound, exact, minimiser, minimum, metric
    if not loss.is_quadratic:
        return _minimised(Objective(*parts, bound.curvatures), progress)
    holdout_system = None
    if held := problem.held_factor:
        holdout_system = frozen(_system(problem, held, scaling) * np.sqrt(options.weight(held.rows)))
    objective = LeastSquares(*parts, bound.curvatures, holdout_system=holdout_system)
    return _with_lasso(objective, progress) if options.lasso else objective


def _check(problem: Problem) -> None:
    if problem.classes and problem.factor.constant[-1]:
        message = Message("The rows that are not held out are all of one class.")
        raise InputError(message, Fix(Message("Hold none out"), {"holdout": 0.0}))
    if problem.classes and problem.selection.sigma:
        message = Message("A class has no error bar.")
        raise InputError(message, Fix(Message("Drop the error bars"), {"sigma": None}))


def _with_lasso(objective: LeastSquares, progress: Progress) -> Objective:
    problem, strength = objective.problem, np.array([objective.lasso])
    theta = factor_path(problem, problem.factor, objective.options, "lasso", strength, progress)[0]
    objective = _with_answer(objective, theta)
    # Near the minimum, the θj that are 0 stay so.
    moving = objective.bound.system[:, :-1][:, (theta != 0) | (objective.penalty.pull == 0)]
    sizes = np.linalg.svd(moving, compute_uv=False)
    curvatures = sizes[sizes > 1e-8 * sizes.max(initial=0)] ** 2
    return replace(
        objective,
        minimum=objective.cost(objective.minimiser),
        curvatures=curvatures if len(curvatures) else objective.curvatures[:1],
    )


def _minimised(objective: Objective, progress: Progress) -> Objective:
    """The objective with its own δ and minimum in place of those of least squares."""
    problem, loss, exact, options = objective.problem, objective.loss, objective.exact, objective.options
    rough = rough_fit(problem, exact) if loss.tuning else None
    if rough and not options.delta:
        options = replace(options, delta=float(f"{loss.tuning * rough.scale:.3g}"))
    penalty = objective.penalty.unscaled(objective.scaling.spread)
    cost = RowCost(
        problem, problem.rows, loss, options.delta or 0.0, penalty, exact.whitener, exact.dependence.condition
    )
    found = find_minimum(cost, rough, progress)

    objective = _with_answer(objective, found.theta)
    sizes, directions = np.linalg.eigh(found.hessian)
    inverse_root = exact.whitener @ directions / np.sqrt(np.maximum(sizes, _FLATTEST))
    exact = replace(objective.exact, whitener=frozen(inverse_root)) if loss.classifies else objective.exact
    if not found.exists:
        exact = replace(exact, theta=frozen(np.full_like(exact.theta, np.nan)))
    metric = objective.metric
    if rough and rough.y_scale < problem.standard_deviations[-1]:  # or an outlier would loosen the tolerance
        metric = frozen(_metric(problem, objective.scaling, exact, rough.y_scale))
    return replace(
        objective,
        options=options,
        exact=exact,
        minimum=objective.weight * found.cost,
        metric=metric,
        curvatures=_curvatures(objective, inverse_root),
        row_cost=cost,
        has_minimum=found.exists,
        rough_start=frozen(objective.from_shifted(found.start)) if rough else None,
    )


def _with_answer(objective: _Objective, shifted_theta: Floats) -> _Objective:
    problem, theta = objective.problem, shifted_theta.copy()
    if problem.design.intercept:
        theta[0] += problem.factor.shift[-1] - shifted_theta @ problem.factor.shift[:-1]
    squares = float(squared_errors(problem, problem.factor, shifted_theta))
    exact = replace(
        objective.exact, theta=frozen(theta), shifted_theta=frozen(shifted_theta), squares=squares
    )
    return replace(objective, exact=exact, minimiser=frozen(objective.from_shifted(shifted_theta)))


def _curvatures(objective: Objective, inverse_root: Floats) -> Floats:
    """The Hessian's eigenvalues for the scaled θ, from a root of its inverse for the shifted one."""
    problem = objective.problem
    shifted = Scaling(problem.design.in_model(problem.factor.shift), np.ones(len(inverse_root)))
    scaled = shifted.convert(inverse_root.T, objective.scaling)
    sizes, bound = (
        np.linalg.svd(scaled @ objective.bound.directions.T, compute_uv=False),
        objective.bound.curvatures,
    )
    if len(sizes) < len(bound):
        return bound
    with np.errstate(divide="ignore", over="ignore"):
        return np.clip(objective.weight / sizes[::-1] ** 2, _FLATTEST * bound, bound)


def _scaled(problem: Problem, scaling: Scaling, exact: Exact) -> Floats:
    """The exact θ in the units of descent, by the way that cancels least."""
    if not scaling.centre.any():
        return exact.theta * scaling.spread
    scaled_theta, shift = exact.shifted_theta * scaling.spread, problem.factor.shift
    scaled_theta[0] += shift[-1] + exact.shifted_theta @ (scaling.centre - problem.design.in_model(shift))
    return scaled_theta


def _system(problem: Problem, factor: TriangularFactor, scaling: Scaling) -> Floats:
    """The factor, with its shift undone and the scaling applied. Both only add multiples of the ones."""
    system = problem.model_triangle(factor).copy()
    if problem.design.intercept:
        system[0] += system[0, 0] * (factor.shift - np.append(scaling.centre, 0))
    system[:, :-1] /= scaling.spread
    return system


def _metric(problem: Problem, scaling: Scaling, exact: Exact, y_unit: float = 0.0) -> Floats:
    mean, slopes = problem.factor.mean, problem.slopes
    y_unit = y_unit or problem.standard_deviations[-1] or abs(mean[-1]) or 1.0
    metric = np.zeros((problem.parameter_count, problem.parameter_count))
    null_space = exact.dependence.null_space
    metric[slopes, slopes] = (
        (np.eye(len(null_space)) - null_space @ null_space.T) * exact.dependence.units / y_unit
    )
    if problem.design.intercept:  # the error in h at the mean of the terms
        metric[0] = (mean[:-1] - scaling.centre) / max(y_unit, _LEVEL_RESOLUTION * abs(mean[-1]))
    return metric / scaling.spread

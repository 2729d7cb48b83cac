"""From a Problem and the cost's settings to an Objective, with its minimum and its curvature."""

from dataclasses import replace

import numpy as np

from core.least_squares.exact import Exact, solve
from core.losses import LOSSES
from core.model.problem import Problem
from core.model.triangular import TriangularFactor, with_penalty
from core.objective import LeastSquares, Objective
from core.objective.minimising import find_minimiser
from core.objective.penalties import Ridge
from core.objective.quadratic import QuadraticForm
from core.objective.scaling import Scaling, make_scaling
from core.settings import Cost
from core.support.arrays import Floats, frozen
from core.support.messages import Message
from core.support.progress import Progress

# θ0 carries the target's mean, so it cannot be placed more finely than a small part of that mean.
_LEVEL_RESOLUTION = 1e-5


def build_objective(problem: Problem, options: Cost, progress: Progress) -> Objective:
    scaling, loss = make_scaling(problem, options.scale), LOSSES[options.loss]
    penalty, weight = Ridge.of(problem, float(options.ridge)), options.weight(len(problem.rows))
    roots = np.sqrt(penalty.strengths)
    exact = solve(problem, roots * scaling.spread, progress)

    progress.report(Message("Measuring the cost's curvature"))
    system = with_penalty(np.sqrt(loss.curvature_bound) * _system(problem, problem.factor, scaling), roots)
    bound = QuadraticForm.of(system * np.sqrt(weight), exact.rank)
    minimiser, metric = frozen(_scaled(problem, scaling, exact)), frozen(_metric(problem, scaling, exact))
    minimum = weight * (exact.squares + exact.penalty_squares) / 2
    parts = problem, options, scaling, loss, penalty, bound, exact, minimiser, minimum, metric
    if not loss.is_quadratic:
        return _minimised(Objective(*parts), progress)
    holdout_system = None
    if held := problem.held_factor:
        holdout_system = frozen(_system(problem, held, scaling) * np.sqrt(options.weight(held.rows)))
    return LeastSquares(*parts, holdout_system)


def _minimised(objective: Objective, progress: Progress) -> Objective:
    """The objective with its own minimum in place of that of least squares."""
    scaled_theta = frozen(find_minimiser(objective, progress))
    theta, shifted_theta = objective.scaling.to_file(scaled_theta), objective.to_shifted(scaled_theta)
    exact = replace(objective.exact, theta=frozen(theta), shifted_theta=frozen(shifted_theta))
    return replace(objective, exact=exact, minimiser=scaled_theta, minimum=objective.cost(scaled_theta))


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


def _metric(problem: Problem, scaling: Scaling, exact: Exact) -> Floats:
    mean, slopes = problem.factor.mean, problem.slopes
    y_unit = problem.standard_deviations[-1] or abs(mean[-1]) or 1.0
    metric = np.zeros((problem.parameter_count, problem.parameter_count))
    null_space = exact.dependence.null_space
    metric[slopes, slopes] = (
        (np.eye(len(null_space)) - null_space @ null_space.T) * exact.dependence.units / y_unit
    )
    if problem.design.intercept:  # the error in h at the mean of the terms
        metric[0] = (mean[:-1] - scaling.centre) / max(y_unit, _LEVEL_RESOLUTION * abs(mean[-1]))
    return metric / scaling.spread

"""The cost J(θ) in the units that descent runs in, with its minimum and its curvature."""

from dataclasses import dataclass

import numpy as np

from core.least_squares.exact import Exact, solve
from core.model.problem import Problem
from core.model.triangular import TriangularFactor, with_penalty
from core.settings import Cost
from core.support.arrays import MACHINE_EPSILON, Floats, frozen
from core.support.messages import Message
from core.support.progress import Progress

# θ0 carries the target's mean, so it cannot be placed more finely than a small part of that mean.
_LEVEL_RESOLUTION = 1e-5


@dataclass(frozen=True, eq=False)
class Scaling:
    """Descent sees each term as (x − centre) / spread. The intercept's entries are 0 and 1."""

    centre: Floats
    spread: Floats

    def to_file(self, theta: Floats) -> Floats:
        """θ in the file's units. Each conversion takes one θ, or one to a row."""
        return self.convert(theta, Scaling(np.zeros_like(self.centre), np.ones_like(self.spread)))

    def convert(self, theta: Floats, other: "Scaling") -> Floats:
        """θ in another scaling of the same terms, without the cancellation of going through the file's."""
        slopes = theta / self.spread
        converted = slopes * other.spread
        converted[..., 0] += slopes @ (other.centre - self.centre)
        return converted


@dataclass(frozen=True, eq=False)
class Objective:
    problem: Problem
    options: Cost
    scaling: Scaling
    exact: Exact
    system: Floats  # upper triangular; J(θ) = ½ ‖system [θ; −1]‖²
    held_system: Floats | None
    minimiser: Floats
    curvatures: Floats  # the Hessian's eigenvalues, largest first, without the flat directions
    directions: Floats  # their eigenvectors, as rows
    metric: Floats  # takes θ − minimiser to standardised units, ignoring any valley

    @property
    def weight(self) -> float:
        return _weight(self.options, len(self.problem.rows))

    @property
    def minimum(self) -> float:
        return self.weight * (self.exact.squares + self.exact.penalty_squares) / 2

    @property
    def alpha_limit(self) -> float:
        return 2 / float(self.curvatures[0])

    @property
    def fastest_alpha(self) -> float:
        return 2 / float(self.curvatures[0] + self.curvatures[-1])

    @property
    def is_scaled(self) -> bool:
        return self.options.scale != "none"

    def cost(self, theta: Floats) -> float:
        return float(costs(self.system, theta))

    def distance(self, theta: Floats) -> float:
        """The largest error in any θj, in standardised units."""
        return float(np.abs(self.metric @ (theta - self.minimiser)).max())

    def gradient(self, theta: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            gradient: Floats = (self.system[:, :-1] @ theta - self.system[:, -1]) @ self.system[:, :-1]
        return gradient

    def shifted(self, theta: Floats) -> Floats:
        shift = self.problem.factor.shift
        with np.errstate(over="ignore", invalid="ignore"):
            converted = theta / self.scaling.spread
            converted[0] += (
                converted @ (self.problem.design.in_model(shift) - self.scaling.centre) - shift[-1]
            )
        return converted


def costs(system: Floats, thetas: Floats) -> Floats:
    """J for one θ, or for one to a row."""
    with np.errstate(over="ignore", invalid="ignore"):
        total: Floats = np.square(thetas @ system[:, :-1].T - system[:, -1]).sum(axis=-1) / 2
    return total


def build_objective(problem: Problem, options: Cost, progress: Progress) -> Objective:
    scaling = make_scaling(problem, options.scale)
    penalty = np.zeros(problem.parameter_count)
    penalty[problem.slopes] = np.sqrt(options.ridge)
    exact = solve(problem, penalty * scaling.spread, progress)

    progress.report(Message("Measuring the cost's curvature"))
    system = with_penalty(_system(problem, problem.factor, scaling), penalty)
    system = np.ascontiguousarray(system * np.sqrt(_weight(options, len(problem.rows))))
    held_system = None
    if held := problem.held_factor:
        held_system = frozen(_system(problem, held, scaling) * np.sqrt(_weight(options, held.rows)))

    minimiser = exact.shifted * scaling.spread
    shift = problem.factor.shift
    minimiser[0] += shift[-1] + exact.shifted @ (scaling.centre - problem.design.in_model(shift))
    if not scaling.centre.any():
        minimiser = exact.theta * scaling.spread

    _, sizes, directions = np.linalg.svd(system[:-1, :-1])
    kept = max(exact.rank, 1)
    curvatures = np.maximum(sizes[:kept], MACHINE_EPSILON * sizes[0]) ** 2 if sizes[0] else np.ones(1)
    return Objective(
        problem, options, scaling, exact, frozen(system), held_system, frozen(minimiser),
        frozen(curvatures), frozen(directions[:kept]), frozen(_metric(problem, scaling, exact)),
    )  # fmt: skip


def _weight(options: Cost, rows: int) -> float:
    return 1 / rows if options.cost == "mean" else 1.0


def make_scaling(problem: Problem, scale: str) -> Scaling:
    factor, in_model = problem.factor, problem.design.in_model
    spreads = {
        "none": np.ones_like(factor.low),
        "standard": factor.deviation * np.sqrt(factor.rows / max(factor.rows - 1, 1)),
        "standard-n": factor.deviation,
        "range": factor.high - factor.low,
    }
    centre = factor.mean if problem.design.intercept and scale != "none" else np.zeros_like(factor.low)
    centre[0] = 0
    return Scaling(frozen(in_model(centre)), frozen(in_model(np.where(factor.constant, 1.0, spreads[scale]))))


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
    valley = exact.dependence.null_space
    metric[slopes, slopes] = (np.eye(len(valley)) - valley @ valley.T) * exact.dependence.units / y_unit
    if problem.design.intercept:  # the error in h at the mean of the terms
        metric[0] = (mean[:-1] - scaling.centre) / max(y_unit, _LEVEL_RESOLUTION * abs(mean[-1]))
    return metric / scaling.spread

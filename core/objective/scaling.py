"""The units that descent runs in."""

from dataclasses import dataclass

import numpy as np

from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.settings import Scale
from core.support.arrays import Floats, frozen


@dataclass(frozen=True, eq=False)
class Scaling:
    """The units of descent, in which a term is (x − centre) / spread. The intercept's are 0 and 1."""

    centre: Floats
    spread: Floats

    def to_file(self, scaled_theta: Floats) -> Floats:
        """θ in the file's units. Each conversion takes one θ, or one to a row."""
        return self.convert(scaled_theta, Scaling(np.zeros_like(self.centre), np.ones_like(self.spread)))

    def convert(self, scaled_theta: Floats, other: "Scaling") -> Floats:
        """θ in another scaling of the same terms, without the cancellation of going through the file's."""
        slopes = scaled_theta / self.spread
        converted = slopes * other.spread
        converted[..., 0] += slopes @ (other.centre - self.centre)
        return converted


def make_scaling(problem: Problem, scale: Scale, factor: TriangularFactor | None = None) -> Scaling:
    """The scaling from the problem's rows, or from those of another factor."""
    factor, in_model = factor or problem.factor, problem.design.in_model
    spreads = {
        "none": np.ones_like(factor.low),
        "standard": factor.deviation * np.sqrt(factor.rows / max(factor.rows - 1, 1)),
        "standard-n": factor.deviation,
        "range": factor.high - factor.low,
        "min-max": factor.high - factor.low,
    }
    centre = factor.low.copy() if scale == "min-max" else factor.mean
    if scale == "none" or not problem.design.intercept:
        centre = np.zeros_like(centre)
    centre[0] = 0
    return Scaling(frozen(in_model(centre)), frozen(in_model(np.where(factor.constant, 1.0, spreads[scale]))))

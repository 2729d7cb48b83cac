"""The units that descent runs in."""

from dataclasses import dataclass

import numpy as np

from core.model.problem import Problem
from core.model.triangular import TriangularFactor
from core.settings import Scale
from core.support.arrays import Floats, Ints, frozen


@dataclass(frozen=True, eq=False)
class Scaling:
    """The units of descent, in which a term is (x − centre) / spread. The intercept's are 0 and 1."""

    centre: Floats
    spread: Floats

    @classmethod
    def none(cls, size: int) -> "Scaling":
        return cls(np.zeros(size), np.ones(size))

    def to_file(self, scaled_theta: Floats) -> Floats:
        """θ in the file's units. Each conversion takes one θ, or one to a row."""
        return self.convert(scaled_theta, Scaling.none(len(self.centre)))

    def convert(self, scaled_theta: Floats, other: "Scaling") -> Floats:
        """θ in another scaling of the same terms, without the cancellation of going through the file's."""
        with np.errstate(over="ignore", invalid="ignore"):
            slopes = scaled_theta / self.spread
            converted = slopes * other.spread
            converted[..., 0] += slopes @ (other.centre - self.centre)
        return converted


def make_scaling(problem: Problem, scale: Scale, factor: TriangularFactor | None = None) -> Scaling:
    """The scaling from the problem's rows, or from those of another factor."""
    factor, in_model = factor or problem.factor, problem.design.in_model
    centre, spread = centres_and_spreads(
        scale, factor.mean, factor.deviation, factor.low, factor.high, factor.rows
    )
    centre = centre.copy() if problem.design.intercept else np.zeros_like(centre)
    centre[0] = 0
    return Scaling(frozen(in_model(centre)), frozen(in_model(np.where(factor.constant, 1.0, spread))))


def centres_and_spreads(
    scale: Scale, mean: Floats, deviation: Floats, low: Floats, high: Floats, rows: int | Ints
) -> tuple[Floats, Floats]:
    """The deviation is that with n."""
    return {
        "none": (np.zeros_like(mean), np.ones_like(mean)),
        "standard": (mean, deviation * np.sqrt(rows / np.maximum(rows - 1, 1))),
        "standard-n": (mean, deviation),
        "range": (mean, high - low),
        "min-max": (low, high - low),
    }[scale]

"""A cost that is a sum of squares, held as a triangle."""

from dataclasses import dataclass

import numpy as np

from core.support.algebra import singular
from core.support.arrays import MACHINE_EPSILON, Floats, frozen


@dataclass(frozen=True, eq=False)
class QuadraticForm:
    """The cost ½ ‖system [θ; −1]‖² of the scaled θ, with its Hessian's eigenvalues and eigenvectors."""

    system: Floats  # upper triangular
    curvatures: Floats  # the Hessian's eigenvalues, largest first, without the flat directions
    directions: Floats  # their eigenvectors, as rows

    @classmethod
    def of(cls, system: Floats, rank: int) -> "QuadraticForm":
        sizes, directions = singular(system[:-1, :-1])
        kept = max(rank, 1)
        curvatures = np.maximum(sizes[:kept], MACHINE_EPSILON * sizes[0]) ** 2 if sizes[0] else np.ones(1)
        return cls(frozen(np.ascontiguousarray(system)), frozen(curvatures), frozen(directions[:kept]))

    def gradient(self, scaled_theta: Floats) -> Floats:
        x, y = self.system[:, :-1], self.system[:, -1]
        with np.errstate(over="ignore", invalid="ignore"):
            gradient: Floats = (x @ scaled_theta - y) @ x
        return gradient


def half_squares(system: Floats, scaled_thetas: Floats) -> Floats:
    """½ ‖system [θ; −1]‖² at one θ, or at one to a row."""
    with np.errstate(over="ignore", invalid="ignore"):
        total: Floats = np.square(scaled_thetas @ system[:, :-1].T - system[:, -1]).sum(axis=-1) / 2
    return total

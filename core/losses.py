"""The losses: what one row adds to the cost, from its h(x) and its y.

Their functions take numbers or arrays alike. The kernels compile them, and an exported script quotes them.
"""

from collections.abc import Callable
from dataclasses import dataclass

from core.support.arrays import Real

RowFunction = Callable[[Real, Real], Real]


@dataclass(frozen=True)
class Loss:
    label: str
    value: RowFunction
    derivative: RowFunction  # by h
    curvature_bound: float  # the most that the second derivative can be
    derivative_text: str  # as Explain shows it, with fields for h and y
    is_quadratic: bool = False  # then J needs only the triangular factor, and not the rows


def half_square(h: Real, y: Real) -> Real:
    return (h - y) ** 2 / 2


def error(h: Real, y: Real) -> Real:
    return h - y


LOSSES = {"squares": Loss("Squared error", half_square, error, 1.0, "({h} − {y})", is_quadratic=True)}

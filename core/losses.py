"""The losses: what one row adds to the cost, from z = θᵀx, its y and the loss's δ.

Their functions take numbers or arrays alike. The kernels compile them, and an exported script quotes them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.support.arrays import Real

RowFunction = Callable[[Real, Real, float], Real]


@dataclass(frozen=True)
class Loss:
    label: str
    value: RowFunction
    derivative: RowFunction  # by z
    curvature: RowFunction  # the second derivative
    majoriser: RowFunction  # the curvature of a parabola that touches the loss here and lies above it
    curvature_bound: float  # the most that the second derivative can be
    value_text: str  # as the Cost plot shows it
    derivative_text: str  # as Explain shows it, with fields for h and y
    tuning: float = 0.0  # the usual δ, in robust standard deviations; 0 for a loss that has none
    is_quadratic: bool = False  # then J needs only the triangular factor, and not the rows
    is_convex: bool = True
    classifies: bool = False  # then y is 0 or 1, and h is the sigmoid of z


def half_square(z: Real, y: Real, delta: float) -> Real:
    return (z - y) ** 2 / 2


def error(z: Real, y: Real, delta: float) -> Real:
    return z - y


def one(z: Real, y: Real, delta: float) -> Real:
    return np.ones_like(z)


def huber(z: Real, y: Real, delta: float) -> Real:
    size = np.abs(z - y)
    within = np.minimum(size, delta)
    return within * (size - within / 2)


def huber_slope(z: Real, y: Real, delta: float) -> Real:
    return np.minimum(np.maximum(z - y, -delta), delta)


def huber_curvature(z: Real, y: Real, delta: float) -> Real:
    return 1.0 * (np.abs(z - y) <= delta)


def huber_weight(z: Real, y: Real, delta: float) -> Real:
    return delta / np.maximum(np.abs(z - y), delta)


def tukey(z: Real, y: Real, delta: float) -> Real:
    u = np.minimum(((z - y) / delta) ** 2, 1.0)
    return delta**2 / 6 * u * (3 - u * (3 - u))


def tukey_slope(z: Real, y: Real, delta: float) -> Real:
    return (z - y) * np.maximum(1 - ((z - y) / delta) ** 2, 0.0) ** 2


def tukey_curvature(z: Real, y: Real, delta: float) -> Real:
    u = np.minimum(((z - y) / delta) ** 2, 1.0)
    return (1 - u) * (1 - 5 * u)


def tukey_weight(z: Real, y: Real, delta: float) -> Real:
    return np.maximum(1 - ((z - y) / delta) ** 2, 0.0) ** 2


def sigmoid(z: Real) -> Real:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


def logit(h: Real) -> Real:
    """The sigmoid undone, as far as a probability near 0 or 1 still can be."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.clip(np.nan_to_num(np.log(h) - np.log1p(-h)), -35, 35)


def log_loss(z: Real, y: Real, delta: float) -> Real:
    return np.maximum(z, 0.0) - y * z + np.log1p(np.exp(-np.abs(z)))


def log_loss_slope(z: Real, y: Real, delta: float) -> Real:
    return 1 / (1 + np.exp(-z)) - y


def log_loss_curvature(z: Real, y: Real, delta: float) -> Real:
    odds = np.exp(-np.abs(z))
    return odds / (1 + odds) ** 2


def quarter(z: Real, y: Real, delta: float) -> Real:
    return np.full_like(z, 0.25)


LOSSES = {
    "squares": Loss(
        "Squared error", half_square, error, one, one, 1.0, "(h(x) − y)²", "({h} − {y})", is_quadratic=True
    ),
    "huber": Loss(
        "Huber: resists outliers", huber, huber_slope, huber_curvature, huber_weight, 1.0,
        "ρ(h(x) − y)", "clip({h} − {y}, ±δ)", tuning=1.345,
    ),
    "tukey": Loss(
        "Tukey: ignores outliers", tukey, tukey_slope, tukey_curvature, tukey_weight, 1.0,
        "ρ(h(x) − y)", "<i>r</i> max(1 − (<i>r</i>/δ)², 0)²", tuning=4.685, is_convex=False,
    ),
    "logistic": Loss(
        "Logistic: two classes", log_loss, log_loss_slope, log_loss_curvature, quarter, 0.25,
        "−ln P(y)", "({h} − {y})", classifies=True,
    ),
}  # fmt: skip

"""The numbers that a learner's own code gave, with the precision that they were written to."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.support.arrays import Floats, Ints, Mask
from core.support.messages import phrase

Quantity = Literal["theta", "cost", "gradient", "prediction"]
QUANTITIES = {
    "theta": phrase("your θ"),
    "cost": phrase("the cost"),
    "gradient": phrase("the gradient"),
    "prediction": phrase("the prediction"),
}


@dataclass(frozen=True, eq=False)
class Attempt:
    quantity: Quantity
    values: Floats  # a row for each iteration
    units: Floats  # of each value's last digit
    counts: Ints | None = None  # a history's own numbering of its rows; None for one final value
    point: Floats | None = None  # the θ of a cost or a gradient, or the features of a prediction
    labelled: bool = False  # whether the learner said which value is the intercept
    intercept_last: bool = False  # whether the first value here is the one that the learner wrote last

    @property
    def is_vector(self) -> bool:
        return self.quantity in ("theta", "gradient")

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    def digits(self, apart_from: Floats | float = 0.0) -> Floats:
        """How many of each finite value's digits tell it from another value."""
        with np.errstate(all="ignore"):
            digits: Floats = np.log10(1 + np.abs(self.values - apart_from) / self.units)
        return np.where(np.isfinite(self.values), np.nan_to_num(digits, nan=17, posinf=17), 0)

    def with_intercept_last(self) -> "Attempt":
        """The same numbers, read as w and then b."""
        point = self.point if self.point is None else np.roll(self.point, 1)
        values, units = np.roll(self.values, 1, axis=1), np.roll(self.units, 1, axis=1)
        return replace(self, values=values, units=units, point=point, intercept_last=True)

    def agrees(self, ours: Floats, arithmetic: float) -> Mask:
        """For each row of `ours`, whether it rounds or is cut to the learner's. Overflows are all alike.

        `arithmetic` is the share by which two right programs may differ.
        """
        if ours.shape[1] != self.values.shape[1]:
            return np.zeros(len(ours), np.bool_)
        with np.errstate(invalid="ignore", over="ignore"):
            sizes = np.abs(ours)
            slack = arithmetic * (sizes + min(1e3 * arithmetic, 0.1) * sizes.max(axis=1, keepdims=True))
            error = np.where(self.values < 0, -1, 1) * (ours - self.values)
            near = (-self.units / 2 - slack <= error) & (error <= self.units * (1 - 1e-9) + slack)
        overflowed, finite = ~np.isfinite(self.values).all(axis=1), np.isfinite(ours).all(axis=1)
        agrees: Mask = np.where(overflowed, ~finite, finite & near.all(axis=1))
        return agrees


Readings = list[Attempt]  # what one statement may mean, the likeliest first

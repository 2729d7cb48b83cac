"""Double-double arithmetic on arrays: about 32 digits, on every platform."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.support.arrays import Floats

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True)
class DoubleDouble:
    """The unevaluated sum high + low, where high is the nearest float."""

    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: Floats) -> "DoubleDouble":
        return cls(values, np.zeros_like(values))

    def __getitem__(self, index: Any) -> "DoubleDouble":
        return DoubleDouble(self.high[index], self.low[index])

    def __neg__(self) -> "DoubleDouble":
        return DoubleDouble(-self.high, -self.low)

    def __add__(self, other: "DoubleDouble") -> "DoubleDouble":
        total = _exact_sum(self.high, other.high)
        return _exact_sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: "DoubleDouble") -> "DoubleDouble":
        return self + -other

    def __mul__(self, other: "DoubleDouble") -> "DoubleDouble":
        (a, a_rest), (b, b_rest) = _halves(self.high), _halves(other.high)
        product = self.high * other.high
        error = ((a * b - product) + a * b_rest + a_rest * b) + a_rest * b_rest
        return _exact_sum(product, error + (self.high * other.low + self.low * other.high))

    def transposed(self) -> "DoubleDouble":
        return DoubleDouble(self.high.T, self.low.T)

    def total(self) -> "DoubleDouble":
        """The sum along the first axis, taken pairwise."""
        rest = self
        odd = DoubleDouble.of(np.zeros_like(self.high[0]))
        while (length := len(rest.high)) > 1:
            if length % 2:
                odd = odd + rest[-1]
            rest = rest[: length // 2] + rest[length // 2 : length // 2 * 2]
        return rest[0] + odd


def _exact_sum(a: Floats, b: Floats) -> DoubleDouble:
    total = a + b
    from_b = total - a
    return DoubleDouble(total, (a - (total - from_b)) + (b - from_b))


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two floats of 26 bits each, whose products are exact."""
    stretched = _SPLITTER * values
    upper = stretched - (stretched - values)
    return upper, values - upper

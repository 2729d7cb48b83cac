"""A term of the model is a product of factors. Each kind of factor computes and writes itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np

from core.support.arrays import Floats
from core.support.double_double import DoubleDouble
from core.support.messages import Joined, Text

Typeset = Callable[[Text], str]  # makes a user's name safe in some notation


@dataclass(frozen=True)
class Factor(ABC):
    """A function of one feature."""

    feature: int  # its index among the model's
    feature_name: Text

    @property
    @abstractmethod
    def name(self) -> Text: ...

    @abstractmethod
    def fill(self, values: Floats, out: Floats) -> None:
        """Writes the factor of each of the feature's values."""

    @abstractmethod
    def latex(self, typeset: Typeset) -> str: ...

    @abstractmethod
    def numpy(self, values: str) -> str:
        """The factor of `values` as a NumPy expression, which binds at least as tightly as a product."""

    def plain_text(self, typeset: Typeset) -> str:
        return typeset(self.name)

    def precisely(self, values: Floats, known: "dict[Factor, DoubleDouble]") -> DoubleDouble:
        """The factor to 32 digits, if its rounding matters. `known` holds other factors' results."""
        self.fill(values, out := np.empty(len(values)))
        return DoubleDouble.of(out)


@dataclass(frozen=True)
class Power(Factor):
    exponent: int = 1

    @property
    def name(self) -> Text:
        return self.feature_name if self.exponent == 1 else Joined([self.feature_name, f"^{self.exponent}"])

    def fill(self, values: Floats, out: Floats) -> None:
        if self.exponent == 1:
            out[:] = values
        else:
            with np.errstate(over="ignore"):
                np.power(values, self.exponent, out=out)

    def latex(self, typeset: Typeset) -> str:
        return typeset(self.feature_name) + ("" if self.exponent == 1 else f"^{{{self.exponent}}}")

    def numpy(self, values: str) -> str:
        return values if self.exponent == 1 else f"{values} ** {self.exponent}"

    def precisely(self, values: Floats, known: dict[Factor, DoubleDouble]) -> DoubleDouble:
        if self.exponent == 1:
            return DoubleDouble.of(values)
        if self not in known:
            lower = Power(self.feature, self.feature_name, self.exponent - 1)
            known[self] = lower.precisely(values, known) * DoubleDouble.of(values)
        return known[self]


@dataclass(frozen=True)
class Indicator(Factor):
    """1 in the rows of one category, and 0 in the others."""

    level: int
    label: str

    @property
    def name(self) -> Text:
        return Joined([self.feature_name, f"={self.label}"])

    def fill(self, values: Floats, out: Floats) -> None:
        np.equal(values, self.level, out=out)

    def latex(self, typeset: Typeset) -> str:
        return f"[{typeset(self.name)}]"

    def numpy(self, values: str) -> str:
        return f"({values} == {self.level})"

    def plain_text(self, typeset: Typeset) -> str:
        return f"[{typeset(self.name)}]"


@dataclass(frozen=True)
class Term:
    factors: tuple[Factor, ...]

    @property
    def name(self) -> Text:
        names = [factor.name for factor in self.factors]
        return names[0] if len(names) == 1 else Joined(names, ":")

    def power_of(self, feature: int) -> int | None:
        """The exponent, if the term is nothing but a power of that feature."""
        first, *others = self.factors
        return (
            first.exponent if isinstance(first, Power) and first.feature == feature and not others else None
        )

    def fill(self, inputs: Sequence[Floats], rows: slice, out: Floats) -> None:
        """Writes the term of some rows. `inputs` has all the values of each feature."""
        first, *others = self.factors
        first.fill(inputs[first.feature][rows], out)
        for factor in others:
            factor.fill(inputs[factor.feature][rows], part := np.empty_like(out))
            with np.errstate(over="ignore", invalid="ignore"):
                out *= part

    def precisely(self, inputs: Sequence[Floats], known: dict[Factor, DoubleDouble]) -> DoubleDouble:
        return reduce(mul, (factor.precisely(inputs[factor.feature], known) for factor in self.factors))

    def plain_text(self, typeset: Typeset) -> str:
        return " * ".join(factor.plain_text(typeset) for factor in self.factors)

    def latex(self, typeset: Typeset) -> str:
        return r" \cdot ".join(factor.latex(typeset) for factor in self.factors)

    def numpy(self, table: str) -> str:
        """The term as a NumPy expression of an array that has a column for each feature."""
        return " * ".join(factor.numpy(f"{table}[:, {factor.feature}]") for factor in self.factors)

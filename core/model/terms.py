"""A term of the model is a product of factors. Each kind of factor computes and writes itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import mul

import numpy as np

from core.formula import PRECEDENCE, Leaf, Node, Product
from core.formula.arithmetic import evaluate
from core.formula.spelling import as_latex, as_numpy, as_text
from core.support.arrays import Floats
from core.support.double_double import DoubleDouble
from core.support.messages import Joined, Text, Wording

Typeset = Callable[[Text], str]  # makes a user's name safe in some notation
Inputs = Sequence[Floats]  # each feature's values in some rows


class Factor(ABC):
    """A function of the features."""

    @property
    @abstractmethod
    def name(self) -> Text: ...

    @abstractmethod
    def values(self, inputs: Inputs) -> Floats: ...

    @abstractmethod
    def latex(self, typeset: Typeset) -> str: ...

    @abstractmethod
    def numpy(self, table: str) -> str:
        """The factor as a NumPy expression of an array that has a column for each feature."""

    def plain_text(self, typeset: Typeset) -> str:
        return typeset(self.name)

    def precisely(self, inputs: Inputs, known: "dict[Factor, DoubleDouble]") -> DoubleDouble:
        """The factor to 32 digits, if its rounding matters. `known` holds other factors' results."""
        return DoubleDouble.of(self.values(inputs))


@dataclass(frozen=True)
class Power(Factor):
    feature: int  # its index among the model's
    feature_name: Text
    exponent: int = 1

    @property
    def name(self) -> Text:
        return self.feature_name if self.exponent == 1 else Joined([self.feature_name, f"^{self.exponent}"])

    def values(self, inputs: Inputs) -> Floats:
        return inputs[self.feature] if self.exponent == 1 else inputs[self.feature] ** self.exponent

    def latex(self, typeset: Typeset) -> str:
        return typeset(self.feature_name) + ("" if self.exponent == 1 else f"^{{{self.exponent}}}")

    def numpy(self, table: str) -> str:
        return f"{table}[:, {self.feature}]" + ("" if self.exponent == 1 else f" ** {self.exponent}")

    def precisely(self, inputs: Inputs, known: dict[Factor, DoubleDouble]) -> DoubleDouble:
        first = DoubleDouble.of(inputs[self.feature])
        if self.exponent == 1:
            return first
        if self not in known:
            lower = Power(self.feature, self.feature_name, self.exponent - 1)
            known[self] = lower.precisely(inputs, known) * first
        return known[self]


@dataclass(frozen=True)
class Indicator(Factor):
    """1 in the rows of one category, and 0 in the others."""

    feature: int
    feature_name: Text
    level: int
    label: str

    @property
    def name(self) -> Text:
        return Joined([self.feature_name, f"={self.label}"])

    def values(self, inputs: Inputs) -> Floats:
        values: Floats = np.equal(inputs[self.feature], self.level, out=np.empty(len(inputs[self.feature])))
        return values

    def latex(self, typeset: Typeset) -> str:
        return self.plain_text(typeset)

    def numpy(self, table: str) -> str:
        return f"({table}[:, {self.feature}] == {self.level})"

    def plain_text(self, typeset: Typeset) -> str:
        return f"[{typeset(self.name)}]"


@dataclass(frozen=True)
class Computed(Factor, Wording):
    """Arithmetic on the features, such as log(x). As a wording, it is its own name."""

    expression: Node
    parts: tuple[tuple[Leaf, Factor], ...]  # what each of its leaves stands for

    def __str__(self) -> str:
        return self.plain_text(str)

    @property
    def name(self) -> Text:
        return self

    def values(self, inputs: Inputs) -> Floats:
        return evaluate(self.expression, lambda leaf: self._part(leaf).values(inputs))

    def latex(self, typeset: Typeset) -> str:
        return as_latex(self.expression, lambda leaf: self._part(leaf).latex(typeset), _AS_FACTOR)

    def numpy(self, table: str) -> str:
        return as_numpy(self.expression, lambda leaf: self._part(leaf).numpy(table))

    def plain_text(self, typeset: Typeset) -> str:
        return as_text(self.expression, lambda leaf: typeset(self._part(leaf).name), _AS_FACTOR)

    def _part(self, leaf: Leaf) -> Factor:
        return dict(self.parts)[leaf]


_AS_FACTOR = PRECEDENCE["^"]


@dataclass(frozen=True)
class Term:
    factors: tuple[Factor, ...]
    written: Product = field(default=(), compare=False)  # the term of the formula that it is a column of

    @property
    def name(self) -> Text:
        names = [factor.name for factor in self.factors]
        return names[0] if len(names) == 1 else Joined(names, ":")

    @property
    def has_category(self) -> bool:
        return any(isinstance(factor, Indicator) for factor in self.factors)

    def power_of(self, feature: int) -> int | None:
        """The exponent, if the term is nothing but a power of that feature."""
        first, *others = self.factors
        return (
            first.exponent if isinstance(first, Power) and first.feature == feature and not others else None
        )

    def values(self, inputs: Inputs) -> Floats:
        return reduce(mul, (factor.values(inputs) for factor in self.factors))

    def precisely(self, inputs: Inputs, known: dict[Factor, DoubleDouble]) -> DoubleDouble:
        return reduce(mul, (factor.precisely(inputs, known) for factor in self.factors))

    def plain_text(self, typeset: Typeset) -> str:
        return " * ".join(factor.plain_text(typeset) for factor in self.factors)

    def latex(self, typeset: Typeset) -> str:
        return r" \cdot ".join(factor.latex(typeset) for factor in self.factors)

    def numpy(self, table: str) -> str:
        return " * ".join(factor.numpy(table) for factor in self.factors)

"""The terms of the model, and the rows that they are computed from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from core.model.features import Feature
from core.model.terms import Computed, Factor, Term
from core.support.arrays import Floats, Ints, Mask, frozen, spans
from core.support.messages import Message, Text
from core.support.notation import notated
from core.support.wording import subscript

_BLOCK_CELLS = 400_000  # a block stays in the cache
_FEWEST_BLOCK_ROWS = 4_096 + 8  # not a power of two, at which the columns would collide in the cache


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's rows, with one array for each feature."""

    inputs: tuple[Floats, ...]
    y: Floats
    index: Ints  # in the table
    weights: Floats | None = None  # whose mean is 1 in a problem's own rows, so that their sum is m

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: slice | Mask | Ints) -> "Rows":
        inputs = tuple(frozen(values[which]) for values in self.inputs)
        weights = None if self.weights is None else frozen(self.weights[which])
        return Rows(inputs, frozen(self.y[which]), frozen(self.index[which]), weights)

    def weigh(self, columns: Floats, span: slice = slice(None)) -> Floats:
        """Multiplies these rows' columns by √w in place, which makes a weighted fit an ordinary one."""
        if self.weights is not None:
            columns *= np.sqrt(self.weights[span])
        return columns

    def standing_for(self, rows: int) -> "Rows":
        """A sample, weighted so that its sums estimate those of that many rows."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        return replace(self, weights=frozen(weights * rows / weights.sum()))

    def normalised(self) -> "Rows":
        """The same rows with weights whose mean is 1."""
        if self.weights is None or not len(self):
            return self
        return replace(self, weights=frozen(self.weights / self.weights.mean()))

    def sample(self, most: int) -> "Rows":
        """A repeatable random sample, in the table's order."""
        if len(self) <= most:
            return self
        return self[np.sort(np.random.default_rng(0).choice(len(self), most, replace=False))]

    @classmethod
    def without_target(cls, inputs: Sequence[Floats]) -> "Rows":
        return cls(tuple(inputs), np.zeros(len(inputs[0])), np.arange(len(inputs[0])))


@dataclass(frozen=True)
class Design:
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]  # all but the intercept
    intercept: bool
    weight: Factor | None = None  # a row's weight, where the features alone give it

    @cached_property
    def titles(self) -> list[Text]:
        """What each θj multiplies."""
        terms = [term.name for term in self.terms]
        return [Message("intercept"), *terms] if self.intercept else terms

    @property
    def names(self) -> list[str]:
        """The titles, in the language of the moment."""
        return list(map(str, self.titles))

    @cached_property
    def across(self) -> int:
        """The index of the first numeric feature, if there is one, against which a curve is drawn."""
        return next((j for j, feature in enumerate(self.features) if not feature.levels), 0)

    def inputs_from(self, other: "Design") -> list[int] | None:
        """Where each of the features is among the other design's, if they all are."""
        places = {(feature.key, feature.levels): j for j, feature in enumerate(other.features)}
        found = [places.get((feature.key, feature.levels), -1) for feature in self.features]
        return None if -1 in found else found

    def symbol(self, j: int) -> str:
        """The symbol of the parameter at index j. θ₀ is always the intercept."""
        return notated(f"θ{subscript(j + (not self.intercept))}")

    def columns(self, rows: Rows) -> Floats:
        """[1, terms, y], one to a row of the result. The ones are there even without an intercept."""
        return self._fill(np.empty((len(self.terms) + 2, len(rows))), rows, slice(None))

    def column_blocks(self, rows: Rows, shift: Floats | None = None) -> Iterator[tuple[slice, Floats]]:
        """[1, terms, y], less any shift, for a few rows at a time. Each block is overwritten by the next."""
        height = len(self.terms) + 2
        space = np.empty(height * min(len(rows), self._block_rows))
        for span in spans(len(rows), self._block_rows):
            yield (
                span,
                self._fill(space[: height * (span.stop - span.start)].reshape(height, -1), rows, span, shift),
            )

    def _fill(self, columns: Floats, rows: Rows, span: slice, shift: Floats | None = None) -> Floats:
        inputs = [values[span] for values in rows.inputs]
        with np.errstate(over="ignore", invalid="ignore"):
            values = chain([np.ones(1)], (term.values(inputs) for term in self.terms), [rows.y[span]])
            for j, own in enumerate(values):
                np.subtract(own, 0.0 if shift is None else shift[j], out=columns[j])
        return columns

    def is_defined(self, rows: Rows) -> Mask:
        """The rows in which every log, root and ratio exists."""
        defined = np.ones(len(rows), np.bool_)
        for factor in {one for term in self.terms for one in term.factors if isinstance(one, Computed)}:
            defined &= np.isfinite(factor.values(rows.inputs))
        return defined

    def in_model(self, columns: Floats) -> Floats:
        """The part of [1, terms, y] that θ multiplies."""
        return columns[0 if self.intercept else 1 : -1]

    def blocks(self, rows: Rows) -> Iterator[tuple[slice, Rows]]:
        for span in spans(len(rows), self._block_rows):
            yield span, rows[span]

    @property
    def _block_rows(self) -> int:
        return max(_BLOCK_CELLS // (len(self.terms) + 2), _FEWEST_BLOCK_ROWS)

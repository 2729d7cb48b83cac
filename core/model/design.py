"""The terms of the model, and the rows that they are computed from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.model.features import Feature, make_feature
from core.model.terms import Factor, Indicator, Power, Term
from core.settings import Model
from core.support import limits
from core.support.arrays import Floats, Ints, Mask, frozen, spans
from core.support.messages import Message, Text
from core.support.notation import notated
from core.support.notes import folded
from core.support.wording import quoted, subscript
from core.table import Column

_BLOCK_CELLS = 400_000  # a block stays in the cache
_FEWEST_BLOCK_ROWS = 4_096 + 8  # not a power of two, at which the columns would collide in the cache


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's rows, with one array for each feature."""

    inputs: tuple[Floats, ...]
    y: Floats
    index: Ints  # in the table

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: slice | Mask | Ints) -> "Rows":
        inputs = tuple(frozen(values[which]) for values in self.inputs)
        return Rows(inputs, frozen(self.y[which]), frozen(self.index[which]))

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

    @cached_property
    def titles(self) -> list[Text]:
        """What each θj multiplies."""
        terms = [term.name for term in self.terms]
        return [Message("intercept"), *terms] if self.intercept else terms

    @property
    def names(self) -> list[str]:
        """The titles, in the language of the moment."""
        return list(map(str, self.titles))

    def symbol(self, j: int) -> str:
        """The symbol of the parameter at index j. θ₀ is always the intercept."""
        return notated(f"θ{subscript(j + (not self.intercept))}")

    def columns(self, rows: Rows) -> Floats:
        """[1, terms, y], one to a row of the result. The ones are there even without an intercept."""
        return self._fill(np.empty((len(self.terms) + 2, len(rows))), rows, slice(None))

    def column_blocks(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        """The columns [1, terms, y] for a few rows at a time. Each block is overwritten by the next."""
        height = len(self.terms) + 2
        space = np.empty(height * min(len(rows), self._block_rows))
        for span in spans(len(rows), self._block_rows):
            yield span, self._fill(space[: height * (span.stop - span.start)].reshape(height, -1), rows, span)

    def _fill(self, columns: Floats, rows: Rows, span: slice) -> Floats:
        columns[0], columns[-1] = 1, rows.y[span]
        for out, term in zip(columns[1:], self.terms, strict=False):
            term.fill(rows.inputs, span, out)
        return columns

    def in_model(self, columns: Floats) -> Floats:
        """The part of [1, terms, y] that θ multiplies."""
        return columns[0 if self.intercept else 1 : -1]

    def blocks(self, rows: Rows) -> Iterator[tuple[slice, Rows]]:
        for span in spans(len(rows), self._block_rows):
            yield span, rows[span]

    @property
    def _block_rows(self) -> int:
        return max(_BLOCK_CELLS // (len(self.terms) + 2), _FEWEST_BLOCK_ROWS)


def make_design(columns: Sequence[Column], used: Mask, model: Model) -> tuple[Design, list[Text]]:
    features, factors = list[Feature](), list[Factor]()
    notes, baselines = list[tuple[Text, Text]](), list[tuple[Text, Text]]()
    needs_baseline = not model.no_intercept
    for j, column in enumerate(columns):
        feature, feature_notes = make_feature(column, used, model.exact_labels)
        features.append(feature)
        notes += [(column.title, note) for note in feature_notes]
        if not (levels := feature.levels):
            factors += [Power(j, column.title, exponent) for exponent in range(1, model.degree + 1)]
            continue
        # Without an intercept, the first text column's levels stand in for it.
        first = int(needs_baseline and len(levels) > 1)
        factors += [Indicator(j, column.title, k, levels[k]) for k in range(first, len(levels))]
        if first:
            name, baseline = quoted(column.title), quoted(levels[0])
            note = Message("The terms of {} are relative to the baseline {}.", name, baseline)
            baselines.append((column.title, note))
        needs_baseline = True
    terms = [Term((factor,)) for factor in factors]
    if len(terms) > limits.TERMS:
        raise InputError(
            Message("The model has {:,} terms, which is past the limit of {:,}.", len(terms), limits.TERMS)
        )
    if len(terms) * int(used.sum()) > limits.CELLS:
        raise InputError(
            Message(
                "{:,} terms for each of {:,} rows is past the limit of {:,} cells.",
                len(terms),
                int(used.sum()),
                limits.CELLS,
            )
        )
    return Design(tuple(features), tuple(terms), not model.no_intercept), folded(notes + baselines)

"""A column as an input of the model: its numbers, or the categories of its text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.errors import InputError
from core.support import limits
from core.support.arrays import Floats, Mask, frozen
from core.support.messages import Joined, Message, Text
from core.support.wording import listing, loosely, quoted
from core.table import Column, Kind, as_strings

if TYPE_CHECKING:
    import polars as pl

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?")
_GENOTYPE = re.compile(r"(([a-z])\2)+")  # in Aa and AABb, the case is the meaning


GAP = "(missing)"  # the category that filled gaps make


@dataclass(frozen=True)
class Feature:
    title: Text
    label: Text
    kind: Kind
    levels: tuple[str, ...] = ()  # of a category, sorted
    exact_labels: bool = False
    file_name: str = ""
    century: int | None = None
    is_given: bool = False  # whether the user chose its type
    key: str = ""
    commonest: int = 0  # of the levels, which stands in for one that the fit never saw
    filling: float | None = None  # what stands in for a gap, if gaps are filled
    gap_spellings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.title)

    def encode(self, column: Column) -> Floats:
        """The column's numbers, or the index of each row's level. NaN stands for neither."""
        values = column.values
        if self.levels:
            # In another file, the levels of a text may all look numeric, or like gaps.
            values = column.text if self.kind is Kind.TEXT else _labels(column)
            index = {category_key(level, self.exact_labels): float(k) for k, level in enumerate(self.levels)}
            spellings = values.drop_nulls().unique().to_list()
            codes = [index.get(category_key(spelling, self.exact_labels), np.nan) for spelling in spellings]
            values = values.replace_strict(spellings, codes, default=None).cast(float)
        return frozen(np.asarray(values.to_numpy(), np.float64))

    def gaps(self, column: Column, encoded: Floats) -> Mask:
        """The rows that lack a value, as against those with an unknown category."""
        lacking = column.values.is_null()
        if self.gap_spellings:
            lacking |= column.text.is_in(self.gap_spellings).fill_null(True)
        gaps: Mask = np.isnan(encoded) & lacking.to_numpy()
        return gaps


def make_feature(
    column: Column, used: Mask, exact_labels: bool, is_category: bool
) -> tuple[Feature, list[Text]]:
    how_read = column.file_name, column.century, bool(column.given_type), column.key
    if not is_category:
        note = Message("Dates and times enter as numbers: {}.", column.label)
        feature = Feature(column.title, column.label, column.kind, (), False, *how_read)
        return feature, [note] if column.label != column.title else []
    labels = _labels(column).filter(used)
    counts = labels.drop_nulls().rename("spelling").value_counts()
    if counts.height > limits.LEVELS:
        raise InputError(
            Message(
                "{} has {:,} different values. As a category it would need a term for each, and the "
                "limit is {:,}.",
                quoted(column.title),
                counts.height,
                limits.LEVELS,
            )
        )
    groups, sizes = dict[str, list[str]](), Counter[str]()
    for spelling, rows in sorted(counts.rows(), key=lambda row: (-row[1], row[0])):
        (group := groups.setdefault(category_key(spelling, exact_labels), [])).append(spelling)
        sizes[group[0]] += rows
    merged = [Joined(map(quoted, spellings), " = ") for spellings in groups.values() if len(spellings) > 1]
    note = Message("In {}, these spellings count as one: {}.", quoted(column.title), listing(merged, 3))
    levels = sorted_labels(sizes)
    gap_spellings: tuple[str, ...] = ()
    if labels.null_count():  # only where gaps are filled
        levels = [*(level for level in levels if level != GAP), GAP]
        sizes[GAP] += labels.null_count()
        gap_spellings = tuple(
            column.text.filter(column.values.is_null()).drop_nulls().unique().sort().head(20)
        )
    feature = Feature(column.title, column.title, column.kind, tuple(levels), exact_labels, *how_read)
    commonest = levels.index(max(levels, key=sizes.__getitem__))
    return replace(feature, commonest=commonest, gap_spellings=gap_spellings), [note] if merged else []


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """As numbers, if they all are."""
    labels = sorted(labels)
    return sorted(labels, key=float) if all(map(_NUMBER.fullmatch, labels)) else labels


def filling_for(feature: Feature, values: Floats) -> float:
    """What stands in for a gap, given the training rows: their median, or a category of its own."""
    if feature.levels:
        return len(feature.levels) - 1 if feature.levels[-1] == GAP else feature.commonest
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else 0.0


def _labels(column: Column) -> "pl.Series":
    """The values as the names of categories."""
    if column.kind in (Kind.NUMBER, Kind.TEXT):
        return as_strings(column.values)
    return column.text.set(column.values.is_null(), None)


def category_key(spelling: str, exact: bool) -> str:
    """Oslo, OSLO and "Oslo." are one category, and so are 2 and 2.0."""
    word = re.sub(r"(?<=[0-9])\.0+$|\.$", "", loosely(spelling))
    return spelling if exact or _GENOTYPE.fullmatch(word) else word

"""A column as an input of the model: its numbers, or the categories of its text."""

import re
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.support import limits
from core.support.arrays import Floats, Mask, frozen
from core.support.messages import Joined, Message, Text
from core.support.wording import listing, loosely, quoted
from core.table import Column, Kind

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_GENOTYPE = re.compile(r"(([a-z])\2)+")  # in Aa and AABb, the case is the meaning


@dataclass(frozen=True)
class Feature:
    title: Text
    label: Text
    kind: Kind
    levels: tuple[str, ...] = ()  # of a text column, sorted
    exact_labels: bool = False
    file_name: str = ""
    century: int | None = None
    is_given: bool = False  # whether the user chose its type

    @property
    def name(self) -> str:
        return str(self.title)

    def encode(self, column: Column) -> Floats:
        """The column's numbers, or the index of each row's level. NaN stands for neither."""
        values = column.values
        if self.kind is Kind.TEXT:
            values = column.text  # in another file, the levels may all look numeric, or like gaps
            index = {_key(level, self.exact_labels): float(k) for k, level in enumerate(self.levels)}
            spellings = values.drop_nulls().unique().to_list()
            codes = [index.get(_key(spelling, self.exact_labels), np.nan) for spelling in spellings]
            values = values.replace_strict(spellings, codes, default=None)
        return frozen(np.asarray(values.to_numpy(), np.float64))


def make_feature(column: Column, used: Mask, exact_labels: bool) -> tuple[Feature, list[Text]]:
    notes: list[Text]
    if column.kind is not Kind.TEXT:
        notes = (
            [Message("Dates and times enter as numbers: {}.", column.label)]
            if column.label != column.title
            else []
        )
        return _feature(column, (), False), notes
    counts = column.values.filter(used).rename("spelling").value_counts()
    if counts.height > limits.LEVELS:
        raise InputError(
            Message(
                "{} is text with {:,} different values. Each would need a term of its own, and the limit "
                "is {:,}.",
                quoted(column.title),
                counts.height,
                limits.LEVELS,
            )
        )
    groups: dict[str, list[str]] = {}
    for spelling, _ in sorted(counts.rows(), key=lambda row: (-row[1], row[0])):
        groups.setdefault(_key(spelling, exact_labels), []).append(spelling)
    merged = [Joined(map(quoted, spellings), " = ") for spellings in groups.values() if len(spellings) > 1]
    notes = (
        [Message("In {}, these spellings count as one: {}.", quoted(column.title), listing(merged, 3))]
        if merged
        else []
    )
    levels = tuple(sorted(spellings[0] for spellings in groups.values()))
    if all(map(_NUMBER.fullmatch, levels)):
        levels = tuple(sorted(levels, key=float))
    return _feature(column, levels, exact_labels), notes


def _feature(column: Column, levels: tuple[str, ...], exact_labels: bool) -> Feature:
    how_read = column.file_name, column.century, bool(column.given_type)
    return Feature(column.title, column.label, column.kind, levels, exact_labels, *how_read)


def _key(spelling: str, exact: bool) -> str:
    """Oslo, OSLO and "Oslo." are one category, and so are 2 and 2.0."""
    word = re.sub(r"(?<=[0-9])\.0+$|\.$", "", loosely(spelling))
    return spelling if exact or _GENOTYPE.fullmatch(word) else word

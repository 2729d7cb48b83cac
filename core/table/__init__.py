"""A file's contents as typed columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING

from core.errors import Fix, InputError
from core.lines import Ledger
from core.schema import ColumnType, Convention
from core.settings.options import as_text
from core.source import Source
from core.support.arrays import Ints, Mask
from core.support.messages import Joined, Message, Text, phrase
from core.support.wording import listing, loosely, quoted, sentences

if TYPE_CHECKING:
    import polars as pl


class Kind(Enum):
    NUMBER = phrase("number")
    DATE = phrase("date")
    TIME = phrase("time")
    TEXT = phrase("text")


UNITS = {Kind.DATE: phrase("days since 1970-01-01"), Kind.TIME: phrase("hours")}


@dataclass(frozen=True)
class Question:
    """A choice between two readings that fit a column equally well.

    Until it is made, the column is unusable.
    """

    message: Text
    answers: tuple[Fix, ...]


@dataclass(frozen=True, eq=False)
class Column:
    key: str  # its name in settings and projects, which is the same in every language
    title: Text  # the same, unless the file gives it no name
    kind: Kind
    values: pl.Series  # strings for text, else finite floats; null where missing
    cells: pl.Series  # as the file has them, or as floats if all are bare numbers; see `as_written`
    position: int  # in the file, from 1
    file_name: str  # its key before any renaming
    given_type: str | None = None  # by the user, or by the file's format
    convention: Convention | None = None
    century: int | None = None  # the first year that two digits mean
    incidental: bool = False  # an ID, a row counter or a margin note, which no default picks
    note: Text = ""  # worth saying when the column is in the model
    question: Question | None = None

    @property
    def name(self) -> str:
        return str(self.title)

    @property
    def label(self) -> Text:
        """Its name with its units, as an axis shows it."""
        return (
            Joined([self.title, " (", Message(UNITS[self.kind]), ")"]) if self.kind in UNITS else self.title
        )

    @property
    def type(self) -> ColumnType:
        return ColumnType(self.kind.value, self.convention)

    @cached_property
    def total(self) -> float:
        """The sum of a numeric column."""
        return float(self.values.sum())

    @property
    def text(self) -> pl.Series:
        """The cells as strings."""
        return as_strings(self.cells)

    def check_settled(self) -> None:
        if self.question:
            raise InputError(self.question.message, *self.question.answers)

    def cell(self, row: int) -> str:
        return as_text(self.cells[row])

    def of_rows(self, kept: Mask) -> Column:
        values = self.values.filter(kept)
        return replace(
            self, values=values, cells=values if self.cells is self.values else self.cells.filter(kept)
        )


def find_column(columns: Sequence[Column], name: str, by_position: bool = True) -> Column | None:
    """The column of that name, or else at that position. Case and spacing are forgiven."""
    matches = (
        [column for column in columns if column.key == name]
        or [column for column in columns if loosely(column.name) == loosely(name)]
        or [column for column in columns if by_position and name.lstrip("0") == str(column.position)]
    )
    return matches[0] if len(matches) == 1 else None


def as_strings(cells: pl.Series) -> pl.Series:
    """The cells as strings. Floats get their shortest form, so 1461 and not 1461.0."""
    return cells.cast(str).str.strip_suffix(".0") if cells.dtype.is_float() else cells


@dataclass(frozen=True)
class Edit:
    """New values for a row, by column. None removes the row, and the row past the last is a new one."""

    row: int
    values: Mapping[str, float] | None


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    columns: tuple[Column, ...]
    lines: Ints  # the line of the file on which each row begins
    ledger: Ledger
    how_read: Text
    notes: tuple[Text, ...] = ()
    sheets: tuple[str, ...] = ()
    gap_codes: tuple[str, ...] = ()  # with which the file writes its missing numbers
    origins: Ints | None = None  # once points are edited, each row's index as read; −1 for an added one
    edits: tuple[Edit, ...] = ()
    unedited: Table | None = None

    @property
    def rows(self) -> int:
        return len(self.lines)

    def line_text(self, row: int) -> str:
        return str(self.lines[row] or Message("new"))

    def named(self, name: str) -> Column | None:
        return self._by_key.get(name) or find_column(self.columns, name, by_position=False)

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {column.key: column for column in self.columns}

    def column(self, key: str) -> Column:
        """The column with that name or, failing that, at that 1-based position."""
        if column := self._by_key.get(key) or find_column(self.columns, key):
            return column
        names = listing([quoted(column.title) for column in self.columns], most=20)
        raise InputError(sentences([self.lacking(key), Message("Its columns are {}.", names)]))

    def lacking(self, name: str) -> Text:
        if self.source.schema and self.source.schema.extract:
            template = phrase("The project carries no column {1}. Put {0} beside it to have all its columns.")
            return Message(template, self.source.label, quoted(name))
        return Message("{} has no column {}.", self.source.label, quoted(name))

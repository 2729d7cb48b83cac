"""A file's contents as typed columns."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING

from core.arrays import Ints
from core.errors import Fix, InputError
from core.options import as_text
from core.wording import listing, loosely, quoted

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Source:
    """A file on disk or, for pasted cells and samples, its bytes."""

    name: str
    content: Path | bytes = field(repr=False)

    @classmethod
    def file(cls, path: str | Path) -> Source:
        return cls(Path(path).name or str(path), Path(path).absolute())


class Kind(Enum):
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    TEXT = "text"


UNITS = {Kind.DATE: "days since 1970-01-01", Kind.TIME: "hours"}


@dataclass(frozen=True)
class Question:
    """Two readings of a column fit equally well, so it cannot be used until the user picks one."""

    message: str
    answers: tuple[Fix, ...]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: pl.Series  # strings for text, else finite floats; null where missing
    cells: pl.Series  # as the file has them
    incidental: bool = False  # an unnamed row counter or margin note, which no default picks
    note: str = ""  # worth saying when the column is in the model
    question: Question | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({UNITS[self.kind]})" if self.kind in UNITS else self.name

    def check_settled(self) -> None:
        if self.question:
            raise InputError(self.question.message, *self.question.answers)

    def cell(self, row: int) -> str:
        return as_text(self.cells[row])


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    columns: tuple[Column, ...]
    lines: Ints  # the line of the file on which each row begins
    how_read: str
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    origins: Ints | None = None  # once points are edited, each row's index as read; −1 for an added one

    @property
    def edited(self) -> bool:
        return self.origins is not None

    @property
    def rows(self) -> int:
        return len(self.lines)

    def line_text(self, row: int) -> str:
        return str(self.lines[row] or "new")

    def named(self, name: str) -> Column | None:
        """The column of that name; case and spacing are forgiven where that leaves one match."""
        matches = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if loosely(column.name) == loosely(name)
        ]
        return matches[0] if len(matches) == 1 else None

    def column(self, key: str) -> Column:
        """The column with that name or, failing that, at that 1-based position."""
        if column := self.named(key):
            return column
        if key.isdecimal() and len(key) < 10 and 1 <= int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        names = listing([quoted(column.name) for column in self.columns], most=20)
        raise InputError(f"{self.source.name} has no column {quoted(key)}. Its columns are {names}.")

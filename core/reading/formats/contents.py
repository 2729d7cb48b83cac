"""What a file turns out to hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from core.reading.snapshot import Buffer
from core.support.arrays import Ints
from core.support.messages import Text


@dataclass(frozen=True)
class Delimited:
    """Text whose layout has yet to be found."""

    data: Buffer  # for plain text, the very buffer that was given
    is_sheet: bool = False  # then UTF-8 with tabs, and a line for each row of the sheet from row 1
    form: Text = ""  # for the line that tells how it was read
    sheets: tuple[str, ...] = ()
    notes: tuple[Text, ...] = ()


@dataclass(frozen=True)
class Typed:
    """The columns of a format that states its own names and types."""

    names: list[str]
    cells: pl.DataFrame  # columns "0", "1", ..., each Float64 or String, and null where missing
    categories: frozenset[int] = frozenset()  # the String columns that the file declares nominal
    form: Text = ""
    sheets: tuple[str, ...] = ()
    notes: tuple[Text, ...] = ()
    text: Sequence[str] = ()  # every line of an ARFF file
    lines: Ints | None = None  # the line of each of its rows, from 1

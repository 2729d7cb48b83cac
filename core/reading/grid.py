"""A file's rows as cells, before its columns have types."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from core.errors import InputError
from core.lines import Fate, Ledger
from core.reading.asides import without_asides
from core.reading.body import read_body
from core.reading.formats import Delimited, Typed, unpack
from core.reading.identifiers import is_id_name
from core.reading.layout import Layout, NumberType, find_layout
from core.reading.records import SPACED
from core.reading.snapshot import Buffer
from core.reading.text import decode
from core.settings import Reading
from core.support.arrays import Ints
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import count, quoted
from core.table import as_strings

_SMALL_BYTES = 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    names: list[str]  # "" where the file gives none
    cells: list[pl.Series]  # floats where every cell is a bare number, else strings
    lines: Ints
    ledger: Ledger
    separator: str = "\t"
    bare: Mapping[int, NumberType] = field(default_factory=dict)  # the columns that begin with bare numbers
    categories: frozenset[int] = frozenset()  # that the file declares
    how_read: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()
    sheets: tuple[str, ...] = ()

    def beside(self, other: "Grid", label: Text) -> "Grid":
        """The grid with the other's columns at its right."""
        if self.repeats(other):
            raise InputError(Message("{} beside it is the same table.", label))
        if len(other.lines) != len(self.lines):
            rows = count(len(self.lines), "row")
            raise InputError(Message("it has {}, but {} beside it has {:,}.", rows, label, len(other.lines)))
        other, width = self._matched(other, label), len(self.names)
        return replace(
            self,
            names=self.names + other.names,
            cells=self.cells + other.cells,
            bare={**self.bare, **{width + j: kind for j, kind in other.bare.items()}},
            categories=self.categories | {width + j for j in other.categories},
            how_read=(*self.how_read, Message("beside {}", label)),
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
        )

    def repeats(self, other: "Grid") -> bool:
        return len(self.cells) == len(other.cells) and all(map(pl.Series.equals, self.cells, other.cells))

    def _matched(self, other: "Grid", label: Text) -> "Grid":
        """The other grid in this one's order, less the column that names the rows in both, if any does."""
        for j, name in enumerate(other.names):
            if not (name and name in self.names):
                continue
            mine, theirs = (as_strings(one) for one in (self.cells[self.names.index(name)], other.cells[j]))
            if not (mine.is_unique().all() and theirs.is_unique().all()):
                continue
            if not mine.sort().equals(theirs.sort()):
                is_text = mine.cast(pl.Float64, strict=False).count() == 0
                if is_text or is_id_name(name):
                    raise InputError(
                        Message("its {} names other rows than that of {} does.", quoted(name), label)
                    )
                continue
            order, kept = (
                theirs.arg_sort().gather(mine.arg_sort().arg_sort()),
                [k for k in range(len(other.names)) if k != j],
            )
            return replace(
                other,
                names=[other.names[k] for k in kept],
                cells=[other.cells[k].gather(order) for k in kept],
                bare={new: other.bare[k] for new, k in enumerate(kept) if k in other.bare},
                categories=frozenset(new for new, k in enumerate(kept) if k in other.categories),
                notes=(*other.notes, Message("The rows of {} are matched by {}.", label, quoted(name))),
            )
        return other


def read_grid(
    data: Buffer,
    path: Path | None,
    options: Reading,
    progress: Progress,
    most_rows: int | None,
    as_text: bool,
) -> Grid:
    """`path` is a file that holds just `data`. With `as_text`, bare numbers keep their text too."""
    unpacked = unpack(data, options.sheet, progress)
    if isinstance(unpacked, Typed):
        grid = _from_typed(unpacked, most_rows)
    else:
        path = path if unpacked.data is data else None
        grid = _from_text(unpacked, path, options, progress, most_rows, as_text)
    if not len(grid.lines):
        raise InputError(Message("it has no rows of data."))
    how_read = unpacked.form, *grid.how_read
    return replace(grid, how_read=how_read, notes=unpacked.notes + grid.notes, sheets=unpacked.sheets)


def _from_typed(typed: Typed, most_rows: int | None) -> Grid:
    """Unless the file has lines of its own, its names count as line 1."""
    lines = np.arange(2, typed.cells.height + 2) if typed.lines is None else typed.lines
    fates = np.full(len(typed.text) or len(lines) + 1, Fate.HEADER, np.uint8)
    fates[lines - 1] = Fate.USED
    texts = {at + 1: typed.text[at].strip() for at in np.flatnonzero(fates).tolist() if typed.text}
    for line, text in texts.items():
        fates[line - 1] = Fate.HEADER if text[:1] == "@" else Fate.COMMENT if text else Fate.BLANK
    ledger = Ledger(fates, {line: [text] for line, text in texts.items()} or {1: typed.names})
    cells = typed.cells[:most_rows].get_columns()
    return Grid(typed.names, cells, lines[:most_rows], ledger, categories=typed.categories)


def _from_text(
    file: Delimited,
    path: Path | None,
    options: Reading,
    progress: Progress,
    most_rows: int | None,
    as_text: bool,
) -> Grid:
    if file.is_sheet:
        options = replace(options, encoding="utf-8", separator="tab")
    text = decode(file.data, options.encoding, progress)
    layout = find_layout(text.data, options)
    numbers = {} if as_text or len(text.data) <= _SMALL_BYTES else layout.without_gaps
    body = read_body(text, path if text.data is file.data else None, layout, numbers, progress, most_rows)
    body, ledger, notes = without_asides(body, layout, options)
    names, cells = list(layout.names), body.cells.get_columns()
    while len(names) > 1 and not names[-1] and not cells[-1].count():
        del names[-1], cells[-1]
    dialect = () if file.is_sheet else (text.encoding, _separator_text(layout))
    how_read = *dialect, *_layout_text(layout)
    return Grid(
        names, cells, body.lines, ledger, layout.separator, layout.bare, how_read=how_read, notes=notes
    )


def _separator_text(layout: Layout) -> Text:
    if layout.separator in SPACED:
        return Message("spaces")
    names = {",": Message("commas"), ";": Message("semicolons"), "\t": Message("tabs"), "|": Message("bars")}
    return names.get(layout.separator, Message("separator {}", layout.separator))


def _layout_text(layout: Layout) -> Iterator[Text]:
    header = layout.header
    yield Message("header on line {:,}", header.line + 1) if header else Message("no header")
    if layout.first_line != (header.next_line if header else 0):
        yield Message("data from line {:,}", layout.first_line + 1)
    if layout.row_names:
        yield Message("row names first")

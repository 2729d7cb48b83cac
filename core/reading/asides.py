"""The lines that are not rows of the table: headers, blanks, comments, notes and other tables."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from core.errors import Fix, InputError
from core.lines import CONTINUED, MOST_KEPT, Doubt, Fate, Fates, Ledger, within
from core.reading.body import Body
from core.reading.layout import Layout
from core.reading.records import COMMENT_MARKS, SPACED, Record
from core.settings import Reading
from core.settings.options import as_text
from core.support.arrays import Ints
from core.support.messages import Message, Text
from core.support.wording import count, lines_text

_TAIL_ROWS = 100
_MOST_BREAKS = 1_000  # blank lines after which another table is looked for
_MOST_TITLES = 3


def without_asides(body: Body, layout: Layout, options: Reading) -> tuple[Body, Ledger, tuple[Text, ...]]:
    """The rows, the fate of every line, and notes on what a user might have expected among the rows."""
    fates = np.zeros(len(body.lines), np.uint8)
    doubts = [*_mark_blanks_and_comments(fates, body, layout), *_short_first_rows(layout)]
    _mark_headers(fates, body, layout)
    doubts += _mark_other_tables(fates, body, layout)
    _mark_footer(fates, body, layout)
    fates[included := within(body.lines, options.include)] = Fate.USED
    notes = []
    if (others := body.lines[fates == Fate.ANOTHER_TABLE]).size:
        notes.append(Message("Another table begins on line {:,}, and is not read.", others[0]))
    if (too_long := body.too_long & (fates == Fate.USED) & ~included).any():
        notes.append(_long_rows(body.lines[too_long], len(layout.names), options))
        fates[too_long] = Fate.EXCLUDED

    every = np.full(body.last_line, CONTINUED, np.uint8)
    is_unbroken = len(body.lines) + layout.first_line == body.last_line
    every[slice(layout.first_line, None) if is_unbroken else body.lines - 1] = Fate.USED
    for record in layout.above:
        every[record.line] = _fate_above(record, layout)
    ledger = Ledger(every, {record.line + 1: record.cells for record in layout.above})
    ledger = ledger.with_doubts(doubts, options.include)
    if (aside := np.flatnonzero(fates)).size:
        cells = (record.cells for record in _records(body, aside[:MOST_KEPT]))
        ledger = ledger.set_aside(body.lines[aside], fates[aside], cells)
    return _uncommented(body, included, layout).keep(fates == Fate.USED), ledger, tuple(notes)


def _fate_above(record: Record, layout: Layout) -> Fate:
    if not record.filled:
        return Fate.BLANK
    if layout.header and record.line >= layout.header.line:
        return Fate.COMMENT if record.is_comment and record is not layout.header else Fate.HEADER
    return Fate.ANOTHER_TABLE if len(record.values) > 1 and not record.is_comment else Fate.COMMENT


def _mark_blanks_and_comments(fates: Fates, body: Body, layout: Layout) -> Iterator[Doubt]:
    """A marked line that has the values of a row may be a rank such as #1, or a row that was struck out."""
    if all(column.null_count() for column in body.cells):
        is_empty = body.cells.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()
        fates[is_empty & ~body.too_long] = Fate.BLANK
    if (first := body.cells.to_series(0)).dtype != pl.String:
        return
    marked = pl.select(pl.any_horizontal(map(first.str.starts_with, COMMENT_MARKS))).to_series()
    if 2 * marked.sum() > len(marked) and 0 not in layout.valued:  # as colours and hashtags begin
        marked &= ~first.str.contains(r"^#\w")
    rows = marked.arg_true().to_numpy()
    for row, record in zip(rows, _records(body, rows), strict=True):
        is_whole = not body.too_long[row] and record.values >= layout.valued - {0} and bool(record.values)
        if record.is_comment and is_whole and re.match(r"#\S", record.cells[0]):
            yield Doubt(record.line, record.line, "comment", record.text)
        elif record.is_comment and (0 in layout.valued or not is_whole or record.cells[0][:2] == "# "):
            fates[row] = Fate.COMMENT


def _short_first_rows(layout: Layout) -> Iterator[Doubt]:
    """Some programs begin a file with its numbers of rows and columns."""
    first, width = layout.rows[0], len(layout.names)
    others_are_whole = all(len(record.raw) in (0, width) for record in layout.rows[1:])
    if not layout.header and layout.separator not in SPACED and len(first.raw) < width and others_are_whole:
        yield Doubt(first.line + 1, first.line + 1, "short", first.text)


def _mark_headers(fates: Fates, body: Body, layout: Layout) -> None:
    if header := layout.header:
        fates[body.lines == header.line + 1] = Fate.HEADER  # when a line above it has been included
        j = min(layout.valued, default=0)
        if (column := body.cells.to_series(j)).dtype == pl.String and layout.names[j]:
            rows = (column == layout.names[j]).arg_true().to_numpy()
            fates[rows[[record.cells == layout.names for record in _records(body, rows)]]] = Fate.HEADER


def _mark_other_tables(fates: Fates, body: Body, layout: Layout) -> Iterator[Doubt]:
    """After a blank line, other names begin another table. So may the comment that began this one."""
    is_blank = fates == Fate.BLANK
    opening = next((_opening(record) for record in layout.above if record.is_comment), None)
    for start in np.flatnonzero(is_blank[:-1] & ~is_blank[1:])[:_MOST_BREAKS] + 1:
        if (
            not (fates[:start] == Fate.USED).any()
            or body.cells.to_series(min(layout.valued, default=0)).dtype != pl.String
        ):
            continue
        rows = np.arange(start, min(start + _MOST_TITLES + 2, len(fates)))
        first, *records = lead = _records(body, rows)
        names = next((index for index, record in enumerate(records) if record.values), None)
        has_names = (
            names is not None
            and not any(record.values for record in lead[: names + 1])
            and fates[start + names] == Fate.USED
            and lead[names].heads(records[names])
        )
        opens_again = not layout.header and fates[start] == Fate.COMMENT and _opening(first) == opening
        rest = start + np.flatnonzero(fates[start:] == Fate.USED) if has_names or opens_again else rows[:0]
        if rest.size:
            fates[rest] = Fate.ANOTHER_TABLE
            if not has_names:
                yield Doubt(int(body.lines[rest[0]]), int(body.lines[rest[-1]]), "table")
            return


def _opening(comment: Record) -> list[str]:
    return " ".join(comment.cells).split()[:2]


def _mark_footer(fates: Fates, body: Body, layout: Layout) -> None:
    tail = len(fates) - len(fates[-10 * _TAIL_ROWS :])
    rows = (tail + np.flatnonzero(fates[tail:] == Fate.USED))[:0:-1][:_TAIL_ROWS]
    for row in rows if layout.valued else ():
        if not _is_note(_records(body, row[None])[0], layout.valued):
            return
        fates[row] = Fate.COMMENT


def _is_note(record: Record, valued: set[int]) -> bool:
    if record.values & valued:  # such as `Exported,2024-01-31` under a wider table
        return 0 in record.words & valued and record.filled == 2 < len(record.cells)
    is_prose = bool(record.words) and not record.gaps and (bool(record.words & valued) or record.filled <= 2)
    return is_prose or record.is_rule


def _long_rows(lines: Ints, width: int, options: Reading) -> Message:
    if options.long_rows == "skip":
        return Message("Skipped {}, with more than the table's {} cells.", lines_text(lines), width)
    raise InputError(
        Message(
            "there are more than the table's {} on {}. A separator may be standing inside a cell without "
            "quotes.",
            count(width, "cell"),
            lines_text(lines),
        ),
        Fix(Message("Skip the long rows"), {"long_rows": "skip"}),
    )


def _uncommented(body: Body, included: np.ndarray, layout: Layout) -> Body:
    """The body without the marks that struck out the included rows."""
    first = body.cells.to_series(0)
    if not (included.any() and first.dtype == pl.String and 0 in layout.valued):
        return body
    bare = first.str.strip_chars_start("".join(COMMENT_MARKS) + " ").zip_with(pl.Series(included), first)
    return Body(body.cells.with_columns(bare), body.lines, body.too_long, body.last_line)


def _records(body: Body, rows: Ints) -> list[Record]:
    """Some rows as records, whose lines count from 1."""
    cells = zip(body.lines[rows].tolist(), body.cells[rows].iter_rows(), strict=True)
    return [Record(line, line + 1, list(map(as_text, row))) for line, row in cells]

"""Lines among and below the rows that are not part of the table: blanks, comments, notes and other tables."""

import re

import polars as pl

from core.reading.body import Body
from core.reading.layout import Layout
from core.reading.records import Record
from core.settings.options import as_text
from core.support.messages import Message, Text

_TAIL_ROWS = 100
_MOST_HEADINGS = 1_000


def without_blanks_and_comments(body: Body, layout: Layout) -> Body:
    cells = body.cells
    if all(column.null_count() for column in cells):
        body = body.keep(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series() | body.too_long)
    first = body.cells.to_series(0)
    if first.dtype != pl.String:
        return body
    marked = first.str.starts_with("#").arg_true().to_list()
    records = map(_record, body.cells[marked].iter_rows())
    return body.without(
        [
            row
            for row, record in zip(marked, records, strict=True)
            if record.is_comment and (0 in layout.valued or not record.values)
        ]
    )


def first_table(body: Body, layout: Layout) -> tuple[Body, list[Text]]:
    """The rows of the first table, with notes.

    Drops repeats of the header, and stops at a different one after a blank line.
    """
    numeric = [body.cells.to_series(j) for j in layout.valued]
    if len(numeric) < 2 or any(column.dtype != pl.String for column in numeric):
        return body, []
    wordy = pl.select(pl.all_horizontal(column.str.contains(r"^\p{L}") for column in numeric)).to_series()
    repeats = []
    for row in wordy.arg_true().head(_MOST_HEADINGS):
        record = _record(body.cells.row(row))
        after_a_blank = row > 0 and body.lines[row] > body.lines[row - 1] + 1
        over_values = row + 1 < len(body.lines) and _record(body.cells.row(row + 1)).values
        if record.cells == layout.names:
            repeats.append(row)
        elif after_a_blank and over_values and layout.valued <= record.words:
            note = Message("Another table begins on line {:,}, and is not read.", body.lines[row])
            return body.head(row).without(repeats), [note]
    return body.without(repeats), []


def without_footer(body: Body, layout: Layout) -> tuple[Body, int | None]:
    """The rows above any footer, and the line on which it begins."""
    end = rows = len(body.lines)
    while (
        layout.valued
        and end > max(rows - _TAIL_ROWS, 1)
        and _is_note(_record(body.cells.row(end - 1)), layout.valued)
    ):
        end -= 1
    return body.head(end), int(body.lines[end]) if end < rows else None


def _record(row: tuple[object, ...]) -> Record:
    return Record(0, 0, [as_text(cell) for cell in row])


def _is_note(record: Record, valued: set[int]) -> bool:
    if record.values & valued:  # such as `Exported,2024-01-31` under a wider table
        return 0 in record.words & valued and record.filled == 2 < len(record.cells)
    if all(re.fullmatch(r"[-=_*]*", cell) for cell in record.cells):
        return True
    marks_gaps = record.filled > len(record.words) + len(record.values)  # a row of data, with codes
    return bool(record.words) and not marks_gaps and (bool(record.words & valued) or record.filled <= 2)

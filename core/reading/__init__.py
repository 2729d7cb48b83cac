"""A file as people save it, to a Table: text, then layout, rows, and typed columns."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from core.errors import Fix, InputError, LowerCase, system_reason
from core.reading.body import Body, read_body
from core.reading.columns import make_columns
from core.reading.extract import read_extract
from core.reading.layout import Layout, find_layout
from core.reading.prose import first_table, without_blanks_and_comments, without_footer
from core.reading.records import SPACED
from core.reading.snapshot import Buffer, snapshot
from core.reading.summaries import summary_rows
from core.reading.text import decode
from core.settings import Reading
from core.source import Source
from core.support.messages import Joined, Message, Text
from core.support.progress import Progress
from core.support.wording import clauses, count, lines_text, one_line, quoted
from core.table import Table

_SMALL_BYTES = 200_000
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Source,
    options: Reading | None = None,
    progress: Progress | None = None,
    most_rows: int | None = None,
    as_written: bool = False,
) -> Table:
    """Reads the whole table or, for a preview, its first `most_rows`. Raises InputError.

    With `as_written`, bare numbers keep their text too, such as 02134. That takes a second pass, which a
    small file gets unasked.
    """
    options, progress = options or Reading(), progress or Progress()
    try:
        if source.schema and source.schema.extract:
            return read_extract(source, source.schema, options, progress)
        with snapshot(source, progress) as (source, data):
            return _read(source, data, options, progress, most_rows, as_written)
    except InputError as error:
        reason, fixes = error.message, error.fixes
    except OSError as error:
        reason, fixes = Joined([LowerCase(system_reason(error)), "."]), ()
    except pl.exceptions.PolarsError as error:
        reason, fixes = Message("its rows could not be split into cells ({}).", one_line(str(error), 120)), ()
    raise InputError(Message("Cannot read {}: {}", source.label, reason), *fixes)


def _as_text_table(
    data: Buffer, options: Reading, progress: Progress
) -> tuple[Buffer, Reading, str | None, tuple[str, ...]]:
    """The text and how to read it. For a workbook, also its sheet and all its sheets."""
    if data[:4] == _OLE:
        raise InputError(
            Message("it is an old .xls or a password-protected workbook. Save it as CSV or .xlsx.")
        )
    if data[:4] != _ZIP:
        return data, options, None, ()
    from core.reading.workbook import read_sheet

    text, sheet, sheets = read_sheet(data[:], options.sheet, progress)
    return text, replace(options, encoding="utf-8", separator="tab", sheet=None), sheet, sheets


def _read(
    source: Source,
    original: Buffer,
    options: Reading,
    progress: Progress,
    most_rows: int | None,
    as_written: bool,
) -> Table:
    types = source.schema.types if source.schema and source.schema.splits_like(options) else {}
    data, options, sheet, sheets = _as_text_table(original, options, progress)
    text = decode(data, options.encoding, progress)
    layout = find_layout(text.data, options)
    path = source.content if isinstance(source.content, Path) and text.data is original else None
    body = without_blanks_and_comments(read_body(text, path, layout, progress, most_rows), layout)
    body, table_notes = first_table(body, layout)
    body, footer = without_footer(body, layout)
    body, notes = _without_long_rows(body, options, len(layout.names))
    notes += table_notes
    if not len(body.lines):
        raise InputError(Message("it has no rows of data."))
    columns, decimal_commas = make_columns(body.cells, layout, options, progress, types)
    if (summaries := summary_rows(columns, body.lines)).any():
        notes.append(Message("The summary on {} is not counted as data.", lines_text(body.lines[summaries])))
        body = body.keep(pl.Series(~summaries))
        columns, decimal_commas = make_columns(body.cells, layout, options, progress, types)
    if (as_written or len(text.data) <= _SMALL_BYTES) and pl.Float64 in body.cells.dtypes:
        written = read_body(text, path, replace(layout, plain=set()), progress, most_rows)
        cells = written.cells[np.searchsorted(written.lines, body.lines)]
        columns = [replace(column, cells=own) for column, own in zip(columns, cells, strict=False)]
    how: list[Text] = (
        [Message("Sheet {}", quoted(sheet))] if sheet else [text.encoding, _separator_text(layout)]
    )
    if decimal_commas:
        how.append(Message("decimal commas"))
    return Table(
        source,
        tuple(columns),
        body.lines,
        clauses([*how, *_layout_text(layout, footer)]),
        tuple(notes),
        sheets,
    )


def _without_long_rows(body: Body, options: Reading, width: int) -> tuple[Body, list[Text]]:
    if not body.too_long.any():
        return body, []
    where = lines_text(body.lines[body.too_long.to_numpy()])
    if options.long_rows == "skip":
        return body.keep(~body.too_long), [
            Message("Skipped {}, with more than the table's {} cells.", where, width)
        ]
    raise InputError(
        Message(
            "there are more than the table's {} on {}. A separator may be standing inside a cell without "
            "quotes.",
            count(width, "cell"),
            where,
        ),
        Fix(Message("Skip the long rows"), {"long_rows": "skip"}),
    )


def _separator_text(layout: Layout) -> Text:
    if layout.separator in SPACED:
        return Message("spaces")
    names = {",": Message("commas"), ";": Message("semicolons"), "\t": Message("tabs"), "|": Message("bars")}
    return names.get(layout.separator, Message("separator {}", layout.separator))


def _layout_text(layout: Layout, footer: int | None) -> Iterator[Text]:
    usual_first = 0
    if layout.header_line is None:
        yield Message("no header")
    else:
        yield Message("header on line {:,}", layout.header_line + 1)
        usual_first = layout.header_line + 1 + "".join(layout.names).count("\n")
    if layout.first_line != usual_first:
        yield Message("data from line {:,}", layout.first_line + 1)
    if layout.row_names:
        yield Message("row names first")
    if footer:
        yield Message("footer from line {:,}", footer)

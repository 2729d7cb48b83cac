"""A file as people save it, to a Table: text, then layout, rows, and typed columns."""

import mmap
from dataclasses import replace
from pathlib import Path

import polars as pl

from core import limits
from core.errors import Fix, InputError
from core.options import SEPARATORS
from core.progress import Progress
from core.reading.body import Body, read_body
from core.reading.columns import make_columns
from core.reading.layout import Layout, find_layout
from core.reading.prose import first_table, without_blanks_and_comments, without_footer
from core.reading.records import SPACED
from core.reading.summaries import summary_rows
from core.reading.text import Buffer, decode
from core.settings import Reading
from core.table import Source, Table
from core.wording import count, lines_text, one_line, quoted

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Source,
    options: Reading | None = None,
    progress: Progress | None = None,
    most_rows: int | None = None,
) -> Table:
    """Reads the whole table or, for a preview, its first `most_rows`. Raises InputError."""
    try:
        return _read(source, options or Reading(), progress or Progress(), most_rows)
    except InputError as error:
        reason, fixes = str(error), error.fixes
    except OSError as error:
        reason, fixes = f"{(error.strerror or str(error)).lower()}.", ()
    except pl.exceptions.PolarsError as error:
        reason, fixes = f"its rows could not be split into cells ({one_line(str(error), 120)}).", ()
    raise InputError(f"Cannot read {source.name}: {reason}", *fixes)


def _read(source: Source, options: Reading, progress: Progress, most_rows: int | None) -> Table:
    data = original = _bytes(source.content)
    sheet = None
    sheets: tuple[str, ...] = ()
    if data[:4] == _OLE:
        raise InputError("it is an old .xls or a password-protected workbook. Save it as CSV or .xlsx.")
    if data[:4] == _ZIP:
        from core.reading.workbook import read_sheet

        data, sheet, sheets = read_sheet(data[:], options.sheet, progress)
        options = replace(options, encoding="utf-8", separator="tab")
    text = decode(data, options.encoding, progress)
    layout = find_layout(text.data, options)
    path = source.content if isinstance(source.content, Path) and text.data is original else None
    body = without_blanks_and_comments(read_body(text, path, layout, progress, most_rows), layout)
    body, table_notes = first_table(body, layout)
    body, footer = without_footer(body, layout)
    body, notes = _without_long_rows(body, options, len(layout.names))
    notes += table_notes
    if not len(body.lines):
        raise InputError("it has no rows of data.")
    columns, decimal_commas = make_columns(body.cells, layout, options, progress)
    if (summaries := summary_rows(columns, body.lines)).any():
        notes.append(f"The summary on {lines_text(body.lines[summaries])} is not counted as data.")
        body = body.keep(pl.Series(~summaries))
        columns, decimal_commas = make_columns(body.cells, layout, options, progress)
    how = [f"sheet {quoted(sheet)}"] if sheet else [text.encoding, _separator_text(layout)]
    how += ["decimal commas"] * decimal_commas + _layout_text(layout, footer)
    how_read = ", ".join(how)
    return Table(source, tuple(columns), body.lines, how_read[0].upper() + how_read[1:], tuple(notes), sheets)


def _bytes(content: Path | bytes) -> Buffer:
    if isinstance(content, bytes):
        return content
    size = content.stat().st_size
    if not content.is_file():
        raise InputError("it is a folder." if content.is_dir() else "it is not an ordinary file.")
    if size > limits.FILE_BYTES:
        raise InputError(f"it is larger than the limit of {limits.FILE_BYTES / 1e9:g} GB.")
    with content.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""


def _without_long_rows(body: Body, options: Reading, width: int) -> tuple[Body, list[str]]:
    if not body.too_long.any():
        return body, []
    where = lines_text(body.lines[body.too_long.to_numpy()])
    if options.long_rows == "skip":
        return body.keep(~body.too_long), [f"Skipped {where}, with more than the table's {width} cells."]
    raise InputError(
        f"there are more than the table's {count(width, 'cell')} on {where}. "
        "A separator may be standing inside a cell without quotes.",
        Fix("Skip the long rows", {"long_rows": "skip"}),
    )


def _separator_text(layout: Layout) -> str:
    if layout.separator in SPACED:
        return "spaces"
    names = {character: f"{name}s" for name, character in SEPARATORS.items()}
    return names.get(layout.separator, f"separator {layout.separator}")


def _layout_text(layout: Layout, footer: int | None) -> list[str]:
    if layout.header_line is None:
        parts, usual_first = ["no header"], 0
    else:
        parts = [f"header on line {layout.header_line + 1:,}"]
        usual_first = layout.header_line + 1 + "".join(layout.names).count("\n")
    if layout.first_line != usual_first:
        parts.append(f"data from line {layout.first_line + 1:,}")
    return (
        parts + ["row names first"] * layout.row_names + ([f"footer from line {footer:,}"] if footer else [])
    )

"""A sheet of an .xlsx workbook as tab-separated text, to be read by the rules of any other table."""

import csv
import io
import re
import zipfile
import zlib
from datetime import timedelta
from functools import reduce
from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.errors import InputError
from core.reading.numbers import TWO_WAYS
from core.settings.options import as_text
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import listing, quoted

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_ROW = re.compile(rb"""<(?:\w+:)?row\s[^>]*?\br=["'](\d+)["'][^>/]*>\s*<(?:\w+:)?c(?![^>]*\br=)""")
_CHUNK_BYTES = 1 << 18
_DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
)


def read_sheet(data: bytes, wanted: str | None, progress: Progress) -> tuple[bytes, str, tuple[str, ...]]:
    """The sheet's text, its name, and the names of all the sheets."""
    try:
        _check_size(data, progress)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        candidates = [_sheet_name(wanted, names)] if wanted else visible or list(names)
        if not candidates:
            raise InputError(Message("the workbook has no sheet of cells."))
        progress.report(Message("Reading the workbook"))
        name = next(
            (name for name in candidates if len(candidates) == 1 or _holds_a_table(book, name)), candidates[0]
        )
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        output = io.StringIO()
        writer = csv.writer(output, delimiter="\t", lineterminator="\n")
        margin = [""] * (sheet.start[1] if sheet.start else 0)
        for number, row in enumerate(sheet.iter_rows() if sheet.start else ()):
            progress.report(Message("Reading the sheet"), number / (sheet.total_height + 1))
            writer.writerow([*margin, *map(_cell, row)])
        return output.getvalue().encode(), name, names
    except _DAMAGED as error:
        raise InputError(Message("it is a damaged workbook ({}).", str(error))) from None


def _cell(value: object) -> str:
    if isinstance(value, float):
        text = as_text(value)
        return f"{text}0" if TWO_WAYS.match(text) else text  # a stored 1.234 is no thousand
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    # One line for each row keeps the line numbers in messages equal to the sheet's row numbers.
    return " ".join(str(value).splitlines())


def _sheet_name(wanted: str, names: tuple[str, ...]) -> str:
    if wanted in names:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        Message("it has no sheet {}. Its sheets are {}.", quoted(wanted), listing(list(map(quoted, names))))
    )


def _holds_a_table(book: CalamineWorkbook, name: str) -> bool:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = islice(sheet.iter_rows() if sheet.start else (), 300)
    numeric = (row for row in rows if sum(bool(re.match(r"\W{0,2}\d", str(cell))) for cell in row) > 1)
    return len(list(islice(numeric, 3))) == 3


def _check_size(data: bytes, progress: Progress) -> None:
    """The reader holds each sheet as a full rectangle, so one far-off cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                Message("it is an archive but not an .xlsx workbook. Save the table as CSV or .xlsx.")
            )
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                Message("it unpacks to more than the limit of {:g} GB.", limits.WORKBOOK_BYTES / 1e9)
            )
        for member in archive.infolist():
            with archive.open(member) as part:
                _check_extent(part, progress)


def _check_extent(part: IO[bytes], progress: Progress) -> None:
    rows = columns = 1
    tail = b""
    while chunk := part.read(_CHUNK_BYTES):
        progress.report(Message("Checking the workbook"))
        text, tail = tail + chunk, chunk[-1000:]
        cells = _FILLED_CELL.findall(text)
        rows = max(rows, *map(int, {row for _, row in cells}), *map(int, _ROW.findall(text)), 1)
        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}), 1)
        if rows * columns > limits.SHEET_CELLS:
            raise InputError(
                Message(
                    "a sheet reaches row {:,} and column {:,}, which is past the limit of {:,} cells.",
                    rows,
                    columns,
                    limits.SHEET_CELLS,
                )
            )
    require(64 * rows * columns)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters.upper(), 0)

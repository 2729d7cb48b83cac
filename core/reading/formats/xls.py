"""An .xls workbook, by xlrd. calamine would lay out every sheet on opening, and gives no formats."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import time, timedelta
from itertools import islice

import xlrd
from xlrd.compdoc import CompDoc

from core.reading.formats.contents import Delimited
from core.reading.formats.refusals import damaged, locked, not_a_workbook, refusing_damage
from core.reading.formats.sheet import Rows
from core.reading.formats.survey import Merge, Survey, is_percent
from core.reading.formats.workbook import read_sheet
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_ELAPSED = re.compile(r"(?i)\[(h+|m+|s+)\]")


def read_xls(data: bytes, wanted: str | None, progress: Progress) -> Delimited:
    require(12 * len(data))
    with refusing_damage(".xls"):
        _check_chains(data)
        try:
            book = _Xls(data)
        except xlrd.XLRDError as error:
            # A protected .xlsx comes in the same container as an .xls.
            if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
                raise locked() from None
            if "Can't find workbook" in str(error):
                raise not_a_workbook() from None
            raise
        return read_sheet(book, wanted, progress)


def _check_chains(data: bytes) -> None:
    """In a small workbook, xlrd would follow a loop of sectors until memory ran out."""
    container = CompDoc(data, logfile=io.StringIO())
    for entry in container.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < container.min_size_std_stream:
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise damaged(".xls", Message("its sectors form a loop"))
                seen.add(sector)
                sector = container.SSAT[sector]


class _Xls:
    def __init__(self, data: bytes) -> None:
        self._book = book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
        # The public way to its visibility would load each sheet.
        self.sheets = {
            name: not hidden for name, hidden in zip(book.sheet_names(), book._sheet_visibility, strict=True)
        }
        codes = {key: one.format_str for key, one in book.format_map.items() if one.format_str}
        used = {style.xf_index: style.format_key for style in book.xf_list}
        self._percents = {style for style, key in used.items() if is_percent(key, codes)}
        self._durations = {style for style, key in used.items() if _ELAPSED.search(codes.get(key, ""))}

    def head(self, name: str) -> Rows:
        return self._rows(self._book.sheet_by_name(name))

    def load(self, name: str) -> tuple[Rows, Survey]:
        sheet, survey = self._book.sheet_by_name(name), Survey()
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    survey.height, survey.width = row + 1, max(survey.width, column + 1)
                    if self._percents and sheet.cell_xf_index(row, column) in self._percents:
                        survey.percents[row].append(column)
        survey.merges = [
            Merge(top, left, end - top, stop - left) for top, end, left, stop in sheet.merged_cells
        ]
        survey.check()
        return (row[: survey.width] for row in islice(self._rows(sheet), survey.height)), survey

    def _rows(self, sheet: xlrd.sheet.Sheet) -> Iterator[list[object]]:
        return (list(map(self._value, sheet.row(row))) for row in range(sheet.nrows))

    def _value(self, cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        with suppress(OverflowError):  # a number that no date can be stays a number
            if isinstance(cell.value, float) and (
                cell.xf_index in self._durations or (cell.ctype == xlrd.XL_CELL_DATE and cell.value < 1)
            ):
                return timedelta(milliseconds=round(cell.value * 86_400_000))
            if cell.ctype == xlrd.XL_CELL_DATE:
                moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
                return moment.date() if moment.time() == time() else moment
        return cell.value

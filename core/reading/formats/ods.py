"""An .ods workbook. calamine lays out every sheet on opening, so it is given only the rows in question."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from core.reading.formats import calamine
from core.reading.formats.contents import Delimited
from core.reading.formats.refusals import check_unpacked, locked, refusing_damage
from core.reading.formats.sheet import Rows
from core.reading.formats.survey import Merge, Survey
from core.reading.formats.workbook import read_sheet
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_CHUNK_BYTES = 1 << 18
_MANIFEST = "META-INF/manifest.xml"
_VALUES = {f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(\d+)H(\d+)M([\d.]+)S")


def read_ods(archive: ZipFile, wanted: str | None, progress: Progress) -> Delimited:
    with refusing_damage(".ods"):
        return read_sheet(_Ods(archive, progress), wanted, progress)


@dataclass
class _Table:
    """A sheet's survey, and the offsets in the XML of its start, its first rows' end and its last value's."""

    start: int
    head_end: int = 0
    end: int = 0
    repeated_bytes: int = 0  # that its repeated text would take if written out
    survey: Survey = field(default_factory=Survey)


class _Ods:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        calamine.check_package(archive)
        self._parts = {name: calamine.read_part(archive, name) for name in ("mimetype", _MANIFEST)}
        if b"encryption-data" in self._parts[_MANIFEST]:
            raise locked()
        self._content = calamine.read_part(archive, "content.xml")
        self._tables = _Scan().tables_in(self._content, progress)
        self._heads = self._open([slice(table.start, table.head_end) for table in self._tables])
        self._names = self._heads.sheet_names
        self.sheets = calamine.sheets_of(self._heads)

    def head(self, name: str) -> Rows:
        return calamine.rows_of(self._heads, name)

    def load(self, name: str) -> tuple[Rows, Survey]:
        table = self._tables[self._names.index(name)]
        table.survey.check()
        check_unpacked(table.repeated_bytes, limits.WORKBOOK_BYTES)
        require(2 * table.repeated_bytes)
        rows = calamine.rows_of(self._open([slice(table.start, table.end)]), name)
        return (list(map(_with_duration, row)) for row in rows), table.survey

    def _open(self, tables: list[slice]) -> CalamineWorkbook:
        require(len(self._content))
        preamble = self._content[: self._tables[0].start] if tables else self._content
        content = b"".join([preamble, *(self._content[table] + b"</table:table>" for table in tables)])
        return calamine.open_parts({**self._parts, "content.xml": content})


class _Scan:
    """One pass over the XML of all the sheets."""

    def __init__(self) -> None:
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._tables: list[_Table] = []
        self._depth = self._row = self._rows = self._column = self._cell_start = self._copies = 0
        self._is_open = self._is_filled = False
        self._uncalculated: range | None = None  # the columns of the cell in hand, if it seems so

    def tables_in(self, content: bytes, progress: Progress) -> list[_Table]:
        for at in range(0, len(content), _CHUNK_BYTES):
            progress.report(Message("Checking the workbook"), at / len(content))
            self._parser.Parse(content[at : at + _CHUNK_BYTES])
        self._parser.Parse(b"", True)
        return self._tables

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._depth += 1
            if self._depth == 1 and "table:name" in attributes:  # a link's cache has no name
                self._tables.append(_Table(self._parser.CurrentByteIndex))
                self._row = self._rows = 0
                self._is_open = True
        elif not self._is_open or self._depth > 1:
            return
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "text:p" and self._uncalculated:  # a formula whose result is "" has only this
            self._uncalculated = None
        elif tag == "table:table-row":
            self._mark()
            self._row, self._column = self._row + self._rows, 0
            self._rows = _amount(attributes, "rows-repeated")

    def _end(self, tag: str) -> None:
        if (self._uncalculated or self._copies) and tag.endswith("table-cell"):
            table = self._tables[-1]
            table.repeated_bytes += self._copies * (self._parser.CurrentByteIndex - self._cell_start)
            if self._uncalculated:
                self._record(table.survey.uncalculated, self._uncalculated)
            self._uncalculated, self._copies = None, 0
        elif tag == "table:table":
            self._depth -= 1
            if self._is_open and not self._depth:
                self._mark()
                self._is_open = False

    def _mark(self) -> None:
        """Notes that the rows so far end here."""
        table = self._tables[-1]
        if self._is_filled or not table.end:
            table.end, self._is_filled = self._parser.CurrentByteIndex, False
            if table.survey.is_within_head and table.repeated_bytes < _CHUNK_BYTES:
                table.head_end = table.end

    def _cell(self, attributes: dict[str, str]) -> None:
        survey, left = self._tables[-1].survey, self._column
        self._column += _amount(attributes, "columns-repeated")
        if "table:number-rows-spanned" in attributes or "table:number-columns-spanned" in attributes:
            spans = _amount(attributes, "rows-spanned"), _amount(attributes, "columns-spanned")
            survey.merges.append(Merge(self._row, left, *spans))
        kind = attributes.get("office:value-type")
        has_value = kind == "string" or not _VALUES.isdisjoint(attributes)
        if not has_value and "table:formula" not in attributes:
            return
        self._is_filled = True
        survey.height, survey.width = self._row + self._rows, max(survey.width, self._column)
        if not has_value:
            self._uncalculated = range(left, self._column)
        elif kind == "string":
            self._cell_start = self._parser.CurrentByteIndex
            self._copies = self._rows * (self._column - left) - 1
        elif kind == "percentage":
            self._record(survey.percents, range(left, self._column))

    def _record(self, cells: defaultdict[int, list[int]], columns: range) -> None:
        if self._tables[-1].survey.fits:
            for row in range(self._row, self._row + self._rows):
                cells[row] += columns


def _amount(attributes: dict[str, str], name: str) -> int:
    return max(int(attributes.get(f"table:number-{name}", 1)), 1)


def _with_duration(cell: object) -> object:
    """calamine leaves a time of a day or more as it is stored, such as PT30H00M01.5S."""
    if not (isinstance(cell, str) and (match := _DURATION.fullmatch(cell))):
        return cell
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    duration = timedelta(days, seconds, minutes=minutes, hours=hours)
    return -duration if match[1] else duration

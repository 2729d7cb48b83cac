"""An .xlsx workbook. calamine gives the values, and the sheet's XML what calamine leaves out."""

from collections import defaultdict
from contextlib import suppress
from functools import reduce
from string import digits
from xml.parsers import expat
from zipfile import ZipFile

from core.reading.formats.calamine import read_xml
from core.reading.formats.contents import Delimited
from core.reading.formats.excel import HEAD_BYTES, ExcelPackage
from core.reading.formats.refusals import refusing_damage
from core.reading.formats.survey import Merge, Survey, is_percent
from core.reading.formats.workbook import read_sheet
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_CHUNK_BYTES = 1 << 18


def read_xlsx(data: bytes, archive: ZipFile, wanted: str | None, progress: Progress) -> Delimited:
    with refusing_damage(".xlsx"):
        return read_sheet(_Xlsx(data, archive, progress), wanted, progress)


class _Xlsx(ExcelPackage):
    suffix = "xml"

    def links(self) -> list[str]:
        sheets = read_xml(self.archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        return [link for sheet in sheets for key, link in sheet.items() if key.endswith("}id")]

    def survey(self, part: str) -> Survey:
        require(2 * self.archive.getinfo(part).file_size)
        scan = _Scan(self._percent_styles())
        with self.archive.open(part) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                done = stream.tell() / self.archive.getinfo(part).file_size
                self.progress.report(Message("Checking the workbook"), done)
                scan.parser.Parse(chunk)
                scan.survey.check()
        scan.parser.Parse(b"", True)
        # XlsxWriter stores 0 for every formula, and asks that they be calculated on opening.
        if not scan.has_results and scan.zeros and self._asks_for_calculation():
            for row, columns in scan.zeros.items():
                scan.survey.uncalculated[row] += columns
        return scan.survey

    def shortened(self, start: bytes) -> bytes:
        scan = _Scan(set())
        with suppress(expat.ExpatError):  # it matters only if this sheet is chosen
            for at in range(0, len(start), 4096):
                if scan.survey.is_within_head:
                    scan.parser.Parse(start[at : at + 4096])
            if scan.survey.is_within_head and len(start) < HEAD_BYTES:
                scan.parser.Parse(b"", True)
                return start
        return (start[: scan.head_end] or b"<worksheet><sheetData>") + b"</sheetData></worksheet>"

    def _percent_styles(self) -> set[str]:
        if not self.styles:
            return set()
        styles = read_xml(self.archive, self.styles)
        formats = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = {int(one.get("numFmtId", 0)): one.get("formatCode", "") for one in formats}
        used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
        return {str(index) for index, number in enumerate(used) if is_percent(number, codes)}

    def _asks_for_calculation(self) -> bool:
        settings = read_xml(self.archive, "xl/workbook.xml").iterfind("{*}calcPr")
        return any(one.get("fullCalcOnLoad") in ("1", "true") for one in settings)


class _Scan:
    """One pass over a sheet's XML. Ends of elements and text are heeded only in formulas, for speed."""

    def __init__(self, percent_styles: set[str]) -> None:
        self.survey = Survey()
        self.head_end = 0  # in bytes
        self.zeros: defaultdict[int, list[int]] = defaultdict(list)  # formulas whose stored value is 0
        self.has_results = False  # whether a formula has any other
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self._percent_styles = percent_styles
        self._row = self._column = self._last_row = -1
        self._row_text = ""
        self._columns: dict[str, int] = {}  # by their letters, as parsing each address is slow
        self._cell: dict[str, str] | None = None
        self._text: list[str] = []
        self._value: str | None = None
        self._is_text = False

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            self._cell = attributes
            address = attributes.get("r", "")
            if (column := self._columns.get(address.removesuffix(self._row_text))) is not None:
                self._row, self._column = self._last_row, column
            elif address:
                self._row, self._column = _position(address)
                self._columns[address.rstrip(digits)] = self._column
            else:
                self._row, self._column = self._last_row, self._column + 1
        elif tag in ("v", "is", "f") and self._cell is not None:
            survey = self.survey
            if self._row >= survey.height:
                survey.height = self._row + 1
            if self._column >= survey.width:
                survey.width = self._column + 1
            if tag == "f":
                self._value, self._is_text = None, self._cell.get("t") in ("str", "inlineStr")
                self.parser.CharacterDataHandler, self.parser.EndElementHandler = self._text.append, self._end
            elif self._percent_styles and self._cell.get("s", "0") in self._percent_styles:
                survey.percents[self._row].append(self._column)
        elif tag == "row":
            if self.survey.is_within_head:
                self.head_end = self.parser.CurrentByteIndex
            self._last_row, self._column = int(attributes.get("r", self._last_row + 2)) - 1, -1
            self._row_text = str(self._last_row + 1)
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            (top, left), (bottom, right) = _position(first), _position(last or first)
            self.survey.merges.append(Merge(top, left, bottom - top + 1, right - left + 1))
        elif tag == "extLst":  # whose formulas are no cell's
            self._cell = None
        elif ":" in tag:
            self._start(tag.partition(":")[2], attributes)

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("v", "t"):
            self._value = "".join(self._text).strip()
        self._text.clear()
        if tag != "c":
            return
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
        if self._value == "0":
            self.zeros[self._row].append(self._column)
        elif self._value or (self._value == "" and self._is_text):
            self.has_results = True
        else:
            self.survey.uncalculated[self._row].append(self._column)


def _position(address: str) -> tuple[int, int]:
    letters = address.rstrip(digits)
    if not (letters.isascii() and letters.isalpha()):
        raise ValueError(address)
    column = reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)
    return int(address[len(letters) :]) - 1, column - 1

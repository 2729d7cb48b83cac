"""An .xlsb workbook. calamine gives the values, and the sheet's records what calamine leaves out."""

from collections.abc import Iterator
from contextlib import suppress
from struct import error as StructError
from struct import unpack_from
from zipfile import ZipFile

from core.reading.formats.calamine import read_part
from core.reading.formats.contents import Delimited
from core.reading.formats.excel import ExcelPackage
from core.reading.formats.refusals import refusing_damage
from core.reading.formats.survey import Merge, Survey, is_percent
from core.reading.formats.workbook import read_sheet
from core.support.messages import Message
from core.support.progress import Progress

# Types of record, from [MS-XLSB].
_ROW, _FORMAT, _STYLE, _SHEET, _MERGE, _CELL_STYLES = 0, 44, 47, 156, 176, 617
_VALUES = range(2, 12)
_END_OF_CELLS = b"\x92\x01\x00"


def read_xlsb(data: bytes, archive: ZipFile, wanted: str | None, progress: Progress) -> Delimited:
    with refusing_damage(".xlsb"):
        return read_sheet(_Xlsb(data, archive, progress), wanted, progress)


class _Xlsb(ExcelPackage):
    suffix = "bin"

    def links(self) -> list[str]:
        records = _records(read_part(self.archive, "xl/workbook.bin"))
        return [_string(body, 8) for kind, body, _ in records if kind == _SHEET]

    def survey(self, part: str) -> Survey:
        survey = Survey()
        for _ in self._scan(read_part(self.archive, part), survey, self._percent_styles()):
            if not survey.fits:
                break
        survey.check()
        return survey

    def shortened(self, start: bytes) -> bytes:
        survey, end = Survey(), 0
        with suppress(IndexError, StructError):  # the last record may be cut
            for row_start in self._scan(start, survey, set()):
                if not survey.is_within_head:
                    break
                end = row_start
        return start[:end] + _END_OF_CELLS

    def _scan(self, part: bytes, survey: Survey, percent_styles: set[int]) -> Iterator[int]:
        """Fills in the survey, and yields the offset at which each row begins or the part ends."""
        row = 0
        for kind, body, offset in _records(part):
            if kind in _VALUES:
                column, style = unpack_from("<II", body)
                survey.height, survey.width = max(survey.height, row + 1), max(survey.width, column + 1)
                if style & 0xFFFFFF in percent_styles:
                    survey.percents[row].append(column)
            elif kind == _ROW:
                self.progress.report(Message("Checking the workbook"), offset / len(part))
                yield offset
                (row,) = unpack_from("<I", body)
            elif kind == _MERGE:
                top, bottom, left, right = unpack_from("<4I", body)
                survey.merges.append(Merge(top, left, bottom - top + 1, right - left + 1))
        yield len(part)

    def _percent_styles(self) -> set[int]:
        codes: dict[int, str] = {}
        used: list[int] = []
        for kind, body, _ in _records(read_part(self.archive, self.styles) if self.styles else b""):
            if kind == _FORMAT:
                codes[unpack_from("<H", body)[0]] = _string(body, 2)
            elif kind == _CELL_STYLES:  # those before it were named styles
                used.clear()
            elif kind == _STYLE:
                used.append(unpack_from("<H", body, 2)[0])
        return {index for index, number in enumerate(used) if is_percent(number, codes)}


def _records(part: bytes) -> Iterator[tuple[int, bytes, int]]:
    """The type, body and offset of each record."""
    offset = 0
    while offset < len(part):
        kind, start = _varint(part, offset)
        size, start = _varint(part, start)
        if start + size > len(part):
            raise IndexError(Message("a record is cut short"))
        yield kind, part[start : start + size], offset
        offset = start + size


def _varint(part: bytes, offset: int) -> tuple[int, int]:
    """A number in groups of seven bits, and the offset after it."""
    if (low := part[offset]) < 128:
        return low, offset + 1
    high, end = _varint(part, offset + 1)
    return low - 128 + (high << 7), end


def _string(body: bytes, offset: int) -> str:
    (length,) = unpack_from("<I", body, offset)
    return body[offset + 4 : offset + 4 + 2 * length].decode("utf-16-le")

"""The values of zipped workbooks, by calamine. It aborts where memory runs out, so it sees only what fits."""

import io
from collections.abc import Iterator, Mapping, Sequence
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.reading.formats.refusals import check_unpacked
from core.support import limits
from core.support.memory import require


def open_book(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def open_parts(parts: Mapping[str, bytes]) -> CalamineWorkbook:
    """A workbook that is put together from these files."""
    require(3 * sum(map(len, parts.values())))
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return open_book(output.getvalue())


def sheets_of(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each sheet of cells is visible."""
    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def rows_of(book: CalamineWorkbook, name: str) -> Iterator[Sequence[object]]:
    """The rows from A1."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start:
        margin = [""] * sheet.start[1]
        yield from ([*margin, *row] for row in sheet.iter_rows())


def check_package(archive: ZipFile) -> None:
    check_unpacked(sum(member.file_size for member in archive.infolist()), limits.WORKBOOK_BYTES)


def read_part(archive: ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    require(3 * size)
    with archive.open(name) as part:
        return part.read(size + 1)  # with no size, zipfile unpacks past what the archive declares


def read_xml(archive: ZipFile, name: str) -> ElementTree.Element:
    require(20 * archive.getinfo(name).file_size)
    return ElementTree.fromstring(read_part(archive, name))

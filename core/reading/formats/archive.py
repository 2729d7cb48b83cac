"""A zip file: a workbook, or an archive whose tables are offered like sheets."""

import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from core.errors import InputError
from core.reading.formats.contents import Delimited, Typed
from core.reading.formats.inflation import inflate
from core.reading.formats.refusals import (
    NotATable,
    check_unpacked,
    locked,
    not_a_workbook,
    refusing_damage,
    sheet_name,
)
from core.reading.formats.signatures import recognise
from core.support import limits
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import clauses, quoted

Unpack = Callable[[bytes, str | None], Delimited | Typed]

_HEAD_BYTES = 1 << 16
_IGNORED = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.[^./]|~\$|(read[-_ ]?me|licen[cs]e)([-_. ][^/]*(?<!\.csv))?$|index$)|(/|\.names)$"
)
_NOT_TEXT = re.compile(rb"%PDF|<\?xml|(?!\xff\xfe|\xfe\xff)[^\x01-\x08]*+[\x01-\x08]")


def read_zip(data: bytes, wanted: str | None, progress: Progress, unpack: Unpack) -> Delimited | Typed:
    with refusing_damage("zip"), ZipFile(io.BytesIO(data)) as archive:
        members = set(archive.namelist())
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise locked()
        # Python puts no bound on what one read of the other methods unpacks to.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in archive.infolist()):
            raise InputError(Message("it is compressed by an unusual method. Unpack it, and open the table."))
        if "xl/workbook.xml" in members:
            from core.reading.formats.xlsx import read_xlsx

            return read_xlsx(data, archive, wanted, progress)
        if "xl/workbook.bin" in members:
            from core.reading.formats.xlsb import read_xlsb

            return read_xlsb(data, archive, wanted, progress)
        if "mimetype" in members and b"opendocument.spreadsheet" in _head(archive, "mimetype"):
            from core.reading.formats.ods import read_ods

            return read_ods(archive, wanted, progress)
        if members & {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}:
            raise not_a_workbook()
        return _read_archive(archive, wanted, progress, unpack)


def _read_archive(
    archive: ZipFile, wanted: str | None, progress: Progress, unpack: Unpack
) -> Delimited | Typed:
    names = [name for name in archive.namelist() if _may_be_a_table(archive, name, progress)]

    def read(name: str, sheet: str | None) -> Delimited | Typed:
        check_unpacked(archive.getinfo(name).file_size, limits.FILE_BYTES)
        with archive.open(name) as stream:
            contents = unpack(inflate(stream, progress), sheet)
        sheets = contents.sheets
        if len(names) > 1:
            own = [f"{name}/{inner}" for inner in sheets] if len(sheets) > 1 else [name]
            sheets = (*names[: names.index(name)], *own, *names[names.index(name) + 1 :])
        form = clauses([Message("{} in a zip archive", quoted(name)), contents.form])
        note = Message(
            "The archive holds {:,} files. The import option Sheet chooses among them.", len(names)
        )
        notes = (note,) if len(names) > 1 and not wanted else ()
        return replace(contents, form=form, sheets=sheets, notes=contents.notes + notes)

    if wanted and names:
        for name in names:
            if wanted.startswith(f"{name}/"):
                return read(name, wanted.removeprefix(f"{name}/"))
        if len(names) == 1 and wanted not in names:
            return read(names[0], wanted)
        return read(sheet_name(wanted, names), None)
    for name in sorted(names, key=lambda name: not _looks_like_a_table(_head(archive, name))):
        with suppress(NotATable):
            return read(name, None)
    raise NotATable(Message("it is a zip archive with no table in it."))


def _head(archive: ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        return stream.read(_HEAD_BYTES)


def _may_be_a_table(archive: ZipFile, name: str, progress: Progress) -> bool:
    progress.report(Message("Unpacking the file"))
    head = b"" if _IGNORED.search(name) else _head(archive, name)
    return bool(head and (recognise(head) or not _NOT_TEXT.match(head)))


def _looks_like_a_table(head: bytes) -> bool:
    """Whether it is in a known format, or most of its lines have a digit and the same number of cells."""
    if recognise(head):
        return True
    lines = [line for line in re.sub(rb'\0|"[^"]*"', b"", head).splitlines() if line.strip()][:300]
    rows = [line for line in lines if re.search(rb"\d", line)]
    for separator in (b",", b";", b"\t", b"|", None):
        widths = Counter(len(row.split(separator)) for row in rows)
        if any(width > 1 and 2 * times >= max(len(lines), 3) for width, times in widths.items()):
            return True
    return False

"""Whatever is not plain text, to delimited text or typed columns. Each library is imported on first use."""

from dataclasses import replace

from core.errors import InputError
from core.reading.formats.contents import Delimited, Typed
from core.reading.formats.refusals import locked
from core.reading.formats.signatures import recognise
from core.reading.snapshot import Buffer
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import clauses

__all__ = ["Delimited", "Typed", "unpack"]


def unpack(data: Buffer, sheet: str | None, progress: Progress) -> Delimited | Typed:
    """The table that the bytes hold. Raises InputError, or MemoryError before memory runs out."""
    return _unpack(data, sheet, progress, 0)


def _unpack(buffer: Buffer, sheet: str | None, progress: Progress, depth: int) -> Delimited | Typed:
    if not (kind := recognise(buffer)):
        return Delimited(buffer)
    if not isinstance(buffer, bytes):
        require(len(buffer))
    data = buffer[:]

    def unpack_inner(inner: bytes, sheet: str | None) -> Delimited | Typed:
        if depth == limits.NESTING:
            raise InputError(Message("it has archives nested more than {} deep.", limits.NESTING))
        return _unpack(inner, sheet, progress, depth + 1)

    match kind:
        case "gzip":
            from core.reading.formats.inflation import gunzip

            contents = unpack_inner(gunzip(data, progress), sheet)
            return replace(contents, form=clauses(["gzip", contents.form]))
        case "zip":
            from core.reading.formats.archive import read_zip

            return read_zip(data, sheet, progress, unpack_inner)
        case "ole":
            from core.reading.formats.xls import read_xls

            return read_xls(data, sheet, progress)
        case "parquet":
            from core.reading.formats.parquet import read_parquet

            return read_parquet(data, progress)
        case "SPSS" | "Stata":
            from core.reading.formats.spss_stata import read_labelled

            return read_labelled(data, kind, progress)
        case "arff":
            from core.reading.formats.arff import read_arff

            return read_arff(data, progress)
        case "tar":
            raise InputError(Message("it is a tar archive. Unpack it, and open the table that it holds."))
        case "encrypted":
            raise locked()

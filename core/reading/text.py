"""Bytes to UTF-8 text whose first lines, at least, end in LF or CRLF."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

import chardet
import numpy as np

from core.errors import InputError
from core.reading.snapshot import Buffer
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_BLOCK_BYTES = 1 << 18
_SAMPLE_BYTES = 1 << 20
_USUAL_LINE_BYTES = 1 << 12
_LINE_END = re.compile(rb"\r\n?|\n")

CODE_PAGES = "cp874", "cp932", *(f"cp{number}" for number in range(1250, 1259))
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp949", "euc_jis_2004", *CODE_PAGES),
)
_WITHOUT_NUMBERS = bytes.maketrans(b"0123456789.,;-\r\t", b"\n" * 16)  # which would drown the words


@dataclass(frozen=True)
class Decoded:
    data: Buffer  # the very buffer that was given, when it needed no change
    encoding: str
    has_quotes: bool


def to_utf8(data: bytes, encoding: str | None, sample: bytes = b"") -> tuple[bytes, str]:
    """The text as UTF-8, and the name of the encoding that it had. A part of it may stand for the whole."""
    encoding = encoding or chardet.detect(
        (sample or data).translate(_WITHOUT_NUMBERS), max_bytes=len(data) + 1, include_encodings=_ENCODINGS
    ).get("encoding")
    if not encoding:
        raise InputError(Message("it holds binary data, not text. Save the table as CSV or .xlsx."))
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise InputError(Message("it is not valid {} text. Choose its encoding.", encoding)) from None
    return text.removeprefix("\ufeff").encode(), codecs.lookup(encoding).name.removesuffix("-sig").upper()


def decode(data: Buffer, encoding: str | None, progress: Progress) -> Decoded:
    """The text that polars can parse. A large file in ASCII is that already, and stays on the disk."""
    beyond_ascii, has_quotes, name = b"", False, "UTF-8"
    for block in blocks(data, progress):
        if len(beyond_ascii) < _SAMPLE_BYTES and (not block.isascii() or b"\0" in block):
            beyond_ascii += block
        has_quotes = has_quotes or b'"' in block
    if encoding or beyond_ascii:
        require(4 * len(data))
        data, name = to_utf8(data[:], encoding, beyond_ascii)
    if _has_lone_return(next(blocks(data, progress), b"")):
        data = with_line_feeds(data, progress)
    return Decoded(data, name, has_quotes)


def with_line_feeds(data: Buffer, progress: Progress) -> Buffer:
    """The text with lone carriage returns as line feeds. The search is too slow for every clean file."""
    if not any(map(_has_lone_return, blocks(data, progress))):
        return data
    return b"".join(block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for block in blocks(data, progress))


def blocks(data: Buffer, progress: Progress) -> Iterator[bytes]:
    """Whole lines, few enough at a time to stay in the cache and to let other threads run."""
    start = 0
    while start < len(data):
        progress.report(Message("Looking through the file"), start / len(data))
        end = start + _BLOCK_BYTES
        line_end = _line_end(data, end)
        if not line_end and end + limits.LINE_BYTES < len(data):
            raise InputError(Message("it has a line longer than the limit of {:,} bytes.", limits.LINE_BYTES))
        end = line_end or len(data)
        yield data[start:end]
        start = end


def _line_end(data: Buffer, start: int) -> int | None:
    """Just past the first line end from there on, unless it is further than a line may be long."""
    for reach in (_USUAL_LINE_BYTES, limits.LINE_BYTES):
        ahead = data[start : start + reach + 1]  # one more, so as not to part CR from LF
        if (match := _LINE_END.search(ahead)) and match.start() < reach:
            return start + match.end()
    return None


def _has_lone_return(block: bytes) -> bool:
    if b"\r" not in block:
        return False
    codes = np.frombuffer(block, np.uint8)
    return block.endswith(b"\r") or bool(((codes[:-1] == 13) > (codes[1:] == 10)).any())

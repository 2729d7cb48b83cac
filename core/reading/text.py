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

_BLOCK_BYTES = 1 << 17
_USUAL_LINE_BYTES = 1 << 12
_EVIDENCE_BYTES = 1 << 16
_NUMBERS = re.compile(rb"(?<![\x80-\xff])[0-9.,;-]{3,}")
_LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(frozen=True)
class Decoded:
    data: Buffer  # the very buffer that was given, when it needed no change
    encoding: str
    has_quotes: bool


def decode(data: Buffer, encoding: str | None, progress: Progress) -> Decoded:
    evidence = bytearray()
    has_quotes = False
    for block in blocks(data, progress):
        has_quotes = has_quotes or b'"' in block
        if len(evidence) < _EVIDENCE_BYTES and not _is_plain(block):
            evidence += b"".join(line for line in block.splitlines(keepends=True) if not _is_plain(line))
    if evidence or encoding:
        encoding = encoding or _detect(bytes(evidence))
        data = _to_utf8(data, encoding, progress)
    if _has_lone_return(next(blocks(data, progress), b"")):
        data = with_line_feeds(data, progress)
    return Decoded(data, codecs.lookup(encoding or "utf-8").name.removesuffix("-sig").upper(), has_quotes)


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


def _detect(lines: bytes) -> str | None:
    """Numbers and repeats would drown the evidence, so the detector sees neither."""
    words = b"".join(dict.fromkeys(_NUMBERS.sub(b" ", lines).splitlines(keepends=True)))
    return chardet.detect(words, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)[
        "encoding"
    ]


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _has_lone_return(block: bytes) -> bool:
    if b"\r" not in block:
        return False
    codes = np.frombuffer(block, np.uint8)
    return block.endswith(b"\r") or bool(((codes[:-1] == 13) > (codes[1:] == 10)).any())


def _to_utf8(data: Buffer, encoding: str | None, progress: Progress) -> bytes:
    if encoding is None:
        raise InputError(Message("it holds binary data, not text. Save the table as CSV or .xlsx."))
    require(3 * len(data))
    try:
        text = b"".join(part.encode() for part in codecs.iterdecode(blocks(data, progress), encoding))
    except UnicodeError:
        raise InputError(Message("it is not valid {} text. Choose its encoding.", encoding)) from None
    return text.removeprefix(codecs.BOM_UTF8)

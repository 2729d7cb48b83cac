"""A compressed stream to bytes, within the limits."""

import gzip
import io
from collections.abc import Iterator
from typing import IO

from core.reading.formats.refusals import check_shape, check_unpacked, long_line, refusing_damage
from core.reading.formats.signatures import recognise
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_CHUNK_BYTES = 1 << 18
_KEPT_BYTES = 1 << 26


def gunzip(data: bytes, progress: Progress) -> bytes:
    with refusing_damage("gzip"), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        return inflate(stream, progress)


def inflate(stream: IO[bytes] | gzip.GzipFile, progress: Progress) -> bytes:
    """The whole stream. A long one is measured before it is kept, so that a bomb takes no memory."""
    output, size = io.BytesIO(), 0
    for chunk in _checked_chunks(stream, progress):
        size += len(chunk)
        if size <= _KEPT_BYTES:
            require(size)
            output.write(chunk)
    require(1.2 * size)  # the buffer grows by eighths
    if output.tell() < size:
        stream.seek(output.tell())
        while chunk := stream.read(_CHUNK_BYTES):
            progress.report(Message("Unpacking the file"), output.tell() / size)
            output.write(chunk)
    return output.getvalue()


def _checked_chunks(stream: IO[bytes] | gzip.GzipFile, progress: Progress) -> Iterator[bytes]:
    size = lines = unbroken = 0
    chunk = stream.read(_CHUNK_BYTES)
    is_text = recognise(chunk) in (None, "arff")
    while chunk:
        progress.report(Message("Unpacking the file"))
        size += len(chunk)
        check_unpacked(size, limits.FILE_BYTES)
        if is_text:
            breaks = chunk.count(b"\n") or chunk.count(b"\r")
            lines, unbroken = lines + breaks, 0 if breaks else unbroken + len(chunk)
            check_shape(lines - lines // 100, 1)  # some lines are titles, or breaks within cells
            if unbroken > limits.LINE_BYTES:
                raise long_line()
        yield chunk
        chunk = stream.read(_CHUNK_BYTES)

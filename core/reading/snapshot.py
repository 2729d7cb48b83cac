"""A file's bytes as they were at one moment, although another program may be writing it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError
from core.source import Source
from core.support import limits
from core.support.checksum import Checksum, stamp
from core.support.messages import Message
from core.support.progress import Cancelled, Progress


class FileBytes:
    """Slices of a large file, read on demand. A memory map would kill the process if the file shrank."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(self._size)
        self._file.seek(start)
        content = self._file.read(max(stop - start, 0))
        if len(content) < stop - start:
            raise EOFError
        return content


Buffer = bytes | FileBytes


@contextmanager
def snapshot(source: Source, progress: Progress) -> Iterator[tuple[Callable[[], Source], Buffer]]:
    """The bytes, and the way to a source that stands for just them. Raises InputError or OSError."""
    if isinstance(path := source.content, bytes):
        yield lambda: source, path
        return
    if source.checksum and not source.is_intact(progress):
        raise InputError(Message("it has changed or moved since it was read. Put it back, or reload it."))
    status = path.stat()
    if not path.is_file():
        raise InputError(
            Message("it is a folder.") if path.is_dir() else Message("it is not an ordinary file.")
        )
    if status.st_size > limits.FILE_BYTES:
        raise InputError(Message("it is larger than the limit of {:g} GB.", limits.FILE_BYTES / 1e9))
    source = replace(source, status=status)
    with _unchanged(path), path.open("rb") as file:
        if (size := path.stat().st_size) <= limits.EMBEDDED_BYTES:
            content = file.read()
            yield lambda: replace(source, content=content, checksum=None), content
        else:
            with ThreadPoolExecutor(1) as pool:  # the other core is idle until the rows are parsed
                checksum = pool.submit(lambda: source.checksum or Checksum.of_file(path, progress))
                yield lambda: replace(source, checksum=checksum.result()), FileBytes(file, size)


@contextmanager
def _unchanged(path: Path) -> Iterator[None]:
    """Whatever came of reading half of one version and half of another is thrown away."""
    before = stamp(path)
    try:
        yield
    except (Cancelled, KeyboardInterrupt):
        raise
    except BaseException:  # a panic in polars is not an Exception
        if stamp(path) == before:
            raise
    if stamp(path) != before:
        raise InputError(
            Message(
                "another program changed it while it was being read. Open it again once that has finished."
            )
        )

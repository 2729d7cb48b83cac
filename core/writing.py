"""The one way in which a file is written: whole, or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError, system_reason
from core.language import tr
from core.source import Source


@contextmanager
def replacing(path: Path, keep: Iterable[Source]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well. It is never one of `keep`."""
    try:
        if path.exists() and not path.is_file():  # such as a pipe, which has no old contents to lose
            with path.open("wb") as stream:
                yield stream
            return
        if path.exists() and any(source.is_at(path) for source in keep):
            raise InputError(tr("Cannot write {}: it is one of the files that were read.", path))
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(tr("Cannot write {}: it is read-only.", path))
        target = Path(os.path.realpath(path))  # a link stays a link
        draft = target.with_name(f".thetascope-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(tr("Cannot write {}: {}.", path, system_reason(error))) from None


def write_file(path: Path, content: bytes, keep: Iterable[Source]) -> None:
    with replacing(path, keep) as file:
        file.write(content)

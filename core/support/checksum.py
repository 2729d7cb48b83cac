"""What tells a file's contents from any others, whatever its name and date."""

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import xxhash

from core.support.messages import Message
from core.support.progress import Progress

Stamp = tuple[int, int, int]

# The first is ten times as fast, so that every large file can be summed as it is read.
ALGORITHMS: dict[str, Callable[[], Any]] = {"xxh128": xxhash.xxh3_128, "sha256": hashlib.sha256}
_BLOCK_BYTES = 1 << 18


@dataclass(frozen=True)
class Checksum:
    size: int
    digest: str
    algorithm: str = "xxh128"

    @classmethod
    def of(cls, blocks: Iterable[bytes], algorithm: str = "xxh128") -> "Checksum":
        digest, size = ALGORITHMS[algorithm](), 0
        for block in blocks:
            digest.update(block)
            size += len(block)
        return cls(size, digest.hexdigest(), algorithm)

    @classmethod
    def of_file(cls, path: Path, progress: Progress, algorithm: str = "xxh128") -> "Checksum":
        def blocks() -> Iterable[bytes]:
            size = path.stat().st_size
            with path.open("rb") as file:
                for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                    progress.report(Message("Computing the data's checksum"), file.tell() / (size + 1))
                    yield block

        return cls.of(blocks(), algorithm)

    def matches(self, path: Path, progress: Progress) -> bool:
        is_as_long = path.is_file() and path.stat().st_size == self.size
        return is_as_long and Checksum.of_file(path, progress, self.algorithm) == self


def stamp(path: Path) -> Stamp | None:
    """What changes whenever a file is written or replaced. None if there is no such file."""
    try:
        return stamp_of(path.stat())
    except OSError:
        return None


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ino

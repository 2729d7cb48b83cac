"""Asking before a large allocation, and giving back what has been freed."""

import ctypes
import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_UNASKED = 8_000_000  # bytes
_MARGIN = 100_000_000  # for threads, buffers and the window
_CONTAINER = Path("/sys/fs/cgroup")


def require(needed: float) -> None:
    """Raises MemoryError unless the bytes are to be had. polars would abort, or Linux kill the process."""
    if needed > _UNASKED and needed + _MARGIN > min(_headrooms(), default=math.inf):
        raise MemoryError


def release_freed() -> None:
    """Hands freed memory back to the system.

    glibc keeps freed arrays that lie between small objects, so a long sitting would grow without end.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _headrooms() -> Iterator[int]:
    import psutil  # slow to import, and small tables do without it

    memory = psutil.virtual_memory()
    # macOS makes room by growing its swap, so what it calls available says little.
    with suppress(RuntimeError, OSError):  # Windows cannot tell its swap where performance counters are off
        yield memory.total if sys.platform == "darwin" else memory.available + psutil.swap_memory().free
    if sys.platform != "linux":
        return
    process = psutil.Process()
    used = process.memory_info()
    for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
        if (cap := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
            yield cap - taken
    limit = _CONTAINER / "memory.max"
    if limit.exists() and (text := limit.read_text().strip()).isdecimal():
        yield int(text) - (used.rss - used.shared)

"""Asking before a large allocation. Without enough memory, polars aborts and Linux kills the process."""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_UNASKED = 8_000_000  # bytes
_MARGIN = 100_000_000  # for threads, buffers and the window
_CONTAINER = Path("/sys/fs/cgroup")


def require(needed: float) -> None:
    """Raises MemoryError unless that many more bytes are to be had."""
    if needed > _UNASKED and needed + _MARGIN > min(_headrooms(), default=math.inf):
        raise MemoryError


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

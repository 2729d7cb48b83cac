"""A pass over many rows, shared among the processor's cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from core.support.arrays import spans

_Result = TypeVar("_Result")
_LEAST_WORK = 1_000_000  # cells, below which a thread costs more than it saves
_MOST_THREADS = 4  # by then memory is the limit


def in_parts(work: Callable[[slice], _Result], rows: int, width: int) -> list[_Result]:
    """The results for stretches of the rows, in order. `work` must spend its time without the GIL."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS, rows * width // _LEAST_WORK)
    if threads < 2:
        return [work(slice(0, rows))]
    first, *others = spans(rows, -(-rows // threads))
    # BLAS's own threads would fight ours for the cores.
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(len(others)) as pool:
        rest = pool.map(work, others)
        return [work(first), *rest]


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

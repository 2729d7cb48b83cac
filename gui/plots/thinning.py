"""Which rows of a long history to draw, so that a frame costs the same at any length."""

import numpy as np

from core.arrays import Floats, Ints

_BUCKETS = 200


def _path_rows() -> Ints:
    rows = [0]
    while rows[-1] < 1 << 22:
        rows.append(rows[-1] + (rows[-1] // 100 | 1))  # odd gaps show both sides of a zigzag
    return np.array(rows)


_PATH_ROWS = _path_rows()


def path_rows(last: int) -> Ints:
    """Every early row and ever fewer of the later ones, ending at `last`."""
    return up_to(_PATH_ROWS, last)


def envelope_rows(values: Floats) -> Ints:
    """Both ends, and the lowest and highest of each stretch, so that no peak is lost."""
    size = len(values) // _BUCKETS
    if size < 3:
        return np.arange(len(values))
    whole = len(values) // size * size
    stretches = np.ascontiguousarray(values[:whole]).reshape(-1, size)
    starts = np.arange(0, whole, size)
    tail = values[whole - 1 :]
    extremes = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
    ends = [0, whole - 1 + tail.argmin(), whole - 1 + tail.argmax(), len(values) - 1]
    return np.unique(np.concatenate([np.arange(_BUCKETS // 10), *extremes, ends]))


def up_to(rows: Ints, last: int) -> Ints:
    return np.append(rows[: np.searchsorted(rows, last)], last)

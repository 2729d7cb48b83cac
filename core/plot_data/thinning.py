"""Which rows of a long history to draw, so that a frame costs the same at any length."""

from weakref import WeakKeyDictionary

import numpy as np

from core.descent.history import History
from core.support.arrays import Floats, Ints

_BUCKETS = 150
_BLOCK = 32
_PEAKS: WeakKeyDictionary[History, dict[int, Ints]] = WeakKeyDictionary()


def _path_rows() -> Ints:
    rows = [0]
    while rows[-1] < 1 << 22:
        rows.append(rows[-1] + (rows[-1] // 100 | 1))  # odd gaps show both sides of a zigzag
    return np.array(rows)


_PATH_ROWS = _path_rows()


def path_rows(last: int) -> Ints:
    """The history's rows to draw a path through: every early one, then ever fewer, ending at `last`."""
    return up_to(_PATH_ROWS, last)


def envelope_rows(history: History, column: int, first: int, last: int) -> Ints:
    """The history's rows that lose no peak: both ends, and the lowest and highest of each stretch."""
    values = history.buffer[:, column]
    if last - first < 4 * _BLOCK * _BUCKETS:
        rows = np.arange(first, last + 1)
    else:
        peaks = _block_peaks(history, column, last // _BLOCK)
        rows = np.concatenate([[first], peaks[(peaks > first) & (peaks < last)], [last]])
    size = len(rows) // _BUCKETS
    if size < 3:
        return rows
    padded = np.pad(rows, (0, -len(rows) % size), "edge").reshape(-1, size)
    extremes = _extremes(values[padded])
    return np.unique(np.concatenate([first + np.arange(_BUCKETS // 10), padded.ravel()[extremes], [last]]))


def _block_peaks(history: History, column: int, blocks: int) -> Ints:
    """Each block of rows is searched once, however often the axis or the history grows."""
    known = _PEAKS.setdefault(history, {})
    peaks = known.get(column, np.zeros(0, np.int64))
    if (done := len(peaks) // 2) < blocks:
        values = history.buffer[done * _BLOCK : blocks * _BLOCK, column].reshape(-1, _BLOCK)
        peaks = known[column] = np.append(peaks, done * _BLOCK + _extremes(np.ascontiguousarray(values)))
    return np.append(
        peaks[: 2 * blocks], np.arange(blocks * _BLOCK, min((blocks + 1) * _BLOCK, history.count))
    )


def _extremes(stretches: Floats) -> Ints:
    """The flat index of each row's lowest and highest value, in order."""
    within = np.sort(np.column_stack([stretches.argmin(axis=1), stretches.argmax(axis=1)]), axis=1)
    flat: Ints = (within + stretches.shape[1] * np.arange(len(stretches))[:, None]).ravel()
    return flat


def up_to(rows: Ints, last: int) -> Ints:
    return np.append(rows[: np.searchsorted(rows, last)], last)


def until_lost(points: Floats, window: Floats) -> int:
    """How many of a path's points to draw so that it leaves the window once, and does not swing back."""
    inside = np.asarray(((window[:, 0] <= points) & (points <= window[:, 1])).all(axis=1))
    leaves = np.flatnonzero(inside[:-1] & ~inside[1:])
    return int(leaves[0]) + 2 if len(leaves) else len(points) if inside.any() else 1

"""Each column at a glance: its histogram, and its correlations."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from core.support.arrays import Floats, Mask, spans
from core.table import Column, Kind

MOST_CORRELATED = 60
_BARS = 16
_BLOCK_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """Of the rows that are not excluded. A correlation uses those that have both values."""

    histograms: dict[Column, Floats]  # with the tallest bar 1
    with_target: dict[Column, float]
    correlated: Sequence[Column]
    correlations: Floats


def profile(columns: Sequence[Column], target: Column | None, kept: Mask) -> Generator[None, None, Profiles]:
    """The target is numeric."""
    histograms = {}
    for column in columns:
        histograms[column] = _histogram(column, kept)
        yield
    numeric = [column for column in columns if column.kind is not Kind.TEXT]
    with_target = {}
    if target:
        figures = yield from correlations(numeric, [target], kept)
        with_target = dict(zip(numeric, figures[:, 0].tolist(), strict=True))
    first = sorted(numeric, key=lambda column: column is not target)
    first = [column for column in first if not column.incidental][:MOST_CORRELATED]
    return Profiles(histograms, with_target, first, (yield from correlations(first, first, kept)))


def correlations(
    left: Sequence[Column], right: Sequence[Column], kept: Mask
) -> Generator[None, None, Floats]:
    """Pearson's r of each on the left with each on the right, or NaN where it does not exist."""
    sums = np.zeros((6, len(left), len(right)))
    lefts, rights = ([_standardised(column, kept) for column in side] for side in (left, right))
    for span in spans(len(kept) if left else 0, _BLOCK_CELLS // (len(left) + len(right) + 1) + 1):
        (x, has_x), (y, has_y) = (_block(side, span, kept[span]) for side in (lefts, rights))
        for total, (a, b) in zip(
            sums,
            ((has_x, has_y), (x, has_y), (has_x, y), (x * x, has_y), (has_x, y * y), (x, y)),
            strict=True,
        ):
            total += a @ b.T
        yield
    rows, x, y, xx, yy, xy = sums
    with np.errstate(all="ignore"):
        spreads = np.array([xx - x * x / rows, yy - y * y / rows])
        varies = (spreads > 1e-10 * np.array([xx, yy])).all(axis=0)
        return np.where(varies, np.clip((xy - x * y / rows) / np.sqrt(spreads.prod(axis=0)), -1, 1), np.nan)


def _standardised(column: Column, kept: Mask) -> tuple[Column, float, float]:
    """The column with a centre and a unit, in which its squares neither cancel nor overflow."""
    sample = column.values.head(10_000).filter(kept[:10_000]).drop_nulls().to_numpy()
    centre = float(np.sort(sample)[len(sample) // 2]) if len(sample) else 0.0
    return column, centre, float(abs(sample - centre).max(initial=0)) or 1.0


def _block(columns: Sequence[tuple[Column, float, float]], span: slice, kept: Mask) -> tuple[Floats, Floats]:
    """The values with 0 in each gap, and 1 wherever there is a value."""
    with np.errstate(all="ignore"):
        values = np.array([(one.values[span].to_numpy() - centre) / unit for one, centre, unit in columns])
    known = (abs(values) < 1e100) & kept
    return np.where(known, values, 0), known.astype(np.float64)


def _histogram(column: Column, kept: Mask) -> Floats:
    """Of text, the counts of the commonest values."""
    values = (column.values if kept.all() else column.values.filter(kept)).drop_nulls()
    if column.kind is Kind.TEXT or not len(values):
        counts = values.unique_counts().top_k(_BARS).sort(descending=True).to_numpy()
    else:
        halves = values.to_numpy() / 2  # whose range cannot overflow
        low, width = halves.min(), np.ptp(halves)
        is_whole = width < _BARS / 2 and not (2 * halves % 1).any()
        bars = round(2 * width) + 1 if is_whole else _BARS
        places = ((halves - low) / (width or 1) * bars).astype(np.int64)
        counts = np.bincount(np.minimum(places, bars - 1), minlength=bars)
    heights: Floats = counts / counts.max(initial=1)
    return heights

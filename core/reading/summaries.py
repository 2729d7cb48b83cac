"""Rows that sum up other rows: totals, subtotals, means and the like, known by their numbers alone.

Each rule gives the chance that an ordinary row would agree so well. A tiny one settles it, and a small one
is a doubt.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from core.lines import Doubt
from core.reading.records import is_word
from core.settings.options import as_text
from core.support.arrays import Floats, Ints, Mask
from core.table import Column, Kind

_CERTAIN, _DOUBTFUL = 1e-5, 1e-4
_ODD = 0.3  # which is enough for a row that stands out anyway
_CLOSING_ROWS, _MOST_COLUMNS, _SAMPLE = 12, 30, 2_000
_MANY_ROWS = 20_000  # among which a mean could not move the fit
_LARGEST_GROUP = 4_096
_FEWEST_PARTS = 8
_POWERS = 10.0 ** np.arange(12)
_NEAR = 0.02  # a national total may count a few places that the table does not list
# Ordinary rows often equal the others' median or extremes, so those explain a row but prove nothing.
_TELLING: list[Callable[[Floats], float]] = [
    np.mean,
    np.std,
    lambda values: values.std(ddof=1),
    lambda values: values.var(ddof=1),
    lambda values: values.std(ddof=1) / math.sqrt(len(values)),
]
_COMMON: list[Callable[[Floats], float]] = [np.median, np.min, np.max, np.ptp, len]


def find_summaries(columns: Sequence[Column], lines: Ints) -> tuple[Mask, list[Doubt]]:
    """The rows that are summaries, and doubts about those that may be."""
    numeric = [column for column in columns if column.kind is Kind.NUMBER and column.values.count() > 2]
    if not numeric:
        return np.zeros(len(lines), np.bool_), []
    table = _Table(columns, [column.values.to_numpy() for column in numeric[:_MOST_COLUMNS]], lines)
    with np.errstate(all="ignore"):
        summaries = _subtotals(table)
        totals = np.array([column.total for column in numeric[:_MOST_COLUMNS]])
        totals -= np.nansum(table.row(np.flatnonzero(summaries)), axis=1)
        doubted = []
        for row, is_certain in [*_closing_rows(table, summaries, totals)] or _totals_elsewhere(
            table, summaries, totals
        ):
            summaries[row] = is_certain
            doubted += [] if is_certain else [row]
    return summaries, [_doubt(table, row) for row in doubted]


@dataclass(frozen=True)
class _Table:
    columns: Sequence[Column]
    numbers: list[Floats]  # of the numeric columns, with NaN in the gaps
    lines: Ints

    def row(self, row: int | Ints) -> Floats:
        return np.array([values[row] for values in self.numbers])

    def sample(self, parts: Mask) -> Floats:
        """Some of these rows, with a column for each numeric one."""
        rows = np.flatnonzero(parts[:: (step := len(parts) // _SAMPLE + 1)]) * step
        return np.column_stack([values[rows] for values in self.numbers])

    def has_own_label(self, row: int) -> bool:
        """Whether its first word is a name, and not a category that other rows have too."""
        texts = (column for column in self.columns if column.cells.dtype == pl.String)
        column = next((column for column in texts if is_word(column.cell(row))), None)
        return bool(column and (column.cells.head(_SAMPLE) == column.cell(row)).sum() <= (row < _SAMPLE))

    def is_out_of_place(self, row: int) -> bool:
        """Whether it has a word where the others begin with a value, or odd numbers after a blank line."""
        first, lines = self.columns[0], self.lines
        if first.kind is not Kind.TEXT and first.values[row] is None and is_word(first.cell(row)):
            return first.values[_CLOSING_ROWS:-_CLOSING_ROWS].null_count() == 0
        if not (self.is_set_apart(row) and self.has_own_label(row) and 2 * row > len(lines)):
            return False
        own, above = self.row(row), self.sample(np.arange(len(lines)) < row)
        low, high = np.fmin.reduce(above), np.fmax.reduce(above)
        is_usual = (abs(own - (low + high) / 2) <= high - low) & (_steps(own[None]) >= _steps(above))
        return not is_usual.all()

    def is_set_apart(self, row: int) -> bool:
        return row > 0 and self.lines[row] - self.lines[0] > row == self.lines[row - 1] - self.lines[0] + 1

    def stands_out(self, row: int, parts: Mask) -> bool:
        """Whether the row is unlike any in a clean table, whatever its numbers come to."""
        first = self.columns[0].cells
        lacks_a_label = first[row] is None and first.null_count() == 1
        is_finer = parts.sum() > 4 and (_steps(self.row(row)[None]) < _steps(self.sample(parts))).any()
        return lacks_a_label or bool(is_finer) or self.is_set_apart(row) or self.is_out_of_place(row)


def _closing_rows(table: _Table, taken: Mask, totals: Floats) -> Iterator[tuple[int, bool]]:
    """The last few rows, if they are statistics of those above, each with whether that is certain."""
    rows = len(taken)
    for first in range(max(rows - _CLOSING_ROWS, 2), rows):
        block = [row for row in range(first, rows) if not taken[row]]
        if not (block and all(map(table.has_own_label, block[1:]))):
            continue
        parts = ~taken
        parts[first:] = False
        sums = totals - np.nansum([table.row(row) for row in block], axis=0)
        is_out_of_place = table.is_out_of_place(block[0])
        matches: list[_Match | None] = []
        for row in block:
            matches.append(_as_total(table, row, parts, sums) or _as_statistic(table, row, parts))
            if not (matches[0] or is_out_of_place):
                break
        are_whole = all(match and match.is_whole for match in matches) and parts.sum() > 2
        chance = math.prod(match.chance for match in (matches if are_whole else matches[:1]) if match)
        if chance < _ODD and table.stands_out(block[0], parts):
            chance *= _CERTAIN
        if chance < _DOUBTFUL or is_out_of_place:
            for row, match in zip(block, matches, strict=True):
                is_incomplete = bool(np.isnan(table.row(row)).any())
                yield row, match.settles(chance) if match else is_incomplete and chance < _CERTAIN
            return


def _totals_elsewhere(table: _Table, taken: Mask, totals: Floats) -> Iterator[tuple[int, bool]]:
    """A total that comes first, or lies among its parts, where it is the largest."""
    largest = {
        int(np.argmax(np.nan_to_num(values, nan=-np.inf)))
        for values in table.numbers[:3]
        if len(taken) < _MANY_ROWS
    }
    for row in sorted({0} | largest - {len(taken) - 1}):
        parts = ~taken
        parts[row] = False
        if not taken[row] and (match := _as_total(table, row, parts, totals - np.nan_to_num(table.row(row)))):
            chance = match.chance * (len(taken) if row else 1) * (1e-3 if table.is_out_of_place(row) else 1)
            if chance < _DOUBTFUL:
                yield row, match.settles(chance)
                return
    for row in (0, len(taken) - 1):
        parts = ~taken
        parts[row] = False
        if not taken[row] and _outweighs_the_rest(table, row, parts, totals):
            yield row, False
            return


def _outweighs_the_rest(table: _Table, row: int, parts: Mask, totals: Floats) -> bool:
    """Whether it could be the total of more rows than are listed, as a country is of some of its states."""
    own = table.row(row)
    shares = own / (totals - own)
    if np.count_nonzero(shares > 1) < 2 or parts.sum() < _FEWEST_PARTS or not table.has_own_label(row):
        return False
    shares = shares[(shares > 1) & (np.fmin.reduce(table.sample(parts)) >= 0)]
    return len(shares) > 1 and bool(shares.max() < 3 * shares.min())


@dataclass(frozen=True)
class _Match:
    chance: float
    is_whole: bool  # every column agrees, to within rounding

    def settles(self, chance: float) -> bool:
        return chance < (_CERTAIN if self.is_whole else _CERTAIN**2)


def _as_total(table: _Table, row: int, parts: Mask, sums: Floats) -> _Match | None:
    own = table.row(row)
    miss = abs(own - sums)
    if not (near := (miss <= _NEAR * abs(sums)) & (own != 0)).any():
        return None
    sample, size = table.sample(parts), int(parts.sum())
    step = _steps(np.vstack([sample, own]))
    exact = near & (miss <= np.minimum(step * math.sqrt(size), 0.005 * abs(sums)) + 1e-9 * abs(sums))
    agrees = np.isnan(own) | ((own == 0) & (sums == 0)) | exact
    is_beyond = abs(own) > np.fmax.reduce(abs(sample))
    if not (near := near if agrees.all() else near & is_beyond).any():
        return None
    # A row as large as all the others together is rare, but not as rare as a normal law would have it.
    mean = np.nansum(sample, axis=0) / len(sample)
    spread = np.maximum(np.sqrt(np.nansum((sample - mean) ** 2, axis=0) / max(len(sample) - 1, 1)), step)
    window = 2 * miss + step
    alone = window / np.maximum(abs(sums), spread) / (1 + ((sums - mean) / spread) ** 2)
    chance = _jointly(alone, window / math.sqrt(size), np.where(near, sample, np.nan), sums) * len(own)
    if not agrees.all():  # as rates and ranks need not, but then chance has more ways to succeed
        chance *= 10 if near.sum() > 1 and size > 4 else 100
    elif exact.sum() > 1 and not (sample[:, exact] <= 0).any():
        chance /= 20
    if table.has_own_label(row):
        chance /= 10
    return _Match(chance if size > 2 else max(chance, _DOUBTFUL), bool(agrees.all()))


def _as_statistic(table: _Table, row: int, parts: Mask) -> _Match | None:
    own = table.row(row)
    filled = np.flatnonzero(~np.isnan(own))
    if not (
        filled.size and len(parts) < _MANY_ROWS and (table.has_own_label(row) or table.stands_out(row, parts))
    ):
        return None
    windows = _steps(own[None])

    def agrees(statistic: Callable[[Floats], float], j: int) -> bool:
        values = table.numbers[j][parts]
        values = values[~np.isnan(values)]
        slack = min(windows[j] / 2, 0.05 * values.std()) + 1e-9 * abs(own[j]) if len(values) > 1 else -1
        return slack >= 0 and bool(abs(statistic(values) - own[j]) <= slack)

    statistic = next((one for one in _TELLING + _COMMON if all(agrees(one, int(j)) for j in filled)), None)
    if statistic is None:
        return None
    if statistic in _COMMON:
        return _Match(1, True)
    sample = table.sample(parts) + 0 * own
    sample -= np.nansum(sample, axis=0) / np.isfinite(sample).sum(axis=0)
    slopes = np.nansum(sample * np.nan_to_num(sample[:, filled[:1]]), axis=0)
    alone = np.minimum(windows / np.sqrt(np.nansum(sample**2, axis=0) / len(sample)), 1)
    return _Match(_jointly(alone, windows, sample, slopes), True)


def _jointly(alone: Floats, windows: Floats, sample: Floats, sizes: Floats) -> float:
    """The chance for the most telling column, times that for two more once they are scaled to match it.

    Columns that do not agree are NaN in the sample.
    """
    lead = int(np.argmin(np.where(np.isnan(sample).all(axis=0), np.inf, alone)))
    left = np.nansum((sample - sample[:, [lead]] * sizes / sizes[lead]) ** 2, axis=0) / len(sample)
    return float(alone[lead] * np.sort(np.fmin(windows / np.sqrt(left), 1))[:2].prod())


def _subtotals(table: _Table) -> Mask:
    """Rows that each add up the group above them, or each the group below, all the way through the table."""
    rows = len(table.lines)
    subtotals = np.zeros(rows, np.bool_)
    for direction in (1, -1):
        for start in (0, 1):  # past a grand total
            ends, chance = _groups([values[::direction] for values in table.numbers[:8]], start)
            if len(ends) > 1 and ends[-1] >= rows - 2 and chance < _DOUBTFUL * 10:
                ends = ends if direction == 1 else [rows - 1 - end for end in ends]
                is_named = any(
                    column.cells.dtype == pl.String and column.values.dtype == pl.String
                    for column in table.columns
                )
                if is_named or chance < _CERTAIN**2:
                    subtotals[ends] = True
                    return subtotals
    return subtotals


def _groups(numbers: list[Floats], start: int) -> tuple[list[int], float]:
    """The rows that equal the sum of those since the last such row, and the chance of that."""
    ends, chance, reach = list[int](), 1.0, 64
    step = _steps(np.column_stack([values[:64] for values in numbers]))
    while start < len(numbers[0]) and reach <= _LARGEST_GROUP:
        window = np.column_stack([values[start : start + reach] for values in numbers])
        slack = np.minimum(step * np.sqrt(np.arange(len(window)))[:, None], 0.002 * abs(window))
        agree = (abs(2 * window - np.nancumsum(window, axis=0)) <= slack + 1e-9 * abs(window)) & (window != 0)
        needed = np.clip(np.isfinite(window).sum(axis=1), 1, 2)
        if not (hits := np.flatnonzero(agree.sum(axis=1) >= needed)).size:
            reach *= 8 if len(window) == reach else _LARGEST_GROUP
            continue
        end = int(hits[0])
        if np.count_nonzero(window[:end, agree[end]], axis=0).min() < 2:  # which is only a repeated row
            chance *= 3
        else:
            chance *= float(np.minimum((step + 2 * slack[end]) / abs(window[end]), 1)[agree[end]][:2].prod())
        ends.append(start + end)
        start, reach = start + end + 1, 64
    return ends, chance


def _steps(rows: Floats) -> Floats:
    """The last decimal place that each column uses."""
    scaled = rows[:200] * _POWERS[:, None, None]
    is_too_coarse = (abs(scaled - scaled.round()) > 1e-13 * abs(scaled)).any(axis=1)
    steps: Floats = 10.0 ** -is_too_coarse.sum(axis=0).astype(float)
    return steps


def _doubt(table: _Table, row: int) -> Doubt:
    line, text = int(table.lines[row]), ", ".join(as_text(column.cells[row]) for column in table.columns[:4])
    return Doubt(line, line, "summary", text)

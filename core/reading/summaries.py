"""Rows that sum up other rows: totals, subtotals, means and the like."""

import re
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import polars as pl

from core.reading.records import is_word
from core.support.arrays import Ints, Mask
from core.table import Column, Kind

Statistic = Callable[[pl.Series], object]
Label = tuple[Column, str] | None

_CLOSING_ROWS = 12
_MOST_SUBTOTALS = 10_000
_ROUNDED = 1e-3  # a total may have been rounded apart from its parts
_TOTAL = (
    r"(grand |sub-?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|合计|总计|小计|總計|合計"
    r"|итого|всего)"
)
_STATISTICS: dict[str, Statistic] = {
    r"mean|average|avg|moyenne|mittelwert|media|média|平均值?|均值": pl.Series.mean,
    r"median|中位数": pl.Series.median,
    r"min(imum)?|最小值": pl.Series.min,
    r"max(imum)?|最大值": pl.Series.max,
    r"sd|st(d|dev|\.? ?dev|andard deviation)|标准差": pl.Series.std,
    r"var(iance)?|方差": pl.Series.var,
    r"count|n|rows": len,
}


def summary_rows(columns: Sequence[Column], lines: Ints) -> Mask:
    numeric = [column for column in columns if column.kind is Kind.NUMBER]
    summaries = _subtotals(columns, numeric)
    rows = len(lines)
    for first in range(max(rows - _CLOSING_ROWS, 2), rows):
        labels = [_own_label(columns, row, first) for row in range(first, rows)]
        if not (all(labels[1:]) and _sums_up(first, first, labels[0], numeric, lines)):
            continue
        among_statistics = False  # where a row called SE or Range is one too
        for row, label in enumerate(labels, start=first):
            sums_up = _sums_up(row, first, label, numeric, lines)
            incomplete = any(column.values[row] is None for column in numeric)
            summaries[row] |= sums_up or among_statistics or incomplete
            among_statistics |= bool(sums_up and label and _statistic(label[1]))
        break
    return summaries


def _statistic(label: str) -> Statistic | None:
    return next((rule for names, rule in _STATISTICS.items() if re.fullmatch(f"({names})[.:]?", label)), None)


def _own_label(columns: Sequence[Column], row: int, above: int) -> Label:
    """The row's first word, unless it is a category that the rows above use too."""
    for column in columns:
        if column.cells.dtype == pl.String and is_word(label := column.cell(row)):
            return None if (column.cells.head(above) == label).any() else (column, label.lower())
    return None


def _sums_up(row: int, above: int, label: Label, numeric: Sequence[Column], lines: Ints) -> bool:
    """Whether the row is a total or another statistic of the first `above` rows."""
    filled = [column for column in numeric if column.values[row] is not None]

    def all_are(statistic: Statistic, tolerance: float, deviations: float = 0) -> bool:
        for column in filled:
            values = column.values.head(above).drop_nulls()
            if len(values) < 2:
                return False
            slack = deviations * cast(float, values.std()) if deviations else 0
            if not np.isclose(column.values[row], cast(float, statistic(values)), tolerance, slack):
                return False
        return True

    if label and re.fullmatch(rf"{_TOTAL}( ?\(.*\))?:?", label[1]):
        return True
    if label and (statistic := _statistic(label[1])):
        # Max may be a person and Average a grade, so their numbers must bear the label out.
        return label[0].kind is not Kind.TEXT or all_are(statistic, 0.01, 0.05)
    set_apart = bool(lines[row] > lines[row - 1] + 1)
    if sum(column.values[row] != 0 for column in filled) < 2 or above < (4 if label else 5) - set_apart:
        return False
    return all_are(pl.Series.sum, _ROUNDED if label else 1e-9) or (
        set_apart and all_are(pl.Series.mean, _ROUNDED)
    )


def _subtotals(columns: Sequence[Column], numeric: Sequence[Column]) -> Mask:
    """Rows anywhere that are called a total and do add up the group above, the group below, or all."""
    called = np.zeros(len(columns[0].values), np.bool_)
    for column in [column for column in columns if column.kind is Kind.TEXT][:2]:
        called |= column.values.str.contains(rf"(?i)(^| ){_TOTAL}($| )").fill_null(False).to_numpy()
    rows = np.flatnonzero(called)
    if not (numeric and 0 < len(rows) <= _MOST_SUBTOTALS):
        return np.zeros_like(called)
    bounds = np.concatenate([[0], rows, [len(called)]])
    parts = np.append(0, np.cumsum(~called))[bounds]
    agree = np.array([np.diff(parts)[:-1], np.diff(parts)[1:], np.full(len(rows), parts[-1])]) > 1
    for column in numeric:
        values = column.values.to_numpy()
        running = np.append(0, np.nancumsum(np.where(called, 0, values)))[bounds]
        sums = np.array([np.diff(running)[:-1], np.diff(running)[1:], np.full(len(rows), running[-1])])
        agree &= np.isnan(values[rows]) | np.isclose(values[rows], sums, _ROUNDED, 0)
    called[rows] = agree.any(axis=0)
    return called

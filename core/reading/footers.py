"""Lines among and below the rows that are not data: blanks, comments, notes and totals."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from core.arrays import Floats
from core.options import as_text
from core.reading.body import Body
from core.reading.records import Record
from core.table import Column, Kind

_TAIL_ROWS = 100
_SUMMARY_ROWS = 12
_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt"
    r"|合计|总计|總計|合計|итого|всего)( ?\(.*\))?:?"
)
_STATISTICS: dict[str, Callable[[Floats], object]] = {
    r"mean|average|avg|moyenne|mittelwert|media|média|平均值?|均值": np.mean,
    r"median|中位数": np.median,
    r"min(imum)?|最小值": np.min,
    r"max(imum)?|最大值": np.max,
    r"sd|st(d|dev|\.? ?dev|andard deviation)|标准差": lambda values: np.std(values, ddof=1),
    r"count|n|rows": len,
}


def without_prose(body: Body, valued: set[int]) -> tuple[Body, list[int]]:
    """Drops blank rows and comments, and gives the lines of the footer that it cuts off."""
    cells = body.cells
    if all(column.null_count() for column in cells):
        body = body.keep(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series() | body.too_long)
    first = body.cells.to_series(0)
    if first.dtype == pl.String and first.str.starts_with("#").any():
        marked = np.flatnonzero(first.str.contains(r"^#($|[^A-Z]|[A-Z][a-z])").fill_null(False).to_numpy())
        rows = body.cells[marked].iter_rows()
        comments = [i for i, row in zip(marked, rows, strict=True) if 0 in valued or not _record(row).values]
        body = body.keep(pl.repeat(True, len(first), eager=True).scatter(np.array(comments, int), False))
    end = rows_in_all = len(body.lines)
    while (
        valued
        and end > max(rows_in_all - _TAIL_ROWS, 1)
        and _is_note(_record(body.cells.row(end - 1)), valued)
    ):
        end -= 1
    return body.head(end), body.lines[end:].tolist()


def summary_rows(columns: Sequence[Column]) -> int:
    """How many of the last rows are totals, means and the like of the rows above them."""
    rows = len(columns[0].values)
    numeric = [column for column in columns if column.kind is Kind.NUMBER]
    for first in range(max(rows - _SUMMARY_ROWS, 2), rows):
        if all(_summarises(row, first, columns, numeric) for row in reversed(range(first, rows))):
            return rows - first
    return 0


def _record(row: tuple[object, ...]) -> Record:
    return Record(0, 0, [as_text(cell) for cell in row])


def _is_note(record: Record, valued: set[int]) -> bool:
    values, words = len(record.values & valued), len(record.words & valued)
    if values:  # such as `Exported,2024-01-31` under a wider table
        return 0 in record.words & valued and record.filled == 2 < len(record.cells)
    return (bool(record.words) and (words > 0 or record.filled <= 2)) or all(
        re.fullmatch(r"[-=_*]*", cell) for cell in record.cells
    )


def _summarises(row: int, above: int, columns: Sequence[Column], numeric: Sequence[Column]) -> bool:
    labelled = next((column for column in columns if _has_word(column, row)), None)
    filled = [column for column in numeric if column.values[row] is not None]
    if labelled is None:
        enough_to_tell = row == above >= 5 and len(filled) > 1
        return enough_to_tell and all(_is_sum(column, row, above) for column in filled)
    label = labelled.cell(row)
    named = (
        rule for pattern, rule in _STATISTICS.items() if re.fullmatch(f"({pattern})[.:]?", label.lower())
    )
    statistic = next(named, None)
    if not (statistic or _TOTAL.fullmatch(label.lower())) or (labelled.cells.head(above) == label).any():
        return False
    if statistic is None or labelled.kind is not Kind.TEXT:
        return True
    # Max may be a person and Average a grade, so their numbers must bear the label out.
    for column in filled:
        values = column.values.head(above).drop_nulls().to_numpy()
        if len(values) > 1 and not np.isclose(
            column.values[row], np.asarray(statistic(values)), 0.01, 0.05 * values.std()
        ):
            return False
    return True


def _has_word(column: Column, row: int) -> bool:
    return bool(column.cells.dtype == pl.String and _record((column.cells[row],)).words)


def _is_sum(column: Column, row: int, above: int) -> bool:
    value, total = column.values[row], float(column.values.head(above).sum())
    return bool(value != 0 and abs(value - total) <= 1e-9 * abs(total))

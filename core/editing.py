"""Points added, moved and removed. Each edit gives a new table, and never touches the file."""

from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.table import Column, Table


def moved(table: Table, row: int, values: dict[str, float]) -> Table:
    def edit(column: Column) -> Column:
        if column.name not in values:
            return column
        value, cells = values[column.name], column.cells.clone()
        cells.scatter(row, value if cells.dtype.is_float() else repr(value))
        return replace(column, values=column.values.clone().scatter(row, value), cells=cells)

    return replace(table, columns=tuple(map(edit, table.columns)), origins=_origins(table))


def added(table: Table, values: dict[str, float]) -> Table:
    """The new row is the last, is on line 0, and has no value in the other columns."""
    columns = (
        replace(
            column, values=column.values.extend_constant(None, 1), cells=column.cells.extend_constant(None, 1)
        )
        for column in table.columns
    )
    return moved(
        replace(
            table,
            columns=tuple(columns),
            lines=np.append(table.lines, 0),
            origins=np.append(_origins(table), -1),
        ),
        table.rows,
        values,
    )


def removed(table: Table, row: int) -> Table:
    kept = np.arange(table.rows) != row
    columns = (
        replace(column, values=column.values.filter(kept), cells=column.cells.filter(kept))
        for column in table.columns
    )
    return replace(table, columns=tuple(columns), lines=table.lines[kept], origins=_origins(table)[kept])


def _origins(table: Table) -> Ints:
    return np.arange(table.rows) if table.origins is None else table.origins

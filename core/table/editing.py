"""Points added, moved and removed. Each edit gives a new table, and never touches the file."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.support.arrays import Ints
from core.support.messages import Message
from core.support.progress import Progress
from core.table import Column, Edit, Kind, Table


def with_edit(edits: tuple[Edit, ...], edit: Edit) -> tuple[Edit, ...]:
    """The edits with one more. Of a drag, only the end is kept."""
    last = edits[-1] if edits else None
    dragged = (
        last and last.row == edit.row and last.values and last.values.keys() == (edit.values or {}).keys()
    )
    return (*(edits[:-1] if dragged else edits), edit)


def with_edits(table: Table, edits: tuple[Edit, ...], progress: Progress) -> Table:
    """The table as it was read, with these edits in place of its own. Raises InputError."""
    if edits == table.edits:
        return table
    unedited, done = table.unedited or table, len(table.edits)
    if done and done <= len(edits) and with_edit(table.edits, edits[done - 1]) == edits[:done]:
        done -= 1  # the last point has been dragged on
    elif edits[:done] != table.edits:
        table, done = unedited, 0
    for index in range(done, len(edits)):
        progress.report(Message("Editing the points"), index / len(edits))
        table = _edited(table, edits[index])
    return replace(table, edits=edits, unedited=unedited) if edits else unedited


def _edited(table: Table, edit: Edit) -> Table:
    numeric = {column.key for column in table.columns if column.kind is Kind.NUMBER}
    if edit.values is None and 0 <= edit.row < table.rows > 1:
        return _without(table, edit.row)
    if edit.values is not None and 0 <= edit.row <= table.rows and numeric.issuperset(edit.values):
        return _moved(table if edit.row < table.rows else _extended(table), edit.row, edit.values)
    raise InputError(Message("An edited point does not fit the rows and columns of {}.", table.source.label))


def _moved(table: Table, row: int, values: Mapping[str, float]) -> Table:
    def edit(column: Column) -> Column:
        if column.key not in values:
            return column
        value, cells = values[column.key], column.cells.clone()
        cells.scatter(row, value if cells.dtype.is_float() else repr(value))
        return replace(column, values=column.values.clone().scatter(row, value), cells=cells)

    return replace(table, columns=tuple(map(edit, table.columns)), origins=_origins(table))


def _extended(table: Table) -> Table:
    """The new row is the last, is on line 0, and has no values."""
    columns = (
        replace(
            column, values=column.values.extend_constant(None, 1), cells=column.cells.extend_constant(None, 1)
        )
        for column in table.columns
    )
    lines, origins = np.append(table.lines, 0), np.append(_origins(table), -1)
    return replace(table, columns=tuple(columns), lines=lines, origins=origins)


def _without(table: Table, row: int) -> Table:
    kept = np.arange(table.rows) != row
    columns = (column.of_rows(kept) for column in table.columns)
    return replace(table, columns=tuple(columns), lines=table.lines[kept], origins=_origins(table)[kept])


def _origins(table: Table) -> Ints:
    return np.arange(table.rows) if table.origins is None else table.origins

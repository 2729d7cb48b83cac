"""A file's rows with their predictions, as the contents of a table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from core.exports.tabulation import prediction_headings, prediction_row
from core.model.classes import Classes
from core.model.design import Rows
from core.prediction import Prediction
from core.support.arrays import Floats
from core.support.language import tr
from core.support.wording import MISSING
from core.table import Table
from gui.widgets.text_table import Contents

if TYPE_CHECKING:
    import polars as pl


def prediction_contents(
    table: Table, prediction: Prediction, own: Callable[[Rows], Floats], classes: Classes | None
) -> Contents:
    """`own` gives the run's predictions, which are computed only for the rows that are asked for."""
    headings = prediction_headings()
    if classes:  # which have no interval for a new y, so the likelier class takes its place
        headings[2:4] = tr("Class"), tr("Exact class")
    first = len(headings)

    def cell(row: int, column: int) -> str:
        if column >= first:
            return table.columns[column - first].cell(row)
        if classes and column in (2, 3):
            chance = own(prediction.rows[row : row + 1]) if column == 2 else prediction.value[row : row + 1]
            return classes.likelier(chance)[0] or MISSING
        value = float("nan") if column else own(prediction.rows[row : row + 1])[0]
        return prediction_row(prediction, row, value)[column]

    def whole_column(index: int) -> "tuple[pl.Series, pl.Series]":
        from core.exports.clipboard import from_predictions  # polars is slow to import

        if index >= first:
            return table.columns[index - first].values, table.columns[index - first].text
        if classes and index in (2, 3):
            return (
                likelier := classes.likelier(own(prediction.rows) if index == 2 else prediction.value)
            ), likelier
        return from_predictions(prediction, lambda: own(prediction.rows), index)

    return Contents(
        [*headings, *(column.name for column in table.columns)],
        table.rows,
        cell,
        row_heading=table.line_text,
        tone=lambda row, _: "caution" if prediction.extrapolated[row] else None,
        whole_column=whole_column,
    )

"""A table as cells to paste into a spreadsheet."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from core.exports.tables import as_spreadsheet_text
from core.exports.tabulation import place_names
from core.prediction import Prediction
from core.support.arrays import Floats, Ints
from core.support.wording import MISSING


def from_texts(texts: Sequence[str], is_text: bool) -> tuple[pl.Series, pl.Series]:
    """A column as it is shown, turned into values to sort by and cells that a spreadsheet reads."""
    shown = pl.Series(texts, dtype=pl.String)
    if is_text:
        return shown, shown
    cells = shown.str.replace_many({"−": "-", ",": ""}).replace(MISSING, None)
    return cells.str.strip_chars_start("< ").cast(pl.Float64, strict=False), cells


def from_predictions(
    prediction: Prediction, own: Callable[[], Floats], index: int
) -> tuple[pl.Series, pl.Series]:
    """One of the columns that `prediction_row` shows, for every row."""
    value, numbers = prediction.value, (prediction.value, *prediction.ends)
    if index <= len(numbers):
        values = pl.Series(numbers[index - 1] if index else own()).fill_nan(None)
    else:
        values = pl.Series(place_names()).gather(np.where(np.isnan(value), 2, prediction.extrapolated))
    return values, values


def as_cells(headings: Sequence[str], columns: Sequence[pl.Series], order: Ints | None) -> str:
    """Tab-separated lines under their headings, with the rows in that order."""
    rows = pl.DataFrame(
        {
            str(j): column.fill_nan(None) if column.dtype.is_float() else column
            for j, column in enumerate(columns)
        }
    )
    header = pl.DataFrame({str(j): [heading] for j, heading in enumerate(headings)})
    frame = pl.concat([header, (rows if order is None else rows[order]).cast(pl.String)])
    return frame.select(as_spreadsheet_text(pl.all())).write_csv(include_header=False, separator="\t")

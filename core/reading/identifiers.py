"""Columns that name their rows, or stand in the margin, and so measure nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from core.reading.naming import is_unnamed
from core.table import Column, Kind

_ID = re.compile(r"(?i:(^|[\W_])[pu]?id([\W_]?(no\.?|number))?)$|[a-z]I[dD]$|(编号|学号|工号)$")
# Such a name may also be a measurement's, as that of a price index is.
_COUNTER = re.compile(
    r"(?i)((s|sl|sr|serial|row|obs)[\W_]*)?(no|nr|num|number)\.?|index|idx|rows?|obs|#|序号"
)
_NUMBERED = re.compile(r"(?i)[\W_](no|nr|code)\.?\s*$")


def with_identifiers_marked(columns: Sequence[Column], has_header: bool) -> list[Column]:
    def is_incidental(column: Column) -> bool:
        if column.given_type:
            return column.given_type == "id"
        if not is_unnamed(column):
            is_code = column.cells.dtype == pl.String and _are_codes(column.cells.head(1_000))
            return column.kind is Kind.NUMBER and (is_code or _is_identifier(column.file_name, column.values))
        is_row_name = has_header and column is not columns[-1] and _are_distinct_and_whole(column)
        return is_row_name or 2 * column.values.count() < len(column.values)

    return [replace(column, incidental=True) if is_incidental(column) else column for column in columns]


def is_id_name(name: str) -> bool:
    return bool(_ID.search(name.strip()))


def _are_distinct_and_whole(column: Column) -> bool:
    values = column.values
    if column.kind is not Kind.NUMBER or not (values % 1 == 0).all():
        return False
    return (values.is_sorted() and (values.diff() != 0).all()) or values.n_unique() == len(values)


def _are_codes(cells: pl.Series) -> bool:
    """Such as postcodes, which have one length and keep their leading zeros."""
    if not (cells.str.starts_with("0").any() and cells.str.contains("^[0-9]{5,}$").all()):
        return False
    return cells.str.len_bytes().drop_nulls().n_unique() == 1


def _is_identifier(name: str, values: pl.Series) -> bool:
    """Whether these are whole numbers under an ID's name, or a count of the rows under a counter's."""
    is_id, is_counter, is_numbered = (
        is_id_name(name),
        _COUNTER.fullmatch(name.strip()),
        _NUMBERED.search(name),
    )
    if not ((is_id or is_counter or is_numbered) and values.dtype.is_float() and (values % 1 == 0).all()):
        return False
    # A counter may have gaps, where rows were deleted, and be out of order, where they were sorted.
    known = values.drop_nulls().sort()
    if is_numbered and not (is_id or is_counter):  # a measurement would be round, or vary in length
        lengths = {len(f"{end:.0f}") for end in known.gather([0, -1])}
        is_code = len(lengths) == 1 and min(lengths) > 3 and (known % 10 != 0).any()
        return is_code and len(known) > 7 and known.is_unique().all()
    return is_id or (known.is_unique().all() and known.diff().median() == 1)

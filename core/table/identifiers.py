"""Columns of numbers that name their rows, and so measure nothing."""

import re

import polars as pl

_ID = re.compile(r"(?i:(^|[\W_])[pu]?id([\W_]?(no\.?|number))?)$|[a-z]I[dD]$|(编号|学号|工号)$")
# Such a name may also be a measurement's, as that of a price index is.
_COUNTER = re.compile(
    r"(?i)((s|sl|sr|serial|row|obs)[\W_]*)?(no|nr|num|number)\.?|index|idx|rows?|obs|#|序号"
)


def is_identifier(name: str, values: pl.Series) -> bool:
    """Whether these are whole numbers under an ID's name, or a count of the rows under a counter's."""
    is_id, is_counter = _ID.search(name.strip()), _COUNTER.fullmatch(name.strip())
    if not ((is_id or is_counter) and values.dtype.is_float() and (values % 1 == 0).all()):
        return False
    # A counter may have gaps, where rows were deleted, and be out of order, where they were sorted.
    known = values.drop_nulls().sort()
    return bool(is_id) or (known.is_unique().all() and known.diff().median() == 1)

"""Columns of any polars type, to the numbers and text that `Typed` holds."""

from collections.abc import Sequence

import polars as pl

from core.errors import InputError
from core.reading.formats.contents import Typed
from core.support.messages import Message, Text

_EXACT = 2**53
_LONGEST_HOURS = 1000  # that is read as a time


def as_typed(names: list[str], columns: Sequence[pl.Series], form: Text) -> Typed:
    """Columns of the types Categorical and Enum are the categories."""
    if not columns or not len(columns[0]):
        raise InputError(Message("it has no rows of data."))
    return Typed(
        names,
        pl.DataFrame({str(j): _plain(column) for j, column in enumerate(columns)}),
        frozenset(j for j, column in enumerate(columns) if column.dtype in (pl.Categorical, pl.Enum)),
        form,
    )


def _plain(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if kind.is_integer() or (isinstance(kind, pl.Decimal) and not kind.scale):
        whole = column.cast(pl.Int64, strict=False)
        is_exact = whole.is_between(-_EXACT, _EXACT).sum() == column.count()
        return whole.cast(pl.Float64) if is_exact else column.cast(pl.String)
    if kind.is_numeric() or kind == pl.Null:
        # By way of text, the float32 nearest to 0.1 becomes 0.1 and not 0.10000000149.
        numbers = column if kind == pl.Float64 else column.cast(pl.String).cast(pl.Float64)
        return numbers.set(~numbers.is_finite(), None)
    if isinstance(kind, pl.Datetime):
        moments = column.dt.convert_time_zone("UTC") if kind.time_zone else column
        return moments.dt.to_string("%Y-%m-%d %H:%M:%S%.fZ" if kind.time_zone else "%Y-%m-%d %H:%M:%S%.f")
    if kind == pl.Time:
        return column.dt.to_string("%H:%M:%S%.f")
    if kind == pl.Duration:
        return _durations(column)
    return column.cast(pl.String).replace("", None)


def _durations(column: pl.Series) -> pl.Series:
    """Such as 30:00:01.5. If one is negative or too long for that, the hours that times are read as."""
    hours = column.dt.total_hours(fractional=True)
    if not hours.is_between(0, _LONGEST_HOURS, closed="left").all():
        return hours
    rest = (column.dt.total_nanoseconds() % (3600 * 10**9)).cast(pl.Time)
    return column.dt.total_hours().cast(pl.String) + rest.dt.to_string(":%M:%S%.f")

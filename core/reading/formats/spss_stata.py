"""The data files of SPSS and Stata, by pyreadstat."""

import io
import re
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import Literal

import polars as pl
import pyreadstat

from core.reading.formats.contents import Typed
from core.reading.formats.frames import as_typed
from core.reading.formats.refusals import check_shape, damaged, refusing_damage
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_SPSS_EPOCH, _STATA_EPOCH = datetime(1582, 10, 14), datetime(1960, 1, 1)
_MONTHS_IN = {"%tm": 1, "%tq": 3, "%th": 6}


def read_labelled(data: bytes, program: Literal["SPSS", "Stata"], progress: Progress) -> Typed:
    progress.report(Message("Reading the columns"))
    # Its own dates lose whole days from durations, and it leaves months and quarters as counts.
    read = partial(
        pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta,
        output_format="dict",
        disable_datetime_conversion=True,
    )
    with refusing_damage(program):
        _, about = read(io.BytesIO(data), metadataonly=True)
        kinds = about.readstat_variable_types
        row_bytes = sum(64 + about.variable_storage_width[name] for name in kinds)
        rows = about.number_rows
        if not rows and program == "SPSS":  # some programs write no count
            first, _ = read(io.BytesIO(data), usecols=list(kinds)[:1], row_limit=limits.ROWS + 1)
            rows = max(map(len, first.values()))
        # A cell takes a byte at least, except in a .zsav.
        if (rows or 0) * len(kinds) > len(data) and not data.startswith(b"$FL3"):
            raise damaged(program, Message("it is too short for the rows that it declares"))
        check_shape(rows or 0, len(kinds))
        require((rows or 0) * row_bytes)
        values, about = read(io.BytesIO(data))
        columns: list[pl.Series] = []
        for name, kind in kinds.items():
            progress.report(Message("Reading the columns"), len(columns) / len(kinds))
            column = pl.Series("", values.pop(name), pl.String if kind == "string" else pl.Float64)
            column = column.replace("", None) if kind == "string" else column.fill_nan(None)
            if (labelled := _labelled(column, about.variable_value_labels.get(name, {}))) is not None:
                column = labelled
            elif kind != "string":
                column = _dated(column, about.original_variable_types[name] or "")
            columns.append(column.cast(pl.Float32) if kind == "float" and column.dtype.is_float() else column)
        return as_typed(list(kinds), columns, program)


def _labelled(column: pl.Series, labels: Mapping[float, str]) -> pl.Series | None:
    """The labels, if every value has one. A scale that is labelled only at its ends stays a number."""
    values = column.drop_nulls().unique().to_list() if labels else []
    if not values or not all(labels.get(value) for value in values):
        return None
    shown = [labels[value] for value in values]
    return column.replace_strict(values, shown, return_dtype=pl.Enum(sorted(set(shown))))


def _dated(numbers: pl.Series, shown_as: str) -> pl.Series:
    """The dates or durations that the numbers stand for under their display format, or else the numbers."""

    def lasting(seconds: float) -> pl.Series:
        # A double holds the seconds since 1582 only to a few microseconds.
        return (numbers * (1000 * seconds)).round().cast(pl.Int64, strict=False).cast(pl.Duration("ms"))

    def since(epoch: datetime, seconds: float) -> pl.Series:
        return lasting(seconds) + pl.Series([epoch], dtype=pl.Datetime("ms"))

    shown_as = shown_as.replace("%-", "%")
    if re.match(r"DATETIME|YMDHMS", shown_as):
        return since(_SPSS_EPOCH, 1)
    if re.match(r"[AEJS]?DATE|QYR|MOYR|WKYR", shown_as):
        return since(_SPSS_EPOCH, 1).dt.date()
    if re.match(r"[DM]?TIME", shown_as):
        return lasting(1)
    if re.match(r"%t[cC]", shown_as):
        is_clock = re.match(r"%t[cC][Hh][^DNYdny]*$", shown_as) and (numbers < 86_400_000).all()
        return lasting(0.001) if is_clock else since(_STATA_EPOCH, 0.001)
    if re.match(r"%t?d", shown_as):
        return since(_STATA_EPOCH, 86_400).dt.date()
    whole = pl.lit(numbers).cast(pl.Int32, strict=False)
    if step := _MONTHS_IN.get(shown_as[:3]):
        dates = pl.date(1960 + whole * step // 12, whole * step % 12 + 1, 1)
    elif shown_as.startswith("%tw"):  # Stata's years have 52 weeks
        dates = pl.date(1960 + whole // 52, 1, 1) + pl.duration(weeks=whole % 52)
    else:
        return numbers
    return pl.select(dates).to_series()

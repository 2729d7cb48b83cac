"""Cells to typed, named columns. A column's type follows from all of its rows."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import cast

import polars as pl

from core.errors import Fix
from core.reading.dates import are_dotted_months, read_dates, read_times
from core.reading.layout import Layout
from core.reading.numbers import MISSING_CODES, Numerals
from core.schema import ColumnType
from core.settings import OPTIONS, DateOrder, DecimalMark, Reading
from core.support import limits
from core.support.messages import Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import quoted
from core.table import Column, Kind, Question, as_strings
from core.table.identifiers import is_identifier

_MAY_BEGIN: dict[tuple[str, ...], str] = {
    ("day-first", "month-first"): phrase(
        "{} in {} may begin with the day or with the month, and no date in the column tells which."
    ),
    ("day-first", "year-first"): phrase(
        "{} in {} may begin with the day or with the year, and no date in the column tells which."
    ),
    ("month-first", "year-first"): phrase(
        "{} in {} may begin with the month or with the year, and no date in the column tells which."
    ),
    ("day-first", "month-first", "year-first"): phrase(
        "{} in {} may begin with the day, the month or the year, and no date in the column tells which."
    ),
}


def make_columns(
    cells: pl.DataFrame, layout: Layout, options: Reading, progress: Progress, types: Mapping[str, ColumnType]
) -> tuple[list[Column], bool]:
    """The columns, and whether any has decimal commas. `types` holds those that are already chosen."""
    raw = cells.get_columns()
    while len(raw) > 1 and not raw[-1].count() and not layout.names[len(raw) - 1]:
        raw.pop()
    known = [_without_codes(series, options.missing) for series in raw]
    numerals: dict[int, Numerals] = {}
    for j, series in enumerate(known):
        progress.report(Message("Reading the numbers"), j / len(known))
        if series.dtype == pl.String and _outnumber_words(int(series.str.contains(r"\d").sum()), series):
            numerals[j] = Numerals.of(series, options.decimal)
    marks = {j: options.decimal or one.mark(layout.separator) for j, one in numerals.items()}
    proven = {mark for mark in marks.values() if mark}
    if any(series.dtype == pl.Float64 and (series % 1 != 0).any() for series in known if numerals):
        proven.add("point")

    totals = cells.select(pl.col(pl.Float64).sum())  # all at once, to find any inf or NaN quickly
    finite = {total.name for total in totals if math.isfinite(total[0])}
    columns = []
    for j, (key, series) in enumerate(zip(_distinct(layout.names[: len(raw)]), known, strict=True)):
        progress.report(Message("Working out each column's type"), j / len(known))
        name = key if layout.names[j] else shown_name(key, j + 1)
        column = untyped = Column(key, name, Kind.TEXT, series, raw[j], j + 1)
        if series.dtype == pl.Float64:
            column = replace(column, kind=Kind.NUMBER, convention="point")
        if j in numerals and _outnumber_words(numerals[j].count, series) and not are_dotted_months(series):
            column, marks[j] = _as_numbers(column, numerals[j], marks[j], proven, layout.separator)
        elif j in numerals:
            column, marks[j] = _as_dates_or_times(column, options.dates), None
        if key in types and (column.type != types[key] or column.question):
            column = _as_type(untyped, types[key], options)
        if column.kind is Kind.NUMBER and (options.missing or series.name not in finite):
            column = replace(column, values=_finite(column.values, options.missing))
        if not layout.names[j] or re.fullmatch(r"Unnamed: \d+(\.\d+)?", key):
            is_counter = layout.header_line is not None and j < len(raw) - 1 and _counts_rows(column)
            column = replace(column, incidental=is_counter or 2 * column.values.count() < len(series))
        elif column.kind is Kind.NUMBER and is_identifier(key, column.values):
            column = replace(column, incidental=True)
        columns.append(column)
    return columns, "comma" in marks.values()


@lru_cache(2 * limits.TERMS)  # only one value changes at a time
def typed_column(name: str, text: str, options: Reading) -> Column:
    """One typed value, read as a cell would be. No other cell is there to settle 1,234."""
    cells = pl.DataFrame({"0": [text.strip()]})
    layout = Layout("\t", [name], 0, 1, set(), set(), set())
    return make_columns(cells, layout, replace(options, missing=()), Progress(), {})[0][0]


def shown_name(key: str, position: int) -> Text:
    return Message("column {}", position) if key == _unnamed(position - 1) else key


def _unnamed(j: int) -> str:
    return phrase("column {}").format(j + 1)


def _distinct(names: list[str]) -> list[str]:
    names = [name.replace("\r\n", "\n") for name in names]
    taken, seen, distinct = set(names), Counter[str](), []
    for j, given in enumerate(names):
        name = base = given or _unnamed(j)
        seen[base] += 1
        while name in taken and not (name == given and seen[base] == 1):
            seen[base] = max(seen[base], 2)
            name = f"{base} ({seen[base]})"
            seen[base] += name in taken
        taken.add(name)
        distinct.append(name)
    return distinct


def _without_codes(series: pl.Series, codes: tuple[str, ...]) -> pl.Series:
    if series.dtype != pl.String or not codes:
        return series
    return series.replace([code.strip() for code in dict.fromkeys(codes)], None)


def _outnumber_words(values: int, cells: pl.Series) -> bool:
    """A column of values may hold any number of missing codes, but fewer stray words than values."""
    if not values or 2 * values >= cells.count():
        return values > 0
    return 2 * values >= cells.count() - cells.str.to_lowercase().is_in(list(MISSING_CODES)).sum()


def _as_numbers(
    column: Column, numerals: Numerals, mark: DecimalMark | None, proven: set[DecimalMark], separator: str
) -> tuple[Column, DecimalMark | None]:
    if not mark and (example := numerals.two_way_example):
        mark, doubtful = _settle(numerals, example, proven, separator)
        about = Message("{} in {}", quoted(example), quoted(column.title))
        as_decimal, as_thousands = example.replace(",", "."), re.sub("[.,]", "", example)
        if mark is None:
            question = Question(
                Message(
                    "{} may mean {} or {}, and nothing in the file tells which.",
                    about,
                    as_decimal,
                    as_thousands,
                ),
                (
                    Fix(Message("Decimal point"), {"decimal": "point"}),
                    Fix(Message("Decimal comma"), {"decimal": "comma"}),
                ),
            )
            column = replace(column, question=question)
        elif doubtful:
            note = (
                Message(
                    "{} is read as a decimal. If it means {}, set the decimal mark to comma.",
                    about,
                    as_thousands,
                )
                if mark == "point"
                else Message(
                    "{} is read as a decimal. If it means {}, set the decimal mark to point.",
                    about,
                    as_thousands,
                )
            )
            column = replace(column, note=note)
    convention = mark or "point"
    return replace(column, kind=Kind.NUMBER, values=numerals.read(convention), convention=convention), mark


def _as_type(column: Column, chosen: ColumnType, options: Reading) -> Column:
    """The column read as that type, whatever its cells suggest. An option overrides the convention."""
    kind, text, convention = Kind(chosen.kind), as_strings(column.values), chosen.convention
    values: pl.Series | None = text
    if kind is Kind.NUMBER:
        convention = options.decimal or ("comma" if convention == "comma" else "point")
        values = Numerals.of(text, convention).read(convention)
    elif kind is Kind.DATE:
        convention = options.dates or cast(DateOrder | None, convention)
        dates = read_dates(text, convention)
        values = dates.days if dates else None
    elif kind is Kind.TIME:
        values = read_times(text)
    if values is None:
        values = pl.repeat(None, len(text), dtype=pl.Float64, eager=True)
    return replace(column, kind=kind, values=values, convention=convention)


def _settle(
    numerals: Numerals, example: str, proven: set[DecimalMark], separator: str
) -> tuple[DecimalMark | None, bool]:
    """The mark for a column whose every cell reads both ways, like 1,234, and whether doubt remains."""
    written: DecimalMark = "point" if "." in example else "comma"
    if written == "point" and numerals.is_money_with_points_for_thousands and not proven:
        return None, False
    if separator == "," and written == "point" and not ("comma" in proven and numerals.hints_at_thousands):
        return "point", "comma" in proven  # unquoted, so written by another hand than the decimal commas
    if len(proven) == 1:
        return next(iter(proven)), False
    if proven:
        return None, False
    if separator == ",":
        return "point", False
    if numerals.hints_at_thousands or (written == "comma" and separator != ";"):
        return None, False
    return written, separator == ";"


def _as_dates_or_times(column: Column, order: DateOrder | None) -> Column:
    dates = read_dates(column.values, order)
    if dates and _outnumber_words(dates.days.count(), column.values):
        question = None
        if dates.two_way_example:
            example, name = quoted(dates.two_way_example), quoted(column.title)
            question = Question(
                Message(_MAY_BEGIN[tuple(dates.orders)], example, name),
                tuple(Fix(OPTIONS["dates"].shown(order), {"dates": order}) for order in dates.orders),
            )
        order = next(iter(dates.orders), None)
        return replace(column, kind=Kind.DATE, values=dates.days, convention=order, question=question)
    hours = read_times(column.values)
    if hours is not None and _outnumber_words(hours.count(), column.values):
        return replace(column, kind=Kind.TIME, values=hours)
    return column


def _finite(values: pl.Series, codes: tuple[str, ...]) -> pl.Series:
    """Numeric codes match by value, so that -200 also finds -200,0."""
    texts = pl.Series([code.replace("−", "-").replace(",", ".").strip() for code in codes], dtype=pl.String)
    usable = values.is_finite()
    for code in texts.cast(pl.Float64, strict=False).drop_nulls():
        usable &= values != code
    return values if usable.all() else pl.select(pl.when(usable).then(values)).to_series()


def _counts_rows(column: Column) -> bool:
    values = column.values
    if column.kind is not Kind.NUMBER or not (values % 1 == 0).all():
        return False
    return (values.is_sorted() and (values.diff() != 0).all()) or values.n_unique() == len(values)

"""Cells to typed columns. A column's type follows from its cells, unless the user or a project gives it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import polars as pl

from core.reading.ambiguity import date_question, number_question, settle_mark
from core.reading.dates import may_be_in_digits, read_dates, read_times, spelled_out
from core.reading.gaps import are_codes, without_numbers, without_texts
from core.reading.layout import NumberType
from core.reading.numbers import Numerals
from core.schema import ColumnType
from core.settings import DateOrder, DecimalMark, Reading
from core.settings.options import as_text
from core.support import limits
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import quoted
from core.table import Column, Kind, as_strings

_Result = TypeVar("_Result")
_MANY_ROWS = 20_000
_EARLIEST_DAY = 1_000  # of a spreadsheet, in 1902; smaller numbers are measurements
_SPREADSHEET_EPOCH = 25_569  # 1970-01-01 as a spreadsheet counts days


def with_types(
    columns: Sequence[Column],
    options: Reading,
    progress: Progress,
    separator: str,
    bare: Mapping[int, NumberType],
    saved: Mapping[str, ColumnType],
) -> list[Column]:
    """`bare` are the columns that begin with bare numbers. `saved` holds types by the names in the file."""
    untyped = [replace(column, values=without_texts(column.cells, options.missing)) for column in columns]
    typed = _with_bare_numbers(untyped, bare)

    def numerals_of(j: int) -> Numerals | None:
        progress.report(Message("Reading the numbers"), j / len(typed))
        values = typed[j].values
        has_digits = typed[j].kind is Kind.TEXT and any(
            part.str.contains("[0-9０-９]").any() for part in (values.head(100), values)
        )
        return Numerals.of(values) if has_digits else None

    numerals = {j: one for j, one in enumerate(_for_each(numerals_of, typed)) if one}
    marks = {j: one.proven_mark(options.decimal) for j, one in numerals.items() if one.are_numbers}
    proven = {mark for mark in marks.values() if mark}
    if marks and any((one.values.head(1_000) % 1 != 0).any() for one in typed if one.kind is Kind.NUMBER):
        proven.add("point")

    def with_type(j: int) -> Column:
        progress.report(Message("Working out each column's type"), j / len(typed))
        column, wanted = typed[j], saved.get(typed[j].file_name)
        if column.given_type == "category":
            return as_type(untyped[j], ColumnType(Kind.TEXT.value), options)
        if column.given_type == "date":
            return _as_any_date(untyped[j], options)
        if column.given_type != "number" and (dated := _from_digits(column, options)):
            column = dated
        elif j in marks or (j in numerals and column.given_type == "number"):
            others = proven - {marks.get(j)} if list(marks.values()).count(marks.get(j)) == 1 else proven
            column = _as_numbers(column, numerals[j], marks.get(j), others, separator)
        elif j in numerals:
            column = _as_dates_or_times(column, options)
        if column.given_type == "number":
            wanted = None if column.kind is Kind.NUMBER else ColumnType(Kind.NUMBER.value)
        if wanted and (column.type != wanted or column.question):
            column = as_type(untyped[j], wanted, options)
        return _without_gaps(column, options)

    return _for_each(with_type, typed)


def _for_each(work: Callable[[int], _Result], columns: Sequence[Column]) -> list[_Result]:
    if len(columns[0].cells) < _MANY_ROWS:
        return list(map(work, range(len(columns))))
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:  # polars lets go of the GIL
        return list(pool.map(work, range(len(columns))))


@lru_cache(2 * limits.TERMS)  # only one value changes at a time
def typed_column(name: str, text: str, options: Reading) -> Column:
    """One typed value, read as a cell would be. No other cell is there to settle 1,234."""
    cells = pl.Series([text.strip()])
    column = Column(name, name, Kind.TEXT, cells, cells, 1, name)
    is_bare = (
        re.fullmatch(r"-?[0-9]{1,3}(\.([0-9]{1,2}|[0-9]{4,15}))?", cells[0]) and options.decimal != "comma"
    )
    if is_bare and not options.types:  # it has one reading, and a model may ask for thousands of them
        return replace(column, kind=Kind.NUMBER, values=cells.cast(pl.Float64))
    return with_types([column], replace(options, missing=()), Progress(), "\t", {}, {})[0]


def as_type(column: Column, wanted: ColumnType, options: Reading) -> Column:
    """The column read as that type, whatever its cells suggest. An option overrides the convention."""
    text = without_texts(as_strings(column.cells), options.missing)
    column = replace(column, kind=Kind.TEXT, values=text, convention=None, question=None, note="")
    kind, values = Kind(wanted.kind), None
    if kind is Kind.TEXT:
        return column
    if kind is Kind.NUMBER:
        numerals = Numerals.of(text)
        mark: DecimalMark = "comma" if wanted.convention == "comma" else "point"
        mark = (options.decimal and numerals.proven_mark(options.decimal)) or mark
        return _without_gaps(
            replace(column, kind=kind, values=numerals.read(text, mark), convention=mark), options
        )
    if kind is Kind.DATE:
        order: DateOrder | None = None if wanted.convention in ("point", "comma") else wanted.convention
        if dated := _as_dates(column, replace(options, dates=options.dates or order), _plainly(text)):
            return dated
    else:
        values = read_times(text)
    nothing = pl.repeat(None, len(text), dtype=pl.Float64, eager=True)
    return replace(column, kind=kind, values=nothing if values is None else values)


def _with_bare_numbers(columns: Sequence[Column], bare: Mapping[int, NumberType]) -> list[Column]:
    """The columns that hold only bare numbers and gaps become numbers, all at once."""
    texts = {j: kind for j, kind in bare.items() if j < len(columns) and columns[j].values.dtype == pl.String}
    frame = pl.DataFrame([columns[j].values.alias(str(j)) for j in texts])
    parsed = frame.select(
        pl.col(str(j)).cast(kind, strict=False).cast(pl.Float64) for j, kind in texts.items()
    )
    numbers = {j: column.values for j, column in enumerate(columns) if column.values.dtype == pl.Float64}
    for j, text, values in zip(texts, frame, parsed, strict=True):
        if values.null_count() == text.null_count() or are_codes(text.filter(values.is_null())).all():
            numbers[j] = values
    return [
        replace(column, kind=Kind.NUMBER, values=numbers[j], convention="point") if j in numbers else column
        for j, column in enumerate(columns)
    ]


def _outnumber_words(values: pl.Series, cells: pl.Series) -> bool:
    """A column of values may hold any number of missing codes, but fewer stray words than values."""
    filled = cells.count()
    return values.count() > 0 and (
        2 * values.count() >= filled or 2 * values.count() >= filled - are_codes(cells).sum()
    )


def _without_gaps(column: Column, options: Reading) -> Column:
    if column.kind is not Kind.NUMBER or (not options.missing and math.isfinite(column.total)):
        return column
    return replace(column, values=without_numbers(column.values, options.missing))


def _as_numbers(
    column: Column, numerals: Numerals, mark: DecimalMark | None, others: set[DecimalMark], separator: str
) -> Column:
    """`others` are the decimal marks that the file's other columns prove."""
    if not column.given_type:
        column = replace(column, question=number_question(column, numerals, others))
    if numerals.unit and not numerals.is_symbol:
        note = Message(
            "{} is read as numbers, without the unit {}.", quoted(column.title), quoted(numerals.unit)
        )
        column = replace(column, note=note)
    if flag := next(iter(numerals.parts["flag"].drop_nulls()), None):
        note = Message(
            "In {}, flags after the numbers, such as {}, are ignored.", quoted(column.title), quoted(flag)
        )
        column = replace(column, note=note)
    if not mark and numerals.two_way_example:
        column, mark = settle_mark(column, numerals, others, separator)
    values = numerals.read(column.values, mark or "point")
    return replace(column, kind=Kind.NUMBER, values=values, convention=mark or "point")


def _from_digits(column: Column, options: Reading) -> Column | None:
    """The column as dates, if its numbers are such as 20240131."""
    first = [cell for cell in column.values.head(100).to_list() if cell is not None][:3]
    if not any(may_be_in_digits(as_text(cell)) for cell in first):
        return None
    text = as_strings(column.values) if column.cells.dtype != pl.String else column.cells
    dated = None if (cells := spelled_out(text)) is None else _as_dates(column, options, cells)
    return (
        dated
        if dated and dated.values.count() >= 0.95 * (text.count() - int(are_codes(text).sum()))
        else None
    )


def _as_dates(column: Column, options: Reading, cells: pl.Series) -> Column | None:
    if not (dates := read_dates(cells, options.dates, options.century)):
        return None
    return replace(
        column,
        kind=Kind.DATE,
        values=dates.days,
        convention=next(iter(dates.orders), None),
        century=next(iter(dates.centuries), None),
        question=date_question(column, dates),
    )


def _as_dates_or_times(column: Column, options: Reading) -> Column:
    if (dated := _as_dates(column, options, column.values)) and _outnumber_words(dated.values, column.values):
        return dated
    hours = read_times(column.values)
    if hours is not None and _outnumber_words(hours, column.values):
        return replace(column, kind=Kind.TIME, values=hours)
    return column


def _as_any_date(column: Column, options: Reading) -> Column:
    dated, timed = (as_type(column, ColumnType(kind.value), options) for kind in (Kind.DATE, Kind.TIME))
    return timed if timed.values.count() > dated.values.count() else dated


def _plainly(cells: pl.Series) -> pl.Series:
    """Cells that are known to be dates, spelled out: also years, a spreadsheet's days, and Unix seconds."""
    if (spelled := spelled_out(cells, is_certain=True)) is not None:
        return spelled
    text, number = pl.first(), pl.first().cast(pl.Float64, strict=False)
    seconds = pl.when(number < 100_000).then((number - _SPREADSHEET_EPOCH) * 86_400).otherwise(number)
    moment = pl.from_epoch(seconds.round().cast(pl.Int64, strict=False)).dt.strftime("%Y-%m-%d %H:%M:%S")
    plain = (
        pl.when(text.str.contains("^[12][0-9]{3}$"))
        .then(text + "-01")
        .when(number.is_between(_EARLIEST_DAY, 1e10))
    )
    return cells.to_frame().select(plain.then(moment).otherwise(text)).to_series()

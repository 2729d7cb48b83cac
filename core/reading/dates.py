"""Dates as days since 1970-01-01, and times as hours."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from core.settings import DateOrder

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_LONG_YEAR = "(?P<year>[12][0-9]{3})"
_SHORT_YEAR = "(?P<year>[0-9]{2})"
_YEAR = "(?P<year>[12][0-9]{3}|[0-9]{2})"
_DAY = "(?P<day>[0-9]{1,2})"
_MONTH = "(?P<month>[0-9]{1,2})"
_NAMED = rf"(?P<month>{_MONTH_NAME})\.?"
_SIGN = r"[^\x00-\x7f]{1,2}"  # 年, 月 or 日, whatever a wrong guess of code page has made of it
_CLOCK = (
    r"(?P<hour>[0-9]{1,3})[:.](?P<minute>[0-5][0-9])(?:[:.](?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)"
)
_TIME = rf"(?i)^{_CLOCK}$|^[0-5]?[0-9]:[0-5][0-9]\.[0-9]+$"
_BEFORE_CLOCK = r"([0-9][^0-9 ]{0,2}?)(?:[Tt]|,? +)[0-9]{1,3}[:.][0-9]{2}.*"


def _pattern(date: str) -> str:
    return f"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}$"


_DATES = [
    _pattern(rf"{_LONG_YEAR}(?:[-/.]|{_SIGN}) ?{_MONTH}(?:[-/.]|{_SIGN}) ?{_DAY}(?:\.|{_SIGN})?"),
    _pattern(rf"{_DAY}\.?[-/ ]?{_NAMED}[-/ ,]*{_YEAR}"),
    _pattern(rf"{_NAMED}[-/ ]{_DAY}[-/ ,]+{_YEAR}"),
    _pattern(rf"{_LONG_YEAR}(?:[-/m]|{_SIGN}){_MONTH}(?:{_SIGN})?"),
    _pattern(rf"{_LONG_YEAR}[- ]?q(?P<quarter>[1-4])"),
    _pattern(rf"{_MONTH}[-/]{_LONG_YEAR}"),
    _pattern(rf"{_NAMED}[-/ ]{_LONG_YEAR}"),
    _pattern(rf"{_DAY}\.?[- ]{_NAMED}"),
]
# Rivals for the same cells.
_ORDERS: dict[DateOrder, str] = {
    "day-first": _pattern(rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}"),
    "month-first": _pattern(rf"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}"),
    "year-first": _pattern(rf"{_SHORT_YEAR}[-/.]{_MONTH}[-/.]{_DAY}"),
    "month-day": _pattern(rf"{_NAMED}[-/ ]{_DAY}"),
    "month-year": _pattern(rf"{_NAMED}[-/ ]{_SHORT_YEAR}"),
}
# Dates that are numbers too, each with what tells it from a number, and how it is written plainly.
_RECENT, _TWO_DIGITS = "((?:1[89]|20)[0-9]{2})", "(0[1-9]|1[0-2])"
_IN_DIGITS: list[tuple[str, Callable[[pl.Series], bool], str]] = [
    (rf"^{_RECENT}{_TWO_DIGITS}([0-3][0-9])$", lambda _: True, "${1}-${2}-${3}"),
    (
        rf"^{_RECENT}{_TWO_DIGITS}([0-3][0-9])([0-2][0-9])([0-5][0-9])?([0-5][0-9])?$",
        lambda _: True,
        "${1}-${2}-${3} ${4}:${5}:${6}",
    ),
    (rf"^{_RECENT}{_TWO_DIGITS}$", lambda cells: cells.n_unique() > 3, "${1}-${2}"),
    (rf"^{_TWO_DIGITS}\.{_RECENT}$", lambda cells: cells.str.starts_with("0").any(), "${2}-${1}"),
    (rf"^{_RECENT}\.(0[1-9]|1[0-2]?)$", lambda cells: cells.str.contains(r"\.0").sum() > 2, "${1}-${2}!"),
    (rf"^{_RECENT}\.([1-9]|1[0-2])$", lambda cells: cells.str.ends_with(".10").any(), "${1}-${2}"),
]
_BEGINNINGS = (*"0123456789", *_MONTHS, "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_USUAL_CENTURY = 1950
_compiled = cache(re.compile)  # slow, and most tables need none of them


@dataclass(frozen=True)
class Dates:
    days: pl.Series
    centuries: tuple[int, ...] = ()  # the first year that two digits mean; several if that is in doubt
    orders: tuple[DateOrder, ...] = ()  # those that fit the column equally well
    two_way_example: str | None = None  # a cell on which they differ


def is_date_or_time(cell: str) -> bool:
    if not cell[:3].lower().startswith(_BEGINNINGS):
        return False
    date = _compiled(_BEFORE_CLOCK).sub(r"\1", cell)
    patterns = (*_DATES, *_ORDERS.values())
    return any(_compiled(one).match(date) for one in patterns) or bool(_compiled(_TIME).match(cell))


def may_be_in_digits(cell: str) -> bool:
    return any(_compiled(pattern).match(cell) for pattern, _, _ in _IN_DIGITS)


def spelled_out(cells: pl.Series, is_certain: bool = False) -> pl.Series | None:
    """Dates such as 20240131 or 2023.10 as 2024-01-31 and 2023-10, if that is what nearly all cells are."""
    sample = pl.Series(_sample(cells), dtype=pl.String)
    sample = sample.filter(sample.str.contains("[0-9]"))
    for pattern, is_telling, plainly in _IN_DIGITS:
        fits = len(sample) and sample.str.contains(pattern).sum() >= 0.95 * len(sample)
        if fits and (is_certain or is_telling(sample)):
            # A spreadsheet drops the 0 of October in 2023.10, and a clock may lack its minutes.
            mended = cells.str.replace(pattern, plainly).str.replace_many(
                {"-1!": "-10", "!": "", "::": ":00"}
            )
            return mended.str.strip_suffix(":")
    return None


def read_dates(cells: pl.Series, order: DateOrder | None, century: int | None) -> Dates | None:
    sample = _sample(cells)
    if len(set(sample)) > 1 and all(map(_is_season, sample)):
        cells = cells.str.head(4) + "-01"
    dates, share_of_day = cells, pl.Series([0.0])
    if cells.str.contains(_BEFORE_CLOCK).any():
        dates = cells.str.replace(_BEFORE_CLOCK, "${1}")
        clocks = pl.select(pl.lit(cells).str.strip_prefix(dates).str.strip_chars_start("Tt, ")).to_series()
        share_of_day = _each_once(clocks.replace("", "0:00"), _hours) / 24
    distinct = dates.unique(maintain_order=True).drop_nulls()
    sample = _sample(distinct)

    def read(pattern: str) -> Dates | None:
        return _days(distinct, pattern, century) if any(map(_compiled(pattern).match, sample)) else None

    rivals = {name: reading for name, pattern in _ORDERS.items() if (reading := read(pattern))}
    orders = [order] if order and order in rivals else _best_orders(rivals)
    chosen = [rivals[name] for name in orders[:1]]
    if not (readings := [*filter(None, map(read, _DATES)), *chosen]):
        return None
    differing = (cell for name in orders[1:] for cell in distinct.filter(rivals[name].days != chosen[0].days))
    days = pl.select(pl.coalesce(reading.days for reading in readings)).to_series()
    return replace(
        max(readings, key=lambda reading: len(reading.centuries)),
        days=dates.replace_strict(distinct, days, default=None, return_dtype=pl.Float64) + share_of_day,
        orders=tuple(orders),
        two_way_example=next(differing, None),
    )


def read_times(cells: pl.Series) -> pl.Series | None:
    if not any(map(_compiled(_TIME).match, _sample(cells))):
        return None
    # 01:30.5 is minutes and seconds, and so is 58:30 beside 1:01:10.
    racing = cells.str.contains(r":.*:").any() and cells.str.contains(r"^(2[5-9]|[3-5][0-9]):[0-9]+$").any()
    short = rf"^([0-5]?[0-9]):([0-5][0-9](?:\.[0-9]+){'?' if racing else ''})$"

    def read(times: pl.Series) -> pl.Series:
        return _hours(times.str.replace(short, "0:0${1}:${2}").str.replace(r"^0:0([0-9]{2}:)", "0:${1}"))

    return _each_once(cells, read)


def _best_orders(rivals: dict[DateOrder, Dates]) -> list[DateOrder]:
    days = {name: reading.days.drop_nulls().to_numpy() for name, reading in rivals.items()}
    most = max(map(len, days.values()), default=0)
    orders = [name for name in days if len(days[name]) == most]
    if most and orders == ["month-day", "month-year"]:
        # Days would differ, as years need not. Otherwise the file's order may fit just one reading.
        numbers = np.unique(days["month-year"].astype("datetime64[D]").astype("datetime64[Y]"))
        rising = [name for name in orders if abs(np.sign(np.diff(days[name])).sum()) == most - 1]
        is_monthly = len(numbers) == 1 or ("month-year" in rising and np.diff(days["month-year"]).max() < 93)
        return ["month-year"] if is_monthly else rising or orders
    if len(orders) > 1 and orders[-1] == "year-first":
        # Nearly any 25/03/24 could be of 2025. That is likely only if it brings the dates closer together.
        spans = [np.ptp(days[name]) if most else 0 for name in orders]
        return orders if spans[-1] < min(spans[:-1]) else orders[:-1]
    return orders


def _centuries(years: pl.Series) -> tuple[int, ...]:
    """Where the hundred years begin: in the widest gap between the column's years, which end by 2049."""
    seen = np.unique(years.to_numpy())
    gaps = np.diff(seen, append=seen[0] + 100)
    widest = int(gaps.argmax())
    last = _USUAL_CENTURY + (seen[widest] - _USUAL_CENTURY) % 100
    century = int(last + (gaps[widest] + 1) // 2 - 100)
    is_clear = len(seen) == 1 or gaps[widest] >= 2 * np.sort(gaps)[-2]
    agrees = last - 100 + gaps[widest] >= _USUAL_CENTURY
    return (century,) if is_clear or agrees else (century, _USUAL_CENTURY)


def _days(cells: pl.Series, pattern: str, century: int | None) -> Dates:
    parts = cells.str.extract_groups(pattern).struct.unnest()
    if "quarter" in parts.columns:
        parts = parts.with_columns(month=(3 * pl.col("quarter").cast(pl.Int32) - 2).cast(pl.String))
    month = parts["month"].str.to_lowercase().str.head(3).replace(_MONTHS, list(map(str, range(1, 13))))
    day = parts["day"] if "day" in parts.columns else pl.lit("1")
    year = parts["year"].cast(pl.Int32) if "year" in parts.columns else _missing_years(month, parts["day"])
    centuries: tuple[int, ...] = ()
    if len(short := year.filter(year < 100)):
        centuries = (century,) if century else _centuries(short)
        year = year.zip_with(year >= 100, centuries[0] + (year - centuries[0]) % 100)
    date = pl.concat_str(year, month, day, separator="-").str.to_date("%Y-%m-%d", strict=False)
    return Dates(pl.select(date.cast(pl.Int32).cast(pl.Float64)).to_series(), centuries)


def _missing_years(month: pl.Series, day: pl.Series) -> pl.Series:
    """1970, or a leap year if need be, and the next one where dates in order run past New Year."""
    steps = month.cast(pl.Int32).forward_fill().diff().fill_null(0)
    years = (steps < 0).cum_sum().cast(pl.Int32) if (steps.filter(steps < 0) < -8).all() else steps * 0
    leap = years.filter((month == "2") & (day == "29"))
    return years + (1972 - leap[0] if len(leap) else 1970)


def _hours(clocks: pl.Series) -> pl.Series:
    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(part("hour")).otherwise(part("hour") % 12 + 12 * (half == "p"))
    zone = part("zone_hour").fill_null(0) + part("zone_minute").fill_null(0) / 60
    ahead = pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone)
    hours = hour + part("minute") / 60 + part("second").fill_null(0) / 3600 - ahead
    return clocks.str.extract_groups(_TIME).struct.unnest().select(hours).to_series()


def _each_once(cells: pl.Series, read: Callable[[pl.Series], pl.Series]) -> pl.Series:
    distinct = cells.unique()
    return cells.replace_strict(distinct, read(distinct), return_dtype=pl.Float64)


def _is_season(cell: str) -> bool:
    """Such as 2009/10."""
    match = re.fullmatch(r"([12][0-9]{3})[-/]([0-9]{2})", cell)
    return bool(match and (int(match[1]) + 1) % 100 == int(match[2]))


def _sample(cells: pl.Series) -> list[str]:
    filled = cells.drop_nulls()
    return filled.gather_every(len(filled) // 200 + 1).to_list()

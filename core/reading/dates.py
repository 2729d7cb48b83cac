"""Dates as days since 1970-01-01, and times as hours."""

import re
from dataclasses import dataclass
from functools import cache
from typing import get_args

import numpy as np
import polars as pl

from core.settings import DateOrder

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_LONG_YEAR = "(?P<year>[12][0-9]{3})"
_YEAR = "(?P<year>[12][0-9]{3}|[0-9]{2})"
_DAY = "(?P<day>[0-9]{1,2})"
_MONTH = "(?P<month>[0-9]{1,2})"
_NAMED = rf"(?P<month>{_MONTH_NAME})\.?"
_CLOCK = (
    r"(?P<hour>[0-9]{1,3})[:.](?P<minute>[0-5][0-9])(?:[:.](?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)"
)
_TIME = rf"(?i)^{_CLOCK}$|^[0-5]?[0-9]:[0-5][0-9]\.[0-9]+$"
_DATES = {
    order: f"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}(?:(?:t|,? +){_CLOCK})?$"
    for order, date in {
        "long-year-first": rf"{_LONG_YEAR}[-/.年] ?{_MONTH}[-/.月] ?{_DAY}[.日]?",
        "year-first": rf"(?P<year>[0-9]{{2}})[-/.]{_MONTH}[-/.]{_DAY}",
        "day-first": rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}",
        "month-first": rf"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}",
        "day-named-month": rf"{_DAY}\.?[-/ ]?{_NAMED}[-/ ,]*{_YEAR}",
        "named-month-day": rf"{_NAMED}[-/ ]{_DAY}[-/ ,]+{_YEAR}",
        "year-month": rf"{_LONG_YEAR}[-/年m]{_MONTH}月?",
        "year-quarter": rf"{_LONG_YEAR}[- ]?q(?P<quarter>[1-4])",
        "month-year": rf"{_MONTH}[-/.]{_LONG_YEAR}",
        "named-month-year": rf"{_NAMED}[-/ ]{_YEAR}",
    }.items()
}
_ORDERS = get_args(DateOrder)
MONTH_DOT_YEAR = re.compile(r"^(0[1-9]|1[0-2])\.(19|20)[0-9]{2}$")
_BEGINNINGS = (*"0123456789", *_MONTHS, "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_compiled = cache(re.compile)  # slow, and most tables need none of them


def is_date_or_time(cell: str) -> bool:
    patterns = (*_DATES.values(), _TIME) if cell[:3].lower().startswith(_BEGINNINGS) else ()
    return any(_compiled(pattern).match(cell) for pattern in patterns)


def are_dotted_months(cells: pl.Series) -> bool:
    """Whether the cells are months with years. 11.2020 is a number too, but not beside 01.2021."""
    if not all(map(MONTH_DOT_YEAR.match, cells.head(20).drop_nulls())):
        return False
    return cells.str.contains(MONTH_DOT_YEAR.pattern).all() and cells.str.starts_with("0").any()


@dataclass(frozen=True)
class Dates:
    days: pl.Series
    orders: list[DateOrder]  # those that fit the column equally well
    two_way_example: str | None  # a cell on which they differ


def read_dates(cells: pl.Series, order: DateOrder | None) -> Dates | None:
    sample = _sample(cells)
    if len(set(sample)) > 1 and all(map(_is_season, sample)):
        cells = cells.str.head(4) + "-01"
    readings = {
        name: _days(cells, pattern)
        for name, pattern in _DATES.items()
        if any(map(_compiled(pattern).match, sample))
    }
    rivals = {name: readings.pop(name) for name in _ORDERS if name in readings}
    orders = [order] if order and order in rivals else _best_orders(rivals)
    chosen = [rivals[name] for name in orders[:1]]
    differing = (cell for name in orders[1:] for cell in cells.filter(rivals[name] != chosen[0]).head(1))
    if not (columns := [*readings.values(), *chosen]):
        return None
    return Dates(pl.select(pl.coalesce(columns)).to_series(), orders, next(differing, None))


def read_times(cells: pl.Series) -> pl.Series | None:
    if not any(map(_compiled(_TIME).match, _sample(cells))):
        return None
    # 01:30.5 is minutes and seconds, and so is 58:30 beside 1:01:10.
    racing = cells.str.contains(r":.*:").any() and cells.str.contains(r"^(2[5-9]|[3-5][0-9]):[0-9]+$").any()
    short = rf"^([0-5]?[0-9]):([0-5][0-9](?:\.[0-9]+){'?' if racing else ''})$"
    cells = cells.str.replace(short, "0:0${1}:${2}").str.replace(r"^0:0([0-9]{2}:)", "0:${1}")
    return cells.str.extract_groups(_TIME).struct.unnest().select(_hours()).to_series()


def _best_orders(rivals: dict[DateOrder, pl.Series]) -> list[DateOrder]:
    most = max((days.count() for days in rivals.values()), default=0)
    orders = [name for name, days in rivals.items() if days.count() == most]
    if len(orders) > 1 and orders[-1] == "year-first":
        # Nearly any 25/03/24 could be of 2025. That is likely only if it brings the dates closer together.
        spans = [np.ptp(rivals[name].drop_nulls().to_numpy()) if most else 0 for name in orders]
        return orders if spans[-1] < min(spans[:-1]) else orders[:-1]
    return orders


def _is_season(cell: str) -> bool:
    """Such as 2009/10."""
    match = re.fullmatch(r"([12][0-9]{3})[-/]([0-9]{2})", cell)
    return bool(match and (int(match[1]) + 1) % 100 == int(match[2]))


def _sample(cells: pl.Series) -> list[str]:
    filled = cells.drop_nulls()
    return filled.gather_every(len(filled) // 200 + 1).to_list()


def _days(cells: pl.Series, pattern: str) -> pl.Series:
    if len(cells) > 4 * len(distinct := cells.unique()):  # each date is then read once
        return cells.replace_strict(distinct, _days(distinct, pattern))
    parts = cells.str.extract_groups(pattern).struct.unnest()
    if "quarter" in parts.columns:
        parts = parts.with_columns(month=(3 * pl.col("quarter").cast(pl.Int32) - 2).cast(pl.String))
    year = pl.col("year").cast(pl.Int32)
    year = pl.when(year < 69).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    month = pl.col("month").str.to_lowercase().str.head(3).replace(_MONTHS, list(map(str, range(1, 13))))
    day = pl.col("day") if "day" in parts.columns else pl.lit("1")
    date = pl.concat_str(year, month, day, separator="-").str.to_date("%Y-%m-%d", strict=False)
    return parts.select(date.cast(pl.Int32) + _hours().fill_null(0) / 24).to_series()


def _hours() -> pl.Expr:
    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(part("hour")).otherwise(part("hour") % 12 + 12 * (half == "p"))
    zone = part("zone_hour").fill_null(0) + part("zone_minute").fill_null(0) / 60
    ahead = pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone)
    return hour + part("minute") / 60 + part("second").fill_null(0) / 3600 - ahead

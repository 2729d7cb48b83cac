"""Dates as days since 1970-01-01, and times as hours."""

import re
from dataclasses import dataclass

import polars as pl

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
_TIME = f"(?i)^{_CLOCK}$"
_DATES = {
    order: f"(?i)^{date}(?:(?:t|,? +){_CLOCK})?$"
    for order, date in {
        "year-first": rf"{_LONG_YEAR}[-/.年]{_MONTH}[-/.月]{_DAY}日?",
        "day-first": rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}",
        "month-first": rf"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}",
        "day, named month": rf"{_DAY}\.?[-/ ]?{_NAMED}[-/ ,]*{_YEAR}",
        "named month, day": rf"{_NAMED}[-/ ]{_DAY}[-/ ,]+{_YEAR}",
        "year, month": rf"{_LONG_YEAR}[-/年]{_MONTH}月?",
        "month, year": rf"{_MONTH}[-/]{_LONG_YEAR}",
        "named month, year": rf"{_NAMED}[-/ ]{_LONG_YEAR}",
    }.items()
}
_PATTERNS = {pattern: re.compile(pattern) for pattern in (*_DATES.values(), _TIME)}


def is_date_or_time(cell: str) -> bool:
    return any(pattern.match(cell) for pattern in _PATTERNS.values())


@dataclass(frozen=True)
class Dates:
    days: pl.Series
    two_way_example: str | None  # set when day first and month first fit every cell equally well


def read_dates(cells: pl.Series, order: str | None) -> Dates | None:
    sample = _sample(cells)
    readings = {
        name: _days(cells, pattern)
        for name, pattern in _DATES.items()
        if any(map(_PATTERNS[pattern].match, sample))
    }
    example = None
    if "day-first" in readings:
        day_first, month_first = readings["day-first"], readings["month-first"]
        differing = cells.filter(day_first != month_first)
        if not order and day_first.count() == month_first.count() and len(differing):
            example = differing[0]
        use_month = order == "month-first" if order else month_first.count() > day_first.count()
        del readings["day-first" if use_month else "month-first"]
    return Dates(pl.select(pl.coalesce(readings.values())).to_series(), example) if readings else None


def read_times(cells: pl.Series) -> pl.Series | None:
    if not any(map(_PATTERNS[_TIME].match, _sample(cells))):
        return None
    return cells.str.extract_groups(_TIME).struct.unnest().select(_hours()).to_series()


def _sample(cells: pl.Series) -> list[str]:
    filled = cells.drop_nulls()
    return filled.gather_every(len(filled) // 200 + 1).to_list()


def _days(cells: pl.Series, pattern: str) -> pl.Series:
    parts = cells.str.extract_groups(pattern).struct.unnest()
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

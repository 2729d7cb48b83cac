"""Columns that can be read in two ways: what settles them, and what is asked where nothing does."""

import re
from dataclasses import replace

import polars as pl

from core.errors import Fix
from core.reading.dates import Dates
from core.reading.numbers import Numerals
from core.settings import OPTIONS, DecimalMark
from core.support.messages import Message, phrase
from core.support.wording import quoted
from core.table import Column, Question

_MARKS = {"point": Message("point"), "comma": Message("comma")}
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


def settle_mark(
    column: Column, numerals: Numerals, others: set[DecimalMark], separator: str
) -> tuple[Column, DecimalMark | None]:
    """For cells like 1,234: the column with any note or question, and its decimal mark."""
    example = numerals.two_way_example or ""
    about = Message("{} in {}", quoted(example), quoted(column.title))
    as_decimal, as_thousands = example.replace(",", "."), re.sub("[.,]", "", example)
    written: DecimalMark = "point" if "." in example else "comma"
    other: DecimalMark = "comma" if written == "point" else "point"
    is_native = (written == "comma") == (separator == ";")  # the decimal mark that goes with this separator
    looks_grouped = numerals.look_grouped or (numerals.look_round and (separator != "," or bool(others)))

    if others == {other} and (looks_grouped or separator != "," or not is_native):
        return column, other
    if not others and not is_native and (separator == "," or numerals.look_grouped):
        return column, other
    if others == {written} and not numerals.look_grouped:
        return column, written
    is_money = written == "point" and numerals.is_money_with_points_for_thousands
    if not (looks_grouped or is_money) and (is_native or (written == "point" and not others)):
        if others or separator == ";":
            cure = Message("If it means {}, set the decimal mark to {}.", as_thousands, _MARKS[other])
            column = replace(column, note=Message("{} is read as a decimal. {}", about, cure))
        return column, written
    question = Question(
        Message(
            "{} may mean {} or {}, and nothing in the file tells which.", about, as_decimal, as_thousands
        ),
        (
            Fix(Message("Decimal point"), {"decimal": "point"}),
            Fix(Message("Decimal comma"), {"decimal": "comma"}),
        ),
    )
    return replace(column, question=question), None


def number_question(column: Column, numerals: Numerals, others: set[DecimalMark]) -> Question | None:
    """Asks of classes such as 1A and 2A, and of a survey's answers such as 1,3, which read as numbers."""
    digits, cells = numerals.parts["digits"], column.values.drop_nulls().head(1_000)
    are_classes = re.fullmatch("[A-Z]", numerals.unit) and cells.str.contains("^[0-9]{1,2}[A-Z]$").any()
    if are_classes and not digits.str.contains("[.,]").any():
        example = cells.filter(cells.str.ends_with(numerals.unit))[0]
    elif "comma" not in others and _are_lists(cells):
        example = cells.filter(cells.str.contains(",", literal=True))[0]
    else:
        return None
    return Question(
        Message("{} in {} may be a number or the name of a category.", quoted(example), quoted(column.title)),
        (
            Fix(Message("They are categories"), {"types": (f"{column.key}=category",)}, adds=True),
            Fix(Message("They are numbers"), {"types": (f"{column.key}=number",)}, adds=True),
        ),
    )


def date_question(column: Column, dates: Dates) -> Question | None:
    name = quoted(column.title)
    if dates.two_way_example:
        example = quoted(dates.two_way_example)
        return Question(
            Message("{} in {} may be a day of no stated year, or a month of some year.", example, name)
            if "month-day" in dates.orders
            else Message(_MAY_BEGIN[dates.orders], example, name),
            tuple(Fix(OPTIONS["dates"].shown(order), {"dates": order}) for order in dates.orders),
        )
    if len(dates.centuries) > 1:
        return Question(
            Message("The years in {} have two digits, and do not show their century.", name),
            tuple(Fix(Message("{} to {}", year, year + 99), {"century": year}) for year in dates.centuries),
        )
    return None


def _are_lists(cells: pl.Series) -> bool:
    """Whether the cells are small whole numbers, alone or listed in rising order."""
    if not cells.str.contains(r"^(1?[0-9])(,1?[0-9])*$").all():
        return False
    lists = [list(map(int, cell.split(","))) for cell in cells.unique()]
    return min(map(len, lists)) == 1 < max(map(len, lists)) and all(one == sorted(set(one)) for one in lists)

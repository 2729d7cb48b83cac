"""What stands for a missing value: a code such as NA, or a number such as −999."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import polars as pl

from core.errors import Fix
from core.settings import Reading
from core.settings.options import as_text
from core.support.messages import Message
from core.support.wording import count, quoted
from core.table import Column, Kind, Question

# fmt: off
MISSING_CODES = frozenset({
    "", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", "<na>", "\\n",
    ":", "?", "??", "*", "**", "***", "****", "-", "--", "---", "–", "—", ".", "..", "...", "…",
    "inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})
# fmt: on
_SPELLINGS = [spelling for code in MISSING_CODES for spelling in {code, code.upper(), code.title()}] + ["NaN"]
_NINES = re.compile(r"-?99+(\.9+)?|-9\.99+")


def are_codes(cells: pl.Series) -> pl.Series:
    return cells.is_in(_SPELLINGS)


def without_texts(cells: pl.Series, codes: Sequence[str]) -> pl.Series:
    if cells.dtype != pl.String or not codes:
        return cells
    return cells.replace(list({code.strip() for code in codes}), None)


def without_numbers(values: pl.Series, codes: Sequence[str]) -> pl.Series:
    """The finite values that are not codes. These match by value, so that -200 also finds -200,0."""
    usable = values.is_finite()
    for code in _as_numbers(codes):
        usable &= values != code
    return values if usable.all() else pl.select(pl.when(usable).then(values)).to_series()


def codes_in_use(columns: Sequence[Column]) -> tuple[str, ...]:
    """The codes with which this file writes its missing numbers."""
    gaps = [
        column.cells.filter(column.values.is_null()).drop_nulls().unique()
        for column in columns
        if column.kind is not Kind.TEXT and column.values.null_count() > column.cells.null_count()
        if column.cells.dtype == pl.String
    ]
    return tuple(sorted({code for cells in gaps for code in cells.filter(are_codes(cells))}))


def without_codes_in_text(columns: Sequence[Column], codes: Sequence[str], options: Reading) -> list[Column]:
    """A code that stands for a missing number stands for a missing category too."""
    codes = [code for code in codes if code not in options.not_missing]
    return [
        replace(column, values=without_texts(column.values, codes)) if column.kind is Kind.TEXT else column
        for column in columns
    ]


def with_doubts_about_codes(columns: Sequence[Column], options: Reading) -> list[Column]:
    """The columns, with a question on each whose least or greatest number looks like a code."""
    numeric = [column for column in columns if column.kind is Kind.NUMBER and not column.question]
    frame = pl.DataFrame([column.values.alias(str(j)) for j, column in enumerate(numeric)])
    ends = frame.min().row(0) + frame.max().row(0) if numeric else ()
    real, doubted = _as_numbers(options.not_missing), {}
    for column, end in zip(numeric * 2, ends, strict=True):
        if end is not None and end not in real and _is_code(end, column.values):
            doubted[column] = replace(column, question=_question(column, end))
    return [doubted.get(column, column) for column in columns]


def _is_code(end: float, values: pl.Series) -> bool:
    """Whether this end of the values is all nines, or is a repeated negative, and lies far from the rest."""
    is_nines = bool(_NINES.fullmatch(as_text(end)))
    if not (is_nines or (end < 0 and end.is_integer() and (values == end).sum() > 1)):
        return False
    rest = values.filter(values != end)
    if len(rest) < 3:
        return False
    low, high = cast(float, rest.min()), cast(float, rest.max())
    gap, spread = max(low - end, end - high), high - low
    if is_nines and gap > max(spread * (1 if end < 0 else 5), abs(end) / 10):
        return True
    # So wide a gap between neighbours has about this chance.
    chance = (spread / (spread + gap)) ** (rest.head(1_000).n_unique() - 1)
    return end < 0 and low > end / 2 and chance < 1e-4


def _question(column: Column, end: float) -> Question:
    code = as_text(end)
    message = Message(
        "{} in {} ({}) lies far from the other values, and may be a code for a missing one.",
        code,
        quoted(column.title),
        count(int((column.values == end).sum()), "row"),
    )
    return Question(
        message,
        (
            Fix(Message("It means missing"), {"missing": (code,)}, adds=True),
            Fix(Message("It is a real value"), {"not_missing": (code,)}, adds=True),
        ),
    )


def _as_numbers(codes: Sequence[str]) -> list[float]:
    texts = pl.Series([code.replace("−", "-").replace(",", ".").strip() for code in codes], dtype=pl.String)
    return texts.cast(pl.Float64, strict=False).drop_nulls().to_list()

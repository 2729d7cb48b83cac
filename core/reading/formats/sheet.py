"""A sheet as tab-separated text, to be read by the rules of any other table."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from itertools import islice

from core.errors import InputError
from core.reading.formats.refusals import check_unpacked
from core.reading.formats.survey import Merge, Survey
from core.reading.numbers import TWO_WAYS, is_number
from core.support import limits
from core.support.memory import require
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import listing

Rows = Iterable[Sequence[object]]  # with "" for an empty cell

_CHECKED_BYTES = 1 << 22


def sheet_text(rows: Rows, survey: Survey, progress: Progress) -> tuple[bytes, tuple[Text, ...]]:
    """The text, with a line for each row, and the notes on it."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    stage, size, checked = Message("Reading the sheet"), 0, 0
    for number, cells in enumerate(_with_merges(_as_text(rows, survey), survey.merges)):
        progress.report(stage, number / (survey.height + 1))
        size += writer.writerow(cells)
        if size > checked + _CHECKED_BYTES:  # one stored text may stand in any number of cells
            check_unpacked(checked := size, limits.WORKBOOK_BYTES)
            require(2 * size)
    text = output.getvalue()
    return text.encode(errors="replace"), _formula_notes(text, survey) if survey.uncalculated else ()


def _as_text(rows: Rows, survey: Survey) -> Iterator[list[str]]:
    for number, row in enumerate(rows):
        cells = list(map(_cell, row))
        cells += [""] * (survey.width - len(cells))
        for column in survey.percents.get(number, ()):
            if column < len(row) and type(value := row[column]) in (float, int):
                cells[column] = _percent(value)
        for column in survey.uncalculated.get(number, ()):
            cells[column] = ""
        yield cells


def _cell(value: object) -> str:
    if isinstance(value, float):
        return _unambiguous(repr(value).removesuffix(".0"))
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours}{str(rest).removeprefix('0')}"
    # One line for each row keeps the line numbers in messages equal to the sheet's row numbers.
    return " ".join(str(value).splitlines())


def _unambiguous(number: str) -> str:
    """A stored 1.234 is no thousand."""
    return f"{number}0" if number[-4:-3] == "." and TWO_WAYS.match(number) else number


def _percent(value: object) -> str:
    exact, rounded = Decimal(repr(value)), Decimal(f"{value:.15g}")
    # A short decimal that is off in the 16th digit, as 1.1 / 100 is, was meant to be short.
    shown = rounded if len(rounded.as_tuple().digits) <= 12 else exact
    return f"{_unambiguous(format(shown.scaleb(2), 'f'))}%"


def _with_merges(rows: Iterable[list[str]], merges: list[Merge]) -> Iterator[list[str]]:
    """A merged value belongs to its first column, in each of its rows that has anything else."""
    waiting = sorted(merges, reverse=True)
    current: list[tuple[Merge, str]] = []
    for number, cells in enumerate(rows):
        while waiting and waiting[-1].top <= number:
            if (merge := waiting.pop()).left < len(cells):
                current.append((merge, cells[merge.left]))
        current = [(merge, value) for merge, value in current if number < merge.top + merge.height]
        if current:
            for merge, _ in current:  # a covered cell may keep a value that nobody sees
                covered = slice(merge.left, merge.left + merge.width)
                cells[covered] = [""] * len(cells[covered])
            has_more = any(cells)
            for merge, value in current:
                if has_more or number == merge.top:
                    cells[merge.left] = value
        yield cells


def _formula_notes(text: str, survey: Survey) -> tuple[Text, ...]:
    """A note on the formulas that have no stored value. Refuses if they make up a column of the table."""
    formulas = defaultdict(list)
    for row, columns in survey.uncalculated.items():
        for column in columns:
            formulas[column].append(row)
    data_rows, has_values = set(survey.uncalculated), set()
    for row, line in enumerate(text.split("\n")):
        cells = re.sub('"[^"]*"', "text", line).split("\t")
        if any(map(is_number, cells)):
            data_rows.add(row)
        has_values |= {
            column
            for column, rows in formulas.items()
            if column < len(cells) and cells[column]
            if rows[0] < row < rows[-1] or is_number(cells[column])
        }
    lost = [j for j in sorted(formulas) if j not in has_values and 2 * len(formulas[j]) > len(data_rows)]
    if lost:
        raise InputError(
            Message(
                "the formulas in {} have no stored values. Open the workbook in a spreadsheet program, "
                "let it calculate, and save it.",
                listing([f"{_address(formulas[j][0], j)}:{_address(formulas[j][-1], j)}" for j in lost]),
            )
        )
    addresses = (_address(row, j) for row, columns in survey.uncalculated.items() for j in columns)
    return (
        Message(
            "Formulas with no stored value are read as blank: {}. To fill them in, open the workbook in a "
            "spreadsheet program, let it calculate, and save it.",
            listing(list(islice(addresses, 6)), total=sum(map(len, formulas.values()))),
        ),
    )


def _address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"

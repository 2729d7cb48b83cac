"""Whether a first row that reads as numbers is really names: years, say, or pandas' 0, 1, 2."""

from itertools import pairwise

from core.errors import Fix, InputError
from core.reading.numbers import PLAIN, is_number
from core.reading.records import Record
from core.support.messages import Message
from core.support.wording import quoted

_GAPS_APART = 3


def numbers_are_names(first: Record, below: list[Record], valued: set[int]) -> bool:
    """Whether a first row with numbers in it is the header. Raises InputError if only the user can tell."""
    rows = [record for record in below if record.values and len(record.raw) == len(first.raw)]
    if not (rows and first.values):
        return False
    verdicts = [_stands_apart(first.cells[j], j, rows) for j in first.values & valued]
    apart, all_apart = sum(verdicts), bool(verdicts) and all(verdicts)
    labelled = any(
        first.cells[j][0].isalpha() and all(j not in record.words for record in rows)
        for j in first.words & valued
    )
    if labelled and (all_apart or len(first.words & valued) > len(first.values)):
        return True
    series = _series(first)
    if not series:
        return all_apart and not any(is_number(first.cells[j]) for j in first.values)  # dates over numbers
    steps = {after - before for before, after in pairwise(series)}
    years = all(1800 <= value <= 2200 and value.is_integer() for value in series)
    counts = series[0] in (0, 1) and steps <= {1}
    over_a_counter = not first.cells[0] and all(record.cells[0] for record in rows)
    if len(series) == 1:
        return over_a_counter and len(first.cells) == 2 and series == [0]
    if (labelled or over_a_counter) and (apart or years or counts):
        return True
    even, several = len(steps) == 1, len(series) > 2
    if years:
        certain = all_apart or (several and (2 * apart > len(series) or (even and not _are_years(rows[0]))))
        likely = several and 0 in first.words and not _are_years(rows[0])
    elif counts:
        continues = [record.cells[0] for record in rows[:2]] == [f"{series[0] + step:g}" for step in (1, 2)]
        likely = all_apart or (several and not series[0] and (apart > 0 or len(series) > 3))
        certain = several and likely and 2 * apart > len(series) and not continues
    else:
        is_far = all(_lies_clear(first.cells[j], j, rows) for j in first.values & valued)
        certain = several and even and all_apart and is_far
        likely = several and all_apart and (even or (0 in first.words and len(rows) > 3))
    if likely and not certain:
        raise InputError(
            Message(
                "line {}, {}, may be column names or a row of data.",
                first.line + 1,
                quoted(", ".join(first.cells)),
            ),
            Fix(Message("It is the names"), {"header_row": first.line + 1}),
            Fix(Message("It is data"), {"header_row": 0}),
        )
    return certain


def _series(record: Record) -> list[float]:
    """The row's numbers, if they only rise or only fall, as names that are numbers do."""
    cells = [record.cells[j] for j in sorted(record.values)]
    if not all(PLAIN.fullmatch(cell) and not cell.endswith(".0") for cell in cells):
        return []
    values = list(map(float, cells))
    directions = {(after > before) - (after < before) for before, after in pairwise(values)}
    return values if directions in ({1}, {-1}, set()) else []


def _are_years(record: Record) -> bool:
    cells = [record.cells[j] for j in record.values]
    return bool(_series(record)) and all(cell.isdecimal() and 1800 <= float(cell) <= 2200 for cell in cells)


def _stands_apart(cell: str, column: int, rows: list[Record]) -> bool:
    """Whether the cell is of another kind than those below, or lies well clear of them."""
    cells = [record.cells[column] for record in rows if column in record.values]
    if not (cells and is_number(cell) and is_number(cells[0])):
        return bool(cells) and is_number(cell) != is_number(cells[0])
    return (cell.isdecimal() and not any(map(str.isdecimal, cells))) or _lies_clear(cell, column, rows)


def _lies_clear(cell: str, column: int, rows: list[Record]) -> bool:
    cells = (record.cells[column].replace(",", ".") for record in rows)
    values = [float(one) for one in cells if PLAIN.fullmatch(one)]
    if not (len(values) > 1 and PLAIN.fullmatch(cell)):
        return False
    margin = _GAPS_APART * (max(values) - min(values)) / min(len(values) - 1, 30)
    return not min(values) - margin <= float(cell) <= max(values) + margin

"""Where the table lies in a text: its header, its first row and its width."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from core.errors import InputError
from core.reading.dates import MONTH_DOT_YEAR
from core.reading.header import Head, column_names, find_header
from core.reading.numbers import PLAIN, TWO_WAYS
from core.reading.records import Record, choose_separator, declared_separator, head_lines, split
from core.reading.snapshot import Buffer
from core.settings import Reading
from core.settings.options import SEPARATORS
from core.support import limits
from core.support.messages import Message


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]  # one for each field of a row; "" where the file gives none
    header_line: int | None  # 0-based, as is `first_line`
    first_line: int
    valued: set[int]  # the columns that begin with numbers, dates or times
    plain: set[int]  # those whose first rows are all bare numbers with one reading
    whole: set[int]  # and of those, the ones without decimals
    row_names: bool = False


def find_layout(data: Buffer, options: Reading) -> Layout:
    head = _read_head(data, options)
    header = None
    if options.header_row is None:
        header = find_header(head)
    elif options.header_row:
        header = next((record for record in head.records if record.line == options.header_row - 1), None)
        if header is None or not header.filled:
            raise InputError(Message("line {:,} holds no column names.", options.header_row))
    rows = _rows_below(header, head)
    if not rows:
        raise InputError(Message("it has a header but no rows of data."))
    names, row_names = column_names(header, rows, head) if header else ([], False)
    names += [""] * (head.width - len(names))
    plain = _plain_columns(rows, head.valued) if options.decimal != "comma" else set()
    whole = {j for j in plain if all(cell.lstrip("-").isdecimal() for cell in _column(rows, j))}
    header_line = header.line if header else None
    return Layout(head.separator, names, header_line, rows[0].line, head.valued, plain, whole, row_names)


def _read_head(data: Buffer, options: Reading) -> Head:
    lines = head_lines(data, options.header_row or 0)
    if not any(line.strip() for line in lines):
        raise InputError(
            Message("it is empty.")
            if len(data) == len("".join(lines).encode())
            else Message("it begins with no text.")
        )
    declared = declared_separator(lines)
    skipped = (options.header_row or 1) - 1 or int(bool(declared))
    lines[:skipped] = ["\n"] * len(lines[:skipped])
    separator = choose_separator(lines, SEPARATORS.get(options.separator or "", declared))
    records = list(split(lines, separator))
    if max(len(record.raw) for record in records) > limits.COLUMNS:
        raise InputError(Message("it has more than the limit of {:,} columns.", limits.COLUMNS))
    if options.header_row is None:
        records = _past_settings(records)
    # A header that was asked for may well be numbers, and says nothing of the rows.
    rows = [record for record in records if record.line >= (options.header_row or 0)]
    return Head(lines, records, separator, *_shape(rows))


def _past_settings(records: list[Record]) -> list[Record]:
    """Instruments put a small table of settings, and a blank line, above the table of readings."""
    rows = list(accumulate(bool(record.values) for record in records))
    for index in range(len(records) - 2, 0, -1):
        blank, names, row = records[index - 1 : index + 2]
        heads_a_table = not blank.filled and not names.values and 1 < len(row.values) <= len(names.words)
        repeated = heads_a_table and any(record.cells == names.cells for record in records[:index])
        if heads_a_table and not repeated and 0 < 2 * rows[index] < rows[-1]:
            return records[index:]
    return records


def _shape(records: list[Record]) -> tuple[int, set[int]]:
    """The usual width of a row of data, and the columns in which such rows hold values."""
    weights: Counter[int] = Counter()
    for record in reversed(records):
        weights[len(record.raw)] += 100 * len(record.values) + bool(record.filled)
    width = weights.most_common(1)[0][0] if weights else 0
    rows = [record for record in records if len(record.raw) == width and record.values]
    values = Counter(j for record in rows for j in record.values)
    words = Counter(j for record in rows for j in record.words)
    return width, {j for j in values if values[j] >= words[j] and 10 * values[j] > len(rows)}


def _rows_below(header: Record | None, head: Head) -> list[Record]:
    """The records from the first row of data on, past any units, rules and blank lines."""
    first_full = head.records[head.first_full].line

    def is_data(record: Record) -> bool:
        if record.line >= first_full:
            return record.filled > 0
        values, words = len(record.values & head.valued), len(record.words & head.valued)
        whole = len(record.raw) == head.width
        if header is None:
            return whole and 0 < values >= words and not _is_title(record, head)
        is_rule = all(re.fullmatch(r"[-:= ]*", cell) for cell in record.cells)
        return values > 0 or (whole and not words and not is_rule)

    below = [record for record in head.records if header is None or record.line > header.line]
    return below[next((index for index, record in enumerate(below) if is_data(record)), len(below)) :]


def _is_title(record: Record, head: Head) -> bool:
    return record.is_comment or record.filled == 1 < head.width - 1


def _column(rows: list[Record], j: int) -> list[str]:
    return [record.raw[j] for record in rows if j < len(record.raw) and record.raw[j]]


def _plain_columns(rows: list[Record], valued: set[int]) -> set[int]:
    plain = set()
    for j in valued:
        cells = _column(rows, j)
        dotted = [cell for cell in cells if "." in cell]
        two_ways = dotted and all(map(TWO_WAYS.match, dotted))
        if all(map(PLAIN.fullmatch, cells)) and not (two_ways or all(map(MONTH_DOT_YEAR.match, cells))):
            plain.add(j)
    # Beside decimal commas, a later 1.234 in a column of whole numbers needs the careful reading.
    commas = any("," in record.cells[j] for record in rows for j in record.values - plain)
    return set() if commas else plain

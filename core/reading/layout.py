"""Where the table lies in a text: its header, its first row and its width."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from core.errors import Fix, InputError
from core.lines import within
from core.reading.dates import may_be_in_digits
from core.reading.formats.refusals import check_shape
from core.reading.header import Head, column_names, find_header
from core.reading.numbers import PLAIN, TWO_WAYS
from core.reading.records import Record, choose_separator, declared_separator, head_lines, split
from core.reading.snapshot import Buffer
from core.settings import Reading
from core.settings.options import SEPARATORS
from core.support.messages import Message
from core.support.wording import quoted

NumberType = type[pl.Float64] | type[pl.Int64]


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]  # one for each field of a row; "" where the file gives none
    header: Record | None
    above: list[Record]  # all that comes before the first row, the header included
    rows: list[Record]  # the first ones
    valued: set[int]  # the columns that begin with numbers, dates or times
    bare: dict[int, NumberType]  # those that begin with bare numbers that have one reading, or with gaps
    row_names: bool

    @property
    def first_line(self) -> int:
        return self.rows[0].line

    @property
    def without_gaps(self) -> dict[int, NumberType]:
        gaps = {j for record in self.rows[:-1] if not record.is_comment for j in record.gaps}
        return {j: kind for j, kind in self.bare.items() if j not in gaps}


def find_layout(data: Buffer, options: Reading) -> Layout:
    lines, separator, records = _read_head(data, options)
    lines_of = np.array([record.line + 1 for record in records])
    included = lines_of[within(lines_of, options.include)] - 1
    table = _chosen_table(records, options.header_row)
    # A header that was asked for may well be numbers, and says nothing of the rows.
    head = Head(
        lines, table, separator, *_shape([one for one in table if one.line >= (options.header_row or 0)])
    )
    header = None
    if options.header_row is None:
        header = find_header(head)
    elif options.header_row:
        header = next((record for record in table if record.line == options.header_row - 1), None)
        if header is None or not header.filled:
            raise InputError(Message("line {:,} holds no column names.", options.header_row))
    if header and header.line in included:
        header = None
    below = [record for record in table if header is None or record.line > header.line]
    start = next((index for index, record in enumerate(below) if head.is_row(record, header)), None)
    if start is None:
        raise InputError(Message("it has a header but no rows of data."))
    names, row_names = column_names(header, below[start:], head) if header else ([], False)
    names += [""] * (head.width - len(names))
    first = min([below[start].line, *included])
    above, rows = [one for one in records if one.line < first], [one for one in records if one.line >= first]
    bare = _bare_columns(below[start:], head) if options.decimal != "comma" else {}
    return Layout(separator, names, header, above, rows, head.valued, bare, row_names)


def _read_head(data: Buffer, options: Reading) -> tuple[list[str], str, list[Record]]:
    lines = head_lines(data, options.header_row or 0)
    if not any(line.strip() for line in lines):
        is_whole = len(data) == len("".join(lines).encode())
        raise InputError(Message("it is empty.") if is_whole else Message("it begins with no text."))
    declared = declared_separator(lines)
    skipped = (options.header_row or 1) - 1 or int(bool(declared))
    rest = ["\n"] * len(lines[:skipped]) + lines[skipped:]
    separator = choose_separator(rest, SEPARATORS.get(options.separator or "", declared))
    # What is skipped is free text, in which a quote opens nothing.
    above = [line.replace('"', "") if line.count('"') % 2 else line for line in lines[:skipped]]
    records = list(split(above + lines[skipped:], separator))
    if declared:
        records[0] = Record(0, 1, [f"# {lines[0].strip()}"])
    check_shape(0, max(len(record.raw) for record in records))
    return lines, separator, records


def _chosen_table(records: list[Record], header_row: int | None) -> list[Record]:
    """The records of the first table. One of a row or two, or of one value a row, holds only settings."""
    records = [record for record in records if record.line + 1 >= (header_row or 0)]
    starts, seen, has_rows = [0], list[list[str]](), False
    for index, record in enumerate(records[:-1]):
        follows_a_blank = index > 0 and not records[index - 1].filled
        if has_rows and follows_a_blank and record.cells not in seen and record.heads(records[index + 1]):
            starts.append(index)
        has_rows = has_rows or bool(record.values)
        seen += [] if record.values else [record.cells]
    tables = [records[start:end] for start, end in pairwise([*starts, len(records)])]
    sizes = [sum(len(record.values) > 1 for record in table) for table in tables]
    largest = sizes.index(max(sizes))
    if header_row is not None or not largest:
        return tables[0]
    first = next((index for index, size in enumerate(sizes) if size > 2), largest)
    if first == largest:
        return tables[first]
    other, own = tables[largest][0], find_header(Head([], tables[first], ",", *_shape(tables[first])))
    raise InputError(
        Message(
            "a larger table, {}, begins on line {:,}, below the first.", quoted(other.text), other.line + 1
        ),
        Fix(Message("Use the first table"), {"header_row": own.line + 1 if own else 0}),
        Fix(Message("Use the larger table"), {"header_row": other.line + 1}),
    )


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


def _bare_columns(rows: list[Record], head: Head) -> dict[int, NumberType]:
    bare: dict[int, NumberType] = {}
    for j in head.valued:
        cells = [record.cells[j] for record in rows if j in record.values]
        dotted = [cell for cell in cells if "." in cell]
        is_doubtful = dotted and (all(map(TWO_WAYS.match, dotted)) or all(map(may_be_in_digits, dotted)))
        if all(map(PLAIN.fullmatch, cells)) and not is_doubtful:
            # Except between commas, a later 1.000 among whole numbers may be a thousand, so it must not pass.
            is_whole = head.separator != "," and all(cell.lstrip("-").isdecimal() for cell in cells)
            bare[j] = pl.Int64 if is_whole else pl.Float64
    commas = any("," in record.cells[j] for record in rows for j in record.values - bare.keys())
    return {j: kind for j, kind in bare.items() if kind is pl.Int64} if commas else bare

"""Which of the first lines names the columns, and what the names are."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from core.errors import Fix, InputError
from core.reading.numeric_header import numbers_are_names
from core.reading.records import GAPS, SPACED, Record, split
from core.support.messages import Message
from core.support.wording import count

_UNIT = re.compile(
    r"[A-Z]|[(\[].*[)\]]|.*[%°$€£²³/^].*|in .*|(?i:[kcmµun]?(m|g|s|l|v|a|w|j|n|pa|hz)|h"
    r"|min|sec|ft|in|lbs?|mph|kwh|usd|eur|gbp|units?|deg.*"
    r"|(second|minute|hour|day|year|meter|metre|dollar|point|volt|gram)s)|.?[元米年人%]"
)


@dataclass(frozen=True)
class Head:
    """The beginning of a text, and what a row of data looks like in it."""

    lines: list[str]
    records: list[Record]
    separator: str
    width: int
    valued: set[int]  # the columns that hold numbers, dates or times

    @cached_property
    def first_full(self) -> int:
        """The index of the first record that has values in most of those columns."""
        for index, record in enumerate(self.records):
            commented_out = record.is_comment and 0 in self.valued and not record.cells[0][1:].isdecimal()
            mostly_values = 2 * len(record.values & self.valued) > len(self.valued)
            if len(record.raw) == self.width and mostly_values and not commented_out:
                return index
        return next((index for index, record in enumerate(self.records) if record.values & self.valued), 0)

    def is_row(self, record: Record, header: Record | None) -> bool:
        """Whether a line near the top begins the data, and is not units, a rule or a title."""
        if record.line >= self.records[self.first_full].line:
            return record.filled > 0
        values, words = len(record.values & self.valued), len(record.words & self.valued)
        if header:
            is_whole = len(record.raw) == self.width
            return values > 0 or (is_whole and (record.is_censored or not (words or record.is_rule)))
        is_title = record.is_comment or record.filled == 1 < self.width - 1
        fits = len(record.raw) == self.width or (1 < values == record.filled and len(record.raw) < self.width)
        return fits and 0 < values >= words and not is_title


def find_header(head: Head) -> Record | None:
    if not head.valued:
        wide = [record for record in head.records if len(record.raw) == head.width]
        return next((record for record in wide if record.filled and not record.is_comment), None)
    start = head.first_full
    first = head.records[start]
    candidates = [record for record in head.records[:start] if _could_name(record, head)]
    if not any(record.filled >= first.filled - 1 and not _is_prose(record) for record in candidates):
        for index, record in enumerate(head.records[: start + 1]):
            spans_the_table = len(record.raw) == head.width and record.filled >= first.filled - 1
            could_name = index == start or (spans_the_table and not _is_prose(record))
            if could_name and numbers_are_names(record, head.records[index + 1 :], head.valued):
                return record
    fitting = [record for record in candidates if abs(len(_names(record, head)) - head.width) <= 1]
    candidates = [record for record in fitting if not record.is_comment] or fitting or candidates
    if not candidates:
        return None
    most = max(min(record.filled, head.width) for record in candidates)
    *earlier, last = [record for record in candidates if min(record.filled, head.width) == most]
    while earlier and _is_subheading(last, earlier[-1]):
        last = earlier.pop()
    between = [one for one in head.records[:start] if one.line > last.line and len(one.words) > 1]
    if last.is_comment and any(len(one.raw) != len(last.raw) for one in between):
        return None  # a sentence that happens to have as many words
    if head.separator in SPACED:  # any sentence splits into cells here
        rows = [record for record in head.records[start:] if len(record.raw) == head.width]
        one_short = len(last.raw) == head.width - 1 and _has_row_names(last, rows, head)
        return last if len(_names(last, head)) == head.width or one_short else None
    is_title = _is_prose(last) or last.next_line < first.line
    return None if is_title and last.filled < first.extent - 1 else last


def column_names(header: Record, rows: list[Record], head: Head) -> tuple[list[str], bool]:
    """The names, and whether an unnamed column of row names was put before them."""
    names = _names(header, head)
    above_rows = [one for one in head.records if header.line < one.line < rows[0].line]
    if above_rows and above_rows[-1].words == {0} and above_rows[-1].filled == 1 and len(above_rows) > 1:
        names[0] = above_rows[-1].cells[0]  # pandas names its index under a header of several rows
    full = [record for record in rows if len(record.raw) == head.width]
    extent = max((record.extent for record in full), default=0)
    if len(names) == extent - 1 and _has_row_names(header, full, head):
        return ["", *names], True
    if len(names) < extent or (len(names) > head.width and head.separator in SPACED):
        raise InputError(
            Message(
                "line {:,} has {} but the rows have {}, so names and columns cannot be matched. A name "
                "may be missing, or a decimal comma may be splitting a number.",
                header.line + 1,
                count(len(names), "column name"),
                count(extent, "cell"),
            ),
            Fix(Message("Read it without names"), {"header_row": 0}),
        )
    return names, False


def _could_name(record: Record, head: Head) -> bool:
    """For a row with no numbers over the columns of numbers."""
    if (
        not record.words
        or (record.is_censored and record.words & head.valued and record.filled < 3)
        or (record.is_comment and any(cell.endswith(":") for cell in record.cells))
    ):
        return False
    if record.filled == 1:  # a title, unless it is the one name of a pandas Series
        return head.width == 1 or record.extent == head.width == 2
    if len(record.raw) != head.width:
        return not record.values or (record.filled >= head.width and head.separator not in SPACED)
    return bool(record.words & head.valued) and not record.values & head.valued


def _is_prose(record: Record) -> bool:
    first = record.cells[0]
    return record.is_comment or first.endswith(":") or ": " in first


def _is_subheading(lower: Record, upper: Record) -> bool:
    """Of two adjacent full rows of words, the lower gives units or symbols, unless the upper is a title."""
    if upper.next_line != lower.line or len(upper.raw) != len(lower.raw):
        return False
    if upper.filled > 2:
        return not _is_prose(upper) or lower.is_comment
    alike = len(set(filter(None, lower.cells))) == 1
    return not _is_prose(upper) and (alike or any(map(_UNIT.fullmatch, lower.cells)))


def _names(header: Record, head: Head) -> list[str]:
    """NumPy writes `# x y`, but `#` alone and `# of rooms` are names."""
    names = list(header.cells)
    if head.separator not in SPACED:
        return [re.sub(r"^# +(?!of )", "", names[0]), *names[1:]]
    line = head.lines[header.line].lstrip("# ")
    between_commas = next(split([line], ",")).cells
    if len(between_commas) == head.width > 1 and not any(" " in name for name in between_commas):
        return between_commas
    if names[0] == "#" and len(names) > head.width:
        del names[0]
    return next(split([line], GAPS)).cells if len(names) > head.width else names


def _has_row_names(header: Record, rows: list[Record], head: Head) -> bool:
    """R and pandas write a distinct name before each row: quoted, a word, or a row number."""
    firsts = [record.cells[0] for record in rows]
    if len(set(firsts)) < len(firsts):
        return False
    if all(head.lines[record.line].startswith('"') or 0 in record.words for record in rows):
        return True
    if not all(cell.isdecimal() and len(cell) < 10 for cell in firsts):
        return False
    steps = [int(after) - int(before) for before, after in pairwise(firsts)]
    if head.separator in (",", *SPACED):  # where a split decimal, or a title, looks the same
        return (int(firsts[0]) <= 1 and set(steps) <= {1}) or head.lines[header.line].startswith("  ")
    return min(steps, default=1) > 0

"""Which of the first lines names the columns, and what the names are."""

import re
from dataclasses import dataclass
from itertools import pairwise

from core.errors import Fix, InputError
from core.reading.numbers import PLAIN
from core.reading.records import GAPS, SPACED, Record, split
from core.wording import count, quoted

_METADATA_KEYS = ("title", "author", "source", "report", "project", "created", "exported", "generated")


@dataclass(frozen=True)
class Head:
    """The beginning of a text, and what a row of data looks like in it."""

    lines: list[str]
    records: list[Record]
    separator: str
    width: int
    valued: set[int]  # the columns that hold numbers, dates or times

    @property
    def first_full(self) -> int:
        """The index of the first record that has values in most of those columns."""
        for index, record in enumerate(self.records):
            commented_out = record.is_comment and 0 in self.valued
            mostly_values = 2 * len(record.values & self.valued) > len(self.valued)
            if len(record.raw) == self.width and mostly_values and not commented_out:
                return index
        return next((index for index, record in enumerate(self.records) if record.values & self.valued), 0)


def find_header(head: Head) -> Record | None:
    if not head.valued:
        return next((record for record in head.records if len(record.raw) == head.width), None)
    first, *rest = head.records[head.first_full :]
    named = [record for record in head.records[: head.first_full] if _could_name(record, head)]
    wordy = [record for record in named if not record.values & head.valued]
    under_names = any(record.filled >= first.filled - 1 and not _is_prose(record) for record in wordy)
    if not under_names and _numbers_are_names(first, rest, head.valued):
        return first
    candidates = wordy or [record for record in named if not _blends_in(record, [first, *rest], head.valued)]
    fitting = [record for record in candidates if abs(len(record.raw) - head.width) <= 1]
    candidates = [record for record in fitting if not record.is_comment] or fitting or candidates
    if not candidates:
        return None
    most = max(min(record.filled, head.width) for record in candidates)
    *earlier, last = [record for record in candidates if min(record.filled, head.width) == most]
    if earlier and _is_subheading(last, earlier[-1]):
        return earlier[-1]
    if head.separator in SPACED:  # any sentence splits into cells here
        return last if len(_names(last, head)) == head.width or _has_unnamed_first(last, head) else None
    return None if _is_prose(last) and last.filled < first.extent - 1 else last


def column_names(header: Record, rows: list[Record], head: Head) -> list[str]:
    names = _names(header, head)
    full = [record for record in rows if len(record.raw) == head.width]
    extent = max((record.extent for record in full), default=0)
    if len(names) == extent - 1 and _has_row_names(full, head.lines):
        return ["", *names]
    if len(names) < extent or (len(names) > head.width and head.separator in SPACED):
        raise InputError(
            f"line {header.line + 1:,} has {count(len(names), 'column name')} but the rows have "
            f"{count(extent, 'cell')}, so names and columns cannot be matched. "
            "A name may be missing, or a decimal comma may be splitting a number.",
            Fix("Read it without names", {"header_row": 0}),
        )
    return names


def _could_name(record: Record, head: Head) -> bool:
    if not record.words:
        return False
    if record.filled == 1:  # a title, unless it is the one name of a pandas Series
        return head.width == 1 or record.extent == head.width == 2
    if len(record.raw) != head.width:
        return not record.values or record.filled >= head.width
    return bool(record.words & head.valued) and (not record.values or record.filled >= len(head.valued))


def _is_prose(record: Record) -> bool:
    first = record.cells[0]
    is_key_and_value = record.filled == 2 and first.lower().startswith(_METADATA_KEYS)
    return record.is_comment or first.endswith(":") or ": " in first or is_key_and_value


def _is_subheading(lower: Record, upper: Record) -> bool:
    """Of two adjacent full rows of words, the lower gives units or symbols, unless the upper is prose."""
    adjacent = upper.next_line == lower.line and len(upper.raw) == len(lower.raw)
    sentence = upper.filled == 2 and len(upper.cells[0].split()) > 3
    return adjacent and not (_is_prose(upper) or sentence)


def _numbers_are_names(first: Record, rest: list[Record], valued: set[int]) -> bool:
    """Whether a first row that reads as numbers is a header: years, say, or pandas' 0, 1, 2."""
    rest = [record for record in rest if record.values and len(record.raw) == len(first.raw)]
    if not rest:
        return False
    if any(all(j not in record.words for record in rest) for j in first.words & valued):
        return not _blends_in(first, rest, valued) or bool(_even_series(first, valued))
    series = _even_series(first, valued)
    if not series or _even_series(rest[0], valued):
        return False
    over_a_counter = not first.cells[0] and all(record.cells[0] for record in rest)
    apart = all(_stands_apart(first.cells[j], j, rest) for j in first.values & valued)
    if series[0] > 1:
        return len(series) > 2 or apart or over_a_counter
    if over_a_counter or (apart and len(series) > 2):
        return True
    if apart or (series[0] == 0 and len(series) > 3):
        raise InputError(
            f"line {first.line + 1}, {quoted(', '.join(first.cells))}, may be column names or a row of data.",
            Fix("It is the names", {"header_row": first.line + 1}),
            Fix("It is data", {"header_row": 0}),
        )
    return False


def _blends_in(record: Record, rows: list[Record], valued: set[int]) -> bool:
    """Whether a row with a word in it is only data with a stray word: its numbers are like those below."""
    if len(record.words & valued) > len(record.values & valued):
        return False
    for j in record.values & valued:
        below = [float(row.cells[j]) for row in rows if j in row.values and PLAIN.fullmatch(row.cells[j])]
        if below and PLAIN.fullmatch(record.cells[j]):
            spread = max(below) - min(below)
            if not min(below) - spread <= float(record.cells[j]) <= max(below) + spread:
                return False
    return True


def _even_series(record: Record, valued: set[int]) -> list[int]:
    """The row's numbers, if they are evenly spaced years or count up from 0 or 1."""
    cells = [record.cells[j] for j in sorted(record.values & valued)]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in cells):
        return []
    numbers = list(map(int, cells))
    steps = {after - before for before, after in pairwise(numbers)}
    years = all(1800 <= number <= 2200 for number in numbers) and len(steps) == 1 and 0 not in steps
    return numbers if years or (steps == {1} and numbers[0] <= 1) else []


def _stands_apart(cell: str, column: int, rows: list[Record]) -> bool:
    """Whether no whole number of about this size stands below the cell."""
    below = (record.cells[column] for record in rows)
    return not any(
        other.isdecimal() and len(other) <= 4 and abs(int(other) - int(cell)) < 100 for other in below
    )


def _names(header: Record, head: Head) -> list[str]:
    """NumPy writes `# x y`, but `#` alone and `# of rooms` are names."""
    names = list(header.cells)
    if head.separator not in SPACED:
        return [re.sub(r"^# +(?!of )", "", names[0]), *names[1:]]
    if names[0] == "#" and len(names) > head.width:
        del names[0]
    if len(names) > head.width:
        return next(split([head.lines[header.line].lstrip("# ")], GAPS)).cells
    return names


def _has_unnamed_first(header: Record, head: Head) -> bool:
    rows = [record for record in head.records[head.first_full :] if len(record.raw) == head.width]
    return len(header.raw) == head.width - 1 and _has_row_names(rows, head.lines)


def _has_row_names(rows: list[Record], lines: list[str]) -> bool:
    """R and pandas write a distinct name before each row: quoted, a word, or counting up."""
    firsts = [record.cells[0] for record in rows]
    quoted_or_words = all(lines[record.line].startswith('"') or 0 in record.words for record in rows)
    counting = any(firsts == list(map(str, range(start, start + len(firsts)))) for start in (0, 1))
    return len(set(firsts)) == len(firsts) and (quoted_or_words or counting)

"""The first lines of a text, split into cells, and the separator that splits them best."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from core.errors import InputError
from core.reading.dates import is_date_or_time
from core.reading.gaps import MISSING_CODES
from core.reading.numbers import is_number
from core.reading.snapshot import Buffer
from core.reading.text import blocks
from core.support import limits
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import quoted

SPACES = " "
GAPS = "  "  # two or more spaces, so that a cell may hold single ones
SPACED = (SPACES, GAPS)
# A character further left is less likely to stand inside a cell.
_CANDIDATES = ("\t", ";", "|", ",", SPACES, GAPS)
_TOKEN = {SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)'), GAPS: re.compile(r"()(\S+(?: \S+)*)")}
_SPREADSHEET_ERROR = re.compile(r"#{3,}|#\S+[!?]|#N/?[A-Z]")
_CENSORED = re.compile(r"[<>≤≥]=? ?[0-9.,]+")
COMMENT_MARKS = "#", "%", "//"
_MOST_COMMENTS = 10_000
_HEAD_LINES = 300
_HEAD_BYTES = 100_000
_FEWEST_HEAD_LINES = 20
_VOTING_LINES = 40

csv.field_size_limit(limits.LINE_BYTES)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date_or_time(cell)


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_CODES and not is_value(cell)


@dataclass(frozen=True)
class Record:
    line: int  # 0-based, as is `next_line`
    next_line: int
    raw: list[str]

    @cached_property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.raw]

    @cached_property
    def values(self) -> set[int]:
        """The positions of the cells that hold a number, a date or a time."""
        return {j for j, cell in enumerate(self.cells) if cell and is_value(cell)}

    @cached_property
    def words(self) -> set[int]:
        others = (j for j in range(len(self.cells)) if j not in self.values)
        return {j for j in others if self.cells[j].lower() not in MISSING_CODES}

    @cached_property
    def gaps(self) -> set[int]:
        """The positions of codes such as NA."""
        return {j for j, cell in enumerate(self.cells) if cell} - self.values - self.words

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        """The width without empty cells at the end."""
        return max((j + 1 for j, cell in enumerate(self.cells) if cell), default=0)

    @property
    def is_comment(self) -> bool:
        first = self.cells[0] if self.cells else ""
        is_error = first.lower() in MISSING_CODES or (_SPREADSHEET_ERROR.fullmatch(first) and self.filled > 1)
        return first.startswith(COMMENT_MARKS) and not is_error

    @property
    def is_rule(self) -> bool:
        return all(re.fullmatch(r"[-:=_* ]*", cell) for cell in self.cells)

    @property
    def is_censored(self) -> bool:
        """Whether it holds a result such as <0.5, as only a row does."""
        return any(_CENSORED.fullmatch(self.cells[j]) for j in self.words)

    def heads(self, row: "Record") -> bool:
        """Whether it could name the columns of that row: its words differ, and stand over all the values."""
        are_distinct = len({self.cells[j] for j in self.words}) == len(self.words) > 1
        is_plain = not (self.values or self.gaps or self.is_comment or self.is_censored)
        return are_distinct and is_plain and bool(row.values) and row.values - {0} <= self.words


def head_lines(data: Buffer, at_least: int = 0) -> list[str]:
    lines: list[str] = []
    length = 0
    for line in (line for block in blocks(data, Progress()) for line in io.BytesIO(block)):
        is_enough = length > _HEAD_BYTES and len(lines) > at_least + _FEWEST_HEAD_LINES
        if is_enough or len(lines) >= at_least + _HEAD_LINES:
            break
        lines.append(line.decode())
        length += len(line)
        at_least += lines[-1].startswith("#") and at_least < _MOST_COMMENTS
    return lines


def split(lines: Iterable[str], separator: str) -> Iterator[Record]:
    if separator in SPACED:
        for number, line in enumerate(lines):
            cells = [bare or inside.replace('""', '"') for inside, bare in _TOKEN[separator].findall(line)]
            yield Record(number, number + 1, cells)
        return
    # A comment is free text, in which a quote opens nothing.
    lines = (line.replace('"', "'") if line[:1] == "#" and line.count('"') % 2 else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            yield Record(start, reader.line_num, cells)
            start = reader.line_num
    except csv.Error:
        raise unclosed_quote(start) from None


def unclosed_quote(line: int) -> InputError:
    return InputError(Message("a quote that opens on line {:,} is not closed there.", line + 1))


def declared_separator(lines: list[str]) -> str | None:
    """The separator that Excel's `sep=;` line names, if the text begins with one."""
    match = re.fullmatch(r'"?sep=([ -~\t])"?[,;\t ]*', lines[0].rstrip("\r\n"), re.IGNORECASE)
    if match and match[1] == '"':
        raise InputError(Message("its first line, {}, names a quote as the separator.", quoted(lines[0])))
    return match[1] if match else None


def choose_separator(lines: list[str], chosen: str | None) -> str:
    candidates = SPACED if chosen == SPACES else (chosen,) if chosen else _CANDIDATES
    text = "".join(lines)
    present = [one for one in candidates if one in text or (one == SPACES and "\t" in text)]
    if len(present) < 2:
        return present[0] if present else chosen or ","
    splits = {separator: list(split(lines, separator)) for separator in present}
    if present[0] not in SPACED and _is_tidy(splits[present[0]]):
        return present[0]
    return max(present, key=lambda separator: _score(splits[separator], separator))


def _is_tidy(records: list[Record]) -> bool:
    """Whether all rows are as wide as each other, and are values but for their first cell."""
    width = len(records[0].raw)
    are_values = all(record.values >= set(range(1, width)) for record in records[1:_VOTING_LINES])
    return min(width, len(records)) > 1 and all(len(record.raw) == width for record in records) and are_values


def _score(records: list[Record], separator: str) -> float:
    """How much of the text this separator turns into values, in rows of one width."""
    stronger = [mark for mark in _CANDIDATES[: _CANDIDATES.index(separator)] if mark.strip(" ")]
    table = [record for record in records if len(record.raw) > 1]
    by_width: Counter[int] = Counter()
    stride = len(table) // _VOTING_LINES + 1
    voters = table[::-stride]
    has_values = any(record.values for record in voters)
    for record in voters:
        # Cells such as `5 kg` are no values, but are better evidence than nothing.
        evidence = record.values if has_values else (j for j in record.words if record.cells[j][0].isdigit())
        covered = stride * sum(len(record.cells[j]) if has_values else 1 for j in evidence)
        unsplit = any(mark in record.cells[j] for j in record.words for mark in stronger)
        by_width[len(record.raw)] += covered if unsplit else 10 * covered
    if not any(by_width.values()):
        return len(table) / (len(records) + 1)
    width, score = by_width.most_common(1)[0]
    has_header = any(len(record.raw) == width and not record.values for record in table[:_VOTING_LINES])
    # A tie goes to the stronger separator, whatever the sampling above made of it.
    return score * (5 if has_header else 1) * (1 - 0.05 * _CANDIDATES.index(separator))

"""The fate of each line of a file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from core.support.arrays import Ints, Mask
from core.support.messages import Message, Text, phrase
from core.support.wording import clauses, quoted

Fates = NDArray[np.uint8]
MOST_KEPT = 10_000  # lines outside the table whose cells are kept for display


class Fate(IntEnum):
    USED = 0
    HELD_OUT = 1
    HEADER = 2
    COMMENT = 3
    BLANK = 4
    SUMMARY = 5
    ANOTHER_TABLE = 6
    LACKING_A_VALUE = 7
    EXCLUDED = 8

    @property
    def title(self) -> Text:
        return Message(_TITLES[self])


_TITLES = (
    *(phrase("used"), phrase("held out"), phrase("header"), phrase("comment"), phrase("blank")),
    *(phrase("summary"), phrase("another table"), phrase("lacking a value"), phrase("excluded")),
)
REASONS = {
    "summary": phrase("{} may be a total or another summary of the other rows."),
    "comment": phrase("{} may be a comment."),
    "short": phrase("{} may be a title, as it is shorter than the rows."),
    "table": phrase("{} may begin another table, as it has comments of its own above it."),
}
CONTINUED = len(Fate)  # a line inside a quoted cell, which shares the fate of the line before


@dataclass(frozen=True)
class Doubt:
    """Lines that may or may not be rows of the table, and the reason."""

    first: int
    last: int
    reason: str  # a key of REASONS
    text: str = ""  # of the first of them

    @property
    def span(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def message(self) -> Text:
        line = (
            Message("Line {:,}, {},", self.first, quoted(self.text))
            if self.text
            else Message("Line {:,}", self.first)
        )
        return Message(REASONS[self.reason], line)


@dataclass(frozen=True, eq=False)
class Ledger:
    """What the reader made of each line. A row of the table is USED until a model says otherwise."""

    fates: Fates  # line 1 is at index 0
    cells: Mapping[int, Sequence[str]] = field(default_factory=dict)  # of lines that are no rows, by line
    doubts: tuple[Doubt, ...] = ()

    def set_aside(self, lines: Ints, fates: Fates | Fate, cells: Iterable[Sequence[str]]) -> "Ledger":
        changed = self.fates.copy()
        changed[lines - 1] = fates
        kept = dict(zip(lines[:MOST_KEPT].tolist(), cells, strict=False))
        return replace(self, fates=changed, cells={**self.cells, **kept})

    def with_doubts(self, doubts: Iterable[Doubt], included: Sequence[str]) -> "Ledger":
        """The ledger with these doubts too, and with none about a line that is included."""
        doubts = *self.doubts, *doubts
        settled = within(np.array([doubt.first for doubt in doubts]), included)
        return replace(self, doubts=tuple(doubts[index] for index in np.flatnonzero(~settled)))

    def with_rows(self, lines: Ints, fates: Fates) -> Fates:
        """Every line's fate, given those of the rows. A row that is not among them has been removed."""
        every = np.where(self.fates == Fate.USED, np.uint8(Fate.EXCLUDED), self.fates)
        every[lines[lines > 0] - 1] = fates[lines > 0]
        if (continued := every == CONTINUED).any():
            return every[np.maximum.accumulate(np.where(continued, 0, np.arange(len(every))))]
        return every


def tally(fates: Fates) -> dict[Fate, int]:
    counts = np.bincount(fates[fates != Fate.USED], minlength=len(Fate)).tolist()
    return dict(zip(Fate, counts, strict=False)) | {Fate.USED: len(fates) - sum(counts)}


def tally_text(fates: Fates) -> Text:
    return clauses(Message("{:,} {}", amount, fate.title) for fate, amount in tally(fates).items() if amount)


def line_span(text: str) -> str:
    """Checks a line or a range of lines as it is typed, such as 15 or 15-18."""
    match = re.fullmatch(r"([1-9][0-9]{0,9})(?:-([0-9]{1,10}))?", text.strip())
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise ValueError(Message("a line such as 15, or a range such as 15-18"))
    return match[0]


def bounds(span: str) -> tuple[int, int]:
    first, _, last = span.partition("-")
    return int(first), int(last or first)


def within(lines: Ints, spans: Sequence[str]) -> Mask:
    """Which of the lines lie in any of the spans."""
    if not spans:
        return np.zeros(len(lines), np.bool_)
    firsts, lasts = np.sort(np.array(list(map(bounds, spans))), axis=0).T
    return np.searchsorted(firsts, lines, "right") > np.searchsorted(lasts, lines)


def as_spans(lines: Ints) -> tuple[str, ...]:
    lines = np.unique(lines)
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1) if len(lines) else []
    return tuple(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)

"""What must be known of a sheet besides its values."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import InputError
from core.reading.formats.refusals import check_shape
from core.support import limits
from core.support.memory import require
from core.support.messages import Message

HEAD_ROWS = 300  # in which a table must begin
_HEAD_CELLS = 200_000  # a dozen rows of the greatest width
_PERCENT_FORMATS = (9, 10)  # built into Excel
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


class Merge(NamedTuple):
    top: int
    left: int
    height: int
    width: int


@dataclass
class Survey:
    """A sheet's size from A1, and its special cells. Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    merges: list[Merge] = field(default_factory=list)
    # Each of these has the columns of such cells, by row.
    percents: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    uncalculated: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))

    @property
    def fits(self) -> bool:
        return self.height * self.width <= limits.SHEET_CELLS and self.width <= limits.COLUMNS

    @property
    def is_within_head(self) -> bool:
        return self.height <= HEAD_ROWS and self.height * self.width <= _HEAD_CELLS

    def check(self) -> None:
        """A sheet is held as a full rectangle, so one far-off cell could exhaust the memory."""
        if self.height * self.width > limits.SHEET_CELLS:
            raise InputError(
                Message(
                    "a sheet reaches row {:,} and column {:,}, which is past the limit of {:,} cells.",
                    self.height,
                    self.width,
                    limits.SHEET_CELLS,
                )
            )
        check_shape(self.height, self.width)
        require(64 * self.height * self.width)


def is_percent(number_format: int, codes: Mapping[int, str]) -> bool:
    """Whether an Excel format shows a hundred times the value. A % between quotes does not."""
    if number_format not in codes:
        return number_format in _PERCENT_FORMATS
    return "%" in _LITERALS.sub("", codes[number_format])

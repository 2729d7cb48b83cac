"""The choice of a workbook's sheet, whatever its format."""

import re
from itertools import islice
from typing import Protocol

from core.errors import InputError
from core.reading.formats.contents import Delimited
from core.reading.formats.refusals import sheet_name
from core.reading.formats.sheet import Rows, sheet_text
from core.reading.formats.survey import HEAD_ROWS, Survey
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import quoted

_NUMERIC = re.compile(r"\W{0,2}\d")


class Workbook(Protocol):
    sheets: dict[str, bool]  # whether each sheet of cells is visible

    def head(self, name: str) -> Rows:
        """At least the first rows of a sheet, at a cost that a far-off cell does not raise."""

    def load(self, name: str) -> tuple[Rows, Survey]:
        """A whole sheet from A1, unless it is past a limit."""


def read_sheet(book: Workbook, wanted: str | None, progress: Progress) -> Delimited:
    """The sheet that is wanted, or else the first visible one that holds a table."""
    names = tuple(book.sheets)
    if not names:
        raise InputError(Message("the workbook has no sheet of cells."))
    progress.report(Message("Reading the workbook"))
    visible = [name for name in names if book.sheets[name]]
    candidates = [sheet_name(wanted, names)] if wanted else visible or names
    name = next(
        (name for name in candidates if len(candidates) == 1 or _holds_a_table(book.head(name))),
        candidates[0],
    )
    text, notes = sheet_text(*book.load(name), progress)
    return Delimited(text, True, Message("Sheet {}", quoted(name)), names, notes)


def _holds_a_table(rows: Rows) -> bool:
    numeric = (
        row
        for row in islice(rows, HEAD_ROWS)
        if sum(bool(_NUMERIC.match(str(cell))) for cell in row if cell != "") > 1
    )
    return len(list(islice(numeric, 3))) == 3

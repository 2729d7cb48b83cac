"""A file's lines, rows and others alike, as the contents of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.lines import CONTINUED, Fate, Fates, tally_text
from core.study import Study
from core.support.arrays import Ints
from core.support.language import tr
from core.support.messages import Text
from core.table import Kind
from gui.widgets.text_table import Contents

if TYPE_CHECKING:
    import polars as pl

_TONES = {
    Fate.USED: None,
    Fate.HELD_OUT: "good",
    Fate.HEADER: "aside",
    Fate.COMMENT: "aside",
    Fate.BLANK: "aside",
}


@dataclass(frozen=True, eq=False)
class ShownLines:
    study: Study
    lines: Ints  # 0 for an added point
    rows: Ints  # in the table, or −1
    fates: Fates
    tally: Text

    @classmethod
    def of(cls, study: Study) -> "ShownLines":
        table = study.table
        lines, added = np.flatnonzero(table.ledger.fates != CONTINUED) + 1, np.flatnonzero(table.lines == 0)
        rows = np.full(len(study.fates) + 1, -1)
        rows[table.lines] = np.arange(table.rows)
        fates = np.append(study.fates[lines - 1], study.row_fates[added])
        return cls(
            study, np.append(lines, 0 * added), np.append(rows[lines], added), fates, tally_text(study.fates)
        )

    def contents(self) -> Contents:
        columns = self.study.table.columns
        return Contents(
            headings=[tr("Fate"), *(column.name for column in columns)],
            rows=len(self.lines),
            cell=self._cell,
            text_columns={0} | {j for j, column in enumerate(columns, 1) if column.kind is Kind.TEXT},
            row_heading=lambda place: str(self.lines[place] or tr("new")),
            tone=self._tone,
            whole_column=self._whole_column,
        )

    def _cell(self, place: int, index: int) -> str:
        if not index:
            return str(Fate(self.fates[place]).title)
        if (row := int(self.rows[place])) >= 0:
            return self.study.table.columns[index - 1].cell(row)
        return self._aside(self.study.table.ledger.cells.get(int(self.lines[place]), ()), index)

    def _aside(self, cells: Sequence[str], index: int) -> str:
        """The last column takes whatever a longer line has left."""
        is_last = index == len(self.study.table.columns)
        return " ".join(cells[index - 1 : None if is_last else index]).strip()

    def _tone(self, place: int, index: int) -> str | None:
        fate, selection = Fate(self.fates[place]), self.study.selection
        if fate is Fate.LACKING_A_VALUE and index and selection:
            column = self.study.table.columns[index - 1]
            if column in selection.columns and column.values[int(self.rows[place])] is None:
                return "bad"
        return _TONES.get(fate, "caution")

    def _whole_column(self, index: int) -> "tuple[pl.Series, pl.Series]":
        import polars as pl  # slow to import

        if not index:
            return pl.Series(self.fates), pl.Series([str(fate.title) for fate in Fate]).gather(self.fates)
        column, rows = self.study.table.columns[index - 1], pl.Series(self.rows).replace(-1, None)
        kept = self.study.table.ledger.cells
        places = np.flatnonzero(np.isin(self.lines, list(kept)) & (self.rows < 0))
        asides = pl.Series(
            [self._aside(kept[line], index) for line in self.lines[places].tolist()], dtype=pl.String
        )
        return column.values.gather(rows), column.text.gather(rows).scatter(places, asides)

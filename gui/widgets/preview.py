"""A table's cells as the file has them, with the rows left out marked."""

from core.model.selection import Selection
from core.support.arrays import Mask
from core.table import Kind, Table
from gui.widgets.text_table import Contents


def preview_contents(
    table: Table, selection: Selection | None = None, complete: Mask | None = None
) -> Contents:
    in_model = set(selection.columns if selection else table.columns)

    def tone(row: int, index: int) -> str | None:
        column = table.columns[index]
        if complete is not None and complete[row]:
            return None
        if column in in_model and column.values[row] is None:
            return "bad"
        return None if complete is None else "caution"

    return Contents(
        headings=[column.name for column in table.columns],
        rows=table.rows,
        cell=lambda row, index: table.columns[index].cell(row),
        text_columns={index for index, column in enumerate(table.columns) if column.kind is Kind.TEXT},
        row_heading=table.line_text,
        tone=tone,
        whole_column=lambda index: (table.columns[index].values, table.columns[index].text),
    )

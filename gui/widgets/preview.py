"""A table's cells as the file has them, with the gaps marked."""

from core.table import Kind, Table
from gui.widgets.text_table import Contents


def preview_contents(table: Table) -> Contents:
    return Contents(
        headings=[column.name for column in table.columns],
        rows=table.rows,
        cell=lambda row, index: table.columns[index].cell(row),
        text_columns={index for index, column in enumerate(table.columns) if column.kind is Kind.TEXT},
        row_heading=table.line_text,
        tone=lambda row, index: "bad" if table.columns[index].values[row] is None else None,
        whole_column=lambda index: (table.columns[index].values, table.columns[index].text),
    )

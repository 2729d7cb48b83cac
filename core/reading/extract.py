"""Some columns of a table as a CSV of their cells, which is what a project carries."""

import codecs
import io
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from core.errors import InputError
from core.reading.columns import make_columns, shown_name
from core.reading.layout import Layout
from core.schema import ColumnType, Extract, Schema
from core.settings import Reading
from core.source import Source
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress
from core.table import Column, Table

_PLAIN_NUMBERS = ColumnType("number", "point")


def write_extract(table: Table, columns: Sequence[Column]) -> tuple[bytes, Extract]:
    require(50 * table.rows * len(columns))
    content = io.BytesIO()
    pl.DataFrame([column.text.alias(str(j)) for j, column in enumerate(columns)]).write_csv(
        content, include_header=False
    )
    header = pl.DataFrame({str(j): [column.key] for j, column in enumerate(columns)})
    return header.write_csv(include_header=False).encode() + content.getvalue(), Extract(
        tuple(column.key for column in columns),
        tuple(column.position for column in columns),
        tuple(column.incidental for column in columns),
        table.lines,
        table.how_read,
        (*table.notes, *(column.note for column in columns if column.note)),
    )


def read_extract(source: Source, schema: Schema, options: Reading, progress: Progress) -> Table:
    """The table that a project carries. Its layout was settled when the file itself was read."""
    extract = schema.extract
    assert extract and isinstance(source.content, bytes)
    if not schema.splits_like(options):
        raise InputError(
            Message(
                "the project holds only some cells of it, so its encoding, separator, header, sheet and "
                "long rows cannot be chosen again. Put the file beside the project, and open that again."
            )
        )
    require(64 * len(extract.lines) * len(extract.keys))
    # Without the mark, polars would take a header that begins x^2 for compressed data.
    strings = dict.fromkeys(map(str, range(len(extract.keys))), pl.String)
    cells = pl.read_csv(codecs.BOM_UTF8 + source.content, has_header=False, schema=strings)[1:].rechunk()
    if cells.height != len(extract.lines):
        raise InputError(Message("the project's copy of it is damaged."))
    plain = [
        numbers
        for key, text in zip(extract.keys, cells, strict=True)
        if schema.types.get(key) == _PLAIN_NUMBERS and options.decimal != "comma"
        if (numbers := text.cast(pl.Float64, strict=False)).null_count() == text.null_count()
    ]
    layout = Layout("\t", list(extract.keys), 0, 1, set(), set(), set())
    typed, _ = make_columns(cells.with_columns(plain), layout, options, progress, schema.types)
    columns = (
        replace(
            column, title=shown_name(column.key, position), cells=text, position=position, incidental=flag
        )
        for column, text, position, flag in zip(
            typed, cells, extract.positions, extract.incidental, strict=True
        )
    )
    return Table(source, tuple(columns), extract.lines, extract.how_read, extract.notes)

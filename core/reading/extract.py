"""Some columns of a table as a CSV of their cells, which is what a project carries."""

import codecs
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from core.errors import InputError
from core.lines import Fate, Ledger, within
from core.reading.columns import with_types
from core.reading.gaps import with_doubts_about_codes, without_codes_in_text
from core.reading.naming import named_columns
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
    header = pl.DataFrame({str(j): [column.file_name] for j, column in enumerate(columns)})
    source = table.source
    earlier = source.schema.extract.beside if source.schema and source.schema.extract else ()
    return header.write_csv(include_header=False).encode() + content.getvalue(), Extract(
        tuple(column.file_name for column in columns),
        tuple(column.position for column in columns),
        tuple(column.incidental for column in columns),
        # The cells of other lines stay behind, and so do those that a doubt quotes.
        Ledger(table.ledger.fates, {}, tuple(replace(doubt, text="") for doubt in table.ledger.doubts)),
        table.how_read,
        (*table.notes, *(column.note for column in columns if column.note)),
        table.gap_codes,
        earlier or tuple(other.title for other in source.beside),
    )


def read_extract(source: Source, schema: Schema, options: Reading, progress: Progress) -> Table:
    """The table that a project carries. Its layout was settled when the file itself was read."""
    extract = schema.extract
    assert extract and isinstance(source.content, bytes)
    ledger, is_row = extract.ledger, extract.ledger.fates == Fate.USED
    lines, new = np.flatnonzero(is_row) + 1, set(options.include) - set(schema.reading.include)
    if (
        not schema.splits_like(options)
        or source.beside
        or within(np.flatnonzero(~is_row) + 1, list(new)).any()
    ):
        raise InputError(
            Message(
                "the project holds only some cells of it, so its layout and its lines cannot be chosen "
                "again. Put the file beside the project, and open that again."
            )
        )
    require(64 * len(lines) * len(extract.keys))
    # Without the mark, polars would take a header that begins x^2 for compressed data.
    strings = dict.fromkeys(map(str, range(len(extract.keys))), pl.String)
    cells = pl.read_csv(codecs.BOM_UTF8 + source.content, has_header=False, schema=strings)[1:].rechunk()
    if cells.height != len(lines):
        raise InputError(Message("the project's copy of it is damaged."))
    saved = *schema.reading.renames, *schema.reading.types
    columns = named_columns(extract.keys, cells.get_columns(), extract.positions, options, saved)
    plain = [j for j, key in enumerate(extract.keys) if schema.types.get(key) == _PLAIN_NUMBERS]
    bare = {} if options.decimal == "comma" else dict.fromkeys(plain, pl.Float64)
    columns = with_types(columns, options, progress, "\t", bare, schema.types)
    columns = with_doubts_about_codes(without_codes_in_text(columns, extract.gap_codes, options), options)
    columns = [
        replace(column, incidental=column.given_type == "id" if column.given_type else flag)
        for column, flag in zip(columns, extract.incidental, strict=True)
    ]
    ledger = ledger.with_doubts((), options.include)
    return Table(
        source, tuple(columns), lines, ledger, extract.how_read, extract.notes, gap_codes=extract.gap_codes
    )

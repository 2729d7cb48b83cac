"""A file as people save it, to a Table: its text, its layout, its rows, and then typed columns."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from core.errors import Fix, InputError, LowerCase, Remark, system_reason
from core.lines import Fate, as_spans, within
from core.reading.columns import with_types
from core.reading.extract import read_extract
from core.reading.gaps import codes_in_use, with_doubts_about_codes, without_codes_in_text
from core.reading.grid import Grid, read_grid
from core.reading.identifiers import with_identifiers_marked
from core.reading.naming import named_columns
from core.reading.snapshot import snapshot
from core.reading.summaries import find_summaries
from core.settings import Reading
from core.source import Source
from core.support.messages import Joined, Message
from core.support.progress import Progress
from core.support.wording import clauses, lines_text, one_line
from core.table import Column, Table


def read_table(
    source: Source,
    options: Reading | None = None,
    progress: Progress | None = None,
    most_rows: int | None = None,
    as_written: bool = False,
) -> Table:
    """Reads the whole table or, for a preview, its first `most_rows`. Raises InputError.

    With `as_written`, bare numbers keep their text too, such as 02134. A small file's always do.
    """
    options, progress, reading = options or Reading(), progress or Progress(), source
    as_text = as_written or any(not choice.endswith("=number") for choice in options.types)
    try:
        if source.schema and source.schema.extract:
            return read_extract(source, source.schema, options, progress)
        source, grid = _grid(source, options, progress, most_rows, as_text)
        beside = []
        for reading in source.beside:
            read, other = _grid(reading, Reading(decimal=options.decimal), progress, most_rows, as_text)
            for sheet in other.sheets:  # x and y may be in one archive or workbook
                if grid.repeats(other):
                    other = _grid(
                        read, Reading(decimal=options.decimal, sheet=sheet), progress, most_rows, as_text
                    )[1]
            beside.append(read)
            reading = source
            grid = grid.beside(other, read.label)
        return _table(replace(source, beside=tuple(beside)) if beside else source, grid, options, progress)
    except InputError as error:
        reason, fixes = error.message, error.fixes if reading.title == source.title else ()
    except OSError as error:
        reason, fixes = Joined([LowerCase(system_reason(error)), "."]), ()
    except pl.exceptions.PolarsError as error:
        reason, fixes = Message("its rows could not be split into cells ({}).", one_line(str(error), 120)), ()
    raise InputError(Message("Cannot read {}: {}", reading.label, reason), *fixes)


def _grid(
    source: Source, options: Reading, progress: Progress, most_rows: int | None, as_text: bool
) -> tuple[Source, Grid]:
    with snapshot(source, progress) as (as_read, data):
        path = source.content if isinstance(source.content, Path) and not isinstance(data, bytes) else None
        grid = read_grid(data, path, options, progress, most_rows, as_text)
        return as_read(), grid


def _table(source: Source, grid: Grid, options: Reading, progress: Progress) -> Table:
    schema = source.schema
    saved = schema.types if schema and schema.splits_like(options) else {}
    columns = named_columns(grid.names, grid.cells, range(1, len(grid.names) + 1), options)
    for j in grid.categories:
        columns[j] = replace(columns[j], given_type=columns[j].given_type or "category")
    columns = with_types(columns, options, progress, grid.separator, grid.bare, saved)
    columns, grid = _without_summaries(columns, grid, options)
    codes = codes_in_use(columns)
    columns = with_doubts_about_codes(without_codes_in_text(columns, codes, options), options)
    columns = with_identifiers_marked(columns, has_header=any(grid.names))
    commas = Message("decimal commas") if any(column.convention == "comma" for column in columns) else ""
    how_read = clauses([*grid.how_read, commas])
    return Table(source, tuple(columns), grid.lines, grid.ledger, how_read, grid.notes, grid.sheets, codes)


def _without_summaries(columns: Sequence[Column], grid: Grid, options: Reading) -> tuple[list[Column], Grid]:
    summaries, doubts = find_summaries(columns, grid.lines)
    summaries[summaries] = ~within(grid.lines[summaries], options.include)
    ledger = grid.ledger.with_doubts(doubts, options.include)
    if not (rows := np.flatnonzero(summaries)).size:
        return list(columns), replace(grid, ledger=ledger)
    cells = ([column.cell(row) for column in columns] for row in rows.tolist())
    ledger = ledger.set_aside(grid.lines[rows], Fate.SUMMARY, cells)
    text = Message("The summary on {} is not counted as data.", lines_text(grid.lines[rows]))
    note = Remark(text, (Fix(Message("Use as data"), {"include": as_spans(grid.lines[rows])}, adds=True),))
    grid = replace(grid, lines=grid.lines[~summaries], ledger=ledger, notes=(*grid.notes, note))
    return [column.of_rows(~summaries) for column in columns], grid

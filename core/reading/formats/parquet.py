"""A Parquet file, by polars."""

import io
from dataclasses import replace

import polars as pl

from core.errors import InputError
from core.reading.formats.contents import Typed
from core.reading.formats.frames import as_typed
from core.reading.formats.parquet_pages import unpacked_size
from core.reading.formats.refusals import check_shape, check_unpacked, refusing_damage
from core.support import limits
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import listing, quoted


def read_parquet(data: bytes, progress: Progress) -> Typed:
    progress.report(Message("Reading the columns"))
    with refusing_damage("Parquet"):
        scan = pl.scan_parquet(io.BytesIO(data))
        schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
        check_shape(rows, len(schema))
        check_unpacked(size := unpacked_size(data, progress), limits.FILE_BYTES)
        require(2 * size + rows * sum(16 if kind.is_numeric() else 64 for kind in schema.values()))
        unusable = [name for name, kind in schema.items() if kind.is_nested() or kind == pl.Binary]
        if unusable and len(unusable) == len(schema):
            raise InputError(Message("its columns hold only lists, records or raw bytes."))
        # By position, since polars takes some names for patterns.
        kept = {name: pl.nth(j).alias(str(j)) for j, name in enumerate(schema) if name not in unusable}
        table = as_typed(list(kept), scan.select(kept.values()).collect().get_columns(), "Parquet")
    if not unusable:
        return table
    names = listing(list(map(quoted, unusable)))
    return replace(table, notes=(Message("Columns of lists, records or raw bytes are left out: {}.", names),))

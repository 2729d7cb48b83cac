"""The rows of a table, parsed by polars."""

import codecs
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import polars as pl

from core.reading.formats.refusals import check_shape
from core.reading.layout import Layout, NumberType
from core.reading.numbers import PLAIN
from core.reading.records import SPACED, SPACES, Record, split, unclosed_quote
from core.reading.snapshot import Buffer
from core.reading.text import Decoded, blocks, with_line_feeds
from core.support import limits
from core.support.arrays import Ints, Mask
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress

_SPARE_COLUMNS = 4
_SAMPLE, _TAIL_BYTES = 5_000, 2_000
_QUOTE, _LINE_FEED, _RETURN, _TAB = b'"\n\r\t'


@dataclass(frozen=True)
class Body:
    cells: pl.DataFrame  # floats where every cell is a bare number, else strings
    lines: Ints  # 1-based
    too_long: Mask  # the rows that have more cells than the layout
    last_line: int

    def keep(self, rows: Mask) -> "Body":
        kept = int(rows.sum())
        cells = self.cells.head(kept) if rows[:kept].all() else self.cells.filter(rows)
        return (
            self if kept == len(rows) else Body(cells, self.lines[rows], self.too_long[rows], self.last_line)
        )


def read_body(
    text: Decoded,
    path: Path | None,
    layout: Layout,
    numbers: dict[int, NumberType],
    progress: Progress,
    most_rows: int | None,
) -> Body:
    """Splits the rows into cells, of which those in the columns of `numbers` are parsed if they all can be.

    `path` is a file that holds exactly `text`, which saves polars a copy.
    """
    width = len(layout.names)
    expected = _expected_rows(text, layout, progress)
    cells = min(expected, most_rows or expected) * width
    data, separator, skipped = text.data, layout.separator, layout.first_line
    if separator in SPACED or (text.has_quotes and not _quotes_are_regular(text.data, separator)):
        data, separator, skipped = _rewritten(text.data, layout, progress, most_rows), "\t", 0

    def parse(data: Buffer, numbers: dict[int, NumberType], spare: int) -> pl.DataFrame:
        # Twice the table, as its pieces are joined. Text takes 16 bytes a cell, and several working copies.
        copied, share = not (path and data is text.data), len(numbers) / (width + spare)
        require(
            cells * (16 * share + 64 * (1 - share)) + len(data) * (copied + (1 - share) * (not most_rows))
        )
        source = path if path and data is text.data else data[:]
        if data[:2] == b"x^":  # polars would take a header that begins x^2 for compressed data
            source = codecs.BOM_UTF8 + data[:]
        schema = {str(j): numbers.get(j, pl.String) for j in range(width + spare)}
        scan = pl.scan_csv(
            source, has_header=False, separator=separator, skip_lines=skipped, schema=schema, glob=False,
            n_rows=most_rows, missing_columns="insert", extra_columns="ignore" if spare else "raise",
            truncate_ragged_lines=bool(spare),
        )  # fmt: skip
        batches, rows = [pl.DataFrame(schema=schema)], 0
        for batch in scan.collect_batches():
            batches.append(batch)
            rows += batch.height
            check_shape(rows, width)
            progress.report(Message("Reading the rows"), min(rows / expected, 1))
        return pl.concat(batches).rechunk()  # so that numpy can use the columns without copying them

    worded = _closing_words(data, separator) if numbers else set()
    numbers = {j: kind for j, kind in numbers.items() if j not in worded}
    try:
        frame = parse(data, numbers, 0).with_columns(pl.col(pl.Int64).cast(pl.Float64))
    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
        # Further down than the layout looked lies a stray word, a longer row or another line end.
        frame = parse(with_line_feeds(data, progress), {}, _SPARE_COLUMNS)

    lines = np.arange(layout.first_line + 1, layout.first_line + 2 + frame.height)
    if text.has_quotes and pl.String in frame.dtypes:
        breaks = frame.select(pl.sum_horizontal(pl.col(pl.String).str.count_matches("\n", literal=True)))
        lines[1:] += breaks.to_series().cum_sum().to_numpy()
    # Trimming takes as long as parsing, and a number that needs it is trimmed later anyway.
    first = frame.head(_SAMPLE).select(pl.col(pl.String).str.contains(r"^\s|\s$|^$").any())
    tidy = (
        layout.valued - {0} - {int(one.name) for one in first if one[0]} if frame.height > _SAMPLE else set()
    )
    loose = [name for name, kind in frame.schema.items() if kind == pl.String and int(name) not in tidy]
    frame = frame.with_columns(pl.col(loose).str.strip_chars().replace("", None))
    spare = [pl.col(name).is_not_null() for name in frame.columns[width:]]
    too_long = frame.select(pl.any_horizontal(pl.repeat(False, pl.len()), *spare)).to_series().to_numpy()
    return Body(frame[:, :width], lines[:-1], too_long, int(lines[-1]) - 1)


def _closing_words(data: Buffer, separator: str) -> set[int]:
    """The columns with words in the last lines, such as a total's label, which a parse would meet last."""
    lines = data[-_TAIL_BYTES:].decode(errors="replace").splitlines()[1:]
    cells = (enumerate(line.split(separator)) for line in lines if '"' not in line)
    return {j for row in cells for j, cell in row if cell and not PLAIN.fullmatch(cell)}


def _expected_rows(text: Decoded, layout: Layout, progress: Progress) -> int:
    """An estimate for the progress bar. Near a limit the lines are counted, to refuse before parsing."""
    data, width = text.data, len(layout.names)
    middle = data[len(data) // 2 : len(data) // 2 + (1 << 16)]
    rows = len(data) * (middle.count(b"\n") + 1) // len(middle)
    if 2 * rows > min(limits.ROWS, limits.CELLS // width):
        rows = 0
        for block in blocks(data, progress):
            rows += int(np.count_nonzero(np.frombuffer(block, np.uint8) == _LINE_FEED))
            breaks_in_cells = text.has_quotes * (rows // 100)
            check_shape(rows - layout.first_line - breaks_in_cells, width)
    return max(rows, 1)


def _quotes_are_regular(data: Buffer, separator: str) -> bool:
    """Whether quotes only ever enclose whole cells. polars lets a stray one, as in 5", swallow rows."""
    edges = np.zeros(256, np.bool_)
    edges[[_QUOTE, _LINE_FEED, _RETURN, ord(separator)]] = True
    seen, step = 0, 1 << 20
    for start in range(0, len(data), step):
        margin = min(start, 1)  # a quote's neighbours may lie in the next stretches
        codes = np.frombuffer(data[start - margin : start + step + 1], np.uint8)
        quotes = np.flatnonzero(codes[margin : margin + step] == _QUOTE) + margin
        opening, closing = quotes[seen % 2 :: 2], quotes[1 - seen % 2 :: 2]
        if not edges[codes.take(np.concatenate([opening - 1, closing + 1]), mode="clip")].all():
            return False
        seen += len(quotes)
    return seen % 2 == 0


def _rewritten(data: Buffer, layout: Layout, progress: Progress, most_rows: int | None) -> bytes:
    """The rows as regular tab-separated values, line for line, from a text that polars cannot split."""

    def lines() -> Iterator[bytes]:
        every = (line for block in blocks(data, progress) for line in block.splitlines(keepends=True))
        return islice(every, layout.first_line, most_rows and layout.first_line + most_rows + 1)

    if layout.separator == SPACES and not most_rows:
        return b"".join(_squeezed(data, layout, progress))
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    # Blank lines stand in for the skipped ones, so that the others keep their numbers.
    blanked = chain(["\n"] * layout.first_line, map(bytes.decode, lines()))
    for record in islice(split(blanked, layout.separator), layout.first_line, None):
        writer.writerow(_aligned(record, layout) if layout.separator in SPACED else _checked(record, layout))
    return output.getvalue().encode()


def _squeezed(data: Buffer, layout: Layout, progress: Progress) -> Iterator[bytes]:
    """Rows aligned with spaces, with tabs instead. Only the odd ones need to be split in Python."""
    width, to_skip = len(layout.names), layout.first_line
    for block in blocks(with_line_feeds(data, progress), progress):
        *skipped, block = block.split(b"\n", to_skip)
        to_skip -= len(skipped)
        if to_skip or not block:
            continue
        codes = np.frombuffer(block.removesuffix(b"\n") + b"\n", np.uint8)
        in_cell = codes > ord(" ")
        ends = np.flatnonzero(in_cell[:-1] > in_cell[1:]) + 1  # just past each cell
        cells = np.diff(np.searchsorted(ends, np.flatnonzero(codes == _LINE_FEED), "right"), prepend=0)
        if (cells == width).all() and b'"' not in block:
            tabbed = codes.copy()
            tabbed[ends], in_cell[ends] = _TAB, True
            tabbed[ends[width - 1 :: width]] = _LINE_FEED
            yield tabbed.compress(in_cell).tobytes()
        else:
            output = io.StringIO()
            records = split(block.decode().removesuffix("\n").split("\n"), SPACES)
            csv.writer(output, delimiter="\t", lineterminator="\n").writerows(
                _aligned(one, layout) for one in records
            )
            yield output.getvalue().encode()


def _checked(record: Record, layout: Layout) -> list[str]:
    if any("\n" in cell and layout.separator in cell for cell in record.raw):
        raise unclosed_quote(record.line)
    return record.raw


def _aligned(record: Record, layout: Layout) -> list[str]:
    """Spaces do not show which cell is absent, so a row of another width is kept whole, as one word."""
    cells, width = record.raw, len(layout.names)
    if len(cells) == width or not cells:
        return cells
    if len(cells) > width and len(layout.valued) == width - 1:
        (text,) = set(range(width)) - layout.valued
        end = text + len(cells) - width + 1
        if text in record.words and end - 1 in record.words:
            return [*cells[:text], " ".join(cells[text:end]), *cells[end:]]
    if len(cells) > width and record.values == layout.valued:  # a remark after the row
        return cells[:width]
    is_data = 2 * len(record.values) >= len(cells)
    unknown = ["?"] * (width - 1) if is_data else []
    return [" ".join(cells) if record.is_comment else f"({' | '.join(cells)})", *unknown]

"""A project's data as JSON values: some columns of a small file, or the path and checksum of a large one."""

import base64
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from core.errors import InputError
from core.lines import CONTINUED, REASONS, Doubt, Fates, Ledger
from core.project.choices import Damaged, objects, part, texts
from core.project.notes import text_as_json, text_from_json
from core.schema import ColumnType, Extract, Schema
from core.settings import OPTIONS
from core.source import Source
from core.support import limits
from core.support.checksum import ALGORITHMS, Checksum
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import quoted
from core.table import Column, Kind, Table

_CONVENTIONS = {"number": OPTIONS["decimal"].choices, "date": OPTIONS["dates"].choices}


class DataNotFound(InputError):
    """A project's data is not where it was. `changed` is a file in its place that has other contents."""

    def __init__(self, message: Text, changed: Path | None = None) -> None:
        super().__init__(message)
        self.changed = changed


def extract_as_json(table: Table, columns: Sequence[Column], schema: Schema) -> dict[str, Any]:
    from core.reading.extract import write_extract  # polars is slow to import

    content, extract = write_extract(table, columns)
    return _described(table.source, Checksum.of([content]), columns, schema) | {
        "lines": _stretches(extract.ledger.fates),
        "doubts": [[doubt.first, doubt.last, doubt.reason] for doubt in extract.ledger.doubts],
        "gap_codes": extract.gap_codes,
        "beside": extract.beside,
        "how_read": text_as_json(extract.how_read),
        "notes": list(map(text_as_json, extract.notes)),
        "csv": content.decode(),
    }


def reference_as_json(
    source: Source, columns: Sequence[Column], schema: Schema, folder: Path
) -> dict[str, Any]:
    assert source.checksum and source.path
    path = source.path.parent.resolve() / source.path.name
    # No relative path leads to another drive. The name alone still lets the user find the file.
    relative = Path(os.path.relpath(path, folder)).as_posix() if path.anchor == folder.anchor else path.name
    return _described(source, source.checksum, columns, schema) | {"path": relative}


def source_from_json(
    stored: dict[str, Any],
    schema: Schema,
    file: Path,
    found: Path | None,
    likely: Path | None,
    progress: Progress,
) -> Source:
    """The source of a project's data.

    `file` is the project's, `found` is where the user says that the data is, and `likely` a guess.
    """
    name = part(stored, "name", str).encode(errors="replace").decode()
    algorithm = next((one for one in ALGORITHMS if one in stored), "xxh128")
    checksum = Checksum(part(stored, "bytes", int), part(stored, algorithm, str), algorithm)
    columns = objects(stored, "columns")
    schema = replace(
        schema,
        types={part(one, "name", str): _column_type(one) for one in columns if one.get("type") is not None},
        extra_columns=tuple(part(one, "name", str) for one in columns if one.get("extra")),
    )
    if "path" in stored or (found and "base64" in stored):
        places = [found] if found else _places(part(stored, "path", str), file.parent)
        places += [likely] if likely else []
        return replace(_find(name, checksum, places, progress), schema=schema)
    content = _content(stored, checksum)
    if "csv" in stored:
        schema = replace(schema, extract=_extract(stored, columns))
    carried = Source(name, content, schema=schema, status=file.stat())
    place = found or likely or file.parent / Path(name).name
    whole = _whole_file(carried, place, progress)
    if found and not whole:
        raise _contents_differ(found) if found.is_file() else _not_at(name, found)
    if not whole and schema.extract and os.path.isfile(place):  # noqa: PTH113  # any name will do
        return replace(carried, is_outdated=True)
    return whole or carried


def _whole_file(carried: Source, place: Path, progress: Progress) -> Source | None:
    """The whole file, provided that it holds just what the project carries in each of those columns."""
    from core.reading import read_table  # polars is slow to import

    assert carried.schema
    if not os.path.isfile(place):  # noqa: PTH113  # any name will do
        return None
    if not carried.schema.extract:  # version 1 carried the file itself
        assert isinstance(carried.content, bytes)
        is_same = Checksum.of([carried.content]).matches(place, progress)
        return replace(Source.file(place), schema=carried.schema) if is_same else None
    beside = (
        Source.file(place.parent / PureWindowsPath(name).name) for name in carried.schema.extract.beside
    )
    whole = replace(Source.file(place), schema=replace(carried.schema, extract=None)).with_beside(*beside)
    try:
        ours, theirs = (read_table(one, carried.schema.reading, progress) for one in (carried, whole))
    except InputError:
        return None
    values = {column.key: column.values for column in theirs.columns}
    same = all(column.key in values and column.values.equals(values[column.key]) for column in ours.columns)
    return theirs.source if same else None


def _contents_differ(path: Path) -> DataNotFound:
    return DataNotFound(
        Message("{} is not the data that this project was saved with: its contents differ.", path), path
    )


def _described(
    source: Source, checksum: Checksum, columns: Sequence[Column], schema: Schema
) -> dict[str, Any]:
    def described(column: Column) -> dict[str, Any]:
        known = schema.types.get(column.file_name)
        return {
            "name": column.file_name,
            "position": column.position,
            "type": known and known.kind,
            "convention": known and known.convention,
            "incidental": column.incidental,
            "extra": column.file_name in schema.extra_columns,
        }

    summed = {"name": source.title, "bytes": checksum.size, checksum.algorithm: checksum.digest}
    return summed | {"columns": list(map(described, columns))}


def _column_type(stored: dict[str, Any]) -> ColumnType:
    kind, convention = part(stored, "type", str), stored.get("convention")
    if kind not in [one.value for one in Kind]:
        raise Damaged(quoted("type"))
    if convention not in [None, *(_CONVENTIONS.get(kind) or ())]:
        raise Damaged(quoted("convention"))
    return ColumnType(kind, convention)


def _content(stored: dict[str, Any], checksum: Checksum) -> bytes:
    key = "csv" if "csv" in stored else "base64"
    try:
        content = (
            part(stored, key, str).encode() if key == "csv" else base64.b64decode(part(stored, key, str))
        )
    except ValueError:
        raise Damaged(quoted(key)) from None
    if Checksum.of([content], checksum.algorithm) != checksum:
        raise Damaged(quoted(key))
    return content


def _extract(stored: dict[str, Any], columns: list[dict[str, Any]]) -> Extract:
    keys = tuple(part(column, "name", str) for column in columns)
    if not (0 < len(set(keys)) == len(keys) <= limits.COLUMNS and all(keys)):
        raise Damaged(quoted("columns"))
    return Extract(
        keys,
        tuple(part(column, "position", int) for column in columns),
        tuple(part(column, "incidental", bool) for column in columns),
        _ledger(stored),
        text_from_json(stored.get("how_read"), "how_read"),
        tuple(text_from_json(note, "notes") for note in part(stored, "notes", list)),
        texts(stored, "gap_codes"),
        texts(stored, "beside"),
    )


def _stretches(fates: Fates) -> list[int]:
    """The fate and the length of each stretch of lines that share one, in turn."""
    starts = np.flatnonzero(np.diff(fates.astype(np.int8), prepend=-1))
    pairs: list[int] = np.column_stack([fates[starts], np.diff(starts, append=len(fates))]).ravel().tolist()
    return pairs


def _ledger(stored: dict[str, Any]) -> Ledger:
    stretches = part(stored, "lines", list)
    fates, lengths = stretches[::2], stretches[1::2]
    are_counts = stretches and all(type(value) is int and value >= 0 for value in stretches)
    if not (
        are_counts
        and len(fates) == len(lengths)
        and max(fates) <= CONTINUED
        and sum(lengths) <= 2 * limits.ROWS
    ):
        raise Damaged(quoted("lines"))
    doubts = []
    for doubt in part(stored, "doubts", list):
        match doubt:
            case [int(first), int(last), str(reason)] if (
                0 < first <= last <= sum(lengths) and reason in REASONS
            ):
                doubts.append(Doubt(first, last, reason))
            case _:
                raise Damaged(quoted("doubts"))
    return Ledger(np.repeat(np.array(fates, np.uint8), lengths), {}, tuple(doubts))


def _places(relative: str, folder: Path) -> list[Path]:
    # Merely looking at \\host\share would contact that host.
    if PureWindowsPath(relative).anchor.startswith("\\") or Path(relative).anchor:
        raise Damaged(quoted("path"))
    return [folder / relative, folder / Path(relative).name]


def _find(name: str, checksum: Checksum, places: list[Path], progress: Progress) -> Source:
    present = [Path(os.path.realpath(place)) for place in places if os.path.isfile(place)]  # noqa: PTH113
    for place in present:
        if checksum.matches(place, progress):
            return Source.file(place)
    if present:
        raise _contents_differ(present[0])
    raise _not_at(name, places[0])


def _not_at(name: str, place: Path) -> DataNotFound:
    return DataNotFound(Message("This project's data, {}, is no longer at {}.", name, place))

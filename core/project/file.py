"""The .thetascope file, whose format docs/projects.md describes."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.errors import InputError, system_reason
from core.project import SUFFIX, Project
from core.project.choices import Damaged, choices_as_json, choices_from_json, part
from core.project.columns import columns_in_use, schema_of, with_named_columns
from core.project.data import (
    extract_as_json,
    reference_as_json,
    source_from_json,
)
from core.project.lesson_json import lesson_as_json, lesson_from_json
from core.project.migration import from_version_1, with_explicit_columns
from core.source import Source
from core.support import limits
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.table import Column, Table
from core.writing import PROJECT_FORMAT, Form, write_file

VERSION = 2


def is_project(path: Path) -> bool:
    """Whether a file is a project, by its suffix or, if it has been renamed, by how it begins."""
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(OSError):  # the table's reader words the refusal
        return path.is_file() and Form.PROJECT.is_form_of(path)
    return False


def save_project(
    project: Project,
    path: Path,
    progress: Progress | None = None,
    *,
    extra_columns: Collection[str] | None = None,
    all_columns: bool = False,
    table: Table | None = None,
    carried: Callable[[list[Text]], None] = lambda _: None,
) -> None:
    """Writes the project with the columns in use, and any extra ones. Raises InputError, and changes no file.

    `table` is the source as it was read, which spares reading a large file again, and outlasts that file.
    `carried` is told the names of the columns whose cells were written.
    """
    from core.reading import read_table  # polars is slow to import

    progress = progress or Progress()
    if not (table and table.source.checksum):
        table = read_table(project.source, project.settings.reading, progress, as_written=True)
    table = table.unedited or table
    if all_columns:
        extra_columns = {column.file_name for column in table.columns}
    columns, extra_columns = _columns_to_carry(project, table, path, extra_columns)
    schema = replace(schema_of(project, table, columns), extra_columns=tuple(extra_columns))
    project = with_named_columns(project, table)
    source, head = (
        table.source,
        {"format": PROJECT_FORMAT, "version": VERSION, **choices_as_json(project, schema)},
    )

    head |= {"lesson": lesson_as_json(project.lesson)} if project.lesson else {}
    content, names = None, [column.title for column in columns]
    if source.beside or not source.is_intact(progress):
        content = _encoded(head | {"data": extract_as_json(table, columns, schema)})
    if source.checksum and not source.beside and (content is None or len(content) > limits.PROJECT_BYTES):
        reference = reference_as_json(source, columns, schema, _real(path).parent)
        content, names = _encoded(head | {"data": reference}), []
    if content is None or len(content) > limits.PROJECT_BYTES:
        raise InputError(
            Message("{} is too large to travel in a project. Save it as a file first.", source.label)
        )
    write_file(path, content, Form.PROJECT, [source])
    carried(names)


def open_project(
    path: Path,
    progress: Progress | None = None,
    data: Path | None = None,
    changed_data: bool = False,
    *,
    likely_data: Path | None = None,
) -> Project:
    """Reads a project. Raises InputError.

    `data` is where the data has moved to, and `changed_data` takes that file whatever it holds.
    `likely_data` is where to look for it first, without insisting.
    """
    progress = progress or Progress()
    with _as_refusal(path):
        document = _document(path)
        is_old = document["version"] == 1
        document = from_version_1(document) if is_old else document
        settings, schema, pins, edits = choices_from_json(document)
        by_passes, lesson = part(document, "by_passes", bool), lesson_from_json(document)
        has_run = part({"has_run": False} | document, "has_run", bool)
        if data and changed_data:  # the edits were of other rows
            lesson = lesson and lesson.without_edits()
            return Project(replace(Source.file(data), schema=schema), settings, pins, (), by_passes, lesson)
        stored = part(document, "data", dict)
        source = source_from_json(stored, schema, _real(path), data, likely_data, progress)
    project = Project(
        replace(source, project_file=_real(path)), settings, pins, edits, by_passes, lesson, has_run
    )
    return with_explicit_columns(project, progress) if is_old else project


def _columns_to_carry(
    project: Project, table: Table, path: Path, extra_columns: Collection[str] | None
) -> tuple[list[Column], Collection[str]]:
    """Also gives the extra ones. Unasked, a save never drops the only copy of a column."""
    source = project.source
    if extra_columns is None:
        is_same_file = source.project_file == _real(path)
        extra_columns = source.schema.extra_columns if source.schema and is_same_file else ()
        if is_same_file and not source.path:
            return list(table.columns), extra_columns
    unasked = [column for column in table.columns if column.file_name not in extra_columns]
    in_use = columns_in_use(project, table) if unasked else []
    return [
        column for column in table.columns if column in in_use or column.file_name in extra_columns
    ], extra_columns


def _encoded(document: dict[str, Any]) -> bytes:
    return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _as_refusal(path: Path) -> Iterator[None]:
    try:
        yield
    except Damaged as where:
        raise InputError(
            Message("Cannot open {}: it is damaged, as its {} is missing or not valid.", path.name, where)
        ) from None
    except OSError as error:
        raise InputError(
            Message("Cannot open {}: {}.", Path(error.filename or path).name, system_reason(error))
        ) from None


def _document(path: Path) -> dict[str, Any]:
    size = path.stat().st_size
    if not path.is_file() or size > limits.PROJECT_BYTES:
        raise InputError(
            Message(
                "Cannot open {}: a project is a file of at most {} MB.",
                path.name,
                limits.PROJECT_BYTES // 10**6,
            )
        )
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise InputError(
            Message("Cannot open {}: it is damaged or cut short, or is not a project.", path.name)
        ) from None
    if not (isinstance(document, dict) and document.get("format") == PROJECT_FORMAT):
        raise InputError(Message("Cannot open {}: it is not a Thetascope project.", path.name))
    version = part(document, "version", int)
    if version > VERSION:
        raise InputError(
            Message(
                "Cannot open {}: a newer Thetascope saved it, in format version {}, and this one reads "
                "up to version {}. Update Thetascope.",
                path.name,
                version,
                VERSION,
            )
        )
    if version < 1:
        raise Damaged("version")
    return document

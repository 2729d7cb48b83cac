"""The .thetascope file, whose format docs/projects.md describes."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from core import limits
from core.errors import InputError, system_reason
from core.language import tr
from core.progress import Progress
from core.project import SUFFIX, Project
from core.project.choices import Damaged, choices_as_json, choices_from_json, part
from core.project.data import data_as_json, data_from_json, for_travel
from core.source import Source
from core.writing import write_file

FORMAT, VERSION = "thetascope-project", 1


def is_project(path: Path) -> bool:
    """By its suffix or, if it has been renamed, by how it begins."""
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(OSError):  # the table's reader words the refusal
        if path.is_file():
            with path.open("rb") as file:
                return f'"format": "{FORMAT}"'.encode() in file.read(60)
    return False


def save_project(
    project: Project, path: Path, progress: Progress | None = None, keep: Sequence[Source] = ()
) -> None:
    """Raises InputError, and then leaves any earlier file as it was."""
    progress = progress or Progress()
    try:
        portable = for_travel(project, progress)
        data = data_as_json(portable.source, _folder_of(path), progress)
    except OSError as error:
        raise InputError(tr("Cannot read {}: {}.", project.source.name, system_reason(error))) from None
    document = {"format": FORMAT, "version": VERSION, **choices_as_json(portable), "data": data}
    content = json.dumps(document, indent=1, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
    if len(content) > limits.PROJECT_BYTES:
        raise InputError(
            tr("{} is too large to travel in a project. Save it as a file first.", project.source.name)
        )
    write_file(path, content, [project.source, *keep])


def open_project(
    path: Path, progress: Progress | None = None, data: Path | None = None, changed_data: bool = False
) -> Project:
    """`data` is where large data has moved to. `changed_data` takes that file whatever it holds."""
    try:
        document = _document(path)
        settings, pins, edits = choices_from_json(document)
        by_passes = part(document, "by_passes", bool)
        if data and changed_data:  # the edits were of other rows
            return Project(Source.file(data), settings, pins, (), by_passes)
        source = data_from_json(part(document, "data", dict), _folder_of(path), data, progress or Progress())
        return Project(source, settings, pins, edits, by_passes)
    except Damaged as where:
        raise InputError(
            tr("Cannot open {}: it is damaged, as its {} is missing or not valid.", path.name, where)
        ) from None
    except OSError as error:
        raise InputError(
            tr("Cannot open {}: {}.", Path(error.filename or path).name, system_reason(error))
        ) from None


def _folder_of(path: Path) -> Path:
    return Path(os.path.realpath(path)).parent


def _document(path: Path) -> dict[str, Any]:
    size = path.stat().st_size
    if not path.is_file() or size > limits.PROJECT_BYTES:
        raise InputError(
            tr(
                "Cannot open {}: a project is a file of at most {} MB.",
                path.name,
                limits.PROJECT_BYTES // 10**6,
            )
        )
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise InputError(
            tr("Cannot open {}: it is damaged or cut short, or is not a project.", path.name)
        ) from None
    if not (isinstance(document, dict) and document.get("format") == FORMAT):
        raise InputError(tr("Cannot open {}: it is not a Thetascope project.", path.name))
    version = part(document, "version", int)
    if version > VERSION:
        raise InputError(
            tr(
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

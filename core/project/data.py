"""A project's data: inside the file when it is small, and otherwise by relative path and checksum."""

import base64
import hashlib
import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from core.errors import InputError
from core.language import tr
from core.progress import Progress
from core.project import Project
from core.project.choices import Damaged, part
from core.source import Source
from core.wording import quoted

_BLOCK_BYTES = 1 << 22


class DataNotFound(InputError):
    """`changed` is a file that stands in the data's place but has other contents."""

    def __init__(self, message: str, changed: Path | None = None) -> None:
        super().__init__(message)
        self.changed = changed


def for_travel(project: Project, progress: Progress) -> Project:
    """Of a workbook only the sheet in use travels, as the others may be private."""
    from core.reading import as_text_table  # polars is slow to import

    try:
        source = project.source.captured()
    except InputError as error:
        raise InputError(tr("Cannot save with {}: {}", project.source.name, error)) from None
    if isinstance(source.content, Path):
        return replace(project, source=source)
    content, reading, _, _ = as_text_table(source.content, project.settings.reading, progress)
    return replace(
        project, source=Source(source.title, content[:]), settings=replace(project.settings, reading=reading)
    )


def data_as_json(source: Source, folder: Path, progress: Progress) -> dict[str, Any]:
    content = source.content
    if isinstance(content, bytes):
        checksum, place = hashlib.sha256(content).hexdigest(), {"base64": base64.b64encode(content).decode()}
    else:
        checksum, place = _checksum(content, progress), {"path": _relative(content, folder)}
    size = len(content) if isinstance(content, bytes) else content.stat().st_size
    return {"name": source.title, "bytes": size, "sha256": checksum} | place


def data_from_json(stored: dict[str, Any], folder: Path, found: Path | None, progress: Progress) -> Source:
    """`found` is where the user says that the data has moved to."""
    name, size, checksum = part(stored, "name", str), part(stored, "bytes", int), part(stored, "sha256", str)
    name = name.encode(errors="replace").decode()
    if "base64" in stored and not found:
        try:
            content = base64.b64decode(part(stored, "base64", str))
        except ValueError:
            raise Damaged(quoted("base64")) from None
        if hashlib.sha256(content).hexdigest() != checksum:
            raise Damaged(quoted("base64"))
        return Source(name, content)
    relative = "" if found else part(stored, "path", str)
    # Merely looking at \\host\share would contact that host.
    if PureWindowsPath(relative).anchor.startswith("\\") or Path(relative).anchor:
        raise Damaged(quoted("path"))
    places = [found] if found else [folder / relative, folder / Path(relative).name]
    present = [Path(os.path.realpath(place)) for place in places if os.path.isfile(place)]  # noqa: PTH113
    for place in present:
        if place.stat().st_size == size and _checksum(place, progress) == checksum:
            return Source.file(place)
    if present:
        raise DataNotFound(
            tr("{} is not the data that this project was saved with: its contents differ.", present[0]),
            present[0],
        )
    raise DataNotFound(tr("This project's data, {} ({:,} bytes), is no longer at {}.", name, size, places[0]))


def _relative(path: Path, folder: Path) -> str:
    path = path.parent.resolve() / path.name
    # No relative path leads to another drive. The name alone still lets the user find the file.
    return Path(os.path.relpath(path, folder)).as_posix() if path.anchor == folder.anchor else path.name


def _checksum(path: Path, progress: Progress) -> str:
    digest, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            progress.report(tr("Computing the data's checksum"), file.tell() / size)
            digest.update(block)
    return digest.hexdigest()

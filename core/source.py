"""Where a table's bytes come from."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from core import limits
from core.errors import InputError
from core.language import tr, translated


@dataclass(frozen=True)
class Source:
    """A file that has yet to be read or is too large to keep, or else the bytes themselves."""

    title: str  # as it is saved
    content: Path | bytes = field(repr=False)
    path: Path | None = None  # the file, if there is one
    stamp: tuple[int, int] | None = None  # of a large file, when it was read

    @property
    def name(self) -> str:
        """As it is shown."""
        return self.title if self.path else translated(self.title)

    @classmethod
    def file(cls, path: str | os.PathLike[str]) -> Source:
        whole = Path(path).absolute()
        # A name that is not valid text could not be written into any export.
        return cls((whole.name or str(path)).encode(errors="replace").decode(), whole, whole)

    def captured(self) -> Source:
        """As it is now, so that what is saved later is what was fitted. Raises InputError or OSError."""
        if isinstance(self.content, bytes):
            return self
        if self.stamp and not (self.content.exists() and _stamp(self.content) == self.stamp):
            raise InputError(tr("it has changed or moved since it was read. Put it back, or reload it."))
        if not self.content.is_file():
            return self
        size, _ = stamp = _stamp(self.content)
        if size <= limits.EMBEDDED_BYTES:
            return replace(self, content=self.content.read_bytes(), stamp=None)
        return replace(self, stamp=stamp)

    def afresh(self) -> Source:
        """With whatever the file holds by now."""
        return Source.file(self.path) if self.path else self

    def shares_origin_with(self, other: Source) -> bool:
        return self.afresh() == other.afresh()

    def is_at(self, path: Path) -> bool:
        """Whether an existing file is this source. Data that came in a project is known by its bytes."""
        if self.path:
            return self.path.exists() and path.samefile(self.path)
        assert isinstance(self.content, bytes)
        return path.stat().st_size == len(self.content) and path.read_bytes() == self.content


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns

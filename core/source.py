"""Where a table's bytes come from."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.schema import Schema
from core.support.checksum import Checksum, stamp, stamp_of
from core.support.messages import Name, Text
from core.support.progress import Progress

# For the file dialog. What a file holds is told from its bytes.
SUFFIXES: tuple[str, ...] = (
    *(".csv", ".tsv", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".sav", ".zsav", ".dta", ".arff", ".gz", ".zip"),
)


@dataclass(frozen=True)
class Source:
    """A file that has yet to be read or is too large to keep, or else the bytes themselves."""

    title: str  # as it is saved
    content: Path | bytes = field(repr=False)
    path: Path | None = None  # the file, if there is one
    checksum: Checksum | None = None  # of a large file, once it has been read
    schema: Schema | None = field(default=None, compare=False, repr=False)
    project_file: Path | None = field(default=None, compare=False)  # that it was opened through
    is_outdated: bool = field(default=False, compare=False)  # a project's copy of a file that has changed
    status: os.stat_result | None = field(default=None, compare=False, repr=False)  # of what was read
    beside: tuple[Source, ...] = ()  # files with further columns

    @property
    def label(self) -> Text:
        """Its name for the user. Those of the samples and of pasted cells are in the catalogue."""
        return self.title if self.path else Name(self.title)

    @property
    def name(self) -> str:
        return str(self.label)

    @classmethod
    def file(cls, path: str | os.PathLike[str]) -> Source:
        whole = Path(path).absolute()
        # A name that is not valid text could not be written into any export.
        return cls((whole.name or str(path)).encode(errors="replace").decode(), whole, whole)

    def afresh(self) -> Source:
        """The same source, with whatever the file holds by now."""
        if not self.path:
            return self
        schema, beside = self.schema and self.schema.for_other_contents(), map(Source.afresh, self.beside)
        return replace(Source.file(self.path), schema=schema, beside=tuple(beside))

    def with_beside(self, *others: Source) -> Source:
        return replace(self, beside=(*self.beside, *others))

    @property
    def is_still_on_disk(self) -> bool:
        """Whether its files are where they were read, and have not been written since."""
        now = stamp(self.path) if self.path else None
        is_untouched = now and (not self.status or now == stamp_of(self.status))
        return bool(is_untouched) and all(other.is_still_on_disk for other in self.beside)

    def is_intact(self, progress: Progress) -> bool:
        """Whether a large file is still where it was read, with the same contents."""
        if not (self.checksum and self.path):
            return False
        with suppress(OSError):
            is_untouched = self.status and stamp(self.path) == stamp_of(self.status)
            return is_untouched or self.checksum.matches(self.path, progress)
        return False

    def shares_origin_with(self, other: Source) -> bool:
        return replace(self.afresh(), beside=()) == replace(other.afresh(), beside=())

    def is_at(self, path: Path) -> bool:
        """Whether an existing file is this source, or stands under its name beside its project."""
        home = self.path or (self.project_file and self.project_file.parent / Path(self.title).name)
        return bool(home and os.path.exists(home) and path.samefile(home))  # noqa: PTH110  # any name will do

"""What .xlsx and .xlsb share: a zip with a part for each sheet."""

from abc import ABC, abstractmethod
from functools import cached_property
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from core.reading.formats import calamine
from core.reading.formats.sheet import Rows
from core.reading.formats.survey import Survey
from core.support.messages import Message
from core.support.progress import Progress

HEAD_BYTES = 1 << 20
_SHARED_PARTS = ("_rels/", "xl/_rels/", "xl/workbook.", "xl/styles.", "xl/sharedstrings.")


class ExcelPackage(ABC):
    """A workbook whose sheets are surveyed before calamine reads them."""

    suffix: str  # of its parts

    def __init__(self, data: bytes, archive: ZipFile, progress: Progress) -> None:
        calamine.check_package(archive)
        self.archive, self.progress = archive, progress
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        # calamine trusts these, so their sizes and checksums are proved first.
        self._shared = {
            name: calamine.read_part(archive, name)
            for lower, name in self._members.items()
            if lower.startswith(_SHARED_PARTS)
        }
        self._book = calamine.open_book(data)
        self.sheets = calamine.sheets_of(self._book)
        links = calamine.read_xml(archive, self._members[f"xl/_rels/workbook.{self.suffix}.rels"])
        targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
        self._targets = {
            name: "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
            for name, link in zip(self._book.sheet_names, self.links(), strict=True)
        }
        self.styles = self._members.get(f"xl/styles.{self.suffix}")

    @abstractmethod
    def links(self) -> list[str]:
        """The ID of the relationship that leads to each sheet."""

    @abstractmethod
    def survey(self, part: str) -> Survey:
        """Raises InputError if the sheet is past a limit."""

    @abstractmethod
    def shortened(self, start: bytes) -> bytes:
        """A sheet of only the first rows, from the first bytes of its part."""

    def head(self, name: str) -> Rows:
        return calamine.rows_of(self._heads, name)

    def load(self, name: str) -> tuple[Rows, Survey]:
        survey = self.survey(self._members[self._targets[name]])
        return calamine.rows_of(self._book, name), survey

    @cached_property
    def _heads(self) -> CalamineWorkbook:
        parts = dict(self._shared)
        for name in self.sheets:
            self.progress.report(Message("Checking the workbook"))
            with self.archive.open(self._members[self._targets[name]]) as part:
                parts[part.name] = self.shortened(part.read(HEAD_BYTES))
        return calamine.open_parts(parts)

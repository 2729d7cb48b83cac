"""Where private copies of unsaved work are kept, and which of them a window that has gone left behind."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from core.project import SUFFIX
from core.project.carrying import Carrying
from gui.files.filing import Filing


@dataclass(frozen=True)
class Origin:
    """What a copy is a copy of."""

    name: str
    data: Path | None
    filing: Filing


class Slot:
    """A folder for one window's copy. Whoever holds its lock is still running."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or _root() / os.urandom(8).hex()
        self.copy, self._origin = self.folder / f"work{SUFFIX}", self.folder / "origin.json"
        self._lock = QLockFile(str(self.folder.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale once its process has ended, and never by age

    def claim(self) -> bool:
        for folder in (_root(), self.folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def empty(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def write_origin(self, origin: Origin) -> None:
        filing = origin.filing
        values = origin.name, origin.data, filing.path, filing.stamp, *map(list, astuple(filing.carrying))
        self._origin.touch(0o600)
        self._origin.write_text(json.dumps(values, default=str))

    def read_origin(self) -> Origin:
        """The copy's origin or, if its note is lost, a stand-in, as it is still worth restoring."""
        with suppress(OSError, ValueError, TypeError):
            name, data, path, stamp, *columns = json.loads(self._origin.read_text())
            filing = Filing(path and Path(path), stamp and tuple(stamp), Carrying(*map(frozenset, columns)))
            return Origin(name, data and Path(data), filing)
        return Origin(self.copy.name, None, Filing())


def abandoned() -> Iterator[Slot]:
    """The copies that no running window owns, newest first. Each is claimed as it is given."""
    with suppress(OSError):
        for copy in sorted(_root().glob(f"*/work{SUFFIX}"), key=os.path.getmtime, reverse=True):
            if (slot := Slot(copy.parent)).claim():
                yield slot


def is_copy(path: Path) -> bool:
    return path.parent.parent == _root()


def _root() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation), "recovery"
    )

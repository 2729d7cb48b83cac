"""How the open work stands to its project file."""

from dataclasses import dataclass, field
from pathlib import Path

from core.project.carrying import Carrying
from core.support.checksum import Stamp


@dataclass(frozen=True)
class Filing:
    path: Path | None = None
    stamp: Stamp | None = None  # of that file, when this window last read or wrote it
    carrying: Carrying = field(default_factory=Carrying)

"""The licences of Python and of every library that a bundle carries, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_LICENCE = re.compile(r"licen[sc]e|copying|notice", re.IGNORECASE)
_QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3, and are unchanged.
They are separate libraries in this folder, which you may replace. Their source is at https://download.qt.io."""


def notices() -> str:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    files = [place / name for place in places for name in ("LICENSE.txt", "LICENSE_PYTHON.txt")]
    sections = {
        f"Python {sys.version.split()[0]}": next(filter(Path.exists, files)).read_text("utf-8"),
        "Qt": _QT,
    }
    for name in ("LGPL-3.0", "GPL-3.0"):
        sections[name] = Path(distribution("spdx").locate_file(f"spdx/data/{name}.txt")).read_text("utf-8")
    for library in [*_needed_by("thetascope"), distribution("pyinstaller")]:
        own = [file for file in library.files if ".dist-info" in str(file) and _LICENCE.search(str(file))]
        stated = library.metadata.get("License-Expression") or library.metadata.get("License") or ""
        texts = [file.locate().read_text("utf-8", "replace") for file in own]
        sections[f"{library.name} {library.version}"] = "\n\n".join(texts or [stated])
    return "\n\n".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text}" for title, text in sections.items())


def _needed_by(name: str, extras: tuple[str, ...] = ("",)) -> Iterator[Distribution]:
    for needed in map(Requirement, distribution(name).requires or ()):
        if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in extras):
            yield distribution(needed.name)
            yield from _needed_by(needed.name, ("", *needed.extras))

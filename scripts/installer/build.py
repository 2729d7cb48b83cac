"""Builds this system's installer in dist/:  python -m scripts.installer.build

It needs the `installer` extra and, on Windows, NSIS. `bundle` or `pack SYSTEM` after it does only that half,
so that a bundle made under Wine can be packed by Linux's makensis.
"""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from scripts.installer import debian
from scripts.installer.notices import notices

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
ICON = ROOT / "resources" / "icons" / "thetascope.svg"


def bundle() -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    work = ROOT / "build" / sys.platform
    (extras := work / "extras").mkdir(parents=True, exist_ok=True)
    (extras / "NOTICES.txt").write_text(notices(), "utf-8")
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(512, 512))
    reader.read().save(str(extras / "thetascope.png"))
    Image.open(extras / "thetascope.png").save(extras / "thetascope.ico")
    options = ["--noconfirm", "--log-level=WARN", "--workpath", work, "--distpath", work / "bundle"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "thetascope.spec"], check=True)


def pack(system: str) -> None:
    work, out, number = ROOT / "build" / system, ROOT / "dist", version("thetascope")
    out.mkdir(exist_ok=True)
    if system == "linux":
        debian.pack(work / "bundle" / "Thetascope", work / "extras", ICON, number, out)
    elif system == "win32":
        defines = {
            "VERSION": number,
            "BUNDLE": work / "bundle" / "Thetascope" / "*",
            "ICON": work / "extras" / "thetascope.ico",
            "OUT": out / f"Thetascope-{number}-setup.exe",
        }
        makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
        options = (f"-D{name}={value}" for name, value in defines.items())
        subprocess.run([makensis, "-V2", *options, HERE / "windows.nsi"], check=True)
    else:
        image, source = (
            out / f"Thetascope-{number}-{platform.machine()}.dmg",
            work / "bundle" / "Thetascope.app",
        )
        subprocess.run(
            ["hdiutil", "create", "-ov", "-volname", "Thetascope", "-srcfolder", source, image], check=True
        )


if __name__ == "__main__":
    half, system = [*sys.argv[1:2], ""][0], [*sys.argv[2:], sys.platform][0]
    if half != "pack":
        bundle()
    if half != "bundle":
        pack(system)

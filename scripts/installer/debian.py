"""Packs the Linux bundle as a .deb, with a desktop entry and the projects' file type."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

_DESKTOP = """[Desktop Entry]
Type=Application
Name=Thetascope
Comment=Fit a line to your data, and watch gradient descent find it
Exec=thetascope %f
Icon=thetascope
Categories=Education;Science;Math;
MimeType=application/x-thetascope;
StartupWMClass=Thetascope
"""
_FILE_TYPE = """<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-thetascope">
    <comment>Thetascope project</comment>
    <icon name="thetascope"/>
    <glob pattern="*.thetascope"/>
  </mime-type>
</mime-info>
"""
_CONTROL = """Package: thetascope
Version: {version}
Architecture: {architecture}
Maintainer: The Thetascope project
Installed-Size: {size}
Depends: {depends}
Recommends: fonts-noto-cjk | fonts-wqy-microhei
Section: science
Description: Fit a regression and watch gradient descent converge
"""
_DESKTOP_PACKAGES = {"fonts-dejavu-core", "shared-mime-info", "desktop-file-utils"}


def pack(bundle: Path, extras: Path, icon: Path, version: str, out: Path) -> None:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        shutil.copytree(bundle, root / "opt/thetascope", symlinks=True)
        size = sum(file.lstat().st_size for file in bundle.rglob("*")) // 1024
        depends = ", ".join(sorted(_needed_packages(bundle) | _DESKTOP_PACKAGES))
        for name, text in {
            "DEBIAN/control": _CONTROL.format(
                version=version, architecture=architecture, size=size, depends=depends
            ),
            "usr/share/applications/thetascope.desktop": _DESKTOP,
            "usr/share/mime/packages/thetascope.xml": _FILE_TYPE,
            "usr/share/icons/hicolor/scalable/apps/thetascope.svg": icon.read_text("utf-8"),
            "usr/share/doc/thetascope/copyright": (extras / "NOTICES.txt").read_text("utf-8"),
        }.items():
            (root / name).parent.mkdir(parents=True)
            (root / name).write_text(text, "utf-8")
        (root / "usr/bin").mkdir()
        for program in ("thetascope", "thetascope-fit"):
            (root / "usr/bin" / program).symlink_to(f"/opt/thetascope/{program}")
        package = out / f"thetascope_{version}_{architecture}.deb"
        subprocess.run(
            ["dpkg-deb", "--root-owner-group", "-Zxz", "-z1", "--build", root, package], check=True
        )


def _needed_packages(bundle: Path) -> set[str]:
    """The system's packages that hold the libraries which the bundle's own name directly."""
    own = {file.name: file for file in bundle.rglob("*.so*")}
    headers = subprocess.check_output(["objdump", "-p", *own.values()], text=True)
    patterns = [f"*/{name}" for name in set(re.findall(r"NEEDED +(\S+)", headers)) - own.keys()]
    # Those of Qt's optional plug-ins, such as Wayland's, need not be on this machine.
    lines = subprocess.run(
        ["dpkg", "--search", *patterns], text=True, capture_output=True
    ).stdout.splitlines()
    return {line.partition(":")[0] for line in lines if re.match(r"[\w.+-]+:\w+: ", line)}

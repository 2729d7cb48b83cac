# PyInstaller's definition of the bundle on every system: one folder with two programs. build.py runs it.
import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

extras = Path(workpath).parent / "extras"
unused = (
    "tkinter pandas sklearn statsmodels matplotlib openpyxl pytest hypothesis mypy setuptools pip pygments glum "
    "babel pyarrow spdx PySide6.QtNetwork PIL.AvifImagePlugin PIL._avif "
    "_polars_runtime_32 "  # the other runtime serves every processor
    "scipy.stats scipy.interpolate scipy.integrate scipy.signal scipy.ndimage scipy.io"
)
# numba's cache and the exported scripts need these as source files.
as_source = "losses rules descent.kernels descent.row_order descent.compiling descent.history descent.schedule teaching.checking.loop"
found = Analysis(
    ["launch.py"],
    datas=[*collect_data_files("resources"), *copy_metadata("thetascope"), (str(extras / "NOTICES.txt"), ".")],
    hiddenimports=["_polars_runtime_compat._polars_runtime", "pyreadstat._readstat_writer", "pyreadstat.worker"],
    excludes=unused.split(),
    module_collection_mode={f"core.{name}": "py" for name in as_source.split()},
    pathex=[str(Path(SPECPATH).parents[1])],
)
if sys.platform == "linux":  # the package depends on the system's own libraries
    found.binaries = [file for file in found.binaries if not re.match(r"(/usr)?/lib(64)?/(?!.*python)", file[1])]

needless = re.compile(r"opengl32sw|translations.(?!qtbase_zh_CN).*\.qm$|Qt6?(Network|Qml|Quick|Pdf|Egl[Ff])|libqgtk3|qvnc|qtuio|egldevice|qeglfs|libqlinuxfb|qvkkhr|qpdf|tbbpool|omppool|readline|_sqlite3|_curses")
files = [file for file in found.binaries + found.datas if not needless.search(file[0])]
pyz, icon = PYZ(found.pure), str(extras / ("thetascope.ico" if sys.platform == "win32" else "thetascope.png"))
programs = [
    EXE(pyz, found.scripts, exclude_binaries=True, name=name, console=console, icon=None if sys.platform == "linux" else icon)
    for name, console in (("thetascope", False), ("thetascope-fit", True))
]
folder = COLLECT(*programs, files, name="Thetascope")

if sys.platform == "darwin":
    project = "org.thetascope.project"
    BUNDLE(
        folder,
        name="Thetascope.app",
        icon=icon,
        bundle_identifier="org.thetascope.Thetascope",
        version=version("thetascope"),
        info_plist={
            "CFBundleExecutable": "thetascope",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Project", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [project]},
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.comma-separated-values-text"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["thetascope"]},
                }
            ],
        },
    )

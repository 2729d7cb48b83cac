"""Times Thetascope beside its peers: python -m tests.benchmarks [PART ...]"""

import compileall
import importlib
import sys
import tempfile
from pathlib import Path

from tests.support import ROOT

for package in ("core", "gui", "resources"):  # as the peers' bytecode is
    compileall.compile_dir(ROOT / package, quiet=1)
with tempfile.TemporaryDirectory() as folder:
    for part in sys.argv[1:] or ["solvers", "losses", "processes", "window", "features"]:
        importlib.import_module(f"tests.benchmarks.{part}").report(Path(folder))
        print()

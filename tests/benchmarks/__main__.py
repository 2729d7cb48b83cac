"""Times Thetascope beside its peers: python -m tests.benchmarks"""

import tempfile
from pathlib import Path

from tests.benchmarks import solvers, window

with tempfile.TemporaryDirectory() as folder:
    solvers.report(Path(folder))
    window.report(Path(folder))

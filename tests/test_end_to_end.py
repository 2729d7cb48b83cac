"""The installed commands, in processes of their own."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import polars as pl
import pytest

from resources import course, lesson_path, samples
from tests.support import ROOT

# Starts the real application, presses Run when it can, and ends it at the given stage or once it runs.
CLOSER = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication
from gui.app import main

moment, how = sys.argv[1:3]
application = QApplication([])

def look():
    (window,) = [widget for widget in application.topLevelWidgets() if hasattr(widget, "controller")]
    controller = window.controller
    progress, frame = controller.progress, controller.playback.frame
    if frame and not controller.runs.started:
        window.findChild(QAction, "run").trigger()
    running = frame and frame.iteration > 5
    if running or (progress and str(progress.stage).startswith(moment)):
        timer.stop()
        print("closing")
        window.close() if how == "close" else application.quit()

timer = QTimer(interval=1, timeout=look)
timer.start()
sys.exit(main(sys.argv[3:]))
"""


@pytest.fixture(scope="module")
def million_rows(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "large.csv"
    pl.DataFrame(np.random.default_rng(0).normal(size=(1_000_000, 11))).write_csv(path, float_precision=4)
    return path


@pytest.mark.parametrize(
    ("moment", "how"), [("run", "close"), ("run", "quit"), ("Reading the rows", "close")]
)
def test_closing_in_the_middle_exits_cleanly(million_rows, moment, how, tmp_path):
    options = [million_rows, "--method", "sgd", "--epochs", "1000000"]
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", CLOSER, moment, how, *options],
        cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120,
    )  # fmt: skip
    assert (done.returncode, done.stdout.strip()) == (0, "closing"), done.stderr
    assert "Traceback" not in done.stderr and "panic" not in done.stderr


def test_the_wheel_holds_all_that_the_window_needs(tmp_path):
    build = "import sys, hatchling.build as build; build.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    files = (path for folder in ("core", "gui", "resources") for path in (ROOT / folder).rglob("*.*"))
    needed = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    assert "resources/samples/index.toml" in needed
    assert needed <= packed


def test_the_samples_are_what_their_seed_gives():
    script = runpy.run_path(str(ROOT / "scripts" / "make_samples.py"))
    made = {name: script["as_csv"](columns).encode() for name, columns in script["tables"]().items()}
    in_lessons = [json.loads(lesson_path(key).read_bytes())["data"] for key in course()]
    shipped = {item.data for item in samples()} | {
        (data["name"], data["csv"].encode()) for data in in_lessons
    }
    rows = {name.split()[0]: content.splitlines()[1:] for name, content in shipped}
    assert {name: content.splitlines()[1:] for name, content in made.items()} == rows


def test_descent_works_where_nothing_can_be_cached(tmp_path):
    """A file in each folder's place stops even the superuser, as a read-only install stops others."""
    for package in ("core", "resources"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    blocked = tmp_path / "core" / "descent" / "__pycache__"
    blocked.touch()
    environment = os.environ | {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": ""}
    code = "import sys, core.cli; print(core.cli.__file__); sys.exit(core.cli.main())"
    words = [sys.executable, "-c", code, "resources/samples/study_hours.csv"]
    output = subprocess.check_output(words, cwd=tmp_path, env=environment, text=True)
    assert output.startswith(str(tmp_path)) and "Converged" in output
    assert not list(tmp_path.rglob("*.nbi"))

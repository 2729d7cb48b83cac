"""Input past each stated limit, at its real size, in a process with little memory and time."""

import os
import subprocess
import sys
import zipfile

import pytest

from core.support import limits
from tests.support import ROOT, as_csv, random_problem, workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

# The cap on memory is on top of what the libraries take. The one on time counts only the process's own work.
CAPPED = """
import resource, sys
import core.cli, core.reading, scipy.special
from core.project import Project
from core.source import Source
from core.study import fit
fit(Project(Source("warm", b"x,y\\n1,2\\n2,3\\n4,4\\n")).changed(method="normal"))
taken = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmData")) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (taken + int(sys.argv[1]) * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
sys.exit(core.cli.main(sys.argv[2:]))
"""


def capped(megabytes, *words):
    words = [sys.executable, "-c", CAPPED, *map(str, (megabytes, *words))]
    threads = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    return subprocess.run(words, cwd=ROOT, env=os.environ | threads, capture_output=True, text=True)


def repeated(line, times):
    def write(file):
        for _ in range(0, times, 10_000):
            file.write(line * 10_000)

    return write


def far_cell(file):
    file.write(workbook(Data=[[1, 2], [2, 3], *[[]] * 5000, [None] * 5000 + [1]]))


def bomb(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            repeated(b" " * 1000, limits.WORKBOOK_BYTES // 1000 + 1)(sheet)


CASES = {
    "file": (lambda file: file.truncate(limits.FILE_BYTES + 1), [], "4 GB"),
    "line": (repeated(b"1," * 100, 100_000), [], "1,000,000 bytes"),
    "rows": (repeated(b"1,2\n", limits.ROWS + 1), [], "20,000,000 rows"),
    "far too many rows": (repeated(b"1,2\n", 3 * limits.ROWS), [], "20,000,000 rows"),
    "columns": (lambda file: file.write((b"1," * limits.COLUMNS + b"2\n") * 3), [], "5,000 columns"),
    "cells": (repeated(b"1," * 999 + b"2\n", limits.CELLS // 1000 + 1), [], "250,000,000 cells"),
    "rows times terms": (
        repeated(b"".join(b"%d," % k * 49 + b"2\n" for k in (3, 1, 7)), 60_000),
        ["--degree", "30"],
        "250,000,000 cells",
    ),
    "workbook": (bomb, [], "1 GB"),
    "sheet": (far_cell, [], "20,000,000 cells"),
    "terms": (lambda file: file.write(as_csv(*random_problem(0, 5, limits.TERMS + 1)).encode()), [], "2,000"),
    "categories": (
        lambda file: file.write(b"g,y\n" + b"".join(b"a%dz,1\n" % k + b"b,2\nc,3\n" for k in range(600))),
        ["--feature", "g"],
        "limit is 500",
    ),
    "values": (lambda file: file.write(b"x,y\n1e101,1\n2,2\n3,5\n"), [], "1e100"),
    "project": (
        lambda file: (
            file.write(b'{"format": "thetascope-project"'),
            file.truncate(limits.PROJECT_BYTES + 1),
        ),
        [],
        "200 MB",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_within_the_caps(case, tmp_path):
    write, options, limit = CASES[case]
    path = tmp_path / "input"
    with path.open("wb") as file:
        write(file)
    done = capped(400, path, *options)
    path.unlink()
    assert done.returncode == 1 and limit in done.stderr and "Traceback" not in done.stderr, done.stderr


@pytest.mark.parametrize("megabytes", [30, 100, 200])
def test_running_out_of_memory_is_a_message(megabytes, tmp_path):
    path = tmp_path / "input"
    with path.open("wb") as file:
        repeated(b"1,2,3,4,5,6,7,8\n2,1,5,3,2,2,9,1\n", 2_000_000)(file)
    done = capped(megabytes, path, "--method", "normal")
    path.unlink()
    assert done.returncode == 1 and "not enough memory" in done.stderr, done.stderr

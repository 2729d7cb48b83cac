"""Data and independent answers shared by the tests."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core.project import Project
from core.settings import Settings
from core.source import Source
from core.study import fit

ROOT = Path(__file__).parent.parent
REFERENCE_DATA = ROOT.parent / "shared" / "data"


AWKWARD_NAMES = "=1+1", "<b>x<y", "R&D", 'say "hi"\nit\'s', "面积", "-2\\{x}", '@"""'
_cells = io.StringIO()
csv.writer(_cells).writerows(
    [[*AWKWARD_NAMES, "kind", "y"]]
    + [
        [*row[:-1], ("=A1", "b")[row[0] % 2], row[-1]]
        for row in np.random.default_rng(0).integers(0, 50, (30, 8))
    ]
)
AWKWARD = _cells.getvalue()


def reference(name):
    path = REFERENCE_DATA / name
    if not path.exists():
        pytest.skip("other people's reference files are not part of the project, and are absent here")
    return path


def as_csv(x, y):
    x = np.asarray(x, float).reshape(len(y), -1)
    header = [*(f"x{j + 1}" for j in range(x.shape[1])), "y"]
    rows = (map(repr, row) for row in np.column_stack([x, y]).tolist())
    return "".join(",".join(row) + "\n" for row in [header, *rows])


def source(content, name="data.csv"):
    if isinstance(content, Path):
        return Source.file(content)
    return Source(name, content.encode() if isinstance(content, str) else content)


def fitted(content, **settings):
    return fit(Project(source(content), Settings().changed(**settings)), every_step=True)


def random_problem(seed, rows=40, features=3, noise=1.0):
    """Mildly correlated features with means and spreads of their own."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, features)) + 0.6 * rng.normal(size=(rows, 1))
    x = z * rng.uniform(0.5, 3, features) + rng.uniform(-3, 3, features)
    return x, x @ rng.normal(size=features) + rng.normal() * 3 + noise * rng.normal(size=rows)


def textbook_design(x, scale="standard", intercept=True):
    spread = {"none": 1, "standard": x.std(0, ddof=1), "standard-n": x.std(0), "range": np.ptp(x, axis=0)}
    if not intercept:
        return x / spread[scale]
    centre = 0 if scale == "none" else x.mean(0)
    return np.column_stack([np.ones(len(x)), (x - centre) / spread[scale]])


def least_squares(x, y):
    return np.linalg.lstsq(textbook_design(np.reshape(x, (len(y), -1)), "none"), y)[0]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()

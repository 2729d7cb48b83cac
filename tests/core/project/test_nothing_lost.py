"""No output replaces what the user would miss, and no accident to a file ends the program."""

import csv
import io
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.cli import main
from core.errors import InputError
from core.exports.tables import prediction_sheet, write_csv
from core.prediction.inputs import predict_file
from core.project import Project
from core.project.data import DataNotFound
from core.project.file import open_project, save_project
from core.reading import read_table
from core.study import fit
from core.support import limits
from core.support.progress import Progress
from tests.support import ROOT, as_csv, fitted, random_problem, source, workbook

TABLE = "x,y\n1,2\n2,4\n4,5\n5,8\n"
FLAGS = "--history", "--coefficients", "--residuals", "--script", "--save"
COMMAND = [sys.executable, "-c", "import sys, core.cli; sys.exit(core.cli.main())"]


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture
def data(tmp_path):
    (tmp_path / "d.csv").write_text(TABLE)
    return tmp_path / "d.csv"


@pytest.mark.parametrize("flag", FLAGS)
@pytest.mark.parametrize(
    "content",
    [workbook(Data=[[1, 2]]), b"a,b\n1,2\n", b"iteration,cost,w\n0,1.5,2\n", b"import numpy\n"],
    ids=["workbook", "table", "a learner's history", "program"],
)
def test_no_output_replaces_a_file_of_the_users(flag, content, data, tmp_path, capsys):
    (theirs := tmp_path / "theirs").write_bytes(content)
    assert run(data, flag, theirs) == 1 and "would be lost" in capsys.readouterr().err
    assert theirs.read_bytes() == content


@pytest.mark.parametrize("flag", FLAGS)
@pytest.mark.parametrize("header", ["x,y", '"a;b\nc",=y'])
def test_an_output_replaces_an_empty_file_and_its_earlier_self(flag, header, data, tmp_path):
    data.write_text(TABLE.replace("x,y", header))
    (output := tmp_path / "out").touch()
    assert run(data, flag, output) == 0
    first = output.read_bytes()
    assert run(data, flag, output, "--no-intercept") == run(data, flag, output, "--no-intercept") == 0
    assert output.read_bytes() != first


def test_a_projects_source_is_safe_whatever_it_holds_by_now(data, tmp_path):
    """Even one that is itself an export."""
    table, project = tmp_path / "r.csv", tmp_path / "p.thetascope"
    assert (
        run(data, "--residuals", table)
        == run(table, "--target", "y", "--feature", "x", "--save", project)
        == 0
    )
    table.write_bytes(grown := table.read_bytes() + b"9,6,9,0,0,0,0,0\r\n")
    assert run(project, "--residuals", table) == 1 and table.read_bytes() == grown


def test_one_refused_output_stops_them_all(data, tmp_path):
    assert run(data, "--history", tmp_path / "o.csv", "--residuals", tmp_path / "O.CSV") == 1
    assert run(data, "--history", tmp_path / "o.csv", "--save", data) == 1
    assert list(tmp_path.iterdir()) == [data]


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
@pytest.mark.parametrize(("mode", "before"), [("ab", "earlier\n"), ("wb", "")])
def test_standard_output_is_added_to(mode, before, data, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open(mode) as file:
        words = [data, "--method", "normal", "--coefficients", "/dev/stdout"]
        subprocess.run([*COMMAND, *words], cwd=ROOT, stdout=file, check=True)
    text = log.read_text("utf-8")
    assert text.startswith(f"{before}\ufeffterm,") and "intercept" in text and "Converged" in text


class Meddler(Progress):
    """Another program, which rewrites the file at one moment of the reading."""

    def __init__(self, path, content, moment):
        super().__init__()
        self.path, self.content, self.reports_left = path, content, moment

    def report(self, stage, fraction=None):
        self.reports_left -= 1
        if self.reports_left == 0:
            self.path.write_bytes(self.content)


@pytest.mark.parametrize("kept", [0, 0.5, 2])
def test_a_large_file_that_is_rewritten_at_any_moment_of_a_read_is_refused(kept, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 100)
    x, y = random_problem(0, rows=6000)
    path, content = tmp_path / "d.csv", as_csv(x, y).encode()
    for moment in range(1, 100):
        path.write_bytes(content)
        meddler = Meddler(path, (2 * content)[: int(kept * len(content))], moment)
        try:
            table = read_table(source(path), progress=meddler)
            break
        except InputError as error:
            assert "while it was being read" in str(error)
    assert moment > 5  # from then on, the cells are in memory
    assert [column.values.to_list() for column in table.columns] == np.vstack([x.T, y]).tolist()


@pytest.mark.parametrize("fate", ["touched", "moved", "rewritten"])
def test_a_large_open_file_never_blocks_a_save(fate, data, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 10)
    study, expected = fit(Project(source(data)))
    if fate == "touched":
        os.utime(data, (1, 1))
    elif fate == "moved":
        data.rename(tmp_path / "elsewhere.csv")
    else:
        data.write_text("x,y\n1,1\n2,2\n3,3\n")
    save_project(Project(study.table.source), tmp_path / "p.thetascope", table=study.table)
    opened = open_project(tmp_path / "p.thetascope")
    assert_allclose(fit(opened)[1].theta(), expected.theta(), rtol=0)
    assert bool(opened.source.path) == (fate == "touched")


def test_moved_data_that_is_too_large_to_carry_is_saved_by_its_checksum(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 10)
    monkeypatch.setattr(limits, "PROJECT_BYTES", 5000)
    (data := tmp_path / "d.csv").write_text(as_csv(*random_problem(0, rows=200)))
    table, moved = read_table(source(data)), data.rename(tmp_path / "moved.csv")
    save_project(Project(table.source), tmp_path / "p.thetascope", table=table)
    with pytest.raises(DataNotFound):
        open_project(tmp_path / "p.thetascope")
    assert open_project(tmp_path / "p.thetascope", data=moved).source.path == moved


def test_a_damaged_cache_of_compiled_code_is_made_again(data, tmp_path):
    def fit_it():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(
            [*COMMAND, data, "--json", "--iterations=9"], cwd=ROOT, env=environment
        )

    expected = fit_it()
    shutil.copytree(tmp_path / "cache", tmp_path / "sound")
    for pattern, damage in (
        ("*.nbi", lambda old: old[: len(old) // 2]),
        ("*.nbc", lambda old: old[:2000] + bytes(4000) + old[6000:]),
    ):
        shutil.copytree(tmp_path / "sound", tmp_path / "cache", dirs_exist_ok=True)
        damaged = {file: damage(file.read_bytes()) for file in (tmp_path / "cache").rglob(pattern)}
        for file, content in damaged.items():
            file.write_bytes(content)
        assert damaged and fit_it() == expected
        assert all(file.read_bytes() != content for file, content in damaged.items())


CELLS = [
    ["Id", "zip", "account", "paid", "change", "x"],
    ["1461", "02134", "12345678901234567890", "$1,200", "-0.50", "1"],
    ["1462", "10001", "12345678901234567891", "$80", "+1e3", "2.50"],
    ["1463", "", "12345678901234567892", "NA", "-3", "3"],
]


def rows_of(path, separator=","):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=separator))


@pytest.mark.parametrize("embedded", [10, 10**6])
def test_saved_predictions_pass_every_cell_through_as_it_was_read(embedded, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", embedded)
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(CELLS)
    study, _ = fitted(TABLE)
    result = predict_file(study.objective, source(tmp_path / "new.csv"), study.settings.reading, Progress())
    for _ in range(2):
        write_csv(prediction_sheet(*result, result[1].value), tmp_path / "out.csv", [], Progress())
        assert [row[1:7] for row in rows_of(tmp_path / "out.csv")] == CELLS
    write_csv(
        prediction_sheet(*result, result[1].value), tmp_path / "out.csv", [], Progress(), decimal_comma=True
    )
    assert rows_of(tmp_path / "out.csv", ";")[1][1:7] == [*CELLS[1][:4], "-0,50", "1"]


def test_residuals_give_the_models_columns_as_written_or_else_as_fitted(tmp_path):
    (tmp_path / "d.csv").write_text(
        'zip,paid,y\n02134,"$1,200",1461\n10001,$80,-2.50\n90210,$5,3\n00501,$7,4\n'
    )
    assert run(tmp_path / "d.csv", "--feature=zip", "--feature=paid", "--residuals", tmp_path / "r.csv") == 0
    assert [row[1:4] for row in rows_of(tmp_path / "r.csv")[1:3]] == [
        ["02134", "1200", "1461"],
        ["10001", "80", "-2.50"],
    ]
    assert np.loadtxt(tmp_path / "r.csv", delimiter=",", skiprows=1, encoding="utf-8").shape == (4, 9)


@pytest.mark.parametrize(
    "changes",
    [
        {"method": "SGD"},
        {"alpha": -1},
        {"degree": 1.5},
        {"features": "x"},
        {"no_intercept": "no"},
        {"seed": None},
        {"alfa": 1},
    ],
    ids=str,
)
def test_the_api_refuses_what_the_command_would(changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        Project(source(TABLE)).changed(**changes)


def test_the_api_takes_lists_and_numpys_numbers():
    loose = {
        "features": ["x"],
        "alpha": np.float64(0.1),
        "iterations": 1e3,
        "start": np.array([1, 2]),
        "ridge": 1,
    }
    plain = {"features": ("x",), "alpha": 0.1, "iterations": 1000, "start": (1.0, 2.0), "ridge": 1.0}
    project = Project(source(TABLE))
    assert repr(project.changed(**loose).settings) == repr(project.settings.changed(**plain))


def test_an_export_spares_an_edited_script_and_an_export_of_something_else(data, tmp_path):
    script, residuals = tmp_path / "fit.py", tmp_path / "r.csv"
    assert run(data, "--script", script, "--residuals", residuals) == 0
    script.write_bytes(edited := script.read_bytes().replace(b"m = len(y)", b"m = len(y)  # rows"))
    assert run(data, "--script", script) == run(data, "--history", residuals) == 1
    assert script.read_bytes() == edited

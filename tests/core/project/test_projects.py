"""Projects: they travel, repeat their runs, refuse damage, and never lose the file that was there."""

import base64
import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from core.cli import main
from core.errors import InputError
from core.project import Project, as_pins
from core.project.data import DataNotFound
from core.project.file import open_project, save_project
from core.settings import Settings
from core.study import fit
from core.support import limits
from core.support.progress import Progress
from core.table import Edit
from core.teaching.comparison import pinned_studies
from tests.support import ROOT, as_csv, least_squares, random_problem, source, workbook

UNTIDY = "房价\n\n面积;价格\n1,5;2\n2,5;4,25\n-200;1\n4;5\n7;9,5\n8;9\n合计;30,75\n".encode("gbk")
SETTINGS = Settings().changed(
    missing=("-200",), encoding="gbk", method="sgd", epochs=7, seed=5, start="random"
)
PINS = as_pins(
    Settings().changed(**changes)
    for changes in (
        {"alpha": 1 / 3, "start": (0.1, -2.0)},
        {"method": "normal", "ridge": 2.0},
        {"rule": "adam", "scale": "range"},
    )
)
EDITS = Edit(0, {"面积": 1.25, "价格": 3.0}), Edit(1, None), Edit(5, {"面积": 10.0, "价格": 1e-3})
FIXTURE = ROOT / "tests" / "fixtures" / "version-1.thetascope"


def histories(project):
    study, run = fit(project)
    runs = [one.new_run() for one in pinned_studies(study, project.pins, Progress())]
    for pinned in runs:
        pinned.finish()
    return [one.history.buffer[: one.history.count] for one in (run, *runs)]


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A saved project that refers to its data."""
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 100)
    (tmp_path / "class" / "data").mkdir(parents=True)
    data, path = tmp_path / "class" / "data" / "big.csv", tmp_path / "class" / "p.thetascope"
    data.write_text(as_csv(*random_problem(0)))
    save_project(Project(source(data)), path)
    return data, path


def test_a_project_opens_elsewhere_without_its_table_and_repeats_every_run(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "数据.csv").write_bytes(UNTIDY)
    project = Project(source(tmp_path / "a" / "数据.csv"), SETTINGS, PINS, EDITS)
    expected = histories(project)
    save_project(project, tmp_path / "a" / "p.thetascope")
    shutil.move(tmp_path / "a" / "p.thetascope", tmp_path / "mailed.thetascope")
    shutil.rmtree(tmp_path / "a")
    opened = open_project(tmp_path / "mailed.thetascope")
    assert (opened.settings, opened.pins, opened.edits) == (SETTINGS, PINS, EDITS)
    for ours, theirs in zip(histories(opened), expected, strict=True):
        assert_array_equal(ours, theirs)
    assert str(tmp_path) not in (tmp_path / "mailed.thetascope").read_text("utf-8")


def test_version_1_always_opens():
    project = open_project(FIXTURE)
    pins = tuple(pin.changed(target="价格", features=("面积",)) for pin in PINS)  # which were the project's
    assert (project.settings, project.pins, project.edits) == (SETTINGS, pins, EDITS)
    assert project.by_passes
    study, _ = fit(project)
    assert_allclose(
        study.objective.exact.theta, least_squares([1.25, 4, 7, 8, 10], np.array([3, 5, 9.5, 9, 1e-3]))
    )


def test_what_is_saved_is_what_was_read_and_not_what_the_file_holds_by_now(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text("x,y\n1,2\n2,4\n3,7\n")
    study, run = fit(Project(source(path)))
    path.write_text("x,y\n1,0\n2,0\n3,1\n")
    save_project(Project(study.table.source), tmp_path / "p.thetascope")
    assert_array_equal(fit(open_project(tmp_path / "p.thetascope"))[1].theta(), run.theta())


def test_large_data_that_changed_after_it_was_read_is_not_saved_as_if_it_had_not(large):
    data, path = large
    study, _ = fit(Project(source(data)))
    data.write_text(as_csv(*random_problem(1, rows=41)))
    with pytest.raises(InputError, match="has changed"):
        save_project(Project(study.table.source), path)


def test_only_the_sheet_in_use_travels(tmp_path):
    book = workbook(Grades=[["Secret", 1]], Data=[["x", "y"], [1, 1.234], [2, 4], [3, 7.5]])
    project = Project(source(book, "b.xlsx"), Settings().changed(sheet="Data"))
    save_project(project, tmp_path / "p.thetascope")
    opened = open_project(tmp_path / "p.thetascope")
    assert opened.source.content.startswith(b"x,y\n") and b"Secret" not in opened.source.content
    assert_array_equal(histories(opened)[0], histories(project)[0])


def test_large_data_is_found_by_relative_path_and_checked(large, tmp_path):
    data, path = large
    assert json.loads(path.read_text())["data"]["path"] == "data/big.csv"
    folder = path.parent.rename(tmp_path / "moved")
    data, path = folder / "data" / data.name, folder / path.name
    assert open_project(path).source.path == data

    elsewhere = data.rename(tmp_path / "renamed.csv")
    with pytest.raises(DataNotFound, match=r"big\.csv.*no longer at"):
        open_project(path)
    assert open_project(path, data=elsewhere).source.path == elsewhere

    data.write_bytes(elsewhere.read_bytes().replace(b"1", b"2"))
    with pytest.raises(DataNotFound, match="contents differ") as refusal:
        open_project(path)
    assert refusal.value.changed == data


def test_the_command_says_how_to_find_moved_data(large, tmp_path, capsys):
    data, path = large
    moved = data.rename(tmp_path / "moved.csv")
    assert main([str(path)]) == 1 and "--data FILE" in capsys.readouterr().err
    assert main([str(path), "--data", str(moved)]) == 0 and not capsys.readouterr().err
    moved.write_text("x,y\n1,2\n2,3\n4,4\n")
    assert main([str(path), "--data", str(moved)]) == 0 and "contents differ" in capsys.readouterr().err


def test_the_command_saves_reopens_and_overrides(tmp_path, capsys):
    def result(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    data, saved = tmp_path / "d.csv", tmp_path / "renamed.json"
    data.write_text(as_csv(*random_problem(2)))
    first = result(data, "--method", "sgd", "--epochs", 3, "--holdout", 0.2, "--save", saved)
    data.unlink()
    assert result(saved) == first
    assert (
        result(saved, "--epochs", 4, "--save", saved)["iterations"] == 4 * 32 == result(saved)["iterations"]
    )
    assert result(saved, "--unset", "holdout")["iterations"] == 4 * 40
    assert main([str(saved), "--history", str(data), "--residuals", str(data)]) == 1 and not data.exists()
    assert [run["status"] for run in result(FIXTURE)["pinned"]] == ["converged"] * 3


def altered(**changes):
    document = json.loads(FIXTURE.read_bytes())
    for key, value in changes.items():
        document[key] = document[key] | value if isinstance(value, dict) else value
    return json.dumps(document).encode()


def by_path(path):
    document = json.loads(altered(data={"path": path}))
    del document["data"]["base64"]
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"cos\nsystem\n(S'true'\ntR.", "not a project"),
        (b'{"version": 1}', "not a Thetascope project"),
        (altered(version=3), "newer Thetascope"),
        (altered(version="1"), "version"),
        (altered(settings={"alpha": -1}), "alpha"),
        (altered(settings={"alpha": "0.1"}), "alpha"),
        (altered(settings={"seed": None}), "seed"),
        (altered(settings={"method": "eval"}), "method"),
        (altered(settings={"features": "x"}), "features"),
        (altered(settings={"colour": 1}), "colour"),
        (altered(pins=[{}] * 11), "pins"),
        (altered(edits=[{"row": 0, "values": {"面积": float("nan")}}]), "values"),
        (altered(edits=[{"row": 99, "values": None}]), "does not fit"),
        (altered(data={"base64": base64.b64encode(b"x,y\n1,2\n").decode()}), "damaged"),
        (by_path("//host/share/x.csv"), "path"),
        (by_path("/etc/x.csv"), "path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_newer_project_is_refused_with_the_reason(content, reason, tmp_path):
    (tmp_path / "p.thetascope").write_bytes(content)
    with pytest.raises(InputError, match=reason):
        fit(open_project(tmp_path / "p.thetascope"))


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@given(st.data(), _JSON)
def test_no_value_anywhere_in_a_project_gives_a_traceback(tmp_path_factory, data, value):
    path = tmp_path_factory.getbasetemp() / "fuzzed.thetascope"
    shutil.copy(FIXTURE, path)
    if data.draw(st.booleans()):  # in the present format
        save_project(open_project(FIXTURE), path)
    document = json.loads(path.read_bytes())
    parts = document["settings"], document["data"], document["pins"][0], document["edits"][0]
    holder = data.draw(st.sampled_from([document, *parts, *document["data"].get("columns", [])]))
    holder[data.draw(st.sampled_from(sorted(set(holder) - {"epochs", "iterations"})))] = value
    path.write_text(json.dumps(document))
    assert main([str(path)]) in (0, 1, 3)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("ending", ["SIG_IGN", "SIG_DFL"], ids=["a full disk", "a kill"])
def test_a_save_that_fails_midway_leaves_the_earlier_file(ending, tmp_path):
    data, path = tmp_path / "d.csv", tmp_path / "p.thetascope"
    data.write_text(as_csv(*random_problem(0, rows=2000)))
    shutil.copy(FIXTURE, path)
    code = (
        f"import resource, signal, sys, core.cli; signal.signal(signal.SIGXFSZ, signal.{ending});"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)); "
        "sys.exit(core.cli.main())"
    )
    words = [data, "--method", "normal", "--save", path]
    done = subprocess.run(
        [sys.executable, "-B", "-c", code, *words], cwd=ROOT, capture_output=True, text=True
    )
    assert path.read_bytes() == FIXTURE.read_bytes()
    if ending == "SIG_IGN":
        assert done.returncode == 1 and "Cannot write" in done.stderr
        assert set(tmp_path.iterdir()) == {data, path}
    else:
        assert done.returncode == -signal.SIGXFSZ

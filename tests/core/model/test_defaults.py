"""Columns as the user names and types them, and defaults that do not mislead."""

import base64
import hashlib
import json

import numpy as np
import polars as pl
import pytest

from core.cli import main
from core.errors import InputError, Remark
from core.plot_data.profiles import profile
from core.project import Project
from core.project.changes import with_name
from core.project.file import open_project, save_project
from core.source import Source
from core.study import fit
from core.table import Edit, Kind
from tests.support import ROOT, as_csv, fitted, least_squares, random_problem

X, Y = random_problem(0, rows=60, features=2)


def table(**columns):
    return pl.DataFrame(columns).write_csv(null_value="NA")


def names(study):
    return study.problem.design.names[1:]


def fix_of(study, words):
    (remark,) = (note for note in study.remarks() if words in str(note) and isinstance(note, Remark))
    return remark.fixes[0].changes


def test_a_counter_is_no_feature_under_any_name():
    study, _ = fitted(table(lfd=np.arange(1, 61), x=X[:, 0], y=Y))
    assert names(study) == ["x"]
    assert fix_of(study, "row counter")["features"] == ("lfd", "x")


def test_a_count_that_explains_the_target_stays():
    assert names(fitted(table(day=np.arange(1, 61), x=X[:, 0], y=Y + np.arange(60)))[0]) == ["day", "x"]


def test_sparse_columns_do_not_cut_the_fit():
    sparse = [value if row % 9 == 0 else None for row, value in enumerate(X[:, 1])]
    study, _ = fitted(table(x=X[:, 0], rare=sparse, y=Y))
    assert (names(study), len(study.problem.rows)) == (["x"], 60)
    assert fix_of(study, "gaps would cost")["features"] == ("x", "rare")


def test_the_target_in_disguise_is_pointed_out():
    wage = np.exp(Y / 5)
    study, _ = fitted(table(x=X[:, 0], wage=wage.round(4), lwage=np.log(wage).round(5)))
    assert fix_of(study, "in another form")["features"] == ("x",)


@pytest.mark.parametrize(("gap", "levels"), [(None, ("EU", "SA")), (1.0, ("EU", "NA", "SA"))])
def test_na_in_text_is_missing_only_where_it_is_in_numbers(gap, levels):
    text = table(x=[gap, *X[1:, 0]], region=["EU", "NA", "SA"] * 20, y=Y)
    assert fitted(text, features=("x", "region"))[0].problem.design.features[1].levels == levels


def test_names_that_begin_with_a_digit_are_no_numbers_with_a_unit():
    study, _ = fitted(table(kind=["1Fam"] * 50 + ["Duplex", "Twnhs"] * 5, x=X[:, 0], y=Y))
    assert study.table.column("kind").kind is Kind.TEXT and len(study.problem.rows) == 60


def test_renaming_typing_and_a_file_beside_through_the_command_and_a_project(tmp_path, capsys):
    group = np.arange(60) % 3 * 5
    np.savetxt(tmp_path / "x.dat", np.column_stack([X[:, 0], group]), fmt=["%.17g", "%d"])
    np.savetxt(tmp_path / "y.dat", Y)
    options = "--rename 1=size --rename 2=g --rename 3=price --type g=category --feature size --feature g"
    saving = ["--beside", str(tmp_path / "y.dat"), "--save", str(tmp_path / "p.thetascope")]
    assert main([str(tmp_path / "x.dat"), *options.split(), "--exclude=1", "--json", *saving]) == 0
    result = json.loads(capsys.readouterr().out)
    expected = least_squares(np.column_stack([X[:, 0], group == 5, group == 10])[1:], Y[1:])
    assert result["terms"] == ["intercept", "size", "g=5", "g=10"]
    assert result["exact"]["theta"] == pytest.approx(expected)
    for gone in ("", "y.dat", "x.dat"):
        if gone:
            (tmp_path / gone).unlink()
        assert fit(open_project(tmp_path / "p.thetascope"))[1].theta() == pytest.approx(expected)


def test_a_file_beside_needs_as_many_rows():
    first = Source("x.csv", b"x\n1\n2\n4\n").with_beside(Source("y.csv", b"y\n1\n2\n"))
    with pytest.raises(InputError, match=r"3 rows, but y\.csv beside it has 2"):
        fit(Project(first))


def test_a_new_name_keeps_the_model_and_the_edits(tmp_path):
    project = Project(Source("d.csv", as_csv(X[:, 0], Y).encode()), edits=(Edit(0, {"x1": 9.0, "y": 1.0}),))
    save_project(project, tmp_path / "p.thetascope")
    study, before = fit(project := open_project(tmp_path / "p.thetascope"))
    study, after = fit(with_name(project, study.table, study.table.column("x1"), "a=b"))
    assert names(study) == ["a=b"] and after.theta().tolist() == before.theta().tolist()


def test_a_version_1_project_is_asked_nothing_and_keeps_its_model(tmp_path):
    rows = np.column_stack([np.arange(1, 61), [-999, *X[1:, 0]], Y])
    (tmp_path / "d.csv").write_text(as_csv(rows[:, :2], Y))
    content = (tmp_path / "d.csv").read_bytes()
    old = json.loads((ROOT / "tests/fixtures/version-1-with-id.thetascope").read_text("utf-8"))
    old["data"] |= {
        "base64": base64.b64encode(content).decode(),
        "bytes": len(content),
        "sha256": hashlib.sha256(content).hexdigest(),
    }
    (tmp_path / "p.thetascope").write_text(json.dumps(old))
    assert fit(open_project(tmp_path / "p.thetascope"))[0].objective.exact.theta == pytest.approx(
        least_squares(rows[:, :2], Y)
    )


def test_correlations_use_the_rows_that_have_both_values():
    study, _ = fitted(table(a=[None, *X[1:, 0] + 1e9], b=X[:, 1], c=[7] * 60, y=Y))
    a, b, c, y = study.table.columns
    steps = profile(study.table.columns, y, np.arange(60) != 5)
    with pytest.raises(StopIteration) as end:
        while True:
            next(steps)
    found, both = end.value.value, np.delete(np.arange(60), [0, 5])
    assert found.with_target[a] == pytest.approx(np.corrcoef(X[both, 0], Y[both])[0, 1], rel=1e-6)
    assert found.correlations[1, 2] == pytest.approx(np.corrcoef(X[both].T)[0, 1], rel=1e-6)
    assert np.isnan(found.with_target[c]) and found.histograms[b].max() == 1

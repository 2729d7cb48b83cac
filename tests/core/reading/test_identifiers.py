"""A column that names its rows is no default feature or target, and so does not travel in a project."""

import pytest

from core.project import Project
from core.project.file import open_project, save_project
from core.source import Source
from core.study import fit
from tests.support import ROOT, fitted

ROWS = (1, 2), (2, 4), (4, 5), (5, 9), (7, 8)
IDS, COUNT = (70413, 30927, 90155, 10682, 40278), (3, 1, 2, 6, 4)


def table(name, values):
    return f"{name},x,y\n" + "".join(f"{value},{x},{y}\n" for value, (x, y) in zip(values, ROWS, strict=True))


def terms(study):
    return study.problem.design.names[1:]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, IDS) for name in ("id", "Listing ID", "user_id", "PassengerId", "ID number", "PID", "学号")),
        ("subject_id", (1, 1, 2, 2, 3)),
        *((name, COUNT) for name in ("No", "S.No.", "Serial No.", "index", "序号")),
    ],
)
def test_an_id_or_a_counter_is_a_feature_only_when_asked_for(name, values):
    assert terms(fitted(table(name, values))[0]) == ["x"]
    assert terms(fitted(table(name, values), features=(name, "x"))[0]) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, IDS) for name in ("acid", "paid", "COVID", "index", "number")),
        *((name, COUNT) for name in ("day", "year", "number of rooms")),
        ("ID", (1.5, 2.25, 3, 1.5, 4)),  # a pipe's inner diameter
    ],
)
def test_a_measurement_with_a_like_name_or_like_values_stays(name, values):
    assert terms(fitted(table(name, values))[0]) == [name, "x"]


def test_an_id_in_the_last_column_is_not_the_target():
    study, _ = fitted("x,y,id\n1,2,71\n2,4,35\n4,5,98\n")
    assert (study.selection.target.name, terms(study)) == ("y", ["x"])


def test_ids_do_not_travel_in_a_project(tmp_path):
    save_project(
        Project(Source("d.csv", table("Listing ID", IDS).encode())), path := tmp_path / "p.thetascope"
    )
    assert "Listing" not in path.read_text() and str(IDS[0]) not in path.read_text()
    assert terms(fit(open_project(path))[0]) == ["x"]


def test_a_version_1_project_that_fitted_an_id_keeps_its_model_and_does_so_when_saved_again(tmp_path):
    old = open_project(ROOT / "tests" / "fixtures" / "version-1-with-id.thetascope")
    save_project(old, path := tmp_path / "p.thetascope")
    for project in (old, open_project(path)):
        assert fit(project)[1].theta() == pytest.approx(
            [3.630085146641438, -0.336329233680227, 0.943235572374645]
        )

"""A project carries the columns in use and nothing else, and its model is the one that was saved."""

import base64
import hashlib
import json
import os

import pytest

from core.cli import main
from core.errors import InputError
from core.project import Project
from core.project.file import open_project, save_project
from core.study import fit
from core.support import limits
from core.table import Edit
from tests.support import AWKWARD, REFERENCE_DATA, ROOT, reference, source, workbook

PRIVATE = """# exported by Secretary
name,id,hours,note,score
Ada Secret,90210771,1,secret a,52
Bob Secret,90210772,2.50,secret b,55
# secret remark
Cy Secret,90210773,4,secret a,71
Di Secret,90210779,5,secret b,70
"""
MODEL = "--target", "score", "--feature", "hours"


@pytest.fixture
def fit_json(capsys):
    def result(*words):
        assert main([*map(str, words), "--json", "--method", "normal"]) == 0
        printed = json.loads(capsys.readouterr().out)
        return printed | {"notes": [note for note in printed["notes"] if "is not used" not in note]}

    return result


@pytest.fixture
def files(tmp_path):
    (tmp_path / "marks.csv").write_text(PRIVATE)
    return tmp_path / "marks.csv", tmp_path / "p.thetascope"


def keys(path):
    return [column.key for column in fit(open_project(path))[0].table.columns]


def test_only_the_columns_in_use_travel_as_they_were_read(files, fit_json):
    data, project = files
    first = fit_json(data, *MODEL, "--save", project)
    data.unlink()
    text = project.read_text("utf-8")
    assert "secret" not in text.lower() and "9021077" not in text and '"id"' not in text
    assert json.loads(text)["data"]["csv"] == "hours,score\n1,52\n2.50,55\n4,71\n5,70\n"
    assert fit_json(project) == first
    assert fit(open_project(project))[0].table.lines.tolist() == [3, 4, 6, 7]


def test_all_columns_are_carried_on_request_but_never_the_comments(files, fit_json, tmp_path):
    data, project = files
    fit_json(data, *MODEL, "--save", project, "--all-columns")
    fit_json(project, "--save", project)
    data.unlink()
    assert keys(project) == ["name", "id", "hours", "note", "score"]
    assert "Secretary" not in project.read_text() and "remark" not in project.read_text()
    fit_json(project, "--save", tmp_path / "q.thetascope")
    assert keys(tmp_path / "q.thetascope") == ["hours", "score"]


def test_with_its_source_beside_it_a_project_has_the_other_columns(files, fit_json):
    data, project = files
    first = fit_json(data, *MODEL, "--save", project)
    assert fit_json(project, "--feature", "note")["terms"] == ["intercept", "note=secret b"]
    data.write_text(PRIVATE.replace("Ada", "Eve"))
    assert len(keys(project)) == 5
    data.write_text(PRIVATE.replace("52", "53"))
    assert keys(project) == ["hours", "score"]
    later = fit_json(project)
    assert "has changed since" in later["notes"].pop(0) and later == first


def test_saving_over_a_project_keeps_the_only_copy_of_a_column(files, fit_json):
    data, project = files
    fit_json(data, *MODEL, "--feature", "note", "--save", project)
    data.unlink()
    fit_json(project, *MODEL, "--save", project)
    assert keys(project) == ["hours", "note", "score"]


def test_a_position_still_means_the_files_column(files, fit_json):
    data, project = files
    first = fit_json(data, "--target", 5, "--feature", 3, "--save", project)
    data.unlink()
    assert fit_json(project) == fit_json(project, "--feature", 3) == first
    assert main([str(project), "--feature", "1"]) == 1


def test_an_edited_column_travels_though_the_model_has_left_it(files):
    data, path = files
    project = Project(source(data), edits=(Edit(0, {"id": 1.0}),)).changed(features=["hours"])
    save_project(project, path)
    data.unlink()
    assert keys(path) == ["id", "hours", "score"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o400])
@pytest.mark.parametrize("flag", ["--save", "--residuals", "--script"])
def test_an_output_is_no_more_open_than_its_source(mode, flag, files, fit_json, tmp_path):
    data, project = files
    fit_json(data, flag, tmp_path / "earlier")
    data.chmod(mode)
    fit_json(data, "--save", project)
    fit_json(data, flag, tmp_path / "earlier")
    data.unlink()
    fit_json(project, flag, tmp_path / "later")
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("earlier", "later")} == {mode | 0o600}


@pytest.mark.parametrize("embedded", [10, 10**6], ids=["by path", "carried"])
def test_the_stored_columns_and_types_decide_and_not_the_defaults(embedded, tmp_path, monkeypatch, fit_json):
    """A file that an earlier default might have written."""
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", embedded)
    (data := tmp_path / "d.csv").write_text("a,b,y\n1,1.500,2\n2,2.250,4\n1,3.125,5\n2,4.001,9\n")
    fit_json(data, "--save", project := tmp_path / "p.thetascope")
    document = json.loads(project.read_text())
    assert (document["settings"]["target"], document["settings"]["features"]) == ("y", ["a", "b"])
    document["settings"] |= {"target": "b", "features": ["a"]}
    document["data"]["columns"][0] |= {"type": "text", "convention": None}
    document["data"]["columns"][1]["convention"] = "comma"
    project.write_text(json.dumps(document))
    result = fit_json(project)
    assert result["terms"] == ["intercept", "a=2"] and result["theta"] == pytest.approx([2312.5, 813])


def test_a_convention_that_an_unused_column_proved_travels_without_it(tmp_path, fit_json):
    (data := tmp_path / "d.csv").write_text("rate;x;y\n0,5;1.001;2\n0,25;2.002;4\n1,5;4.004;8\n")
    first = fit_json(data, "--feature", "x", "--save", project := tmp_path / "p.thetascope")
    data.unlink()
    assert fit_json(project) == first and first["theta"][1] == pytest.approx(2 / 1001)
    assert fit_json(project, "--missing", "8")["rows_used"] == 2
    assert fit_json(project, "--decimal", "point")["theta"][1] == pytest.approx(2 / 1.001)
    with pytest.raises(InputError, match="beside the project"):
        fit(open_project(project).changed(header_row=0))


def test_a_project_with_no_feature_opens_as_it_was_left(files):
    data, path = files
    save_project(Project(source(data)).changed(features=[]), path)
    data.unlink()
    with pytest.raises(InputError, match="at least one feature"):
        fit(open_project(path))


WILD = sorted(path.name for path in (REFERENCE_DATA / "wild").glob("*") if path.suffix != ".json")
OWN = {
    "awkward": AWKWARD.encode(),
    "x^2": b"x^2,y\n1,2\n4,3\n9,7\n",
    "no header": b"1 2\n2 4\n4 5\n",
    "dates": b"day,y\n13/01/2024,1\n01/02/2024,3\n,4\n02/03/2024,4\n",
    "workbook": workbook(Data=[["x", "y"], [1, 1.234], [2, 4], [3, 7.5]]),
}


@pytest.mark.parametrize("name", [*OWN, *WILD])
def test_every_carried_column_reads_as_its_file_did(name, tmp_path):
    project = Project(source(OWN[name] if name in OWN else reference(f"wild/{name}"))).changed(
        method="normal", missing=("-200",)
    )
    save_project(project, tmp_path / "p.thetascope", all_columns=True)
    (before, _), (after, _) = fit(project), fit(open_project(tmp_path / "p.thetascope"))
    assert after.table.source.schema.extract and sorted(after.notes()) == sorted(before.notes())
    assert after.objective.exact.theta.tolist() == before.objective.exact.theta.tolist()
    for ours, theirs in zip(after.table.columns, before.table.columns, strict=True):
        assert (ours.name, ours.kind, ours.incidental) == (theirs.name, theirs.kind, theirs.incidental)
        assert theirs.question or ours.values.to_list() == theirs.values.to_list()


def version_1(content, **data):
    document = json.loads((ROOT / "tests" / "fixtures" / "version-1.thetascope").read_bytes())
    stored = {"name": "marks.csv", "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    return json.dumps(document | {"settings": {}, "pins": [], "edits": [], "data": stored | data})


@pytest.mark.parametrize("by_path", [False, True])
def test_version_1_opens_whole_with_the_columns_that_it_chose(by_path, files, fit_json, tmp_path):
    """It took the last numeric column as the target, and every other as a feature, an ID too."""
    data, project = files
    place = {"path": data.name} if by_path else {"base64": base64.b64encode(data.read_bytes()).decode()}
    project.write_text(version_1(data.read_bytes(), **place))
    if not by_path:
        data.unlink()
    schema = open_project(project).source.schema
    assert (schema.default_target, schema.default_features) == ("score", ("id", "hours"))
    assert len(keys(project)) == 5
    first = fit_json(project, "--save", tmp_path / "q.thetascope")
    assert first["terms"] == ["intercept", "id", "hours"] and fit_json(tmp_path / "q.thetascope") == first
    assert "Secret" not in (tmp_path / "q.thetascope").read_text()


def test_the_command_says_which_columns_it_saved(files, capsys):
    assert main([str(files[0]), "--save", str(files[1])]) == 0
    assert capsys.readouterr().out.endswith("carries the cells of “hours” and “score”.\n")

"""Small model-written files that mislead a reader. Each gives its fit, at once or after an answer."""

import json
import shlex

import pytest

from core.cli import main
from tests.support import ROOT, reference

CASES = ROOT / "tests" / "fixtures" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


def outcomes(capsys, *words):
    """The fits that the command gives, with each answer to any question, and whether it asked."""
    status = main([*map(str, words), "--json", "--method", "normal"])
    printed = capsys.readouterr()
    if status == 0:
        return [json.loads(printed.out)], False
    assert status == 1
    answers = [shlex.split(line.partition(": ")[2]) for line in printed.err.splitlines()[1:]]
    return [fit for answer in answers for fit in outcomes(capsys, *words, *answer)[0]], True


def columns(case):
    return ["--target", case["target"], *(word for name in case["features"] for word in ("--feature", name))]


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name, capsys):
    case = EXPECTED[name]
    fits, asked = outcomes(capsys, CASES / name, *columns(case))
    assert case["may_ask"] or not asked
    fits = [fit for fit in fits if fit["rows_used"] == case["rows_used"]]
    assert any(case["slopes"] is None or fit["theta"][1:] == pytest.approx(case["slopes"]) for fit in fits)
    if not name.endswith(".xlsx"):
        assert sum(fits[0]["lines"].values()) == len((CASES / name).read_bytes().splitlines())


def test_a_percentage_is_typed_as_the_cell_shows_it(capsys):
    (fit,), _ = outcomes(capsys, CASES / "percent_cells.xlsx", "--target", "y", "--at", "3.2%")
    assert fit["predictions"]["exact"] == pytest.approx([9.7], abs=0.5)


def test_a_wrong_code_page_does_not_move_the_default_target(capsys):
    for encoding in ("cp1250", "cp1251", "cp1252", "cp874", "cp932"):
        (fit,), _ = outcomes(capsys, CASES / "pounds_cp1252.csv", "--encoding", encoding)
        assert (fit["terms"], fit["rows_used"]) == (["intercept", "units", "staff"], 60)


@pytest.mark.parametrize("folder", ["textbook", "course", "nist"])
def test_ordinary_files_are_asked_nothing(folder, capsys):
    for path in reference(folder).iterdir():
        if path.suffix in (".csv", ".txt"):
            assert not outcomes(capsys, path)[1], path.name


def test_the_code_in_the_air_quality_file_is_asked_about(capsys):
    name = "AirQualityUCI_excerpt.csv"
    case = json.loads(reference("wild/expected.json").read_text("utf-8"))[name]
    (missing, real), asked = outcomes(capsys, reference(f"wild/{name}"), *columns(case))
    assert asked
    assert missing["theta"] == pytest.approx(case["alternative"]["theta"])
    assert real["theta"] == pytest.approx(case["theta"])

"""thetascope-fit, as scripts rely on it."""

import csv
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.cli import main
from core.settings import OPTIONS
from tests.support import ROOT, as_csv, least_squares, random_problem

X, Y = random_problem(0)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(as_csv(X, Y))
    return path


@pytest.fixture
def result(data, capsys):
    def run(*options, status=0):
        assert main([str(data), "--json", *map(str, options)]) == status
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_json_has_the_documented_keys(result):
    fit = result()
    assert fit["terms"] == ["intercept", "x1", "x2", "x3"]
    assert (fit["status"], fit["rows_read"], fit["rows_used"]) == ("converged", 40, 40)
    assert_allclose(fit["theta"], least_squares(X, Y), atol=1e-6)
    assert_allclose(fit["theta_scaled"][1:], fit["theta"][1:] * X.std(0, ddof=1))
    assert fit["cost"] == pytest.approx(fit["exact"]["cost"])
    assert 0 < fit["alpha"] < fit["alpha_limit"] and fit["iterations"] > 30
    assert {"theta", "cost", "std_err", "p_value", "residual_sd", "r_squared"} <= set(fit["exact"])
    assert fit["notes"][-1].startswith("Converged")


def test_columns_by_name_or_position_keep_their_order(result):
    fit = result("--target", 1, "--feature", "y", "--feature", 2, "--method", "normal")
    assert fit["terms"] == ["intercept", "y", "x2"]
    assert_allclose(fit["theta"], least_squares(np.column_stack([Y, X[:, 1]]), X[:, 0]))


def test_a_name_wins_over_a_position(data, result):
    data.write_text("x,y,1\n1.5,2.5,300\n2.5,3.5,200\n4.5,1.5,250\n")
    assert result("--target", 1)["terms"] == ["intercept", "x", "y"]


def test_a_start_may_begin_with_a_minus(result):
    assert result("--start", "-1,2,0,.5", "--iterations", 0)["theta_scaled"] == [-1, 2, 0, 0.5]


def test_divergence_exits_with_3_and_strict_json(result):
    assert (
        result("--alpha", "1e9", "--iterations", 999, "--at", 1, "--at", 2, "--at", 3, status=3)["status"]
        == "diverged"
    )


def test_check_names_the_mistake(result):
    doubled = result("--alpha", 0.2, "--iterations", 9)["theta"]
    assert result("--alpha", 0.1, "--iterations", 9, "--check=" + ",".join(map(repr, doubled)))["check"] == [
        "doubled-gradient"
    ]
    assert result("--check", "-1,2,3,4.5")["check"] == []


def test_a_statistic_that_does_not_exist_is_null(result):
    assert result("--ridge", 1)["exact"]["p_value"] == [None] * 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "z"], "no column “z”. Its columns are “x1”"),
        (["--target", "y", "--feature", "y"], "both the target and a feature"),
        (["--feature", "x1", "--feature", "1"], "more than once"),
        (["--start", "1,2"], "2 numbers, but θ has 4"),
        (["--start", "1e300,0,0,0"], "overflows"),
        (["--holdout", "0.999"], "leaves none"),
        (["--at", "1"], "needs 3 values"),
        (["--history", "no/such/folder.csv"], "Cannot write"),
    ],
)
def test_refused_input_exits_with_1(options, cause, data, capsys):
    assert main([str(data), *options]) == 1
    output = capsys.readouterr()
    assert cause in output.err and not output.out


@pytest.mark.parametrize(
    "options",
    [
        "--alpha 0",
        "--alpha -1",
        "--alpha nan",
        "--iterations 1.5",
        "--method x",
        "--degree 0",
        "--holdout 1",
        "--encoding hex",
    ],
)
def test_wrong_usage_exits_with_2(options, data, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(data), *options.split()])
    assert "must" in capsys.readouterr().err


def test_the_report_gives_the_verdict_and_its_fix_as_options(data, capsys):
    main([str(data), "--iterations", "5", "--epochs", "3", "--predict", str(data)])
    output = capsys.readouterr()
    assert "Stopped after 5 iterations" in output.out
    assert "Keep going: without --iterations" in output.out
    assert re.search(r"Predictions\nRow +This run +Exact +95% low", output.out)
    assert "--epochs has no effect" in output.err


def test_the_history_ends_at_theta_and_names_stay_text(data, result, tmp_path):
    data.write_text(as_csv(X, Y).replace("x1", "=1+1").replace("x2", "面积"), "utf-8")
    fit = result("--iterations", 9, "--history", tmp_path / "out.csv")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["iteration", "cost", "intercept", "'=1+1", "面积", "x3"]
    assert [row[0] for row in rows] == list(map(str, range(10)))
    assert list(map(float, rows[-1][1:])) == [fit["cost"], *fit["theta"]]


def test_the_history_never_overwrites_an_input(data, tmp_path):
    other = tmp_path / "other.csv"
    other.write_bytes(data.read_bytes())
    for path in (data, other):
        assert main([str(data), "--predict", str(other), "--history", str(path)]) == 1
        assert path.read_text() == as_csv(X, Y)


def test_the_command_never_imports_qt_and_survives_an_ascii_console(data):
    code = "import sys, core.cli; core.cli.main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    command = [
        sys.executable,
        "-X",
        "utf8=0",
        "-c",
        f"import sys; sys.stdout.reconfigure(encoding='ascii'); {code}",
        data,
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Converged" in done.stdout


def test_a_thinned_history_is_said_to_be_so_when_it_is_written(result, tmp_path, monkeypatch):
    monkeypatch.setattr("core.descent.history.BUDGET_BYTES", 48 * 100)
    options = "--method", "sgd", "--epochs", 50
    assert any("thinned" in note for note in result(*options, "--history", tmp_path / "h.csv")["notes"])
    assert not any("thinned" in note for note in result(*options)["notes"])


def test_help_lists_every_option(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    text = capsys.readouterr().out
    assert all(option.flag in text for option in OPTIONS.values())

"""Tables, equations and scripts, each read back."""

import ast
import contextlib
import csv
import io
import itertools
import os
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.cli import main
from core.exports import script
from core.exports.equation import as_latex, as_plain_text
from core.exports.tables import SHEETS, write_csv
from core.rules import RULES
from core.support.progress import Progress
from tests.support import AWKWARD, AWKWARD_NAMES, as_csv, fitted, least_squares, random_problem

X, Y = random_problem(0, rows=23)
PLAIN = as_csv(X, Y)
UNTIDY = (
    "Sales report\n\nday;city;price;units\n13.01.2024;Oslo;1.200,50 €;7\n14.01.2024;OSLO;900,00 €;9\n"
    "15.01.2024;Bergen;n/a;4\n16.01.2024;Bergen;1.010,25 €;5\n20.01.2024;Oslo;700,00 €;14\n"
    "25.01.2024;Moss;1.500,00 €;3\n28.01.2024;Moss;800,00 €;8\n30.01.2024;Bergen;650,00 €;11\nTotal;;;61\n"
).encode("cp1252")


def exported(subject, content, tmp_path, decimal_comma=False, **settings):
    study, run = fitted(content, **settings)
    write_csv(SHEETS[subject](study, run), tmp_path / "out.csv", [], Progress(), decimal_comma)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return run, list(csv.reader(file, delimiter=";" if decimal_comma else ","))


def test_the_history_reads_back_digit_for_digit(tmp_path):
    run, (header, *rows) = exported("history", PLAIN, tmp_path, iterations=9)
    assert header == ["iteration", "cost", "intercept", "x1", "x2", "x3"]
    values = np.array(rows, float)
    assert_array_equal(values[:, :2], run.history.buffer[:10, :2])
    assert_allclose(values[:, 1], np.square(values[:, 2:3] + values[:, 3:] @ X.T - Y).mean(axis=1) / 2)


def test_the_coefficients_with_decimal_commas(tmp_path):
    _, (header, *rows) = exported("coefficients", PLAIN, tmp_path, decimal_comma=True)
    exact = [row[header.index("theta_exact")] for row in rows]
    assert not any("." in cell for row in rows for cell in row)
    assert_allclose([float(cell.replace(",", ".")) for cell in exact], least_squares(X, Y))


def test_predictions_and_residuals_cover_fitted_and_held_out_rows(tmp_path):
    run, (header, *rows) = exported("residuals", PLAIN, tmp_path, iterations=3, holdout=0.3)
    columns = dict(zip(header, np.array(sorted(rows, key=lambda row: int(row[0])), float).T, strict=True))
    kept = columns["held_out"] == 0
    assert_array_equal(columns["line"], np.arange(2, 25))
    assert kept.sum() == 16
    for ending, theta in (("", run.theta()), ("_exact", least_squares(X[kept], Y[kept]))):
        assert_allclose(columns[f"predicted{ending}"], theta[0] + X @ theta[1:])
        assert_allclose(columns[f"residual{ending}"], Y - theta[0] - X @ theta[1:])


@pytest.mark.parametrize("subject", SHEETS)
def test_names_stay_text_in_a_spreadsheet(subject, tmp_path):
    _, rows = exported(subject, AWKWARD, tmp_path, features=(*AWKWARD_NAMES, "kind"))
    cells = list(itertools.chain(*rows))
    assert {f"'{name}" if name[0] in "=+-@" else name for name in AWKWARD_NAMES} <= set(cells)
    assert all(re.fullmatch(r"-[\d.e+-]+", cell) for cell in cells if cell.startswith(("=", "+", "-", "@")))


def test_the_equation_computes_the_fit_even_where_its_terms_cancel():
    years = np.arange(1990.0, 2020)
    y = np.sin(years / 9)
    _, run = fitted(as_csv(years, y), degree=3, method="normal")
    formula = as_plain_text(run).removeprefix("h(x) = ").replace("^", "**")
    assert_allclose(eval(formula, {"x1": years}), np.polynomial.Polynomial.fit(years, y, 3)(years), atol=1e-4)


def test_latex():
    _, run = fitted("a_b & 5%,y\n0,-2e-7\n1,2.9999998\n2,3.9999998\n", degree=2, method="normal")
    name = r"{\text{a}\_\text{b }\&\text{ 5}\%}"
    assert as_latex(run) == rf"h(x) = -2 \times 10^{{-7}} + 4 \cdot {name} - 1 \cdot {name}^{{2}}"
    latex = as_latex(fitted(AWKWARD, method="normal")[1])
    assert set(re.findall(r"\\[a-z]+", latex)) <= {
        r"\cdot",
        r"\times",
        r"\text",
        r"\backslash",
    }
    assert "\n" not in latex and r"R}\&\text{D" in latex


def printed_by_script(run, tmp_path):
    script.write_script(run, tmp_path / "fit.py", [])
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(tmp_path / "fit.py"))
    return ast.literal_eval(output.getvalue())


WAYS = [
    {"iterations": 40},
    {"iterations": 40, "alpha": 0.004, "cost": "sum", "ridge": 2.0, "start": "random", "scale": "range"},
    {"method": "sgd", "epochs": 3, "seed": 4},
    {
        "method": "sgd",
        "epochs": 3,
        "order": "file",
        "alpha": 0.004,
        "scale": "none",
        "ridge": 1.0,
        "holdout": 0.2,
    },
    {
        "method": "sgd",
        "epochs": 5,
        "batch_size": 5,
        "ridge": 3.0,
        "no_intercept": True,
        "scale": "standard-n",
    },
    {"method": "sgd", "epochs": 5, "batch_size": 7, "cost": "sum", "degree": 2},
]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("settings", WAYS, ids=str)
def test_the_script_repeats_descent(rule, settings, tmp_path):
    _, run = fitted(PLAIN, rule=rule, **settings)
    assert_allclose(printed_by_script(run, tmp_path), run.theta(), rtol=1e-8)


TABLES = {
    "untidy": (UNTIDY, {"features": ("day", "city", "price")}),
    "awkward names": (AWKWARD, {"features": (*AWKWARD_NAMES, "kind")}),
    "dependent": (as_csv(np.column_stack([X, X[:, 0] - 2 * X[:, 1], np.full(23, 0.1)]), Y), {}),
    "more terms than rows": (as_csv(X[:2], Y[:2]), {}),
    "one row": ("x,y\n2,3\n", {}),
    "powers of years": (as_csv(np.arange(2000, 2023), Y), {"degree": 2}),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "settings",
    [
        {"iterations": 30},
        {"method": "sgd", "epochs": 4},
        {"method": "normal"},
        {"method": "normal", "scale": "none", "no_intercept": True},
        {"method": "normal", "scale": "none", "ridge": 1e-3},
        {"method": "normal", "scale": "range", "ridge": 1e-6},
    ],
    ids=str,
)
def test_the_script_copes_with_any_table(table, settings, tmp_path):
    content, model = TABLES[table]
    _, run = fitted(content, **model, **settings)
    assert_allclose(printed_by_script(run, tmp_path), run.theta(), rtol=1e-6, atol=1e-9)


def test_a_run_that_was_cancelled_within_an_epoch_is_repeated_up_to_there(tmp_path):
    _, run = fitted(PLAIN, method="sgd", epochs=3)
    run.history.count = 31
    assert_allclose(printed_by_script(run, tmp_path), run.theta())


@pytest.mark.parametrize("method", ["batch", "sgd", "normal"])
def test_the_commands_script_runs_alone_with_many_rows_beside_it(method, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "_MOST_INLINE_VALUES", 10)
    (tmp_path / "d.csv").write_text(PLAIN)
    assert main([str(tmp_path / "d.csv"), "--method", method, "--script", str(tmp_path / "fit.py")]) == 0
    (tmp_path / "d.csv").unlink()
    output = subprocess.check_output([sys.executable, "-I", tmp_path / "fit.py"], text=True)
    assert_allclose(ast.literal_eval(output), fitted(PLAIN, method=method)[1].theta())


@pytest.mark.parametrize("flag", ["--history", "--coefficients", "--residuals", "--script", "--save"])
def test_nothing_is_written_over_the_data_and_a_failed_write_is_reported(flag, tmp_path, capsys):
    data, link, project = tmp_path / "d.csv", tmp_path / "link.csv", tmp_path / "p.thetascope"
    data.write_text(PLAIN)
    (link.symlink_to if os.name == "posix" else link.hardlink_to)(data)
    assert main([str(data), "--save", str(project)]) == 0
    for opened, written in (
        (data, data),
        (data, link),
        (project, data),
        (data, tmp_path / "no" / "x"),
        (data, tmp_path),
    ):
        assert main([str(opened), flag, str(written)]) == 1
        assert "Cannot write" in capsys.readouterr().err
    assert data.read_text() == PLAIN

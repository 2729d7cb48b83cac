"""Formulas, rows, weights and errors against statsmodels and the textbooks."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.stats.diagnostic import het_breuschpagan

from core.cli import main
from core.errors import InputError
from core.exports.script import write_script
from core.prediction import predict
from core.prediction.inputs import predict_file
from core.prediction.inverse import invert
from core.settings import Reading
from core.support.progress import Progress
from tests.support import as_csv, fitted, least_squares, random_problem, reference, source

TERMS = [
    *("a", "b", "np.log(c)", "np.sqrt(a)", "I(b**2)", "I(a/c)", "g", "C(k)", "a:b", "a:g", "b*g", "g:C(k)"),
    *("g*C(k)", "c:g:C(k)", "np.log(c):C(k)"),
]


def frame(seed, rows=300):
    rng = np.random.default_rng(seed)
    a, c, w = rng.uniform(0.5, 4, (3, rows))
    table = pd.DataFrame({"a": a, "b": rng.normal(size=rows), "c": c, "w": w})
    table = table.assign(g=rng.choice(["p", "q", "r"], rows), k=rng.choice([2, 7, 10], rows))
    table["firm"] = rng.integers(0, 60, rows)
    return table.assign(
        y=np.exp(0.3 * a - 0.2 * table.b + 0.2 * (table.g == "q") + 0.1 * a * rng.normal(size=rows))
    )


@pytest.mark.parametrize("index", range(19))
def test_the_textbook_tasks(index, capsys):
    folder = reference("textbook")
    task = json.loads((folder / "tasks.json").read_text())[index]
    assert main([str(folder / task["file"]), *task["options"], "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    found = (
        result
        | result["exact"]
        | result.get("test", {})
        | result.get("inverse", {})
        | result.get("predictions", {})
    )
    assert result["status"] == "converged"
    for name, wanted in task["want"].items():
        assert_allclose(np.sort(found[name], axis=None), np.sort(wanted, axis=None), rtol=1e-8, err_msg=name)


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas_weights_and_errors_agree_with_statsmodels(seed):
    rng, table = np.random.default_rng(seed), frame(seed)
    terms = rng.choice(TERMS, rng.integers(1, 5), replace=False)
    formula = f"{rng.choice(['y', 'np.log(y)'])} ~ {' + '.join(terms)}{rng.choice(['', '', ' - 1'])}"
    errors, is_weighted = ("classical", "hc1", "hc3", "cluster")[seed % 4], seed % 3 == 0
    settings = {"cluster": "firm"} if errors == "cluster" else {"errors": errors}
    study, _ = fitted(
        table.to_csv(index=False), formula=formula, method="normal", where="b > -1.5",
        weights="1/w" if is_weighted else None, **settings,
    )  # fmt: skip
    table = table[table.b > -1.5]
    model = smf.wls(formula, table, weights=1 / table.w if is_weighted else 1.0)
    options = {"cov_kwds": {"groups": table.firm}} if errors == "cluster" else {}
    theirs = model.fit(cov_type={"classical": "nonrobust"}.get(errors, errors), use_t=True, **options)
    ours, theta = study.statistics, study.objective.exact.theta
    mine, order = np.argsort(theta), np.argsort(theirs.params.to_numpy())
    for own, other in ((theta, theirs.params), (ours.std_err, theirs.bse), (ours.p_value, theirs.pvalues)):
        assert_allclose(own[mine], other.to_numpy()[order], rtol=1e-6, atol=1e-12, err_msg=formula)
    assert_allclose(
        [ours.r_squared, ours.aic, ours.residual_sd], [theirs.rsquared, theirs.aic, theirs.scale**0.5]
    )
    if "- 1" not in formula:
        assert_allclose([ours.f, ours.f_p_value], [theirs.fvalue, theirs.f_pvalue], rtol=1e-5, atol=1e-100)
        expected = het_breuschpagan(theirs.wresid, model.exog)[1]
        assert study.examine().influence.breusch_pagan_p == pytest.approx(expected, rel=1e-6)
    band = predict(study.objective, study.problem.rows.inputs, None, ours.covariance, as_fitted=True)
    errors_of_mean = (band.mean_high - band.value) / ours.covariance.multiplier
    assert_allclose(errors_of_mean, theirs.get_prediction().se_mean, rtol=1e-6)


@pytest.mark.parametrize("errors", ["classical", "hc3"])
def test_joint_tests_agree_with_statsmodels(errors):
    table = frame(1)
    study, _ = fitted(
        table.to_csv(index=False), formula="y ~ a + b^2 + g + C(k)", errors=errors, tests=("k", "I(b**2)")
    )
    theirs = smf.ols("y ~ g + C(k) + I(b**2) + a", table).fit(
        cov_type=errors.replace("classical", "nonrobust")
    )
    expected = [theirs.f_test(np.eye(7)[rows]).fvalue for rows in ([3, 4, 5], [1, 2], [3, 4])]
    assert_allclose([test.f for test in (study.statistics.test, *study.statistics.category_tests)], expected)


@pytest.mark.parametrize("name", ["Filip", "Pontius", "Wampler1", "Wampler5"])
def test_powers_in_a_formula_keep_the_digits_of_a_degree(name):
    path, degree = reference(f"nist/{name}.csv"), {"Filip": 10, "Pontius": 2}.get(name, 5)
    powers = [f"x^{k}" if k % 2 else f"I(x**{k})" for k in range(1, degree + 1)]
    by_formula, by_degree = (
        fitted(path, method="normal", **settings)[0]
        for settings in ({"formula": f"y ~ {' + '.join(powers)}"}, {"target": "y", "degree": degree})
    )
    assert by_formula.objective.exact.theta.tolist() == by_degree.objective.exact.theta.tolist()
    assert by_formula.statistics.std_err.tolist() == by_degree.statistics.std_err.tolist()


def test_products_are_scikit_learns_and_leave_two_values_alone():
    x, y = random_problem(0, 200)
    study, _ = fitted(as_csv(x, y), degree=3, products=True, method="normal")
    expected = least_squares(PolynomialFeatures(3, include_bias=False).fit_transform(x), y)
    assert_allclose(study.objective.exact.theta, expected, atol=1e-9)
    x[:, 0] = x[:, 0] > 0
    names = fitted(as_csv(x[:, :2], y), degree=2, products=True)[0].problem.design.names
    assert names == ["intercept", "x1", "x2", "x1:x2", "x2^2"]


@pytest.mark.parametrize(
    "solver",
    [
        {"method": "normal"},
        {"method": "normal", "degree": 7},
        {"iterations": 40, "ridge": 3.0},
        {"method": "sgd", "epochs": 2},
        {"method": "sgd", "epochs": 3, "batch_size": 7, "rule": "momentum"},
    ],
)
def test_the_script_repeats_a_weighted_formula(solver, tmp_path):
    _, run = fitted(frame(2).to_csv(index=False), formula="log(y) ~ a*g + sqrt(c)", weights="w^2", **solver)
    write_script(run, tmp_path / "fit.py", [])
    printed = json.loads(subprocess.check_output([sys.executable, tmp_path / "fit.py"]))
    assert_allclose(printed, run.theta(), rtol=1e-3 if "degree" in solver else 1e-9)


@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_descent_finds_the_weighted_answer(method):
    x, y = random_problem(3, 60, 1)
    times = np.random.default_rng(0).integers(1, 5, 60)
    _, run = fitted(as_csv(np.column_stack([x, times]), y), weights="x2", method=method)
    assert run.verdict.status == "converged"
    assert_allclose(run.theta(), least_squares(np.repeat(x, times), np.repeat(y, times)), atol=3e-3 * y.std())


def test_rows_are_left_out_with_their_reasons():
    study, _ = fitted(
        "x,w,y\n1,1,2\n0,1,3\n2,0,4\n3,1,-1\n4,1,8\n9,1,9\n5,2,7\n",
        formula="log(y) ~ log(x)",
        weights="w",
        where="x < 9",
    )
    assert study.notes()[:4] == [
        "The filter x < 9 leaves out 1 row: line 7.",
        "Left out 1 row in which log(y) does not exist: line 5.",
        "Left out 1 row in which log(x) does not exist: line 3.",
        "Left out 1 row in which the weight w is 0: line 4.",
    ]
    for settings in ({"weights": "y"}, {"sigma": "w"}):
        with pytest.raises(InputError, match=r"negative|above 0"):
            fitted("x,w,y\n1,1,2\n2,0,4\n3,1,-1\n", formula="y ~ x", **settings)


def test_the_column_of_error_bars_is_not_the_default_target():
    assert fitted("x,y,sd\n1,2,.1\n2,4,.2\n3,7,.4\n", sigma="sd")[0].selection.formula == "y ~ x"


def test_gaps_are_filled_from_the_training_rows_in_the_fit_and_in_predictions():
    table = frame(4).assign(a=lambda t: t.a.where(t.b < 1), g=lambda t: t.g.where(t.c < 3.5))
    study, _ = fitted(
        table.to_csv(index=False, na_rep="NA"), formula="log(y) ~ log(a) + g", gaps="fill", holdout=0.3
    )
    training = table.iloc[study.problem.rows.index]
    filling = {"a": training.a.median(), "g": "z"}
    theirs = smf.ols("np.log(y) ~ np.log(a) + g", training.fillna(filling)).fit()
    _, ours = predict_file(study.objective, source("a,g\n,p\n2,NA\n3,new\n-1,p\n"), Reading(), Progress())
    commonest = table.g.mode()[0]
    rows = pd.DataFrame({"a": [filling["a"], 2, 3], "g": ["p", "z", commonest]})
    expected = np.exp(theirs.get_prediction(rows).summary_frame())
    for own, name in zip(
        ours.ends, ("obs_ci_lower", "obs_ci_upper", "mean_ci_lower", "mean_ci_upper"), strict=True
    ):
        assert_allclose(own, [*expected[name], np.nan])
    assert "In 1 row, a log, a root or a ratio does not exist." in map(str, ours.notes)


@pytest.mark.parametrize("target", ["log(y + 1)", "sqrt(y)", "1 / y", "(3 - y / 2)^3", "-log10(y)"])
def test_predictions_and_their_inverse_are_in_the_targets_own_units(target):
    x = np.linspace(1, 2, 8)
    functions = {"log": np.log, "sqrt": np.sqrt, "log10": np.log10, "y": x + 3}
    study, _ = fitted(as_csv(eval(target.replace("^", "**"), functions), x + 3), formula=f"{target} ~ x1")
    inputs = study.problem.rows.inputs
    assert_allclose(predict(study.objective, inputs).value, x + 3)
    assert invert(study.objective, x[2] + 3, study.statistics.covariance).x == pytest.approx(inputs[0][2])


def test_a_curve_that_gives_a_y_twice_is_not_read_backwards():
    x = np.linspace(-2, 2, 9)
    study, _ = fitted(as_csv(x, x**2), degree=2)
    with pytest.raises(InputError, match="more than one “x1”: −1 and 1"):
        invert(study.objective, 1, study.statistics.covariance)
    with pytest.raises(InputError, match="never gives"):
        invert(study.objective, -1, study.statistics.covariance)


def test_a_new_reading_has_the_error_bar_of_those_like_it():
    x = np.arange(1.0, 9)
    study, _ = fitted(as_csv(np.column_stack([x, x / 10]), 2 * x), formula="y ~ x1", sigma="x2")
    ends = predict(study.objective, [np.array([2.0, 7.0])], None, study.statistics.covariance)
    noise = np.sqrt((ends.high - ends.value) ** 2 - (ends.mean_high - ends.value) ** 2) / 1.959964
    assert_allclose(noise, [0.2, 0.7], rtol=1e-6)

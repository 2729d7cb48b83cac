"""The exact answer on awkward problems."""

import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.errors import InputError
from core.project import Project
from core.study import fit
from core.support.double_double import DoubleDouble
from tests.support import as_csv, fitted, least_squares, random_problem, source, textbook_design

METHODS = ["batch", "sgd", "normal"]


def predictions(x, theta):
    return theta[0] + x @ theta[1:]


@pytest.mark.parametrize("rows", [50, 40_000])
@pytest.mark.parametrize("method", ["batch", "normal"])
@pytest.mark.parametrize(("factor", "offset"), [(1, 1e12), (2.0**-10, 1e9), (1e-9, 0), (1e40, 0)])
def test_units_never_change_the_fit(factor, offset, method, rows):
    x, y = random_problem(0, rows, noise=rows**0.5)
    x[:, 0] = np.round(x[:, 0] * 100)  # so that adding the offset rounds nothing
    plain = fitted(as_csv(x, y))[0]
    study, run = fitted(as_csv(x * [factor, 1, 1] + [offset, 0, 0], y), method=method)
    assert run.verdict.status == "converged"
    assert_allclose(
        run.theta()[1:] * [factor, 1, 1],
        plain.objective.exact.theta[1:],
        rtol=1e-4 if method == "batch" else 1e-10,
    )
    assert_allclose(study.statistics.p_value[1:], plain.statistics.p_value[1:], rtol=1e-8)


def test_a_target_with_a_large_mean_still_converges():
    x, y = random_problem(1)
    _, run = fitted(as_csv(x, y + 1e10))
    assert run.verdict.status == "converged"
    assert_allclose(run.theta()[1:], least_squares(x, y)[1:], atol=1e-5)
    assert run.history.costs.min() > 0


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("method", METHODS)
def test_any_point_of_a_valley_is_convergence(method, scale):
    x, y = random_problem(2)
    dependent = np.column_stack([x, [float(f"{value:.15g}") for value in 1.8 * x[:, 0] - x[:, 1] + 3.2]])
    study, run = fitted(as_csv(dependent, y), method=method, scale=scale, start="random")
    assert run.verdict.status == "converged"
    assert_allclose(
        predictions(dependent, run.theta()),
        predictions(x, least_squares(x, y)),
        atol=0.03 if method == "sgd" else 1e-6,
    )
    assert "“x1”, “x2” and “x4” are linearly dependent" in study.notes()[0]
    assert np.isnan(study.statistics.std_err).tolist() == [True, True, True, False, True]
    assert study.statistics.std_err[3] == pytest.approx(fitted(as_csv(x, y))[0].statistics.std_err[3])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [0, 0.1, 1e9])
def test_a_constant_column_is_named_and_changes_nothing(method, value):
    x, y = random_problem(3)
    study, run = fitted(as_csv(np.column_stack([x, np.full(40, value)]), y), method=method)
    assert run.verdict.status == "converged"
    assert_allclose(study.objective.exact.theta, [*least_squares(x, y), 0], atol=1e-12)
    assert "“x4” is constant" in study.notes()[0]
    assert np.isnan(study.statistics.p_value).tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [1, 2, 5, 9])
def test_no_more_rows_than_parameters_are_interpolated(rows, method):
    x, y = random_problem(4, rows, features=8)
    study, run = fitted(as_csv(x, y), method=method)
    assert run.verdict.status == "converged"
    assert_allclose(predictions(x, study.objective.exact.theta), y, atol=1e-10)
    assert np.isnan([*study.statistics.std_err, study.statistics.residual_sd, study.statistics.aic]).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("level", [0, 7.3])
def test_a_constant_target_has_no_r_squared(level, method):
    study, run = fitted(as_csv(random_problem(5)[0], np.full(40, level)), method=method)
    assert run.verdict.status == "converged"
    assert_allclose(run.theta(), [level, 0, 0, 0], atol=1e-4)
    assert np.isnan(study.statistics.r_squared)
    assert "constant" in study.notes()[0]


@pytest.mark.parametrize("method", METHODS)
def test_a_perfect_fit_has_no_p_values(method):
    study, run = fitted("x,y\n0.1,0.5\n0.2,0.7\n0.4,1.1\n0.7,1.7\n", method=method)
    assert run.verdict.status == "converged"
    assert_allclose(study.objective.exact.theta, [0.3, 2], rtol=1e-14)
    assert (study.statistics.r_squared, study.objective.minimum) == (1, 0)
    assert np.isnan(study.statistics.p_value).all()


@pytest.mark.parametrize("method", METHODS)
def test_nothing_to_fit_without_an_intercept(method):
    study, run = fitted("x,y\n0,1\n0,2\n0,4\n", method=method, no_intercept=True)
    assert (run.verdict.status, run.theta().tolist(), study.objective.minimum) == ("converged", [0], 3.5)


@pytest.mark.parametrize(("factor", "size"), [(1e200, "large"), (1e-200, "small")])
def test_values_that_cannot_be_squared_are_refused_by_name(factor, size):
    x, y = random_problem(6)
    with pytest.raises(InputError, match=f"“x2” are too {size}"):
        fitted(as_csv(x * [1, factor, 1], y))


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("x,y\n1,3\n2,5\n3,7\n", {}),
        ("x,y\n1,3\n2,5\n", {}),
        ("x,y\n1,3\n2,5\n3,8\n", {"no_intercept": True}),
        ("x,y\n1,3\n2,5\n3,8\n", {"ridge": 1.0}),
        ("a,b,c,y\n1,2,5,3\n2,4,5,5\n3,6,5,8\n", {}),
    ],
)
def test_beside_a_diverged_run_each_note_says_that_it_is_about_the_exact_fit(data, settings):
    study, run = fitted(data, alpha=50.0, **settings)
    assert run.verdict.status == "diverged"
    assert study.notes() and all("exact" in note for note in study.notes())


def test_wide_arithmetic_keeps_thirty_digits():
    a, b = np.random.default_rng(0).uniform(1, 2, (2, 37))
    result = (DoubleDouble.of(a) * DoubleDouble.of(b) * DoubleDouble.of(a)).total()
    exact = sum(Fraction(p) ** 2 * Fraction(q) for p, q in zip(a, b, strict=True))
    assert abs((Fraction(float(result.high)) + Fraction(float(result.low))) / exact - 1) < 1e-30


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_under_ridge_a_constant_column_is_no_valley(scale):
    x, y = random_problem(7)
    data = as_csv(np.column_stack([x, np.full(40, 5)]), y)
    study, run = fitted(data, ridge=1.0, scale=scale, start="random")
    assert run.verdict.status == "converged"
    assert_allclose(run.theta(), study.objective.exact.theta, atol=1e-6)


def test_a_polynomial_in_years_is_right_or_refused():
    years = np.arange(1990.0, 2025)
    y = np.sin(years / 4)
    with pytest.raises(InputError, match=r"powers of “x1” differ by less.*I\(x1 - 2007\)") as refusal:
        fitted(as_csv(years, y), degree=7)
    degree = refusal.value.fixes[0].changes["degree"]
    study, _ = fitted(as_csv(years, y), degree=degree, method="normal")
    assert degree == 5
    assert study.objective.exact.squares == pytest.approx(
        np.polyfit(years - 2007, y, degree, full=True)[1][0]
    )


def test_more_powers_than_distinct_values_are_merely_dependent():
    study, _ = fitted("x,y\n0,1\n1,3\n0,2\n1,5\n", degree=3)
    assert study.objective.exact.squares == pytest.approx(2.5)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("rows", [2000, 30_000])
@pytest.mark.parametrize("ones", [1, 2, 3])
@pytest.mark.parametrize("degree", [2, 3])
def test_the_powers_of_a_rare_indicator_are_dependent_however_many_the_rows(degree, ones, rows, intercept):
    x = (np.arange(rows) < ones) * 1.0
    y = 5 + 2 * x + np.random.default_rng(ones).normal(size=rows)
    formula = "y ~ x1 + x1^2" + " + x1^3" * (degree == 3)
    study, _ = fitted(as_csv(x, y), formula=formula, method="normal", no_intercept=not intercept)
    effect = y[:ones].mean() - (y[ones:].mean() if intercept else 0)
    assert_allclose(study.objective.exact.theta[-degree:], effect / degree, rtol=1e-9)


@pytest.mark.parametrize("likeness", [0, 30, 1e5])
def test_the_curvatures_of_a_wide_table_are_those_of_its_singular_values(likeness):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(400, 120)), rng.normal(size=400)
    x[:, 0] += likeness * x[:, 1]
    objective = fitted(as_csv(x, y), method="normal")[0].objective
    assert_allclose(
        objective.curvatures, np.linalg.svd(textbook_design(x), compute_uv=False) ** 2 / 400, 1e-8
    )
    assert_allclose(objective.exact.theta, least_squares(x, y), atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_run_that_is_written_down_is_the_one_that_is_stepped(seed):
    project = Project(source(as_csv(*random_problem(seed, features=1 + seed))))
    written, stepped = (fit(project, every_step)[1] for every_step in (False, True))
    assert written.verdict.status == stepped.verdict.status == "converged"
    assert written.history.last_iteration == stepped.history.last_iteration
    assert written.history.last_iteration == written.plan.batch_steps_from(
        written.plan.start, written.plan.alpha
    )
    assert_allclose(written.history.thetas, stepped.history.thetas, atol=1e-12)
    assert_allclose(written.history.costs, stepped.history.costs, 1e-12)


def test_the_centre_that_is_advised_for_powers_gives_the_whole_fit():
    t = 1712345600 + np.arange(50.0)
    y = np.sin((t - t[0]) / 8)
    with pytest.raises(InputError) as refusal:
        fitted(as_csv(t, y), degree=6, method="normal")
    centred = re.search(r"I\(.*\)", str(refusal.value))[0]
    study, _ = fitted(as_csv(t, y), formula=f"y ~ {centred}", degree=6, method="normal")
    assert study.objective.exact.squares == pytest.approx(np.polyfit(t - t.mean(), y, 6, full=True)[1][0])
    with pytest.raises(InputError, match="Past degree"):
        fitted(as_csv(t, y), formula="y ~ I(x1 - 1712000000)", degree=6, method="normal")

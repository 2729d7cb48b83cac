"""Statistics, intervals and the model's options against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import Ridge

from core.errors import InputError
from core.exports.tabulation import summary_rows
from core.inference.influence import measure_influence
from core.prediction import predict
from core.prediction.inputs import example_inputs, predict_file, typed_inputs
from core.settings import Reading
from core.study import Study, revise
from core.support.progress import Progress
from core.table import Edit
from core.table.editing import with_edits
from tests.support import as_csv, fitted, random_problem, source, textbook_design

CITIES = "size,city,price\n1,Oslo,5\n2,Rome,9\n3,NA,4\n4,Oslo,9\n5,Rome,12\n6,NA,8\n7,Oslo,13\n8,Rome,14\n"


@pytest.fixture(params=[(seed, intercept) for seed in range(8) for intercept in (True, False)])
def pair(request):
    seed, intercept = request.param
    x, y = random_problem(seed, rows=[15, 80, 400, 30_000][seed % 4], features=1 + seed % 5, noise=3)
    study, _ = fitted(as_csv(x, y), method="normal", no_intercept=not intercept)
    return study, sm.OLS(y, textbook_design(x, "none", intercept)).fit()


def test_statistics_agree_with_statsmodels(pair):
    study, theirs = pair
    ours = study.statistics
    for mine, other in [
        (study.objective.exact.theta, theirs.params),
        (ours.std_err, theirs.bse),
        (ours.t, theirs.tvalues),
        (ours.p_value, theirs.pvalues),
        (np.column_stack([ours.low, ours.high]), theirs.conf_int()),
        ([ours.r_squared, ours.adjusted_r_squared], [theirs.rsquared, theirs.rsquared_adj]),
        ([ours.residual_sd**2, ours.f, ours.f_p_value], [theirs.scale, theirs.fvalue, theirs.f_pvalue]),
        ([ours.aic, ours.bic], [theirs.aic, theirs.bic]),
    ]:
        assert_allclose(mine, other, rtol=1e-8, atol=1e-300)


def test_inflation_follows_from_regressing_each_term_on_the_others(pair):
    study, theirs = pair
    design = theirs.model.exog
    for j in range(theirs.k_constant, design.shape[1]):
        others = np.delete(design, j, axis=1)
        expected = 1 / (1 - sm.OLS(design[:, j], others).fit().rsquared) if others.size else 1
        assert study.statistics.inflation[j] == pytest.approx(expected)


def test_intervals_agree_with_statsmodels(pair):
    study, theirs = pair
    new = np.random.default_rng(0).normal(size=(6, len(study.problem.design.features))) * 4
    ours = predict(study.objective, list(new.T))
    frame = theirs.get_prediction(textbook_design(new, "none", theirs.k_constant)).summary_frame()
    assert_allclose(ours.value, frame["mean"], rtol=1e-9)
    assert_allclose(ours.mean_low, frame["mean_ci_lower"], rtol=1e-9)
    assert_allclose(ours.value + ours.margin, frame["obs_ci_upper"], rtol=1e-9)
    x = theirs.model.exog[:, theirs.k_constant :]
    assert_array_equal(ours.extrapolated, ((new < x.min(0)) | (new > x.max(0))).any(axis=1))


def test_influence_agrees_with_statsmodels(pair):
    study, theirs = pair
    ours, influence = measure_influence(study.objective, Progress()), theirs.get_influence()
    cooks = influence.cooks_distance[0]
    assert_array_equal(ours.rows, np.argsort(-cooks)[:10])
    assert_allclose(ours.cooks_distance, cooks[ours.rows], rtol=1e-8)
    assert_allclose(ours.leverage, influence.hat_matrix_diag[ours.rows], rtol=1e-8)
    plot = sm.ProbPlot(influence.resid_studentized_internal, stats.norm)
    assert_allclose(
        np.interp(ours.quantiles[0], plot.theoretical_quantiles, plot.sample_quantiles),
        ours.quantiles[1],
        atol=1e-8,
    )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", ["none", "standard", "range"])
@pytest.mark.parametrize(("method", "tolerance"), [("normal", 1e-11), ("batch", 1e-6), ("sgd", 0.05)])
@pytest.mark.parametrize(("seed", "rows", "ridge"), [(0, 40, 0.5), (1, 40, 300.0), (2, 3, 2.0)])
def test_ridge_agrees_with_scikit_learn(seed, rows, ridge, method, tolerance, scale, intercept):
    x, y = random_problem(seed, rows, features=4)
    study, run = fitted(as_csv(x, y), method=method, ridge=ridge, scale=scale, no_intercept=not intercept)
    scaled = textbook_design(x, scale, intercept)[:, int(intercept) :]
    theirs = Ridge(ridge, fit_intercept=intercept).fit(scaled, y)
    assert_allclose(run.history.thetas[-1], [theirs.intercept_] * intercept + [*theirs.coef_], atol=tolerance)
    assert study.statistics.r_squared == pytest.approx(
        1 - np.sum((y - theirs.predict(scaled)) ** 2) / np.sum((y - y.mean() * intercept) ** 2)
    )
    assert np.isnan(study.statistics.p_value).all()
    assert any("do not apply" in note for note in study.notes())


@pytest.mark.parametrize("method", ["batch", "normal"])
def test_a_polynomial_is_numpys(method):
    x, y = random_problem(3, features=1)
    study, run = fitted(as_csv(x, y), degree=3, method=method)
    assert study.problem.design.names == ["intercept", "x1", "x1^2", "x1^3"]
    assert_allclose(run.theta(), np.polynomial.polynomial.polyfit(x[:, 0], y, 3), atol=1e-6)


def test_text_becomes_indicators_with_a_named_baseline():
    study, run = fitted(CITIES, features=("size", "city"), method="normal")
    assert study.problem.design.names == ["intercept", "size", "city=Oslo", "city=Rome"]
    assert "baseline “NA”" in study.notes()[0]
    row = np.arange(8)
    design = np.column_stack([np.ones(8), row + 1, row % 3 == 0, row % 3 == 1])
    assert_allclose(run.theta(), np.linalg.lstsq(design, [5, 9, 4, 9, 12, 8, 13, 14])[0])


def test_without_an_intercept_every_level_has_a_term_and_r_squared_is_centred():
    study, run = fitted(CITIES, features=("city",), method="normal", no_intercept=True)
    assert_allclose(run.theta(), [6, 9, 35 / 3])
    assert study.statistics.centred and not any("uncentred" in note for note in study.notes())


def columns_without_an_intercept(kind, rows):
    rng = np.random.default_rng(rows)
    x, levels = rng.normal(3, 2, (rows, 2)), np.eye(3)[np.arange(rows) % 3]
    shares = [[float(f"{share:.15g}") for share in row] for row in rng.dirichlet([2, 3, 4], rows)]
    others = {
        "levels": levels,
        "constant": np.full(rows, 2.5),
        "shares": shares,
        "offset copy": 7 - 2 * x[:, 0],
        "all but one level": levels[:, 1:],
        "nearly constant": 1 + 1e-4 * rng.normal(size=rows),
    }
    return np.column_stack([x, others[kind]]), 50 + x @ [1, -2] + levels[:, 0] + rng.normal(size=rows)


@pytest.mark.parametrize("rows", [12, 9_000])
@pytest.mark.parametrize(
    "kind", ["levels", "constant", "shares", "offset copy", "all but one level", "nearly constant"]
)
def test_an_implicit_constant_is_found_as_statsmodels_finds_it(kind, rows):
    x, y = columns_without_an_intercept(kind, rows)
    study, _ = fitted(as_csv(x, y), method="normal", no_intercept=True)
    ours, theirs = study.statistics, sm.OLS(y, x).fit()
    assert ours.centred == bool(theirs.k_constant) == (kind not in ("all but one level", "nearly constant"))
    assert_allclose(
        [ours.r_squared, ours.adjusted_r_squared, ours.f, ours.f_p_value, ours.aic],
        [theirs.rsquared, theirs.rsquared_adj, theirs.fvalue, theirs.f_pvalue, theirs.aic],
        rtol=1e-6,
        atol=1e-300,
    )
    unexplained = [1 - sm.OLS(x[:, j], np.delete(x, j, axis=1)).fit().rsquared for j in range(x.shape[1])]
    assert_allclose(ours.inflation, 1 / np.array(unexplained), rtol=1e-6)
    assert ("uncentred" in summary_rows(study)[0][0]) != ours.centred
    assert any("uncentred" in note for note in study.notes()) != ours.centred


@pytest.mark.parametrize("ridge", [0.0, 1e-9])
def test_with_a_category_leaving_out_the_intercept_changes_no_summary(ridge):
    with_it, without = (
        fitted(CITIES, features=("size", "city"), method="normal", ridge=ridge, no_intercept=off)[
            0
        ].statistics
        for off in (False, True)
    )
    for name in ("r_squared", "adjusted_r_squared", "f", "f_p_value", "centred"):
        assert getattr(without, name) == pytest.approx(getattr(with_it, name), nan_ok=True)


def test_a_constant_column_alone_explains_nothing():
    statistics = fitted("c,y\n2,1\n2,2\n2,6\n", no_intercept=True)[0].statistics
    assert statistics.r_squared == pytest.approx(0) and np.isnan(statistics.f)


@pytest.mark.parametrize("spelling", ["OSLO", "oslo", "Oslo.", "Ｏｓｌｏ"])
def test_one_category_spelt_two_ways_is_one_unless_labels_are_exact(spelling):
    data = CITIES.replace("Oslo", spelling, 1)
    study, run = fitted(data, features=("city",))
    assert_allclose(run.theta(), fitted(CITIES, features=("city",))[1].theta())
    assert "count as one" in study.notes()[0]
    assert fitted(data, features=("city",), exact_labels=True)[0].problem.parameter_count == 4


def test_genotypes_keep_their_case():
    study, _ = fitted("g,y\nAA,1\nAa,2\naa,4\nAa,3\n", features=("g",))
    assert study.problem.design.features[0].levels == ("AA", "Aa", "aa")


def test_thousands_of_levels_are_refused():
    with pytest.raises(InputError, match="“id” has 3,000 different values"):
        fitted("id,y\n" + "".join(f"k{n},{n}\n" for n in range(3000)), features=("id",))


def test_held_out_rows_touch_neither_the_fit_nor_the_scaling():
    x, y = random_problem(5, rows=50)
    study, run = fitted(as_csv(x, y), holdout=0.2, seed=3, alpha=0.1, iterations=20)
    train, held = study.problem.rows.index, study.problem.held_rows.index
    assert sorted([*train, *held]) == list(range(50)) and len(held) == 10
    _, alone = fitted(as_csv(x[train], y[train]), alpha=0.1, iterations=20)
    assert_allclose(run.history.thetas, alone.history.thetas, atol=1e-13)
    errors = run.theta()[0] + x[held] @ run.theta()[1:] - y[held]
    assert study.objective.holdout_costs(run.history.thetas[-1]) == pytest.approx(np.mean(errors**2) / 2)
    again, other = (
        fitted(as_csv(x, y), holdout=0.2, seed=seed)[0].problem.held_rows.index for seed in (3, 4)
    )
    assert again.tolist() == held.tolist() != other.tolist()


def test_another_file_is_matched_by_name_and_unusable_rows_get_no_prediction():
    study, run = fitted(CITIES, features=("size", "city"), method="normal")
    other = source("city;note;size\nRome;a;2,5\nParis;b;2\nOslo;c;\nOSLO;d;99\n")
    _, prediction = predict_file(study.objective, other, Reading(), Progress())
    theta = run.theta()
    assert_allclose(
        prediction.value, [theta @ [1, 2.5, 0, 1], theta @ [1, 2, 1, 0], np.nan, theta @ [1, 99, 1, 0]]
    )
    assert prediction.extrapolated.tolist() == [False, True, False, True]
    with pytest.raises(InputError, match="no column “city”"):
        predict_file(study.objective, source("size\n1\n2\n"), Reading(), Progress())


def test_a_file_of_one_column_can_be_predicted_for():
    study, _ = fitted("living area,y\n1,3\n2,5\n3,7\n")
    assert_allclose(
        predict_file(study.objective, source("living area\n4\n5.5\n"), Reading(), Progress())[1].value,
        [9, 12],
    )


def test_typed_values_are_read_like_cells():
    study, _ = fitted(
        "day,at,n,y\n2024-01-01,10:30,1.5,3\n2024-01-05,11:00,2,5\n", features=("day", "at", "n")
    )
    objective = study.objective
    assert example_inputs(objective) == ["2024-01-01", "10:30", "1.5"]
    assert np.ravel(
        typed_inputs(objective, ["3 Jan 2024", "1:15 pm", "2,5"], Reading(), Progress())
    ).tolist() == [
        19725,
        13.25,
        2.5,
    ]
    for texts, cause in [
        (["2024-01-01", "10:30", "1,650"], "no thousands mark"),
        (["7", "10:30", "1"], "must be a date"),
    ]:
        with pytest.raises(InputError, match=cause):
            typed_inputs(objective, texts, Reading(), Progress())


def test_a_point_off_the_plane_of_dependent_columns_has_no_interval():
    study, _ = fitted("a,b,y\n1,2,1\n2,4,3\n3,6,2\n4,8,5\n")
    prediction = predict(study.objective, [np.array([2.5, 2.5]), np.array([5.0, 3.0])])
    assert np.isnan(prediction.margin).tolist() == prediction.extrapolated.tolist() == [False, True]


def test_editing_a_point_leaves_the_same_rows_held_out():
    study, _ = fitted(as_csv(*random_problem(5, features=1)), holdout=0.3)
    table = with_edits(
        study.table, (Edit(study.table.rows, {"x1": 1.0, "y": 2.0}), Edit(0, {"y": 3.0})), Progress()
    )
    edited = revise(Study(study.settings, table), study.settings)
    assert_array_equal(edited.problem.held_rows.index, study.problem.held_rows.index)


def test_rows_shared_among_threads_give_the_same_errors_and_influence(monkeypatch):
    monkeypatch.setattr("core.support.parallel._LEAST_WORK", 100)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    x, y = random_problem(3, rows=401, features=3)
    study, _ = fitted(as_csv(x, y), method="normal", errors="hc3")
    design = textbook_design(x, "none")
    theirs, influence = sm.OLS(y, design).fit(), study.examine().influence
    assert_allclose(study.statistics.std_err, theirs.HC3_se)
    assert_allclose(influence.all_studentised, theirs.get_influence().resid_studentized_internal)
    assert influence.breusch_pagan_p == pytest.approx(sm.stats.het_breuschpagan(theirs.resid, design)[1])

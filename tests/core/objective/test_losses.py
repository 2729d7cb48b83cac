"""Huber, Tukey, lasso, logistic regression and Newton's method against independent answers."""

import json
import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, huber
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.cli import main
from core.descent import steps
from core.errors import InputError
from core.exports.equation import as_plain_text
from core.exports.script import write_script
from core.exports.tabulation import coefficient_row
from core.losses import LOSSES
from core.prediction import predict
from core.project import Project
from core.rules import RULES
from core.study import load
from core.support import parallel
from core.support.progress import Progress
from core.teaching.checking import diagnose
from core.teaching.checking.pasted import typed_attempts
from core.teaching.explanation import Symbols, explain
from core.teaching.shrinkage import shrinkage
from tests.support import (
    ROOT,
    as_csv,
    fitted,
    least_squares,
    random_problem,
    reference,
    source,
    textbook_design,
)

POSTAGE = ROOT / "resources" / "samples" / "postage.csv"
COSTS = [
    {"loss": "huber"},
    {"loss": "tukey"},
    {"loss": "logistic"},
    {"lasso": 30.0},
    {"loss": "logistic", "lasso": 9.0},
]
VALUES = {
    "squares": lambda z, y, delta: (z - y) ** 2 / 2,
    "huber": lambda z, y, delta: huber(delta, z - y),
    "tukey": lambda z, y, delta: delta**2 / 6 * (1 - np.clip(1 - ((z - y) / delta) ** 2, 0, None) ** 3),
    "logistic": lambda z, y, delta: np.logaddexp(0, z) - y * z,
}


def problem(seed, loss="squares", rows=120, features=3):
    x, y = random_problem(seed, rows, features)
    rng = np.random.default_rng(seed)
    if loss == "logistic":
        return x, 1.0 * (1.5 * (y - y.mean()) / y.std() > rng.logistic(size=rows))
    return x, y + (loss != "squares") * 30 * (np.arange(rows) % 11 == 0)


def textbook_cost(design, y, objective, weights=1.0):
    def cost(theta):
        losses = weights * VALUES[objective.options.loss](design @ theta, y, objective.delta)
        return (
            losses.sum()
            + (objective.ridge * theta[1:] @ theta[1:] + objective.lasso * abs(theta[1:]).sum()) / 2
        ) / len(y)

    return cost


@pytest.mark.parametrize("name", LOSSES)
def test_derivatives_are_finite_differences_and_majorisers_lie_above(name):
    loss, z, y = LOSSES[name], np.linspace(-5.01, 6, 400), 1.0
    assert_allclose(loss.value(z, y, 2.0), VALUES[name](z, y, 2.0), atol=1e-14)
    for function, slope in ((loss.value, loss.derivative), (loss.derivative, loss.curvature)):
        assert_allclose(
            (function(z + 1e-6, y, 2.0) - function(z - 1e-6, y, 2.0)) / 2e-6, slope(z, y, 2.0), atol=1e-6
        )
    away = z[:, None] - z
    above = (
        loss.value(z, y, 2.0) + loss.derivative(z, y, 2.0) * away + loss.majoriser(z, y, 2.0) * away**2 / 2
    )
    assert (above >= loss.value(z[:, None], y, 2.0) - 1e-12).all()
    assert loss.curvature(z, y, 2.0).max() == pytest.approx(loss.curvature_bound, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loss", ["huber", "tukey", "logistic"])
def test_the_gradient_and_the_minimum_are_scipys(loss, seed):
    (x, y), weights = problem(seed, loss), np.random.default_rng(seed).uniform(0.5, 2, 120) ** (seed % 2)
    scale = ("none", "min-max", "standard", "range")[seed]
    study, _ = fitted(
        as_csv(np.column_stack([x, weights]), y),
        loss=loss,
        ridge=2.0 * seed,
        weights="x4",
        scale=scale,
        iterations=1,
    )
    objective = study.objective
    design = np.column_stack([np.ones(120), x])
    design = (design - objective.scaling.centre) / objective.scaling.spread
    assert scale != "min-max" or (design[:, 1:].min(0).tolist(), design.max(0).round(12).tolist()) == (
        [0] * 3,
        [1] * 4,
    )
    cost, theta = textbook_cost(design, y, objective, weights / weights.mean()), objective.minimiser + 0.1
    assert objective.cost(theta) == pytest.approx(cost(theta))
    assert_allclose(objective.gradient(theta), approx_fprime(theta, cost), atol=1e-5)
    best = minimize(cost, theta, tol=1e-12)
    assert objective.minimum == pytest.approx(best.fun, rel=1e-9)
    assert_allclose(objective.minimiser, best.x, atol=1e-4)


@pytest.mark.parametrize("options", [{}, {"scale": "none"}, {"no_intercept": True}, {"delta": 1.0}], ids=str)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e4, 1e7])
def test_huber_reaches_its_minimum_in_any_units(unit, options):
    x, y = problem(0, "huber", features=5)
    objective = load(Project(source(as_csv(x, y * unit))).changed(loss="huber", **options)).objective
    assert abs(objective.gradient(objective.minimiser)).max() < 1e-6 * min(objective.delta, unit)


@pytest.mark.parametrize("errors", ["classical", "hc1"])
def test_logistic_statistics_are_statsmodels(errors):
    x, y = problem(1, "logistic", 400)
    text = as_csv(x, y).replace(",1.0\n", ",yes\n").replace(",0.0\n", ",no\n")
    study, run = fitted(text, loss="logistic", errors=errors)
    theirs = sm.Logit(y, sm.add_constant(x)).fit(
        disp=0, tol=1e-14, cov_type="HC0" if errors == "hc1" else "nonrobust"
    )
    ours, found, correction = (
        study.statistics,
        study.statistics.classification,
        (400 / 396) ** (0.5 * (errors == "hc1")),
    )
    assert_allclose([study.objective.exact.theta, run.theta()], [theirs.params] * 2, rtol=1e-6)
    assert_allclose([ours.std_err / correction, found.odds_ratio], [theirs.bse, np.exp(theirs.params)])
    assert_allclose([ours.aic, ours.bic, found.pseudo_r_squared], [theirs.aic, theirs.bic, theirs.prsquared])
    assert found.confusion.tolist() == confusion_matrix(y, theirs.predict() > 0.5).tolist()
    prediction, frame = (
        predict(study.objective, list(x.T)),
        sm.Logit(y, sm.add_constant(x)).fit(disp=0).get_prediction(),
    )
    assert_allclose(
        [prediction.value, prediction.mean_low], [frame.predicted, frame.conf_int()[:, 0]], rtol=1e-6
    )
    right = as_plain_text(run).partition("h(x) = ")[2]
    assert eval(right, {"exp": np.exp, "x1": x[0, 0], "x2": x[0, 1], "x3": x[0, 2]}) == pytest.approx(
        prediction.value[0], rel=1e-4
    )


@pytest.mark.parametrize("ridge", [0.0, 15.0])
@pytest.mark.parametrize(
    ("rows", "features", "lasso"), [(80, 6, 60.0), (20, 50, 8.0), (300, 30, 0.5), (50, 3, 1e5)]
)
def test_lasso_is_scikit_learns_down_to_its_zeros(rows, features, lasso, ridge):
    x, y = random_problem(rows, rows, features)
    study, run = fitted(as_csv(x, y), lasso=lasso, ridge=ridge)
    strength = (lasso / 2 + ridge) / rows
    theirs = ElasticNet(strength, l1_ratio=lasso / 2 / rows / strength, tol=1e-14, max_iter=10**6)
    slopes = theirs.fit(textbook_design(x)[:, 1:], y).coef_
    assert run.verdict.status == "converged"
    for ours in (study.objective.minimiser[1:], run.history.thetas[-1, 1:]):
        assert_allclose(ours, slopes, atol=1e-5)
        assert ((ours == 0) == (slopes == 0)).all()


def test_penalised_logistic_fits_are_scikit_learns():
    x, y = problem(2, "logistic", 200, 8)
    for settings, options in (
        ({"ridge": 4.0}, {"C": 1 / 4}),
        ({"lasso": 12.0}, {"C": 1 / 6, "l1_ratio": 1, "solver": "saga"}),
    ):
        theirs = LogisticRegression(tol=1e-11, max_iter=10**5, **options).fit(textbook_design(x)[:, 1:], y)
        ours = fitted(as_csv(x, y), loss="logistic", **settings)[0].objective.minimiser
        assert_allclose(ours, [*theirs.intercept_, *theirs.coef_[0]], atol=1e-6)


def test_cross_validation_chooses_lasso_and_scores_classes():
    x, y = random_problem(1, 60, 20, noise=7)
    study, _ = fitted(as_csv(x, y), lasso="auto", scale="standard-n")

    def predicted(model, target):
        return cross_val_predict(
            make_pipeline(StandardScaler(), model), x, target, cv=PredefinedSplit(study.folds.of_stretches)
        )

    lassos = [Lasso(share * study.objective.lasso / 120, tol=1e-12, max_iter=10**5) for share in (1, 0.3, 3)]
    errors = [np.sqrt(np.mean((predicted(model, y) - y) ** 2)) for model in lassos]
    assert np.argmin(errors) == 0 and study.validations[0].rmse == pytest.approx(errors[0])
    path = shrinkage(study.objective, "lasso", Progress())
    assert_allclose(
        path.slopes[path.strengths == study.objective.lasso][0], study.objective.minimiser[1:], atol=1e-10
    )
    assert not path.slopes[-1].any() and path.slopes[0].all()
    study, _ = fitted(as_csv(x, y > 0), loss="logistic", ridge=3.0, folds=5, scale="standard-n")
    assert study.validations[0].accuracy == pytest.approx(
        np.mean(predicted(LogisticRegression(C=1 / 3), y > 0) == (y > 0))
    )


def test_the_figures_of_exercise_2(capsys):
    study, run = fitted(reference("course/ex2data1.txt"), loss="logistic", scale="none", method="newton")
    objective = study.objective
    assert_allclose(
        [objective.cost(np.zeros(3)), objective.cost(np.array([-24, 0.2, 0.2]))], [0.693, 0.218], atol=5e-4
    )
    assert_allclose(objective.gradient(np.zeros(3)), [-0.1, -12.0092, -11.2628], atol=5e-5)
    assert_allclose([*run.theta(), objective.minimum], [-25.161, 0.206, 0.201, 0.203], atol=5e-4)
    assert study.statistics.classification.accuracy == 0.89 and run.history.last_iteration < 10
    assert predict(objective, [np.array([45.0]), np.array([85.0])]).value[0] == pytest.approx(0.776, abs=5e-4)
    options = [
        "--loss",
        "logistic",
        "--scale",
        "none",
        "--degree",
        "6",
        "--products",
        "--ridge",
        "1",
        "--json",
    ]
    assert main([str(reference("course/ex2data2.txt")), *options]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (len(result["theta"]), result["status"]) == (28, "converged")
    assert_allclose([result["exact"]["accuracy"], result["cost"]], [0.831, 0.5290], atol=5e-4)


@pytest.mark.parametrize("in_threads", [False, True])
@pytest.mark.parametrize("cost", COSTS, ids=str)
def test_batch_steps_are_the_textbook_loops(cost, in_threads, monkeypatch):
    if in_threads:
        monkeypatch.setattr(steps, "_MANY_CELLS", 0)
        monkeypatch.setattr(parallel, "_LEAST_WORK", 100)
    x, y = problem(3, cost.get("loss", "squares"))
    study, run = fitted(as_csv(x, y), alpha=0.3, iterations=25, ridge=1.0, **cost)
    design, theta, objective = textbook_design(x), np.zeros(4), study.objective
    for _ in range(25):
        z, delta = design @ theta, objective.delta
        slopes = (
            VALUES[objective.options.loss](z + 1e-6, y, delta)
            - VALUES[objective.options.loss](z - 1e-6, y, delta)
        ) / 2e-6
        theta = theta - 0.3 * (slopes @ design + np.append(0, theta[1:])) / 120
        theta[1:] = np.sign(theta[1:]) * np.maximum(abs(theta[1:]) - 0.3 * objective.lasso / 240, 0)
    assert_allclose(run.history.thetas[-1], theta, atol=1e-7)
    assert_allclose(run.history.costs, list(map(textbook_cost(design, y, objective), run.history.thetas)))
    assert run.history.iterations.tolist() == list(range(26))


@pytest.mark.parametrize("method", ["batch", "sgd"])
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("cost", COSTS, ids=str)
def test_defaults_converge_under_every_rule_and_the_script_repeats_them(cost, rule, method, tmp_path, capsys):
    x, y = problem(4, cost.get("loss", "squares"))
    table = as_csv(np.column_stack([x, 1 + np.arange(120) % 3]), y + 1e4 * (cost.get("loss") != "logistic"))
    settings = {"weights": "x4", "method": method, "rule": rule, **cost}
    assert fitted(table, **settings)[1].verdict.status == "converged"
    study, run = fitted(table, iterations=20, epochs=1, batch_size=7, beta=0.7, start="random", **settings)
    write_script(run, tmp_path / "fit.py", [])
    runpy.run_path(str(tmp_path / "fit.py"))
    assert_allclose(json.loads(capsys.readouterr().out), run.theta(), rtol=1e-7, atol=1e-10)
    assert "≈" not in explain(run, 3, Symbols(), study.table.lines)


@pytest.mark.parametrize("loss", LOSSES)
def test_newton_takes_one_step_on_squares_and_a_few_otherwise(loss, tmp_path, capsys):
    x, y = problem(5, loss)
    _, run = fitted(as_csv(x, y), loss=loss, method="newton")
    assert run.verdict.status == "converged" and run.history.last_iteration <= (1 if loss == "squares" else 9)
    write_script(run, tmp_path / "fit.py", [])
    runpy.run_path(str(tmp_path / "fit.py"))
    assert_allclose(
        json.loads(capsys.readouterr().out),
        least_squares(x, y) if loss == "squares" else run.theta(),
        rtol=1e-8,
    )


def test_newtons_steps_are_reweighted_least_squares():
    x, y = problem(6, "logistic")
    design, theta = textbook_design(x), np.zeros(4)
    for _ in range(3):
        h = expit(design @ theta)
        theta -= np.linalg.solve(design.T * (h * (1 - h)) @ design, (h - y) @ design)
    assert_allclose(
        fitted(as_csv(x, y), loss="logistic", method="newton", iterations=3)[1].history.thetas[-1], theta
    )


@pytest.mark.parametrize("method", ["batch", "sgd", "newton"])
@pytest.mark.parametrize(
    "table", ["x,y\n1,0\n2,0\n3,1\n5,1\n", "x,y\n1,0\n3,0\n3,1\n5,1\n"], ids=["wholly", "in part"]
)
def test_separable_classes_have_no_minimum_until_ridge_gives_one(table, method):
    study, run = fitted(table, loss="logistic", method=method)
    assert run.verdict.status == "stopped" and "no minimum" in run.verdict.text
    assert np.isnan(study.objective.exact.theta).all() and np.isfinite(run.theta()).all()
    assert (
        fitted(table, loss="logistic", method=method, **run.verdict.fixes[0].changes)[1].verdict.status
        == "converged"
    )


def test_a_far_row_is_not_taken_for_separation():
    x, y = problem(7, "logistic", features=1)
    ours = fitted(
        as_csv(np.append(x, 1e6 * np.corrcoef(x[:, 0], y)[0, 1]), np.append(y, 1)),
        loss="logistic",
        method="newton",
    )[0]
    assert_allclose(ours.objective.exact.theta, sm.Logit(y, sm.add_constant(x)).fit(disp=0).params, rtol=1e-6)


@pytest.mark.parametrize("method", ["batch", "sgd", "newton"])
@pytest.mark.parametrize(("start", "word"), [((29.0, 7.0), "local"), ((500.0, 0.0), "plateau")])
def test_a_local_minimum_and_a_plateau_are_told_apart_and_left(start, word, method):
    _, run = fitted(POSTAGE, loss="tukey", start=start, method=method)
    assert (run.verdict.status, run.verdict.word) == ("local-minimum", word)
    _, mended = fitted(POSTAGE, **{"loss": "tukey", "method": method} | dict(run.verdict.fixes[0].changes))
    assert mended.verdict.status == "converged" and "a lower one may exist" in mended.verdict.text
    assert_allclose(mended.theta(), [4, 0.6], rtol=0.35)


@pytest.mark.parametrize(
    "settings",
    [
        {"loss": "huber", "method": "normal"},
        {"lasso": 1.0, "method": "normal"},
        {"lasso": 1.0, "method": "newton"},
        {"loss": "tukey", "errors": "hc3"},
        {"loss": "logistic"},
    ],
    ids=str,
)
def test_a_senseless_combination_is_refused_with_fixes_that_work(settings):
    table = as_csv(*problem(0))
    with pytest.raises(InputError) as refusal:
        fitted(table, **settings)
    assert refusal.value.fixes
    for fix in refusal.value.fixes:
        assert fitted(table, **settings | dict(fix.changes))[1].verdict.status == "converged"


@pytest.mark.parametrize("loss", ["huber", "logistic"])
def test_the_checker_names_mistakes_under_other_losses(loss):
    x, y = problem(8, loss)
    study, _ = fitted(as_csv(x, y), loss=loss, alpha=0.2, iterations=30)
    design, delta = textbook_design(x), study.objective.delta
    for name, factor, is_sequential in (
        ("correct", 1, False),
        ("doubled-gradient", 2, False),
        ("sequential-update", 1, True),
    ):
        theta = np.zeros(4)
        for _ in range(30):
            for part in np.eye(4) if is_sequential else [1]:
                errors = (
                    expit(design @ theta) - y
                    if loss == "logistic"
                    else np.clip(design @ theta - y, -delta, delta)
                )
                theta = theta - 0.2 * factor * part * (errors @ design) / 120
        assert diagnose(study, typed_attempts(str(theta.tolist()), 4)).matches[0] == name


def test_a_rules_memories_can_be_set():
    x, y = problem(9)
    design, theta, u, v = textbook_design(x), np.zeros(4), 0, 0
    for t in range(1, 11):
        g = (design @ theta - y) @ design / 120
        u, v = 0.5 * u + 0.5 * g, 0.8 * v + 0.2 * g**2
        theta -= 0.1 * u / (1 - 0.5**t) / (np.sqrt(v / (1 - 0.8**t)) + 1e-8)
    _, run = fitted(as_csv(x, y), rule="adam", beta=0.5, beta2=0.8, alpha=0.1, iterations=10)
    assert_allclose(run.history.thetas[-1], theta)


def test_several_outliers_are_offered_hubers_loss():
    x, y = random_problem(0, rows=80, features=1)
    study, _ = fitted(as_csv(x, y + 40 * (np.arange(80) % 9 == 0)))
    assert study.examine().findings[0].fixes[0].changes["loss"] == "huber"


def test_an_odds_ratio_near_1_keeps_the_digits_that_matter():
    x, y = problem(1, "logistic", features=1)
    study, _ = fitted(as_csv(1e5 * x, y), loss="logistic")
    shown = float(coefficient_row(study.objective, study.statistics, 1)[5])
    assert shown - 1 == pytest.approx(study.objective.exact.theta[1], rel=1e-3)


def test_a_last_column_of_yes_and_no_is_offered_as_the_target():
    table = "hours,passed\n1,no\n2,no\n3,yes\n4,yes\n"
    refusal = load(Project(source(table))).refusal
    study, _ = fitted(table, **refusal.fixes[-1].changes)
    assert study.statistics.classification.accuracy == 1


@pytest.mark.parametrize("loss", ["huber", "tukey", "logistic"])
def test_on_many_rows_the_default_descent_is_short(loss):
    _, run = fitted(as_csv(*problem(2, loss, rows=150_000)), loss=loss)
    assert run.verdict.status == "converged" and run.history.last_iteration < 300

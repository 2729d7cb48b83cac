"""Hovering and Diverged are said only of runs that are lost, and what is offered works."""

import runpy
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.descent.verdict import Status
from core.exports.script import write_script
from core.rules import RULES
from core.settings import Settings
from core.teaching.comparison import racers, run_names
from tests.core.descent.awkward_runs import OTHER_COSTS, changed, finished, survey
from tests.support import ROOT, as_csv, fitted, least_squares, random_problem, textbook_design

TAXI_FARES = ROOT / "resources" / "samples" / "taxi_fares.csv"


def wild_table(kind):
    rng = np.random.default_rng(0)
    x = rng.standard_cauchy((2000, 3)) if kind == "heavy tails" else rng.normal(size=(2000, 3))
    if kind == "rare indicator":
        x[:, 0] = 50 * (np.arange(2000) < 2)
    if kind == "x that y follows":
        x[7, 0] = 9876
    y = x @ [2, 1.5, 1] + 3 + rng.normal(size=2000)
    if kind == "x":
        x[7, 0] = 9876
    if kind == "y":
        y[7] = 9876
    return x, y


def times_the_minimum(x, y, theta):
    design = textbook_design(x, "none")
    return np.sum((design @ theta - y) ** 2) / np.sum((design @ least_squares(x, y) - y) ** 2)


def labels(run):
    return [fix.label for fix in run.verdict.fixes]


def test_over_awkward_runs_no_verdict_is_false_and_the_fixes_work(monkeypatch):
    # A run that cannot converge takes its whole budget. Schedules and fixes follow from the budget.
    monkeypatch.setattr("core.descent.plan._BATCH_WORK", 3e8)
    monkeypatch.setattr("core.descent.plan._STOCHASTIC_WORK", 2e7)
    found = survey(range(480))
    assert min(found.statuses[status] for status in ("converged", "stopped", "hovering", "diverged")) > 30
    assert not found.false_verdicts
    assert len(found.failed_fixes) <= 0.01 * found.labels.total(), found.failed_fixes
    assert found.labels["Use the normal"] < found.labels.total() / 3


def test_so_it_is_for_every_other_cost(monkeypatch):
    monkeypatch.setattr("core.descent.plan._BATCH_WORK", 3e8)
    monkeypatch.setattr("core.descent.plan._STOCHASTIC_WORK", 2e7)
    found = survey(range(300), OTHER_COSTS)
    assert min(found.statuses[status] for status in get_args(Status)) > 3
    assert not found.false_verdicts
    assert len(found.failed_fixes) <= 0.01 * found.labels.total(), found.failed_fixes


def test_momentum_that_swings_on_its_way_is_not_hovering():
    study, run = fitted(TAXI_FARES, rule="momentum", scale="none", iterations=50)
    assert run.verdict.status == "stopped"
    assert "Keep going" in labels(run)
    assert finished(changed(study, iterations=None)).verdict.status == "converged"


@pytest.mark.parametrize("epochs", [1, 3, None])
def test_a_decaying_alpha_that_recovers_has_not_diverged(epochs):
    study, run = fitted(as_csv(*random_problem(1)), method="sgd", alpha=2.0, schedule="decay", epochs=epochs)
    alone = finished(changed(study, epochs=None))
    assert alone.history.costs.max() > 1e12 * alone.history.costs[0]
    assert alone.verdict.status == "converged"
    if epochs:
        assert run.verdict.status == "stopped"
        assert "has risen" in run.verdict.text and "until it decays" in run.verdict.text


@pytest.mark.parametrize("epochs", [1, None])
def test_a_decaying_alpha_that_overflows_first_has_diverged(epochs):
    _, run = fitted(as_csv(*random_problem(1)), method="sgd", alpha=50.0, schedule="decay", epochs=epochs)
    assert run.verdict.status == "diverged"


@pytest.mark.parametrize("rule", ["plain", "momentum"])
@pytest.mark.parametrize("epochs", [1, 2, 5])
def test_on_a_perfect_fit_a_constant_alpha_does_not_hover(epochs, rule):
    alpha = {"plain": 0.45, "momentum": 0.04}[rule]
    data = as_csv(*random_problem(1, noise=0))
    study, run = fitted(data, method="sgd", rule=rule, alpha=alpha, epochs=epochs)
    assert run.verdict.status in ("stopped", "converged")
    assert finished(changed(study, epochs=None)).verdict.status == "converged"


def test_at_the_limit_there_is_no_bounce_without_an_error_to_bounce():
    study, run = fitted(as_csv([1, 2, 4, 7], [-3, -1, 0, 4]), alpha=2.0, iterations=5)
    assert (run.verdict.status, labels(run)[-1]) == ("stopped", "Keep going")
    assert finished(changed(study, iterations=None)).verdict.status == "converged"


@pytest.mark.parametrize("batch_size", [1, 32])
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("kind", ["x", "y", "x that y follows", "heavy tails", "rare indicator"])
def test_stochastic_defaults_are_not_led_astray_by_wild_rows(kind, rule, batch_size):
    x, y = wild_table(kind)
    study, _ = fitted(
        as_csv(x, y), method="sgd", rule=rule, batch_size=batch_size, epochs=0, not_missing=("9999",)
    )
    run = finished(changed(study, epochs=None))
    assert times_the_minimum(x, y, run.theta()) < 1.01
    assert run.verdict.status == "converged"


@pytest.mark.parametrize("rule", ["adagrad", "rmsprop", "adam"])
def test_the_script_repeats_a_run_on_wild_rows(rule, tmp_path, capsys):
    _, run = fitted(as_csv(*wild_table("x")), method="sgd", rule=rule, epochs=2, not_missing=("9999",))
    write_script(run, tmp_path / "run.py", [])
    runpy.run_path(str(tmp_path / "run.py"))
    assert_allclose(np.array(capsys.readouterr().out.strip("[]\n").split(","), float), run.theta(), rtol=1e-8)


def test_a_cost_that_has_risen_is_not_blamed_on_short_steps():
    _, run = fitted(as_csv(*wild_table("x")), method="sgd", rule="rmsprop", alpha=0.1, epochs=20)
    assert run.history.costs[-1] > 10 * run.history.costs[0]
    assert "The cost has risen from" in run.verdict.text
    assert "α long" not in run.verdict.text


@pytest.mark.parametrize("method", ["batch", "sgd"])
@pytest.mark.parametrize("rule", RULES)
def test_in_a_hopeless_valley_only_scaling_is_offered(rule, method):
    x, y = random_problem(3, features=2)
    x = x * [1e5, 1]
    study, run = fitted(as_csv(x, y), scale="none", method=method, rule=rule, iterations=20, epochs=1)
    assert labels(run) == ["Scale the features, no fixed length"]
    assert times_the_minimum(x, y, finished(changed(study, **run.verdict.fixes[0].changes)).theta()) < 1.01


@pytest.mark.parametrize(
    ("settings", "label", "changes"),
    [
        ({"alpha": 0.01}, "Scale the features", {}),
        ({"alpha": 0.01, "iterations": 9}, "Scale the features, no fixed length", {"iterations": None}),
        ({"alpha": 5.0}, "Scale the features, automatic α", {"alpha": None}),
    ],
)
def test_a_label_says_what_else_a_fix_drops(settings, label, changes):
    x, y = random_problem(3, features=2)
    fix = fitted(as_csv(x * [1e3, 1], y), scale="none", **settings)[1].verdict.fixes[0]
    assert (fix.label, fix.changes) == (label, {"scale": "standard", **changes})


def test_scaling_keeps_the_line_that_the_run_starts_from():
    x, y = random_problem(3, features=2)
    study, run = fitted(as_csv(x * [1e3, 1], y), scale="none", alpha=0.01, start=(1.0, 0.5, -2.0))
    assert_allclose(finished(changed(study, **run.verdict.fixes[0].changes)).theta(0), [1, 0.5, -2])


@pytest.mark.parametrize("alpha", [None, 0.01])
def test_under_ridge_no_fix_changes_the_answer(alpha):
    x, y = random_problem(3, features=2)
    study, run = fitted(as_csv(x * [100, 1], y), scale="none", ridge=20.0, alpha=alpha, iterations=20)
    design = textbook_design(x * [100, 1], "none")
    answer = np.linalg.solve(design.T @ design + np.diag([0, 20, 20]), design.T @ y)
    assert "would change the answer" in run.verdict.text and run.verdict.fixes
    for fix in run.verdict.fixes:
        assert_allclose(finished(changed(study, **fix.changes)).theta(), answer, rtol=1e-5)


@pytest.mark.parametrize("noise", [1.0, 0.01])
def test_racers_stop_at_the_first_pass_over_one_finish_line(noise):
    x, y = random_problem(0, noise=noise)
    study, _ = fitted(as_csv(x, y))
    exact = least_squares(x, y)

    def finishes(theta):
        error = theta - exact
        distance = max(*np.abs(error[1:] * x.std(0)), abs(error[0] + error[1:] @ x.mean(0))) / y.std()
        return distance <= 1e-3 and times_the_minimum(x, y, theta) <= 1.001

    for settings in racers(study.settings, len(y))[:3]:
        _, run = fitted(as_csv(x, y), **vars(settings.solver))
        passes = range(0, run.history.count, run.plan.steps_per_epoch)
        assert [finishes(run.theta(index)) for index in passes] == [False] * (len(passes) - 1) + [True]


def test_a_race_keeps_a_tolerance_that_was_given():
    assert {racer.solver.tolerance for racer in racers(Settings().changed(tolerance=0.05), 40)} == {0.05}


def test_the_steps_left_are_counted_to_the_given_tolerance():
    data = as_csv(*random_problem(0, noise=0.01))
    left = fitted(data, tolerance=0.01, iterations=5)[1].verdict.steps_left
    assert left + 5 == fitted(data, tolerance=0.01)[1].history.last_iteration


def test_runs_are_told_apart_by_their_tolerance():
    names = run_names([Settings(), Settings().changed(tolerance=0.01)])
    assert names == ["automatic tolerance", "tolerance 0.01"]

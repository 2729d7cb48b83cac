"""A run ends with an honest reason, and the advice holds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.descent.run import Run
from core.study import revise
from tests.support import as_csv, fitted, least_squares, random_problem, textbook_design

SEEDS = range(12)


def mended(study, fix):
    run = Run(revise(study, study.settings.changed(**fix.changes)).plan)
    return run.finish()


def in_any_units(seed):
    rng = np.random.default_rng(seed)
    features = int(rng.integers(1, 7))
    x, y = random_problem(seed, int(rng.choice([12, 60, 3000])), features, noise=10 ** rng.uniform(-2, 1))
    x[:, 0] = np.exp(x[:, 0] / 2) if seed % 3 == 0 else x[:, 0]
    return x * 10 ** rng.uniform(-6, 6, features), (y + rng.choice([0, 1e4])) * 10 ** rng.uniform(-6, 6)


@pytest.mark.parametrize("seed", SEEDS)
def test_default_batch_descent_reaches_the_exact_answer_visibly(seed):
    x, y = in_any_units(seed)
    _, run = fitted(as_csv(x, y))
    exact = np.linalg.lstsq(textbook_design(x), y)[0]
    assert run.verdict.status == "converged"
    assert np.abs(run.history.thetas[-1] - exact)[1:].max() < 1.1e-8 * y.std()
    assert run.history.last_iteration > 30
    assert np.linalg.norm(run.history.thetas[1] - exact) > 0.25 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    "settings", [{}, {"batch_size": 8}, {"batch_size": 8, "cost": "sum"}, {"order": "file"}]
)
@pytest.mark.parametrize("seed", SEEDS)
def test_default_stochastic_descent_comes_within_a_percent(seed, settings):
    x, y = in_any_units(seed)
    _, run = fitted(as_csv(x, y), method="sgd", **settings)
    design = textbook_design(x)
    least = np.linalg.lstsq(design, y)[1][0]
    assert np.sum((design @ run.history.thetas[-1] - y) ** 2) < 1.01 * least


@pytest.mark.parametrize("cost", ["mean", "sum"])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_limit_divides_convergence_from_divergence(seed, scale, cost):
    data = as_csv(*random_problem(seed))
    limit = fitted(data, scale=scale, cost=cost, iterations=0)[0].objective.alpha_limit
    statuses = [
        fitted(data, scale=scale, cost=cost, alpha=share * limit)[1].verdict.status for share in (0.99, 1.01)
    ]
    assert statuses == ["converged", "diverged"]


@pytest.mark.parametrize("share", [0.01, 0.4, 0.999])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_predicted_steps_are_the_true_ones(seed, share):
    data = as_csv(*random_problem(seed))
    alpha = share * fitted(data, scale="none", iterations=0)[0].objective.alpha_limit
    left = fitted(data, scale="none", alpha=alpha, iterations=5)[1].verdict.steps_left
    assert left + 5 == pytest.approx(
        fitted(data, scale="none", alpha=alpha)[1].history.last_iteration, rel=0.01
    )


def test_just_past_the_limit_is_diverging_while_the_cost_still_falls():
    data = as_csv(*random_problem(0))
    limit = fitted(data)[0].objective.alpha_limit
    _, run = fitted(data, alpha=limit * 1.0001, iterations=3)
    assert run.history.costs[-1] < run.history.costs[0]
    assert run.verdict.status == "diverged"


@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_a_tiny_alpha_is_not_convergence(method):
    study, run = fitted(as_csv(*random_problem(0)), method=method, alpha=1e-14, iterations=1000, epochs=25)
    assert run.verdict.status == "stopped"
    assert "small" in run.verdict.text
    assert mended(study, run.verdict.fixes[0]).status == "converged"


def test_exactly_at_the_limit_theta_bounces():
    _, run = fitted(as_csv([1, 2, 4, 7], [3, 5, 6, 12]), alpha=2.0)
    assert run.verdict.status == "hovering"


@pytest.mark.parametrize("length", [None, 5000])
@pytest.mark.parametrize("alpha", [50.0, 1e150, 1e308])
@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_a_blow_up_records_only_finite_numbers_and_one_click_mends_it(method, alpha, length):
    study, run = fitted(
        as_csv(*random_problem(1)), method=method, alpha=alpha, iterations=length, epochs=length
    )
    assert run.verdict.status == "diverged"
    assert np.isfinite(run.history.buffer[: run.history.count]).all()
    assert mended(study, run.verdict.fixes[0]).status == "converged"


def test_a_constant_stochastic_alpha_hovers_until_it_decays():
    study, run = fitted(as_csv(*random_problem(2)), method="sgd", alpha=0.05)
    assert run.verdict.status == "hovering"
    assert "noise" in run.verdict.text
    assert [fix.label for fix in run.verdict.fixes] == ["Decay α"]
    assert mended(study, run.verdict.fixes[0]).status == "converged"


def test_slowness_is_blamed_on_scale_and_every_fix_converges():
    x, y = random_problem(3, features=2)
    study, run = fitted(as_csv(x * [30, 1], y), scale="none", iterations=100)
    assert "unscaled (“x1”" in run.verdict.text
    assert [fix.label[:5] for fix in run.verdict.fixes] == ["Scale", "Use t", "Keep "]
    assert {mended(study, fix).status for fix in run.verdict.fixes} == {"converged"}


def test_slowness_is_blamed_on_the_correlated_pair():
    x, y = random_problem(3)
    x[:, 2] = x[:, 0] + 0.01 * x[:, 2]
    _, run = fitted(as_csv(x, y), iterations=100)
    assert "correlated (most of all “x1” and “x3”" in run.verdict.text


def test_a_fixed_length_runs_on_past_convergence():
    x, y = random_problem(4)
    _, run = fitted(as_csv(x, y), iterations=30_000)
    assert (run.verdict.status, run.history.last_iteration) == ("converged", 30_000)
    assert_allclose(run.theta(), least_squares(x, y), rtol=1e-12)


def test_a_stopped_run_is_judged_on_what_it_has():
    study, _ = fitted(as_csv(*random_problem(4)))
    run = Run(revise(study, study.settings.changed(alpha=1e-12, iterations=10**12)).plan)
    for _ in run.chunks():
        run.stop()
    assert run.verdict.status == "stopped"
    assert 0 < run.history.last_iteration < 10**6


def test_a_short_last_batch_in_file_order_is_named():
    study, run = fitted(
        as_csv(*random_problem(5, rows=33)), method="sgd", batch_size=32, order="file", epochs=5000
    )
    assert (run.verdict.status, "short last batch" in run.verdict.text) == ("stopped", True)
    assert mended(study, run.verdict.fixes[0]).status == "converged"


def test_a_run_that_rounding_stalls_says_so():
    data = as_csv([1, 2, 3, 4, 5], 1.7e9 + np.array([2.1, 3.9, 6.2, 8.1, 9.7]))
    study, run = fitted(data, scale="none")
    assert (run.verdict.status, "rounding" in run.verdict.text) == ("stopped", True)
    assert mended(study, run.verdict.fixes[0]).status == "converged"


@pytest.mark.parametrize("epochs", range(2, 40, 3))
def test_one_noisy_step_is_not_divergence(epochs):
    x, y = np.random.default_rng(1).normal(size=(2, 50))
    assert fitted(as_csv(x, y), method="sgd", alpha=0.6, epochs=epochs)[1].verdict.status == "hovering"


@pytest.mark.parametrize("method", [{}, {"method": "sgd"}, {"method": "sgd", "batch_size": 8, "cost": "sum"}])
@pytest.mark.parametrize("rule", ["momentum", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize("seed", range(6))
def test_each_rules_defaults_come_within_a_percent(seed, rule, method):
    study, run = fitted(as_csv(*in_any_units(seed)), rule=rule, **method)
    assert run.history.costs[-1] < 1.01 * study.objective.minimum
    assert method or run.verdict.status == "converged"


def test_momentum_has_a_limit_of_its_own():
    data = as_csv(*random_problem(0))
    limit = 1.9 * fitted(data)[0].objective.alpha_limit
    below, above = (fitted(data, rule="momentum", alpha=share * limit)[1].verdict for share in (0.99, 1.01))
    assert (below.status, above.status) == ("converged", "diverged")
    assert f"{limit:.4g}" in above.text


@pytest.mark.parametrize("rule", ["momentum", "adagrad", "rmsprop", "adam"])
def test_other_rules_get_no_advice_meant_for_plain_descent(rule):
    verdict = fitted(as_csv(*random_problem(0)), rule=rule, alpha=1e-4, iterations=50)[1].verdict
    assert (verdict.status, verdict.steps_left) == ("stopped", None)
    assert not any(words in verdict.text for words in ("more steps", "best α", "limit"))


def test_rmsprop_hovers_with_a_constant_alpha():
    study, run = fitted(as_csv(*random_problem(0)), rule="rmsprop", alpha=0.1)
    assert run.verdict.status == "hovering"
    assert mended(study, run.verdict.fixes[0]).status == "converged"


@pytest.mark.parametrize(("rule", "alpha", "schedule"), [("rmsprop", 0.01, "decay"), ("adagrad", 1e8, None)])
def test_an_adaptive_rule_gets_there_with_a_chosen_alpha(rule, alpha, schedule):
    x, y = random_problem(0)
    assert (
        fitted(as_csv(x, y + 100), rule=rule, alpha=alpha, schedule=schedule)[1].verdict.status == "converged"
    )


def test_adaptive_steps_that_are_too_short_are_named():
    x, y = random_problem(0)
    study, run = fitted(as_csv(x, 1e5 * y), rule="adam", alpha=0.1, iterations=100)
    assert "about α long" in run.verdict.text
    assert [mended(study, fix).status for fix in run.verdict.fixes] == ["converged"]

"""Every lesson is opened in the window, and what its text claims is checked."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from resources import lessons


def excess(run, row=-1):
    return run.history.costs[row] / run.plan.objective.minimum


def alpha(app, run, small, large, attempt):
    assert [one.history.last_iteration for one in (run, small, large)] == [100] * 3
    assert round(excess(small)) == 18
    assert (run.verdict.status, run.plan.objective.alpha_limit) == ("converged", pytest.approx(2))
    assert (np.diff(large.history.costs[50:]) > 0).all() and large.verdict.status == "diverged"
    assert attempt("Try α = 1.8").verdict.status == "converged"


def scale(app, run, scaled, attempt):
    area, rooms = run.plan.objective.problem.factor.high[1:3]
    assert area > 2000 and rooms == 7 and run.plan.alpha < 1e-6
    assert abs(run.theta()[0]) < 0.01 * run.plan.objective.exact.theta[0]
    assert (round(100 * excess(run)), scaled.verdict.status) == (139, "converged")
    assert attempt("Scale by the range instead").verdict.status == "converged"


def stochastic(app, run, batch, attempt):
    assert run.plan.alpha == batch.plan.alpha == 0.05 and run.plan.steps_per_epoch == 120
    assert round(excess(batch, 1)) == 83 and excess(run, 120) < 1.4
    assert (np.diff(batch.history.costs) < 0).all() and (np.diff(run.history.costs) > 0).any()
    assert app.frame.by_passes and attempt("Try batches of 10").plan.steps_per_epoch == 12


def hover(app, run, decayed, attempt):
    assert (run.verdict.status, decayed.verdict.status) == ("hovering", "converged")
    assert app["fit_plot"].isVisible() and app["landscape_follow"].isChecked()
    calmer = attempt("Try a smaller constant α")
    assert np.mean(calmer.history.costs[-600:]) < np.mean(run.history.costs[-600:])


def normal(app, run, direct, attempt):
    assert excess(run) < 1.001 and run.verdict.steps_left > 100_000
    assert "correlated" in run.verdict.text
    assert_allclose(attempt("Take 200,000 steps").theta(), direct.theta(), rtol=1e-6)


def overfitting(app, run, attempt):
    def errors(one):
        objective = one.plan.objective
        return objective.exact.squares, objective.holdout_costs(objective.minimiser)

    problem = run.plan.objective.problem
    assert (len(problem.rows), len(problem.held_rows)) == (12, 8)
    wild, simple, tamed = errors(run), errors(attempt("Degree 2")), errors(attempt("Ridge λ = 1"))
    assert wild[0] < simple[0] / 3 and wild[1] > 100 * simple[1]
    assert tamed[0] > wild[0] and tamed[1] < wild[1] / 100


CLAIMS = {claims.__name__: claims for claims in (alpha, scale, stochastic, hover, normal, overfitting)}


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.key)
def test_a_lesson_shows_what_it_says(app, lesson):
    app.click(lesson.title)
    app.verdict()
    assert app["lesson"].isVisible() and lesson.text in app.text("lesson")
    assert app.window.height() == 740
    *pinned, run = (place.run for place in app.frame.positions)

    def attempt(button):
        app.click(button)
        app.verdict()
        return app.frame.run

    CLAIMS[lesson.key](app, run, *pinned, attempt)
    app.drop("x,y\n1,2\n2,5\n")
    assert not app["lesson"].isVisible() and len(app.frame.positions) == 1


def test_a_lessons_settings_and_close_up_do_not_reach_the_next_file(app):
    app.do("lesson:hover")
    app.verdict()
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    assert app.run().startswith("Converged") and not app.frame.run.plan.batches
    assert not app["landscape_follow"].isChecked()

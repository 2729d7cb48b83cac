"""Every step of the built-in course is taken in the window, and what its text claims is checked."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from resources import course


def excess(run, row=-1):
    return run.history.costs[row] / run.plan.objective.minimum


def is_done(app):
    return "Done." in app.text("lesson_question")


def hypothesis(app):
    (run,) = yield
    assert run.theta(0) @ [1, 5] == 35 < run.plan.objective.exact.theta @ [1, 5] - 20
    yield
    app.drag("landscape_plot", (20, 3), (25, 3.5), (35, 4.5))
    assert_allclose(app.frame.run.theta(0), [35, 4.5], atol=0.5)


def cost(app):
    (run,) = yield
    rows = run.plan.objective.problem.rows
    assert run.history.costs[0] == pytest.approx(np.mean((9.5 * rows.inputs[0] - rows.y) ** 2) / 2)
    (run,) = yield
    assert not is_done(app) and (
        round(run.plan.objective.minimum),
        round(run.plan.objective.exact.theta[0], 1),
    ) == (167, 9.1)
    app.drag("landscape_plot", (4, 773), (6, 400), (9, 170))
    assert is_done(app)
    (run,) = yield
    assert round(run.history.costs[-1]) == 16


def contours(app):
    (run,) = yield
    assert run.plan.objective.curvatures[0] < 1.1 * run.plan.objective.curvatures[-1]
    (run,) = yield
    objective = run.plan.objective
    assert (
        np.prod(objective.bound.directions[-1]) < 0
        and objective.curvatures[0] > 100 * objective.curvatures[-1]
    )
    app.drag("landscape_plot", (60, 0), (50, 2), (36, 4.5))
    assert is_done(app)


def step(app):
    (run,) = yield
    assert round(run.plan.objective.problem.rows.y.mean(), 1) == 62.7 and round(run.theta()[0], 3) == 0.627
    yield
    for _ in range(4):
        app.do("step")
    assert (np.diff(np.linalg.norm(np.diff(app.frame.run.history.thetas[:5], axis=0), axis=1)) < 0).all()


def alpha(app):
    small, large, run = yield
    assert [one.history.last_iteration for one in (run, small, large)] == [100] * 3
    assert round(excess(small)) == 18 and run.verdict.status == "converged"
    assert (
        run.plan.objective.alpha_limit == pytest.approx(2) and (np.diff(large.history.costs[50:]) > 0).all()
    )
    yield
    app.choose("method", "newton")
    app.run()
    assert "put “Method” back" in app.text("lesson_question") and not app["alpha_slider"].toolTip()
    app.choose("method", "batch")
    for value, does in (("0.6", False), ("1.3", True)):
        app.type("alpha", value)
        app.run()
        assert is_done(app) == does
    plan = app.frame.run.plan
    assert plan.batch_steps_from(plan.start, 0.7) <= 20 and plan.objective.fastest_alpha == pytest.approx(
        1, 0.01
    )


def scale(app):
    scaled, run = yield
    assert (run.history.last_iteration, scaled.history.last_iteration) == (1986, 29)
    assert app["pinned_landscape_plot"].frame.run is scaled and app["landscape_plot"].frame.run is run
    (run,) = yield
    plan = run.plan
    assert round(plan.objective.alpha_limit, 3) == 0.042
    assert plan.batch_steps_from(plan.start, plan.objective.fastest_alpha) > 1000


def stochastic(app):
    batch, run = yield
    assert run.plan.alpha == batch.plan.alpha == 0.05 and run.plan.steps_per_epoch == 120
    assert round(excess(batch, 1)) == 83 and excess(run, 120) < 1.4
    assert (np.diff(batch.history.costs) < 0).all() and (np.diff(run.history.costs) > 0).any()
    single, run = yield
    assert (
        run.plan.steps_per_epoch == 12
        and run.history.costs[-50:].std() < single.history.costs[-500:].std() / 5
    )


def hover(app):
    (run,) = yield
    assert run.verdict.status == "hovering" and app["landscape_follow"].isChecked()
    constant, run = yield
    assert (constant.verdict.status, run.verdict.status) == ("hovering", "converged")


def minima(app):
    runs = yield
    assert len(runs) == 5 and np.ptp([run.theta() for run in runs], axis=0).max() < 1e-5
    runs = yield
    assert {run.verdict.status for run in runs} == {"converged", "local-minimum"}
    assert "2 different lines" in app.text("verdict")


def normal(app):
    (run,) = yield
    assert (
        run.history.last_iteration == 0
        and abs(run.plan.objective.gradient(run.history.thetas[-1])).max() < 1e-9
    )
    (run,) = yield
    assert excess(run) < 1.001 and run.verdict.steps_left > 100_000 and "correlated" in run.verdict.text


def outliers(app):
    (run,) = yield
    rows = run.plan.objective.problem.rows
    usual = rows.y < 100
    assert (len(rows), usual.sum(), round(run.theta()[1], 1)) == (30, 29, 0.5)
    assert round(np.polyfit(rows.inputs[0][usual], rows.y[usual], 1)[0], 2) == 1.75
    squares, run = yield
    assert (round(squares.theta()[1], 1), round(run.theta()[1], 1)) == (0.5, 1.7)


def overfitting(app):
    (run,) = yield
    assert (len(run.plan.objective.problem.rows), len(run.plan.objective.problem.held_rows)) == (12, 8)
    simple, wild = (run.plan.objective for run in (yield))
    assert wild.minimum < simple.minimum / 3
    assert wild.holdout_costs(wild.minimiser) > 100 * simple.holdout_costs(simple.minimiser)
    assert "overfits" in app.text("verdict") and app["verdict"].parent().property("tone") == "caution"
    yield
    assert not is_done(app)
    app.show_view(app["shrinkage_plot"])
    app.drag("shrinkage_plot", (0.5, 0))
    app.wait(lambda: is_done(app))


def classes(app):
    (run,) = yield
    assert run.history.costs[0] == pytest.approx(np.log(2))
    assert app.controller.work.study.statistics.classification.accuracy == 0.7
    yield
    assert app.controller.work.study.statistics.classification.accuracy == 0.91


def predict(app, step):
    question = step.question
    assert len(app.frame.positions) == 1 and not app.controller.runs.started
    if question.choices:
        app.click(question.choices[int(question.value)])
    else:
        app.type("lesson_number", str(question.value))
    assert "Right." in app.text("lesson_question")


@pytest.mark.parametrize("key", course())
def test_a_lesson_shows_what_it_says(app, key):
    app.click(course()[key])
    claims, lesson = globals()[key](app), app.controller.work.lesson
    next(claims)
    for place, step in enumerate(lesson.steps):
        assert app.text("lesson_place").startswith(f"{course()[key]} · Step {place + 1}")
        if step.awaits_prediction:
            predict(app, step)
        app.verdict()
        assert all(app[name].isVisible() for name in step.plots) and app.window.height() == 740
        runs = [position.run for position in app.frame.positions]
        if place + 1 < len(lesson.steps):
            claims.send(runs)
            app.click("Next")
    with pytest.raises(StopIteration):
        claims.send(runs)


def test_next_and_back_cross_lessons_and_the_answers_are_remembered(app):
    app.do("lesson:hypothesis")
    app.type("lesson_number", "30")
    for button in ("Next", "Next lesson", "Back", "Back"):
        app.click(button)
    assert "Not quite. The answer: 35" in app.text("lesson_question") and not app.window.isWindowModified()
    app.do("start_again")
    assert app["lesson_number"].isVisible()


def test_a_saved_copy_of_a_lesson_leaves_the_remembered_answers_alone(app, tmp_path):
    app.do("lesson:hypothesis")
    app.type("lesson_number", "30")
    app.pick_in_dialog(tmp_path / "theirs.thetascope", app["save"].trigger)
    app.do("lesson:hypothesis")
    app.do("start_again")
    app.type("lesson_number", "35")
    app.drop(tmp_path / "theirs.thetascope")
    assert app.controller.work.lesson.steps[0].answer.given == 30
    app.do("lesson:hypothesis")
    assert app.controller.work.lesson.steps[0].answer.given == 35


@pytest.mark.parametrize("leaves", [False, True])
def test_a_lessons_settings_and_view_do_not_reach_the_next_file(app, leaves):
    app.do("lesson:hover")
    if leaves:
        app.do("leave_lesson")
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    assert app.run().startswith("Converged") and not app.frame.run.plan.batches
    assert not (app["landscape_follow"].isChecked() or app["lesson"].isVisible())
    assert app["cost_plot"].isVisible() and app["alpha"].isVisible()


def test_the_users_own_plots_come_back_after_a_lesson(app):
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    app.do("plots:1")
    app.do("lesson:alpha")
    app.do("next_step")
    app.drop("x,y\n1,2\n2,4\n4,7\n", "other.csv")
    assert app["fit_plot"].isVisible() and not app["landscape_plot"].isVisible()


def test_pins_of_ones_own_in_the_course_are_unsaved_work(app):
    app.do("lesson:cost")
    app.do("pin")
    assert app.window.isWindowModified()

"""Comparing, dragging, explaining and checking, through the real widgets."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt

from gui.look import theme
from tests.support import as_csv, least_squares, random_problem

X, Y = random_problem(1)
LINE_X, LINE_Y = X[:, 0], 5 + 2 * X[:, 0] + X[:, 1]
LINE = as_csv(LINE_X, LINE_Y)
THREE = "x,y\n1,2\n2,4\n4,5\n"


def names(app):
    return [f"{row[0]} · {row[3]}" for row in app.cells("runs")]


def runs(app):
    return [place.run for place in app.frame.positions]


def test_pinned_runs_play_together_in_every_plot_under_names_that_say_what_differs(app):
    app.drop(LINE)
    app.type("alpha", "0.01")
    app.type("iterations", "60")
    app.run()
    app.do("pin")
    app.type("alpha", "0.5")
    assert [place.iteration for place in app.frame.positions] == [60, 0]
    app.run()
    assert names(app) == ["α = 0.5 · converged", "1 α = 0.01 · stopped"]
    assert len(app["parameter_plot"].curves.taken) == 4
    views = {
        "Landscape": "landscape",
        "3D": "bowl",
        "Cost": "cost",
        "Parameters": "parameter",
        "Residuals": "residual",
    }
    for view, plot in views.items():
        app.plot(view)
        assert np.ptp(app.pixels(f"{plot}_plot", theme.now().pins[0])[1]) > 5, plot
    slow, fast = (np.polyfit(*line.getData(), 1)[::-1] for line in app["fit_plot"].lines.taken)
    assert_allclose([slow, fast], [run.theta() for run in runs(app)])
    app["scrub"].setValue(500)
    assert len({place.iteration for place in app.frame.positions}) == 1
    app["runs"].selectRow(1)
    app.click("Unpin")
    assert len(runs(app)) == 1


def test_a_pin_with_other_scaling_is_drawn_in_the_current_units(app):
    app.drop(as_csv(X, Y))
    app.tick("x3", False)
    app.choose("scale", "none")
    app.do("pin")
    app.choose("scale", "standard")
    app.run()
    assert names(app) == ["z-scores (n - 1) · converged", "1 unscaled · converged"]
    assert_allclose(runs(app)[0].theta(), least_squares(X[:, :2], Y), atol=1e-6)
    pinned, current = (np.transpose(path.getData())[-1] for path in app["landscape_plot"].paths.curves.taken)
    assert_allclose(pinned, current, atol=1e-6)


def test_a_race_counts_passes_and_hovering_gives_each_runs_value(app):
    app.drop(LINE)
    app.do("race")
    app.verdict()
    assert [name.split(" ·")[0] for name in names(app)] == [
        "Batch",
        "1 Stochastic",
        "2 Mini-batch of 5",
        "3 Normal equation",
    ]
    assert all(run.verdict.status == "converged" for run in runs(app))
    assert {run.plan.tolerance for run in runs(app)} == {float(app.text("tolerance"))} == {1e-3}
    app["to_start"].trigger()
    app["step"].trigger()
    assert [place.iteration for place in app.frame.positions] == [40, 8, 0, 1]
    app.hover("cost_plot", 0.98, np.mean(app["cost_plot"].view.viewRange()[1]))
    readout = app["cost_plot"].readout.text()
    assert readout.startswith("pass ") and "Stochastic: " in readout
    assert f"Normal equation: {app.frame.objective.minimum:.5g}" in readout
    app.click("Iterations")
    assert [place.iteration for place in app.frame.positions] == [1, 1, 0, 1]


def test_steps_go_on_along_a_pinned_run_that_is_longer(app):
    app.drop(LINE)
    app.do("pin")
    app.choose("method", "normal")
    for action in ("step", "step", "step", "step_back"):
        app[action].trigger()
        app.settle()
    assert [place.iteration for place in app.frame.positions] == [2, 0]


def test_dragging_alpha_redraws_the_whole_path_and_never_an_empty_one(app):
    app.drop(LINE)
    app["alpha_slider"].setValue(80)
    app.settle()
    seen = []
    app.controller.playback.changed.connect(lambda: seen.append(app.frame.iteration))
    for notch in (90, 100, 110):
        app["alpha_slider"].setValue(notch)
        app.settle()
        assert app.frame.run.plan.alpha == float(app.text("alpha"))
        assert app.frame.iteration == app.frame.run.history.last_iteration
        assert app.text("verdict").startswith("Converged")
    assert min(seen) > 0


def test_the_sweep_counts_true_steps_and_a_click_takes_that_alpha(app):
    app.drop(as_csv(X, Y))
    app.plot("α sweep", 2)
    app.wait(lambda: len(app["sweep_plot"].curve.getData()[0]))
    log_alphas, log_steps = app["sweep_plot"].curve.getData()
    assert 10 ** log_alphas.max() < app.frame.objective.alpha_limit
    app.drag("sweep_plot", (log_alphas[15], log_steps[15]))
    assert app.frame.run.plan.alpha == pytest.approx(10 ** log_alphas[15], rel=0.1)
    assert app.frame.iteration == pytest.approx(10 ** log_steps[15], rel=0.1)
    app.click("More")
    app.choose("rule", "adam")
    assert "plain batch descent" in app["sweep_plot"].legend.text()
    assert "limit" not in app["alpha_slider"].toolTip()


@pytest.mark.parametrize("dependent", [False, True])
def test_a_ring_of_starts_reaches_one_minimum_or_one_valley(app, dependent):
    app.drop(as_csv(X[:, [0, 0]] * [1, 2], Y) if dependent else LINE)
    app.do("many_starts")
    app.verdict()
    ends = np.array([run.history.thetas[-1] for run in runs(app)])
    assert len({tuple(run.plan.start) for run in runs(app)}) == 9
    assert_allclose([run.history.costs[-1] for run in runs(app)], app.frame.objective.minimum)
    assert (np.ptp(ends, axis=0).max() > 0.1) == dependent


def test_the_bowl_turns_with_the_mouse_and_the_keys(app):
    app.drop(LINE)
    app.run()
    app.plot("3D", 1)
    pictures = [app["bowl_plot"].canvas.grab().toImage()]
    app.drag("bowl_plot", (0, 0), (0.5, 0.1))
    pictures.append(app["bowl_plot"].canvas.grab().toImage())
    app.qtbot.keyClick(app["bowl_plot"].canvas, Qt.Key.Key_Left)
    assert pictures[0] != pictures[1] != app["bowl_plot"].canvas.grab().toImage()
    assert np.ptp(app.pixels("bowl_plot", theme.RUN)[0]) > 20


def test_the_landscape_shows_either_units_and_the_extreme_directions(app):
    app.drop(as_csv(X, Y))
    app.run()
    plot, objective = app["landscape_plot"], app.frame.objective

    def path():
        return np.transpose(plot.paths.curves.taken[0].getData())

    assert_allclose(path()[-1], objective.minimiser[1:3], atol=1e-6)
    assert "other θ held exact" in plot.legend.text()
    app.choose("landscape_units", False)
    assert_allclose(path()[-1], least_squares(X, Y)[1:3], atol=1e-6)
    app["landscape_plane"].setCurrentIndex(1)
    assert plot.x_axis.name == "slowest direction"
    assert_allclose(path()[1] / path()[0], 1 - app.frame.run.plan.alpha * objective.curvatures[[-1, 0]])


def test_the_arrow_points_along_the_next_batch_step(launch):
    app = launch(scale="none")
    app.drop(LINE)
    app.run()
    app["to_start"].trigger()
    tail, tip = np.transpose(app["landscape_plot"].arrow.getData())[:2]
    step = app.frame.run.history.thetas[1]
    assert_allclose((tip - tail) / np.linalg.norm(tip - tail), step / np.linalg.norm(step))


def test_dragging_theta_moves_the_line_and_the_cost(launch):
    app = launch(scale="none")
    app.drop(LINE)
    pixel = app["landscape_plot"].pixel
    app.drag("landscape_plot", (0, 0), (2, 0.5), (4, 1))
    assert (abs(app.frame.scaled_theta - [4, 1]) < 2 * pixel).all()
    x, y = app["fit_plot"].lines.taken[0].getData()
    assert_allclose(np.polyfit(x, y, 1)[::-1], app.frame.scaled_theta)
    errors = app.frame.scaled_theta[0] + app.frame.scaled_theta[1] * LINE_X - LINE_Y
    assert app.text("costs").startswith(f"Cost {np.mean(errors**2) / 2:.6g} ")


def explanation(app):
    return " ".join(app["explanation"].toPlainText().replace("−", "-").split())


def test_a_batch_step_is_explained_with_its_numbers_in_either_notation(launch):
    app = launch(scale="none", alpha=0.1)
    app.drop(THREE)
    app.plot("Explain")
    app["step"].trigger()
    app.wait(lambda: app.frame.iteration == 1)
    assert "θ0 := 0 - 0.1 × (-3.667) = 0.3667 θ1 := 0 - 0.1 × (-10) = 1" in explanation(app)
    app.click("w, b")
    app.wait(lambda: "w1" in explanation(app))
    assert "b := 0 - 0.1 × (-3.667) = 0.3667 w1 :=" in explanation(app) and "θ" not in explanation(app)


def test_a_stochastic_step_names_and_marks_its_row(launch):
    app = launch(scale="none", alpha=0.1, method="sgd", order="file")
    app.drop(THREE)
    app.plot("Explain")
    for _ in range(2):
        app["step"].trigger()
    app.wait(lambda: app.frame.iteration == 2)
    assert "on line 3, where h - y = 0.6 - 4 = -3.4" in explanation(app)
    assert np.ravel(app["fit_plot"].marked.getData()).tolist() == [2, 4]
    assert len(app.pixels("fit_plot", theme.MARK)[0]) > 30


def test_the_normal_equation_is_explained_with_its_matrices(launch):
    app = launch(scale="none", method="normal")
    app.drop(THREE)
    app.plot("Explain")
    assert (
        "3 7 7 21" in explanation(app) and "11 30" in explanation(app) and "tr AB = tr BA" in explanation(app)
    )


def test_my_numbers_are_checked_typed_or_as_a_history(launch):
    app = launch(scale="none", alpha=0.1, iterations=1)
    app.drop(THREE)
    app.page("check")
    for text, answer in (
        ("0.3667 1.000", "They are right"),
        ("[1.100, 3.000]", "not divided"),
        ("7.77 8.88", "None of"),
        ("", "no numbers"),
    ):
        app["my_numbers"].setPlainText(text)
        app.click("Check")
        app.wait(lambda answer=answer: answer in app.text("check_outcome"))
    app.pick_in_dialog(app.file("a,b\n0,0\n0.36667,1.0\n0.9,1.5\n", "mine.csv"), app["open_history"].click)
    app.wait(lambda: "first step that differs is iteration 2" in app.text("check_outcome"))


def test_points_are_added_dragged_removed_and_undone_without_touching_the_file(app):
    app.drop(THREE)

    def points():
        rows = app.controller.work.study.problem.rows
        assert_allclose(app.frame.run.theta(), least_squares(rows.inputs[0], rows.y), atol=1e-6)
        return np.column_stack([rows.inputs[0], rows.y])

    app.click("Edit")
    app.drag("fit_plot", (3, 1))
    assert_allclose(points(), [[1, 2], [2, 4], [4, 5], [3, 1]], atol=0.05)
    app.drag("fit_plot", (2, 4), (2.2, 3.5), (2.5, 3))
    assert_allclose(points()[1], [2.5, 3], atol=0.05)
    app.drag("fit_plot", (1, 2), button=Qt.MouseButton.RightButton)
    assert len(points()) == 3 and "edited" in app.text("notes")
    for _ in range(3):
        app["undo"].trigger()
    app.settle()
    assert points().tolist() == [[1, 2], [2, 4], [4, 5]] and not app["undo"].isEnabled()
    app["redo"].trigger()
    app.settle()
    assert len(points()) == 4
    assert (app.folder / "data.csv").read_text() == THREE


def test_clearing_a_race_takes_back_its_finish_line(app):
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    for action, tolerance in (("race", 1e-3), ("unpin_all", None), ("undo", 1e-3)):
        app[action].trigger()
        app.settle()
        assert app.controller.work.settings.solver.tolerance == tolerance


def test_the_minimum_after_too_few_steps_is_doubted_and_drawn_at_their_end(launch):
    app = launch(scale="none", alpha=0.001, iterations=100)
    app.drop(THREE)
    app.page("check")
    app["my_numbers"].setPlainText("1.500000 0.928571")
    app.click("Check")
    app.wait(lambda: "its steps are too long" in app.text("check_outcome"))
    app.settle()
    assert [one.iteration for one in app.frame.positions] == [100, 100]
    app["my_numbers"].setPlainText("iteration 1: theta = [0.0110000 0.0300000]")
    app.click("Check")
    app.wait(lambda: "print the shapes" in app.text("check_outcome"))


def test_a_prediction_names_its_class_and_the_feature_that_is_out_of_range(launch):
    app = launch(loss="logistic", target="passed")
    app.drop("x,z,passed\n1,3,no\n2,1,yes\n3,1,no\n5,2,yes\n4,3,yes\n8,1,yes\n6,2,no\n")
    app.page("predict")
    app["prediction_inputs"].item(0, 1).setText("50")
    app.wait(lambda: "value of “x”." in app.text("prediction_warning"))
    assert app.text("prediction").endswith("so “yes”")

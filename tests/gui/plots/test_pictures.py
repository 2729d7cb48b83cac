"""Each picture makes its point: labels, tangents, squares and the runs among each other."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gui.look import theme
from tests.support import as_csv, random_problem

X, Y = random_problem(1)
LINE = as_csv(X[:, 0], 5 + 2 * X[:, 0] + X[:, 1])


def test_the_contours_carry_the_cost_at_which_they_stand(app):
    app.drop(LINE)
    app.window.grab()
    labels, objective = app["landscape_plot"].costs, app.frame.objective
    assert len(labels.texts) > 4
    costs = [objective.cost(theta) for theta in np.transpose(labels.getData())]
    assert_allclose(costs, list(map(float, labels.texts)), rtol=1e-6)


def test_with_one_parameter_the_tangent_has_the_slope_of_the_cost(launch):
    app = launch(no_intercept=True, scale="none")
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    slope, height = np.polyfit(*app["landscape_plot"].tangent.getData(), 1)
    assert_allclose([slope, height], [-30 / 3, 45 / 6])


def test_the_bowl_has_ticks_and_an_axis_for_the_cost(app):
    app.drop(LINE)
    app.plot("3D")
    assert app["bowl_plot"].axis_names[-1].texts == ["J(θ)"] and len(app["bowl_plot"].tick_labels.texts) >= 6


def test_the_excess_is_the_cost_above_its_minimum(app):
    app.drop(LINE)
    app.type("iterations", "20")
    app.run()
    assert "J = (1/2m) Σ (h(x) − y)²" in app["cost_plot"].legend.text()
    app.click("Excess")
    _, drawn = app["cost_plot"].curves.taken[-1].getData()
    assert_allclose(10**drawn, app.frame.run.history.costs - app.frame.objective.minimum)


def test_squares_are_drawn_on_request_and_shrink_as_the_fit_improves(app):
    def ink():
        image = app["fit_plot"].canvas.grab().toImage()
        return np.count_nonzero(np.array(image.constBits()) != 255)

    app.drop(LINE)
    app.run()
    plain = ink()
    app.click("Squares")
    at_the_end = ink()
    app.do("to_start")
    assert plain < at_the_end < ink()


def test_following_theta_makes_hovering_large_enough_to_see(launch):
    app = launch(method="sgd", alpha=0.02, epochs=40)
    app.drop(LINE)
    app.run()
    wide = np.ptp(app["landscape_plot"].view.viewRange()[0])
    app.click("Follow θ")
    (left, right), _ = app["landscape_plot"].view.viewRange()
    assert right - left < wide / 4 and left < app.frame.scaled_theta[0] < right


def test_a_diverged_run_leaves_the_plot_once_and_does_not_paint_over_the_others(app):
    app.drop(LINE)
    app.type("iterations", "200")
    app.type("alpha", "2.2")
    app.do("pin")
    app.type("alpha", "0.1")
    app.run()
    lost, _ = app["landscape_plot"].paths.curves.taken
    assert len(lost.getData()[0]) < 15


def test_choosing_a_run_brings_it_forward(app):
    app.drop(LINE)
    app.do("race")
    app.verdict()
    assert [row[3] for row in app.cells("runs")] == ["converged"] * 4
    app["runs"].selectRow(1)
    *others, front = app["landscape_plot"].paths.curves.taken
    assert app.frame.layers[-1].track.colour == theme.now().pins[0]
    assert front.opacity() == 1 > max(curve.opacity() for curve in others)
    chosen = app.frame.chosen
    app.click("Squares")
    assert app["fit_plot"].squares.colour == theme.now().pins[0]
    assert app.text("verdict") == f"Stochastic: {chosen.run.verdict.text}"
    assert app.cells("thetas")[1][1] == f"{chosen.run.theta()[1]:.5g}"
    assert app["cost_plot"].view.viewRange()[0][1] == pytest.approx(chosen.iteration / 40, rel=0.05)


def test_pointing_at_a_point_names_its_row(launch):
    app = launch(features=("x",))
    app.drop("name,x,y\nAda,1,2\nBo,2,4\nCy,4,5\n")
    app.window.grab()
    assert app["fit_plot"].describe(np.array([2.0, 4.0])).startswith("Line 3 · Bo\nx = 2\ny = 4")


@pytest.mark.parametrize("plot", ["cost_plot", "fit_plot"])
def test_a_plots_controls_show_while_it_has_the_focus(app, plot):
    app.drop(LINE)
    app[plot].canvas.setFocus()
    assert app[plot].controls.isVisible()

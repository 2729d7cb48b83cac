"""What the plots and pages really show."""

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPointF, Qt

from core.descent.history import History
from core.plot_data.landscape import Plane
from core.plot_data.thinning import envelope_rows
from gui.look import theme
from tests.gui.degenerate import LINE, X, Y
from tests.gui.driver import LEFT
from tests.support import as_csv, fitted, random_problem

PLOTS = ["fit_plot", "landscape_plot", "cost_plot", "parameter_plot"]


def test_every_plot_draws_its_run_and_the_exact_answer(app):
    app.drop(LINE)
    before = {plot: len(app.pixels(plot, theme.RUN)[0]) for plot in PLOTS[1:]}
    app.run()
    app["scrub"].setValue(300)
    for plot in PLOTS:
        assert np.ptp(app.pixels(plot, theme.RUN)[1]) > 25, plot
        assert len(app.pixels(plot, theme.RUN)[0]) > before.get(plot, 0)
    for plot in PLOTS[:3]:
        assert len(app.pixels(plot, theme.EXACT)[0]) > 15, plot


def test_the_drawn_line_is_the_equation_at_the_cursor(app):
    app.drop(LINE)
    app.run()
    app["scrub"].setValue(250)
    plot, theta = app["fit_plot"], app.frame.run.theta(app.frame.index)
    points = [
        plot.view.mapSceneToView(QPointF(x, y)).toTuple()
        for y, x in zip(*app.pixels("fit_plot", theme.RUN), strict=True)
    ]
    slope, intercept = np.polyfit(*np.transpose(points), 1)
    assert_allclose([intercept, slope], theta, atol=0.02 * np.ptp(plot.view.viewRange()[1]))


def test_a_click_on_the_landscape_sets_the_start_of_the_chosen_pair(app):
    app.drop(as_csv(X, Y))
    app["landscape_x"].setCurrentIndex(3)
    plot = app["landscape_plot"]
    assert "x3" in plot.x_axis.name
    app.qtbot.wait(20)
    spot = plot.view.viewRect().center() + QPointF(plot.view.viewRect().width() / 4, 0)
    app.qtbot.mouseClick(
        plot.canvas.viewport(), LEFT, pos=plot.canvas.mapFromScene(plot.view.mapViewToScene(spot))
    )
    app.settle()
    assert_allclose(
        app.frame.scaled_theta, [0, 0, spot.y(), spot.x()], atol=plot.view.viewRect().width() / 100
    )
    assert app.run().startswith("Converged")
    app.tick("x1", False)
    assert app.frame.scaled_theta.tolist() == [0, 0, 0]


def test_each_contour_has_the_cost_that_it_is_labelled_with():
    objective = fitted(as_csv(X, Y), scale="none")[0].objective
    plane = Plane.of_pair(objective, [0, 2], scaled=False)
    arcs = plane.contours(plane.centre - [3, 1], plane.centre + 2, objective.minimum)
    assert len(arcs) > 10
    for contour in arcs:
        arc = np.vstack(contour.arcs)
        thetas = np.tile(objective.minimiser, (len(arc), 1))
        thetas[:, [0, 2]] = arc
        assert_allclose([objective.cost(theta) for theta in thetas], float(contour.cost), rtol=1e-9)


def test_thinning_keeps_both_ends_and_every_peak():
    history = History(1, 1_000_003, 2_000_000)
    history.buffer[:], history.count = 0, 1_000_003
    history.buffer[[77_777, 1_000_001], 1] = 5, -5
    assert 77_777 in envelope_rows(history, 1, 10, 80_000)
    rows = envelope_rows(history, 1, 0, 1_000_002)
    assert len(rows) < 500 and {0, 77_777, 1_000_001, 1_000_002} <= set(rows)


def test_the_cost_can_be_logarithmic_and_shows_the_hold_out(app):
    app.drop(LINE)
    app.page("model")
    app.type("holdout", "0.3")
    app.page("descent")
    app.run()
    app.click("Log")
    assert len(app.pixels("cost_plot", theme.now().muted)[0]) > 50
    _, drawn = app["cost_plot"].curves.taken[-1].getData()
    assert_allclose(10 ** drawn[[0, -1]], app.frame.run.history.costs[[0, -1]])


def test_residuals_bars_and_band_are_drawn_on_request(app):
    app.drop(LINE)
    app.run()
    plain = app["fit_plot"].canvas.grab().toImage()
    for option in ("Errors", "95% band"):
        app.click(option)
        assert app["fit_plot"].canvas.grab().toImage() != plain
        app.click(option)
        assert app["fit_plot"].canvas.grab().toImage() == plain
    app.plot("Residuals")
    at_the_end = app.pixels("residual_plot", theme.RUN)[0].mean()
    app["scrub"].setValue(450)
    assert app.pixels("residual_plot", theme.RUN)[0].mean() < at_the_end  # too low a line leaves them higher


def test_an_influential_row_leads_to_the_data(app):
    app.drop(as_csv([*range(30), 60], [*np.arange(30) + np.sin(np.arange(30)), 0]))
    app.page("statistics")
    app.wait(lambda: app.cells("influential_rows"))
    assert app.cells("influential_rows")[0][0] == "32"
    assert [row[0] for row in app.cells("coefficients")] == ["intercept", "x1"]
    assert len(app.pixels("quantile_plot", theme.DATA)[0]) > 20
    app["influential_rows"].selectRow(0)
    app.qtbot.keyClick(app["influential_rows"], Qt.Key.Key_Return)
    assert app["preview"].isVisible()
    assert app["preview"].currentIndex().row() == 31


def test_predictions_for_typed_values_and_a_file(app):
    app.drop("x,y\n1,3\n2,6\n3,6\n4,9\n")
    app.page("predict")
    app["prediction_inputs"].item(0, 1).setText("2.5")
    app.wait(lambda: app.text("prediction") or app.text("prediction_warning"))
    assert (app.text("prediction"), app.text("prediction_warning")) == ("y = 6", "")
    assert "between 1.4363 and 10.564" in app.text("prediction_interval")
    app["prediction_inputs"].item(0, 1).setText("10")
    app.wait(lambda: app.text("prediction") or app.text("prediction_warning"))
    assert app.text("prediction_warning").startswith("Extrapolated")
    app["prediction_inputs"].item(0, 1).setText("ten")
    app.wait(lambda: app.text("prediction") or app.text("prediction_warning"))
    assert (app.text("prediction"), app.text("prediction_warning")) == (
        "",
        "“x” must be a number, not “ten”.",
    )
    app.pick_in_dialog(app.file("x\n2.5\n10\n", "new.csv"), app["predict_file"].click)
    app.wait(lambda: app.cells("predictions"))
    assert [(row[1], row[6]) for row in app.cells("predictions")] == [
        ("6", "inside"),
        ("19.5", "extrapolated"),
    ]


def test_rows_without_a_prediction_are_counted_and_explained(launch):
    app = launch(features=("x", "city"))
    app.drop("x,city,y\n1,Oslo,3\n2,Rome,6\n3,Oslo,6\n4,Rome,9\n")
    app.page("predict")
    app.pick_in_dialog(app.file("x,city\n2,Oslo\n,Rome\n3,Paris\n", "new.csv"), app["predict_file"].click)
    app.wait(lambda: app.cells("predictions"))
    for part in ("1 of 3 rows got no prediction", "gaps in “x” (1 row)", "never saw (“Paris”)"):
        assert part in app.text("predictions_summary")


def test_a_right_theta_is_shown_as_right_whatever_its_units_and_settings(launch):
    app = launch(alpha=0.1, iterations=1)
    app.drop("x,y\n1,2\n2,4\n3,9\n")
    app.page("check")
    # One step from zeros is α times the mean of y, and of x y.
    for text, answer, tone in (
        ("0.5000, 0.2333", "is the scaled one", "good"),
        ("0.5000, 1.2333", "Scaling set to “None”", "good"),
        ("1.2333, 0.5000", "intercept comes last", "good"),
        ("1.5000, 3.7000", "not divided", "caution"),
    ):
        app["my_numbers"].setPlainText(text)
        app.click("Check")
        app.wait(lambda answer=answer: answer in app.text("check_outcome"))
        assert app["check_outcome"].parent().property("tone") == tone


def test_many_rows_are_an_image_of_them_all_with_the_outlier_in_view(app):
    x, y = random_problem(3, rows=20_000, features=2)
    y[12_345] = 500
    app.drop(as_csv(x, y))
    app.plot("Residuals")
    app.run()
    for plot in (app["fit_plot"], app["residual_plot"]):
        app.wait(lambda plot=plot: not (plot.scatter.still.busy or plot.scatter.resting.busy))
        assert plot.scatter.still.counts.sum() == plot.scatter.resting.counts.sum() == 20_000
        assert "density of all 20,000 rows" in plot.legend.text()
    app.click("Errors")
    assert "errors: 300 random rows of 20,000" in app["fit_plot"].legend.text()
    app.click("Errors")
    app["run"].trigger()
    assert "300 random rows of 20,000" in app["fit_plot"].legend.text()

    app.tick("x2", on=False)
    density, view = app["fit_plot"].scatter.still, app["fit_plot"].view
    view.setRange(xRange=(-1, 2), yRange=(-5, 7), padding=0)
    view.sigRangeChangedManually.emit([True, True])
    app.wait(lambda: not density.busy)
    expected, *_ = np.histogram2d(y, x[:, 0], density.counts.shape, view.viewRange()[::-1])
    assert expected.sum() > 1000 and (density.counts == expected).all()


def test_hovering_far_out_in_a_zoomed_plot_gives_no_error(app):
    app.drop(LINE)
    app.plot("α sweep", 2)
    app.wait(lambda: len(app["sweep_plot"].curve.getData()[0]))
    for plot in ("fit_plot", "landscape_plot", "sweep_plot", "parameter_plot"):
        assert app[plot].describe(np.array([-1e200, 1e200]))

"""Models built by clicks or typed, their statistics and their predictions, through the real widgets."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gui.look import theme
from tests.core.model.test_terms import frame
from tests.support import as_csv, least_squares, reference

TABLE = frame(0, 80)[["a", "b", "g", "k", "y"]]
CSV = TABLE.to_csv(index=False)


def pick(app, button, entry, row=None):
    if row is not None:
        app["terms"].choose_row(row)
    assert app[button].isEnabled()
    menu = app[button].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(entry)).trigger()
    app.settle()


def names(app):
    return app.controller.work.study.problem.design.names


def test_clicks_and_the_formula_are_one_state(app):
    app.drop(CSV)
    app.page("model")
    assert app["formula"].text() == "y ~ a + b + k"
    app.choose("response", "log")
    pick(app, "change_term", "As a category", 2)
    pick(app, "raise_term", "Add the square", 0)
    pick(app, "change_term", "log(a)", 0)
    pick(app, "add_term", "g")
    pick(app, "multiply_term", "b × g", 2)
    pick(app, "baselines", "r", 4)
    assert app["formula"].text() == "log(y) ~ log(a) + log(a)^2 + b + C(k) + g + b:g"
    assert names(app)[-4:] == ["g=p", "g=q", "b:g=p", "b:g=q"]
    app.tick("b", on=False)
    assert app["formula"].text() == "log(y) ~ log(a) + log(a)^2 + C(k) + g"
    app.type("formula", "y~b+a-1")
    app.type("degree", "2")
    assert app["formula"].text() == "y ~ b + b^2 + a + a^2 - 1" and app["no_intercept"].isChecked()
    app.type("formula", "y ~ b + b^2")
    assert names(app) == ["intercept", "b", "b^2"] and app["degree"].text() == "1"
    app.do("undo")
    assert names(app) == ["b", "b^2", "a", "a^2"]
    assert app.run().startswith("Converged")


@pytest.mark.parametrize(("field", "text"), [("formula", "y ~ a + bb + k"), ("where", "a > 1 and bb < 2")])
def test_a_mistake_is_selected_and_changes_nothing(app, field, text):
    app.drop(CSV)
    app.page("model")
    before = app.controller.work.settings
    app.type(field, text)
    assert app[field].selectedText() == "bb" and app.controller.work.settings == before
    assert "Did you mean “b”?" in app[field].parent().complaint.text()


def test_a_pinned_degree_stays_and_stands_in_the_table(app):
    app.drop(TABLE[["a", "y"]].to_csv(index=False))
    app.page("model")
    app.type("degree", "9")
    app.choose("method", "normal")
    app.click("Pin this model")
    app.type("degree", "2")
    app.wait(lambda: len(app.cells("models")) == 2)
    (nine, f), (two, _) = ((row[3], row[8]) for row in app.cells("models"))
    squares = [np.polyfit(TABLE.a - 2, TABLE.y, degree, full=True)[1][0] for degree in (2, 9)]
    assert (nine, two) == ("10", "3") and float(f) == pytest.approx(
        (squares[0] / squares[1] - 1) * 10, rel=1e-3
    )
    app.page("descent")
    x, y = app["fit_plot"].lines.taken[0].getData()
    assert_allclose(y, np.polyval(np.polyfit(TABLE.a - 2, TABLE.y, 9), x - 2), rtol=1e-6)
    assert len(app["landscape_plot"].frame.positions) == 1 and len(app["cost_plot"].frame.positions) == 2


def test_a_click_on_the_validation_curve_takes_that_value(app):
    app.drop(TABLE[["a", "y"]].to_csv(index=False))
    plot = app["validation_plot"]
    for choice, at, name, value in (("By degree", 3.1, "degree", 3), ("By ridge λ", 1, "ridge", 10)):
        app.page("model")
        app.click(choice)
        app.show_view(plot)
        app.drag("validation_plot", (at, np.mean(plot.view.viewRange()[1])))
        assert app.controller.work.settings.get(name) == pytest.approx(value, rel=0.15)


def test_fit_draws_a_line_for_each_level_and_the_error_bars(launch):
    app = launch(formula="y ~ g * a", sigma="k")
    app.drop(CSV)
    app.run()
    plot = app["fit_plot"]
    x, y = plot.lines.taken[0].getData()
    for level, xs, ys in zip("pqr", np.split(x, 3), np.split(y, 3), strict=True):
        own = TABLE[TABLE.g == level]
        assert_allclose(ys, np.polyval(np.polyfit(own.a, own.y, 1, w=1 / own.k), xs), rtol=1e-5)
    assert_allclose(np.diff(plot.error_bars.getData()[1])[::2], 2 * TABLE.k)
    assert all(len(app.pixels("fit_plot", colour)[0]) for colour in theme.LEVELS[:3])


def test_a_finding_is_announced_and_cured_in_one_click(app):
    x = np.linspace(1, 10, 300)
    app.drop(as_csv(x, 2 * x - 9 + x * np.random.default_rng(0).normal(size=300)))
    app.wait(app["warnings"].isVisible)
    app.click("1 warning about this fit")
    assert "uneven" in app["findings"].text() and "n = 300" in app.text("fit_line")
    classical = app.cells("coefficients")[1][2]
    app.click("Use robust errors")
    app.wait(lambda: not app.controller.worker.busy)
    assert "HC3" in app.text("fit_line") and not app["findings"].text()
    assert app.cells("coefficients")[1][2] != classical
    app["coefficients"].choose_row(1)
    app.click("Test the chosen terms together")
    assert float(app.cells("joint_tests")[0][2]) == pytest.approx(
        float(app.cells("coefficients")[1][3]) ** 2, rel=0.01
    )


def test_a_calibration_is_read_backwards(app):
    app.drop(TABLE[["a", "y"]].to_csv(index=False))
    app.page("predict")
    app.type("inverse", "2")
    intercept, slope = least_squares(TABLE.a.to_numpy(), TABLE.y.to_numpy())
    app.wait(lambda: f"a = {(2 - intercept) / slope:.5g}" in app.text("inverse_result"))


def test_ames_from_the_file_to_its_predictions_without_typing(app):
    test = reference("textbook/ames_test.csv")
    app.drop(reference("textbook/ames_train.csv"))
    app.page("model")
    app.choose("response", "log")
    app.choose("gaps", "fill")
    pick(app, "add_term", "All ")
    app["ridge_auto"].click()
    app.settle()
    study = app.controller.work.study
    assert len(study.problem.rows) == 1460 and study.problem.parameter_count > 250
    assert study.validations[0].rmse < 0.16 and app.run().startswith("Converged")
    app.page("predict")
    app.pick_in_dialog(test, app["predict_file"].click)
    app.wait(app["export_predictions"].isEnabled)
    app.pick_in_dialog(app.folder / "out.csv", app["export_predictions"].click)
    rows = list(csv.DictReader((app.folder / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Id"] for row in rows] == list(map(str, range(1461, 2920)))
    assert all(20_000 < float(row["predicted_exact"]) < 3e6 for row in rows)

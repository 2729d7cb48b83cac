"""Other costs through the real widgets."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from gui.plots.base.relief import ReliefSource
from tests.support import ROOT, as_csv, random_problem

SAMPLES = ROOT / "resources" / "samples"


def test_many_starts_end_at_two_lines_in_two_colours_and_say_so(app):
    app.drop(SAMPLES / "postage.csv")
    app.choose("loss", "tukey")
    app.do("many_starts")
    assert "The 8 starts end at 2 different lines" in app.verdict()
    ends = {}
    for position in app.frame.positions[:-1]:
        if not position.run.verdict.is_plateau:
            ends.setdefault(position.track.colour, []).append(position.run.theta())
    assert_allclose(
        sorted(np.mean(own, axis=0).tolist() for own in ends.values()), [[4, 0.6], [14, 1.5]], atol=1.2
    )


def test_huber_marks_the_rows_that_it_discounts_and_its_edge_is_dragged(app):
    app.drop(SAMPLES / "taxi_fares.csv")
    app.choose("method", "normal")
    app.choose("loss", "huber")
    assert "Newton" in app.run()
    plot, rows, theta = app["fit_plot"], app.frame.objective.problem.rows, app.frame.run.theta()
    delta, residuals = app.frame.objective.delta, rows.y - theta[0] - theta[1] * rows.inputs[0]
    assert sorted(plot.discounted.getData()[1]) == sorted(rows.y[abs(residuals) > delta])
    line = theta[0] + 10 * theta[1]
    app.drag("fit_plot", (10, line + delta), (10, line + 12), (10, line + 20))
    assert float(app.text("delta")) == pytest.approx(20, abs=1) == app.frame.objective.delta


def test_a_text_target_with_two_values_gives_a_sigmoid_and_probabilities(app):
    x = np.linspace(0, 10, 60)
    passed = x - 5 > np.random.default_rng(0).logistic(size=60)
    app.drop(
        "hours,age,result\n"
        + "".join(
            f"{a},{k % 7},{'pass' if b else 'fail'}\n" for k, (a, b) in enumerate(zip(x, passed, strict=True))
        )
    )
    assert not app["loss"].model().item(app["loss"].findData("logistic")).isEnabled()
    app.choose("target", "result")
    assert app.run().startswith("Converged") and app["loss"].currentData() == "logistic"
    theta, (across, heights) = app.frame.run.theta(), app["fit_plot"].lines.taken[0].getData()
    assert_allclose(heights, expit(theta[0] + theta[1] * across))
    app.page("statistics")
    assert [row[0] for row in app.cells("confusion")] == ["Actual fail", "Actual pass"]
    assert float(app.cells("coefficients")[1][5]) == pytest.approx(np.exp(theta[1]), rel=1e-3)
    app.page("predict")
    app.wait(lambda: app.text("prediction").startswith("P(result = pass) = 0.0"))


def test_the_boundary_is_where_both_classes_are_equally_likely(launch):
    app = launch(loss="logistic", degree=2, products=True)
    app.drop(SAMPLES / "admissions.csv")
    app.choose("method", "newton")
    app.run()
    a, b = app["fit_plot"].boundary.lines.taken[0].getData()
    assert len(a) > 50 and abs(app.frame.run.theta() @ [a**0, a, b, a * a, a * b, b * b]).max() < 0.01


def test_lassos_diamond_passes_through_the_minimum_and_its_path_takes_a_click(launch):
    app = launch(lasso=25.0)
    app.drop(as_csv(*random_problem(0, features=2)))
    app.run()
    x, y = app["landscape_plot"].outlines[0].getData()
    assert_allclose(abs(x) + abs(y), abs(app.frame.objective.minimiser[1:]).sum(), rtol=0.02)
    app.show_view(plot := app["shrinkage_plot"])
    app.drag("shrinkage_plot", (plot.view.viewRange()[0][1] - 0.02, 0))
    app.run()
    assert not app.frame.run.theta()[1:].any()


def test_on_many_rows_the_landscape_fills_in_from_a_labelled_sample(launch):
    x, y = random_problem(1, rows=30_000, features=1)
    app = launch(loss="huber")
    app.drop(as_csv(x, y))
    source = app["landscape_plot"].findChild(ReliefSource)
    app.wait(lambda: source.relief and not source.busy)
    assert "from 4,000 random rows" in app["landscape_plot"].legend.text()
    corner, objective = source.relief.window[0], app.frame.objective
    assert objective.minimum + source.relief.heights[0, 0] ** 2 / 2 == pytest.approx(
        objective.cost(corner), rel=0.05
    )

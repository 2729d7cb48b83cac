"""A change of language, theme or presentation makes new widgets, and loses and recomputes nothing."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from gui.plots.base.chart import Chart
from gui.state.open_work import WorkState
from gui.state.run_driver import RunState
from tests.support import as_csv, random_problem

# Each there and back, so that the words can be compared.
CHANGES = {
    "language": ("language:zh_CN", "language:en"),
    "theme": ("theme:dark",),
    "presentation": ("present",),
}
ZOOMED = "fit_plot", "sweep_plot", "residual_plot", "landscape_plot"


def pages(app):
    """What each page shows, once the worker is idle."""
    shown = []
    for page, tables, labels in (
        ("statistics", ("coefficients", "influential_rows"), ()),
        ("predict", ("prediction_inputs", "predictions"), ("prediction", "predictions_summary")),
        ("check", (), ("check_outcome",)),
        ("descent", ("thetas",), ("position", "notes", "equation")),
    ):
        app.page(page)
        shown += [*map(app.cells, tables), *map(app.text, labels)]
    return [*shown, app["my_numbers"].toPlainText()]


def ranges(app):
    for name in ZOOMED:
        app.wait(lambda name=name: app[name].frame)
    app.window.grab()
    return [np.array(app[name].view.viewRange()) for name in ZOOMED]


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_mid_run_keeps_the_cursor_the_zoom_and_every_page(app, qtbot, monkeypatch, change):
    app.drop(as_csv(*random_problem(0, features=1)) + "1,?\n")
    app.type("iterations", "200")
    app["pin"].trigger()
    app.page("statistics")
    app.wait(lambda: app.cells("influential_rows"))
    app.page("predict")
    app["prediction_inputs"].item(0, 1).setText("14")
    app.pick_in_dialog(app.file("x1\n1\n99\n", "new.csv"), app["predict_file"].click)
    app.wait(lambda: app.cells("predictions") and app.text("prediction"))
    app.page("check")
    app["my_numbers"].setPlainText("1.23456, 45.6789")
    app.click("Check")
    app.wait(lambda: app.text("check_outcome").startswith("None of"))
    app.page("descent")
    app.do("reset")  # a check shows the whole run
    app.plot("α sweep", 2)
    app.plot("Residuals")
    app.click("Errors")
    for _ in range(7):
        app["step"].trigger()
    app.wait(lambda: app.frame.iteration == 7 and not app.controller.computing and app["sweep_plot"]._sweep)
    for name in ZOOMED:
        qtbot.keyClick(app[name].canvas, Qt.Key.Key_Plus)
        qtbot.keyClick(app[name].canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.ControlModifier)
    frame, contents, zooms, old_plot = app.frame, pages(app), ranges(app), app["fit_plot"]

    app["recovery_rest"].stop()
    monkeypatch.setattr(app.controller.worker, "add", lambda _: pytest.fail("the worker was given work"))
    app.restyle(*CHANGES[change])
    assert app["fit_plot"] is not old_plot
    assert app.frame == frame and pages(app) == contents and app["fit_errors"].isChecked()
    assert {chart.objectName() for chart in app.window.findChildren(Chart) if chart.zoomed} == set(ZOOMED)
    *free, (before, after) = zip(zooms, ranges(app), strict=True)
    for one, other in free:
        np.testing.assert_allclose(one, other)
    # The landscape keeps its aspect, so in a plot of another shape one axis shows more.
    np.testing.assert_allclose(before.mean(axis=1), after.mean(axis=1))
    assert (np.ptp(after, axis=1) / np.ptp(before, axis=1)).min() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("change", CHANGES)
def test_a_run_that_is_playing_plays_on_in_its_maximised_plot(launch, change):
    app = launch(alpha=1e-9, iterations=10**12)
    app.drop(as_csv(*random_problem(0)))
    app["cost_plot"].maximise_asked.emit()
    app["run"].trigger()
    app.wait(lambda: app.frame.iteration)
    run, iteration = app.frame.run, app.frame.iteration
    for action in CHANGES[change]:
        app[action].trigger()
        app.wait(lambda: not app["restyling"].isActive())
    assert app.frame.run is run and app.frame.iteration >= iteration
    assert app.controller.runs.state is RunState.SOLVING
    assert app["cost_plot"].isVisible() and not app["fit_plot"].isVisible()


def test_the_work_passes_through_its_named_states(app):
    work, runs, seen = app.controller.work, app.controller.runs, []
    for act in (
        lambda: None,
        lambda: app.drop("x,y\n1,2\n2,4\n4,5\n", settle=False),
        lambda: work.change(alpha=0.1),
        runs.run,
        lambda: work.drag(whole_run=True, alpha=0.2),
        runs.reset,
    ):
        act()
        seen.append((work.state.name, runs.state.name))
        app.settle()
    assert seen == [
        ("EMPTY", "WAITING"),
        ("LOADING", "WAITING"),
        ("REVISING", "WAITING"),
        ("READY", "SOLVING"),
        ("DRAGGING", "SOLVED"),
        ("READY", "WAITING"),
    ]
    assert work.state is WorkState.READY

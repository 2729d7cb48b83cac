"""The plots lead: their share of the window, their places, and the keys of a projector."""

import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
)

from gui.plots.base.chart import Chart
from gui.plots.grid import PlotGrid
from gui.window.main_window import MainWindow
from resources import course
from tests.gui.driver import Driver
from tests.support import as_csv, random_problem

DATA = as_csv(*random_problem(0))
Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def on_a_laptop(app):
    app.window.showNormal()
    app.window.resize(1366, 768)
    for _ in range(3):
        app.window.grab()
        QApplication.processEvents()


def share_inside_axes(app):
    boxes = [chart.view.size() for chart in app.window.findChildren(Chart) if chart.isVisible()]
    return sum(box.width() * box.height() for box in boxes) / (app.window.width() * app.window.height())


def controls(app):
    """Each tab counts as one, and a list as one."""
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView
    shown = [
        one for kind in kinds for one in app.window.findChildren(kind) if not one.visibleRegion().isEmpty()
    ]
    return sum(not isinstance(one, QHeaderView) for one in shown) + app.window.findChild(QTabBar).count()


def titles(app):
    charts = [chart for chart in app.window.findChildren(Chart) if chart.isVisible()]
    return [chart.title.text() for chart in sorted(charts, key=lambda chart: (chart.y(), chart.x()))]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_the_plots_have_the_window_and_few_controls_show(app, language):
    app.restyle(f"language:{language}")
    app.drop(DATA)
    app.run()
    on_a_laptop(app)
    assert share_inside_axes(app) >= 0.4 and controls(app) <= 27
    app.restyle("present")
    on_a_laptop(app)
    assert share_inside_axes(app) >= 0.6


@pytest.mark.parametrize("lesson", course())
def test_a_lesson_on_a_projector_leaves_half_the_screen_to_the_plots(app, lesson):
    app.restyle("present")
    app.do(f"lesson:{lesson}")
    app.verdict()
    on_a_laptop(app)
    assert app["lesson"].isVisible() and share_inside_axes(app) >= (
        0.25 if app["explain"].isVisible() else 0.5
    )


def test_the_first_screen_has_no_dead_panels(app):
    assert not any(app[name].isVisible() for name in ("side", "pages", "play", "verdict"))


def test_any_plot_goes_in_any_place_and_alpha_stays_in_reach(app):
    app.drop(DATA)
    app.do("plots:2")
    assert titles(app) == ["Fit", "Landscape"]
    app.plot("Cost", 0)
    assert titles(app) == ["Cost", "Landscape"]
    app.do("plots:4")
    assert titles(app) == ["Cost", "Landscape", "Fit", "Parameters"]
    app["fit_plot"].maximise_asked.emit()
    assert titles(app) == ["Fit"] and app["play"].isVisible() and app["alpha_slider_in_bar"].isVisible()
    app["alpha_slider_in_bar"].setValue(60)
    app.settle()
    assert app.frame.run.plan.alpha == float(app.text("alpha"))


@pytest.mark.parametrize("focused", ["page_stack", "method", "features", "alpha_slider", "alpha", "scrub"])
def test_a_clicker_steps_and_changes_no_setting(app, qtbot, focused):
    app.drop(DATA)
    app.run()
    app.do("to_start")
    settings = app.controller.work.settings
    app[focused].setFocus()
    for key, iteration in ((Key.Key_PageDown, 1), (Key.Key_PageDown, 2), (Key.Key_PageUp, 1)):
        qtbot.keyClick(app.window.windowHandle(), key)
        app.wait(lambda iteration=iteration: app.frame.iteration == iteration)
    qtbot.keyClick(app.window.windowHandle(), Key.Key_End, CONTROL)
    app.wait(lambda: app.controller.playback.ended)
    assert app.controller.work.settings == settings


def test_space_plays_and_pauses_after_a_file_is_opened(launch, qtbot):
    app = launch(alpha=1e-9, iterations=10**12)
    app.drop(DATA)
    for playing in (True, False, True):
        qtbot.keyClick(app.window.windowHandle(), Key.Key_Space)
        app.wait(lambda playing=playing: app.controller.playback.playing == playing)


def test_controls_show_only_where_they_apply(app):
    app.drop(DATA)
    assert not app["batch_size"].isVisible() and not app["runs"].isVisible()
    app["method"].setCurrentIndex(app["method"].findText("Mini-batch descent"))
    app.settle()
    assert app["batch_size"].isVisible() and 1 < app.frame.run.plan.batches.size < 40
    app.choose("method", "normal")
    assert not any(app[name].isVisible() for name in ("alpha", "alpha_slider", "scrub", "batch_size"))


@pytest.mark.parametrize("then", ["wait", "open", "close"])
def test_the_workspace_is_made_behind_the_welcome_or_as_soon_as_it_is_needed(launch, qtbot, tmp_path, then):
    window = MainWindow()
    app = Driver(window, qtbot, tmp_path)
    window.show()
    app.wait(lambda: any(isinstance(one, PlotGrid) for one in QApplication.topLevelWidgets()))
    assert not window.screens.workspace
    if then == "wait":
        app.wait(lambda: window.screens.workspace)
    if then != "close":
        app.drop("x,y\n1,2\n2,4\n4,5\n")
        assert app.run().startswith("Converged") and app["fit_plot"].isVisible()
    window.close()
    shiboken6.delete(window)
    assert not any(isinstance(one, PlotGrid) for one in QApplication.allWidgets())


def test_notes_below_the_fold_are_counted_at_the_top_and_reached_by_a_click(app):
    rows = "".join(
        f"{k},{k * k % 7},{k % 3},{k % 5},{k**3 % 11},{k % 4},{k * k % 13}\n" for k in range(2, 30)
    )
    app.drop(f"a,b,c,d,e,f,y\n{rows}1,,1,1,1,1,1\n")
    app.window.resize(1366, 600)
    app.wait(lambda: app["notes"].visibleRegion().isEmpty())
    assert "Left out" in app["notes_link"].toolTip()
    app.click(app["notes_link"].text())
    assert not app["notes"].visibleRegion().isEmpty()


@pytest.mark.parametrize("name", ["smoker", "whether they have ever smoked"])
def test_a_scroll_bar_never_covers_the_only_row_of_a_table(launch, name):
    app = launch(features=("x", name))
    app.drop(
        f"x,{name},y\n" + "".join(f"{k % 7},{'ab'[k % 2]},{k % 5 + 900 * (k % 2)}\n" for k in range(400))
    )
    app.page("statistics")
    app.window.grab()
    table = app["joint_tests"]
    app.wait(lambda: table.viewport().height() >= table.row_height - 1)
    assert table.horizontalScrollBar().isVisible() == (name != "smoker")

"""Themes, languages, the keyboard, the layout and unexpected errors."""

import re
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QFileOpenEvent, QStyleHints
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from gui.dialogs.error import ErrorReporter
from gui.look import theme
from gui.look.appearance import first_offered
from gui.panels.progress import ProgressStrip
from gui.plots.base.chart import Chart
from gui.plots.base.view import View

THREE = "x,y\n1,2\n2,4\n4,5\n"
Key, Modifier = Qt.Key, Qt.KeyboardModifier
# Names, keys and notation that are the same in Chinese.
UNTRANSLATED = re.compile(
    r"<[^>]*>|&\w+;|\(&\w\)|Thetascope|English|Excel|Windows|NumPy|LaTeX|AdaGrad|RMSProp|Adam|Big5|Shift|Ctrl|Home|End|Tab|Esc"
    r"|PgDown|PgUp|Huber|Tukey|Lasso|auto|column \d"
    r"|Enter|Delete|log(10|1p)?\(|sqrt\(|utf|gbk|\.csv|[A-Z]{2,}|Ty"
)


def texts_of(window):
    for item in [window, *window.findChildren(QWidget), *window.findChildren(QAction)]:
        yield item.toolTip()
        if isinstance(item, QWidget):
            yield from (item.accessibleName(), item.windowTitle())
        if isinstance(item, QLabel | QAbstractButton | QAction | QLineEdit):
            yield item.text()
        if isinstance(item, QLineEdit | QPlainTextEdit):
            yield item.placeholderText()
        if isinstance(item, QTextBrowser):
            yield item.toPlainText()
        if isinstance(item, Chart):
            yield from (item.x_axis.name, item.y_axis.name, item.describe(np.ones(2)))
        if isinstance(item, QComboBox):
            yield from map(item.itemText, range(item.count()))
        if isinstance(item, QAbstractItemView) and not isinstance(item, QHeaderView):
            model = item.model()
            yield from (str(model.index(row, 0).data()) for row in range(model.rowCount()))
            yield from (str(model.headerData(j, Qt.Orientation.Horizontal) or "") for j in range(8))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"alpha": 9.0, "holdout": 0.2},
        {"method": "sgd", "rule": "adam", "epochs": 2},
        {"method": "normal", "ridge": 1.0},
        {"scale": "none", "iterations": 3, "degree": 2},
    ],
    ids=str,
)
def test_after_a_switch_to_chinese_no_english_is_left(launch, settings):
    app = launch(**settings)
    app.drop("1,5,2\n2,?,4\n4,1,5\n5,7,5\n6,2,9\n9,3,9\n10,8,14\n", "表.csv")
    app["pin"].trigger()
    app.run()
    theta = app.frame.scaled_theta
    app.restyle("language:zh_CN")
    assert (app.frame.scaled_theta == theta).all() and len(app.frame.positions) == 2
    app["recent"].clear()
    seen = set()
    for view in app.window.findChildren(View):
        app.show_view(view)
        seen.update(texts_of(app.window))
    app.page("predict")
    for dialog in ("keys", "import_options"):
        app[dialog].trigger()
        app.wait(lambda: not app.controller.worker.busy)
        seen.update(texts_of(app.window))
        QApplication.activeModalWidget().reject()
    assert "学习率 α" in seen
    assert [text for text in seen if re.search("[A-Za-z]{3}", UNTRANSLATED.sub("", text))] == []


@pytest.mark.parametrize(
    ("wanted", "language"),
    [
        (["zh-Hans-CN"], "zh_CN"),
        (["fr", "zh-SG", "en"], "zh_CN"),
        (["en-GB", "zh"], "en"),
        (["de"], "en"),
        (["C"], "en"),
    ],
)
def test_the_language_follows_the_system(wanted, language):
    assert first_offered(wanted) == language


def test_the_theme_follows_the_system_until_one_is_chosen(launch, monkeypatch):
    def is_dark(app):
        return app["fit_plot"].grab().toImage().pixelColor(100, 3).lightness() < 100

    app = launch()
    app.drop(THREE)
    app.plot("Residuals")
    app["my_numbers"].setPlainText("1, 2")
    app["landscape_x"].setCurrentIndex(1)
    app.page("predict")
    app["prediction_inputs"].item(0, 1).setText("14")
    app.page("descent")
    verdict = app.run()
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    app.wait(lambda: is_dark(app))
    assert app.text("verdict") == verdict and app["residual_plot"].isVisible()
    assert app["my_numbers"].toPlainText() == "1, 2"
    app.wait(lambda: app["landscape_plot"].x_axis.name == "scaled θ₁: x")
    app.page("predict")
    app.wait(lambda: app.text("prediction") == "y = 14.5")
    app.restyle("theme:light")
    assert not is_dark(app) and not is_dark(launch())


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("presenting", [False, True])
def test_no_button_is_cut_short_on_a_small_laptop(app, language, presenting):
    app.restyle(f"language:{language}", *["present"] * presenting)
    app.window.showNormal()
    app.window.resize(1366, 740)
    app["lesson:stochastic"].trigger()
    app.verdict()
    for view in app.window.findChildren(View):
        app.show_view(view)
        assert app.window.size().toTuple() == (1366, 740)
        buttons = [
            button
            for button in app.window.findChildren(QAbstractButton)
            if button.isVisible() and button.text()
        ]
        assert [button.text() for button in buttons if button.width() < button.sizeHint().width()] == []


def linear(colour):
    rgb = np.array(QColor(colour).getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(*colours):
    darker, lighter = sorted(linear(colour) @ (0.2126, 0.7152, 0.0722) + 0.05 for colour in colours)
    return lighter / darker


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_and_the_main_marks_have_the_contrast_that_wcag_asks(look):
    assert (
        min(
            contrast(colour, look.surface)
            for colour in (look.text, look.muted, look.accent, *look.strong.values())
        )
        >= 4.5
    )
    assert min(contrast(colour, look.surface) for colour in (theme.RUN, theme.EXACT, *look.pins)) >= 3


def test_every_control_has_a_name_and_is_reached_by_tab(app, qtbot):
    app.drop(THREE)
    app.run()
    app["solver_fold"].click()
    for page in ("data", "descent", "statistics", "predict", "check"):
        app.page(page)
        reached = set()
        for _ in range(90):
            qtbot.keyClick(QApplication.focusWidget() or app.window, Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        assert [
            one
            for one in reached
            if not (one.accessibleName() or (isinstance(one, QAbstractButton) and one.text()))
        ] == []
        wanted = [
            *app.window.findChildren(QComboBox),
            *(chart.canvas for chart in app.window.findChildren(Chart)),
        ]
        assert {one for one in wanted if one.isVisible()} <= reached


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_no_shortcut_or_mnemonic_is_used_twice(app, language):
    app.restyle(f"language:{language}")
    everywhere = [
        one
        for one in app.window.findChildren(QAction)
        if one.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
    ]
    keys = [key.toString() for action in everywhere for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    for menu in [app.window.menuBar(), *app.window.findChildren(QMenu)]:
        letters = [
            letter.lower() for action in menu.actions() for letter in re.findall(r"&(\w)", action.text())
        ]
        assert len(letters) == len(set(letters)), letters


def test_points_and_the_start_are_set_from_the_keyboard(app, qtbot):
    def press(plot, *keys, modifier=Modifier.NoModifier):
        for key in keys:
            qtbot.keyClick(app[plot].canvas, key, modifier)
            app.settle()

    def points():
        return app.controller.work.study.problem.rows

    app.drop(THREE)
    app.click("Edit")
    press("fit_plot", Key.Key_Down, Key.Key_Return)
    added = points().y[-1]
    assert len(points()) == 4
    press("fit_plot", Key.Key_Up, Key.Key_Up, modifier=Modifier.ShiftModifier)
    assert len(points()) == 4 and points().y[-1] > added
    press("fit_plot", Key.Key_Delete)
    assert points().y.tolist() == [2, 4, 5]
    press("landscape_plot", Key.Key_Right, Key.Key_Right, Key.Key_Return)
    assert app.frame.run.plan.start[0] > app.frame.objective.minimiser[0]
    width = np.ptp(app["cost_plot"].view.viewRange()[0])
    press("cost_plot", Key.Key_Plus)
    assert np.ptp(app["cost_plot"].view.viewRange()[0]) < width
    press("cost_plot", Key.Key_0)
    assert not app["cost_plot"].zoomed


def test_any_plot_fills_the_window_and_escape_restores_it(app, qtbot):
    app.drop(THREE)
    for view in app.window.findChildren(View):
        app.show_view(view)
        size = view.size()
        view.maximise_asked.emit()
        app.wait(lambda view=view: view.width() > 1300 and view.height() > 450)
        qtbot.keyClick(app.window, Key.Key_Escape)
        app.wait(lambda view=view, size=size: view.size() == size)


def test_presentation_has_larger_type_until_escape(app, qtbot):
    app.drop(THREE)
    verdict, height = app.run(), app["verdict"].fontMetrics().height()
    app.restyle("present")
    assert app["verdict"].fontMetrics().height() > 1.25 * height and app.text("verdict") == verdict
    app.restyle("back")
    assert app["verdict"].fontMetrics().height() == height and not app.window.isFullScreen()


def test_the_layout_and_the_folder_are_remembered_until_reset(launch, tmp_path):
    app = launch()
    app.drop(THREE)
    usual = app.window.screens.workspace.sizes()
    app.window.screens.workspace.moveSplitter(400, 1)
    app.plot("3D", 1)
    app.window.close()

    app = launch()
    app.pick_in_dialog("data.csv", app["open"].trigger)
    assert app.text("file") == "data.csv"
    assert app["bowl_plot"].isVisible() and app.window.screens.workspace.sizes()[0] == 400
    app["reset_layout"].trigger()
    app.window.resize(1366, 740)
    app.wait(lambda: app.window.screens.workspace.sizes()[0] <= usual[0])
    assert app["landscape_plot"].isVisible()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_details_to_copy_and_the_work_stays(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(app.window).report)
    app.drop(THREE)
    with monkeypatch.context() as patch:
        patch.setattr("gui.state.loading.revise", lambda *_: 1 / 0)
        app.type("alpha", "0.3")
    app.answer("Copy the details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    app.answer("Close")
    assert app.run().startswith("Converged")


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize(
    "where", ["gui.plots.base.items.Curve.paint_pixels", "gui.widgets.text_table.one_line"]
)
def test_an_error_while_painting_is_reported_once(app, monkeypatch, where):
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(app.window).report)
    app.drop(THREE)
    with monkeypatch.context() as patch:
        patch.setattr(where, lambda *_: 1 / 0)
        app.window.grab()
        app.answer("Close")
        app.window.grab()
        QApplication.processEvents()
        assert not QApplication.activeModalWidget()
    assert app.run().startswith("Converged")


def test_a_window_that_is_switched_to_chinese_reads_as_one_that_began_so(launch):
    def worked(app):
        app.drop("x,z,y\n1,5,2\n2,?,4\n4,1,5\n5,7,5\n6,2,9\n")
        app.do("race")
        app.verdict()
        return app

    def texts(app):
        app["recent"].clear()
        # The hidden progress strip keeps whichever stage it showed last.
        return set(texts_of(app.window)) - set(texts_of(app.window.findChild(ProgressStrip)))

    switched = worked(launch())
    switched.restyle("language:zh_CN")
    assert texts(switched) == texts(worked(launch()))


def test_a_document_from_the_finder_is_opened(app):
    assert app.window.services.files.eventFilter(app.window, QFileOpenEvent(str(app.file(THREE))))
    app.settle()
    assert app.run().startswith("Converged")

"""The answer, the notation, and tables that sort and copy."""

import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from gui.plots.base.view import View
from tests.gui.window.test_desktop import texts_of

THREE = "x,y\n1,2\n2,4\n4,5\n"


def sort_by(app, table, column):
    header = app[table].horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 5)
    app.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def copied(app, table):
    with app.qtbot.waitActive(app.window):
        app.window.activateWindow()
    app[table].setFocus()
    app.qtbot.keyClick(app.window.windowHandle(), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_before_a_run_the_answer_has_symbols_and_then_numbers_in_either_units(app):
    app.drop(THREE)
    assert app.text("equation") == "h(x) = θ₀ + θ₁ × x"
    app.run()
    assert app.text("equation") == "h(x) = 1.5 + 0.92857 × x"
    assert app.cells("thetas") == [["θ₀ intercept", "1.5", "1.5"], ["θ₁ x", "0.92857", "0.92857"]]
    app.click("Show scaled")
    assert app.cells("thetas")[0] == ["θ₀ intercept", "3.6667", "3.6667"]


def test_in_the_other_notation_no_theta_is_left_but_a_users_own(app):
    app.drop(THREE.replace("x", "hθ"))
    app.run()
    app.restyle("notation:weights")
    seen = set()
    for view in app.window.findChildren(View):
        app.show_view(view)
        seen.update(texts_of(app.window))
    app.page("predict")
    app.wait(lambda: app.text("prediction"))
    seen.update(texts_of(app.window))
    assert app.text("equation") == "f(x) = 1.5 + 0.92857 × hθ"
    assert {text for text in seen if re.search("(?<!h)θ", text)} <= {"θ", "h, θ"}


def test_the_table_sorts_by_value_and_copies_whole_with_formulas_made_harmless(app):
    app.drop("name,x,y\n=1+1,10,2\nb,9,-4\nc,100,5\n")
    app.page("data")
    sort_by(app, "preview", 2)
    assert [row[2] for row in app.cells("preview")] == ["9", "10", "100", "x"]
    assert copied(app, "preview") == [
        ["Fate", "name", "x", "y"],
        ["used", "b", "9", "-4"],
        ["used", "'=1+1", "10", "2"],
        ["used", "c", "100", "5"],
        ["header", "name", "x", "y"],
    ]
    sort_by(app, "preview", 2)
    assert [row[2] for row in app.cells("preview")] == ["100", "10", "9", "x"]
    assert app["preview"].horizontalHeader().length() == app["preview"].viewport().width()


def test_predict_gives_the_runs_own_value_beside_the_exact_one(launch):
    app = launch(scale="none", alpha=0.1, iterations=1)
    app.drop(THREE)
    app.run()
    app.page("predict")
    app["prediction_inputs"].item(0, 1).setText("7")
    app.wait(lambda: app.text("prediction") == "y = 8")
    assert (
        app.text("prediction_own") == "y = 7.366667"
        and app["prediction_own"].font() == app["prediction"].font()
    )
    app.pick_in_dialog(app.file("x\n7\n?\n0\n", "new.csv"), app["predict_file"].click)
    app.wait(lambda: app.cells("predictions"))
    sort_by(app, "predictions", 0)
    assert [row[:2] for row in app.cells("predictions")] == [
        ["0.3666667", "1.5"],
        ["7.366667", "8"],
        ["–", "–"],
    ]
    assert [row[6] for row in copied(app, "predictions")] == [
        "Range",
        "extrapolated",
        "extrapolated",
        "no prediction",
    ]

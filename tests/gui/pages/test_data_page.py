"""The Data page, through its widgets."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.support import as_csv, least_squares, random_problem

STATES = (
    "Survey\nstate,zone,x,y\na,n,11,21.5\nb,s,27,39.1\nc,n,35,64.2\nd,s,42,80.9\ne,n,58,99.3\nall,,173,305\n"
)


def fates(app):
    return [row[0] for row in app.cells("preview")]


def terms(app):
    return app.controller.work.study.problem.design.names[1:]


def test_fates_are_shown_reversed_and_undone(app):
    app.drop(STATES)
    app.page("data")
    assert fates(app) == ["comment", "header", *["used"] * 5, "summary"]
    assert app.text("fates") == "5 used, 1 header, 1 comment, 1 summary"
    for place, command, fate in ((7, "Use as data", "used"), (2, "Leave out", "excluded")):
        app["preview"].selectRow(place)
        next(action for action in app["preview"].actions() if action.text() == command).trigger()
        app.settle()
        assert fates(app)[place] == fate
    assert app.frame.objective.exact.theta == pytest.approx(
        least_squares([27, 35, 42, 58, 173], [39.1, 64.2, 80.9, 99.3, 305])
    )
    app.do("undo")
    app.do("undo")
    assert app.text("rows") == "5 of 6 rows used, 1 left out"


def test_x_and_y_in_two_files_are_joined_named_and_typed(app):
    x, y = np.arange(12) % 3, random_problem(0, rows=12)[1]
    app.drop("".join(f"{value}\n" for value in x), "x.dat")
    assert "only one column" in app.text("refusal")
    other = app.file("".join(f"{value}\n" for value in y), "y.dat")
    app.pick_in_dialog(other, lambda: app.click("Add columns…"))
    app.page("data")
    app.type("column_name", "dose")
    assert terms(app) == ["dose"] and app.frame.objective.exact.theta == pytest.approx(least_squares(x, y))
    app.choose("column_type", "category")
    assert terms(app) == ["dose=1", "dose=2"]
    app.choose("column_type", None)
    assert terms(app) == ["dose"]


def test_columns_are_searched_and_taken_at_once(app):
    app.drop(STATES)
    app.page("data")
    app.wait(lambda: app.cells("columns")[2][4])
    assert app.cells("columns")[2] == ["x", "number", "0", "", "0.98"]
    app.click("Use the text columns")
    assert terms(app) == ["zone=s", "x"]
    app.type("column_search", "text", enter=False)
    assert [row[0] for row in app.cells("columns")] == ["state", "zone"]
    app.click("Use none listed")
    assert terms(app) == ["x"]
    app.click("Use all text")
    assert terms(app) == ["zone=s", "x"]


def test_another_target_does_not_make_the_old_one_a_feature(app):
    app.drop(as_csv(*random_problem(0)))
    app.choose("target", "x1")
    assert terms(app) == ["x2", "x3"]


@pytest.mark.parametrize(("page", "plot"), [("data", "column_plot"), ("descent", "fit_plot")])
def test_a_point_is_left_out_from_a_plot(app, page, plot):
    app.drop(STATES)
    app.page(page)
    app.hover(plot, 35, 64.2)
    app.drag(plot, (35, 64.2), button=Qt.MouseButton.RightButton)
    (action,) = QApplication.activePopupWidget().actions()
    assert action.text() == "Leave out line 5"
    action.trigger()
    QApplication.activePopupWidget().close()
    app.settle()
    assert "Excluded 1 row: line 5" in app.text("notes")
    app.click("Take it back")
    assert app.controller.work.settings.model.exclude == ()


def test_an_influential_row_is_left_out_from_its_list(app):
    x, y = random_problem(0)
    y[30] += 40
    app.drop(as_csv(x, y))
    app.page("statistics")
    app.wait(lambda: app.cells("influential_rows"))
    app["influential_rows"].selectRow(0)
    app.click("Leave out")
    assert app.frame.objective.exact.theta == pytest.approx(
        least_squares(np.delete(x, 30, 0), np.delete(y, 30))
    )


def test_a_row_of_a_long_table_is_revealed_once_the_worker_has_listed_the_lines(app):
    app.drop("x,y\n" + "".join(f"{k % 97},{k % 89}\n" for k in range(120_000)) + "900,5000\n1,1\n")
    app.page("statistics")
    app.wait(lambda: app.cells("influential_rows"))
    app["influential_rows"].choose_row(0)
    app["influential_rows"].activated.emit(app["influential_rows"].currentIndex())
    app.wait(lambda: app["preview"].chosen_row == 120_001)
    assert "120,002 used" in app.text("fates")


def test_a_target_of_two_words_is_plotted_and_correlated_as_0_and_1(launch):
    app = launch(loss="logistic", target="passed")
    app.drop("x,passed\n1,no\n2,yes\n3,no\n5,yes\n4,\n8,yes\n")
    app.page("data")
    r = np.corrcoef([1, 2, 3, 5, 8], [0, 1, 0, 1, 1])[0, 1]
    app.wait(lambda: f"{r:.2f}" in app.cells("columns")[0][-1])
    assert app["column_plot"].y_axis.name == "passed = yes"

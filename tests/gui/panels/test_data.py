"""Getting data into the window, and choosing the model."""

import gc
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from resources import samples
from tests.gui.driver import LEFT
from tests.support import workbook

DATA = "a,b,city,y\n1,5,Oslo,3\n2,?,Rome,5\n3,1,Oslo,8\n4,7,Rome,8\n5,2,Oslo,13\n"


def terms(app):
    return app.controller.work.study.problem.design.names[1:]


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.file)
def test_each_sample_is_one_click_away_and_converges(app, sample):
    app.qtbot.mouseClick(app[sample.file], LEFT)
    app.settle()
    assert "synthetic" in app.text("file")
    assert app.run().startswith("Converged")


def test_target_and_features_are_chosen_in_the_panel(app):
    app.drop(DATA)
    assert (terms(app), app.text("rows")) == (["a", "b"], "4 of 5 rows used, 1 left out")
    app.tick("b", False)
    app.tick("city")
    assert (terms(app), app.text("rows")) == (["a", "city=Rome"], "5 of 5 rows used")
    app.choose("target", "a")
    assert terms(app) == ["city=Rome"]
    app.tick("city", False)
    assert "at least one feature" in app.text("refusal") and not app["run"].isEnabled()
    app.tick("y")
    assert not app["refusal"].isVisible() and app["run"].isEnabled()


def test_the_preview_marks_rows_left_out(app):
    app.drop(DATA)
    app.page("data")
    model = app["preview"].model()
    marked = [model.index(row, 0).data(Qt.ItemDataRole.BackgroundRole) is not None for row in range(1, 6)]
    assert marked == [False, True, False, False, False]
    assert app.cells("preview")[2] == ["lacking a value", "2", "?", "Rome", "5"]
    assert "line 3" in app.text("notes")
    assert app.text("how_read") == "UTF-8, commas, header on line 1"


def test_a_bad_file_is_named_and_what_was_open_stays_open(app):
    app.drop(DATA)
    app.tick("b", False)
    verdict = app.run()
    app.drop(b"", "void.csv")
    assert app.text("refusal") == "Cannot read void.csv: it is empty."
    assert (app.text("file"), app.text("verdict"), terms(app)) == ("data.csv", verdict, ["a"])
    app.click("Dismiss")
    assert not app["refusal"].isVisible()
    assert app.run() == verdict and terms(app) == ["a"]


def test_a_cancelled_load_leaves_what_was_open(app):
    app.drop(DATA)
    app.drop("p,q\n1,2\n3,4\n", "other.csv", settle=False)
    app["cancel"].click()
    assert app.run().startswith("Converged")
    assert app.text("file") == "data.csv"


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("day,y\n01/02/2024,1\n02/02/2024,2\n", "Day first"),
        ("x,y\n1,2\n3,4,5\n6,8\n9,9\n", "Skip the long rows"),
    ],
)
def test_a_question_about_a_file_takes_one_click(app, content, answer):
    app.drop(content)
    assert not app["run"].isEnabled()
    app.click(answer)
    assert not app["refusal"].isVisible()
    assert app.run().startswith("Converged")


def test_a_wrong_column_on_the_command_line_can_be_put_right(launch):
    app = launch(target="nope", features=("gone",))
    app.drop(DATA)
    assert "no column" in app.text("refusal")
    app.choose("target", "y")
    assert terms(app) == ["a", "b"]


def test_recent_files_outlive_the_window(launch):
    launch().drop(DATA, "R&D.csv")
    app = launch()
    action = app["recent"].actions()[0]
    assert action.text().endswith("R&&D.csv")
    action.trigger()
    app.settle()
    assert app.text("file") == "R&D.csv"


def test_cells_can_be_pasted(app):
    QApplication.clipboard().setText("größe\ty\r\n1,5\t3\r\n2,5\t5\r\n")
    app["paste"].trigger()
    app.settle()
    app.run()
    assert app.text("equation").endswith("+ 2 × größe")


def test_reload_keeps_the_choices(app):
    app.drop(DATA)
    app.tick("a", False)
    app.file(DATA + "6,3,Rome,14\n")
    app["reload"].trigger()
    app.settle()
    assert (terms(app), app.text("rows")) == (["b"], "5 of 6 rows used, 1 left out")


def test_the_import_dialog_previews_and_applies_overrides(app):
    app.drop("x;y\n1.5;-200\n2.5;4\n3.5;7\n")
    app.choose("target", "x")
    app.tick("y")
    app.do("import_options")
    app.wait(lambda: len(app.cells("import_preview")) == 3)
    app.type("header_row", "2")
    app.wait(lambda: len(app.cells("import_preview")) == 2)
    app.type("header_row", "")
    app.choose("separator", "tab")
    app.wait(lambda: len(app.cells("import_preview")[0]) == 1)
    app.choose("separator", "semicolon")
    app.type("missing", "-200; 999", enter=False)
    app.click("OK")
    assert app.text("rows") == "2 of 3 rows used, 1 left out"
    assert terms(app) == ["y"]


def test_the_import_dialog_offers_the_sheets(app):
    app.drop(workbook(A=[["x", "y"], *[[1, 2]] * 3], B=[["p", "q"], [3, 4]]), "book.xlsx")
    app.do("import_options")
    app.wait(lambda: app["sheet"].count() == 2)
    app["sheet"].setCurrentIndex(1)
    app.click("OK")
    app.page("data")
    assert terms(app) == ["p"] and "“B”" in app.text("how_read")


def test_names_stay_text(app):
    app.drop("<b>x<y,R&D\n1,2\n2,5\n3,?\n4,4\n")
    app.run()
    plot = app["fit_plot"]
    assert [axis.name for axis in (plot.x_axis, plot.y_axis)] == ["<b>x<y", "R&D"]
    showing = [
        label for label in app.window.findChildren(QLabel) if "<b>x" in label.text() or "R&D" in label.text()
    ]
    assert len(showing) >= 2
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_what_belongs_to_one_file_does_not_reach_the_next(launch):
    app = launch()
    QApplication.clipboard().setText("hello there")
    app["paste"].trigger()
    app.settle()
    app.drop("größe,y\n1,2\n2,5\n3,5\n".encode("utf-16"))
    assert terms(app) == ["größe"]
    app.page("model")
    app.type("ridge", "100")
    app["sample:braking.csv"].trigger()
    app["sample:study_hours.csv"].trigger()
    app.settle()
    assert (terms(app), app.text("ridge")) == (["hours"], "0")


def test_the_command_lines_order_of_features_is_kept(launch):
    app = launch(features=("city", "a"))
    app.drop(DATA)
    app.tick("b")
    assert terms(app) == ["city=Rome", "a", "b"]


def test_no_view_keeps_the_previous_file_in_memory(app):
    app.drop(DATA)
    app.run()
    app.plot("Residuals")
    app.plot("3D", 1)
    app.choose("landscape_units", False)  # an option of the plot that is now hidden
    for page in ("predict", "statistics"):
        app.page(page)
    app.wait(lambda: app.cells("influential_rows"))
    table, problem = (
        weakref.ref(app.controller.work.study.table),
        weakref.ref(app.controller.work.study.problem),
    )
    app.drop("p,q\n1,2\n3,5\n", "other.csv")
    gc.collect()
    assert (table(), problem()) == (None, None)

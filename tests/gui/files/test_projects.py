"""Saving, reopening, unsaved work, and undo."""

import shutil

import pytest
from numpy.testing import assert_array_equal
from PySide6.QtCore import Qt

from core.support import limits
from tests.support import as_csv, random_problem

THREE = "x,y\n1,2\n2,4\n4,5\n"


def histories(app):
    app.run()
    return [place.run.history.buffer[: place.run.history.count] for place in app.frame.positions]


def test_a_project_reopens_with_its_pins_and_points_and_repeats_every_run(launch, tmp_path):
    app = launch(method="sgd", epochs=20)
    app.drop(THREE)
    app.click("Edit")
    app.drag("fit_plot", (3, 1))
    app["pin"].trigger()
    app.choose("method", "batch")
    app.type("alpha", "0.3")
    app.click("Passes")
    expected = histories(app)
    assert app.window.isWindowModified()
    app.pick_in_dialog(tmp_path / "lesson 1.2", app["save"].trigger)
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith("lesson 1.2.thetascope")

    (tmp_path / "mail").mkdir()
    (tmp_path / "data.csv").unlink()
    other = launch()
    other.drop(shutil.move(tmp_path / "lesson 1.2.thetascope", tmp_path / "mail" / "lesson 1.2.thetascope"))
    assert other["alpha"].text() == "0.3" and not other.window.isWindowModified()
    for ours, theirs in zip(histories(other), expected, strict=True):
        assert_array_equal(ours, theirs)
    assert other.frame.by_passes and other.window.close()


def test_closing_asks_only_about_unsaved_work(launch, tmp_path):
    app = launch(alpha=0.2)
    app.drop(THREE)
    app.run()
    assert app.window.close()

    app = launch()
    app.drop(THREE)
    app.type("alpha", "0.3", enter=False)
    assert not app.window.close()
    app.answer("Cancel")
    assert not app.window.close()
    (tmp_path / "link.thetascope").hardlink_to(tmp_path / "data.csv")
    app.pick_in_dialog(tmp_path / "link.thetascope", lambda: app.answer("Save"))
    assert "one of the files that were read" in app.text("refusal") and app.window.isVisible()
    app.window.close()
    app.pick_in_dialog(tmp_path / "kept.thetascope", lambda: app.answer("Save"))
    app.wait(lambda: not app.window.isVisible())
    assert '"alpha": 0.3' in (tmp_path / "kept.thetascope").read_text()


def test_opening_another_table_asks_before_it_drops_pins(app):
    app.drop(THREE)
    app["pin"].trigger()
    app.drop("a,b\n1,1\n2,3\n", "other.csv")
    app.answer("Cancel")
    assert app.text("file") == "data.csv" and len(app.frame.positions) == 2
    app.drop("a,b\n1,1\n2,3\n", "other.csv")
    app.answer("Don't save")
    assert app.text("file") == "other.csv" and len(app.frame.positions) == 1


def test_large_data_that_has_moved_or_changed_can_be_found(app, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 100)
    app.drop(as_csv(*random_problem(0)))
    project = tmp_path / "p.thetascope"
    app.pick_in_dialog(project, app["save"].trigger)
    moved = (tmp_path / "data.csv").rename(tmp_path / "moved.csv")
    app.drop(project)
    assert "no longer at" in app.text("refusal")
    app.pick_in_dialog(moved, lambda: app.click("Find the data…"))
    assert app.text("file") == "moved.csv" and app.window.isWindowModified()
    app["save"].trigger()
    app.settle()

    moved.write_text(as_csv(*random_problem(1, rows=50)))
    app.restyle("language:zh_CN", "language:en")
    assert not app["refusal"].isVisible() and app.controller.work.study.table.rows == 40
    app.drop(project)
    assert "contents differ" in app.text("refusal") and app.controller.work.study.table.rows == 40
    app.click("Use it as it is now")
    assert app.controller.work.study.table.rows == 50


def test_a_damaged_project_leaves_the_work_open(app):
    app.drop(THREE)
    app.drop("{", "bad.thetascope")
    assert "damaged" in app.text("refusal") and app.run().startswith("Converged")


def test_every_kind_of_change_is_one_step_to_undo(app):
    app.drop("x,z,y\n1,0,2\n2,1,4\n4,-9,5\n5,3,5\n7,1,9\n")
    steps = [
        lambda: app.type("alpha", "0.3"),
        lambda: app.tick("z", on=False),
        app["pin"].trigger,
        lambda: app.drag("landscape_plot", (0, 0), (1, 1), (2, 1)),
        app["race"].trigger,
        lambda: app.controller.work.change(missing=("-9",)),
        app["unpin_all"].trigger,
    ]
    states = [app.controller.project]
    for step in steps:
        step()
        app.settle()
        assert app.controller.project not in states
        states.append(app.controller.project)
    for action, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            app[action].trigger()
            app.settle()
            assert app.controller.project == state and app.controller.work.study.settings == state.settings
            assert len(app.frame.positions) == 1 + len(state.pins)
        assert not app[action].isEnabled()


@pytest.mark.parametrize(("entered", "alpha"), [(True, None), (False, 0.2)])
def test_undo_in_a_field_takes_back_the_typing_first(app, qtbot, entered, alpha):
    app.drop(THREE)
    app["alpha"].setFocus()
    app.type("alpha", "0.2")
    if not entered:
        qtbot.keyClicks(app["alpha"], "5")
    qtbot.keyClick(app["alpha"], Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert app.controller.work.settings.solver.alpha == alpha


def test_mending_a_refused_table_asks_too(app):
    app.drop(THREE)
    app.drop("a,b\n1,1\n2,3\n3,4,5\n4,4\n", "long.csv")
    app["pin"].trigger()
    app.click("Skip the long rows")
    app.answer("Cancel")
    assert len(app.controller.project.pins) == 1


def test_pin_takes_what_is_typed_and_cancel_keeps_the_pins(app):
    app.drop(THREE)
    app.type("alpha", "0.3", enter=False)
    app["pin"].trigger()
    app.wait(lambda: app.controller.project.pins)
    app.controller.cancel()
    app.settle()
    assert [place.run.plan.alpha for place in app.frame.positions] == [0.3, 0.3]


def test_unchanged_import_options_keep_the_edited_points(app):
    app.drop(THREE)
    app.click("Edit")
    app.drag("fit_plot", (3, 1))
    app["import_options"].trigger()
    app.answer("OK")
    assert app.controller.work.study.table.rows == 4


def test_an_endless_check_does_not_hold_up_saving(launch, tmp_path):
    app = launch(iterations=10**12)
    app.drop(THREE)
    app.page("check")
    app["my_numbers"].setPlainText("1, 2")
    app.click("Check")
    app.pick_in_dialog(tmp_path / "p.thetascope", app["save"].trigger, settle=False)
    app.wait((tmp_path / "p.thetascope").exists)
    app.wait(lambda: app.controller.runs.started)
    assert app.controller.computing  # the run that their θ is drawn beside


def test_a_renamed_column_that_is_unticked_stays_behind(launch, tmp_path, monkeypatch):
    app = launch(features=("x",), target="y", renames=("secret=salary",))
    app.drop("x,secret,y\n1,91,2\n2,17,4\n4,55,5\n")
    for name, state in (("mine", Qt.CheckState.Checked), ("public", Qt.CheckState.Unchecked)):
        monkeypatch.setattr("gui.files.document.ask_to_save", lambda *_, name=name: (tmp_path / name, 0))
        app.do("save_as")
        app["carried_columns"].findItems("salary", Qt.MatchFlag.MatchExactly)[0].setCheckState(0, state)
        app.answer("Save")
    assert ",91," in (tmp_path / "mine").read_text("utf-8") and ",91," not in (tmp_path / "public").read_text(
        "utf-8"
    )

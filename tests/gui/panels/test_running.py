"""Opening, running and playing back."""

import threading

import pytest
from PySide6.QtCore import QElapsedTimer, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from core.descent.run import Run
from tests.gui.driver import LEFT
from tests.support import as_csv, random_problem, reference

DATA = as_csv(*random_problem(0))
ENDLESS = {"alpha": 1e-12, "iterations": 10**12}


def test_the_course_exercise_through_the_file_dialog(app):
    assert not app["run"].isEnabled()
    app.pick_in_dialog(reference("course/ex1data1.txt"), app["open"].trigger)
    seen = set()
    app.controller.playback.changed.connect(lambda: app.frame and seen.add(app.frame.iteration))
    app.do("speed:4")
    app["run"].trigger()
    app.wait(lambda: app.text("verdict").startswith("Converged"))
    assert len(seen) > 3

    app.choose("scale", "none")
    app.type("alpha", "1e-2")
    app.type("iterations", "1,500")
    assert app.run().startswith("Stopped")
    assert app.text("equation") == "h(x) = -3.6303 + 1.1664 × column 1"
    assert [row[1:] for row in app.cells("thetas")] == [["-3.6303", "-3.8958"], ["1.1664", "1.193"]]
    assert app.text("position") == "Iteration 1,500 / 1,500" and app.text("costs").startswith("Cost 4.48339")
    app.type("alpha", "0.03")
    assert app.run().startswith("Diverged")


@pytest.mark.parametrize("iterations", [None, 400])
def test_unscaled_houses_diverge_and_one_click_converges(launch, iterations):
    app = launch(scale="none", alpha=0.01, iterations=iterations)
    app.drop(reference("course/ex1data2.txt"))
    verdict = app.run()
    assert verdict.startswith("Diverged") and "limit of 4.328e-7" in verdict and "unscaled" in verdict
    app.click("Scale the features, no fixed length" if iterations else "Scale the features")
    assert app.verdict().startswith("Converged")
    assert app["scale"].currentData() == "standard"


def test_the_verdict_waits_for_playback_to_end(app):
    app.drop(DATA)
    app["run"].trigger()
    app["pause"].trigger()
    app.settle()
    assert app.frame.run.verdict
    assert app.text("verdict") == "Paused."


def test_step_scrub_and_reset_move_one_cursor(app):
    app.drop(DATA)
    for _ in range(3):
        app.qtbot.keyClick(app.window, Qt.Key.Key_F8)
    app.wait(lambda: app.frame.iteration == 3)
    app["step_back"].trigger()
    assert app.text("position").startswith("Iteration 2 /")
    app.settle()
    app["scrub"].setValue(500)
    assert 2 < app.frame.iteration < app.frame.run.history.last_iteration / 4
    app["reset"].trigger()
    assert app.text("position") == "Iteration 0"
    assert app.text("verdict").startswith("Press Run")


@pytest.mark.parametrize("iterations", [50, 5_000_000])
def test_playback_takes_seconds_at_any_length_and_lingers_early(launch, iterations, monkeypatch):
    app = launch(iterations=iterations)
    app.drop(DATA)
    app.run()
    monkeypatch.setattr(QElapsedTimer, "restart", lambda _: 100)  # each frame is a tenth of a second
    shown = []
    app.controller.playback.changed.connect(lambda: shown.append(app.frame.iteration))
    app["run"].trigger()
    app.wait(lambda: not app["pause"].isEnabled())
    assert 30 <= len(shown) <= 100
    assert shown == sorted(shown) and shown[-1] == iterations
    assert shown[4] < 30


def test_typing_that_was_not_entered_still_counts_for_the_run(app):
    app.drop(DATA)
    app.type("iterations", "7", enter=False)
    assert app.run().startswith("Stopped after 7 ")


def test_unusable_typing_is_named_and_nothing_runs(app):
    app.drop(DATA)
    app.type("alpha", "-1", enter=False)
    app["run"].trigger()
    assert not app.controller.runs.started
    assert "must be a number above 0" in app["alpha"].parent().complaint.text()
    app["alpha_slider"].setValue(60)
    assert not app["alpha"].parent().complaint.text()


def test_the_slider_spans_slow_to_diverging(app):
    app.drop(DATA)
    slider, limit = app["alpha_slider"], app.controller.work.study.objective.alpha_limit
    assert f"limit {limit:.4g}" in app["alpha_slider"].toolTip()
    app.qtbot.mouseClick(slider, LEFT, pos=slider.rect().topRight())
    assert app.run().startswith("Diverged")
    assert float(app.text("alpha")) > limit
    app.qtbot.mouseClick(slider, LEFT, pos=slider.rect().topLeft() + QPoint(1, 1))
    app.settle()
    assert app.frame.run.plan.alpha < limit / 1000
    app.choose("method", "sgd")
    assert "bound" in app["alpha_slider"].toolTip()


def test_each_method_shows_its_own_settings(app):
    app.drop(DATA)
    app.click("More")
    for method, shown in (
        ("sgd", {"alpha", "epochs", "order"}),
        ("normal", set()),
        ("batch", {"alpha", "iterations"}),
    ):
        app.choose("method", method)
        assert {name for name in ("alpha", "iterations", "epochs", "order") if app[name].isVisible()} == shown
        assert app.run().startswith("Converged")


def test_loading_and_solving_happen_off_the_gui_thread(app, monkeypatch):
    threads = {}

    def spy(name, function):
        def wrapper(*arguments):
            threads[name] = threading.get_ident()
            return function(*arguments)

        return wrapper

    from core import reading
    from core.descent import kernels

    monkeypatch.setattr(reading, "read_table", spy("read", reading.read_table))
    monkeypatch.setattr(kernels, "batch_steps", spy("solve", kernels.batch_steps))
    app.drop(DATA)
    app.run()
    assert threads["read"] == threads["solve"] != threading.get_ident()


def test_a_long_run_is_shown_as_it_goes_and_can_be_cancelled(launch):
    app = launch(**ENDLESS)
    app.drop(DATA)
    app["run"].trigger()
    app.wait(lambda: app.frame.iteration > 0 and app["progress"].isVisible())
    app.wait(lambda: app.frame.run.history.thinned)
    assert app.frame.run.verdict is None
    app.click("Cancel")
    assert app.verdict().startswith("Stopped")
    assert "thinned" in app.text("notes")


def test_a_cancelled_run_can_be_told_to_keep_going(launch):
    app = launch(alpha=1e-5)
    app.drop(DATA)
    app["run"].trigger()
    app["cancel"].click()
    assert app.verdict().startswith("Stopped")
    app.click("Keep going")
    assert app.verdict().startswith("Converged")


@pytest.mark.parametrize("interrupt", ["setting", "file", "reset", "close"])
def test_a_run_can_be_abandoned(launch, interrupt):
    app = launch(**ENDLESS)
    app.drop(DATA)
    app["run"].trigger()
    app.wait(lambda: app.frame.iteration > 0)
    abandoned = app.frame.run
    if interrupt == "close":
        app.window.close()
        assert app.controller.worker.isFinished()
        return
    {
        "setting": lambda: app.choose("scale", "range"),
        "file": lambda: app.drop("a,b\n1,2\n3,5\n"),
        "reset": app["reset"].trigger,
    }[interrupt]()
    app.type("iterations", "9")
    assert app.run().startswith("Stopped after 9 ")
    steps = abandoned.history.count
    app.type("iterations", "3000000")  # the worker takes turns, so the old run would advance beside this one
    app.run()
    assert (abandoned.verdict, abandoned.history.count) == (None, steps)


def test_only_the_last_of_quick_changes_counts(app):
    app.drop(DATA)
    for notch in range(0, 120, 3):
        app["alpha_slider"].setValue(notch)
    app.run()
    assert app.frame.run.plan.alpha == float(app.text("alpha"))


def test_running_out_of_memory_is_a_message(app, monkeypatch):
    def exhausted(_):
        yield
        raise MemoryError

    app.drop(DATA)
    monkeypatch.setattr(Run, "chunks", exhausted)
    app["run"].trigger()
    app.settle()
    assert "not enough memory" in app.text("refusal")
    assert app["run"].isEnabled()


def test_the_wheel_changes_no_setting_and_a_click_scrubs_to_its_place(app):
    app.drop(DATA)
    app.run()
    run = app.frame.run
    for name in ("scale", "method", "target", "alpha_slider"):
        wheel = QWheelEvent(
            QPointF(9, 9),
            QPointF(9, 9),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(app[name], wheel)
    app.settle()
    assert app.frame.run is run
    app.qtbot.mouseClick(app["scrub"], LEFT, pos=QPoint(4, 5))
    assert app.frame.iteration == 0


def test_the_window_fits_a_projector(app):
    app.drop(DATA)
    app.window.resize(1024, 700)
    assert app.window.minimumSizeHint().width() <= 1024

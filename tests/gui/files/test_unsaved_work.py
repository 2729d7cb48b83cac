"""Work and files outlast drops, other windows, logoffs and kills."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from unittest.mock import Mock

import pytest
import shiboken6
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from core.project.file import open_project
from core.study import fit
from core.support import limits
from tests.gui.driver import LEFT
from tests.support import ROOT

THREE = "x,y\n1,2\n2,4\n4,5\n"
NAMED = "name,town,x,y\nAda,Oslo,1,2\nBob,Rome,2,4\nCy,Oslo,4,5\n"
COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


def add_a_point(app):
    app.click("Edit")
    app.drag("fit_plot", (3, 1))


def carried(path):
    return [column["name"] for column in json.loads(path.read_text("utf-8"))["data"]["columns"]]


@pytest.mark.parametrize("possible", [COPY | MOVE, MOVE])
def test_a_shift_drop_is_taken_as_a_copy_or_not_at_all(app, possible):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(app.file(THREE))])
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(QPointF(600, 300), possible, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        assert event.proposedAction() == MOVE
        QApplication.sendEvent(app.window, event)
        assert event.isAccepted() == (possible != MOVE)
        assert not event.isAccepted() or event.dropAction() == COPY


def test_no_field_takes_a_drop(app):
    app.drop(THREE)
    app.page("predict")
    app["prediction_inputs"].setCurrentCell(0, 1)
    app["import_options"].trigger()
    assert [child for child in app.window.findChildren(QWidget) if child.acceptDrops()] == []


@pytest.mark.parametrize("how", ["reload", "import option"])
def test_reading_again_asks_before_it_drops_edited_points(app, how):
    app.drop(THREE)
    add_a_point(app)
    for answer, rows in (("Cancel", 4), ("Read it again", 3)):
        if how == "reload":
            app["reload"].trigger()
        else:
            app["import_options"].trigger()
            app.type("missing", "-9")
            app.answer("OK")
        app.answer(answer)
        assert app.controller.work.study.table.rows == rows


def test_a_save_asks_before_it_replaces_another_windows_work(launch, tmp_path):
    first, path = launch(), tmp_path / "p.thetascope"
    first.drop(THREE)
    first.pick_in_dialog(path, first["save"].trigger)
    second = launch()
    second.drop(path)
    for app, alpha in ((first, "0.1"), (first, "0.2"), (second, "0.3")):
        app.type("alpha", alpha)
        app["save"].trigger()
        app.settle()
    second.pick_in_dialog(tmp_path / "copy.thetascope", lambda: second.answer("Save a copy…"))
    assert [open_project(one).settings.solver.alpha for one in (path, tmp_path / "copy.thetascope")] == [
        0.2,
        0.3,
    ]


def test_no_export_replaces_the_file_on_the_predict_page(app, tmp_path):
    app.drop(THREE)
    app.pick_in_dialog(other := tmp_path / "r.csv", app["export_residuals"].trigger)
    app.page("predict")
    app.pick_in_dialog(other, app["predict_file"].click)
    before = other.read_bytes()
    app.pick_in_dialog(other, app["export_history"].trigger)
    assert "files that were read" in app.text("refusal") and other.read_bytes() == before


def test_moving_a_large_open_file_does_not_block_save(app, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 10)
    app.drop(NAMED)
    (tmp_path / "data.csv").rename(tmp_path / "moved.csv")
    app["save"].trigger()
    app.pick_in_dialog(
        path := tmp_path / "p.thetascope", lambda: app.answer("Save")
    )  # as its cells now travel
    assert carried(path) == ["x", "y"] and fit(open_project(path))[0].table.rows == 3


def test_the_first_save_shows_what_travels_and_takes_more(app, tmp_path):
    app.drop(NAMED)
    app["save"].trigger()
    listed = app["carried_columns"]
    items = {item.text(0): item for item in map(listed.topLevelItem, range(4))}
    assert [name for name, item in items.items() if item.checkState(0) == Qt.CheckState.Checked] == ["x", "y"]
    items["town"].setCheckState(0, Qt.CheckState.Checked)
    app.pick_in_dialog(path := tmp_path / "p.thetascope", lambda: app.answer("Save"))
    app.type("alpha", "0.3")
    app["save"].trigger()
    app.settle()
    assert carried(path) == ["town", "x", "y"] and not app.window.isWindowModified()


@pytest.mark.parametrize("then", ["nothing", "reopen", "give up Save As"])
def test_a_later_save_asks_before_it_drops_the_only_copy_of_a_column(app, tmp_path, monkeypatch, then):
    app.drop("x,z,y\n1,0,2\n2,1,4\n4,0,5\n5,3,5\n")
    app.pick_in_dialog(path := tmp_path / "p.thetascope", app["save"].trigger)
    (tmp_path / "data.csv").unlink()
    if then != "nothing":
        app.drop(path)
    app.tick("z", on=False)
    if then == "give up Save As":
        monkeypatch.setattr("gui.files.document.ask_to_save", lambda *_: None)
        app.do("save_as")
        app.answer("Save")
    app["save"].trigger()
    app.answer("Save")
    assert carried(path) == ["x", "z", "y"]


def test_a_later_save_shows_a_column_that_would_newly_travel(app, tmp_path):
    app.drop(NAMED)
    app["save"].trigger()
    app.pick_in_dialog(path := tmp_path / "p.thetascope", lambda: app.answer("Save"))
    app.tick("name")
    app["save"].trigger()
    app.answer("Cancel")
    assert carried(path) == ["x", "y"]


def crash(app):
    """Ends the window without closing it, once its copy has been written."""
    app.wait(lambda: not (app["recovery_rest"].isActive() or app.controller.worker.busy))
    app.controller.close()
    app.window.services.recovery._slot.release()
    shiboken6.delete(app.window)


def relaunch(launch):
    app = launch()
    app.window.services.recovery.look_for_lost_work()
    return app


@pytest.mark.parametrize("source_is_gone", [False, True])
def test_work_is_offered_after_a_crash_and_saves_to_its_own_project(launch, tmp_path, source_is_gone):
    app, path = launch(), tmp_path / "p.thetascope"
    app.drop(NAMED)
    app["save"].trigger()
    app.pick_in_dialog(path, lambda: app.answer("Save"))
    add_a_point(app)
    app["pin"].trigger()
    app.type("alpha", "0.3")
    app.wait(lambda: list(tmp_path.glob("recovery/*/origin.json")))
    assert not relaunch(launch)["recovery"].isVisible()  # its window is still running
    work = app.controller.project
    crash(app)
    if os.name == "posix":
        assert {file.stat().st_mode & 0o77 for file in tmp_path.glob("recovery/**/*")} == {0}
    if source_is_gone:
        (tmp_path / "data.csv").unlink()

    app = relaunch(launch)
    assert "p.thetascope" in app.text("recovery")
    app.click("Restore it")
    restored = app.controller.project
    assert (restored.settings, restored.pins, restored.edits) == (work.settings, work.pins, work.edits)
    assert len(app.controller.work.study.table.columns) == 4 and app.window.isWindowModified()
    assert not app["recovery"].isVisible()
    app["save"].trigger()
    app.settle()
    assert open_project(path).edits == work.edits and carried(path) == ["x", "y"]
    assert list((tmp_path / "recovery").iterdir()) == []


@pytest.mark.parametrize("ending", ["Don't save", "Discard it"])
def test_work_that_is_given_up_leaves_no_copy(launch, tmp_path, ending):
    app = launch()
    app.drop(THREE)
    app.type("alpha", "0.3")
    app.wait(lambda: list(tmp_path.glob("recovery/*/origin.json")))
    if ending == "Discard it":
        crash(app)
        relaunch(launch).click(ending)
    else:
        app.window.close()
        app.answer(ending)
        app.wait(lambda: not app.window.isVisible())
    assert list((tmp_path / "recovery").iterdir()) == []


@pytest.mark.parametrize(
    ("answer", "cancelled", "copies"), [(None, 0, 1), ("Cancel", 1, 1), ("Don't save", 0, 0)]
)
def test_a_logoff_asks_where_it_may_and_otherwise_keeps_a_copy(app, tmp_path, answer, cancelled, copies):
    app.drop(THREE)
    app.type("alpha", "0.3", enter=False)
    manager = Mock(**{"allowsInteraction.return_value": bool(answer)})
    if answer:
        QTimer.singleShot(0, lambda: app.answer(answer))
    app.window.prepare_for_logoff(manager)
    kept = [open_project(path).settings.solver.alpha for path in tmp_path.glob("recovery/*/*.thetascope")]
    assert (manager.cancel.call_count, kept) == (cancelled, [0.3] * copies)


# Starts the real application. It says what is offered, or else makes a change and says so.
USER = """
import sys
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication
from gui.app import main

application = QApplication([])

def look():
    (window,) = [widget for widget in application.topLevelWidgets() if hasattr(widget, "controller")]
    if (offer := window.findChild(QObject, "recovery")).isVisible():
        print(offer.text(), flush=True)
        application.exit()
    elif window.controller.work.study:
        timer.stop()
        window.controller.work.change(alpha=0.3)
        print("changed", flush=True)

timer = QTimer(interval=10, timeout=look)
timer.start()
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs its signals and folders")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_the_next_launch_offers_what_a_signal_ended(name, tmp_path):
    (tmp_path / "marks.csv").write_text(THREE)
    folders = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    details = {"cwd": ROOT, "env": os.environ | folders, "text": True}
    words = [sys.executable, "-c", USER, tmp_path / "marks.csv"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, **details) as process:
        assert process.stdout.readline() == "changed\n"
        for _ in range(600):
            if name == "SIGTERM" or list(tmp_path.rglob("origin.json")):
                break
            time.sleep(0.1)
        process.send_signal(getattr(signal, name))
        assert process.wait(60) == (0 if name == "SIGTERM" else -9)
    assert "marks.csv" in subprocess.check_output(words[:-1], timeout=60, **details)


def test_cancel_ends_one_job_and_one_that_has_already_written_is_heard_of(app):
    jobs, heard, begun, go_on = app.controller.jobs, [], threading.Event(), threading.Event()
    jobs.start(lambda _: (begun.set(), go_on.wait()), "", lambda _: heard.append("first"))
    jobs.start(lambda _: None, "", lambda _: heard.append("second"))
    app.wait(begun.is_set)
    jobs.cancel()
    go_on.set()
    app.wait(lambda: heard == ["first", "second"])


@pytest.mark.parametrize("has_run", [False, True])
def test_a_project_opens_at_the_end_of_its_run_if_it_was_saved_with_one(launch, tmp_path, has_run):
    app = launch(iterations=30)
    app.drop(THREE)
    if has_run:
        app.run()
    app.pick_in_dialog(path := tmp_path / "p.thetascope", app["save"].trigger)
    app = launch()
    app.drop(path)
    assert app.frame.iteration == (30 if has_run else 0) and not app.window.isWindowModified()


def test_the_first_save_starts_beside_the_data(app, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("gui.files.document.ask_to_save", lambda _, __, name, ___: asked.append(name))
    app.drop(THREE)
    app.do("save")
    assert asked == [str(tmp_path / "data.thetascope")]

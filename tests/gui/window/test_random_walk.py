"""A seeded walk of real actions. WALK_STEPS=5000 makes the long one, and WALK_SEED another."""

import gc
import os
import random

import numpy as np
import polars as pl
import psutil
import shiboken6
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit, QMenu, QSlider

from core.descent.run import Run
from core.study import load
from gui.dialogs.step import StepDialog
from gui.plots.base.chart import Chart
from gui.plots.base.view import View
from gui.window.actions import Actions
from tests.gui.degenerate import DEGENERATE

STEPS, SEED = int(os.environ.get("WALK_STEPS", 400)), int(os.environ.get("WALK_SEED", 0))
TYPED = {
    "alpha": ["", "1e-9", "0.1", "1e9", "x"],
    "iterations": ["", "0", "7", "1e11"],
    "epochs": ["", "2", "1e8"],
    "degree": ["1", "1", "2", "5"],
    "holdout": ["0", "0.3"],
    "ridge": ["0", "2", "auto"],
    "lasso": ["0", "0", "3", "auto"],
    "delta": ["", "0.5", "1e9"],
    "beta": ["", "0.5"],
    "folds": ["", "", "3"],
    "formula": ["", "log(y) ~ .", "y ~ x1^2 + sqrt(x1)", "y ~ C(x) - 1", "y ~ ("],
    "where": ["", "", "y > 1", "y"],
    "batch_size": ["1", "5"],
    "seed": ["0", "1"],
}
RUNNING = (
    "run",
    "run",
    "pause",
    "step",
    "step_back",
    "reset",
    "to_end",
    "pin",
    "undo",
    "undo",
    "redo",
    "cancel_work",
)
RARE = "theme:dark", "theme:light", "language:en", "language:zh_CN", "present", "export_gif", "export_report"


def breathe(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Walker:
    def __init__(self, launch, folder):
        self.launch, self.folder, self.random, self.app = launch, folder, random.Random(SEED), launch()
        self.tables = [folder / "large.csv", folder / "large.csv", folder / "bad.csv"]
        pl.DataFrame(np.random.default_rng(0).normal(size=(150_000, 5))).write_csv(self.tables[0])
        self.tables[-1].write_text("only,words\nin,here\n")
        for name, (content, _) in DEGENERATE.items():
            self.tables += [self.app.file(content, f"{name}.csv")] * (name != "1,000 features")
        self.file_dialogs = QTimer(interval=5, timeout=self.answer_file_dialog)
        self.file_dialogs.start()
        self.checks = self.closes = 0

    def pick(self, kind, root=None):
        usable = [
            one for one in (root or self.app.window).findChildren(kind) if one.isVisible() and one.isEnabled()
        ]
        return self.random.choice(usable) if usable else None

    def answer_file_dialog(self):
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / "out" if saving else self.random.choice(self.tables)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept() if self.random.random() < 0.9 else dialog.reject()

    def open(self):
        self.app.drop(
            self.random.choice([*self.tables, *list(self.folder.glob("*.thetascope")) * 3]), settle=False
        )

    def control_the_run(self):
        self.app[self.random.choice(RUNNING)].trigger()

    def use_a_menu(self):
        actions = self.app.window.findChild(Actions).findChildren(QAction)
        self.random.choice(
            [action for action in actions if action.objectName() not in (*RARE, "quit")]
        ).trigger()

    def do_something_slow(self):
        self.app[self.random.choice(RARE)].trigger()

    def click(self):
        if (button := self.pick(QAbstractButton)) and not (hasattr(button, "menu") and button.menu()):
            button.click()

    def choose_a_plot(self):
        if view := self.pick(View):
            view.controls.show()
            if menu := view.findChild(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
                self.random.choice(menu.actions()).trigger()

    def change_a_term(self):
        self.app["page:model"].trigger()
        self.app["terms"].selectRow(self.random.randrange(3))
        button = self.app[
            self.random.choice(["add_term", "change_term", "raise_term", "multiply_term", "baselines"])
        ]
        if button.isEnabled():
            button.menu().aboutToShow.emit()
            for action in self.random.sample(button.menu().actions(), min(len(button.menu().actions()), 1)):
                action.trigger()

    def write_a_step(self):
        self.app["add_step"].trigger()
        if isinstance(QApplication.activeModalWidget(), StepDialog):
            dialog = QApplication.activeModalWidget()
            for line in dialog.findChildren(QLineEdit):
                line.setText("7")
            kinds = dialog.findChild(QComboBox, "question_kind")
            kinds.setCurrentIndex(self.random.randrange(kinds.count()))

    def check_numbers(self):
        self.app["page:check"].trigger()
        self.app["my_numbers"].setPlainText(
            self.random.choice(["1.234 5.678", "nan", "J(1, 2) = 3.456", "1 2\n3 4\n5 6", "?"])
        )
        self.app["check"].click()

    def choose_a_loss(self):
        self.app["loss"].setCurrentIndex(self.random.randrange(self.app["loss"].count()))

    def choose(self):
        if (box := self.pick(QComboBox)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))

    def slide(self):
        if slider := self.pick(QSlider):
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def type(self):
        name = self.random.choice(list(TYPED))
        self.app[name].setText(self.random.choice(TYPED[name]))
        QTest.keyClick(self.app[name], Qt.Key.Key_Return)

    def drag(self):
        if not (chart := self.pick(Chart)):
            return self.app["page:descent"].trigger()
        surface = chart.canvas.viewport()
        button = self.random.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton])
        spots = [
            QPoint(self.random.randrange(surface.width()), self.random.randrange(surface.height()))
            for _ in range(self.random.choice([1, 3]))
        ]
        QTest.mousePress(surface, button, pos=spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(surface, spot)
            breathe(2)
        return QTest.mouseRelease(surface, button, pos=spots[-1])

    def close(self):
        self.app.window.close()

    def check_that_nothing_is_stale(self):
        """What is shown must be what a fresh start from the same project gives."""
        controller = self.app.controller

        self.app.wait(lambda: not (controller.work.progress and self.app.window.isVisible()))
        frame, study = self.app.frame, controller.work.study
        if not (study and self.app.window.isVisible()):  # a close may have been waiting for an export
            return
        assert (study.settings, study.table.edits) == (controller.work.settings, controller.work.edits)
        assert (frame.run.plan if frame else None) is study.plan
        if not frame or frame.iteration > 100_000:
            return
        fresh = Run(load(controller.project).plan)
        for _ in fresh.chunks():
            if fresh.history.count > frame.index:
                break
        if (
            fresh.history.iterations[frame.index] == frame.iteration
        ):  # unless it was cancelled between two records
            np.testing.assert_array_equal(fresh.history.thetas[frame.index], frame.scaled_theta)
        assert all(place.track.problem.selection.binder.table is study.table for place in frame.positions)
        assert all(
            chart.frame in (frame.only(chart.can_draw) if hasattr(chart, "can_draw") else frame, None)
            for chart in self.app.window.findChildren(Chart)
            if hasattr(chart, "frame") and chart.objectName() != "pinned_landscape_plot"
        )
        self.checks += 1

    def step(self):
        weights = {
            self.open: 5,
            self.control_the_run: 25,
            self.use_a_menu: 10,
            self.do_something_slow: 1,
            self.click: 15,
            self.choose: 8,
            self.choose_a_loss: 3,
            self.write_a_step: 1,
            self.check_numbers: 2,
            self.choose_a_plot: 5,
            self.change_a_term: 3,
            self.slide: 8,
            self.type: 8,
            self.drag: 14,
            self.close: 0.7,
            self.check_that_nothing_is_stale: 5,
        }
        if not self.app.window.isVisible():
            shiboken6.delete(self.app.window)
            self.app, self.closes = self.launch(), self.closes + 1
        elif dialog := QApplication.activeModalWidget():
            if self.random.random() < 0.6 and (button := self.pick(QAbstractButton, dialog)):
                button.click()
        else:
            self.random.choices(list(weights), list(weights.values()))[0]()
        breathe(self.random.choice([0, 0, 2, 10, 40]))


def resident_megabytes():
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def test_a_random_walk_brings_no_crash_hang_warning_or_stale_result(launch, tmp_path):
    walker, memory = Walker(launch, tmp_path), []
    try:
        for step in range(STEPS):
            walker.step()
            if step % 100 == 99:
                memory.append(round(resident_megabytes()))
    finally:
        walker.file_dialogs.stop()
    print(f"{walker.checks} checks, {walker.closes} closes, MB: {memory}")
    assert walker.checks > STEPS / 100
    if STEPS >= 5_000:  # time enough to have met every table
        *_, earlier, later = np.array_split(memory, 4)
        assert np.median(later) < 1.1 * np.median(earlier)

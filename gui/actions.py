"""The commands of the menus and the toolbar, and when each is available."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import metadata, version
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox

from gui import theme
from gui.controller import Controller
from gui.files import Files
from gui.panels.fields import commit_typing
from gui.panels.import_dialog import ImportDialog
from gui.panels.transport import SpeedControl
from gui.point_editor import PointEditor
from resources import Lesson, lessons, samples


class Actions(QObject):
    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        files: Files,
        editor: PointEditor,
        open_lesson: Callable[[Lesson], None],
        release_ring: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._editor = window, controller, editor
        make, seek = self._make, controller.playback.seek
        self.open = make("open", "&Open…", files.open, "Ctrl+O", icon="open")
        self.paste = make("paste", "&Paste cells", files.paste, "Ctrl+V")
        self.reload = make("reload", "Re&load", controller.reload, "Ctrl+L")
        self.import_options = make("import_options", "&Import options…", self._ask_import_options, "Ctrl+I")
        self.import_options.setIconText("Import options…")
        self.run = make(
            "run", "&Run", partial(self._after_typing, controller.run), "F5", "Ctrl+R", icon="run"
        )
        self.run.setIconVisibleInMenu(False)  # it is white
        self.pause = make("pause", "&Pause", controller.pause, "F6", icon="pause")
        self.step = make("step", "&Step", partial(self._after_typing, controller.step), "F8", icon="step")
        self.step_back = make("step_back", "Step &back", partial(controller.step, -1), "F7")
        self.reset = make("reset", "Rese&t", controller.reset, "Shift+F5", icon="reset")
        self.to_start = make("to_start", "To the st&art", partial(seek, 0), "Ctrl+Home", icon="rewind")
        self.to_end = make("to_end", "To the &end", partial(seek, 1), "Ctrl+End", icon="end")
        self.undo = make("undo", "&Undo the edit of a point", editor.undo, "Ctrl+Z")
        self.redo = make("redo", "&Redo the edit of a point", editor.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.pin = make("pin", "&Pin", self._pin, "Ctrl+D")
        self.race = make("race", "&Race", partial(self._after_typing, controller.race))
        self.race.setToolTip("Batch, stochastic, mini-batch and the normal equation, from the same start")
        self.ring = make("many_starts", "&Many starts", release_ring)
        self.ring.setToolTip("Release descent from a ring of starts")
        self.unpin_all = make("unpin_all", "&Clear", partial(controller.comparison.replace, []))
        self.lessons = [
            make(f"lesson:{lesson.key}", lesson.title, partial(open_lesson, lesson)) for lesson in lessons()
        ]
        self._fill_menus(files)
        self._fill_toolbar()
        for signal in (
            controller.activity_changed,
            controller.refusal_changed,
            controller.playback.changed,
            editor.changed,
        ):
            signal.connect(self._enable)
        self._enable()

    def _make(
        self, name: str, text: str, command: Callable[[], object], *keys: str, icon: str = ""
    ) -> QAction:
        action = QAction(text, self._window)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        if keys:
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        if icon:
            action.setIcon(theme.icon(icon))
        action.triggered.connect(lambda: command())
        return action

    def _fill_menus(self, files: Files) -> None:
        bar = self._window.menuBar()
        menu = bar.addMenu("&File")
        menu.addAction(self.open)
        menu.addMenu(files.recent_menu)
        sample_menu = menu.addMenu("Open a synthetic &sample")
        for sample in samples():
            text = f"{sample.title}: {sample.summary.lower()}"
            sample_menu.addAction(
                self._make(f"sample:{sample.file}", text, partial(files.open_sample, sample))
            )
        menu.addAction(self.paste)
        menu.addSeparator()
        menu.addActions([self.reload, self.import_options])
        menu.addSeparator()
        menu.addAction(self._make("quit", "&Quit", self._window.close, "Ctrl+Q"))
        bar.addMenu("&Edit").addActions([self.undo, self.redo])
        menu = bar.addMenu("&Run")
        menu.addActions([self.run, self.pause, self.step, self.step_back, self.reset])
        menu.addSeparator()
        menu.addActions([self.to_start, self.to_end])
        bar.addMenu("&Compare").addActions([self.pin, self.race, self.ring, self.unpin_all])
        menu = bar.addMenu("&Help")
        menu.addMenu("&Lessons").addActions(self.lessons)
        menu.addAction(self._make("about", "&About Thetascope", self._about))

    def _fill_toolbar(self) -> None:
        toolbar = self._window.addToolBar("Run")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setIconSize(QSize(16, 16))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.addAction(self.open)
        toolbar.addSeparator()
        toolbar.addActions([self.run, self.pause, self.step, self.reset])
        toolbar.addSeparator()
        toolbar.addWidget(SpeedControl(self._controller.playback))
        run_button = toolbar.widgetForAction(self.run)
        run_button.setProperty("role", "primary")
        run_button.style().polish(run_button)

    def _enable(self) -> None:
        controller = self._controller
        study, refusal = controller.study, controller.refusal
        for action in (self.run, self.step, self.race):
            action.setEnabled(controller.can_run)
        self.pin.setEnabled(controller.can_run and controller.comparison.has_room)
        self.ring.setEnabled(controller.can_run and controller.settings.applies("start"))
        self.unpin_all.setEnabled(
            bool(controller.playback.frame and len(controller.playback.frame.places) > 1)
        )
        self.undo.setEnabled(bool(self._editor.undoable))
        self.redo.setEnabled(bool(self._editor.redoable))
        for action in (self.step_back, self.reset, self.to_start, self.to_end):
            action.setEnabled(controller.started)
        self.pause.setEnabled(controller.playback.playing)
        self.reload.setEnabled(bool(study and isinstance(study.table.source.content, Path)))
        self.import_options.setEnabled(bool(study or (refusal and refusal.source)))

    def _pin(self) -> None:
        if frame := self._controller.playback.frame:
            self._controller.comparison.pin(frame.run)

    def _after_typing(self, command: Callable[[], None]) -> None:
        if commit_typing(self._window):
            command()

    def _ask_import_options(self) -> None:
        """For the file that was just refused, if there is one."""
        controller, refusal = self._controller, self._controller.refusal
        if refusal and refusal.source and refusal.settings:
            ImportDialog(controller, refusal.source, refusal.settings, self._window).open()
        elif controller.study:
            ImportDialog(controller, controller.study.table.source, controller.settings, self._window).open()

    def _about(self) -> None:
        text = f"Thetascope {version('thetascope')}\n\n{metadata('thetascope')['Summary']}"
        QMessageBox.about(self._window, "About Thetascope", text)

"""The commands, their shortcuts, and when each is available."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QWidget

from core.model.selection import OneColumn
from core.support.language import tr
from gui.dialogs.import_options import ImportDialog
from gui.look import theme
from gui.plots.arrangement import COUNTS
from gui.state.controller import PAGE, is_open
from gui.state.view_state import HIDDEN
from gui.widgets.controls import without_mnemonic
from gui.widgets.fields import commit_typing
from gui.window.lesson_actions import LessonActions
from gui.window.services import Services
from resources import samples

_SPEEDS = 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8


class Actions(QObject):
    """The window's commands.

    Those without a command here act on the plots, and the workspace connects them.
    """

    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._controller, self._undo = window, services.controller, services.undo
        self._add_for_files(services)
        self._add_for_exports(services)
        self._add_for_runs()
        self._add_for_views(services)
        self.lessons = LessonActions(services, self._make, window, self)
        window.addActions(self.findChildren(QAction))  # so that the keys work while the menus are hidden
        controller = self._controller
        for signal in (
            controller.activity_changed,
            controller.work.refusal_changed,
            controller.playback.changed,
            self._undo.changed,
            controller.view[HIDDEN].changed,
        ):
            signal.connect(self._enable)

    def _add_for_files(self, services: Services) -> None:
        make, files, document, typed = self._make, services.files, services.document, self._after_typing
        self.open = make(
            "open", tr("&Open…"), files.open, "Ctrl+O", icon="open", tip=tr("Open a table or a project")
        )
        self.save = make(
            "save",
            tr("&Save project"),
            typed(document.save),
            "Ctrl+S",
            icon="save",
            tip=tr("Keep the data, the settings, the pinned runs and any edited points in one file"),
        )
        self.save_as = make("save_as", tr("Save project &as…"), typed(document.save_as), "Ctrl+Shift+S")
        self.paste = make("paste", tr("&Paste cells"), files.paste, "Ctrl+V")
        self.reload = make("reload", tr("Re&load"), self._controller.work.reload, "Ctrl+L")
        self.import_options = make(
            "import_options",
            tr("&Import options…"),
            self._ask_import_options,
            "Ctrl+I",
            tip=tr("Override the encoding, the separator, the header or the number format"),
        )
        self.import_options.setIconText(tr("Import options…"))
        self.add_columns = make(
            "add_columns",
            tr("Add &columns…"),
            files.add_columns,
            tip=tr("Take further columns from a file with as many rows, such as y beside x"),
        )
        self.add_columns.setIconText(tr("Add columns…"))
        self.quit = make("quit", tr("&Quit"), self._window.close, "Ctrl+Q")
        self.undo = make("undo", tr("&Undo"), self._undo.undo, "Ctrl+Z")
        self.redo = make("redo", tr("&Redo"), self._undo.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.samples = [
            make(
                f"sample:{sample.file}",
                tr("{}: {}", tr(sample.title), tr(sample.summary)),
                partial(files.open_sample, sample),
            )
            for sample in samples()
        ]

    def _add_for_exports(self, services: Services) -> None:
        make, exports, typed = self._make, services.exports, self._after_typing
        self.copy_plots = make("copy_plots", tr("&Copy the plots"), None, "Ctrl+Shift+C")
        self.export_png = make("export_png", tr("Plots as &PNG…"), None, "Ctrl+E")
        self.export_svg = make("export_svg", tr("Plots as &SVG…"), None)
        self.export_gif = make("export_gif", tr("Run as an animated &GIF…"), None)
        self.copy_equations = [
            make("copy_equation", tr("Copy the &equation"), typed(partial(exports.equation, latex=False))),
            make(
                "copy_latex", tr("Copy the equation as &LaTeX"), typed(partial(exports.equation, latex=True))
            ),
        ]
        self.export_tables = [
            make(f"export_{subject}", text, typed(partial(exports.table, subject)))
            for subject, text in (
                ("history", tr("&History as CSV…")),
                ("coefficients", tr("&Coefficients as CSV…")),
                ("residuals", tr("Predictions and &residuals as CSV…")),
            )
        ]
        self.export_script = make("export_script", tr("&NumPy script…"), typed(exports.script))
        self.export_report = make("export_report", tr("HT&ML report…"), typed(exports.report))

    def _add_for_runs(self) -> None:
        make, controller, typed = self._make, self._controller, self._after_typing
        shade = "" if theme.now().surface == theme.LIGHT.surface else "-dark"
        self.run = make(
            "run",
            tr("&Run"),
            typed(controller.runs.run),
            "F5",
            "Ctrl+R",
            icon=f"run{shade}",
            tip=tr("Fit, and play the descent back"),
        )
        self.pause = make("pause", tr("&Pause"), controller.runs.pause, "F6", icon=f"pause{shade}")
        self.play_or_pause = make("play_or_pause", tr("Pla&y or pause"), self._play_or_pause, "Space")
        self.step = make(
            "step",
            tr("&Step"),
            typed(controller.runs.step),
            "F8",
            "PgDown",
            icon="step",
            tip=tr("Update θ once. The Explain view shows the arithmetic"),
        )
        self.step_back = make("step_back", tr("Step &back"), partial(controller.runs.step, -1), "F7", "PgUp")
        self.reset = make(
            "reset",
            tr("Rese&t"),
            controller.runs.reset,
            "Shift+F5",
            icon="reset",
            tip=tr("Put θ back at its start"),
        )
        self.to_start = make(
            "to_start", tr("To the st&art"), partial(controller.playback.seek, 0), "Ctrl+Home", "Ctrl+["
        )
        self.to_end = make(
            "to_end", tr("To the &end"), partial(controller.playback.seek, 1), "Ctrl+End", "Ctrl+]"
        )
        for action in (self.run, self.pause):
            action.setIconVisibleInMenu(False)  # it is drawn for the button's colour
        playback, speeds = controller.playback, QActionGroup(self)
        for speed in _SPEEDS:
            text = f"{speed:g}×" if speed >= 1 else f"1/{1 / speed:g}×"
            action = speeds.addAction(
                make(f"speed:{speed:g}", text, partial(setattr, playback, "speed", speed))
            )
            action.setCheckable(True)
            action.setChecked(speed == playback.speed)
        self.speeds = speeds.actions()
        self.cancel = make("cancel_work", tr("&Cancel the computation"), controller.cancel, "Ctrl+.")
        self.pin = make(
            "pin",
            tr("&Pin this run"),
            typed(controller.runs.pin),
            "Ctrl+D",
            tip=tr("Keep this run, to play it beside the next one"),
        )
        self.race = make(
            "race",
            tr("&Race the methods"),
            typed(controller.race),
            tip=tr("Batch, stochastic, mini-batch and the normal equation, from the same start"),
        )
        self.ring = make(
            "many_starts",
            tr("&Many starts"),
            None,
            tip=tr("Release descent from a ring of starts, to see where each one ends"),
        )
        self.unpin_all = make(
            "unpin_all", tr("&Clear"), controller.clear_pins, tip=tr("Remove every pinned run")
        )

    def _add_for_views(self, services: Services) -> None:
        make, appearance = self._make, services.appearance
        titles = {
            "data": tr("D&ata"),
            "model": tr("&Model"),
            "descent": tr("&Descent"),
            "statistics": tr("&Statistics"),
            "predict": tr("&Predict"),
            "check": tr("&Check my numbers"),
        }
        page = self._controller.view[PAGE]
        self.pages = {
            name: make(f"page:{name}", text, partial(page.set, name), f"Ctrl+{key}")
            for key, (name, text) in enumerate(titles.items(), start=1)
        }
        counts = QActionGroup(self)
        for count, text in zip(COUNTS, (tr("&One plot"), tr("T&wo plots"), tr("&Four plots")), strict=True):
            counts.addAction(make(f"plots:{count}", text, None)).setCheckable(True)
        self.plot_counts = counts.actions()
        self.maximise = make("maximise", tr("Ma&ximise or restore the plot"), None, "Ctrl+Shift+M")
        self.present = make(
            "present",
            tr("Pr&esentation mode"),
            lambda: appearance.present(not appearance.presenting),
            "F11",
            "Ctrl+Shift+P",
        )
        self.present.setCheckable(True)
        self.present.setChecked(appearance.presenting)
        self.back = make("back", "", None, "Esc")
        self.reset_layout = make("reset_layout", tr("&Reset the layout"), None)

    def _make(
        self,
        name: str,
        text: str,
        command: Callable[[], object] | None,
        *keys: str,
        icon: str = "",
        tip: str = "",
    ) -> QAction:
        action = QAction(text, self)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setIconText(without_mnemonic(text).removesuffix("…"))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        tip = tip or action.iconText()
        action.setToolTip(f"{tip} ({shortcut})" if keys else tip)
        if icon:
            action.setIcon(theme.icon(icon))
        if command:
            action.triggered.connect(lambda: command())
        return action

    def _enable(self) -> None:
        controller = self._controller
        study, refusal, frame = controller.work.study, controller.work.refusal, controller.playback.frame
        pictures = self.copy_plots, self.export_png, self.export_svg, self.export_gif
        results = *self.copy_equations, *self.export_tables, self.export_script, self.export_report
        for actions, enabled in (
            ((self.run, self.play_or_pause, self.step, self.race, *pictures, *results), controller.can_run),
            ((self.step_back, self.reset, self.to_start, self.to_end), controller.runs.started),
            ((self.save, self.save_as), study and not controller.work.loading),
            ((self.maximise, *self.plot_counts), study),
            *(
                ((action,), study and is_open(name, controller.view[HIDDEN].value))
                for name, action in self.pages.items()
            ),
            ((self.pin,), controller.can_run and controller.pins.has_room),
            ((self.ring,), controller.can_run and controller.work.settings.applies("start")),
            ((self.unpin_all,), frame and len(frame.positions) > 1),
            ((self.undo,), self._undo.undoable),
            ((self.redo,), self._undo.redoable),
            ((self.pause,), controller.playback.playing),
            ((self.cancel,), controller.progress),
            ((self.reload,), study and study.table.source.path),
            ((self.add_columns,), study or (refusal and isinstance(refusal.error, OneColumn))),
            ((self.import_options,), study or (refusal and refusal.source)),
        ):
            for action in actions:
                action.setEnabled(bool(enabled))

    def _play_or_pause(self) -> None:
        (self.pause if self._controller.playback.playing else self.run).trigger()

    def _after_typing(self, command: Callable[[], None]) -> Callable[[], None]:
        return lambda: command() if commit_typing(self._window) else None

    def _ask_import_options(self) -> None:
        """For the file that was just refused, if there is one."""
        controller, refusal, project = (
            self._controller,
            self._controller.work.refusal,
            self._controller.project,
        )
        if refusal and refusal.source and refusal.settings:
            ImportDialog(controller, refusal.source, refusal.settings, self._window).open()
        elif project:
            ImportDialog(controller, project.source.afresh(), project.settings, self._window).open()

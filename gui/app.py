"""thetascope: start-up and shut-down."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from core.startup import prepare_process
from core.support.streams import prepare_streams


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    prepare_process()
    arguments, changes = _parse(argv)
    # Imported late, so that --help and wrong usage need neither Qt nor a screen.
    import shiboken6
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from core.settings import Settings
    from gui.dialogs.error import ErrorReporter
    from gui.tasks.interpreter import share_interpreter
    from gui.tasks.warm_up import warm_up
    from gui.window.main_window import MainWindow

    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setOrganizationName("Thetascope")
    application.setApplicationName("Thetascope")
    application.setDesktopFileName("thetascope")
    share_interpreter(application)
    window = MainWindow(Settings().changed(**changes))
    sys.excepthook = ErrorReporter(window).report
    window.services.recovery.look_for_lost_work()
    if sys.platform == "darwin":  # a filter sees every event, so the other systems are spared it
        application.installEventFilter(window.services.files)
    window.show()
    if arguments.file:
        window.services.files.open_path(arguments.file, changes, arguments.beside)
    QTimer.singleShot(0, window, lambda: window.controller.worker.when_idle(warm_up()))
    application.aboutToQuit.connect(window.controller.close)
    signal.signal(signal.SIGINT, lambda *_: application.quit())

    def end_at_once() -> None:
        window.keep_work()
        application.exit()

    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # each system has two of them
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: QTimer.singleShot(0, window, end_at_once))
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    shiboken6.delete(window)  # plots that outlive the interpreter crash it
    return status


def _parse(argv: Sequence[str] | None) -> tuple[argparse.Namespace, dict[str, object]]:
    """Without a console, as on Windows, the usage or the version goes in a dialog."""
    from core.settings.arguments import make_parser, parse

    parser = make_parser("thetascope", "Fit a regression and watch gradient descent converge.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="A table or a project.")
    if sys.stdout and sys.stderr:
        return parse(parser, argv)
    try:
        with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
            return parse(parser, argv)
    except SystemExit as end:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        _ = QApplication.instance() or QApplication(sys.argv[:1])
        *details, last = said.getvalue().splitlines()
        is_help = details and not end.code
        box = QMessageBox(
            QMessageBox.Icon.Information, "Thetascope", str(parser.description if is_help else last)
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(said.getvalue() if details else "")
        box.exec()
        raise

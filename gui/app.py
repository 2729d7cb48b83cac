"""thetascope: start-up and shut-down."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from core.settings import Settings
from core.settings.arguments import make_parser, parse
from core.startup import prepare_process


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser("thetascope", "Fit a linear regression and watch gradient descent converge.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="A table or a project.")
    arguments, changes = parse(parser, argv)

    prepare_process()
    # Imported late, so that --help and wrong usage need neither Qt nor a screen.
    import shiboken6
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from gui.dialogs.error import ErrorReporter
    from gui.tasks.interpreter import share_interpreter
    from gui.tasks.warm_up import warm_up
    from gui.window.main_window import MainWindow

    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setOrganizationName("Thetascope")
    application.setApplicationName("Thetascope")
    share_interpreter(application)
    window = MainWindow(Settings().changed(**changes))
    sys.excepthook = ErrorReporter(window).report
    window.services.recovery.look_for_lost_work()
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

"""thetascope: start-up and shut-down."""

import signal
import sys
from collections.abc import Sequence

from core.arguments import make_parser, parse


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser("thetascope", "Fit a linear regression and watch gradient descent converge.")
    parser.add_argument("file", metavar="FILE", nargs="?", help="A table to open: delimited text or .xlsx.")
    arguments, settings = parse(parser, argv)

    # Imported late, so that --help and wrong usage need neither Qt nor a screen.
    import shiboken6
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from core.table import Source
    from core.warm_up import warm_up
    from gui import theme
    from gui.main_window import MainWindow

    sys.setswitchinterval(0.0005)  # keeps frames coming while the worker runs Python
    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setOrganizationName("Thetascope")
    application.setApplicationName("Thetascope")
    theme.apply(application)
    window = MainWindow(settings)
    window.show()
    if arguments.file:
        window.controller.open(Source.file(arguments.file))
    QTimer.singleShot(0, window, lambda: window.controller.worker.when_idle(warm_up()))
    application.aboutToQuit.connect(window.controller.close)
    signal.signal(signal.SIGINT, lambda *_: application.quit())
    status = application.exec()
    shiboken6.delete(window)  # plots that outlive the interpreter crash it
    return status

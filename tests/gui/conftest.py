import gc
import threading

import pytest
import shiboken6
from PySide6.QtCore import QEvent, QSettings, QThread
from PySide6.QtWidgets import QApplication

from core.settings import Settings
from core.support.language import use_translations
from gui.files import recovery_store
from gui.tasks.interpreter import share_interpreter
from gui.tasks.warm_up import warm_up
from gui.window.main_window import MainWindow
from resources import translations
from tests.gui.driver import Driver


@pytest.fixture(scope="session", autouse=True)
def _application(qapp):
    qapp.setOrganizationName("Thetascope tests")
    list(warm_up())
    share_interpreter(qapp)


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    """Opens windows with settings of their own, and fails a test that leaks a thread or a widget."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery_store, "_root", lambda: tmp_path / "recovery")
    threads, windows = set(threading.enumerate()), []

    def start(**settings):
        window = MainWindow(Settings().changed(**settings))
        windows[:] = [*filter(shiboken6.isValid, windows), window]
        window.resize(1366, 740)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        window.screens.finish()
        return Driver(window, qtbot, tmp_path)

    yield start
    for window in filter(shiboken6.isValid, windows):
        window.controller.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        shiboken6.delete(window)
    windows.clear()
    use_translations(translations("en"))
    QApplication.clipboard().clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    # On Windows, Qt's own tooltip has no parent.
    assert [one for one in QApplication.topLevelWidgets() if one.objectName() != "qtooltip_label"] == []
    assert {thread for thread in threading.enumerate() if not thread.daemon} <= threads


@pytest.fixture
def app(launch):
    return launch()

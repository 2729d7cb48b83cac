"""The main window: its title, its size, its closing, and the widgets that fill it."""

import shiboken6
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QSessionManager
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QListWidget,
    QMainWindow,
    QTableView,
)

from core.settings import Settings
from gui.files.opener import dropped_path
from gui.look import preferences, theme
from gui.look.style import style_sheet
from gui.plots.arrangement import ARRANGEMENT, Arrangement
from gui.state.controller import PAGE
from gui.state.open_work import WorkState
from gui.widgets.fields import commit_typing
from gui.window.actions import Actions
from gui.window.menus import Menus
from gui.window.screens import Screens
from gui.window.services import Services
from gui.window.toolbar import Toolbar

_FRAME_ALLOWANCE = QSize(16, 48)  # the title bar and borders, whose size is not known before showing
_LARGEST_FIRST_SIZE = QSize(1500, 900)


class MainWindow(QMainWindow):
    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.services = Services(settings or Settings(), self)
        self.controller = self.services.controller
        self._parts: list[QObject] = []
        self._words: object = None  # the language and the notation of the widgets
        self._may_close = self._closes_after_jobs = False
        # Later, and not from within the menu that asks for it.
        self._restyling = QTimer(self, interval=30, singleShot=True)
        self._restyling.setObjectName("restyling")
        self._restyling.timeout.connect(self._restyle)
        self.services.appearance.changed.connect(self._restyling.start)
        self.services.document.changed.connect(self._show_title)
        self.controller.jobs.failed.connect(self._stay_open)
        self.controller.jobs.changed.connect(self._close_if_waiting)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.commitDataRequest.connect(self.prepare_for_logoff)
        if not self.restoreGeometry(preferences.data("layout/window")):
            self._take_first_size()
        self.controller.view[ARRANGEMENT].set(Arrangement.of(preferences.texts("layout/plots")))
        self._fill()

    def event(self, event: QEvent) -> bool:
        """Leaves Space to a control that Tab has reached, and the paging keys to a page that has a table."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focus = QApplication.focusWidget()
            presses = event.key() == Qt.Key.Key_Space and isinstance(focus, QAbstractButton | QListWidget)
            pages = event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) and isinstance(focus, QTableView)
            if presses or (pages and self.controller.view[PAGE].value != "descent"):
                event.accept()
                return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_as_a_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_a_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if _accept_as_a_copy(event):
            self.services.files.take(event.mimeData())

    def keep_work(self) -> None:
        """Writes a recovery copy, for when the process is about to be ended from outside."""
        commit_typing(self)
        self.services.recovery.keep_now()

    def prepare_for_logoff(self, manager: QSessionManager) -> None:
        """Offers to save. The system waits for this to return, so the user's answer is awaited here."""
        self.keep_work()
        if not (self.services.document.modified and manager.allowsInteraction()):
            return
        settled: list[bool] = []
        self.services.document.offer_to_save(lambda: settled.append(True))
        while not settled and (QApplication.activeModalWidget() or self.controller.jobs.progress):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if settled:
            self.services.recovery.discard()
            manager.release()
        else:
            manager.cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._closes_after_jobs = self.controller.jobs.progress is not None
        if self._closes_after_jobs or QApplication.activeModalWidget():
            return
        commit_typing(self)
        if self.services.document.modified and not self._may_close:
            self.services.document.offer_to_save(self._close_without_asking)
            return
        self._remember_layout()
        self.hide()  # the worker may be in a step that cannot be interrupted
        self.controller.close()
        self.services.recovery.discard()
        event.accept()

    def _fill(self) -> None:
        services, controller = self.services, self.controller
        self.setStyleSheet("")  # until the widgets are in place, or each move would style them all again
        services.appearance.apply()
        self.setFont(QApplication.font())
        actions = Actions(services, self)
        actions.reset_layout.triggered.connect(self._reset_layout)
        menus, toolbar = Menus(services, actions), Toolbar(actions, controller)
        self.setMenuBar(menus)
        self.addToolBar(toolbar)
        self.screens = Screens(services, actions)
        self.setCentralWidget(self.screens)
        if controller.work.state is not WorkState.EMPTY:
            self.screens.finish()
        self.setStyleSheet(style_sheet(theme.now()))
        self._parts = [self.screens, toolbar, menus, actions]
        self._words = services.appearance.language, services.appearance.notation
        for bar in (menus, toolbar):
            bar.setVisible(not services.appearance.presenting)
        if self.isVisible():  # or it would be hidden until the next turn of the event loop
            self.screens.show()
        controller.announce()
        self.screens.take_focus()

    def _restyle(self) -> None:
        """Colours, sizes and words are built into the widgets, so they are made again."""
        appearance = self.services.appearance
        # A dialog that has just closed may not yet have returned to the widget that opened it.
        if self.findChild(QDialog) or QApplication.activePopupWidget() or QApplication.mouseButtons():
            self._restyling.start()
            return
        if (appearance.look, (appearance.language, appearance.notation)) == (theme.now(), self._words):
            return
        commit_typing(self)
        was_presenting = theme.now().scale > 1
        self._remember_layout()
        for part in self._parts:
            shiboken6.delete(part)
        self._fill()
        if appearance.presenting != was_presenting:
            full = Qt.WindowState.WindowFullScreen
            self.setWindowState(
                self.windowState() | full if appearance.presenting else self.windowState() & ~full
            )

    def _remember_layout(self) -> None:
        arrangement = self.controller.view[ARRANGEMENT].value
        if not self.controller.work.lesson:
            preferences.remember("layout/plots", list(arrangement.places[: arrangement.count]))
        if theme.now().scale == 1:  # a presentation has a layout of its own
            preferences.remember("layout/window", self.saveGeometry())
            if self.screens.workspace:
                self.screens.workspace.remember_layout()

    def _reset_layout(self) -> None:
        preferences.forget("layout", "folder")
        self.services.appearance.present(False)
        self.showNormal()
        self._take_first_size()
        self.screens.finish().reset_layout()

    def _take_first_size(self) -> None:
        self.resize((self.screen().availableSize() - _FRAME_ALLOWANCE).boundedTo(_LARGEST_FIRST_SIZE))

    def _show_title(self) -> None:
        document = self.services.document
        name = document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Thetascope" if name else "Thetascope[*]")
        self.setWindowModified(document.modified)

    def _close_without_asking(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _close_if_waiting(self) -> None:
        if self._closes_after_jobs and not self.controller.jobs.progress:
            self.close()

    def _stay_open(self) -> None:
        self._closes_after_jobs = self._may_close = False


def _accept_as_a_copy(event: QDropEvent) -> bool:
    """After a move, which Shift proposes, the file manager deletes the user's file."""
    can_copy = bool(dropped_path(event.mimeData()) and event.possibleActions() & Qt.DropAction.CopyAction)
    if can_copy:
        event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(can_copy)
    return can_copy

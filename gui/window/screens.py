"""The welcome or, once a table is open, the workspace, between the banners that concern both."""

from functools import partial

import shiboken6
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from gui.pages.welcome import Welcome
from gui.panels.messages import RecoveryBanner, RefusalBanner
from gui.widgets.containers import scrolling, stack
from gui.window.actions import Actions
from gui.window.parts import Parts
from gui.window.services import Services
from gui.window.workspace import Workspace

_BETWEEN_PARTS = 40  # milliseconds


class Screens(QWidget):
    """The workspace is made while the welcome is on show, or at once if it is needed sooner."""

    def __init__(self, services: Services, actions: Actions) -> None:
        super().__init__()
        self._services, self._actions, self._work = services, actions, services.controller.work
        self._welcome = Welcome(actions.open, services.files.open_sample, actions.lessons.course)
        self._stack = QStackedWidget()
        self._stack.addWidget(scrolling(stack(self._welcome)))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(RecoveryBanner(services.recovery))
        layout.addWidget(self._stack, 1)
        # At the foot, so that the control which brought it on does not move from under the pointer.
        layout.addWidget(
            RefusalBanner(services.controller, actions.import_options, actions.add_columns, services.document)
        )

        self.workspace: Workspace | None = None
        self._parts, self._unplaced = Parts(), list[QWidget]()
        self._to_make = self._parts.make(services, actions)
        self._making = QTimer(self, interval=_BETWEEN_PARTS)
        self._making.timeout.connect(self._make_a_part)
        self._making.start()
        self.destroyed.connect(partial(_delete, self._unplaced))
        self._work.requested.connect(self.finish)
        self._work.begun.connect(self.take_focus)
        self._work.study_changed.connect(self._show)

    def finish(self) -> Workspace:
        while not self.workspace:
            self._make_a_part()
        return self.workspace

    def take_focus(self) -> None:
        """Puts the focus where no key can change a setting."""
        (self.finish().pages if self._work.study else self._welcome.first_control).setFocus()

    def _make_a_part(self) -> None:
        if part := next(self._to_make, None):
            self._unplaced.append(part)
            return
        self._making.stop()
        self.workspace = Workspace(self._services, self._actions, self._parts)
        self._stack.addWidget(self.workspace)
        self._unplaced.clear()
        for child in self.findChildren(QWidget):  # Qt's text fields would take a dropped file as a move
            child.setAcceptDrops(False)
        self._services.controller.announce()

    def _show(self) -> None:
        self._stack.setCurrentIndex(int(self._work.study is not None))


def _delete(widgets: list[QWidget], *_: object) -> None:
    for widget in widgets:
        shiboken6.delete(widget)

"""The bar along the top: files, pages, and what the worker is doing."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QTabBar, QToolBar

from core.support.language import tr
from gui.look import theme
from gui.panels.progress import ProgressStrip
from gui.state.controller import PAGE, Controller, is_open
from gui.state.view_state import HIDDEN
from gui.window.actions import Actions


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, controller: Controller) -> None:
        super().__init__(movable=False)
        self._work, self._page = controller.work, controller.view[PAGE]
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(16, 16) * theme.now().scale)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addAction(actions.open)
        self._names = list(actions.pages)
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setObjectName("pages")
        self._tabs.setAccessibleName(tr("Pages"))
        for action in actions.pages.values():
            self._tabs.addTab(action.iconText())
        self._for_open_work = self.addSeparator(), self.addWidget(self._tabs)
        self.addWidget(ProgressStrip(controller))
        self._tabs.currentChanged.connect(lambda index: self._page.set(self._names[index]))
        self._hidden = controller.view[HIDDEN]
        self._hidden.changed.connect(self._show)
        self._page.changed.connect(self._show)
        controller.work.study_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self._tabs.setCurrentIndex(self._names.index(self._page.value))
        for index, name in enumerate(self._names):
            self._tabs.setTabEnabled(index, name == self._page.value or is_open(name, self._hidden.value))
        for action in self._for_open_work:
            action.setVisible(self._work.study is not None and "pages" not in self._hidden.value)

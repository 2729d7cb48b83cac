"""One, two or four linked plots. Each one's title is a menu of the others that could take its place."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QToolButton

from core.objective import Objective
from core.support.language import tr
from gui.plots.arrangement import ARRANGEMENT, Arrangement
from gui.plots.base.view import View
from gui.plots.catalogue import VIEWS
from gui.state.controller import Controller
from gui.widgets.controls import menu_button

_MANY_TERMS = 200


class PlotGrid(QFrame):
    def __init__(self, controller: Controller, count_actions: list[QAction]) -> None:
        super().__init__()
        views = (entry.make(controller, controller.view) for entry in VIEWS)
        self._views = {view.objectName(): view for view in views}
        self._playback, self._arrangement = controller.playback, controller.view[ARRANGEMENT]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        self._switches = {name: self._add_switch(view, count_actions) for name, view in self._views.items()}
        self._objective: Objective | None = None
        self._held_back: list[str] = []
        self._releasing = QTimer(self, interval=2, singleShot=True)
        self._releasing.setObjectName("releasing")
        self._releasing.timeout.connect(self._let_one_draw)
        self._arrangement.changed.connect(self._arrange)
        controller.playback.changed.connect(self._present)
        self._arrange()

    def on_display(self) -> list[View]:
        self._releasing.stop()
        self._held_back = []
        self._present()
        return [self._views[name] for name in self._arrangement.value.shown]

    def _add_switch(self, view: View, count_actions: list[QAction]) -> QToolButton:
        menu = QMenu(view)
        for name, other in self._views.items():
            action = menu.addAction(other.title.text(), partial(self._choose, view.objectName(), name))
            action.setCheckable(True)
            action.setChecked(other is view)
            menu.aboutToShow.connect(partial(action.setChecked, other is view))
        menu.addSeparator()
        menu.addActions(count_actions)
        switch = menu_button(view.title.text(), "title", menu, tr("Choose what this place shows"))
        switch.setObjectName(f"{view.objectName()}_switch")
        view.setParent(self)
        view.title.hide()
        view.header.insertWidget(0, switch)
        return switch

    def _choose(self, old: str, new: str) -> None:
        had_focus = self._switches[old].hasFocus()
        self._arrangement.set(self._arrangement.value.replacing(old, new))
        if had_focus:
            self._switches[new].setFocus()

    def _arrange(self) -> None:
        if not self._views.keys() >= set(self._arrangement.value.places):  # as named by another release
            self._arrangement.set(Arrangement())
        shown = self._arrangement.value.shown
        for name, view in self._views.items():
            self._grid.removeWidget(view)
            if name not in shown:
                view.hide()
        for place, name in enumerate(shown):
            self._grid.addWidget(self._views[name], *divmod(place, 2))
            self._views[name].show()
        for line in (0, 1):
            self._grid.setColumnStretch(line, int(line < len(shown)))
            self._grid.setRowStretch(line, int(2 * line < len(shown)))
        stops = [stop for name in shown for stop in (self._switches[name], *self._views[name].tab_stops())]
        for first, second in pairwise(stops):
            self.setTabOrder(first, second)

    def _present(self) -> None:
        """A first picture, or one of very many terms, is slow, so the plots then draw in turn."""
        frame = self._playback.frame
        objective, before = frame.objective if frame else None, self._objective
        self._objective = objective
        if (
            objective
            and objective is not before
            and (not before or objective.problem.parameter_count > _MANY_TERMS)
        ):
            self._held_back = list(self._arrangement.value.shown)
            self._releasing.start()
        for name, view in self._views.items():
            view.present(None if name in self._held_back else frame)

    def _let_one_draw(self) -> None:
        del self._held_back[0]
        self._present()
        if self._held_back:
            self._releasing.start()

"""The side column, the pages and the bar under them, placed around one controller."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QWidget

from core.plot_data.framing import ring_of_starts
from core.support.language import tr
from gui.look import preferences
from gui.panels.lesson_banner import LessonBanner
from gui.panels.messages import VerdictBanner
from gui.panels.transport import Transport
from gui.plots.arrangement import ARRANGEMENT, COUNTS, Arrangement
from gui.plots.base.plane_choice import PLANE
from gui.plots.base.view import View
from gui.plots.run_key import RunKey
from gui.state.controller import PAGE
from gui.state.view_state import HIDDEN, Key
from gui.widgets.containers import Squeezable, Tiles, scrolling, stack
from gui.widgets.controls import icon_button
from gui.window.actions import Actions
from gui.window.parts import Parts
from gui.window.scene import show_scene
from gui.window.services import Services

_SIDE_EMS = 35
_OWN_ARRANGEMENT = Key[Arrangement | None]("own_arrangement", None)  # while a lesson has its own


class Workspace(QSplitter):
    def __init__(self, services: Services, actions: Actions, parts: Parts) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._services, self._actions, controller = services, actions, services.controller
        self._page, self._arrangement = controller.view[PAGE], controller.view[ARRANGEMENT]
        self._put_away: list[QWidget] = []  # for a maximised view of another page than Descent
        self._plots, self._key = parts.plots, RunKey(controller.playback)
        lessons = actions.lessons
        commands = [lessons.again, lessons.leave, *lessons.writing]
        self._lesson = LessonBanner(services.lessons, lessons.back, lessons.next, commands)
        self._hidden, self._verdict = controller.view[HIDDEN], VerdictBanner(controller)
        self._side = self._make_side(parts)
        self.addWidget(self._side)
        self.addWidget(self._make_main_column(parts))
        self.setStretchFactor(1, 1)
        self._reset_columns()
        if not services.appearance.presenting:
            self.restoreState(preferences.data("layout/side"))

        self._connect_views(actions)
        services.lessons.arrived.connect(self._show_step)
        services.lessons.left.connect(self._show_step)
        self._hidden.changed.connect(self._show_arrangement)
        self._page.changed.connect(self._turn_page)
        self._arrangement.changed.connect(self._show_arrangement)
        self._show_page()
        self._show_arrangement()

    def remember_layout(self) -> None:
        if self._services.controller.work.study and not self._side.isHidden():
            preferences.remember("layout/side", self.saveState())

    def reset_layout(self) -> None:
        show_scene(None, self._services.controller)
        self._reset_columns()

    def _make_side(self, parts: Parts) -> QWidget:
        panels = {
            "data": parts.data_panel,
            "solver": parts.solver_panel,
            "runs": parts.runs_panel,
            "answer": parts.answer_panel,
            "notes": parts.notes_panel,
        }
        # Each in a holder that a lesson can hide, as the panels show and hide themselves.
        self._sections = {name: stack(panel) for name, panel in panels.items()}
        sections = self._sections.values()
        side = scrolling(stack(*sections, QWidget(), spacing=0, stretch=len(sections)))
        side.setObjectName("side")
        side.setMinimumWidth(round(0.9 * _SIDE_EMS * self.fontMetrics().horizontalAdvance("M")))
        parts.data_panel.header.addWidget(parts.notes_panel.link)
        parts.notes_panel.link.clicked.connect(
            lambda: side.verticalScrollBar().setValue(self._sections["notes"].y())
        )
        return side

    def _make_main_column(self, parts: Parts) -> QWidget:
        services, a, controller = self._services, self._actions, self._services.controller
        self._data, self._check = parts.data, parts.check
        parts.statistics.row_chosen.connect(self._reveal_row)
        beside_the_plots = Tiles(
            self._check, stack(self._plots, self._key, spacing=0, stretch=0), across=True
        )
        beside_the_plots.share(2, 3)
        self._page_widgets: dict[str, QWidget] = {
            "data": self._data,
            "model": parts.model,
            "descent": beside_the_plots,
            "statistics": parts.statistics,
            "predict": parts.predict,
            "check": beside_the_plots,
        }
        self.pages = QStackedWidget()
        self.pages.setObjectName("page_stack")
        for page in dict.fromkeys(self._page_widgets.values()):
            self.pages.addWidget(page)
        # On a very small screen, this is better than cutting buttons short.
        pages = scrolling(Squeezable(self.pages))
        pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._transport = Transport(controller, a.run, a.pause, [a.step, a.reset], [a.pin, a.race, a.ring])
        if services.appearance.presenting:
            leave = icon_button("close", tr("Leave the presentation (Esc)"))
            leave.clicked.connect(a.present.trigger)
            self._transport.row.addWidget(leave)
        return stack(self._lesson, pages, self._transport, self._verdict, spacing=0, stretch=1)

    def _reset_columns(self) -> None:
        side = _SIDE_EMS * self.fontMetrics().horizontalAdvance("M")
        self.setSizes([side, max(self.width() - side, 2 * side)])

    def _connect_views(self, actions: Actions) -> None:
        exports = self._services.exports
        for view in self.findChildren(View):
            view.maximise_asked.connect(partial(self._toggle_maximised, view))
            view.picture_asked.connect(partial(exports.picture, [view]))
        for action, form in (
            (actions.copy_plots, "clipboard"),
            (actions.export_png, "png"),
            (actions.export_svg, "svg"),
        ):
            action.triggered.connect(
                lambda _=False, form=form: exports.picture(self._views_on_display(), form)
            )
        for action, count in zip(actions.plot_counts, COUNTS, strict=True):
            action.triggered.connect(lambda _=False, count=count: self._show_plots(count))
        actions.export_gif.triggered.connect(lambda: exports.animation(self._views_of_the_run))
        actions.ring.triggered.connect(self._release_ring)
        actions.maximise.triggered.connect(self._maximise_focused)
        actions.back.triggered.connect(self._go_back)

    def _turn_page(self) -> None:
        self._maximise("")
        self._show_page()

    def _show_page(self) -> None:
        self._check.setVisible(self._page.value == "check")
        self.pages.setCurrentWidget(self._page_widgets[self._page.value])

    def _reveal_row(self, row: int) -> None:
        self._page.set("data")
        self._data.reveal(row)

    def _release_ring(self) -> None:
        """Pins runs from a ring of starts in the landscape's plane."""
        controller = self._services.controller
        if frame := controller.playback.frame:
            starts = ring_of_starts(controller.view[PLANE].value.plane(frame.objective), frame.run.plan)
            controller.compare_with([controller.work.settings.changed(start=start) for start in starts])

    def _views_on_display(self) -> list[View]:
        if self._page.value in ("descent", "check"):
            return self._plots.on_display()
        page = self._page_widgets[self._page.value]
        return [view for view in page.findChildren(View) if not view.isHidden()] or self._views_of_the_run()

    def _views_of_the_run(self) -> list[View]:
        self._page.set("descent")
        return self._plots.on_display()

    def _show_plots(self, count: int) -> None:
        self._page.set("descent")
        self._arrangement.set(replace(self._arrangement.value, count=count, maximised=""))

    def _maximise_focused(self) -> None:
        views, focus = self._views_on_display(), QApplication.focusWidget()
        self._toggle_maximised(next((view for view in views if focus and view.isAncestorOf(focus)), views[0]))

    def _toggle_maximised(self, view: View) -> None:
        self._maximise("" if self._arrangement.value.maximised else view.objectName())

    def _maximise(self, name: str) -> None:
        self._arrangement.set(replace(self._arrangement.value, maximised=name))

    def _show_arrangement(self) -> None:
        arrangement = self._arrangement.value
        for widget in self._put_away:
            widget.show()
        view = self.findChild(View, arrangement.maximised) if arrangement.maximised else None
        self._put_away = [one for one in _beside(view) if one is not self._check] if view else []
        for widget in self._put_away:
            widget.hide()
        hidden = self._hidden.value
        for name, section in (self._sections | {"verdict": self._verdict}).items():
            section.setVisible(name not in hidden)
        without_side = bool(view) or self._services.appearance.presenting or self._sections.keys() <= hidden
        self._side.setVisible(not without_side)
        self._key.want(without_side or "runs" in hidden)
        self._transport.want_alpha(without_side and "solver" not in hidden)
        self._actions.plot_counts[COUNTS.index(arrangement.count)].setChecked(True)
        for one in self.findChildren(View):
            one.show_maximised(bool(view))

    def _go_back(self) -> None:
        if self._arrangement.value.maximised:
            self._maximise("")
        elif self._services.appearance.presenting:
            self._services.appearance.present(False)

    def _show_step(self) -> None:
        lesson = self._services.lessons.lesson
        own = self._services.controller.view[_OWN_ARRANGEMENT]
        before = own.value or self._arrangement.value
        show_scene(lesson.step if lesson else None, self._services.controller)
        own.set(before if lesson else None)
        if not lesson:
            self._arrangement.set(replace(before, maximised=""))


def _beside(widget: QWidget) -> list[QWidget]:
    """Whatever shares a row or a column of tiles with the widget, or with anything that holds it."""
    others: list[QWidget] = []
    while parent := widget.parentWidget():
        if isinstance(parent, Tiles):
            others += [tile for tile in parent.tiles if tile is not widget]
        widget = parent
    return others

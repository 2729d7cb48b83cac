"""The panels and plots, placed around one controller."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QTabWidget, QVBoxLayout, QWidget

from core.plot_data.framing import ring_of_starts
from core.support.language import tr
from gui.pages.check import CheckPage
from gui.pages.predict import PredictPage
from gui.pages.statistics import StatisticsPage
from gui.pages.welcome import Welcome
from gui.panels.data_panel import DataPanel
from gui.panels.lesson_banner import LessonBanner
from gui.panels.messages import RecoveryBanner, RefusalBanner, VerdictBanner
from gui.panels.result_panel import ResultPanel
from gui.panels.runs_panel import RunsPanel
from gui.panels.solver_panel import SolverPanel
from gui.panels.transport import Transport
from gui.plots.base.plane_choice import PLANE
from gui.plots.base.view import View
from gui.plots.grid import PlotGrid, arrange
from gui.plots.run_key import RunKey
from gui.state.view_state import Key
from gui.widgets.containers import Squeezable, Tiles, scrolling, stack
from gui.window.actions import Actions
from gui.window.services import Services

_SIDE_EMS = 29
_PAGE = Key("page", 0)
_MAXIMISED = Key("maximised", "")  # the name of a view


class Workspace(QWidget):
    def __init__(self, services: Services, actions: Actions) -> None:
        super().__init__()
        self._services, controller, files = services, services.controller, services.files
        self._page, self._maximised = controller.view[_PAGE], controller.view[_MAXIMISED]
        self._put_away: list[QWidget] = []  # for the maximised view
        self._plots, self._lesson, self._verdict = (
            PlotGrid(controller),
            LessonBanner(controller),
            VerdictBanner(controller),
        )
        data, statistics = DataPanel(controller, actions.import_options), StatisticsPage(controller)
        statistics.row_chosen.connect(data.reveal)
        self._key = RunKey(controller.playback)
        transport = Transport(controller, actions.to_start, actions.to_end)
        self._pages = QTabWidget(documentMode=True)
        self._pages.setObjectName("pages")
        self._pages.tabBar().setDrawBase(False)
        self._pages.tabBar().setAccessibleName(tr("Pages"))
        pages = (
            stack(self._plots, self._key, transport, spacing=4, stretch=0),
            statistics,
            PredictPage(controller, files.ask, services.exports.predictions),
            CheckPage(controller, files.ask),
        )
        for page, action in zip(pages, actions.pages, strict=True):
            self._pages.addTab(page, action.iconText())
            action.triggered.connect(lambda _=False, page=page: self._pages.setCurrentWidget(page))
        self._pages.setCurrentIndex(self._page.value)
        self._middle = QStackedWidget()
        welcome = self._welcome = Welcome(actions.open, files.open_sample, actions.lessons)
        self._middle.addWidget(scrolling(stack(welcome)))
        pages_area = scrolling(
            Squeezable(self._pages)
        )  # on a very small screen, rather than cutting its buttons short
        pages_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._middle.addWidget(pages_area)
        runs = RunsPanel(controller, [actions.pin, actions.race, actions.ring], actions.unpin_all)
        self._place_columns(data, SolverPanel(controller), ResultPanel(controller), runs)

        refusal = RefusalBanner(controller, actions.import_options, services.document)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 0)
        for widget in (RecoveryBanner(services.recovery), refusal, self._lesson, self.columns, self._verdict):
            layout.addWidget(widget, int(widget is self.columns))

        self._connect_views(actions)
        self._lesson.close_button.clicked.connect(self._close_lesson)
        files.lesson_begun.connect(self._begin_lesson)
        controller.work.begun.connect(self._show_lesson)
        controller.work.begun.connect(self.take_focus)
        controller.work.study_changed.connect(self._show_study)
        self._maximised.changed.connect(self._show_maximised)
        self._show_lesson()
        self._show_maximised()

    @property
    def shows_all_columns(self) -> bool:
        return bool(self._services.controller.work.study) and not self._maximised.value

    def take_focus(self) -> None:
        (
            self._pages.tabBar() if self._services.controller.work.study else self._welcome.first_control
        ).setFocus()

    def reset_layout(self) -> None:
        self.restore_plots()
        arrange(self._services.controller.view, [])
        self.columns.setSizes(
            [self._side, max(self.width() - 2 * self._side - 24, 2 * self._side), self._side]
        )

    def restore_plots(self) -> None:
        self._maximised.set("")

    def _place_columns(self, data: QWidget, solver: QWidget, result: QWidget, runs: QWidget) -> None:
        """Large type leaves room for only one column beside the plots."""
        self._side, presenting = (
            _SIDE_EMS * self.fontMetrics().horizontalAdvance("M"),
            self._services.appearance.presenting,
        )
        left = stack(data, solver, result, runs, stretch=2) if presenting else stack(data, solver, stretch=0)
        if presenting:
            data.hide()
        self._right = None if presenting else scrolling(stack(result, runs, stretch=0))
        self.columns = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=6)
        for widget, share in ((scrolling(left), 0.9), (self._middle, 1.2), (self._right, 0.95)):
            if widget:
                widget.setMinimumWidth(round(share * self._side))
                self.columns.addWidget(widget)
        self.columns.setStretchFactor(1, 1)
        self.columns.setSizes([round(self._side * (0.9 if presenting else 1)), 2 * self._side, self._side])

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
        actions.export_gif.triggered.connect(lambda: exports.animation(self._views_of_the_run))
        actions.ring.triggered.connect(self._release_ring)
        actions.maximise.triggered.connect(self._maximise_focused)
        actions.back.triggered.connect(self._go_back)
        self._pages.currentChanged.connect(self._page.set)
        self._pages.currentChanged.connect(self.restore_plots)

    def _release_ring(self) -> None:
        """Pins runs from a ring of starts in the landscape's plane."""
        controller = self._services.controller
        if frame := controller.playback.frame:
            starts = ring_of_starts(controller.view[PLANE].value.plane(frame.objective), frame.run.plan)
            controller.compare_with([controller.work.settings.changed(start=start) for start in starts])

    def _views_on_display(self) -> list[View]:
        page = self._pages.currentWidget()
        return (page is not self._pages.widget(0) and page.findChildren(View)) or self._views_of_the_run()

    def _views_of_the_run(self) -> list[View]:
        self._pages.setCurrentIndex(0)
        return self._plots.on_display()

    def _maximise_focused(self) -> None:
        views, focus = self._views_on_display(), QApplication.focusWidget()
        self._toggle_maximised(next((view for view in views if focus and view.isAncestorOf(focus)), views[0]))

    def _toggle_maximised(self, view: View) -> None:
        self._maximised.set("" if self._maximised.value else view.objectName())

    def _show_maximised(self) -> None:
        for widget in self._put_away:
            widget.show()
        view = self.findChild(View, self._maximised.value) if self._maximised.value else None
        self._put_away = _beside(view) if view else []
        for widget in self._put_away:
            widget.hide()
        self._key.want(bool(view) or self._services.appearance.presenting)
        for one in self.findChildren(View):
            one.show_maximised(bool(view))

    def _go_back(self) -> None:
        if self._put_away:
            self.restore_plots()
        elif self._services.appearance.presenting:
            self._services.appearance.present(False)

    def _show_lesson(self) -> None:
        self._lesson.show_lesson(self._services.files.lesson)

    def _close_lesson(self) -> None:
        self._services.files.lesson = None
        self._show_lesson()

    def _begin_lesson(self) -> None:
        lesson, controller = self._services.files.lesson, self._services.controller
        assert lesson
        self.restore_plots()
        self._pages.setCurrentIndex(0)
        arrange(controller.view, lesson.views)
        controller.runs.run()

    def _show_study(self) -> None:
        is_open = self._services.controller.work.study is not None
        self._verdict.setVisible(is_open)
        if self._right and not self._put_away:
            self._right.setVisible(is_open)
        self._middle.setCurrentIndex(int(is_open))


def _beside(widget: QWidget) -> list[QWidget]:
    """Whatever shares a row or a column with the widget, or with anything that holds it."""
    others: list[QWidget | None] = []
    while parent := widget.parentWidget():
        if isinstance(parent, Tiles | QSplitter):
            tiles = parent.tiles if isinstance(parent, Tiles) else map(parent.widget, range(parent.count()))
            others += [tile for tile in tiles if tile is not widget]
        widget = parent
    return [other for other in others if other]

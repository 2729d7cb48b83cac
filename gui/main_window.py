"""The main window: it places the panels and plots around one controller."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabWidget

from core.settings import Settings
from gui.actions import Actions
from gui.controller import Controller
from gui.files import Files, dropped_path
from gui.panels.check_page import CheckPage
from gui.panels.data_panel import DataPanel
from gui.panels.lesson_banner import LessonBanner
from gui.panels.messages import RefusalBanner, StatusBar, VerdictBanner
from gui.panels.predict_page import PredictPage
from gui.panels.result_panel import ResultPanel
from gui.panels.runs_panel import RunsPanel
from gui.panels.solver_panel import SolverPanel
from gui.panels.transport import Transport
from gui.panels.welcome import Welcome
from gui.plots.grid import PlotGrid
from gui.point_editor import PointEditor
from gui.statistics_page import StatisticsPage
from gui.widgets import scrolling, stack

_SIDE_EMS = 29
_FRAME_ALLOWANCE = QSize(16, 48)  # the title bar and borders, whose size is not known before showing
_LARGEST_FIRST_SIZE = QSize(1500, 900)


class MainWindow(QMainWindow):
    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self.setWindowTitle("Thetascope")
        self.setAcceptDrops(True)
        controller = self.controller = Controller(settings or Settings(), self)
        self._files = Files(controller, self)
        editor, lesson = PointEditor(controller, self), LessonBanner(controller)
        plots = PlotGrid(controller, editor)
        actions = Actions(self, controller, self._files, editor, lesson.open_lesson, plots.release_ring)
        lesson.begun.connect(plots.arrange)
        lesson.begun.connect(self._show_descent)

        data, statistics = DataPanel(controller, actions.import_options), StatisticsPage(controller)
        statistics.row_chosen.connect(data.reveal)
        self._pages = QTabWidget(documentMode=True)
        self._pages.setObjectName("pages")
        self._pages.tabBar().setDrawBase(False)
        transport = Transport(controller, actions.to_start, actions.to_end)
        self._pages.addTab(stack(plots, transport, spacing=4, stretch=0), "Descent")
        self._pages.addTab(statistics, "Statistics")
        self._pages.addTab(PredictPage(controller, self._files.ask), "Predict")
        self._pages.addTab(CheckPage(controller, self._files.ask), "Check my numbers")
        self._middle = QStackedWidget()
        self._middle.addWidget(Welcome(actions.open, self._files.open_sample, actions.lessons))
        self._middle.addWidget(self._pages)

        side = _SIDE_EMS * self.fontMetrics().horizontalAdvance("M")
        left = scrolling(stack(data, SolverPanel(controller), stretch=0))
        left.setMinimumWidth(round(0.9 * side))
        runs = RunsPanel(controller, [actions.pin, actions.race, actions.ring], actions.unpin_all)
        self._result, self._verdict = (
            scrolling(stack(ResultPanel(controller), runs, stretch=0)),
            VerdictBanner(controller),
        )
        self._result.setMinimumWidth(round(0.95 * side))
        self._middle.setMinimumWidth(round(1.5 * side))
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=6)
        for widget in (left, self._middle, self._result):
            splitter.addWidget(widget)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([side, 2 * side, side])
        central = stack(
            RefusalBanner(controller, actions.import_options), lesson, splitter, self._verdict, stretch=2
        )
        central.setContentsMargins(6, 6, 6, 0)
        self.setCentralWidget(central)
        self.setStatusBar(StatusBar(controller))
        self.resize((self.screen().availableSize() - _FRAME_ALLOWANCE).boundedTo(_LARGEST_FIRST_SIZE))

        controller.study_changed.connect(self._show_study)
        self._show_study()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_path(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._files.take(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()  # the worker may be in a step that cannot be interrupted
        self.controller.close()
        super().closeEvent(event)

    def _show_descent(self) -> None:
        self._pages.setCurrentIndex(0)

    def _show_study(self) -> None:
        study = self.controller.study
        self._middle.setCurrentIndex(int(study is not None))
        for widget in (self._result, self._verdict):
            widget.setVisible(study is not None)
        if study:
            self.setWindowTitle(f"{study.table.source.name.replace('[*]', '[*][*]')} – Thetascope")

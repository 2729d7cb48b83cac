"""The panels and the pages, made one at a time so that the window can answer in between."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from gui.pages.check import CheckPage
from gui.pages.data import DataPage
from gui.pages.model import ModelPage
from gui.pages.predict import PredictPage
from gui.pages.statistics import StatisticsPage
from gui.panels.answer_panel import AnswerPanel
from gui.panels.data_panel import DataPanel
from gui.panels.notes_panel import NotesPanel
from gui.panels.runs_panel import RunsPanel
from gui.panels.solver_panel import SolverPanel
from gui.plots.grid import PlotGrid
from gui.window.actions import Actions
from gui.window.services import Services


class Parts:
    """They have no parent until the workspace places them."""

    def make(self, services: Services, actions: Actions) -> Iterator[QWidget]:
        controller = services.controller
        self.plots = PlotGrid(controller, actions.plot_counts)
        yield self.plots
        self.data_panel = DataPanel(controller)
        yield self.data_panel
        self.solver_panel = SolverPanel(controller, actions.pages["model"])
        yield self.solver_panel
        self.runs_panel = RunsPanel(controller, actions.unpin_all)
        yield self.runs_panel
        self.answer_panel = AnswerPanel(controller)
        yield self.answer_panel
        self.notes_panel = NotesPanel(controller, actions.pages["statistics"])
        yield self.notes_panel
        self.data = DataPage(controller, [actions.add_columns, actions.import_options])
        yield self.data
        self.model = ModelPage(controller)
        yield self.model
        self.statistics = StatisticsPage(controller)
        yield self.statistics
        self.predict = PredictPage(controller, services.files.ask, services.exports.predictions)
        yield self.predict
        self.check = CheckPage(controller, services.files.ask)
        yield self.check

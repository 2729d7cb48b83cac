"""The Statistics page: what is wrong with the exact fit, its coefficients, its residuals and its rows."""

from PySide6.QtWidgets import QStackedWidget

from gui.pages.statistics.confusion import ConfusionCard
from gui.pages.statistics.exact_fit import ExactFitCard
from gui.pages.statistics.influence import InfluenceCard
from gui.plots.exact_residuals import ExactResidualPlot
from gui.plots.quantiles import QuantilePlot
from gui.state.controller import Controller
from gui.widgets.containers import Tiles


class StatisticsPage(Tiles):
    def __init__(self, controller: Controller) -> None:
        residuals, quantiles = ExactResidualPlot(controller), QuantilePlot(controller.view)
        rows = InfluenceCard(controller, residuals, quantiles)
        self._work, self._middle = controller.work, QStackedWidget()
        self._middle.addWidget(quantiles)
        self._middle.addWidget(ConfusionCard(controller.work))
        self._below = Tiles(residuals, self._middle, rows, across=True)
        super().__init__(ExactFitCard(controller), self._below, across=False)
        self.share(0, 1)
        self.row_chosen = rows.row_chosen
        controller.work.study_changed.connect(self._choose_middle)

    def _choose_middle(self) -> None:
        study = self._work.study
        has_classes = bool(study and study.problem and study.problem.classes)
        self._middle.setCurrentIndex(int(has_classes))
        self._below.share(*((3, 5, 4) if has_classes else (1, 1, 1)))

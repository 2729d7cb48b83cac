"""The Statistics page: what is wrong with the exact fit, its coefficients, its residuals and its rows."""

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
        super().__init__(
            ExactFitCard(controller), Tiles(residuals, quantiles, rows, across=True), across=False
        )
        self.share(0, 1)
        self.row_chosen = rows.row_chosen

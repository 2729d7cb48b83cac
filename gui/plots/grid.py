"""The four linked plots."""

from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from gui.controller import Controller
from gui.plots.fit import FitPlot, ResidualPlot
from gui.plots.landscape import LandscapePlot
from gui.plots.traces import CostPlot, ParameterPlot
from gui.widgets import Choice


class PlotGrid(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._playback = controller.playback
        landscape = LandscapePlot()
        self._plots = [FitPlot(), landscape, CostPlot(), ParameterPlot(), ResidualPlot()]
        self._corner = QStackedWidget()
        self._switch = Choice("θ", "Residuals")
        for plot in self._plots[3:]:
            self._corner.addWidget(plot)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        for index, widget in enumerate([*self._plots[:3], self._corner]):
            layout.addWidget(widget, *divmod(index, 2))
        for index in (0, 1):
            layout.setRowStretch(index, 1)
            layout.setColumnStretch(index, 1)
        self._choose_corner(0)

        self._switch.chosen.connect(self._choose_corner)
        landscape.start_chosen.connect(controller.start_from)
        self._playback.changed.connect(self._present)

    def _choose_corner(self, index: int) -> None:
        self._plots[3 + index].header.addWidget(self._switch)
        self._corner.setCurrentIndex(index)

    def _present(self) -> None:
        for plot in self._plots:
            plot.present(self._playback.frame)

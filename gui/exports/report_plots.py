"""The report's plots. They are drawn out of sight, in the light theme, whatever the window shows."""

from collections.abc import Callable, Generator

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.influence import Influence
from gui import theme
from gui.exports.figure import Figure
from gui.playback import Frame
from gui.plots.chart import Chart
from gui.plots.density import Density
from gui.plots.fit import FitPlot
from gui.plots.landscape import LandscapePlot
from gui.plots.plane_choice import PlaneChoice
from gui.plots.quantiles import QuantilePlot
from gui.plots.residuals import ResidualPlot
from gui.plots.run_plot import RunPlot
from gui.plots.traces import CostPlot, ParameterPlot
from gui.style import style_sheet
from gui.worker import Worker

_SIZE = 500, 380


def draw_for_report(
    frame: Frame, influence: Influence, worker: Worker
) -> Generator[float, None, list[tuple[str, bytes]]]:
    """Gives each plot's title and SVG image."""
    holder, plots = QWidget(), list[tuple[str, bytes]]()
    makers: list[Callable[[], Chart]] = [
        lambda: FitPlot(worker, None),
        lambda: LandscapePlot(PlaneChoice(holder)),
        CostPlot,
        ParameterPlot,
        lambda: ResidualPlot(worker),
        QuantilePlot,
    ]
    layout = QVBoxLayout(holder)
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setFixedSize(*_SIZE)
    holder.setStyleSheet(style_sheet(theme.LIGHT))
    holder.show()
    try:
        for make in makers:
            with theme.using(theme.LIGHT):
                layout.addWidget(chart := make())
                chart.show()
                layout.activate()
                if isinstance(chart, RunPlot):
                    chart.present(frame)
                elif isinstance(chart, QuantilePlot):
                    chart.show_influence(influence)
            yield len(plots) / len(makers)
            while any(density.busy for density in chart.findChildren(Density)):
                yield len(plots) / len(makers)
            with theme.using(theme.LIGHT):
                plots.append((chart.title.text(), Figure([chart], frame).svg()))
            chart.hide()
    finally:
        shiboken6.delete(holder)
    return plots

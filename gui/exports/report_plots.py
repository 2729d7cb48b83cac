"""The report's plots. They are drawn out of sight, in the light theme, whatever the window shows."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.influence import Influence
from gui import theme
from gui.exports.figure import Figure
from gui.playback import Frame
from gui.plots.chart import Chart
from gui.plots.fit import FitPlot
from gui.plots.landscape import LandscapePlot
from gui.plots.plane_choice import PlaneChoice
from gui.plots.quantiles import QuantilePlot
from gui.plots.residuals import ResidualPlot
from gui.plots.run_plot import RunPlot
from gui.plots.traces import CostPlot, ParameterPlot
from gui.widgets import stack

_SIZE = 500, 380


def report_plots(frame: Frame, influence: Influence) -> list[Callable[[], tuple[str, bytes]]]:
    """Each gives a title and an SVG image. They are called one at a time, so that the window goes on."""
    makers: list[Callable[[QWidget], Chart]] = [
        lambda _: FitPlot(None),
        lambda holder: LandscapePlot(PlaneChoice(holder)),
        lambda _: CostPlot(),
        lambda _: ParameterPlot(),
        lambda _: ResidualPlot(),
        lambda _: QuantilePlot(),
    ]
    return [partial(_draw, make, frame, influence) for make in makers]


def _draw(make: Callable[[QWidget], Chart], frame: Frame, influence: Influence) -> tuple[str, bytes]:
    with theme.using(theme.LIGHT):
        holder = stack()
        try:
            chart = make(holder)
            holder.layout().addWidget(chart)  # type: ignore[union-attr]
            holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            holder.setFixedSize(*_SIZE)
            holder.show()
            if isinstance(chart, RunPlot):
                chart.present(frame)
            elif isinstance(chart, QuantilePlot):
                chart.show_influence(influence)
            return chart.title.text(), Figure([chart], frame).svg()
        finally:
            shiboken6.delete(holder)

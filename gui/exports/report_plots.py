"""The report's plots. They are drawn out of sight, in the light theme, whatever the window shows."""

from collections.abc import Callable, Generator
from functools import partial

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.inference.influence import Influence
from gui.exports.figure import Figure
from gui.look import theme
from gui.look.style import style_sheet
from gui.plots.base.density import Density
from gui.plots.base.relief import ReliefSource
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import View
from gui.plots.catalogue import VIEWS
from gui.plots.quantiles import QuantilePlot
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import ViewState

_SIZE = 500, 380


def draw_for_report(
    frame: Frame, influence: Influence, controller: Controller
) -> Generator[float, None, list[tuple[str, bytes]]]:
    """Gives each plot's title and SVG image."""
    holder, plots = QWidget(), list[tuple[str, bytes]]()
    state = ViewState(controller.worker, holder)  # of their own, so that none is zoomed or switched
    makers: list[Callable[[], View]] = [
        partial(entry.make, controller, state) for entry in VIEWS if entry.in_report
    ]
    makers.append(partial(QuantilePlot, state))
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
            while any(part.busy for part in chart.findChildren(Density)) or any(
                part.busy for part in chart.findChildren(ReliefSource)
            ):
                yield len(plots) / len(makers)
            with theme.using(theme.LIGHT):
                plots.append((chart.title.text(), Figure([chart], frame).svg()))
            chart.hide()
    finally:
        shiboken6.delete(holder)
    return plots

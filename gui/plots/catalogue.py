"""Every view of a run. The window, the lessons and the report all take them from here."""

from collections.abc import Callable
from dataclasses import dataclass

from gui.plots.base.run_plot import RunPlot
from gui.plots.bowl import BowlPlot
from gui.plots.cost import CostPlot
from gui.plots.fit import FitPlot
from gui.plots.landscape import LandscapePlot
from gui.plots.parameters import ParameterPlot
from gui.plots.residuals import ResidualPlot
from gui.plots.step_view import StepView
from gui.plots.sweep import SweepPlot
from gui.state.controller import Controller
from gui.state.view_state import ViewState


@dataclass(frozen=True)
class Entry:
    make: Callable[[Controller, ViewState], RunPlot | StepView]
    corner: int  # of the grid, in reading order. The first of a corner's views starts in front.
    in_report: bool


VIEWS = (
    Entry(FitPlot, corner=0, in_report=True),
    Entry(LandscapePlot, corner=1, in_report=True),
    Entry(BowlPlot, corner=1, in_report=False),
    Entry(CostPlot, corner=2, in_report=True),
    Entry(SweepPlot, corner=2, in_report=False),
    Entry(ParameterPlot, corner=3, in_report=True),
    Entry(ResidualPlot, corner=3, in_report=True),
    Entry(StepView, corner=3, in_report=False),
)

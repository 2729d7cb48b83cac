"""Every view of a run. The window, the lessons and the report all take them from here."""

from collections.abc import Callable
from dataclasses import dataclass

from gui.plots.base.run_plot import RunPlot
from gui.plots.bowl import BowlPlot
from gui.plots.cost import CostPlot
from gui.plots.fit import FitPlot
from gui.plots.landscape import LandscapePlot
from gui.plots.parameters import ParameterPlot
from gui.plots.pinned_landscape import PinnedLandscapePlot
from gui.plots.residuals import ResidualPlot
from gui.plots.shrinkage import ShrinkagePlot
from gui.plots.step_view import StepView
from gui.plots.sweep import SweepPlot
from gui.state.controller import Controller
from gui.state.view_state import ViewState


@dataclass(frozen=True)
class Entry:
    make: Callable[[Controller, ViewState], RunPlot | StepView]
    in_report: bool


VIEWS = (
    Entry(FitPlot, in_report=True),
    Entry(LandscapePlot, in_report=True),
    Entry(PinnedLandscapePlot, in_report=False),
    Entry(BowlPlot, in_report=False),
    Entry(CostPlot, in_report=True),
    Entry(SweepPlot, in_report=False),
    Entry(ParameterPlot, in_report=True),
    Entry(ShrinkagePlot, in_report=False),
    Entry(ResidualPlot, in_report=True),
    Entry(StepView, in_report=False),
)

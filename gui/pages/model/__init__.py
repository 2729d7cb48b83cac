"""The Model page: the formula, its terms, the rows, and the errors by which to choose among models."""

from gui.pages.model.comparison import ComparisonCard
from gui.pages.model.formula import FormulaCard
from gui.pages.model.options import OptionsCard
from gui.pages.model.terms import TermsCard
from gui.plots.validation import ValidationPlot
from gui.state.controller import Controller
from gui.widgets.containers import Tiles


class ModelPage(Tiles):
    def __init__(self, controller: Controller) -> None:
        work = controller.work
        middle = Tiles(TermsCard(work), OptionsCard(work), ValidationPlot(controller), across=True)
        middle.share(9, 8, 11)
        super().__init__(FormulaCard(work), middle, ComparisonCard(controller), across=False)
        self.share(0, 1, 0)

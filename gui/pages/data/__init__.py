"""The Data page: every line with its fate, every column at a glance, and one column in detail."""

from collections.abc import Sequence

from PySide6.QtGui import QAction

from gui.pages.data.column import ColumnCard
from gui.pages.data.columns import ColumnsCard
from gui.pages.data.lines import LinesCard
from gui.state.controller import Controller
from gui.widgets.containers import Tiles


class DataPage(Tiles):
    def __init__(self, controller: Controller, commands: Sequence[QAction]) -> None:
        lines = LinesCard(controller, commands)
        below = Tiles(ColumnsCard(controller), ColumnCard(controller), across=True)
        super().__init__(lines, below, across=False)
        self.reveal = lines.reveal

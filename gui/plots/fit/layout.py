"""What every layout of the Fit plot offers."""

from collections.abc import Sequence

from core.inference.covariance import Covariance
from core.support.arrays import Floats
from gui.plots.base.chart import Chart
from gui.plots.base.items import Item, Pool
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.shown_rows import ShownRows
from gui.plots.base.view import Entry
from gui.state.frame import Frame


class Layout:
    """A way of showing some models beside their rows. Its items are made once, and reused."""

    has_residuals = True  # whether a row's distance from h can be drawn

    def __init__(self, chart: Chart, scatter: RowScatter) -> None:
        self.chart, self.scatter = chart, scatter
        self.items: Sequence[Item | Pool] = ()

    def prepare(self, shown: ShownRows) -> list[Entry]:
        """Draws what does not depend on the cursor, and gives the legend."""
        raise NotImplementedError

    def place(self, shown: ShownRows, fitted: Floats) -> tuple[Floats, Floats]:
        """Where the rows are drawn, given h at each."""
        raise NotImplementedError

    def draw(self, frame: Frame) -> None:
        """Draws whatever moves besides the rows."""

    def describe(self, frame: Frame, point: Floats) -> str:
        return ""

    def show_band(self, covariance: Covariance, wanted: bool) -> bool:
        """Shows the confidence band if it is wanted, and says whether there is one."""
        return False

    def residual_at(self, frame: Frame, point: Floats) -> float | None:
        """How far the point is above or below h, where the edges of ±δ are drawn."""
        return None

    def put_away(self) -> None:
        for item in self.items:
            if isinstance(item, Pool):
                item.take([])
            else:
                item.setData()

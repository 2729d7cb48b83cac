"""The Q-Q plot of the exact fit's residuals."""

import numpy as np

from core.inference.influence import Influence
from core.support.language import tr
from gui.look import theme
from gui.plots.base.chart import Chart, padded
from gui.plots.base.view import DASHED, DOT
from gui.state.view_state import ViewState


class QuantilePlot(Chart):
    follows_cursor = False

    def __init__(self, state: ViewState) -> None:
        super().__init__("quantile_plot", tr("Normal? (Q-Q)"), state)
        self._diagonal = self.add_curve(theme.EXACT, 1.5, dashed=True)
        self._points = self.add_points(theme.DATA)
        self.name_axes(tr("normal quantile"), tr("studentised residual"))

    def show_influence(self, influence: Influence | None) -> None:
        x, y = influence.quantiles if influence else np.zeros((2, 0))
        span = padded(x, -1.0, 1.0)
        self._points.setData(x, y)
        self.canvas.contents.setVisible(len(x) > 0)
        if not len(x):
            self.set_legend([], tr("Does not apply to this fit.") if influence else "")
        else:
            self.set_legend([(DOT, theme.DATA, tr("residuals")), (DASHED, theme.EXACT, tr("if normal"))])
        self._diagonal.setData(np.array(span), np.array(span))
        if influence:
            self.show_subject(influence)
        self.set_home(span, padded(y, *span))

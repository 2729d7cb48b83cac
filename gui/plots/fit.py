"""The data with the model at the cursor, and its residuals."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from core.arrays import Floats
from core.design import Rows
from core.objective import Objective
from core.plan import Plan
from core.prediction import input_ranges, predict
from core.table import Kind
from gui import theme
from gui.playback import Frame
from gui.plots.base import DASHED, DOT, SOLID, RunPlot, padded
from gui.widgets import tool_button

_MOST_POINTS = 1_000
_CURVE_POINTS = 160


@dataclass(frozen=True, eq=False)
class _Shown:
    """Rows whose h(x) is needed in every frame."""

    objective: Objective
    rows: Rows
    columns: Floats

    @classmethod
    def of(cls, objective: Objective, rows: Rows) -> "_Shown":
        return cls(objective, rows, objective.problem.shifted_columns(rows))

    @property
    def exact(self) -> Floats:
        return self.objective.problem.predict(self.objective.exact.shifted, self.columns)

    @property
    def remark(self) -> str:
        total = len(self.objective.problem.rows)
        return f"{len(self.rows):,} random rows of {total:,}" if len(self.rows) < total else ""

    def at(self, frame: Frame) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.objective.problem.predict(self.objective.shifted(frame.theta), self.columns)


class FitPlot(RunPlot):
    """The moving curve for one numeric feature; otherwise predicted against actual."""

    def __init__(self) -> None:
        super().__init__("fit_plot", "Fit")
        edges = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(*edges, brush=theme.translucent(theme.EXACT, 0.18))
        self.view.addItem(self._band, ignoreBounds=True)
        self._bars = self.add_curve(theme.DISABLED, 1)
        self._held = self.add_points(theme.HELD_OUT, 7, 0.8, "t1")
        self._still_points = self.add_points(theme.DATA)
        self._exact = self.add_curve(theme.EXACT, dashed=True)
        self._moving_points = self.add_points(theme.RUN, opacity=0.85)
        self._line = self.add_curve(theme.RUN, 2.5)
        self._show_bars = tool_button("Errors", "choice", "Draw each row's residual", checkable=True)
        self._show_band = tool_button("95% band", "choice", "The exact fit's confidence band", checkable=True)
        for button in (self._show_bars, self._show_band):
            self.header.addWidget(button)
            button.toggled.connect(self.start_over)
        self._shown: _Shown | None = None
        self._grid: _Shown | None = None

    def forget(self) -> None:
        super().forget()
        self._shown = self._grid = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        objective, problem = plan.objective, plan.objective.problem
        self._shown = _Shown.of(objective, problem.rows.sample(_MOST_POINTS))
        feature, *others = problem.design.features
        as_curve = not others and feature.kind is not Kind.TEXT
        for item in (self._line, self._held):
            item.setVisible(as_curve)
        self._moving_points.setVisible(not as_curve)
        self._bars.setVisible(self._show_bars.isChecked())
        self._band.hide()
        self._show_band.setEnabled(False)
        self._still_points.setBrush(
            theme.translucent(theme.DATA, 0.55) if as_curve else theme.translucent(theme.EXACT, 0.35)
        )
        if as_curve:
            self._prepare_curve(objective, self._shown)
        else:
            self._prepare_comparison(objective, self._shown)

    def draw(self, frame: Frame) -> None:
        assert self._shown
        rows, predicted = self._shown.rows, self.near_view(self._shown.at(frame))
        x = rows.inputs[0] if self._grid else rows.y
        if self._grid:
            self._line.setData(self._grid.rows.inputs[0], self.near_view(self._grid.at(frame)))
        else:
            self._moving_points.setData(x, predicted)
        low, high = self.view.viewRange()[1]
        lost = frame.iteration > 0 and not ((low < predicted) & (predicted < high)).any()
        self.title.setText("Fit (off the chart)" if lost else "Fit")
        if self._show_bars.isChecked():
            self._bars.setData(np.repeat(x, 2), np.column_stack([rows.y, predicted]).ravel(), connect="pairs")

    def _prepare_curve(self, objective: Objective, shown: _Shown) -> None:
        problem, rows = objective.problem, shown.rows
        held = problem.held_rows.sample(_MOST_POINTS)
        x_span = padded(*input_ranges(objective)[0], held.inputs[0], share=0.04)
        x = np.linspace(*x_span, _CURVE_POINTS)
        self._grid = _Shown.of(objective, Rows.without_target([x]))
        low, high = problem.factor.low[-1], problem.factor.high[-1]
        # Descent starts at h = 0, which is worth showing unless it would flatten the data.
        zero = [0.0] if min(abs(low), abs(high)) < 1.5 * (high - low) else []
        self.set_home(x_span, padded(low, high, held.y, *zero))
        self._still_points.setData(rows.inputs[0], rows.y)
        self._held.setData(held.inputs[0], held.y)
        self._exact.setData(x, self.near_view(self._grid.exact))
        band = predict(objective, [x])
        self._show_band.setEnabled(bool(np.isfinite(band.mean_margin).all()))
        if self._show_band.isEnabled() and self._show_band.isChecked():
            for edge, sign in zip(self._band.curves, (-1, 1), strict=True):
                edge.setData(x, self.near_view(band.value + sign * band.mean_margin))
            self._band.show()
        self.name_axes(problem.design.features[0].label, problem.target)
        entries = [
            (DOT, theme.DATA, shown.remark or "data"),
            (SOLID, theme.RUN, "h(x) now"),
            (DASHED, theme.EXACT, "exact"),
        ]
        self.explain(entries + [("▲", theme.HELD_OUT, "held out")] * bool(len(held)))

    def _prepare_comparison(self, objective: Objective, shown: _Shown) -> None:
        problem, rows, exact = objective.problem, shown.rows, shown.exact
        self._grid = None
        span = padded(rows.y, exact)
        self.set_home(span, span)
        self._still_points.setData(rows.y, exact)
        self._exact.setData(np.array(span), np.array(span))
        self.name_axes(f"actual {problem.target}", f"predicted {problem.target}")
        entries = [(DOT, theme.RUN, "now"), (DOT, theme.EXACT, "exact"), (DASHED, theme.EXACT, "no error")]
        self.explain(entries, shown.remark)


class ResidualPlot(RunPlot):
    def __init__(self) -> None:
        super().__init__("residual_plot", "Residuals")
        self._zero = self.add_curve(theme.MUTED, 1, dashed=True)
        self._exact = self.add_points(theme.EXACT, opacity=0.35)
        self._points = self.add_points(theme.RUN, opacity=0.85)
        self._shown: _Shown | None = None

    def forget(self) -> None:
        super().forget()
        self._shown = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        problem = plan.objective.problem
        self._shown = _Shown.of(plan.objective, problem.rows.sample(_MOST_POINTS))
        fitted, y = self._shown.exact, self._shown.rows.y
        x_span, reach = padded(fitted), max(float(np.abs(y - fitted).max()), 1e-9 * float(np.abs(y).max()))
        self.set_home(x_span, padded(-reach, reach, share=0.2))
        self._zero.setData(np.array(x_span), np.zeros(2))
        self._exact.setData(fitted, y - fitted)
        self.name_axes(f"fitted {problem.target}", "actual − fitted")
        self.explain([(DOT, theme.RUN, "now"), (DOT, theme.EXACT, "exact")], self._shown.remark)

    def draw(self, frame: Frame) -> None:
        assert self._shown
        fitted = self._shown.at(frame)
        self._points.setData(self.near_view(fitted, 0), self.near_view(self._shown.rows.y - fitted))

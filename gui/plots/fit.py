"""The data with the model at the cursor."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from core.arrays import Floats
from core.design import Rows
from core.language import tr
from core.objective import Objective
from core.plan import Plan
from core.prediction import input_ranges, predict
from core.table import Kind
from core.wording import number, one_line
from gui import theme
from gui.playback import Frame
from gui.plots.chart import padded
from gui.plots.clouds import Clouds
from gui.plots.items import Area, Pool
from gui.plots.run_plot import RunPlot
from gui.plots.shown_rows import ShownRows
from gui.plots.view import DASHED, DOT, SOLID, Entry
from gui.point_editor import PointEditor
from gui.widgets import tool_button
from gui.worker import Worker

_CURVE_POINTS = 160
_MOST_MARKED = 200


class FitPlot(RunPlot):
    """The moving curve for one numeric feature; otherwise predicted against actual."""

    def __init__(self, worker: Worker, editor: PointEditor | None) -> None:
        super().__init__("fit_plot", tr("Fit"))
        self._editor = editor
        self.marks_rows = False  # those of the stochastic step at the cursor
        self._band = Area(self.view, theme.translucent(theme.EXACT, 0.18))
        self._bars = self.add_curve(theme.now().disabled, 1)
        self.marked = self.add_points(theme.MARK, 18, 0.8)
        self._held = self.add_points(theme.HELD_OUT, 7, 0.8, "t1")
        self.clouds = Clouds(self, worker, self.redraw)
        self._exact = self.add_curve(theme.EXACT, dashed=True)
        self.lines = Pool(partial(self.add_curve, width=2.5))
        self._edits = tool_button(
            tr("Edit"),
            "choice",
            tr("Click to add a point, drag to move it, right-click to remove it"),
            checkable=True,
        )
        self._show_bars = tool_button(tr("Errors"), "choice", tr("Draw each row's residual"), checkable=True)
        self._show_band = tool_button(
            tr("95% band"), "choice", tr("The exact fit's confidence band"), checkable=True
        )
        for name, button in (("edit", self._edits), ("errors", self._show_bars), ("band", self._show_band)):
            button.setObjectName(f"fit_{name}")
            self.add_control(button)
            button.toggled.connect(self.start_over)
        self._shown: ShownRows | None = None
        self._grid: ShownRows | None = None
        self._entries: list[Entry] = []
        self._dragged_row: int | None = None

    def forget(self) -> None:
        super().forget()
        self.clouds.forget()
        self._shown = self._grid = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            return
        objective, problem = plan.objective, plan.objective.problem
        self._shown = ShownRows.of(objective, problem.rows)
        feature, *others = problem.design.features
        as_curve = not others and feature.kind is not Kind.TEXT
        self._held.setVisible(as_curve)
        self._bars.setVisible(self._show_bars.isChecked())
        self._band.hide()
        self._show_band.setEnabled(False)
        self._edits.setEnabled(bool(self._editor and self._editor.available))
        self.canvas.setCursor(Qt.CursorShape.CrossCursor if self._editing else Qt.CursorShape.ArrowCursor)
        if as_curve:
            self._prepare_curve(objective, self._shown)
        else:
            self._prepare_comparison(objective, self._shown)

    def draw(self, frame: Frame) -> None:
        assert self._shown
        rows, predicted = self._shown.rows, self.near_view(self._shown.at(frame.places[-1]))
        x = self._across(rows)
        self.clouds.draw(frame)
        lines = self.lines.take([place.track.colour for place in frame.places] if self._grid else [])
        for place, line in zip(frame.places, lines, strict=False):
            assert self._grid
            line.setData(self._grid.rows.inputs[0], self.near_view(self._grid.at(place)))
        remark = self.clouds.remark
        if self._show_bars.isChecked() and self._shown.is_sample:
            remark = tr("errors: {:,} random rows of {:,}", len(rows), len(frame.objective.problem.rows))
        self.explain(self._entries, remark)
        low, high = self.view.viewRange()[1]
        lost = frame.iteration > 0 and not ((low < predicted) & (predicted < high)).any()
        self.title.setText(tr("Fit (off the chart)") if lost else tr("Fit"))
        if self._show_bars.isChecked():
            self._bars.joins = np.arange(2 * len(x)) % 2 == 0
            self._bars.setData(np.repeat(x, 2), np.column_stack([rows.y, predicted]).ravel())
        self._mark_rows(frame)

    def describe(self, point: Floats) -> str:
        if not (self._grid and self.frame) or self._editing:
            return ""
        here = ShownRows.of(self._grid.objective, Rows.without_target([point[:1]]))
        values = (
            f"{one_line(place.track.name, 36) or 'h(x)'}: {number(here.at(place)[0])}"
            for place in self.frame.places
        )
        return "\n".join([f"x = {number(point[0], 4)}", *values, tr("exact: {}", number(here.exact[0]))])

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        editor = self._editor
        if not (editor and self._editing and self._shown and editor.is_current(self._shown.objective)):
            return False
        problem = self._shown.objective.problem
        parts = problem.rows, problem.held_rows
        near = self.nearest(np.vstack([np.column_stack([part.inputs[0], part.y]) for part in parts]), point)
        row = None if near is None else int(np.concatenate([part.index for part in parts])[near])
        if button == Qt.MouseButton.LeftButton:
            self._dragged_row = editor.add(*self.rounded(point).tolist()) if row is None else row
        elif button == Qt.MouseButton.RightButton and row is not None and len(problem.rows) > 1:
            editor.remove(row)
        return True

    def drag_to(self, point: Floats) -> None:
        if self._editor and self._dragged_row is not None:
            self._editor.move(self._dragged_row, *self.rounded(point).tolist())

    def let_go(self) -> None:
        self._dragged_row = None

    @property
    def _editing(self) -> bool:
        return self._edits.isChecked() and self._edits.isEnabled()

    def stop_editing(self) -> None:
        self._edits.setChecked(False)

    def _across(self, rows: Rows) -> Floats:
        return rows.inputs[0] if self._grid else rows.y

    def _mark_rows(self, frame: Frame) -> None:
        shown = bool(self.marks_rows and frame.run.plan.batches and frame.iteration and frame.can_recall_rows)
        self.marked.setVisible(shown)
        if shown:
            rows = frame.objective.problem.rows[frame.run.rows_of(frame.iteration)[:_MOST_MARKED]]
            heights = rows.y if self._grid else ShownRows.of(frame.objective, rows).at(frame.places[-1])
            self.marked.setData(self._across(rows), self.near_view(heights))

    def _prepare_curve(self, objective: Objective, shown: ShownRows) -> None:
        problem = objective.problem
        held = ShownRows.of(objective, problem.held_rows).rows
        x_span = padded(*input_ranges(objective)[0], held.inputs[0], share=0.04)
        x = np.linspace(*x_span, _CURVE_POINTS)
        self._grid = ShownRows.of(objective, Rows.without_target([x]))
        low, high = problem.factor.low[-1], problem.factor.high[-1]
        # Descent starts at h = 0, which is worth showing unless it would flatten the data.
        zero = [0.0] if min(abs(low), abs(high)) < 1.5 * (high - low) else []
        self.set_home(x_span, padded(low, high, held.y, *zero))
        self.clouds.prepare(shown, lambda x, y, _: (x, y), moving=False)
        self._held.setData(held.inputs[0], held.y)
        self._exact.setData(x, self.near_view(self._grid.exact))
        band = predict(objective, [x])
        self._show_band.setEnabled(bool(np.isfinite(band.mean_margin).all()))
        if self._show_band.isEnabled() and self._show_band.isChecked():
            edges = np.append(band.value - band.mean_margin, (band.value + band.mean_margin)[::-1])
            self._band.setData(np.append(x, x[::-1]), self.near_view(edges))
            self._band.show()
        self.name_axes(problem.design.features[0].label, problem.target)
        entries = [
            (DOT, theme.DATA, tr("data")),
            (SOLID, theme.RUN, tr("h(x) now")),
            (DASHED, theme.EXACT, tr("exact")),
        ]
        some = f" ({len(held):,} / {len(problem.held_rows):,})" * (len(held) < len(problem.held_rows))
        self._entries = entries + [("▲", theme.HELD_OUT, tr("held out") + some)] * bool(len(held))

    def _prepare_comparison(self, objective: Objective, shown: ShownRows) -> None:
        problem, exact = objective.problem, shown.exact
        self._grid = None
        span = padded(problem.factor.low[-1], problem.factor.high[-1], exact)
        self.set_home(span, span)
        self.clouds.prepare(shown, lambda _, y, fitted: (y, fitted), moving=True)
        self._exact.setData(np.array(span), np.array(span))
        self.name_axes(tr("actual {}", problem.target), tr("predicted {}", problem.target))
        entries = [
            (DOT, theme.RUN, tr("now")),
            (DOT, theme.EXACT, tr("exact")),
            (DASHED, theme.EXACT, tr("no error")),
        ]
        self._entries = entries

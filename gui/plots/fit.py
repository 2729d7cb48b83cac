"""The data with the model at the cursor."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from core.descent.plan import Plan
from core.exports.tabulation import row_text
from core.model.design import Rows
from core.model.problem import Problem
from core.objective import Objective
from core.plot_data.curve import at, curve_grid, has_curve, levels_of
from core.prediction import predict
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import number, one_line
from core.table import Kind
from gui.look import theme
from gui.plots.arrangement import ARRANGEMENT
from gui.plots.base.chart import Commands, padded
from gui.plots.base.items import Area, Pool, Squares
from gui.plots.base.labels import Labels
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.shown_rows import ShownRows, can_predict
from gui.plots.base.view import DASHED, DOT, SOLID, Entry
from gui.state.controller import Controller
from gui.state.playback import Frame
from gui.state.point_editor import DRAGGING_A_POINT, PointEditor
from gui.state.view_state import Key, ViewState
from gui.widgets.controls import toggle

_MOST_MARKED = 200
_SQUARES = Key("fit_squares", False)
_EDITING, _ERRORS, _BAND = Key("fit_edit", False), Key("fit_errors", False), Key("fit_band", False)


class FitPlot(RunPlot):
    """The moving curve for one numeric feature, by level of any category; else predicted against actual."""

    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("fit_plot", tr("Fit"), state)
        self._editor = PointEditor(controller)
        self._arrangement, self._dragging = state[ARRANGEMENT], state[DRAGGING_A_POINT]
        self._bands = Pool(lambda colour: Area(self.view, theme.translucent(colour, 0.18)))
        self._bars = self.add_curve(theme.now().disabled, 1)
        self.error_bars = self.add_curve(theme.DATA, 1.3)
        self.squares = Squares(self.view, theme.RUN)
        self.marked = self.add_points(theme.MARK, 18, 0.8)
        self._held = self.add_points(theme.now().text, 8, 0.75, "t1")
        self.scatter = RowScatter(self, controller, self.redraw)
        self.level_points = Pool(partial(self.add_points, opacity=0.8))
        self._exact = self.add_curve(theme.EXACT, dashed=True)
        self._level_names = Labels(self.view, (-0.6, -0.8), backed=True)
        self.lines = Pool(partial(self.add_curve, width=2.5))
        editing = tr("Click to add a point, drag to move it, right-click to remove it")
        self._edits = toggle("fit_edit", tr("Edit"), "choice", state[_EDITING], editing)
        self._show_bars = toggle(
            "fit_errors", tr("Errors"), "choice", state[_ERRORS], tr("Draw each row's residual")
        )
        self._show_squares = toggle(
            "fit_squares",
            tr("Squares"),
            "choice",
            state[_SQUARES],
            tr("Draw each error squared, which is what J adds up"),
        )
        self._show_band = toggle(
            "fit_band", tr("95% band"), "choice", state[_BAND], tr("The exact fit's confidence band")
        )
        for button in (self._edits, self._show_bars, self._show_squares, self._show_band):
            self.add_control(button)
            button.toggled.connect(self.start_over)
        self.pressed.connect(controller.work.end_gesture)
        controller.work.begun.connect(self._stop_editing)
        self._arrangement.changed.connect(self.redraw)
        self._shown: ShownRows | None = None
        self._grid: ShownRows | None = None
        self._entries: list[Entry] = []
        self._curve_ends = np.zeros(0, np.int64)
        self._dragged_row: int | None = None
        self._work, self._held_rows = controller.work, np.zeros(0, np.int64)

    def can_draw(self, pinned: Problem, current: Problem) -> bool:
        return can_predict(pinned, current)

    def forget(self) -> None:
        super().forget()
        self.scatter.forget()
        self._shown = self._grid = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if not new_objective:
            self._show_confidence()
            return
        objective, problem = plan.objective, plan.objective.problem
        self._shown = ShownRows.of(objective, problem.rows)
        as_curve = has_curve(problem.design)
        self._held.setVisible(as_curve)
        self._bars.setVisible(self._show_bars.isChecked())
        self._bands.take([])
        self.squares.setVisible(self._show_squares.isChecked())
        self._show_band.hide()
        self._edits.setVisible(self._editor.available)
        self.canvas.setCursor(Qt.CursorShape.CrossCursor if self._editing else Qt.CursorShape.ArrowCursor)
        if as_curve:
            self._prepare_curve(objective, self._shown)
        else:
            self._prepare_comparison(objective, self._shown)
        self._show_levels(self._shown)
        self._show_error_bars(self._shown)
        self.place_controls()

    def draw(self, frame: Frame) -> None:
        assert self._shown
        rows, predicted = self._shown.rows, self.near_view(self._shown.at(frame.chosen))
        x = self._across(rows)
        self.scatter.draw(frame)
        lines = self.lines.take([position.track.colour for position in frame.layers] if self._grid else [])
        for position, line in zip(frame.layers, lines, strict=False):
            assert self._grid
            line.joins = self._exact.joins
            line.setData(self._grid.across, self.near_view(self._grid.at(position)))
            line.setOpacity(frame.opacity_of(position))
        remark, shows_errors = (
            self.scatter.remark,
            self._show_bars.isChecked() or self._show_squares.isChecked(),
        )
        if shows_errors and self._shown.is_sample:
            remark = tr("errors: {:,} random rows of {:,}", len(rows), len(frame.objective.problem.rows))
        low, high = self.view.viewRange()[1]
        if frame.iteration > 0 and not ((low < predicted) & (predicted < high)).any():
            remark = tr("off the chart")
        self.set_legend(self._entries, remark)
        if shows_errors:
            self.squares.colour = frame.chosen.track.colour
            self._bars.joins = np.arange(2 * len(x)) % 2 == 0
            for item in (self._bars, self.squares):
                item.setData(np.repeat(x, 2), np.column_stack([rows.y, predicted]).ravel())
        self._mark_rows(frame)

    def describe(self, point: Floats) -> str:
        if (row := self._describe_row(point)) or not (self._grid and self.frame) or self._editing:
            return row
        here = ShownRows.of(self._grid.objective, at(self._grid.objective.problem.design, point[:1]))
        k = int(np.nan_to_num(abs(here.exact - point[1]), nan=np.inf).argmin())  # the nearest level's curve
        values = (
            f"{one_line(position.track.name, 36) or notated('h(x)')}: {number(here.at(position)[k])}"
            for position in self.frame.positions
        )
        return "\n".join([f"x = {number(point[0], 4)}", *values, tr("exact: {}", number(here.exact[k]))])

    def commands_at(self, point: Floats) -> Commands:
        return self.scatter.commands_at(point)

    def _describe_row(self, point: Floats) -> str:
        study, held = self._work.study, self._held_rows
        near = self.nearest(np.column_stack(self._held.getData()), point) if self._grid else None
        if study and near is not None and self._shown and study.objective is self._shown.objective:
            return row_text(study, int(held[near]))
        return self.scatter.describe(point)

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        editor = self._editor
        if not (self._editing and self._shown and editor.is_current(self._shown.objective)):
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
        if self._dragged_row is not None:
            self._editor.move(self._dragged_row, *self.rounded(point).tolist())

    def show_dragging(self, dragging: bool) -> None:
        super().show_dragging(dragging)
        self._dragging.set(dragging)

    def let_go(self) -> None:
        self._dragged_row = None

    @property
    def _editing(self) -> bool:
        return self._edits.isChecked() and self._editor.available

    def _stop_editing(self) -> None:
        self._edits.setChecked(False)

    def _across(self, rows: Rows) -> Floats:
        return rows.inputs[self._grid.objective.problem.design.across] if self._grid else rows.y

    def _mark_rows(self, frame: Frame) -> None:
        """Those of the stochastic step at the cursor, while that is being explained."""
        explaining = "explain" in self._arrangement.value.shown
        shown = bool(explaining and frame.run.plan.batches and frame.iteration and frame.can_recall_rows)
        self.marked.setVisible(shown)
        if shown:
            rows = frame.objective.problem.rows[frame.run.rows_of(frame.iteration)[:_MOST_MARKED]]
            heights = rows.y if self._grid else ShownRows.of(frame.objective, rows).at(frame.positions[-1])
            self.marked.setData(self._across(rows), self.near_view(heights))

    def _prepare_curve(self, objective: Objective, shown: ShownRows) -> None:
        problem = objective.problem
        held = ShownRows.of(objective, problem.held_rows).rows
        across = problem.design.across
        x_span = padded(*problem.input_ranges[across], held.inputs[across], share=0.04)
        grid = curve_grid(problem.design, x_span, shown.across)
        self._grid = ShownRows(objective, grid.rows, problem.shifted_columns(grid.rows))
        x, self._exact.joins, self._curve_ends = self._grid.across, grid.joins, grid.ends
        low, high = problem.factor.low[-1], problem.factor.high[-1]
        # Descent starts at h = 0, which is worth showing unless it would flatten the data.
        zero = [0.0] if min(abs(low), abs(high)) < 1.5 * (high - low) and len(grid.ends) == 1 else []
        self.set_home(x_span, padded(low, high, held.y, *zero))
        self.scatter.prepare(shown, lambda x, y, _: (x, y), moving=False)
        self._held.setData(held.inputs[across], held.y)
        self._held_rows = held.index
        self._exact.setData(x, self.near_view(self._grid.exact))
        self._show_confidence()
        feature = problem.design.features[across]
        is_date = feature.kind is Kind.DATE
        self.name_axes(feature.title if is_date else feature.label, problem.target, is_date)
        entries = [
            (DOT, theme.DATA, tr("data")),
            (SOLID, theme.RUN, tr("h(x) now")),
            (DASHED, theme.EXACT, tr("exact")),
        ]
        if len(held) < len(problem.held_rows):
            entries.append(
                ("▲", theme.now().text, tr("held out ({:,} / {:,})", len(held), len(problem.held_rows)))
            )
        elif len(held):
            entries.append(("▲", theme.now().text, tr("held out")))
        self._entries = entries

    def _show_confidence(self) -> None:
        """With the standard errors that are in force, which may change while the objective stays."""
        study, grid = self._work.study, self._grid
        if not (grid and study and study.statistics and study.objective is grid.objective):
            return
        band = predict(grid.objective, grid.rows.inputs, None, study.statistics.covariance, as_fitted=True)
        has_band = bool(np.isfinite(band.mean_low).all())
        self._show_band.setVisible(has_band)
        curves = np.split(np.arange(len(grid.rows)), self._curve_ends[:-1] + 1)
        shown = curves if has_band and self._show_band.isChecked() else []
        for area, own in zip(self._bands.take([theme.EXACT] * len(shown)), shown, strict=True):
            edges = np.append(band.mean_low[own], band.mean_high[own][::-1])
            area.setData(np.append(grid.across[own], grid.across[own][::-1]), self.near_view(edges))

    def _show_levels(self, shown: ShownRows) -> None:
        """Each level's rows in a colour of their own, and its name on its curve."""
        design = shown.objective.problem.design
        levels = levels_of(design) if self._grid else ()
        colours = theme.LEVELS[: len(levels)]
        for level, points in enumerate(self.level_points.take(colours)):
            own = shown.rows.inputs[1 - design.across] == level
            points.setData(shown.across[own], shown.rows.y[own])
        ends = np.zeros((0, 2))
        if self._grid and levels:
            ends = np.column_stack([self._grid.across, self.near_view(self._grid.exact)])[
                self._curve_ends - 8
            ]
            self._entries[:1] = [
                (DOT, colour, one_line(name, 12)) for colour, name in zip(colours, levels, strict=True)
            ]
        self._level_names.show_texts(
            ends, [one_line(name, 16) for name in levels][: len(ends)], theme.now().text
        )

    def _show_error_bars(self, shown: ShownRows) -> None:
        problem, rows = shown.objective.problem, shown.rows
        self.error_bars.setVisible(problem.selection.sigma is not None)
        if problem.selection.sigma and rows.weights is not None:
            ends = (rows.y[:, None] + np.outer((rows.weights * problem.mean_weight) ** -0.5, [-1, 1])).ravel()
            others = np.repeat(shown.across if self._grid else shown.exact, 2)
            self.error_bars.joins = np.arange(len(ends)) % 2 == 0
            self.error_bars.setData(*((others, ends) if self._grid else (ends, others)))
            self._entries.append(("│" if self._grid else "─", theme.DATA, "± σ"))

    def _prepare_comparison(self, objective: Objective, shown: ShownRows) -> None:
        problem, exact = objective.problem, shown.exact
        self._grid = self._exact.joins = None
        span = padded(problem.factor.low[-1], problem.factor.high[-1], exact)
        self.set_home(span, span)
        self.scatter.prepare(shown, lambda _, y, fitted: (y, fitted), moving=True)
        self._exact.setData(np.array(span), np.array(span))
        self.name_axes(tr("actual {}", problem.target), tr("predicted {}", problem.target))
        entries = [
            (DOT, theme.RUN, tr("now")),
            (DOT, theme.EXACT, tr("exact")),
            (DASHED, theme.EXACT, tr("no error")),
        ]
        self._entries = entries

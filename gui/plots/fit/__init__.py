"""The data with the model at the cursor."""

import numpy as np
from PySide6.QtCore import Qt

from core.descent.plan import Plan
from core.exports.tabulation import row_text
from core.objective import Objective
from core.plot_data.curve import has_curve
from core.support.arrays import Floats
from core.support.language import tr
from core.support.messages import phrase
from gui.look import theme
from gui.plots.arrangement import ARRANGEMENT
from gui.plots.base.chart import Commands
from gui.plots.base.items import Squares
from gui.plots.base.row_commands import row_commands
from gui.plots.base.row_scatter import RowScatter
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.shown_rows import ShownRows, can_predict
from gui.plots.base.view import DOTTED, Entry
from gui.plots.fit.boundary import BoundaryLayout, has_boundary
from gui.plots.fit.comparison import ComparisonLayout, ScoreLayout
from gui.plots.fit.curve import CurveLayout
from gui.plots.fit.layout import Layout
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.point_editor import DRAGGING_A_POINT, PointEditor
from gui.state.view_state import Key, ViewState
from gui.widgets.controls import toggle

_MOST_MARKED = 200
_GRIP_PIXELS = 7
SQUARES = Key("fit_squares", False)
EDITING, ERRORS, BAND = Key("fit_edit", False), Key("fit_errors", False), Key("fit_band", False)


class FitPlot(RunPlot):
    """Its layout suits the model. On top come the residuals, error bars and discounted rows."""

    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("fit_plot", tr("Fit"), state)
        self._work, self._editor = controller.work, PointEditor(controller)
        self._arrangement, self._dragging = state[ARRANGEMENT], state[DRAGGING_A_POINT]
        self._bars, self.error_bars = self.add_curve(theme.now().disabled, 1), self.add_curve(theme.DATA, 1.3)
        self.squares = Squares(self.view, theme.RUN)
        self.marked = self.add_points(theme.MARK, 18, 0.8)
        self.scatter = scatter = RowScatter(self, controller, self.redraw)
        self.curve, self.boundary = CurveLayout(self, scatter), BoundaryLayout(self, scatter)
        self._comparison, self._scores = ComparisonLayout(self, scatter), ScoreLayout(self, scatter)
        self.lines = self.curve.lines
        self.discounted = self.add_points(theme.now().text, 9, 0.9, "x")

        editing = tr("Click to add a point, drag to move it, right-click to remove it")
        squaring = tr("Draw each error squared, which is what J adds up")
        self._edits = toggle("fit_edit", tr("Edit"), "choice", state[EDITING], editing)
        self._show_bars = toggle(
            "fit_errors", tr("Errors"), "choice", state[ERRORS], tr("Draw each row's residual")
        )
        self._show_squares = toggle("fit_squares", tr("Squares"), "choice", state[SQUARES], squaring)
        self._show_band = toggle(
            "fit_band", tr("95% band"), "choice", state[BAND], tr("The exact fit's confidence band")
        )
        for button in (self._edits, self._show_bars, self._show_squares, self._show_band):
            self.add_control(button)
            button.toggled.connect(self.start_over)
        self.pressed.connect(controller.work.end_gesture)
        controller.work.begun.connect(self._stop_editing)
        self._arrangement.changed.connect(self.redraw)

        self._layout: Layout = self.curve
        self._shown: ShownRows | None = None
        self._entries: list[Entry] = []
        self._places = np.zeros((0, 2))  # of the shown rows, in the last frame
        self._dragged_row: int | None = None
        self._delta_from: Frame | None = None  # while δ is dragged: the frame whose h it is measured from

    def can_draw(self, pinned: Objective, current: Objective) -> bool:
        return can_predict(pinned.problem, current.problem)

    def forget(self) -> None:
        super().forget()
        self.scatter.forget()
        self._layout.put_away()
        self._shown = None

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        objective, problem, study = plan.objective, plan.objective.problem, self._work.study
        if new_objective:
            self._shown, self._layout = ShownRows.of(objective, problem.rows), self._layout_for(objective)
            self._entries = self._layout.prepare(self._shown) + self._show_error_bars(self._shown)
            if objective.delta:
                self._entries += [(DOTTED, theme.RUN, "± δ"), ("✕", theme.now().text, tr("discounted"))]
            self._show_bars.setVisible(self._layout.has_residuals)
            self._show_squares.setVisible(objective.loss.is_quadratic)
            self._bars.setVisible(self._show_bars.isChecked() and self._layout.has_residuals)
            self.squares.setVisible(self._show_squares.isChecked() and objective.loss.is_quadratic)
            self._edits.setVisible(self._editor.available)
            self.canvas.setCursor(Qt.CursorShape.CrossCursor if self._editing else Qt.CursorShape.ArrowCursor)
        # The standard errors may change while the objective stays.
        if study and study.statistics and study.objective is objective:
            self._show_band.setVisible(
                self._layout.show_band(study.statistics.covariance, self._show_band.isChecked())
            )
        self.place_controls()

    def draw(self, frame: Frame) -> None:
        assert self._shown
        shown, objective, fitted = self._shown, frame.objective, self._shown.at(frame.chosen)
        x, y = self._layout.place(shown, fitted)
        x, rows, heights = self.near_view(x, 0), shown.rows, self.near_view(fitted)
        self._places = np.column_stack([x, self.near_view(y)])
        self.scatter.draw(frame)
        self._layout.draw(frame)

        remark, shows_errors = self.scatter.remark, self._bars.isVisible() or self.squares.isVisible()
        if shown.is_sample and (shows_errors or objective.delta or self._layout is self.boundary):
            template = (
                phrase("errors: {:,} random rows of {:,}")
                if shows_errors
                else phrase("marks: {:,} random rows of {:,}")
            )
            remark = tr(template, len(rows), len(objective.problem.rows))
        low, high = self.view.viewRange()[1]
        if (
            frame.iteration > 0
            and not objective.problem.classes
            and not ((low < heights) & (heights < high)).any()
        ):
            remark = tr("off the chart")
        self.set_legend(self._entries, remark, tr("drag an edge to set δ") if objective.delta else "")
        if shows_errors:
            self.squares.colour = frame.chosen.track.colour
            self._bars.joins = np.arange(2 * len(x)) % 2 == 0
            for item in (self._bars, self.squares):
                item.setData(np.repeat(x, 2), np.column_stack([rows.y, heights]).ravel())
        with np.errstate(invalid="ignore", over="ignore"):
            self.discounted.setData(pos=self._places[abs(fitted - rows.y) > (objective.delta or np.inf)])
        self._mark_rows(frame)

    def describe(self, point: Floats) -> str:
        study, row = self._work.study, self._other_row_at(point)
        text = row_text(study, row) if study and row is not None else self.scatter.describe(point)
        return text or (
            self._layout.describe(self.frame, point)
            if self.frame and self._shown and not self._editing
            else ""
        )

    def commands_at(self, point: Floats) -> Commands:
        row = self._other_row_at(point)
        return self.scatter.commands_at(point) if row is None else row_commands(self._work, row)

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        frame, shown = self.frame, self._shown
        if not (frame and shown):
            return False
        if self._editing:
            return self._editor.is_current(shown.objective) and self._edit_at(shown.objective, point, button)
        distance = self._layout.residual_at(frame, point) if frame.objective.delta else None
        is_on_an_edge = (
            distance is not None and abs(distance - frame.objective.delta) < _GRIP_PIXELS * self.pixel[1]
        )
        self._delta_from = frame if is_on_an_edge and button == Qt.MouseButton.LeftButton else None
        return self._delta_from is not None

    def drag_to(self, point: Floats) -> None:
        if self._dragged_row is not None:
            self._editor.move(self._dragged_row, *self.rounded(point).tolist())
        elif self._delta_from and (distance := self._layout.residual_at(self._delta_from, point)) is not None:
            delta = float(f"{np.clip(distance, max(self.pixel[1], 1e-100), 1e100):.3g}")
            self._work.drag(whole_run=True, delta=delta)

    def show_dragging(self, dragging: bool) -> None:
        super().show_dragging(dragging)
        self._dragging.set(dragging)

    def let_go(self) -> None:
        self._dragged_row = self._delta_from = None

    @property
    def _editing(self) -> bool:
        return self._edits.isChecked() and self._editor.available

    def _stop_editing(self) -> None:
        self._edits.setChecked(False)

    def _layout_for(self, objective: Objective) -> Layout:
        problem = objective.problem
        if has_curve(problem.design):
            return self.curve
        if has_boundary(problem):
            return self.boundary
        return self._scores if problem.classes else self._comparison

    def _other_row_at(self, point: Floats) -> int | None:
        """A row under the pointer that the scatter does not draw: a held-out one, or one of a class."""
        study, shown = self._work.study, self._shown
        if not (study and shown and study.objective is shown.objective):
            return None
        places, rows = np.column_stack(self.curve.held.getData()), self.curve.held_rows
        if self._layout is self.boundary:
            places, rows = self._places, shown.rows.index
        return None if (near := self.nearest(places, point)) is None else int(rows[near])

    def _edit_at(self, objective: Objective, point: Floats, button: Qt.MouseButton) -> bool:
        parts = objective.problem.rows, objective.problem.held_rows
        near = self.nearest(np.vstack([np.column_stack([part.inputs[0], part.y]) for part in parts]), point)
        row = None if near is None else int(np.concatenate([part.index for part in parts])[near])
        if button == Qt.MouseButton.LeftButton:
            self._dragged_row = self._editor.add(*self.rounded(point).tolist()) if row is None else row
        elif button == Qt.MouseButton.RightButton and row is not None and len(parts[0]) > 1:
            self._editor.remove(row)
        return True

    def _mark_rows(self, frame: Frame) -> None:
        """Those of the stochastic step at the cursor, while that is being explained."""
        explaining = "explain" in self._arrangement.value.shown
        is_marked = bool(explaining and frame.run.plan.batches and frame.iteration and frame.can_recall_rows)
        self.marked.setVisible(is_marked)
        if is_marked:
            rows = frame.objective.problem.rows[frame.run.rows_of(frame.iteration)[:_MOST_MARKED]]
            marked = ShownRows.of(frame.objective, rows)
            x, y = self._layout.place(marked, marked.at(frame.positions[-1]))
            self.marked.setData(self.near_view(x, 0), self.near_view(y))

    def _show_error_bars(self, shown: ShownRows) -> list[Entry]:
        problem, rows, is_upright = shown.objective.problem, shown.rows, self._layout is self.curve
        self.error_bars.setVisible(problem.selection.sigma is not None)
        if not problem.selection.sigma or rows.weights is None:
            return []
        ends = (rows.y[:, None] + np.outer((rows.weights * problem.mean_weight) ** -0.5, [-1, 1])).ravel()
        others = np.repeat(shown.across if is_upright else shown.exact, 2)
        self.error_bars.joins = np.arange(len(ends)) % 2 == 0
        self.error_bars.setData(*((others, ends) if is_upright else (ends, others)))
        return [("│" if is_upright else "─", theme.DATA, "± σ")]

"""The cost's contours, with the paths of θ. A click sets the start, and θ can be dragged."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from core.descent.plan import Plan
from core.descent.run import Run
from core.objective import Objective
from core.plot_data.framing import as_start, bowl_reach, close_up, vantage
from core.plot_data.landscape import Plane, label_points
from core.plot_data.relief import SKETCH_ROWS, penalty_outlines
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import clauses, number
from gui.look import theme
from gui.plots.base.chart import OFF_SCREEN, padded
from gui.plots.base.items import Curve, Picture
from gui.plots.base.labels import Labels
from gui.plots.base.paths import Paths
from gui.plots.base.plane_choice import PLANE, PlaneMenu
from gui.plots.base.relief import ReliefSource
from gui.plots.base.run_paths import RunPaths
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import CROSS, DOT, SOLID
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.point_editor import DRAGGING_A_POINT
from gui.state.view_state import Key, ViewState
from gui.widgets.controls import toggle

FOLLOWING = Key("landscape_follow", False)
_RECENT_STEPS = 150
_SHADING_PIXELS = 64
_DOTTED_STEPS = 60
_ARROW_PIXELS = 34
_CLEAR_PIXELS = np.array([26, 15])  # of labels, around the minimum's mark
_PENALTY = theme.LEVELS[1]
_LABEL_BEARING = np.array([0.8, -0.6])  # away from most paths, which come up from θ = 0


class LandscapePlot(RunPlot):
    def __init__(
        self, controller: Controller, state: ViewState, name: str = "landscape", title: str = ""
    ) -> None:
        super().__init__(f"{name}_plot", title or tr("Landscape"), state)
        self._choice = state[PLANE]
        self._menu = PlaneMenu(name, self._choice, self)
        self._shading, self._shade = Picture(self.view, smooth=True), QColor(theme.now().bowl)
        self._contours = self.add_curve(theme.now().contour, 1)
        self.parabola = self.add_curve(theme.DATA, 2)  # in their place, for one parameter
        self._relief = ReliefSource(self, controller.worker, self._draw_bowl)
        self.outlines = self.add_curve(_PENALTY, 1.8), self.add_curve(_PENALTY, 1.2, dashed=True)
        self._minimum = self.add_points(theme.EXACT, 17, 1, "+")
        self.costs = Labels(self.view, backed=True)
        self.costs.setZValue(0.1)
        self.tangent = self.add_curve(theme.now().text, 1.2)
        self.paths = RunPaths(self, 1.5)
        self._steps = self.add_points(theme.RUN, 4, 1)
        self.arrow = self.add_curve(theme.now().text, 1.5)
        self.arrow.setZValue(1)
        self._axes_button = self._menu.button()
        self._following = state[FOLLOWING]
        closer = tr("Move in as θ nears the minimum, to see it settle or hover")
        self._follow_button = toggle(f"{name}_follow", tr("Follow θ"), "choice", self._following, closer)
        self.add_control(self._follow_button)
        self.add_control(self._axes_button)
        self._following.changed.connect(self.start_over)
        self._objective: Objective | None = None
        self._sketch: Objective | None = None  # the same, on few enough rows for every frame
        self._plane: Plane | None = None
        self._framed: list[Run] = []
        self._paths: Paths | None = None
        self._dragged: Floats | None = None
        self._close_reach = np.zeros(2)  # while following θ
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)
        self.view.sigRangeChanged.connect(self._draw_bowl)
        self.view.sigResized.connect(self.keep_view)  # a locked aspect only ever widens the view
        self.view.sigResized.connect(self._reshape_arrow)
        self._choice.changed.connect(self.start_over)
        self._work, self._dragging_a_point = controller.work, state[DRAGGING_A_POINT]
        self.pressed.connect(controller.work.end_gesture)
        self._dragging_a_point.changed.connect(self._hold_view)

    def _hold_view(self) -> None:
        """So that the bowl moves while a point is dragged, and not the axes."""
        self.holds_view = self._dragging_a_point.value

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        objective = self._objective = plan.objective
        if new_objective:
            self._menu.offer(objective)
            self._sketch = objective.sketch(SKETCH_ROWS)
            self._minimum.setVisible(objective.has_minimum)
            plane = self._plane = self._choice.value.plane(objective)
            self._framed, self._paths = [], Paths(objective, self._points)
            for item in (self._shading, self._contours, self.costs, self._axes_button, self._follow_button):
                item.setVisible(plane is not None)
            for item in (self.parabola, self.tangent):
                item.setVisible(plane is None)
            # Where the axes are comparable, a round bowl should look round.
            self.view.setAspectLocked(bool(plane and plane.same_units))
            self._minimum.setData(pos=self._points(objective.minimiser[None]))
            self.name_axes(
                *(
                    plane.names
                    if plane
                    else (f"{notated('θ₁')}: {objective.problem.design.titles[0]}", notated("J(θ)"))
                )
            )
        start_in_view = self.view.viewRect().contains(*self._points(plan.start[None])[0])
        if new_objective or not (self.zoomed or start_in_view):
            self._frame_bowl(plan)

    def forget(self) -> None:
        super().forget()
        self._objective, self._plane, self._paths, self._framed = None, None, None, []
        self._sketch = None
        self._relief.forget()

    def draw(self, frame: Frame) -> None:
        assert self._paths
        if self._following.value and self._plane:
            paths = self._follow(frame, self._plane)
        else:
            self._hold_finished_runs(frame, self._paths)
            paths = [self._paths.up_to(position.track, position.index) for position in frame.layers]
        paths = list(map(self._toward_view, paths))
        self.paths.draw(frame, paths)
        current = frame.positions[-1]
        points = next(path for path, one in zip(paths, frame.layers, strict=True) if one is current)
        self._steps.setData(pos=points[: 0 if frame.is_in_the_way(current) else _DOTTED_STEPS])
        self._steps.setOpacity(frame.opacity_of(current))
        self._draw_arrow(frame, points[-1])
        if not self._plane:
            self._draw_tangent(frame, points[-1])

    def _follow(self, frame: Frame, plane: Plane) -> list[Floats]:
        """Each run's recent points, with the view closed in on those of the run in front."""
        paths = []
        for position in frame.layers:
            rows = np.arange(position.index - min(position.index // 3, _RECENT_STEPS), position.index + 1)
            with np.errstate(over="ignore", invalid="ignore"):
                points = plane.points(position.track.scaled_thetas(rows, frame.objective))
            paths.append(np.nan_to_num(points, posinf=1e300, neginf=-1e300))
        reach = close_up(paths[-1], plane.centre, bowl_reach(plane, frame.run.plan))
        if not np.array_equal(reach, self._close_reach):
            self._close_reach = reach
            self.set_home(*map(padded, plane.centre - reach, plane.centre + reach))
        return paths

    def _draw_tangent(self, frame: Frame, point: Floats) -> None:
        """Its slope is the gradient."""
        offsets = 0.18 * np.ptp(self.view.viewRange()[0]) * np.array([-1, 1])
        with np.errstate(over="ignore", invalid="ignore"):
            heights = point[1] + offsets * self._slopes(frame.scaled_theta)[0]
        self.tangent.setData(point[0] + offsets, self.near_view(heights))

    def describe(self, point: Floats) -> str:
        if not (self._objective and self._plane):
            return ""
        height = float((self._relief.relief or self._plane).height(point))
        cost = self._objective.minimum + height * height / 2  # a power would raise on overflow
        return tr("({}, {})\ncost {}", number(point[0], 4), number(point[1], 4), number(cost))

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        frame = self.frame
        if (
            frame
            and self._can_start
            and button == Qt.MouseButton.LeftButton
            and self.nearest(self._points(frame.scaled_theta[None]), point) is not None
        ):
            self._dragged = frame.scaled_theta
        return self._dragged is not None

    def click_at(self, point: Floats) -> None:
        if self.frame and self._can_start:
            self._choose_start(self.frame.run.plan.start, point)

    def drag_to(self, point: Floats) -> None:
        if self._dragged is not None:
            self._choose_start(self._dragged, point)

    def let_go(self) -> None:
        self._dragged = None

    def _points(self, scaled_thetas: Floats) -> Floats:
        """With one parameter, the second axis is the cost itself."""
        assert self._sketch
        if self._plane:
            return self._plane.points(scaled_thetas)
        return np.column_stack([scaled_thetas, self._sketch.costs(scaled_thetas)])

    def _slopes(self, scaled_theta: Floats) -> Floats:
        assert self._sketch
        pull = self._sketch.weight * self._sketch.penalty.pull
        return self._sketch.gradient(scaled_theta) + pull * np.sign(scaled_theta)

    def _frame_bowl(self, plan: Plan) -> None:
        before, self._close_reach = self.view.viewRange(), np.zeros(2)
        point, centre = self._points(np.array([vantage(plan), plan.objective.minimiser]))
        if self._plane:
            reach = bowl_reach(self._plane, plan)
            self.set_home(*map(padded, centre - reach, centre + reach))
        else:
            self.set_home(padded(point[0], 2 * centre[0] - point[0], share=0.15), padded(0.0, 1.3 * point[1]))
        if self.view.viewRange() == before:  # a change of range draws it too
            self._draw_bowl()

    def _hold_finished_runs(self, frame: Frame, paths: Paths) -> None:
        """Once for each finished run, unless it diverged."""
        runs = [position.run for position in frame.positions if position.finished]
        for position in frame.positions:
            if position.run in runs and position.run not in self._framed and not position.diverged:
                points = paths.up_to(position.track, position.run.history.count - 1)
                self.make_room(np.array([points.min(axis=0), points.max(axis=0)]).T)
        self._framed = runs

    def _draw_bowl(self) -> None:
        if not (self._objective and self._sketch):
            return
        low, high = np.array(self.view.viewRange()).T
        x, y = np.linspace(low, high, _SHADING_PIXELS).T
        if not self._plane:
            self.parabola.setData(x, self.near_view(self._sketch.costs(x[:, None])))
            self._show_legend(self._objective, [])
            return
        objective, plane, window = self._objective, self._plane, np.array([low, high])
        if objective.quadratic:
            heights = plane.height(np.stack(np.meshgrid(x, y), axis=-1))
            shaded, contours = window, plane.contours(low, high, objective.minimum)
        else:
            relief = self._relief.over(objective, plane, window)
            heights, shaded, contours = relief.heights, relief.window, relief.contours()
        self._shading.show_opacity(heights / (heights.max() or 1), self._shade, shaded.T)
        named = [contour for contour in contours if contour.cost]
        spots = label_points(named, low, high, _LABEL_BEARING)
        spots[(abs(spots - plane.centre) < _CLEAR_PIXELS * self.pixel).all(axis=1)] = np.nan
        self.costs.show_texts(spots, [contour.cost for contour in named], theme.now().muted)
        self._draw_lines(self._contours, [arc for contour in contours for arc in contour.arcs])
        self._show_legend(objective, penalty_outlines(self._sketch, plane, window))

    def _draw_lines(self, curve: Curve, lines: Sequence[Floats]) -> None:
        curve.show_lines(list(map(self._toward_view, lines)))

    def _show_legend(self, objective: Objective, outlines: list[list[Floats]]) -> None:
        """With the penalty's outlines, if any are in view."""
        for curve, lines in zip(self.outlines, outlines or [[], []], strict=True):
            self._draw_lines(curve, lines)
        entries = [(DOT, theme.RUN, notated("θ")), ("→", theme.now().text, "−∇J")]
        if objective.has_minimum:
            entries.append(
                (CROSS, theme.EXACT, tr("minimum") if objective.loss.is_convex else tr("lowest found"))
            )
        if outlines and outlines[0]:
            entries.append((SOLID, _PENALTY, tr("penalty")))
        remark = (
            tr("following θ")
            if self._following.value and self._plane
            else self._choice.value.remark(objective)
        )
        sample = (
            tr("from {:,} random rows", SKETCH_ROWS)
            if self._sketch is not objective and not self._plane
            else ""
        )
        self.set_legend(
            entries, str(clauses([self._relief.remark or sample, remark])), tr("click, or drag θ")
        )

    def _reshape_arrow(self) -> None:
        """It is measured in pixels."""
        if (frame := self.frame) and frame.objective is self._objective:
            self._draw_arrow(frame, self._points(frame.scaled_theta[None])[0])

    def _draw_arrow(self, frame: Frame, tail: Floats) -> None:
        """The way that a batch step would go from this point of the plane. It stops short of the minimum."""
        objective, pixel = frame.objective, self.pixel
        downhill = -self._slopes(
            self._plane.moved(objective.minimiser, tail) if self._plane else frame.scaled_theta
        )
        length = min(
            _ARROW_PIXELS, 0.8 * np.hypot(*(self._points(objective.minimiser[None])[0] - tail) / pixel)
        )
        with np.errstate(all="ignore"):
            direction = (downhill @ self._plane.dual if self._plane else np.append(downhill, 0)) / pixel
            direction /= np.hypot(*direction)
        shown = bool(np.isfinite(direction).all() and length > 10)
        self.arrow.setVisible(shown)
        if shown:
            tip, back, side = length * direction, 7 * direction, 4 * direction[::-1] * (1, -1)
            self.arrow.setData(
                *(tail + np.array([0 * tip, tip, tip - back + side, tip, tip - back - side]) * pixel).T
            )

    def _toward_view(self, points: Floats) -> Floats:
        """Draws far-off points in, along their direction from the middle of the view."""
        low, high = np.array(self.view.viewRange()).T
        middle = (low + high) / 2
        with np.errstate(over="ignore"):
            views = np.abs((points - middle) / (high - low)).max(axis=1, keepdims=True)
        near: Floats = middle + (points - middle) / np.maximum(views / OFF_SCREEN, 1)
        return near

    @property
    def _can_start(self) -> bool:
        return bool(self.frame and self.frame.run.plan.solver.method != "normal")

    def _choose_start(self, scaled_theta: Floats, point: Floats) -> None:
        point = self.rounded(point)
        start = self._plane.moved(scaled_theta, point) if self._plane else point[:1]
        self._work.drag(whole_run=False, start=as_start(start))

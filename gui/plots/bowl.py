"""The cost as a bowl, with the paths on it. It is projected here, so it needs no OpenGL."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from core.descent.plan import Plan
from core.objective import Objective
from core.plot_data.framing import bowl_reach, subdivided, within_rim
from core.plot_data.landscape import Plane
from core.plot_data.ticks import round_ticks, tick_texts
from core.support.arrays import Floats
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import clauses, one_line
from gui.look import theme
from gui.plots.base.items import Item
from gui.plots.base.labels import Labels
from gui.plots.base.paths import Paths
from gui.plots.base.plane_choice import PLANE, PlaneMenu
from gui.plots.base.relief import ReliefSource
from gui.plots.base.run_paths import RunPaths
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import CROSS, DOT
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import Key, ViewState

_RINGS, _SPOKES = 8, 28
_FINE_FACETS = 22, 56  # as basins can be narrow
_ANGLES = Key("bowl_angles", (0.6, 0.6))  # around the vertical, and above the horizon
_DEPTH = 1.3  # of the bowl, whose radius is 1
_FLOOR = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]], np.float64)


class _Surface(Item):
    """Facets of four corners, from the back to the front. Its picture is kept until it turns."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self.colours: list[QColor] = []
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        painter.setPen(QColor(theme.now().contour))
        for corners, colour in zip(pixels.reshape(-1, 4, 2).tolist(), self.colours, strict=True):
            painter.setBrush(colour)
            painter.drawPolygon([QPointF(x, y) for x, y in corners])


class BowlPlot(RunPlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("bowl_plot", "3D", state)
        self._choice = state[PLANE]
        self._menu = PlaneMenu("bowl", self._choice, self)
        for axis in (self.x_axis, self.y_axis):
            axis.put_away()
        self.view.setAspectLocked(True)
        self.set_home((-1.8, 1.8), (-1.5, 1.1))
        self.view.sigResized.connect(self.keep_view)  # a locked aspect only ever widens the view
        self._relief = ReliefSource(self, controller.worker, self._reshape)
        self._objective: Objective | None = None
        self._floor = self.add_curve(theme.now().disabled, 1)
        self._surface = _Surface(self.view)
        self._minimum = self.add_points(theme.EXACT, 15, 1, "+")
        self._ticks = self.add_curve(theme.now().disabled, 1)
        self.paths = RunPaths(self, 2)
        self.tick_labels = Labels(self.view)
        # To the left of its point, to the right of it, and above it.
        self.axis_names = [
            Labels(self.view, offset, backed=True) for offset in ((-0.45, 0.3), (0.45, 0.3), (0, -0.7))
        ]
        self.add_control(self._menu.button())
        self._angles = state[_ANGLES]
        self._held_at, self._minimum_cost = np.zeros(2), 0.0
        self._plane: Plane | None = None
        self._paths: Paths | None = None
        self._reach, self._top, self._mesh = np.ones(2), 1.0, np.zeros(0)
        self.canvas.setCursor(Qt.CursorShape.OpenHandCursor)
        self._choice.changed.connect(self.start_over)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        if new_objective:
            self._menu.offer(plan.objective)
            self._plane = self._choice.value.plane(plan.objective)
            self._paths = Paths(plan.objective, self._plane.points) if self._plane else None
        self.view.childGroup.setVisible(self._plane is not None)
        if not self._plane:
            self.set_legend([], tr("A bowl needs two parameters."))
            return
        self._objective, self._minimum_cost = plan.objective, plan.objective.minimum
        self._minimum.setVisible(plan.objective.has_minimum)
        self._reach = self._plane.evened(bowl_reach(self._plane, plan))
        if new_objective:
            self._mesh = np.zeros(0)

    def forget(self) -> None:
        super().forget()
        self._plane = self._paths = self._objective = None
        self._relief.forget()

    def draw(self, frame: Frame) -> None:
        if not (self._plane and self._paths):
            return
        starts = self._plane.points(
            np.array([position.track.scaled_thetas(0, frame.objective) for position in frame.positions])
        )
        facets = (_RINGS, _SPOKES) if frame.objective.loss.is_convex else _FINE_FACETS
        mesh = self._plane.mesh(self._reach, starts, *facets)
        if not np.array_equal(mesh, self._mesh):
            self._mesh = mesh
            if not frame.objective.quadratic:
                self._relief.over(
                    frame.objective, self._plane, np.array([mesh.min(axis=(0, 1)), mesh.max(axis=(0, 1))])
                )
            self._draw_surface()
        paths, on_the_bowl = [], []
        for position in frame.layers:
            with np.errstate(over="ignore", invalid="ignore"):
                points = subdivided(self._paths.up_to(position.track, position.index))
                on_the_bowl.append(within_rim(points, self._mesh))
                paths.append(self._project(np.clip(np.nan_to_num(self._lift(points)), -30, 30))[:, :2])
        self.paths.draw(frame, paths, on_the_bowl)

    def paint_surface(self, painter: QPainter, target: QRectF) -> None:
        self._surface.setCacheMode(QGraphicsItem.CacheMode.NoCache)  # or it would be a coarse bitmap
        super().paint_surface(painter, target)
        self._surface.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        self._held_at = point
        return button == Qt.MouseButton.LeftButton

    def drag_to(self, point: Floats) -> None:
        self._turn(1.5 * (point - self._held_at) * (1, -1))
        self._held_at = point

    def turn(self, direction: Floats) -> bool:
        self._turn(0.15 * direction * (1, -1))
        return True

    def _turn(self, by: Floats) -> None:
        around, above = (self._angles.value + by).tolist()
        self._angles.set((around, min(max(above, 0), np.pi / 2)))
        self._reshape()

    def _reshape(self) -> None:
        self._draw_surface()
        self.redraw()

    def _lift(self, points: Floats) -> Floats:
        assert self._plane
        cost = _DEPTH * ((self._relief.relief or self._plane).height(points) / self._top) ** 2
        return np.concatenate([(points - self._plane.centre) / self._reach, cost[..., None]], axis=-1)

    def _project(self, points: Floats) -> Floats:
        """To across, up, and away from the viewer."""
        (cos_a, cos_e), (sin_a, sin_e) = np.cos(self._angles.value), np.sin(self._angles.value)
        rotation = [
            [cos_a, -sin_a, 0],
            [sin_a * sin_e, cos_a * sin_e, cos_e],
            [sin_a * cos_e, cos_a * cos_e, -sin_e],
        ]
        projected: Floats = (points - (0, 0, _DEPTH / 2)) @ np.transpose(rotation)
        return projected

    def _draw_surface(self) -> None:
        if not (self._plane and self._objective and self._mesh.size):
            return
        objective = self._objective
        lowest = [(CROSS, theme.EXACT, tr("minimum") if objective.loss.is_convex else tr("lowest found"))]
        entries = [(DOT, theme.RUN, notated("θ")), *(lowest if objective.has_minimum else [])]
        remark = clauses([self._relief.remark, self._choice.value.remark(objective)])
        self.set_legend(entries, str(remark), tr("drag to turn"))
        self._top = float((self._relief.relief or self._plane).height(self._mesh).max()) or 1.0
        mesh = self._lift(self._mesh)
        corners = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2).reshape(
            -1, 4, 3
        )
        facets = self._project(corners)
        order = np.argsort(-facets[:, :, 2].mean(axis=1))
        heights = corners[order, :, 2].mean(axis=1) / _DEPTH
        self._surface.colours = [
            theme.translucent(theme.now().contour, 0.08 + 0.3 * height) for height in heights
        ]
        self._surface.setData(pos=facets[order, :, :2])
        self._floor.setData(*self._project(_FLOOR)[:, :2].T)
        self._minimum.setData(pos=self._project(np.zeros((1, 3)))[:, :2])
        self._draw_axes(self._plane)

    def _draw_axes(self, plane: Plane) -> None:
        """Along the two nearer edges of the floor, and up from the corner that is furthest left."""
        marks, spots, texts, name_spots = [], [], [], []
        for axis in (0, 1):
            along, out = np.eye(3)[[axis, 1 - axis]]
            out = out * (-1 if self._project(out)[2] > self._project(-out)[2] else 1)
            centre, reach = plane.centre[axis], self._reach[axis]
            values = round_ticks(centre - 0.9 * reach, centre + 0.9 * reach, 3)
            ends = [out + along * (value - centre) / reach for value in values]
            marks += [point for end in ends for point in (end, end + 0.05 * out)]
            spots += [end + 0.22 * out for end in ends]
            texts += tick_texts(values)
            name_spots.append(1.5 * out)
        corner, up = _FLOOR[self._project(_FLOOR)[:, 0].argmin()], np.array([0, 0, _DEPTH])
        excess = self._top * self._top / 2
        costs = round_ticks(self._minimum_cost, self._minimum_cost + excess, 3)
        ends = [corner + up * (cost - self._minimum_cost) / excess for cost in costs]
        marks += [corner, corner + up, *(point for end in ends for point in (end, end + 0.04 * corner))]
        self._ticks.joins = np.arange(len(marks)) % 2 == 0
        self._ticks.setData(pos=self._project(np.array(marks))[:, :2])
        beside_costs = self._project(np.reshape(ends, (-1, 3))) - (0.24, 0, 0)
        spots_on_screen = np.vstack([self._project(np.reshape(spots, (-1, 3))), beside_costs])[:, :2]
        self.tick_labels.show_texts(spots_on_screen, texts + tick_texts(costs), theme.now().muted)
        names = [*(one_line(name, 24) for name in plane.names), notated("J(θ)")]
        low, high = np.array(self.view.viewRange()).T
        places = np.clip(self._project(np.array([*name_spots, corner + up]))[:, :2], 0.99 * low, 0.99 * high)
        for labels, index in zip(self.axis_names, [*np.argsort(places[:2, 0]), 2], strict=True):
            labels.show_texts(places[index], [names[index]], theme.now().text)

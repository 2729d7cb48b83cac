"""The cost as a bowl, with the paths on it. It is projected here, so it needs no OpenGL."""

import html
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from core.descent.plan import Plan
from core.plot_data.framing import bowl_reach
from core.plot_data.landscape import Plane
from core.support.arrays import Floats
from core.support.language import tr
from core.support.wording import one_line
from gui.look import theme
from gui.plots.base.items import Item, Pool
from gui.plots.base.paths import Paths
from gui.plots.base.plane_choice import PLANE, PlaneMenu
from gui.plots.base.run_plot import RunPlot
from gui.plots.base.view import CROSS, DOT
from gui.state.controller import Controller
from gui.state.playback import Frame
from gui.state.view_state import Key, ViewState

_RINGS, _SPOKES = 8, 28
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
        self.set_home((-1.5, 1.5), (-1.35, 1.2))
        self._floor = self.add_curve(theme.now().disabled, 1)
        self._surface = _Surface(self.view)
        self._minimum = self.add_points(theme.EXACT, 15, 1, "+")
        self.paths = Pool(partial(self.add_curve, width=2))
        self._cursors = Pool(partial(self.add_points, size=10, opacity=1))
        self._labels = [pg.TextItem(color=theme.now().muted, anchor=(0.5, 0.5)) for _ in range(2)]
        for text in self._labels:
            self.view.addItem(text, ignoreBounds=True)
        self.add_control(self._menu.button())
        self._angles = state[_ANGLES]
        self._held_at = np.zeros(2)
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
        self._reach = self._plane.evened(bowl_reach(self._plane, plan))
        if new_objective:
            self._mesh = np.zeros(0)
        self.set_legend(
            [(DOT, theme.RUN, "θ"), (CROSS, theme.EXACT, tr("minimum")), ("↑", theme.now().text, "J")],
            self._choice.value.remark(plan.objective),
            tr("drag to turn"),
        )

    def forget(self) -> None:
        super().forget()
        self._paths = None

    def draw(self, frame: Frame) -> None:
        if not (self._plane and self._paths):
            return
        starts = self._plane.points(
            np.array([position.track.scaled_thetas(0, frame.objective) for position in frame.positions])
        )
        mesh = self._plane.mesh(self._reach, starts, _RINGS, _SPOKES)
        if not np.array_equal(mesh, self._mesh):
            self._mesh, self._top = mesh, float(self._plane.height(mesh).max()) or 1.0
            self._draw_surface()
        colours = [position.track.colour for position in frame.positions]
        for position, path, cursor in zip(
            frame.positions, self.paths.take(colours), self._cursors.take(colours), strict=True
        ):
            with np.errstate(over="ignore", invalid="ignore"):
                points = self._paths.up_to(position.track, position.index)
                on_screen = self._project(np.clip(np.nan_to_num(self._lift(points)), -30, 30))
            path.setData(*on_screen[:, :2].T)
            cursor.setData(pos=on_screen[-1:, :2])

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
        self._draw_surface()
        self.redraw()

    def _lift(self, points: Floats) -> Floats:
        assert self._plane
        cost = _DEPTH * (self._plane.height(points) / self._top) ** 2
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
        if not (self._plane and self._mesh.size):
            return
        mesh = self._lift(self._mesh)
        corners = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2).reshape(
            -1, 4, 3
        )
        facets = self._project(corners)
        order = np.argsort(-facets[:, :, 2].mean(axis=1))
        heights = corners[order, :, 2].mean(axis=1) / _DEPTH
        self._surface.colours = [theme.translucent(theme.DATA, 0.04 + 0.16 * height) for height in heights]
        self._surface.setData(pos=facets[order, :, :2])
        self._floor.setData(*self._project(_FLOOR)[:, :2].T)
        self._minimum.setData(pos=self._project(np.zeros((1, 3)))[:, :2])
        for text, name, edge in zip(
            self._labels, self._plane.names, ([0, 1.25, 0], [1.25, 0, 0]), strict=True
        ):
            sides = self._project(np.array([edge, np.negative(edge)]))
            text.setHtml(f'<span style="color:{theme.now().muted}">{html.escape(one_line(name, 24))}</span>')
            text.setPos(*sides[sides[:, 2].argmin(), :2])

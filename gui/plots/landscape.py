"""The cost's contours over two parameters, with the path of θ. A click sets the start."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal

from core.arrays import Floats
from core.landscape import Plane
from core.objective import Objective, costs
from core.plan import Plan
from core.run import Run
from core.wording import one_line
from gui import theme
from gui.playback import Frame
from gui.plots.base import CROSS, SOLID, RunPlot, padded
from gui.plots.thinning import path_rows
from gui.widgets import combo_box

_SHADING_PIXELS = 120
_DOTTED_STEPS = 60
_OFF_SCREEN = 10  # views


class LandscapePlot(RunPlot):
    start_chosen = Signal(object)  # a tuple of floats

    def __init__(self) -> None:
        super().__init__("landscape_plot", "Cost landscape")
        self._shading = pg.ImageItem(axisOrder="row-major")
        self._shading.setLookupTable(
            pg.ColorMap([0, 1], [theme.SURFACE, theme.BOWL]).getLookupTable(nPts=256)
        )
        self.view.addItem(self._shading, ignoreBounds=True)
        self._contours = self.add_curve(theme.CONTOUR, 1)
        self._minimum = self.add_points(theme.EXACT, 15, 1, "+")
        self._path = self.add_curve(theme.RUN, 1.5)
        self._steps = self.add_points(theme.RUN, 4, 1)
        self._cursor = self.add_points(theme.RUN, 10, 1)
        self._boxes = (
            combo_box("landscape_x", "Horizontal parameter"),
            combo_box("landscape_y", "Vertical parameter"),
        )
        for box in self._boxes:
            self.header.addWidget(box, 3)
            box.currentIndexChanged.connect(self._choose_pair)
        self._names: list[str] = []
        self._pair = [0, 1]
        self._objective: Objective | None = None
        self._plane: Plane | None = None
        self._framed_run: Run | None = None
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.view.sigRangeChanged.connect(self._draw_bowl)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        objective = self._objective = plan.objective
        if new_objective:
            self._offer_pairs(objective)
            self._plane = Plane.of(objective, self._pair) if objective.problem.size > 1 else None
            self._shading.setVisible(self._plane is not None)
            # In scaled units the axes are comparable, and a round bowl should look round.
            self.view.setAspectLocked(objective.is_scaled and self._plane is not None)
            self._minimum.setData(pos=self._points(objective.minimiser[None]))
            self._label(objective)
        start = self._points(plan.start[None])[0]
        if new_objective or not (self.zoomed or self.view.viewRect().contains(*start)):
            self._frame_bowl(plan)

    def forget(self) -> None:
        super().forget()
        self._objective = self._framed_run = None

    def draw(self, frame: Frame) -> None:
        run = frame.run
        if run.verdict and run.verdict.status != "diverged" and run is not self._framed_run:
            self._framed_run = run
            self._make_room(self._points(run.history.thetas[path_rows(run.history.count - 1)]))
        rows = path_rows(frame.index)
        thetas = run.history.thetas
        points = self._toward_view(
            thetas[rows[:, None], self._pair] if self._plane else self._points(thetas[rows])
        )
        self._path.setData(*points.T)
        self._steps.setData(pos=points[:_DOTTED_STEPS])
        self._cursor.setData(pos=points[-1:])

    def _offer_pairs(self, objective: Objective) -> None:
        design = objective.problem.design
        if design.names != self._names:
            self._names, self._pair = (
                design.names,
                [1, 2] if design.intercept and len(design.names) > 2 else [0, 1],
            )
            for box in self._boxes:
                with QSignalBlocker(box):
                    box.clear()
                    box.addItems(
                        [f"{design.symbol(j)} {one_line(name, 30)}" for j, name in enumerate(design.names)]
                    )
                box.view().setMinimumWidth(220)
        for box, j in zip(self._boxes, self._pair, strict=True):
            box.setVisible(len(design.names) > 2)
            with QSignalBlocker(box):
                box.setCurrentIndex(j)

    def _choose_pair(self) -> None:
        pair = [box.currentIndex() for box in self._boxes]
        self._pair = pair if pair[0] != pair[1] else self._pair[::-1]
        self._framed_run = None
        self.start_over()

    def _label(self, objective: Objective) -> None:
        design, units = objective.problem.design, "scaled " * objective.is_scaled
        names = [f"{units}{design.symbol(j)}: {design.names[j]}" for j in self._pair[: len(design.names)]]
        self.name_axes(*[*names, "J(θ)"][:2])
        remark = "other θ exact · click to start" if len(design.names) > 2 else "click to set the start"
        self.explain([(SOLID, theme.RUN, "path"), (CROSS, theme.EXACT, "minimum")], remark)

    def _points(self, thetas: Floats) -> Floats:
        """With one parameter, the second axis is the cost itself."""
        assert self._objective
        if thetas.shape[1] > 1:
            return thetas[:, self._pair]
        return np.column_stack([thetas, costs(self._objective.system, thetas)])

    def _frame_bowl(self, plan: Plan) -> None:
        objective = plan.objective
        # The normal equation starts nowhere, so it shows the bowl as seen from zero.
        start = plan.start if objective.distance(plan.start) > 1e-6 else np.zeros_like(plan.start)
        point, centre = self._points(np.array([start, objective.minimiser]))
        if self._plane:
            height = max(float(self._plane.height(point)), 0.3 * np.sqrt(2 * objective.minimum))
            reach = np.maximum(self._plane.half_widths(height), abs(point - centre))
            if objective.is_scaled and (distance := np.linalg.norm(point - centre)):
                reach = np.minimum(reach, 1.2 * distance)
            self.set_home(
                *(padded(low, high) for low, high in zip(centre - reach, centre + reach, strict=True))
            )
        else:
            self.set_home(padded(point[0], 2 * centre[0] - point[0], share=0.15), padded(0.0, 1.3 * point[1]))
        self._draw_bowl()

    def _make_room(self, points: Floats) -> None:
        low, high = np.array(self.view.viewRange()).T
        if ((points < low) | (points > high)).any():
            self.set_home(*(padded(points[:, axis], low[axis], high[axis], share=0.03) for axis in (0, 1)))

    def _draw_bowl(self) -> None:
        if not self._objective:
            return
        low, high = np.array(self.view.viewRange()).T
        x, y = np.linspace(low, high, _SHADING_PIXELS).T
        if not self._plane:
            self._contours.setData(
                x, self.near_view(costs(self._objective.system, x[:, None])), connect="all"
            )
            return
        heights = self._plane.height(np.stack(np.meshgrid(x, y), axis=-1))
        self._shading.setImage((255 * heights / (heights.max() or 1)).astype(np.uint8), levels=(0, 255))
        self._shading.setRect(QRectF(*low, *(high - low)))
        arcs = self._plane.contours(low, high) or [np.zeros((0, 2))]
        joined = np.concatenate([np.arange(len(arc), 0, -1) > 1 for arc in arcs])
        self._contours.setData(*self._toward_view(np.concatenate(arcs)).T, connect=joined)

    def _toward_view(self, points: Floats) -> Floats:
        """Draws far-off points in, along their direction from the middle of the view."""
        low, high = np.array(self.view.viewRange()).T
        middle = (low + high) / 2
        views = np.abs((points - middle) / (high - low)).max(axis=1, keepdims=True)
        near: Floats = middle + (points - middle) / np.maximum(views / _OFF_SCREEN, 1)
        return near

    def _click(self, event: Any) -> None:
        inside = self.view.sceneBoundingRect().contains(event.scenePos())
        if not (self.frame and inside and event.button() == Qt.MouseButton.LeftButton):
            return
        plan, point = self.frame.run.plan, self.view.mapSceneToView(event.scenePos())
        if plan.solver.method == "normal":
            return
        start = plan.start.tolist()
        for j, value, (low, high) in zip(
            self._pair, point.toTuple()[: len(start)], self.view.viewRange(), strict=False
        ):
            start[j] = round(value, 3 - int(np.floor(np.log10(high - low))))  # no finer than a pixel
        self.start_chosen.emit(tuple(start))

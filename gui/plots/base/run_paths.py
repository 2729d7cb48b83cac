"""Each run's path on a plot, with its cursor and, among several runs, its number."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.plot_data.thinning import until_lost
from core.support.arrays import Floats, Mask
from gui.plots.base.chart import Chart
from gui.plots.base.items import Pool
from gui.plots.base.labels import Labels
from gui.state.frame import Frame, Track


class RunPaths:
    def __init__(self, chart: Chart, width: float) -> None:
        self._view = chart.view
        self.curves = Pool(partial(chart.add_curve, width=width))
        self._cursors = Pool(partial(chart.add_points, size=10, opacity=1))
        self._numbers = Labels(chart.view, (0.9, -0.7), backed=True)

    def draw(self, frame: Frame, paths: Sequence[Floats], shown: Sequence[Mask] | None = None) -> None:
        """`paths` has the points of each of the frame's layers, and `shown` those that may be drawn."""
        colours = [position.track.colour for position in frame.layers]
        curves, cursors = self.curves.take(colours), self._cursors.take(colours)
        numbered: list[tuple[Floats, Track]] = []
        for index, (position, points) in enumerate(zip(frame.layers, paths, strict=True)):
            kept = len(points)
            if frame.is_in_the_way(position):
                kept = until_lost(points, np.array(self._view.viewRange()))
            curves[index].joins = None if shown is None else (shown[index] & np.roll(shown[index], -1))[:kept]
            curves[index].setData(pos=points[:kept])
            has_tip = shown is None or shown[index][-1]
            cursors[index].setData(pos=points[-1:] if has_tip else points[:0])
            if has_tip and position.track.mark:
                numbered.insert(0, (points[-1], position.track))
            for item in (curves[index], cursors[index]):
                item.setOpacity(frame.opacity_of(position))
        self._numbers.show_texts(
            np.array([tip for tip, _ in numbered]),
            [track.mark for _, track in numbered],
            [track.colour for _, track in numbered],
        )

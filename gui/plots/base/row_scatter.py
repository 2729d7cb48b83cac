"""The rows as points or, when there are many, as images of them all."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.exports.tabulation import row_text
from core.plot_data.density import Coordinates, extent
from core.support.arrays import Floats
from core.support.language import tr
from gui.look import theme
from gui.plots.base.chart import Chart, Commands
from gui.plots.base.density import Density
from gui.plots.base.items import Pool
from gui.plots.base.row_commands import row_commands
from gui.plots.base.shown_rows import ShownRows
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.tasks.jobs import LatestTask


class RowScatter:
    """One cloud for the exact θ and, if the rows move with θ, one for each run.

    Counting a million rows takes longer than a frame, so a moving cloud is a sample until it rests.
    """

    def __init__(self, chart: Chart, controller: Controller, on_change: Callable[[], None]) -> None:
        worker, self._work = controller.worker, controller.work
        self._chart, self._measuring = chart, LatestTask(worker, chart)
        self.still, self._still_points = Density(chart, worker, on_change), chart.add_points(theme.DATA)
        self.resting, self._moving_points = (
            Density(chart, worker, on_change),
            Pool(partial(chart.add_points, opacity=0.85)),
        )
        self._whole_on_top = False  # whether the top moving cloud has a point for every shown row
        self._drawn: tuple[ShownRows, Coordinates, bool] | None = None

    @property
    def remark(self) -> str:
        if not (self._drawn and self._drawn[0].is_sample):
            return ""
        shown, _, moving = self._drawn
        total = len(shown.objective.problem.rows)
        if self.still.counts is None:
            return tr("{:,} random rows of {:,}", len(shown.rows), total)
        if moving and (self.resting.counts is None or len(self._moving_points.taken) > 0):
            return tr("dots: {:,} random rows of {:,}", len(shown.rows), total)
        return tr("density of all {:,} rows", total)

    def describe(self, point: Floats) -> str:
        """Names the row whose point is under the pointer, if there is one."""
        study, row = self._work.study, self._row_at(point)
        return row_text(study, row) if study and row is not None else ""

    def commands_at(self, point: Floats) -> Commands:
        return {} if (row := self._row_at(point)) is None else row_commands(self._work, row)

    def _row_at(self, point: Floats) -> int | None:
        study = self._work.study
        if not (self._drawn and study and study.objective is self._drawn[0].objective):
            return None
        clouds = [self._still_points, *(one for one in self._moving_points.taken[-1:] if self._whole_on_top)]
        for cloud in reversed(clouds):
            index = (
                self._chart.nearest(np.column_stack(cloud.getData()), point) if cloud.isVisible() else None
            )
            if index is not None:
                return int(self._drawn[0].rows.index[index])
        return None

    def forget(self) -> None:
        self._drawn = None
        self._measuring.cancel()
        self.still.clear()
        self.resting.clear()
        self._still_points.setData()
        self._moving_points.take([])

    def prepare(self, shown: ShownRows, coordinates: Coordinates, moving: bool) -> None:
        self._drawn, objective = (shown, coordinates, moving), shown.objective
        colour = theme.EXACT if moving else theme.DATA
        # Larger than the runs' points, which come to rest on top of them.
        self._still_points.restyle(theme.translucent(colour, 0.35 if moving else 0.55), 1.6 if moving else 1)
        self._still_points.setData(*coordinates(shown.across, shown.rows.y, shown.exact))
        if shown.is_sample:
            rows = objective.problem, objective.exact.shifted_theta, coordinates
            self.still.show(*rows, colour)
            self._measuring.start_steps(extent(*rows), self._chart.make_room, lambda _: None)

    def draw(self, frame: Frame) -> None:
        if not self._drawn:
            return
        shown, coordinates, moving = self._drawn
        has_still = shown.objective.has_minimum or not moving
        self._still_points.setVisible(self.still.counts is None and has_still)
        if moving and shown.is_sample and not frame.playing:
            self.resting.show(
                frame.objective.problem,
                frame.objective.to_shifted(frame.scaled_theta),
                coordinates,
                theme.RUN,
            )
        else:
            self.resting.clear()
        hidden_by_the_run = (
            self.resting.counts is not None and frame.objective.distance(frame.scaled_theta) < 1e-3
        )
        self.still.picture.setVisible(self.still.counts is not None and has_still and not hidden_by_the_run)
        current = frame.positions[-1]
        positions = [
            one for one in frame.layers if moving and (one is not current or self.resting.counts is None)
        ]
        self._whole_on_top = bool(positions) and positions[-1] is current
        rows, near_view = shown.rows, self._chart.near_view
        for position, points in zip(
            positions,
            self._moving_points.take([position.track.colour for position in positions]),
            strict=True,
        ):
            some = slice(
                None, None, 1 if position is frame.positions[-1] else shown.stride(len(frame.positions))
            )
            x, y = coordinates(shown.across[some], rows.y[some], shown.at(position)[some])
            points.setData(near_view(x, 0), near_view(y))
            points.setOpacity(frame.opacity_of(position))

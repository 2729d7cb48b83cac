"""A cost that has no quadratic form, measured on a grid over a plane."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from core.objective import Objective
from core.objective.penalties import Penalty
from core.plot_data.landscape import Contour, Plane, round_levels
from core.support.arrays import Floats, spans

SKETCH_ROWS = 200  # on which a cost can be measured between two frames
_RINGS = 11
_MOST_MOVING = 4  # entries in the basis of a plane of two parameters
_CHUNK_WORK = 3_000_000


@dataclass(frozen=True, eq=False)
class Relief:
    window: Floats  # the low and the high corner
    heights: Floats  # √(2 (J − minimum)), with a row for each step up
    minimum: float
    sampled: int  # the rows that it was measured on, if not all

    def height(self, points: Floats) -> Floats:
        """Between the grid's points, and level beyond its edges."""
        (low, high), last = self.window, len(self.heights) - 1
        places = np.clip(np.nan_to_num((points - low) / (high - low)), 0, 1) * last
        cells = np.minimum(places.astype(np.int64), last - 1)
        (i, j), (s, t) = np.moveaxis(cells, -1, 0), np.moveaxis(places - cells, -1, 0)
        below, above = ((1 - s) * self.heights[k, i] + s * self.heights[k, i + 1] for k in (j, j + 1))
        return np.asarray((1 - t) * below + t * above)

    def contours(self) -> list[Contour]:
        levels = round_levels(np.linspace(self.heights.min(), self.heights.max(), _RINGS + 2), self.minimum)
        found = (Contour(text, level_lines(self.window, self.heights, height)) for text, height in levels)
        return [contour for contour in found if contour.arcs]


def is_sketched(objective: Objective) -> bool:
    """Whether the hold-out cost that follows the cursor comes from a sample."""
    return objective.row_cost is not None and len(objective.problem.held_rows) > SKETCH_ROWS


def measure(
    objective: Objective, plane: Plane, window: Floats, side: int, most_rows: int
) -> Generator[None, None, Relief]:
    sketch, points = objective.sketch(most_rows), grid(window, side).reshape(-1, 2)
    excess, floor = np.empty(len(points)), objective.minimum
    tilt = np.zeros(2)
    if sketch is not objective and objective.has_minimum:
        # A sample's own minimum lies a little off, so its surface is levelled where the true one is.
        floor = sketch.cost(objective.minimiser)
        tilt = tilt if objective.lasso else plane.basis @ sketch.gradient(objective.minimiser)
    for span in spans(len(points), _CHUNK_WORK // sketch.evaluation_work + 16):
        with np.errstate(over="ignore", invalid="ignore"):
            excess[span] = (
                sketch.costs(plane.thetas(points[span])) - floor - (points[span] - plane.centre) @ tilt
            )
        yield
    heights = np.sqrt(2 * np.clip(np.nan_to_num(excess, nan=1e300), 0, 1e300)).reshape(side, side)
    return Relief(window, heights, objective.minimum, 0 if sketch is objective else most_rows)


def penalty_outlines(objective: Objective, plane: Plane, window: Floats) -> list[list[Floats]]:
    """The penalty's diamond or circle, and the ellipse of the rest of J that touches it at the minimum."""
    if not objective.is_penalised or np.count_nonzero(plane.basis) > _MOST_MOVING:
        return [[], []]
    moving = np.flatnonzero(plane.basis.any(axis=0))
    points, own = grid(window, 101), objective.minimiser[moving]
    penalty = Penalty(objective.penalty.ridge[moving], objective.penalty.pull[moving])
    with np.errstate(over="ignore", invalid="ignore"):
        changes = (points - plane.centre) @ plane.basis[:, moving]
        level = float(penalty.values(own))
        outlines = [level_lines(window, penalty.values(own + changes), level) if level else []]
        if not objective.loss.is_quadratic:
            return [*outlines, []]
        slopes = objective.gradient(objective.minimiser)[moving]
        ridge = objective.weight * ((own + changes) ** 2 - own**2) @ penalty.ridge / 2
        return [*outlines, level_lines(window, plane.height(points) ** 2 / 2 + changes @ slopes - ridge, 0.0)]


def grid(window: Floats, side: int) -> Floats:
    return np.stack(np.meshgrid(*np.linspace(window[0], window[1], side).T), axis=-1)


def level_lines(window: Floats, values: Floats, level: float) -> list[Floats]:
    """Where the values on a `grid` cross the level."""
    from contourpy import LineType, contour_generator  # slow to import

    lines = contour_generator(z=values, line_type=LineType.Separate).lines(level)
    return [window[0] + np.asarray(line) * (window[1] - window[0]) / (len(values) - 1) for line in lines]

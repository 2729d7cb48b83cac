"""The cost over a plane through its minimum."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.objective import Objective
from core.objective.scaling import make_scaling
from core.support.algebra import triangle
from core.support.arrays import Floats
from core.support.messages import Joined, Message, Text
from core.support.wording import number, theta_name

_RINGS = 11
_SURE = 1e-11  # of a cost
_ARC_POINTS = 49
_FURTHEST = 2.5  # times the start's distance; a valley would otherwise stretch the view without end


@dataclass(frozen=True, eq=False)
class Contour:
    cost: str  # empty where rounding leaves it unknown
    arcs: Sequence[Floats]  # each as points


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through the minimum, on which the cost is drawn.

    J − minimum is at most ½ ‖slopes (point − centre)‖², and for least squares just that.
    """

    minimiser: Floats
    centre: Floats  # the minimiser's coordinates
    basis: Floats  # 2 × n: how θ moves along each axis
    dual: Floats  # n × 2: how the coordinates follow θ
    slopes: Floats  # 2 × 2
    names: tuple[Text, Text]
    same_units: bool  # whether a length means the same along both axes

    @classmethod
    def of_pair(cls, objective: Objective, pair: list[int], scaled: bool) -> "Plane":
        """The plane of two parameters, scaled or in the file's units, whichever descent runs in.

        The others stay exact.
        """
        problem, own = objective.problem, objective.scaling
        shown = (
            own if scaled == objective.is_scaled else make_scaling(problem, "standard" if scaled else "none")
        )
        picked = np.zeros((2, problem.parameter_count))
        picked[[0, 1], pair] = 1
        # The transpose of own.convert(·, shown), without forming its whole matrix.
        dual = (picked * shown.spread + picked[:, :1] * (shown.centre - own.centre)).T / own.spread[:, None]
        basis = shown.convert(picked, own)
        x, y = (
            Joined([theta_name(scaled, problem.design.symbol(j)), problem.design.titles[j]], ": ")
            for j in pair
        )
        return cls._through(objective, objective.minimiser @ dual, basis, dual, (x, y), scaled)

    @classmethod
    def of_extremes(cls, objective: Objective) -> "Plane":
        """The plane of the directions in which descent is slowest and fastest."""
        basis = objective.bound.directions[[-1, 0]]
        if (
            len(objective.bound.directions) < objective.problem.parameter_count
        ):  # the slowest is then a valley's floor
            across = np.square(objective.bound.directions).sum(axis=0).argmin()  # the θj that it moves most
            basis[0] = -objective.bound.directions[:, across] @ objective.bound.directions
            basis[0, across] += 1
            basis[0] /= np.linalg.norm(basis[0])
        return cls._through(
            objective,
            np.zeros(2),
            basis,
            basis.T,
            (Message("slowest direction"), Message("fastest direction")),
            True,
        )

    @classmethod
    def _through(
        cls,
        objective: Objective,
        centre: Floats,
        basis: Floats,
        dual: Floats,
        names: tuple[Text, Text],
        same_units: bool,
    ) -> "Plane":
        slopes = triangle(objective.bound.system[:, :-1] @ basis.T)
        return cls(
            objective.minimiser,
            centre,
            basis,
            dual,
            slopes,
            names,
            same_units,
        )

    def points(self, scaled_thetas: Floats) -> Floats:
        points: Floats = self.centre + (scaled_thetas - self.minimiser) @ self.dual
        return points

    def thetas(self, points: Floats) -> Floats:
        thetas: Floats = self.minimiser + (points - self.centre) @ self.basis
        return thetas

    def moved(self, scaled_theta: Floats, point: Floats) -> Floats:
        """θ, moved within the plane's directions until it lies over the point."""
        moved: Floats = scaled_theta + (point - self.points(scaled_theta)) @ self.basis
        return moved

    def height(self, points: Floats) -> Floats:
        """√(2 (J − minimum)) for least squares, which rises evenly from the centre."""
        along = (points - self.centre) @ self.slopes.T
        heights: Floats = np.hypot(along[..., 0], along[..., 1])
        return heights

    def reach(self, point: Floats, least_height: float) -> Floats:
        """Half the width and height of a view that shows the bowl as far up as the point."""
        height, offset = max(float(self.height(point)), least_height), point - self.centre
        lengths = np.linalg.norm(self.slopes, axis=0)
        if lengths.min() > 1e-12 * lengths.max() or (lengths.all() and not self.same_units):
            sine = abs(self.slopes[1, 1]) / lengths[1]  # of the angle between the two columns
            reach = height / lengths / max(sine, 1 / _FURTHEST)
        else:
            reach = np.full(2, height / (lengths.max() or 1.0))
        reach = np.maximum(reach, np.abs(offset))
        if self.same_units and offset.any():
            reach = np.maximum(1.2 * np.abs(offset), 0.6 * np.linalg.norm(offset))
        return np.where(reach > 0, reach, 1.0)

    def evened(self, reach: Floats) -> Floats:
        """The reach, made the same along both axes where they are comparable."""
        return np.full(2, reach.max()) if self.same_units else reach

    def ring(self, scaled_theta: Floats, reach: Floats, starts: int) -> list[Floats]:
        angles = 2 * np.pi * (np.arange(starts) + 0.3) / starts
        offsets = np.column_stack([np.cos(angles), np.sin(angles)])
        return [
            self.moved(scaled_theta, self.centre + 0.85 * self.evened(reach) * offset) for offset in offsets
        ]

    def mesh(self, reach: Floats, holding: Floats, rings: int, spokes: int) -> Floats:
        """Points by ring and spoke that follow the bowl's own axes, wide enough for the points to hold."""
        _, sizes, axes = np.linalg.svd(self.slopes * reach)
        radii = np.array([max(sizes[1] / sizes[0], 1 / _FURTHEST) if sizes[0] else 1.0, 1.0])
        held = (holding - self.centre) / reach @ axes.T
        radii[0] = min(max(radii[0], 1.15 * np.abs(held[:, 0]).max()), 1.0)
        radii *= max(1.02 * np.hypot(*(held / radii).T).max(), 1)
        angles = np.linspace(0, 2 * np.pi, spokes + 1)
        rim = np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ axes * reach
        mesh: Floats = self.centre + np.linspace(0, 1, rings + 1)[:, None, None] * rim
        return mesh

    def contours(self, low: Floats, high: Floats, minimum: float) -> list[Contour]:
        """The ellipses of a quadratic form that cross a view, at round and about evenly spaced costs."""
        size = high - low
        corners = np.array([[x, y] for x in (low[0], high[0]) for y in (low[1], high[1])])
        _, (steep, flat), axes = np.linalg.svd(self.slopes * size)
        if not steep:
            return []
        in_axes = (corners - self.centre) / size @ axes.T
        holds_centre = bool(((low <= self.centre) & (self.centre <= high)).all())
        heights = self.height(corners)
        contours = []
        even = np.linspace(0 if holds_centre else heights.min(), heights.max(), _RINGS + 2)
        for text, height in round_levels(even, minimum):
            reach = height / max(flat, 1e-12 * steep)
            first, last = max(in_axes[:, 1].min(), -reach), min(in_axes[:, 1].max(), reach)
            if first < last:
                angles = np.linspace(np.arcsin(first / reach), np.arcsin(last / reach), _ARC_POINTS)
                half = np.column_stack([height / steep * np.cos(angles), reach * np.sin(angles)])
                arcs = np.array([half * (-1, 1), half])
                contours.append(Contour(text, list(self.centre + arcs @ axes * size)))
        return contours


def round_levels(heights: Floats, minimum: float) -> Iterator[tuple[str, float]]:
    """For each height but the ends, a cost near it with few digits, as text, and that cost's own height."""
    with np.errstate(over="ignore", invalid="ignore"):
        costs = (minimum + heights**2 / 2).tolist()
    for below, cost, height in zip(costs, costs[1:-1], heights[1:-1].tolist(), strict=False):
        if not (math.isfinite(cost) and cost - below > _SURE * cost):
            yield "", height
            continue
        place = math.floor(math.log10((cost - below) / 2))
        rounded = round(cost, -place)
        yield number(rounded, math.floor(math.log10(rounded)) + 1 - place), math.sqrt(2 * (rounded - minimum))


def label_points(contours: Sequence[Contour], low: Floats, high: Floats, bearing: Floats) -> Floats:
    """A point of each contour, well inside the view and near to a bearing from its middle."""
    spots = np.full((len(contours), 2), np.nan)
    for spot, contour in zip(spots, contours, strict=True):
        points = np.concatenate(contour.arcs)
        offsets = (points - (low + high) / 2) / (high - low)
        inside = np.flatnonzero((np.abs(offsets) < 0.46).all(axis=1))
        if len(inside):
            lengths = np.maximum(np.hypot(*offsets[inside].T), 1e-9)
            spot[:] = points[inside[(offsets[inside] @ bearing / lengths).argmax()]]
    return spots

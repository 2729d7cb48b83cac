"""The cost over two parameters, with the others held at their exact values."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.factor import triangle
from core.objective import Objective

_RINGS = 11
_ARC_POINTS = 49
_FURTHEST = 2.5  # times the start's distance; a valley would otherwise stretch the view without end


@dataclass(frozen=True, eq=False)
class Plane:
    """J = minimum + ½ ‖slopes (point − centre)‖², so its contours are exact ellipses."""

    centre: Floats
    slopes: Floats  # 2 × 2

    @classmethod
    def of(cls, objective: Objective, pair: list[int]) -> "Plane":
        return cls(objective.minimiser[pair], triangle(objective.system[:, pair]))

    def height(self, points: Floats) -> Floats:
        """√(2 (J − minimum)), which rises evenly from the centre."""
        heights: Floats = np.linalg.norm((points - self.centre) @ self.slopes.T, axis=-1)
        return heights

    def half_widths(self, height: float) -> Floats:
        """Of a box around the contour at that height."""
        lengths = np.linalg.norm(self.slopes, axis=0)
        if not lengths.all():
            return height / np.where(lengths > 0, lengths, lengths.max() or 1.0)
        sine = abs(self.slopes[1, 1]) / lengths[1]  # of the angle between the two columns
        widths: Floats = height / lengths / max(sine, 1 / _FURTHEST)
        return widths

    def contours(self, low: Floats, high: Floats) -> list[Floats]:
        """Evenly spaced contours across a view, each as points. Only what can be in the view is traced."""
        size = high - low
        corners = np.array([[x, y] for x in (low[0], high[0]) for y in (low[1], high[1])])
        _, (steep, flat), axes = np.linalg.svd(self.slopes * size)
        if not steep:
            return []
        in_axes = (corners - self.centre) / size @ axes.T
        holds_centre = bool(((low <= self.centre) & (self.centre <= high)).all())
        heights = self.height(corners)
        arcs = []
        for height in np.linspace(0 if holds_centre else heights.min(), heights.max(), _RINGS + 2)[1:-1]:
            reach = height / max(flat, 1e-12 * steep)
            first, last = max(in_axes[:, 1].min(), -reach), min(in_axes[:, 1].max(), reach)
            if first < last:
                angles = np.linspace(np.arcsin(first / reach), np.arcsin(last / reach), _ARC_POINTS)
                for side in (-1, 1):
                    points = np.column_stack([side * height / steep * np.cos(angles), reach * np.sin(angles)])
                    arcs.append(self.centre + points @ axes * size)
        return arcs

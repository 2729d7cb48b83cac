"""Where to evaluate a model of one numeric feature, to draw a curve for each level of its category."""

from dataclasses import dataclass

import numpy as np

from core.model.design import Design, Rows
from core.support.arrays import Floats, Ints, Mask

_EVEN_POINTS, _CROWDED_POINTS = 160, 41
_MOST_LEVELS = 10


@dataclass(frozen=True, eq=False)
class CurveGrid:
    rows: Rows  # the curves, one after another
    joins: Mask  # whether each point is joined to the next
    ends: Ints  # of each curve


def has_curve(design: Design) -> bool:
    numeric, *categories = sorted(design.features, key=lambda feature: len(feature.levels))
    return (
        not numeric.levels
        and len(categories) < 2
        and all(0 < len(one.levels) <= _MOST_LEVELS for one in categories)
    )


def levels_of(design: Design) -> tuple[str, ...]:
    return design.features[1 - design.across].levels if len(design.features) > 1 else ()


def at(design: Design, x: Floats) -> Rows:
    """These values, once for each level."""
    curves = len(levels_of(design)) or 1
    inputs = [np.repeat(np.arange(curves, dtype=np.float64), len(x))] * len(design.features)
    inputs[design.across] = np.tile(x, curves)
    return Rows.without_target(inputs)


def curve_grid(design: Design, span: tuple[float, float], data: Floats) -> CurveGrid:
    """Even steps, and more where the data crowds, as it does where a log is steep."""
    x = np.union1d(np.linspace(*span, _EVEN_POINTS), np.quantile(data, np.linspace(0, 1, _CROWDED_POINTS)))
    rows = at(design, x)
    rows = rows[design.is_defined(rows)]
    joins = np.append((np.diff(rows.index) == 1) & (rows.index[1:] % len(x) > 0), False)
    curves = rows.index // len(x)
    return CurveGrid(rows, joins, np.flatnonzero(np.append(np.diff(curves) > 0, True)))

"""The exact least-squares answer."""

from dataclasses import dataclass

import numpy as np

from core.arrays import EPSILON, Floats, Mask, frozen
from core.factor import SMALL_CELLS, triangle
from core.problem import Problem
from core.progress import Progress
from core.refinement import refine, sharpen
from core.wide import Wide
from core.wording import count, listing, quoted

_SAVED_PRECISION = 1e-14  # spreadsheets keep 15 digits
_REFINE_PAST_CONDITION = 1e3
_SHARPEN_PAST_CONDITION = 1e6
_INVOLVED = 1e-6
_PERFECT_FIT = 1e-15


@dataclass(frozen=True, eq=False)
class Exact:
    """Where the minimisers form a valley, this is the one of least norm in standardised units."""

    theta: Floats  # in the file's units
    shifted: Floats  # as φ; see Problem
    squares: float  # the sum of squared errors
    penalty_squares: float
    whitener: Floats  # W, with W Wᵀ the inverse of XᵀX in shifted coordinates; one column for each rank
    valley: Floats  # orthonormal columns: the standardised slopes along which the cost is flat
    condition: float  # of the standardised terms
    notes: tuple[str, ...]

    @property
    def rank(self) -> int:
        return int(self.whitener.shape[1])

    @property
    def dependent(self) -> Mask:
        """The terms whose slope the data does not settle."""
        return _involved(self.valley)


def solve(problem: Problem, penalty: Floats, progress: Progress) -> Exact:
    """Minimises the squared errors plus ‖penalty ∘ θ‖², with θ in the file's units."""
    progress.report("Solving the normal equation")
    r = problem.r
    if penalty.any():
        r = triangle(np.vstack([r, np.column_stack([np.diag(penalty), np.zeros(problem.size)])]))
    valley, settled, condition = _split_directions(problem, r)
    basis = np.eye(problem.size)
    if valley.size:
        basis = basis[:, : problem.size - valley.shape[1]]
        basis[problem.slopes, problem.slopes] = settled
        r = triangle(np.column_stack([r[:, :-1] @ basis, r[:, -1]]))
    whitener = basis @ np.linalg.inv(r[:-1, :-1])
    start = basis @ np.linalg.solve(r[:-1, :-1], r[:-1, -1])

    shifted, least = Wide.of(start), float(r[-1, -1] ** 2)
    if len(problem.rows) * problem.size <= SMALL_CELLS or condition > _REFINE_PAST_CONDITION:
        shifted, least = refine(problem, start, whitener, penalty, condition, progress)
    affordable = len(problem.rows) * problem.size**2 <= 30 * SMALL_CELLS
    if condition > _SHARPEN_PAST_CONDITION and affordable and not penalty.any():
        whitener = sharpen(problem, whitener)
    penalty_squares = float(np.sum((penalty * shifted.high) ** 2))
    squares = max(least - penalty_squares, 0.0)
    y_size = np.hypot(problem.factor.mean[-1], problem.factor.deviation[-1])
    if squares <= len(problem.rows) * (_PERFECT_FIT * y_size) ** 2:
        squares = 0.0

    theta = shifted.high.copy()
    if problem.design.intercept:
        shift = Wide.of(problem.factor.shift)
        theta[0] = (shifted[0] + shift[-1] - (shifted * shift[:-1]).total()).high
    notes = _notes(problem, valley, squares)
    return Exact(
        frozen(theta),
        frozen(shifted.high),
        squares,
        penalty_squares,
        frozen(whitener),
        frozen(valley),
        condition,
        notes,
    )


def _split_directions(problem: Problem, r: Floats) -> tuple[Floats, Floats, float]:
    """The valley in standardised slopes, a basis of the other slopes in the file's units, and the condition.

    A direction is flat when it is no larger than the rounding in the columns that make it up.
    """
    units = problem.units[:-1]
    varies = units > 0
    identity = np.eye(len(units))
    if not varies.any():
        return identity, identity[:, :0], 1.0
    standardised = (
        r[problem.slopes, problem.slopes][:, :-1][:, varies] / units[varies] / np.sqrt(len(problem.rows))
    )
    raw_size = np.hypot(problem.factor.mean[1:-1], problem.factor.deviation[1:-1])
    rounding = np.minimum(_SAVED_PRECISION * raw_size[varies] / units[varies], 1e-3)
    # A heavy ridge penalty lengthens some columns far beyond others, which says nothing about rank.
    lengths = np.linalg.norm(standardised, axis=0)
    _, sizes, directions = np.linalg.svd(standardised / lengths, full_matrices=False)
    flat = sizes <= np.linalg.norm(directions * rounding / lengths, axis=1) + 4 * EPSILON * sizes[0]
    embed = identity[:, varies]
    valley = np.column_stack([embed @ directions[flat].T, identity[:, ~varies]])
    settled = embed @ (directions[~flat] / units[varies] / lengths).T
    return valley, settled, float(sizes[0] / sizes[~flat][-1])


def _involved(valley: Floats) -> Mask:
    involved: Mask = np.linalg.norm(valley, axis=1) > _INVOLVED
    return involved


def _notes(problem: Problem, valley: Floats, squares: float) -> tuple[str, ...]:
    def names(which: Mask) -> str:
        return listing([quoted(problem.design.terms[j].name) for j in np.flatnonzero(which)], most=10)

    notes = []
    constant = problem.units[:-1] == 0
    dependent = _involved(valley) & ~constant
    if constant.any():
        verb = "is" if constant.sum() == 1 else "are"
        notes.append(f"{names(constant)} {verb} constant in the rows used, so the exact θ there is set to 0.")
    if dependent.any():
        few = len(problem.rows) < problem.size
        cause = (
            f"With only {count(len(problem.rows), 'row')} for {problem.size:,} parameters, " if few else ""
        )
        notes.append(
            f"{cause}{names(dependent)} are linearly dependent, to within rounding. Many θ fit equally well; "
            "the exact θ shown is the smallest in standardised units."
        )
    if problem.factor.constant[-1]:
        notes.append(f"The target {quoted(problem.target)} is constant, so there is nothing to explain.")
    elif not squares:
        notes.append("The fit is perfect: it passes through every row.")
    return tuple(notes)

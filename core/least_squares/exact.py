"""The exact least-squares answer."""

from dataclasses import dataclass

import numpy as np

from core.least_squares.dependence import Dependence, find_dependence
from core.least_squares.refinement import refine, sharpen
from core.model.problem import Problem
from core.model.triangular import SMALL_CELLS, with_penalty
from core.support.algebra import triangle
from core.support.arrays import Floats, Mask, frozen
from core.support.double_double import DoubleDouble
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import count, listing, quoted, sentences

_REFINE_PAST_CONDITION = 1e3
_SHARPEN_PAST_CONDITION = 1e6
_PERFECT_FIT = 1e-15


@dataclass(frozen=True, eq=False)
class Exact:
    """The exact solution. Where there are many, it is the one of least norm in standardised units."""

    theta: Floats  # in the file's units
    shifted_theta: Floats  # as φ; see Problem
    squares: float  # the sum of squared errors
    penalty_squares: float
    whitener: Floats  # W, with W Wᵀ the inverse of XᵀX in shifted coordinates; one column for each rank
    dependence: Dependence
    notes: tuple[Text, ...]

    @property
    def rank(self) -> int:
        return int(self.whitener.shape[1])


def solve(problem: Problem, penalty: Floats, progress: Progress, is_final: bool = True) -> Exact:
    """Minimises the squared errors plus ‖penalty ∘ θ‖², with θ in the file's units.

    Unless it `is_final`, it only prepares for another cost, and its last digits do not matter.
    """
    progress.report(Message("Solving the normal equation"))
    r = with_penalty(problem.r, penalty)
    dependence = find_dependence(problem, r, bool(penalty.any()))
    valley, condition = dependence.null_space, dependence.condition
    basis = np.eye(problem.parameter_count)
    if valley.size:
        basis = basis[:, : problem.parameter_count - valley.shape[1]]
        basis[problem.slopes, problem.slopes] = dependence.settled
        r = triangle(np.column_stack([r[:, :-1] @ basis, r[:, -1]]))
    whitener = np.linalg.inv(r[:-1, :-1]).astype(np.float64, copy=False)
    whitener = basis @ whitener if valley.size else whitener
    start = basis @ np.linalg.solve(r[:-1, :-1], r[:-1, -1])

    shifted_theta, least = DoubleDouble.of(start), float(r[-1, -1] ** 2)
    is_small = len(problem.rows) * problem.parameter_count <= SMALL_CELLS
    if is_final and (is_small or condition > _REFINE_PAST_CONDITION):
        shifted_theta, least = refine(problem, start, whitener, penalty, condition, progress)
    affordable = len(problem.rows) * problem.parameter_count**2 <= 150 * SMALL_CELLS
    if condition > _SHARPEN_PAST_CONDITION and affordable and not penalty.any():
        whitener = sharpen(problem, whitener)
    penalty_squares = float(np.sum((penalty * shifted_theta.high) ** 2))
    squares = max(least - penalty_squares, 0.0)
    y_size = np.hypot(problem.factor.mean[-1], problem.factor.deviation[-1])
    if squares <= len(problem.rows) * (_PERFECT_FIT * y_size) ** 2:
        squares = 0.0

    theta = shifted_theta.high.copy()
    if problem.design.intercept:
        shift = DoubleDouble.of(problem.factor.shift)
        theta[0] = (shifted_theta[0] + shift[-1] - (shifted_theta * shift[:-1]).total()).high
    notes = _notes(problem, dependence, is_perfect=is_final and not squares)
    return Exact(
        frozen(theta),
        frozen(shifted_theta.high),
        squares,
        penalty_squares,
        frozen(whitener),
        dependence,
        notes,
    )


def _notes(problem: Problem, dependence: Dependence, is_perfect: bool) -> tuple[Text, ...]:
    def names(which: Mask) -> Text:
        return listing([quoted(problem.design.terms[j].name) for j in np.flatnonzero(which)], most=10)

    notes: list[Text] = []
    constant = problem.standard_deviations[:-1] == 0
    dependent = dependence.involved & ~constant
    if constant.any():
        notes.append(
            Message("{} is constant in the rows used, so its exact θ is set to 0.", names(constant))
            if constant.sum() == 1
            else Message("{} are constant in the rows used, so their exact θ are set to 0.", names(constant))
        )
    if dependent.any():
        dependence_note = Message(
            "{} are linearly dependent, to within rounding. Many θ fit equally well; the exact θ "
            "shown is the smallest in standardised units.",
            names(dependent),
        )
        cause: Text = ""
        if len(problem.rows) < problem.parameter_count:
            cause = Message(
                "The fit has only {} for {:,} parameters.",
                count(len(problem.rows), "row"),
                problem.parameter_count,
            )
        notes.append(sentences([cause, dependence_note]))
    if problem.factor.constant[-1]:
        notes.append(
            Message("The target {} is constant, so there is nothing to explain.", quoted(problem.target))
        )
    elif is_perfect:
        notes.append(Message("The exact fit is perfect: it passes through every row."))
    return tuple(notes)

"""The rows, read into a triangular factor from which every later cost and step is computed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.model.design import Design, Rows
from core.support import limits
from core.support.algebra import SAFE_GRAM_CONDITION, triangle
from core.support.arrays import MACHINE_EPSILON, Floats, Mask, frozen
from core.support.messages import Message, Text, phrase
from core.support.parallel import in_parts
from core.support.progress import Progress
from core.support.wording import quoted, sentences

SMALL_CELLS = 20_000  # up to here the most careful method costs next to nothing
_TOO_LARGE = phrase("The values of {} are too large to square.")
_TOO_SMALL = phrase("The values of {} are too small to square.")
_SAFE_UNEXPLAINED_SHARE = 1e-6


@dataclass(frozen=True, eq=False)
class TriangularFactor:
    """R of the rows' QR decomposition. Each vector has an entry for each of [1, terms, y]."""

    r: Floats  # upper triangular; rᵀr = CᵀC for C = √w ([1, terms, y] − shift)
    shift: Floats
    low: Floats
    high: Floats
    rows: int
    weight: float  # of them all

    @property
    def mean(self) -> Floats:
        mean: Floats = self.shift + self.r[0] / self.r[0, 0]
        return np.where(self.low == self.high, self.low, mean)

    @property
    def constant(self) -> Mask:
        """The columns that vary by no more than rounding."""
        return self.high - self.low <= 2 * MACHINE_EPSILON * np.maximum(-self.low, self.high)

    @property
    def deviation(self) -> Floats:
        """The standard deviation with n."""
        return np.where(self.constant, 0.0, np.linalg.norm(self.r[1:], axis=0) / np.sqrt(self.weight))


def typical_values(design: Design, rows: Rows, shifts_y: bool) -> Floats:
    """A shift that takes a large mean out of each column. As one of its values, it rounds little."""
    sample = design.columns(rows[:: len(rows) // 500 + 1])
    shift = np.sort(sample, axis=1)[:, sample.shape[1] // 2]
    shift[0], shift[-1] = 0, shift[-1] if shifts_y else 0
    return frozen(shift if design.intercept else np.zeros_like(shift))


def factorise(
    design: Design, rows: Rows, shift: Floats, target: Text, progress: Progress
) -> TriangularFactor:
    size = len(shift)
    ends = np.array([np.full(size, np.inf), np.full(size, -np.inf)])
    names = ["", *(term.name for term in design.terms), target]

    def shifted_blocks(part: Rows, ends: Floats) -> Iterator[Floats]:
        """Widens `ends` to each column's least and greatest value."""
        for span, columns in design.column_blocks(part):
            progress.report(Message("Summarising the rows"), span.start / len(part))
            np.minimum(ends[0], columns.min(axis=1), out=ends[0])
            np.maximum(ends[1], columns.max(axis=1), out=ends[1])
            _refuse(np.maximum(abs(ends).max(axis=0), abs(shift)) > limits.LARGEST_VALUE, names, _TOO_LARGE)
            columns -= shift[:, None]
            yield part.weigh(columns, span)

    def gram_of(span: slice) -> tuple[Floats, Floats]:
        own = ends.copy()
        return sum(
            (block @ block.T for block in shifted_blocks(rows[span], own)), np.zeros((size, size))
        ), own

    r = None
    if len(rows) * size > SMALL_CELLS and len(rows) > size:
        grams, each = zip(*in_parts(gram_of, len(rows), size), strict=True)
        r, ends = (
            _from_gram(np.sum(grams, axis=0)),
            np.array([np.min(each, axis=0)[0], np.max(each, axis=0)[1]]),
        )
    if r is None:
        r = np.zeros((size, size))
        for columns in shifted_blocks(rows, ends):
            r = triangle(np.hstack([columns, r.T]).T)

    low, high = ends
    spread = np.where(high > low, high - low, abs(high))
    _refuse((spread > 0) & (spread < limits.SMALLEST_SPREAD), names, _TOO_SMALL)
    weight = len(rows) if rows.weights is None else float(rows.weights.sum())
    return TriangularFactor(frozen(r), shift, frozen(low), frozen(high), len(rows), weight)


def merged(factors: Sequence[TriangularFactor]) -> TriangularFactor:
    """The factor of all their rows together. They share a shift."""
    if len(factors) == 1:
        return factors[0]
    return TriangularFactor(
        frozen(triangle(np.vstack([factor.r for factor in factors]))),
        factors[0].shift,
        np.min([factor.low for factor in factors], axis=0),
        np.max([factor.high for factor in factors], axis=0),
        sum(factor.rows for factor in factors),
        sum(factor.weight for factor in factors),
    )


def with_penalty(r: Floats, penalty: Floats) -> Floats:
    """The triangle whose sum of squares also holds ‖penalty ∘ θ‖²."""
    if not penalty.any():
        return r
    return triangle(np.vstack([r, np.column_stack([np.diag(penalty), np.zeros_like(penalty)])]))


def _from_gram(gram: Floats) -> Floats | None:
    """Cholesky is several times faster than QR but squares the condition number, so it must be small."""
    norms = np.sqrt(np.diag(gram))
    if not norms.all():
        return None
    scaled = gram / norms / norms[:, None]
    eigenvalues = np.linalg.eigvalsh(scaled[:-1, :-1])
    if eigenvalues[0] * SAFE_GRAM_CONDITION < eigenvalues[-1]:
        return None
    try:
        r: Floats = np.linalg.cholesky(scaled).T.astype(np.float64)
    except np.linalg.LinAlgError:  # the terms explain y exactly
        return None
    return r * norms if r[-1, -1] ** 2 > _SAFE_UNEXPLAINED_SHARE else None


def _refuse(offending: Mask, names: list[Text], cause: str) -> None:
    if offending.any():
        cure = Message("Change its units, or lower the degree, so that they lie between 1e-100 and 1e100.")
        raise InputError(sentences([Message(cause, quoted(names[int(offending.argmax())])), cure]))

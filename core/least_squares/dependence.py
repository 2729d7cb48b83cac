"""Which combinations of the terms the data does not settle."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from core.errors import Fix, InputError
from core.formula import Name, Node, as_power
from core.formula.parsing import as_name
from core.model.problem import Problem
from core.settings.options import as_text
from core.support.algebra import singular, triangle
from core.support.arrays import MACHINE_EPSILON, Floats, Mask, frozen
from core.support.messages import Message, Text
from core.support.wording import quoted, sentences

_SAVED_PRECISION = 1e-14  # spreadsheets keep 15 digits
_INVOLVED = 1e-6


@dataclass(frozen=True, eq=False)
class Dependence:
    units: Floats  # the standardised unit of each term; 0 where its slope changes nothing
    null_space: Floats  # orthonormal columns: the standardised slopes along which the cost is flat
    settled: Floats  # a basis of the other slopes, in the file's units
    condition: float  # of the standardised terms

    @property
    def involved(self) -> Mask:
        """The terms whose slope the data does not settle."""
        involved: Mask = np.linalg.norm(self.null_space, axis=1) > _INVOLVED
        return involved


def find_dependence(problem: Problem, r: Floats, penalised: bool) -> Dependence:
    """The linear dependence among the terms. `r` is the problem's triangle, with any ridge penalty."""
    units = problem.standard_deviations[:-1]
    size = np.hypot(problem.factor.mean[1:-1], problem.factor.deviation[1:-1])
    rounding = np.minimum(_SAVED_PRECISION * size / np.where(units > 0, units, np.inf), 1e-3)
    if penalised:  # even a constant term's slope now has one best value
        units = np.where(units > 0, units, np.maximum(size, 1))
    varies, identity = units > 0, np.eye(len(units))
    if not varies.any():
        return Dependence(units, identity, identity[:, :0], 1.0)
    standardised = r[problem.slopes, problem.slopes][:, :-1] / np.where(varies, units, 1)
    standardised /= np.sqrt(len(problem.rows))
    sizes, directions, flat = _directions(standardised[:, varies], rounding[varies])
    if not penalised and sizes[~flat][-1] < len(problem.rows) * MACHINE_EPSILON * sizes[0]:
        standardised[:, varies] = _measured_again(problem, standardised[:, varies], varies, directions)
        sizes, directions, flat = _directions(standardised[:, varies], rounding[varies])
    if flat.any() and not penalised:
        _check_powers(problem, standardised, rounding)
    embedded = np.zeros((len(units), len(directions)))
    embedded[varies] = directions.T
    null_space, settled = np.column_stack([embedded[:, flat], identity[:, ~varies]]), embedded[:, ~flat]
    settled[varies] /= (units[varies] * np.linalg.norm(standardised[:, varies], axis=0))[:, None]
    return Dependence(frozen(units), frozen(null_space), frozen(settled), float(sizes[0] / sizes[~flat][-1]))


def _directions(columns: Floats, rounding: Floats) -> tuple[Floats, Floats, Mask]:
    """Singular values and vectors. A vector is flat when it is no larger than its columns' rounding."""
    # A heavy ridge penalty lengthens some columns far beyond others, which says nothing about rank.
    lengths = np.linalg.norm(columns, axis=0)
    sizes, directions = singular(columns / lengths)
    noise = np.linalg.norm(directions * rounding / lengths, axis=1) + 4 * MACHINE_EPSILON * sizes[0]
    return sizes, directions, sizes <= noise


def _measured_again(problem: Problem, columns: Floats, varies: Mask, directions: Floats) -> Floats:
    """Columns with the same geometry, but without the factor's own rounding, which grows with the rows.

    That is a share of each column's length. Along the singular vectors, the nearly flat columns are short.
    """
    lengths = np.linalg.norm(columns, axis=0)
    turn = directions / (lengths * problem.standard_deviations[:-1][varies] * np.sqrt(len(problem.rows)))
    ones = slice(int(problem.design.intercept))
    r = np.zeros((ones.stop + len(turn),) * 2)
    for _, columns_in_block in problem.weighted_blocks():
        terms = problem.design.in_model(columns_in_block)
        r = triangle(np.vstack([np.vstack([terms[ones], turn @ terms[problem.slopes][varies]]).T, r]))
    measured = np.zeros_like(columns)
    measured[: len(turn)] = r[problem.slopes, problem.slopes] @ directions * lengths
    return measured


def _check_powers(problem: Problem, standardised: Floats, rounding: Floats) -> None:
    """Refuses powers that only rounding makes dependent. A better fit exists, but no float64 θ holds it."""
    design, exponents = problem.design, defaultdict[Node, dict[int, int]](dict)
    for j, term in enumerate(design.terms):
        if len(term.written) == 1 and not term.has_category:
            base, exponent = as_power(term.written[0])
            exponents[base][exponent] = j
    for base, places in exponents.items():
        own = [places[power] for power in takewhile(places.__contains__, range(1, len(places) + 1))]
        if len(own) < 2 or not problem.standard_deviations[own].all():
            continue
        distinct = np.unique(design.terms[own[0]].values(problem.rows.inputs))
        supported = len(distinct) - 1 if design.intercept else np.count_nonzero(distinct)
        for degree in range(2, min(len(own), supported) + 1):
            if _directions(standardised[:, own[:degree]], rounding[own[:degree]])[2].any():
                cause = Message(
                    "Past degree {}, the powers of {} differ by less than their rounding, so no θ in "
                    "the file's units could be trusted.",
                    degree - 1,
                    quoted(design.terms[own[0]].name),
                )
                lower = Fix(Message("Use degree {}", degree - 1), {"degree": degree - 1})
                is_by_degree = design.terms[own[degree - 1]].written not in problem.selection.terms
                advice = _centring(base, float(distinct[0]), float(distinct[-1]))
                raise InputError(sentences([cause, advice]), *([lower] if is_by_degree else []))


def _centring(base: Node, low: float, high: float) -> Text:
    middle = round((low + high) / 2, 1 - math.floor(math.log10(high - low)))
    if not isinstance(base, Name) or abs(middle) <= (high - low) / 4:
        return ""
    centred = f"I({as_name(base.text)} {'-' if middle > 0 else '+'} {as_text(abs(middle))})"
    return Message("The powers of {} would do better.", centred)

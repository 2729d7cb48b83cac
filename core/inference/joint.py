"""Tests that several θj are all 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import Fix, InputError
from core.formula import Call, FormulaError, Name, Node, Product
from core.inference.covariance import Covariance
from core.model.binding import did_you_mean, nearest_to
from core.model.problem import Problem
from core.model.selection import terms_of
from core.support.arrays import Floats
from core.support.messages import Joined, Message, Text
from core.support.wording import listing, quoted, sentences

_RESOLVED = 1e-7  # of the largest standard error, as the root of a rounded variance may be no finer


@dataclass(frozen=True)
class JointTest:
    name: Text
    restrictions: int
    f: float
    p_value: float


def joint_test(name: Text, theta: Floats, root: Floats, covariance: Covariance) -> JointTest:
    """Wald's test of these θj, given their rows of the covariance's root."""
    f, errors = math.nan, np.linalg.norm(root, axis=1)
    if (
        0 < len(theta) <= min(root.shape[1], covariance.freedom if not covariance.is_classical else math.inf)
        and (errors > 0).all()
    ):
        directions, sizes, _ = np.linalg.svd(root / errors[:, None], full_matrices=False)
        if covariance.is_classical or sizes[-1] > _RESOLVED * sizes[0]:
            f = float(np.sum((theta / errors @ directions / sizes) ** 2)) / len(theta)
    return JointTest(name, len(theta), f, covariance.p_of_f(f, len(theta)))


def categories(problem: Problem) -> dict[Text, list[int]]:
    """The indices in θ of each term that a category spreads over several columns."""
    groups: dict[Product, list[int]] = {}
    for j, term in enumerate(problem.design.terms, start=problem.slopes.start):
        if term.has_category:
            groups.setdefault(term.written, []).append(j)
    return {
        Joined([problem.selection.title_of(_plain(factor)) for factor in written], ":"): indices
        for written, indices in groups.items()
    }


def tested_indices(problem: Problem, texts: Sequence[str]) -> list[int]:
    """The indices in θ that the texts name. Raises InputError."""
    return sorted({j for text in texts for j in _indices(problem, text)})


def tested_name(problem: Problem, indices: Sequence[int]) -> Text:
    return listing([problem.design.titles[j] for j in indices], 4)


def _indices(problem: Problem, text: str) -> list[int]:
    """By a θj's own name, or else as in a formula, where a category stands for all its levels."""
    design = problem.design
    if text in design.names:
        return [design.names.index(text)]
    try:
        wanted = list(terms_of(problem.selection.binder, text))
    except FormulaError:
        wanted = []
    columns = list(enumerate(design.terms, start=problem.slopes.start))
    found = [
        [j for j, term in columns if frozenset(term.written) == frozenset(one)]
        or [j for j, term in columns if set(map(_plain, term.written)) == set(one)]
        for one in wanted
    ]
    if found and all(found):
        return [j for indices in found for j in indices]
    if text in ("intercept", "1") and design.intercept:
        return [0]
    cause = Message("{} is not a term of the model, so it cannot be tested.", quoted(text))
    hint = did_you_mean(nearest_to(text, design.names))
    raise InputError(sentences([cause, hint]), Fix(Message("Drop the test"), {"tests": ()}))


def _plain(factor: Node) -> Node:
    """C(x) goes by the name x."""
    match factor:
        case Call("C", Name() as name):
            return name
    return factor

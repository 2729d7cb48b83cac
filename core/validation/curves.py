"""Training and validation error against the degree, against λ and against the number of rows."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.errors import InputError
from core.lines import Fate
from core.losses import LOSSES
from core.model.coding import make_design
from core.model.design import Rows
from core.model.problem import Problem
from core.objective import Objective
from core.settings import Cost, Penalised, Settings
from core.support import limits
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.progress import Progress
from core.validation import score
from core.validation.folds import Folds, Part, Split, deal
from core.validation.strengths import MOST_REFITTED_ROWS, on_a_sample, strengths_to_try

Against = Literal["degree", "ridge", "lasso", "rows"]

_USUAL_DEGREES = 9
_MOST_TERMS = 300
_MOST_ROWS, _SAMPLE_CELLS = 50_000, 1_000_000
_MOST_ROWS_BY_DEGREE = 15_000
_SIZES = 12


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    values: Floats
    training: Floats
    validation: Floats
    current: float
    changes: list[dict[str, object]]  # the settings that take each value
    folds: int
    sampled: int = 0  # the rows that were used, if not all

    @property
    def best(self) -> int:
        return int(np.nan_to_num(self.validation, nan=np.inf).argmin())


def error_curve(
    objective: Objective, settings: Settings, against: Against, progress: Progress
) -> Generator[None, None, ErrorCurve]:
    """Works a little for each item. Raises InputError."""
    problem = objective.problem
    if against == "degree" and settings.model.degree == 1 and len(problem.design.terms) > _MOST_TERMS:
        raise InputError(Message("There are too many terms to try their powers."))

    def folds_of(problem: Problem) -> Folds:
        return deal(problem, settings.inference.folds, settings.solver.seed)

    thinned, cost, share = on_a_sample(objective, _most_rows(objective, against), progress)
    folds, points = folds_of(thinned), dict[float, Floats]()

    def errors(
        problem: Problem,
        splits: Iterable[Split],
        varied: Penalised = "lasso",
        strengths: Floats | None = None,
    ) -> Floats:
        strengths = np.array([cost.lasso], float) if strengths is None else strengths
        return np.array([one.error for one in score(problem, splits, cost, varied, strengths, progress)]).T

    changes: list[dict[str, object]]
    if against == "ridge" or against == "lasso":
        strengths = strengths_to_try(problem, objective.options, against)
        found = errors(thinned, folds.parts(cost, progress), against, strengths * share)
        points = dict(zip(strengths.tolist(), found, strict=True))
        changes, current = [{against: value} for value in points], getattr(objective, against)
    elif against == "degree":
        for degree, other in _by_degree(thinned, settings, progress):
            (points[degree],) = errors(other, folds_of(other).parts(cost, progress))
            yield
        changes, current = [{"degree": degree} for degree in points], settings.model.degree
    else:
        for size, splits in _by_rows(folds, cost, progress):
            with suppress(InputError):  # so few rows may all be of one class
                (points[size],) = errors(thinned, splits)
            yield
        current, every = len(problem.rows), len(problem.rows) + len(problem.held_rows)
        changes = [{"holdout": round(1 - size / every, len(str(every)) + 1)} for size in points]
    if not points:
        raise InputError(Message("One class has too few rows to cross-validate."))
    training, validation = np.array(list(points.values())).T
    sampled = 0 if thinned is problem else len(thinned.rows)
    return ErrorCurve(
        np.array(list(points), float), training, validation, current, changes, folds.count, sampled
    )


def _most_rows(objective: Objective, against: Against) -> int:
    if not objective.loss.is_quadratic:
        return MOST_REFITTED_ROWS
    if against in ("ridge", "lasso"):  # which the factors give for next to nothing
        return len(objective.problem.rows)
    most = _MOST_ROWS_BY_DEGREE if against == "degree" else _MOST_ROWS  # a high degree has many more terms
    return min(most, max(_SAMPLE_CELLS // objective.problem.parameter_count, MOST_REFITTED_ROWS))


def _by_rows(folds: Folds, cost: Cost, progress: Progress) -> Iterator[tuple[int, list[Split]]]:
    """The folds, with more and more of their training rows."""

    def part(rows: Rows) -> Part:
        return folds.factor(rows, progress) if LOSSES[cost.loss].is_quadratic else rows

    pairs, rng = [folds.rows(k) for k in range(min(folds.count, 10))], np.random.default_rng(folds.seed)
    shuffled = [(rows[rng.permutation(len(rows))], part(own)) for rows, own in pairs if len(own)]
    most = min(len(rows) for rows, _ in shuffled)
    sizes = np.geomspace(min(folds.problem.parameter_count + 2, most), most, _SIZES).round()
    for size in np.unique(sizes).astype(int).tolist():
        yield size, [(part(rows[:size]), own) for rows, own in shuffled]


def _by_degree(
    problem: Problem, settings: Settings, progress: Progress
) -> Generator[tuple[int, Problem], None, None]:
    """The same rows at each degree that adds a term, while the terms are few enough."""
    used, size, current = problem.fates <= Fate.HELD_OUT, 0, settings.model.degree
    for degree in range(1, min(max(_USUAL_DEGREES, current + 2), limits.DEGREE) + 1):
        try:
            design = make_design(problem.selection, used, replace(settings.model, degree=degree))[0]
            too_many = len(design.terms) > min(_MOST_TERMS, len(problem.rows))
            if len(design.terms) == size or (degree > current and too_many):
                return
            size = len(design.terms)
            other = problem.on(replace(design, features=problem.design.features), problem.rows, progress)
        except InputError:  # past a limit, or too large to square
            if degree == 1:
                raise
            return
        yield degree, other

"""Training and validation error against the degree, against λ and against the number of rows."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.errors import InputError
from core.lines import Fate
from core.model.coding import make_design
from core.model.problem import Problem
from core.objective import Objective
from core.settings import Settings
from core.support import limits
from core.support.arrays import Floats
from core.support.progress import Progress
from core.validation import errors
from core.validation.folds import Folds, deal
from core.validation.paths import ridge_strengths

Against = Literal["degree", "ridge", "rows"]

_USUAL_DEGREES = 9
_MOST_TERMS = 300
_MOST_ROWS, _SAMPLE_CELLS = 50_000, 1_000_000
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
    problem, cost = objective.problem, objective.options

    def folds_of(problem: Problem) -> Folds:
        return deal(problem, settings.inference.folds, settings.solver.seed)

    if against == "ridge":
        folds, strengths = folds_of(problem), ridge_strengths(problem, cost.scale)
        training, validation = errors(problem, folds.splits(progress), cost, strengths, progress)
        changes: list[dict[str, object]] = [{"ridge": value} for value in strengths.tolist()]
        return ErrorCurve(strengths, training, validation, objective.ridge, changes, folds.count)

    sample = problem.rows.sample(min(_MOST_ROWS, max(_SAMPLE_CELLS // problem.parameter_count, 5_000)))
    thinned = problem if sample is problem.rows else problem.on(problem.design, sample, progress)
    folds, points, strength = folds_of(thinned), {}, np.array([objective.ridge])
    if against == "degree":
        for degree, other in _by_degree(thinned, settings, progress):
            points[degree] = errors(other, folds_of(other).splits(progress), cost, strength, progress)[:, 0]
            yield
        changes, current = [{"degree": degree} for degree in points], settings.model.degree
    else:
        pairs, rng = [folds.rows(k) for k in range(min(folds.count, 10))], np.random.default_rng(folds.seed)
        parts = [
            (rows[rng.permutation(len(rows))], folds.factor(own, progress)) for rows, own in pairs if len(own)
        ]
        most = min(len(rows) for rows, _ in parts)
        for size in (
            np.unique(np.geomspace(min(problem.parameter_count + 2, most), most, _SIZES).round())
            .astype(int)
            .tolist()
        ):
            splits = [(folds.factor(rows[:size], progress), own) for rows, own in parts]
            points[size] = errors(thinned, splits, cost, strength, progress)[:, 0]
            yield
        current, every = len(problem.rows), len(problem.rows) + len(problem.held_rows)
        changes = [{"holdout": round(1 - size / every, len(str(every)) + 1)} for size in points]
    training, validation = np.array(list(points.values())).T
    sampled = 0 if thinned is problem else len(sample)
    return ErrorCurve(
        np.array(list(points), float), training, validation, current, changes, folds.count, sampled
    )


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

"""Each θj against a penalty's λ."""

from dataclasses import dataclass, replace

from core.objective import Objective
from core.settings import Penalised
from core.support.arrays import Floats
from core.support.progress import Progress
from core.validation.strengths import path, strengths_to_try

_MOST_REFITTED_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Shrinkage:
    varied: Penalised
    strengths: Floats
    slopes: Floats  # scaled, with a row for each λ
    sampled: int  # the rows that were used, if not all


def shrinkage(objective: Objective, varied: Penalised, progress: Progress) -> Shrinkage:
    problem, cost = objective.problem, objective.options
    strengths, fitted = strengths_to_try(problem, cost, varied), problem
    if objective.row_cost and len(problem.rows) > _MOST_REFITTED_ROWS:
        fitted = problem.on(problem.design, problem.rows.sample(_MOST_REFITTED_ROWS), progress)
    share = len(fitted.rows) / len(problem.rows)
    cost = replace(cost, ridge=share * objective.ridge, lasso=share * objective.lasso)
    slopes = path(fitted, cost, varied, share * strengths, progress) * objective.scaling.spread
    return Shrinkage(
        varied, strengths, slopes[:, problem.slopes], 0 if fitted is problem else len(fitted.rows)
    )

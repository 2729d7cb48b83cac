"""Each θj against a penalty's λ."""

from dataclasses import dataclass

from core.objective import Objective
from core.settings import Penalised
from core.support.arrays import Floats
from core.support.progress import Progress
from core.validation.strengths import MOST_REFITTED_ROWS, on_a_sample, path, strengths_to_try


@dataclass(frozen=True, eq=False)
class Shrinkage:
    varied: Penalised
    strengths: Floats
    slopes: Floats  # scaled, with a row for each λ
    sampled: int  # the rows that were used, if not all


def shrinkage(objective: Objective, varied: Penalised, progress: Progress) -> Shrinkage:
    problem, strengths = objective.problem, strengths_to_try(objective.problem, objective.options, varied)
    most_rows = MOST_REFITTED_ROWS if objective.row_cost else len(problem.rows)
    fitted, cost, share = on_a_sample(objective, most_rows, progress)
    slopes = path(fitted, cost, varied, share * strengths, progress) * objective.scaling.spread
    return Shrinkage(
        varied, strengths, slopes[:, problem.slopes], 0 if fitted is problem else len(fitted.rows)
    )

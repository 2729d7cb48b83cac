"""A finished run as JSON or as a readable report."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arguments import as_flags
from core.checking import Diagnosis
from core.objective import costs
from core.prediction import Prediction, predict_with
from core.run import Run
from core.study import Study
from core.tabulation import (
    COEFFICIENT_HEADINGS,
    PREDICTION_HEADINGS,
    coefficient_row,
    prediction_row,
    summary_rows,
)
from core.wording import equation, number, one_line


def as_json(
    study: Study, run: Run, prediction: Prediction | None = None, diagnosis: Diagnosis | None = None
) -> dict[str, Any]:
    plan, objective, history, verdict = run.plan, run.plan.objective, run.history, run.verdict
    statistics = study.statistics
    assert verdict and statistics
    result = {
        "terms": objective.problem.design.names,
        "theta": run.theta(),
        "theta_scaled": history.thetas[-1],
        "cost": history.costs[-1],
        "iterations": history.last_iteration,
        "alpha": plan.alpha * plan.pace.share(max(history.last_iteration - 1, 0)) or None,
        "alpha_start": plan.alpha or None,
        "alpha_limit": objective.alpha_limit,
        "alpha_fastest": objective.fastest_alpha,
        "status": verdict.status,
        "steps_left": verdict.steps_left,
        "rows_read": study.table.rows,
        "rows_used": len(objective.problem.rows),
        "rows_held_out": len(objective.problem.held_rows),
        "holdout_cost": None
        if objective.held_system is None
        else costs(objective.held_system, history.thetas[-1]),
        "how_read": study.table.how_read,
        "exact": {"theta": objective.exact.theta, "cost": objective.minimum}
        | {name: value for name, value in vars(statistics).items() if name != "notes"},
        "notes": [*study.notes(run), verdict.text],
    }
    if diagnosis:
        result["check"] = list(diagnosis.matches)
        result["check_notes"] = list(diagnosis.sentences)
    if prediction:
        result["predictions"] = {
            "run": np.where(
                np.isnan(prediction.value),
                np.nan,
                predict_with(objective, history.thetas[-1], prediction.rows),
            ),
            "exact": prediction.value,
            "low": prediction.value - prediction.margin,
            "high": prediction.value + prediction.margin,
            "extrapolated": prediction.extrapolated,
        }
    return {name: _strict(value) for name, value in result.items()}


def as_report(
    study: Study, run: Run, prediction: Prediction | None = None, diagnosis: Diagnosis | None = None
) -> str:
    objective, verdict, theta = run.plan.objective, run.verdict, run.theta()
    problem, scaled, statistics = objective.problem, run.history.thetas[-1], study.statistics
    assert verdict and statistics
    terms = range(problem.size)
    thetas = [["Term", "θ", "Exact θ", "Scaled θ"]] + [
        [problem.design.names[j], *(number(one[j], 8) for one in (theta, objective.exact.theta, scaled))]
        for j in terms
    ]
    alpha = (
        f"   α = {number(run.plan.alpha)}{'' if run.plan.pace.constant else ', decaying'}"
        if run.plan.alpha
        else ""
    )
    sections = [
        f"{study.table.source.name}: {study.rows_text} ({study.table.how_read})\n"
        f"Target: {one_line(problem.target)}",
        "\n".join([_wrapped(verdict.text), *(f"  {fix.label}: {as_flags(fix)}" for fix in verdict.fixes)]),
        equation(problem.design.names, theta.tolist(), problem.design.intercept),
        _aligned([row if objective.is_scaled else row[:-1] for row in thetas]),
        f"Cost = {number(run.history.costs[-1], 8)}   Minimum = {number(objective.minimum, 8)}{alpha}",
        _aligned([COEFFICIENT_HEADINGS, *(coefficient_row(objective, statistics, j) for j in terms)]),
        _aligned(summary_rows(objective, statistics)),
        "\n".join(map(_wrapped, study.notes(run))),
    ]
    if prediction:
        rows = ([str(row + 1), *prediction_row(prediction, row)] for row in range(len(prediction.value)))
        sections.append(f"Predictions from the exact θ\n{_aligned([['Row', *PREDICTION_HEADINGS], *rows])}")
    if diagnosis:
        sections.append("\n".join(["Your numbers", *map(_wrapped, diagnosis.sentences)]))
    return "\n\n".join(filter(None, sections))


def _strict(value: Any) -> Any:
    """Plain Python values, with None for whatever JSON cannot hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _strict(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    cells = [list(map(one_line, row)) for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join("   ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in cells)

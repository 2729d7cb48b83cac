"""A finished run as JSON or as a readable report."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.descent.run import Run
from core.errors import Fix, Remark
from core.exports.tabulation import (
    coefficient_headings,
    coefficient_row,
    confusion_rows,
    fit_line,
    inverse_text,
    joint_test_rows,
    minimum_text,
    model_rows,
    prediction_headings,
    prediction_row,
    run_rows,
    summary_rows,
    theta_rows,
)
from core.lines import tally, tally_text
from core.prediction import Prediction, predict_with
from core.prediction.inverse import Inverse
from core.settings.arguments import as_flags
from core.study import Study
from core.support.messages import Text, Wording
from core.support.wording import equation, number, one_line
from core.teaching.checking.diagnosis import Diagnosis

_LONGEST_FIX = 240  # characters, past which nobody would type it


@dataclass(frozen=True)
class Answers:
    """What was asked for beside the fit."""

    prediction: Prediction | None = None
    inverse: tuple[float, Inverse] | None = None  # with the y that was given
    diagnosis: Diagnosis | None = None
    pinned: Sequence[tuple[Study, Run]] = ()
    names: Sequence[str] = ("",)  # of the pinned runs, and then of the run itself


def as_json(study: Study, run: Run, answers: Answers) -> dict[str, Any]:
    prediction, diagnosis, examination = answers.prediction, answers.diagnosis, study.examine()
    plan, objective, history, verdict = run.plan, run.plan.objective, run.history, run.verdict
    statistics = study.statistics
    assert verdict and statistics
    result = {
        "terms": objective.problem.design.names,
        "theta": run.theta(),
        "theta_scaled": history.thetas[-1],
        "cost": history.costs[-1],
        "iterations": history.last_iteration,
        "alpha": plan.alpha * plan.schedule.factor_at(max(history.last_iteration - 1, 0)) or None,
        "alpha_start": plan.alpha or None,
        "alpha_limit": objective.alpha_limit,
        "alpha_fastest": objective.fastest_alpha if objective.quadratic else None,
        "status": verdict.status,
        "steps_left": verdict.steps_left,
        "rows_read": study.table.rows,
        "rows_used": len(objective.problem.rows),
        "rows_held_out": len(objective.problem.held_rows),
        "lines": {fate.name.lower(): amount for fate, amount in tally(study.fates).items()},
        "holdout_cost": objective.holdout_costs(history.thetas[-1]) if objective.has_holdout else None,
        "how_read": study.table.how_read,
        "exact": {
            "theta": objective.exact.theta,
            "cost": objective.minimum if objective.has_minimum else None,
        }
        | statistics.figures
        | {"breusch_pagan_p": examination.influence.breusch_pagan_p},
        "ridge": objective.ridge,
        "lasso": objective.lasso,
        "delta": objective.options.delta,
        "classes": list(vars(classes).values()) if (classes := objective.problem.classes) else None,
        "category_tests": list(map(vars, statistics.category_tests)),
        "findings": list(examination.findings),
        "notes": [
            *examination.findings,
            *study.notes(run),
            *(prediction.notes if prediction else ()),
            verdict.text,
        ],
    }
    if statistics.test:
        result["test"] = vars(statistics.test)
    if study.validations:
        result["validation"] = vars(study.validations[0])
    if answers.inverse:
        result["inverse"] = vars(answers.inverse[1])
    if answers.pinned:
        result["pinned"] = [
            {
                "name": name,
                "terms": other.plan.objective.problem.design.names,
                "theta": other.theta(),
                "cost": other.history.costs[-1],
                "iterations": other.history.last_iteration,
                "status": other.verdict and other.verdict.status,
            }
            for (_, other), name in zip(answers.pinned, answers.names, strict=False)
        ]
    if diagnosis:
        result["check"] = list(diagnosis.matches)
        result["check_settings"] = dict(diagnosis.settings)
        result["check_intercept_last"] = diagnosis.intercept_last
        result["check_right"], result["check_certain"] = diagnosis.is_right, diagnosis.is_certain
        result["check_code"] = [{"faulty": faulty, "mended": mended} for faulty, mended in diagnosis.code]
        result["check_notes"] = list(diagnosis.sentences)
    if prediction:
        result["predictions"] = {
            "run": predict_with(objective, history.thetas[-1], prediction.rows),
            "exact": prediction.value,
            **dict(zip(("low", "high", "mean_low", "mean_high"), prediction.ends, strict=True)),
            "extrapolated": prediction.extrapolated,
        }
    return {name: _strict(value) for name, value in result.items()}


def as_report(study: Study, run: Run, answers: Answers) -> str:
    prediction, diagnosis = answers.prediction, answers.diagnosis
    objective, verdict, theta = run.plan.objective, run.verdict, run.theta()
    problem, statistics = objective.problem, study.statistics
    assert verdict and statistics
    terms = range(problem.parameter_count)
    alpha = (
        f"   α = {number(run.plan.alpha)}{'' if run.plan.schedule.constant else ', decaying'}"
        if study.settings.applies("alpha")
        else ""
    )
    sections = [
        f"{study.table.source.name}: {study.rows_text} ({study.table.how_read})\n"
        f"Lines: {tally_text(study.fates)}\n{fit_line(study)}",
        _with_fixes(Remark(verdict.text, verdict.fixes)),
        problem.left_side(one_line)
        + equation(
            problem.design.names,
            list(map(number, theta.tolist())),
            problem.design.intercept,
            in_sigmoid=bool(problem.classes),
        ),
        _aligned(theta_rows(run)),
        f"Cost = {number(run.history.costs[-1], 8)}   Minimum = {minimum_text(objective, 8)}{alpha}",
        _aligned(
            [coefficient_headings(objective), *(coefficient_row(objective, statistics, j) for j in terms)]
        ),
        f"Statistics of the exact fit\n{_aligned(summary_rows(study))}",
        _aligned(confusion_rows(study)),
        _aligned(joint_test_rows(statistics)),
        "\n".join(map(_with_fixes, study.examine().findings)),
        "\n".join(map(_with_fixes, study.remarks(run))),
    ]
    if answers.pinned:
        studies, runs = zip(*answers.pinned, strict=True)
        sections.append(f"Pinned runs\n{_aligned(run_rows(answers.names[:-1], runs))}")
        sections.append(_aligned(model_rows([*studies, study])))
    if answers.inverse:
        sections.append(inverse_text(objective, *answers.inverse))
    if prediction:
        own = predict_with(objective, run.history.thetas[-1], prediction.rows)
        rows = ([str(row + 1), *prediction_row(prediction, row, value)] for row, value in enumerate(own))
        sections.append(f"Predictions\n{_aligned([['Row', *prediction_headings()], *rows])}")
        sections.append("\n".join(map(_with_fixes, prediction.notes)))
    if diagnosis:
        lines = ["Your numbers", *map(_wrapped, diagnosis.sentences)]
        lines += [f"  - {faulty}\n  + {mended}" for faulty, mended in diagnosis.code]
        if diagnosis.settings:
            fix = Fix("Use those settings", dict(diagnosis.settings))
            lines.append(f"  {fix.label}: {as_flags(fix)}")
        sections.append("\n".join(lines))
    return "\n\n".join(filter(None, sections))


def _strict(value: Any) -> Any:
    """Plain Python values, with None for whatever JSON cannot hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Wording):
        return str(value)
    if isinstance(value, dict):
        return {name: _strict(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _wrapped(text: Text) -> str:
    return textwrap.fill(str(text), 100)


def _with_fixes(note: Text) -> str:
    fixes = note.fixes if isinstance(note, Remark) else ()
    options = (f"  {fix.label}: {as_flags(fix)}" for fix in fixes)
    return "\n".join([_wrapped(note), *(line for line in options if len(line) <= _LONGEST_FIX)])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    cells = [list(map(one_line, row)) for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join("   ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in cells)

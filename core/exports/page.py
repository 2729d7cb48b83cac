"""The report: one HTML page that needs no other file."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from core.descent.run import Run
from core.exports.equation import as_plain_text
from core.exports.tabulation import (
    coefficient_headings,
    coefficient_row,
    confusion_rows,
    fit_line,
    joint_test_rows,
    model_rows,
    run_rows,
    summary_rows,
    theta_rows,
)
from core.project.lesson import Lesson
from core.settings import GROUP_OF, OPTIONS, Settings
from core.study import Study
from core.support.language import tr
from core.support.wording import number, vector
from core.teaching.comparison import study_names
from core.teaching.lesson_text import answer_text, as_html, outcome_text, score_text, worded

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2633; }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h1, p, li, td { overflow-wrap: anywhere }
h2 { margin-top: 2rem; border-bottom: 1px solid #d5dbe4; font-size: 1.15rem }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: .8rem 0;
  font-variant-numeric: tabular-nums }
th, td { padding: .2rem .8rem; text-align: right; border-bottom: 1px solid #eef1f5 }
th { color: #5d6b7d; background: #f6f8fb; font-weight: 500 } tr > :first-child { text-align: left }
.verdict { padding: .7rem 1rem; border-left: 4px solid #a86400; background: #fdf3df }
.converged { border-color: #00785a; background: #e5f5ef }
.diverged { border-color: #b3261e; background: #fdeceb }
.equation { font-family: ui-monospace, monospace } .muted { color: #5d6b7d }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 1rem }
.plots img { width: 100%; border: 1px solid #d5dbe4; border-radius: 6px; break-inside: avoid }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_page(
    study: Study,
    run: Run,
    pinned: Sequence[tuple[Study, Run]],
    plots: Sequence[tuple[str, bytes]],
    language: str,
    lesson: Lesson | None = None,
) -> str:
    """The report, as one HTML page. Each plot is a title and an SVG image."""
    objective, statistics, verdict = run.plan.objective, study.statistics, run.verdict
    assert statistics and verdict
    problem, title = objective.problem, escape(study.table.source.name)
    coefficients = (coefficient_row(objective, statistics, j) for j in range(problem.parameter_count))
    studies = [*(other for other, _ in pinned), study]
    *others, own = study_names(studies)
    images = "".join(
        f'<img alt="{escape(name)}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'
        for name, svg in plots
    )
    sections = {worded(lesson, lesson.title): _lesson(lesson)} if lesson else {}
    sections |= {
        tr("Result"): _paragraph(as_plain_text(run), "equation")
        + _table(theta_rows(run))
        + _table(run_rows([own, *others], [run, *(other for _, other in pinned)]))
        + _table(model_rows(studies)),
        tr("Plots"): f'<div class="plots">{images}</div>',
        tr("The exact fit"): _paragraph(fit_line(study), "muted")
        + "".join(_paragraph(str(finding), "verdict") for finding in study.examine().findings)
        + _table([coefficient_headings(objective), *coefficients])
        + _table(zip(*summary_rows(study), strict=True))
        + _table(confusion_rows(study))
        + _table(joint_test_rows(statistics)),
        tr("Data"): _paragraph(tr("{} ({})", study.rows_text, study.table.how_read))
        + _table(_data_rows(study))
        + "".join(_paragraph(note, "muted") for note in study.notes(run)),
        tr("Settings"): _table(_setting_rows(study.settings, run)),
    }
    return "\n".join([
        f'<!DOCTYPE html>\n<html lang="{escape(language)}">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>",
        _paragraph(tr("A regression of {}, made with Thetascope.", problem.target), "muted"),
        _paragraph(verdict.text, f"verdict {verdict.status}"),
        *(f"<h2>{escape(heading)}</h2>\n{body}" for heading, body in sections.items()),
        "</body>\n</html>\n",
    ])  # fmt: skip


def _lesson(lesson: Lesson) -> str:
    """Its steps, with the learner's answers."""
    items = []
    for step in lesson.steps:
        parts = [f"<b>{as_html(worded(lesson, step.title))}</b> {as_html(worded(lesson, step.text))}"]
        if step.question:
            given = tr("Your answer: {}", answer_text(lesson, step)) if step.answer else tr("Not answered.")
            parts.append(as_html(worded(lesson, step.question.prompt)))
            parts.append(f"<i>{as_html(given)}</i> <b>{as_html(outcome_text(lesson, step))}</b>")
        items.append(f"<li><p>{'<br>'.join(parts)}</p></li>")
    return _paragraph(score_text(lesson)) + f"<ol>{''.join(items)}</ol>"


def _data_rows(study: Study) -> list[list[str]]:
    """A summary of the model's own columns, so that a report gives away no others."""
    assert study.problem
    factor, names = (
        study.problem.factor,
        [*(term.name for term in study.problem.design.terms), study.problem.target],
    )
    figures = factor.mean, factor.deviation, factor.low, factor.high
    return [[tr("Column"), tr("Mean"), tr("SD (n)"), tr("Lowest"), tr("Highest")]] + [
        [str(name), *(number(figure[j]) for figure in figures)] for j, name in enumerate(names, start=1)
    ]


def _setting_rows(settings: Settings, run: Run) -> list[list[str]]:
    rows = [[tr("Setting"), tr("Value")]]
    for name, option in OPTIONS.items():
        value = settings.get(name)
        is_stated = name in ("target", "features") or (
            GROUP_OF[name] in ("reading", "model", "inference") and value == Settings().get(name)
        )
        if is_stated or not settings.applies(name):
            continue
        if name == "alpha" and value is None:
            text = tr("{} (automatic)", number(run.plan.alpha))
        elif name in ("delta", "ridge", "lasso") and value in (None, "auto"):
            text = tr("{} (automatic)", number(getattr(run.plan.objective, name)))
        elif name == "start" and value is None and run.plan.start.any():
            text = tr("{} (automatic)", vector(run.plan.start))
        elif name == "cost" and not run.plan.objective.loss.is_quadratic:
            text = tr("Mean") if value == "mean" else tr("Sum")
        elif isinstance(value, bool):
            text = tr("yes") if value else tr("no")
        else:
            text = tr(option.automatic) if value is None else str(option.shown(value))
        rows.append([tr(option.label), text])
    return rows


def _paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def _table(rows: Iterable[Sequence[str]]) -> str:
    lines = [
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for index, row in enumerate(rows)
        for tag in ["td" if index else "th"]
    ]
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>" if lines else ""

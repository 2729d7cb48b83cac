"""One step, or the normal equation, typeset with its own numbers. The result is a small subset of HTML."""

import html
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.language import tr
from core.plan import Plan
from core.run import Run
from core.wording import count, number

_MOST_PARAMETERS = 6
_MOST_ROWS = 6
_OF_ROW = "<sup>(i)</sup>"


@dataclass(frozen=True)
class Notation:
    weights: bool = False  # w and b in place of θ

    @property
    def vector(self) -> str:
        return "w" if self.weights else "θ"

    @property
    def model(self) -> str:
        return "f" if self.weights else "h"

    def parameter(self, j: int, intercept: bool) -> str:
        index = j + (not intercept)
        return "<i>b</i>" if self.weights and not index else f"<i>{self.vector}</i><sub>{index}</sub>"


def explain(run: Run, index: int, notation: Notation, lines: Ints) -> str:
    """The step that led to a row of the history. `lines` gives the file's line for each row of the table."""
    plan, history = run.plan, run.history
    if plan.solver.method == "normal":
        return _normal_equation(plan, notation)
    iteration = int(history.iterations[index])
    parts = [_formula(line) for line in _rule(plan, notation)]
    if plan.solver.rule == "rmsprop":
        renewal = (1 - plan.rule.memory) / (1 + plan.pace.decay * max(iteration - 1, 0))
        parts.append(_remark(tr("In this step, r = {}.", number(renewal, 3))))
    if plan.rule.adaptive:
        parts.append(
            _remark(
                tr("ε is tiny, and guards the division.")
                + tr(" t is the iteration.") * (plan.solver.rule == "adam")
            )
        )
    if not index:
        parts.append(_remark(tr("Press Step to see the first step with its numbers.")))
    elif history.iterations[index - 1] != iteration - 1:
        parts.append(_remark(tr("The history is thinned here, and the θ before this step was not kept.")))
    else:
        parts += _step(run, index, notation, lines)
    return "".join(parts)


def _rule(plan: Plan, notation: Notation) -> list[str]:
    theta, batches, options = f"<i>{notation.vector}<sub>j</sub></i>", plan.batches, plan.objective.options
    error = f"(<i>{notation.model}</i>(<i>x</i>{_OF_ROW}) − <i>y</i>{_OF_ROW})"
    size = "B" if batches else "m"
    over_rows = (
        ""
        if batches and batches.size == 1
        else f"(1/<i>{size}</i>) " * (options.cost == "mean") + "Σ<sub><i>i</i></sub> "
    )
    penalty = ""
    if options.ridge:
        share = "λ/<i>m</i>" if options.cost == "mean" else f"λ{'<i>B</i>/<i>m</i>' if batches else ''}"
        penalty = f" + ({share}) {theta}" + tr(" for <i>j</i> ≥ 1") * plan.objective.problem.design.intercept
    direction = "d" if plan.rule.equations else "g"
    equations = [
        f"<i>g<sub>j</sub></i> = {over_rows}{error} <i>x<sub>j</sub></i>{_OF_ROW}{penalty}",
        *map(html.escape, plan.rule.equations),
    ]
    equations.append(f"{theta} := {theta} − α <i>{direction}<sub>j</sub></i>")
    if notation.weights and plan.objective.problem.design.intercept:
        equations[-1] += f", &nbsp;<i>b</i> := <i>b</i> − α <i>{direction}<sub>b</sub></i>"
    return equations


def _step(run: Run, index: int, notation: Notation, lines: Ints) -> list[str]:
    plan, problem = run.plan, run.plan.objective.problem
    iteration, (before, after) = int(run.history.iterations[index]), run.history.thetas[index - 1 : index + 1]
    alpha = plan.alpha * plan.pace.share(iteration - 1)
    if batches := plan.batches:
        rows = run.rows_of(iteration)
        x, y = batches.packed.values[rows, :-1], batches.packed.values[rows, -1]
        gradient = ((x @ before - y) @ x + len(rows) * batches.shrinkage * before) / (
            len(rows) if batches.averaged else 1
        )
        places = problem.rows.index[rows[:_MOST_ROWS]]
        named = ", ".join(map(str, lines[places])) + ", …" * (len(rows) > _MOST_ROWS)
        used = tr("lines {}", named) if len(rows) > 1 else tr("line {}", named)
        if len(rows) == 1:
            guess = float(x[0] @ before)
            error = f"{number(guess, 4)} − {_signed(y[0])} = {number(guess - y[0], 4)}"
            used += tr(", where {}", f"<i>{notation.model}</i> − <i>y</i> = {error}")
    else:
        gradient, used = plan.objective.gradient(before), tr("all {}", count(len(problem.rows), "row"))
    table = []
    for j in range(min(problem.size, _MOST_PARAMETERS)):
        direction = (before[j] - after[j]) / alpha if plan.rule.equations and alpha else gradient[j]
        name = notation.parameter(j, problem.design.intercept)
        cells = [
            name,
            ":=",
            number(before[j], 4),
            "−",
            f"{number(alpha, 4)} × {_signed(direction)}",
            "=",
            f"<b>{number(after[j], 4)}</b>",
        ]
        table.append(cells + [f"(<i>g</i> = {number(gradient[j], 3)})"] * bool(plan.rule.equations))
    units = tr(" in scaled units") * plan.objective.is_scaled
    more = tr(", and {:,} more likewise", problem.size - len(table)) if problem.size > len(table) else ""
    old, new = (number(value, 6) for value in run.history.costs[index - 1 : index + 1])
    return [
        _remark(tr("Iteration {:,}{}, on {}:", iteration, units, used)),
        _table(table),
        _remark(tr("The cost goes from {} to {}{}.", old, new, more)),
    ]


def _normal_equation(plan: Plan, notation: Notation) -> str:
    objective, v = plan.objective, f"<i>{notation.vector}</i>"
    x, y, t = "<i>X</i>", "<i>y</i>", "<sup>T</sup>"
    gram = f"{x}{t}{x}" + " + λ<i>P</i>" * bool(objective.options.ridge)
    shown = min(objective.problem.size, _MOST_PARAMETERS - 2)
    is_cut = shown < objective.problem.size
    products = objective.system[:, :shown].T @ objective.system / objective.weight
    lengths = np.linalg.norm(objective.system, axis=0) / np.sqrt(objective.weight)
    products[np.abs(products) < 1e-12 * np.outer(lengths[:shown], lengths)] = 0  # only rounding
    a, b, c = "<i>A</i>", "<i>B</i>", "<i>C</i>"
    cut = tr(" Only the first {} of {:,} rows and columns are shown.", shown, objective.problem.size) * is_cut
    cut += tr(" <i>P</i> is the identity, with 0 for any intercept.") * bool(objective.options.ridge)
    solved = f"({gram})" if objective.options.ridge else gram
    names = ", ".join(notation.parameter(j, objective.problem.design.intercept) for j in range(shown))
    return "".join([
        _formula(f"{solved} {v} = {x}{t}{y}"),
        _table([[_matrix(products[:, :shown]), "…" * is_cut, v, "=", _matrix(products[:, -1:])]]),
        _formula(f"({names}) = ({', '.join(number(value) for value in objective.minimiser[:shown])})"),
        _remark(tr("In scaled units.") * objective.is_scaled + cut),
        _remark(tr("Where it comes from: a number equals its own trace, so")),
        _formula(f"2<i>J</i> ∝ tr ({x}{v} − {y}){t}({x}{v} − {y})"),
        _formula(f"= tr {v}{t}{x}{t}{x}{v} − 2 tr {y}{t}{x}{v} + {y}{t}{y}"),
        _remark(tr("Three identities give the gradient of each part:")),
        _formula(f"tr {a}{b} = tr {b}{a}, &nbsp; ∇<sub>{a}</sub> tr {a}{b} = {b}{t}"),
        _formula(f"∇<sub>{a}</sub> tr {a}{b}{a}{t}{c} = {c}{a}{b} + {c}{t}{a}{b}{t}"),
        _remark(tr("The last, with {}, {} and {}, gives {}. The second gives {}.",
                   f"{a} = {v}{t}", f"{b} = {x}{t}{x}", f"{c} = <i>I</i>", f"2{x}{t}{x}{v}", f"−2{x}{t}{y}")
                + tr(" Ridge adds {}.", f"2λ<i>P</i>{v}") * bool(objective.options.ridge)),
        _formula(f"∇<i>J</i> ∝ {solved} {v} − {x}{t}{y} = 0"),
    ])  # fmt: skip


def _signed(value: float) -> str:
    text = number(value, 4)
    return f"({text})" if value < 0 else text


def _formula(text: str) -> str:
    return f'<p class="formula">{text}</p>'


def _remark(text: str) -> str:
    return f'<p class="remark">{text.strip()}</p>'


def _table(rows: list[list[str]], kind: str = "figures") -> str:
    body = "".join(
        "<tr>" + "".join(f'<td align="right" valign="middle" nowrap>{cell}</td>' for cell in row) + "</tr>"
        for row in rows
    )
    return f'<table class="{kind}" cellspacing="0" cellpadding="2">{body}</table>'


def _matrix(values: Floats) -> str:
    return _table([[f"&nbsp;{number(value, 4)}" for value in row] for row in values], "matrix")

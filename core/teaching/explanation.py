"""One step, or the normal equation, typeset with its own numbers. The result is a small subset of HTML."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

import numpy as np

from core.descent.plan import Plan
from core.descent.run import Run
from core.losses import sigmoid
from core.objective import Objective
from core.rules import proximal
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import count, number, sentences

_MOST_PARAMETERS = 6
_MOST_ROWS = 6
_OF_ROW = "<sup>(i)</sup>"
_DIGITS = 4  # the fewest that are shown
_SURE_DIGITS = 15  # of a float64
_SURE_COST_DIGITS = 14  # a sum of squares has gathered more rounding


@dataclass(frozen=True)
class Symbols:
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


def cost_formula(objective: Objective) -> str:
    """J as one line of plain text."""
    share, loss = "m" if objective.options.cost == "mean" else "", objective.loss
    errors = f"Σ {'ω ' if objective.problem.rows.weights is not None else ''}{loss.value_text}"
    half = "" if loss.is_quadratic else "½"
    penalties = [f"{half}λ Σ θj²" if objective.ridge else "", f"{half}λ₁ Σ |θj|" if objective.lasso else ""]
    total = f"[{' + '.join(filter(None, [errors, *penalties]))}]" if objective.is_penalised else errors
    factor = f"(1/2{share}) " if loss.is_quadratic else f"(1/{share}) " if share else ""
    return notated(f"J = {factor}{total}")


def explain(run: Run, index: int, notation: Symbols, lines: Ints) -> str:
    """The step that led to a row of the history. `lines` gives the file's line for each row of the table."""
    plan, history = run.plan, run.history
    if plan.solver.method == "normal":
        return _normal_equation(plan, notation)
    iteration, is_newton = int(history.iterations[index]), plan.solver.method == "newton"
    parts = [_formula(line) for line in _rule(plan, notation)]
    parts += _on_the_loss(plan, notation)
    if is_newton:
        parts.append(
            _remark(
                tr(
                    "<i>H</i> holds the second derivatives of <i>J</i>, so the step goes to the bottom of "
                    "the bowl that fits <i>J</i> here."
                )
            )
        )
    if is_newton and 0 < iteration <= len(run.dampings) and run.dampings[iteration - 1]:
        parts.append(_remark(tr("A full step would not lower the cost here, so <i>H</i> is made steeper.")))
    parts += _on_weights(plan)
    if plan.solver.rule == "rmsprop":
        renewal = (1 - plan.rule.beta2) / (1 + plan.schedule.decay * max(iteration - 1, 0))
        parts.append(_remark(tr("In this step, r = {}.", number(renewal, 3))))
    if plan.rule.adaptive:
        counter = tr("t is the iteration.") if plan.solver.rule == "adam" else ""
        guard = (
            tr(
                "ε = {} is large here, so that a few wild rows cannot mislead the steps.",
                number(plan.epsilon),
            )
            if plan.schedule.epsilon
            else tr("ε is tiny, and guards the division.")
        )
        parts.append(_remark(guard, counter))
    if not index:
        parts.append(_remark(tr("Press Step to see the first step with its numbers.")))
    elif history.iterations[index - 1] != iteration - 1:
        parts.append(_remark(tr("The history is thinned here, and the θ before this step was not kept.")))
    else:
        parts += _step(run, index, notation, lines)
    return "".join(parts)


def _on_the_loss(plan: Plan, notation: Symbols) -> list[str]:
    objective, h, remarks = plan.objective, f"<i>{notation.model}</i>", []
    if objective.loss.classifies:
        remarks.append(f"{h} = 1/(1 + <i>e</i><sup>−<i>{notation.vector}</i>·<i>x</i></sup>).")
    if "<i>r</i>" in objective.loss.derivative_text:
        remarks.append(f"<i>r</i> = {h} − <i>y</i>.")
    if objective.delta:
        remarks.append(f"δ = {number(objective.delta)}.")
    if objective.lasso:
        remarks.append(tr("The lasso pulls each slope towards 0, but a step stops there."))
    return [_remark(*remarks)] if remarks else []


def _on_weights(plan: Plan) -> list[str]:
    if plan.objective.problem.rows.weights is None:
        return []
    if plan.solver.method == "normal":
        return [
            _remark(tr("Each row of <i>X</i> and <i>y</i> is first multiplied by the root of its weight."))
        ]
    return [_remark(tr("<i>ω</i> is the row's weight, over the mean of the weights."))]


def _rule(plan: Plan, notation: Symbols) -> list[str]:
    theta, batches, options = f"<i>{notation.vector}<sub>j</sub></i>", plan.batches, plan.objective.options
    error = plan.objective.loss.derivative_text.format(
        h=f"<i>{notation.model}</i>(<i>x</i>{_OF_ROW})", y=f"<i>y</i>{_OF_ROW}"
    )
    if plan.objective.problem.rows.weights is not None:
        error = f"<i>ω</i>{_OF_ROW} {error}"
    size = "B" if batches else "m"
    if batches and batches.size == 1:
        over_rows = ""
    elif options.cost == "mean":
        over_rows = f"(1/<i>{size}</i>) Σ<sub><i>i</i></sub> "
    else:
        over_rows = "Σ<sub><i>i</i></sub> "
    gradient = f"<i>g<sub>j</sub></i> = {over_rows}{error} <i>x<sub>j</sub></i>{_OF_ROW}"
    if options.ridge:
        share = "λ/<i>m</i>" if options.cost == "mean" else f"λ{'<i>B</i>/<i>m</i>' if batches else ''}"
        penalty = f"({share}) {theta}"
        gradient = (
            tr("{} + {} for <i>j</i> ≥ 1", gradient, penalty)
            if plan.objective.problem.design.intercept
            else f"{gradient} + {penalty}"
        )
    if plan.solver.method == "newton":
        return [
            gradient,
            f"<i>{notation.vector}</i> := <i>{notation.vector}</i> − <i>H</i><sup>−1</sup> <i>g</i>",
        ]
    direction = "g" if plan.rule.is_plain else "d"
    equations = [gradient, *map(html.escape, plan.rule.equations)]
    if options.lasso:
        pull = "λ₁/2<i>m</i>" if options.cost == "mean" else f"λ₁{'<i>B</i>/2<i>m</i>' if batches else '/2'}"
        equations.insert(1, f"<i>g<sub>j</sub></i> := clip({theta}/α, <i>g<sub>j</sub></i> ± {pull})")
    equations.append(f"{theta} := {theta} − α <i>{direction}<sub>j</sub></i>")
    if notation.weights and plan.objective.problem.design.intercept:
        equations[-1] += f", &nbsp;<i>b</i> := <i>b</i> − α <i>{direction}<sub>b</sub></i>"
    return equations


def _step(run: Run, index: int, notation: Symbols, lines: Ints) -> list[str]:
    plan, objective, problem = run.plan, run.plan.objective, run.plan.objective.problem
    iteration, (before, after) = int(run.history.iterations[index]), run.history.thetas[index - 1 : index + 1]
    alpha = plan.alpha * plan.schedule.factor_at(iteration - 1)
    if batches := plan.batches:
        rows = run.rows_of(iteration)
        x, y, w = batches.packed.x[rows], batches.packed.y[rows], batches.packed.weights[rows]
        with np.errstate(over="ignore", invalid="ignore"):
            errors = w * objective.loss.derivative(x @ before, y, objective.delta)
        mean = 1 / len(rows) if batches.averaged else 1
        gradient = mean * (errors @ x + len(rows) * batches.shrinkage * before)
        share = mean * len(rows) / len(problem.rows)
        named = [str(line) for line in lines[problem.rows.index[rows[:_MOST_ROWS]]]]
        if len(rows) == 1:
            h = sigmoid(x[0] @ before) if problem.classes else x[0] @ before
            error = f"<i>{notation.model}</i> − <i>y</i> = {_error(float(h), float(y[0]))}"
            heading = tr("Iteration {:,}, on line {}, where {}:", iteration, named[0], error)
        else:
            shown = [*named, "…"] if len(rows) > _MOST_ROWS else named
            heading = tr("Iteration {:,}, on lines {}:", iteration, ", ".join(shown))
    else:
        gradient, share = objective.gradient(before), objective.weight
        heading = tr("Iteration {:,}, on all {}:", iteration, count(len(problem.rows), "row"))
    if objective.lasso:
        with np.errstate(all="ignore"):
            gradient = proximal(gradient, before, plan.proximal_step or alpha, share * objective.penalty.pull)
    is_plain, table = plan.rule.is_plain and plan.solver.method != "newton", []
    for j in range(min(problem.parameter_count, _MOST_PARAMETERS)):
        name = notation.parameter(j, problem.design.intercept)
        cells = [name, ":=", *_update(is_plain, before[j], alpha, gradient[j], after[j])]
        if not is_plain:
            cells.append(f"(<i>g</i> = {number(gradient[j], 3)})")
        table.append(cells)
    remarks = []
    if any("≈" in cells for cells in table):
        remarks.append(tr("≈ marks a step that is below rounding: a computer keeps only about 15 digits."))
    if hidden := problem.parameter_count - len(table):
        remarks.append(tr("The same is done for {:,} more.", hidden))
    units = tr("These numbers are in scaled units.") if plan.objective.is_scaled else ""
    return [
        _remark(units, heading),
        _table(table),
        _remark(*remarks, _cost_change(*run.history.costs[index - 1 : index + 1])),
    ]


def _update(is_plain: bool, before: float, alpha: float, gradient: float, after: float) -> list[str]:
    """The cells of `before − α × direction = after`."""
    taken = (before - after) / alpha if alpha else gradient
    # Near the minimum the gradient is mostly rounding, which the run may have made differently.
    directions = [gradient, taken] if is_plain else [taken]
    texts = None
    if before != after or not gradient:
        texts = next(filter(None, (_subtraction(before, [alpha, one], after) for one in directions)), None)
    rough = [number(value, _DIGITS) for value in (before, alpha, directions[0], after)]
    old, rate, direction, new = texts or rough
    return [old, "−", f"{rate} × {_signed(direction)}", "=" if texts else "≈", f"<b>{new}</b>"]


def _error(guess: float, y: float) -> str:
    texts = _subtraction(guess, [y], guess - y)
    first, second, result = texts or [number(value, _DIGITS) for value in (guess, y, guess - y)]
    return f"{first} − {_signed(second)} {'=' if texts else '≈'} {result}"


def _cost_change(old: float, new: float) -> str:
    for digits in range(6, _SURE_COST_DIGITS + 1):
        # Two costs that are all but equal can still round apart, so the change must fill the last digit.
        if abs(new - old) >= 10.0 ** (_place(max(old, new)) + 1 - digits):
            return tr("The cost goes from {} to {}.", number(old, digits), number(new, digits))
    return tr("The cost stays at {}: any change is below rounding.", number(new, 6))


def _subtraction(first: float, factors: Sequence[float], result: float) -> list[str] | None:
    """`first`, the factors whose product is taken from it, and the result, as text that is true as written.

    None if the product is lost in the rounding of `first`.
    """
    taken = math.prod(map(float, factors))
    if not all(map(math.isfinite, (first, taken, result))):
        return None
    # Places are powers of ten. The last one shows the result's usual digits and two of the change.
    finest = _place(max(abs(first), abs(taken))) + 1 - _SURE_DIGITS
    if taken and _place(taken) < finest:
        return None
    coarsest = min(_place(result or first) + 1 - _DIGITS, _place(taken or first) - 1)
    # Rounded operands can miss the rounded result, so they may need a digit or two to spare.
    for last, spare in product(range(max(coarsest, finest), finest - 1, -1), range(3)):
        digits = _place(result) + 1 - last
        texts = [
            number(first, max(_place(first) + 1 - last + spare, _DIGITS)),
            *(number(one, max(_place(taken) + 1 - last + spare, _DIGITS)) for one in factors),
            number(result, digits) if digits > 0 else "0",
        ]
        minuend, *parts, answer = (Decimal(text.replace("−", "-")) for text in texts)
        unit = Decimal(10) ** min(last, int(answer.as_tuple().exponent))
        if abs(minuend - math.prod(parts) - answer) < unit / 2:
            return texts
    return None


def _place(value: float) -> int:
    """The power of ten of the first digit."""
    return Decimal(repr(float(value))).adjusted() if value else 0


def _normal_equation(plan: Plan, notation: Symbols) -> str:
    objective, v = plan.objective, f"<i>{notation.vector}</i>"
    x, y, t = "<i>X</i>", "<i>y</i>", "<sup>T</sup>"
    ridge = objective.options.ridge
    gram = f"{x}{t}{x} + λ<i>P</i>" if ridge else f"{x}{t}{x}"
    shown = min(objective.problem.parameter_count, _MOST_PARAMETERS - 2)
    is_cut = shown < objective.problem.parameter_count
    products = objective.bound.system[:, :shown].T @ objective.bound.system / objective.weight
    lengths = np.linalg.norm(objective.bound.system, axis=0) / np.sqrt(objective.weight)
    products[np.abs(products) < 1e-12 * np.outer(lengths[:shown], lengths)] = 0  # only rounding
    a, b, c = "<i>A</i>", "<i>B</i>", "<i>C</i>"
    remarks = []
    if objective.is_scaled:
        remarks.append(tr("These numbers are in scaled units."))
    if is_cut:
        remarks.append(
            tr(
                "Only the first {} of {:,} rows and columns are shown.",
                shown,
                objective.problem.parameter_count,
            )
        )
    if ridge:
        remarks.append(tr("<i>P</i> is the identity, with 0 for any intercept."))
    solved = f"({gram})" if ridge else gram
    names = ", ".join(notation.parameter(j, objective.problem.design.intercept) for j in range(shown))
    return "".join([
        _formula(f"{solved} {v} = {x}{t}{y}"),
        _table([[_matrix(products[:, :shown]), "…" if is_cut else "", v, "=", _matrix(products[:, -1:])]]),
        _formula(f"({names}) = ({', '.join(number(value) for value in objective.minimiser[:shown])})"),
        _remark(*remarks),
        *_on_weights(plan),
        _remark(tr("Where it comes from: a number equals its own trace, so")),
        _formula(f"2<i>J</i> ∝ tr ({x}{v} − {y}){t}({x}{v} − {y})"),
        _formula(f"= tr {v}{t}{x}{t}{x}{v} − 2 tr {y}{t}{x}{v} + {y}{t}{y}"),
        _remark(tr("Three identities give the gradient of each part:")),
        _formula(f"tr {a}{b} = tr {b}{a}, &nbsp; ∇<sub>{a}</sub> tr {a}{b} = {b}{t}"),
        _formula(f"∇<sub>{a}</sub> tr {a}{b}{a}{t}{c} = {c}{a}{b} + {c}{t}{a}{b}{t}"),
        _remark(tr("The last, with {}, {} and {}, gives {}. The second gives {}.",
                   f"{a} = {v}{t}", f"{b} = {x}{t}{x}", f"{c} = <i>I</i>", f"2{x}{t}{x}{v}", f"−2{x}{t}{y}"),
                tr("Ridge adds {}.", f"2λ<i>P</i>{v}") if ridge else ""),
        _formula(f"∇<i>J</i> ∝ {solved} {v} − {x}{t}{y} = 0"),
    ])  # fmt: skip


def _signed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def _formula(text: str) -> str:
    return f'<p class="formula">{text}</p>'


def _remark(*parts: str) -> str:
    return f'<p class="remark">{sentences(parts)}</p>'


def _table(rows: list[list[str]], kind: str = "figures") -> str:
    body = "".join(
        "<tr>" + "".join(f'<td align="right" valign="middle" nowrap>{cell}</td>' for cell in row) + "</tr>"
        for row in rows
    )
    return f'<table class="{kind}" cellspacing="0" cellpadding="2">{body}</table>'


def _matrix(values: Floats) -> str:
    return _table([[f"&nbsp;{number(value, 4)}" for value in row] for row in values], "matrix")

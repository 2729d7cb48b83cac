"""A NumPy script in textbook form that repeats a run."""

import hashlib
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from core.descent.plan import Plan
from core.descent.run import Run
from core.descent.schedule import alpha_factor
from core.exports.quoting import expression, names_in, statements
from core.model.design import Design
from core.objective import Objective
from core.rules import proximal
from core.source import Source
from core.support.checksum import Checksum
from core.support.memory import require
from core.support.notation import uses_weights
from core.support.progress import Progress
from core.table import UNITS
from core.writing import Form, sealed, write_file

_MOST_INLINE_VALUES = 200_000
_WELL_CONDITIONED = 1e6  # XᵀX, which then keeps ten digits
_SPREADS = {
    "standard": "X.std(axis=0, ddof=1)",
    "standard-n": "X.std(axis=0)",
    "range": "np.ptp(X, axis=0)",
    "min-max": "np.ptp(X, axis=0)",
}
_SQUARES = "weights @ (X - weights @ X / m) ** 2"
_WEIGHTED_SPREADS = _SPREADS | {
    "standard": f"np.sqrt({_SQUARES} / (m - 1))",
    "standard-n": f"np.sqrt({_SQUARES} / m)",
}


def write_script(run: Run, path: Path, sources: Sequence[Source]) -> None:
    """Writes a script that repeats the run.

    The rows are in it or, if there are many, in a file beside it.
    """
    rows, buffer = run.plan.objective.problem.rows, io.BytesIO()
    require(50 * len(rows) * (len(rows.inputs) + 1))
    columns = [*rows.inputs, rows.y] if rows.weights is None else [*rows.inputs, rows.weights, rows.y]
    frame = pl.DataFrame({str(j): values for j, values in enumerate(columns)})
    frame.write_csv(buffer, include_header=False)
    if frame.height * frame.width <= _MOST_INLINE_VALUES:
        imports, table = "", f'ROWS = """\\\n{buffer.getvalue().decode()}"""\n\n'
        origin = "ROWS.splitlines()"
    else:
        # Named after its contents, so that it never replaces a file that holds something else.
        name = f"{path.stem}-rows-{hashlib.sha256(buffer.getbuffer()).hexdigest()[:8]}.csv"
        beside = path.with_name(name)
        if not Checksum.of([buffer.getvalue()]).matches(beside, Progress()):
            write_file(beside, buffer.getvalue(), Form.SCRIPT, sources)
        imports, table = "from pathlib import Path\n\n", ""
        origin = f"Path(__file__).with_name({name!r})"
    body = textwrap.indent("\n".join(_fit(run)), "    ")
    result = "theta"
    if uses_weights():
        body = re.sub(r"\btheta\b", "w", body)
        result = "w, with b as w[0]," if run.plan.objective.problem.design.intercept else "w"
    text = (
        f'"""Repeats a Thetascope run, and prints its {result} in the units of the data."""\n\n'
        f"{imports}import numpy as np\n\n\ndef fit(data):\n{body}\n\n\n"
        f"{_legend(run.plan.objective)}\n{table}"
        f'print(fit(np.loadtxt({origin}, delimiter=",", ndmin=2)).tolist())\n'
    )
    write_file(path, sealed(text.encode()), Form.SCRIPT, sources)


def _legend(objective: Objective) -> str:
    """Names appear only here, and only as string literals."""
    problem = objective.problem
    lines = ["# The rows that were fitted, tidied into numbers, with the target last.", "COLUMNS = ["]
    for feature in problem.design.features:
        if feature.levels:
            lines.append(f"    ({feature.name!r}, {list(feature.levels)!r}),  # as an index into this list")
        else:
            lines.append(
                f"    {feature.name!r}," + (f"  # in {UNITS[feature.kind]}" if feature.kind in UNITS else "")
            )
    if problem.rows.weights is not None:
        lines.append("    'weight',  # over the mean of the weights")
    return "\n".join([*lines, f"    {str(problem.target)!r},", "]"])


def _fit(run: Run) -> Iterator[str]:
    plan, objective = run.plan, run.plan.objective
    design, is_normal = objective.problem.design, plan.solver.method == "normal"
    curvatures = objective.curvatures
    delicate = len(curvatures) < len(plan.start) or curvatures[0] > _WELL_CONDITIONED * curvatures[-1]
    yield from _terms(design, _is_weighted(objective))
    yield "m = len(y)\n"
    if is_normal and delicate:
        yield from _least_squares(objective)
        return
    scaled = objective.is_scaled
    if scaled:
        yield from _scaling(objective, objective.options.scale)
    if design.intercept:
        yield "X = np.column_stack([np.ones(m), X])"
    if objective.options.ridge:
        yield f"ridge = np.full(X.shape[1], {float(objective.options.ridge)!r})"
        if design.intercept:
            yield "ridge[0] = 0  # the intercept is not penalised"
    if objective.lasso:
        yield f"pull = np.full(X.shape[1], {objective.lasso / 2!r})  # half of the lasso's λ"
        if design.intercept:
            yield "pull[0] = 0"
    if objective.delta:
        yield f"delta = {objective.delta!r}"
    if scaled or design.intercept or objective.options.ridge:
        yield ""
    if is_normal:
        yield "# The normal equation."
        penalty = " + np.diag(ridge)" if objective.options.ridge else ""
        left = "X.T * weights" if _is_weighted(objective) else "X.T"
        yield f"theta = np.linalg.solve({left} @ X{penalty}, {left} @ y)"
    elif plan.solver.method == "newton":
        yield from _newton(run)
    else:
        yield from _descent(plan, run.history.last_iteration)
    yield ""
    yield from _unscaling(design) if scaled else ["return theta"]


def _is_weighted(objective: Objective) -> bool:
    return objective.problem.rows.weights is not None


def _spread(objective: Objective, scale: str) -> str:
    return (_WEIGHTED_SPREADS if _is_weighted(objective) else _SPREADS)[scale]


def _terms(design: Design, is_weighted: bool) -> Iterator[str]:
    if is_weighted:
        yield "weights = data[:, -2]"
    if [term.power_of(j) for j, term in enumerate(design.terms)] == [1] * len(design.features):
        yield f"X, y = data[:, :-{1 + is_weighted}], data[:, -1]"
        return
    yield "X = np.column_stack(["
    yield from (f"    {term.numpy('data')}," for term in design.terms)
    yield "]).astype(float)"
    yield "y = data[:, -1]"


def _scaling(objective: Objective, scale: str) -> Iterator[str]:
    problem, spread = objective.problem, _spread(objective, scale)
    constant = np.flatnonzero(problem.factor.constant[1:-1]).tolist()
    yield f"spread = {spread if len(problem.rows) > 1 else 'np.ones(X.shape[1])'}"
    if constant:
        yield f"spread[{constant}] = 1  # these do not vary"
    if problem.design.intercept:
        mean = "weights @ X / m" if _is_weighted(objective) else "X.mean(axis=0)"
        yield f"centre = {'X.min(axis=0)' if scale == 'min-max' else mean}"
        if constant:
            yield f"centre[{constant}] = X[0, {constant}]"
    yield "X = (X - centre) / spread" if problem.design.intercept else "X = X / spread"


def _unscaling(design: Design) -> list[str]:
    if not design.intercept:
        return ["return theta / spread"]
    return ["slopes = theta[1:] / spread", "return np.append(theta[0] - slopes @ centre, slopes)"]


def _least_squares(objective: Objective) -> Iterator[str]:
    problem, scale = objective.problem, objective.options.scale
    intercept = problem.design.intercept
    yield "# X.T @ X is too near singular to solve with, so this applies least squares to X itself."
    if objective.options.ridge:
        units = "1" if scale == "none" or len(problem.rows) == 1 else _spread(objective, scale)
        if units != "1" and problem.factor.constant[1:-1].any():
            units = f"np.where({problem.factor.constant[1:-1].tolist()}, 1, {units})"
        yield f"penalty = np.sqrt({float(objective.options.ridge)!r}) * {units}"
    if intercept:
        yield from _scaling(objective, "standard-n")
        yield "X = np.column_stack([np.ones(m), X])"
    else:
        yield "spread = np.sqrt((X**2).mean(axis=0))\nspread[spread == 0] = 1\nX = X / spread"
    if _is_weighted(objective):
        yield "X, y = X * np.sqrt(weights)[:, None], y * np.sqrt(weights)"
    if objective.options.ridge:
        diagonal = "np.append(0, penalty / spread)" if intercept else "penalty / spread"
        yield f"X, y = np.vstack([X, np.diag({diagonal})]), np.append(y, np.zeros(X.shape[1]))"
    cutoff = (
        min(1e-2 / objective.exact.dependence.condition, 1e-6)
        if objective.exact.rank < problem.parameter_count
        else 1e-16
    )
    yield f"theta = np.linalg.lstsq(X, y, rcond={cutoff:.0e})[0]\n"
    yield from _unscaling(problem.design)


def _start(plan: Plan) -> str:
    return f"theta = np.array({plan.start.tolist()})" if plan.start.any() else "theta = np.zeros(X.shape[1])"


def _newton(run: Run) -> Iterator[str]:
    objective, is_damped = run.plan.objective, any(run.dampings)
    yield _start(run.plan)
    if is_damped:
        yield "# Where a full step would not lower the cost, the curvature moves towards one that is safe."
    yield f"for damping in {run.dampings}:" if is_damped else f"for t in range({len(run.dampings)}):"
    lines = [
        "z = X @ theta",
        *statements(objective.loss.curvature),
        f"c = {expression(objective.loss.curvature, 'z', 'y', 'delta')}",
    ]
    if is_damped:
        lines.append(f"c = c + damping * (({expression(objective.loss.majoriser, 'z', 'y', 'delta')}) - c)")
    ridge, weights = objective.ridge, "weights * " if _is_weighted(objective) else ""
    lines += [
        f"g = X.T @ {_slope(run.plan, '')}{' + ridge * theta' if ridge else ''}",
        f"H = X.T * {weights}c @ X{' + np.diag(ridge)' if ridge else ''}",
        "size = np.sqrt(np.abs(np.diag(H))) + 1e-300",
        "theta = theta - np.linalg.lstsq(H / size / size[:, None], g / size, rcond=1e-14)[0] / size",
    ]
    yield from (f"    {line}" for line in lines)


def _descent(plan: Plan, steps: int) -> Iterator[str]:
    batches = plan.batches
    yield f"alpha = {float(plan.alpha)!r}"
    yield _start(plan)
    yield from _constants(plan)
    if not batches:
        yield f"for t in range({steps}):"
        yield from _step(plan, f"X.T @ {_slope(plan, '')}", "ridge * theta", "m", "    ")
        return
    shuffled, (epochs, rest) = plan.solver.order == "shuffled", divmod(steps, batches.per_epoch)
    if shuffled:
        yield f"rng = np.random.default_rng({plan.solver.seed})"
    yield f"t = 0\nfor epoch in range({epochs + bool(rest)}):"
    yield f"    order = {'rng.permutation(m)' if shuffled else 'np.arange(m)'}"
    if batches.size == 1:
        yield "    for i in order:"
        parts = f"{_slope(plan, '[i]')} * X[i]", "ridge * theta / m", ""
    else:
        yield f"    for first in range(0, m, {batches.size}):"
        yield f"        batch = order[first : first + {batches.size}]"
        parts = (
            f"X[batch].T @ {_slope(plan, '[batch]')}",
            "ridge * theta * len(batch) / m",
            "len(batch)",
        )
    if rest:
        yield f"        if t == {steps}:  # where the run ended\n            break"
    yield from _step(plan, *parts, " " * 8)
    yield "        t += 1"


def _slope(plan: Plan, rows: str) -> str:
    """The loss's derivative in the rows with that index."""
    slope = f"({expression(plan.objective.loss.derivative, f'X{rows} @ theta', f'y{rows}', 'delta')})"
    return f"(weights{rows} * {slope})" if _is_weighted(plan.objective) else slope


def _formulas(plan: Plan) -> tuple[list[str], list[str]]:
    """The lines that give the direction d and α's factor, where those are not just g and 1."""
    return (
        [] if plan.rule.is_plain else statements(plan.rule.direction),
        [] if plan.schedule.constant else statements(alpha_factor),
    )


def _constants(plan: Plan) -> Iterator[str]:
    rule, schedule = plan.rule, plan.schedule
    used = names_in([line for lines in _formulas(plan) for line in lines])
    if state := sorted(used & {"u", "v"}):
        yield f"{' = '.join(state)} = np.zeros_like(theta)"
    values = vars(schedule) | {"beta": rule.beta, "beta2": rule.beta2, "epsilon": plan.epsilon}
    yield from (f"{name} = {float(value)!r}" for name, value in values.items() if name in used)


def _step(plan: Plan, errors: str, penalty: str, rows: str, indent: str) -> Iterator[str]:
    options, (direction, factor) = plan.objective.options, _formulas(plan)
    gradient = f"{errors} + {penalty}" if options.ridge else errors
    if rows and options.cost == "mean":
        gradient = f"({gradient}) / {rows}" if options.ridge else f"{gradient} / {rows}"
    update = f"theta = theta - {'alpha * factor' if factor else 'alpha'} * {'d' if direction else 'g'}"
    lasso = []
    if options.lasso:
        pulls = {"mean": "pull / m", "sum": "pull" if rows == "m" else f"pull * {rows or 1} / m"}
        pull = pulls[options.cost]
        step = repr(plan.proximal_step) if plan.proximal_step else "alpha * factor" if factor else "alpha"
        lasso = [
            f"g = {expression(proximal, 'g', 'theta', step, pull)}  # the lasso's pull, which stops at 0"
        ]
    return (indent + line for line in (f"g = {gradient}", *factor, *lasso, *direction, update))

"""The usual mistakes in gradient descent: what each does to a program, and how it reads in NumPy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from core.descent.plan import Plan
from core.support.messages import phrase

Form = Mapping[str, object]  # the fields of a `Preparation` or a `Loop` that differ from the right ones


@dataclass(frozen=True)
class Mistake:
    explanation: str
    faulty: str
    mended: str
    forms: tuple[Form, ...] = ()
    is_convention: bool = False  # another way of being right


_GRADIENT, _COST = "grad = X.T @ (X @ theta - y) / m", "J = np.sum((X @ theta - y) ** 2) / (2 * m)"
_SCALED = "X = (X - X.mean(axis=0)) / X.std(axis=0)"

# The commonest come first, as a check of very many terms has no time for them all.
MISTAKES = {
    "missing-1-over-m": Mistake(
        phrase("The sum over the rows was not divided by their number."),
        "grad = X.T @ (X @ theta - y)", _GRADIENT, ({"other_cost": True},),
    ),
    "extra-1-over-m": Mistake(
        phrase("The gradient was divided by the number of rows, which the 1/2 cost does not do."),
        _GRADIENT, "grad = X.T @ (X @ theta - y)", ({"other_cost": True},),
    ),
    "doubled-gradient": Mistake(
        phrase(
            "The gradient is twice ours. That is a convention and not a bug, if your cost has no 1/2, as "
            "with PyTorch's MSELoss. Your α then does what twice that α does here."
        ),
        "grad = 2 * X.T @ (X @ theta - y) / m", _GRADIENT, ({"factor": 2.0},), is_convention=True,
    ),
    "halved-gradient": Mistake(
        phrase("The gradient is half its right size, as when the 1/2 is kept after differentiating."),
        "grad = X.T @ (X @ theta - y) / (2 * m)", _GRADIENT, ({"factor": 0.5},),
    ),
    "wrong-sign": Mistake(
        phrase("The gradient was added instead of subtracted, or the error is y − h(x)."),
        "theta = theta + alpha * grad", "theta = theta - alpha * grad", ({"sign": -1},),
    ),
    "sequential-update": Mistake(
        phrase("Each θj was updated before the next one's gradient was found, not all together."),
        "for j in range(n): theta[j] -= alpha * (X @ theta - y) @ X[:, j] / m",
        "theta -= alpha * X.T @ (X @ theta - y) / m",
        tuple({"update": order} for order in ("in-turn", "intercept-last", "b-then-w", "w-then-b")),
    ),
    "no-intercept": Mistake(
        phrase("There is no column of ones, so θ₀ was never learnt."),
        "X = features", "X = np.column_stack([np.ones(m), features])",
        ({"ones": "missing"}, {"ones": "missing-uncentred"}),
    ),
    "broadcast": Mistake(
        phrase("An array of shape (m,) met one of shape (m, 1), which NumPy turns into an m × m table."),
        "errors = X @ theta - y  # (m,) and (m, 1)", "errors = X @ theta.ravel() - y.ravel()",
        (
            {"broadcast": "first-y"},
            *(
                {"broadcast": form, "over_pairs": over_pairs}
                for form in ("mean-y", "mean-h", "mean-x") for over_pairs in (False, True)
            ),
            {"cost": "sum-of-pairs"}, {"cost": "mean-of-pairs"},
        ),
    ),
    "gradient-without-x": Mistake(
        phrase("The errors were not multiplied by x, so every θj takes the same step."),
        "grad = np.sum(X @ theta - y) / m", _GRADIENT, ({"mixing": "no-x"},),
    ),
    "collapsed-gradient": Mistake(
        phrase("A sum with no axis made the gradient one number, where each θj needs its own."),
        "grad = np.sum(errors[:, None] * X) / m", "grad = np.sum(errors[:, None] * X, axis=0) / m",
        ({"mixing": "sum"}, {"mixing": "mean"}, {"mixing": "sum-of-slopes"}),
    ),
    "last-row-only": Mistake(
        phrase("The loop over the rows has = for +=, so only the last row counts."),
        "grad = errors[i] * X[i]", "grad += errors[i] * X[i]", ({"visits": "last"}, {"cost": "last"}),
    ),
    "loop-from-1": Mistake(
        phrase("The loop over the rows starts at 1, and misses row 0."),
        "for i in range(1, m):", "for i in range(m):", ({"visits": "from-second"}, {"cost": "from-second"}),
    ),
    "first-row-as-header": Mistake(
        phrase("The first row of data was lost, as when it is taken for a header."),
        "data = np.loadtxt(path, delimiter=',', skiprows=1)  # or pd.read_csv(path)",
        "data = np.loadtxt(path, delimiter=',')  # or pd.read_csv(path, header=None)",
        ({"loses_first_row": True},),
    ),
    "swapped-x-and-y": Mistake(
        phrase("x and y have changed places."),
        "y, x = data.T", "x, y = data.T", ({"swaps": True},),
    ),
    "integer-theta": Mistake(
        phrase("θ is an array of integers, so each update loses its fraction."),
        "theta = np.array([0, 0])", "theta = np.zeros(2)", ({"update": "whole"},),
    ),
    "y-scaled": Mistake(
        phrase("y was scaled with the features, so h is not in the target's units until it is scaled back."),
        "data = (data - data.mean(axis=0)) / data.std(axis=0)", _SCALED, ({"scales_y": True},),
    ),
    "ones-scaled": Mistake(
        phrase("The column of ones was scaled with the features, which turns it into zeros."),
        "X = scale(np.column_stack([np.ones(m), features]))",
        "X = np.column_stack([np.ones(m), scale(features)])",
        ({"ones": "zeroed"},),
    ),
    "whole-matrix-scaling": Mistake(
        phrase("One mean and one deviation were taken over the whole matrix, and not for each column."),
        "X = (X - X.mean()) / X.std()", _SCALED, ({"pools": "features"}, {"pools": "features-and-ones"}),
    ),
    "divided-by-variance": Mistake(
        phrase("The features were divided by their variance, and not by its root."),
        "X = (X - X.mean(axis=0)) / X.var(axis=0)", _SCALED, ({"by_variance": True},),
    ),
    "no-sigmoid": Mistake(
        phrase("h is θᵀx itself, without the sigmoid."),
        "h = X @ theta", "h = 1 / (1 + np.exp(-X @ theta))", ({"skips_sigmoid": True},),
    ),
    "log-base-10": Mistake(
        phrase("The cost has logarithms to base 10, where it needs natural ones."),
        "np.log10(h)", "np.log(h)", ({"cost": "log10"},),
    ),
    "intercept-penalised": Mistake(
        phrase("The penalty was put on θ₀ too."),
        "grad += lam / m * theta", "grad[1:] += lam / m * theta[1:]", ({"penalises_intercept": True},),
    ),
    "theta-replaced": Mistake(
        phrase("θ is replaced by the step, and not moved by it."),
        "theta = -alpha * grad", "theta -= alpha * grad", ({"update": "replacing"},),
    ),
    "gradient-not-reset": Mistake(
        phrase("The gradient is not set back to zero between steps, as without PyTorch's zero_grad()."),
        "grad += X.T @ (X @ theta - y) / m", _GRADIENT, ({"update": "accumulating"},),
    ),
    "cost-without-half": Mistake(
        phrase("Your cost is twice ours. That is a convention and not a bug: PyTorch's MSELoss has no 1/2."),
        "J = np.mean((X @ theta - y) ** 2)", _COST, ({"cost": "doubled"},), is_convention=True,
    ),
    "cost-without-1-over-m": Mistake(
        phrase("The cost was not divided by the number of rows."),
        "J = np.sum((X @ theta - y) ** 2) / 2", _COST, ({"cost": "half-sum"}, {"cost": "sum"}),
    ),
    "cost-times-m": Mistake(
        phrase("The cost was multiplied by m: 1 / 2 * m needs brackets."),
        "J = 1 / 2 * m * np.sum((X @ theta - y) ** 2)", _COST, ({"cost": "times-m"},),
    ),
    "errors-not-squared": Mistake(
        phrase("The errors were added up before they were squared, or never squared."),
        "J = np.sum(X @ theta - y) ** 2 / (2 * m)", _COST, ({"cost": "squared-sum"}, {"cost": "unsquared"}),
    ),
    "prediction-unscaled": Mistake(
        phrase("θ was learnt on scaled features, but the new ones were not scaled."),
        "h = theta[0] + x @ theta[1:]", "h = theta[0] + (x - mean) / std @ theta[1:]",
        ({"prediction": "unscaled"},),
    ),
    "prediction-without-intercept": Mistake(
        phrase("The prediction leaves out θ₀."),
        "h = x @ theta[1:]", "h = theta[0] + x @ theta[1:]", ({"prediction": "slopes"},),
    ),
    "no-scaling": Mistake(  # it is found among the right runs
        phrase("The steps are right, but the features need scaling: without it, this α raises the cost."),
        "X = features", _SCALED,
    ),
    "one-step-more": Mistake(
        phrase("The loop ran once too often."), "for _ in range(steps + 1):", "for _ in range(steps):",
        ({"extra_epochs": 1},),
    ),
    "one-step-fewer": Mistake(
        phrase("The loop ran once too few."), "for _ in range(1, steps):", "for _ in range(steps):",
        ({"extra_epochs": -1},),
    ),
}  # fmt: skip


def possible_forms(plan: Plan, quantity: str, runs: bool, has_an_end: bool) -> Iterator[tuple[str, Form]]:
    """Each way of making a mistake that this plan allows, and that could show in that quantity."""
    objective = plan.objective
    problem, is_plain = objective.problem, plan.solver.rule == "plain" and not objective.lasso
    ruled_out = {
        "extra-1-over-m" if objective.options.cost == "mean" else "missing-1-over-m": True,
        "sequential-update": not is_plain,
        "swapped-x-and-y": len(problem.design.terms) != 1 or objective.loss.classifies,
        "one-step-more": not has_an_end,
        "one-step-fewer": not has_an_end or plan.steps <= plan.steps_per_epoch,
        "no-sigmoid": not objective.loss.classifies or not runs,
        "log-base-10": not objective.loss.classifies,
        "y-scaled": objective.loss.classifies,
        "first-row-as-header": len(problem.rows) < 3,
        "intercept-penalised": not (objective.ridge and problem.design.intercept),
        "no-intercept": not problem.design.intercept,
        "ones-scaled": not problem.design.intercept,
    }
    for name, mistake in MISTAKES.items():
        for form in () if ruled_out.get(name) else mistake.forms:
            shows_in = next((one for one in ("cost", "prediction") if one in form), quantity)
            if shows_in == quantity and (runs or "update" not in form):
                yield name, form

"""The whole fitted equation, with digits enough to compute from."""

import re
from collections.abc import Callable

from core.descent.run import Run
from core.model.terms import Term, Typeset
from core.support.messages import Text
from core.support.notation import notated
from core.support.wording import one_line

_WHOLE_NAME = 10_000
# MathJax shows a backslash within \text as it is, so these marks go between pieces of text.
_LATEX = {mark: rf"\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"{\backslash}", "~": r"{\sim}", "^": r"\hat{}", "<": "{<}", ">": "{>}", "|": "{|}",
}  # fmt: skip


def as_plain_text(run: Run) -> str:
    return _equation(run, str, lambda term: f" * {term.plain_text(_whole)}", _whole, "1 / (1 + exp(-(#)))")


def as_latex(run: Run) -> str:
    """The equation for MathJax, or for LaTeX's mathematics mode with amsmath."""

    def size(digits: str) -> str:
        mantissa, _, exponent = digits.partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def typeset(name: Text) -> str:
        pieces = re.split(f"([{re.escape(''.join(_LATEX))}])", _whole(name))
        text = "".join(_LATEX.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)
        return f"{{{text}}}" if len(pieces) > 1 else text

    return _equation(run, size, lambda term: rf" \cdot {term.latex(typeset)}", typeset, r"\sigma(#)")


def _whole(name: Text) -> str:
    return one_line(name, _WHOLE_NAME)


def _equation(
    run: Run, size: Callable[[str], str], times: Callable[[Term], str], typeset: Typeset, sigmoid: str
) -> str:
    design, theta = run.plan.objective.problem.design, run.theta().tolist()
    factors = list(map(times, design.terms))
    if design.intercept:
        factors.insert(0, "")
    digits = _digits_needed(run)
    parts = (
        f"{'-' if value < 0 else '+'} {size(f'{abs(value):.{digits}g}')}{factor}"
        for value, factor in zip(theta, factors, strict=True)
    )
    right = " ".join(parts)
    problem, right = run.plan.objective.problem, right[2:] if right[0] == "+" else "-" + right[2:]
    right = sigmoid.replace("#", right) if problem.classes else right
    return f"{problem.left_side(typeset)}{notated('h(x)')} = {right}"


def _digits_needed(run: Run) -> int:
    """Terms such as powers of a year nearly cancel, and six digits of each would then give nonsense."""
    problem = run.plan.objective.problem
    reach = problem.design.in_model(abs(problem.factor.mean) + problem.factor.deviation)
    largest, spread = float(abs(run.theta()) @ reach), float(problem.factor.deviation[-1])
    return next((digits for digits in range(6, 17) if largest * 10.0**-digits <= 1e-5 * spread), 17)

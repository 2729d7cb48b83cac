"""The whole fitted equation, with digits enough to compute from."""

from collections.abc import Callable

from core.descent.run import Run
from core.model.design import Design, Term
from core.support.wording import one_line

_WHOLE_NAME = 10_000
_LATEX = str.maketrans(
    {mark: rf"\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def as_plain_text(run: Run) -> str:
    def term(design: Design, term: Term) -> str:
        name = one_line(term.name, _WHOLE_NAME)
        return f" * {name}" if term.level is None else f" * [{name}]"

    return _equation(run, str, term)


def as_latex(run: Run) -> str:
    """For mathematics mode, with amsmath."""

    def size(digits: str) -> str:
        mantissa, _, exponent = digits.partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def term(design: Design, term: Term) -> str:
        name = term.name if term.level is not None else design.features[term.feature].name
        text = rf"\text{{{one_line(name, _WHOLE_NAME).translate(_LATEX)}}}"
        if term.level is not None:
            return rf" \cdot [{text}]"
        return rf" \cdot {text}" + f"^{{{term.power}}}" * (term.power > 1)

    return _equation(run, size, term)


def _equation(run: Run, size: Callable[[str], str], term: Callable[[Design, Term], str]) -> str:
    design, theta = run.plan.objective.problem.design, run.theta().tolist()
    factors = [""] * design.intercept + [term(design, one) for one in design.terms]
    digits = _digits_needed(run)
    parts = (
        f"{'-' if value < 0 else '+'} {size(f'{abs(value):.{digits}g}')}{factor}"
        for value, factor in zip(theta, factors, strict=True)
    )
    right = " ".join(parts)
    return f"h(x) = {right[2:] if right[0] == '+' else '-' + right[2:]}"


def _digits_needed(run: Run) -> int:
    """Terms such as powers of a year nearly cancel, and six digits of each would then give nonsense."""
    problem = run.plan.objective.problem
    reach = problem.design.in_model(abs(problem.factor.mean) + problem.factor.deviation)
    largest, spread = float(abs(run.theta()) @ reach), float(problem.factor.deviation[-1])
    return next((digits for digits in range(6, 17) if largest * 10.0**-digits <= 1e-5 * spread), 17)

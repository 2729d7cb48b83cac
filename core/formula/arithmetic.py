"""What the functions and operators compute. NaN stands for a value that is missing or does not exist."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.formula import Call, Chain, Leaf, Node, Number, leaves
from core.support.arrays import Floats, Real

Unary = Callable[[Real], Real]
Binary = Callable[[Real, Real], Real]


@dataclass(frozen=True)
class Function:
    compute: Unary
    latex: str  # with # for the argument
    inverse: Unary | None = None


FUNCTIONS = {
    "log": Function(np.log, r"\ln(#)", np.exp),
    "log10": Function(np.log10, r"\log_{10}(#)", lambda y: 10.0**y),
    "log2": Function(np.log2, r"\log_{2}(#)", np.exp2),
    "log1p": Function(np.log1p, r"\ln(1 + #)", np.expm1),
    "sqrt": Function(np.sqrt, r"\sqrt{#}", lambda y: np.maximum(y, 0) ** 2),
    "exp": Function(np.exp, r"\exp(#)", np.log),
    "abs": Function(np.abs, r"\left|#\right|"),
    "sin": Function(np.sin, r"\sin(#)"),
    "cos": Function(np.cos, r"\cos(#)"),
}
PREFIXES = {
    "negate": Function(np.negative, "-#", np.negative),
    "not": Function(lambda a: 1 - abs(np.sign(a)), r"\lnot #"),
}


def _comparing(compare: Binary) -> Binary:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, compare(a, b))


_OPERATORS: dict[str, Binary] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "==": _comparing(np.equal),
    "!=": _comparing(np.not_equal),
    "<": _comparing(np.less),
    "<=": _comparing(np.less_equal),
    ">": _comparing(np.greater),
    ">=": _comparing(np.greater_equal),
    # One side can settle these though the other is missing.
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0.0, abs(np.sign(a) * np.sign(b))),
    "or": lambda a, b: np.where((abs(a) > 0) | (abs(b) > 0), 1.0, a * b),
}


def evaluate(node: Node, values_of: Callable[[Leaf], Floats]) -> Floats:
    """The values of a bound expression."""
    with np.errstate(all="ignore"):
        return np.asarray(_value(node, values_of), np.float64)


def _value(node: Node, values_of: Callable[[Leaf], Floats]) -> Real:
    match node:
        case Number(value):
            return np.float64(value)
        case Call(function, argument):
            return (FUNCTIONS | PREFIXES)[function].compute(_value(argument, values_of))
        case Chain(operators, (first, *others)):
            result = _value(first, values_of)
            for operator, operand in zip(operators, others, strict=True):
                result = _OPERATORS[operator](result, _value(operand, values_of))
            return result
    assert isinstance(node, Leaf)
    return values_of(node)


def inverse(node: Node) -> Unary | None:
    """The function that gives a column back from this expression of it, if there is one."""
    steps: list[Unary] = []
    while isinstance(node, Call | Chain) and len(leaves(node)) == 1:
        step, node = _undone(node)
        if not step:
            return None
        steps.append(step)

    def undo(values: Real) -> Real:
        with np.errstate(all="ignore"):
            for step in steps:
                values = step(values)
        return values

    return undo if isinstance(node, Leaf) else None


def _undone(node: Call | Chain) -> tuple[Unary | None, Node]:
    """What undoes the last operation, and the operand that holds the column."""
    if isinstance(node, Call):
        return (FUNCTIONS | PREFIXES)[node.function].inverse, node.argument
    *earlier, right = node.operands
    left = Chain(node.operators[:-1], tuple(earlier)) if len(earlier) > 1 else earlier[0]
    on_left = bool(leaves(left))
    c = evaluate(right if on_left else left, lambda _: np.empty(0))
    steps: dict[str, Unary] = {"+": lambda y: y - c, "*": lambda y: y / c}
    if on_left:
        steps |= {"-": lambda y: y + c, "/": lambda y: y * c, "^": lambda y: np.sign(y) * abs(y) ** (1 / c)}
    else:
        steps |= {"-": lambda y: c - y, "/": lambda y: c / y}
    return steps.get(node.operators[-1]), left if on_left else right

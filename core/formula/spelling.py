"""Bound nodes written out: as a formula, for reading, in LaTeX and in NumPy."""

from collections.abc import Callable, Sequence

from core.formula import (
    COMPARISONS,
    PRECEDENCE,
    Call,
    Chain,
    Leaf,
    Level,
    Name,
    Node,
    Number,
    Product,
    as_power,
)
from core.formula.arithmetic import FUNCTIONS, PREFIXES
from core.formula.parsing import as_name

Naming = Callable[[Leaf], str]

_TIGHTEST = PRECEDENCE["^"] + 1
_LATEX = {"*": r"\cdot", "==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "and": r"\land", "or": r"\lor"}


def as_formula(target: Node, terms: Sequence[Product], intercept: bool = True) -> str:
    right = " + ".join(map(term_text, terms)) or "1"
    return f"{_factor_text(target)} ~ {right}{'' if intercept else ' - 1'}"


def term_text(term: Product) -> str:
    return ":".join(map(_factor_text, term))


def as_typed(node: Node) -> str:
    """Text that parses back to the node."""
    return as_text(node, _typed_leaf)


def as_text(node: Node, name: Naming, bare_from: int = 0) -> str:
    """The node in brackets, if it binds more loosely than that."""
    match node:
        case Number(value):
            text = repr(value).removesuffix(".0")
        case Call("negate" | "not" as function, argument):
            text = ("-" if function == "negate" else "not ") + as_text(argument, name, _level(node) + 1)
        case Call(function, argument):
            text = f"{function}({as_text(argument, name)})"
        case Chain(operators, operands):
            text, *others = (as_text(operand, name, _level(node) + 1) for operand in operands)
            for operator, other in zip(operators, others, strict=True):
                text += f"^{other}" if operator == "^" else f" {operator} {other}"
        case _:
            assert isinstance(node, Leaf)
            text = name(node)
    return f"({text})" if _level(node) < bare_from else text


def as_latex(node: Node, name: Naming, bare_from: int = 0) -> str:
    match node:
        case Call(function, argument):
            inner = as_latex(argument, name, _level(node) + 1 if function in PREFIXES else 0)
            text = (FUNCTIONS | PREFIXES)[function].latex.replace("#", inner)
        case Chain(("^",), (base, exponent)):
            text = f"{as_latex(base, name, _TIGHTEST)}^{{{as_latex(exponent, name)}}}"
        case Chain(operators, operands):
            text, *others = (as_latex(operand, name, _level(node) + 1) for operand in operands)
            for operator, other in zip(operators, others, strict=True):
                text += f" {_LATEX.get(operator, operator)} {other}"
        case _:
            text = as_text(node, name)
    return f"({text})" if _level(node) < bare_from else text


def as_numpy(node: Node, name: Naming) -> str:
    """An expression that binds at least as tightly as a product. Only `name` lets a user's text into it."""
    match node:
        case Number(value):
            return f"({value!r})" if value < 0 else repr(value)
        case Call("negate", argument):
            return f"(-{as_numpy(argument, name)})"
        case Call("not", argument):
            return f"(1.0 * ({as_numpy(argument, name)} == 0))"
        case Call(function, argument):
            return f"np.{function}({as_numpy(argument, name)})"
        case Chain(operators, operands):
            text, *others = (as_numpy(operand, name) for operand in operands)
            for operator, other in zip(operators, others, strict=True):
                if operator in ("and", "or"):
                    text = f"1.0 * np.logical_{operator}({text}, {other})"
                elif operator in COMPARISONS:
                    text = f"1.0 * ({text} {operator} {other})"
                else:
                    text += f" {operator.replace('^', '**')} {other}"
            return f"({text})"
    assert isinstance(node, Leaf)
    return f"(1.0 * {name(node)})" if isinstance(node, Level) else name(node)


def _factor_text(node: Node) -> str:
    base = as_power(node)[0]
    is_bare = isinstance(base, Name) or (isinstance(base, Call) and base.function not in PREFIXES)
    return as_typed(node) if is_bare else f"I({as_typed(node)})"


def _typed_leaf(leaf: Leaf) -> str:
    if isinstance(leaf, Name):
        return as_name(leaf.text)
    return '{} == "{}"'.format(as_name(leaf.column), leaf.label.replace('"', '""'))


def _level(node: Node) -> int:
    match node:
        case Chain(operators):
            return PRECEDENCE[operators[0]]
        case Call(function) if function in PREFIXES:
            return PRECEDENCE[function]
        case Number(value) if value < 0:
            return PRECEDENCE["negate"]
        case Level():
            return PRECEDENCE["=="]
    return _TIGHTEST

"""The language of formulas, filters and weights. Its text is parsed into these nodes, and never run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.errors import Fix, InputError
from core.support.messages import Text

Span = tuple[int, int]  # of the text

COMPARISONS = "==", "!=", "<=", ">=", "<", ">"
# From the loosest to the tightest. A leading sign binds like "negate".
PRECEDENCE = {
    operator: level
    for level, operators in enumerate(
        [("or",), ("and",), ("not",), COMPARISONS, ("+", "-"), ("*", "/"), (":",), ("negate",), ("^",)]
    )
    for operator in operators
}


@dataclass(frozen=True)
class Node:
    span: Span = field(default=(0, 0), compare=False, kw_only=True, repr=False)


@dataclass(frozen=True)
class Name(Node):
    """A column. Once bound to a table, the text is its key."""

    text: str


@dataclass(frozen=True)
class Level(Node):
    """1 where a column of text holds that label, and 0 elsewhere."""

    column: str
    label: str


@dataclass(frozen=True)
class Number(Node):
    value: float


@dataclass(frozen=True)
class Quoted(Node):
    text: str


@dataclass(frozen=True)
class Dot(Node):
    """The other columns."""


@dataclass(frozen=True)
class Call(Node):
    """A function of one argument. "not" and "negate" are among them."""

    function: str
    argument: Node


@dataclass(frozen=True)
class Chain(Node):
    """Operands with operators of one precedence between them, taken from the left."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]


Leaf = Name | Level
Product = tuple[Node, ...]  # a term as it is written, before its categories become columns


class FormulaError(InputError):
    """A mistake in a text, and where it is."""

    def __init__(self, message: Text, span: Span, *fixes: Fix, correction: str = "") -> None:
        super().__init__(message, *fixes)
        self.span, self.correction = span, correction  # what should perhaps stand there
        self.text = ""  # the whole, filled in by whoever knows it


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in (
        node.operands if isinstance(node, Chain) else [node.argument] if isinstance(node, Call) else ()
    ):
        yield from walk(child)


def leaves(*nodes: Node) -> list[Leaf]:
    return [one for node in nodes for one in walk(node) if isinstance(one, Leaf)]


def column_of(leaf: Leaf) -> str:
    return leaf.text if isinstance(leaf, Name) else leaf.column


def columns_in(*nodes: Node) -> list[str]:
    """The keys of the columns, in the order of their first use."""
    return list(dict.fromkeys(map(column_of, leaves(*nodes))))


def power(base: Node, exponent: float) -> Node:
    return base if exponent == 1 else Chain(("^",), (base, Number(float(exponent))))


def as_power(node: Node) -> tuple[Node, int]:
    """The base and the whole exponent, which is 1 for anything but such a power."""
    match node:
        case Chain(("^",), (base, Number(value))) if value > 1 and value.is_integer():
            return base, int(value)
    return node, 1

"""From text to nodes. One grammar serves formulas and arithmetic; what each allows is checked later."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from core.formula import PRECEDENCE, Call, Chain, Dot, FormulaError, Name, Node, Number, Quoted, Span
from core.support import limits
from core.support.messages import Message
from core.support.wording import quoted

# As other programs and other keyboards write them.
_SYNONYMS = {"**": "^", "=": "==", "<>": "!=", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_SYNONYMS |= dict(zip("（）～＋－−＊×：，", "()~+--**:,", strict=True)) | {"≤": "<=", "≥": ">=", "≠": "!="}
_FUNCTION_SYNONYMS = {"factor": "C", "as.factor": "C", "ln": "log", "Q": "I"}
_FOR_MORE_ARGUMENTS = {
    "poly": Message("Write the powers out, as in x + x^2, or set the degree."),
    "C": Message("C() takes only the column. Its baseline is a setting of its own."),
}
_KEYWORDS = "and", "or", "not"
_MARKS = r"~+\-*/:^()<>=!&|,;\[\]{}（）～＋－−＊×：，≤≥≠"
_LETTER = rf"""[^\s{_MARKS}`"'“”]"""
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?!{_LETTER}))
    | (?P<word>{_LETTER}+)
    | (?P<name>`(?:[^`]|``)*+`)
    | (?P<quoted>"(?:[^"]|"")*+" | '(?:[^']|'')*+' | “[^”]*+”)
    | (?P<mark>\*\*|[<>=!]=|<>|&&|\|\||\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Token:
    kind: str  # a group of _TOKEN, or "end"
    text: str
    span: Span


def parse_formula(text: str) -> tuple[Node, Node]:
    """The two sides of the tilde. Raises FormulaError."""
    parser = _Parser(text)
    if not any(token.kind == "mark" and token.text == "~" for token in parser.tokens):
        raise FormulaError(
            Message("A formula is a target, ~ and the terms, as in y ~ a + b."), (0, len(text))
        )
    target = parser.expression()
    parser.expect("~")
    return target, parser.to_the_end()


def parse_expression(text: str) -> Node:
    """Raises FormulaError."""
    return _Parser(text).to_the_end()


def as_name(text: str) -> str:
    """A column's name as a formula writes it."""
    token = _TOKEN.fullmatch(text)
    is_bare = token and token.lastgroup == "word" and text not in (".", *_KEYWORDS)
    return text if is_bare else "`{}`".format(text.replace("`", "``"))


def renamed(text: str, new: Callable[[str], str]) -> str:
    """The text with other names for its columns, and otherwise as it was typed."""
    tokens = list(_tokens(text))
    for token, following in reversed(list(pairwise(tokens))):
        is_function = (following.kind, following.text) == ("mark", "(")
        if token.kind in ("word", "name") and not is_function and new(token.text) != token.text:
            text = text[: token.span[0]] + as_name(new(token.text)) + text[token.span[1] :]
    return text


def _tokens(text: str) -> Iterator[_Token]:
    """Words that stand side by side are one name, such as `living area`."""
    last: _Token | None = None
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if kind in ("name", "quoted"):
            word = word[1:-1].replace(word[0] * 2, word[0])
        elif kind == "mark" or word in _KEYWORDS:
            kind, word = "mark", _SYNONYMS.get(word, word)
        if last and last.kind == "word" and kind in ("word", "number"):
            last = _Token("word", f"{last.text} {word}", (last.span[0], match.end()))
            continue
        if last:
            yield last
        last = _Token(kind, word, match.span())
    if last:
        yield last
    yield _Token("end", "", (len(text), len(text)))


class _Parser:
    """Precedence climbing, to a limited depth."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.FORMULA_LENGTH:
            message = Message("This is longer than the limit of {:,} characters.", limits.FORMULA_LENGTH)
            raise FormulaError(message, (0, 0))
        self.tokens, self._text = list(_tokens(text)), text
        self._position = self._depth = 0

    def to_the_end(self) -> Node:
        node = self.expression()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    def expect(self, mark: str) -> None:
        if self._mark != mark:
            raise self._unexpected()
        self._position += 1

    def expression(self, loosest: int = 0) -> Node:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            message = Message("This is nested deeper than the limit of {}.", limits.FORMULA_DEPTH)
            raise FormulaError(message, self._next.span)
        start, node = self._next.span[0], self._operand()
        while (level := self._level) >= loosest:
            operators, operands = [], [node]
            while self._level == level:
                operators.append(self._take().text)
                # A power takes the rest to its right, sign and all, as in 2^-x^2.
                operands.append(self.expression(PRECEDENCE["negate"] if operators[0] == "^" else level + 1))
            node = Chain(tuple(operators), tuple(operands), span=self._since(start))
        self._depth -= 1
        return node

    def _operand(self) -> Node:
        token = self._next
        if self._mark in ("-", "+", "not"):
            function = "not" if self._take().text == "not" else "negate"
            operand = self.expression(PRECEDENCE[function])
            return operand if token.text == "+" else Call(function, operand, span=self._since(token.span[0]))
        if self._mark == "(":
            return replace(self._bracketed(), span=self._since(token.span[0]))
        if token.kind in ("mark", "end"):
            raise self._unexpected()
        self._take()
        if token.kind == "number":
            if not math.isfinite(float(token.text)):
                raise FormulaError(Message("{} is too large.", quoted(token.text)), token.span)
            return Number(float(token.text), span=token.span)
        if token.kind == "quoted":
            return Quoted(token.text, span=token.span)
        if token.kind == "word" and self._mark == "(":
            name = token.text.removeprefix("np.")
            name = _FUNCTION_SYNONYMS.get(name, name)
            return Call(name, self._bracketed(name), span=self._since(token.span[0]))
        is_dot = token.kind == "word" and token.text == "."
        return Dot(span=token.span) if is_dot else Name(token.text, span=token.span)

    def _bracketed(self, function: str = "") -> Node:
        opening, node = self._take(), self.expression()
        if self._next.kind == "end" or self._mark == "~":
            raise FormulaError(Message("This bracket is never closed."), opening.span)
        if self._mark == ",":
            message = _FOR_MORE_ARGUMENTS.get(
                function, Message("A function takes one argument here, and a decimal mark is a point.")
            )
            raise FormulaError(message, self._next.span)
        self.expect(")")
        return node

    def _unexpected(self) -> FormulaError:
        token = self._next
        if token.kind == "end":
            return FormulaError(Message("Something is missing at the end."), token.span)
        written = quoted(self._text[slice(*token.span)])
        message = Message("{} cannot stand here. A name with marks in it goes between `backticks`.", written)
        return FormulaError(message, token.span)

    @property
    def _next(self) -> _Token:
        return self.tokens[self._position]

    @property
    def _mark(self) -> str:
        return self._next.text if self._next.kind == "mark" else ""

    @property
    def _level(self) -> int:
        """The precedence of the operator that comes next, or −1."""
        return -1 if self._mark == "not" else PRECEDENCE.get(self._mark, -1)

    def _take(self) -> _Token:
        self._position += 1
        return self.tokens[self._position - 1]

    def _since(self, start: int) -> Span:
        return start, self.tokens[self._position - 1].span[1]

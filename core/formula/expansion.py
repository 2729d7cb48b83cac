"""The algebra of terms: +, -, :, * and ^ on the right of a formula, as in R."""

from collections.abc import Callable, Iterable, Sequence

from core.errors import InputError
from core.formula import Call, Chain, Dot, FormulaError, Name, Node, Number, Product, Quoted, as_power, power
from core.formula.arithmetic import PREFIXES
from core.formula.spelling import term_text
from core.support import limits
from core.support.messages import Message

_Terms = dict[frozenset[Node], Product]  # a:b and b:a are one term
_MOST_WORK = 150_000  # factors handled, or a fraction of a second


class Expansion:
    """`bind` checks a factor against the table. `others` are what a dot stands for."""

    def __init__(
        self, bind: Callable[[Node], Node], others: Sequence[Node], is_category: Callable[[Node], bool]
    ) -> None:
        self._bind, self._others, self._is_category = bind, others, is_category
        self._work = 0
        self.intercept = True

    def terms(self, node: Node) -> tuple[Product, ...]:
        """The terms as they are written, but with the interactions last. Raises FormulaError."""
        return tuple(sorted(self._sum(node, at_top=True).values(), key=len))

    def _sum(self, node: Node, at_top: bool = False) -> _Terms:
        signed = [("+", node)]
        if isinstance(node, Chain) and node.operators[0] in "+-":
            signed = list(zip(("+", *node.operators), node.operands, strict=True))
        terms: _Terms = {}
        for sign, part in signed:
            if isinstance(part, Call) and part.function == "negate" and sign == "+" and at_top:
                sign, part = "-", part.argument
            if at_top and part in (Number(0.0), Number(1.0)):
                self.intercept = (sign == "+") == (part == Number(1.0))
            elif sign == "+":
                terms.update((key, terms.get(key, term)) for key, term in self._part(part).items())
                self._check(terms, node, limits.COLUMNS)  # some may yet be taken away
            else:
                for key in self._part(part):
                    terms.pop(key, None)
        return self._check(terms, node, limits.TERMS if at_top else limits.COLUMNS)

    def _part(self, node: Node) -> _Terms:
        match node:
            case Dot():
                return self._gathered(((other,) for other in self._others), node)
            case Chain(("+" | "-", *_)):
                return self._sum(node)
            case Chain(("^",), (base, exponent)):
                return self._raised(self._part(base), exponent, node)
            case Chain(operators, (first, *others)) if set(operators) <= {":", "*"}:
                terms = self._part(first)
                for other in map(self._part, others):
                    self._check_square(terms, other, node)
                    crossed = self._crossed(terms, other, node)
                    terms = crossed if operators[0] == ":" else _joined(terms, other, crossed)
                return terms
            case Name() | Quoted() | Call() if not (isinstance(node, Call) and node.function in PREFIXES):
                return self._gathered([(self._bind(node),)], node)
        raise _not_a_term(node)

    def _check_square(self, left: _Terms, right: _Terms, node: Node) -> None:
        """R takes x*x for x, and a newcomer for its square."""
        match list(left.values()):
            case [(factor,)] if left == right and not self._is_category(factor):
                square = term_text((power(factor, 2),))
                is_whole = isinstance(node, Chain) and len(node.operands) == 2
                raise FormulaError(
                    Message("A square is written {}.", square),
                    node.span,
                    correction=square if is_whole else "",
                )

    def _raised(self, terms: _Terms, exponent: Node, node: Node) -> _Terms:
        """The power of one factor, or the interactions of several up to that order."""
        match list(terms.values()):
            case [(factor,)] if not self._is_category(factor):
                raised = self._bind(Call("I", Chain(("^",), (factor, exponent), span=node.span)))
                return self._gathered([(raised,)], node)
        if not (isinstance(exponent, Number) and exponent.value >= 1 and exponent.value.is_integer()):
            raise _not_a_term(node)
        result = terms
        for _ in range(int(min(exponent.value, len(terms))) - 1):
            result = _joined(result, self._crossed(result, terms, node))
        return result

    def _crossed(self, left: _Terms, right: _Terms, node: Node) -> _Terms:
        return self._gathered(
            (tuple(dict.fromkeys(a + b)) for a in left.values() for b in right.values()), node
        )

    def _gathered(self, products: Iterable[Product], node: Node) -> _Terms:
        terms: _Terms = {}
        for product in products:
            self._work += len(product)
            terms.setdefault(frozenset(product), product)
            self._check(terms, node, limits.COLUMNS)
        return terms

    def _check(self, terms: _Terms, node: Node, most: int) -> _Terms:
        if len(terms) > most or self._work > _MOST_WORK:
            raise FormulaError(_too_many(), node.span)
        return terms


def with_degree(
    terms: Sequence[Product], degree: int, products: bool, has_powers: Callable[[Node], bool]
) -> list[Product]:
    """The terms, with the powers of each lone factor and, if asked, their products. Raises InputError."""
    lone = [term[0] for term in terms if len(term) == 1 and as_power(term[0])[1] == 1] if degree > 1 else []
    rising = {factor for factor in lone if has_powers(factor)}
    result: _Terms = {}

    def add(term: Product) -> None:
        result.setdefault(frozenset(term), term)
        if len(result) > limits.TERMS:
            raise InputError(_too_many())

    for term in terms:
        add(term)
        if len(term) == 1 and term[0] in rising and not products:
            for exponent in range(2, degree + 1):
                add((power(term[0], exponent),))
    # Each monomial is the indices of its factors, in order and with repeats.
    monomials: list[tuple[int, ...]] = [(j,) for j in range(len(lone))] if products else []
    for monomial in monomials:
        last = monomial[-1]
        for j in range(last + (lone[last] not in rising), len(lone)) if len(monomial) < degree else ():
            monomials.append(longer := (*monomial, j))
            add(tuple(power(lone[k], longer.count(k)) for k in dict.fromkeys(longer)))
    return list(result.values())


def _joined(*parts: _Terms) -> _Terms:
    joined: _Terms = {}
    for part in parts:
        joined.update((key, term) for key, term in part.items() if key not in joined)
    return joined


def _too_many() -> Message:
    return Message("The model has more terms than the limit of {:,}.", limits.TERMS)


def _not_a_term(node: Node) -> FormulaError:
    return FormulaError(Message("Arithmetic goes inside I(), as in I(a / b) or I((x - 1)^2)."), node.span)

"""Numbers, counts and lists as people read them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from core.support.arrays import Ints
from core.support.messages import Joined, Message, Plural, Text, Wording, phrase
from core.support.notation import notated

MISSING = "–"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # nor can XML hold them


def number(value: float | None, digits: int = 5) -> str:
    """The value to `digits` significant digits, keeping whole units below ten million."""
    if value is None or not math.isfinite(value):
        return MISSING
    if 10 ** (digits - 1) <= abs(value) < 10 ** max(digits, 7):
        text = f"{value:.0f}"
    else:
        form = "e" if 0 < abs(value) < 1e-3 else "g"  # as long as the leading zeros would be
        mantissa, _, exponent = f"{value + 0.0:.{digits - (form == 'e')}{form}}".partition("e")
        mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return text.replace("-", "−")


def vector(values: Iterable[float], digits: int = 6, most: int = 8) -> Text:
    texts = [number(value, digits) if math.isfinite(value) else Message("overflow") for value in values]
    shown = [part for text in texts[:most] for part in (", ", text)][1:]
    return Joined(["(", *shown, ", …)" if len(texts) > most else ")"])


def roughly(amount: float) -> Text:
    """The amount to three significant digits: 1,230 or 4.56 million."""
    rounded = float(f"{amount:.3g}")
    words = "", phrase("{:g} trillion"), phrase("{:g} billion"), phrase("{:g} million")
    for size, word in zip((1e15, 1e12, 1e9, 1e6), words, strict=True):
        if rounded >= size:
            return Message(word, rounded / size) if word else number(rounded, 3)
    return f"{rounded:,g}"


def count(amount: int, noun: str) -> Plural:
    """An amount with its noun, such as `1 row` or `1,500 rows`."""
    return Plural(f"{{:,}} {noun}", f"{{:,}} {noun}s", amount, amount)


def sentences(parts: Iterable[Text]) -> Joined:
    return Joined(parts, phrase("{0} {1}"))


def clauses(parts: Iterable[Text]) -> Joined:
    return Joined(parts, phrase(", "))


def one_line(text: Text, longest: int = 60) -> str:
    text = " ".join(_UNPRINTABLE.sub(" ", str(text)).split())
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - (longest + 1) // 2 :]}"


def loosely(text: str) -> str:
    """The text without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def quoted(text: Text) -> Text:
    """A user's text on one line, between quotation marks."""
    return f"“{one_line(text)}”" if isinstance(text, str) else Joined(["“", _OneLine(text), "”"])


@dataclass(frozen=True)
class _OneLine(Wording):
    text: Text

    def __str__(self) -> str:
        return one_line(self.text)


def listing(items: Sequence[Text], most: int = 6, total: int | None = None) -> Text:
    """The items as `a, b and c`, or `a, b and 7 more`.

    `total` counts items that the caller did not spell out.
    """
    shown = list(items[:most])
    hidden = (len(items) if total is None else total) - len(shown)
    if hidden:
        shown.append(Message("{:,} more", hidden))
    if len(shown) < 2:
        return Joined(shown)
    return Message(
        "{} and {}", reduce(lambda left, right: Message("{}, {}", left, right), shown[:-1]), shown[-1]
    )


def lines_text(lines: Ints) -> Text:
    shown = listing([str(line) for line in lines[:6]], total=len(lines))
    return Message("line {}", shown) if len(lines) == 1 else Message("lines {}", shown)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def theta_name(scaled: bool, symbol: str = "θ") -> Text:
    return Message("scaled {}", notated(symbol)) if scaled else notated(symbol)


def equation(
    terms: Sequence[Text],
    values: Sequence[str],
    intercept: bool,
    most: int = 12,
    longest: int = 60,
    space: str = " ",
    in_sigmoid: bool = False,
) -> str:
    """h(x) with up to `most` terms, each named in up to `longest` characters and spaced with `space`."""
    first, *others = (
        value if intercept and j == 0 else f"{value}{space}×{space}{one_line(term, longest)}"
        for j, (term, value) in enumerate(zip(terms[:most], values, strict=False))
    )
    signed = [f"−{space}{part[1:]}" if part.startswith("−") else f"+{space}{part}" for part in others]
    if len(terms) > most:
        signed.append(f"+{space}…")
    right = " ".join([first, *signed])
    return f"{notated('h(x)')} = {f'σ({right})' if in_sigmoid else right}"

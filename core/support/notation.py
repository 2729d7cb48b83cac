"""The two ways of writing the model: h with θ, or f with the weights w and the bias b."""

import re
from functools import cache
from typing import Literal

Notation = Literal["theta", "weights"]

_IN_WEIGHTS = {"θ₀": "b", "θj": "wj", "(θ)": "(w, b)", "θ²": "w²", "θ": "b, w", "h": "f"}
# θ with an index is one weight, and θ alone is all of them, with b first.
# h is only ever a word of its own.
_SYMBOL = re.compile(r"θ₀(?![₀-₉])|θj|\(θ\)|θ²|θ(?P<index>[₀-₉]+)?|(?<![A-Za-z&])h(?![A-Za-z])")

_notation: Notation = "theta"


def use_notation(notation: Notation) -> None:
    """Sets the notation of everything that is worded from now on."""
    global _notation
    _notation = notation


def uses_weights() -> bool:
    return _notation == "weights"


def notated(text: str) -> str:
    """Our own text, which is written with θ and h, in the notation of the moment. Never a user's text."""
    return _in_weights(text) if uses_weights() else text


@cache
def _in_weights(text: str) -> str:
    is_prose = len(text.split()) > 3 or len(text) > 24

    def rewritten(match: re.Match[str]) -> str:
        if match["index"]:
            return f"w{match['index']}"
        return "(b, w)" if match[0] == "θ" and is_prose else _IN_WEIGHTS[match[0]]

    return _SYMBOL.sub(rewritten, text)

"""Reads an attempt from what a program printed."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from core.errors import InputError
from core.support.arrays import Floats
from core.support.messages import Message
from core.support.wording import quoted
from core.teaching.checking.attempt import Attempt, Quantity, Readings
from core.teaching.checking.histories import BIAS, exponent_of, from_columns

_DIGITS = r"(?<![\w.])[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|nan|inf)"
_NUMBER = rf"{_DIGITS}(?!\w|\.[0-9])"
_LABELS = {
    "bias_gradient": r"(?:dj_?/?)?db|grad_b",
    "gradient": r"(?:dj_?/?)?d(?:w|theta)\w*|grad(?:ients?|_\w+)?|∇j?|梯度",
    "cost": r"\w*(?:cost|loss)\w*|j|j_hist\w*|mse|代价|损失",
    "prediction": r"predict\w*|y_?(?:hat|pred)|[hf](?:_wb)?(?=\()|预测值?",
    "bias": BIAS,
    "theta": r"(?:final_)?(?:w|weights?|theta|θ|coef|slope|a)(?:_\w*|[0-9₀-₉]+)?",
}
_TOKEN = re.compile(
    "|".join([f"(?P<number>{_NUMBER})", *(rf"(?<!\w)(?P<{k}>{v})(?!\w)" for k, v in _LABELS.items())])
)
_NOISE = re.compile(
    r"^.*accuracy.*|^[^\w\n]*expected.*|gradient descent|\ba\b(?!\s*[=:])|grad_fn=<\w+>"
    r"|shape[ =:]*\([\d, ]*\)|(?:alpha|α|lr|learning.rate) *[=:] *[-+.e\d]+",
    re.MULTILINE,
)
# As in theta[0] = 1.5, or theta 0 = 1.5.
_INDEX = re.compile(r"(?<=\w)\[[0-9]+\]|(?<=[aθw])(?:\([0-9]+\)| [0-9]+)(?= *[=:])")
_THETA_0 = re.compile(r"(?<!\w)(?:theta|θ)[_ ]?(?:0|₀|\[0\])(?= *[=:])")
_COUNT = re.compile(
    r"\b(?:iter\w*|epoch|step)\W{1,8}(\d+)(?: */ *\d+)?\b|\b(\d+) (?:iteration|epoch|step)s?\b"
)
_AT = re.compile(r"\b(?:at|with|for)\b|(?<!\w)(?:[jhf]|f_wb|cost|grad\w*|predict\w*)\(")
_EQUATION = re.compile(r"^(?>.*?\b(?:y|h\(x\)) *=).*\d *\*? *x\d*\b", re.MULTILINE)  # y = 1.17x - 3.63
_THOUSANDS = re.compile(r"(?<![\d.,(\[])\d{1,3}(?:,\d{3})+(?!\d)")

_EVALUATED: dict[str, Quantity] = {"cost": "cost", "gradient": "gradient", "prediction": "prediction"}
_MOST_STATEMENTS = 8


def typed_attempts(text: str, parameters: int) -> list[Readings]:
    """For each statement, such as `w = 1.17, b = -3.63` or `J(-1, 2) = 54.24`. Raises InputError."""
    if not text.strip():
        raise InputError(Message("There are no numbers to check. Paste what your program printed."))
    plain = _NOISE.sub(" ", text.lower().replace("−", "-"))
    plain = re.sub(r"(?<=\d),(?=\d{3}(,\d{3})* (iter|epoch|step))", "", plain)
    plain = _INDEX.sub("", _THETA_0.sub("b", plain))
    counted = [line for line in plain.splitlines() if _COUNT.search(line)]
    if len(counted) > 1 or (counted and "\n" not in plain.strip() and _COUNT.match(plain.strip("[ "))):
        found = [_from_a_log(counted, parameters)]
    else:
        found = [_readings(statement, parameters) for statement in _statements(_COUNT.sub(" ", plain))]
    if not (found := list(filter(None, found))):
        raise InputError(Message("There is no θ, cost, gradient or prediction to check in {}.", quoted(text)))
    if len(found) > _MOST_STATEMENTS:
        raise InputError(
            Message("Check up to {} results at a time, or number them as iterations.", _MOST_STATEMENTS)
        )
    return found


def _statements(text: str) -> list[str]:
    """A line with another quantity begins one, unless what came before only says at which θ."""
    statements: list[list[str]] = []
    last_kind, cells = "", list[str]()  # of the last statement
    for line in re.split(r"\n|(?<=[\d\])])[,;]? +(?=cost|loss|grad|j\b|dj_dw)", text):
        labels = {token.lastgroup for token in _TOKEN.finditer(line)}
        label = next((one for one in _LABELS if one in labels), "")
        kind, says_where = label.removeprefix("bias_").replace("bias", "theta"), _AT.search(line)
        is_a_point = (
            last_kind == "theta"
            and kind in ("cost", "gradient")
            and not says_where
            and (any(map(_AT.search, statements[-1])) or _are_round(cells))
        )
        goes_on = not kind or not cells or (kind == last_kind and not says_where and kind != "prediction")
        if not (statements and (goes_on or is_a_point)):
            statements.append([])
            last_kind, cells = "", []
        if is_a_point:
            statements[-1].insert(0, "at")
        statements[-1].append(line)
        last_kind = kind or last_kind
        cells += re.findall(_NUMBER, line)
    return list(map("\n".join, statements))


def _are_round(cells: Sequence[str]) -> bool:
    return all(len(cell.strip("-0.")) < 3 for cell in cells)


def _readings(plain: str, parameters: int) -> Readings:
    if _EQUATION.search(plain):
        terms = re.findall(rf"({_DIGITS}) *(\*? *x)?", re.sub(r"([-+]) +", r" \1", plain.partition("=")[2]))
        theta = [cell for cell, _ in sorted(terms, key=lambda term: bool(term[1]))]
        return [Attempt("theta", *_numbers([theta]), labelled=True)] if theta else []
    table = [re.findall(_NUMBER, row) for row in re.findall(r"\[([^][]*)\]", plain)]
    if len(table) == parameters and min(map(len, table)) > parameters + 2:  # a θ that broadcasting has spread
        return [Attempt("theta", *_numbers([[row[0] for row in table]]))]
    if at_a_point := _at_a_point(plain, parameters):
        return [at_a_point]
    fields, labelled = _fields(plain)
    for quantity in ("theta", "gradient", "cost", "prediction"):
        if cells := fields.get(quantity):
            return _shaped(quantity, cells, plain, parameters, labelled)
    return []


def _fields(line: str) -> tuple[dict[str, list[str]], bool]:
    """The numbers of each quantity with any intercept first, and whether the intercept was labelled."""
    groups: list[tuple[list[str], list[str]]] = [([], [])]
    for token in _TOKEN.finditer(line):
        if token.lastgroup == "number":
            groups[-1][1].append(token[0])
        elif groups[-1][1]:
            groups.append(([str(token.lastgroup)], []))
        else:
            groups[-1][0].append(str(token.lastgroup))
    fields: dict[str, list[str]] = {}
    for labels, cells in groups:
        role = next((label for label in _LABELS if label in labels), "theta")
        quantity = {"bias": "theta", "bias_gradient": "gradient"}.get(role, role)
        own = fields.setdefault(quantity, [])
        if quantity != role:  # `w, b: 1.17 -3.63` names them in their order
            place = len(cells) - 1 if quantity in labels[: labels.index(role)] else 0
            own[:0], cells = cells[place : place + 1], [*cells[:place], *cells[place + 1 :]]
        own += cells
    has_bias = any(label.startswith("bias") for labels, _ in groups for label in labels)
    return fields, has_bias and not re.search(r"(?<!\w)a\s*[=:]", line)  # in y = a + bx, b is the slope


def _at_a_point(text: str, parameters: int) -> Attempt | None:
    """A cost or a gradient at some θ, or a prediction at some features."""
    label = next((one for one in _TOKEN.finditer(text) if one.lastgroup in _EVALUATED), None)
    at = _AT.search(text)
    if not (label and (at or label.lastgroup == "prediction")):
        return None
    quantity = _EVALUATED[str(label.lastgroup)]
    size = parameters if quantity == "gradient" else 1
    numbers = _THOUSANDS.sub(lambda one: one[0].replace(",", ""), text) if quantity == "prediction" else text
    cells = re.findall(_NUMBER, numbers)
    comes_first = at and re.search(_NUMBER, text[label.end() : at.start()])
    own, point = (cells[:size], cells[size:]) if comes_first else (cells[-size:], cells[:-size])
    if len(own) < size or (point and quantity != "prediction" and len(point) != parameters):
        return None
    return Attempt(quantity, *_numbers([own]), point=np.array(point, np.float64) if point else None)


def _shaped(
    quantity: Quantity,
    cells: list[str],
    text: str,
    parameters: int,
    labelled: bool,
) -> Readings:
    """One value or a history, by the number of the cells and by the lines that they are on."""
    single = Attempt(quantity, *_numbers([cells]), labelled=labelled)
    costs = Attempt(
        "cost", *_numbers([[cell] for cell in cells]), np.arange(len(cells)) if cells[1:] else None
    )
    if quantity != "theta":
        return [costs if quantity == "cost" else single]
    if len(cells) == parameters:
        return [single]
    rows = [_fields(line)[0].get("theta", []) for line in text.splitlines()]
    rows = [row for row in rows if row]
    if len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
        return from_columns([""] * len(rows[0]), *_numbers(rows), parameters, quoted(text))
    is_named = any(token.lastgroup != "number" for token in _TOKEN.finditer(text))
    readings = [single] if len(cells) < parameters else []
    if len(cells) > parameters and not len(cells) % parameters:
        values, units = (each.reshape(-1, parameters) for each in _numbers([cells]))
        readings.append(Attempt("theta", values, units, np.arange(len(values))))
    if not is_named and (len(cells) == 1 or len(cells) > parameters) and not (costs.values < 0).any():
        readings.insert(0, costs)
    return readings or [single]


def _from_a_log(lines: Sequence[str], parameters: int) -> Readings:
    """Lines such as `Iteration 150: Cost 5.31  w: 0.9, b: -1.2`. θ tells the most, if it is there."""
    marks = [found for line in lines if (found := _COUNT.search(line))]
    counts = np.array([min(int(mark[1] or mark[2]), 10**15) for mark in marks])
    parsed = [_fields(_COUNT.sub(" ", line)) for line in lines]
    kept = np.unique(counts, return_index=True)[1]
    for quantity in ("theta", "cost", "gradient"):
        rows = [parsed[k][0].get(quantity, []) for k in kept]
        if rows[0] and len(set(map(len, rows))) == 1:
            is_cost = quantity == "theta" and len(rows[0]) == 1 < parameters
            return [
                Attempt("cost" if is_cost else quantity, *_numbers(rows), counts[kept], None, parsed[0][1])
            ]
    return []


def _numbers(rows: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    """The values, and the units of their last digits."""
    units = [[10.0 ** max(min(exponent_of(Decimal(cell)), 300), -300) for cell in row] for row in rows]
    return np.array(rows, np.float64), np.array(units)

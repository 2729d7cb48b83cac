"""Reads an attempt from what a program printed, or from a table that it saved."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from core.errors import InputError
from core.support.arrays import Floats, Ints
from core.support.messages import Message, Text
from core.support.wording import count, quoted
from core.table import Kind, Table
from core.teaching.checking.attempt import Attempt, Quantity

_DIGITS = r"(?<![\w.])[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|nan|inf)"
_NUMBER = rf"{_DIGITS}(?!\w|\.[0-9])"
_LABELS = {
    "bias_gradient": r"(?:dj_?/?)?db|grad_b",
    "gradient": r"(?:dj_?/?)?d(?:w|theta)\w*|grad(?:ients?|_\w+)?|∇j?|梯度",
    "cost": r"\w*(?:cost|loss)\w*|j|j_hist\w*|mse|代价|损失",
    "prediction": r"predict\w*|y_?(?:hat|pred)|[hf](?:_wb)?(?=\()|预测值?",
    "bias": r"(?:final_)?(?:b|bias|intercept)(?:_|_final)?",
    "theta": r"(?:final_)?(?:w|weights?|theta|θ|coef|slope|a)(?:_\w*|[0-9₀-₉]+)?",
}
_TOKEN = re.compile(
    "|".join([f"(?P<number>{_NUMBER})", *(rf"(?<!\w)(?P<{k}>{v})(?!\w)" for k, v in _LABELS.items())])
)
_NOISE = re.compile(
    r"gradient descent|^\W*expected.*|\ba\b(?!\s*[=:])|grad_fn=<\w+>"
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
_THOUSANDS = re.compile(r"(?<![\d.,(\[])\d{1,3}(?:,\d{3})+(?!\d)")
_BIAS = re.compile(_LABELS["bias"], re.IGNORECASE)
_COST_NAME = re.compile(r"j|j[_(].*|((train|val)\w*[_ ])?(cost|loss|error|mse)\w*", re.IGNORECASE)
_ZERO_DECIMALS = 6  # assumed of a history that is all zeros, and so shows none


def typed_attempts(text: str, parameters: int) -> list[Attempt]:
    """What the text may mean, the likeliest first. It can be `w = 1.17, b = -3.63` or `J(-1, 2) = 54.24`."""
    plain = _NOISE.sub(" ", text.lower().replace("−", "-"))
    plain = re.sub(r"(?<=\d),(?=\d{3}(,\d{3})* (iter|epoch|step))", "", plain)
    plain = _INDEX.sub("", _THETA_0.sub("b", plain))
    if re.search(r"\b(y|h\(x\)) *=.*\d *\*? *x\d*\b", plain):  # an equation, such as y = 1.17x - 3.63
        terms = re.findall(rf"({_DIGITS}) *(\*? *x)?", re.sub(r"([-+]) +", r" \1", plain.partition("=")[2]))
        theta = [cell for cell, _ in sorted(terms, key=lambda term: bool(term[1]))]
        return [Attempt("theta", *_numbers([theta]), labelled=True)] if theta else _nothing_in(text)
    table = [re.findall(_NUMBER, row) for row in re.findall(r"\[([^][]*)\]", plain)]
    if len(table) == parameters and min(map(len, table)) > parameters + 2:  # a θ that broadcasting has spread
        return [Attempt("theta", *_numbers([[row[0] for row in table]]))]
    counted = [line for line in plain.splitlines() if _COUNT.search(line)]
    if len(counted) > 1 or (counted and "\n" not in plain.strip() and _COUNT.match(plain.strip("[ "))):
        return _from_a_log(counted, parameters) or _nothing_in(text)
    plain = _COUNT.sub(" ", plain)
    if at_a_point := _at_a_point(plain, parameters):
        return [at_a_point]
    fields, labelled = _fields(plain)
    for quantity in ("theta", "gradient", "cost", "prediction"):
        if cells := fields.get(quantity):
            return _shaped(quantity, cells, plain, parameters, labelled, fields)
    return _nothing_in(text)


def history_attempts(table: Table, parameters: int) -> list[Attempt]:
    """From a table with a row for each iteration or epoch: θ, the cost or both, and perhaps a count."""
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    values = np.array([column.values.to_numpy() for column in numeric], np.float64).T
    return _from_columns([column.name for column in numeric], values, None, parameters, table.source.label)


def _nothing_in(text: str) -> list[Attempt]:
    raise InputError(Message("There are no numbers to check in {}.", quoted(text)))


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
        if quantity == role:
            fields[quantity] = [*fields.get(quantity, []), *cells]
        else:  # `w, b: 1.17 -3.63` names them in their order
            place = len(cells) - 1 if quantity in labels[: labels.index(role)] else 0
            others = [*fields.get(quantity, []), *cells[:place], *cells[place + 1 :]]
            fields[quantity] = [*cells[place : place + 1], *others]
    has_bias = any(label.startswith("bias") for labels, _ in groups for label in labels)
    return fields, has_bias and not re.search(r"(?<!\w)a\s*[=:]", line)  # in y = a + bx, b is the slope


def _at_a_point(text: str, parameters: int) -> Attempt | None:
    """A cost or a gradient at some θ, or a prediction at some features."""
    label = next((one for one in _TOKEN.finditer(text) if one.lastgroup in _EVALUATED), None)
    if not (label and (at := _AT.search(text))):
        return None
    quantity = _EVALUATED[str(label.lastgroup)]
    size = parameters if quantity == "gradient" else 1
    numbers = _THOUSANDS.sub(lambda one: one[0].replace(",", ""), text) if quantity == "prediction" else text
    cells = re.findall(_NUMBER, numbers)
    comes_first = re.search(_NUMBER, text[label.end() : at.start()])
    own, point = (cells[:size], cells[size:]) if comes_first else (cells[-size:], cells[:-size])
    if len(own) < size or (point and quantity != "prediction" and len(point) != parameters):
        return None
    return Attempt(quantity, *_numbers([own]), point=np.array(point, np.float64) if point else None)


_EVALUATED: dict[str, Quantity] = {"cost": "cost", "gradient": "gradient", "prediction": "prediction"}


def _shaped(
    quantity: Quantity,
    cells: list[str],
    text: str,
    parameters: int,
    labelled: bool,
    fields: dict[str, list[str]],
) -> list[Attempt]:
    """One value or a history, by the number of the cells and by the lines that they are on."""
    single = Attempt(quantity, *_numbers([cells]), labelled=labelled)
    costs = Attempt(
        "cost", *_numbers([[cell] for cell in cells]), np.arange(len(cells)) if cells[1:] else None
    )
    if quantity != "theta":
        return [costs if quantity == "cost" else single]
    if len(cells) == parameters:  # the θ may be only where the learner looked at the cost
        others = [
            Attempt(other, *_numbers([fields[other]]), point=single.values[0], labelled=labelled)
            for other in _EVALUATED.values()
            if other != "prediction" and len(fields.get(other, ())) == (1 if other == "cost" else parameters)
        ]
        is_round = all(len(cell.strip("-0.")) < 3 for cell in cells)
        return others if others and is_round else [single]
    rows = [_fields(line)[0].get("theta", []) for line in text.splitlines()]
    rows = [row for row in rows if row]
    if len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
        return _from_columns([""] * len(rows[0]), *_numbers(rows), parameters, quoted(text))
    is_named = any(token.lastgroup != "number" for token in _TOKEN.finditer(text))
    readings = [single] if len(cells) < parameters else []
    if len(cells) > parameters and not len(cells) % parameters:
        values, units = (each.reshape(-1, parameters) for each in _numbers([cells]))
        readings.append(Attempt("theta", values, units, np.arange(len(values))))
    if not is_named and (len(cells) == 1 or len(cells) > parameters) and not (costs.values < 0).any():
        is_falling = (np.diff(costs.values[:, 0]) <= 0).all()
        readings.insert(0 if is_falling else len(readings), costs)
    return readings or [single]


def _from_a_log(lines: Sequence[str], parameters: int) -> list[Attempt]:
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


def _from_columns(
    names: list[str], values: Floats, units: Floats | None, parameters: int, source: Text
) -> list[Attempt]:
    columns, counts = list(range(len(names))), np.arange(len(values))
    costs = [j for j in columns if _COST_NAME.fullmatch(names[j])]
    if len(columns) > 1 and _are_counts(values[:, 0]):
        counts = values[:, columns.pop(0)].astype(np.int64)
    columns = [j for j in columns if j not in costs]
    if len(columns) == parameters + 1:  # an unnamed cost comes first or last
        columns.pop(0 if _falls(values[:, columns[0]]) >= _falls(values[:, columns[-1]]) else -1)
    if columns and _BIAS.fullmatch(names[columns[-1]]) and names[columns[0]] != "a":
        columns.insert(0, columns.pop())

    def attempt(quantity: Quantity, which: list[int], counts: Ints = counts) -> Attempt:
        own, labelled = values[:, which], bool(_BIAS.fullmatch(names[which[0]]))
        return Attempt(
            quantity, own, _last_digits(own) if units is None else units[:, which], counts, None, labelled
        )

    readings = [attempt("theta", columns)] if max(parameters - 1, 1) <= len(columns) <= parameters else []
    if len(columns) == 1 or (costs and not columns):
        readings.insert(0 if parameters > 1 else 1, attempt("cost", columns or costs[:1]))
    if not readings:
        template = Message(
            "{} has {} that could be θ, but θ has {:,}.", source, count(len(columns), "column"), parameters
        )
        raise InputError(template)
    return readings


def _numbers(rows: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    """The values, and the units of their last digits."""
    units = [[10.0 ** max(min(_exponent(Decimal(cell)), 300), -300) for cell in row] for row in rows]
    return np.array(rows, np.float64), np.array(units)


def _last_digits(values: Floats) -> Floats:
    """One format wrote them all, to so many decimals or so many digits. The longest values show which."""
    sample = values[np.isfinite(values) & (values != 0)]
    written = [Decimal(repr(value)).normalize() for value in sample[:: len(sample) // 2000 + 1].tolist()]
    if not written:
        return np.full_like(values, 10.0**-_ZERO_DECIMALS)
    finest = min(*map(_exponent, written), 0)
    digits = max(len(value.as_tuple().digits) for value in written)
    with np.errstate(divide="ignore"):
        units: Floats = 10.0 ** np.fmax(np.floor(np.log10(np.abs(values))) + 1 - digits, finest)
    return units


def _exponent(value: Decimal) -> int:
    exponent = value.as_tuple().exponent
    return exponent if isinstance(exponent, int) else 0


def _are_counts(values: Floats) -> bool:
    return bool(((values % 1 == 0) & (values >= 0) & (values < 1e15)).all() and (np.diff(values) > 0).all())


def _falls(values: Floats) -> float:
    return float((np.diff(values) < 0).sum() * (values >= 0).all())

"""Weka's ARFF. scipy's reader takes neither strings nor text outside ASCII, and liac-arff takes no dates."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from core.errors import InputError
from core.reading.formats.contents import Typed
from core.reading.formats.frames import as_typed
from core.reading.formats.refusals import check_shape, long_line
from core.reading.text import to_utf8
from core.support import limits
from core.support.arrays import Ints, spans
from core.support.memory import require
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import count, quoted

_BATCH_CELLS = 100_000
_TOKEN = re.compile(r"""%.*|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|[^\s,{}%]+""")
_SPECIAL = re.compile(r"""['"{%\s]""")
_NUMERIC = ("numeric", "real", "integer")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d",
    "HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%3f", "a": "%p", "Z": "%z",
}  # fmt: skip

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # "{" for a list of values
    detail: str  # the first of those values, or the pattern of a date

    @property
    def default(self) -> str | None:
        """What a sparse row means by leaving it out."""
        return "0" if self.kind in _NUMERIC else self.detail if self.kind == "{" else None


def read_arff(data: bytes, progress: Progress) -> Typed:
    breaks = data.count(b"\n") or data.count(b"\r")
    check_shape(breaks - breaks // 100, 1)  # some lines are the header, or comments
    require(6 * len(data) + 120 * breaks)
    utf8, _ = to_utf8(data, None)
    text = [line.decode(errors="replace") for line in utf8.removeprefix(b"\xef\xbb\xbf").splitlines()]
    if max(map(len, text), default=0) > limits.LINE_BYTES:
        raise long_line()
    lines = ((n, bare) for n, line in enumerate(text, 1) if (bare := line.strip()) and bare[0] != "%")
    attributes = _header(lines)
    body = list(lines)
    check_shape(len(body), len(attributes))
    if not body:
        raise InputError(Message("it has no rows of data."))
    require(48 * len(body) * len(attributes))
    schema = {str(j): pl.String for j in range(len(attributes))}
    batches = []
    for span in spans(len(body), _BATCH_CELLS // len(attributes) + 1):
        progress.report(Message("Reading the columns"), span.start / len(body))
        rows = [_row(line, number, attributes) for number, line in body[span]]
        batches.append(pl.DataFrame(rows, schema, orient="row"))
    numbers = np.array([number for number, _ in body], np.int64)
    cells = pl.concat(batches, rechunk=True)
    columns = [_column(*pair, numbers) for pair in zip(cells, attributes, strict=True)]
    nominal = frozenset(j for j, attribute in enumerate(attributes) if attribute.kind == "{")
    table = as_typed([attribute.name for attribute in attributes], columns, "ARFF")
    return replace(table, categories=nominal, text=text, lines=numbers)


def _header(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        keyword, name, kind, detail = [*_tokens(line), "", "", "", ""][:4]
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() == "@relation":
            continue
        kind = kind.lower().partition("[")[0]  # old files give a range, as in real[0,1]
        if keyword.lower() != "@attribute" or kind not in (*_NUMERIC, "{", "string", "date"):
            raise InputError(
                Message(
                    "line {:,} declares no numeric, nominal, string or date attribute: {}.",
                    number,
                    quoted(line),
                )
            )
        attributes.append(_Attribute(_unquoted(name), kind, _unquoted(detail)))
        check_shape(0, len(attributes))
    raise InputError(Message("it is an ARFF file with no @data line."))


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[str | None]:
    if not _SPECIAL.search(line):
        tokens = line.removesuffix(",").split(",")
    elif "{" in (tokens := _tokens(line))[1:]:
        raise InputError(Message("line {:,} gives its row a weight, which cannot be used.", number))
    values = [None if token == "?" else _unquoted(token) for token in tokens]
    if tokens[:1] == ["{"] and tokens[-1] == "}" and len(tokens) % 2 == 0:
        row = [attribute.default for attribute in attributes]
        for index, value in zip(tokens[1:-1:2], values[2::2], strict=True):
            if not (re.fullmatch("[0-9]{1,9}", index) and int(index) < len(row)):
                raise InputError(Message("line {:,} refers to no attribute by {}.", number, quoted(index)))
            row[int(index)] = value
        return row
    if len(values) != len(attributes) or tokens[0] == "{":
        raise InputError(
            Message(
                "line {:,} does not have the {} that the header declares.",
                number,
                count(len(attributes), "cell"),
            )
        )
    return values


def _column(cells: pl.Series, attribute: _Attribute, lines: Ints) -> pl.Series:
    cells = cells.replace("", None)
    if attribute.kind == "date":
        return _dates(cells, attribute.detail)
    if attribute.kind not in _NUMERIC:
        return cells
    if (whole := cells.cast(pl.Int128, strict=False)).count() == cells.count():
        return whole
    numbers = cells.cast(pl.Float64, strict=False)
    for row in (numbers.is_null() & cells.is_not_null()).arg_true().head(1):
        raise InputError(
            Message(
                "{} is declared numeric, but line {:,} has {}.",
                quoted(attribute.name),
                int(lines[row]),
                quoted(cells[row]),
            )
        )
    return numbers


def _dates(cells: pl.Series, pattern: str) -> pl.Series:
    """The dates by their Java pattern. If it does not fit them all, they stay as they are written."""
    form = re.sub(r"'([^']*)'|([A-Za-z])\2*", lambda m: m[1] or _DATE_FIELDS.get(m[0], m[0]), pattern)
    if "y" in pattern:
        with suppress(pl.exceptions.PolarsError):
            return cells.str.to_datetime(form) if ":" in form or "%H" in form else cells.str.to_date(form)
    return cells

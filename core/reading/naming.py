"""The columns' names, and the types that the user has given them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from core.errors import InputError
from core.settings import Reading
from core.support.messages import Message, Text, phrase
from core.support.wording import listing, quoted
from core.table import Column, Kind, find_column


def named_columns(
    names: Sequence[str],
    cells: Sequence[pl.Series],
    positions: Sequence[int],
    options: Reading,
    optional: Collection[str] = (),
) -> list[Column]:
    """The columns as text. The renames and types that are `optional` may be of columns that are absent."""
    columns = [
        Column(key, _title(key, position), Kind.TEXT, series, series, position, key)
        for key, series, position in zip(_distinct(names), cells, positions, strict=True)
    ]
    renamed: dict[Column, Column] = {}
    for text in options.renames:
        pairs = [(text[:at], text[at + 1 :].strip()) for at, letter in enumerate(text) if letter == "="]
        old, new = next((pair for pair in pairs if find_column(columns, pair[0])), pairs[0])
        if column := _column(columns, old, text in optional):
            renamed[column] = replace(column, key=new, title=new)
    columns = [renamed.get(column, column) for column in columns]
    if twice := [key for key, times in Counter(column.key for column in columns).items() if times > 1]:
        raise InputError(Message("two columns would be called {}.", quoted(twice[0])))
    for text in options.types:
        name, _, kind = text.rpartition("=")
        if column := _column(columns, name, text in optional):
            columns[columns.index(column)] = replace(column, given_type=kind)
    return columns


def is_unnamed(column: Column) -> bool:
    return column.title != column.key or column.key.startswith("Unnamed: ")


def _column(columns: Sequence[Column], name: str, is_optional: bool) -> Column | None:
    if (column := find_column(columns, name)) or is_optional:
        return column
    names = listing([quoted(column.title) for column in columns], most=20)
    raise InputError(Message("it has no column {}. Its columns are {}.", quoted(name), names))


def _title(key: str, position: int) -> Text:
    return Message("column {}", position) if key == _unnamed(position - 1) else key


def _unnamed(j: int) -> str:
    return phrase("column {}").format(j + 1)


def _distinct(names: Sequence[str]) -> list[str]:
    names = [name.replace("\r\n", "\n") for name in names]
    taken, seen, distinct = set(names), Counter[str](), []
    for j, given in enumerate(names):
        name = base = given or _unnamed(j)
        seen[base] += 1
        while name in taken and not (name == given and seen[base] == 1):
            seen[base] = max(seen[base], 2)
            name = f"{base} ({seen[base]})"
            seen[base] += name in taken
        taken.add(name)
        distinct.append(name)
    return distinct

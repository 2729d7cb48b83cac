"""A random table, written in a random dialect, reads back as the same numbers."""

import csv
import io
import random

from hypothesis import given
from hypothesis import strategies as st

from core.reading import read_table
from tests.support import source

WORDS = ["north", "New York", "a, b", 'said "so"', "x;y", "two\nlines", "café", "None"]


def written(value, decimals, comma, grouped, symbol):
    text = f"{value:{',' if grouped else ''}.{decimals}f}"
    return symbol.format(text.translate(str.maketrans(",.", ".,")) if comma else text)


@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t| "),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    comma=st.booleans(),
    grouped=st.booleans(),
    header=st.booleans(),
    title=st.booleans(),
    footer=st.booleans(),
    text_column=st.booleans(),
)
def test_round_trip(
    seed, separator, line_end, encoding, quoting, comma, grouped, header, title, footer, text_column
):
    rng = random.Random(seed)
    rows, columns, cells = rng.choice([4, 30, 400]), [], []
    for _ in range(rng.randint(2, 6)):
        decimals, size = rng.choice([1, 2, 5]), 10 ** rng.randint(0, 7)
        symbol = rng.choice(["{}", "{}", "{}", "${}", "{}%"])
        column = [round(rng.uniform(-size, size), decimals) for _ in range(rows)]
        cells.append([written(value, decimals, comma, grouped, symbol) for value in column])
        if len(columns) == 1:
            gap = rng.randrange(rows)
            column[gap], cells[-1][gap] = None, rng.choice(["NA", "?"])
        columns.append(column)
    if text_column:
        words = [word for word in WORDS if "\n" not in word or (separator != " " and line_end != "\r")]
        at = rng.randint(0, len(columns))
        columns.insert(at, rng.choices(words, k=rows))
        cells.insert(at, columns[at])
    names = [f"v{j}" if header else f"column {j + 1}" for j in range(len(columns))]

    output = io.StringIO()
    output.write(f"Survey results{line_end}{line_end}" * title)
    writer = csv.writer(output, delimiter=separator, lineterminator="\r\n", quoting=quoting)
    writer.writerows([names] * header + list(zip(*cells, strict=True)))
    output.write(f"{line_end}Collected by the survey office{line_end}" * footer)
    table = read_table(source(output.getvalue().replace("\r\n", line_end).encode(encoding)))

    assert {column.name: column.values.to_list() for column in table.columns} == dict(
        zip(names, columns, strict=True)
    )

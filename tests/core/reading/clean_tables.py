"""Seeded tables with nothing wrong in them, of every size and kind of number."""

import numpy as np


def _column(rng, rows):
    kind = rng.integers(9)
    if kind == 0:
        return rng.integers(0, rng.choice([2, 5, 10, 100]), rows)
    if kind == 1:
        return rng.integers(1, rng.choice([10, 20, 1000, 100_000]), rows)
    if kind == 2:
        return rng.integers(-rng.choice([9, 50]), 50, rows)
    if kind == 3:
        return np.arange(rows) * rng.choice([1, 1, 2, 5, 10]) + rng.choice([0, 1, 10, 1990])
    if kind == 4:
        return (rng.lognormal(size=rows) * 10 ** rng.integers(1, 4)).round(rng.integers(3))
    if kind == 5:
        return rng.uniform(0, 10 ** rng.integers(4), rows).round(rng.integers(1, 5))
    return rng.normal(rng.choice([0, 0, 5, 100]), 10.0 ** rng.integers(-1, 3), rows).round(rng.integers(1, 7))


def clean_table(seed):
    """The text, and its number of rows."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([3, 4, 5, 6, 7, 8, 10, 12, 20, 50, 200, 1000]))
    columns = [_column(rng, rows) for _ in range(rng.choice([1, 1, 2, 3, 8]))]
    y = sum(column * rng.uniform(-1, 3) for column in columns)
    columns.append((y + rng.normal(size=rows) * y.std() * rng.choice([0.02, 0.3, 1])).round(rng.integers(4)))
    cells = [[f"{value:.10g}" for value in column] for column in columns]
    names = [f"x{j}" for j in range(1, len(columns))] + ["y"]
    if rng.random() < 0.4:
        labels = (
            [f"site {row}" for row in range(rows)] if rng.random() < 0.6 else rng.choice(list("abc"), rows)
        )
        cells, names = [labels, *cells], ["name", *names]
    lines = [names] * (rng.random() < 0.85) + list(zip(*cells, strict=True))
    separator = rng.choice([",", ",", ",", "\t", ";"])
    return "".join(separator.join(line) + "\n" for line in lines), rows

"""Generated ill-conditioned polynomials, against exact rational arithmetic. They need no outside file."""

import math
from fractions import Fraction

import numpy as np
import pytest

from tests.support import as_csv, fitted


def solve_exactly(x, y, degree):
    """θ and its standard errors, by Gauss-Jordan elimination on the normal equation."""
    design = [[Fraction(value) ** power for power in range(degree + 1)] for value in x.tolist()]
    targets, size = list(map(Fraction, y.tolist())), degree + 1
    rows = [
        [sum(row[i] * row[j] for row in design) for j in range(size)]
        + [Fraction(i == j) for j in range(size)]
        + [sum(row[i] * target for row, target in zip(design, targets, strict=True))]
        for i in range(size)
    ]
    for i in range(size):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    theta = [row[-1] for row in rows]
    fits = (sum(a * b for a, b in zip(row, theta, strict=True)) for row in design)
    variance = sum((target - fit) ** 2 for target, fit in zip(targets, fits, strict=True)) / (len(x) - size)
    return list(map(float, theta)), [math.sqrt(variance * rows[i][size + i]) for i in range(size)]


def hard_problem(kind, rng):
    if kind == "a narrow range far from 0":
        x, degree = rng.uniform(-9, -3, 80), 10
        return x, np.tanh(x + 6) + 0.01 * rng.normal(size=80), degree
    if kind == "years":
        x, degree = 1990 + rng.uniform(0, 35, 50), 4
        return x, np.sin(x / 5) + 0.1 * rng.normal(size=50), degree
    x, degree = rng.uniform(0, 20, 30), 5
    return x, np.polyval(np.ones(6), x) + 1e7 * rng.normal(size=30), degree


@pytest.mark.parametrize("kind", ["a narrow range far from 0", "years", "noise that dwarfs the curve"])
@pytest.mark.parametrize("seed", range(3))
def test_theta_has_13_digits_and_so_have_its_errors(seed, kind):
    x, y, degree = hard_problem(kind, np.random.default_rng(seed))
    study, run = fitted(as_csv(x, y), degree=degree, method="normal")
    theta, errors = solve_exactly(x, y, degree)
    np.testing.assert_allclose(run.theta(), theta, rtol=1e-13)
    np.testing.assert_allclose(study.statistics.std_err, errors, rtol=1e-13)

"""Explain's arithmetic, redone in exact fractions from the text that it shows."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from core.teaching.explanation import Symbols, explain
from tests.support import as_csv, fitted, random_problem, reference

NUMBER = r"\(?(-?[\d.]+(?:e-?\d+)?)\)?"


def shown(study, run, index):
    markup = explain(run, index, Symbols(), study.table.lines)
    return " ".join(re.sub("<[^>]*>", " ", markup).replace("−", "-").split())


def rounds_to(value, text):
    return abs(value - Fraction(text)) <= Fraction(10) ** Decimal(text).as_tuple().exponent / 2


def assert_true_as_written(text, run, index):
    updates = re.findall(f":= {NUMBER} - {NUMBER} × {NUMBER} ([=≈]) {NUMBER}", text)
    old, new = run.history.thetas[index - 1 : index + 1]
    assert len(updates) == len(new)
    for j, (before, alpha, direction, sign, after) in enumerate(updates):
        assert float(after) == pytest.approx(new[j], rel=1e-3, abs=1e-14 * abs(old[j]))
        if sign == "≈":
            assert "step that is below rounding" in text
            assert new[j] == pytest.approx(old[j], rel=1e-13, abs=0)
        else:
            assert rounds_to(Fraction(before) - Fraction(alpha) * Fraction(direction), after), text
            assert (Fraction(before) == Fraction(after)) == (direction == "0"), text
    for guess, y, error in re.findall(f"h - y = {NUMBER} - {NUMBER} = {NUMBER}", text):
        assert rounds_to(Fraction(guess) - Fraction(y), error), text
    first, second = run.history.costs[index - 1 : index + 1]
    if change := re.search(rf"goes from {NUMBER} to {NUMBER}\.$", text):
        assert np.sign(Fraction(change[2]) - Fraction(change[1])) == np.sign(second - first) != 0
    else:
        assert "change is below rounding" in text and second == pytest.approx(first, rel=1e-12)


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("method", ["batch", "sgd"])
@pytest.mark.parametrize(
    ("scale", "size", "level"),
    [("standard", 1, 0), ("none", 1e-7, 0), ("standard", 1, 1e6), ("range", 1e12, 0)],
)
def test_every_sum_is_true_as_written(scale, size, level, method, rule):
    x, y = random_problem(4, features=2)
    data = as_csv(x, size * y + level)
    study, run = fitted(data, scale=scale, method=method, rule=rule, iterations=3000, epochs=75)
    for index in [*range(1, 20), *range(20, 3001, 23)]:
        assert_true_as_written(shown(study, run, index), run, index)


def test_the_courses_last_step_is_seen_to_move():
    study, run = fitted(reference("course/ex1data1.txt"), scale="none", alpha=0.01, iterations=1500)
    assert_true_as_written(shown(study, run, 1500), run, 1500)


def test_a_step_below_rounding_is_called_so():
    study, run = fitted("x,y\n1,2\n2,4\n4,5\n", scale="none", alpha=1e-20, iterations=1, start=(1.0, 2.0))
    text = shown(study, run, 1)
    assert "1 - 1e-20 × 2 ≈ 1" in text and "step that is below rounding" in text and "cost stays at" in text

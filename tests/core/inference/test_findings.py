"""What is wrong with a fit is said, its cure works, and sound data hears nothing."""

import numpy as np
import pytest

from tests.support import as_csv, fitted, random_problem, reference


def findings(content, **settings):
    return fitted(content, **{"method": "normal"} | settings)[0].examine().findings


def faulty(kind, seed):
    rng = np.random.default_rng(seed)
    x, noise = rng.uniform(1, 10, (300, 2)), rng.normal(size=300)
    if kind == "in step":
        x[:, 1] = x[:, 0] + rng.normal(size=300) / 5
    y = x @ [2, -1] + noise * (x[:, 0] if kind == "uneven" else 1)
    if kind == "One row":
        x[7, 0] = 40
    bends = {"curve with “x2”": (x[:, 1] - 5) ** 2 / 5, "curve with “x1”": (x[:, 0] - 5.5) ** 3 / 15}
    return as_csv(x, y + (bends | {"curve with the prediction": x.prod(axis=1) / 3}).get(kind, 0))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kind",
    ["uneven", "curve with “x2”", "curve with “x1”", "curve with the prediction", "One row", "in step"],
)
def test_each_fault_is_named_first_and_its_cure_ends_it(kind, seed):
    first = findings(table := faulty(kind, seed))[0]
    assert kind in str(first)
    assert findings(table, **first.fixes[0].changes) == ()


def test_sound_data_is_seldom_remarked_on():
    sizes = [(rows, features) for rows in (8, 15, 40, 200, 3_000) for features in (1, 2, 4)]
    remarked = [seed for seed in range(300) if findings(as_csv(*random_problem(seed, *sizes[seed % 15])))]
    assert len(remarked) <= 9


def test_the_house_prices_of_wooldridge():
    said = " ".join(
        map(str, findings(reference("textbook/hprice1.csv"), formula="price ~ lotsize + sqrft + bdrms"))
    )
    assert "line 78" in said and "Cook's distance 32" in said and "uneven" in said


@pytest.mark.parametrize("is_multiplied", [True, False])
def test_the_log_of_the_target_is_offered_only_where_it_cures(is_multiplied):
    rng = np.random.default_rng(0)
    x, noise = rng.uniform(1, 10, (500, 2)), rng.normal(size=500)
    y = np.exp(x @ [0.2, 0.1] + noise / 5) if is_multiplied else 30 + 9 * x[:, 0] + noise * (11 - x[:, 0])
    logs = [fix for one in findings(as_csv(x, y)) for fix in one.fixes if "log" in str(fix.label)]
    assert findings(as_csv(x, y)) and bool(logs) == is_multiplied
    assert all(findings(as_csv(x, y), **fix.changes) == () for fix in logs)

"""The reference solution of a loss that has no quadratic form."""

import numpy as np
import pytest

from core.losses import LOSSES, Loss
from core.project import Project
from core.settings import Settings
from core.study import load
from tests.support import as_csv, random_problem, source


def huber(h, y):
    return np.where(np.abs(h - y) <= 1, (h - y) ** 2 / 2, np.abs(h - y) - 0.5)


@pytest.mark.parametrize("options", [{}, {"ridge": 1e-6}, {"scale": "none"}, {"no_intercept": True}], ids=str)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e4, 1e7])
def test_a_robust_loss_reaches_its_minimum_in_any_units(monkeypatch, unit, options):
    monkeypatch.setitem(LOSSES, "huber", Loss("Huber", huber, lambda h, y: np.clip(h - y, -1, 1), 1.0, ""))
    x, y = random_problem(0, features=5)
    y[0] += 50
    settings = Settings().changed(loss="huber", **options)
    objective = load(Project(source(as_csv(x, y * unit)), settings)).objective
    assert np.abs(objective.gradient(objective.minimiser)).max() < 1e-6 * min(unit, 1)

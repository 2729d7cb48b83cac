"""The recipes of docs/architecture.md, followed in a copy of the source."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from core.model.design import Design, Rows
from core.model.terms import Factor, Indicator, Power, Term
from tests.support import ROOT, as_csv, random_problem, textbook_design

LOSS = """
def smooth_size(h, y):
    return (1 + (h - y) ** 2) ** 0.5 - 1

def smooth_sign(h, y):
    return (h - y) / (1 + (h - y) ** 2) ** 0.5

LOSSES["smooth"] = Loss("Pseudo-Huber", smooth_size, smooth_sign, 1.0, "ψ({h} − {y})")
"""
RULE = """
def sign(g, u, v, t, beta, beta2, decay, epsilon):
    d = np.sign(g)
    return d, u, v

RULES = {"sign": Rule("Sign", sign, ("d = sign g",))} | RULES
"""
EVERY_VIEW = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from core.source import Source
from gui.plots.arrangement import ARRANGEMENT, Arrangement
from gui.plots.base.view import View
from tests.benchmarks.timing import pauses_until, shown_window

sys.excepthook = lambda *error: (sys.__excepthook__(*error), print("failed"))
with shown_window(Path("settings"), warm=False) as window:
    controller = window.controller
    controller.work.open(Source.file("data.csv"), loss="smooth", holdout=0.2)
    controller.runs.finish()
    pauses_until(lambda: controller.playback.ended and not window.findChild(QTimer, "releasing").isActive())
    for view in window.findChildren(View):
        if view.follows_cursor:
            controller.view[ARRANGEMENT].set(Arrangement.of([view.objectName()]))
        window.grab()
    print(controller.playback.frame.run.verdict.status)
"""
X, Y = random_problem(0, features=2)
Y[0] += 50
DESIGN = textbook_design(X)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python in a copy whose kernels were cached before the loss and the rule were added."""
    folder = tmp_path_factory.mktemp("source")
    for package in ("core", "gui", "resources", "tests"):
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "data.csv").write_text(as_csv(X, Y))

    def run(*words):
        environment = os.environ | {"NUMBA_CACHE_DIR": "", "XDG_DATA_HOME": str(folder)}
        return subprocess.check_output(
            [sys.executable, *words], cwd=folder, env=environment, text=True, timeout=300
        )

    fit(run)
    for name, addition in (("losses", LOSS), ("rules", RULE)):
        with (folder / "core" / f"{name}.py").open("a", encoding="utf-8") as file:
            file.write(addition)
    return run


def fit(python, options=""):
    """The command's result, once its exported script is seen to repeat it."""
    code = "import sys, core.cli; sys.exit(core.cli.main())"
    result = json.loads(python("-c", code, "data.csv", "--json", "--script", "fit.py", *options.split()))
    assert_allclose(json.loads(python("fit.py")), result["theta"], rtol=1e-9)
    return result


def test_a_rule_is_one_entry_and_moves_no_other(python):
    for rule, direction in (("sign", np.sign), ("plain", np.positive)):
        theta = np.zeros(3)
        for _ in range(5):
            theta -= 0.1 * direction((DESIGN @ theta - Y) @ DESIGN / len(Y))
        assert_allclose(fit(python, f"--rule {rule} --alpha 0.1 --iterations 5")["theta_scaled"], theta)


def test_a_loss_is_one_entry(python):
    def cost(theta):
        return np.mean(np.hypot(1, DESIGN @ theta - Y) - 1) + 2 * theta[1:] @ theta[1:] / (2 * len(Y))

    best = minimize(cost, np.zeros(3), tol=1e-12)
    batch = fit(python, "--loss smooth --ridge 2")
    assert (batch["status"], batch["exact"]["r_squared"]) == ("converged", None)
    assert_allclose(
        [*batch["theta_scaled"], batch["cost"], batch["exact"]["cost"]], [*best.x, best.fun, best.fun], 1e-5
    )
    stochastic = fit(python, "--loss smooth --ridge 2 --method sgd --batch-size 4 --epochs 300")
    assert stochastic["cost"] == pytest.approx(cost(np.array(stochastic["theta_scaled"])))
    assert stochastic["cost"] < 1.01 * best.fun
    assert fit(python, "--loss smooth --iterations 3")["status"] == "stopped"


def test_every_view_draws_another_loss(python):
    assert python("-c", EVERY_VIEW).split() == ["converged"]


@dataclass(frozen=True)
class Log(Factor):
    name = "log(x)"

    def fill(self, values, out):
        np.log(values, out=out)

    def latex(self, typeset):
        return rf"\log {typeset(self.feature_name)}"

    def numpy(self, values):
        return f"np.log({values})"


def test_a_kind_of_factor_is_one_class_and_any_product_of_them_is_a_term():
    data = np.array([[1.5, 0], [2.0, 1], [3.0, 1]])
    term = Term((Log(0, "x"), Power(0, "x", 2), Indicator(1, "g", 1, "b")))
    rows, expected = Rows.without_target(list(data.T)), np.log(data[:, 0]) * data[:, 0] ** 2 * data[:, 1]
    assert_allclose(Design((), (term,), True).columns(rows)[1], expected)
    assert_allclose(term.precisely(rows.inputs, {}).high, expected)
    assert_allclose(eval(term.numpy("data")), expected)
    assert str(term.name) == "log(x):x^2:g=b" and term.latex(str) == r"\log x \cdot x^{2} \cdot [g=b]"

"""The recipes of docs/architecture.md, followed in a copy of the source."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from core.exports.equation import as_latex
from core.exports.script import write_script
from core.formula.arithmetic import FUNCTIONS, Function
from core.prediction import predict
from tests.support import ROOT, as_csv, fitted, least_squares, random_problem, textbook_design

LOSS = """
def smooth_size(h, y, delta):
    return (1 + (h - y) ** 2) ** 0.5 - 1

def smooth_bend(h, y, delta):
    return (1 + (h - y) ** 2) ** -1.5

def smooth_sign(h, y, delta):
    return (h - y) / (1 + (h - y) ** 2) ** 0.5

LOSSES["smooth"] = Loss("Pseudo-Huber", smooth_size, smooth_sign, smooth_bend, one, 1.0, "ρ", "ψ({h} − {y})")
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


def test_a_function_is_one_entry(monkeypatch, tmp_path):
    monkeypatch.setitem(FUNCTIONS, "arcsinh", Function(np.arcsinh, r"\operatorname{arsinh}(#)", np.sinh))
    study, run = fitted(as_csv(X, Y), formula="arcsinh(y) ~ arcsinh(x1) + x2")
    expected = least_squares(np.column_stack([np.arcsinh(X[:, 0]), X[:, 1]]), np.arcsinh(Y))
    assert_allclose(study.objective.exact.theta, expected)
    assert_allclose(predict(study.objective, [np.zeros(1), np.zeros(1)]).value, np.sinh(expected[0]))
    write_script(run, tmp_path / "fit.py", [])
    assert_allclose(json.loads(subprocess.check_output([sys.executable, tmp_path / "fit.py"])), run.theta())
    assert r"\operatorname{arsinh}(\text{x1})" in as_latex(run)

"""Check my numbers, when the learner's program is not set as Thetascope is."""

import json

import numpy as np
import pytest

from core.cli import main
from core.reading import read_table
from core.teaching.checking import diagnose
from core.teaching.checking.histories import history_attempts
from core.teaching.checking.pasted import typed_attempts
from tests.core.teaching.test_checking import MISTAKES, learners_loop, typed
from tests.support import as_csv, fitted, least_squares, random_problem, reference, source, textbook_design

SCALES = ["none", "standard", "standard-n", "range"]
X, Y = random_problem(1)
DRAGGED = (1.5, -2.0, 0.25, 3.0)


def descent(scale, alpha=0.01, steps=25):
    design, thetas = textbook_design(X, scale), [np.zeros(4)]
    for _ in range(steps):
        thetas.append(thetas[-1] - alpha * (design @ thetas[-1] - Y) @ design / len(Y))
    return np.array(thetas)


def checked(text, data=None, **settings):
    study, _ = fitted(data or as_csv(X, Y), **{"alpha": 0.01, "iterations": 25} | settings)
    is_history = "\n" in text
    return diagnose(
        study,
        history_attempts(read_table(source(text)), 4)
        if is_history
        else typed_attempts(text, len(study.plan.start)),
    )


def written(thetas, history):
    return "\n".join(map(typed, thetas)) if history else typed(thetas[-1])


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("start", ["zeros", DRAGGED])
@pytest.mark.parametrize("given", ["none", "standard"])
@pytest.mark.parametrize("own", SCALES)
def test_a_right_program_is_right_and_its_settings_are_named(own, given, start, last, history):
    diagnosis = checked(written(np.roll(descent(own), -last, axis=1), history), scale=given, start=start)
    assert diagnosis.is_right
    assert diagnosis.matches == (("correct",) if own == "none" else ("correct", "scaled-units"))
    expected = ({} if own == given else {"scale": own}) | ({} if start == "zeros" else {"start": "zeros"})
    assert (diagnosis.settings, diagnosis.intercept_last) == (expected, last)
    headline = diagnosis.sentences[0]
    assert ("Scaling" in headline, "Start" in headline) == (own != given, start != "zeros")


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("bug", MISTAKES)
def test_a_mistake_is_named_with_its_settings(bug, history):
    thetas = learners_loop(X, Y, bug, 0.001, 25, scaled=False)[0]
    diagnosis = checked(written(thetas, history), alpha=0.001)
    assert (diagnosis.matches, diagnosis.settings, diagnosis.is_right) == (
        (bug,),
        {"scale": "none"},
        bug == "doubled-gradient",
    )
    assert any("Scaling set to “None”" in sentence for sentence in diagnosis.sentences)


def test_a_history_that_goes_wrong_late_is_followed_under_its_own_settings():
    thetas = descent("none")
    thetas[13:] += 0.01
    diagnosis = checked(written(thetas, history=True))
    assert diagnosis.matches == ()
    assert "“None”" in diagnosis.sentences[-2] and "iteration 13:" in diagnosis.sentences[-2]


def test_a_labelled_intercept_is_not_moved():
    b, *w = descent("none")[-1]
    assert checked(f"w = {typed(w)}, b = {b:.7g}").is_right
    assert checked(f"b = {w[0]:.7g}, w = {typed([*w[1:], b])}").matches == ()


def test_beside_a_the_letter_b_may_be_either_parameter():
    for text in ("a = 0.5000, b = 1.2333", "a = 1.2333, b = 0.5000"):
        assert checked(text, "x,y\n1,2\n2,4\n3,9\n", alpha=0.1, iterations=1).matches == ("correct",)


@pytest.mark.parametrize("size", [40, 8])
def test_updating_w_before_finding_the_gradient_of_b_is_named(size):
    design, theta = np.column_stack([X, np.ones(40)]), np.zeros(4)
    for start in list(range(0, 40, size)) * 25:
        rows, targets = design[start:][:size], Y[start:][:size]
        for j in range(4):
            theta[j] -= 0.01 * (rows @ theta - targets) @ rows[:, j] / size
    method = {"method": "sgd", "batch_size": size, "order": "file", "epochs": 25} if size < 40 else {}
    diagnosis = checked(typed(theta), **method)
    assert (diagnosis.matches, diagnosis.settings) == (("sequential-update",), {"scale": "none"})
    assert diagnosis.intercept_last


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(
    "text", ["nan nan nan nan", "0 0 0 0", "0.0 0.0 -0.0 0.0", typed(descent("none")[-1], 1)]
)
def test_weak_evidence_names_nothing_and_asks_for_one_step(text, scale):
    diagnosis = checked(text, scale=scale)
    assert diagnosis.matches == () and "after one step" in diagnosis.sentences[-1]


@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("scale", SCALES)
def test_the_minimum_is_never_blamed_on_a_mistake(scale, last):
    # Without its 1/m, this run would reach the minimum.
    theta = np.linalg.lstsq(textbook_design(X, scale), Y)[0]
    diagnosis = checked(typed(np.roll(theta, -last)), iterations=200)
    assert diagnosis.matches == ("exact-answer",) and diagnosis.is_right
    assert diagnosis.settings == ({} if scale in ("none", "standard") else {"scale": scale})


def test_any_point_of_a_valley_is_the_minimum():
    x = np.column_stack([X[:, :2], 3 * X[:, 0] - X[:, 1] + 2])
    theta = least_squares(x, Y)
    assert checked(typed(theta, 6), as_csv(x, Y)).matches == ("exact-answer",)
    assert checked(typed(theta + 0.01, 6), as_csv(x, Y)).matches == ("near-minimum",)


@pytest.mark.parametrize(
    ("file", "options", "numbers", "check", "settings"),
    [
        (1, [], "-3.6303, 1.1664", ["correct"], {"scale": "none"}),
        (1, [], "1.1664, -3.6303", ["correct"], {"scale": "none"}),
        (1, ["--scale=none", "--start=4,-1"], "-3.6303, 1.1664", ["correct"], {"start": "zeros"}),
        (2, [], "89597.909543, 139.210674, -8738.019112", ["exact-answer"], {}),
        (2, [], "334302.063993, 100087.116006, 3673.548451", ["correct", "scaled-units"], {}),
    ],
)
def test_the_courses_own_figures_through_the_command(file, options, numbers, check, settings, capsys):
    path, steps = reference(f"course/ex1data{file}.txt"), 1500 if file == 1 else 400
    command = [str(path), "--alpha=0.01", f"--iterations={steps}", f"--check={numbers}", *options]
    assert main([*command, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["check"], result["check_settings"]) == (check, settings)
    main(command)
    report = capsys.readouterr().out.partition("Your numbers")[2]
    assert all(f"--{name} {value}" in report for name, value in settings.items())

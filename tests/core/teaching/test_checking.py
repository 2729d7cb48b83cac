"""Each mistake is written here as a learner would make it, and must be named."""

import numpy as np
import pytest

from core.errors import InputError
from core.reading import read_table
from core.support.wording import vector
from core.teaching.checking import diagnose
from core.teaching.checking.histories import history_attempts
from core.teaching.checking.pasted import typed_attempts
from tests.support import as_csv, fitted, least_squares, random_problem, reference, source, textbook_design

MISTAKES = [
    "sequential-update",
    "missing-1-over-m",
    "doubled-gradient",
    "halved-gradient",
    "wrong-sign",
    "no-intercept",
]


def learners_loop(x, y, bug, alpha, steps, scaled=True, batch_size=None):
    """Every θ from the start: as the loop has them, and in the file's units."""
    mean, deviation = (
        (x.mean(0), x.std(0, ddof=0 if bug == "other-deviation" else 1)) if scaled else (0 * x[0], 1)
    )
    design = (x - mean) / deviation
    if bug != "no-intercept":
        design = np.column_stack([np.ones(len(x)), design])
    theta, thetas = np.zeros(design.shape[1]), []
    factor = {"doubled-gradient": 2, "halved-gradient": 0.5, "wrong-sign": -1}.get(bug, 1)
    for start in list(range(0, len(y), batch_size or len(y))) * steps:
        thetas.append(theta.copy())
        rows, targets = design[start:][:batch_size], y[start:][:batch_size]
        rate = factor * alpha / (1 if bug == "missing-1-over-m" else len(targets))
        with np.errstate(all="ignore"):
            if bug == "sequential-update":
                for j in range(len(theta)):
                    theta[j] -= rate * (rows @ theta - targets) @ rows[:, j]
            else:
                theta = theta - rate * (rows @ theta - targets) @ rows
    thetas = np.array([*thetas, theta])
    slopes = thetas[:, -x.shape[1] :] / deviation
    return thetas, slopes if bug == "no-intercept" else np.column_stack(
        [thetas[:, 0] - slopes @ mean, slopes]
    )


def typed(theta, digits=7):
    return ", ".join(f"{value:.{digits}g}" for value in theta)


def check(study, text):
    return diagnose(study, typed_attempts(text, len(study.plan.start)))


def matches(study, text):
    return list(check(study, (text)).matches)


@pytest.mark.parametrize("batch_size", [None, 6])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("bug", ["correct", *MISTAKES])
def test_each_mistake_is_named_alone(bug, seed, scale, batch_size):
    x, y = random_problem(seed, features=2 + seed)
    method = {"method": "sgd", "batch_size": batch_size, "order": "file", "epochs": 12} if batch_size else {}
    study, _ = fitted(as_csv(x, y), scale=scale, alpha=0.01, iterations=12, **method)
    own, in_file_units = learners_loop(x, y, bug, 0.01, 12, scale != "none", batch_size)
    assert matches(study, typed(in_file_units[-1], 9)) == [bug]
    assert matches(study, typed(own[-1], 9)) == (
        ["correct", "scaled-units"] if (bug, scale) == ("correct", "standard") else [bug]
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_other_deviation_is_right_and_named_in_both_directions(seed):
    x, y = random_problem(seed)
    for scale, loop, other in (
        ("standard", "other-deviation", "standard-n"),
        ("standard-n", "correct", "standard"),
    ):
        study, _ = fitted(as_csv(x, y), scale=scale, alpha=0.05, iterations=30)
        diagnosis = check(study, (typed(learners_loop(x, y, loop, 0.05, 30)[0][-1])))
        assert (diagnosis.matches, diagnosis.settings) == (("correct", "scaled-units"), {"scale": other})


@pytest.mark.parametrize("seed", range(5))
def test_random_numbers_match_nothing(seed):
    study, run = fitted(as_csv(*random_problem(seed)), alpha=0.05, iterations=30)
    rng = np.random.default_rng(seed)
    for theta in (rng.normal(size=4), run.theta() * (1 + 0.01 * rng.normal(size=4))):
        diagnosis = check(study, (typed(theta, 5)))
        assert (diagnosis.matches, diagnosis.sentences[0][:7]) == ((), "None of")


def test_the_course_exercise_allows_for_the_digits_typed():
    path = reference("course/ex1data1.txt")
    study, _ = fitted(path, scale="none", alpha=0.01, iterations=1500)
    for text in (
        "-3.6303, 1.1664",
        "theta[0] = -3.6302 theta1: 1.1663",
        "theta 0 = -3.6303 and theta 1 = 1.1664.",
        "w = [1.1664], b = -3.6303",
        "array([[np.float64(-3.63029144)], [1.16636235]])",
    ):
        assert matches(study, text) == ["correct"]
    assert matches(study, "-3.6305, 1.1664") == []
    assert matches(study, "-3.63, 1.17") == ["correct"]
    assert matches(study, "nan, nan") == []
    assert matches(study, "-3.89578088, 1.19303364") == ["exact-answer"]
    data = np.loadtxt(path, delimiter=",")
    for bug, steps, name in (("sequential-update", 1500, None), ("correct", 1499, "one-step-fewer")):
        theta = learners_loop(data[:, :1], data[:, 1], bug, 0.01, steps, scaled=False)[1][-1]
        assert matches(study, typed(theta)) == [name or bug]


def test_a_huge_but_finite_theta_is_still_traced():
    x, y = random_problem(0)
    study, _ = fitted(as_csv(x, y), alpha=1.0, iterations=110)
    theta = learners_loop(x, y, "missing-1-over-m", 1.0, 110)[0][-1]
    assert np.abs(theta).max() > 1e180
    assert matches(study, typed(theta, 6)) == ["missing-1-over-m"]


@pytest.mark.parametrize("method", ["batch", "normal"])
def test_once_converged_no_mistake_is_named(method):
    x, y = random_problem(1)
    diagnosis = check(fitted(as_csv(x, y), method=method)[0], (typed(least_squares(x, y), 5)))
    assert diagnosis.is_right and diagnosis.matches == ("correct", "exact-answer")
    assert ("few steps" in diagnosis.sentences[-1]) == (method == "batch")


def test_the_right_theta_is_shown_beside_a_mistake():
    study, _ = fitted("x,y\n1,2\n2,4\n", scale="none", alpha=0.1, iterations=1)
    assert check(study, ("0.600, 1.000")).sentences[-2] == (
        "With Scaling set to “None”, θ should be (0.3, 0.5), and you have (0.6, 1)."
    )


@pytest.mark.parametrize("layout", ["bare", "from one", "counted with cost"])
@pytest.mark.parametrize("bug", ["correct", "halved-gradient", "late"])
def test_a_history_is_followed_step_by_step(bug, layout):
    x, y = random_problem(2)
    study, _ = fitted(as_csv(x, y), alpha=0.05)
    thetas = learners_loop(x, y, bug, 0.05, 20)[1]
    thetas[13:] += 0.01 * (bug == "late")
    rows = [typed(theta) for theta in thetas[int(layout == "from one") :]]
    if layout == "counted with cost":
        rows = ["step,a,b,c,d,loss", *(f"{step},{row},1.5" for step, row in enumerate(rows))]
    diagnosis = diagnose(study, history_attempts(read_table(source("\n".join(rows))), 4))
    assert diagnosis.matches == (() if bug == "late" else (bug,))
    if bug != "correct":
        step, right = 13 if bug == "late" else 1, learners_loop(x, y, "correct", 0.05, 20)[1]
        assert f"iteration {step}: θ should be {vector(right[step])}" in str(diagnosis.messages[-1])


@pytest.mark.parametrize("form", [".4e", ".2f", ".5g"])
def test_a_history_of_epochs_is_read_to_its_own_digits(form):
    x, y = random_problem(3)
    study, _ = fitted(as_csv(x, 1e5 * y), method="sgd", order="file", alpha=0.01)
    thetas = learners_loop(x, 1e5 * y, "correct", 0.01, 9, batch_size=1)[1][40::40]
    rows = [
        ",".join([str(epoch), *(f"{value:{form}}" for value in np.roll(theta, -1))])
        for epoch, theta in enumerate(thetas)
    ]
    table = read_table(source("\n".join(["epoch,w1,w2,w3,b", *rows])))
    assert diagnose(study, history_attempts(table, 4)).matches == ("correct",)


def test_a_theta_that_never_moved_matches_nothing():
    study, _ = fitted(as_csv(*random_problem(3)), alpha=0.001)
    assert diagnose(study, history_attempts(read_table(source("0.0,0.0,0.0,0.0\n" * 6)), 4)).matches == ()


def test_a_right_program_in_single_precision_is_right():
    x, y = random_problem(3)
    design, theta = textbook_design(x).astype(np.float32), np.zeros(4, np.float32)
    for _ in range(30):
        theta -= np.float32(0.05 / 40) * ((design @ theta - y.astype(np.float32)) @ design)
    study, _ = fitted(as_csv(x, y), alpha=0.05, iterations=30)
    assert matches(study, typed(theta, 9)) == ["correct", "scaled-units"]


def test_settings_that_never_converge_need_a_length():
    study, _ = fitted(as_csv(*random_problem(3)), alpha=5.0)
    assert "give its length" in check(study, "1.234 2.345 3.456 4.567").sentences[1]


def test_what_cannot_be_checked_is_said():
    study, _ = fitted(as_csv(*random_problem(0)))
    assert "2 numbers, but θ has 4" in check(study, ("1 2")).sentences[1]
    with pytest.raises(InputError, match="no θ"):
        typed_attempts("import os", 4)


def test_a_typo_is_shown_the_right_theta_of_the_settings_that_it_is_near():
    x, y = random_problem(0)
    right = learners_loop(x, y, "correct", 0.01, 20, scaled=False)[1][-1]
    study, _ = fitted(as_csv(x, y), alpha=0.01, iterations=20)
    diagnosis = check(study, (typed(right + np.array([0, 0.003, 0, 0]))))
    assert diagnosis.sentences[-2].startswith(f"With Scaling set to “None”, θ should be {vector(right)}")

"""What a learner has at hand, as the course's labs print it."""

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from core.reading import read_table
from core.teaching.checking import diagnose
from core.teaching.checking.histories import history_attempts
from core.teaching.checking.mistakes import MISTAKES
from tests.core.teaching.learners import PROGRAMS
from tests.core.teaching.test_checking import check, learners_loop, typed
from tests.support import as_csv, fitted, random_problem, reference, source, textbook_design


@pytest.fixture(scope="module")
def exercise():
    return fitted(reference("course/ex1data1.txt"), alpha=0.01, iterations=1500)[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("32.07", "correct"),
        ("With theta = [0 ; 0]\nCost computed = 32.072734\nExpected cost value (approx) 32.07", "correct"),
        ("J(-1, 2) = 54.24", "correct"),
        ("cost at w=2, b=1: 75.203", "correct"),
        ("theta = [-1, 2], cost = 54.2425", "correct"),
        ("cost 64.1455", "cost-without-half"),
        ("J(-1, 2) = 5261.518", "cost-without-1-over-m"),
        ("Gradient at initial w, b (zeros): -65.32884974555672 -5.83913505154639", "correct"),
        ("dj_dw: -6336.898, dj_db: -566.396", "missing-1-over-m"),
        ("gradient at (0.2, 0.2) = [-4.007175, -47.4161]", "correct"),
        ("For population = 35,000, we predict a profit of $4519.77", "correct"),
        ("h(7) = 4.534245", "correct"),
        ("θ = -3.63029, 1.16636\ncost = 4.4834\nh(3.5) = 0.452\nh(7) = 4.534", "correct"),
        ("Cost at initial theta: 32.0727\nGradient: [-5.83913505 -65.32884975]", "correct"),
        ("y = 1.16636x - 3.63029", "correct"),
        ("After 1,500 iterations: alpha: 0.01, theta0 = -3.6303, theta1 = 1.1664", "correct"),
        ("h(7) = 8.164536", "prediction-without-intercept"),
        ("w,b found by gradient descent: 1.166362350335582 -3.63029143940436", "correct"),
        ("b,w found by gradient descent: -3.63,[1.166]", "correct"),
        ("Theta found by gradient descent: -3.6303, 1.1664", "correct"),
        (
            "Iteration    0: Cost     6.74   \nIteration  150: Cost     5.31   \nIteration  300: Cost     "
            "4.96",
            "correct",
        ),
        (
            "Iteration 0: Cost 6.74e+00 dj_dw: -6.533e+01, dj_db: -5.839e+00 w: 6.533e-01, b: 5.83914e-02",
            "correct",
        ),
        ("iteration 1: θ = 0.0291957, 0.326644", "halved-gradient"),
        ("[32.0727, 6.73719, 5.93159, 5.90115]", "correct"),
        ("6.73719\n5.93159\n5.90115", "correct"),
        ("[[0.05839135 0.6532885 ]\n [0.06289175 0.77000978]\n [0.05782293 0.79134812]]", "correct"),
    ],
)
def test_the_first_exercise_as_it_is_printed(exercise, text, name):
    assert check(exercise, text).matches[:1] == (name,)


@pytest.mark.parametrize(
    "text",
    [
        "h(7) = 4534.245",
        "y = 1.16636 - 3.63029 * x",
        "theta0 = 1.1664, theta1 = -3.6303",
        "θ = -3.63, 1.166\nJ(-1, 2) = 999",
        "theta = [-3.63029144 1.16636235], cost = 99.12",
    ],
)
def test_right_digits_in_the_wrong_place_are_not_right(exercise, text):
    assert not check(exercise, text).is_right


def test_a_file_of_costs_and_a_run_of_another_length():
    x, y = random_problem(0)
    study, _ = fitted(as_csv(x, y), alpha=0.01, iterations=100)
    thetas = learners_loop(x, y, "halved-gradient", 0.01, 100)[0]
    costs = ((thetas @ textbook_design(x).T - y) ** 2).mean(axis=1) / 2
    table = read_table(source("loss\n" + "\n".join(f"{cost:.6f}" for cost in costs)))
    assert diagnose(study, history_attempts(table, 4)).matches == ("halved-gradient",)
    longer = check(study, typed(learners_loop(x, y, "correct", 0.01, 370)[0][-1]))
    assert longer.is_right and longer.settings == {"iterations": 370}


def test_pytorchs_loss_from_its_own_random_start_is_a_convention():
    x, y = (part.astype(np.float32) for part in random_problem(1, features=1))
    w, b, lines = np.float32(0.7645), np.float32(-0.83), []
    for epoch in range(50):
        lines.append(f"epoch {epoch}: w = tensor([[{w:.4f}]], requires_grad=True), b = tensor([{b:.4f}])")
        errors = w * x[:, 0] + b - y
        w, b = w - 0.02 * (errors * x[:, 0]).mean(), b - 0.02 * errors.mean()
    diagnosis = check(fitted(as_csv(x, y), alpha=0.01, iterations=50)[0], "\n".join(lines))
    assert diagnosis.is_right and "MSELoss" in diagnosis.sentences[0]


@pytest.mark.parametrize("seed", range(6))
def test_the_answer_of_sgdregressor_is_a_good_fit(seed):
    x, y = random_problem(seed, rows=200)
    model = SGDRegressor(random_state=seed).fit((x - x.mean(0)) / x.std(0), y)
    diagnosis = check(
        fitted(as_csv(x, y), alpha=0.1, iterations=1000)[0], f"w: {model.coef_}, b:{model.intercept_}"
    )
    assert diagnosis.matches == ("near-minimum",) and diagnosis.is_right


def test_a_penalised_intercept_and_features_that_needed_scaling():
    x, y = random_problem(2)
    design, theta = textbook_design(x), np.zeros(4)
    for _ in range(50):
        theta -= 0.1 * ((design @ theta - y) @ design + 3 * theta) / 40
    assert check(fitted(as_csv(x, y), alpha=0.1, iterations=50, ridge=3.0)[0], typed(theta)).matches == (
        "intercept-penalised",
    )
    theta = learners_loop(100 * x, y, "correct", 0.1, 20, scaled=False)[0][-1]
    diagnosis = check(fitted(as_csv(100 * x, y), alpha=0.1, iterations=20)[0], typed(theta))
    assert (
        "no-scaling" in diagnosis.matches
        and not diagnosis.is_right
        and "mean(axis=0)" in diagnosis.code[0][1]
    )


def data_sets():
    for seed, features, alpha, steps in (
        (0, 1, 0.01, 100),
        (1, 3, 0.003, 300),
        (2, 1, 0.001, 40),
        (3, 2, 0.02, 25),
    ):
        x, y = random_problem(seed, rows=30 + 7 * seed, features=features)
        yield x, 10 * y, alpha, steps
    data = np.loadtxt(reference("course/ex1data1.txt"), delimiter=",")
    yield data[:, :1], data[:, 1], 0.01, 200


def test_learners_programs_are_named_and_none_is_wrongly_accused():
    named, wrong, faulty = 0, [], 0
    for x, y, alpha, steps in data_sets():
        study, _ = fitted(as_csv(x, y), alpha=alpha, iterations=steps)
        for program in PROGRAMS:
            if program.one_feature and x.shape[1] > 1:
                continue
            with np.errstate(all="ignore"):
                printed = program.run(x.copy(), y.copy(), alpha, steps)
            diagnosis = check(study, printed)
            found = set(diagnosis.matches) & MISTAKES.keys()
            if not program.mistakes:
                wrong += [] if diagnosis.is_right and not found else [(printed, diagnosis.matches)]
            elif not diagnosis.is_right:  # some mistakes change nothing with one feature, or at the minimum
                faulty, named = faulty + 1, named + bool(program.mistakes & found)
                if diagnosis.is_certain and not found <= program.mistakes:
                    wrong.append((program.mistakes, diagnosis.matches))
    assert not wrong and named >= 0.9 * faulty > 120

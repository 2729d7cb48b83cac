"""Linear regression by batch gradient descent from zeros, as beginners write it, right and faulty.

The programs are model-written, not collected from learners, and share no code with the checker they test.
Each takes raw features x (m, n), targets y (m,), a learning rate and a number of steps, and returns the
text a learner would paste. A right program steps by alpha / m times the summed gradient.

`mistakes` names what is wrong in the code, which need not show in the output: a lost step vanishes at
convergence, and with one scaled feature a sequential update, or whole-matrix scaling done before the ones
are added, changes nothing. A program that diverges prints inf or nan.
"""

import io
from collections import namedtuple

import numpy as np

Program = namedtuple("Program", "run mistakes scales one_feature")
PROGRAMS = []


def program(*mistakes, scales=True, one_feature=False):
    """Register a program, silencing NumPy's warnings about overflow and division by zero."""

    def register(function):
        run = np.errstate(all="ignore")(function)
        PROGRAMS.append(Program(run, frozenset(mistakes), scales, one_feature))
        return run

    return register


def standardise(x, ddof=0):
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=ddof)


def min_max(x):
    return (x - x.min(axis=0)) / (x.max(axis=0) - x.min(axis=0))


def mean_normalise(x):
    return (x - x.mean(axis=0)) / (x.max(axis=0) - x.min(axis=0))


def with_ones(x):
    return np.c_[np.ones(len(x), dtype=x.dtype), x]


def read_with_header(x, y):
    """Read a headerless CSV of the data as if it had a header, as pandas.read_csv does by default."""
    text = "\n".join(",".join(map(str, row)) for row in np.c_[x, y])
    data = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)
    return data[:, :-1], data[:, -1]


def gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)


def descend(X, y, alpha, steps, gradient=gradient, column=False):
    theta = np.zeros((X.shape[1], 1) if column else X.shape[1], dtype=np.result_type(X, np.float32))
    for _ in range(steps):
        theta = theta - alpha * gradient(X, y, theta)
    return theta


def gradient_wb(X, y, w, b):
    dj_dw, dj_db = np.zeros(len(w)), 0.0
    for i in range(len(y)):
        err = np.dot(X[i], w) + b - y[i]
        for j in range(len(w)):
            dj_dw[j] += err * X[i, j]
        dj_db += err
    return dj_dw / len(y), dj_db / len(y)


def descend_wb(X, y, alpha, steps, gradient=gradient_wb):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        dj_dw, dj_db = gradient(X, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
    return w, b


def descend_with_log(X, y, alpha, steps, gradient=gradient):
    theta, lines = np.zeros(X.shape[1]), []
    for i in range(steps):
        theta -= alpha * gradient(X, y, theta)
        if i % max(1, steps // 10) == 0:
            lines.append(f"Iteration {i:4d}: Cost {np.mean((X @ theta - y) ** 2) / 2:.6f}")
    return "\n".join([*lines, f"Final theta: {theta}"])


def show_wb(w, b, decimals=6):
    return f"w: {w}, b: {b:.{decimals}f}"


def show_each(theta, decimals=6):
    return "\n".join(f"theta{j} = {value:.{decimals}f}" for j, value in enumerate(np.ravel(theta)))


# Right programs


@program()
def matrix_form(x, y, alpha, steps):
    return str(descend(with_ones(standardise(x)), y, alpha, steps))


@program()
def explicit_loops(x, y, alpha, steps):
    return show_wb(*descend_wb(standardise(x), y, alpha, steps))


@program()
def column_vectors(x, y, alpha, steps):
    theta = descend(with_ones(standardise(x, ddof=1)), y.reshape(-1, 1), alpha, steps, column=True)
    return f"Theta found by gradient descent:\n{theta}"


@program()
def min_max_scaled(x, y, alpha, steps):
    return show_each(descend(with_ones(min_max(x)), y, alpha, steps), 4)


@program()
def mean_normalised_with_log(x, y, alpha, steps):
    return descend_with_log(with_ones(mean_normalise(x)), y, alpha, steps)


@program(scales=False)
def unscaled(x, y, alpha, steps):
    return repr(descend(with_ones(x), y, alpha, steps))


@program()
def single_precision(x, y, alpha, steps):
    X = with_ones(standardise(x.astype(np.float32)))
    return repr(descend(X, y.astype(np.float32), alpha, steps))


@program(scales=False, one_feature=True)
def line_with_log(x, y, alpha, steps):
    x, w, b, lines = x[:, 0], 0.0, 0.0, []
    for epoch in range(1, steps + 1):
        error = w * x + b - y
        w, b = w - alpha * np.mean(error * x), b - alpha * np.mean(error)
        if epoch % max(1, steps // 5) == 0 or epoch == steps:
            cost = np.mean((w * x + b - y) ** 2) / 2
            lines.append(f"epoch {epoch}: cost {cost:.4f}, w: {w:.6f}, b: {b:.6f}")
    return "\n".join(lines)


# Programs with one mistake


@program("broadcast")
def column_theta_flat_y(x, y, alpha, steps):
    return str(descend(with_ones(standardise(x)), y, alpha, steps, column=True))  # theta grows to (n + 1, m)


@program("broadcast")
def flat_theta_column_y(x, y, alpha, steps):
    def grad(X, y, theta):
        error = X @ theta - y  # (m,) - (m, 1)
        return np.array([np.sum(error * X[:, j]) for j in range(len(theta))]) / len(y)

    return show_each(descend(with_ones(standardise(x)), y.reshape(-1, 1), alpha, steps, grad))


@program("broadcast", scales=False, one_feature=True)
def column_x_flat_y(x, y, alpha, steps):
    def grad(x, y, w, b):
        error = w * x + b - y  # (m, 1) - (m,)
        return np.mean(error * x), np.mean(error)

    return show_wb(*descend_wb(x, y, alpha, steps, grad))


@program("broadcast", scales=False, one_feature=True)
def flat_error_times_column_x(x, y, alpha, steps):
    def grad(x, y, w, b):
        error = x @ w + b - y
        return np.mean(error * x), np.mean(error)  # (m,) * (m, 1)

    return show_wb(*descend_wb(x, y, alpha, steps, grad), 8)


@program("gradient-without-x", scales=False, one_feature=True)
def slope_copied_from_intercept(x, y, alpha, steps):
    def grad(x, y, w, b):
        error = x @ w + b - y
        return np.sum(error) / len(y), np.sum(error) / len(y)

    return show_wb(*descend_wb(x, y, alpha, steps, grad))


@program("gradient-without-x")
def mean_error_as_gradient(x, y, alpha, steps):
    return str(descend(with_ones(min_max(x)), y, alpha, steps, lambda X, y, t: np.mean(X @ t - y)))


@program("collapsed-gradient")
def sum_around_dot(x, y, alpha, steps):
    X = with_ones(standardise(x))
    return repr(descend(X, y, alpha, steps, lambda X, y, t: np.sum(X.T @ (X @ t - y)) / len(y)))


@program("collapsed-gradient", scales=False)
def sum_without_axis(x, y, alpha, steps):
    def grad(X, y, theta):
        return np.sum((X @ theta - y) * X) / len(y)

    return str(descend(with_ones(x), y.reshape(-1, 1), alpha, steps, grad, column=True))


@program("last-row-only")
def assigns_in_loop(x, y, alpha, steps):
    def grad(X, y, w, b):
        for i in range(len(y)):
            err = np.dot(X[i], w) + b - y[i]
            dj_dw = err * X[i]
            dj_db = err
        return dj_dw / len(y), dj_db / len(y)

    return show_wb(*descend_wb(standardise(x), y, alpha, steps, grad))


@program("last-row-only", scales=False)
def total_overwritten(x, y, alpha, steps):
    def grad(X, y, theta):
        for row, target in zip(X, y, strict=True):
            total = (row @ theta - target) * row
        return total / len(y)

    return show_each(descend(with_ones(x), y, alpha, steps, grad), 8)


def gradient_from_1(X, y, theta):
    total = np.zeros(len(theta))
    for i in range(1, len(y)):
        total += (X[i] @ theta - y[i]) * X[i]
    return total / len(y)


@program("loop-from-1")
def rows_from_1(x, y, alpha, steps):
    return show_each(descend(with_ones(standardise(x)), y, alpha, steps, gradient_from_1))


@program("loop-from-1", scales=False)
def rows_from_1_unscaled(x, y, alpha, steps):
    return str(descend(with_ones(x), y, alpha, steps, gradient_from_1))


@program("first-row-as-header")
def header_lost(x, y, alpha, steps):
    x, y = read_with_header(x, y)
    return f"theta: {descend(with_ones(standardise(x, ddof=1)), y, alpha, steps)}"


@program("first-row-as-header", scales=False)
def header_lost_unscaled(x, y, alpha, steps):
    return show_wb(*descend_wb(*read_with_header(x, y), alpha, steps))


@program("swapped-x-and-y", scales=False, one_feature=True)
def columns_swapped(x, y, alpha, steps):
    data = np.c_[x, y]
    w, b = descend_wb(data[:, 1:], data[:, 0], alpha, steps)
    return f"y = {w[0]:.6f}x + {b:.6f}"


@program("swapped-x-and-y", one_feature=True)
def columns_swapped_then_scaled(x, y, alpha, steps):
    y, x = np.c_[x, y].T
    return str(descend(with_ones(standardise(x)), y, alpha, steps))


@program("integer-theta")
def integer_zeros(x, y, alpha, steps):
    X = with_ones(standardise(x))
    theta = np.array([0] * X.shape[1])
    for _ in range(steps):
        theta[:] = theta - alpha * gradient(X, y, theta)
    return f"theta = {theta}"


@program("y-scaled")
def whole_table_standardised(x, y, alpha, steps):
    data = standardise(np.c_[x, y], ddof=1)
    return str(descend(with_ones(data[:, :-1]), data[:, -1], alpha, steps))


@program("y-scaled")
def min_max_on_both(x, y, alpha, steps):
    return show_wb(*descend_wb(min_max(x), min_max(y), alpha, steps), 8)


@program("ones-scaled")
def ones_added_first(x, y, alpha, steps):
    return str(descend(standardise(with_ones(x)), y, alpha, steps))


@program("ones-scaled")
def ones_added_first_with_epsilon(x, y, alpha, steps):
    X = with_ones(x)
    return show_each(descend((X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8), y, alpha, steps))


@program("whole-matrix-scaling")
def mean_without_axis(x, y, alpha, steps):
    return repr(descend(with_ones((x - np.mean(x)) / np.std(x)), y, alpha, steps))


@program("sequential-update", scales=False)
def intercept_updated_first(x, y, alpha, steps):
    w, b = np.zeros(x.shape[1]), 0.0
    for _ in range(steps):
        b -= alpha * np.mean(x @ w + b - y)
        w -= alpha * x.T @ (x @ w + b - y) / len(y)
    return show_wb(w, b, 8)


def descend_in_place(X, y, alpha, steps):
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        temp = theta  # not a copy
        for j in range(len(theta)):
            temp[j] = theta[j] - alpha * np.mean((X @ theta - y) * X[:, j])
        theta = temp
    return theta


@program("sequential-update")
def temp_is_theta(x, y, alpha, steps):
    return show_each(descend_in_place(with_ones(min_max(x)), y, alpha, steps), 8)


def summed_gradient(X, y, theta):
    return X.T @ (X @ theta - y)


@program("missing-1-over-m")
def never_averaged(x, y, alpha, steps):
    return str(descend(with_ones(standardise(x)), y, alpha, steps, summed_gradient))


@program("missing-1-over-m")
def never_averaged_with_log(x, y, alpha, steps):
    return descend_with_log(with_ones(mean_normalise(x)), y, alpha, steps, summed_gradient)


def gradient_over_2m(X, y, theta):
    return 1 / (2 * len(y)) * X.T @ (X @ theta - y)


@program("halved-gradient")
def half_kept_from_cost(x, y, alpha, steps):
    return show_each(descend(with_ones(standardise(x, ddof=1)), y, alpha, steps, gradient_over_2m), 5)


@program("halved-gradient", scales=False)
def half_kept_with_log(x, y, alpha, steps):
    return descend_with_log(with_ones(x), y, alpha, steps, gradient_over_2m)


@program("wrong-sign")
def error_backwards(x, y, alpha, steps):
    X = with_ones(standardise(x))
    return str(descend(X, y, alpha, steps, lambda X, y, t: X.T @ (y - X @ t) / len(y)))


@program("wrong-sign", scales=False)
def climbs(x, y, alpha, steps):
    w, b = np.zeros(x.shape[1]), 0.0
    for _ in range(steps):
        dj_dw, dj_db = gradient_wb(x, y, w, b)
        w += alpha * dj_dw
        b += alpha * dj_db
    return f"w: {w}, b: {b}"


@program("no-intercept")
def ones_forgotten(x, y, alpha, steps):
    return f"weights: {descend(standardise(x), y, alpha, steps)}"


@program("no-intercept", scales=False)
def ones_forgotten_unscaled(x, y, alpha, steps):
    return " ".join(f"{value:.7f}" for value in descend(x, y, alpha, steps))


@program("one-step-fewer")
def iterations_from_1(x, y, alpha, steps):
    X = with_ones(standardise(x))
    theta = np.zeros(X.shape[1])
    for _ in range(1, steps):
        theta -= alpha * gradient(X, y, theta)
    return str(theta)


@program("one-step-fewer", scales=False)
def counter_from_1(x, y, alpha, steps):
    w, b, iteration = np.zeros(x.shape[1]), 0.0, 1
    while iteration < steps:
        dj_dw, dj_db = gradient_wb(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        iteration += 1
    return show_wb(w, b, 8)


# Programs with two mistakes


@program("first-row-as-header", "y-scaled")
def header_lost_and_table_standardised(x, y, alpha, steps):
    return whole_table_standardised(*read_with_header(x, y), alpha, steps)


@program("first-row-as-header", "sequential-update", scales=False)
def header_lost_and_in_place(x, y, alpha, steps):
    x, y = read_with_header(x, y)
    return repr(descend_in_place(with_ones(x), y, alpha, steps))


@program("halved-gradient", "whole-matrix-scaling")
def halved_and_no_axis(x, y, alpha, steps):
    return str(descend(with_ones((x - x.mean()) / x.std()), y, alpha, steps, gradient_over_2m))


@program("missing-1-over-m", "no-intercept")
def never_averaged_and_no_ones(x, y, alpha, steps):
    return f"w = {descend(min_max(x), y, alpha, steps, summed_gradient)}"


@program("loop-from-1", "one-step-fewer")
def every_loop_from_1(x, y, alpha, steps):
    X = with_ones(standardise(x, ddof=1))
    theta = np.zeros(X.shape[1])
    for _ in range(1, steps):
        theta -= alpha * gradient_from_1(X, y, theta)
    return show_each(theta, 8)


@program("ones-scaled", "whole-matrix-scaling")
def ones_first_and_no_axis(x, y, alpha, steps):
    X = with_ones(x)
    return str(descend((X - X.mean()) / X.std(), y, alpha, steps))

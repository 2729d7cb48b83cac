"""The compiled steps of descent. They release the GIL."""

from typing import NamedTuple

import numpy as np

from core.descent.compiling import helper, kernel, prefetch
from core.descent.rules import ADAM_MEMORY, MOMENTUM, RMSPROP_MEMORY, RULES
from core.support.arrays import Floats, Order

GOING, ARRIVED, BLOWN_UP, OVERFLOWED = range(4)
_PLAIN, _MOMENTUM, _ADAGRAD, _RMSPROP, _ADAM = map(
    list(RULES).index, ("plain", "momentum", "adagrad", "rmsprop", "adam")
)
_ADAM_WARM_STEPS = 40_000  # by then both corrections round to 1
_PREFETCH_ROWS = 16


class Course(NamedTuple):
    """What stays the same through a run."""

    system: Floats
    metric: Floats
    minimiser: Floats
    rule: int
    sequential: bool
    epsilon: float
    alpha: float
    decay: float
    decaying_share: float
    fade_rate: float
    tolerance: float  # negative when arriving does not end the run
    cost_goal: float
    ceiling: float
    largest_cost: float
    dense: int
    growth: float


@kernel
def batch_steps(
    course: Course, theta: Floats, memory: Floats, step: int, last_step: int, log: Floats, logged: int
) -> tuple[int, int, int]:
    """Follows g = ∇J(θ). Gives the step reached, the rows in the log, and why it stopped."""
    gradient, outcome = memory[2], GOING
    _cost_and_gradient(course.system, theta, gradient)
    due = _next_due(int(log[logged - 1, 0]), course.dense, course.growth)
    while step < last_step and outcome == GOING:
        rate = _rate(course.alpha, course.decay, course.decaying_share, course.fade_rate, step)
        if course.sequential:
            _one_after_another(course.system, rate, theta, memory[0])
        else:
            _update(course.rule, course.epsilon, course.decay, rate, step, theta, gradient, memory)
        step += 1
        cost = _cost_and_gradient(course.system, theta, gradient)
        outcome, due, logged = _look(course, step, cost, theta, True, due, log, logged)
    return step, logged, outcome


@kernel
def stochastic_steps(
    course: Course, rows: Floats, order: Order, batch_size: int, average: bool, shrinkage: Floats,
    errors: Floats, theta: Floats, memory: Floats, step: int, last_step: int, log: Floats, logged: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Follows g = Σ ((h(x) − y) x + shrinkage ∘ θ) over each batch of `order`, or the mean of that."""
    size, gradient, outcome = len(theta), memory[2], GOING
    left_in_epoch = len(rows) - step % ((len(rows) + batch_size - 1) // batch_size) * batch_size
    due = _next_due(int(log[logged - 1, 0]), course.dense, course.growth)
    plainly = batch_size == 1 and course.rule == _PLAIN and not course.sequential and shrinkage[-1] == 0
    position = 0
    while position < len(order) and step < last_step and outcome == GOING:
        if plainly:  # as far as the next step that is looked at
            taken = min(min(due, last_step) - step, min(left_in_epoch, len(order) - position))
            for visit in range(position, position + taken):
                row, error = _visit(rows, order, visit, theta)
                push = (
                    _rate(course.alpha, course.decay, course.decaying_share, course.fade_rate, step) * error
                )
                for j in range(size):
                    theta[j] -= push * rows[row, j]
                step += 1
        else:
            taken = min(batch_size, left_in_epoch)
            weight = 1 / taken if average else 1.0
            rate = _rate(course.alpha, course.decay, course.decaying_share, course.fade_rate, step)
            for j in range(size):
                gradient[j] = weight * taken * shrinkage[j] * theta[j]
            for visit in range(position, position + taken):
                row, error = _visit(rows, order, visit, theta)
                if course.sequential:
                    errors[visit - position] = error
                else:
                    for j in range(size):
                        gradient[j] += weight * error * rows[row, j]
            if course.sequential:
                for j in range(size):
                    for k in range(taken):
                        gradient[j] += weight * errors[k] * rows[order[position + k], j]
                    theta[j] -= rate * gradient[j]
                    for k in range(taken):
                        errors[k] -= rate * gradient[j] * rows[order[position + k], j]
            else:
                _update(course.rule, course.epsilon, course.decay, rate, step, theta, gradient, memory)
            step += 1
        position += taken
        left_in_epoch -= taken
        if step == due or not left_in_epoch:
            cost = _cost(course.system, theta)
            outcome, due, logged = _look(course, step, cost, theta, not left_in_epoch, due, log, logged)
            left_in_epoch = left_in_epoch or len(rows)
    return step, logged, outcome


@kernel
def pack(columns: Floats, centre: Floats, gain: Floats, rows: Floats) -> float:
    """Turns [terms, y] into scaled rows, and gives the largest ‖x‖²."""
    size, largest = len(centre), 0.0
    for i in range(len(rows)):
        squares = 0.0
        for j in range(size):
            x = rows[i, j] = (columns[j, i] - centre[j]) * gain[j]
            squares += x * x
        rows[i, size] = columns[size, i]
        largest = max(largest, squares)
    return largest


@helper
def _visit(rows: Floats, order: Order, visit: int, theta: Floats) -> tuple[np.uint64, float]:
    """The row, and its h(x) − y."""
    size, ahead = len(theta), order[min(visit + _PREFETCH_ROWS, len(order) - 1)]
    for j in range(0, min(size, 128), 8):
        prefetch(rows, ahead, j)
    prefetch(rows, ahead, size)
    row = np.uint64(order[visit])
    error = -rows[row, size]
    for j in range(size):
        error += theta[j] * rows[row, j]
    return row, error


@helper
def _look(
    course: Course,
    step: int,
    cost: float,
    theta: Floats,
    may_arrive: bool,
    due: int,
    log: Floats,
    logged: int,
) -> tuple[int, int, int]:
    """Records the step if it is due. Gives the outcome, the next step due, and the rows in the log."""
    if course.largest_cost < np.inf and not cost < course.largest_cost:
        return OVERFLOWED, due, logged
    if step == due:
        log[logged, 0], log[logged, 1] = step, cost
        for j in range(len(theta)):
            log[logged, 2 + j] = theta[j]
        due, logged = _next_due(step, course.dense, course.growth), logged + 1
    if cost > course.ceiling:
        return BLOWN_UP, due, logged
    arrived = (
        may_arrive
        and cost <= course.cost_goal
        and _is_near(course.metric, course.minimiser, theta, course.tolerance)
    )
    return ARRIVED if arrived else GOING, due, logged


@helper
def _update(
    rule: int,
    epsilon: float,
    decay: float,
    rate: float,
    step: int,
    theta: Floats,
    gradient: Floats,
    memory: Floats,
) -> None:
    """θ := θ − α d, with d by the equations in core/descent/rules.py."""
    if rule == _PLAIN:
        for j in range(len(theta)):
            theta[j] -= rate * gradient[j]
        return
    # With a short memory a row's own gradient shrinks its step, which biases θ. So it lengthens as α decays.
    renewal = (1 - RMSPROP_MEMORY) / (1 + decay * step)
    mean_bias = square_bias = 1.0
    if rule == _ADAM and step < _ADAM_WARM_STEPS:
        mean_bias, square_bias = 1 - MOMENTUM ** (step + 1.0), 1 - ADAM_MEMORY ** (step + 1.0)
    for j in range(len(theta)):
        g = gradient[j]
        if rule == _MOMENTUM:
            direction = memory[0, j] = MOMENTUM * memory[0, j] + g
        elif rule == _ADAGRAD:
            memory[1, j] += g * g
            direction = g / (np.sqrt(memory[1, j]) + epsilon)
        elif rule == _RMSPROP:
            memory[1, j] += renewal * (g * g - memory[1, j])
            direction = g / (np.sqrt(memory[1, j]) + epsilon)
        else:
            memory[0, j] = MOMENTUM * memory[0, j] + (1 - MOMENTUM) * g
            memory[1, j] = ADAM_MEMORY * memory[1, j] + (1 - ADAM_MEMORY) * g * g
            direction = memory[0, j] / mean_bias / (np.sqrt(memory[1, j] / square_bias) + epsilon)
        theta[j] -= rate * direction


@helper
def _rate(alpha: float, decay: float, decaying_share: float, fade_rate: float, step: int) -> float:
    share = decaying_share / (1 + decay * step) if decay else decaying_share
    if decaying_share < 1:
        share += (1 - decaying_share) * np.exp(-fade * step)
    return alpha * share


@helper
def _one_after_another(system: Floats, rate: float, theta: Floats, residuals: Floats) -> None:
    """The sequential mistake: each θj's gradient already sees the ones updated before it."""
    for i in range(len(theta)):
        residuals[i] = _residual(system, theta, i)
    for j in range(len(theta)):
        push = 0.0
        for i in range(j + 1):
            push += rate * residuals[i] * system[i, j]
        theta[j] -= push
        for i in range(j + 1):
            residuals[i] -= push * system[i, j]


@helper
def _residual(system: Floats, theta: Floats, i: int) -> float:
    size = len(theta)
    residual: float = -system[i, size]
    for j in range(np.uint64(i), np.uint64(size)):  # unsigned, or the loop is not vectorised
        residual += system[i, j] * theta[j]
    return residual


@helper
def _cost(system: Floats, theta: Floats) -> float:
    total = 0.0
    for i in range(len(system)):
        total += _residual(system, theta, i) ** 2
    return total / 2


@helper
def _cost_and_gradient(system: Floats, theta: Floats, gradient: Floats) -> float:
    total = 0.0
    for j in range(len(theta)):
        gradient[j] = 0
    for i in range(len(system)):
        residual = _residual(system, theta, i)
        total += residual * residual
        for k in range(np.uint64(i), np.uint64(len(theta))):
            gradient[k] += residual * system[i, k]
    return total / 2


@helper
def _is_near(metric: Floats, minimiser: Floats, theta: Floats, tolerance: float) -> bool:
    if tolerance < 0:
        return False
    for i in range(len(theta) - 1, -1, -1):
        error = 0.0
        for j in range(len(theta)):
            error += metric[i, j] * (theta[j] - minimiser[j])
        if not abs(error) <= tolerance:
            return False
    return True


@helper
def _next_due(step: int, dense: int, growth: float) -> int:
    """Gaps are odd, so that a path that zigzags is seen on both of its sides."""
    return step + 1 if step < dense else step + ((int(step * growth) + 1) | 1)

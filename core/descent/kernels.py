"""The compiled steps of descent. They release the GIL, and every θ in them is scaled."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.descent.compiling import helper, kernel, one_of, prefetch
from core.descent.history import next_due
from core.descent.schedule import alpha_factor
from core.losses import LOSSES, Loss
from core.rules import RULES, Rule, proximal
from core.support.arrays import Floats, Order

GOING, ARRIVED, BLOWN_UP, OVERFLOWED = range(4)
RULE_CODES = {name: code for code, name in enumerate(RULES)}
LOSS_CODES = {name: code for code, name in enumerate(LOSSES)}
_PLAIN = RULE_CODES["plain"]
_PREFETCH_ROWS = 16


class KernelSettings(NamedTuple):
    """What stays the same through a run."""

    system: Floats
    is_quadratic: bool  # whether `system` is J itself, but for any lasso
    metric: Floats
    minimiser: Floats
    loss: int
    delta: float
    weight: float  # what the sums over all the rows are multiplied by
    ridge: Floats
    pull: Floats  # the lasso's; the last is 0 unless there is one
    proximal_step: float  # or 0 to take that of α
    rule: int
    beta: float
    beta2: float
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


def _stepping(rule: Rule) -> Callable[..., None]:
    """θ := θ − α d by that rule. Its u and v are the first two rows of the state."""
    direction = helper(rule.direction)

    def update(
        beta: float, beta2: float, decay: float, epsilon: float, rate: float, step: int, theta: Floats,
        gradient: Floats, state: Floats,
    ) -> None:  # fmt: skip
        for j in range(len(theta)):
            d, u, v = direction(gradient[j], state[0, j], state[1, j], step, beta, beta2, decay, epsilon)
            state[0, j], state[1, j] = u, v
            theta[j] -= rate * d

    return update


def _summing(loss: Loss) -> Callable[..., float]:
    """Turns each z into the loss's derivative, and gives the sum of the losses. Both are weighted."""
    value, derivative = helper(loss.value), helper(loss.derivative)

    def total(delta: float, z: Floats, y: Floats, weights: Floats, is_weighted: bool) -> float:
        losses = 0.0
        for i in range(len(y)):
            weight = weights[i] if is_weighted else 1.0
            losses += weight * value(z[i], y[i], delta)
            z[i] = weight * derivative(z[i], y[i], delta)
        return losses

    def logistic_total(delta: float, z: Floats, y: Floats, weights: Floats, is_weighted: bool) -> float:
        """With one exponential for each row, and one logarithm for them all."""
        if is_weighted:
            return in_general(delta, z, y, weights, True)
        losses = product_less_one = 0.0
        for i in range(len(y)):
            odds, wrong = np.exp(-abs(z[i])), (z[i] > 0) - y[i]
            product_less_one += odds * (1 + product_less_one)
            losses += wrong * z[i]
            z[i] = wrong + (-odds if z[i] > 0 else odds) / (1 + odds)
        return losses + math.log1p(product_less_one)

    in_general = helper(total)
    return logistic_total if loss.classifies else total


_sum_losses = one_of([_summing(loss) for loss in LOSSES.values()])
_proximal = helper(proximal)
_update = one_of([_stepping(rule) for rule in RULES.values()])
_loss = one_of([loss.value for loss in LOSSES.values()])
loss_derivative = one_of([loss.derivative for loss in LOSSES.values()])
_alpha_factor, _next_due = helper(alpha_factor), helper(next_due)


@kernel
def batch_steps(
    run: KernelSettings,
    theta: Floats,
    rule_state: Floats,
    step: int,
    last_step: int,
    log: Floats,
    logged: int,
) -> tuple[int, int, int]:
    """Follows g = ∇J(θ). Gives the step reached, the rows in the log, and why it stopped."""
    gradient, outcome = rule_state[2], GOING
    _cost_and_gradient(run.system, theta, gradient)
    due = _next_due(int(log[logged - 1, 0]), run.dense, run.growth)
    while step < last_step and outcome == GOING:
        descend(run, step, run.weight, theta, gradient, rule_state)
        step += 1
        cost = _cost_and_gradient(run.system, theta, gradient) + _lasso_cost(run, theta)
        outcome, due, logged = _record_and_check(run, step, cost, theta, True, due, log, logged)
    return step, logged, outcome


@kernel
def batch_steps_on_rows(
    run: KernelSettings, columns: Floats, scratch: Floats, theta: Floats, rule_state: Floats, step: int,
    last_step: int, log: Floats, logged: int,
) -> tuple[int, int, int]:  # fmt: skip
    """The same for a loss that needs the rows, where they are few."""
    gradient, outcome, rows = rule_state[2], GOING, columns.shape[1]
    _penalised(
        run, _row_sums(run.loss, run.delta, columns, 0, rows, theta, scratch, gradient), theta, gradient
    )
    due = _next_due(int(log[logged - 1, 0]), run.dense, run.growth)
    while step < last_step and outcome == GOING:
        descend(run, step, run.weight, theta, gradient, rule_state)
        step += 1
        losses = _row_sums(run.loss, run.delta, columns, 0, rows, theta, scratch, gradient)
        cost = _penalised(run, losses, theta, gradient)
        outcome, due, logged = _record_and_check(run, step, cost, theta, True, due, log, logged)
    return step, logged, outcome


@kernel
def row_sums(
    loss: int,
    delta: float,
    columns: Floats,
    first: int,
    last: int,
    theta: Floats,
    scratch: Floats,
    gradient: Floats,
) -> float:
    """One thread's share of a step on many rows."""
    return _row_sums(loss, delta, columns, first, last, theta, scratch, gradient)


@kernel
def record_and_descend(
    run: KernelSettings, losses: float, theta: Floats, rule_state: Floats, step: int, last_step: int,
    log: Floats, logged: int,
) -> tuple[int, int, int]:  # fmt: skip
    """The rest of that step, given the sums at θ. Unless that is the end, it moves θ on."""
    gradient, outcome = rule_state[2], GOING
    cost = _penalised(run, losses, theta, gradient)
    if step:
        due = _next_due(int(log[logged - 1, 0]), run.dense, run.growth)
        outcome, due, logged = _record_and_check(run, step, cost, theta, True, due, log, logged)
    if step < last_step and outcome == GOING:
        descend(run, step, run.weight, theta, gradient, rule_state)
        step += 1
    return step, logged, outcome


@kernel
def stochastic_steps(
    run: KernelSettings, rows: Floats, order: Order, batch_size: int, average: bool, shrinkage: Floats,
    theta: Floats, rule_state: Floats, step: int, last_step: int, log: Floats, logged: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Follows g = Σ ((h(x) − y) x + shrinkage ∘ θ) over each batch of `order`, or the mean of that."""
    size, gradient, outcome = len(theta), rule_state[2], GOING
    left_in_epoch = len(rows) - step % ((len(rows) + batch_size - 1) // batch_size) * batch_size
    due = _next_due(int(log[logged - 1, 0]), run.dense, run.growth)
    plainly = batch_size == 1 and run.rule == _PLAIN and shrinkage[-1] == 0 and run.pull[-1] == 0
    position = 0
    while position < len(order) and step < last_step and outcome == GOING:
        if plainly:  # as far as the next step that is looked at
            taken = min(min(due, last_step) - step, min(left_in_epoch, len(order) - position))
            for visit in range(position, position + taken):
                row, error = _visit(run, rows, order, visit, theta)
                push = _rate(run, step) * error
                for j in range(size):
                    theta[j] -= push * rows[row, j]
                step += 1
        else:
            taken = min(batch_size, left_in_epoch)
            weight = 1 / taken if average else 1.0
            for j in range(size):
                gradient[j] = weight * taken * shrinkage[j] * theta[j]
            for visit in range(position, position + taken):
                row, error = _visit(run, rows, order, visit, theta)
                for j in range(size):
                    gradient[j] += weight * error * rows[row, j]
            descend(run, step, weight * taken / len(rows), theta, gradient, rule_state)
            step += 1
        position += taken
        left_in_epoch -= taken
        if step == due or not left_in_epoch:
            cost = _cost(run.system, theta) if run.is_quadratic else _cost_from_rows(run, rows, theta)
            cost += _lasso_cost(run, theta)
            outcome, due, logged = _record_and_check(
                run, step, cost, theta, not left_in_epoch, due, log, logged
            )
            left_in_epoch = left_in_epoch or len(rows)
    return step, logged, outcome


@kernel
def pack(columns: Floats, centre: Floats, gain: Floats, rows: Floats) -> float:
    """Turns [terms, y] into scaled rows, and gives the largest w ‖x‖². Any weights are already there."""
    size, largest = len(centre), 0.0
    for i in range(len(rows)):
        squares = 0.0
        for j in range(size):
            x = rows[i, j] = (columns[j, i] - centre[j]) * gain[j]
            squares += x * x
        rows[i, size] = columns[size, i]
        largest = max(largest, squares * _weight(rows, np.uint64(i), size))
    return largest


@helper
def _visit(
    run: KernelSettings, rows: Floats, order: Order, visit: int, theta: Floats
) -> tuple[np.uint64, float]:
    """The row, and the loss's weighted derivative there: h(x) − y for squares."""
    size, ahead = len(theta), order[min(visit + _PREFETCH_ROWS, len(order) - 1)]
    for j in range(0, min(size, 128), 8):
        prefetch(rows, ahead, j)
    prefetch(rows, ahead, size)
    row = np.uint64(order[visit])
    error: float = loss_derivative(run.loss, prediction(rows, row, theta), rows[row, size], run.delta)
    return row, _weight(rows, row, size) * error


@helper
def _weight(rows: Floats, row: np.uint64, size: int) -> float:
    return rows[row, size + 1] if rows.shape[1] > size + 1 else 1.0


@helper
def _record_and_check(
    run: KernelSettings,
    step: int,
    cost: float,
    theta: Floats,
    may_arrive: bool,
    due: int,
    log: Floats,
    logged: int,
) -> tuple[int, int, int]:
    """Records the step if it is due. Gives the outcome, the next step due, and the rows in the log."""
    if run.largest_cost < np.inf and not cost < run.largest_cost:
        return OVERFLOWED, due, logged
    if step == due:
        log[logged, 0], log[logged, 1] = step, cost
        for j in range(len(theta)):
            log[logged, 2 + j] = theta[j]
        due, logged = _next_due(step, run.dense, run.growth), logged + 1
    if cost > run.ceiling:
        return BLOWN_UP, due, logged
    arrived = (
        may_arrive and cost <= run.cost_goal and _is_near(run.metric, run.minimiser, theta, run.tolerance)
    )
    return ARRIVED if arrived else GOING, due, logged


@helper
def _rate(run: KernelSettings, step: int) -> float:
    return run.alpha * _alpha_factor(step, run.decay, run.decaying_share, run.fade_rate)


@helper
def descend(
    run: KernelSettings, step: int, share: float, theta: Floats, gradient: Floats, state: Floats
) -> None:
    """One step by the rule. The gradient holds that share of the sum over all the rows."""
    rate = _rate(run, step)
    if run.pull[-1]:
        for j in range(len(theta)):
            if run.pull[j]:
                gradient[j] = _proximal(gradient[j], theta[j], run.proximal_step or rate, share * run.pull[j])
    _update(run.rule, run.beta, run.beta2, run.decay, run.epsilon, rate, step, theta, gradient, state)


@helper
def _lasso_cost(run: KernelSettings, theta: Floats) -> float:
    total = 0.0
    if run.pull[-1]:
        for j in range(len(theta)):
            total += run.pull[j] * abs(theta[j])
    return run.weight * total


@helper
def _penalised(run: KernelSettings, losses: float, theta: Floats, gradient: Floats) -> float:
    """J from the sum of the losses. Likewise turns their gradient into J's."""
    for j in range(len(theta)):
        losses += run.ridge[j] * theta[j] ** 2 / 2
        gradient[j] = run.weight * (gradient[j] + run.ridge[j] * theta[j])
    return run.weight * losses + _lasso_cost(run, theta)


@helper
def _row_sums(
    loss: int,
    delta: float,
    columns: Floats,
    first: int,
    last: int,
    theta: Floats,
    scratch: Floats,
    gradient: Floats,
) -> float:
    """The sum of some rows' losses, and its gradient. A scratch's length of rows stays in the cache."""
    size, losses = len(theta), 0.0
    for j in range(size):
        gradient[j] = 0
    for start in range(first, last, len(scratch)):
        stop = min(start + len(scratch), last)
        for i in range(stop - start):
            scratch[i] = 0
        for j in range(0, size, 4):  # four streams at once hide the wait on memory
            a, b, c, d = _four(columns, j, size, start, stop)
            p, q, r, s = theta[j], _or_zero(theta, j + 1), _or_zero(theta, j + 2), _or_zero(theta, j + 3)
            for i in range(len(a)):
                scratch[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]
        y, weights = columns[size, start:stop], columns[len(columns) - 1, start:stop]
        losses += _sum_losses(loss, delta, scratch, y, weights, len(columns) > size + 1)
        for j in range(0, size, 4):
            a, b, c, d = _four(columns, j, size, start, stop)
            p = q = r = s = 0.0
            for i in range(len(a)):
                error = scratch[i]
                p, q, r, s = p + error * a[i], q + error * b[i], r + error * c[i], s + error * d[i]
            for k in range(min(4, size - j)):
                gradient[j + k] += (p, q, r, s)[k]
    return losses


@helper
def _four(columns: Floats, j: int, size: int, start: int, stop: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Columns j to j + 3, with the last repeated if they run out."""
    b, c, d = min(j + 1, size - 1), min(j + 2, size - 1), min(j + 3, size - 1)
    return columns[j, start:stop], columns[b, start:stop], columns[c, start:stop], columns[d, start:stop]


@helper
def _or_zero(theta: Floats, j: int) -> float:
    return theta[j] if j < len(theta) else 0.0


@helper
def _cost_from_rows(run: KernelSettings, rows: Floats, theta: Floats) -> float:
    total = 0.0
    for j in range(len(theta)):
        total += run.ridge[j] * theta[j] ** 2 / 2
    for row in range(len(rows)):
        z = prediction(rows, np.uint64(row), theta)
        total += _weight(rows, np.uint64(row), len(theta)) * _loss(
            run.loss, z, rows[row, len(theta)], run.delta
        )
    return run.weight * total


@helper
def prediction(rows: Floats, row: np.uint64, theta: Floats) -> float:
    h = 0.0
    for j in range(len(theta)):
        h += theta[j] * rows[row, j]
    return h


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

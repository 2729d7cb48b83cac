"""The compiled loop of a learner's program, which can make the mistakes that our own kernels cannot."""

import numpy as np

from core.descent.compiling import kernel
from core.descent.kernels import KernelSettings, descend, loss_derivative, prediction
from core.support.arrays import Floats, Ints, Order

TOGETHER, IN_TURN, INTERCEPT_LAST, B_THEN_W, W_THEN_B, WHOLE, REPLACING, ACCUMULATING = range(8)


@kernel
def follow(
    run: KernelSettings, x: Floats, levers: Floats, y: Floats, weights: Floats, order: Order, batch_size: int,
    rows: int, averages: bool, update: int, theta: Floats, state: Floats, scores: Floats, step: int,
    last_step: int, wanted: Ints, thetas: Floats, filled: int,
) -> tuple[int, int, bool]:  # fmt: skip
    """Records θ at the wanted steps. Gives the step reached, the rows filled, and whether θ is at rest.

    `order` holds whole epochs, and is gone through again and again. All of `x` stands for so many `rows`.
    """
    size, gradient, before, position = len(theta), state[2], state[3], 0
    is_steady = batch_size == len(x) and run.rule == 0 and not (run.decay or run.fade_rate)
    while step < last_step:
        taken = min(batch_size, len(x) - position % len(x))
        share = 1.0 if taken == len(x) else taken / rows
        weight = 1 / (share * rows) if averages else 1.0
        for k in range(taken):
            scores[k] = prediction(x, np.uint64(order[position + k]), theta)
        for j in range(size):
            kept = gradient[j] if update == ACCUMULATING else 0.0
            before[j], gradient[j] = theta[j], kept + weight * share * run.ridge[j] * theta[j]
        if IN_TURN <= update <= W_THEN_B:
            for turn in range(size):
                j = (turn + (update in (INTERCEPT_LAST, W_THEN_B))) % size
                if update >= B_THEN_W and j < 2:
                    for k in range(taken):
                        scores[k] = prediction(x, np.uint64(order[position + k]), theta)
                for k in range(taken):
                    row = order[position + k]
                    error = weight * weights[row] * loss_derivative(run.loss, scores[k], y[row], run.delta)
                    gradient[j] += error * levers[row, j]
                theta[j] -= run.alpha * gradient[j]
                for k in range(taken if update < B_THEN_W else 0):
                    scores[k] -= run.alpha * gradient[j] * x[order[position + k], j]
        else:
            for k in range(taken):
                row = order[position + k]
                error = weight * weights[row] * loss_derivative(run.loss, scores[k], y[row], run.delta)
                for j in range(size):
                    gradient[j] += error * levers[row, j]
            descend(run, step, weight * share, theta, gradient, state)
        step, position, is_moving = step + 1, (position + taken) % len(order), not is_steady
        for j in range(size):
            if update == WHOLE:
                theta[j] = np.trunc(theta[j])
            elif update == REPLACING:
                theta[j] -= before[j]
            is_moving |= abs(theta[j] - before[j]) > 1e-15 * abs(theta[j])
        while filled < len(wanted) and wanted[filled] == step:
            for j in range(size):
                thetas[filled, j] = theta[j]
            filled += 1
        if np.isnan(theta[size - 1]) or not (is_moving or update == ACCUMULATING):
            return step, filled, True
    return step, filled, False

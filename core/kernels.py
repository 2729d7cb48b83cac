"""The compiled steps of descent. They release the GIL, and all live here because numba caches by file."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from core.arrays import Floats, Ints
from core.rules import ADAM_MEMORY, MOMENTUM, RMSPROP_MEMORY

GOING, ARRIVED, BLOWN_UP, OVERFLOWED = range(4)
_PLAIN, _MOMENTUM, _ADAGRAD, _RMSPROP, _ADAM = range(5)
_ADAM_WARM_STEPS = 40_000  # by then both corrections round to 1
_PREFETCH_ROWS = 16

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compiled(function: _Function) -> _Function:
    # Full fastmath would assume that nothing is ever NaN, which is just what divergence brings.
    options = {"nogil": True, "cache": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    return cast(_Function, numba.njit(**options)(function))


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
    lasting: float
    fade: float
    tolerance: float  # negative when arriving does not end the run
    cost_goal: float
    ceiling: float
    largest_cost: float
    dense: int
    growth: float


@_compiled
def batch_steps(
    course: Course, theta: Floats, memory: Floats, step: int, last_step: int, log: Floats, logged: int
) -> tuple[int, int, int]:
    """Follows g = ∇J(θ). Gives the step reached, the rows in the log, and why it stopped."""
    system, metric, minimiser = course.system, course.metric, course.minimiser
    gradient = np.empty_like(theta)
    _cost_and_gradient(system, theta, gradient)
    due = _next_due(int(log[logged - 1, 0]), course.dense, course.growth)
    while step < last_step:
        rate = _rate(course.alpha, course.decay, course.lasting, course.fade, step)
        if course.sequential:
            for j in range(len(theta)):
                theta[j] -= rate * gradient[j]
                _cost_and_gradient(system, theta, gradient)
        else:
            _update(course.rule, course.epsilon, course.decay, rate, step, theta, gradient, memory)
        step += 1
        cost = _cost_and_gradient(system, theta, gradient)
        if course.largest_cost < np.inf and not cost < course.largest_cost:
            return step, logged, OVERFLOWED
        if step == due:
            _record(log, logged, step, cost, theta)
            logged, due = logged + 1, _next_due(step, course.dense, course.growth)
        if cost > course.ceiling:
            return step, logged, BLOWN_UP
        if _is_near(metric, minimiser, theta, course.tolerance):
            return step, logged, ARRIVED
    return step, logged, GOING


@_compiled
def stochastic_steps(
    course: Course, rows: Floats, order: Ints, batch_size: int, average: bool, shrinkage: Floats,
    theta: Floats, memory: Floats, step: int, last_step: int, log: Floats, logged: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Follows g = Σ ((h(x) − y) x + shrinkage ∘ θ) over each batch of `order`, or the mean of that."""
    system, metric, minimiser = course.system, course.metric, course.minimiser
    size, epoch_rows = len(theta), len(rows)
    gradient = np.zeros_like(theta)
    done_in_epoch = step % ((epoch_rows + batch_size - 1) // batch_size) * batch_size
    due = _next_due(int(log[logged - 1, 0]), course.dense, course.growth)
    directly = batch_size == 1 and course.rule == _PLAIN and not course.sequential
    position = 0
    while position < len(order) and step < last_step:
        taken = min(batch_size, epoch_rows - done_in_epoch)
        rate = _rate(course.alpha, course.decay, course.lasting, course.fade, step)
        for visit in range(position, position + taken):
            ahead = order[min(visit + _PREFETCH_ROWS, len(order) - 1)]
            for j in range(0, min(size, 128), 8):
                _prefetch(rows, ahead, j)
            _prefetch(rows, ahead, size)
            row = np.uint64(order[visit])
            error = -rows[row, size]
            for j in range(size):
                error += theta[j] * rows[row, j]
            if directly:
                for j in range(size):
                    theta[j] -= rate * (error * rows[row, j] + shrinkage[j] * theta[j])
            else:
                for j in range(size):
                    gradient[j] += error * rows[row, j] + shrinkage[j] * theta[j]
        if not directly:
            weight = 1 / taken if average else 1.0
            if course.sequential:
                _one_after_another(rows, order[position : position + taken], shrinkage, rate * weight, theta)
            else:
                for j in range(size):
                    gradient[j] *= weight
                _update(course.rule, course.epsilon, course.decay, rate, step, theta, gradient, memory)
            for j in range(size):
                gradient[j] = 0
        step += 1
        position += taken
        done_in_epoch += taken
        epoch_ends = done_in_epoch == epoch_rows
        if step == due or epoch_ends:
            cost = _cost(system, theta)
            if course.largest_cost < np.inf and not cost < course.largest_cost:
                return step, logged, OVERFLOWED
            if step == due:
                _record(log, logged, step, cost, theta)
                logged, due = logged + 1, _next_due(step, course.dense, course.growth)
            if cost > course.ceiling:
                return step, logged, BLOWN_UP
            if epoch_ends:
                done_in_epoch = 0
                if cost <= course.cost_goal and _is_near(metric, minimiser, theta, course.tolerance):
                    return step, logged, ARRIVED
    return step, logged, GOING


@_compiled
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
    """θ := θ − α d, with d by the equations in core/rules.py."""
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


@_compiled
def _rate(alpha: float, decay: float, lasting: float, fade: float, step: int) -> float:
    share = lasting / (1 + decay * step) if decay else lasting
    if lasting < 1:
        share += (1 - lasting) * np.exp(-fade * step)
    return alpha * share


@_compiled
def _one_after_another(rows: Floats, batch: Ints, shrinkage: Floats, rate: float, theta: Floats) -> None:
    size = len(theta)
    for j in range(size):
        slope = 0.0
        for row in batch:
            error = -rows[row, size]
            for k in range(size):
                error += theta[k] * rows[row, k]
            slope += error * rows[row, j] + shrinkage[j] * theta[j]
        theta[j] -= rate * slope


@_compiled
def _residual(system: Floats, theta: Floats, i: int) -> float:
    size = len(theta)
    residual: float = -system[i, size]
    for j in range(np.uint64(i), np.uint64(size)):  # unsigned, or the loop is not vectorised
        residual += system[i, j] * theta[j]
    return residual


@_compiled
def _cost(system: Floats, theta: Floats) -> float:
    total = 0.0
    for i in range(len(system)):
        total += _residual(system, theta, i) ** 2
    return total / 2


@_compiled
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


@_compiled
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


@_compiled
def _next_due(step: int, dense: int, growth: float) -> int:
    """Gaps are odd, so that a path that zigzags is seen on both of its sides."""
    return step + 1 if step < dense else step + ((int(step * growth) + 1) | 1)


@_compiled
def _record(log: Floats, row: int, step: int, cost: float, theta: Floats) -> None:
    log[row, 0], log[row, 1] = step, cost
    for j in range(len(theta)):
        log[row, 2 + j] = theta[j]


def _type_prefetch(_typing: Any, array: Any, row: Any, column: Any) -> Any:
    """Asks the processor to start loading array[row, column]. Shuffled rows otherwise wait on memory."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = context.make_array(array)(context, builder, arguments[0])
        pointer = cgutils.get_item_pointer(context, builder, array, values, arguments[1:])
        byte_pointer, word = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, word, word, word])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, data_cache = word(0), word(3), word(1)
        builder.call(prefetch, [builder.bitcast(pointer, byte_pointer), for_reading, keep_close, data_cache])
        return context.get_dummy_value()

    return numba.void(array, numba.intp, numba.intp), generate


_prefetch = intrinsic(_type_prefetch)

"""Runs a program on the study's data, and reads off what a learner might report."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, get_args, get_type_hints

import numpy as np

from core.descent.plan import Plan
from core.descent.steps import Descent, kernel_settings
from core.losses import sigmoid
from core.model.design import Rows
from core.objective.convergence import descended
from core.support.arrays import Floats, Ints, frozen
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.mistakes import Form
from core.teaching.checking.program import Data, Loop, Preparation, file_rows, loop_arrays, prepare, visited

CONVERGED = np.array([10**17])  # stands for the iteration at which a run has ended
_WORK = 1.5e9  # multiplications, or under a second
_CHUNK_WORK = 20_000_000
_LOOP_FIELDS = {one.name for one in fields(Loop)}
_UPDATES = get_args(get_type_hints(Loop)["update"])


@dataclass(frozen=True)
class Program:
    preparation: Preparation
    loop: Loop = field(default_factory=Loop)
    start: tuple[float, ...] | None = None  # None for the plan's own
    mistakes: tuple[str, ...] = ()

    def making(self, name: str, form: Form) -> "Program":
        of_loop: dict[str, Any] = {key: value for key, value in form.items() if key in _LOOP_FIELDS}
        others: dict[str, Any] = {key: value for key, value in form.items() if key not in _LOOP_FIELDS}
        preparation, loop = replace(self.preparation, **others), replace(self.loop, **of_loop)
        return Program(preparation, loop, self.start, (*self.mistakes, name))


class Bench:
    """Tries programs while its allowance of work lasts, keeping what they have in common."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.has_skipped = plan, False
        self._work_left, rows = _WORK, file_rows(plan)
        self._cells = rows[0].size
        self._kept = max(min(20_000_000 // self._cells, 200), 2)
        self.data: Callable[[Preparation], Data] = lru_cache(self._kept)(
            lambda how: self._prepared(rows, how)
        )
        bound, own = plan.objective.bound, (Preparation(plan.objective.options.scale), "all", False)
        self._spectra: dict[object, tuple[Floats, Floats]] = {
            own: (bound.curvatures / plan.objective.weight, bound.directions.T)
        }
        self._settings = kernel_settings(plan, 0, 0.0)

    def thetas(
        self, program: Program, iterations: Ints, anyway: bool = False
    ) -> Generator[None, None, Floats | None]:
        """The program's own θ at those iterations, in order. None if that is unknown or too slow."""
        plan, loop, size = self.plan, program.loop, len(self.plan.start)
        if loop.extra_epochs:
            iterations = np.maximum(iterations + loop.extra_epochs * plan.steps_per_epoch, 0)
        if plan.solver.method == "newton" and iterations is not CONVERGED:
            return None if program.mistakes else self._newtons(program, iterations)
        is_linear = plan.objective.loss.is_quadratic and not plan.objective.lasso
        is_plain = is_linear and not plan.batches and plan.solver.rule == "plain"
        is_symmetric = (
            loop.update == "together" and not loop.mixing and loop.broadcast not in ("mean-h", "mean-x")
        )
        key = replace(program.preparation, scales_y=False), loop.visits, loop.penalises_intercept
        stepping = (
            2.0 * float(iterations[-1]) * (self._cells / plan.steps_per_epoch + 30) * (1 if is_linear else 3)
        )
        solving = 3 * self._cells + (0 if key in self._spectra else size**3)
        solves = is_symmetric and (is_linear if iterations is CONVERGED else is_plain and solving < stepping)
        if iterations is CONVERGED and not solves:
            return None
        if not (anyway or (solving if solves else stepping) < self._work_left):
            self.has_skipped = True
            return None
        yield
        with np.errstate(all="ignore"):
            data = self.data(program.preparation)
            if solves:
                self._work_left -= solving
                return self._solved(program, data, key, iterations)
        thetas, steps = yield from self._stepped(program, data, iterations)
        self._work_left -= 0 if anyway else stepping * steps / max(iterations[-1], 1) + 3 * self._cells
        return thetas

    def start(self, program: Program) -> Floats:
        start = np.array(self.plan.start if program.start is None else program.start, np.float64)
        start[0] *= program.preparation.ones in ("kept", "zeroed")
        return start

    def outputs(self, program: Program, thetas: Floats, attempt: Attempt) -> Iterator[tuple[Floats, bool]]:
        """What the program may have printed at those θ, and whether that is a θ in scaled units."""
        data, how = self.data(program.preparation), program.preparation
        if attempt.quantity == "theta":
            forms = [(self.in_file_units(program, thetas), False)]
            if how.scale != "none":
                forms.append((thetas, True))
            for values, is_scaled in forms:
                yield values, is_scaled
                if how.ones.startswith("missing"):
                    yield values[:, 1:], is_scaled
        elif attempt.quantity == "cost":
            yield self._costs(data, program.loop, thetas)[:, None], False
        elif attempt.quantity == "gradient":
            yield self._gradients(data, program.loop, thetas), False
        else:
            yield from (
                (values[:, None], False) for values in self._predictions(data, program, thetas, attempt)
            )

    def in_file_units(self, program: Program, thetas: Floats) -> Floats:
        data = self.data(program.preparation)
        with np.errstate(all="ignore"):
            converted = data.scaling.to_file(thetas) * data.y_spread
            converted[..., 0] += data.y_centre
        return converted

    def _prepared(self, rows: tuple[Floats, Floats, int], how: Preparation) -> Data:
        self._work_left -= 20 * self._cells
        with np.errstate(all="ignore"):
            return prepare(self.plan, rows, how)

    def _gain(self, data: Data, loop: Loop) -> float:
        return loop.sign * loop.factor * (data.rows if loop.over_pairs else 1)

    def _averages(self, loop: Loop) -> bool:
        return (self.plan.objective.options.cost == "mean") != loop.other_cost

    def _ridge(self, loop: Loop) -> Floats:
        ridge = self.plan.objective.penalty.ridge
        return frozen(np.full_like(ridge, ridge[-1])) if loop.penalises_intercept else ridge

    def _solved(self, program: Program, data: Data, key: object, iterations: Ints) -> Floats | None:
        """Plain descent on squares, along the eigenvectors."""
        loop = program.loop
        x, _, y, weights = loop_arrays(data, loop)
        if key not in self._spectra:
            hessian = (x.T * weights) @ x + np.diag(self._ridge(loop))
            if not np.isfinite(hessian).all():
                return None
            self._spectra[key] = np.linalg.eigh(hessian)
        (curvatures, directions), start = self._spectra[key], self.start(program)
        pull = ((weights * (y - x @ start)) @ x - self._ridge(loop) * start) @ directions
        rate = self.plan.alpha * self._gain(data, loop) / (data.rows if self._averages(loop) else 1)
        if iterations is CONVERGED:
            is_curved = curvatures > 1e-14 * curvatures.max()
            return np.asarray(start + directions @ np.where(is_curved, pull / curvatures, 0))[None]
        return np.asarray(start + (descended(curvatures, rate, iterations) * pull) @ directions.T)

    def _stepped(
        self, program: Program, data: Data, iterations: Ints
    ) -> Generator[None, None, tuple[Floats, int]]:
        from core.descent.kernels import LOSS_CODES  # numba is slow to import
        from core.descent.row_order import RowOrder
        from core.teaching.checking.loop import follow

        plan, loop, theta = self.plan, program.loop, self.start(program)
        settings = self._settings._replace(alpha=plan.alpha * self._gain(data, loop), ridge=self._ridge(loop))
        settings = settings._replace(loss=LOSS_CODES["squares"]) if loop.skips_sigmoid else settings
        x, levers, y, weights = (frozen(np.ascontiguousarray(one).view()) for one in loop_arrays(data, loop))
        rows, state = len(data.y), np.zeros((4, len(theta)))
        size, scores = plan.batches.size if plan.batches else rows, np.empty(rows)
        is_shuffled = bool(plan.batches) and plan.solver.order == "shuffled"
        thetas, step, filled = np.tile(theta, (len(iterations), 1)), 0, int((iterations == 0).sum())
        for order in RowOrder(rows, is_shuffled, plan.solver.seed, 100_000 if is_shuffled else rows).blocks():
            epochs = len(order) // rows if is_shuffled else _CHUNK_WORK // self._cells + 1
            last = min(step + epochs * plan.steps_per_epoch, int(iterations[-1]))
            step, filled, is_at_rest = follow(
                settings, x, levers, y, weights, order, size, data.rows, self._averages(loop),
                _UPDATES.index(loop.update), theta, state, scores, step, last, iterations, thetas, filled,
            )  # fmt: skip
            if is_at_rest or step == iterations[-1]:
                break
            yield
        thetas[filled:] = theta
        return thetas, step

    def _newtons(self, program: Program, iterations: Ints) -> Floats:
        """Newton's steps are the same under any scaling."""
        descent = Descent(replace(self.plan, steps=int(iterations[-1]), open_ended=False))
        descent.finish_steps()
        thetas = descent.history.thetas[[descent.history.index_at(one) for one in iterations]]
        return self.plan.objective.scaling.convert(thetas, self.data(program.preparation).scaling)

    def _costs(self, data: Data, loop: Loop, thetas: Floats) -> Floats:
        objective, m, z = self.plan.objective, data.rows, thetas @ data.x.T
        total = objective.loss.value(z, data.y, objective.delta) @ visited(data, loop.cost)
        total += thetas**2 @ self._ridge(loop) / 2 + objective.penalty.lasso_values(thetas)
        mean_h, mean_y = data.mean(z.T), data.mean(data.y)
        pairs = (z**2 + data.y**2) @ data.weights / m / 2 - mean_h * mean_y
        faulty = {
            "half-sum": total,
            "sum": 2 * total,
            "log10": total / m / np.log(10),
            "times-m": m * total,
            "unsquared": (mean_h - mean_y) / 2,
            "squared-sum": m * (mean_h - mean_y) ** 2 / 2,
            "mean-of-pairs": pairs,
            "sum-of-pairs": m * pairs,
        }
        return np.asarray(
            faulty.get(loop.cost, total * objective.options.weight(m) * (1 + (loop.cost == "doubled")))
        )

    def _gradients(self, data: Data, loop: Loop, thetas: Floats) -> Floats:
        objective, (x, levers, y, weights) = self.plan.objective, loop_arrays(data, loop)
        total = (objective.loss.derivative(thetas @ x.T, y, objective.delta) * weights) @ levers
        gain = self._gain(data, loop) / (data.rows if self._averages(loop) else 1)
        return np.asarray(gain * (total + self._ridge(loop) * thetas))

    def _predictions(
        self, data: Data, program: Program, thetas: Floats, attempt: Attempt
    ) -> Iterator[Floats]:
        """The course prints a population and a profit in units 10,000 times smaller than its file's."""
        problem, how = self.plan.objective.problem, program.loop.prediction
        assert attempt.point is not None
        lowest, highest = np.array(problem.input_ranges).T
        is_far_out = (np.abs(attempt.point) > 100 * np.maximum(-lowest, highest)).all()
        for y_unit in (1, 1e4) if is_far_out else (1,):
            point = Rows.without_target(list(attempt.point[:, None] / y_unit))
            x = problem.design.in_model(problem.design.columns(point))[:, 0]
            x = x if how == "unscaled" else (x - data.scaling.centre) / data.scaling.spread
            z = thetas[:, how == "slopes" :] @ x[how == "slopes" :]
            yield sigmoid(z) if problem.classes else y_unit * z
            if program.preparation.scales_y:
                yield y_unit * (z * data.y_spread + data.y_centre)

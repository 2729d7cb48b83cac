"""Looks for the programs that give a learner's numbers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from core.errors import InputError
from core.objective import Objective
from core.settings import OPTIONS
from core.study import Study, revise
from core.support.arrays import Floats, Ints
from core.support.messages import Message
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.mistakes import possible_forms
from core.teaching.checking.program import Preparation
from core.teaching.checking.trial import CONVERGED, Bench, Program

# How far right programs drift apart: in float64, and in a short and a long run in float32.
ARITHMETICS = DOUBLE, SINGLE, LONG_SINGLE = 1e-8, 2e-6, 4e-5
_LONGEST_HISTORY = 10**8
_MOST_FOR_PAIRS = 500  # parameters, past which mistakes are tried only singly
_LENGTHS_CELLS, _MOST_LENGTHS = 1_000_000, 100_000


@dataclass(frozen=True, eq=False)
class Match:
    """A way to come by the learner's numbers, or by the first of their rows."""

    program: Program
    attempt: Attempt  # in the order that fits
    iterations: Ints
    thetas: Floats  # the program's own
    values: Floats  # what it prints
    is_scaled: bool
    arithmetic: float  # the least that must be allowed for; infinite if it does not fit


class Search:
    def __init__(self, study: Study, attempt: Attempt) -> None:
        assert study.plan
        self.study, self.plan, self.attempt, self.bench = study, study.plan, attempt, Bench(study.plan)
        problem = self.plan.objective.problem
        self.given = Program(Preparation(study.settings.cost.scale))
        self.is_at_a_point = attempt.point is not None and attempt.quantity != "prediction"
        self.orders = [attempt]
        has_theta = self.is_at_a_point or (
            attempt.is_vector and attempt.values.shape[1] == len(self.plan.start)
        )
        if has_theta and problem.design.intercept and problem.design.terms and not attempt.labelled:
            self.orders.append(attempt.with_intercept_last())
        self.has_length = not self.plan.open_ended and self.plan.solver.method != "normal"
        self.numberings = self._numberings()
        self._of_right_programs: dict[Program, list[Match]] = {}

    def right_programs(self) -> list[Program]:
        """The given settings, then the other scalings and starts, with the fewest changes first."""
        scales = dict.fromkeys([self.given.preparation.scale, "none", *(OPTIONS["scale"].choices or ())])
        starts: list[tuple[float, ...] | None] = [None]
        if self.plan.start.any() and self.plan.solver.method != "normal":
            starts.append((0.0,) * len(self.plan.start))
        attempt = self.attempt
        is_path = attempt.quantity == "theta" and len(attempt.values) > 2 and attempt.counts is not None
        if is_path and attempt.values.shape[1] == len(self.plan.start):  # whose first row may be its start
            starts += [tuple(one.values[0]) for one in self.orders if one.values[0].any()]
        return [Program(Preparation(scale), start=start) for start in starts for scale in scales]

    def faulty_programs(self, mistakes: int) -> Iterator[Program]:
        """Those with so many mistakes, under each of the right settings."""
        if mistakes > 1 and len(self.plan.start) > _MOST_FOR_PAIRS:
            self.bench.has_skipped = True
            return
        has_an_end = self.has_length and self.attempt.counts is None and self.attempt.quantity == "theta"
        forms = list(possible_forms(self.plan, self.attempt.quantity, not self.is_at_a_point, has_an_end))
        for right in self.right_programs():
            needs_scaling = {"y-scaled", "ones-scaled", "divided-by-variance", "whole-matrix-scaling"}
            usable = [
                one for one in forms if right.preparation.scale != "none" or one[0] not in needs_scaling
            ]
            for chosen in combinations(usable, mistakes):
                keys = [key for _, form in chosen for key in form]
                if len(set(keys)) == len(keys):
                    program = right
                    for name, form in chosen:
                        program = program.making(name, form)
                    yield program

    def comparisons(self, program: Program) -> Generator[None, None, list[Match]]:
        """The program beside the learner's numbers, in each order, numbering and system of units."""
        if program.mistakes:
            return (yield from self._comparisons(program))
        if program not in self._of_right_programs:  # each is asked for several times
            self._of_right_programs[program] = yield from self._comparisons(program)
        return self._of_right_programs[program]

    def _comparisons(self, program: Program) -> Generator[None, None, list[Match]]:
        found = []
        if self.is_at_a_point:
            for attempt in self.orders:
                assert attempt.point is not None
                found += self._compared(program, [attempt], np.zeros(1, np.int64), attempt.point[None])
            return found
        counted = [one for one in self.numberings if one is not CONVERGED]
        if counted:
            wanted = np.unique(np.concatenate(counted))
            thetas = yield from self.bench.thetas(program, wanted, anyway=program == self.given)
            for iterations in counted if thetas is not None else ():
                assert thetas is not None
                found += self._compared(
                    program, self.orders, iterations, thetas[np.searchsorted(wanted, iterations)]
                )
        if len(counted) < len(self.numberings) and (thetas := (yield from self.end_of(program))) is not None:
            found += self._compared(program, self.orders, CONVERGED, thetas)
        return found

    def matches(
        self, programs: Iterable[Program], first_only: bool = False
    ) -> Generator[None, None, list[Match]]:
        """Those that fit most closely, in the order of the programs."""
        found: list[Match] = []
        for program in programs:
            best = min((yield from self.comparisons(program)), key=lambda one: one.arithmetic, default=None)
            if best and best.arithmetic < np.inf:
                found.append(best)
                if first_only and best.arithmetic == DOUBLE:
                    break
        closest = [one for one in found if one.arithmetic == min(other.arithmetic for other in found)]
        # Being one step out changes so little that it is named only where nothing else fits.
        return [one for one in closest if not one.program.loop.extra_epochs] or closest

    def end_of(self, program: Program) -> Generator[None, None, Floats | None]:
        """Where the program would come to rest."""
        if program.mistakes:
            return (yield from self.bench.thetas(program, CONVERGED))
        objective = self._objective_of(program)
        if not (objective and objective.has_minimum):
            return None
        if program.preparation.scale == "none":
            return objective.exact.theta[None]
        return objective.scaling.convert(
            objective.minimiser[None], self.bench.data(program.preparation).scaling
        )

    def minimum(self) -> Generator[None, None, Match | None]:
        """The exact minimum, if every row of the learner's is that."""
        for program in () if self.is_at_a_point else self.right_programs():
            if (end := (yield from self.end_of(program))) is not None:
                thetas = np.tile(end, (len(self.attempt.values), 1))
                for match in self._compared(program, self.orders, CONVERGED, thetas):
                    if match.arithmetic <= SINGLE or self._is_in_the_valley(match):
                        return match
        return None

    def other_length(self) -> Generator[None, None, Match | None]:
        """A right run that stops elsewhere. Of the lengths that fit, the roundest is taken."""
        plan, epoch = self.plan, self.plan.steps_per_epoch
        if (
            self.attempt.counts is not None
            or self.attempt.quantity != "theta"
            or plan.solver.method == "normal"
        ):
            return None
        most = min(_MOST_LENGTHS, _LENGTHS_CELLS // len(plan.start))
        if plan.packed or plan.solver.rule != "plain" or plan.objective.lasso:
            most = min(most, 10 * plan.steps // epoch if self.has_length else 2_000)
        lengths = epoch * np.arange(1, max(most, 1) + 1)
        for program in self.right_programs():
            if (thetas := (yield from self.bench.thetas(program, lengths))) is None:
                continue
            for attempt, (values, _) in product(
                self.orders, self.bench.outputs(program, thetas, self.attempt)
            ):
                if len(fitting := np.flatnonzero(attempt.agrees(values, DOUBLE))):
                    row = min(fitting[:1000], key=lambda row: len(str(lengths[row] // epoch).rstrip("0")))
                    found = self._compared(program, [attempt], lengths[[row]], thetas[[row]])
                    return min(found, key=lambda one: one.arithmetic)
        return None

    def _compared(
        self, program: Program, orders: Sequence[Attempt], iterations: Ints, thetas: Floats
    ) -> list[Match]:
        found = []
        with np.errstate(all="ignore"):
            for attempt, (values, is_scaled) in product(
                orders, self.bench.outputs(program, thetas, self.attempt)
            ):
                least = np.inf
                if attempt.agrees(values, LONG_SINGLE).all():
                    least = next(one for one in ARITHMETICS if attempt.agrees(values, one).all())
                found.append(Match(program, attempt, iterations, thetas, values, is_scaled, least))
        return found

    def _objective_of(self, program: Program) -> Objective | None:
        """Only a penalty makes the minimum depend on the scaling."""
        objective, scale = self.plan.objective, program.preparation.scale
        if scale == objective.options.scale or not objective.is_penalised:
            return objective
        chosen = {name: getattr(objective.options, name) for name in ("delta", "ridge", "lasso")}
        return revise(self.study, self.study.settings.changed(scale=scale, **chosen)).objective

    def _is_in_the_valley(self, match: Match) -> bool:
        """Where dependent terms give many minima, whether the learner's θ is one of them."""
        objective, attempt, theta = self.plan.objective, match.attempt, match.values[-1]
        given, rank = attempt.values[-1], len(objective.bound.directions)
        if attempt.quantity != "theta" or rank == len(theta) or given.shape != theta.shape:
            return False
        if not np.abs(given).max() < 1e3 * np.abs(theta).max():  # so far out, the digits given settle nothing
            return False
        flat = np.linalg.qr(objective.bound.directions.T, mode="complete")[0][:, rank:].T
        own = self.bench.data(match.program.preparation).scaling
        valley = (
            objective.scaling.convert(flat, own) if match.is_scaled else objective.scaling.to_file(flat)
        ).T
        units = np.maximum(attempt.units[-1], DOUBLE * np.abs(theta).max())
        nearest = theta + valley @ np.linalg.lstsq(valley / units[:, None], (given - theta) / units)[0]
        # The nearest minimum spreads the rounding of each number over the others.
        return bool(replace(attempt, units=2 * attempt.units).agrees(nearest[None], SINGLE).all())

    def _numberings(self) -> list[Ints]:
        """A history may count steps or epochs, from 0 or 1, and be written before or after each update."""
        plan, attempt, counts = self.plan, self.attempt, self.attempt.counts
        if counts is None:
            ends = [np.array([plan.steps]) if self.has_length else CONVERGED]
            if attempt.quantity not in ("cost", "gradient") or plan.solver.method == "normal":
                return ends
            before_the_last = [np.array([max(plan.steps - 1, 0)])] if self.has_length else []
            return [*ends, np.zeros(1, np.int64), *before_the_last]
        if plan.solver.method == "normal":
            return []
        numberings = [
            (counts + shift) * stride for stride, shift in product({1, plan.steps_per_epoch}, (0, 1, -1))
        ]
        if (
            self.has_length and len(counts) > 2 and counts[-1] == len(counts) - 1
        ):  # or every so many be printed
            for rows in (len(counts), len(counts) - 1):
                if (stride := plan.steps // rows) > 1 and not plan.steps % rows:
                    numberings += [counts * stride + shift for shift in (0, 1, stride, stride - 1)]
        if not (kept := [one for one in numberings if one[0] >= 0 and one[-1] <= _LONGEST_HISTORY]):
            raise InputError(Message("A history can be checked up to iteration {:,}.", _LONGEST_HISTORY))
        return kept

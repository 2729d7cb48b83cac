"""The settings that a learner's program may have had, and the runs under them that give its numbers."""

import math
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.descent.plan import Plan
from core.errors import InputError
from core.objective import Objective
from core.settings import OPTIONS
from core.study import Study, revise
from core.support.arrays import Floats, Ints
from core.support.messages import Message
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.mistakes import Mistake, mistakes, near_misses, reordered_mistakes
from core.teaching.checking.trial import Trial, TrialValues

DOUBLE, SINGLE = 1e-8, 2e-6  # how far right programs drift apart in float64, and in float32
_LONGEST_HISTORY = 10**8

Changes = Mapping[str, str]  # the settings that differ from those given, by name


@dataclass(frozen=True, eq=False)
class Match:
    """A way to come by the learner's numbers."""

    changes: Changes
    attempt: Attempt  # in the order that fits
    objective: Objective
    values: TrialValues
    trial: Trial | None = None  # the minimum has no run, and so no iterations
    iterations: Ints | None = None


@dataclass(frozen=True, eq=False)
class Case:
    """One set of settings, with its right run."""

    study: Study
    changes: Changes
    orders: Sequence[Attempt]  # the learner's numbers, in each order that they may be in
    plan: Plan  # of a fixed length
    right: Trial
    numberings: list[Ints]  # the iterations that the numbers may be of; none if a run has no end
    settled: bool  # whether the run is meant to end at the minimum, and does

    @classmethod
    def of(cls, study: Study, changes: Changes, orders: Sequence[Attempt]) -> Generator[None, None, "Case"]:
        assert study.plan
        plan, counts = study.plan, orders[0].counts
        if plan.open_ended and counts is None:
            right = yield from Trial.of(Mistake("correct", plan))
            steps, settled = right.run.history.last_iteration, plan.arrived(right.run.history.thetas[-1])
            numberings = [np.array([steps])] if settled else []
            return cls(study, changes, orders, _of_length(plan, steps), right, numberings, settled)
        numberings = [np.array([plan.steps])] if counts is None else _numberings(counts, plan)
        plan = _of_length(plan, max(int(iterations[-1]) for iterations in numberings) if plan.alpha else 0)
        right = yield from Trial.of(Mistake("correct", plan))
        return cls(study, changes, orders, plan, right, numberings, plan.solver.method == "normal")

    def match(self, trial: Trial, arithmetic: float, numberings: list[Ints] | None = None) -> Match | None:
        for attempt, iterations in product(self.orders, numberings or self.numberings):
            for values in trial.readings(iterations):
                if values.agrees(attempt, arithmetic).all():
                    return Match(self.changes, attempt, self.plan.objective, values, trial, iterations)
        return None

    def mistakes_that_fit(self) -> Generator[None, None, dict[str, Match]]:
        if not self.numberings:
            return {}
        for ways in (mistakes(self.study, self.plan), reordered_mistakes(self.plan)):
            trials = yield from _tried(ways)
            for arithmetic, iterations in product((DOUBLE, SINGLE), self.numberings):
                if found := _by_name(self.match(trial, arithmetic, [iterations]) for trial in trials):
                    return found
        if self.orders[0].counts is not None:  # a history's numbering already allows for being off by one
            return {}
        trials = yield from _tried(near_misses(self.plan))
        return _by_name(self.match(trial, DOUBLE, [np.array([trial.run.plan.steps])]) for trial in trials)


def ordinary_studies(study: Study) -> Iterator[tuple[Changes, Study]]:
    """The given settings, then the other scalings and a start at zeros, with the fewest changes first."""
    settings = study.settings
    yield {}, study
    other_start = settings.applies("start") and bool(study.plan and study.plan.start.any())
    if other_start:
        yield {"start": "zeros"}, revise(study, settings.changed(start="zeros"))
    rescaled = {}
    for scale in OPTIONS["scale"].choices or ():
        if scale != settings.cost.scale:
            rescaled[scale] = revise(study, settings.changed(scale=scale))
            if rescaled[scale].plan:
                yield {"scale": scale}, rescaled[scale]
    for scale, other in rescaled.items() if other_start else ():
        if (from_zeros := revise(other, other.settings.changed(start="zeros"))).plan:
            yield {"scale": scale, "start": "zeros"}, from_zeros


def at_the_minimum(study: Study, changes: Changes, orders: Sequence[Attempt]) -> Match | None:
    objective = study.objective
    assert objective
    if not objective.has_minimum:
        return None
    forms = {False: objective.exact.theta}
    if objective.is_scaled:
        forms[True] = objective.minimiser
    for attempt, (scaled, theta) in product(orders, forms.items()):
        rows = len(attempt.values)
        values = TrialValues(np.tile(theta, (rows, 1)), scaled, np.ones(rows, np.bool_))
        if values.agrees(attempt, SINGLE).all():
            return Match(changes, attempt, objective, values)
        if (nearest := _along_the_valley(objective, theta, scaled, attempt)) is not None:
            values = replace(values, thetas=np.tile(nearest, (rows, 1)))
            # The nearest minimum spreads the rounding of each number over the others.
            if values.agrees(replace(attempt, units=2 * attempt.units), SINGLE).all():
                return Match(changes, attempt, objective, values)
    return None


def _along_the_valley(objective: Objective, theta: Floats, scaled: bool, attempt: Attempt) -> Floats | None:
    """Where dependent terms give many minima, the one nearest to the learner's last θ."""
    given, rank = attempt.values[-1], len(objective.bound.directions)
    if rank == len(theta) or given.shape != theta.shape or not attempt.is_telling:
        return None
    if not np.abs(given).max() < 1e3 * np.abs(theta).max():  # so far out, the digits given settle nothing
        return None
    flat = np.linalg.qr(objective.bound.directions.T, mode="complete")[0][:, rank:].T
    valley = (flat if scaled else objective.scaling.to_file(flat)).T
    units = np.maximum(attempt.units[-1], DOUBLE * np.abs(theta).max())
    nearest: Floats = theta + valley @ np.linalg.lstsq(valley / units[:, None], (given - theta) / units)[0]
    return nearest


def _of_length(plan: Plan, steps: int) -> Plan:
    return replace(plan, steps=steps, open_ended=False, largest_cost=math.inf)


def _numberings(counts: Ints, plan: Plan) -> list[Ints]:
    """A history may count steps or epochs, from 0 or from 1, and be written before or after each update."""
    strides = dict.fromkeys([1, plan.steps_per_epoch])
    numberings = [
        (counts + shift) * stride for stride, shift in product(strides, (0, 1, -1)) if counts[0] + shift >= 0
    ]
    numberings = [iterations for iterations in numberings if iterations[-1] <= _LONGEST_HISTORY]
    if not numberings:
        raise InputError(Message("A history can be checked up to iteration {:,}.", _LONGEST_HISTORY))
    return numberings


def _tried(ways: Iterable[Mistake]) -> Generator[None, None, list[Trial]]:
    trials = []
    for way in ways:
        trials.append((yield from Trial.of(way)))
    return trials


def _by_name(matches: Iterable[Match | None]) -> dict[str, Match]:
    found: dict[str, Match] = {}
    for match in matches:
        if match and match.trial:
            found.setdefault(match.trial.mistake.name, match)
    return found

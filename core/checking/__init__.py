"""Explains a learner's own numbers, by making each usual mistake and seeing which gives them."""

import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import TypeVar

import numpy as np

from core.arrays import Floats, Ints
from core.checking.attempt import Attempt
from core.checking.mistakes import EXPLANATIONS, Mistake, mistakes
from core.checking.trial import Trial, TrialValues
from core.errors import InputError
from core.language import tr
from core.plan import Plan
from core.study import Study
from core.wording import count, theta_name, vector

_DOUBLE, _SINGLE = 1e-8, 2e-6  # how far right programs drift apart in float64, and in float32
_LONGEST_HISTORY = 10**8
_RIGHT = ("correct", "scaled-units")

_Result = TypeVar("_Result")
_Matches = dict[str, tuple[Trial, TrialValues]]


@dataclass(frozen=True)
class Diagnosis:
    matches: tuple[str, ...]  # keys of EXPLANATIONS
    sentences: tuple[str, ...]

    @property
    def is_right(self) -> bool:
        return "correct" in self.matches


def diagnose(study: Study, attempt: Attempt) -> Diagnosis:
    return _at_once(diagnosing(study, attempt))


def diagnosing(study: Study, attempt: Attempt) -> Generator[None, None, Diagnosis]:
    """In short steps, as each mistake takes as long as the run itself."""
    assert study.plan
    plan = study.plan
    settled = plan.solver.method == "normal"
    if attempt.counts is not None:
        numberings = _numberings(attempt.counts, plan)
    elif plan.open_ended:
        run = (yield from Trial.of(Mistake("correct", plan))).run
        if not (settled := plan.arrived(run.history.thetas[-1])):
            return _without_a_length(attempt, plan)
        numberings = [np.array([run.history.last_iteration])]
    else:
        numberings = [np.array([plan.steps])]
    steps = max(int(iterations[-1]) for iterations in numberings) if plan.alpha else 0
    plan = replace(plan, steps=steps, open_ended=False, largest_cost=math.inf)
    could_be_theta = plan.objective.problem.size - attempt.values.shape[1] in (0, 1)
    usual = mistakes(study, plan) if could_be_theta else ()
    right, *wrong = yield from _tried(chain([Mistake("correct", plan)], usual))

    for arithmetic, iterations in product((_DOUBLE, _SINGLE), numberings):
        found = _matches(attempt, [right, *wrong], iterations, arithmetic)
        if settled:  # the digits past the tolerance belong to the exact answer
            found |= _matches(attempt, [_at_the_minimum(plan)], iterations, arithmetic)
        if found:
            break
    if not found and attempt.counts is None:
        found = _matches(attempt, (yield from _near_misses(plan)), None, _DOUBLE)
    names = tuple(name for name in EXPLANATIONS if name in found)
    sentences = list(_verdicts(attempt, names, found, plan, settled))
    if not set(names) & set(_RIGHT):
        match = found[names[0]] if names else None
        if attempt.counts is None:
            sentences += _against_the_right_run(right, match)
        else:
            sentences.append(_where_it_parts(attempt, right, [iterations] if match else numberings, match))
    elif unchecked := int((~found[names[0]][1].recorded).sum()):
        sentences.append(tr("{} could not be checked, as the run is thinned there.", count(unchecked, "row")))
    return Diagnosis(names, tuple(sentences))


def _at_once(steps: Generator[None, None, _Result]) -> _Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: _Result = end.value
        return result


def _tried(ways: Iterable[Mistake]) -> Generator[None, None, list[Trial]]:
    trials = []
    for way in ways:
        trials.append((yield from Trial.of(way)))
    return trials


def _numberings(counts: Ints, plan: Plan) -> list[Ints]:
    """A history may count steps or epochs, from 0 or from 1, and be written before or after each update."""
    strides = dict.fromkeys([1, plan.steps_per_epoch])
    numberings = [
        (counts + shift) * stride for stride, shift in product(strides, (0, 1, -1)) if counts[0] + shift >= 0
    ]
    numberings = [iterations for iterations in numberings if iterations[-1] <= _LONGEST_HISTORY]
    if not numberings:
        raise InputError(tr("A history can be checked up to iteration {:,}.", _LONGEST_HISTORY))
    return numberings


def _matches(attempt: Attempt, trials: list[Trial], iterations: Ints | None, arithmetic: float) -> _Matches:
    """Without `iterations`, each trial is read at its end."""
    found: _Matches = {}
    for trial in trials:
        for reading in trial.readings(np.array([trial.run.plan.steps]) if iterations is None else iterations):
            if reading.agrees(attempt, arithmetic).all():
                left_scaled = trial.mistake.name == "correct" and reading.scaled
                found.setdefault("scaled-units" if left_scaled else trial.mistake.name, (trial, reading))
    return found


def _at_the_minimum(plan: Plan, name: str = "correct") -> Trial:
    solved = replace(
        plan, solver=replace(plan.solver, method="normal"), start=plan.objective.minimiser, steps=0
    )
    return _at_once(Trial.of(Mistake(name, solved)))


def _near_misses(plan: Plan) -> Generator[None, None, list[Trial]]:
    """These resemble the right answer too closely to be worth naming beside another explanation."""
    lengths = {
        "one-step-more": plan.steps + plan.steps_per_epoch,
        "one-step-fewer": plan.steps - plan.steps_per_epoch,
    }
    others = (
        Mistake(name, replace(plan, steps=steps))
        for name, steps in lengths.items()
        if plan.steps and steps > 0
    )
    return [_at_the_minimum(plan, "exact-answer"), *(yield from _tried(others))]


def _without_a_length(attempt: Attempt, plan: Plan) -> Diagnosis:
    if _matches(attempt, [_at_the_minimum(plan, "exact-answer")], None, _DOUBLE):
        return Diagnosis(("exact-answer",), (tr(EXPLANATIONS["exact-answer"]),))
    length = tr("epochs") if plan.batches else tr("iterations")
    return Diagnosis(
        (), (tr("These settings do not converge, so give the number of {} that your program ran.", length),)
    )


def _verdicts(
    attempt: Attempt, names: tuple[str, ...], found: _Matches, plan: Plan, settled: bool
) -> Iterator[str]:
    size, given = plan.objective.problem.size, attempt.values.shape[1]
    if not names:
        yield tr("None of the usual mistakes gives these numbers.")
        if given != size:
            yield (
                tr("There is 1 number, but θ has {:,}.", size)
                if given == 1
                else tr("There are {:,} numbers, but θ has {:,}.", given, size)
            )
        if plan.batches and plan.solver.order == "shuffled":
            yield tr("Another shuffle gives other numbers, so compare with the rows in file order.")
        if not plan.pace.constant:
            yield tr("α decays with these settings. If yours is constant, give α.")
        return
    if not np.isfinite(attempt.values).all() and "correct" in names:
        yield tr("With these settings even a right program overflows, so try a smaller α.")
    elif len(names) > 1 and settled and names[0] in _RIGHT:
        yield tr(EXPLANATIONS[names[0]])
        yield tr("Check a run of a few steps too, because these mistakes would end at the same minimum:")
        names = names[1:]
    elif len(names) > 1:
        yield tr(
            "{} explanations give these numbers. More digits or fewer steps would tell which.", len(names)
        )
    for name in names:
        yield (
            "• " * (len(found) > 1)
            + tr(EXPLANATIONS[name])
            + tr(" (Your θ is the scaled one.)") * (found[name][1].scaled and name not in _RIGHT)
        )


def _against_the_right_run(right: Trial, match: tuple[Trial, TrialValues] | None) -> Iterator[str]:
    last = {reading.scaled: reading.thetas[0] for reading in right.readings(np.array([right.run.plan.steps]))}
    as_scaled = tr(", or {} scaled", vector(last[True])) if True in last else ""
    yield tr("The right θ is {} in the file's units{}.", vector(last[False]), as_scaled)
    if not (match and match[0].run.plan.steps):
        return
    early = np.arange(1, min(right.run.plan.steps, match[0].run.plan.steps, 1000) + 1)
    ours, theirs = (
        next(reading.thetas for reading in trial.readings(early) if reading.scaled == match[1].scaled)
        for trial in (right, match[0])
    )
    for iteration, one, other in zip(early, ours, theirs, strict=True):
        if one.shape != other.shape or not np.allclose(one, other, 1e-9, 1e-12 * np.abs(one).max()):
            yield _first_difference(int(iteration), one, tr("the mistake gives"), other, match[1].scaled)
            return


def _where_it_parts(
    attempt: Attempt, right: Trial, numberings: list[Ints], match: tuple[Trial, TrialValues] | None
) -> str:
    """The learner means the numbering and the units that agree for longest, and then that come nearest."""
    candidates = []
    for iterations in numberings:
        for reading in right.readings(iterations):
            if not match or reading.scaled == match[1].scaled:
                row = int(reading.agrees(attempt, _DOUBLE).argmin())
                ours, theirs = reading.thetas[row], attempt.values[row]
                gap = np.nan_to_num(np.abs(ours[-len(theirs) :] - theirs).max(), nan=np.inf)
                sentence = _first_difference(iterations[row], ours, tr("you have"), theirs, reading.scaled)
                candidates.append((-row, gap, sentence))
    return min(candidates)[2]


def _first_difference(iteration: int, right: Floats, who: str, wrong: Floats, scaled: bool) -> str:
    return tr(
        "The first step that differs is iteration {:,}: {} should be {}, and {} {}.",
        iteration,
        theta_name(scaled),
        vector(right),
        who,
        vector(wrong),
    )

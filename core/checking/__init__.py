"""Explains a learner's own numbers, by making each usual mistake and seeing which gives them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.checking.attempt import Attempt
from core.checking.mistakes import EXPLANATIONS, Mistake, mistakes
from core.errors import InputError
from core.plan import Plan
from core.progress import Progress
from core.run import Run
from core.study import Study
from core.wording import count, vector

_LONGEST_HISTORY = 10**9


@dataclass(frozen=True)
class Diagnosis:
    matches: tuple[str, ...]  # keys of EXPLANATIONS
    sentences: tuple[str, ...]

    @property
    def is_right(self) -> bool:
        return "correct" in self.matches


def diagnose(study: Study, attempt: Attempt, progress: Progress | None = None) -> Diagnosis:
    assert study.plan
    progress = progress or Progress()
    right = _trace(study.plan, progress) if not attempt.is_history else None
    iterations = (
        _iterations(attempt, study.plan) if right is None else np.array([right.history.last_iteration])
    )
    plan = replace(study.plan, steps=int(iterations[-1]), open_ended=False, largest_cost=math.inf)
    if study.plan.solver.method == "normal":
        plan = replace(plan, steps=0)
    elif not (attempt.is_history or study.plan.open_ended):  # the right run itself may have overflowed
        plan, iterations = replace(plan, steps=study.plan.steps), np.array([study.plan.steps])
    right = _trace(plan, progress)

    # Once descent has converged, the digits past its tolerance belong to the exact answer.
    settled = not attempt.is_history and study.plan.open_ended and plan.arrived(right.history.thetas[-1])
    exact = plan.objective.exact.theta[None], plan.objective.minimiser[None]
    is_exact = [not attempt.is_history and _fits(attempt, theta).all() for theta in exact]
    agreement = [
        _fits(attempt, thetas, right, iterations)
        for thetas in _readings(Mistake("", plan), right, iterations)
    ]
    found: dict[str, tuple[Run, bool]] = {}
    for name, agrees, as_exact in zip(("correct", "scaled-units"), agreement, is_exact, strict=False):
        if agrees.all() or (settled and as_exact):
            found[name] = right, False
    for mistake in mistakes(study, plan, progress):
        run = _trace(mistake.plan, progress)
        for index, thetas in enumerate(_readings(mistake, run, iterations)):
            if _fits(attempt, thetas, run, iterations).all():
                found.setdefault(mistake.name, (run, index % 2 == 1 and plan.objective.is_scaled))
    if not found and not attempt.is_history:
        found = dict.fromkeys(_near_misses(attempt, plan, any(is_exact), progress), (right, False))
    names = tuple(name for name in EXPLANATIONS if name in found)
    return Diagnosis(names, tuple(_sentences(attempt, names, found, right, iterations, agreement)))


def _trace(plan: Plan, progress: Progress) -> Run:
    run = Run(plan)
    with np.errstate(all="ignore"):
        for _ in run.descend():
            progress.report("Trying the usual mistakes")
    return run


def _iterations(attempt: Attempt, plan: Plan) -> Ints:
    """A history begins at 0 if its first row is the start, and otherwise after one step."""
    first = replace(attempt, values=attempt.values[:1], units=attempt.units[:1] / 1000)
    starts = plan.start[None], plan.objective.scaling.to_file(plan.start[None]), plan.start[None, 1:]
    begins = 0 if any(_fits(first, start).all() for start in starts) else 1
    given = np.arange(len(attempt.values)) if attempt.iterations is None else attempt.iterations
    iterations = given + (begins - given[0] if given[0] <= 1 else 0)
    if iterations[-1] > _LONGEST_HISTORY:
        raise InputError(f"A history can be checked up to iteration {_LONGEST_HISTORY:,}.")
    return iterations


def _recorded(run: Run, iterations: Ints) -> tuple[Ints, Mask]:
    rows = np.minimum(np.searchsorted(run.history.iterations, iterations), run.history.count - 1)
    return rows, run.history.iterations[rows] == iterations


def _readings(mistake: Mistake, run: Run, iterations: Ints) -> Iterator[Floats]:
    """The run's θ as a learner might give it: in the file's units, then scaled, and so on in turn."""
    objective = run.plan.objective
    scaled = run.history.thetas[_recorded(run, iterations)[0]]
    with np.errstate(all="ignore"):
        in_file_units = objective.scaling.to_file(scaled)
    if run.plan.solver.method == "normal" and not mistake.drops_intercept:
        in_file_units = objective.exact.theta[None]
    yield in_file_units
    if objective.is_scaled:
        yield scaled
    if mistake.drops_intercept:
        yield from (in_file_units[:, 1:], scaled[:, 1:])
    elif mistake.name == "no-intercept":
        yield from (np.pad(thetas, ((0, 0), (1, 0))) for thetas in (in_file_units, scaled))


def _fits(attempt: Attempt, thetas: Floats, run: Run | None = None, iterations: Ints | None = None) -> Mask:
    """For each row of the attempt. One that the run's history has thinned away is taken on trust."""
    if thetas.shape != attempt.values.shape:
        return np.zeros(len(attempt.values), np.bool_)
    agrees = attempt.agrees(thetas)
    if run and iterations is not None and run.history.thinned:
        agrees |= ~_recorded(run, iterations)[1]
    return agrees


def _near_misses(attempt: Attempt, plan: Plan, is_exact: bool, progress: Progress) -> Iterator[str]:
    """These resemble the right answer too closely to be worth naming beside another explanation."""
    if is_exact:
        yield "exact-answer"
        return
    for name, change in (("one-step-more", 1), ("one-step-fewer", -1)):
        steps = plan.steps + change * plan.steps_per_epoch
        if plan.steps and steps > 0:
            run = _trace(replace(plan, steps=steps), progress)
            if any(
                _fits(attempt, one).all() for one in _readings(Mistake(name, plan), run, np.array([steps]))
            ):
                yield name


def _sentences(
    attempt: Attempt,
    names: tuple[str, ...],
    found: dict[str, tuple[Run, bool]],
    right: Run,
    iterations: Ints,
    agreement: list[Mask],
) -> Iterator[str]:
    size, given = right.plan.objective.problem.size, attempt.values.shape[1]
    if not names:
        yield "None of the usual mistakes gives these numbers."
        if given != size:
            yield f"There {'is' if given == 1 else 'are'} {count(given, 'number')}, but θ has {size:,}."
        elif right.plan.batches and right.plan.solver.order == "shuffled":
            yield "Another shuffle gives other numbers, so compare with the rows in file order."
    elif len(names) > 1:
        yield (
            f"{len(names)} explanations give these numbers, to the digits written. "
            "More digits, or fewer iterations, would tell them apart."
        )
    for name in names:
        yield EXPLANATIONS[name] + " (Your θ is the scaled one.)" * found[name][1]
    if {"correct", "scaled-units"} & set(names):
        return
    if attempt.is_history:
        # Of the two units, the learner means the one that agrees for longer.
        row, units = max((int(agrees.argmin()), units) for units, agrees in enumerate(agreement))
        expected = list(_readings(Mistake("", right.plan), right, iterations))[units][row]
        yield _first_difference(int(iterations[row]), expected, "you have", attempt.values[row])
        return
    as_scaled = f", or {vector(right.history.thetas[-1])} scaled" * right.plan.objective.is_scaled
    yield f"The right θ is {vector(right.theta())} in the file's units{as_scaled}."
    wrong, scaled = found[names[0]] if names else (right, False)
    if wrong is not right and wrong.plan.steps:
        for row in range(1, min(wrong.history.count, right.history.count, 1000)):
            ours, theirs = (run.history.thetas[row] if scaled else run.theta(row) for run in (right, wrong))
            if ours.shape != theirs.shape or not np.allclose(ours, theirs, 1e-9, 1e-12 * np.abs(ours).max()):
                yield _first_difference(row, ours, "the mistake gives", theirs)
                return


def _first_difference(iteration: int, right: Floats, who: str, wrong: Floats) -> str:
    return (
        f"The first step that differs is iteration {iteration:,}: "
        f"θ should be {vector(right)}, and {who} {vector(wrong)}."
    )

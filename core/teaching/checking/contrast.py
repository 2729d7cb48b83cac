"""Sets a learner's numbers beside the right ones: their cost, where they part, and a path to draw."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from core.descent.run import Run
from core.settings import OPTIONS
from core.support.messages import Message, Text, phrase
from core.support.wording import number, quoted, theta_name, vector
from core.teaching.checking.attempt import QUANTITIES
from core.teaching.checking.diagnosis import Diagnosis, scaled_as_ours
from core.teaching.checking.program import Preparation
from core.teaching.checking.search import DOUBLE, Match, Search
from core.teaching.checking.trial import CONVERGED, Program

_FARTHEST = 1e100  # cost that can still be drawn


def illustrated(search: Search, found: Diagnosis, match: Match | None) -> Generator[None, None, Diagnosis]:
    beside = yield from _right_one(search, match)
    if not beside:
        return found
    said: list[Text] = []
    attempt, objective, run = beside.attempt, search.plan.objective, None
    if attempt.quantity == "theta" and len(search.plan.start) - attempt.values.shape[1] in (0, 1):
        thetas = scaled_as_ours(search, beside)
        costs = objective.costs(thetas)
        if len(rows := np.flatnonzero(costs < _FARTHEST)):
            iterations = (
                beside.iterations if len(beside.iterations) == len(thetas) else np.arange(len(thetas))
            )
            if iterations is CONVERGED:  # which is no count of steps
                iterations = np.array([search.plan.steps if search.has_length else 0])
            run = Run.recorded(search.plan, iterations[rows], costs[rows], thetas[rows])
        if np.isfinite(costs[-1]) and "exact-answer" not in found.matches:
            said.append(
                Message(
                    "Your θ has the cost {}, and the minimum is {}.",
                    number(costs[-1]),
                    number(objective.minimum),
                )
            )
        if np.isfinite(costs[-1]) and beside.is_scaled and match and found.is_right:
            in_file_units = vector(objective.scaling.to_file(thetas[-1]))
            said.append(Message("In the file's units your θ is {}.", in_file_units))
    if not (match and "correct" in found.matches):
        said += _difference(beside)
    return replace(found, messages=(*found.messages, *said), learners_run=run)


def _right_one(search: Search, match: Match | None) -> Generator[None, None, Match | None]:
    """The right run that the learner meant: that of the match, or else the one that agrees for longest."""
    if (
        match
        and not match.program.mistakes
        and len(match.iterations) == 1
        and match.iterations[0] != search.plan.steps
    ):
        return match
    programs = search.right_programs()
    if match:
        programs = [Program(Preparation(match.program.preparation.scale), start=match.program.start)]
    candidates = []
    for program in programs:
        candidates += yield from search.comparisons(program)
    if match:
        like = match.attempt, match.is_scaled, match.iterations[-1], match.iterations[0]
        candidates = [
            one
            for one in candidates
            if (one.attempt, one.is_scaled, one.iterations[-1], one.iterations[0]) == like
        ]

    def distance(one: Match) -> tuple[int, float]:
        row = _first_difference(one)
        theirs = one.attempt.values[min(row, len(one.values) - 1)]
        with np.errstate(all="ignore"):
            ours = one.values[min(row, len(one.values) - 1)]
            gap = np.abs(ours[-len(theirs) :] - theirs[-len(ours) :]).max()
        # Some other reading is always a little nearer by chance.
        handicap = 1 if one.program == search.given else 3 if one.program.preparation.scale == "none" else 30
        handicap *= 10 if one.attempt.intercept_last else 1
        return -row, float(np.nan_to_num(gap, nan=np.inf)) * handicap

    return min(candidates, key=distance, default=match)


def _first_difference(beside: Match) -> int:
    agrees = beside.attempt.agrees(beside.values, DOUBLE)
    return len(agrees) if agrees.all() else int(agrees.argmin())


def _difference(beside: Match) -> Iterator[Text]:
    attempt, row = beside.attempt, _first_difference(beside)
    if row == len(beside.values):
        return
    name = (
        theta_name(beside.is_scaled) if attempt.quantity == "theta" else Message(QUANTITIES[attempt.quantity])
    )
    ours, theirs = (
        vector(np.roll(values[row], -attempt.intercept_last)) if attempt.is_vector else number(values[row, 0])
        for values in (beside.values, attempt.values)
    )
    scale = quoted(OPTIONS["scale"].shown(beside.program.preparation.scale))
    if attempt.counts is None:
        yield Message("With Scaling set to {}, {} should be {}, and you have {}.", scale, name, ours, theirs)
    else:
        template = phrase(
            "With Scaling set to {}, the first step that differs is iteration {:,}: {} should be {}, and "
            "you have {}."
        )
        yield Message(template, scale, int(beside.iterations[row]), name, ours, theirs)

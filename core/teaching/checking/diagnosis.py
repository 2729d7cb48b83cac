"""What a check found, in names for programs and in sentences for the learner."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from core.settings import OPTIONS
from core.support.messages import Joined, Message, Text
from core.support.wording import count, listing, quoted, sentences, theta_name, vector
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.case import DOUBLE, Case, Changes, Match
from core.teaching.checking.mistakes import EXPLANATIONS

_MUCH_NEARER = 3  # times


@dataclass(frozen=True)
class Diagnosis:
    matches: tuple[str, ...]  # correct, scaled-units and exact-answer, or else keys of EXPLANATIONS
    messages: tuple[Text, ...]
    settings: Changes = field(default_factory=dict)  # those of the matches that differ from the given ones
    intercept_last: bool = False
    is_right: bool = False

    @property
    def sentences(self) -> list[str]:
        return list(map(str, self.messages))


def right(match: Match, case: Case | None, is_minimum: bool) -> Diagnosis:
    """The diagnosis of numbers that are right.

    `case` is the one whose right run gives the numbers. Without it they are only the minimum.
    """
    attempt, scaled = match.attempt, match.values.scaled
    holds = {"correct": case, "scaled-units": case and scaled, "exact-answer": is_minimum}
    if not case:
        headline = Message("This is the exact minimum, which descent does not reach with these settings.")
    elif match.changes:
        headline = Message("They are right, for other settings than those given.")
    else:
        headline = Message("They are right for these settings.")
    said: list[Text] = [sentences([headline, *_how_read(match.changes, attempt)])]
    if not np.isfinite(attempt.values).all():
        said.append(Message("With these settings even a right program overflows, so try a smaller α."))
    elif scaled:
        in_file_units = vector(match.objective.scaling.to_file(match.values.thetas[-1]))
        said.append(
            Message("Your θ is for the scaled features. In the file's units it is {}.", in_file_units)
        )
    if case and not is_minimum and _has_blown_up(case) and np.isfinite(attempt.values).all():
        said.append(Message("With these settings even a right program raises the cost, so try a smaller α."))
    if case and is_minimum:
        said.append(Message("This is the exact minimum, to the digits given."))
    if case and is_minimum and case.plan.steps:
        said.append(
            Message("Every descent that converges ends here, so a run of a few steps is a stricter check.")
        )
    if not (case or attempt.is_telling):
        said.append(Message("So few digits fit many runs, so give more of them."))
    if unchecked := int((~match.values.recorded).sum()):
        said.append(Message("{} could not be checked, as the run is thinned there.", count(unchecked, "row")))
    names = tuple(name for name, held in holds.items() if held)
    return Diagnosis(
        names, tuple(said), match.changes, attempt.intercept_last, is_right=bool(case) or attempt.is_telling
    )


def mistaken(matches: Mapping[str, Match], case: Case) -> Diagnosis:
    names = tuple(name for name in EXPLANATIONS if name in matches)
    said: list[Text] = []
    if len(names) > 1:
        said.append(
            Message(
                "{} explanations give these numbers. More digits or fewer steps would tell which.", len(names)
            )
        )
    for name in names:
        units = Message("Your θ is the scaled one.") if matches[name].values.scaled else ""
        explanation = sentences([Message(EXPLANATIONS[name]), units])
        said.append(Joined(["• ", explanation]) if len(names) > 1 else explanation)
    first = matches[names[0]]
    if how_read := sentences(_how_read(case.changes, first.attempt)):
        said.append(how_read)
    if first.attempt.counts is None:
        said += _against_the_right_run(case, first)
    else:
        said.append(_where_it_parts([case], first)[-1])
    return Diagnosis(names, tuple(said), case.changes, first.attempt.intercept_last)


def unexplained(cases: Sequence[Case]) -> Diagnosis:
    """The diagnosis of numbers that nothing explains. The first case has the given settings."""
    given = cases[0]
    plan, attempt = given.plan, given.orders[0]
    if not given.numberings:
        ask = (
            Message("These settings do not converge, so give the number of epochs that your program ran.")
            if plan.batches
            else Message(
                "These settings do not converge, so give the number of iterations that your program ran."
            )
        )
        return Diagnosis((), (ask,))
    said: list[Text] = [Message("None of the usual mistakes gives these numbers.")]
    size, numbers = plan.objective.problem.parameter_count, attempt.values.shape[1]
    if numbers != size:
        said.append(
            Message("There is 1 number, but θ has {:,}.", size)
            if numbers == 1
            else Message("There are {:,} numbers, but θ has {:,}.", numbers, size)
        )
    elif not np.isfinite(attempt.values).all():
        said.append(
            Message(
                "Many runs overflow, even right ones on unscaled features, so check a run of a few steps."
            )
        )
    elif not attempt.is_telling:
        said.append(Message("Other settings are tried only for numbers with more digits."))
    if given.settled and plan.steps:
        said.append(
            Message("These settings run until converged. If your program stops sooner, give its length.")
        )
    if plan.batches and plan.solver.order == "shuffled":
        said.append(Message("Another shuffle gives other numbers, so compare with the rows in file order."))
    if not plan.schedule.constant:
        said.append(Message("α decays with these settings. If yours is constant, give α."))
    said += _against_the_right_run(given, None) if attempt.counts is None else _where_it_parts(cases, None)
    if attempt.counts is None and numbers == size:
        said += _nearer_right_run(cases)
    return Diagnosis((), tuple(said))


def _nearer_right_run(cases: Sequence[Case]) -> Iterator[Text]:
    """The right θ under other settings, if the numbers are much nearer to that than to the given ones'."""
    theirs = cases[0].orders[0].values[0]
    ends = [
        (case, values.thetas[0])
        for case in cases
        for values in case.right.readings(np.array([case.plan.steps]))
    ]
    with np.errstate(all="ignore"):
        gaps = [float(np.nan_to_num(np.abs(end - theirs).max(), nan=np.inf)) for _, end in ends]
    case, nearest = ends[int(np.argmin(gaps))]
    given_gap = min(gap for gap, (one, _) in zip(gaps, ends, strict=True) if one is cases[0])
    if min(gaps) < given_gap / _MUCH_NEARER:
        settings = listing([Message("{} set to {}", *pair) for pair in _named(case.changes)])
        yield Message("With {}, the right θ is {}, which is nearer to yours.", settings, vector(nearest))


def _named(changes: Changes) -> list[tuple[Text, Text]]:
    """Each setting's label and value, as the user reads them."""
    return [
        (Message(OPTIONS[name].label), quoted(OPTIONS[name].shown(value))) for name, value in changes.items()
    ]


def _how_read(changes: Changes, attempt: Attempt) -> Iterator[Text]:
    named = _named(changes)
    if len(named) == 1:
        yield Message("The numbers fit with {} set to {}.", *named[0])
    elif named:
        scale, start = named
        yield Message("The numbers fit with {} set to {} and {} set to {}.", *scale, *start)
    if attempt.intercept_last:
        yield Message("Your intercept comes last, whereas here it is shown first.")


def _has_blown_up(case: Case) -> bool:
    return bool(case.right.run.history.costs[-1] > 2 * case.plan.reference_cost)


def _against_the_right_run(case: Case, match: Match | None) -> Iterator[Text]:
    last = {values.scaled: values.thetas[0] for values in case.right.readings(np.array([case.plan.steps]))}
    if True in last:
        yield Message(
            "The right θ is {} in the file's units, or {} scaled.", vector(last[False]), vector(last[True])
        )
    else:
        yield Message("The right θ is {} in the file's units.", vector(last[False]))
    if not (match and match.trial and match.trial.run.plan.steps):
        return
    scaled = match.values.scaled
    early = np.arange(1, min(case.plan.steps, match.trial.run.plan.steps, 1000) + 1)
    ours, theirs = (
        next(values.thetas for values in trial.readings(early) if values.scaled == scaled)
        for trial in (case.right, match.trial)
    )
    for iteration, one, other in zip(early, ours, theirs, strict=True):
        if one.shape != other.shape or not np.allclose(one, other, 1e-9, 1e-12 * np.abs(one).max()):
            yield Message(
                "The first step that differs is iteration {:,}: {} should be {}, and the mistake gives {}.",
                int(iteration),
                theta_name(scaled),
                vector(one),
                vector(other),
            )
            return


def _where_it_parts(cases: Sequence[Case], match: Match | None) -> list[Text]:
    """The learner means the settings, numbering and units that agree for longest, and then come nearest."""
    candidates = []
    for place, case in enumerate(cases):
        orders = [match.attempt] if match else case.orders
        numberings = [match.iterations] if match and match.iterations is not None else case.numberings
        for attempt, iterations in product(orders, numberings):
            for values in case.right.readings(iterations):
                if match and values.scaled != match.values.scaled:
                    continue
                row = int(values.agrees(attempt, DOUBLE).argmin())
                ours, theirs = values.thetas[row], attempt.values[row]
                gap = np.nan_to_num(np.abs(ours[-len(theirs) :] - theirs).max(), nan=np.inf)
                parting = Message(
                    "The first step that differs is iteration {:,}: {} should be {}, and you have {}.",
                    iterations[row],
                    theta_name(values.scaled),
                    vector(ours),
                    vector(theirs),
                )
                said: list[Text] = [parting]
                if how_read := list(_how_read(case.changes, attempt)):
                    said.insert(0, sentences([Message("The first rows are right."), *how_read]))
                candidates.append((-row, place, attempt.intercept_last, gap, said))
    return min(candidates, key=lambda candidate: candidate[:-1])[-1]

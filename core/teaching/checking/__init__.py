"""Explains a learner's own numbers: by a right run if one gives them, and else by a usual mistake."""

from collections.abc import Generator

from core.study import Study
from core.support.progress import to_the_end
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.case import DOUBLE, SINGLE, Case, Match, at_the_minimum, ordinary_studies
from core.teaching.checking.diagnosis import Diagnosis, mistaken, right, unexplained


def diagnose(study: Study, attempt: Attempt) -> Diagnosis:
    return to_the_end(diagnosing(study, attempt))


def diagnosing(study: Study, attempt: Attempt) -> Generator[None, None, Diagnosis]:
    """Finds what gives the learner's numbers, in short steps, as each trial takes as long as the run."""
    assert study.plan
    problem = study.plan.objective.problem
    lacking = problem.parameter_count - attempt.values.shape[1]
    could_be_theta = lacking in (0, 1)  # a program may have left out the intercept
    # Among so many runs, some would fit an overflow or a single digit by chance.
    searching = could_be_theta and attempt.is_telling
    orders = [attempt]
    if (
        searching
        and problem.design.intercept
        and problem.parameter_count > 1
        and not (lacking or attempt.labelled)
    ):
        orders.append(attempt.with_intercept_last())

    cases: list[Case] = []
    minimum: Match | None = None
    for changes, other in ordinary_studies(study) if searching else [({}, study)]:
        yield
        own_minimum = at_the_minimum(other, changes, orders)
        minimum = minimum or own_minimum
        if changes and study.plan.open_ended and attempt.counts is None and not own_minimum:
            continue  # the run could only end at that minimum, and might take long to
        case = yield from Case.of(other, changes, orders)
        # The minimum needs no other settings to explain it, so those must fit it closely.
        found = case.match(case.right, DOUBLE if changes and minimum else SINGLE)
        if found := found or (own_minimum if case.settled else None):
            return right(found, case, is_minimum=bool(own_minimum or minimum))
        cases.append(case)
    if minimum:
        return right(minimum, None, is_minimum=True)

    for case in cases if could_be_theta else ():
        if matches := (yield from case.mistakes_that_fit()):
            return mistaken(matches, case)
    return unexplained(cases)

"""Explains a learner's own numbers: by a right run if one gives them, and else by the usual mistakes."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.study import Study
from core.support.messages import Message, Text
from core.support.progress import to_the_end
from core.support.wording import count, listing, sentences
from core.table import Kind
from core.teaching.checking import diagnosis
from core.teaching.checking.attempt import QUANTITIES, Attempt, Readings
from core.teaching.checking.contrast import illustrated
from core.teaching.checking.diagnosis import Diagnosis
from core.teaching.checking.search import LONG_SINGLE, Match, Search

# The digits that it takes to rule out chance, with one mistake or with two.
_DIGITS_FOR = {1: 4.2, 2: 5.5}
_DIGITS_OF_ONE_NUMBER = {1: 3.0, 2: 4.5}  # which fewer mistakes can touch
_DIGITS_APART = 1.2  # from the right numbers


def diagnose(study: Study, statements: Sequence[Readings]) -> Diagnosis:
    return to_the_end(diagnosing(study, statements))


def diagnosing(study: Study, statements: Sequence[Readings]) -> Generator[None, None, Diagnosis]:
    """Of the first statement that is not plainly right. It works in short steps, and raises InputError."""
    found = []
    for readings in statements:
        found.append((yield from _of_one(study, readings)))
    if len(found) == 1:
        return found[0]
    place = min(range(len(found)), key=lambda k: (found[k].is_right, "correct" in found[k].matches))
    rights = [str(k + 1) for k, one in enumerate(found) if one.is_right and k != place]
    lead: list[Text] = [Message("You gave {} results.", len(found))]
    lead += [Message("These are right: {}.", listing(rights, len(rights)))] if rights else []
    lead += [
        Message("This is about number {}, {}.", place + 1, Message(QUANTITIES[statements[place][0].quantity]))
    ]
    run = next((one.learners_run for one in found if one.learners_run), None)
    return replace(found[place], messages=(sentences(lead), *found[place].messages), learners_run=run)


def _of_one(study: Study, readings: Readings) -> Generator[None, None, Diagnosis]:
    """By the first reading that something explains."""
    results = []
    for attempt in readings:
        _check_prediction(study, attempt)
        search = Search(study, attempt)
        results.append((search, *(yield from _explained(search))))
        if results[-1][1].matches:
            break
    return (yield from illustrated(*results[-1 if results[-1][1].matches else 0]))


def _check_prediction(study: Study, attempt: Attempt) -> None:
    assert study.problem
    features = study.problem.design.features
    if attempt.quantity != "prediction":
        return
    if any(feature.levels or feature.kind is not Kind.NUMBER for feature in features):
        raise InputError(Message("A prediction can be checked only where every feature is a number. Give θ."))
    if attempt.point is None or len(attempt.point) != len(features):
        example = f"h({', '.join('1' * len(features))}) = 2.5"
        raise InputError(
            Message("Give the prediction with its {}, as in {}.", count(len(features), "feature"), example)
        )


def _explained(search: Search) -> Generator[None, None, tuple[Diagnosis, Match | None]]:
    """The diagnosis, and the match that it rests on."""
    attempt = search.attempt
    if attempt.is_vector and len(search.plan.start) - attempt.values.shape[1] not in (0, 1):
        return (yield from diagnosis.unexplained(search)), None
    minimum = yield from search.minimum()
    right = next(iter((yield from search.matches(search.right_programs(), first_only=True))), None)
    if right and minimum and right.program != search.given and right.arithmetic > minimum.arithmetic:
        right = None
    if not _is_telling(attempt):
        faulty = yield from search.matches(search.faulty_programs(1))
        if (
            right
            and right.program == search.given
            and attempt.digits().any()
            and not (faulty and not minimum)
        ):
            return diagnosis.right(search, right, bool(minimum)), right
        whole = [one for one in faulty if one.program.mistakes == ("integer-theta",)]
        if whole and attempt.values.any() and (attempt.units == 1).all() and not (right or minimum):
            return diagnosis.mistaken(search, whole, None), whole[0]
        return diagnosis.weak(search, right or minimum, faulty), None
    if right and right.arithmetic < LONG_SINGLE:
        return diagnosis.right(search, right, bool(minimum)), right
    if minimum:
        return diagnosis.exact(search, minimum), minimum

    ours = yield from search.comparisons(search.given)
    faulty = yield from search.matches(search.faulty_programs(1))
    if right and not any(match.arithmetic < LONG_SINGLE for match in faulty):
        return diagnosis.right(search, right, False), right
    longer = yield from search.other_length()
    if longer and attempt.digits().sum() - attempt.digits().max() < 2:  # the length uses up one number
        longer = None
    if longer and not faulty:
        return diagnosis.other_length(search, longer), longer
    faulty = faulty or (yield from search.matches(search.faulty_programs(2)))
    if not faulty:
        return (yield from diagnosis.unexplained(search)), None
    if longer and faulty[0].program.loop.extra_epochs:
        ours = []  # the numbers are those of a right run, which is evidence enough
    if not _is_beyond_chance(faulty[0], ours):
        return diagnosis.weak(search, longer, faulty), None
    return diagnosis.mistaken(search, faulty, longer), faulty[0]


def _is_telling(attempt: Attempt) -> bool:
    """Whether a value has three digits, or very many have two."""
    digits = attempt.digits()[np.isfinite(attempt.values).all(axis=1)]
    return bool(digits.max(initial=0) > 2 or digits.sum() > 8)


def _is_beyond_chance(match: Match, ours: Sequence[Match]) -> bool:
    attempt, mistakes = match.attempt, len(match.program.mistakes)
    needed = _DIGITS_OF_ONE_NUMBER if attempt.values.size == 1 else _DIGITS_FOR
    alike = [
        one.values for one in ours if one.attempt is attempt and one.values.shape == attempt.values.shape
    ]
    apart = min((attempt.digits(values).sum() for values in alike), default=np.inf)
    return bool(attempt.digits().sum() >= needed[mistakes] and apart >= _DIGITS_APART * mistakes)

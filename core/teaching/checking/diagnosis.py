"""What a check found, in names for programs and in sentences for the learner."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.descent.run import Run
from core.objective.scaling import Scaling
from core.settings import OPTIONS
from core.support.arrays import Floats
from core.support.messages import Joined, Message, Text
from core.support.wording import count, listing, number, quoted, sentences
from core.teaching.checking.mistakes import MISTAKES
from core.teaching.checking.search import Match, Search
from core.teaching.checking.trial import CONVERGED

_NEAR = 0.05  # of the minimum cost, which is about as near as SGDRegressor's defaults come
_MOST_CAUSES = 3


@dataclass(frozen=True)
class Diagnosis:
    matches: tuple[str, ...]  # keys of MISTAKES, or ways of being right; none where the evidence is weak
    messages: tuple[Text, ...]
    settings: Mapping[str, object] = field(default_factory=dict)  # those that differ from the given ones
    intercept_last: bool = False
    is_right: bool = False
    is_certain: bool = True  # whether there is one explanation
    next_step: Text = ""  # what to print, where that would settle it
    learners_run: Run | None = None  # to be drawn beside ours

    @property
    def sentences(self) -> list[str]:
        return [str(text) for text in (*self.messages, self.next_step) if text]

    @property
    def code(self) -> list[tuple[str, str]]:
        """The faulty line and the mended one, for each mistake."""
        named = [MISTAKES[name] for name in self.matches if name in MISTAKES]
        return [(one.faulty, one.mended) for one in named]


def right(search: Search, match: Match, is_minimum: bool) -> Diagnosis:
    plan, names = search.plan, ["correct"]
    if match.iterations is CONVERGED and not _converges(search):
        return exact(search, match)
    if match.is_scaled:
        names.append("scaled-units")
    if is_minimum:
        names.append("exact-answer")
    said: list[Text] = [
        Message("They are right, for other settings than those given.")
        if _changes(search, match)
        else Message("They are right for these settings.")
    ]
    if search.attempt.counts is None and not (search.is_at_a_point or match.iterations[0]) and plan.steps:
        said.append(Message("That is at the start, before any step."))
    if not search.is_at_a_point and _has_blown_up(search, match):
        if match.program.preparation.scale == "none" != search.given.preparation.scale:
            return _diagnosis(
                search, match, [*names, "no-scaling"], [Message(MISTAKES["no-scaling"].explanation)]
            )
        said.append(Message("With these settings even a right program raises the cost, so try a smaller α."))
    if is_minimum:
        said.append(Message("This is the exact minimum, to the digits given."))
    if is_minimum and plan.steps:
        said.append(
            Message("Every descent that converges ends here, so a run of a few steps is a stricter check.")
        )
    return _diagnosis(search, match, names, said, is_right=True)


def exact(search: Search, match: Match) -> Diagnosis:
    headline = Message("This is the exact minimum, which descent does not reach with these settings.")
    if not search.has_length:
        return _diagnosis(search, match, ["exact-answer"], [headline], is_right=True)
    doubt = Message(
        "If your program did use them, its steps are too long, as when a sum is not divided by the number "
        "of rows."
    )
    found = _diagnosis(search, match, ["exact-answer"], [headline, doubt], is_right=True)
    return replace(found, is_certain=False, next_step=_next(search))


def other_length(search: Search, match: Match) -> Diagnosis:
    headline = Message("They are right, for a run of {}.", _length(search, match))
    return _diagnosis(search, match, ["correct", "other-length"], [headline], is_right=True)


def mistaken(search: Search, matches: Sequence[Match], longer: Match | None) -> Diagnosis:
    """A right run of a round length stands beside the mistakes. Most other lengths fit by chance."""
    first, causes = matches[0], _causes(matches)
    names = list(dict.fromkeys(name for cause in causes for name in cause))
    texts: list[Text] = [
        sentences([Message(MISTAKES[name].explanation) for name in cause]) for cause in causes
    ]
    if (
        longer
        and not first.program.loop.extra_epochs
        and len(str(int(longer.iterations[0]) // search.plan.steps_per_epoch).rstrip("0")) <= 2
    ):
        names.append("other-length")
        texts.append(Message("They are right, for a run of {}.", _length(search, longer)))
    if len(texts) > 1:
        said = [Message("{} explanations give these numbers.", len(texts)), *map(_bullet, texts)]
        return replace(_diagnosis(search, first, names, said), is_certain=False, next_step=_next(search))
    is_undone = not first.is_scaled and search.attempt.quantity == "theta"
    is_right = all(MISTAKES[name].is_convention or (name == "y-scaled" and is_undone) for name in names)
    if len(names) > 1 and not is_right:
        texts = [
            Message("Two things differ."),
            *(_bullet(Message(MISTAKES[name].explanation)) for name in names),
        ]
    return _diagnosis(search, first, names, texts, is_right=is_right)


def weak(search: Search, right: Match | None, faulty: Sequence[Match]) -> Diagnosis:
    attempt = search.attempt
    if not attempt.is_finite:
        said: list[Text] = [Message("Many mistakes end in an overflow, so this does not show which.")]
    else:
        said = [Message("These numbers have too few digits to name a cause.")]
    right = None if right and attempt.is_finite and right.program != search.given else right
    if right and attempt.is_finite:
        said.append(Message("They fit a right run, but that may be chance."))
    elif right and right.program == search.given:
        said.append(Message("With these settings even a right program overflows, so try a smaller α."))
    elif right:
        said.append(Message("Without scaling even a right program overflows at this α."))
    causes = _causes(faulty)
    if len(causes) > _MOST_CAUSES and ("integer-theta",) in causes and (attempt.units == 1).all():
        causes = [("integer-theta",)]  # it has no decimal point
    if attempt.is_finite and 0 < len(causes) <= _MOST_CAUSES:
        said.append(Message("They would also fit this:") if right else Message("They would fit this:"))
        said += [
            _bullet(sentences([Message(MISTAKES[name].explanation) for name in cause])) for cause in causes
        ]
    return Diagnosis((), tuple(said), is_certain=False, next_step=_next(search))


def unexplained(search: Search) -> Generator[None, None, Diagnosis]:
    plan, attempt = search.plan, search.attempt
    if near := (yield from _near_the_minimum(search)):
        return near
    said: list[Text] = [Message("None of the usual mistakes gives these numbers.")]
    if search.bench.has_skipped:
        said.append(
            Message("This run is too large to try them all. A run of a few steps gets a fuller check.")
        )
    if attempt.is_vector and (numbers := attempt.values.shape[1]) != len(plan.start):
        said.append(
            Message("There is 1 number, but θ has {:,}.", len(plan.start))
            if numbers == 1
            else Message("There are {:,} numbers, but θ has {:,}.", numbers, len(plan.start))
        )
    if not attempt.is_vector and attempt.counts is None and attempt.point is None:
        example = f"J({', '.join('0' * len(plan.start))}) = 32.07"
        said.append(Message("For a cost at some θ, give both, as in {}.", example))
    if not (plan.solver.alpha or search.is_at_a_point) and plan.solver.method in ("batch", "sgd"):
        said.append(
            Message("α is {} here, chosen automatically. Set it to your program's.", number(plan.alpha))
        )
    if plan.open_ended and attempt.counts is None and not search.is_at_a_point:
        said.append(
            Message("These settings run until converged. If your program stops sooner, give its length.")
        )
    if plan.batches and plan.solver.order == "shuffled":
        said.append(Message("Another shuffle gives other numbers, so compare with the rows in file order."))
    if not plan.schedule.constant:
        said.append(Message("α decays with these settings. If yours is constant, give α."))
    return Diagnosis((), tuple(said), is_certain=False, next_step=_next(search))


def scaled_as_ours(search: Search, match: Match) -> Floats:
    """The learner's θ in the units of the plan, if it is read as that match reads it."""
    values, objective = match.attempt.values, search.plan.objective
    values = np.pad(values, ((0, 0), (len(search.plan.start) - values.shape[1], 0)))
    own = (
        search.bench.data(match.program.preparation).scaling
        if match.is_scaled
        else Scaling.none(values.shape[1])
    )
    with np.errstate(all="ignore"):
        return own.convert(values, objective.scaling)


def _near_the_minimum(search: Search) -> Generator[None, None, Diagnosis | None]:
    """A good fit by another solver, unless it is more like a slip in copying the end of the given run."""
    objective, attempt = search.plan.objective, search.attempt
    if (
        attempt.quantity != "theta"
        or attempt.values.shape != (1, len(search.plan.start))
        or not objective.has_minimum
    ):
        return None
    matches = []
    for program in search.right_programs():
        matches += yield from search.comparisons(program)
    costs = [np.nan_to_num(objective.cost(scaled_as_ours(search, one)[0]), nan=np.inf) for one in matches]
    match, excess = matches[int(np.argmin(costs))], min(costs) / (objective.minimum or np.nan) - 1
    if not excess < _NEAR:
        return None
    theirs = scaled_as_ours(search, match)[0]
    for one in matches if search.has_length else ():
        end = search.bench.data(one.program.preparation).scaling.convert(one.thetas[0], objective.scaling)
        if (
            np.isfinite(end).all()
            and np.abs(objective.metric @ (theirs - end)).max() < objective.distance(theirs) / 3
        ):
            return None
    said = [
        Message("This is a good fit: its cost is {}% above the minimum.", number(100 * excess, 2)),
        Message(
            "A solver such as scikit-learn's SGDRegressor stops about this near. It is not the end of the "
            "run that is set here, though."
        ),
    ]
    return replace(_diagnosis(search, match, ["near-minimum"], said, is_right=True), next_step=_next(search))


def _diagnosis(
    search: Search,
    match: Match,
    names: Sequence[str],
    said: Sequence[Text],
    is_right: bool = False,
) -> Diagnosis:
    changes = _changes(search, match)
    if how_read := sentences(_how_read(changes, match)):
        said = [sentences([said[0], how_read]), *said[1:]]
    if "other-length" in names and is_right:
        plan = search.plan
        changes["epochs" if plan.batches else "iterations"] = int(match.iterations[0]) // plan.steps_per_epoch
    return Diagnosis(tuple(names), tuple(said), changes, match.attempt.intercept_last, is_right)


def _changes(search: Search, match: Match) -> dict[str, object]:
    program, changes = match.program, dict[str, object]()
    if program.preparation.scale != search.given.preparation.scale:
        changes["scale"] = program.preparation.scale
    if program.start is not None:
        changes["start"] = tuple(map(float, program.start)) if any(program.start) else "zeros"
    return changes


def _how_read(changes: Mapping[str, object], match: Match) -> Iterator[Text]:
    named = [
        Message("{} set to {}", Message(OPTIONS[name].label), quoted(OPTIONS[name].shown(value)))
        for name, value in changes.items()
    ]
    if named:
        yield Message("The numbers fit with {}.", listing(named))
    if match.attempt.intercept_last:
        yield Message("Your intercept comes last, whereas here it is shown first.")
    if match.is_scaled:
        yield Message("Your θ is the scaled one.")


def _causes(matches: Sequence[Match]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(tuple(dict.fromkeys(match.program.mistakes)) for match in matches))


def _bullet(text: Text) -> Text:
    return Joined(["• ", text])


def _next(search: Search) -> Text:
    if search.is_at_a_point:
        return Message(
            "Next, print it with six digits at a θ with no zeros in it, and print X.shape and y.shape."
        )
    attempt = search.attempt
    steps = [search.plan.steps] if attempt.counts is None else attempt.counts
    has_first_step = attempt.quantity == "theta" and 1 in steps and attempt.digits().max() > 3
    if has_first_step:
        return Message(
            "Next, print the shapes of X, y, the errors and the gradient, and then the first gradient."
        )
    return Message("Next, print θ after one step with six digits, and enter it as: iteration 1: θ = …")


def _length(search: Search, match: Match) -> Text:
    plan = search.plan
    return count(int(match.iterations[0]) // plan.steps_per_epoch, "epoch" if plan.batches else "iteration")


def _converges(search: Search) -> bool:
    plan = search.plan
    if plan.objective.quadratic and plan.solver.method == "batch" and plan.solver.rule == "plain":
        return (steps := plan.batch_steps_from(plan.start, plan.alpha)) is not None and steps <= plan.steps
    return plan.solver.method in ("normal", "newton") or plan.batch_alpha < plan.batch_limit


def _has_blown_up(search: Search, match: Match) -> bool:
    objective = search.plan.objective
    with np.errstate(all="ignore"):
        end = search.bench.data(match.program.preparation).scaling.convert(
            match.thetas[-1], objective.scaling
        )
    return not objective.cost(end) < 2 * search.plan.reference_cost

"""Where runs from many starts end, on a cost that has more than one minimum."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.descent.run import Run
from core.support.messages import Message, Text, phrase
from core.support.wording import clauses, count

PLATEAU = -1
_SAME_MINIMUM = 0.02  # in standardised units


@dataclass(frozen=True)
class Basins:
    of_runs: list[int | None]  # 0 for the lowest minimum reached, 1 for the next; None for a run still moving
    summary: Text


def basins_of(runs: Sequence[Run]) -> Basins | None:
    """If the runs have ended, and share such a cost."""
    objective = runs[0].plan.objective
    if (
        objective.loss.is_convex
        or len(runs) < 2
        or not all(run.verdict and run.plan.objective is objective for run in runs)
    ):
        return None
    found, ends = dict[Run, int](), list[Run]()
    for run in sorted(runs, key=lambda run: run.history.costs[-1]):
        assert run.verdict
        if run.verdict.is_plateau:
            found[run] = PLATEAU
        elif run.verdict.status in ("converged", "local-minimum"):
            apart = [
                abs(objective.metric @ (run.history.thetas[-1] - end.history.thetas[-1])).max()
                for end in ends
            ]
            found[run] = next((k for k, distance in enumerate(apart) if distance < _SAME_MINIMUM), len(ends))
            ends += [run] if found[run] == len(ends) else []
    places = list(found.values())
    amounts = {
        phrase("{:,} at the lowest"): places.count(0),
        phrase("{:,} at a higher one"): sum(place > 0 for place in places),
        phrase("{:,} on a plateau"): places.count(PLATEAU),
        phrase("{:,} not yet at rest"): len(runs) - len(places),
    }
    parts = clauses(Message(template, amount) for template, amount in amounts.items() if amount)
    template = (
        phrase("The {} end at {:,} different lines: {}.")
        if len(ends) > 1
        else phrase("The {} find {:,} minimum: {}.")
    )
    return Basins(
        [found.get(run) for run in runs], Message(template, count(len(runs), "start"), len(ends), parts)
    )

"""One way of running descent, right or wrong, read as a learner might report it."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from core.descent.run import Run
from core.support.arrays import Floats, Ints, Mask
from core.teaching.checking.attempt import Attempt
from core.teaching.checking.mistakes import Mistake


@dataclass(frozen=True, eq=False)
class TrialValues:
    thetas: Floats  # at the iterations asked for
    scaled: bool
    recorded: Mask  # false where the history was thinned, and the row cannot be compared

    def agrees(self, attempt: Attempt, arithmetic: float) -> Mask:
        same_shape = self.thetas.shape == attempt.values.shape
        return attempt.agrees(self.thetas, arithmetic) | (~self.recorded & same_shape)


@dataclass(frozen=True, eq=False)
class Trial:
    mistake: Mistake
    run: Run

    @classmethod
    def of(cls, mistake: Mistake) -> Generator[None, None, "Trial"]:
        run = Run(mistake.plan)
        steps = run.descend()
        while not np.isnan(run.history.thetas[-1]).any():  # once it is NaN, so it stays
            with np.errstate(all="ignore"):
                if next(steps, True):
                    break
            yield
        return cls(mistake, run)

    def readings(self, iterations: Ints) -> Iterator[TrialValues]:
        """The trial's θ at those iterations, in each system of units. The file's comes first."""
        history, objective = self.run.history, self.run.plan.objective
        rows = np.minimum(np.searchsorted(history.iterations, iterations), history.count - 1)
        recorded = history.iterations[rows] <= iterations
        own = (
            np.roll(history.thetas[rows], 1, axis=1) if self.mistake.intercept_last else history.thetas[rows]
        )
        with np.errstate(all="ignore"):
            forms = {False: objective.scaling.to_file(own)}
        if self.run.plan.solver.method == "normal" and not self.mistake.drops_intercept:
            forms[False] = np.tile(objective.exact.theta, (len(rows), 1))
        if objective.is_scaled:
            forms[True] = own
        for scaled, thetas in forms.items():
            yield TrialValues(thetas, scaled, recorded)
            if self.mistake.drops_intercept:
                yield TrialValues(thetas[:, 1:], scaled, recorded)
            elif self.mistake.name == "no-intercept":
                yield TrialValues(np.pad(thetas, ((0, 0), (1, 0))), scaled, recorded)

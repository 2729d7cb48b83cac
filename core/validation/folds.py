"""The rows dealt into folds. Scaling and fillings come from the training folds alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from core.errors import Fix, InputError
from core.losses import LOSSES
from core.model.design import Rows
from core.model.gaps import filled, with_fillings
from core.model.problem import Problem
from core.model.triangular import TriangularFactor, factorise, merged
from core.settings import Cost
from core.support.arrays import Floats, Ints, spans
from core.support.memory import require
from core.support.messages import Message
from core.support.parallel import in_parts
from core.support.progress import Progress
from core.support.wording import count

DEFAULT_FOLDS = 5
_FOLD_STREAM = 3
_MANY_ROWS = 200_000  # from here on, neighbours are dealt together, which reads memory far faster
_NEIGHBOURS = 32
_PIECE_CELLS = 400_000

Part = TriangularFactor | Rows  # least squares needs only the factor
Split = tuple[Part, Part]  # the training rows, and the fold itself


@dataclass(frozen=True, eq=False)
class Folds:
    problem: Problem
    count: int
    seed: int
    stretch: int  # rows that are dealt together
    of_stretches: Ints
    _splits: list[Split] = field(default_factory=list)

    def rows(self, fold: int) -> tuple[Rows, Rows]:
        """The training rows, and the fold's own."""
        problem = self.problem
        inside = np.repeat(self.of_stretches == fold, self.stretch)[: len(problem.rows)]
        training, testing = problem.rows[~inside], problem.rows[inside]
        if not problem.gaps:
            return training, testing
        design = with_fillings(problem.design, training, problem.gaps, every=False)
        return filled(design, training, problem.gaps), filled(design, testing, problem.gaps)

    def parts(self, cost: Cost, progress: Progress) -> Iterable[Split]:
        """Factors are made on first use, and in one pass over the rows unless gaps are filled."""
        if not LOSSES[cost.loss].is_quadratic:
            return (pair for pair in map(self.rows, range(self.count)) if len(pair[1]))
        if not self._splits:
            require(4 * self.count * self.problem.factor.r.nbytes)
            self._splits.extend(self._refilled(progress) if self.problem.gaps else self._by_merging(progress))
        return self._splits

    def factor(self, rows: Rows, progress: Progress) -> TriangularFactor:
        return factorise(self.problem.design, rows, self.problem.factor.shift, self.problem.target, progress)

    def _refilled(self, progress: Progress) -> list[Split]:
        pairs = map(self.rows, range(self.count))
        return [
            (self.factor(one, progress), self.factor(other, progress)) for one, other in pairs if len(other)
        ]

    def _by_merging(self, progress: Progress) -> list[Split]:
        width, stretches = len(self.problem.factor.shift), len(self.of_stretches)

        def pieces(span: slice) -> list[list[TriangularFactor]]:
            return [
                [self.factor(rows, progress) for rows in self._pieces(k, span)] for k in range(self.count)
            ]

        found = in_parts(pieces, stretches, width * self.stretch)
        own = [merged([factor for part in found for factor in part[k]]) for k in range(self.count)]
        before, after = (
            list(accumulate(side, lambda a, b: merged([a, b]))) for side in (own[:-1], own[:0:-1])
        )
        after.reverse()
        training = [after[0], *map(merged, zip(before, after[1:], strict=False)), before[-1]]
        return list(zip(training, own, strict=True))

    def _pieces(self, fold: int, among: slice) -> Iterator[Rows]:
        """The fold's rows among some stretches, in pieces that stay in the cache."""
        rows, stretch = self.problem.rows, self.stretch
        whole = len(rows) // stretch
        picked, size = (
            among.start + np.flatnonzero(self.of_stretches[:whole][among] == fold),
            len(self.problem.factor.shift),
        )

        def gathered(values: Floats, which: Ints) -> Floats:
            return values[: whole * stretch].reshape(whole, stretch).take(which, axis=0).ravel()

        for span in spans(len(picked), max(_PIECE_CELLS // size, 100 * size) // stretch):
            which = picked[span]
            weights = None if rows.weights is None else gathered(rows.weights, which)
            inputs = tuple(gathered(values, which) for values in rows.inputs)
            yield Rows(inputs, gathered(rows.y, which), rows.index[:0], weights)
        if whole < among.stop and self.of_stretches[-1] == fold:
            yield rows[whole * stretch :]


def deal(problem: Problem, folds: int | None, seed: int) -> Folds:
    """Folds at random, which keep each cluster whole. Raises InputError."""
    rows, clustered = len(problem.rows), problem.selection.cluster is not None
    stretch = _NEIGHBOURS if rows >= _MANY_ROWS and not clustered else 1
    units = int(problem.clusters.max()) + 1 if clustered else -(-rows // stretch)
    wanted = folds or max(min(DEFAULT_FOLDS, units), 2)
    if wanted > units:
        amount = count(units, "cluster") if clustered else count(units, "row")
        fewer = [Fix(Message("Use {} folds", units), {"folds": units})] if units > 1 else []
        raise InputError(Message("{} cannot be dealt into {} folds.", amount, wanted), *fewer)
    dealt = np.random.default_rng([seed, _FOLD_STREAM]).permutation(units) % wanted
    return Folds(problem, wanted, seed, stretch, dealt[problem.clusters] if clustered else dealt)

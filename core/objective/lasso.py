"""Lasso on a quadratic, solved exactly by following its path, which is straight between its bends."""

import numpy as np

from core.support.arrays import Floats
from core.support.messages import Message
from core.support.progress import Progress

_DEPENDENT = 1e-13  # of a column's squared length, once the active columns are taken out of it
_BENDS_PER_TERM = 20


def lasso_path(gram: Floats, products: Floats, pulls: Floats, progress: Progress) -> Floats:
    """For each pull, in a row of its own, the θ that minimises ½ θᵀ gram θ − productsᵀθ + pull Σ|θj|."""
    thetas, active = np.zeros((len(pulls), len(products))), _ActiveSet(gram)
    pull, waiting = np.inf, np.diag(gram) > 0
    for bend in range(_BENDS_PER_TERM * len(products) + 50):
        if bend % 50 == 0:
            progress.report(Message("Following the lasso's path"))
        # On this stretch θ = u − pull v, and each column's correlation with the residuals is a + pull b.
        u, v = active.solve(np.array([products[active.terms], active.signs]))
        on_u, b = np.array([u, v]) @ active.rows
        a = products - on_u
        with np.errstate(divide="ignore", invalid="ignore"):
            rates = np.array([1 - b, 1 + b])
            entering = np.where(waiting & (rates > 1e-11), np.array([a, -a]) / rates, 0)
            leaving = np.where(v * active.signs < 0, u / v, 0)
        lower = min(max(entering.max(), leaving.max(initial=0)), pull)
        here = np.flatnonzero((pulls < pull) & (pulls >= lower))
        thetas[here[:, None], active.terms] = u - np.outer(pulls[here], v)
        if (pull := lower) <= pulls.min():
            break
        if leaving.max(initial=0) > entering.max():
            active.drop(int(leaving.argmax()))
            waiting = np.diag(gram) > 0
            waiting[active.terms] = False
        else:
            side, j = divmod(int(entering.argmax()), len(products))
            active.add(j, 1 - 2 * side)
            waiting[j] = False
    else:  # rounding has made it circle, far down a path on which θ has all but stopped moving
        thetas[np.flatnonzero(pulls < pull)[:, None], active.terms] = active.solve(
            products[active.terms] - pull * np.array(active.signs)
        )
    return thetas


class _ActiveSet:
    """The terms whose θj is not 0, with their signs and the inverse of their Cholesky factor."""

    def __init__(self, gram: Floats) -> None:
        self._gram, self._inverse, self._rows = gram, np.zeros_like(gram), np.empty_like(gram)
        self.terms: list[int] = []
        self.signs: list[int] = []

    @property
    def rows(self) -> Floats:
        """Theirs of the Gram matrix."""
        return self._rows[: len(self.terms)]

    def solve(self, vectors: Floats) -> Floats:
        inverse = self._inverse[: len(self.terms), : len(self.terms)]
        solved: Floats = vectors @ inverse.T @ inverse
        return solved

    def add(self, j: int, sign: int) -> None:
        """A term that the others already span stays out."""
        size = len(self.terms)
        inverse = self._inverse[:size, :size]
        spanned = inverse @ self.rows[:, j]
        if (left := self._gram[j, j] - spanned @ spanned) > _DEPENDENT * self._gram[j, j]:
            self._inverse[size, : size + 1] = np.append(-spanned @ inverse, 1) / np.sqrt(left)
            self._rows[size] = self._gram[j]
            self.terms.append(j)
            self.signs.append(sign)

    def drop(self, place: int) -> None:
        later = list(zip(self.terms, self.signs, strict=True))[place + 1 :]
        del self.terms[place:], self.signs[place:]
        for j, sign in later:
            self.add(j, sign)

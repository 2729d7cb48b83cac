"""Decompositions of a matrix."""

from typing import cast

import numpy as np

from core.support.arrays import Floats

SAFE_GRAM_CONDITION = 1e4  # at which XᵀX still leaves twelve digits
_MANY_COLUMNS = 80


def triangle(matrix: Floats) -> Floats:
    """R of the QR decomposition, for a matrix at least as tall as it is wide."""
    return cast(Floats, np.linalg.qr(matrix, mode="r"))


def singular(matrix: Floats) -> tuple[Floats, Floats]:
    """The singular values, largest first, and the right singular vectors as rows.

    With many columns that are far from dependent, they come faster from the Gram matrix.
    """
    if matrix.shape[1] >= _MANY_COLUMNS and (size := np.abs(matrix).max()):
        unit = matrix / size
        squares, vectors = np.linalg.eigh(unit.T @ unit)
        if squares[-1] < SAFE_GRAM_CONDITION * squares[0]:
            return size * np.sqrt(squares[::-1]), np.ascontiguousarray(vectors.T[::-1])
    _, sizes, directions = np.linalg.svd(matrix, full_matrices=False)
    return sizes, directions

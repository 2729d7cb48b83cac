"""Array types shared by the numeric modules."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Order = NDArray[np.uint32]  # row numbers
Mask = NDArray[np.bool_]
Real = Any  # a float in a kernel, or an array of them outside one

MACHINE_EPSILON = float(np.finfo(np.float64).eps)

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def spans(length: int, size: int) -> Iterator[slice]:
    """Stretches of that size, and a shorter last one, that cover the length."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))

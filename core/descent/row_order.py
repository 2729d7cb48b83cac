"""The order of the rows in each epoch: NumPy's shuffle, which the exported script uses, but faster."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from core.descent.compiling import kernel
from core.support.arrays import Order

_ONE = np.uint64(1)
_DRAWS_PER_ROW = 1.5  # rejections bring the average to between 1.39 and 1.48
_SPARE_DRAWS = 64


class RowOrder:
    """The rows' order in each epoch. Each shuffled one is the next `default_rng(seed).permutation(rows)`."""

    def __init__(self, rows: int, shuffled: bool, seed: int, block_rows: int) -> None:
        self._rows, self._shuffled, self._seed = rows, shuffled, seed
        self._most_epochs = max(block_rows // rows, 1)
        # The first epoch and the length of each block so far, and the draws that were used before it.
        self._marks: list[tuple[int, int, int]] = []
        self._recalled: tuple[int, Order] | None = None

    def blocks(self) -> Iterator[Order]:
        """The row numbers of one or more epochs at a time. Each block is valid until the next is taken."""
        first, epochs, drawn = 0, 1, 0
        buffer = np.empty((self._most_epochs, self._rows), np.uint32)
        while True:
            self._marks.append((first, epochs, drawn))
            drawn += self._fill(buffer[:epochs], drawn)
            yield buffer[:epochs].ravel()
            first, epochs = first + epochs, min(2 * epochs, self._most_epochs)

    def recall(self, epoch: int) -> Order:
        """The order of an epoch that `blocks` has already given."""
        first, epochs, drawn = self._marks[bisect_right(self._marks, epoch, key=lambda mark: mark[0]) - 1]
        if not self._recalled or self._recalled[0] != first:
            self._recalled = first, np.empty((epochs, self._rows), np.uint32)
            self._fill(self._recalled[1], drawn)
        order: Order = self._recalled[1][epoch - first]
        return order

    def _fill(self, orders: Order, drawn: int) -> int:
        """Writes an epoch to each row, and returns how many more draws that used."""
        if not self._shuffled:
            orders[:] = np.arange(self._rows, dtype=np.uint32)
            return 0
        wanted, used = int(_DRAWS_PER_ROW * orders.size) + _SPARE_DRAWS, -1
        while used < 0:
            # NumPy takes two 32-bit draws from each raw one, the low half first.
            raw = np.random.PCG64(self._seed).advance(drawn // 2).random_raw(wanted // 2)
            used, wanted = _shuffle_epochs(orders, raw.view("<u4")[drawn % 2 :]), 2 * wanted
        return used


@kernel
def _shuffle_epochs(orders: Order, draws: NDArray[np.uint32]) -> int:
    """Fisher and Yates's shuffle from the top down. Returns the draws used, or −1 if they ran out."""
    used = np.uint64(0)
    for epoch in range(len(orders)):
        order = orders[epoch]
        for row in range(len(order)):
            order[row] = row
        top, mask = np.uint64(len(order) - 1), np.uint64(0xFFFFFFFF)
        while top:
            while mask >> _ONE >= top:
                mask >>= _ONE
            # No draw lowers the top by more than one, so this many can be taken without a check.
            stretch = min(top - (mask >> _ONE), np.uint64(len(draws)) - used)
            if not stretch:
                return -1
            for place in range(used, used + stretch):
                draw = np.uint64(draws[place]) & mask
                # A draw past the top is rejected, and swaps it with itself: a branch would be mispredicted.
                other = min(draw, top)
                order[top], order[other] = order[other], order[top]
                top -= np.uint64(draw <= top)
            used += stretch
    return int(np.int64(used))

"""The order of the rows in each epoch: NumPy's shuffle, which the exported script uses, but faster."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from core.descent.compiling import high_product, kernel
from core.support.arrays import Order

_State = NDArray[np.uint64]  # PCG64's state and increment, as high and low words, then any spare draw
_TIMES_HIGH, _TIMES_LOW = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_NO_SPARE, _LOW_HALF, _ONE = np.uint64(1 << 32), np.uint64((1 << 32) - 1), np.uint64(1)


class RowOrder:
    """Whole epochs, endlessly. Each shuffled one is the next `default_rng(seed).permutation(rows)`."""

    def __init__(self, rows: int, shuffled: bool, seed: int, block_rows: int) -> None:
        self._rows, self._shuffled, self._seed = rows, shuffled, seed
        self._most_epochs = max(block_rows // rows, 1)
        # The first epoch, the length and the generator's state of each block so far.
        self._marks: list[tuple[int, int, _State]] = []
        self._recalled: tuple[int, Order] | None = None

    def blocks(self) -> Iterator[Order]:
        """Each is valid until the next is taken."""
        seeded = np.random.PCG64(self._seed).state["state"]
        words = *divmod(seeded["state"], 1 << 64), *divmod(seeded["inc"], 1 << 64), _NO_SPARE
        state, first, epochs = np.array(words, np.uint64), 0, 1
        buffer = np.empty((self._most_epochs, self._rows), np.uint32)
        while True:
            self._marks.append((first, epochs, state.copy()))
            _deal(buffer[:epochs], state, self._shuffled)
            yield buffer[:epochs].ravel()
            first, epochs = first + epochs, min(2 * epochs, self._most_epochs)

    def recall(self, epoch: int) -> Order:
        """The order of an epoch that `blocks` has already given."""
        first, epochs, state = self._marks[bisect_right(self._marks, epoch, key=lambda mark: mark[0]) - 1]
        if not self._recalled or self._recalled[0] != first:
            self._recalled = first, np.empty((epochs, self._rows), np.uint32)
            _deal(self._recalled[1], state.copy(), self._shuffled)
        order: Order = self._recalled[1][epoch - first]
        return order


@kernel
def _deal(orders: Order, state: _State, shuffled: bool) -> None:
    """Fisher and Yates's shuffle from the top down. Draws are masked, and rejected if still too large."""
    high, low, spare = state[0], state[1], state[4]
    for epoch in range(len(orders)):
        order = orders[epoch]
        for row in range(len(order)):
            order[row] = row
        top, mask = np.uint64(len(order) - 1 if shuffled else 0), _LOW_HALF
        while top:
            while mask >> _ONE >= top:
                mask >>= _ONE
            if spare == _NO_SPARE:
                high = high * _TIMES_LOW + low * _TIMES_HIGH + high_product(low, _TIMES_LOW) + state[2]
                low = low * _TIMES_LOW + state[3]
                high += np.uint64(low < state[3])
                mixed, turn = high ^ low, high >> np.uint64(58)
                drawn = mixed >> turn | mixed << (-turn & np.uint64(63))
                draw, spare = drawn & mask, drawn >> np.uint64(32)
            else:
                draw, spare = spare & mask, _NO_SPARE
            # A rejected draw swaps the top with itself, as a branch here would be mispredicted.
            other = min(draw, top)
            order[top], order[other] = order[other], order[top]
            top -= np.uint64(draw <= top)
    state[0], state[1], state[4] = high, low, spare

"""Going through a table a block of rows at a time, so that it is never copied whole.

A block is columns × rows. A long block of a narrow table is folded into a stack of short runs,
runs × columns × rows, which NumPy multiplies one by one in the processor's nearest cache.
Formulas written with `@`, `.mT` and `vecdot` read the same for both.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.table import Floats, Table
from covguide.threads import MOST_THREADS, side_by_side

Sums = list[Any]

BLOCK_CELLS = 70_000  # a block of this many floats stays in the processor's cache
THREADED_CELLS = 1_000_000  # a table this large repays the starting of threads
NARROW = 40  # with more columns, one long matrix product makes good use of every core
LONG, RUN = 4_096, 256  # rows in such a product, and in a run


def summed(
    measure: Callable[..., Sums],
    table: Table,
    origin: Floats,
    offset: Floats | None = None,
    beside: Sequence[NDArray[Any]] = (),
) -> Sums:
    """Add up `measure(d, *parts)` over the blocks, where d is x − origin − offset.

    The parts are the same rows of the arrays `beside`, which are columns × rows too. The blocks
    and their order depend on the table's shape alone, so threads never change a digit.
    """
    n, p = table.n, table.p
    folding = p <= NARROW and n > LONG
    size, whole = (BLOCK_CELLS // p // RUN * RUN, n - n % RUN) if folding else (LONG, n)
    edges = sorted({*range(0, whole, size), whole, n}) if n else [0, 0]
    across, down = table.parts[0].strides
    # NumPy is fast along memory, so a block lies as the caller's array does, unless its rows are
    # very short. The origin is repeated to match.
    by_rows = len(table.parts[0]) > 3 and abs(across) < abs(down)
    shift = origin[None].repeat(RUN, axis=0).T if folding and by_rows else origin[:, None]

    @np.errstate(all="ignore")  # overflow is left to show in the result
    def over(edges: list[int]) -> Sums:
        np.setbufsize(256)  # or NumPy would copy each run first; errstate puts the size back
        buffer, total = np.empty(p * min(size, n)), list[Any]()
        for start, stop in pairwise(edges):
            view = folded if folding and stop <= whole else np.asarray
            block = buffer[: p * (stop - start)].reshape(p, -1, order="F" if by_rows else "C")
            d, done = view(block), 0
            for part in table.parts:
                columns = slice(done, done := done + len(part))
                shifts = shift[columns, : stop - start]
                subtract(view(part[:, start:stop]), shifts, out=d[..., columns, :])
            if offset is not None and np.count_nonzero(offset):
                block -= offset[:, None]
            sums = measure(d, *[view(array[:, start:stop]) for array in beside])
            if view is folded:
                sums = [np.add.reduce(term) for term in sums]
            total = list(map(iadd, total, sums)) if total else sums
        return total

    if not folding or n * p < THREADED_CELLS:
        return over(edges)
    each = len(edges) // MOST_THREADS + 1
    spans = [edges[k : k + each + 1] for k in range(0, len(edges) - 1, each)]
    with np.errstate(all="ignore"):
        return [sum(terms) for terms in zip(*side_by_side(over, spans), strict=True)]


def folded(block: NDArray[Any]) -> NDArray[Any]:
    """A view of columns × rows as runs × columns × rows."""
    return block.reshape(len(block), -1, RUN).swapaxes(0, 1)


def subtract(values: NDArray[Any], origin: Floats, *, out: Floats) -> None:
    """Write values − origin as float64, without first rounding integers too long for it."""
    long = values.dtype.kind in "iu" and values.itemsize == 8
    if long and np.abs(origin[..., :1]).max(initial=0) >= 2**52:
        low = np.fmod(values, 2**11)  # the other 53 bits fit a float exactly
        np.add((values - low) - origin, low, out=out)
    else:
        np.subtract(values, origin, out=out)

"""Going through a table a block of rows at a time, so that it is never copied whole.

A block is columns × rows. A long block of a narrow table is folded into a stack of short runs,
runs × columns × rows, which NumPy multiplies one by one in the processor's nearest cache.
Formulas written with `@`, `.mT` and `vecdot` read the same for both.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.table import Floats, Table
from covguide.threads import MOST_THREADS, side_by_side

Sums = list[Any]
Measure = Callable[..., Sums]

BLOCK_CELLS = 70_000  # a block of this many floats stays in the processor's cache
PART_CELLS = 11_000  # each part of a table costs a call in each block, so it needs this many
THREADED_CELLS = 1_000_000  # a table this large repays the starting of threads
NARROW = 56  # a wider table is not folded, because its products keep every core busy
LONG = 4_096  # the most rows in a block that is not folded


def summed(
    measure: Measure,
    table: Table,
    origin: Floats,
    offset: Floats | None = None,
    beside: Sequence[NDArray[Any]] = (),
    part_cells: int = PART_CELLS,
) -> Sums:
    """Add up `measure(d, *parts)` over the blocks, where d is x − origin − offset.

    The parts are the same rows of the arrays `beside`, which are columns × rows too. The blocks
    and their order depend on the table alone, so our threads never change a digit.
    """
    n, p = table.n, table.p
    if p > NARROW or n <= LONG:
        return over(measure, table, origin, offset, beside, [*range(0, n or 1, LONG), n], run=0)
    run = 256 if p <= 40 else 128  # for longer runs, NumPy would start threads of its own
    threads = MOST_THREADS if n * p >= THREADED_CELLS else 1
    cells = max(BLOCK_CELLS * MOST_THREADS // threads, part_cells * len(table.parts))
    whole = n - n % run
    edges = sorted({*range(0, whole, cells // p // run * run), whole, n})
    each = len(edges) // threads + 1
    spans = [edges[k : k + each + 1] for k in range(0, len(edges) - 1, each)]
    work = partial(over, measure, table, origin, offset, beside, run=run)
    with np.errstate(all="ignore"):
        return [sum(terms) for terms in zip(*side_by_side(work, spans), strict=True)]


@np.errstate(all="ignore")  # overflow is left to show in the result
def over(
    measure: Measure,
    table: Table,
    origin: Floats,
    offset: Floats | None,
    beside: Sequence[NDArray[Any]],
    edges: list[int],
    run: int,
) -> Sums:
    """The sums over the blocks between some edges, which take turns in one buffer.

    NumPy is fast along memory. So the buffer lies as the caller's array does, unless its rows
    are very short, and the origin is repeated to match.
    """
    np.setbufsize(128)  # or NumPy would copy each run first; errstate puts the size back
    p, first = table.p, table.parts[0]
    by_rows = len(first) > 3 and abs(first.strides[0]) < abs(first.strides[1])
    shift = origin[None].repeat(run, axis=0).T if run and by_rows else origin[:, None]
    buffer = np.empty(p * (edges[1] - edges[0]))
    total: Sums = []
    for start, stop in pairwise(edges):
        fold = run if stop - start >= run else 0
        block = buffer[: p * (stop - start)].reshape(p, -1, order="F" if by_rows else "C")
        d, done = folded(block, fold), 0
        for part in table.parts:
            columns = slice(done, done := done + len(part))
            values = folded(part[:, start:stop], fold)
            subtract(values, shift[columns, : stop - start], out=d[..., columns, :])
        if offset is not None and np.count_nonzero(offset):
            block -= offset[:, None]
        sums = measure(d, *[folded(array[:, start:stop], fold) for array in beside])
        sums = list(map(np.add.reduce, sums)) if fold else sums
        total = list(map(iadd, total, sums)) if total else sums
    return total


def folded(block: NDArray[Any], run: int) -> NDArray[Any]:
    """A view of columns × rows as runs × columns × rows, or as it is if `run` is 0."""
    return block.reshape(len(block), -1, run).swapaxes(0, 1) if run else block


def subtract(values: NDArray[Any], origin: Floats, *, out: Floats) -> None:
    """Write values − origin as float64, without first rounding integers too long for it."""
    long = values.dtype.kind in "iu" and values.itemsize == 8
    if long and np.abs(origin[..., :1]).max(initial=0) >= 2**52:
        low = np.fmod(values, 2**11)  # the other 53 bits fit a float exactly
        np.add((values - low) - origin, low, out=out)
    else:
        np.subtract(values, origin, out=out)

"""Speed on long tables: blocks of rows that stay in the processor's cache, shared among threads."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Any, TypeVar

import numpy as np

from covguide._types import Floats

Job = TypeVar("Job")
Answer = TypeVar("Answer")

BLOCK_CELLS = 110_000  # as many floats as stay in the cache, for a block and any copies of it
RUN = 128  # a product of so few rows stays in the nearest cache, and NumPy keeps it on one core
FEW = 7  # with no more columns than this, dot products beat a matrix product
WIDE = 56  # the products of a wider table keep every core busy without our help
THREADED_CELLS = 500_000  # a job this large repays the starting of threads
MOST_THREADS = 4  # any more would queue for Python's lock between calls to NumPy


def spans(n: int, size: int) -> list[slice]:
    """Cut n rows into blocks of at most this size."""
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def walk(measure: Callable[[slice], Answer], n: int, p: int, parts: int, copies: int = 1) -> Answer:
    """Add up a measure of each block of an n × p table that is stored in some separate parts.

    The blocks and the order of adding depend on the shape alone, so threads change no digit.
    Overflow is left to show in the answer.
    """
    least = 32 * RUN if p > WIDE else 56 * RUN if parts > 1 else RUN  # each part costs a call
    blocks = spans(n, max(BLOCK_CELLS // copies // p // RUN * RUN, least))

    @np.errstate(all="ignore")
    def add_up(share: slice) -> Any:
        np.setbufsize(128)  # or NumPy would copy its operands first; errstate puts the size back
        return reduce(add, map(measure, blocks[share]))

    shares = spans(len(blocks), len(blocks) // MOST_THREADS + 1)
    sums = side_by_side(add_up, shares, n * p * (p <= WIDE))
    with np.errstate(all="ignore"):
        total: Answer = reduce(add, sums)
    return total


def folded(block: Floats) -> Floats:
    """A block as a stack of short runs of rows, if it is narrow and divides into them."""
    n, p = block.shape
    return block if n % RUN or p > WIDE else block.reshape(-1, RUN, p)


def matmul(a: Floats, b: Floats) -> Floats:
    """a @ b, for two blocks with the first transposed. It adds up the products of short runs."""
    left, right = folded(a.T).mT, folded(b)
    if len(a) <= FEW and len(b) > RUN:
        product = np.vecdot(left[..., None, :], right.mT[..., None, :, :])
    else:
        product = left @ right
    return np.asarray(product.sum(axis=0) if product.ndim == 3 else product)


def side_by_side(work: Callable[[Job], Answer], jobs: Sequence[Job], cells: int) -> list[Answer]:
    """Do each job, on threads if together they have many cells. Give the answers in order."""
    if cells < THREADED_CELLS or (count := min(len(jobs), spare_cores(), MOST_THREADS)) < 2:
        return list(map(work, jobs))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, jobs))


def spare_cores() -> int:
    """Just one in another thread, as Python exits, in a browser, or if the user asks for one."""
    main = threading.main_thread()
    ours = threading.current_thread() is main and main.is_alive()  # it is not, as Python exits
    if not ours or os.environ.get("OMP_NUM_THREADS") == "1" or sys.platform == "emscripten":
        return 1
    return os.cpu_count() or 1

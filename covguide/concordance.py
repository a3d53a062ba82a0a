"""Counting the pairs of rows that agree in order, without visiting each pair.

The functions take several jobs at once: each row of an array is one column of whole-number ranks.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.table import Floats

Whole = NDArray[np.integer[Any]]

RUN = 32  # within so few rows, comparing every pair is quicker than sorting


def tau(x: Whole, y: Whole, shared: Whole | int) -> Floats:
    """Kendall's tau-b on the `shared` rows. Any others must have the top rank in both x and y."""
    n = x.shape[1]
    bits = (n + 1).bit_length()
    both = np.sort(x << bits | y)  # by x, and then by y
    disagree, y = inversions(both & (2**bits - 1))
    # A row that is not shared agrees with each that is, and ties with the rest.
    pairs = n * (n - 1) // 2 - shared * (n - shared)
    untied_x, untied_y, untied_in_one = (pairs - tied(z) for z in (both >> bits, y, both))
    agree = untied_x + untied_y - untied_in_one - disagree
    result: Floats = (agree - disagree) / np.sqrt(untied_x * untied_y.astype(float))
    return result


def runs(ordered: NDArray[Any]) -> tuple[Whole, Whole] | None:
    """Where each run of equal values starts, counting through all the jobs, and how long it is.

    Give None if no value repeats.
    """
    values = ordered.ravel()
    rises = np.empty(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=rises[1:-1])
    rises[:: ordered.shape[1]] = True
    if np.count_nonzero(rises) == len(rises):
        return None
    edges = rises.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


def tied(ordered: Whole) -> Whole:
    """How many pairs of sorted values are equal."""
    if not (ties := runs(ordered)):
        return np.zeros(len(ordered), dtype=np.int64)
    starts, lengths = ties
    firsts = starts.searchsorted(np.arange(0, ordered.size, ordered.shape[1]))
    return np.add.reduceat(lengths.astype(np.int64) * (lengths - 1), firsts) // 2


def inversions(y: Whole) -> tuple[Whole, Whole]:
    """How many pairs have the larger value first. Give the sorted values too.

    This is a merge sort that starts from short runs, in which every pair is compared. When two
    runs merge, each value of the second moves back one place for each larger value in the first.
    The lowest bit marks which run a value came from.
    """
    jobs, n = y.shape
    merges = ((n - 1) // RUN).bit_length()
    run = -(-n // 2**merges)
    values = np.full((jobs, run * 2**merges), n + 1, dtype=np.int32)  # the top rank fills the end
    values[:, :n] = y
    stacked = values.reshape(-1, run).T.copy()
    within = np.zeros(stacked.shape, dtype=np.uint8)
    for gap in range(1, run):
        within[gap:] += (stacked[:-gap] > stacked[gap:]).view(np.uint8)
    counts = within.sum(axis=0, dtype=np.uint16).reshape(jobs, -1).sum(axis=1, dtype=np.int64)
    moves = np.zeros_like(values)
    values *= 2
    for width in (run * 2**k for k in range(merges)):
        values &= ~1
        values.reshape(-1, 2, width)[:, 1] |= 1
        moves.reshape(-1, 2, width)[:, 1] += 1
        values.reshape(-1, 2 * width).sort()
        moves -= values & 1
    # Sum the marked values' places before each merge, less their places after it.
    between = moves @ np.arange(values.shape[1], dtype=np.int64)
    if not merges:
        values.sort()
    return counts + between, values[:, :n] >> 1

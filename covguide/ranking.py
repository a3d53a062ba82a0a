"""Correlations that use only the order of the values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.blocks import BLOCK_CELLS
from covguide.concordance import Whole, runs, tau
from covguide.inputs import Missing, as_columns
from covguide.moments import require_spread, scatter
from covguide.reading import Column
from covguide.table import Floats, Table
from covguide.threads import side_by_side

THREADED_RANKS = 150_000  # sorting this many values repays the starting of threads
MOST_ROWS = 10**9  # twice a rank must fit in 32 bits


def ranks(x: Column, *, missing: Missing = "raise") -> Floats:
    """Each value's place in sorted order, counting from 1.

    > rankᵢ = (how many values are below xᵢ) + (how many equal it + 1) / 2

    So ties share the mean of their places. Infinities and ordered categories have ranks too.
    With `missing="drop"` a missing value keeps its place, as NaN. Ranks, and the correlations
    made from them, take at most 10⁹ rows.

    ```pycon
    >>> import covguide as cg
    >>> cg.ranks([2, 4, 5, 4, 5])
    array([1. , 2.5, 4.5, 2.5, 4.5])
    ```
    """
    table = as_columns(missing, ordinal=True, x=x)
    return table.aligned(ranked(table).parts[0][0])


def spearman(x: Column, y: Column, *, missing: Missing = "raise") -> float:
    """Spearman's correlation: Pearson's, of the ranks.

    > rₛ = pearson(ranks(x), ranks(y))

    It is 1 when y always rises with x, along a line or not, and −1 when y always falls.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.spearman([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.738
    ```
    """
    table = ranked(as_columns(missing, ordinal=True, x=x, y=y))
    return float(scatter(table).correlation_matrix()[0, 1])


def kendall(x: Column, y: Column, *, missing: Missing = "raise") -> float:
    """Kendall's tau: how much more often two rows agree in order than disagree.

    > τ = (pairs that agree − pairs that disagree) / √(pairs untied in x · pairs untied in y)

    This is tau-b, the form that allows for ties. The pairs are counted by sorting, so long
    columns are quick.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.kendall([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.671
    ```
    """
    return float(tau_matrix(ranked(as_columns(missing, ordinal=True, x=x, y=y)))[0, 1])


def ranked(table: Table) -> Table:
    """Replace each column by its ranks. Any `gaps` are ranked somewhere among the rest."""
    table.require_rows(1)
    if table.n > MOST_ROWS:
        raise ValueError(f"Ranking takes at most 10⁹ rows, not {table.n:,}. Pass a random sample.")
    result, size, done = np.empty((table.p, table.n)), BLOCK_CELLS // table.n + 1, 0
    jobs = []
    for part in table.parts:
        for start in range(0, len(part), size):
            columns = part[start : start + size]
            jobs.append((columns, result[done : (done := done + len(columns))]))
    has_nan = side_by_side(lambda job: rank(*job), jobs, result.size >= THREADED_RANKS)
    if table.gaps is None and any(has_nan):
        table.require_finite(allow_infinity=True)
    return replace(table, parts=[result])


def rank(columns: NDArray[Any], out: Floats) -> bool:
    """Write the ranks within each column, and say whether any value was NaN."""
    columns, n = np.ascontiguousarray(columns), columns.shape[1]
    order = columns.argsort(stable=columns.itemsize <= 2)  # for short integers, that is quicker
    order[1:] += np.arange(n, columns.size, n)[:, None]  # count on from one column to the next
    in_order = columns.take(order)
    places = np.arange(1.0, n + 1)
    if ties := runs(in_order):  # each run of equal values shares the mean of its places
        starts, lengths = ties
        places = (starts % n + (lengths + 1) / 2).repeat(lengths).reshape(-1, n)
    out.reshape(-1)[order] = places
    return bool(np.count_nonzero(np.isnan(in_order[:, -1])))  # NaN sorts last


def rho(x: Whole, y: Whole, shared: Whole | int) -> Floats:
    """Spearman's correlation for several pairs of columns, each given as to `tau`."""
    ranks = np.empty((2, *x.shape))
    rank(np.concatenate([x, y]), ranks)
    m = np.reshape(shared, (-1, 1))
    a, b = (ranks - (m + 1) / 2) * (ranks <= m)
    result: Floats = np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    return result


def tau_matrix(table: Table) -> Floats:
    """Kendall's tau for every two columns of a ranked table."""
    table.require_rows(2)
    middle = (table.n + 1) / 2  # only a constant column has no rank above this
    require_spread(table.parts[0].max(axis=1) - middle, table.labels)
    return every_pair(tau, table)


def every_pair(measure: Callable[[Whole, Whole, Whole | int], Floats], table: Table) -> Floats:
    """Measure every two columns of a ranked table on the rows they share, or else give NaN."""
    n, gaps = table.n, table.gaps
    ranks = table.parts[0].astype(np.int64)  # dropping each .5 keeps the order and the ties
    matrix, columns = np.eye(table.p), np.arange(table.p)
    first, second = (columns[:, None] < columns).nonzero()
    size = BLOCK_CELLS // n + 1

    @np.errstate(invalid="ignore")
    def fill(start: int) -> None:
        i, j = first[start : start + size], second[start : start + size]
        x, y, shared = ranks[i], ranks[j], n
        if gaps is not None:
            lacking = gaps[i] | gaps[j]
            x, y = np.where(lacking, n + 1, [x, y])
            shared = n - lacking.sum(axis=1, dtype=np.int64)
        matrix[i, j] = matrix[j, i] = measure(x, y, shared) + 0.0  # never −0.0

    side_by_side(fill, range(0, len(first), size))
    return matrix.clip(-1, 1, out=matrix)

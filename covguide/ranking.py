"""Correlations that use only the order of the values."""

import math
import os
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np

from covguide.inputs import Missing, as_columns
from covguide.moments import require_spread, scatter
from covguide.reading import Column
from covguide.table import Floats, Mask, Table

THREADED_ROWS = 20_000  # columns this long are worth sorting side by side


def ranks(x: Column, *, missing: Missing = "raise") -> Floats:
    """Each value's place in sorted order, counting from 1.

    > rankᵢ = (how many values are below xᵢ) + (how many equal it + 1) / 2

    So ties share the mean of their places. Infinities and ordered categories have ranks too.
    With `missing="drop"` a missing value keeps its place, as NaN.

    ```pycon
    >>> import covguide as cg
    >>> cg.ranks([2, 4, 5, 4, 5])
    array([1. , 2.5, 4.5, 2.5, 4.5])
    ```
    """
    table = as_columns(missing, ordinal=True, x=x)
    return table.aligned(ranked(table).columns[0])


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

    This is tau-b, the form that allows for ties. SciPy counts the pairs.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.kendall([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.671
    ```
    """
    tau, _ = tau_matrices(ranked(as_columns(missing, ordinal=True, x=x, y=y)))
    return float(tau[0, 1])


def ranked(table: Table) -> Table:
    """Replace each column by its ranks."""
    table.require_rows(1)
    result = np.empty((table.p, table.n))
    columns, places = table.columns, np.arange(1.0, table.n + 1)

    def rank(j: int) -> None:
        column = np.ascontiguousarray(columns[j])
        order = column.argsort()
        in_order = column[order]
        if np.isnan(in_order[-1]):  # NaN sorts last
            table.refuse_missing(j, np.isnan(column))
        result[j][order] = shared(places, in_order[1:] != in_order[:-1])

    if table.n < THREADED_ROWS or table.p == 1 or sys.platform == "emscripten":  # a browser
        list(map(rank, range(table.p)))
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
            list(threads.map(rank, range(table.p)))
    return replace(table, parts=[result])


def shared(places: Floats, rises: Mask) -> Floats:
    """Give each run of equal values the mean of its places."""
    if rises.all():
        return places
    # A run from edge a to edge b takes the places a + 1 to b.
    edges = np.flatnonzero(np.concatenate([[True], rises, [True]]))
    a, b = edges[:-1], edges[1:]
    return np.repeat((a + 1.0 + b) / 2, b - a)


def tau_matrices(table: Table) -> tuple[Floats, Floats]:
    """Kendall's tau for every two columns of a ranked table, and SciPy's p-value for each."""
    from scipy.stats import kendalltau

    table.require_rows(2)
    columns = table.columns
    counts = [np.bincount(column.astype(np.intp)).astype(float) for column in columns]
    untied = np.array([(count * (table.n - count)).sum() / 2 for count in counts])
    require_spread(untied, table.labels)
    tau, p_value = np.eye(table.p), np.zeros((table.p, table.p))
    for i, j in combinations(range(table.p), 2):
        test, pairs = kendalltau(columns[i], columns[j]), math.sqrt(untied[i] * untied[j])
        # The numerator is a whole number. Rounding it makes perfect order exactly 1.
        tau[i, j] = tau[j, i] = round(test.statistic * pairs) / pairs
        p_value[i, j] = p_value[j, i] = test.pvalue
    return tau.clip(-1, 1), p_value

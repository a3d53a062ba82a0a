"""Correlations that use only the order of the values."""

import math
from dataclasses import replace

import numpy as np

from covguide.inputs import Missing, as_columns
from covguide.moments import require_spread, scatter
from covguide.reading import Column
from covguide.table import Floats, Table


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
    return float(tau_matrix(ranked(as_columns(missing, ordinal=True, x=x, y=y)))[0, 1])


def ranked(table: Table) -> Table:
    """Replace each column by its ranks."""
    table.require_rows(1)
    result = np.empty((table.p, table.n))
    for j, column in enumerate(table.columns):
        column = np.ascontiguousarray(column)
        order = column.argsort()
        in_order = column[order]
        if np.isnan(in_order[-1]):  # NaN sorts last
            table.refuse_missing(j, np.isnan(column))
        # A run of equal values from edge a to edge b takes the places a + 1 to b.
        edges = np.flatnonzero(np.concatenate([[True], in_order[1:] != in_order[:-1], [True]]))
        a, b = edges[:-1], edges[1:]
        result[j][order] = np.repeat((a + 1.0 + b) / 2, b - a)
    return replace(table, parts=[result])


def tau_matrix(table: Table) -> Floats:
    """Kendall's tau for every two columns of a ranked table."""
    from scipy.stats import kendalltau

    table.require_rows(2)
    columns = table.columns
    counts = [np.unique(column, return_counts=True)[1].astype(float) for column in columns]
    untied = np.array([count @ (table.n - count) / 2 for count in counts])
    require_spread(untied, table.labels)
    tau = np.eye(table.p)
    for i, j in zip(*np.triu_indices(table.p, 1), strict=True):
        pairs = math.sqrt(untied[i] * untied[j])
        # The numerator is a whole number. Rounding it makes perfect order exactly 1.
        surplus = round(kendalltau(columns[i], columns[j]).statistic * pairs)
        tau[i, j] = tau[j, i] = surplus / pairs
    return tau.clip(-1, 1)

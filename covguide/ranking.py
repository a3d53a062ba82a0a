"""Correlations that use only the order of the values."""

import math
from typing import Literal

import numpy as np

from covguide._input import read
from covguide._types import Column, Floats, Missing
from covguide.pairs import over_spreads, pearson

Method = Literal["pearson", "spearman", "kendall"]

SHORT = 500  # up to so many rows, Kendall's tau looks at every pair of them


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
    table = read.columns(missing, least=1, ordinal=True, x=x)
    (x,) = table.in_order()
    _, which, equal = np.unique(x, return_inverse=True, return_counts=True)
    below = equal.cumsum() - equal
    return table.aligned((below + (equal + 1) / 2)[which])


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
    x, y = read.orders(x, y, missing)
    return pearson(ranks(x), ranks(y))


def kendall(x: Column, y: Column, *, missing: Missing = "raise") -> float:
    """Kendall's tau: how much more often two rows agree in order than disagree.

    > τ = (pairs that agree − pairs that disagree) / √(pairs untied in x · pairs untied in y)

    This is tau-b, the form that allows for ties. Beyond 500 rows SciPy counts the pairs by
    sorting, so long columns are quick.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.kendall([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.671
    ```
    """
    x, y = map(ranks, read.orders(x, y, missing))
    if len(x) > SHORT:
        from scipy.stats import kendalltau

        tau = float(kendalltau(x, y, method="asymptotic").statistic)
        return tau if abs(tau) < 1 - 1e-15 else math.copysign(1, tau)  # its ±1 may be rounded
    # For every two rows, 1 if the column rises between them, −1 if it falls and 0 for a tie.
    a, b = np.sign(x[:, None] - x).ravel(), np.sign(y[:, None] - y).ravel()
    agree_less_disagree, untied_in_x, untied_in_y = a @ b, a @ a, b @ b
    return float(over_spreads(agree_less_disagree, untied_in_x, untied_in_y))


MEASURES = {"pearson": pearson, "spearman": spearman, "kendall": kendall}

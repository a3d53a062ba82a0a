"""How two columns vary together: deviations, covariance, correlation and angle."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from covguide._input import parameters, read
from covguide._input.table import Table
from covguide._numerics.blocks import spans
from covguide._types import Column, Floats, Missing

MOST_DISTANCE_ROWS = 20_000
STRIP_CELLS = 50_000  # of the n² distances, about so many are held at once


def deviations(x: Column, *, missing: Missing = "raise") -> Floats:
    """Each value less the mean of its column.

    > deviationᵢ = xᵢ − x̄

    A positive deviation is above average, and together they sum to zero. With
    `missing="drop"` a missing value keeps its place, as NaN.

    ```pycon
    >>> import covguide as cg
    >>> cg.deviations([2, 4, 5, 4, 5])
    array([-2.,  0.,  1.,  0.,  1.])
    ```
    """
    table = read.columns(missing, least=1, x=x)
    (x,) = table.values().T
    return table.aligned(table.units.deviations(x - x.mean()))


def covariance(x: Column, y: Column, *, ddof: int = 1, missing: Missing = "raise") -> float:
    """The average product of two columns' deviations.

    > cov(x, y) = ∑ (xᵢ − x̄)(yᵢ − ȳ) / (n − ddof)

    The divisor is n − 1 unless you change `ddof`. The sign says whether the columns rise
    together. The size is in the units of x times the units of y, so alone it says little.

    ```pycon
    >>> import covguide as cg
    >>> cg.covariance([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    1.5
    ```
    """
    pair = read.columns(missing, x=x, y=y)
    dx, dy = centred(pair).T
    return pair.units.covariance(dx @ dy / (pair.n - parameters.ddof(ddof, pair.n)))


def pearson(x: Column, y: Column, *, missing: Missing = "raise") -> float:
    """Pearson's correlation: the covariance with the units divided out.

    > r = cov(x, y) / √(var(x) · var(y))

    It is ±1 when the points lie on a line, and 0 when they have no *linear* trend. A constant
    column has no correlation, and is refused.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.pearson([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.775
    ```
    """
    pair = read.columns(missing, x=x, y=y)
    dx, dy = centred(pair).T
    xy, xx, yy = dx @ dy, dx @ dx, dy @ dy  # each is n − 1 times a covariance or a variance
    read.require_spread([xx, yy], pair.labels)
    return float(over_spreads(xy, xx, yy))  # xy / √(xx · yy)


def cosine(u: Column, v: Column, *, missing: Missing = "raise") -> float:
    """The cosine of the angle between two vectors.

    > cos θ = u · v / (‖u‖ ‖v‖)

    The vectors are not centred, so this is cosine similarity. Give it deviations and it is
    Pearson's r.

    ```pycon
    >>> import covguide as cg
    >>> hours, scores = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    >>> round(cg.cosine(hours, scores), 3)
    0.96
    >>> round(cg.cosine(cg.deviations(hours), cg.deviations(scores)), 3)
    0.775
    ```
    """
    u, v = read.vectors(u, v, missing)
    return float(over_spreads(u @ v, u @ u, v @ v))  # u · v / √((u · u)(v · v))


def angle(u: Column, v: Column, *, missing: Missing = "raise") -> float:
    """The angle between two vectors, in degrees.

    > θ = arccos(u · v / (‖u‖ ‖v‖))

    The vectors are not centred. Between deviations, a right angle means no correlation. The
    arccosine loses small angles, so θ is found from its sine and its cosine together.

    ```pycon
    >>> import covguide as cg
    >>> hours, scores = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    >>> round(cg.angle(cg.deviations(hours), cg.deviations(scores)), 1)
    39.2
    ```
    """
    u, v = read.vectors(u, v, missing)
    cos = over_spreads(u @ v, u @ u, v @ v)
    across = v - (u @ v) / (u @ u) * u  # the part of v at right angles to u
    sin = np.linalg.norm(across) / np.linalg.norm(v)
    return math.degrees(math.atan2(sin, cos))


def distance_correlation(x: Column, y: Column, *, missing: Missing = "raise") -> float:
    """A correlation that sees any kind of dependence, curved or straight.

    > dCor² = ∑ AᵢⱼBᵢⱼ / √(∑ Aᵢⱼ² · ∑ Bᵢⱼ²)

    A holds the distances |xᵢ − xⱼ|, less their row and column means, plus their grand mean.
    B is the same for y. The result lies between 0 and 1. In a population it is 0 only under
    independence, but a sample scores above 0 by chance, so compare it with a shuffled y.
    The time grows as n², and more than 20,000 rows are refused.

    ```pycon
    >>> import covguide as cg
    >>> round(cg.distance_correlation([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]), 3)
    0.779
    ```
    """
    pair = read.columns(missing, x=x, y=y)
    if pair.n > MOST_DISTANCE_ROWS:
        raise ValueError(
            f"Distance correlation takes at most {MOST_DISTANCE_ROWS:,} rows, not {pair.n:,}. "
            "Pass a random sample of them."
        )
    x, y = pair.values().T
    read.require_spread([np.ptp(x), np.ptp(y)], pair.labels)
    pairs = zip(double_centred(x), double_centred(y), strict=True)
    AB, AA, BB = np.sum([(np.vdot(A, B), np.vdot(A, A), np.vdot(B, B)) for A, B in pairs], axis=0)
    return math.sqrt(max(0.0, over_spreads(AB, AA, BB)))


def double_centred(x: Floats) -> Iterator[Floats]:
    """|xᵢ − xⱼ| less its row and column means, plus its grand mean, a few rows at a time."""
    strips = spans(len(x), STRIP_CELLS // len(x))
    means = np.concatenate([np.abs(x[i, None] - x).mean(axis=1) for i in strips])
    for i in strips:
        yield np.abs(x[i, None] - x) - means[i, None] - means + means.mean()


def centred(table: Table) -> Floats:
    """Xc: the table with each column's mean subtracted."""
    X = table.values()
    X -= X.mean(axis=0)
    return X


def over_spreads(xy: Any, xx: Any, yy: Any, *, limit: float = 1) -> Any:
    """Divide a sum of products by the two spreads, which makes a correlation of it.

    > xy / √(xx · yy)

    Rounding could take the result just past ±1, so it is held within that limit.
    """
    return np.clip(xy / np.sqrt(xx * yy), -limit, limit) + 0.0  # adding zero turns −0.0 into 0.0

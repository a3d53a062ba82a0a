"""How two columns vary together."""

import math

import numpy as np

from covguide.blocks import BLOCK_CELLS
from covguide.inputs import Missing, as_columns
from covguide.moments import centred, in_range, require_spread, rescaled, scatter
from covguide.reading import Column
from covguide.table import Floats

MOST_DISTANCE_ROWS = 20_000
THIN = 1e-3  # sin² of about 2°, above which a difference of squares keeps twelve digits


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
    table = as_columns(missing, x=x)
    return table.aligned(centred(table)[0])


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
    return scatter(as_columns(missing, x=x, y=y)).covariance(ddof, 0, 1)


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
    return float(scatter(as_columns(missing, x=x, y=y)).correlation_matrix()[0, 1])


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
    u, v, uu, vv = _vectors(u, v, missing)
    return min(max(float(u @ v) / math.sqrt(uu * vv), -1.0), 1.0) + 0.0


def angle(u: Column, v: Column, *, missing: Missing = "raise") -> float:
    """The angle between two vectors, in degrees.

    > θ = arccos(u · v / (‖u‖ ‖v‖))

    The vectors are not centred. Between deviations, a right angle means no correlation.

    ```pycon
    >>> import covguide as cg
    >>> hours, scores = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    >>> round(cg.angle(cg.deviations(hours), cg.deviations(scores)), 1)
    39.2
    ```
    """
    u, v, uu, vv = _vectors(u, v, missing)
    # The arccosine loses small angles. The two legs of the right triangle that v makes keep them.
    along = u @ v / uu
    across = vv - along**2 * uu
    if across < THIN * vv:  # the subtraction has cancelled digits, so measure that leg itself
        leg = along * u
        leg -= v
        across = leg @ leg
    return math.degrees(math.atan2(math.sqrt(across), along * math.sqrt(uu)))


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
    table = as_columns(missing, x=x, y=y)
    table.require_rows(2)
    if table.n > MOST_DISTANCE_ROWS:
        raise ValueError(
            f"Distance correlation takes at most {MOST_DISTANCE_ROWS:,} rows, not {table.n:,}. "
            "Pass a random sample of them."
        )
    values = centred(rescaled(table)[0])
    require_spread(np.ptp(values, axis=1), table.labels)

    def distances(rows: slice) -> Floats:
        return np.abs(values[:, rows, None] - values[:, None, :])

    size = max(BLOCK_CELLS // table.n, 1)
    blocks = [slice(start, start + size) for start in range(0, table.n, size)]
    means = np.hstack([distances(rows).mean(axis=2) for rows in blocks])
    excess = means - means.mean(axis=1, keepdims=True)
    ab = aa = bb = 0.0
    for rows in blocks:
        a, b = distances(rows) - means[:, rows, None] - excess[:, None, :]
        ab, aa, bb = ab + np.vdot(a, b), aa + np.vdot(a, a), bb + np.vdot(b, b)
    return math.sqrt(np.clip(ab / math.sqrt(aa * bb), 0, 1)) + 0.0


@np.errstate(all="ignore")
def _vectors(u: Column, v: Column, missing: Missing) -> tuple[Floats, Floats, float, float]:
    """The two vectors, at lengths that are safe to square, and those squares."""
    table = as_columns(missing, u=u, v=v)
    table.require_rows(1)
    u, v = (np.asarray(vector, dtype=np.float64) for vector in table.columns)
    if not in_range(squares := np.array([u @ u, v @ v])).all():  # a NaN comes this way too
        u, v = rescaled(table)[0].floats()
        squares = np.array([u @ u, v @ v])
        if not squares.all():
            label = table.labels[squares.argmin()]
            raise ValueError(f"{label} is all zeros, so it has no direction to take an angle from.")
    return u, v, squares[0], squares[1]

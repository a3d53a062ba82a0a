"""Covariance and correlation matrices, the spread that they give each direction, and repairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covguide._input import parameters, read
from covguide._input.table import Table
from covguide._numerics.spectrum import ROUNDING, Spectrum
from covguide._numerics.units import near_one
from covguide._text.reprs import Result
from covguide._types import Column, Data, Floats, MissingOrPairwise, Names
from covguide.missing import pairwise_correlation, pairwise_covariance, warn_if_unsound
from covguide.moments import factored, scatter, standardised
from covguide.ranking import MEASURES, Method, kendall, ranks

BOLD_STEPS, MOST_STEPS = 1_000, 10_000  # of a repair


def covariance_matrix(
    data: Data, *, ddof: int = 1, weights: Column = None, missing: MissingOrPairwise = "raise"
) -> Any:
    """The covariance of every column with every other.

    > Σ = XcᵀXc / (n − ddof), where Xc is the table with each column's mean subtracted

    Rows are observations, so Σ is p × p, with the variances on its diagonal. It is an array,
    or for a data frame a frame of the same library with the same labels.

    `weights` gives each row's importance, as `aweights` does in `np.cov`. Means and products are
    weighted, and the divisor is ∑w − ddof · ∑w² / ∑w, so only the ratios of the weights matter.

    With `missing="pairwise"` each entry uses the rows that its two columns share, with their
    own means and their own n. A pair that shares too few rows gets NaN, and the matrix can be
    indefinite. Either brings a warning. It cannot be combined with `weights`.

    ```pycon
    >>> import covguide as cg
    >>> cg.covariance_matrix([[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]])
    array([[2.5, 1.5],
           [1.5, 1.5]])
    ```
    """
    table = read.for_matrix(data, missing, weights=weights)
    if table.gaps is None:
        S = scatter(table)  # XcᵀXc, from Scatter.of
        cov = S.units.covariance_matrix(S.matrix / divisor(table, ddof), table.labels)
    else:
        cov = pairwise_covariance(table, ddof)
        warn_if_unsound(
            cov, table, "Repair the correlation matrix with nearest_correlation and scale it back"
        )
    return table.labelled(cov)


def correlation_matrix(
    data: Data, *, method: Method = "pearson", missing: MissingOrPairwise = "raise"
) -> Any:
    """The correlation of every column with every other.

    > Rᵢⱼ = Σᵢⱼ / √(Σᵢᵢ Σⱼⱼ)

    It is the covariance matrix of the z-scores, so its diagonal is 1. `method` may also be
    `"spearman"` or `"kendall"`. The result is an array, or for a data frame a labelled frame.

    With `missing="pairwise"` each entry is the correlation of the rows that its two columns
    share, ranked afresh for a rank method. A pair that has no correlation in those rows gets NaN,
    and the matrix can be indefinite. Either brings a warning.

    ```pycon
    >>> import covguide as cg
    >>> cg.correlation_matrix([[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]).round(3)
    array([[1.   , 0.775],
           [0.775, 1.   ]])
    ```
    """
    read.choice("method", method, list(MEASURES))
    table = read.for_matrix(data, missing, ordinal=method != "pearson")
    if table.gaps is not None:
        R = pairwise_correlation(table, MEASURES[method])
        warn_if_unsound(R, table, "Repair it with nearest_correlation")
    elif method == "kendall":
        R = pairwise_correlation(table, kendall)
    else:
        S = scatter(table.each_column(ranks) if method == "spearman" else table).matrix
        read.require_spread(S.diagonal(), table.labels)
        R = standardised(S)  # Sᵢⱼ / √(Sᵢᵢ Sⱼⱼ), as the divisor n − 1 cancels
    return table.labelled(R)


def divisor(table: Table, ddof: float) -> float:
    """n − ddof, or with weights ∑w − ddof · ∑w² / ∑w."""
    if (w := table.weights) is None:
        return table.n - parameters.ddof(ddof, table.n)
    cross, squares = 2 * w[1:] @ w[:-1].cumsum(), w @ w  # the two parts of (∑w)²
    parameters.ddof(ddof, max(1 + cross / squares, np.nextafter(1, 2)), weighted=True)
    return float((cross + (1 - ddof) * squares) / w.sum())  # so one huge weight cancels nothing


def semi_definite(cov: Data) -> tuple[Spectrum, Names | None]:
    """A caller's Σ and its column names, once sure that vᵀΣv ≥ 0 for every v."""
    matrix, table = parameters.covariances(cov)
    if (spectrum := factored(matrix, table.precision)).indefinite:
        raise ValueError(
            "cov is not positive semi-definite: it gives some direction a negative variance. "
            "Compute every entry from the same rows and do not round them, or repair the "
            "correlations with nearest_correlation."
        )
    return spectrum, table.names


def directional_variance(cov: Data, direction: Column) -> float:
    """The variance of the data once projected on a direction.

    > vᵀΣv / vᵀv

    The length of the direction does not matter. The result is never negative, and is zero
    only along a direction with no spread.

    ```pycon
    >>> import covguide as cg
    >>> cg.directional_variance([[2.5, 1.5], [1.5, 1.5]], [1, 1])
    3.5
    ```
    """
    spectrum, names = semi_definite(cov)
    v = near_one(parameters.vector(direction, "direction", len(spectrum.cov), names)[0])
    if not v.any():
        raise ValueError("direction is all zeros, so it points nowhere. Give a nonzero vector.")
    return max(0.0, float(v @ spectrum.cov @ v / (v @ v)))


@dataclass(frozen=True, repr=False, eq=False)
class PrincipalAxes(Result):
    """What `principal_axes` returns.

    ```pycon
    >>> import covguide as cg
    >>> axes = cg.principal_axes([[2.5, 1.5], [1.5, 1.5]])
    >>> axes.directions[:, 0].round(2)  # the widest
    array([0.81, 0.58])
    ```

    Attributes:
        variances: The variance along each axis, largest first.
        directions: The axes, as columns of unit length.
    """

    variances: Floats
    directions: Floats


def principal_axes(cov: Data) -> PrincipalAxes:
    """The directions of most and least spread: the eigenvectors of Σ.

    > Σv = λv

    The axes are at right angles, and each eigenvalue λ is the variance along its axis. An
    eigenvector's sign is arbitrary, so each is turned to make its largest entry positive
    (the first of them, in a tie).

    ```pycon
    >>> import covguide as cg
    >>> cg.principal_axes([[2.5, 1.5], [1.5, 1.5]])
    PrincipalAxes(
        variances=[3.581, 0.4189],
        directions=[[0.8112, -0.5847], [0.5847, 0.8112]],
    )
    ```
    """
    variances, directions = semi_definite(cov)[0].axes()  # np.linalg.eigh, kept accurate
    # Settle what that leaves free: each direction's sign, and the order of equal variances.
    leading = np.abs(directions).round(12).argmax(axis=0)
    directions *= np.sign(directions[leading, np.arange(len(leading))])
    order = np.lexsort([leading, -variances])
    return PrincipalAxes(variances[order], directions[:, order] + 0.0)


def nearest_correlation(matrix: Data) -> Any:
    """The valid correlation matrix nearest to one that is indefinite.

    > minimise ∑ (Rᵢⱼ − Aᵢⱼ)² over positive semi-definite R with ones on the diagonal

    A must be symmetric, with ones on its diagonal. The method follows Higham (2002): clip the
    negative eigenvalues, correct the diagonal, and repeat. A valid matrix comes back as it was,
    and a data frame keeps its labels. A repaired matrix lies on the edge of the valid ones, so it
    is singular: it gives samples and principal axes, but no density and no distance.

    ```pycon
    >>> import covguide as cg
    >>> cg.nearest_correlation([[1, 1, 0], [1, 1, 1], [0, 1, 1]]).round(4)
    array([[1.    , 0.7607, 0.1573],
           [0.7607, 1.    , 0.7607],
           [0.1573, 0.7607, 1.    ]])
    ```
    """
    R, table = parameters.correlations(matrix)
    values = np.linalg.eigvalsh(R)
    valid = values[0] >= -ROUNDING * values[-1]
    return table.labelled(R if valid else clip_and_correct(R))


@np.errstate(all="ignore")
def clip_and_correct(r: Floats) -> Floats:
    """Clip the negative eigenvalues, move the diagonal to make up for it, and start again.

    With steps of 1 this is Higham's method, which always settles. The first steps are sized by
    how much the last one helped (Barzilai and Borwein's rule), which settles far sooner.
    """
    diagonal, step, before = np.ones(len(r)), 1.0, None
    for count in range(MOST_STEPS):
        np.fill_diagonal(r, diagonal)
        values, vectors = np.linalg.eigh(r)
        root = vectors * np.sqrt(np.maximum(values, 0))
        short = 1 - np.vecdot(root, root)  # how far the clipped diagonal falls short of 1
        if np.abs(short).max() < 1e-12 * len(r):
            return standardised(root @ root.T)  # scaling keeps it semi-definite
        if before is not None:
            gain = before - short
            bold = count < BOLD_STEPS and gain @ before > 0
            step = max(1, step * (gain @ before) / (gain @ gain)) if bold else 1
        diagonal, before = diagonal + step * short, short
    raise ValueError(
        "The matrix is too far from any correlation matrix to repair. "
        "Check that its entries lie between −1 and 1."
    )

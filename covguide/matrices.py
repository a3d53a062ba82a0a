"""Every pair of columns at once, and the spread that this gives in each direction."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from covguide.concordance import tau
from covguide.display import Result
from covguide.frames import labelled
from covguide.inputs import MissingOrPairwise, as_table, as_vector, as_weighted, require_choice
from covguide.moments import scatter
from covguide.pairwise import (
    pair_by_pair,
    pairwise_covariance,
    pairwise_pearson,
    warn_if_indefinite,
)
from covguide.ranking import every_pair, ranked, rho, tau_matrix
from covguide.reading import Column, Data
from covguide.spectrum import ROUNDING, as_covariance
from covguide.table import Floats, Table

Method = Literal["pearson", "spearman", "kendall"]
METHODS = get_args(Method)

FAINT = 1e-4  # a variance under this share of the largest needs care
MOST_BY_QR = 25  # with more columns, NumPy's SVD takes a short cut that loses the small variances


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
    own means and their own n. Such a matrix can be indefinite, and then there is a warning.
    It cannot be combined with `weights`.

    ```pycon
    >>> import covguide as cg
    >>> cg.covariance_matrix([[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]])
    array([[2.5, 1.5],
           [1.5, 1.5]])
    ```
    """
    if weights is None:
        table = as_table(data, missing, pairwise=True)
    else:
        table = as_weighted(data, weights, missing)
    if table.gaps is None:
        return labelled(scatter(table).covariance_matrix(ddof), table.header)
    cov = pairwise_covariance(table, table.gaps, ddof)
    remedy = "Repair the correlation matrix with nearest_correlation and scale it back"
    warn_if_indefinite(cov, table.labels, remedy)
    return labelled(cov, table.header)


def correlation_matrix(
    data: Data, *, method: Method = "pearson", missing: MissingOrPairwise = "raise"
) -> Any:
    """The correlation of every column with every other.

    > Rᵢⱼ = Σᵢⱼ / √(Σᵢᵢ Σⱼⱼ)

    It is the covariance matrix of the z-scores, so its diagonal is 1. `method` may also be
    `"spearman"` or `"kendall"`. The result is an array, or for a data frame a labelled frame.

    With `missing="pairwise"` each entry is the correlation of the rows that its two columns
    share, ranked afresh for a rank method. Such a matrix can be indefinite, and then there is
    a warning.

    ```pycon
    >>> import covguide as cg
    >>> cg.correlation_matrix([[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]).round(3)
    array([[1.   , 0.775],
           [0.775, 1.   ]])
    ```
    """
    require_choice("method", method, METHODS)
    table = as_table(data, missing, ordinal=method != "pearson", pairwise=True)

    def measure(rows: Table) -> Floats:
        return correlations(rows if method == "pearson" else ranked(rows), method)

    if table.gaps is None:
        return labelled(measure(table), table.header)
    if method == "pearson":
        r, sound = pairwise_pearson(table, table.gaps)
    else:
        r = every_pair(tau if method == "kendall" else rho, ranked(table))
        sound = ~np.isnan(r)
        np.fill_diagonal(sound, sound.all() and table.p > 1)  # the fault may lie in one column
    r = pair_by_pair(table, table.gaps, measure, r, sound)
    warn_if_indefinite(r, table.labels, "Repair it with nearest_correlation")
    return labelled(r, table.header)


def correlations(table: Table, method: Method) -> Floats:
    """The correlation matrix of a table, which a rank method needs already ranked."""
    return tau_matrix(table) if method == "kendall" else scatter(table).correlation_matrix()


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
    matrix, names, _ = as_covariance(cov)
    v = as_vector(direction, "direction", len(matrix), names)
    if not v.any():
        raise ValueError("direction is all zeros, so it points nowhere. Give a nonzero vector.")
    v = np.ldexp(v, -np.frexp(np.abs(v).max())[1])  # a length that is safe to square
    return max(0.0, float(v @ matrix @ v / (v @ v)))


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
    variances, directions = eigen(as_covariance(cov)[0])
    leading = np.abs(directions).round(12).argmax(axis=0)
    directions *= np.sign(directions[leading, np.arange(len(leading))])
    order = np.lexsort([leading, -variances])
    return PrincipalAxes(variances[order], directions[:, order] + 0.0)


def eigen(cov: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of Σ. Small variances keep their digits among huge ones."""
    own = cov.diagonal()
    if own.min() > FAINT * own.max():
        variances, directions = np.linalg.eigh(cov)  # its errors are a share of the largest
        if variances[0] > FAINT * variances[-1]:
            return variances, directions
    # The singular vectors of Σ are its eigenvectors. Found by QR steps, with the widest columns
    # first, each keeps its own digits.
    widest = np.argsort(-own, kind="stable")
    ordered = cov[np.ix_(widest, widest)]
    if len(cov) <= MOST_BY_QR:
        directions, variances, _ = np.linalg.svd(ordered)
    else:
        from scipy.linalg import svd

        directions, variances, _ = svd(ordered, lapack_driver="gesvd")
    if np.isinf(variances[0]):
        raise ValueError("The widest axis has a variance too large for a float. Change the units.")
    directions = directions[np.argsort(widest)]
    return np.where(variances > ROUNDING * (own @ directions**2), variances, 0), directions

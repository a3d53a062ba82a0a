"""From a table to the Gaussian that describes it."""

from typing import Literal

import numpy as np

from covguide.blocks import Sums, summed
from covguide.gaussian import Gaussian, squared_lengths
from covguide.inputs import Missing, as_table, require_choice
from covguide.laws import TRIMMED, Law, consistency, mcd_cut_off
from covguide.moments import scatter
from covguide.reading import Data
from covguide.robust import half, tightest_half
from covguide.spectrum import SINGULAR, SingularCovarianceError, standardised
from covguide.table import Floats, Mask, Table

ROWS_PER_COLUMN = 3  # with fewer, the robust fit cannot hold its false-alarm rate


def fit_gaussian(
    data: Data,
    *,
    method: Literal["sample", "shrunk", "robust"] = "sample",
    missing: Missing = "raise",
) -> Gaussian:
    """The Gaussian with a table's mean and covariance.

    > μ = x̄, and Σ = XcᵀXc / (n − 1)

    Rows are observations, and column names are kept. If Σ has no inverse the fit raises
    `SingularCovarianceError`, which names the columns at fault.

    `method="shrunk"` keeps the variances and pulls every correlation toward zero, by the share
    that Ledoit and Wolf's rule picks. Use it for few rows, even fewer than there are columns, or
    for columns that follow from one another.

    `method="robust"` finds the tightest half of the rows (the minimum covariance determinant),
    and fits all the rows that are plausible beside them. Outliers cannot drag it. It needs 3
    rows for each column, and gives the same answer on every run. With under a dozen more rows
    than columns, it leaves out only gross outliers.

    No method depends on the units of the columns.

    ```pycon
    >>> import covguide as cg
    >>> students = [[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]
    >>> cg.fit_gaussian(students)
    Gaussian(mean=[3.0, 4.0], cov=[[2.5, 1.5], [1.5, 1.5]])
    >>> cg.fit_gaussian(students, method="shrunk")
    Gaussian(mean=[3.0, 4.0], cov=[[2.5, 0.4167], [0.4167, 1.5]])
    ```
    """
    require_choice("method", method, ("sample", "shrunk", "robust"))
    table = as_table(data, missing)
    if method == "robust":
        return robust_fit(table)[0]
    return shrunk_fit(table) if method == "shrunk" else sample_fit(table)


def sample_fit(table: Table, factor: float = 1) -> Gaussian:
    """The mean, and the covariance times `factor`."""
    table.require_rows(2)
    if table.n <= table.p:
        raise SingularCovarianceError(
            f"With {table.n} rows and {table.p} columns the covariance is singular. "
            'Use more rows than columns, or fit with method="shrunk".'
        )
    gaussian = unchecked_fit(table, factor)
    gaussian._spectrum.require_invertible()
    return gaussian


def unchecked_fit(table: Table, factor: float = 1) -> Gaussian:
    sums = scatter(table)
    cov = sums.covariance_matrix(1)
    if factor != 1:
        cov *= factor
    return Gaussian._from_parts(sums.origin, sums.offset, cov, table.names)


@np.errstate(all="ignore")
def shrunk_fit(table: Table) -> Gaussian:
    """Replace R by (1 − s)R + sI, where s is the share of ‖R − I‖² that noise explains.

    noise = Σ ‖zzᵀ − R‖² / n² = (mean ‖z‖⁴ − ‖R‖²) / n, over the rows z of z-scores
    """
    table.require_rows(3)
    n, p, sample = table.n, table.p, unchecked_fit(table)
    variances = sample.cov.diagonal()
    per_deviation = 1 / np.sqrt(np.where(variances, variances, 1) * (1 - 1 / n))

    def fourth_powers(d: Floats) -> Sums:
        lengths = squared_lengths(np.multiply(d, per_deviation[:, None], out=d))
        return [np.vecdot(lengths, lengths)]

    (fourth,) = summed(fourth_powers, table, sample.mean, sample._offset)
    off_diagonal = standardised(sample.cov)
    np.fill_diagonal(off_diagonal, 0)
    signal = np.vdot(off_diagonal, off_diagonal)
    noise = (fourth / n - signal - p) / n
    share = min(max(noise / signal, 0), 1) if signal else 0
    shrunk = np.multiply(1 - share, sample.cov, out=off_diagonal)  # its memory is now spare
    shrunk += 0.0  # turns −0.0 into 0.0
    np.fill_diagonal(shrunk, variances)
    gaussian = Gaussian._from_parts(sample.mean, sample._remainder, shrunk, table.names)
    if share <= SINGULAR * p or not variances.all():  # the eigenvalues lie between s and p
        gaussian._spectrum.require_invertible("The rows are too alike to shrink. Drop one column.")
    return gaussian


def robust_fit(table: Table) -> tuple[Gaussian, Mask]:
    """Fit the rows that are plausible beside the tightest half. Say which they are, too."""
    n, p = table.n, table.p
    if n < ROWS_PER_COLUMN * p:
        sample_fit(table)  # a singular table has a better explanation
        raise ValueError(
            f"A robust fit needs {ROWS_PER_COLUMN} rows for each column, {ROWS_PER_COLUMN * p} in "
            f'all, but the data have {n}. Use fewer columns, or method="sample".'
        )
    table.require_rows(4)
    try:
        tightest = sample_fit(table.where(tightest_half(table)))
        kept = tightest._squared_distances(table) <= mcd_cut_off(n, p, half(n, p))
        return reweighted(table, kept)
    except SingularCovarianceError as error:
        sample_fit(table)
        cause = str(error).rpartition(", so the covariance")[0]
        raise SingularCovarianceError(
            f"In at least half of the rows, {cause}, so a robust fit has no spread to "
            'measure the rest by. Drop that column, or use method="sample".'
        ) from None


def reweighted(table: Table, kept: Mask) -> tuple[Gaussian, Mask]:
    """Fit the kept rows, take back any others that this better fit finds plausible, and repeat."""
    factor = consistency(1 - TRIMMED, table.p)
    while True:
        gaussian, out = sample_fit(table.where(kept), factor), ~kept
        cut_off = Law(int(kept.sum()), table.p).cut_off(TRIMMED, fitted=False)
        plausible = gaussian._squared_distances(table.where(out)) <= cut_off
        if not plausible.any():
            return gaussian, kept
        kept[out] = plausible

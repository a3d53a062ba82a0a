"""From a table to the Gaussian that describes it: the sample, shrunk and robust fits."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from covguide._input import read
from covguide._input.table import Table
from covguide._numerics.spectrum import SINGULAR, Flaw, SingularCovarianceError
from covguide._numerics.units import Units
from covguide._text.words import listed
from covguide._types import Data, Floats, Mask, MissingOrKeep
from covguide.gaussian import Gaussian, assembled
from covguide.inference import Law
from covguide.missing import expected_scatter
from covguide.moments import factored, scatter, standardised
from covguide.robust import TRIMMED, consistency, half, mcd_cut_off, plausible, tightest_half

Refusal = Callable[[Flaw], Exception]  # how a caller explains a singular covariance

ROWS_PER_COLUMN = 3  # with fewer, the robust fit cannot hold its false-alarm rate


def fit_gaussian(
    data: Data,
    *,
    method: Literal["sample", "shrunk", "robust"] = "sample",
    missing: MissingOrKeep = "raise",
) -> Gaussian:
    """The Gaussian with a table's mean and covariance.

    > μ = x̄, and Σ = XcᵀXc / (n − 1)

    Rows are observations, and column names are kept. If Σ has no inverse the fit raises
    `SingularCovarianceError`, which names the columns at fault.

    `method="shrunk"` keeps the variances and pulls every correlation toward zero, by the share
    that Ledoit and Wolf's rule picks. Use it for few rows, even fewer than there are columns, or
    for columns that follow from one another.

    `method="robust"` finds the tightest half of the rows (the minimum covariance determinant),
    and fits all the rows that are plausible beside them. A far minority cannot drag it. It needs 3
    rows for each column, and gives the same answer on every run.

    With `missing="keep"`, the sample fit uses every cell that is there. It is the likeliest
    Gaussian for those cells, found by EM, with Σ scaled by n / (n − 1) as usual.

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
    read.choice("method", method, ("sample", "shrunk", "robust"))
    remedies = ("drop", "keep") if method == "sample" else ("drop",)
    table = read.table(data, missing, 2, remedies)
    if method == "robust":
        return robust_fit(table, Flaw.or_shrink)[0]
    return shrunk_fit(table) if method == "shrunk" else sample_fit(table, Flaw.or_shrink)


def sample_fit(table: Table, refusal: Refusal = Flaw.error, factor: float = 1) -> Gaussian:
    """The mean and the covariance, widened by `factor`. A singular covariance is refused."""
    if flaw := shortage(table):
        raise refusal(flaw)
    mean, cov = mean_and_covariance(table)
    spectrum = factored(factor * cov)
    if flaw := spectrum.flaw(table.labels):
        raise refusal(flaw if table.gaps is None else flaw._replace(shrinkable=False))
    return assembled(mean, spectrum, table.names)


def mean_and_covariance(table: Table, must_settle: bool = True) -> tuple[Units, Floats]:
    """The sample mean, with more digits than a float holds, and the sample covariance.

    > μ = x̄, and Σ = XcᵀXc / (n − 1)
    """
    S = scatter(table) if table.gaps is None else expected_scatter(table, must_settle)
    mean = S.units.moved_to(S.mean)
    cov = S.units.covariance_matrix(S.matrix / (table.n - 1), table.labels)
    return mean, cov


def plain_fit(table: Table) -> Gaussian:
    """The sample fit, even if it is singular or its gaps leave it unsure."""
    mean, cov = mean_and_covariance(table, must_settle=False)
    return assembled(mean, factored(cov), table.names)


def shrunk_fit(table: Table) -> Gaussian:
    """Replace R by (1 − s)R + sI, where s is the share of ‖R − I‖² that noise explains.

    > noise = ∑ ‖zzᵀ − R‖² / n² = (mean ‖z‖⁴ − ‖R‖²) / n, over the rows z of z-scores
    """
    read.require_rows(table.n, 3)
    n, p, (mean, cov) = table.n, table.p, mean_and_covariance(table)
    variances, R = cov.diagonal(), standardised(cov)
    inverse = 1 / (np.where(variances, variances, 1) * (1 - 1 / n))
    lengths = table.per_row(lambda deviations: np.square(deviations) @ inverse, mean)  # ‖z‖²
    signal, noise = np.square(R - np.eye(p)).sum(), (lengths @ lengths / n - np.square(R).sum()) / n
    s = np.clip(noise / signal, 0, 1) if signal else 0
    spectrum = factored(np.where(np.eye(p, dtype=bool), cov, (1 - s) * cov + 0.0))
    # The eigenvalues of the new R lie between s and p, so mostly there is no need to look.
    if (s <= SINGULAR * p or not variances.all()) and (flaw := spectrum.flaw(table.labels)):
        alike = "The rows are too alike to shrink. " * flaw.shrinkable
        raise flaw.error(alike + flaw.remedy)
    return assembled(mean, spectrum, table.names)


def robust_fit(table: Table, refusal: Refusal = Flaw.error) -> tuple[Gaussian, Mask]:
    """Fit the rows that are plausible beside the tightest half. Say which they are, too."""
    n, p = table.n, table.p
    if n < ROWS_PER_COLUMN * p:
        sample_fit(table, refusal)  # a singular table has a better explanation
        raise too_few_rows("A robust", n, p)
    read.require_rows(n, 4)

    def flat_half(flaw: Flaw) -> Exception:
        sample_fit(table, refusal)  # likewise
        drop = f"Drop {listed(flaw.spare)}, or use" if len(flaw.spare) < p else "Use"
        return SingularCovarianceError(
            f"In at least half of the rows, {flaw.cause}, so a robust fit has no spread to "
            f'measure the rest by. {drop} method="sample".'
        )

    tightest = sample_fit(table.where(tightest_half(table)), flat_half)
    kept = squared_distances(tightest, table) <= mcd_cut_off(n, p, half(n, p))
    # Fit the kept rows, take back any others that this better fit finds plausible, and repeat.
    while True:
        gaussian = sample_fit(table.where(kept), flat_half, consistency(1 - TRIMMED, p))
        cut_off = Law(int(kept.sum()), p).cut_off(plausible(n, p), fitted=False)
        returning = ~kept & (squared_distances(gaussian, table) <= cut_off)
        if not returning.any():
            return gaussian, kept
        kept |= returning


def squared_distances(gaussian: Gaussian, table: Table) -> Floats:
    """d² for each row that is in the table, leaving out the places of any that were dropped."""
    d: Floats = gaussian.mahalanobis(table)
    return np.square(d if table.kept is None else d[table.kept])


def shortage(table: Table) -> Flaw | None:
    """Why a table has too few rows for Σ to have an inverse, if it has."""
    read.require_rows(table.n, 2)
    if table.n <= table.p:
        cause, effect = f"With {table.n} rows and {table.p} columns", " the covariance is singular"
        shrinkable = table.gaps is None and table.n > 2 and all(np.ptp(table.values(), axis=0))
        return Flaw(cause, "Use more rows than columns", [], shrinkable, effect)
    if table.gaps is not None:
        read.require_overlap(table)
    return None


def too_few_rows(fit: str, n: int, p: int, can_sample: bool = True) -> ValueError:
    options = ["fewer columns"] * (n >= 4) + ['method="sample"'] * (can_sample and n >= p + 2)
    return ValueError(
        f"{fit} fit needs {ROWS_PER_COLUMN} rows for each column, {max(ROWS_PER_COLUMN * p, 4)} in "
        f"all, but the data have {n}. Use {', or '.join(options) or 'more rows'}."
    )

"""From a table to the Gaussian that describes it."""

from typing import Literal

from covguide.gaussian import Gaussian
from covguide.inputs import Missing, as_table, require_choice
from covguide.moments import scatter
from covguide.reading import Data
from covguide.spectrum import SingularCovarianceError
from covguide.table import Table


def fit_gaussian(
    data: Data, *, method: Literal["sample"] = "sample", missing: Missing = "raise"
) -> Gaussian:
    """The Gaussian with a table's mean and covariance.

    μ = x̄, and Σ = XcᵀXc / (n − 1)

    Rows are observations, and column names are kept. If Σ has no inverse the fit raises
    `SingularCovarianceError`, which names the columns at fault.

    ```pycon
    >>> import covguide as cg
    >>> cg.fit_gaussian([[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]])
    Gaussian(mean=[3.0, 4.0], cov=[[2.5, 1.5], [1.5, 1.5]])

    ```
    """
    require_choice("method", method, ("sample",))
    return sample_fit(as_table(data, missing))


def sample_fit(table: Table) -> Gaussian:
    table.require_rows(2)
    if table.n <= table.p:
        raise SingularCovarianceError(
            f"With {table.n} rows and {table.p} columns the covariance is singular. "
            "Use more rows than columns."
        )
    sums = scatter(table)
    gaussian = Gaussian._from_parts(
        sums.origin, sums.offset, sums.covariance_matrix(1), table.names
    )
    gaussian._spectrum.require_invertible()
    return gaussian

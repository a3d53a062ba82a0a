"""The one factorisation of a covariance matrix, and the checks that rest on it."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from covguide.display import label_for, listed, numbered
from covguide.inputs import as_numbers
from covguide.objects import is_column
from covguide.reading import Data
from covguide.table import Floats, Names

# Shares of the largest eigenvalue of a correlation matrix.
SINGULAR = 1e-10  # dividing by less than this leaves too few correct digits
ROUNDING = 1e-14  # less than this cannot be told from zero

SLACK = 1e-6  # two correlations this close are one, written down in single precision


class SingularCovarianceError(ValueError):
    """The covariance matrix has no inverse, so there is no density and no distance.

    > det Σ = 0

    Some direction has no spread: a column is constant, one column follows from others, or there
    are no more rows than columns. A matrix too near to singular to invert accurately counts too.

    ```pycon
    >>> import covguide as cg
    >>> table = {"hours": [1, 2, 3, 4, 5], "minutes": [60, 120, 180, 240, 300]}
    >>> try:
    ...     cg.fit_gaussian(table)
    ... except cg.SingularCovarianceError as error:
    ...     cause, remedy = str(error).split(". ")
    >>> print(cause)
    'minutes' is a linear function of 'hours', so the covariance is singular
    >>> print(remedy)
    Drop one of them, or fit with method="shrunk".
    ```
    """

    __module__ = "covguide"


class Spectrum:
    """Σ = S R S, with the standard deviations on the diagonal of S, and R = V Λ Vᵀ.

    The correlation matrix R has no units, so no column can hide another by being larger.
    Each factor is worked out when it is first needed.
    """

    def __init__(self, cov: Floats, labels: list[str]) -> None:
        self.cov, self.labels = cov, labels
        self.deviation: Floats = np.sqrt(cov.diagonal())

    @cached_property
    def correlation(self) -> Floats:
        return standardised(self.cov)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        return np.linalg.eigh(self.correlation)

    @property
    def values(self) -> Floats:
        return self._eigen[0]

    @property
    def vectors(self) -> Floats:
        return self._eigen[1]

    @cached_property
    def _clearly_invertible(self) -> bool:
        """A quick proof for most matrices, which saves finding the eigenvalues.

        None of them exceeds p, and R − cI has a Cholesky factor only if they all exceed c.
        """
        lowered = self.correlation.copy()
        np.fill_diagonal(lowered, 1 - SINGULAR * len(lowered))
        try:
            return bool(np.linalg.cholesky(lowered.T)[-1, -1] > 0)  # overflow leaves a NaN
        except np.linalg.LinAlgError:
            return False

    @cached_property
    def root(self) -> Floats:
        """R^(1/2), which exists even when R is singular."""
        values = np.where(self.values > ROUNDING * self.values[-1], self.values, 0)
        root: Floats = (self.vectors * np.sqrt(values)) @ self.vectors.T
        return root

    @cached_property
    def inverse_root(self) -> Floats:
        """R^(−1/2)."""
        self.require_invertible()
        root: Floats = (self.vectors / np.sqrt(self.values)) @ self.vectors.T
        return root

    @cached_property
    def whitening(self) -> Floats:
        """R^(−1/2) S⁻¹."""
        return self.inverse_root / self.deviation

    @cached_property
    def log_determinant(self) -> float:
        """log det Σ, for an invertible Σ."""
        return float(2 * np.log(self.deviation).sum() + np.log(self.values).sum())

    @property
    def indefinite(self) -> bool:
        """Whether some direction has a negative variance, beyond what rounding explains."""
        return not self._clearly_invertible and bool(self.values[0] < -SINGULAR * self.values[-1])

    def require_invertible(
        self, remedy: str = 'Drop one of them, or fit with method="shrunk".'
    ) -> None:
        if not self.deviation.all():
            raise SingularCovarianceError(
                f"{self.labels[self.deviation.argmin()]} is constant, "
                "so the covariance is singular. Drop that column."
            )
        if self._clearly_invertible or self.values[0] > (floor := SINGULAR * self.values[-1]):
            return
        # The first k columns that are singular together have just one direction without spread.
        r = self.correlation
        k = bisect_left(range(len(r)), True, 2, key=lambda k: _least(r[:k, :k]) <= floor)
        values, vectors = np.linalg.eigh(r[:k, :k])
        *others, last = (self.labels[j] for j in np.flatnonzero(np.abs(vectors[:, 0]) > 1e-4))
        almost = "almost " if values[0] > ROUNDING * values[-1] else ""
        relation = "combination" if len(others) > 1 else "function"
        raise SingularCovarianceError(
            f"{last} is {almost}a linear {relation} of {listed(others)}, "
            f"so the covariance is {almost}singular. {remedy}"
        )


@np.errstate(all="ignore")
def as_covariance(cov: Data) -> tuple[Floats, Names | None, Spectrum]:
    """Convert and check a covariance matrix. Give its column names and its factors too."""
    matrix, names = as_symmetric(cov, "cov", "covariance_matrix")
    spectrum = Spectrum(matrix, labels_for(names, len(matrix)))
    if not (spectrum.deviation.min() > 0 and spectrum._clearly_invertible):
        require_semi_definite(spectrum)
    return matrix, names, spectrum


def require_semi_definite(spectrum: Spectrum) -> None:
    """Refuse a matrix that gives one column, two columns or more a negative variance."""
    matrix, labels = spectrum.cov, spectrum.labels
    if (matrix.diagonal() < 0).any():
        raise ValueError(
            f"cov is not positive semi-definite: {labels[matrix.diagonal().argmin()]} "
            "has a negative variance. Check the diagonal."
        )
    bound = np.outer(spectrum.deviation, spectrum.deviation)
    if (excessive := np.abs(matrix) - bound > SLACK * bound).any():
        i, j = np.argwhere(excessive)[0]
        raise ValueError(
            f"cov is not positive semi-definite: {labels[i]} and {labels[j]} would correlate "
            f"beyond ±1. Keep their covariance within ±{bound[i, j]:.4g}."
        )
    if spectrum.indefinite:
        raise ValueError(
            "cov is not positive semi-definite: it gives some direction a negative variance. "
            "Compute every entry from the same rows and do not round them, or repair the "
            "correlations with nearest_correlation."
        )


def as_symmetric(data: Data, what: str, maker: str) -> tuple[Floats, Names | None]:
    """Convert a symmetric matrix, such as the function `maker` gives. Give its names too."""
    matrix, names = as_numbers(data if is_column(data) else [data], what)
    rows, p = matrix.shape
    if rows != p:
        raise ValueError(
            f"{what} must be square, but it is {rows} × {p}. "
            f"For a table of observations, take {maker} first."
        )
    if not np.count_nonzero(matrix != matrix.T):
        return np.add(matrix, 0.0, order="C"), names  # adding zero turns −0.0 into 0.0
    deviation = np.sqrt(np.abs(matrix.diagonal()))
    if (lopsided := np.abs(matrix - matrix.T) > SLACK * np.outer(deviation, deviation)).any():
        i, j = np.argwhere(lopsided)[0]
        labels = labels_for(names, p)
        raise ValueError(
            f"{what} is not symmetric: it has both {matrix[i, j]} and {matrix[j, i]} for "
            f"{labels[i]} and {labels[j]}. Make them equal."
        )
    return np.where(np.tri(p, dtype=bool), matrix, matrix.T) + 0.0, names


def standardised(cov: Floats) -> Floats:
    """The correlation matrix, in which a constant column is correlated with no other."""
    deviation = np.sqrt(cov.diagonal())
    deviation[deviation == 0] = 1
    correlation: Floats = deviation[:, None] * deviation
    np.divide(cov, correlation, out=correlation)
    np.fill_diagonal(correlation, 1)
    return correlation


def labels_for(names: Names | None, p: int) -> list[str]:
    return list(map(label_for, names)) if names else numbered("column", p)


def _least(matrix: Floats) -> float:
    return float(np.linalg.eigvalsh(matrix)[0])

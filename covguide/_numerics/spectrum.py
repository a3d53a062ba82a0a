"""Eigenvalues and eigenvectors of a covariance matrix, and why it may have no inverse."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from covguide._text.words import listed
from covguide._types import Floats

# Shares of the largest eigenvalue.
SINGULAR = 1e-10  # dividing by less than this leaves too few correct digits
ROUNDING = 1e-14  # less than this cannot be told from zero
FAINT = 1e-4  # less than this needs care to keep all its digits

MOST_CAUSES = 4  # that an error spells out, though its remedy names every column
MOST_BY_QR = 25  # with more columns, NumPy's SVD takes a short cut that loses the small variances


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


class Flaw(NamedTuple):
    """The parts of an error about a singular covariance."""

    cause: str
    remedy: str
    spare: list[str]  # the columns without which there is an inverse
    shrinkable: bool = True
    effect: str = ", so the covariance is singular"

    def error(self, remedy: str = "") -> SingularCovarianceError:
        """The error, with the usual remedy unless the caller needs another."""
        return SingularCovarianceError(f"{self.cause}{self.effect}. {remedy or self.remedy}.")

    def or_shrink(self) -> SingularCovarianceError:
        """The error for a caller who could ask for a shrunk fit."""
        return self.error(self.remedy + ', or fit with method="shrunk"' * self.shrinkable)


class Spectrum:
    """Σ = S R S, with the standard deviations on the diagonal of S, and R = V Λ Vᵀ.

    The correlation matrix R has no units, so no column can hide another by being larger.
    It is factored when that is first needed, and judged at the `precision` in which Σ was stored.
    """

    def __init__(self, cov: Floats, correlation: Floats, precision: float) -> None:
        self.cov, self.correlation, self.precision = cov, correlation, precision
        self.spread: Floats = np.sqrt(cov.diagonal())
        self._zero, self._least = max(ROUNDING, 4 * precision), max(SINGULAR, 4 * precision)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        return np.linalg.eigh(self.correlation)

    @cached_property
    def root(self) -> Floats:
        """R^(1/2), which exists even when R is singular."""
        values, vectors = self._eigen
        values = np.where(values > self._zero * values[-1], values, 0)
        return np.asarray(vectors * np.sqrt(values) @ vectors.T)

    @cached_property
    def inverse_root(self) -> Floats:
        """R^(−1/2)."""
        values, vectors = self._eigen
        return np.asarray(vectors / np.sqrt(values) @ vectors.T)

    @cached_property
    def log_determinant(self) -> float:
        """log det Σ."""
        return float(2 * np.log(self.spread).sum() + np.log(self._eigen[0]).sum())

    @property
    def indefinite(self) -> bool:
        """Whether some direction has a negative variance, beyond what rounding explains."""
        with suppress(np.linalg.LinAlgError):
            np.linalg.cholesky(self.correlation)  # which is quick, and fails on any such direction
            return False
        values = self._eigen[0]
        return bool(values[0] < -self._least * values[-1])

    def flaw(self, labels: list[str]) -> Flaw | None:
        """Why Σ has no inverse, if it has none."""
        if self.spread.all() and self._eigen[0][0] > self._least * self._eigen[0][-1]:
            return None
        constant = [labels[j] for j in np.flatnonzero(self.spread == 0)]
        causes, spare, almost = [], [*constant], ""
        if constant:
            causes.append(f"{listed(constant)} {'are' if constant[1:] else 'is'} constant")
        for j, (weights, variance) in self.dependent().items():
            others = [labels[i] for i in np.flatnonzero(np.abs(weights[:j]) > 1e-4)]
            almost = "almost " if variance > self._zero * self._eigen[0][-1] else ""
            relation = "combination" if len(others) > 1 else "function"
            causes.append(f"{labels[j]} is {almost}a linear {relation} of {listed(others)}")
            spare.append(labels[j])
        if len(spare) == len(labels):
            remedy = "Use rows that differ"
        elif len(spare) == 1:
            remedy = "Drop that column" if constant else "Drop one of them"
        else:
            remedy = f"Drop {listed(spare)}"
        cause = ", and ".join(causes[:MOST_CAUSES]) + ", and so on" * (len(causes) > MOST_CAUSES)
        effect = f", so the covariance is {almost * (len(causes) == 1)}singular"
        return Flaw(cause, remedy, spare, not constant, effect)

    def dependent(self) -> dict[int, tuple[Floats, float]]:
        """Each column that earlier ones settle, with the flat direction and its variance in R."""
        values, p = self._eigen[0], len(self.spread)
        floor = self._least * values[-1] * p * (values[0] <= self._least * values[-1])
        # Gram and Schmidt's method: row j of `sums` becomes column j less its regression on those
        # before it, and row j of `left` the covariances of that residual.
        left, sums, found = self.correlation.copy(), np.eye(p), {}
        for j in range(p):
            if floor and (variance := left[j, j] / (sums[j] @ sums[j])) <= floor:
                found[j] = sums[j] / np.linalg.norm(sums[j]), variance
            else:
                slopes = left[j + 1 :, j, None] / left[j, j]
                left[j + 1 :] -= slopes * left[j]
                sums[j + 1 :] -= slopes * sums[j]
        return found

    def axes(self) -> tuple[Floats, Floats]:
        """The eigenvalues and eigenvectors of Σ, with zero for any variance that is rounding."""
        variances, directions = eigen(self.cov)
        noise = max(ROUNDING, 4 * self.precision * np.sqrt(len(variances)))
        real = variances > noise * (self.cov.diagonal() @ directions**2)
        return np.where(real, variances, 0), directions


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
    return variances, directions[np.argsort(widest)]

"""The moments of a table: its count, mean and scatter matrix XcᵀXc, and the step from Σ to R."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from covguide._input.table import Table
from covguide._numerics.blocks import matmul
from covguide._numerics.spectrum import Spectrum
from covguide._numerics.stored import Stored
from covguide._numerics.units import Units, in_common_units, tamed
from covguide._types import Floats
from covguide.pairs import over_spreads


@dataclass(frozen=True)
class Scatter(Stored):
    """The count, the mean and XcᵀXc of some rows, in the units that the reader chose for them."""

    n: float  # the number of rows, or their total weight
    mean: Floats
    matrix: Floats
    units: Units

    @classmethod
    def of(cls, X: Floats, units: Units, w: Floats | None = None) -> Scatter:
        """Measure one block of rows, which is overwritten.

        > S = XcᵀXc, or with weights ∑ wᵢ (xᵢ − x̄)(xᵢ − x̄)ᵀ
        """
        n = len(X) if w is None else w.sum()
        mean = (np.ones(len(X)) if w is None else w) @ X / n
        Xc = np.subtract(X, mean, out=X)
        if w is not None:
            Xc *= np.sqrt(w)[:, None]
        return cls(n, mean, matmul(Xc.T, Xc), units)  # Xc.T @ Xc

    def __add__(self, other: Scatter) -> Scatter:
        """Merge two sets of rows.

        > S = Sₐ + Sᵦ + (nₐ nᵦ / n) ggᵀ, where g is the gap between their means
        """
        a, b = in_common_units(self, other)
        n, g = a.n + b.n, b.mean - a.mean
        mean = (a.n * a.mean + b.n * b.mean) / n
        return Scatter(n, mean, a.matrix + b.matrix + a.n * b.n / n * np.outer(g, g), a.units)

    def __getitem__(self, j: list[int]) -> Scatter:
        """The scatter of some columns, in the order given."""
        return Scatter(self.n, self.mean[j], self.matrix[np.ix_(j, j)], self.units[j])


def scatter(table: Table) -> Scatter:
    """The scatter of a whole table: the sum of its blocks' scatters."""
    total: Scatter = table.add_up(Scatter.of)
    return total


def standardised(cov: Floats, limit: float = 1) -> Floats:
    """The correlation matrix, in which a constant column is correlated with no other.

    > Rᵢⱼ = Σᵢⱼ / √(Σᵢᵢ Σⱼⱼ)
    """
    cov = tamed(cov)
    variances = np.where(cov.diagonal(), cov.diagonal(), 1)
    R: Floats = over_spreads(cov, variances[:, None], variances, limit=limit)
    np.fill_diagonal(R, 1)
    return R


def factored(cov: Floats, precision: float = 0) -> Spectrum:
    """Σ as its standard deviations and its correlations, even any that are impossibly large."""
    return Spectrum(cov, standardised(cov, limit=np.inf), precision)

"""The scatter matrix, from which every covariance and correlation is made."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.blocks import LONG, Sums, subtract, summed
from covguide.table import Floats, Mask, Table

SMALLEST = np.finfo(np.float64).smallest_normal
MOST_CANCELLED = 16  # a sum of squares may shrink by this factor when its mean is taken out
FEW = 7  # with no more columns than this, dot products beat a matrix product
MOST_PASSES = 4  # one is usual, and a weighted constant too long for a float takes three


@dataclass(frozen=True)
class Scatter:
    """The count, the means and the sums of products of deviations of a table.

    The mean is kept as `origin + offset`, which holds more digits than one float can.
    Column j of `matrix` is in units of 2 ** exponents[j], which is 1 for all but extreme data.
    """

    n: int
    origin: Floats
    offset: Floats
    matrix: Floats
    exponents: NDArray[np.intc]
    labels: list[str]
    weights: Floats | None = None

    def __add__(self, other: Scatter) -> Scatter:
        """The scatter of the rows of two unweighted tables together."""
        if not (self.n and other.n):
            return self if self.n else other
        exponents = exponents_for(np.maximum(self._magnitude(), other._magnitude()))
        origin = np.ldexp(self.origin, -exponents)
        a, b = (
            np.ldexp(part.origin, -exponents) - origin + np.ldexp(part.offset, -exponents)
            for part in (self, other)
        )
        n = self.n + other.n
        offset = (self.n * a + other.n * b) / n
        matrix = (b - a)[:, None] * (b - a)
        matrix *= self.n * other.n / n  # between the parts
        for part in self, other:
            matrix += magnified(part.matrix, part.exponents - exponents)  # and within them
        origin, offset = unscaled_mean(origin, offset, exponents)
        return Scatter(n, origin, offset, matrix, exponents, self.labels)

    def reordered(self, order: list[int]) -> Scatter:
        """The same, with the columns in another order."""
        return replace(
            self,
            origin=self.origin[order],
            offset=self.offset[order],
            matrix=self.matrix[np.ix_(order, order)],
            exponents=self.exponents[order],
            labels=[self.labels[j] for j in order],
        )

    def covariance(self, ddof: float, i: int = 0, j: int = 0) -> float:
        """The covariance of columns i and j."""
        scaled = self.matrix[i, j] / self._divisor(ddof)
        return float(in_units(scaled, self.exponents[i] + self.exponents[j], "The covariance"))

    def covariance_matrix(self, ddof: float) -> Floats:
        scaled = self.matrix / self._divisor(ddof)
        for j in self.exponents.nonzero()[0]:
            in_units(scaled[j, j], 2 * self.exponents[j], f"The variance of {self.labels[j]}")
        return magnified(scaled, self.exponents)

    def correlation_matrix(self) -> Floats:
        squares = self.matrix.diagonal()
        require_spread(squares, self.labels)
        r: Floats = squares[:, None] * squares
        np.divide(self.matrix, np.sqrt(r, out=r), out=r)
        return r.clip(-1, 1, out=r)

    def _divisor(self, ddof: float) -> float:
        divisor, rows = self.n - ddof, f"{self.n} rows"
        if (w := self.weights) is not None:
            # This is ∑w − ddof · ∑w² / ∑w, in a form that one huge weight cannot cancel.
            divisor = (2 * w[1:] @ w[:-1].cumsum() + (1 - ddof) * (w @ w)) / w.sum()
            rows = f"{w.sum() ** 2 / (w @ w):.4g} rows that the weights amount to"
        if not (ddof >= 0 and divisor > 0):
            raise ValueError(f"ddof must be at least 0 and less than the {rows}, not {ddof}.")
        return divisor

    def _magnitude(self) -> Floats:
        """Roughly how large each column's values are."""
        deviation = np.ldexp(np.sqrt(self.matrix.diagonal() / self.n), self.exponents)
        return np.maximum(np.abs(self.origin), deviation)


def scatter(table: Table, least_rows: int = 2) -> Scatter:
    """Measure a table, in other units if its squares would overflow or underflow."""
    table.require_rows(least_rows)
    exponents = np.zeros(table.p, dtype=np.intc)
    if not table.n:
        origin, offset = np.zeros((2, table.p))
        return Scatter(0, origin, offset, np.zeros((table.p, table.p)), exponents, table.labels)
    origin, offset, matrix = accumulate(table)
    if np.count_nonzero(safe := in_range(matrix.diagonal())) < table.p:  # a NaN is not safe
        scaled, exponents = rescaled(table, safe)
        if exponents.any():
            origin, offset, matrix = accumulate(scaled)
            origin, offset = unscaled_mean(origin, offset, exponents)
    return Scatter(table.n, origin, offset, matrix, exponents, table.labels, table.weights)


@np.errstate(all="ignore")
def accumulate(table: Table) -> tuple[Floats, Floats, Floats]:
    """Sum w (x − x̄)(x − x̄)ᵀ over the rows, a block at a time.

    With d = x − guess, that is ∑ w ddᵀ − (∑ w d)(∑ w d)ᵀ / ∑ w. The first guess at the mean is a
    value from the column, so a common offset costs no digits and a constant becomes exactly zero.
    A poor guess makes the two terms cancel. Then the sums are taken again, about the mean.
    """
    w, p = table.weights, table.p
    total, ones = table.n if w is None else w.sum(), np.ones((1, min(table.n, LONG)))

    def measure(d: Floats, weights: Floats | None = None) -> Sums:
        root = ones[:, : d.shape[-1]] if weights is None else np.sqrt(weights)
        if weights is not None:
            d *= root
        if p <= FEW and d.strides[-1] == d.itemsize:
            return [np.vecdot(d, root), np.vecdot(d[..., None, :], d[..., None, :, :])]
        return [(d @ root.mT)[..., 0], d @ d.mT]

    origin, offset = table.typical_row(), np.zeros(p)
    for _ in range(MOST_PASSES):
        sums, matrix = summed(measure, table, origin, offset, [] if w is None else [w[None]])
        excess = sums[:, None] * sums
        matrix -= np.divide(excess, total, out=excess)
        offset = offset + sums / total
        if not np.count_nonzero(excess.diagonal() > MOST_CANCELLED * matrix.diagonal()):
            break
    return origin, offset, matrix


def in_range(squares: Floats) -> Mask:
    """Which sums of squares are safely clear of overflow and underflow."""
    return (squares > 1e-150) & (squares < 1e150)


def exponents_for(largest: Floats) -> NDArray[np.intc]:
    """The power of two that brings each huge or tiny size near 1, and 0 for any other."""
    exponents: NDArray[np.intc] = np.frexp(largest)[1]
    exponents[np.abs(exponents) < 150] = 0
    return exponents


def magnified(matrix: Floats, exponents: NDArray[np.intc]) -> Floats:
    """The products that the columns would have if each were multiplied by a power of two."""
    if not np.count_nonzero(exponents):
        return matrix
    products: Floats = np.ldexp(matrix, np.add.outer(exponents, exponents))
    return products + 0.0  # adding zero turns −0.0 into 0.0


def unscaled_mean(
    origin: Floats, offset: Floats, exponents: NDArray[np.intc]
) -> tuple[Floats, Floats]:
    """Put a mean back in the data's units, as the nearest float and what that leaves over."""
    mean = origin + offset
    return np.ldexp(mean, exponents), np.ldexp(offset - (mean - origin), exponents)


def rescaled(table: Table, safe: Mask | None = None) -> tuple[Table, NDArray[np.intc]]:
    """Divide each huge or tiny column by a power of two, which changes none of its digits.

    Columns that are known to be `safe` are not searched.
    """
    columns, largest = table.columns, np.ones(table.p)
    for j in range(table.p) if safe is None else np.flatnonzero(~safe).tolist():
        column = np.ascontiguousarray(columns[j])
        largest[j] = max(float(column.max()), -float(column.min()))
    if not np.isfinite(largest).all():
        table.require_finite()
    exponents = exponents_for(largest)
    parts = [np.ldexp(x, -e) if e else x for x, e in zip(columns, exponents, strict=True)]
    return replace(table, parts=[part[None] for part in parts]), exponents


def in_units(scaled: float, exponent: int, what: str) -> float:
    """Multiply by 2 ** exponent, unless a float cannot hold the answer."""
    if not exponent or not scaled:
        return scaled + 0.0
    with np.errstate(all="ignore"):
        value = float(np.ldexp(scaled, exponent))
    if not SMALLEST <= abs(value) < np.inf:
        size = "large" if exponent > 0 else "small"
        raise ValueError(f"{what} is too {size} for a float. Change the units of the data.")
    return value


@np.errstate(all="raise", under="ignore")
def centred(table: Table) -> Floats:
    """The deviations from the means, columns × rows."""
    table.require_rows(1)
    values = np.empty((table.p, table.n))
    with suppress(FloatingPointError):
        means = [centre(x, out) for x, out in zip(table.columns, values, strict=True)]
        if all(map(math.isfinite, means)):
            return values
    table.require_finite()
    raise ValueError("The deviations are too large for a float. Change the units of the data.")


def centre(x: NDArray[Any], out: Floats) -> float:
    """Write x − x̄. If the values look large beside their spread, take the first off them first."""
    some = x[:: len(x) // 16 + 1].astype(float).tolist()
    if not abs(some[0]) < min(MOST_CANCELLED * (max(some) - min(some)), 1e150):
        subtract(x, np.array(some[:1]), out=out)
        x = out
    mean = np.add.reduce(x, dtype=np.result_type(x, out)) / len(x)
    np.subtract(x, mean, out=out)
    return float(mean)


def require_spread(spreads: Floats, labels: list[str]) -> None:
    if np.count_nonzero(spreads) < len(spreads):
        raise ValueError(
            f"{labels[spreads.argmin()]} is constant, so its correlation is undefined. "
            "Use a column that varies."
        )

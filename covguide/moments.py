"""The scatter matrix, from which every covariance and correlation is made."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from covguide.table import Floats, Table

SMALLEST = np.finfo(np.float64).smallest_normal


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

    def covariance(self, ddof: float, i: int = 0, j: int = 0) -> float:
        """The covariance of columns i and j."""
        scaled = self.matrix[i, j] / self._divisor(ddof)
        return float(in_units(scaled, self.exponents[i] + self.exponents[j], "The covariance"))

    def covariance_matrix(self, ddof: float) -> Floats:
        scaled = self.matrix / self._divisor(ddof)
        for j in np.flatnonzero(self.exponents):
            in_units(scaled[j, j], 2 * self.exponents[j], f"The variance of {self.labels[j]}")
        exponents = np.add.outer(self.exponents, self.exponents)
        cov: Floats = np.ldexp(scaled, exponents) + 0.0  # adding zero turns −0.0 into 0.0
        return cov

    def correlation_matrix(self) -> Floats:
        squares = self.matrix.diagonal()
        require_spread(squares, self.labels)
        r: Floats = np.clip(self.matrix / np.sqrt(squares * squares[:, None]), -1, 1) + 0.0
        return r

    def _divisor(self, ddof: float) -> float:
        if not 0 <= ddof < self.n:
            raise ValueError(
                f"ddof must be at least 0 and less than the {self.n} rows, not {ddof}."
            )
        return self.n - ddof


def scatter(table: Table) -> Scatter:
    """Measure a table, in other units if its squares would overflow or underflow."""
    table.require_rows(2)
    exponents = np.zeros(table.p, dtype=np.intc)
    origin, offset, matrix = accumulate(table)
    squares = matrix.diagonal()
    if not (squares.min() > 1e-150 and squares.max() < 1e150):  # a NaN comes this way too
        scaled, exponents = rescaled(table)
        if exponents.any():
            origin, offset, matrix = accumulate(scaled)
            with np.errstate(over="ignore"):
                origin, offset = np.ldexp(origin, exponents), np.ldexp(offset, exponents)
    return Scatter(table.n, origin, offset, matrix, exponents, table.labels)


@np.errstate(all="ignore")
def accumulate(table: Table) -> tuple[Floats, Floats, Floats]:
    """Sum (x − x̄)(x − x̄)ᵀ over the rows: the scatter within blocks plus that between them.

    The first row is subtracted before anything else, so a large common offset costs no digits
    and a constant column becomes exactly zero.
    """
    origin = table.first_row()
    matrix = np.zeros((table.p, table.p))
    sizes, means = [], []
    for _, block in table.blocks(origin):
        sizes.append(block.shape[1])
        means.append(block.sum(axis=1) / sizes[-1])
        block -= means[-1][:, None]
        matrix += block @ block.T
    offset = means[0]
    if len(means) > 1:
        offset = np.dot(sizes, means) / table.n
        between = (means - offset).T * np.sqrt(sizes)
        matrix += between @ between.T
    return origin, offset, matrix


def rescaled(table: Table) -> tuple[Table, NDArray[np.intc]]:
    """Divide each huge or tiny column by a power of two, which changes none of its digits."""
    table.require_finite()
    columns = table.columns
    largest = [max(float(column.max()), -float(column.min())) for column in columns]
    exponents = np.frexp(largest)[1]
    exponents[np.abs(exponents) < 150] = 0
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


@np.errstate(all="ignore")
def centred(table: Table) -> Floats:
    """The deviations from the means, columns × rows."""
    table.require_rows(1)
    values = np.empty((table.p, table.n))
    for rows, block in table.blocks(table.first_row()):
        values[:, rows] = block
    values -= values.mean(axis=1, keepdims=True)
    if not np.isfinite(values).all():
        table.require_finite()
        raise ValueError("The deviations are too large for a float. Change the units of the data.")
    return values


def require_spread(spreads: Floats, labels: list[str]) -> None:
    if not spreads.all():
        raise ValueError(
            f"{labels[spreads.argmin()]} is constant, so its correlation is undefined. "
            "Use a column that varies."
        )

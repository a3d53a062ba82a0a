"""Measuring each column from a value of its own, in steps that are safe to square.

A timestamp near 10¹⁸ would spend all of a float's digits on its offset, and the square of 10²⁰⁰
overflows. Taking off an origin and dividing by a power of two cures both. A correlation is the
same in any such units, and other results are converted back here.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covguide._text.words import likewise
from covguide._types import Array, Floats, Mask

SMALLEST = np.finfo(float).smallest_normal
EXTREME = 2.0**149  # a value beyond this, or under its inverse, may not be safe to square twice
NARROW = 16  # NumPy is fast along memory, so a table with rows this short is stored by column


@dataclass(frozen=True)
class Units:
    """For each column, x = (origin + remainder + value) · 2 ** exponent.

    The remainder holds the digits of the origin that one float cannot. The exponent is 0 for all
    but extreme data.
    """

    origin: Floats
    remainder: Floats
    exponents: Array

    @classmethod
    def at(cls, parts: list[Array], i: int = 0) -> Units:
        """Unscaled units with their origin at row i of a table, so that a constant becomes zero."""
        row = [part[i : i + 1] for part in parts]
        origin = np.concatenate(row, axis=1, dtype=np.float64)[0]
        rounded = cls(origin, np.zeros_like(origin), np.zeros(len(origin), dtype=np.intc))
        return replace(rounded, remainder=rounded.measure(row)[0])

    def __getitem__(self, columns: list[int]) -> Units:
        return Units(self.origin[columns], self.remainder[columns], self.exponents[columns])

    @np.errstate(all="ignore")
    def measure(self, parts: list[Array]) -> Floats:
        """Set the parts of a table side by side, as one new array in these units."""
        n, p, stop, scaled = len(parts[0]), len(self.origin), 0, self.exponents.any()
        by_row = parts[0].shape[1] > NARROW and parts[0].flags.c_contiguous
        values = np.empty((n, p), order="C" if by_row else "F")
        for part in parts:
            columns = slice(stop, stop := stop + part.shape[1])
            origin, out = self.origin[columns], values[:, columns]
            if part.dtype.kind in "iu" and part.itemsize == 8 and np.abs(origin).max() >= 2**52:
                low = np.fmod(part, 2**11)  # the other 53 bits of a long integer fit a float
                np.add((part - low) - origin, low, out=out)
            else:
                part = np.ldexp(part, -self.exponents[columns]) if scaled else part
                np.subtract(part.T, origin[:, None], out=out.T)
        if self.remainder.any():
            values -= self.remainder
        return values

    @np.errstate(all="ignore")
    def rescaled(self, exponents: Array) -> Units:
        """The same origin, with other steps."""
        origin, remainder = np.ldexp([self.origin, self.remainder], self.exponents - exponents)
        return Units(origin, remainder, exponents)

    @np.errstate(all="ignore")
    def moved_to(self, point: Floats) -> Units:
        """Unscaled units with their origin at a point, such as a mean, that is given in these."""
        offset = self.remainder + point
        origin = self.origin + offset
        moved = Units(origin, offset - (origin - self.origin), self.exponents)
        return moved.rescaled(0 * self.exponents)

    @np.errstate(all="ignore")
    def deviations(self, values: Any) -> Any:
        """Deviations of the first column, in the data's units."""
        if self.exponents[0] and np.isinf(values := np.ldexp(values, self.exponents[0])).any():
            raise beyond_floats("A deviation", np.inf, [])
        return values

    def covariance(self, value: float) -> float:
        """The covariance of two columns, in the data's units."""
        return magnified(value, self.exponents[0] + self.exponents[1], "The covariance")

    def slope(self, value: float) -> float:
        """The slope of the second column on the first, in the data's units."""
        return magnified(value, self.exponents[1] - self.exponents[0], "The slope")

    def covariance_matrix(self, matrix: Floats, labels: list[str]) -> Floats:
        """A covariance matrix, in the data's units."""
        cov = stretched(matrix, self.exponents)
        variances = cov.diagonal()
        lost = (matrix.diagonal() > 0) & ~((variances >= SMALLEST) & (variances < np.inf))
        if spoiled := [labels[j] for j in np.flatnonzero(lost)]:
            raise beyond_floats(f"The variance of {spoiled[0]}", variances[lost][0], spoiled)
        return cov


def in_range(squares: Floats) -> Mask:
    """Which sums of squares are safely clear of overflow and underflow. A NaN is not."""
    return (squares > 1e-150) & (squares < 1e150)


def exponents_for(sizes: Floats) -> Array:
    """The power of two that brings each extreme size near 1, and 0 for any other."""
    return np.where((sizes > 1 / EXTREME) & (sizes < EXTREME), 0, np.frexp(sizes)[1])


@np.errstate(all="ignore")
def magnified(value: float, exponent: int, what: str) -> float:
    """Multiply by 2 ** exponent, unless a float cannot hold the answer."""
    result = float(np.ldexp(value, exponent)) + 0.0  # adding zero turns −0.0 into 0.0
    if exponent and value and not SMALLEST <= abs(result) < np.inf:
        raise beyond_floats(what, abs(result), [])
    return result


def beyond_floats(what: str, size: float, labels: list[str]) -> ValueError:
    return ValueError(
        f"{what} is too {'large' if size > 1 else 'small'} for a float. "
        f"Change the units of the data.{likewise(labels)}"
    )


@np.errstate(all="ignore")
def stretched(products: Floats, exponents: Array) -> Floats:
    """The products that the columns would have if each were multiplied by a power of two."""
    if not exponents.any():
        return products
    return np.asarray(np.ldexp(products, np.add.outer(exponents, exponents)) + 0.0)


def tamed(cov: Floats) -> Floats:
    """A covariance matrix in units in which its variances are safe to multiply."""
    return stretched(cov, -exponents_for(np.sqrt(cov.diagonal())))


def near_one(values: Floats) -> Floats:
    """Values whose ratios alone matter, scaled so that the largest is near 1."""
    return np.asarray(np.ldexp(values, -np.frexp(np.abs(values).max(initial=0))[1]))


@np.errstate(all="ignore")
def in_common_units(a: Any, b: Any) -> list[Any]:
    """Two `Scatter`s, converted to the first one's origin and to steps that suit them both."""
    if a.units is b.units:
        return [a, b]
    sizes = [
        np.ldexp([np.sqrt(s.matrix.diagonal() / s.n), np.abs(s.units.origin)], s.units.exponents)
        for s in (a, b)
    ]
    units = a.units.rescaled(exponents_for(np.max(sizes, axis=(0, 1))))

    def converted(s: Any) -> Any:
        own, change = s.units.rescaled(units.exponents), s.units.exponents - units.exponents
        gap = (own.origin - units.origin) + (own.remainder - units.remainder)
        mean, matrix = gap + np.ldexp(s.mean, change), stretched(s.matrix, change)
        return replace(s, mean=mean, matrix=matrix, units=units)

    return [converted(a), converted(b)]

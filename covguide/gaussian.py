"""The multivariate Gaussian, and the Mahalanobis distance that shapes it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from covguide.blocks import Sums, summed
from covguide.display import Result, call, listed
from covguide.frames import keys_of
from covguide.inputs import Missing, as_points, as_table, as_vector, require_share
from covguide.matrices import principal_axes
from covguide.reading import Column, Data
from covguide.spectrum import ROUNDING, Spectrum, as_covariance, labels_for
from covguide.table import Floats, Names, Table


@dataclass(frozen=True, repr=False, eq=False)
class Ellipse(Result):
    """What `Gaussian.ellipse` returns.

    ```pycon
    >>> import covguide as cg
    >>> shape = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]]).ellipse()
    >>> round(shape.angle, 1)
    35.8
    ```

    Attributes:
        center: The mean.
        semi_axes: Half the length and half the width.
        angle: The degrees from the first coordinate axis to the long axis, anticlockwise,
            in (−90, 90].
    """

    center: Floats
    semi_axes: Floats
    angle: float


class Gaussian:
    """The Gaussian distribution with mean μ and covariance Σ: `Gaussian(mean, cov)`.

    > x ~ N(μ, Σ)

    μ places the hill, and Σ stretches and tilts it. Σ must be symmetric and positive
    semi-definite. If it is singular you can still draw samples, but a density or a distance
    raises `SingularCovarianceError`.

    Methods that take `x` take one point, or a table with a point in each row, and give one
    result or an array with one per row. With a single column, a flat list is a list of points.
    If both the Gaussian and `x` have column names, they are matched by name. With
    `missing="drop"` an incomplete row gives NaN.

    ```pycon
    >>> import covguide as cg
    >>> cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
    Gaussian(mean=[3.0, 4.0], cov=[[2.5, 1.5], [1.5, 1.5]])
    ```
    """

    def __init__(self, mean: Column, cov: Data) -> None:
        matrix, names, spectrum = as_covariance(cov)
        names = names or keys_of(mean)
        origin = as_vector(mean, "mean", len(matrix), names)
        spectrum.labels = labels_for(names, len(matrix))
        self._set(origin, np.zeros_like(origin), matrix, names, spectrum)

    @classmethod
    def _from_parts(
        cls, origin: Floats, offset: Floats, cov: Floats, names: Names | None
    ) -> Gaussian:
        """Build on parameters that the package made itself, with the mean as origin + offset."""
        gaussian = cls.__new__(cls)
        gaussian._set(origin, offset, cov, names, Spectrum(cov, labels_for(names, len(cov))))
        return gaussian

    def _set(
        self, origin: Floats, offset: Floats, cov: Floats, names: Names | None, spectrum: Spectrum
    ) -> None:
        self._mean = origin + offset
        self._remainder = offset - (self._mean - origin)  # what rounding the mean lost
        self._cov, self._names, self._spectrum = cov, names, spectrum
        self._mean.flags.writeable = self._cov.flags.writeable = False

    @property
    def mean(self) -> Floats:
        """μ, as a read-only array."""
        return self._mean

    @property
    def cov(self) -> Floats:
        """Σ, as a read-only array."""
        return self._cov

    @property
    def columns(self) -> Names | None:
        """The column names, if the parameters or the fitted table had any."""
        return self._names

    def __repr__(self) -> str:
        named = {"columns": self.columns} if self.columns else {}
        return call("Gaussian", {"mean": self.mean, "cov": self.cov, **named})

    def whiten(self, x: Data, *, missing: Missing = "raise") -> Floats:
        """Move points to coordinates in which this Gaussian has mean 0 and covariance I.

        > w = R^(−1/2) z, where z holds the z-scores and R is the correlation matrix

        Of all whitenings this one stays closest to the z-scores, so each coordinate still
        belongs to its column, whatever the units or the order of the columns. The Mahalanobis
        distance between two points is the Euclidean distance between their whitened forms.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> g.whiten([1, 2]).round(3)
        array([-0.7  , -1.475])
        ```
        """
        whitened: Floats = self._per_point(x, missing, self._whitened)
        return whitened

    def mahalanobis(self, x: Data, *, missing: Missing = "raise") -> Any:
        """The distance from the mean in standard deviations, allowing for the correlations.

        > d = √((x − μ)ᵀ Σ⁻¹ (x − μ))

        This is d, never d². It is the length of the whitened point, and has no units.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> round(g.mahalanobis([1, 2]), 3)
        1.633
        ```
        """
        return self._per_point(x, missing, lambda rows: self._squared_distances(rows, np.sqrt))

    def logpdf(self, x: Data, *, missing: Missing = "raise") -> Any:
        """The natural logarithm of the density.

        > log f(x) = −(d² + p log 2π + log det Σ) / 2

        It stays accurate far from the mean, where the density itself rounds to zero.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> round(g.logpdf([1, 2]), 3)
        -3.374
        ```
        """
        self._spectrum.require_invertible()
        constant = len(self.mean) * math.log(2 * math.pi) + self._spectrum.log_determinant
        return self._per_point(
            x, missing, lambda rows: self._squared_distances(rows, lambda d2: (d2 + constant) / -2)
        )

    def pdf(self, x: Data, *, missing: Missing = "raise") -> Any:
        """The density: the height of the hill.

        > f(x) = exp(−d²/2) / √((2π)ᵖ det Σ)

        It is probability per unit of volume, so it depends on the units and may exceed 1.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> round(g.pdf([3, 4]), 3)
        0.13
        ```
        """
        density = np.exp(self.logpdf(x, missing=missing))
        return density if density.ndim else float(density)

    def sample(self, n: int, *, rng: np.random.Generator | int | None = None) -> Floats:
        """Draw n points, one in each row.

        > x = μ + S R^(1/2) w, where w is standard normal and S holds the standard deviations

        This is `whiten` run backwards. `rng` is a seed or a NumPy generator.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> cg.covariance_matrix(g.sample(100_000, rng=0)).round(1)
        array([[2.5, 1.5],
               [1.5, 1.5]])
        ```
        """
        if not isinstance(n, int | np.integer) or n < 0:
            raise ValueError(f"n must be a whole number of points, not {n!r}.")
        w = np.random.default_rng(rng).standard_normal((n, len(self.mean)))
        points = w @ (self._spectrum.root * self._spectrum.deviation)
        points += self.mean
        return points

    def marginal(self, keep: Hashable | Iterable[Hashable]) -> Gaussian:
        """The Gaussian of some columns, with the others ignored.

        > xₐ ~ N(μₐ, Σₐₐ)

        `keep` is a name or position, or a list of them in the order you want.

        ```pycon
        >>> import covguide as cg
        >>> cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]]).marginal([1])
        Gaussian(mean=[4.0], cov=[[1.5]])
        ```
        """
        keys = [keep] if isinstance(keep, str) or not isinstance(keep, Iterable) else keep
        a = self._positions(keys)
        return self._part(a, np.zeros(len(a)), self.cov[np.ix_(a, a)])

    def conditional(self, given: Mapping[Any, float]) -> Gaussian:
        """The Gaussian of the other columns, once some are known.

        > mean = μₐ + Σₐᵦ Σᵦᵦ⁻¹ (xᵦ − μᵦ), and covariance = Σₐₐ − Σₐᵦ Σᵦᵦ⁻¹ Σᵦₐ

        `given` maps names or positions to values. The result is a slice through the hill: its
        mean follows the regression line, and its spread does not depend on the values given.

        ```pycon
        >>> import covguide as cg
        >>> cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]]).conditional({0: 5})
        Gaussian(mean=[5.2], cov=[[0.6]])
        ```
        """
        if not isinstance(given, Mapping):
            raise TypeError("given must be a dict from column to value, such as {0: 1.5}.")
        if not given:
            return self
        b = self._positions(given)
        a = sorted(set(range(len(self.mean))).difference(b))
        if not a:
            raise ValueError("Every column is given, so none is left. Leave at least one out.")
        values, spectrum = list(given.values()), self._spectrum
        as_vector(values, "given", len(b), None)
        known = self.marginal(given)
        known._spectrum.labels = [spectrum.labels[j] for j in b]
        known._spectrum.require_invertible()
        point, scale = as_table([values], "raise"), known._spectrum.deviation[:, None]
        z = known._fill(np.empty((1, len(b))), point, lambda d, out: np.divide(d, scale, out=out))
        # Regress the z-scores of a on those of b.
        slopes = np.linalg.solve(known._spectrum.correlation, spectrum.correlation[b][:, a]).T
        with np.errstate(all="ignore"):
            shift = spectrum.deviation[a] * (slopes @ z[0])
            if not np.isfinite(self.mean[a] + shift).all():
                raise ValueError("given is too far from the mean for a float. Check its units.")
        # The covariance of the residuals, as a product that rounding cannot make indefinite.
        residuals = spectrum.root[a] - slopes @ spectrum.root[b]
        residuals[squared_lengths(residuals.T) < ROUNDING] = 0
        residuals *= spectrum.deviation[a, None]
        return self._part(a, shift, residuals @ residuals.T)

    def ellipse(self, *, coverage: float = 0.95) -> Ellipse:
        """The contour that holds a given share of a two-column Gaussian.

        > semi-axes = d √λ, where d² = −2 log(1 − coverage) and λ are the eigenvalues of Σ

        The share is of this Gaussian as given. One fitted to a few rows holds less of new data.

        ```pycon
        >>> import covguide as cg
        >>> cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]]).ellipse()
        Ellipse(center=[3.0, 4.0], semi_axes=[4.632, 1.584], angle=35.78)
        ```
        """
        if len(self.mean) != 2:
            raise ValueError(
                f"An ellipse needs 2 columns, but this Gaussian has {len(self.mean)}."
                + " Take a marginal first." * (len(self.mean) > 2)
            )
        require_share("coverage", coverage)
        d = math.sqrt(-2 * math.log1p(-coverage))
        (xx, xy), (_, yy) = self.cov
        angle = math.degrees(math.atan2(xy, (xx - yy) / 2)) / 2
        semi_axes = d * np.sqrt(principal_axes(self.cov).variances)
        return Ellipse(self.mean, semi_axes, 90.0 if angle == -90 else angle + 0.0)

    def _per_point(self, x: Data, missing: Missing, measure: Callable[[Table], Floats]) -> Any:
        """Measure one point, or each of the caller's rows."""
        self._spectrum.require_invertible()
        table, single = as_points(x, len(self.mean), self.columns, missing)
        result = table.aligned(measure(table))
        if single:
            return result[0] if result.ndim == 2 else float(result[0])
        return result

    @cached_property
    def _offset(self) -> Floats:
        """What rounding the mean lost, for the columns in which that matters."""
        return self._remainder * (np.abs(self._remainder) > ROUNDING * self._spectrum.deviation)

    def _fill(self, result: Floats, table: Table, write: Callable[[Floats, Floats], Any]) -> Floats:
        """Have `write` turn each block of x − μ into its part of a result with the same rows."""

        def check(deviations: Floats, out: Floats) -> Sums:
            write(deviations, out)
            if not np.isfinite(out).all():
                spoiled.append(out)
            return []

        spoiled: list[Floats] = []
        summed(check, table, self._mean, self._offset, [result.T])
        if spoiled:
            table.require_finite()
            row = table.first_marked(~np.isfinite(np.abs(result).max(axis=1)))
            raise ValueError(f"Row {row} is too far from the mean for a float. Check its units.")
        return result

    def _whitened(self, table: Table) -> Floats:
        whitening, w = self._spectrum.whitening, np.empty((table.n, table.p))
        return self._fill(w, table, lambda d, out: np.matmul(whitening, d, out=out))

    def _squared_distances(
        self, table: Table, then: Callable[[Floats], Floats] = np.asarray
    ) -> Floats:
        """d² for each row, or a function of it."""
        whitening = self._spectrum.whitening

        def write(deviations: Floats, out: Floats) -> None:
            out[..., 0, :] = then(squared_lengths(whitening @ deviations))

        return self._fill(np.empty((table.n, 1)), table, write)[:, 0]

    def _positions(self, keys: Iterable[Hashable]) -> list[int]:
        names, p = self.columns or (), len(self.mean)
        numbered = any(isinstance(name, int | np.integer) for name in names)
        place: dict[Hashable, int] = {} if numbered else {j: j for j in range(p)}
        place |= {name: j for j, name in enumerate(names)}
        positions = []
        for key in keys:
            if key not in place or isinstance(key, bool | np.bool_):
                choices = listed([repr(name) for name in names or range(p)], "or")
                raise ValueError(f"There is no column {key!r}. Choose from {choices}.")
            positions.append(place[key])
        if not positions or len(set(positions)) < len(positions):
            raise ValueError("Name at least one column, and none of them twice.")
        return positions

    def _part(self, a: list[int], shift: Floats, cov: Floats) -> Gaussian:
        names = self.columns and tuple(self.columns[j] for j in a)
        return self._from_parts(self.mean[a], self._remainder[a] + shift, cov, names)


def squared_lengths(vectors: Floats) -> Floats:
    """The squared length of each column."""
    lengths: Floats = np.einsum("...ij,...ij->...j", vectors, vectors)
    return lengths

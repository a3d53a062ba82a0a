"""The multivariate Gaussian, and the Mahalanobis distance that shapes it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from covguide._input import parameters, read
from covguide._numerics.spectrum import ROUNDING, Spectrum
from covguide._numerics.units import Units
from covguide._text.reprs import Result, call
from covguide._text.words import labels_for, listed
from covguide._types import Column, Data, Floats, Missing, Names
from covguide.matrices import semi_definite
from covguide.moments import factored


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
        angle: The degrees from the first coordinate axis to the long axis, anticlockwise. It is
            at most a right angle either way, and positive if the axis is upright.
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
        spectrum, names = semi_definite(cov)
        mean, names = parameters.vector(mean, "mean", len(spectrum.cov), names)
        self._hold(Units.at([mean[None]]), spectrum, names)

    def _hold(self, centre: Units, spectrum: Spectrum, names: Names | None) -> None:
        self._centre, self._spectrum, self._names = centre, spectrum, names

    @property
    def mean(self) -> Floats:
        """μ, as a read-only array."""
        return read_only(self._centre.origin)

    @property
    def cov(self) -> Floats:
        """Σ, as a read-only array."""
        return read_only(self._spectrum.cov)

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
        W = self._whitening()  # divides by the standard deviations, then multiplies by R^(−1/2)
        w: Floats = self._per_point(x, missing, lambda deviations: deviations @ W, len(W))
        return w

    def mahalanobis(self, x: Data, *, missing: Missing = "raise") -> Any:
        """The distance from the mean in standard deviations, allowing for the correlations.

        > d = √((x − μ)ᵀ Σ⁻¹ (x − μ)) = ‖(x − μ)ᵀ W‖, where W whitens

        This is d, never d². It is the length of the whitened point, and has no units.

        ```pycon
        >>> import covguide as cg
        >>> g = cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]])
        >>> round(g.mahalanobis([1, 2]), 3)
        1.633
        ```
        """
        W = self._whitening()  # WWᵀ = Σ⁻¹

        def distance(deviations: Floats) -> Floats:
            return np.sqrt(squared_lengths(deviations @ W))

        return self._per_point(x, missing, distance)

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
        W = self._whitening()  # WWᵀ = Σ⁻¹
        p, log_det = len(W), self._spectrum.log_determinant

        def log_density(deviations: Floats) -> Floats:
            d2 = squared_lengths(deviations @ W)
            return -(d2 + (p * math.log(2 * math.pi) + log_det)) / 2

        return self._per_point(x, missing, log_density)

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
        density = np.exp(self.logpdf(x, missing=missing))  # the formula is there, as logarithms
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
        if isinstance(n, bool) or not isinstance(n, int | np.integer) or n < 0:
            raise ValueError(f"n must be a whole number of points, not {n!r}.")
        w = np.random.default_rng(rng).standard_normal((n, len(self.mean)))
        return self.mean + w @ (self._spectrum.root * self._spectrum.spread)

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
        a = parameters.positions(keep, self.columns, len(self.mean))
        return self._part(a, self._centre[a], self.cov[np.ix_(a, a)])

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
        b, x_b = parameters.known(given, self.columns, len(self.mean))
        if x_b is None:
            return self
        a = [j for j in range(len(self.mean)) if j not in b]
        if flaw := factored(self.cov[np.ix_(b, b)], self._spectrum.precision).flaw(x_b.labels):
            raise flaw.error(f"Do not give {listed(flaw.spare)}")
        # Work in z-scores, whose covariance is R, and multiply by the spreads s at the end.
        R, s = self._spectrum.correlation, self._spectrum.spread
        R_bb, R_ba = R[np.ix_(b, b)], R[np.ix_(b, a)]
        slopes = np.linalg.solve(R_bb, R_ba).T  # Rₐᵦ Rᵦᵦ⁻¹
        with np.errstate(all="ignore"):
            z_b = self._centre[b].measure(x_b.parts)[0] / s[b]
            mean = self._centre[a].moved_to(s[a] * (slopes @ z_b))
        if not np.isfinite(mean.origin).all():
            raise ValueError("given is too far from the mean for a float. Check its units.")
        # With z = R^(1/2) w, the residual zₐ − slopes · zᵦ is Ew. Its covariance EEᵀ equals
        # Rₐₐ − Rₐᵦ Rᵦᵦ⁻¹ Rᵦₐ, but rounding cannot make a product indefinite.
        E = self._spectrum.root[a] - slopes @ self._spectrum.root[b]
        E[squared_lengths(E) < ROUNDING] = 0
        E *= s[a, None]
        return self._part(a, mean, E @ E.T)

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
        parameters.share("coverage", coverage)
        d = math.sqrt(-2 * math.log1p(-coverage))
        (xx, xy), (_, yy) = self.cov
        angle = math.degrees(math.atan2(xy, (xx - yy) / 2)) / 2
        semi_axes = d * np.sqrt(np.sort(self._spectrum.axes()[0])[::-1])
        return Ellipse(self.mean, semi_axes, 90.0 if angle == -90 else angle + 0.0)

    def _whitening(self) -> Floats:
        """W = S⁻¹ R^(−1/2), which whitens a row of deviations."""
        if flaw := self._spectrum.flaw(labels_for(self.columns, len(self.mean))):
            some_left = len(flaw.spare) < len(self.mean)
            remedy = f"Take the marginal without {listed(flaw.spare)}"
            raise flaw.error(remedy if some_left else "Give it a variance")
        return self._spectrum.inverse_root / self._spectrum.spread[:, None]

    def _per_point(
        self, x: Data, missing: Missing, formula: Callable[[Floats], Floats], *shape: int
    ) -> Any:
        """Apply a formula to x − μ, for one point or for each of the caller's rows."""
        table = read.points(x, len(self.mean), self.columns, missing)
        result = table.aligned(table.per_row(formula, self._centre, *shape))
        if table.single:
            return result[0] if shape else float(result[0])
        return result

    def _part(self, a: list[int], centre: Units, cov: Floats) -> Gaussian:
        names = self.columns and tuple(self.columns[j] for j in a)
        return assembled(centre, factored(cov, self._spectrum.precision), names)


def assembled(centre: Units, spectrum: Spectrum, names: Names | None) -> Gaussian:
    """The Gaussian of parameters that the package has worked out itself, which need no checks."""
    gaussian = Gaussian.__new__(Gaussian)
    gaussian._hold(centre, spectrum, names)
    return gaussian


def centre_of(gaussian: Gaussian) -> Units:
    """μ, with the digits that `mean` rounds away."""
    return gaussian._centre


def read_only(array: Floats) -> Floats:
    return np.broadcast_to(array, array.shape)


def squared_lengths(vectors: Floats) -> Floats:
    """The squared length of each row."""
    return np.asarray(np.einsum("...j,...j->...", vectors, vectors))

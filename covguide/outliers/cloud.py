"""A cloud with room for long tails, the multivariate t, and the rows that belong to it."""

import math
from typing import Any, NamedTuple

import numpy as np

from covguide._numerics.gaps import completed
from covguide._numerics.spectrum import SINGULAR
from covguide._types import Floats, Mask
from covguide.gaussian import squared_lengths
from covguide.inference import Law
from covguide.moments import factored
from covguide.robust import clearest_split, consistency

TAILS = np.array([3, 4, 5, 6.5, 9, 13, 20, 35, 70, 200, 2000])  # the choices of ν
CORE = 0.75  # the share of the rows that a fit starts from
RETURNING = 0.001  # a row with a p-value above this comes back into the fit
APART = 0.1  # two groups stand apart if they hold under this share of the variance across them
STEPS, MOST_ROUNDS = 4, 30


class Cloud(NamedTuple):
    """Its density falls as (1 + d²/ν)^(−(ν + p)/2), where d is measured with `shape` as Σ.

    The smaller ν is, the longer the tails. With ν infinite it is a Gaussian.
    """

    mean: Floats
    shape: Floats
    nu: float
    n: int  # the rows in the fit

    def deviations(self, Y: Floats) -> Floats:
        """Y − μ, with each gap filled by what the rest of its row predicts."""
        return completed(Y - self.mean, self.shape)[0]

    def squared_distances(self, Y: Floats) -> Floats:
        """d² for each row, on the cells that it has."""
        return squared_lengths(self.deviations(Y) @ np.linalg.inv(np.linalg.cholesky(self.shape)).T)

    def law(self, cells: Any) -> Law:
        return Law(self.n, np.maximum(cells, 1), self.nu)

    def as_if_left_out(self, d2: Floats, p: Floats) -> Floats:
        """The d² that rows of the fit would each have had from the fit to the others."""
        n, w = self.n, (self.nu + p) / (self.nu + d2)
        away = n / np.maximum(n - w, 1)  # the mean moves off
        rest = np.maximum(1 - away * w * d2 / (n - 1), SINGULAR)  # the spread towards it shrinks
        return np.asarray(away**2 * d2 / rest * (n - 2) / (n - 1))

    def by_column(self, y: Floats) -> tuple[Floats, Floats, Floats]:
        """For the cells that a row has: w, z and the expected values, as in `Outliers.explain`."""
        there = ~np.isnan(y)
        spectrum = factored(self.shape[np.ix_(there, there)])
        root, s = spectrum.inverse_root, spectrum.spread
        w = root @ ((y - self.mean)[there] / s)
        # In z-scores Σ⁻¹(x − μ) is R^(−1/2) w, and the diagonal of Σ⁻¹ is that of R⁻¹.
        pull, precision = root @ w, squared_lengths(root)
        return w, pull / np.sqrt(precision), y[there] - s * pull / precision


def cells_in(Y: Floats) -> Any:
    return np.count_nonzero(~np.isnan(Y), axis=1)


def fitted(Y: Floats, floor: Floats, cloud: Cloud | None = None) -> Cloud:
    """The cloud of some rows, by EM, from a guess at it if there is one.

    Weigh each row by (ν + p)/(ν + d²), take the mean and covariance, and repeat. So a far row
    counts for less. `floor` is the least variance that each column's rounding allows.
    """
    n, p = len(Y), cells_in(Y)
    if cloud is None:
        mean = np.nansum(Y, axis=0) / cells_in(Y.T).clip(1)
        D = np.nan_to_num(Y - mean)
        cloud = Cloud(mean, floored(D.T @ D / n, floor), math.inf, n)
    for _ in range(STEPS):
        D, unseen = completed(Y - cloud.mean, cloud.shape)
        d2 = cloud.squared_distances(cloud.mean + D)
        nu, scale = likeliest_tails(d2, p)
        w = (nu + p) / (nu + d2 / scale)
        shift = w @ D / w.sum()
        shape = ((D - shift).T * w @ (D - shift) + scale * unseen) / w.sum() * n / (n - 1)
        # A short table cannot show that its tails are thin, so ν is at most twice its length.
        cloud = Cloud(cloud.mean + shift, floored(shape, floor), min(nu, 2 * n), n)
    return cloud


def likeliest_tails(d2: Floats, p: Floats) -> tuple[float, float]:
    """The ν that makes some squared distances likeliest, and the factor that it needs on Σ."""
    nu, scale = TAILS[:, None], np.full((1, 1), np.median(d2 / p) + SINGULAR)
    for _ in range(3):
        w = (nu + p) / (nu + d2 / scale)
        scale = (w @ d2 / (w @ p))[:, None] + SINGULAR
    sizes, rows = np.unique(p, return_counts=True)
    gammas = [[math.lgamma((v + k) / 2) - math.lgamma(v / 2) for k in sizes] for v in TAILS]
    falls = p.sum() * np.log(nu * scale)[:, 0] + np.vecdot(nu + p, np.log1p(d2 / (nu * scale)))
    best = np.argmax(gammas @ rows - falls / 2)
    return float(TAILS[best]), float(scale[best, 0])


def floored(shape: Floats, floor: Floats) -> Floats:
    """The shape, widened in any direction in which it is thinner than the columns' rounding."""
    unit = np.sqrt(np.maximum(floor, SINGULAR * shape.diagonal()))
    values, vectors = np.linalg.eigh(shape / unit / unit[:, None])
    short = vectors * np.sqrt(np.maximum(1 - values, 0)) * unit[:, None]
    return np.asarray((shape + shape.T) / 2 + short @ short.T)


def grown(Y: Floats, floor: Floats, core: Mask) -> tuple[Cloud, Mask]:
    """Fit the core, take back every row that is plausible beside it, and repeat.

    A long tail comes back a little at a time, but a cluster beyond a gap stays out.
    """
    (n, p), cloud, kept = Y.shape, fitted(Y[core], floor), np.zeros(len(Y), dtype=bool)
    cloud = cloud._replace(shape=cloud.shape * consistency(CORE, p))
    # With few rows to spare the core is flat by chance, so it takes more to stay out.
    level = RETURNING * min((n - p) / 100, 1)
    for _ in range(MOST_ROUNDS):
        out = np.flatnonzero(~kept)
        d2 = cloud.squared_distances(Y[out])
        p_values = cloud.law(cells_in(Y[out])).p_values(d2, fitted=False)
        if not len(returning := out[p_values > level]):
            break
        kept[returning] = True
        cloud = fitted(Y[kept], floor, cloud)
    # Tails that are long in one direction can let in a cluster that lies in another.
    group, within = lesser_group(cloud, Y[kept])
    if within < APART and kept.sum() - group.sum() >= CORE * n:
        kept[kept] = ~group
        cloud = fitted(Y[kept], floor)
    return cloud, kept


def lesser_group(cloud: Cloud, Y: Floats) -> tuple[Mask, float]:
    """The smaller side of the rows' clearest split, and the share of variance within the sides."""
    (n, p), D = Y.shape, cloud.deviations(Y)
    places, within = clearest_split((D / np.sqrt(cloud.shape.diagonal())).T)
    ordered, k = np.sort(places), np.arange(1, n)
    beyond = places > ordered[np.argmax(ordered.cumsum()[:-1] ** 2 / (k * (n - k)))]
    by_chance = max(n - 2 * p - 10, 0) / n  # any few rows split cleanly in some direction
    return beyond if beyond.mean() < 0.5 else ~beyond, within / by_chance if by_chance else 1

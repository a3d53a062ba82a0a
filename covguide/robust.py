"""Finding the bulk of a table: the minimum covariance determinant (MCD), by a fixed search.

The search is adapted from Hubert, Rousseeuw and Verdonck (2012). It refines several guesses at
once, so its arrays are guesses × columns × rows.
"""

import math
from typing import Any

import numpy as np

from covguide._input.table import Table
from covguide._numerics.spectrum import ROUNDING, SINGULAR
from covguide._numerics.tails import chi2_below, chi2_quantile
from covguide._numerics.units import Units
from covguide._types import Floats, Mask
from covguide.inference import Law

TRIMMED = 0.025  # the share of Gaussian rows that the robust fit of a long table leaves out
DOUBTED = 0.05  # the share of Gaussian rows that it sets aside at first
FLATNESS = (79.0, 0.91, 9.3, 86.0)  # a, b, c and d of `flatness`
SEARCH_ROWS = 1_000  # a longer table is searched on a sample, and finished on all its rows
SPLIT_STEPS = 6
ONE_CLOUD = 0.5  # one cloud keeps at least half as much variance within its halves as another
SETTLED = 1e-3  # a step that lowers log det Σ by less than this is the last
FAR = 1e50  # a z-score is cut off here, so that its powers stay finite


def half(n: int, p: int) -> int:
    """h = ⌊(n + p + 1)/2⌋, the size of subset that withstands the most outliers."""
    return (n + p + 1) // 2


def tightest_half(table: Table) -> Mask:
    """The h rows whose covariance has the least determinant that the search can find."""
    return tightest(robust_scores(table)[0].T, half(table.n, table.p))


def tightest(z: Floats, h: int, floor: Any = 0) -> Mask:
    """The same for any h, of scores whose variances all have a `floor` added."""
    (p, n), size = z.shape, max(SEARCH_ROWS, 20 * len(z))
    if n <= size:
        return concentrate(z, first_guesses(z), h, floor)
    # Evenly spaced from the centre outward, so the order of the rows does not matter.
    outward = np.argsort(np.linalg.norm(z, axis=0))
    sample = z[:, outward[np.arange(size) * n // size]]
    best = concentrate(sample, first_guesses(sample), max(h * size // n, half(size, p)), floor)
    return concentrate(z, distances_from(sample[None, :, best], z, floor)[0], h, floor)


@np.errstate(over="ignore")
def robust_scores(table: Table) -> tuple[Floats, Units, Floats]:
    """z = (x − median) / spread, with each column's median and spread. A gap stays NaN."""
    D = table.values(medians := table.medians())
    scale = np.concatenate([spread(d[d == d]) if (d == d).any() else [1] for d in D.T])
    return np.clip(D / scale, -FAR, FAR), medians, scale


def first_guesses(z: Floats) -> Floats:
    """Rough squared distances for each row, by several rules that fail in different ways.

    One ignores correlation. Three measure along the principal axes of a copy of the table in
    which far rows have been tamed. The last measures only across the widest gap.
    """
    p, n = z.shape
    length = np.linalg.norm(z, axis=0)
    central = length <= np.sort(length)[half(n, p) - 1]
    tamed = np.stack([np.tanh(z), z / np.maximum(length, ROUNDING), z * central])
    along = np.linalg.eigh(tamed @ tamed.mT).eigenvectors.mT @ z
    along -= median(along)
    across = clearest_split(z)[0]
    squares = (along / spread(along)) ** 2
    # Across a yes-or-no column the rows tie. Let their lengths order them, and not rounding.
    gaps = np.abs(across - median(across)) / len(across) + 1e-9 * np.tanh(length / p)
    return np.vstack([length**2, squares.sum(axis=1), gaps**2])


def clearest_split(z: Floats) -> tuple[Floats, float]:
    """Each row's place along the direction that best divides the rows into two groups, and
    the share of the variance along it that is left within them.

    When columns are correlated, a cluster can lie far out and yet be ordinary in each column.
    This is two-means clustering of the whitened rows, started from the outer third at each end
    of each principal axis and each column.
    """
    n = z.shape[1]
    deviations = z - z.mean(axis=1, keepdims=True)
    values, vectors = principal(deviations)
    white = (vectors / np.sqrt(values)).T @ deviations
    places = np.vstack([white, vectors @ white])
    places = np.vstack([places, -places])
    beyond = places >= np.sort(places)[:, [2 * n // 3]]
    for _ in range(SPLIT_STEPS):
        k = beyond.sum(axis=1, keepdims=True).clip(1, n - 1)
        sums = beyond @ white.T
        squares = (sums**2).sum(axis=1, keepdims=True)
        places = sums @ white  # the groups' means are at squares/k and −squares/(n − k)
        beyond = places > (squares / k - squares / (n - k)) / 2
    between = squares / (k * (n - k))
    return places[between.argmax()], max(1 - between.max(), SINGULAR)  # less is rounding


def concentrate(z: Floats, d2: Floats, h: int, floor: Any) -> Mask:
    """Fit the h nearest rows, measure every row again, and repeat. Give the best subset.

    No step can raise the determinant, so each guess settles.
    """
    before = np.full(len(d2), np.inf)
    while True:
        subsets = np.argpartition(d2, h - 1)[:, :h]
        d2, log_det = distances_from(z.T[subsets].mT, z, floor)
        if (log_det > before - SETTLED).all():
            break
        before = np.minimum(before, log_det)
    # A tight cluster and part of the bulk can have the least determinant, though they are two
    # clouds. So pass over any subset that splits far more cleanly than another does.
    if len(subsets) > 1:
        within = np.array([clearest_split(z[:, subset])[1] for subset in subsets])
        log_det[within < ONE_CLOUD * within.max()] = np.inf
    return np.bincount(subsets[log_det.argmin()], minlength=z.shape[1]) > 0


def distances_from(subsets: Floats, z: Floats, floor: Any = 0) -> tuple[Floats, Floats]:
    """For the fit to each subset, d² for every row of z, and log det Σ."""
    mean = subsets.mean(axis=-1, keepdims=True)
    values, vectors = principal(subsets - mean, floor)
    white = (vectors / np.sqrt(values)[:, None]).mT @ (z - mean)
    return np.einsum("gij,gij->gj", white, white), np.log(values).sum(axis=1)


def principal(deviations: Floats, floor: Any = 0) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of the covariance, with no eigenvalue quite zero.

    So a flat subset stays in the running. If it wins, the fit to it is refused.
    """
    p, n = deviations.shape[-2:]
    values, vectors = np.linalg.eigh(deviations @ deviations.mT / n + floor * np.eye(p))
    return np.maximum(values, ROUNDING * np.maximum(values[..., -1:], ROUNDING)), vectors


def median(x: Floats) -> Floats:
    """The median along the last axis, which is kept."""
    ordered, n = np.sort(x), x.shape[-1]
    return ordered[..., (n - 1) // 2, None] / 2 + ordered[..., n // 2, None] / 2


def spread(deviations: Floats) -> Floats:
    """The median size of the deviations, or where ties make that zero, their mean size."""
    sizes = np.abs(deviations)
    typical = median(sizes)
    if not typical.all():
        typical = np.where(typical, typical, sizes.mean(axis=-1, keepdims=True))
    return np.where(typical, typical, 1)


def consistency(share: float, p: int) -> float:
    """How many times wider Σ is than the covariance of the central share q of its Gaussian.

    c = q / Fₚ₊₂(Fₚ⁻¹(q)), where Fₖ is the χ² distribution function on k degrees of freedom
    """
    return share / chi2_below(chi2_quantile(share, p), p + 2)


def mcd_cut_off(n: int, p: int, h: int) -> float:
    """The d² from the tightest h of n Gaussian rows that the `DOUBTED` share of them exceed.

    It is the cut-off for h ordinary rows, widened three times. The tightest rows are central,
    which `consistency` undoes. By chance they are also flatter than the rest: no formula gives
    that, so its constants are fitted to simulations by benchmarks/mcd_cut_off.py. And with
    a dozen spare rows or fewer, one left out wrongly would spoil the fit, so fewer are.
    """
    ordinary = float(Law(h, p).cut_off(DOUBTED, fitted=False))
    caution = 1 + (7.8 / (n - p)) ** 4
    return ordinary * consistency(h / n, p) * math.exp(flatness(n, p, *FLATNESS)) * caution


def plausible(n: int, p: int) -> float:
    """The p-value that brings a row back into the fit. With few rows to spare, more come back."""
    return TRIMMED * min((n - p) / 55, 1)


def flatness(n: int, p: int, a: float, b: float, c: float, d: float) -> float:
    """A curve that rises from one column to three, and then fades with columns and with rows."""
    return a * (1 - b / p**2) * math.exp(-p / c) / (n + d)

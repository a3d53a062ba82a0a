"""Finding the bulk of a table: the minimum covariance determinant (MCD), by a fixed search.

The search follows Hubert, Rousseeuw and Verdonck (2012). It refines several guesses at once, so
its arrays are guesses × columns × rows.
"""

import numpy as np

from covguide.spectrum import ROUNDING
from covguide.table import Floats, Mask, Table

SEARCH_ROWS = 1_000  # a longer table is searched on a sample, and finished on all its rows
SETTLED = 1e-3  # a step that lowers log det Σ by less than this is the last
FAR = 1e50  # a z-score is cut off here, so that its powers stay finite


def half(n: int, p: int) -> int:
    """h = ⌊(n + p + 1)/2⌋, the size of subset that withstands the most outliers."""
    return (n + p + 1) // 2


def tightest_half(table: Table) -> Mask:
    """The h rows whose covariance has the least determinant that the search can find."""
    z = robust_scores(table)
    size = max(SEARCH_ROWS, 20 * table.p)
    if table.n <= size:
        return concentrate(z, first_guesses(z))
    sample = z[:, np.random.default_rng(0).choice(table.n, size, replace=False)]
    best = concentrate(sample, first_guesses(sample))
    return concentrate(z, distances_from(sample[None, :, best], z)[0])


@np.errstate(over="ignore")
def robust_scores(table: Table) -> Floats:
    """z = (x − median) / spread, as columns × rows."""
    z = table.floats()
    for rows, block in table.blocks(median(z)[:, 0]):  # exact, even for long integers
        z[:, rows] = block
    z -= median(z)
    scores: Floats = np.clip(z / spread(z), -FAR, FAR)
    return scores


def first_guesses(z: Floats) -> Floats:
    """Rough squared distances for each row, by several rules that outliers sway little."""
    p, n = z.shape
    length = np.linalg.norm(z, axis=0)
    tamed = np.stack(
        [np.tanh(z), z / np.maximum(length, ROUNDING), z * nearest(length, half(n, p)), z]
    )
    tamed -= tamed.mean(axis=-1, keepdims=True)
    axes = np.linalg.eigh(tamed @ tamed.mT).eigenvectors
    along = axes.mT @ z
    along -= median(along)
    return np.vstack([((along / spread(along)) ** 2).sum(axis=1), length**2])


def concentrate(z: Floats, d2: Floats) -> Mask:
    """Fit the h nearest rows, measure every row again, and repeat. Give the best subset.

    No step can raise the determinant, so each guess settles.
    """
    p, n = z.shape
    h = half(n, p)
    before = np.full(len(d2), np.inf)
    while True:
        subsets = np.argpartition(d2, h - 1)[:, :h]
        d2, log_det = distances_from(z.T[subsets].mT, z)
        if (log_det > before - SETTLED).all():
            return np.bincount(subsets[log_det.argmin()], minlength=n) > 0
        before = np.minimum(before, log_det)


def distances_from(subsets: Floats, z: Floats) -> tuple[Floats, Floats]:
    """For the fit to each subset, d² for every row of z, and log det Σ."""
    mean = subsets.mean(axis=-1, keepdims=True)
    deviations = subsets - mean
    values, vectors = np.linalg.eigh(deviations @ deviations.mT / subsets.shape[-1])
    # A flat subset stays in the running. If it wins, the fit to it is refused.
    values = np.maximum(values, ROUNDING * np.maximum(values[:, -1:], ROUNDING))
    white = (vectors / np.sqrt(values)[:, None]).mT @ (z - mean)
    return np.einsum("gij,gij->gj", white, white), np.log(values).sum(axis=1)


def nearest(d: Floats, h: int) -> Mask:
    near: Mask = d <= np.partition(d, h - 1)[h - 1]
    return near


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

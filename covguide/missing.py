"""Tables with gaps: a matrix made pair by pair, and the likeliest Gaussian by EM."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

from covguide._input import parameters, read
from covguide._input.table import Table
from covguide._numerics.gaps import completed, shared_sums
from covguide._text.words import pairs_of
from covguide._types import Column, Floats
from covguide.moments import Scatter, factored
from covguide.pairs import covariance, over_spreads, pearson

Measure = Callable[[Column, Column], float]

MOST_LEAPS = 200


@np.errstate(all="ignore")
def pairwise_covariance(table: Table, ddof: int) -> Floats:
    """Each entry is the covariance of the rows that its two columns share."""
    n, xy, _ = shared_sums(table.parts, table.gaps)
    cov, least = np.where(n > parameters.ddof(ddof), xy / (n - ddof), np.nan), max(2, int(ddof) + 1)
    return pair_by_pair(table, partial(covariance, ddof=ddof), cov, least, must_vary=False)


def pairwise_correlation(table: Table, measure: Measure) -> Floats:
    """Each entry is the correlation of the rows that its two columns share."""
    if measure is not pearson:
        return pair_by_pair(table, measure)
    _, xy, xx = shared_sums(table.parts, table.gaps)
    R = pair_by_pair(table, pearson, over_spreads(xy, xx, xx.T))
    np.fill_diagonal(R, 1)
    return R


def pair_by_pair(
    table: Table,
    measure: Measure,
    known: Floats | None = None,
    least: int = 2,
    must_vary: bool = True,
) -> Floats:
    """Measure every two columns on the rows that they share, unless the answer is `known`.

    A pair without an answer gets NaN. A column that has none with any other is refused.
    """
    matrix = np.full((table.p, table.p), np.nan) if known is None else known
    if np.isnan(matrix).any():
        table.require_finite(allow_infinity=known is None)
        read.require_values(table, least, must_vary)
    for i, j in np.argwhere(np.triu(np.isnan(matrix))):
        x, y = table.present(i, j)
        if len(x) >= least and (not must_vary or (x.min() < x.max() and y.min() < y.max())):
            matrix[i, j] = matrix[j, i] = measure(x, y)
    return matrix


def warn_if_unsound(matrix: Floats, table: Table, repair: str) -> None:
    """Say if a pairwise matrix has pairs without an answer, or is one that no table could have."""
    if pairs := pairs_of(table.labels, np.isnan(matrix)):
        message = (
            f"The pairwise matrix has NaN for {pairs}. Such a pair shares too few rows, "
            "or one of its columns is constant in them."
        )
    elif factored(matrix).indefinite:
        can_drop = int(np.count_nonzero(~np.any(table.gaps, axis=1))) > 2
        message = (
            "The pairwise matrix is indefinite: its entries come from different rows, and no one "
            f"table could have them all. {repair}" + ', or pass missing="drop"' * can_drop + "."
        )
    else:
        return
    warnings.warn(message, RuntimeWarning, stacklevel=3)


def em_step(X: Floats, fit: Floats) -> Floats:
    """From a mean stacked on a covariance to better ones, by expectation and maximisation.

    Fill each gap with its conditional mean, and fit again. A filled cell has less spread than a
    real one, so add its conditional covariance.
    """
    D, unseen = completed(X - fit[0], fit[1:])
    Xc = D - D.mean(axis=0)
    return np.vstack([fit[0] + D.mean(axis=0), (Xc.T @ Xc + (unseen + unseen.T) / 2) / len(X)])


def expected_scatter(table: Table, must_settle: bool) -> Scatter:
    """The scatter that a table would be expected to have without its gaps.

    With many gaps each step is a little shorter than the last. So take two, and leap to where
    they are heading.
    """
    X = table.values()
    s = np.nanmax(np.abs(X), axis=0)  # dividing by this gives every column a say in the leaps
    X /= np.where(s, s, 1)
    fit = np.vstack([np.zeros(table.p), np.diag(np.square(np.nan_to_num(X)).mean(axis=0))])

    def invertible(fit: Floats) -> bool:
        return bool((fit[1:].diagonal() > 0).all()) and not factored(fit[1:]).flaw(table.labels)

    for _ in range(MOST_LEAPS):
        if not (invertible(fit) and invertible(fit := em_step(X, before := fit))):
            break
        first, fit = fit - before, em_step(X, fit)
        # Measured against Σ itself, a fit that is on its way to singular has not settled.
        change = np.abs(np.linalg.solve(before[1:], first[1:])).max()
        if change < min(1e-13 * np.linalg.cond(fit[1:]) + 1e-11, 1e-5):
            break
        bend = fit - before - 2 * first
        reach = max(float(np.linalg.norm(first) / (np.linalg.norm(bend) + 1e-300)), 1)
        if invertible(leap := before + 2 * reach * first + reach**2 * bend):
            fit = em_step(X, leap)
    else:
        if must_settle:
            raise ValueError(
                "The fit does not settle, because some columns share too few rows. "
                "Leave out the columns that have the most gaps."
            )
    return Scatter(table.n, s * fit[0], table.n * np.outer(s, s) * fit[1:], table.units)

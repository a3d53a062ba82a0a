"""Matrices in which each entry uses all the rows that its own two columns have."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from covguide.blocks import PART_CELLS, Sums, summed
from covguide.moments import in_range, scatter
from covguide.spectrum import Spectrum
from covguide.table import Floats, Mask, Table

MOST_CANCELLED = 100  # a sum of squares may shrink by this factor when its mean is taken out


@np.errstate(all="ignore")
def pairwise_covariance(table: Table, gaps: Mask, ddof: int) -> Floats:
    n, products, _, sound = shared_sums(table, gaps)
    sound &= (ddof >= 0) & (ddof < n)
    cov = products / (n - ddof)
    return pair_by_pair(
        table, gaps, lambda pair: scatter(pair).covariance_matrix(ddof), cov, sound, ddof
    )


@np.errstate(all="ignore")
def pairwise_pearson(table: Table, gaps: Mask) -> tuple[Floats, Mask]:
    """The correlations, and which of them are sound."""
    _, products, squares, sound = shared_sums(table, gaps)
    r = np.clip(products / np.sqrt(squares * squares.T), -1, 1)
    np.fill_diagonal(r, 1)
    return r, sound


def shared_sums(table: Table, gaps: Mask) -> tuple[Floats, Floats, Floats, Mask]:
    """Give n, ∑(x − x̄)(y − ȳ) and ∑(x − x̄)² over the rows that each x shares with each y.

    With zeros in the gaps, each sum is one matrix product. Taking the means out afterwards
    cancels digits if the shared rows lie far from the origin, so say which pairs are sound too.
    """
    present = gaps.argmin(axis=1)
    origin = np.array([x[i] for x, i in zip(table.columns, present, strict=True)], dtype=float)

    def measure(d: Floats, absent: Mask) -> Sums:
        bits, kept = d.view(np.int64), ~absent
        bits *= kept  # as integers, because NaN times zero is still NaN
        there = kept.astype(float).mT
        return [there.mT @ there, d @ there, d @ d.mT, np.square(d, out=d) @ there]

    # Shorter blocks than usual, because this measure takes a few times their size in memory.
    n, x, xy, xx = summed(measure, table, origin, beside=[gaps], part_cells=PART_CELLS // 3)
    products, squares = xy - x * x.T / n, xx - x * x / n
    sound = in_range(squares) & (squares * MOST_CANCELLED > xx)
    return n, products + 0.0, squares, sound & sound.T


def pair_by_pair(
    table: Table,
    gaps: Mask,
    measure: Callable[[Table], Floats],
    matrix: Floats,
    sound: Mask,
    ddof: int = 0,
) -> Floats:
    """Fill in each entry that is not yet sound, by measuring the rows that its pair shares."""
    if sound.all():
        return matrix
    columns, labels, least = table.columns, table.labels, max(2, int(ddof) + 1)
    # The diagonal goes first, so that a fault in one column is not blamed on two.
    for i, j in sorted(np.argwhere(np.triu(~sound)).tolist(), key=lambda ij: ij[0] != ij[1]):
        shared = ~(gaps[i] | gaps[j])
        if (n := int(shared.sum())) < least:
            who = f"{labels[i]} has" if i == j else f"{labels[i]} and {labels[j]} share"
            raise ValueError(
                f"{who} {n} complete row{'s' * (n != 1)}, but at least {least} are needed. "
                f"Leave out {'that column' if i == j else 'one of them'}."
            )
        named = [
            labels[a] if a == b else f"{labels[a]}, in the rows it shares with {labels[b]},"
            for a, b in ((i, j), (j, i))
        ]
        pair = replace(table, parts=[columns[i][None], columns[j][None]], labels=named, gaps=None)
        matrix[i, j] = matrix[j, i] = measure(pair.where(shared))[0, 1]
    return matrix


def warn_if_indefinite(matrix: Floats, labels: list[str], remedy: str) -> None:
    if Spectrum(matrix, labels).indefinite:
        warnings.warn(
            "The pairwise matrix is indefinite: its entries come from different rows, and no "
            f'one table could have them all. {remedy}, or pass missing="drop".',
            RuntimeWarning,
            stacklevel=3,
        )

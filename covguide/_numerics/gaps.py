"""Working round gaps, for all the pairs of columns or all the rows at once."""

from typing import Any

import numpy as np

from covguide._numerics.blocks import BLOCK_CELLS, matmul, spans, walk
from covguide._numerics.units import Units, in_range
from covguide._types import Array, Floats

MOST_CANCELLED = 100  # a sum of squares may shrink by this factor when its mean is taken out


@np.errstate(all="ignore")
def shared_sums(parts: list[Array], gaps: Any) -> Floats:
    """Three matrices: n, ∑ (x − x̄)(y − ȳ) and ∑ (x − x̄)², where x is column i and y is column j.

    With zeros in the gaps, each plain sum is one matrix product. Taking the means out afterwards
    can cancel digits, and then the pair is given NaN.
    """
    columns = [column for part in parts for column in part.T]
    units = Units.at([x[i:, None] for x, i in zip(columns, gaps.argmin(axis=0), strict=True)])

    def plain_sums(rows: slice) -> Floats:
        X, there = units.measure([part[rows] for part in parts]), ~gaps[rows]
        X.view(np.int64)[:] *= there  # as integers, because NaN times zero is still NaN
        ones = there.astype(float)
        factors = (ones, ones), (X, ones), (X, X), (X * X, ones)
        return np.array([matmul(a.T, b) for a, b in factors])

    n, x, xy, xx = walk(plain_sums, len(gaps), gaps.shape[1], len(parts), copies=2)
    products, squares = xy - x * x.T / n, xx - x * x / n
    sound = in_range(squares) & (squares * MOST_CANCELLED > xx)
    return np.array([n, *np.where(sound & sound.T, [products + 0.0, squares], np.nan)])


def completed(D: Floats, cov: Floats) -> tuple[Floats, Floats]:
    """Deviations with each NaN replaced by its conditional mean, given the rest of its row.

    That adds nothing to d², so the completed row has the d² of its marginal. Give the sum over
    the rows of the conditional covariances too. With K = Σ⁻¹ and m the missing columns, the
    covariance is Kₘₘ⁻¹ and the mean is −Kₘₘ⁻¹ Kₘₒ dₒ. Rows with as many gaps are solved together.
    """
    gaps, p, unseen = np.isnan(D), len(cov), np.zeros(cov.size)
    if gaps.any():
        D, K, counts = np.where(gaps, 0, D), np.linalg.inv(cov), gaps.sum(axis=1)
        for k in np.unique(counts[counts > 0]).tolist():
            alike = np.flatnonzero(counts == k)
            for rows in (alike[span] for span in spans(len(alike), BLOCK_CELLS // k**2 + 1)):
                m = gaps[rows].nonzero()[1].reshape(-1, k)
                cells = p * m[:, :, None] + m[:, None, :]
                spread = np.linalg.inv(K.take(cells))
                pull = np.take_along_axis(D[rows] @ K, m, axis=1)
                D[rows[:, None], m] = -np.vecdot(spread, pull[:, None])
                unseen += np.bincount(cells.ravel(), spread.ravel(), p * p)
    return D, unseen.reshape(p, p)

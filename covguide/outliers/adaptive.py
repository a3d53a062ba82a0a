"""The adaptive fit: the lesson's distance, on straightened columns, with room for long tails."""

from collections.abc import Hashable, Sequence

import numpy as np

from covguide._input import read
from covguide._input.table import Table
from covguide._text import reports
from covguide._text.words import listed
from covguide._types import Array, Floats, Mask
from covguide.fitting import ROWS_PER_COLUMN, plain_fit, too_few_rows
from covguide.outliers.cloud import CORE, Cloud, cells_in, fitted, grown, lesser_group
from covguide.outliers.screening import floor_of, screened, unusable
from covguide.outliers.straightening import Curve, curves_for, effect, straightened
from covguide.outliers.yardstick import Yardstick
from covguide.robust import half, robust_scores, tightest

MOST_ROWS, MOST_PER_COLUMN = 5_000, 50  # a table longer than both is fitted on a sample
ROUNDS = 2  # of straightening; the second sees the tails that the first let back in
LARGE_GROUP, GROUPS_APART = 0.15, 0.15  # as shares of the rows, and of the variance across them


def adaptive_fit(table: Table) -> tuple[Yardstick, Mask]:
    """The yardstick that a table's ordinary rows set, and which rows pulled it their way."""
    read.require_rows(table.n, 4)
    names, (scores, origin, scale) = table.names or range(table.p), robust_scores(table)
    zeros = -origin.origin / scale
    rows = in_any_order(scores, max(MOST_ROWS, MOST_PER_COLUMN * table.p))
    reasons, rules = screened(scores, rows, zeros, [reports.name(name) for name in names])
    if not (used := [j for j in range(table.p) if j not in reasons]):
        found = listed([f"{table.labels[j]} ({why})" for j, why in reasons.items()])
        raise ValueError(f"No column has a spread to measure by: {found}. Add a measurement.")
    X, sampled = scores[rows], len(rows) / table.n
    sound = (cells_in(X[:, used]) > 0) & ~np.any([rule.misses(X) for rule in rules], axis=0)
    rows, X = rows[sound], X[np.ix_(sound, used)]
    if len(X) < max(ROWS_PER_COLUMN * len(used), 4):
        raise too_few_rows("An adaptive", len(X), len(used), can_sample=not reasons)

    curves, cloud, kept = bulk(X, zeros[used])
    group = large_group(cloud, straightened(X[kept], curves), [names[j] for j in used])
    curves = {used[k]: curve.limited(scores[:, used[k]]) for k, curve in curves.items()}
    in_fit = np.isin(np.arange(table.n), rows[kept])
    yardstick = Yardstick(
        "adaptive",
        plain_fit(table.select(used).where(in_fit)),
        table.names,
        origin,
        scale,
        used,
        cloud,
        curves,
        rules,
        left_out={names[j]: reasons[j] for j in sorted(reasons)},
        transformed={
            names[j]: reports.logarithm(curve.pole * scale[j], origin.origin[j])
            for j, curve in curves.items()
        },
        group=group,
    )
    return yardstick, in_fit & (sampled == 1)  # one row has no pull on a fit to thousands


def bulk(X: Floats, zeros: Floats) -> tuple[dict[int, Curve], Cloud, Mask]:
    """Grow a cloud from the tightest rows, straighten the columns by what it holds, and repeat.

    In the other order, a far cluster would be taken for a long tail and squashed into the bulk.
    """
    (n, p), floor = X.shape, np.array([floor_of(x) for x in X.T])
    h, filled = max(int(CORE * n), half(n, p)), X
    if np.isnan(X).any():  # the search needs whole rows, and a rough guess at each gap will do
        rough = fitted(tame := X.clip(-10, 10), floor)
        filled = np.where(np.isnan(X), rough.mean + rough.deviations(tame), X)
    cloud, kept = grown(X, floor, tightest(filled.T, h, floor))
    for _ in range(ROUNDS):
        curves = curves_for(X[kept], zeros, floor)
        Y = straightened(X, curves)
        Y_floor = np.array([effect(curves.get(j), X[kept, j], floor[j])[1] for j in range(p)])
        d2 = fitted(Y[kept], Y_floor).squared_distances(Y) / cells_in(Y)
        cloud, kept = grown(Y, Y_floor, d2 <= np.sort(d2)[h - 1] * (1 + 1e-9))
    return curves, cloud, kept


def in_any_order(scores: Floats, most: int) -> Array:
    """The rows, or a sample of them, in an order that their values alone decide."""
    X = np.nan_to_num(np.arcsinh(scores))
    X *= np.where(X.mean(axis=0) < -1e-9, -1, 1)
    order = np.argsort(np.abs(X - 0.3 - 0.1 * np.isnan(scores)) @ np.abs(X).mean(axis=0))
    return order[np.sort(np.random.default_rng(0).permutation(len(order))[:most])]


def large_group(
    cloud: Cloud, Y: Floats, names: Sequence[Hashable]
) -> tuple[float, Hashable] | None:
    """If the cloud holds two groups, the lesser's share and the column that shows it best."""
    group, within = lesser_group(cloud, Y)
    if within >= GROUPS_APART or group.mean() < LARGE_GROUP:
        return None
    D = cloud.deviations(Y)
    gaps = np.abs(D[group].mean(axis=0) - D[~group].mean(axis=0)) / D.std(axis=0)
    j = int(gaps.argmax())  # a yes-or-no column with one stray code splits any table
    return None if unusable(Y[:, j]) else (float(group.mean()), names[j])

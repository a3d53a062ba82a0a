"""How often shuffling y takes a rank statistic as far from zero.

The answer depends only on how many rows share each value, so a column here is its `Ties`. With a
row's score as the rows below it less the rows above, Spearman's statistic is ∑ score · score.
Kendall's is the pairs that agree less those that disagree.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from covguide._numerics.tails import beta_below, chi2_below
from covguide._types import Array, Floats

MOST_LISTED = 10  # every order of so few rows is tried
MOST_COUNTED = 100  # Kendall's orders of so few rows are counted, if there are no ties
MOST_PAIRED = 64  # Kendall's statistic of more rows than this moves with Spearman's
MOST_DEALT = 300  # a sum of more rows than this follows the curve
MOST_CELLS = 25  # a table with more cells than this to fill is slow to draw, and smooth
BATCH, MOST_BATCHES = 2_000, 40
PRECISION = 0.025  # shuffling stops when its standard error is this share of the p-value
TIED = 1e-8  # two statistics within so many standard deviations differ only by rounding
BEYOND_REACH = 1e-7  # shuffles cannot improve on a p-value as small as this


class Ties:
    """How many rows have each of a column's values, in order, and each value's score."""

    def __init__(self, column: Array) -> None:
        self.counts = np.unique(column, return_counts=True)[1].astype(np.int64)
        self.n, self.commonest = len(column), int(self.counts.argmax())
        self.scores = 2.0 * self.counts.cumsum() - self.counts - self.n
        self.others = self.n - int(self.counts.max())  # the rows without the commonest value
        self.squares = float(self.counts @ self.scores**2)
        self.untied = float(self.counts @ (self.n - self.counts.astype(float)) / 2)  # pairs

    def moment(self, k: int) -> float:
        return float(self.counts @ (self.scores / math.sqrt(self.squares)) ** k)


def p_value(r: float, first: Array, second: Array, kendall: bool) -> float:
    """The share of all orders whose correlation is at least |r|, exactly where that is quick."""
    x, y, n = Ties(first), Ties(second), len(first)
    pairs = n * (n - 1) // 2
    fewer = round(pairs * (1 - abs(r)) / 2)  # of the pairs that agree and those that disagree
    if kendall and x.untied == y.untied == pairs and (n <= MOST_COUNTED or fewer <= 1):
        # The kth row is equally likely to disagree with 0, 1, ... or k − 1 of those before it.
        chances = np.ones(1)
        for k in range(2, min(n, 200) + 1):  # by then, every chance has rounded to zero
            chances = np.convolve(chances, np.ones(k))[: fewer + 1] / k
        return min(2 * float(chances.sum()), 1.0)
    if n > MOST_LISTED:
        return approximate(r, x, y, kendall)
    a, b = ((v[:, None] > v).sum(axis=1) - (v[:, None] < v).sum(axis=1) for v in (first, second))
    return every_order(a.astype(np.int8), b.astype(np.int8), kendall)


def every_order(a: Array, b: Array, kendall: bool) -> float:
    """The same from each row's scores. Shuffling leaves the denominators alone."""
    n, orders = len(a), b[:1, None]  # one in each column, with the real one first
    for k in range(1, n):  # each new value takes every place in turn
        orders = np.hstack([np.insert(orders, k - i, b[k], axis=0) for i in range(k + 1)])
    if kendall:
        rows = combinations(range(n), 2)
        terms = (np.sign(a[i] - a[j]) * (orders[i] - orders[j]).clip(-1, 1) for i, j in rows)
    else:
        terms = (a[i] * orders[i].astype(np.int16) for i in range(n))
    sizes = np.abs(sum(terms))
    return int(np.count_nonzero(sizes >= sizes[0])) / len(sizes)


def approximate(r: float, x: Ties, y: Ties, kendall: bool) -> float:
    """The same by seeded shuffles, or by a curve."""
    x, y = sorted([x, y], key=lambda ties: ties.counts.tolist())  # so their order is immaterial
    n, spread = x.n, math.sqrt(x.squares * y.squares / (x.n - 1))  # of Spearman's statistic
    own_spread = math.sqrt(kendall_variance(x, y)) if kendall else spread
    z = abs(r) * math.sqrt(x.untied * y.untied if kendall else x.squares * y.squares) / own_spread
    size = (z - TIED) * own_spread
    smooth, chances = curve(z, x, y, kendall), overlaps(x, y)
    hardly_tied = n > (MOST_PAIRED if kendall else 20) and min(x.others, y.others) >= 0.9 * n
    if smooth < BEYOND_REACH or hardly_tied:
        return smooth
    if len(chances) <= MOST_PAIRED:
        draw = partial(deal_rows, x, y, size, kendall, chances)
    elif (len(x.counts) - 1) * (len(y.counts) - 1) <= MOST_CELLS:
        draw = partial(fill_table, x, y, size, kendall)
    elif len(chances) <= MOST_DEALT:
        draw = partial(deal_rows, x, y, (z - TIED) * spread, False, chances)
    else:
        return smooth
    return estimate(draw, smooth)


def estimate(draw: Callable[[np.random.Generator], Any], smooth: float) -> float:
    """Average the draws until they are precise. If too few are extreme, the curve must serve."""
    rng, draws = np.random.default_rng(0), np.empty(0)
    for _ in range(MOST_BATCHES):
        draws = np.append(draws, draw(rng))
        p, error = float(draws.mean()), draws.std() / math.sqrt(len(draws))
        if error < PRECISION * p:
            break
    return min(p, 1.0) if error < p / 3 else min(max(smooth, p), p + 3 / len(draws))


def overlaps(x: Ties, y: Ties) -> Floats:
    """The chance that 0, 1, 2... rows lack the commonest value in both x and y (hypergeometric)."""
    n, a, b = x.n, x.others, y.others
    k = np.arange(least := max(a + b - n, 0), min(a, b), dtype=float)
    logs = np.append(0, np.log((a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1))).cumsum())
    chances = np.append(np.zeros(least), np.exp(logs - logs.max()))
    return np.asarray(chances[: np.flatnonzero(chances > 1e-12)[-1] + 1] / chances.sum())


def deal_rows(
    x: Ties, y: Ties, size: float, kendall: bool, chances: Floats, rng: np.random.Generator
) -> Floats:
    """Deal out the rows that lack both commonest values, because they settle the statistic.

    After each row, see whether it has reached the size, and weigh that by the chance of there
    being just so many such rows.
    """
    i, j = (dealt(ties, len(chances) - 1, rng) for ties in (x, y))
    a0, b0 = x.scores[x.commonest], y.scores[y.commonest]
    a, b = (x.scores - a0)[i], (y.scores - b0)[j]
    if kendall:  # each row against those not dealt, and then against those dealt before it
        side = (np.sign(a) * np.sign(b)).astype(np.int32)
        start, steps = -a0 * b0, side * (np.abs(a) + np.abs(b) - x.n)
        for k in range(1, len(i)):
            agree = np.sign(i[:k] - i[k]) * np.sign(j[:k] - j[k])
            steps[k] += side[k] * (agree * side[:k]).sum(axis=0, dtype=np.int32)
    else:
        start, steps = -x.n * a0 * b0, a * b
    totals = np.vstack([np.full(BATCH, start), steps]).cumsum(axis=0)
    return np.asarray(chances @ (np.abs(totals) >= size))


def dealt(ties: Ties, k: int, rng: np.random.Generator) -> Array:
    """A batch of hands, one in each column, of k rows that lack the commonest value."""
    values = np.arange(len(ties.counts), dtype=np.int32).repeat(ties.counts)
    pack, hands = values[values != ties.commonest], ties.others // k
    packs = rng.permuted(np.tile(pack, (BATCH // hands + 1, 1)), axis=1)
    return np.ascontiguousarray(packs[:, : hands * k].reshape(-1, k)[:BATCH].T)


def fill_table(x: Ties, y: Ties, size: float, kendall: bool, rng: np.random.Generator) -> Any:
    """Draw how many rows have each pair of values, and see whether the statistic has the size."""
    left, total = np.tile(y.counts[:, None], BATCH), np.zeros(BATCH)
    for count, score in zip(x.counts, x.scores, strict=True):
        earlier, row = y.counts[:, None] - left, np.zeros_like(left)
        for j in range(len(left)):
            row[j] = rng.hypergeometric(left[j], left[j + 1 :].sum(axis=0), count - row.sum(axis=0))
        below_less_above = 2 * earlier.cumsum(axis=0) - earlier - earlier.sum(axis=0)
        total += (row * below_less_above).sum(axis=0) if kendall else score * (y.scores @ row)
        left -= row
    return np.abs(total) >= size


def kendall_variance(x: Ties, y: Ties) -> float:
    """The square of the statistic sums over the same pair twice, and pairs that share a row."""
    sharing = (x.squares - 2 * x.untied) * (y.squares - 2 * y.untied) / (2 * (x.n - 2))
    return (x.untied * y.untied + sharing) / (x.n * (x.n - 1) / 2)


def curve(z: float, x: Ties, y: Ties, kendall: bool) -> float:
    """Both tails beyond z standard deviations, from the exact skew and kurtosis of Spearman's sum.

    Light tails take a symmetric beta curve. Heavy ones come from a few rare rows meeting, so they
    take a Poisson curve. Far out, both err towards too large a chance.
    """
    n, a, b = x.n, x.moment(4), y.moment(4)
    skew = abs(x.moment(3) * y.moment(3)) * n * math.sqrt(n - 1) / (n - 2)
    fourth = (n + 3) * a * b + 3 * (1 - a) * (1 - b)
    fourth += (1 - 2 * a) * (1 - 2 * b) * (6 + 9 / (n - 3)) / (n - 2)
    kurtosis = fourth * (n - 1) / n - 3
    if not kendall and (light := kurtosis + 8 * skew / max(z, 1)) < -1e-9:
        shape = -3 / max(light, -1) - 3 / 2
        return float(beta_below(max(1 - z**2 / (2 * shape + 1), 0), shape, 1 / 2))
    if (rarity := max(skew**2, kurtosis)) < 1e-9:
        return math.erfc(z / math.sqrt(2))
    mean, gap = 1 / rarity, z / math.sqrt(rarity)
    middle = mean + 0.5 * (mean > 30)  # a large count is nearly continuous
    above = chi2_below(2 * mean, 2 * (middle + gap))
    return min(above + (1 - chi2_below(2 * mean, 2 * (middle - gap)) if gap < mean else 0), 1.0)

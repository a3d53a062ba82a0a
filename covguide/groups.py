"""Holding a third thing fixed: partial correlation, and Simpson's paradox."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from covguide._input import parameters, pieces, read
from covguide._input.table import Table
from covguide._numerics.spectrum import ROUNDING, SingularCovarianceError
from covguide._numerics.units import near_one
from covguide._text.reprs import Result
from covguide._types import Array, Column, Data, Floats, Missing, Names
from covguide.moments import factored
from covguide.pairs import centred, over_spreads

MOST_DUMMY_CELLS = 50_000_000


def partial_correlation(x: Column, y: Column, *, given: Data, missing: Missing = "raise") -> float:
    """The correlation that is left when the linear effect of other columns is removed.

    > r(x, y given z) = (r(x, y) − r(x, z) r(y, z)) / √((1 − r(x, z)²)(1 − r(y, z)²))

    It is Pearson's r between the residuals of x and of y, each regressed on `given`, which is
    one column or a table. A given column of text or categories holds groups, and each group
    gets its own intercept. A column of numbers never does, so make group numbers text first.

    ```pycon
    >>> import covguide as cg
    >>> hours, scores, sleep = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5], [6, 7, 9, 7, 8]
    >>> round(cg.partial_correlation(hours, scores, given=sleep), 3)
    0.75
    ```
    """
    ex, ey = residuals(*read.given(x, y, given, missing))
    return float(over_spreads(ex @ ey, ex @ ex, ey @ ey))


def residuals(table: Table, groupings: list[Array]) -> Floats:
    """What is left of the first two columns, x and y, after regression on the rest, Z.

    > e = x − Z · slopes, where the slopes make ‖e‖ least

    Each column is first centred and scaled to length 1. A residual that rounding alone could
    explain is refused.
    """
    X = centred(table)
    lengths = norm(X, axis=0)
    read.require_spread(lengths, table.labels)
    X /= lengths
    if table.p > 2 and (flaw := factored(X[:, 2:].T @ X[:, 2:]).flaw(table.labels[2:])):
        raise flaw.error()
    noise = math.sqrt(table.n) * table.grain / lengths + 10 * ROUNDING  # that rounding could make
    X = within_groups(X, groupings)
    Z = X[:, 2:] * (norm(X[:, 2:], axis=0) > noise[2:])  # the groups may settle a given column
    slopes = np.linalg.lstsq(Z, X[:, :2], rcond=10 * ROUNDING)[0]
    e: Floats = (X[:, :2] - Z @ slopes).T
    if (spent := norm(e, axis=1) <= noise[:2] + noise[2:] @ np.abs(slopes)).any():
        raise SingularCovarianceError(
            f"{table.labels[spent.argmax()]} is a linear function of what is given, so none of it "
            "is left to correlate. Hold something else fixed."
        )
    return e


def within_groups(X: Floats, groupings: list[Array]) -> Floats:
    """What is left of each column when every group, of each grouping, has its own intercept."""
    if not groupings:
        return X
    # The grouping with most groups is taken out by its means, and any others by regression.
    finest, *others = sorted(groupings, key=np.max, reverse=True)
    if len(X) * sum(int(codes.max()) for codes in others) > MOST_DUMMY_CELLS:
        raise ValueError(
            "given has too many groups: apart from those of its finest grouping, groups times "
            f"rows may be at most {MOST_DUMMY_CELLS:,}. Pass a random sample of the rows."
        )
    both = np.hstack([X, *(codes[:, None] == np.arange(codes.max()) for codes in others)])
    sizes = np.bincount(finest).clip(1)
    for column in both.T:
        column -= (np.bincount(finest, column) / sizes)[finest]
    X, dummies = np.hsplit(both, [X.shape[1]])
    return np.asarray(X - dummies @ np.linalg.lstsq(dummies, X, rcond=1e-10)[0])


@dataclass(frozen=True, repr=False, eq=False)
class SimpsonRates(Result):
    """What `simpson_rates` returns.

    ```pycon
    >>> import covguide as cg
    >>> trial = cg.simpson_rates([[9, 80], [30, 2]], [[10, 100], [100, 10]])
    >>> trial.adjusted.round(2)
    array([0.6, 0.5])
    ```

    Attributes:
        within: The success rates, groups × 2 treatments.
        pooled: Each treatment's rate when the groups are ignored.
        adjusted: Each treatment's rate had both been given the same mix of groups.
        reverses: Whether every group favours the treatment that trails when pooled.
        opposed: How many groups do.
    """

    within: Floats
    pooled: Floats
    adjusted: Floats
    reverses: bool
    opposed: int


def simpson_rates(successes: Data, trials: Data) -> SimpsonRates:
    """Compare two treatments within groups and pooled, to look for Simpson's paradox.

    > pooled = ∑ successes / ∑ trials, and adjusted = ∑ (group's share of all trials) · (its rate)

    Both tables have a row per group and a column per treatment. Whether to believe the pooled
    or the adjusted rates is a question about causes, which the counts cannot answer.

    ```pycon
    >>> import covguide as cg
    >>> cg.simpson_rates([[9, 80], [30, 2]], [[10, 100], [100, 10]])
    SimpsonRates(
        within=[[0.9, 0.8], [0.3, 0.2]],
        pooled=[0.3545, 0.7455],
        adjusted=[0.6, 0.5],
        reverses=True,
        opposed=2,
    )
    ```
    """
    won, tried = parameters.counts(successes, trials)
    within = won / tried
    pooled = won.sum(axis=0) / tried.sum(axis=0)
    adjusted = np.average(within, axis=0, weights=tried.sum(axis=1))
    a, b = np.vstack([pooled, within]).T
    leads = np.sign(a - b) * (np.abs(a - b) > ROUNDING * (a + b))  # rounding gives no lead
    opposed = int(np.count_nonzero(leads[1:] * leads[0] < 0))
    return SimpsonRates(within, pooled, adjusted, opposed == len(within), opposed)


@dataclass(frozen=True, repr=False, eq=False)
class SimpsonSlopes(Result):
    """What `simpson_slopes` returns.

    ```pycon
    >>> import covguide as cg
    >>> hours, scores = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    >>> round(cg.simpson_slopes(hours, scores, by=list("aaabb")).pooled, 2)
    0.6
    ```

    Attributes:
        groups: The labels of the groups, sorted.
        within: The slope in each group, in that order. It is NaN where x does not vary.
        pooled: The slope when the groups are ignored.
        adjusted: The one slope that fits best when each group has its own intercept.
        reverses: Whether every group that has a slope goes against the pooled line.
        opposed: How many groups do.
    """

    groups: Names
    within: Floats
    pooled: float
    adjusted: float
    reverses: bool
    opposed: int


def simpson_slopes(
    x: Column, y: Column, *, by: Column, missing: Missing = "raise"
) -> SimpsonSlopes:
    """Compare the slope of y on x within groups and pooled, to look for Simpson's paradox.

    > slope = cov(x, y) / var(x), and adjusted = ∑ w · slope / ∑ w, where w is a group's ∑ (x − x̄)²

    `by` gives each row's group, as text, numbers or categories. A slope is the change in y
    for one unit of x, along the least-squares line. A group with little spread in x says little
    about the slope, so it has little weight. A slope that rounding could explain opposes nothing.

    ```pycon
    >>> import covguide as cg
    >>> classes = ["a", "a", "a", "b", "b"]
    >>> cg.simpson_slopes([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], by=classes)
    SimpsonSlopes(
        groups=('a', 'b'),
        within=[1.5, 1.0],
        pooled=0.6,
        adjusted=1.4,
        reverses=False,
        opposed=0,
    )
    ```
    """
    both = [pieces.of_column(x, "x"), pieces.of_column(y, "y")]
    table, groups = read.grouped(both, by, missing, least=2)
    pooled, lines = line(table), [line(rows) for rows in groups.values()]
    within, directions, spreads, sizes = np.array(lines).T
    if not (sloped := spreads > 0).any():
        place = " in every group" if pooled.spread else ""
        raise ValueError(
            f"{table.labels[0]} is constant{place}, so there is no slope. "
            "Use rows in which it varies."
        )
    w = sizes * near_one(spreads) ** 2  # in proportion to ∑ (x − x̄)²
    adjusted = float(w[sloped] @ within[sloped] / w.sum())
    opposed = int(np.count_nonzero(directions * pooled.direction < 0))
    reverses = opposed == int(sloped.sum())
    return SimpsonSlopes(tuple(groups), within, pooled.slope, adjusted, reverses, opposed)


class Line(NamedTuple):
    slope: float
    direction: float  # the slope's sign, or 0 if rounding could explain it
    spread: float  # the root mean square of x − x̄
    n: int


def line(table: Table) -> Line:
    """The least-squares line of the second column on the first."""
    dx, dy = centred(table).T
    x_noise, y_noise = math.sqrt(table.n) * table.grain
    if norm(dx) <= x_noise:
        return Line(math.nan, 0, 0, table.n)
    xy = dx @ dy if abs(dx @ dy) > ROUNDING * norm(dx) * norm(dy) else 0.0
    direction = np.sign(xy) * (abs(xy) > x_noise * norm(dy) + y_noise * norm(dx))
    slope = table.units.slope(xy / (dx @ dx))  # cov(x, y) / var(x)
    return Line(slope, direction, table.units.deviations(dx.std()), table.n)

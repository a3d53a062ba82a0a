"""How far to trust a correlation."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from covguide.concordance import Whole, tied
from covguide.display import Result
from covguide.inputs import Missing, as_columns, require_choice, require_share
from covguide.matrices import METHODS, Method, correlations
from covguide.ranking import ranked
from covguide.reading import Column
from covguide.table import Floats, Table

MOST_EXACT_ROWS = 9
MOST_COUNTED_ROWS = 33  # for Kendall's tau without ties, as in SciPy


@dataclass(frozen=True, repr=False)
class CorrelationTest(Result):
    """What `correlation_test` returns.

    ```pycon
    >>> import covguide as cg
    >>> test = cg.correlation_test([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> round(test.p_value, 3)
    0.124
    ```

    Attributes:
        value: The correlation in the sample.
        interval: The confidence interval for the correlation in the population.
        p_value: How often unrelated columns would give a value at least this far from zero.
        n: The number of rows used.
    """

    value: float
    interval: tuple[float, float]
    p_value: float
    n: int


def correlation_test(
    x: Column,
    y: Column,
    *,
    method: Method = "pearson",
    level: float = 0.95,
    missing: Missing = "raise",
) -> CorrelationTest:
    """A correlation, with its confidence interval and two-sided p-value.

    > interval = tanh(artanh(r) ± z · s), where z is the normal quantile for `level`

    | `method` | s² | p-value |
    |---|---|---|
    | `"pearson"` | 1 / (n − 3), after Fisher | Student's t |
    | `"spearman"` | (1 + r²/2) / (n − 3), after Bonett and Wright | exact, or Student's t |
    | `"kendall"` | 0.437 / (n − 4), after Fieller, Hartley and Pearson | exact, or normal |

    Rows must be independent, and Pearson's test supposes that they are Gaussian. The rank
    tests are exact up to 9 rows, ties or not, because they try every order of y. Without
    ties, Kendall's is exact up to 33 rows. Where s is undefined the interval is all of [−1, 1].
    Ranks in perfect order would give an interval of no width, so its inner end is taken as if
    two neighbours were swapped.

    ```pycon
    >>> import covguide as cg
    >>> cg.correlation_test([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    CorrelationTest(value=0.7746, interval=(-0.3401, 0.9842), p_value=0.124, n=5)
    ```
    """
    require_choice("method", method, METHODS)
    require_share("level", level)
    table = as_columns(missing, ordinal=method != "pearson", x=x, y=y)
    table.require_rows(3)
    table = table if method == "pearson" else ranked(table)
    r, n = float(correlations(table, method)[0, 1]), table.n
    if method == "pearson":
        p_value = _student_p(r, n)
    elif n <= MOST_EXACT_ROWS:
        x, y = table.columns
        p_value = _permutation_p(x, y, method)
    elif method == "spearman":  # no order of y is rarer than 1 in n!, whatever t says
        p_value = max(_student_p(r, n), 2 * math.exp(-math.lgamma(n + 1)))
    else:
        p_value = _kendall_p(r, table)
    return CorrelationTest(r, _interval(r, n, method, level), p_value, n)


def _interval(r: float, n: int, method: Method, level: float) -> tuple[float, float]:
    from scipy.special import ndtri

    spread, rows, one_swap = {
        "pearson": (1, n - 3, 0),
        "spearman": (1 + r**2 / 2, n - 3, 12 / (n**3 - n)),
        "kendall": (0.437, n - 4, 4 / (n**2 - n)),
    }[method]
    if rows <= 0:
        return -1.0, 1.0
    # This is tanh(artanh(r) ± z·s) by the addition formula, which needs no infinity at r = ±1.
    t = math.tanh(-ndtri((1 - level) / 2) * math.sqrt(spread / rows))
    low = 1 - one_swap if r == 1 else r
    high = one_swap - 1 if r == -1 else r
    return (low - t) / (1 - low * t), (high + t) / (1 + high * t)


def _student_p(r: float, n: int) -> float:
    from scipy.special import stdtr

    t = abs(r) * math.sqrt((n - 2) / ((1 - r) * (1 + r))) if abs(r) < 1 else math.inf
    return float(2 * stdtr(n - 2, -t))


def _kendall_p(tau: float, table: Table) -> float:
    """The chance that shuffling y leaves S = agreeing − disagreeing pairs as far from zero."""
    n, ranks = table.n, table.parts[0]
    pairs = n * (n - 1) // 2
    untied = (pairs - tied(np.sort(ranks.astype(np.int32)))).astype(float)
    s = abs(tau) * math.sqrt(untied.prod())
    fewer = round((pairs - s) / 2)  # of the two kinds of pair
    if untied.min() == pairs and (n <= MOST_COUNTED_ROWS or fewer <= 1):
        # The kth row is equally likely to disagree with 0, 1, ... or k − 1 of those before it.
        chances = np.ones(1)
        for k in range(2, min(n, 200) + 1):  # by then, every chance has rounded to zero
            chances = np.convolve(chances, np.ones(k))[: fewer + 1] / k
        return min(2 * float(chances.sum()), 1.0)
    # S is near normal. It sums a sign for x times a sign for y, so S² sums over two pairs of
    # rows: the same pair twice, or pairs with one row in common. A row's signs add up to twice
    # its rank's deviation, which gives the sum over such overlaps.
    overlaps = 4 * np.square(ranks - (n + 1) / 2).sum(axis=1) - 2 * untied
    variance = (untied.prod() + overlaps.prod() / (2 * (n - 2))) / pairs
    return math.erfc(s / math.sqrt(2 * variance))


def _permutation_p(x: Floats, y: Floats, method: Method) -> float:
    """The share of all orders of y that are as extreme as the first, which is the real one."""
    n = len(x)
    a, b = (2 * np.array([x, y]) - (n + 1)).astype(np.int16)  # twice the deviations are whole
    shuffled = _orders(b)
    # Shuffling leaves each denominator alone, so the numerators decide.
    if method == "spearman":
        terms = (a[i] * shuffled[i] for i in range(n))
    else:
        pairs = combinations(range(n), 2)
        terms = (np.sign(a[i] - a[j]) * (shuffled[i] - shuffled[j]).clip(-1, 1) for i, j in pairs)
    sizes = np.abs(sum(terms))
    return int(np.count_nonzero(sizes >= sizes[0])) / len(sizes)


def _orders(values: Whole) -> Whole:
    """Every order of the values, one in each column. Each new value takes every place in turn."""
    orders = values[:1, None]
    for k in range(1, len(values)):
        orders = np.hstack([np.insert(orders, k - i, values[k], axis=0) for i in range(k + 1)])
    return orders

"""How far chance alone can go: tests of a correlation, and the law of d²."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from covguide._input import parameters, read
from covguide._numerics import shuffles
from covguide._numerics.spectrum import ROUNDING
from covguide._numerics.tails import beta_above, beta_below, beta_cut_off, f_above, f_cut_off
from covguide._text.reprs import Result
from covguide._types import Array, Column, Floats, Missing
from covguide.ranking import MEASURES, Method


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
    | `"spearman"` | (1 + r²/2) / (n − 3), after Bonett and Wright | by shuffling |
    | `"kendall"` | 0.437 / (n − 4), after Fieller, Hartley and Pearson | by shuffling |

    Rows must be independent. Student's t is for Gaussian columns, so two yes-or-no columns are
    tested by shuffling too. That p-value is the share of all orders of y that are as extreme.
    It is exact up to 10 rows, and for Kendall's tau without ties up to 100. Otherwise it comes
    from seeded shuffles or a curve, whatever the ties. It is then close at the usual levels, and
    errs on the large side far below them.

    Where s is undefined the interval is all of [−1, 1]. Ranks in perfect order would give an
    interval of no width, so its inner end is taken as if two neighbours were swapped, or for
    yes-or-no columns as if one row differed. If shuffling cannot rule out zero, the interval is
    stretched to reach it.

    ```pycon
    >>> import covguide as cg
    >>> cg.correlation_test([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    CorrelationTest(value=0.7746, interval=(-0.3401, 0.9842), p_value=0.124, n=5)
    ```
    """
    read.choice("method", method, list(MEASURES))
    parameters.share("level", level)
    (x, y), r = read.orders(x, y, missing, least=3), MEASURES[method](x, y, missing=missing)
    n, yeses = len(x), count_of_yes(x) if count_of_yes(y) else 0
    low, high = interval(r, n, method, level, yeses)
    if method == "pearson" and not yeses:
        # The two tails of Student's t beyond r √((n − 2) / (1 − r²)).
        p_value = float(beta_below((1 - r) * (1 + r), (n - 2) / 2, 1 / 2))
    elif (p_value := shuffles.p_value(r, x, y, kendall=method == "kendall")) + level > 1 - ROUNDING:
        low, high = min(low, 0.0), max(high, 0.0)
    return CorrelationTest(r, (low, high), p_value, n)


def interval(r: float, n: int, method: Method, level: float, yeses: int) -> tuple[float, float]:
    """tanh(artanh(r) ± z · s), where s² = spread / rows."""
    spread, rows, one_swap = {
        "pearson": (1, n - 3, 0),
        "spearman": (1 + r**2 / 2, n - 3, 12 / (n**3 - n)),
        "kendall": (0.437, n - 4, 4 / (n**2 - n)),
    }[method]
    if rows <= 0:
        return -1.0, 1.0
    step = n / (2 * yeses * (n - yeses)) if yeses else one_swap  # the least fall from r = 1
    z, s = -NormalDist().inv_cdf((1 - level) / 2), math.sqrt(spread / rows)
    ends = [1 - step if r == 1 else r, step - 1 if r == -1 else r]
    with np.errstate(divide="ignore"):
        low, high = np.tanh(np.arctanh(ends) + np.array([-z, z]) * s).tolist()
    return low, high


def count_of_yes(x: Array) -> int:
    """How many rows have the higher of a column's two values, or 0 if it has more than two."""
    yes = x == x.max()
    return int(yes.sum()) if (yes | (x == x.min())).all() else 0


@dataclass(frozen=True)
class Law:
    """The law of d² from a fit to n rows, for a row that has p cells.

    For a row that was in the fit, n·d²/(n − 1)² ~ Beta(p/2, (n − p − 1)/2).
    For any other row, n(n − p)·d²/(p(n² − 1)) ~ F(p, n − p).
    Both tend to χ² on p degrees of freedom, which is the law for known parameters.

    Those are exact for Gaussian rows. Rows from a t distribution on ν degrees of freedom have
    F(p, ν) for known parameters, so for them F takes the k for which 1/k = 1/(n − p) + 1/ν.
    """

    n: int
    p: Any  # a number, or one for each row
    nu: float = math.inf

    @property
    def k(self) -> Any:
        return (self.n - self.p) / (1 + (self.n - self.p) / self.nu)

    def p_values(self, d2: Floats, *, fitted: bool) -> Floats:
        """The chance of a d² at least this large, for rows that were in the fit or were not."""
        n, p = self.n, self.p
        if fitted:
            return beta_above(n * d2 / (n - 1) ** 2, p / 2, (n - p - 1) / 2)
        return f_above(n * (n - p) * d2 / (p * (n**2 - 1)), p, self.k)

    def cut_off(self, chance: Floats | float, *, fitted: bool) -> Floats:
        """The d² that is exceeded with a given chance."""
        n, p = self.n, self.p
        if fitted:
            return beta_cut_off(chance, p / 2, (n - p - 1) / 2) * (n - 1) ** 2 / n
        return np.asarray(f_cut_off(chance, p, self.k) * p * (n**2 - 1) / (n * (n - p)))

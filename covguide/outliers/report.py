"""What `find_outliers` returns: the verdict on each row, and the reasons."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covguide._input import parameters
from covguide._input.table import Table
from covguide._numerics.tails import beta_below
from covguide._text import reports
from covguide._types import Array, Floats, Mask, Names
from covguide.gaussian import Gaussian
from covguide.outliers.yardstick import Yardstick

MOST_ROWS = 5  # that a report lists


class Workings(NamedTuple):
    """What a report keeps for its explanations, its plots and new rows. It is not public."""

    table: Table
    yardstick: Yardstick
    cells: Array  # how many each of the caller's rows was measured on
    new: bool  # whether the fit was to a reference


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """What `Outliers.explain` returns. The column most to blame comes first.

    ```pycon
    >>> import covguide as cg
    >>> students = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}
    >>> why = cg.find_outliers(students, method="sample").explain(0)
    >>> why.columns[0], float(why.values[0])
    ('score', 2.0)
    ```

    Attributes:
        row: The row's label.
        distance: Its Mahalanobis distance d.
        p_value: The chance that an ordinary row lies at least this far out.
        columns: The names of the columns that it was judged on, or else their positions.
        shares: Each column's share of d². They add up to 1.
        values: The row's values, in the data's units.
        expected: The value that each column should have, given the row's other values.
        z_scores: How many standard deviations each value lies from that, after any
            straightening. This sets the order. It is infinite if the value breaks an exact rule.
    """

    row: Hashable
    distance: float
    p_value: float
    columns: Names
    shares: Floats
    values: Floats
    expected: Floats
    z_scores: Floats

    def __repr__(self) -> str:
        return reports.explanation(self)


@dataclass(frozen=True, repr=False, eq=False)
class Outliers:
    """What `find_outliers` returns. It prints as a report.

    Each array has an entry for each of the caller's rows. A dropped row has NaN and no flag.

    ```pycon
    >>> import covguide as cg
    >>> students = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}
    >>> cg.find_outliers(students, method="sample").distance.round(2)
    array([1.63, 1.  , 1.29, 1.  , 1.29])
    ```

    Attributes:
        distance: The Mahalanobis distance d. The adaptive method takes it on the straightened
            columns, as if the row had not been in the fit, and a broken rule adds to it.
        p_value: The chance that an ordinary row lies at least this far out. It is 0 for a row
            that breaks an exact rule, or has a value without a logarithm. Rank rows by this.
        flagged: Whether the p-value is below `alpha`.
        gaussian: The fit, in the data's units. For the adaptive method it is the sample fit to
            the rows kept and the columns used, so it gives neither `distance` nor the boundary
            of the flags.
        alpha: The share of ordinary rows that chance alone would flag.
        left_out: The columns that were not measured, each with the reason.
        transformed: The columns that were straightened, each with how.
        workings: What `explain`, the plots and new rows need. It may change between releases.
    """

    distance: Floats
    p_value: Floats
    flagged: Mask
    gaussian: Gaussian
    alpha: float
    left_out: dict[Hashable, str]
    transformed: dict[Hashable, str]
    workings: Workings

    def explain(self, row: Hashable) -> Explanation:
        """Which columns put a row where it is.

        > zⱼ = (xⱼ − expectedⱼ) / sⱼ = (Σ⁻¹(x − μ))ⱼ / √(Σ⁻¹)ⱼⱼ, and shareⱼ = wⱼ² / d²

        `row` is a label in a pandas index, and otherwise a position. The expected value and s
        are the mean and standard deviation of a column given all the others, so one wrong value
        moves what is expected of the columns that correlate with it. w is the whitened row.

        ```pycon
        >>> import covguide as cg
        >>> students = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}
        >>> new = {"hours": 5, "score": 1}
        >>> cg.find_outliers(new, reference=students, method="sample").explain(0)
        Row 0 lies at d = 5.57 (p-value 0.049).
          column  value  expected   off by  share of d²
          score       1       5.2  -5.4 sd          61%
          hours       5         0  +5.0 sd          39%
        ```
        """
        table = self.workings.table
        return self._explain(parameters.position(row, table, ~np.isnan(self.distance)))

    def __repr__(self) -> str:
        yardstick = self.workings.yardstick
        advice = reports.advice(self._too_many(), yardstick.method, yardstick.group)
        return reports.outliers(self, [self._explain(i) for i in worst(self)], advice)

    def _too_many(self) -> bool:
        """Whether the flags are over twice what chance gives, and beyond its luck."""
        n = max(float(np.isfinite(self.distance).sum()), 1)
        share = self.flagged.sum() / n
        if self.workings.new:  # new rows all share the luck of the reference
            n = 1 / (1 / n + 1 / self.workings.yardstick.cloud.n)
        binomial_tail = beta_below(self.alpha, share * n, n - share * n + 1)
        return bool(share > 2 * self.alpha and binomial_tail < 1e-4)

    def _explain(self, i: int) -> Explanation:
        table, yardstick = self.workings.table, self.workings.yardstick
        d, p_value = float(self.distance[i]), float(self.p_value[i])
        return Explanation(table.label(i), d, p_value, *yardstick.blame(table.row(i)))


def worst(report: Outliers) -> Array:
    """The positions of the least likely few flagged rows. Near ties keep their order."""
    flagged = np.flatnonzero(report.flagged)
    keys = np.log([1 / (1 + report.distance[flagged]), report.p_value[flagged] + 1e-300]).round(7)
    return flagged[np.lexsort(keys)[:MOST_ROWS]]

"""Which rows are unusual, how surely, and why."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from covguide.fitting import robust_fit, sample_fit
from covguide.gaussian import Gaussian
from covguide.inputs import Missing, as_points, as_table, require_choice
from covguide.laws import Law
from covguide.layout import chance, counted, figure, grid, length, pair, paragraph
from covguide.reading import Data
from covguide.spectrum import SingularCovarianceError
from covguide.table import Floats, Mask, Names, Table

MOST_ROWS = 5  # that a report lists
MOST_COLUMNS = 15  # that an explanation lists


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """What `Outliers.explain` returns. Columns come in order of their share, largest first.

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
        p_value: The chance that a Gaussian row lies at least this far out.
        columns: The column names, or their positions if they have none.
        shares: Each column's share of d². They add up to 1.
        values: The row's values, in the data's units.
        expected: The value that each column should have, given the row's other values.
    """

    row: Hashable
    distance: float
    p_value: float
    columns: Names
    shares: Floats
    values: Floats
    expected: Floats

    def __repr__(self) -> str:
        entries = zip(self.columns, self.shares, self.values, self.expected, strict=True)
        rows = [[str(name), f"{round(share, 9):.0%}", *pair(x, e)] for name, share, x, e in entries]
        d, p = self.distance, chance(self.p_value)
        lines = [
            paragraph(f"Row {self.row} lies at d = {length(d)} (p-value {p})."),
            grid(
                ["column", "share of d²", "value", "expected"],
                rows[:MOST_COLUMNS],
                "<>>>",
                len(rows),
            ),
        ]
        return "\n".join(lines)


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
        distance: The Mahalanobis distance d from the fit.
        p_value: The chance that a Gaussian row lies at least this far out.
        flagged: Whether the p-value is below `alpha`.
        gaussian: The fit.
        alpha: The share of Gaussian rows that chance alone would flag.
    """

    distance: Floats
    p_value: Floats
    flagged: Mask
    gaussian: Gaussian
    alpha: float
    _table: Table
    _law: Law
    _fitted: Mask  # which of the table's rows went into the fit

    def explain(self, row: Hashable) -> Explanation:
        """Which columns put a row where it is.

        > shareⱼ = wⱼ² / d², where w is the whitened row; expectedⱼ = xⱼ − (Σ⁻¹(x − μ))ⱼ / (Σ⁻¹)ⱼⱼ

        `row` is a label in a pandas index, and otherwise a position. The expected value is the
        mean of a column given all the others, so one wrong value moves what is expected of
        the columns that correlate with it.

        ```pycon
        >>> import covguide as cg
        >>> students = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}
        >>> new = {"hours": 5, "score": 1}
        >>> cg.find_outliers(new, reference=students, method="sample").explain(0)
        Row 0 lies at d = 5.57 (p-value 0.049).
          column  share of d²  value  expected
          score           61%      1       5.2
          hours           39%      5         0
        ```
        """
        return self._explain(self._position(row))

    def __repr__(self) -> str:
        n, flags = self._table.n, int(self.flagged.sum())
        lines = [
            paragraph(
                f"{flags:,} of {counted(n, 'row')} flagged at alpha = {self.alpha:g}. "
                f"Chance alone would flag about {figure(n * self.alpha, 2)}."
            )
        ]
        if dropped := len(self.flagged) - n:
            lines.append(f"{counted(dropped, 'row')} with missing values dropped.")
        if flags:
            rows = [_summary(self._explain(i)) for i in self._worst()]
            header = ["row", "d", "p-value", "mostly", "value", "expected"]
            lines.append(grid(header, rows, "<>><>>", flags))
        if self._too_many():
            lines.append(
                paragraph(
                    "That is far more than chance explains. Groups or skew can do that, as well "
                    "as true outliers. Fit each group on its own, or transform skewed columns."
                )
            )
        return "\n".join(lines)

    def _too_many(self) -> bool:
        """Whether the flags are over twice what chance gives, and beyond its luck."""
        from scipy.special import betainc

        share, n = self.flagged.sum() / self._table.n, float(self._table.n)
        if not self._fitted.any():  # new rows all share the luck of the reference
            n = 1 / (1 / n + 1 / self._law.n)
        binomial_tail = betainc(share * n, n - share * n + 1, self.alpha)
        return bool(share > 2 * self.alpha and binomial_tail < 1e-4)

    def _worst(self) -> NDArray[np.intp]:
        """The positions of the farthest few flagged rows, with near ties in the table's order."""
        flagged = np.flatnonzero(self.flagged)
        order = np.argsort(-np.log(self.distance[flagged]).round(9), kind="stable")
        return flagged[order[:MOST_ROWS]]

    def _explain(self, i: int) -> Explanation:
        table, spectrum = self._table, self.gaussian._spectrum
        at = i if table.kept is None else int(table.kept[:i].sum())
        row = replace(table, parts=[part[:, at : at + 1] for part in table.parts])
        x, w = table.row(at), self.gaussian._whitened(row)[0]
        root = spectrum.inverse_root
        expected = x - spectrum.deviation * (root @ w) / (root**2).sum(axis=0)
        shares = w**2 / (w @ w) if w @ w else np.full(table.p, 1 / table.p)
        order = np.argsort(-shares.round(9), kind="stable")
        names = self.gaussian.columns or table.names or range(table.p)
        d, p_value = float(self.distance[i]), float(self.p_value[i])
        columns = tuple(names[j] for j in order)
        return Explanation(
            self._label(i), d, p_value, columns, shares[order], x[order], expected[order]
        )

    def _label(self, i: int) -> Hashable:
        index = self._table.index
        label: Hashable = int(i) if index is None else index[i : i + 1].tolist()[0]
        return label

    def _position(self, row: Hashable) -> int:
        index, n = self._table.index, len(self.flagged)
        if not isinstance(row, Hashable) or isinstance(row, bool | np.bool_):
            raise TypeError(f"row must be the label of one row, not a {type(row).__name__}.")
        if index is None:
            if not isinstance(row, int | np.integer) or not 0 <= row < n:
                raise ValueError(f"There is no row {row!r}. Give a position from 0 to {n - 1}.")
            i = int(row)
        elif row not in index:
            raise ValueError(
                f"There is no row {row!r}. Give a label from the table's index, "
                f"such as {self._label(0)!r}."
            )
        else:
            i, *others = np.atleast_1d(np.arange(n)[index.get_loc(row)])
            if others:
                raise ValueError(
                    f"{len(others) + 1} rows have the label {row!r}. "
                    "Call reset_index(drop=True) on the table first."
                )
        if np.isnan(self.distance[i]):
            raise ValueError(
                f"Row {row!r} was dropped for a missing value, so it has no distance. "
                "Fill the value in, or explain another row."
            )
        return i


def find_outliers(
    data: Data,
    *,
    reference: Data | None = None,
    method: Literal["robust", "sample"] = "robust",
    alpha: float = 0.01,
    missing: Missing = "raise",
) -> Outliers:
    """The rows that lie too far out to belong with the rest.

    > flagged when P(a Gaussian row has at least this d) < alpha

    A Gaussian is fitted to `data`, or to `reference` if you have a table of normal rows, whose
    columns are then matched by name. About `alpha` of the rows of clean Gaussian data are
    flagged, because the p-values allow for the fit being an estimate.

    The `"robust"` fit needs 3 rows for each column, and its p-values are approximate. Those of
    the `"sample"` fit are exact, but outliers stretch that fit and can hide one another.

    ```pycon
    >>> import covguide as cg
    >>> hours = [1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1]
    >>> score = [2, 4, 5, 4, 5, 3, 3, 4, 5, 6, 9]
    >>> cg.find_outliers({"hours": hours, "score": score})
    1 of 11 rows flagged at alpha = 0.01. Chance alone would flag about 0.11.
      row     d  p-value  mostly  value  expected
      10   2.75  0.00074  score       9     4.154
    ```
    """
    require_choice("method", method, ("robust", "sample"))
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must lie between 0 and 1, such as 0.01, not {alpha}.")
    if reference is None:
        table = as_table(data, missing)
        gaussian, fitted = _fit(table, method)
        table.require_rows(table.p + 2)  # any fewer all lie at the same distance
        law = Law(int(fitted.sum()), table.p)
    else:
        try:
            gaussian, kept = _fit(as_table(reference, missing), method)
        except (TypeError, ValueError) as error:
            raise type(error)(f"In the reference table: {error}") from None
        law = Law(int(kept.sum()), len(gaussian.mean))
        table = as_points(data, law.p, gaussian.columns, missing)[0]
        table.require_rows(1)
        fitted = np.zeros(table.n, dtype=bool)
    d2 = gaussian._squared_distances(table)
    distance, p_value = table.aligned(np.sqrt(d2)), table.aligned(law.p_values(d2, fitted))
    flagged = p_value < alpha
    for array in distance, p_value, flagged:
        array.flags.writeable = False
    index = None if table.index is None else table.index.copy(deep=True)
    copy = replace(table, parts=[part.copy("K") for part in table.parts], index=index)
    return Outliers(distance, p_value, flagged, gaussian, alpha, copy, law, fitted)


def _fit(table: Table, method: str) -> tuple[Gaussian, Mask]:
    """The fit, and which rows went into it."""
    try:
        if method == "robust":
            return robust_fit(table)
        return sample_fit(table), np.ones(table.n, dtype=bool)
    except SingularCovarianceError as error:  # a shrunk fit has no p-values, so it is no remedy
        message = str(error).replace(', or fit with method="shrunk"', "")
        raise SingularCovarianceError(message) from None


def _summary(why: Explanation) -> list[str]:
    """A row's line in the report."""
    column = why.columns[0] if isinstance(why.columns[0], str) else f"column {why.columns[0]}"
    numbers = pair(why.values[0], why.expected[0])
    return [str(why.row), length(why.distance), chance(why.p_value), column, *numbers]

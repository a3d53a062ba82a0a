"""The mean and covariance of a table that arrives in parts."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from covguide._input import parameters, read
from covguide._input.libraries import labelled
from covguide._numerics.units import Units
from covguide._text.reprs import call
from covguide._text.words import counted, labels_for
from covguide._types import Data, Floats, Missing, Names
from covguide.moments import Scatter, scatter, standardised


@dataclass(frozen=True, repr=False, eq=False)
class Moments:
    """The count, mean and covariance of some rows, in a form that can be added up.

    > S = Sₐ + Sᵦ + (nₐ nᵦ / n)(x̄ᵦ − x̄ₐ)(x̄ᵦ − x̄ₐ)ᵀ, and Σ = S / (n − 1)

    S is the sum of the products of deviations. Make one with `Moments.of` for each part of a
    table, and join them with `+` or `sum`, in any order. The result is that of one pass over all
    the rows, but it holds none of them, so it stays small and can be pickled. If both parts have
    column names they are matched by name, and the left one sets the order.

    ```pycon
    >>> import covguide as cg
    >>> cg.Moments.of([[1, 2], [2, 4]]) + cg.Moments.of([[3, 5], [4, 4], [5, 5]])
    Moments(n=5, mean=[3.0, 4.0], cov=[[2.5, 1.5], [1.5, 1.5]])
    ```
    """

    _sums: Scatter
    _names: Names | None = None
    _library: str | None = None  # whose data frame the rows came in

    def __post_init__(self) -> None:
        if not isinstance(self._sums, Scatter):
            raise TypeError("Make Moments from rows with Moments.of(rows).")

    @classmethod
    def of(cls, rows: Data, *, missing: Missing = "raise") -> Moments:
        """Measure one part of a table, of any length.

        > S = XcᵀXc, kept with n and x̄

        A flat list or array is one column, as everywhere. So pass a single row as `[row]`.

        ```pycon
        >>> import covguide as cg
        >>> cg.Moments.of([[1, 2], [2, 4], [3, None]], missing="drop").n
        2
        ```
        """
        table = read.table(rows, missing, least=0)
        zeros = np.zeros((table.p, table.p))
        sums = scatter(table) if table.n else Scatter(0, zeros[0], zeros, Units.at([zeros[:1]]))
        return cls(sums, table.names, table.header[1] if table.header else None)

    @property
    def n(self) -> int:
        """The number of rows."""
        return int(self._sums.n)

    @property
    def columns(self) -> Names | None:
        """The column names, if the rows had any."""
        return self._names

    @property
    def mean(self) -> Floats:
        """The mean of each column, as an array."""
        read.require_rows(self.n, 1)
        return self._sums.units.moved_to(self._sums.mean).origin

    @property
    def cov(self) -> Any:
        """The covariance matrix: an array, or a labelled frame if the rows came in frames."""
        return self._labelled(self._covariance())

    @property
    def correlation(self) -> Any:
        """Pearson's correlation matrix, in the same form as `cov`."""
        read.require_rows(self.n, 2)
        read.require_spread(self._sums.matrix.diagonal(), self._labels())
        return self._labelled(standardised(self._sums.matrix))

    def __add__(self, other: Moments) -> Moments:
        if not isinstance(other, Moments):
            return NotImplemented
        if not (other.n or other.columns):  # an empty list cannot say how many columns it has
            return self
        if not (self.n or self.columns):
            return other
        a, b = self._sums, other._sums
        if self.columns and other.columns:
            parameters.order(self.columns, other.columns, "One part")  # refuses any extra column
            b = b[parameters.order(other.columns, self.columns, "One part")]
        elif len(a.mean) != len(b.mean):
            raise ValueError(
                f"One part has {counted(len(a.mean), 'column')} and another has {len(b.mean)}. "
                "Give every part the same columns."
            )
        sums = a + b if a.n and b.n else a if a.n else b
        return Moments(sums, self.columns or other.columns, self._library or other._library)

    def __radd__(self, zero: Literal[0]) -> Moments:
        """Let the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __repr__(self) -> str:
        fields: dict[str, Any] = {"n": self.n}
        with suppress(ValueError):  # too few rows, or a variance that a float cannot hold
            fields["mean"] = self.mean
            fields["cov"] = self._covariance()
        return call("Moments", fields | ({"columns": self.columns} if self.columns else {}))

    def _covariance(self) -> Floats:
        read.require_rows(self.n, 2)
        return self._sums.units.covariance_matrix(self._sums.matrix / (self.n - 1), self._labels())

    def _labels(self) -> list[str]:
        return labels_for(self.columns, len(self._sums.mean))

    def _labelled(self, matrix: Floats) -> Any:
        header = (self._names, self._library) if self._names and self._library else None
        return labelled(matrix, header)

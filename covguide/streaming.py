"""The mean and covariance of a table that arrives in parts."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from covguide.display import call
from covguide.frames import labelled
from covguide.inputs import Missing, as_table, find
from covguide.moments import Scatter, scatter
from covguide.reading import Data
from covguide.table import Floats, Names, require_rows


@dataclass(frozen=True, repr=False, eq=False)
class Moments:
    """The count, mean and covariance of some rows, in a form that can be added up.

    > S = Sₐ + Sᵦ + nₐ(x̄ₐ − x̄)(x̄ₐ − x̄)ᵀ + nᵦ(x̄ᵦ − x̄)(x̄ᵦ − x̄)ᵀ, and Σ = S / (n − 1)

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
        """Measure one part of a table, which may have one row or none.

        > S = XcᵀXc, kept with n and x̄

        ```pycon
        >>> import covguide as cg
        >>> cg.Moments.of([[1, 2], [2, 4], [3, None]], missing="drop").n
        2
        ```
        """
        table = as_table(rows, missing)
        library = table.header[1] if table.header else None
        return cls(scatter(table, least_rows=0), table.names, library)

    @property
    def n(self) -> int:
        """The number of rows."""
        return self._sums.n

    @property
    def columns(self) -> Names | None:
        """The column names, if the rows had any."""
        return self._names

    @property
    def mean(self) -> Floats:
        """The mean of each column, as an array."""
        require_rows(self.n, 1)
        return self._sums.origin + self._sums.offset

    @property
    def cov(self) -> Any:
        """The covariance matrix: an array, or a labelled frame if the rows came in frames."""
        require_rows(self.n, 2)
        return self._labelled(self._sums.covariance_matrix(1))

    @property
    def correlation(self) -> Any:
        """Pearson's correlation matrix, in the same form as `cov`."""
        require_rows(self.n, 2)
        return self._labelled(self._sums.correlation_matrix())

    def __add__(self, other: Moments) -> Moments:
        if not isinstance(other, Moments):
            return NotImplemented
        if not (other.n or other._names):  # an empty list cannot say how many columns it has
            return self
        if not (self.n or self._names):
            return other
        a, b = self._sums, other._sums
        if self._names and other._names and self._names != other._names:
            find(other._names, self._names, "One part")
            names = find(self._names, other._names, "One part")
            b = b.reordered([other._names.index(name) for name in names])
        elif len(a.labels) != len(b.labels):
            raise ValueError(
                f"One part has {len(a.labels)} columns and another has {len(b.labels)}. "
                "Give every part the same columns."
            )
        sums = replace(a + b, labels=(a if self._names else b).labels)
        return Moments(sums, self._names or other._names, self._library or other._library)

    def __radd__(self, zero: Literal[0]) -> Moments:
        """Let the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __repr__(self) -> str:
        fields: dict[str, Any] = {"n": self.n}
        with suppress(ValueError):  # too few rows, or a variance that a float cannot hold
            fields["mean"] = self.mean
            fields["cov"] = self._sums.covariance_matrix(1)
        return call("Moments", fields | ({"columns": self.columns} if self.columns else {}))

    def _labelled(self, matrix: Floats) -> Any:
        header = (self._names, self._library) if self._names and self._library else None
        return labelled(matrix, header)

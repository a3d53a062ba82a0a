"""The one form that observations take inside the package."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from covguide.display import listed, quoted

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Names = tuple[Hashable, ...]

Header = tuple[Any, str]  # a data frame's column labels, and the name of its library


@dataclass
class Table:
    """Columns of real numbers, in the caller's own memory and types.

    Floats are not searched for NaN or infinity on the way in, because that costs a pass over
    the data. Either one spoils any sum, so code that finds its result spoiled calls
    `require_finite` to learn where.
    """

    parts: list[NDArray[Any]]  # each is columns × rows: a whole table, or one column of it
    labels: list[str]  # what an error calls each column
    names: Names | None = None  # the caller's column names
    index: Any = None  # the caller's row labels
    header: Header | None = None  # if the caller gave a data frame
    kept: Mask | None = None  # which of the caller's rows are here, if not all
    weights: Floats | None = None  # one for each row, positive and at most 1
    gaps: Mask | None = None  # columns × rows: the missing values that "pairwise" leaves in
    remedies: tuple[str, ...] = ("drop",)  # what else the caller could pass as `missing`
    blank: Sequence[str] = ()  # the labels of columns in which every value was missing

    @property
    def n(self) -> int:
        return int(self.parts[0].shape[1])

    @property
    def p(self) -> int:
        return len(self.labels)

    @property
    def columns(self) -> list[NDArray[Any]]:
        return [column for part in self.parts for column in part]

    def row(self, i: int) -> Floats:
        return np.concatenate([part[:, i] for part in self.parts], dtype=np.float64)

    def typical_row(self) -> Floats:
        """For each column, a value of its own that is likely to lie near its mean."""
        if self.weights is not None:
            return self.row(int(self.weights.argmax()))
        step = self.n // 16 + 1
        sample = np.concatenate([part[:, ::step] for part in self.parts], dtype=np.float64)
        sample.sort()
        return sample[:, sample.shape[1] // 2].copy()

    def floats(self) -> Floats:
        """A checked float64 copy, columns × rows."""
        values = np.concatenate(self.parts, dtype=np.float64)
        if not np.isfinite(values).all():
            self.require_finite()
        return values

    def where(self, keep: Mask) -> "Table":
        """The rows for which `keep` is true."""
        kept = keep
        if self.kept is not None:
            kept = self.kept.copy()
            kept[self.kept] = keep
        rows = np.flatnonzero(keep)
        parts = [take(part, rows) for part in self.parts]
        weights = None if self.weights is None else self.weights[keep]
        return replace(self, parts=parts, kept=kept, weights=weights)

    def pop(self) -> NDArray[Any]:
        """Take off the last column, which was joined on only to line it up with the rest."""
        self.labels.pop()
        column: NDArray[Any] = self.parts.pop()[0]
        return column

    def aligned(self, per_row: Floats) -> Floats:
        """Line up a result with the caller's rows, with NaN for each that was dropped."""
        if self.kept is None:
            return per_row
        result = np.full((len(self.kept), *per_row.shape[1:]), np.nan)
        result[self.kept] = per_row
        return result

    def require_rows(self, least: int) -> None:
        advice = (
            f" Leave out {listed(self.blank)}, where every value is missing." if self.blank else ""
        )
        require_rows(self.n, least, advice)

    def require_finite(self, *, allow_infinity: bool = False) -> None:
        for j, column in enumerate(self.columns):
            if np.isnan(column).any():
                self.refuse_missing(j, np.isnan(column))
            if not allow_infinity and np.isinf(column).any():
                raise ValueError(
                    f"{self.labels[j]} is infinite in row {self.first_marked(np.isinf(column))}. "
                    "Correct the value, or remove the row."
                )

    def refuse_missing(self, j: int, gaps: Mask) -> NoReturn:
        raise ValueError(
            f"{self.labels[j]} has a missing value in row {self.first_marked(gaps)}. "
            f"Fill it in, or pass missing={quoted(self.remedies)}."
        )

    def first_marked(self, marked: Mask) -> str:
        """What the caller calls the first marked row."""
        row = int(marked.argmax())
        if self.kept is not None:
            row = int(np.flatnonzero(self.kept)[row])
        return repr(row if self.index is None else self.index[row : row + 1].tolist()[0])


def require_rows(n: int, least: int, advice: str = "") -> None:
    if n < least:
        needed = "1 complete row is" if least == 1 else f"{least} complete rows are"
        raise ValueError(f"At least {needed} needed, but the data have {n}.{advice}")


def take(part: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """Some rows of a part, gathered along its memory."""
    return part.take(rows, axis=1) if part.flags.c_contiguous else part.T[rows].T

"""The one form that observations take inside the package."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NoReturn

import numpy as np

from covguide._input.libraries import Header, labelled
from covguide._numerics.blocks import folded, side_by_side, walk
from covguide._numerics.units import EXTREME, Units, exponents_for, in_range
from covguide._text.words import likewise, listed, quoted
from covguide._types import Array, Floats, Mask, Names


@dataclass(frozen=True)
class Table:
    """Rows × columns of real numbers, which stay in the caller's own memory and types.

    A formula gets them as floats in safe `units`: whole from `values`, or a block at a time from
    `add_up` and `per_row`. Each of those refuses NaN and infinity.
    """

    parts: list[Array]  # each is rows × some of the columns
    labels: list[str]  # what an error calls each column
    names: Names | None = None  # the caller's column names
    index: Any = None  # the caller's row labels
    header: Header | None = None  # if the caller gave a data frame
    kept: Mask | None = None  # which of the caller's rows are here, if not all
    weights: Floats | None = None  # one for each row, positive and at most 1
    anchor: int = 0  # the row that columns are measured from: the heaviest, if there are weights
    gaps: Mask | None = None  # the missing values that "pairwise" and "keep" leave in
    remedies: Sequence[str] = ("drop",)  # what else the caller could pass as `missing`
    single: bool = False  # whether the caller gave one point, and not a table of them

    @property
    def n(self) -> int:
        return len(self.parts[0])

    @property
    def p(self) -> int:
        return len(self.labels)

    @cached_property
    def columns(self) -> list[Array]:
        return [column for part in self.parts for column in part.T]

    def rows(self, which: slice | Array) -> list[Array]:
        return [part[which] for part in self.parts]

    def present(self, *columns: int) -> list[Array]:
        """Some columns, in the rows where they all have values."""
        rows = slice(None) if self.gaps is None else ~self.gaps[:, columns].any(axis=1)
        return [self.columns[j][rows] for j in columns]

    def select(self, columns: list[int]) -> Table:
        return replace(
            self,
            parts=[self.columns[j][:, None] for j in columns],
            labels=[self.labels[j] for j in columns],
            names=self.names and tuple(self.names[j] for j in columns),
            gaps=None if self.gaps is None else self.gaps[:, columns],
        )

    def where(self, keep: Mask) -> Table:
        """The rows for which `keep` is true."""
        gaps = None if self.gaps is None or not self.gaps[keep].any() else self.gaps[keep]
        parts, kept = self.rows(np.flatnonzero(keep)), self.aligned(keep, False)
        return replace(self, parts=parts, kept=kept, gaps=gaps)

    def row(self, i: int) -> Table:
        """Row i of the caller's table."""
        at = i if self.kept is None else int(self.kept[:i].sum())
        gaps = None if self.gaps is None else self.gaps[at : at + 1]
        return Table(self.rows(slice(at, at + 1)), self.labels, self.names, gaps=gaps)

    def copy(self) -> Table:
        """The same rows, out of the caller's reach."""
        index = None if self.index is None else self.index.copy(deep=True)
        parts = [part.copy("K") for part in self.parts]
        return replace(self, parts=parts, index=index, single=False)

    @cached_property
    def units(self) -> Units:
        """Units that are safe for every row. Finding them checks every value."""
        parts = self.parts if self.gaps is None else [self.present(j)[0] for j in range(self.p)]
        ends = np.vstack([np.c_[x.min(axis=0), x.max(axis=0)] for x in parts], dtype=np.float64)
        sizes = np.abs(ends).max(axis=1)
        units = Units.at(self.parts, self.anchor) if self.gaps is None else self.medians()
        if ((sizes > 1 / EXTREME) & (sizes < EXTREME)).all():  # which a NaN is not
            return units
        self.require_finite()
        return units.rescaled(exponents_for(sizes))

    def medians(self) -> Units:
        """Unscaled units from each column's median, which no outlier can move."""
        ordered = (
            np.sort(x) if len(x) else np.zeros(1) for j in range(self.p) for x in self.present(j)
        )
        middles = [x[[len(x) // 2, (len(x) - 1) // 2], None] for x in ordered]
        upper = Units.at(middles)
        return upper.moved_to(upper.measure(middles)[1] / 2)

    def values(self, units: Units | None = None) -> Floats:
        """The whole table as a new array, in `units` or in others, with NaN in any `gaps`."""
        if units:
            self.require_finite()
        values = (units or self.units).measure(self.parts)
        return values if self.gaps is None else np.where(self.gaps, np.nan, values)

    def floats(self) -> Floats:
        """The same in the data's own units, and unchecked."""
        values = np.concatenate(self.parts, axis=1, dtype=np.float64)
        return values if self.gaps is None else np.where(self.gaps, np.nan, values)

    def in_order(self) -> list[Array]:
        """The columns, fit only for comparing: their order is exact, and may include infinities."""
        self.require_finite(allow_infinity=True)
        return self.columns

    def each_column(self, change: Callable[[Array], Floats]) -> Table:
        """The table with each column replaced by a function of its order."""
        columns = side_by_side(change, self.in_order(), self.n * self.p)
        return replace(self, parts=[column[:, None] for column in columns])

    @property
    def grain(self) -> Floats:
        """For each column, how far storing a value may have moved it, in `units`."""
        sizes = [np.spacing(np.abs(x).max()) if x.dtype.kind == "f" else 0 for x in self.columns]
        return np.asarray(np.ldexp(np.array(sizes, dtype=np.float64), -self.units.exponents))

    @property
    def precision(self) -> float:
        """The share of a value that storing it may have lost, in the coarsest column."""
        kinds = [part.dtype for part in self.parts if part.dtype.kind == "f"]
        return float(max(np.finfo(kind).eps for kind in [np.dtype(float), *kinds]))

    def add_up(self, scatter_of: Callable[[Floats, Units, Floats | None], Any]) -> Any:
        """The sum of `scatter_of(block, units, weights)` over the blocks.

        Checking every value first would cost a pass over the table. But a NaN or an extreme
        value shows in the small result, so the values are searched only if that is spoiled.
        """

        def total_in(units: Units) -> Any:
            def measure(rows: slice) -> Any:
                weights = None if self.weights is None else self.weights[rows]
                return scatter_of(units.measure(self.rows(rows)), units, weights)

            return walk(measure, self.n, self.p, len(self.parts))

        total = total_in(Units.at(self.parts, self.anchor))
        sound = in_range(total.matrix.diagonal()).all()
        return total if sound or not self.units.exponents.any() else total_in(self.units)

    def per_row(self, formula: Callable[[Floats], Floats], centre: Units, *shape: int) -> Floats:
        """A result of some shape for each row, from its deviations from a centre.

        The formula must work along the last axis, because it may be given a stack of blocks.
        """
        result = np.empty((self.n, *shape))

        def fill(rows: slice) -> int:
            answers = formula(folded(centre.measure(self.rows(rows))))
            result[rows] = answers.reshape(-1, *shape)
            return int(not np.isfinite(answers).all())

        if self.n and walk(fill, self.n, self.p, len(self.parts), copies=2):
            self.require_near(result)
        return result

    def aligned(self, per_row: Array, filler: float = np.nan) -> Array:
        """Line up a result with the caller's rows, filling the place of each that was dropped."""
        if self.kept is None:
            return per_row
        result = np.full((len(self.kept), *per_row.shape[1:]), filler)
        result[self.kept] = per_row
        return result

    def labelled(self, matrix: Floats) -> Any:
        """A matrix over the columns, as the caller's kind of data frame if the caller gave one."""
        return labelled(matrix, self.header)

    def label(self, i: int) -> Hashable:
        """What the caller calls row i of their table."""
        label: Hashable = int(i) if self.index is None else self.index[i : i + 1].tolist()[0]
        return label

    def first(self, marked: Any) -> str:
        """What an error calls the first marked row."""
        return repr(self.label(int(self.aligned(marked, False).argmax())))

    def require_near(self, per_row: Floats) -> None:
        """Refuse the first row whose result is not finite."""
        if not np.isfinite(per_row).all():
            self.require_finite()
            row = self.first(~np.isfinite(per_row.reshape(self.n, -1)).all(axis=1))
            raise ValueError(f"Row {row} is too far from the mean for a float. Check its units.")

    def require_finite(self, *, allow_infinity: bool = False) -> None:
        if all(np.isfinite(part).all() for part in self.parts):
            return
        there = np.True_ if self.gaps is None else ~self.gaps
        if (nans := np.hstack([np.isnan(part) for part in self.parts]) & there).any():
            self.refuse_missing(nans)
        infinite = np.hstack([np.isinf(part) for part in self.parts]) & there
        if infinite.any() and not allow_infinity:
            self.refuse(infinite, "is infinite", "Correct the value, or remove the row")

    def refuse_missing(self, gaps: Any) -> NoReturn:
        no_rows_left = self.n > 1 and gaps.any(axis=1).all()
        options = [option for option in self.remedies if option != "drop" or not no_rows_left]
        remedy = f"Fill it in, or pass missing={quoted(options)}" if options else "Fill it in"
        self.refuse(gaps, "has a missing value", (self.n > 1 and self.blank(gaps)) or remedy)

    def blank(self, gaps: Any) -> str:
        """The remedy for columns that have no value at all, if there are any."""
        labels = list(compress(self.labels, gaps.all(axis=0)))
        return f"Leave out {listed(labels)}, where every value is missing" if labels else ""

    def refuse(self, cells: Mask, fault: str, remedy: str) -> NoReturn:
        """Name the first cell at fault, and every other column that has one."""
        spoiled = np.flatnonzero(cells.any(axis=0))
        labels, row = [self.labels[j] for j in spoiled], self.first(cells[:, spoiled[0]])
        raise ValueError(f"{labels[0]} {fault} in row {row}. {remedy}.{likewise(labels)}")

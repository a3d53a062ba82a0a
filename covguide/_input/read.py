"""The one reader: from a function's arguments to a `Table`.

Whatever carries labels is matched by them, or refused. Position is used only where there are none.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from covguide._input import pieces
from covguide._input.libraries import by_name, index_of, is_series, row_by_name, wrap
from covguide._input.objects import is_gap, is_numeral
from covguide._input.pieces import Piece
from covguide._input.table import Table
from covguide._numerics.units import near_one
from covguide._text.words import counted, likewise, listed, pairs_of, quoted
from covguide._types import Array, Column, Data, Floats, Missing, MissingOrPairwise, Names

MOST_NUMBERED_GROUPS = 10  # among groups named by words, as in 1, 2, 3 and "more"


def columns(missing: Missing, least: int = 2, *, ordinal: bool = False, **named: Column) -> Table:
    """Separate columns with at least so many rows. Errors call them by their keywords."""
    found = [pieces.of_column(column, label, ordinal) for label, column in named.items()]
    return join(found, missing, least)


def orders(x: Column, y: Column, missing: Missing, least: int = 2) -> list[Array]:
    """Two columns that vary, of which only the order will be used."""
    pair = columns(missing, least, ordinal=True, x=x, y=y)
    require_spread([column.min() < column.max() for column in pair.in_order()], pair.labels)
    return pair.columns


def vectors(u: Column, v: Column, missing: Missing) -> list[Floats]:
    """Two vectors that have a direction, at lengths that are safe to square."""
    pair = columns(missing, 1, u=u, v=v)
    pair.require_finite()
    both = [near_one(vector) for vector in pair.floats().T]
    for label, vector in zip(pair.labels, both, strict=True):
        if not vector.any():
            raise ValueError(f"{label} is all zeros, so it has no direction to take an angle from.")
    return both


def table(data: Data, missing: str, least: int = 2, remedies: Sequence[str] = ("drop",)) -> Table:
    """A table with at least so many rows. `remedies` are what `missing` may be, beside "raise"."""
    return join(pieces.of_table(data), missing, least, remedies)


def as_it_is(data: Data) -> Table:
    """A table of any length, with any gaps left in."""
    return table(data, "pairwise", 0, ["pairwise"])


def for_matrix(
    data: Data, missing: MissingOrPairwise, *, weights: Column = None, ordinal: bool = False
) -> Table:
    """A table that may keep its gaps, or have a weight for each row."""
    found = pieces.of_table(data, ordinal)
    if weights is None:
        return join(found, missing, 2, ("drop", "pairwise"))
    if missing == "pairwise":
        raise ValueError('weights cannot be used with missing="pairwise". Pass missing="drop".')
    table, (w,) = beside(found, [pieces.of_column(weights, "weights")], missing, 2)
    if (w < 0).any():
        raise ValueError(
            f"weights is negative in row {table.first(w < 0)}. Give weights of 0 or more."
        )
    w = near_one(w.astype(np.float64))
    if np.count_nonzero(w) < 2:
        raise ValueError("weights is zero in all rows, or all but one. Give 2 rows some weight.")
    if not w.all():
        table.require_finite()
        table, w = table.where(w > 0), w[w > 0]
    return replace(table, weights=w, anchor=int(w.argmax()))


def grouped(
    found: list[Piece], by: Column, missing: Missing, least: int
) -> tuple[Table, dict[Hashable, Table]]:
    """The whole table, and each group's rows of it."""
    labels, groups = pieces.of_groups(by)
    table, (codes,) = beside(found, [labels], missing, least)
    table.require_finite()  # only the whole table knows the caller's row labels
    members = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum())
    return table, {
        group: Table(table.rows(rows), table.labels, table.names)
        for group, rows in zip(groups, members, strict=False)
        if len(rows)
    }


def given(x: Column, y: Column, data: Data, missing: Missing) -> tuple[Table, list[Array]]:
    """x, y and the given columns of numbers, and the rows' places in each given grouping."""
    found, groupings = [pieces.of_column(x, "x"), pieces.of_column(y, "y")], []
    for piece in pieces.of_table(data, prefix="given column"):
        if piece.holds == "categories" or (piece.holds.startswith("text") and is_labels(piece)):
            codes = pieces.of_groups(piece.values[:, 0])[0].values
            groupings.append(piece._replace(values=codes, holds=""))
        else:
            found.append(piece)
    table, places = beside(found, groupings, missing, least=3)
    require_rows(table.n, table.p)
    return table, places


def is_labels(text: Piece) -> bool:
    """Whether text can be names of groups, and is not measurements with a stray "?" among them."""
    kinds = [is_numeral(str(item)) for item in set(text.values[:, 0].tolist()) if not is_gap(item)]
    return all(kinds) or sum(kinds) <= max(len(kinds) / 2, MOST_NUMBERED_GROUPS)


def points(
    x: Data,
    p: int,
    names: Names | None,
    missing: str,
    least: int = 0,
    remedies: Sequence[str] = ("drop",),
) -> Table:
    """One point with p coordinates, or a table of them, in the order of the names if any."""
    if isinstance(x, Table):
        return x
    x, single = wrap(x), False
    if is_series(x) and is_one_column(x, p, names):
        named = by_name(x)
    elif (named := row_by_name(x, names)) is None:
        x = pieces.as_array(x.to_list() if is_series(x) else x, "x")
        single = x.ndim == 0 or (x.ndim == 1 and p > 1)
        x = x.reshape(1, -1) if single else x
    if named is not None:
        x = chosen(named, names, "x")
        single = not any(map(is_column, x.values()))
        x = {name: [value] for name, value in x.items()} if single else x
    found = pieces.of_table(x)
    if (width := sum(len(piece.labels) for piece in found)) != p:
        raise ValueError(f"Each point needs {p} coordinates, one per column, but x has {width}.")
    return replace(join(found, missing, least, remedies), single=single)


def is_one_column(series: Any, p: int, names: Names | None) -> bool:
    """Whether a series is a column of a table, and not a row. Names that are text can tell."""
    words, index = [name for name in names or () if isinstance(name, str)], index_of(series)
    if index is not None and any(word in index for word in words):
        return False
    return p == 1 or series.name in words


def is_column(values: Any) -> bool:
    sized = hasattr(values, "__len__") and not isinstance(values, str)
    return sized and getattr(values, "ndim", 1) > 0


def chosen(named: Mapping[Any, Any], names: Iterable[Hashable] | None, what: str) -> dict[Any, Any]:
    """The entries with these names, in their order, or all if there are no names."""
    names = list(named if names is None else names)
    if absent := [repr(name) for name in names if name not in named]:
        instead = f", but it has {next(iter(named))!r}" if len(named) == len(names) == 1 else ""
        raise ValueError(
            f"{what} has no {listed(absent, 'or')}{instead}. Columns are matched by name."
        )
    return {name: named[name] for name in names}


def beside(
    found: list[Piece], extras: list[Piece], missing: Missing, least: int
) -> tuple[Table, list[Array]]:
    """A table, and some more columns that are lined up with it but are no part of it."""
    both, k = join([*found, *extras], missing, least), len(found)
    labels = both.labels[: both.p - len(extras)]
    replace(both, parts=both.parts[k:], labels=both.labels[len(labels) :]).require_finite()
    return replace(both, parts=both.parts[:k], labels=labels), [x[:, 0] for x in both.parts[k:]]


def join(
    found: list[Piece], missing: str, least: int, remedies: Sequence[str] = ("drop",)
) -> Table:
    """Set pieces side by side, once sure that they hold numbers and that their rows correspond."""
    if odd := [piece for piece in found if piece.holds]:
        raise TypeError(
            f"{odd[0].labels[0]} holds {odd[0].holds}. Leave it out, or convert it to real numbers."
            + likewise([piece.labels[0] for piece in odd])
        )
    if odd := [piece for piece in found if piece.loss]:
        raise ValueError(f"{odd[0].labels[0]} {odd[0].loss}" + likewise([p.labels[0] for p in odd]))
    first, indexed = found[0], [piece for piece in found if piece.index is not None]
    if odd := [piece for piece in found if len(piece.values) != len(first.values)]:
        raise ValueError(
            f"{first.labels[0]} has length {len(first.values)} but {odd[0].labels[0]} "
            f"has length {len(odd[0].values)}. Give each one value per row."
        )
    if odd := [piece for piece in indexed[1:] if not piece.index.equals(indexed[0].index)]:
        raise ValueError(
            f"{indexed[0].labels[0]} and {odd[0].labels[0]} have different indexes. "
            "Align them, or use .to_numpy() to pair them by position."
        )
    table = Table(
        parts=[np.asarray(piece.values) for piece in found],
        labels=list(chain(*(piece.labels for piece in found))),
        names=tuple(chain(*(piece.names for piece in found))) or None,
        index=indexed[0].index if indexed else None,
        header=first.header,
        remedies=remedies,
    )
    if missing != "raise" or any(hasattr(piece.values, "mask") for piece in found):
        gaps = np.vstack([np.ma.filled(np.isnan(piece.values), True).T for piece in found]).T
        return settle_gaps(table, gaps, missing, least)
    require_rows(len(first.values), least)
    return table


def settle_gaps(table: Table, gaps: Any, missing: str, least: int) -> Table:
    """Refuse a table's gaps, drop their rows, or mark them, as the caller asked."""
    choice("missing", missing, ("raise", *table.remedies))
    if gaps.any() and missing == "raise":
        table.refuse_missing(gaps)
    elif gaps.any() and missing == "pairwise":
        return replace(table, gaps=gaps)
    elif gaps.any():
        dropped = gaps.any(axis=1) if missing == "drop" else gaps.all(axis=1)
        table = replace(table, gaps=gaps).where(~dropped)
    require_rows(table.n, least, table.blank(gaps) if gaps.any() else "")
    return table


def choice(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{option} must be {quoted(choices)}, not {value!r}.")


def require_rows(n: int, least: int, remedy: str = "") -> None:
    if n < least:
        needed = "1 complete row is" if least == 1 else f"{least} complete rows are"
        raise ValueError(
            f"At least {needed} needed, but the data have {n}." + (remedy and f" {remedy}.")
        )


def require_values(table: Table, least: int, must_vary: bool) -> None:
    """Refuse the columns of a table with gaps that have too few values, or only one."""
    present = [table.present(j)[0] for j in range(table.p)]
    if short := [j for j, x in enumerate(present) if len(x) < least]:
        labels = [table.labels[j] for j in short]
        raise ValueError(
            f"{labels[0]} has {counted(len(present[short[0]]), 'complete row')}, but at least "
            f"{least} are needed. Leave out that column.{likewise(labels)}"
        )
    if must_vary:
        require_spread([x.min() < x.max() for x in present], table.labels)


def require_overlap(table: Table) -> None:
    """Refuse a table with gaps that says nothing of how some two columns vary together."""
    require_values(table, table.p + 1, must_vary=False)  # the others would fit any fewer exactly
    there = 1.0 - np.asarray(table.gaps)
    if pairs := pairs_of(table.labels, there.T @ there < 2):
        raise ValueError(f"Fewer than 2 rows have {pairs}. Leave out one column of each such pair.")


def require_spread(spreads: Sequence[Any] | Array, labels: list[str]) -> None:
    if constant := [label for label, spread in zip(labels, spreads, strict=True) if not spread]:
        raise ValueError(
            f"{constant[0]} is constant, so its correlation is undefined. Use a column that varies."
            + likewise(constant)
        )

"""The one conversion from a function's arguments to a `Table`.

`reading` turns each argument into pieces. Here they are matched up, by row and by name, and
missing values are refused or dropped.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Literal

import numpy as np

from covguide.display import label_for, listed, quoted
from covguide.frames import is_frame, is_series, keys_of, names_of, native, wrap
from covguide.objects import as_array, is_column, packed
from covguide.reading import Column, Data, Piece, gaps_in, read_column, read_groups, read_table
from covguide.table import Floats, Names, Table, take

Missing = Literal["raise", "drop"]
MissingOrPairwise = Literal["raise", "drop", "pairwise"]


def as_columns(missing: Missing, *, ordinal: bool = False, **columns: Column) -> Table:
    """Convert separate columns, which errors will call by their keywords."""
    return join([read_column(column, label, ordinal) for label, column in columns.items()], missing)


def as_table(
    data: Data, missing: MissingOrPairwise, *, ordinal: bool = False, pairwise: bool = False
) -> Table:
    """Convert a table.

    With `ordinal`, ordered categories count as their positions. With `pairwise`, that is one of
    the choices for `missing`.
    """
    return join(read_table(data, ordinal), missing, pairwise)


def as_weighted(data: Data, weights: Column, missing: MissingOrPairwise) -> Table:
    """Convert a table with a weight for each row, and leave out the rows that weigh nothing."""
    if missing == "pairwise":
        raise ValueError('weights cannot be used with missing="pairwise". Pass missing="drop".')
    table = join([*read_table(data), read_column(weights, "weights")], missing)
    column = replace(table, parts=table.parts[-1:], labels=["weights"])
    w = column.floats()[0]
    table.pop()
    if (w < 0).any():
        raise ValueError(
            f"weights is negative in row {table.first_marked(w < 0)}. Give weights of 0 or more."
        )
    table.weights = np.ldexp(w, -np.frexp(w.max(initial=0))[1])  # only their ratios matter
    if table.weights.all():
        return table
    if np.count_nonzero(table.weights) < 2:
        raise ValueError("weights is zero in all rows, or all but one. Give 2 rows some weight.")
    table.require_finite()
    return table.where(table.weights > 0)


def as_numbers(data: Data, what: str) -> tuple[Floats, Names | None]:
    """Convert a matrix of parameters, in which nothing may be missing. Give its names too."""
    pieces = read_table(data)
    for piece in pieces:
        finite = np.isfinite(piece.values)
        if not (sound := finite if piece.gaps is None else finite & ~piece.gaps).all():
            raise ValueError(
                f"{what} has a missing or infinite value. Give a number for each"
                + (f" entry of {piece.labels[sound.all(axis=1).argmin()]}." if piece.names else ".")
            )
    table = join(pieces, "raise")
    return np.concatenate(table.parts, dtype=np.float64).T, table.names


def as_vector(values: Column, what: str, p: int, names: Names | None) -> Floats:
    """Convert one parameter per column, matched by name where both sides have names."""
    keys = keys_of(values)
    if keys is not None:
        values = [values[key] for key in (keys if names is None else find(names, keys, what))]
    vector = as_numbers(values if is_column(values) else [values], what)[0]
    if vector.shape != (p, 1):
        raise ValueError(f"{what} must be a flat list with one number for each column, {p} in all.")
    return vector[:, 0]


def as_points(x: Data, p: int, names: Names | None, missing: Missing) -> tuple[Table, bool]:
    """Convert points with p coordinates, and say whether `x` was a single point."""
    keys = keys_of(x) or ()
    # A series is one row of a frame, except that for p = 1 it may well be the column.
    is_row = keys and names and (p > 1 or (isinstance(names[0], str) and names[0] in keys))
    if isinstance(x, Mapping) or is_row:
        if is_row and keys == names:  # as when each row of the fitted frame is scored in turn
            values = list(x.values()) if isinstance(x, Mapping) else x.to_list()
            if not is_column(values[0]) and (row := packed(values)) is not None:
                piece = Piece(row[:, None], list(map(label_for, keys)), names=keys)
                return join([piece], missing), True
        x = {key: x[key] for key in find(names, keys, "x")} if names else x
        single = not any(map(is_column, x.values()))
        x = {key: [value] for key, value in x.items()} if single else x
    elif native(x, "DataFrame") and names in (None, names_of(x)):
        single = False
    elif is_frame(x := wrap(x)):
        single = False
        if names:
            x = {name: x.get_column(name) for name in find(names, x.columns, "x")}
    elif is_series(x) and p == 1:
        single = False
    else:
        x = as_array(x.to_list() if is_series(x) else x, "x", exact=False)
        single = x.ndim == 0 or (x.ndim == 1 and p > 1)
        x = x.reshape(1, -1) if single else x
    pieces = read_table(x)
    width = sum(len(piece.labels) for piece in pieces)
    if width != p:
        raise ValueError(f"Each point needs {p} coordinates, one per column, but x has {width}.")
    return join(pieces, missing), single


def join(pieces: list[Piece], missing: MissingOrPairwise, pairwise: bool = False) -> Table:
    """Set pieces side by side, once sure that their rows correspond."""
    remedies = ("drop", "pairwise") if pairwise else ("drop",)
    require_choice("missing", missing, ("raise", *remedies))
    first = indexed = pieces[0]
    for piece in pieces[1:]:
        if piece.values.shape[1] != first.values.shape[1]:
            raise ValueError(
                f"{first.labels[0]} has length {first.values.shape[1]} but {piece.labels[0]} has "
                f"length {piece.values.shape[1]}. Give each one value per row."
            )
        if indexed.rows is None:
            indexed = piece
        elif piece.rows is not None and not piece.rows.equals(indexed.rows):
            raise ValueError(
                f"{indexed.labels[0]} and {piece.labels[0]} have different indexes. "
                "Align them, or use .to_numpy() to pair them by position."
            )
    table = Table(
        parts=[piece.values for piece in pieces],
        labels=list(chain(*[piece.labels for piece in pieces])),
        names=tuple(chain(*[piece.names for piece in pieces])) if first.names else None,
        header=first.header,
        index=indexed.rows,
        remedies=remedies,
    )
    if missing == "pairwise":
        gaps = np.concatenate([gaps_in(piece) for piece in pieces])
        table.gaps = gaps if gaps.any() else None
        return table
    if missing == "drop":
        complete = np.ones(table.n, dtype=bool)
        for piece in pieces:
            complete &= ~gaps_in(piece).any(axis=0)
        if table.n and not complete.any():
            blank = np.concatenate([gaps_in(piece).all(axis=1) for piece in pieces])
            table.blank = list(compress(table.labels, blank))
        return table if complete.all() else table.where(complete)
    for piece in pieces:
        if piece.gaps is not None and piece.gaps.any():
            j = int(piece.gaps.any(axis=1).argmax())
            replace(table, labels=piece.labels).refuse_missing(j, piece.gaps[j])
    return table


def split(pieces: list[Piece], by: Column, missing: Missing) -> tuple[Table, dict[Hashable, Table]]:
    """Join the pieces, and give the whole table and each group's rows of it.

    Only the whole table knows the caller's row labels, so look for faults there first.
    """
    labels, groups = read_groups(by)
    table = join([*pieces, labels], missing)
    codes = table.pop()
    order = codes.argsort(kind="stable")
    parts = [take(part, order) for part in table.parts]
    edges = np.bincount(codes + 1).cumsum()
    return table, {
        group: Table([part[:, a:b] for part in parts], table.labels, table.names)
        for group, a, b in zip(groups, edges, edges[1:], strict=False)
        if a < b
    }


def find(names: Names, available: Sequence[Hashable], what: str) -> Names:
    """Give back `names`, once sure that all are available."""
    there = set(available)
    if absent := [repr(name) for name in names if name not in there]:
        raise ValueError(f"{what} has no {listed(absent, 'or')}. Columns are matched by name.")
    return names


def require_choice(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{option} must be {quoted(choices)}, not {value!r}.")


def require_share(option: str, value: float) -> None:
    if not 0 < value < 1:
        raise ValueError(f"{option} must lie between 0 and 1, such as 0.95, not {value}.")

"""The one conversion from whatever the caller has to a `Table`.

`read_column`, `read_table` and `read_groups` turn arguments into pieces, and `join` sets the
pieces side by side and deals with missing values.
"""

import sys
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Number
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from covguide.display import listed
from covguide.table import Floats, Mask, Names, Table

Column: TypeAlias = Any  # a list, a one-dimensional array or a series
Data: TypeAlias = Any  # a list of rows, a two-dimensional array, a dict of columns or a frame
Missing = Literal["raise", "drop"]


class Piece(NamedTuple):
    """One or more columns that have a type in common."""

    values: NDArray[Any]  # columns × rows
    labels: list[str]
    gaps: Mask | None = None  # missing values other than NaN
    rows: Any = None  # the pandas index
    name: Hashable = None


def as_columns(missing: Missing, *, ordinal: bool = False, **columns: Column) -> Table:
    """Convert separate columns, which errors will call by their keywords."""
    return join([read_column(column, label, ordinal) for label, column in columns.items()], missing)


def as_table(data: Data, missing: Missing, *, ordinal: bool = False) -> Table:
    """Convert a table. With `ordinal`, ordered categories count as their positions."""
    data = wrap(data)
    table = join(read_table(data, ordinal), missing)
    table.frame = data if is_frame(data) else None
    return table


def as_numbers(data: Data, what: str) -> tuple[Floats, Names | None]:
    """Convert a matrix of parameters, in which nothing may be missing. Give its names too."""
    pieces = read_table(data)
    for piece in pieces:
        if gaps_in(piece).any() or np.isinf(piece.values).any():
            raise ValueError(f"{what} has a missing or infinite value. Give a number for each.")
    table = join(pieces, "raise")
    return table.floats().T, table.names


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
    keys = keys_of(x)
    if isinstance(x, Mapping) or (keys and names and p > 1):
        x = {key: x[key] for key in find(names, keys or (), "x")} if names else x
        single = not any(map(is_column, x.values()))
        x = {key: [value] for key, value in x.items()} if single else x
    elif is_frame(x := wrap(x)):
        single = False
        if names:
            x = {name: x.get_column(name) for name in find(names, x.columns, "x")}
    elif is_series(x) and p == 1:
        single = False
    else:
        x = as_array(x.to_list() if is_series(x) else x, "x")
        single = x.ndim == 0 or (x.ndim == 1 and p > 1)
        x = x.reshape(1, -1) if single else x
    pieces = read_table(x)
    width = sum(len(piece.labels) for piece in pieces)
    if width != p:
        raise ValueError(f"Each point needs {p} coordinates, one per column, but x has {width}.")
    return join(pieces, missing), single


def join(pieces: list[Piece], missing: Missing) -> Table:
    """Set pieces side by side, once sure that their rows correspond."""
    require_choice("missing", missing, ("raise", "drop"))
    first = pieces[0]
    indexed = next((piece for piece in pieces if piece.rows is not None), first)
    for piece in pieces[1:]:
        if piece.values.shape[1] != first.values.shape[1]:
            raise ValueError(
                f"{first.labels[0]} has length {first.values.shape[1]} but {piece.labels[0]} has "
                f"length {piece.values.shape[1]}. Give each one value per row."
            )
        if piece.rows is not None and not piece.rows.equals(indexed.rows):
            raise ValueError(
                f"{indexed.labels[0]} and {piece.labels[0]} have different indexes. "
                "Align them, or use .to_numpy() to pair them by position."
            )
    table = Table(
        parts=[piece.values for piece in pieces],
        labels=[label for piece in pieces for label in piece.labels],
        names=None if first.name is None else tuple(piece.name for piece in pieces),
        index=indexed.rows,
    )
    if missing == "drop":
        complete = np.ones(table.n, dtype=bool)
        for piece in pieces:
            complete &= ~gaps_in(piece).any(axis=0)
        return table if complete.all() else table.where(complete)
    for piece in pieces:
        if piece.gaps is not None and piece.gaps.any():
            j = int(piece.gaps.any(axis=1).argmax())
            replace(table, labels=piece.labels).refuse_missing(j, piece.gaps[j])
    return table


def gaps_in(piece: Piece) -> Mask:
    nans: Mask = np.isnan(piece.values)
    return nans if piece.gaps is None else nans | piece.gaps


def read_table(data: Data, ordinal: bool = False, prefix: str = "column") -> list[Piece]:
    data = wrap(data)
    if is_frame(data):
        data = {series.name: series for series in data.iter_columns()}
    if isinstance(data, Mapping):
        pieces = [
            read_column(column, repr(name), ordinal)._replace(labels=[repr(name)], name=name)
            for name, column in data.items()
        ]
    elif is_series(data):
        pieces = [read_column(data, f"{prefix} 0", ordinal)]
    else:
        array = as_array(data, "The table")
        if array.ndim not in (1, 2):
            raise ValueError(
                f"Expected rows and columns, but got a {array.ndim}-dimensional "
                f"{type(data).__name__}. Pass a list of rows, an array or a data frame."
            )
        columns = array.T if array.ndim == 2 else array[None]
        labels = [f"{prefix} {j}" for j in range(len(columns))]
        if array.dtype.kind in "biuf":
            pieces = [unmask(columns, labels)] if labels else []
        else:
            pieces = list(map(read_column, columns, labels))
    if not pieces:
        raise ValueError("The table has no columns. Give it at least one.")
    return pieces


def read_column(column: Column, label: str, ordinal: bool = False) -> Piece:
    column = wrap(column)
    if is_series(column):
        return read_series(column, label, ordinal)
    array = as_array(column, label)
    if array.ndim != 1:
        raise ValueError(f"{label} must be one column of values, but it has shape {array.shape}.")
    if array.dtype.kind in "biuf":
        return unmask(array[None], [label])
    if array.dtype.kind != "O":
        kinds = {"c": "complex numbers", "M": "dates", "m": "durations"}
        raise not_numbers(label, kinds.get(array.dtype.kind, "text"))
    return read_objects(array.tolist(), label)


def read_series(series: Any, label: str, ordinal: bool) -> Piece:
    import narwhals as nw

    label = label if series.name in (None, "") else repr(series.name)
    dtype = series.dtype
    if dtype.is_integer() or dtype.is_float() or dtype == nw.Boolean:
        array = series.to_numpy()
        piece = Piece(array[None], [label])
        if not dtype.is_float() and array.dtype.kind not in "biu":  # nulls have forced a cast
            filled = series.fill_null(False if dtype == nw.Boolean else 0).to_numpy()
            piece = Piece(filled[None], [label], series.is_null().to_numpy()[None])
    elif dtype in (nw.Categorical, nw.Enum):
        if not (ordinal and nw.is_ordered_categorical(series)):
            raise not_numbers(label, "categories")
        place = {category: i for i, category in enumerate(series.cat.get_categories().to_list())}
        piece = read_objects([place.get(item) for item in series.to_list()], label)
    elif dtype.is_temporal():
        raise not_numbers(label, "dates or times")
    else:
        piece = read_objects(series.to_list(), label)
    return piece._replace(rows=nw.maybe_get_index(series))


def read_objects(items: list[Any], label: str) -> Piece:
    """Read Python objects one at a time, so that a gap does not turn integers into floats."""
    gaps = [is_gap(item) for item in items]
    numbers = [0 if gap else item for item, gap in zip(items, gaps, strict=True)]
    for item in numbers:
        if isinstance(item, complex | np.complexfloating):
            raise not_numbers(label, "complex numbers")
        if not isinstance(item, Number | np.bool_) or isinstance(item, np.timedelta64):
            kind = "text" if isinstance(item, str | bytes) else f"{type(item).__name__} values"
            raise not_numbers(label, kind)
    values = np.array(numbers, dtype=np.float64)
    if all(isinstance(item, int | np.integer) for item in numbers):
        with suppress(OverflowError):
            values = np.array(numbers, dtype=np.int64 if (values < 0).any() else np.uint64)
    return Piece(values[None], [label], np.array([gaps], dtype=bool))


def read_groups(by: Column) -> tuple[Piece, Names]:
    """Read labels of any type as positions in the sorted tuple of groups, and give that too."""
    by = wrap(by)
    if not is_series(by) and as_array(by, "by").ndim != 1:
        raise ValueError("by must be one column, with a group label for each row.")
    items = by.to_list() if is_series(by) else as_array(by, "by").tolist()
    groups = [group for group in dict.fromkeys(items) if not is_gap(group)]
    with suppress(TypeError):  # labels that have no order stay as they came
        groups = sorted(groups)
    place = {group: i for i, group in enumerate(groups)}
    codes = np.array([[place.get(item, -1) for item in items]], dtype=np.intp)
    return Piece(codes, ["by"], codes < 0, index_of(by)), tuple(groups)


def split(pieces: list[Piece], by: Column, missing: Missing) -> tuple[Table, dict[Hashable, Table]]:
    """Join the pieces, and give the whole table and each group's rows of it."""
    labels, groups = read_groups(by)
    table = join([*pieces, labels], missing)
    codes = table.parts.pop()[0]
    table.labels.pop()
    table.names = table.names and table.names[:-1]
    return table, {groups[code]: table.where(codes == code) for code in np.unique(codes)}


def as_array(values: Any, label: str) -> NDArray[Any]:
    if isinstance(values, np.ndarray):
        return values if hasattr(values, "mask") else np.asarray(values)
    if hasattr(values, "dtype") and hasattr(values, "categories"):
        raise not_numbers(label, "categories")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{label} is ragged. Give every row the same length.") from None
    # NumPy finds one type for a whole list, turning numbers to text or rounding long integers.
    if array.dtype.kind in "US" or (array.dtype.kind == "f" and (np.abs(array) >= 2**53).any()):
        return np.array(values, dtype=object)
    return array


def unmask(columns: NDArray[Any], labels: list[str]) -> Piece:
    gaps = np.ma.getmaskarray(columns) if hasattr(columns, "mask") else None
    return Piece(np.asarray(columns), labels, gaps)


def wrap(data: Any) -> Any:
    """Put a frame or series of any library behind the narwhals interface."""
    if isinstance(data, np.ndarray | Sequence | Mapping | Number):
        return data
    import narwhals as nw

    return nw.from_native(data, eager_only=True, allow_series=True, pass_through=True)


def is_frame(data: Any) -> bool:
    return hasattr(type(data), "__narwhals_dataframe__")


def is_series(data: Any) -> bool:
    return hasattr(type(data), "__narwhals_series__")


def is_column(values: Any) -> bool:
    return hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0


def is_gap(item: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if item is None or (pandas and (item is pandas.NA or item is pandas.NaT)):
        return True
    return isinstance(item, float | np.floating) and bool(np.isnan(item))


def index_of(data: Any) -> Any:
    """The row labels of a pandas frame or series, or else None."""
    data = wrap(data)
    if not (is_frame(data) or is_series(data)):
        return None
    import narwhals as nw

    return nw.maybe_get_index(data)


def keys_of(values: Any) -> Names | None:
    """The names in a dict, or in a pandas series that has any but the default index."""
    if isinstance(values, Mapping):
        return tuple(values)
    index = index_of(values) if is_series(wrap(values)) else None
    return None if index is None or type(index).__name__ == "RangeIndex" else tuple(index)


def find(names: Names, available: Sequence[Hashable], what: str) -> Names:
    """Give back `names`, once sure that all are available."""
    if absent := [repr(name) for name in names if name not in available]:
        raise ValueError(f"{what} has no {listed(absent, 'or')}. Columns are matched by name.")
    return names


def not_numbers(label: str, kind: str) -> TypeError:
    return TypeError(f"{label} holds {kind}. Leave it out, or convert it to real numbers.")


def require_choice(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        quoted = [f'"{choice}"' for choice in choices]
        raise ValueError(f"{option} must be {listed(quoted, 'or')}, not {value!r}.")


def require_share(option: str, value: float) -> None:
    if not 0 < value < 1:
        raise ValueError(f"{option} must lie between 0 and 1, such as 0.95, not {value}.")

"""Taking lists, arrays, series and frames apart into arrays of real numbers."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import repeat
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from covguide._input import libraries
from covguide._input.libraries import Header, fields_of, index_of, is_series, wrap
from covguide._input.objects import intruder, is_gap, with_gaps
from covguide._text.words import label_for
from covguide._types import Array, Column, Data, Names

NOT_REAL = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}
LABELLED_ROWS = "keys", "_fields", "coords", "to_frame"  # what a dict, a series or the like has


class Piece(NamedTuple):
    """One or more columns that have a type in common."""

    values: Array  # rows × columns, in which a gap is NaN or is masked
    labels: list[str]  # what an error calls each column
    holds: str = ""  # what is there in place of real numbers, if anything
    loss: str = ""  # why floats cannot stand for its numbers, if they cannot
    index: Any = None  # the row labels
    names: Names = ()
    header: Header | None = None


def of_table(data: Data, ordinal: bool = False, prefix: str = "column") -> list[Piece]:
    """With `ordinal`, ordered categories count as their positions."""
    if isinstance(data, str | PathLike):
        raise TypeError("Expected a table, but got its name. Read it first, as with pd.read_csv.")
    header, pieces = libraries.header_of(data := wrap(data)), []
    if (floats := libraries.whole(data)) is not None and floats.size:
        names = tuple(data.columns)
        return [Piece(floats, list(map(label_for, names)), "", "", index_of(data), names, header)]
    if (columns := libraries.by_name(data)) is not None:
        for name, column in columns.items():
            piece = of_column(column, label_for(name), ordinal)
            pieces.append(piece._replace(labels=[label_for(name)], names=(name,), header=header))
    elif is_series(data):
        pieces = [of_column(data, f"{prefix} 0", ordinal)]
    else:
        array = as_array(data, "The table")
        if array.ndim not in (1, 2):
            raise ValueError(
                f"Expected rows and columns, but got a {array.ndim}-dimensional "
                f"{type(data).__name__}. Pass a list of rows, an array or a data frame."
            )
        array = array if array.ndim == 2 else array[:, None]
        labels = [f"{prefix} {j}" for j in range(array.shape[1])]
        if labels and array.dtype.kind in "biuf":
            return [Piece(array, labels)]
        pieces = list(map(of_column, array.T, labels))
    if not pieces:
        raise ValueError("The table has no columns. Give it at least one.")
    return pieces


def of_column(column: Column, label: str, ordinal: bool = False) -> Piece:
    """Errors call a series by its own name if it has one, and anything else by the label."""
    if not isinstance(column, list | np.ndarray):
        if fields := fields_of(column):  # they label its rows, as an index would
            column = import_module("pandas").Series(list(column), fields, dtype=object)
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(column, pandas.Index | pandas.api.extensions.ExtensionArray):
            return of_column(pandas.Series(column), label, ordinal)._replace(index=None)
        if is_series(column := wrap(column)):
            label = label_for(column.name) if column.name not in (None, "") else label
            return of_series(column, label, ordinal)._replace(index=index_of(column))
    array = as_array(column, label)
    if array.ndim != 1:
        found = f"has shape {array.shape}" if array.ndim else f"has type {type(column).__name__}"
        raise ValueError(
            f"{label} must be one column of values, but it {found}. "
            "Pass a list, a flat array or a series."
        )
    if array.dtype.kind not in "OUST":
        return Piece(array[:, None], [label], NOT_REAL.get(array.dtype.kind, ""))
    if holds := intruder(items := array.tolist()):
        return Piece(array[:, None], [label], holds)
    values, loss = with_gaps(items)
    return Piece(values[:, None], [label], loss=loss)


def of_series(series: Any, label: str, ordinal: bool) -> Piece:
    import narwhals as nw

    dtype = series.dtype
    if dtype.is_float():
        return Piece(np.asarray(series.to_native())[:, None], [label])
    if (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)) or dtype == nw.Boolean:
        if not series.null_count():
            return Piece(series.to_numpy()[:, None], [label])
        filled = series.fill_null(False if dtype == nw.Boolean else 0).to_numpy()
        return Piece(np.ma.array(filled, mask=series.is_null().to_numpy())[:, None], [label])
    if dtype.is_temporal():
        return Piece(np.empty((len(series), 1)), [label], "dates or times")
    items = series.to_list()
    if ordinal and dtype == nw.Enum:  # an Enum is a set of categories in order
        return Piece(places(items, dtype.categories), [label])
    objects = np.fromiter(items, object, len(items))
    if dtype in (nw.Categorical, nw.Enum):
        return Piece(objects[:, None], [label], "categories")
    return of_column(objects, label)


def of_groups(by: Column) -> tuple[Piece, Names]:
    """Labels of any type as positions in the sorted tuple of groups, and that tuple."""
    if is_series(by := wrap(by)):
        items = by.to_list()
    elif (array := as_array(by, "by")).ndim == 1:
        items = array.tolist()
    else:
        raise ValueError('by must be one column of group labels, such as df["species"].')
    groups = [item for item in dict.fromkeys(items) if not is_gap(item)]
    with suppress(TypeError):  # labels that have no order stay as they came
        groups = sorted(groups)
    return Piece(places(items, groups), ["by"], index=index_of(by)), tuple(groups)


def places(items: list[Any], order: Sequence[Any]) -> Array:
    """The position of each item in `order`, as a column. One that has none is a gap."""
    place = {item: i for i, item in enumerate(order)}
    short = np.min_scalar_type(-len(order) - 1)  # short integers sort fastest
    codes = np.fromiter(map(place.get, items, repeat(-1)), short, len(items))
    return np.ma.masked_less(codes, 0)[:, None]


def as_array(values: Any, label: str) -> Array:
    """Anything without labels as an array: of Python objects, if NumPy's types would harm it."""
    if isinstance(values, np.ndarray):
        return values if hasattr(values, "mask") else np.asarray(values)
    one_of_each = {type(item): item for item in values} if isinstance(values, Sequence) else {}
    for kind, item in one_of_each.items():
        has_labels = any(hasattr(kind, mark) for mark in LABELLED_ROWS)
        if kind is np.void or (has_labels and getattr(item, "ndim", True)):
            raise TypeError(
                f"{label} is a list of dicts, series or unlike records, whose labels would be "
                "lost. Make a data frame of them, or a dict of columns."
            )
        if hasattr(kind, "recordmask"):  # NumPy would read under each mask
            values = [row.tolist() if isinstance(row, np.ndarray) else row for row in values]
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{label} is ragged. Give every row the same length.") from None
    # NumPy finds one type for a whole list, turning numbers to text or rounding long integers.
    if array.dtype.kind in "US" or (array.dtype == float and (np.abs(array) >= 2**53).any()):
        return np.array(values, dtype=object)
    return array

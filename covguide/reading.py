"""Reading lists, arrays, series and frames as columns of real numbers."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from covguide.display import label_for, listed, numbered
from covguide.frames import (
    at_once,
    distinct,
    index_of,
    is_frame,
    is_plain,
    is_series,
    named,
    names_of,
    native,
    wrap,
)
from covguide.objects import as_array, distinct_items, is_gap, not_numbers, with_gaps
from covguide.table import Header, Mask, Names

Column: TypeAlias = Any  # a list, a one-dimensional array or a series
Data: TypeAlias = Any  # a list of rows, a two-dimensional array, a dict of columns or a frame


class Piece(NamedTuple):
    """One or more columns that have a type in common."""

    values: NDArray[Any]  # columns × rows
    labels: list[str]
    gaps: Mask | None = None  # missing values other than NaN
    rows: Any = None  # the pandas index
    names: Names = ()
    header: Header | None = None


def gaps_in(piece: Piece) -> Mask:
    nans: Mask = np.isnan(piece.values)
    return nans if piece.gaps is None else nans | piece.gaps


def read_table(data: Data, ordinal: bool = False, prefix: str = "column") -> list[Piece]:
    if isinstance(data, str | PathLike):
        raise TypeError("Expected a table, but got its name. Read it first, as with pd.read_csv.")
    header, library = None, native(data, "DataFrame")
    names = names_of(data) if library else ()
    if library and len(set(names)) == len(names):
        header = data.columns, library
        if (values := at_once(data, library)) is not None:
            return [
                Piece(values.T, list(map(label_for, names)), None, index_of(data), names, header)
            ]
        data = {name: data[name] for name in names}
    elif not native(data, "Series") and is_frame(data := wrap(data)):
        frame = data.to_native() if data.implementation.is_pandas_like() else data
        header = frame.columns, data.implementation.value
        data = {series.name: series for series in data.iter_columns()}
    if isinstance(data, Mapping):
        pieces = read_named(data, ordinal, header)
    elif native(data, "Series") or is_series(data):
        names = () if data.name in (None, "") else (data.name,)
        pieces = [read_column(data, f"{prefix} 0", ordinal)._replace(names=names)]
    else:
        array = as_array(data, "The table", exact=ordinal)
        if array.ndim not in (1, 2):
            raise ValueError(
                f"Expected rows and columns, but got a {array.ndim}-dimensional "
                f"{type(data).__name__}. Pass a list of rows, an array or a data frame."
            )
        columns = array.T if array.ndim == 2 else array[None]
        labels = numbered(prefix, len(columns))
        if array.dtype.kind in "biuf":
            pieces = [unmask(columns, labels)] if labels else []
        else:
            pieces = list(map(read_column, columns, labels))
    if not pieces:
        raise ValueError("The table has no columns. Give it at least one.")
    return pieces


def read_named(columns: Mapping[Any, Column], ordinal: bool, header: Header | None) -> list[Piece]:
    """Read every column before refusing any, so that one error can name them all."""
    pieces, refused = [], {}
    for name, column in columns.items():
        label = label_for(name)
        try:
            piece = read_column(column, label, ordinal)
            pieces.append(piece._replace(labels=[label], names=(name,), header=header))
        except TypeError as error:
            refused[label] = error
    if refused:
        first, *others = refused
        also = f" The same goes for {listed(others)}." if others else ""
        raise TypeError(f"{refused[first]}{also}")
    return pieces


def read_column(column: Column, label: str, ordinal: bool = False) -> Piece:
    library = native(column, "Series")
    if library and is_plain(dtype := column.dtype):
        if library == "pandas":
            return Piece(column.values[None], [named(column, label)], rows=column.index)
        if dtype.is_float() and column.has_nulls():
            column = column.fill_null(np.nan)
        if not column.has_nulls():
            return Piece(column.to_numpy()[None], [named(column, label)])
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(column, (pandas.Index, pandas.api.extensions.ExtensionArray)):
        return read_column(pandas.Series(column), label, ordinal)._replace(rows=None)
    column = wrap(column)
    if is_series(column):
        return read_series(column, label, ordinal)
    array = as_array(column, label, exact=ordinal)
    if array.ndim != 1:
        found = f"has shape {array.shape}" if array.ndim else f"has type {type(column).__name__}"
        raise ValueError(
            f"{label} must be one column of values, but it {found}. "
            "Pass a list, a flat array or a series."
        )
    if array.dtype.kind in "biuf":
        return unmask(array[None], [label])
    if array.dtype.kind not in "OUST":
        kinds = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}
        raise not_numbers(label, kinds[array.dtype.kind])
    return read_objects(array.tolist(), label)


def read_series(series: Any, label: str, ordinal: bool) -> Piece:
    import narwhals as nw

    label, dtype = named(series, label), series.dtype
    beyond_numpy = dtype in (nw.Decimal, nw.Int128, nw.UInt128)
    if (dtype.is_numeric() and not beyond_numpy) or dtype == nw.Boolean:
        array = series.to_numpy()
        piece = Piece(array[None], [label])
        if not dtype.is_float() and array.dtype.kind not in "biu":  # nulls have forced a cast
            filled = series.fill_null(False if dtype == nw.Boolean else 0).to_numpy()
            piece = Piece(filled[None], [label], series.is_null().to_numpy()[None])
    elif dtype in (nw.Categorical, nw.Enum):
        if not (ordinal and dtype == nw.Enum):  # an Enum is a set of categories in order
            raise not_numbers(label, "categories")
        piece = coded(*distinct(series), dtype.categories, label)
    elif dtype.is_temporal():
        raise not_numbers(label, "dates or times")
    else:
        piece = read_objects(series.to_list(), label)
    return piece._replace(rows=index_of(series))


def read_objects(items: list[Any], label: str) -> Piece:
    values, gaps = with_gaps(items, label)
    return Piece(values[None], [label], gaps[None])


def read_groups(by: Column) -> tuple[Piece, Names]:
    """Read labels of any type as positions in the sorted tuple of groups, and give that too."""
    by = wrap(by)
    array = None if is_series(by) else as_array(by, "by")
    if array is not None and array.ndim != 1:
        raise ValueError('by must be one column of group labels, such as df["species"].')
    numbers, items = distinct(by) if array is None else distinct_items(array.tolist())
    groups = [item for item in items if not is_gap(item)]
    with suppress(TypeError):  # labels that have no order stay as they came
        groups = sorted(groups)
    return coded(numbers, items, groups, "by")._replace(rows=index_of(by)), tuple(groups)


def coded(numbers: NDArray[np.intp], items: list[Any], order: Sequence[Any], label: str) -> Piece:
    """The place in `order` of each numbered item. One that has no place is a gap."""
    place = {item: i for i, item in enumerate(order)}
    short = np.min_scalar_type(-len(order) - 1)  # short integers sort fastest
    codes = np.array([place.get(item, -1) for item in items], dtype=short)[numbers][None]
    return Piece(codes, [label], codes < 0)


def unmask(columns: NDArray[Any], labels: list[str]) -> Piece:
    gaps = np.ma.getmaskarray(columns) if hasattr(columns, "mask") else None
    return Piece(np.asarray(columns), labels, gaps)

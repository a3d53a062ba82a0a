"""Reading lists, arrays, series and frames as columns of real numbers."""

import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import compress, count
from numbers import Number
from operator import iadd
from os import PathLike
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from covguide.display import label_for, listed, numbered
from covguide.table import Header, Mask, Names

Column: TypeAlias = Any  # a list, a one-dimensional array or a series
Data: TypeAlias = Any  # a list of rows, a two-dimensional array, a dict of columns or a frame

COARSEST = 1e-10  # a range under this share of the values' size keeps under six digits as floats
SHORT = 50_000  # a frame with more rows is read a column at a time, which never copies it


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
    elif is_frame(data := wrap(data)):
        frame = data.to_native() if data.implementation.is_pandas_like() else data
        header = frame.columns, data.implementation.value
        data = {series.name: series for series in data.iter_columns()}
    if isinstance(data, Mapping):
        pieces = read_named(data, ordinal, header)
    elif is_series(data):
        names = () if data.name in (None, "") else (data.name,)
        pieces = [read_column(data, f"{prefix} 0", ordinal)._replace(names=names)]
    else:
        array = as_array(data, "The table")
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


def at_once(frame: Any, library: str) -> NDArray[Any] | None:
    """A short frame of plain numbers as one array, unless that would round an integer."""
    dtypes = set(frame.dtypes.values if library == "pandas" else frame.dtypes)
    if not (dtypes and len(frame) <= SHORT and all(map(is_plain, dtypes))):
        return None
    mixed = len(dtypes) > 1
    options = {"dtype": np.result_type(float, *dtypes)} if mixed and library == "pandas" else {}
    values: NDArray[Any] = frame.to_numpy(**options)
    cast = mixed or type(dtypes.pop()).__name__ == "Int64"  # in polars, a null forces floats
    return None if cast and beyond_floats(values) else values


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
    if library and is_plain(column.dtype) and not (library == "polars" and column.has_nulls()):
        values = column.values if library == "pandas" else column.to_numpy()
        return Piece(values[None], [named(column, label)], rows=index_of(column))
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(column, (pandas.Index, pandas.api.extensions.ExtensionArray)):
        return read_column(pandas.Series(column), label, ordinal)._replace(rows=None)
    column = wrap(column)
    if is_series(column):
        return read_series(column, label, ordinal)
    array = as_array(column, label)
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
        place = {category: i for i, category in enumerate(dtype.categories)}
        piece = read_objects([place.get(item) for item in series.to_list()], label)
    elif dtype.is_temporal():
        raise not_numbers(label, "dates or times")
    else:
        piece = read_objects(series.to_list(), label)
    return piece._replace(rows=index_of(series))


def read_objects(items: list[Any], label: str) -> Piece:
    """Read Python objects one at a time, so that a gap does not turn integers into floats."""
    gaps = np.array([is_gap(item) for item in items], dtype=bool)
    numbers = list(compress(items, ~gaps))
    for item in numbers:
        if isinstance(item, complex | np.complexfloating):
            raise not_numbers(label, "complex numbers")
        if isinstance(item, str | bytes):
            # One stray "?" makes a CSV reader keep a whole column as text, so show that one.
            words = (w for w in numbers if isinstance(w, str) and w.strip("+-.0123456789eE"))
            raise not_numbers(label, f"text, such as {next(words, item)[:30]!r}")
        if not isinstance(item, Number | np.bool_) or isinstance(item, np.timedelta64):
            raise not_numbers(label, f"{type(item).__name__} values")
    present = machine_numbers(numbers, label)
    values = np.zeros(len(items), dtype=present.dtype)
    values[~gaps] = present
    return Piece(values[None], [label], gaps[None])


def machine_numbers(numbers: list[Any], label: str) -> NDArray[Any]:
    """Store numbers as integers if they fit, or else as floats if rounding does them no harm."""
    if all(isinstance(item, int | np.integer) for item in numbers):
        with suppress(OverflowError):
            return np.array(numbers, dtype=np.int64 if min(numbers, default=0) < 0 else np.uint64)
    try:
        floats = np.array(numbers, dtype=np.float64)
    except OverflowError:
        raise ValueError(f"{label} is too large for a float. Change its units.") from None
    rounded, exact = set(floats.tolist()), set(numbers)
    if rounded != exact:
        low, high = min(rounded), max(rounded)
        if len(rounded) < len(exact) or 0 < high - low < COARSEST * max(-low, high):
            raise ValueError(
                f"{label} has values that a float cannot tell apart accurately. "
                "Subtract their common part, or round them."
            )
    return floats


def read_groups(by: Column) -> tuple[Piece, Names]:
    """Read labels of any type as positions in the sorted tuple of groups, and give that too."""
    by = wrap(by)
    array = None if is_series(by) else as_array(by, "by")
    if array is not None and array.ndim != 1:
        raise ValueError('by must be one column of group labels, such as df["species"].')
    items = by.to_list() if array is None else array.tolist()
    seen: dict[Any, int] = defaultdict(count().__next__)  # numbers each label as it first comes
    arrivals = np.fromiter(map(seen.__getitem__, items), np.intp, len(items))
    groups = [group for group in seen if not is_gap(group)]
    with suppress(TypeError):  # labels that have no order stay as they came
        groups = sorted(groups)
    places = np.full(len(seen), -1, np.min_scalar_type(-len(groups) - 1))  # short ones sort fastest
    places[[seen[group] for group in groups]] = range(len(groups))
    codes = places[arrivals][None]
    return Piece(codes, ["by"], codes < 0, index_of(by)), tuple(groups)


def as_array(values: Any, label: str) -> NDArray[Any]:
    if isinstance(values, np.ndarray):
        return values if hasattr(values, "mask") else np.asarray(values)
    if type(values) in (list, tuple) and (array := packed(values)) is not None:
        return array
    kinds = set(map(type, values)) if isinstance(values, list | tuple) else set()
    if any(issubclass(kind, Mapping) or kind.__name__ == "Series" for kind in kinds):
        raise TypeError(
            f"{label} is a list of dicts or series, whose labels would be lost. "
            "Make a data frame of them, or a dict of columns."
        )
    if any(hasattr(kind, "recordmask") for kind in kinds):  # NumPy would read under each mask
        values = [item.tolist() if isinstance(item, np.ndarray) else item for item in values]
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{label} is ragged. Give every row the same length.") from None
    # NumPy finds one type for a whole list, turning numbers to text or rounding long integers.
    if array.dtype.kind in "US" or (array.dtype == float and beyond_floats(array)):
        return np.array(values, dtype=object)
    return array


@np.errstate(all="ignore")
def packed(values: Sequence[Any]) -> NDArray[Any] | None:
    """A list, or a list of rows, of Python's own numbers, read in half the time NumPy takes."""
    shape = [len(values)]
    if values and type(values[0]) in (list, tuple):
        if not (set(map(type, values)) <= {list, tuple} and len(set(map(len, values))) == 1):
            return None
        shape, values = [*shape, len(values[0])], reduce(iadd, values, [])
    if values and type(values[0]) in (float, int):
        with suppress(TypeError, ValueError, ArithmeticError, struct.error):
            # The sum has a plain type only if every term has, and is the quickest way to ask.
            if code := {float: "d", int: "q"}.get(type(sum(values))):
                array = np.frombuffer(struct.Struct(f"{len(values)}{code}").pack(*values), code)
                if code == "q" or not beyond_floats(array) or set(map(type, values)) == {float}:
                    return array.reshape(shape)
    return None


def beyond_floats(values: NDArray[Any]) -> bool:
    """Whether any value is so large that, had it been an integer, a float might have rounded it."""
    return values.dtype.kind == "f" and bool(np.count_nonzero(np.abs(values) >= 2**53))


def unmask(columns: NDArray[Any], labels: list[str]) -> Piece:
    gaps = np.ma.getmaskarray(columns) if hasattr(columns, "mask") else None
    return Piece(np.asarray(columns), labels, gaps)


def wrap(data: Any) -> Any:
    """Put a frame or series of any library behind the narwhals interface."""
    if isinstance(data, (list, np.ndarray, Sequence, Mapping, Number)):
        return data
    if hasattr(type(data), "divisions"):  # a Dask frame or series
        raise not_computed(data, "compute")
    import narwhals as nw

    try:
        wrapped = nw.from_native(data, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        twice = next(
            name
            for name, uses in Counter(getattr(data, "column_names", data.columns)).items()
            if uses > 1
        )
        raise ValueError(
            f"More than one column is called {twice!r}. Give each a unique name."
        ) from None
    if isinstance(wrapped, nw.LazyFrame):
        raise not_computed(data, "collect")
    return wrapped


def native(data: Any, kind: str) -> str | None:
    """Which of pandas and polars made this frame or series, if either.

    Narwhals can take longer than the sums, so their plain numbers are read without it.
    """
    library = type(data).__module__.partition(".")[0] if type(data).__name__ == kind else None
    return library if library in ("pandas", "polars") else None


def names_of(frame: Any) -> Names:
    """The column names of a pandas or polars frame."""
    columns = frame.columns
    return tuple(columns if isinstance(columns, list) else columns.tolist())


def is_plain(dtype: Any) -> bool:
    """Whether NumPy takes this type as it is."""
    if isinstance(dtype, np.dtype):
        return dtype.kind in "biuf"
    return type(dtype).__name__ in ("Float64", "Int64")  # in polars


def named(series: Any, label: str) -> str:
    return label if series.name in (None, "") else label_for(series.name)


def is_frame(data: Any) -> bool:
    return "narwhals" in sys.modules and isinstance(data, sys.modules["narwhals"].DataFrame)


def is_series(data: Any) -> bool:
    return "narwhals" in sys.modules and isinstance(data, sys.modules["narwhals"].Series)


def is_column(values: Any) -> bool:
    return hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0


def is_gap(item: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if item is None or (pandas and (item is pandas.NA or item is pandas.NaT)):
        return True
    return isinstance(item, Number) and bool(item != item)  # only NaN differs from itself


def index_of(data: Any) -> Any:
    """The row labels of a pandas frame or series, or else None."""
    wrapped = type(data).__module__.startswith("narwhals")
    index = getattr(data.to_native() if wrapped else data, "index", None)
    return index if hasattr(index, "get_loc") else None


def keys_of(values: Any) -> Names | None:
    """The names in a dict, or in a pandas series that has any but the default index."""
    if isinstance(values, Mapping):
        return tuple(values)
    index = index_of(values) if getattr(values, "ndim", 0) == 1 or is_series(values) else None
    return None if index is None or type(index).__name__ == "RangeIndex" else tuple(index)


def not_computed(data: Any, method: str) -> ValueError:
    return ValueError(
        f"This {type(data).__name__} is lazy, so it holds no rows yet. Call .{method}() on it "
        "first, or if it is too big for memory, add up Moments.of(part) over its parts."
    )


def not_numbers(label: str, kind: str) -> TypeError:
    return TypeError(f"{label} holds {kind}. Leave it out, or convert it to real numbers.")

"""All that the package knows about the libraries that make data frames.

Narwhals reads any of them. It can take longer than the sums do, so plain numbers in pandas and
polars go round it.
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.display import label_for
from covguide.objects import beyond_floats, distinct_items
from covguide.table import Floats, Header, Names

SHORT = 50_000  # a frame with more rows is not copied, though it must be read a column at a time
PLAIN_POLARS = {"Float64", "Int64"}
MOST_SERIES = 20  # polars makes a wider frame sooner from its rows than from its columns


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
    """Which of pandas and polars made this frame or series, if either."""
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
    return type(dtype).__name__ in PLAIN_POLARS


def at_once(frame: Any, library: str) -> NDArray[Any] | None:
    """A frame of numbers as one array, with NaN for gaps, if that is cheap and sure to be exact."""
    if 0 in frame.shape or (len(frame) > SHORT and not (library == "pandas" and is_array(frame))):
        return None
    values: NDArray[Any]
    if library == "polars":
        kinds = {kind.__name__ for kind in set(map(type, frame.dtypes))}
        if not kinds <= PLAIN_POLARS:
            return None
        values, cast = frame.to_numpy(), "Int64" in kinds
    else:
        first, *others = dtypes = set(frame.dtypes.values)
        if not all(dtype.kind in "biuf" and dtype.type is not np.longdouble for dtype in dtypes):
            return None
        cast = bool(others) or not is_plain(first)
        values = frame.to_numpy(np.float64, na_value=np.nan) if cast else frame.to_numpy()
    return None if cast and beyond_floats(values) else values


def is_array(frame: Any) -> bool:
    """Whether a pandas frame is one array inside, which it then gives without a copy."""
    first = frame.iloc[:, 0].values
    return is_plain(first.dtype) and np.may_share_memory(frame.iloc[:1].values, first)


def distinct(series: Any) -> tuple[NDArray[np.intp], list[Any]]:
    """`distinct_items` for a narwhals series."""
    dtype = series.to_native().dtype if series.implementation.is_pandas() else None
    if str(dtype) != "category" and getattr(dtype, "storage", None) != "pyarrow":
        return distinct_items(series.to_list())
    numbers, items = series.to_native().factorize(use_na_sentinel=False)  # these are slow to list
    return numbers, items.tolist()


def named(series: Any, label: str) -> str:
    return label if (name := series.name) in (None, "") else label_for(name)


def is_frame(data: Any) -> bool:
    return "narwhals" in sys.modules and isinstance(data, sys.modules["narwhals"].DataFrame)


def is_series(data: Any) -> bool:
    return "narwhals" in sys.modules and isinstance(data, sys.modules["narwhals"].Series)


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


def labelled(matrix: Floats, header: Header | None) -> Any:
    """A symmetric result as the caller's kind of data frame, if the caller gave one."""
    if header is None:
        return matrix
    columns, library = header
    if library == "polars":
        polars = import_module(library)
        if len(columns) > MOST_SERIES:
            return polars.Series(matrix).arr.to_struct(list(columns)).struct.unnest()
        return polars.DataFrame(dict(zip(columns, matrix, strict=True)))
    import narwhals as nw

    backend: Any = nw.Implementation(library)
    if not backend.is_pandas_like():
        return nw.from_numpy(matrix, schema=list(columns), backend=backend).to_native()
    pandas = backend.to_native_namespace()
    columns = pandas.Index(columns) if isinstance(columns, tuple) else columns
    return pandas.DataFrame(matrix, index=columns, columns=columns, copy=False)

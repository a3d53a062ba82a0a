"""Where other libraries keep their labels. Narwhals stands between us and their data frames."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from covguide._text.words import likewise
from covguide._types import Floats, Names

SHORT = 30_000  # rows of a frame, at most, that are ever copied at once
Header = tuple[Any, str]  # a data frame's column labels, and the name of its library


def wrap(data: Any) -> Any:
    """Put any kind of frame or series behind the narwhals interface. Leave other things alone."""
    kind, library = type(data), type(data).__module__.partition(".")[0]
    if hasattr(kind, "toarray"):
        raise TypeError("This is a sparse matrix. Pass its .toarray(), whole or a part at a time.")
    if library in ("builtins", "numpy") or isinstance(data, Sequence | Mapping | Number):
        return data
    import narwhals as nw

    if library == "xarray" and getattr(data, "indexes", None) and data.ndim <= 2:
        data = data.to_pandas()
    elif library == "pyarrow" and isinstance(data, (arrow := sys.modules[library]).Array):
        data = arrow.chunked_array([data])
    elif library == "pyarrow" and isinstance(data, arrow.RecordBatch | arrow.Table):
        row_labels = [name for name in data.column_names if name.startswith("__index_level_")]
        data = arrow.table(data).drop_columns(row_labels)  # pandas stores its index so
    if hasattr(kind, "divisions"):  # a Dask frame or series
        raise not_computed(data, "compute")
    try:
        wrapped = nw.from_native(data, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise repeated(data.column_names if library == "pyarrow" else data.columns) from None
    if isinstance(wrapped, nw.LazyFrame):
        raise not_computed(data, "collect")
    if not is_frame(wrapped) and hasattr(data, "columns") and not is_series(wrapped):
        raise TypeError(
            f"The labels of a {kind.__name__} cannot be read. "
            "Make it a pandas or polars frame, or a dict of columns."
        )
    return wrapped


def is_frame(data: Any) -> bool:
    return isinstance(data, getattr(sys.modules.get("narwhals"), "DataFrame", ()))


def is_series(data: Any) -> bool:
    return isinstance(data, getattr(sys.modules.get("narwhals"), "Series", ()))


def index_of(data: Any) -> Any:
    """The row labels of a wrapped pandas frame or series, or else None."""
    labelled = (is_series(data) or is_frame(data)) and data.implementation.is_pandas_like()
    return data.to_native().index if labelled else None


def times_in(index: Any) -> Any:
    """The times that some row labels give, as the clock showed them, if every row has one."""
    index = index.to_timestamp() if hasattr(index, "to_timestamp") else index
    timed = hasattr(index, "tz_localize") and not index.hasnans
    return index.tz_localize(None).to_numpy() if timed else None


def counts_from_zero(index: Any) -> bool:
    """Whether row labels say no more than the rows' positions do."""
    return index is None or list(index) == list(range(len(index)))


def by_name(data: Any) -> Mapping[Any, Any] | None:
    """The columns of a wrapped table, or the values of one record, if they have names."""
    if isinstance(data, Mapping):
        return data
    if is_frame(data):
        return dict(zip(data.columns, data.iter_columns(), strict=True))
    if is_series(data):
        return None if data.name in (None, "") else {data.name: data}
    if isinstance(data, np.ndarray | np.void) and data.dtype.names:
        return {name: data[name] for name in data.dtype.names}
    if fields := fields_of(data):
        return dict(zip(fields, data, strict=True))
    fields = fields_of(data[0]) if isinstance(data, list | tuple) and data else ()
    if fields and all(fields_of(row) == fields for row in data):
        return dict(zip(fields, zip(*data, strict=True), strict=True))
    return None


def whole(data: Any) -> Floats | None:
    """A short frame of plain floats as one array, which is quicker than taking it apart."""
    if not is_frame(data) or len(data) > SHORT:
        return None
    from narwhals import Float64

    plain = all(dtype == Float64 for dtype in data.schema.values())
    return values if plain and (values := np.asarray(data.to_native())).dtype == float else None


def fields_of(row: Any) -> Names:
    """The names in a named tuple, a NumPy record or a row from a database."""
    if isinstance(row, np.void):
        return row.dtype.names or ()
    if not isinstance(row, Sequence):
        return ()
    return tuple(row.keys() if hasattr(row, "keys") else getattr(row, "_fields", ()))


def row_by_name(row: Any, names: Names | None) -> Mapping[Any, Any] | None:
    """As `by_name`, but a series is one row too, if its index could be naming these columns."""
    if not is_series(row):
        return by_name(row)
    if (index := index_of(row)) is None or (counts_from_zero(index) and not has_numbers(names)):
        return None
    if not index.is_unique:
        raise repeated(index)
    return dict(zip(index, row.to_list(), strict=True))


def has_numbers(names: Names | None) -> bool:
    return any(isinstance(name, Number) for name in names or ())


def header_of(data: Any) -> Header | None:
    if not is_frame(data):
        return None
    frame = data.to_native() if data.implementation.is_pandas_like() else data
    return frame.columns, data.implementation.value


def labelled(matrix: Floats, header: Header | None) -> Any:
    """A symmetric result as the caller's kind of data frame, if the caller gave one."""
    if header is None:
        return matrix
    import narwhals as nw

    columns, library = header
    backend: Any = nw.Implementation(library)
    if not backend.is_pandas_like():
        return nw.from_dict(dict(zip(columns, matrix, strict=True)), backend=backend).to_native()
    pandas = backend.to_native_namespace()
    columns = pandas.Index(columns) if isinstance(columns, tuple) else columns
    return pandas.DataFrame(matrix, index=columns, columns=columns, copy=False)


def repeated(names: Iterable[Hashable]) -> ValueError:
    twice = [repr(name) for name, uses in Counter(names).items() if uses > 1]
    return ValueError(
        f"More than one column is called {twice[0]}. Give each a unique name.{likewise(twice)}"
    )


def not_computed(data: Any, method: str) -> ValueError:
    return ValueError(
        f"This {type(data).__name__} is lazy, so it holds no rows yet. Call .{method}() on it "
        "first, or if it is too big for memory, add up Moments.of(part) over its parts."
    )

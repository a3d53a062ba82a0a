"""From Python's lists and objects to arrays, with no digit lost on the way."""

import struct
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count
from numbers import Number
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covguide.table import Mask

FEW = 1_000  # the types of so few values are soon asked
COARSEST = 1e-10  # a range under this share of the values' size keeps under six digits as floats


def as_array(values: Any, label: str, exact: bool = True) -> NDArray[Any]:
    if isinstance(values, np.ndarray):
        return values if hasattr(values, "mask") else np.asarray(values)
    if type(values) in (list, tuple) and (array := packed(values, exact)) is not None:
        return array
    kinds = kinds_in(values) if isinstance(values, list | tuple) else set()
    if kinds == {float, type(None)}:
        return np.array(values, dtype=np.float64)  # None becomes NaN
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
def packed(values: Sequence[Any], exact: bool = True) -> NDArray[Any] | None:
    """A list, or a list of rows, of plain numbers, read sooner than NumPy would read it.

    Asking each item's type is the slow part. A sum that is a float proves that all are real,
    though not that none is a fraction. Rounding one does no harm to values that are well
    spread, unless their order must be `exact`.
    """
    shape = [len(values)]
    if values and type(values[0]) in (list, tuple):
        if not (kinds_in(values) <= {list, tuple} and len(set(map(len, values))) == 1):
            return None
        shape, values = [*shape, len(values[0])], reduce(iadd, values, [])
    if not (values and type(values[0]) in (float, int)):
        return None
    with suppress(TypeError, ValueError, ArithmeticError, struct.error):
        if code := {float: "d", int: "q"}.get(type(sum(values))):
            data = struct.Struct(f"{len(values)}{code}").pack(*values)
            array = np.frombuffer(data, code).reshape(shape)
            if code == "q":
                return array
            trusted = not exact and len(values) > FEW and well_spread(array)
            kinds = {float, int} if trusted else kinds_in(values)
            if kinds == {float} or (kinds == {float, int} and not beyond_floats(array)):
                return array
    return None


def well_spread(array: NDArray[Any]) -> bool:
    """Whether each column's range is plainly no small share of its size."""
    some = array[:: len(array) // 16 + 1]
    return bool((np.ptp(some, axis=0) > 1e-3 * np.abs(some[0])).all())


def kinds_in(values: Sequence[Any]) -> set[type]:
    types = list(map(type, values))
    return set(types[:1] if types and types.count(types[0]) == len(types) else types)  # for speed


def beyond_floats(values: NDArray[Any]) -> bool:
    """Whether any value is so large that, had it been an integer, a float might have rounded it."""
    return values.dtype.kind == "f" and bool(np.count_nonzero(np.abs(values) >= 2**53))


def with_gaps(items: list[Any], label: str) -> tuple[NDArray[Any], Mask]:
    """Read Python objects by their types, so that a gap does not turn integers into floats."""
    types = list(map(type, items))
    kinds, blank = set(types), blank_kinds()
    if not all(map(is_real, kinds - blank)):
        odd = (item for item in items if type(item) not in blank and not is_real(type(item)))
        raise not_numbers(label, describe(next(odd), items))
    objects = np.fromiter(items, object, len(items))
    gaps = np.zeros(len(items), dtype=bool)
    if kinds & blank:
        gaps = np.fromiter(map(blank.__contains__, types), bool, len(items))
        objects[gaps] = 0
    if all(issubclass(kind, float) for kind in kinds - blank):
        return objects.astype(np.float64), gaps
    gaps |= objects != objects  # only NaN differs from itself
    present = machine_numbers(objects[~gaps].tolist(), label)
    values = np.zeros(len(items), dtype=present.dtype)
    values[~gaps] = present
    return values, gaps


def is_real(kind: type) -> bool:
    unreal = complex | np.complexfloating | np.timedelta64
    return issubclass(kind, Number | np.bool_) and not issubclass(kind, unreal)


def describe(item: Any, items: list[Any]) -> str:
    """What a column holds, given one of its items that is not a real number."""
    if isinstance(item, str | bytes):
        # One stray "?" makes a CSV reader keep a whole column as text, so show that one.
        words = (w for w in items if isinstance(w, str) and w.strip("+-.0123456789eE"))
        return f"text, such as {next(words, item)[:30]!r}"
    if isinstance(item, complex | np.complexfloating):
        return "complex numbers"
    return f"{type(item).__name__} values"


def machine_numbers(numbers: list[Any], label: str) -> NDArray[Any]:
    """Store numbers as integers if they fit, or else as floats if rounding does them no harm."""
    kinds = kinds_in(numbers)
    if all(issubclass(kind, int | np.integer) for kind in kinds):
        with suppress(OverflowError):
            return np.array(numbers, dtype=np.int64 if min(numbers, default=0) < 0 else np.uint64)
    try:
        floats = np.array(numbers, dtype=np.float64)
    except OverflowError:
        raise ValueError(f"{label} is too large for a float. Change its units.") from None
    if kinds <= {int, float} and not beyond_floats(floats):
        return floats
    rounded, exact = set(floats.tolist()), set(numbers)
    if rounded != exact:
        low, high = min(rounded), max(rounded)
        if len(rounded) < len(exact) or 0 < high - low < COARSEST * max(-low, high):
            raise ValueError(
                f"{label} has values that a float cannot tell apart accurately. "
                "Subtract their common part, or round them."
            )
    return floats


def is_column(values: Any) -> bool:
    return hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0


def is_gap(item: Any) -> bool:
    return type(item) in blank_kinds() or (isinstance(item, Number) and bool(item != item))


def blank_kinds() -> set[type]:
    """The types whose only value means "missing"."""
    pandas = sys.modules.get("pandas")
    return set(map(type, [None, pandas.NA, pandas.NaT] if pandas else [None]))


def distinct_items(items: list[Any]) -> tuple[NDArray[np.intp], list[Any]]:
    """Number the distinct items as they first come. Give each item's number, and those items."""
    seen: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(seen.__getitem__, items), np.intp, len(items)), list(seen)


def not_numbers(label: str, kind: str) -> TypeError:
    return TypeError(f"{label} holds {kind}. Leave it out, or convert it to real numbers.")

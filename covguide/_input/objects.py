"""From Python objects of mixed types to machine numbers, with no digit lost on the way."""

import sys
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np

from covguide._types import Array

COARSEST = 1e-10  # a range under this share of the values' size keeps under six digits as floats

REAL, UNREAL = (Number, np.bool_), (complex, np.complexfloating, np.timedelta64)


def with_gaps(items: list[Any]) -> tuple[Array, str]:
    """Real numbers and gaps as a masked array, so that a gap does not turn integers into floats."""
    objects = np.fromiter(items, object, len(items))
    gaps = np.fromiter(map(blank_kinds().__contains__, map(type, items)), bool, len(items))
    objects[gaps] = 0
    gaps |= objects != objects  # only NaN differs from itself
    present, loss = machine_numbers(objects[~gaps].tolist())
    values = np.zeros(len(items), dtype=present.dtype)
    values[~gaps] = present
    return np.ma.array(values, mask=gaps), loss


def machine_numbers(numbers: list[Any]) -> tuple[Array, str]:
    """Numbers as integers if they fit, or else as floats, and what harm that does if any."""
    kinds = set(map(type, numbers))
    if all(issubclass(kind, int | np.integer) for kind in kinds):
        with suppress(OverflowError):
            return np.array(numbers, np.int64 if min(numbers, default=0) < 0 else np.uint64), ""
    try:
        floats = np.array(numbers, dtype=np.float64)
    except OverflowError:
        return np.zeros(1), "is too large for a float. Change its units."
    if kinds != {float} and (rounded := set(floats.tolist())) != (exact := set(numbers)):
        low, high = min(rounded), max(rounded)
        if len(rounded) < len(exact) or 0 < high - low < COARSEST * max(-low, high):
            return floats, (
                "has values that a float cannot tell apart accurately. "
                "Subtract their common part, or round them."
            )
    return floats, ""


def intruder(items: list[Any]) -> str:
    """What the items hold apart from real numbers and gaps, if anything."""
    kinds = set(map(type, items)) - blank_kinds()
    if not (odd := {k for k in kinds if not issubclass(k, REAL) or issubclass(k, UNREAL)}):
        return ""
    first = next(item for item in items if type(item) in odd)
    if isinstance(first, str | bytes):
        # One stray "?" makes a CSV reader keep a whole column as text, so show that one.
        words = (w for w in items if isinstance(w, str) and not is_numeral(w))
        return f"text, such as {next(words, first)[:30]!r}"
    if isinstance(first, complex | np.complexfloating):
        return "complex numbers"
    return f"{type(first).__name__} values"


def is_numeral(text: str) -> bool:
    return not text.strip("+-.0123456789eE") and any(map(str.isdigit, text))


def is_gap(item: Any) -> bool:
    return type(item) in blank_kinds() or (isinstance(item, Number) and bool(item != item))


def blank_kinds() -> set[type]:
    """The types whose only value means "missing"."""
    pandas = sys.modules.get("pandas")
    return set(map(type, [None, pandas.NA, pandas.NaT] if pandas else [None]))

"""How results and lists of names are printed."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

WIDTH = 78
MOST_ITEMS = 8


class Result:
    """Gives a dataclass a short repr, with floats to four significant digits."""

    def __repr__(self) -> str:
        return call(type(self).__name__, vars(self))


def call(name: str, fields: dict[str, Any]) -> str:
    """Write `name(field=value, ...)` on one line if it fits, or else a field to a line."""
    shown = {field: brief(value) for field, value in fields.items()}
    line = f"{name}({', '.join(f'{field}={text}' for field, text in shown.items())})"
    if len(line) <= WIDTH:
        return line
    lines = []
    for field, text in shown.items():
        start = f"    {field}="
        if len(start + text) >= WIDTH:  # a matrix breaks between its rows
            text = text.replace("], ", "],\n " + " " * len(start))
        lines.append(f"{start}{text},")
    return "\n".join([f"{name}(", *lines, ")"])


def brief(value: Any) -> str:
    """Write a value as Python would, with floats rounded and long sequences cut."""
    if isinstance(value, float):
        return repr(float(f"{value:.4g}") + 0.0)
    if not isinstance(value, tuple | np.ndarray):
        return repr(value)
    if len(value) > MOST_ITEMS:
        items = [*map(brief, value[:3]), "...", brief(value[-1])]
    else:
        items = [brief(item) for item in value]
    if isinstance(value, tuple):
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return f"[{', '.join(items)}]"


def label_for(name: Hashable) -> str:
    """What an error calls the column of this name or number."""
    return repr(str(name)) if isinstance(name, str) else f"column {name}"


def numbered(prefix: str, count: int) -> list[str]:
    """What errors call columns that have no names."""
    return list(_numbered(prefix, count))


@lru_cache(maxsize=8)
def _numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix} {j}" for j in range(count))


def listed(words: Sequence[str], last: str = "and") -> str:
    """Join words as prose does: a, b and c."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {last} {words[-1]}"


def quoted(choices: Sequence[str]) -> str:
    """List the values that an option may take: "a", "b" or "c"."""
    return listed([f'"{choice}"' for choice in choices], "or")

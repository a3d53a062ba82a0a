"""Names and lists as they stand in a sentence."""

from collections.abc import Hashable, Sequence

import numpy as np

from covguide._types import Mask, Names


def label_for(name: Hashable) -> str:
    """What an error calls the column of this name or number."""
    return repr(str(name)) if isinstance(name, str) else f"column {name}"


def labels_for(names: Names | None, p: int) -> list[str]:
    return [label_for(name) for name in names or range(p)]


def listed(words: Sequence[str], last: str = "and") -> str:
    """Join words as prose does: a, b and c."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {last} {words[-1]}"


def pairs_of(labels: list[str], marked: Mask) -> str:
    """The pairs of columns that a symmetric matrix marks, if any: a with b and a with c."""
    pairs = [f"{labels[i]} with {labels[j]}" for i, j in np.argwhere(np.triu(marked))]
    return listed(pairs) if pairs else ""


def quoted(choices: Sequence[str]) -> str:
    """List the values that an option may take: "a", "b" or "c"."""
    return listed([f'"{choice}"' for choice in choices], "or")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def likewise(labels: Sequence[str]) -> str:
    """The sentence that ends an error about the first of some columns, and names the rest."""
    return f" The same goes for {listed(labels[1:])}." if len(labels) > 1 else ""

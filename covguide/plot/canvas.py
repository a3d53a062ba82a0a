"""What the pictures have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DATA, FLAGGED, FITTED, REFERENCE = "C0", "C3", "C4", "C7"


def axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots()[1]


def dots(n: int) -> dict[str, Any]:
    """The style for n points: smaller and fainter in a crowd, so that lines show through."""
    size, alpha = np.clip(np.array([600, 20]) / np.sqrt(n), [6, 0.2], [36, 0.8])
    return {"s": size, "alpha": alpha, "lw": 0}

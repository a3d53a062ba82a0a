"""Pictures of a table, a Gaussian and a correlation matrix."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from covguide._input import parameters, pieces, read
from covguide._input.libraries import counts_from_zero
from covguide._input.table import Table
from covguide._numerics.spectrum import SingularCovarianceError
from covguide._types import Column, Data, Missing
from covguide.fitting import sample_fit
from covguide.gaussian import Gaussian
from covguide.plot.canvas import FITTED, axes, dots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GROUP_COLOURS = ("C0", "C1", "C2", "C5", "C6")
GROUP_MARKERS = "o^sDvPX"
POSITIVE, NEGATIVE = "C10", "C11"  # in the usual cycle of ten, these are the first two colours
CELL = 0.48 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
FEW_COLUMNS, MOST_NUMBERED = 10, 40  # in a heat map
MANY_CELL_POINTS, LEAST_POINTS = 22.0, 6
DARKEST_CELL = 0.5  # any more opaque, and the text on it would be hard to read


def scatter(
    data: Data,
    *,
    by: Column | None = None,
    coverage: float | Sequence[float] | None = 0.95,
    missing: Missing = "raise",
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows of a two-column table, and the ellipse of the Gaussian fitted to them.

    `coverage` is the share of that Gaussian inside the ellipse: one share, several, or `None`
    for points alone. `by` gives each row's group, and each group gets its own marker, colour
    and ellipses. A group too small or too flat for an ellipse has none, and the legend says so.
    Without `ax`, a new figure is made.

    ```pycon
    >>> import covguide as cg
    >>> from covguide import plot
    >>> ax = plot.scatter({"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]})
    >>> ax.get_xlabel()
    'hours'
    ```
    """
    groups: dict[Hashable, Table]
    if by is None:
        table = read.table(data, missing, least=1)
        groups = {None: table}
    else:
        table, groups = read.grouped(pieces.of_table(data), by, missing, least=1)
    if table.p != 2:
        raise ValueError(f"A scatter plot needs 2 columns, but the table has {table.p}.")
    table.require_finite()
    shares = [] if coverage is None else np.ravel(coverage).tolist()
    for share in shares:
        parameters.share("coverage", share)
    if shares and by is None:
        sample_fit(table, lambda flaw: flaw.error("No ellipse fits, so pass coverage=None"))
    fits = [_fit(rows) if shares else None for rows in groups.values()]

    ax = axes(ax)
    styles = zip(groups.items(), fits, cycle(GROUP_COLOURS), cycle(GROUP_MARKERS))
    for (group, rows), fit, colour, marker in styles:
        name = f"{group} (no ellipse)" if shares and not fit else str(group)
        label = None if by is None else name
        ax.scatter(*rows.floats().T, color=colour, marker=marker, label=label, **dots(table.n))
        for share in shares:
            if fit:
                ellipse(fit, coverage=share, ax=ax, color=colour if len(groups) > 1 else FITTED)
    if table.names:
        ax.set(xlabel=str(table.names[0]), ylabel=str(table.names[1]))
    if by is not None:
        ax.legend()
    return ax


def ellipse(
    gaussian: Gaussian, *, coverage: float = 0.95, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the contour that holds a given share of a two-column Gaussian.

    `style` goes to Matplotlib's `Ellipse` patch: `color`, `linestyle`, `label`, `fill` and so
    on. The axes of the ellipse look perpendicular only after `ax.set_aspect("equal")`.

    ```pycon
    >>> import covguide as cg
    >>> from covguide import plot
    >>> ax = plot.ellipse(cg.Gaussian([3, 4], [[2.5, 1.5], [1.5, 1.5]]))
    >>> round(ax.patches[0].angle, 1)
    35.8
    ```
    """
    from matplotlib import patches, rcParams
    from matplotlib.cbook import normalize_kwargs

    shape = gaussian.ellipse(coverage=coverage)
    style = normalize_kwargs(style, patches.Ellipse)
    filled = "facecolor" in style
    defaults = {"fill": filled, "linewidth": rcParams["lines.linewidth"], "zorder": 2}
    if "color" not in style:
        defaults |= {"edgecolor": FITTED, "facecolor": FITTED}
    x, y = shape.center
    width, height = 2 * shape.semi_axes
    ax = axes(ax)
    ax.add_patch(patches.Ellipse((x, y), width, height, angle=shape.angle, **defaults | style))
    ax.autoscale_view()
    return ax


def heatmap(correlation_matrix: Data, *, ax: Axes | None = None) -> Axes:
    """Draw a correlation matrix as a grid, with each value printed in its cell.

    The colour of a cell gives the sign, and its strength gives the size. A data frame's
    column names label the rows and columns. A pair without a correlation shows a dash.

    With more than 10 columns, the numbers lose their leading zero, and a new figure is made large
    enough for them. Numbers that would be too small to read are left off.

    ```pycon
    >>> import covguide as cg
    >>> from covguide import plot
    >>> students = [[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]
    >>> ax = plot.heatmap(cg.correlation_matrix(students))
    >>> [text.get_text() for text in ax.texts]
    ['1.00', '0.77', '0.77', '1.00']
    ```
    """
    from matplotlib import rcParams
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba
    from matplotlib.pyplot import subplots

    table = read.as_it_is(correlation_matrix)
    matrix, p, names = table.floats(), table.p, table.names
    if table.n != p or (np.abs(matrix) > 1 + 1e-6).any():
        raise ValueError(
            "A heatmap needs a square matrix with entries from −1 to 1. "
            "Take correlation_matrix first."
        )
    labels = [str(name) for name in names or range(p)]
    if ax is None and p > FEW_COLUMNS:
        grid_points = MANY_CELL_POINTS * min(p, MOST_NUMBERED)
        side = (grid_points + 5 * max(map(len, labels))) / 72 + 0.3  # with room for the names
        ax = subplots(figsize=(side, side), layout="constrained")[1]
    else:
        ax = axes(ax)
        grid_points = 72 * min(ax.bbox.size) / ax.figure.dpi
    cell_points = grid_points / p
    size = min(rcParams["font.size"], cell_points / (2.6 if p > FEW_COLUMNS else 3.2))
    corners, colours = [], []
    for (i, j), r in np.ndenumerate(matrix):
        corners.append(CELL + np.array([j, i]))
        strength = DARKEST_CELL * abs(np.nan_to_num(r))
        colours.append(to_rgba(NEGATIVE if r < 0 else POSITIVE, strength))
        text = "–" if np.isnan(r) else f"{r:z.2f}".replace("-", "−")
        if p > FEW_COLUMNS:
            text = text.replace("0.", ".").replace("1.00", "1")
        if size >= LEAST_POINTS:
            ax.text(j, i, text, ha="center", va="center", fontsize=size, in_layout=False)
    ax.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0))
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(p), labels, **(slant if names else {}))
    ax.set_yticks(
        range(p), labels if counts_from_zero(table.index) else list(map(str, table.index))
    )
    ax.set(xlim=(-0.5, p - 0.5), ylim=(p - 0.5, -0.5), aspect="equal")
    ax.tick_params(length=0, labelsize=min(rcParams["font.size"], 0.45 * cell_points))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    return ax


def _fit(rows: Table) -> Gaussian | None:
    """A group's Gaussian, or None if its rows are too few or lie on a line."""
    try:
        return sample_fit(rows) if rows.n > 2 else None
    except SingularCovarianceError:
        return None

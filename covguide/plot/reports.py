"""Pictures of what `find_outliers` found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from covguide._input.libraries import times_in
from covguide._text.reports import cut
from covguide.outliers.report import Outliers, worst
from covguide.plot.canvas import DATA, FITTED, FLAGGED, REFERENCE, axes, dots

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

# Where a label may go: its offset in points, and its alignment.
SIDES = [(6, 0, "left", "center"), (-6, 0, "right", "center"), (0, 5, "center", "bottom")]


def distances(report: Outliers, *, ax: Axes | None = None) -> Axes:
    """Draw each row's distance in the table's order, with the cut-off for a flag.

    If the table has a time index, the rows are placed by time. The worst few carry their labels.
    The cut-off is for complete rows: one that has gaps or breaks a rule can be flagged below it.
    Rows that a robust fit left out must lie farther to be flagged than those it kept, so that fit
    has a second, dotted cut-off wherever the first would mislead.

    ```pycon
    >>> import covguide as cg
    >>> from covguide import plot
    >>> ax = plot.distances(cg.find_outliers([2, 4, 5, 4, 5, 3, 6, 40]))
    >>> [text.get_text() for text in ax.texts]
    ['7']
    ```
    """
    _require_report(report)
    ax, d, when = axes(ax), report.distance, times_in(report.workings.table.index)
    x = np.arange(len(d)) if when is None else when
    _draw_rows(ax, report, x)
    ax.axhline(line := _cut_off(report), color=FITTED, lw=1.2, ls="--", label="cut-off")
    if ((d > line) & ~report.flagged).any():
        outer = _cut_off(report, left_out=True)
        ax.axhline(outer, color=FITTED, lw=1.2, ls=":", label="if left out of the fit")
    ax.set(xlabel="position in the table" if when is None else "time", ylabel="distance $d$")
    _scale_distances(ax, report, headroom=1.25)  # for the legend
    if when is None:
        ax.locator_params(axis="x", integer=True)
    else:
        from matplotlib import dates

        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(ax.xaxis.get_major_locator()))
        x = dates.date2num(when)
    ax.legend(loc="upper right", ncols=3, fontsize="small")
    _label_worst(ax, report, x)
    return ax


def quantiles(report: Outliers, *, ax: Axes | None = None) -> Axes:
    """Draw the sorted distances against those that ordinary rows would give.

    Rows from the fit's own cloud follow the line. A few points above its end are outliers. A bend
    or a step that takes many points with it means skew, long tails or groups that the fit lacks.

    ```pycon
    >>> import covguide as cg
    >>> from covguide import plot
    >>> ax = plot.quantiles(cg.find_outliers([2, 4, 5, 4, 5, 3, 6, 40]))
    >>> ax.get_ylabel()
    'observed distance $d$'
    ```
    """
    _require_report(report)
    ax, method = axes(ax), report.workings.yardstick.method
    ranks = np.lexsort([-report.distance, report.p_value]).argsort()  # dropped rows sort last
    n = np.count_nonzero(~np.isnan(report.distance))
    chances = np.where(ranks < n, (ranks + 0.5) / n, np.nan)
    expected = _reach(report, chances, report.workings.cells)  # of an ordinary row of that rank
    ordinary = "the fitted cloud" if method == "adaptive" else "Gaussian data"
    _draw_rows(ax, report, expected)
    low, high = np.nanmin(expected), np.nanmax(expected)
    line = np.linspace(low, high) if low < high else np.linspace(0, 2 * high)
    ax.plot(line, line, color=REFERENCE, lw=1.2, zorder=0.9, label=ordinary)
    ax.set(xlabel=f"distance expected of {ordinary}", ylabel="observed distance $d$")
    _scale_distances(ax, report, headroom=1)
    ax.legend(loc="upper left", fontsize="small")
    return ax


def _cut_off(report: Outliers, *, left_out: bool = False) -> float:
    """The d at which a complete row is flagged, if it is in the fit or `left_out` of it."""
    return float(_reach(report, report.alpha, len(report.workings.yardstick.used), left_out))


def _reach(report: Outliers, chance: Any, cells: Any, left_out: bool = False) -> Any:
    """The d that an ordinary row with so many cells exceeds with a given chance."""
    yardstick = report.workings.yardstick
    fitted = not (left_out or report.workings.new or yardstick.method == "adaptive")
    return np.sqrt(yardstick.cloud.law(cells).cut_off(chance, fitted=fitted))


def _scale_distances(ax: Axes, report: Outliers, headroom: float) -> None:
    """Above the cut-off use a log scale, if one wild row would flatten all the others."""
    if (top := np.nanmax(report.distance, initial=0)) > 10 * (line := _cut_off(report)):
        decades = np.log10(top / line)
        ax.set_yscale("symlog", linthresh=10 ** np.ceil(np.log10(line)), linscale=decades)
        ax.set_ylim(0, top * 10 ** (2 * decades * (headroom - 0.95)))
    elif headroom > 1:
        ax.set_ylim(0, headroom * ax.get_ylim()[1])


def _draw_rows(ax: Axes, report: Outliers, x: Any) -> None:
    d, flagged = report.distance, report.flagged
    usual, style = ~flagged & ~np.isnan(d), dots(int(np.isfinite(d).sum()))
    ax.scatter(x[usual], d[usual], color=DATA, **style)
    if flagged.any():
        size = max(1.6 * style["s"], 24)
        ax.scatter(x[flagged], d[flagged], s=size, color=FLAGGED, marker="X", lw=0, label="flagged")


def _label_worst(ax: Axes, report: Outliers, places: Any) -> None:
    """Label the worst rows in turn, each on its first free side. Skip any that has none."""
    flagged = np.flatnonzero(report.flagged)
    ax.get_xlim()  # settles the limits, on which positions depend
    points = ax.transData.transform(np.c_[places[flagged], report.distance[flagged]])
    margin = 3 * ax.figure.dpi / 72
    taken: list[Bbox] = []
    for i in worst(report):
        text = cut(str(report.workings.table.label(i)).removesuffix(" 00:00:00"), 20)
        for x, y, ha, va in SIDES:
            label = ax.annotate(
                text,
                (places[i], report.distance[i]),
                (x, y),
                textcoords="offset points",
                ha=ha,
                va=va,
                fontsize="small",
                parse_math=False,
            )
            box = label.get_window_extent().padded(margin)
            inside = ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1 + 4 * margin
            if inside and not box.count_overlaps(taken) and not box.count_contains(points):
                taken.append(box)
                break
            label.remove()


def _require_report(report: Outliers) -> None:
    if not isinstance(report, Outliers):
        raise TypeError(f"Expected what find_outliers returns, not a {type(report).__name__}.")

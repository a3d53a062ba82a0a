"""The plots, made and drawn, beside the same picture by hand in Matplotlib."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from scipy import stats

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.plans import PLOT, C, Call, Calls, close, job, on
from covguide import plot
from covguide.plot.canvas import dots


def drawn(draw: Callable[[Axes], Any]) -> Call:
    def call() -> Axes:
        canvas = FigureCanvasAgg(Figure())
        draw(ax := canvas.figure.subplots())
        canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        return ax

    return call


def shown(ax: Axes) -> list[float]:
    """The heights of the points, and the sizes of the ellipses."""
    heights = [y for dots in ax.collections for y in np.asarray(dots.get_offsets())[:, 1]]
    ellipses = [patch for patch in ax.patches if isinstance(patch, Ellipse)]
    return [*sorted(heights), *(size for e in ellipses for size in (e.width, e.height))]


def same_marks(ours: Axes, theirs: Axes) -> bool:
    return close(shown(ours), shown(theirs))


def ellipse_by_hand(ax: Axes, mean: Any, cov: Any) -> None:
    values, vectors = np.linalg.eigh(cov)
    height, width = 2 * np.sqrt(stats.chi2.ppf(0.95, 2) * values)
    angle = np.degrees(np.arctan2(vectors[1, 1], vectors[0, 1]))
    ax.add_patch(Ellipse(mean, width, height, angle=angle, fill=False))
    ax.autoscale_view()


@job("plot.scatter", on((20, 2), (20_000, 2), forms=C, goal=PLOT), agree=same_marks)
def _(x: Any) -> Calls:
    def by_hand(ax: Axes) -> None:
        ax.scatter(x[:, 0], x[:, 1], **dots(len(x)))
        ellipse_by_hand(ax, x.mean(axis=0), np.cov(x.T))

    return drawn(lambda ax: plot.scatter(x, ax=ax)), {"Matplotlib": drawn(by_hand)}


@job("plot.ellipse", on((20, 2), forms=C, goal=PLOT), agree=same_marks)
def _(x: Any) -> Calls:
    g = cg.fit_gaussian(x)
    peer = drawn(lambda ax: ellipse_by_hand(ax, g.mean, g.cov))
    return drawn(lambda ax: plot.ellipse(g, ax=ax)), {"Matplotlib": peer}


@job(
    "plot.heatmap",
    on((3, 3), (20, 20), forms=C, goal=PLOT),
    table=tables.covariances,
    agree=lambda *axes: len({tuple(text.get_text() for text in ax.texts) for ax in axes}) == 1,
)
def _(r: Any) -> Calls:
    def by_hand(ax: Axes) -> None:
        ax.imshow(r, vmin=-1, vmax=1)
        ax.set(xticks=range(len(r)), yticks=range(len(r)))
        for (i, j), value in np.ndenumerate(r):
            ax.text(j, i, f"{value:.2f}", ha="center", va="center", size=min(10, 80 / len(r)))

    return drawn(lambda ax: plot.heatmap(r, ax=ax)), {"Matplotlib": drawn(by_hand)}


def rows_by_hand(ax: Axes, x: Any, report: cg.Outliers) -> None:
    d, flagged = report.distance, report.flagged
    ax.scatter(x[~flagged], d[~flagged], **dots(len(d)))
    ax.scatter(x[flagged], d[flagged], marker="X", lw=0, label="flagged")


REPORTS = on((100, 3), (20_000, 3), forms=C, goal=PLOT)


@job("plot.distances", REPORTS, table=tables.with_outliers, agree=same_marks)
def _(x: Any) -> Calls:
    def by_hand(ax: Axes) -> None:
        rows_by_hand(ax, np.arange(len(x)), report)
        ax.axhline(np.sqrt(stats.chi2.isf(report.alpha, x.shape[1])), ls="--", label="cut-off")
        ax.set(xlabel="position in the table", ylabel="distance $d$")
        ax.legend(loc="upper right")
        for i in report.distance.argsort()[-5:]:
            ax.annotate(str(i), (i, report.distance[i]), (6, 0), textcoords="offset points")

    report = cg.find_outliers(x)
    return drawn(lambda ax: plot.distances(report, ax=ax)), {"Matplotlib": drawn(by_hand)}


@job("plot.quantiles", REPORTS, table=tables.with_outliers, agree=same_marks)
def _(x: Any) -> Calls:
    def by_hand(ax: Axes) -> None:
        typical = np.sqrt(stats.chi2.ppf((np.arange(len(x)) + 0.5) / len(x), x.shape[1]))
        rows_by_hand(ax, typical[report.distance.argsort().argsort()], report)
        ax.plot(typical[[0, -1]], typical[[0, -1]], label="Gaussian data")
        ax.set(xlabel="distance expected of Gaussian data", ylabel="observed distance $d$")
        ax.legend(loc="upper left")

    report = cg.find_outliers(x)
    return drawn(lambda ax: plot.quantiles(report, ax=ax)), {"Matplotlib": drawn(by_hand)}

"""Measures of two columns."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import stats
from scipy.spatial import distance

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.plans import NONE, PAIRS, TEST, C, Calls, Growth, close, job, on, own
from benchmarks.speed.tables import columns


@job("deviations", PAIRS, growth=Growth((50_000, 2)))
def _(data: Any) -> Calls:
    x = columns(data)[0]
    return lambda: cg.deviations(x), own(
        x,
        {"NumPy": lambda: (a := np.asarray(x)) - a.mean()},
        pandas=lambda: x - x.mean(),
        polars=lambda: x - x.mean(),
    )


@job("covariance", PAIRS)
def _(data: Any) -> Calls:
    x, y = columns(data)
    return lambda: cg.covariance(x, y), own(
        x,
        {"NumPy": lambda: np.cov(x, y)[0, 1]},
        pandas=lambda: x.cov(y),
        polars=lambda: data.select(pl.cov("x0", "x1")).item(),
    )


@job("pearson", PAIRS, growth=Growth((500_000, 2), memory=1))
def _(data: Any) -> Calls:
    x, y = columns(data)
    return lambda: cg.pearson(x, y), own(
        x,
        {"NumPy": lambda: np.corrcoef(x, y)[0, 1]},
        pandas=lambda: x.corr(y),
        polars=lambda: data.select(pl.corr("x0", "x1")).item(),
    )


@job("cosine", PAIRS)
def _(data: Any) -> Calls:
    u, v = columns(data)
    return lambda: cg.cosine(u, v), {"SciPy": lambda: 1 - distance.cosine(u, v)}


@job("angle", PAIRS)
def _(data: Any) -> Calls:
    u, v = columns(data)
    peer = {"SciPy": lambda: np.degrees(np.arccos(1 - distance.cosine(u, v)))}
    return lambda: cg.angle(u, v), peer


@job("ranks", PAIRS, table=tables.with_ties)
def _(data: Any) -> Calls:
    x = columns(data)[0]
    peers = own(
        x, {"SciPy": lambda: stats.rankdata(x)}, pandas=lambda: x.rank(), polars=lambda: x.rank()
    )
    return lambda: cg.ranks(x), peers


@job("spearman", on((20, 2), (100_000, 2)))
def _(data: Any) -> Calls:
    x, y = columns(data)
    return lambda: cg.spearman(x, y), own(
        x,
        {"SciPy": lambda: stats.spearmanr(x, y).statistic},
        polars=lambda: data.select(pl.corr("x0", "x1", method="spearman")).item(),
    )


def kendall(data: Any) -> Calls:
    x, y = columns(data)
    return lambda: cg.kendall(x, y), {"SciPy": lambda: stats.kendalltau(x, y).statistic}


job("kendall", on((20, 2), (50_000, 2)), growth=Growth((20_000, 2), time=12))(kendall)
job("kendall of ratings", on((300, 2), (300_000, 2), forms=C), table=tables.ratings)(kendall)


@job("pearson drop", on((100_000, 2), forms=["list", "pandas"]), table=tables.with_gaps)
def _(data: Any) -> Calls:
    x, y = columns(data)
    if isinstance(x, list):
        x, y = ([None if np.isnan(value) else value for value in column] for column in (x, y))
    return lambda: cg.pearson(x, y, missing="drop"), {
        "pandas": lambda: pd.Series(x).corr(pd.Series(y))
    }


@job(
    "distance_correlation",
    on((20, 2), goal=NONE) + on((1_500, 2), forms=C, goal=NONE),
    growth=Growth((400, 2), time=100),
)
def _(data: Any) -> Calls:
    def centred(x: Any) -> Any:
        points = np.asarray(x)[:, None]
        d = distance.cdist(points, points)
        means = d.mean(axis=0)
        return d - means - (means - means.mean())[:, None]

    def by_definition() -> Any:
        a, b = centred(x), centred(y)
        return np.sqrt(np.vdot(a, b) / np.sqrt(np.vdot(a, a) * np.vdot(b, b)))

    x, y = columns(data)
    return lambda: cg.distance_correlation(x, y), {"SciPy": by_definition}


@job(
    "correlation_test",
    on((100, 2), goal=TEST) + on((37, 2), (250, 2), forms=C, goal=TEST) + on((100_000, 2)),
    agree=lambda ours, theirs: close([ours.value, ours.p_value, *ours.interval], theirs),
    covers=["CorrelationTest"],
)
def _(data: Any) -> Calls:
    def with_interval() -> Any:
        test = stats.pearsonr(x, y)
        return test.statistic, test.pvalue, *test.confidence_interval()

    x, y = columns(data)
    return lambda: cg.correlation_test(x, y), {"SciPy": with_interval}


def rank_test(method: Any, peer: Any) -> None:
    @job(
        f"correlation_test {method}",
        on((100, 2), (50_000, 2), forms=C),
        agree=lambda ours, theirs: close([ours.value, ours.p_value], theirs),
    )
    def _(data: Any) -> Calls:
        x, y = columns(data)
        return lambda: cg.correlation_test(x, y, method=method), {"SciPy": lambda: peer(x, y)}


rank_test("spearman", stats.spearmanr)
rank_test("kendall", stats.kendalltau)


@job(
    "correlation_test exact",
    on((6, 2), forms=C),
    agree=lambda ours, theirs: close(ours.p_value, theirs.pvalue),
)
def _(data: Any) -> Calls:
    def size(shuffled: Any, axis: int) -> Any:
        return np.abs(np.moveaxis(shuffled, axis, -1) @ (stats.rankdata(x) - (len(x) + 1) / 2))

    x, y = columns(data)
    options: Any = {"permutation_type": "pairings", "alternative": "greater", "n_resamples": np.inf}
    peer = {"SciPy": lambda: stats.permutation_test([stats.rankdata(y)], size, **options)}
    return lambda: cg.correlation_test(x, y, method="spearman"), peer

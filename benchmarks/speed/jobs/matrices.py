"""Matrices, and moments that add up."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import stats

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.plans import (
    ARRAYS,
    BLOCKED,
    GAPS,
    LONG,
    MATRICES,
    PER_ROW,
    POLARS,
    RANKS,
    SORTED,
    SPEARMAN,
    SQUARES,
    TABLES,
    C,
    Calls,
    close,
    job,
    on,
    own,
)


def covariance_matrix(x: Any) -> Calls:
    peers = own(x, {"NumPy": lambda: np.cov(x, rowvar=False)}, pandas=lambda: x.cov())
    return lambda: cg.covariance_matrix(x), peers


SOME = on((300_000, 8), forms=["C array", "pandas"])
job("covariance_matrix", MATRICES, growth=BLOCKED)(covariance_matrix)
job("covariance_matrix of integers", SOME, table=tables.integers)(covariance_matrix)
job("covariance_matrix with a constant", SOME, table=tables.with_a_constant)(covariance_matrix)


@job("covariance_matrix nullable", on((500, 8), (300_000, 8), forms=["pandas"]))
def _(x: Any) -> Calls:
    return covariance_matrix(x.convert_dtypes())


@job("correlation_matrix of categories", on((100_000, 4), forms=["pandas"]), table=tables.ratings)
def _(x: Any) -> Calls:
    x = x.astype(pd.CategoricalDtype(list(range(5)), ordered=True))
    peer = {"pandas": lambda: x.apply(lambda column: column.cat.codes).corr(method="spearman")}
    return lambda: cg.correlation_matrix(x, method="spearman"), peer


@job("correlation_matrix", MATRICES, growth=BLOCKED)
def _(x: Any) -> Calls:
    numpy = {"NumPy": lambda: np.corrcoef(x, rowvar=False)}
    peers = own(x, numpy, pandas=lambda: x.corr(), polars=lambda: x.corr())
    return lambda: cg.correlation_matrix(x), peers


@job("covariance_matrix weighted", on((20, 3), (200_000, 10), (600, 200), forms=ARRAYS))
def _(x: Any) -> Calls:
    w = np.random.default_rng(0).random(len(x))
    peer = {"NumPy": lambda: np.cov(x, rowvar=False, aweights=w)}
    return lambda: cg.covariance_matrix(x, weights=w), peer


@job(
    "covariance_matrix drop",
    on((20, 3), (200_000, 10), forms=["pandas", "polars"]),
    table=tables.with_gaps,
)
def _(x: Any) -> Calls:
    x = x.fill_nan(None) if isinstance(x, pl.DataFrame) else x
    peers = own(
        x, {"NumPy": lambda: np.cov(x.drop_nulls(), rowvar=False)}, pandas=lambda: x.dropna().cov()
    )
    return lambda: cg.covariance_matrix(x, missing="drop"), peers


def spearman_matrix(x: Any) -> Calls:
    scipy = {"SciPy": lambda: stats.spearmanr(x).statistic}
    peers = own(x, scipy, polars=lambda: x.select(pl.all().rank()).corr())
    if isinstance(x, pd.DataFrame):
        peers["pandas"] = lambda: x.corr(method="spearman")
    return lambda: cg.correlation_matrix(x, method="spearman"), peers


job(
    "correlation_matrix spearman",
    RANKS
    + on((310_000, 11), forms=C, goal=SPEARMAN)
    + on((200_000, 20), (310_000, 11), forms=["polars"], goal=POLARS)
    + TABLES,
    growth=SORTED,
)(spearman_matrix)
job(
    "correlation_matrix spearman with ties",
    RANKS[:1] + on((200_000, 20), forms=["polars"], goal=POLARS),
    table=tables.with_ties,
)(spearman_matrix)


@job("correlation_matrix kendall", on((20, 3), (10_000, 6), (100, 20), forms=["pandas"]))
def _(x: Any) -> Calls:
    peer = {"pandas": lambda: x.corr(method="kendall")}
    return lambda: cg.correlation_matrix(x, method="kendall"), peer


@job(
    "correlation_matrix pairwise",
    on((100_000, 50), forms=[*ARRAYS, "pandas", "polars"], goal=GAPS)
    + on((160_000, 33), (60_000, 70), forms=["pandas"], goal=GAPS)
    + on((20, 3), (5_000, 150), forms=["pandas"]),
    table=tables.with_gaps,
    growth=PER_ROW,
)
def _(x: Any) -> Calls:
    frame = pd.DataFrame(np.asarray(x))
    return lambda: cg.correlation_matrix(x, missing="pairwise"), {"pandas": frame.corr}


@job(
    "covariance_matrix pairwise",
    on((20, 3), (50_000, 20), forms=["pandas"]),
    table=tables.with_gaps,
)
def _(x: Any) -> Calls:
    return lambda: cg.covariance_matrix(x, missing="pairwise"), {"pandas": x.cov}


@job(
    "correlation_matrix pairwise spearman",
    on((20, 3), (10_000, 6), forms=["pandas"]),
    table=tables.with_gaps,
)
def _(x: Any) -> Calls:
    peer = {"pandas": lambda: x.corr(method="spearman")}
    return lambda: cg.correlation_matrix(x, method="spearman", missing="pairwise"), peer


@job("nearest_correlation", on((3, 3)) + on((60, 60), forms=C), table=tables.indefinite)
def _(matrix: Any) -> Calls:
    def higham() -> Any:
        r, correction = np.array(matrix), 0
        while True:
            start = r - correction
            values, vectors = np.linalg.eigh(start)
            r = (vectors * values.clip(0)) @ vectors.T
            if np.abs(r.diagonal() - 1).max() < 1e-12 * len(r):
                return r
            correction = r - start
            np.fill_diagonal(r, 1)

    return lambda: cg.nearest_correlation(matrix), {"NumPy": higham}


@job("directional_variance", SQUARES, table=tables.covariances)
def _(cov: Any) -> Calls:
    v = np.arange(1.0, len(cov) + 1)
    peer = {"NumPy": lambda: v @ np.asarray(cov) @ v / (v @ v)}
    return lambda: cg.directional_variance(cov, v), peer


@job(
    "principal_axes",
    SQUARES,
    table=tables.covariances,
    agree=lambda ours, theirs: (
        close(ours.variances[::-1], theirs[0])
        and close(np.abs(ours.directions[:, ::-1]), np.abs(theirs[1]))
    ),
    covers=["PrincipalAxes"],
)
def _(cov: Any) -> Calls:
    return lambda: cg.principal_axes(cov), {"NumPy": lambda: np.linalg.eigh(cov)}


@job(
    "Moments.of",
    TABLES + on(LONG[1], forms=ARRAYS),
    growth=BLOCKED,
    covers=["Moments", "Moments.cov"],
)
def _(x: Any) -> Calls:
    peers = own(x, {"NumPy": lambda: np.cov(x, rowvar=False)}, pandas=lambda: x.cov())
    return lambda: cg.Moments.of(x).cov, peers


@job("Moments.__add__", on((20, 3), (600, 200), forms=C))
def _(x: Any) -> Calls:
    def by_hand() -> Any:
        (n, mean, scatter), (m, other_mean, other_scatter) = sums
        gap = other_mean - mean
        return (scatter + other_scatter + np.outer(gap, gap) * (n * m / (n + m))) / (n + m - 1)

    parts = np.array_split(x, 2)
    sums = [(len(part), part.mean(axis=0), np.cov(part.T) * (len(part) - 1)) for part in parts]
    a, b = map(cg.Moments.of, parts)
    return lambda: (a + b).cov, {"NumPy": by_hand}


@job("Moments.correlation", on((20, 3), (600, 200), forms=C))
def _(x: Any) -> Calls:
    moments, cov = cg.Moments.of(x), np.cov(x, rowvar=False)
    peer = {"NumPy": lambda: cov / np.outer(s := np.sqrt(cov.diagonal()), s)}
    return lambda: moments.correlation, peer

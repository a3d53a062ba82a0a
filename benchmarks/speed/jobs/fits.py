"""Fits, outliers and data sets."""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import covariance as sk  # type: ignore[import-untyped]

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.jobs.gaussian import same_gaussian
from benchmarks.speed.plans import (
    ARRAYS,
    BLOCKED,
    FEW,
    LONG,
    MANY,
    SHRUNK,
    TABLES,
    C,
    Calls,
    Growth,
    close,
    job,
    on,
)


@job("fit_gaussian", TABLES + on(LONG[1], forms=ARRAYS), agree=same_gaussian, growth=BLOCKED)
def _(x: Any) -> Calls:
    def by_moments() -> Any:
        rows = np.asarray(x)
        return stats.multivariate_normal(rows.mean(axis=0), np.cov(rows, rowvar=False))

    return lambda: cg.fit_gaussian(x), {"SciPy": by_moments}


# The columns have equal variances, so shrinking R and shrinking Σ give the same correlations.
@job(
    "fit_gaussian shrunk",
    on((20, 3), (20_000, 10), goal=SHRUNK)
    + on((100, 400), (2_000, 300), (300_000, 24), LONG[1], forms=ARRAYS, goal=SHRUNK),
    agree=lambda ours, theirs: close(ours.cov / ours.cov[0, 0], theirs.covariance_),
    growth=BLOCKED,
)
def _(x: Any) -> Calls:
    peer = {"scikit-learn": lambda: sk.LedoitWolf(store_precision=False).fit(x)}
    return lambda: cg.fit_gaussian(x, method="shrunk"), peer


@job(
    "fit_gaussian robust",
    on((1_000, 4), forms=C),
    table=tables.with_outliers,
    agree=lambda ours, theirs: np.allclose(ours.mean, theirs.location_, rtol=0, atol=0.1),
)
def _(x: Any) -> Calls:
    peer = {"scikit-learn": lambda: sk.MinCovDet(random_state=0).fit(x)}
    return lambda: cg.fit_gaussian(x, method="robust"), peer


def same_outliers(ours: cg.Outliers, theirs: Any) -> bool:
    """Whether both flag every planted row, and we flag few others that they do not.

    They may flag many that we do not: with few rows to a column, χ² raises false alarms.
    """
    planted = len(theirs) // 20
    return bool((ours.flagged & theirs)[:planted].all() and (ours.flagged & ~theirs).mean() < 0.04)


@job(
    "find_outliers",
    on((200, 5), goal=FEW)
    + on((120, 3), (350, 8), forms=C, goal=FEW)
    + on((100_000, 10), forms=C, goal=MANY)
    + on((400, 40), forms=C),
    table=tables.with_outliers,
    agree=same_outliers,
    growth=Growth((20_000, 10)),
    covers=["Outliers"],
)
def _(x: Any) -> Calls:
    cut_off = stats.chi2.isf(0.01, np.shape(x)[1])
    peer = {"scikit-learn": lambda: sk.MinCovDet(random_state=0).fit(x).dist_ > cut_off}
    return lambda: cg.find_outliers(x), peer


@job(
    "find_outliers sample",
    TABLES,
    agree=lambda ours, theirs: close(ours.distance**2 / (1 - 1 / len(theirs[0])), theirs[0]),
    growth=Growth((20_000, 10)),
)
def _(x: Any) -> Calls:
    def by_chi_squared() -> Any:
        model = sk.EmpiricalCovariance().fit(x)
        d2 = model.mahalanobis(x)
        return d2, stats.chi2.sf(d2, len(model.location_))

    return lambda: cg.find_outliers(x, method="sample"), {"scikit-learn": by_chi_squared}


@job(
    "Outliers.explain",
    on((20, 3), (20_000, 10), (600, 200), forms=C),
    agree=lambda ours, theirs: close(ours.expected, theirs[list(ours.columns)]),
    covers=["Explanation"],
)
def _(x: Any) -> Calls:
    def by_inverse() -> Any:
        precision = np.linalg.inv(report.gaussian.cov)
        return x[0] - precision @ (x[0] - report.gaussian.mean) / precision.diagonal()

    report = cg.find_outliers(x, method="sample")
    return lambda: report.explain(0), {"NumPy": by_inverse}


@job("load_dataset", on((344, 8), forms=["pandas"]), agree=pd.DataFrame.equals)
def _(_: Any) -> Calls:
    path = str(files("covguide") / "data" / "penguins.csv")
    return lambda: cg.load_dataset("penguins"), {"pandas": lambda: pd.read_csv(path)}

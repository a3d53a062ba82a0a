"""The Gaussian's methods."""

from typing import Any

import numpy as np
from scipy import linalg, stats
from scipy.spatial import distance
from sklearn import covariance as sk  # type: ignore[import-untyped]

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.plans import (
    ARRAYS,
    LONG,
    PER_ROW,
    POINTS,
    SQUARES,
    TABLES,
    C,
    Calls,
    close,
    job,
    on,
)
from covguide.table import Floats


def fitted(x: Any) -> tuple[cg.Gaussian, Any]:
    """Our Gaussian and SciPy's, with the same parameters."""
    ours = cg.fit_gaussian(x[:2_000])
    return ours, stats.multivariate_normal(ours.mean, ours.cov)


def same_gaussian(ours: cg.Gaussian, theirs: Any) -> bool:
    return close(ours.mean, theirs.mean) and close(ours.cov, theirs.cov)


@job("Gaussian", SQUARES, table=tables.covariances, agree=same_gaussian)
def _(cov: Any) -> Calls:
    mean = np.zeros(len(cov))
    return lambda: cg.Gaussian(mean, cov), {"SciPy": lambda: stats.multivariate_normal(mean, cov)}


@job("Gaussian.mahalanobis", POINTS, growth=PER_ROW)
def _(x: Any) -> Calls:
    g, model = fitted(x)[0], sk.EmpiricalCovariance()
    model.location_, model.precision_ = g.mean, np.linalg.inv(g.cov)
    if g.columns:
        model.feature_names_in_ = np.array(g.columns, dtype=object)
    return lambda: g.mahalanobis(x), {
        "scikit-learn": lambda: np.sqrt(model.mahalanobis(x)),
        "SciPy": lambda: distance.cdist(x, g.mean[None], "mahalanobis", VI=model.precision_),
    }


@job("Gaussian.logpdf", POINTS, growth=PER_ROW)
def _(x: Any) -> Calls:
    g, peer = fitted(x)
    return lambda: g.logpdf(x), {"SciPy": lambda: peer.logpdf(x)}


@job("Gaussian.logpdf of one point", on((50, 8), forms=["list", "C array", "pandas"]))
def _(x: Any) -> Calls:
    (g, peer), point = fitted(x), getattr(x, "iloc", x)[0]
    return lambda: g.logpdf(point), {"SciPy": lambda: peer.logpdf(point)}


@job("Gaussian.logpdf on first use", on((20, 3), (600, 200), forms=C))
def _(x: Any) -> Calls:
    mean, cov = x.mean(axis=0), np.cov(x.T)
    peer = {"SciPy": lambda: stats.multivariate_normal(mean, cov).logpdf(x)}
    return lambda: cg.Gaussian(mean, cov).logpdf(x), peer


@job("Gaussian.pdf", TABLES, agree=lambda ours, theirs: close(ours / theirs, np.ones(len(ours))))
def _(x: Any) -> Calls:
    g, peer = fitted(x)
    return lambda: g.pdf(x), {"SciPy": lambda: peer.pdf(x)}


@job("Gaussian.whiten", TABLES + on(LONG[1], forms=ARRAYS), growth=PER_ROW)
def _(x: Any) -> Calls:
    g = fitted(x)[0]
    s = np.sqrt(g.cov.diagonal())
    whitening = np.linalg.inv(linalg.sqrtm(g.cov / np.outer(s, s))) / s[:, None]
    return lambda: g.whiten(x), {"NumPy": lambda: (np.asarray(x) - g.mean) @ whitening}


def same_law(ours: Floats, theirs: Floats) -> bool:
    """Whether two samples have the same means and covariances, to within their luck."""
    luck = 10 / np.sqrt(len(ours))
    means = np.allclose(ours.mean(axis=0), theirs.mean(axis=0), rtol=0, atol=luck)
    return means and np.allclose(np.cov(ours.T), np.cov(theirs.T), rtol=0, atol=luck)


@job("Gaussian.sample", on((20, 3), (200_000, 10), (600, 200), forms=C), agree=same_law)
def _(x: Any) -> Calls:
    g, rng = fitted(x)[0], np.random.default_rng(0)
    peer = {"NumPy": lambda: rng.multivariate_normal(g.mean, g.cov, len(x), method="cholesky")}
    return lambda: g.sample(len(x), rng=rng), peer


@job("Gaussian.marginal", on((20, 3), (600, 200), forms=C), agree=same_gaussian)
def _(x: Any) -> Calls:
    g, keep = fitted(x)[0], list(range(0, x.shape[1], 2))
    peer = {"SciPy": lambda: stats.multivariate_normal(g.mean[keep], g.cov[np.ix_(keep, keep)])}
    return lambda: g.marginal(keep), peer


@job("Gaussian.conditional", on((20, 3), (600, 200), forms=C), agree=same_gaussian)
def _(x: Any) -> Calls:
    def by_solving() -> Any:
        slopes = np.linalg.solve(g.cov[:k, :k], g.cov[:k, k:]).T
        mean = g.mean[k:] + slopes @ (x[0, :k] - g.mean[:k])
        return stats.multivariate_normal(mean, g.cov[k:, k:] - slopes @ g.cov[:k, k:])

    g, k = fitted(x)[0], x.shape[1] // 2
    given = dict(enumerate(x[0, :k].tolist()))
    return lambda: g.conditional(given), {"SciPy": by_solving}


@job(
    "Gaussian.ellipse",
    on((20, 2), forms=C),
    agree=lambda ours, theirs: close([*ours.semi_axes, ours.angle], theirs),
    covers=["Ellipse"],
)
def _(x: Any) -> Calls:
    def by_eigenvectors() -> Any:
        values, vectors = np.linalg.eigh(g.cov)
        angle = np.degrees(np.arctan(vectors[1, 1] / vectors[0, 1]))
        return *np.sqrt(stats.chi2.ppf(0.95, 2) * values[::-1]), angle

    g = fitted(x)[0]
    return g.ellipse, {"SciPy": by_eigenvectors}

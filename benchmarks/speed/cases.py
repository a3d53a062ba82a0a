"""What is timed, against what, and to what goal.

A job takes a table and gives the calls to time, ours and then each peer's. Whatever it does
before giving them is set-up, and is not timed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import linalg, stats
from scipy.spatial import distance
from sklearn import covariance as sk  # type: ignore[import-untyped]

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.tables import FORMS, Shape, columns
from covguide.table import Floats

Call = Callable[[], Any]
Calls = tuple[Call, dict[str, Call]]

UNTIMED = {
    "SingularCovarianceError": "is an exception",
    "plot": "leaves the drawing to Matplotlib, and its sums to the calls that are timed here",
}


@dataclass(frozen=True)
class Goal:
    """The least that the peer's time over ours should be."""

    job: str
    peer: str
    ratio: float
    memory: float = np.inf  # the most extra memory, as a share of the input
    excused: float = 0  # the seconds by which we may trail


TALL = Goal("Covariance and correlation, about 10⁶ rows", "NumPy", 2, memory=0.1)
FRAME = Goal("The same from a data frame", "pandas", 1.5)
WIDE = Goal("The same with hundreds of columns", "NumPy", 1)
DISTANCE = Goal("Mahalanobis distance and log density, 10⁶ rows", "scikit-learn, SciPy", 2)
SHRUNK = Goal("Shrunk fit", "scikit-learn", 2)
SPEARMAN = Goal("Spearman matrix, about 200,000 × 20", "SciPy, pandas", 4)
POLARS = Goal("Spearman matrix, about 200,000 × 20", "polars", 1)
GAPS = Goal("Pairwise correlation, about 100,000 × 50", "pandas", 5)
TEST = Goal("Correlation test, about 100 pairs", "SciPy", 3)
FEW = Goal("Robust outliers, about 200 × 5", "scikit-learn", 2)
MANY = Goal("Robust outliers, 100,000 × 10", "scikit-learn", 50)
IMPORT = Goal("Import, in at most 1.5 times as long", "NumPy", 1 / 1.5)
REST = Goal("Everything else, to within 100 µs", "the usual one", 1, excused=100e-6)
NONE = Goal("Distance correlation", "SciPy", 0)
GOALS = TALL, FRAME, WIDE, DISTANCE, SHRUNK, SPEARMAN, POLARS, GAPS, TEST, FEW, MANY, IMPORT, REST

Plan = list[tuple[Goal, Shape, str]]


def on(*shapes: Shape, forms: Sequence[str] = tuple(FORMS), goal: Goal = REST) -> Plan:
    """Each shape in each form, except that lists stop at 200,000 values."""
    pairs = product(shapes, forms)
    return [(goal, (n, p), form) for (n, p), form in pairs if form != "list" or n * p <= 200_000]


C = ["C array"]
ARRAYS = ["C array", "F array"]
LONG = (1_000_000, 3), (1_200_000, 7), (900_000, 11), (1_000_000, 30)
BROAD = (2_000, 300), (10_000, 600)
PAIRS = on((20, 2), (100_000, 2)) + on((1_000_000, 2), forms=["F array"])
TABLES = on((20, 3), (20_000, 10), (600, 200))
SQUARES = on((3, 3), (200, 200))
MATRICES = (
    on(*LONG, forms=ARRAYS, goal=TALL)
    + on(*LONG, forms=["pandas"], goal=FRAME)
    + on(*BROAD, forms=ARRAYS, goal=WIDE)
    + on(LONG[1], forms=["polars"])
    + TABLES
)
POINTS = on(*[(1_000_000, p) for p in (3, 6, 12, 30)], forms=ARRAYS, goal=DISTANCE) + TABLES
RANKS = on((200_000, 20), forms=[*ARRAYS, "pandas"], goal=SPEARMAN)


def close(ours: Any, theirs: Any) -> bool:
    a, b = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    return a.size == b.size and np.allclose(a.ravel(), b.ravel(), rtol=1e-7, atol=1e-9)


@dataclass(frozen=True)
class Growth:
    """By what factors the job's time and memory need to grow at ten times the rows."""

    shape: Shape
    time: float = 10
    memory: float = 10


BLOCKED = Growth((100_000, 10), memory=1)
PER_ROW = Growth((100_000, 10))
SORTED = Growth((50_000, 4), time=12)


@dataclass(frozen=True)
class Job:
    name: str  # the public name, and any option
    calls: Callable[[Any], Calls]
    plan: Plan
    table: Callable[[int, int], Floats] = tables.gaussian
    agree: Callable[[Any, Any], bool] = close
    growth: Growth | None = None
    covers: Sequence[str] = ()  # the other public names that the calls use


@dataclass(frozen=True)
class Case:
    job: Job
    goal: Goal
    shape: Shape
    form: str

    def calls(self) -> Calls:
        return self.job.calls(FORMS[self.form](self.job.table(*self.shape)))

    def __str__(self) -> str:
        return f"{self.job.name}, {self.shape[0]}x{self.shape[1]}, {self.form}"


JOBS: list[Job] = []


def job(name: str, plan: Plan, **options: Any) -> Callable[[Callable[[Any], Calls]], None]:
    return lambda calls: JOBS.append(Job(name, calls, plan, **options))


def cases() -> Iterator[Case]:
    return (Case(job, *entry) for job in JOBS for entry in job.plan)


def own(data: Any, otherwise: dict[str, Call], **libraries: Call) -> dict[str, Call]:
    """The call from the data's own library, if it has one."""
    library = type(data).__module__.partition(".")[0]
    return {library: libraries[library]} if library in libraries else otherwise


# Two columns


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


@job("pearson", PAIRS, growth=Growth((200_000, 2), memory=1))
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


@job("kendall", on((20, 2), (50_000, 2)), growth=Growth((20_000, 2), time=12))
def _(data: Any) -> Calls:
    x, y = columns(data)
    return lambda: cg.kendall(x, y), {"SciPy": lambda: stats.kendalltau(x, y).statistic}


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


# Groups


@job("partial_correlation", on((20, 3), (50_000, 3)))
def _(data: Any) -> Calls:
    def by_inverse() -> Any:
        precision = np.linalg.inv(np.cov([x, y, z]))
        return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])

    x, y, z = columns(data)
    return lambda: cg.partial_correlation(x, y, given=z), {"NumPy": by_inverse}


@job(
    "simpson_rates",
    on((2, 2), (1_000, 2)),
    table=tables.counts,
    agree=lambda ours, theirs: close([ours.pooled, ours.adjusted], theirs),
    covers=["SimpsonRates"],
)
def _(successes: Any) -> Calls:
    def by_hand() -> Any:
        won, tried = np.asarray(successes), np.asarray(trials)
        adjusted = np.average(won / tried, axis=0, weights=tried.sum(axis=1))
        return won.sum(axis=0) / tried.sum(axis=0), adjusted

    trials = np.asarray(successes) + 50
    return lambda: cg.simpson_rates(successes, trials), {"NumPy": by_hand}


@job(
    "simpson_slopes",
    on((20, 2), (100_000, 2)),
    agree=lambda ours, theirs: close([ours.pooled, *ours.within], theirs),
    growth=Growth((40_000, 2), time=12),
    covers=["SimpsonSlopes"],
)
def _(data: Any) -> Calls:
    def by_groups() -> Any:
        frame = pd.DataFrame({"x": np.asarray(x), "y": np.asarray(y)})
        cov = np.vstack([frame.cov(), frame.groupby(by).cov()])
        return cov[::2, 1] / cov[::2, 0]

    x, y = columns(data)
    by = np.random.default_rng(0).permutation(len(x)) % int(len(x) ** 0.3)
    return lambda: cg.simpson_slopes(x, y, by=by), {"pandas": by_groups}


# Matrices


@job("covariance_matrix", MATRICES, growth=BLOCKED)
def _(x: Any) -> Calls:
    peers = own(x, {"NumPy": lambda: np.cov(x, rowvar=False)}, pandas=lambda: x.cov())
    return lambda: cg.covariance_matrix(x), peers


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


@job("covariance_matrix drop", on((20, 3), (200_000, 10), forms=["pandas"]), table=tables.with_gaps)
def _(x: Any) -> Calls:
    return lambda: cg.covariance_matrix(x, missing="drop"), {"pandas": lambda: x.dropna().cov()}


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
    covers=["Moments", "Moments.__add__", "Moments.cov"],
)
def _(x: Any) -> Calls:
    a, b = x[: len(x) // 2], x[len(x) // 2 :]
    peers = own(x, {"NumPy": lambda: np.cov(x, rowvar=False)}, pandas=lambda: x.cov())
    return lambda: (cg.Moments.of(a) + cg.Moments.of(b)).cov, peers


@job("Moments.correlation", on((20, 3), (600, 200), forms=C))
def _(x: Any) -> Calls:
    moments, cov = cg.Moments.of(x), np.cov(x, rowvar=False)
    peer = {"NumPy": lambda: cov / np.outer(s := np.sqrt(cov.diagonal()), s)}
    return lambda: moments.correlation, peer


# The Gaussian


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


# Fits and outliers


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
    """Whether both flag every planted row, and they differ on few of the rest."""
    planted = len(theirs) // 20
    return bool((ours.flagged & theirs)[:planted].all() and (ours.flagged != theirs).mean() < 0.15)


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

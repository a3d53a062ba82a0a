"""The shrunk and robust fits, and the hard inputs that every kind of fit must survive."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats
from sklearn.covariance import LedoitWolf

import covguide as cg
from covguide._input import read
from covguide.robust import consistency, tightest_half

X = np.array([1, 2, 4, 7, 11, 12, 17], dtype=np.int64)
Y = np.array([3, 1, 6, 5, 13, 8, 14], dtype=np.int64)

every_method = pytest.mark.parametrize("method", ["sample", "shrunk", "robust"])


def correlated(n, p, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, p)) @ (np.eye(p) + rng.uniform(size=(p, p)))


@pytest.mark.parametrize(("n", "p"), [(3, 2), (3, 10), (8, 8), (20, 60), (50, 1), (30_000, 4)])
def test_shrinkage_is_ledoit_wolf_on_z_scores(n, p):
    x = correlated(n, p) * np.geomspace(1e-6, 1e6, p)
    deviation = x.std(axis=0, ddof=1)
    expected = LedoitWolf().fit(stats.zscore(x)).covariance_
    g = cg.fit_gaussian(x, method="shrunk")
    assert_allclose(g.cov / np.outer(deviation, deviation), expected, atol=1e-12)
    assert_allclose(g.mean, x.mean(axis=0))


def test_uncorrelated_columns_have_nothing_to_shrink():
    g = cg.fit_gaussian([[1, 1], [1, -1], [-1, 1], [-1, -1]], method="shrunk")
    assert_allclose(g.cov, np.eye(2) * 4 / 3)


def test_shrinking_is_the_remedy_that_a_singular_fit_names():
    for data in np.c_[X, Y, X + Y], correlated(5, 9):
        with pytest.raises(cg.SingularCovarianceError, match='method="shrunk"'):
            cg.fit_gaussian(data)
        assert np.isfinite(cg.fit_gaussian(data, method="shrunk").logpdf(data)).all()


@pytest.mark.parametrize(
    ("data", "message"),
    [([[1, 2], [3, 5]], "At least 3"), ([[0, 0], [1, 2], [0, 0], [1, 2]], "too alike to shrink")],
)
def test_two_distinct_rows_cannot_be_shrunk(data, message):
    with pytest.raises(ValueError, match=message):
        cg.fit_gaussian(data, method="shrunk")


def test_the_shrunk_fit_needs_numpy_alone_and_the_robust_fit_no_scipy_stats():
    code = """
import sys, covguide as cg
rows = [[1, 3], [2, 1], [4, 6], [7, 5], [11, 13], [12, 8], [17, 14]]
cg.fit_gaussian(rows, method="shrunk")
assert "scipy" not in sys.modules
repr(cg.find_outliers(rows))
assert not {"scipy.stats", "pandas", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("share", "p"), [(0.5, 1), (0.6, 3), (0.975, 10)])
def test_the_consistency_factor_undoes_trimming(share, p):
    inner = integrate.quad(lambda t: t * stats.chi2.pdf(t, p), 0, stats.chi2.ppf(share, p))[0]
    assert consistency(share, p) == pytest.approx(p / (inner / share))


def test_the_search_comes_near_the_least_determinant_of_all_subsets():
    subsets, ratios = np.array(list(combinations(range(14), 8))), []
    for seed in range(20):
        x = correlated(14, 2, seed)
        x[:4] += [8, -8]
        deviations = x[subsets] - x[subsets].mean(axis=1, keepdims=True)
        least = np.linalg.det(deviations.mT @ deviations / 7).min()
        found = tightest_half(read.table(x, "raise"))
        assert found.sum() == 8
        ratios.append(np.linalg.det(np.cov(x[found].T)) / least)
    assert np.median(ratios) == pytest.approx(1)


@pytest.mark.parametrize("share", [0, 0.1, 0.45])
@pytest.mark.parametrize("shift", [30, 1e12])
def test_the_robust_fit_recovers_the_parameters(share, shift):
    cov = [[4, 3, 0], [3, 9, -1], [0, -1, 1]]
    x = np.random.default_rng(0).multivariate_normal([1, 2, 3], cov, 40_000)
    x[: int(share * len(x))] += shift
    g = cg.fit_gaussian(x, method="robust")
    assert_allclose(g.mean, [1, 2, 3], atol=0.06)
    # Beside many outliers fewer clean rows are trimmed than the consistency factor allows for.
    assert_allclose(g.cov, cov, rtol=0.02 + 0.2 * share, atol=0.08)
    assert_array_equal(g.cov, cg.fit_gaussian(x, method="robust").cov)


@every_method
@pytest.mark.parametrize(
    "change",
    [
        lambda x: x + 1e15,
        lambda x: x * [1e8, 1],
        lambda x: x * [-1e12, 1e-12],
        lambda x: x * 1e100,
        lambda x: x * 1e-100,
        lambda x: 100 * x + 1_700_000_000_000_000_000,
        lambda x: (x * [15, -6] + [0, 255]).astype(np.uint8),
        lambda x: x.astype(np.float16),
        lambda x: np.asfortranarray(x[:, ::-1], dtype=np.float32),
    ],
)
def test_units_offsets_and_types_change_no_distance(method, change):
    rows = np.c_[[*X, 8], [*Y, 40]]
    expected = cg.fit_gaussian(rows[:-1], method=method).mahalanobis(rows)
    rows = change(rows)
    found = cg.fit_gaussian(rows[:-1], method=method).mahalanobis(rows)
    assert_allclose(found, expected, rtol=1e-11)


@every_method
@pytest.mark.parametrize(("scale", "size"), [(1e200, "large"), (1e-200, "small")])
def test_a_variance_beyond_a_float_is_refused(method, scale, size):
    with pytest.raises(ValueError, match=f"column 0 is too {size}"):
        cg.fit_gaussian(np.c_[X, Y] * scale, method=method)


@every_method
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_missing_values_are_refused_or_dropped(method, gap):
    data = {"x": [*X, gap], "y": [*Y, 1000]}
    with pytest.raises(ValueError, match="'x' has a missing value in row 7"):
        cg.fit_gaussian(data, method=method)
    g = cg.fit_gaussian(data, method=method, missing="drop")
    assert_allclose(g.cov, cg.fit_gaussian(np.c_[X, Y], method=method).cov)
    assert g.columns == ("x", "y")


@every_method
@pytest.mark.parametrize(
    ("y", "message"), [([0.1] * 7, "^'y' is constant"), ([*Y[1:], np.inf], "'y' is infinite")]
)
def test_a_bad_column_is_named(method, y, message):
    with pytest.raises(ValueError, match=message):
        cg.fit_gaussian({"x": X, "y": y}, method=method)


@pytest.mark.parametrize("n", [7, 60])
def test_a_robust_fit_names_collinear_columns(n):
    a, b, c = correlated(n, 3).T
    with pytest.raises(cg.SingularCovarianceError, match=r"^'sum' is a .* of 'a' and 'b', so"):
        cg.fit_gaussian({"a": a, "c": c, "b": b, "sum": a + b}, method="robust")


@pytest.mark.parametrize("epsilon", 10.0 ** -np.arange(3, 10))
def test_nearly_collinear_columns_give_the_right_robust_distance_or_none(epsilon):
    expected = cg.fit_gaussian(np.c_[X, Y], method="robust").mahalanobis([8, 40])
    try:
        g = cg.fit_gaussian(np.c_[X, X + epsilon * Y], method="robust")
    except cg.SingularCovarianceError:
        assert epsilon < 1e-4
    else:
        assert g.mahalanobis([8, 8 + 40 * epsilon]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("n", [50, 5000])
@pytest.mark.parametrize(
    ("weights", "cause"),
    [([0, 0], "'c' is constant"), ([1, -2], "'c' is a linear combination of 'a' and 'b'")],
)
def test_a_flat_majority_is_refused_with_a_remedy(n, weights, cause):
    x = correlated(n, 3)
    x[n // 5 :, 2] = x[n // 5 :, :2] @ weights
    data = dict(zip("abc", x.T, strict=True))
    with pytest.raises(cg.SingularCovarianceError, match=f'half of the rows, {cause}.*"sample"'):
        cg.fit_gaussian(data, method="robust")
    cg.fit_gaussian(data, method="sample")


def test_too_few_rows_for_a_robust_fit():
    cg.fit_gaussian(correlated(39, 13), method="robust")
    with pytest.raises(ValueError, match=r'39 in all, but the data have 38.*method="sample"'):
        cg.fit_gaussian(correlated(38, 13), method="robust")


@pytest.mark.parametrize("seed", range(60))
def test_units_do_not_choose_the_robust_fit_beside_a_yes_or_no_column(seed):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((30, 3)) @ rng.standard_normal((3, 3))
    x[:, 0] = x[:, 0] > np.median(x[:, 0])
    first, *others = (cg.fit_gaussian(k * x, method="robust").mean / k for k in (1, 3, 7, 11))
    assert_allclose(others, [first] * 3, atol=1e-12)

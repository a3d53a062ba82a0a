"""Kendall's count of pairs, against the definition and against SciPy."""

import math
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import covguide as cg

LENGTHS = [*range(2, 10), 14, 15, 16, 31, 32, 33, 34, 62, 63, 64, 65, 127, 300, 500, 501]


def table(n, p, levels):
    rng = np.random.default_rng([n, levels])
    x = rng.integers(0, levels, (n, p)) + rng.integers(0, levels, (n, 1)) // 2
    x[:2] = [[0], [1]]  # no column is constant
    return x


@pytest.mark.parametrize("levels", [2, 7, 10**9])
def test_tau_is_the_cosine_of_the_signs_of_all_differences(levels):
    for n in LENGTHS:
        x = table(n, 4, levels)
        signs = np.sign(x[:, None] - x).reshape(-1, 4)
        lengths = np.linalg.norm(signs, axis=0)
        expected = signs.T @ signs / np.outer(lengths, lengths)
        assert_allclose(cg.correlation_matrix(x, method="kendall"), expected, atol=1e-14)


@pytest.mark.parametrize("levels", [2, 7, 10**9])
@pytest.mark.parametrize("sign", [1, -1])
def test_long_columns_agree_with_scipy(levels, sign):
    x, y = table(70_001, 2, levels).T * [[1], [sign]]
    assert cg.kendall(x, y) == pytest.approx(stats.kendalltau(x, y).statistic, rel=1e-12, abs=1e-15)


@pytest.mark.parametrize("n", [*LENGTHS[8:], 70_001])
def test_p_values_without_ties_agree_with_scipy(n):
    x, y = table(n + 2, 2, 10**9)[2:].T
    expected = stats.kendalltau(x, y, method="exact" if n <= 100 else "asymptotic")
    assert cg.correlation_test(x, y, method="kendall").p_value == pytest.approx(
        expected.pvalue, rel=1e-9 if n <= 100 else 1e-6, abs=0
    )


@pytest.mark.parametrize("n", [10, 40, 150, 100_000])
def test_perfect_order_and_one_swap_are_counted_at_any_length(n):
    x, y = np.arange(n), np.r_[1, 0, 2:n]
    one_order = math.exp(-math.lgamma(n + 1))
    perfect, swapped = (cg.correlation_test(x, z, method="kendall") for z in (-x, y))
    assert perfect.value == -1
    assert swapped.value == pytest.approx(1 - 4 / (n * (n - 1)), rel=1e-15)
    assert perfect.p_value == pytest.approx(2 * one_order, rel=1e-9, abs=0)
    assert swapped.p_value == pytest.approx(2 * n * one_order, rel=1e-9, abs=0)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
@pytest.mark.parametrize("levels", [3, 10**9])
@pytest.mark.parametrize(("n", "p"), [(14, 3), (30, 3), (31, 3), (62, 4), (300, 25), (9_000, 5)])
def test_gaps_leave_each_pair_its_own_rows(method, levels, n, p):
    x = table(n, p, levels)
    gaps = np.random.default_rng(n).random(x.shape) < 0.3
    gaps[:2] = False
    frame = pd.DataFrame(np.where(gaps, np.nan, x))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # if indefinite
        for data in frame, np.ma.array(x, mask=gaps):
            ours = cg.correlation_matrix(data, method=method, missing="pairwise")
            assert_allclose(ours, frame.corr(method=method), atol=1e-13)


def test_long_columns_of_long_integers_keep_their_order():
    x, y = table(600, 2, 50).T
    assert cg.kendall(x + 2**62, y) == pytest.approx(stats.kendalltau(x, y).statistic, rel=1e-12)

"""Intervals and p-values."""

import numpy as np
import pytest
from scipy import stats

import covguide as cg

METHODS = ["pearson", "spearman", "kendall"]


@pytest.mark.parametrize("n", [3, 4, 10, 500])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_pearson_agrees_with_scipy(n, level):
    x, noise = np.random.default_rng(n).standard_normal((2, n))
    ours, theirs = cg.correlation_test(x, x + noise, level=level), stats.pearsonr(x, x + noise)
    assert ours.n == n
    assert ours.value == pytest.approx(theirs.statistic)
    assert ours.p_value == pytest.approx(theirs.pvalue, rel=1e-9, abs=0)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval(level)))


@pytest.mark.parametrize("method", ["spearman", "kendall"])
@pytest.mark.parametrize("sign", [1, -1])
def test_five_points_in_order_are_one_in_sixty(method, sign):
    x = np.arange(5)
    result = cg.correlation_test(x, sign * x**3, method=method)
    assert result.p_value == 1 / 60
    assert sign in result.interval
    assert result.interval[1] - result.interval[0] > 0.9


@pytest.mark.parametrize(
    ("method", "statistic"), [("spearman", stats.spearmanr), ("kendall", stats.kendalltau)]
)
def test_small_rank_tests_are_exact_with_ties(method, statistic):
    x, y = [1, 1, 3, 4, 5], [2, 4, 5, 4, 5]
    expected = stats.permutation_test(
        (y,),
        lambda shuffled: abs(statistic(x, shuffled).statistic),
        permutation_type="pairings",
        alternative="greater",
    )
    assert cg.correlation_test(x, y, method=method).p_value == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    ("method", "oracle", "n"),
    [("spearman", stats.spearmanr, 400), ("kendall", stats.kendalltau, 9)],
)
def test_rank_tests_without_ties_agree_with_scipy(method, oracle, n):
    x, noise = np.random.default_rng(1).standard_normal((2, n))
    result, expected = (
        cg.correlation_test(x, x + 9 * noise, method=method),
        oracle(x, x + 9 * noise),
    )
    assert result.value == pytest.approx(expected.statistic)
    assert result.p_value == pytest.approx(expected.pvalue, rel=0.01)


def test_no_order_is_rarer_than_counting_allows():
    result = cg.correlation_test(range(10), range(10), method="spearman")
    assert result.p_value == pytest.approx(2 / 3_628_800)


def test_points_on_a_line():
    assert cg.correlation_test(range(5), range(5)) == cg.CorrelationTest(1, (1, 1), 0, 5)


@pytest.mark.parametrize(
    ("method", "truth"),
    [("pearson", 0.5), ("spearman", 6 / np.pi * np.arcsin(0.25)), ("kendall", 1 / 3)],
)
def test_intervals_hold_the_truth_as_often_as_they_say(method, truth):
    samples = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], (600, 50))
    intervals = [cg.correlation_test(*rows.T, method=method).interval for rows in samples]
    assert np.mean([low < truth < high for low, high in intervals]) == pytest.approx(
        0.95, abs=0.025
    )


@pytest.mark.parametrize("method", METHODS)
def test_two_rows_are_too_few(method):
    with pytest.raises(ValueError, match="At least 3"):
        cg.correlation_test([1, 2], [2, 1], method=method)


@pytest.mark.parametrize("level", [0, 1, 95, np.nan])
def test_a_level_is_a_share(level):
    with pytest.raises(ValueError, match="level must lie between 0 and 1"):
        cg.correlation_test([1, 2, 3], [2, 1, 3], level=level)


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
@pytest.mark.parametrize(("n", "yeses"), [(12, 6), (40, 10), (500, 470)])
def test_yes_or_no_columns_that_agree_are_about_as_sure_as_if_one_row_differed(method, n, yeses):
    x = np.arange(n) < yeses
    nearest = [np.corrcoef(x, np.arange(n) < yeses + change)[0, 1] for change in (-1, 1)]
    low, high = cg.correlation_test(x, x, method=method).interval
    assert cg.correlation_test(x, ~x, method=method).interval == (-high, -low)
    assert 0 < low < min(nearest)
    assert high == 1
    if method == "pearson":
        fisher = np.tanh(np.arctanh(min(nearest)) - stats.norm.ppf(0.975) / np.sqrt(n - 3))
        assert low == pytest.approx(fisher, abs=0.04)

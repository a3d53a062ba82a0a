"""Two columns at a time, against exact values, NumPy and SciPy."""

import math
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import covguide as cg

HOURS, SCORES = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
SIGNED = [cg.pearson, cg.spearman, cg.kendall]


def related(seed, n=40):
    x, noise = np.random.default_rng(seed).standard_normal((2, n))
    return x, x * (seed % 3 - 1) + noise


def close(value):
    return pytest.approx(value, rel=1e-12, abs=0)


def test_the_students_by_hand():
    assert_array_equal(cg.deviations(HOURS), [-2, -1, 0, 1, 2])
    assert cg.covariance(HOURS, SCORES) == 6 / 4
    assert cg.covariance(HOURS, SCORES, ddof=0) == 6 / 5
    assert cg.covariance([60 * h for h in HOURS], SCORES) == 90
    assert cg.pearson(HOURS, SCORES) == close(6 / math.sqrt(60))
    assert cg.cosine(HOURS, SCORES) == close(66 / math.sqrt(55 * 86))
    assert cg.spearman(HOURS, SCORES) == close(7 / math.sqrt(10 * 9))
    assert cg.kendall(HOURS, SCORES) == close(6 / math.sqrt(10 * 8))


@pytest.mark.parametrize(
    "function", [*SIGNED, cg.covariance, cg.cosine, cg.angle, cg.distance_correlation]
)
def test_one_number_is_a_float_and_the_order_of_the_columns_is_free(function):
    x, y = related(0)
    assert type(function(x, y)) is float
    assert function(x, y) == close(function(y, x))


@pytest.mark.parametrize("function", [*SIGNED, cg.covariance, cg.cosine])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_parabola_gives_plain_zero(function, sign):
    x = np.arange(-2, 3)
    assert repr(function(x, sign * x**2)) == "0.0"


@pytest.mark.parametrize("function", [cg.spearman, cg.kendall])
def test_perfect_order_is_exactly_one(function):
    for n in range(2, 40):
        x = np.arange(n)
        assert (function(x, x**3), function(x, -(x**3))) == (1, -1)


@pytest.mark.parametrize("function", [cg.pearson, cg.cosine, cg.distance_correlation])
def test_rounding_never_takes_a_line_past_one(function):
    for seed in range(100):
        x, (slope, *_) = related(seed, 7)
        assert 1 - 1e-14 < abs(function(x, slope * x)) <= 1


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_numpy_and_scipy(seed):
    x, y = related(seed)
    if seed % 2:
        x, y = x.round(), y.round()
    assert cg.covariance(x, y) == close(np.cov(x, y)[0, 1])
    assert cg.pearson(x, y) == close(stats.pearsonr(x, y).statistic)
    assert cg.spearman(x, y) == close(stats.spearmanr(x, y).statistic)
    assert cg.kendall(x, y) == close(stats.kendalltau(x, y).statistic)
    assert cg.cosine(x, y) == close(1 - pdist([x, y], "cosine")[0])
    assert cg.angle(x, y) == close(math.degrees(math.acos(1 - pdist([x, y], "cosine")[0])))
    assert_array_equal(cg.ranks(x), stats.rankdata(x))


@pytest.mark.parametrize("function", SIGNED)
def test_a_change_of_units_changes_only_the_sign(function):
    x, y = related(2)
    assert function(1.8 * x + 32, 5 - 1000 * y) == close(-function(x, y))


def test_pearson_is_the_cosine_of_the_deviations():
    x, y = related(3)
    assert cg.cosine(cg.deviations(x), cg.deviations(y)) == close(cg.pearson(x, y))


@pytest.mark.parametrize(("v", "degrees"), [([3, 6, 9], 0), ([3, 0, -1], 90), ([-2, -4, -6], 180)])
def test_plain_angles_are_exact(v, degrees):
    assert cg.angle([1, 2, 3], v) == degrees


@pytest.mark.parametrize("height", 10.0 ** np.arange(-4, 1, 0.25))
@pytest.mark.parametrize("side", [1, -1])
def test_thin_angles_keep_their_digits(height, side):
    assert cg.angle([3, 0], [side, height]) == close(math.degrees(math.atan2(height, side)))


@pytest.mark.parametrize("offset", [0, 10, 1e3, 1e9, 1e15])
def test_deviations_keep_their_digits_at_any_offset(offset):
    x = np.random.default_rng(0).integers(0, 9, 999)
    assert cg.deviations(x + offset) == pytest.approx((999 * x - x.sum()) / 999, rel=0, abs=1e-13)


@np.errstate(all="raise")
def test_tiny_deviations_are_not_taken_for_huge_ones():
    assert cg.deviations([0, 1e-310, 2.5e-310])[0] < 0


def test_a_tiny_angle_is_kept():
    assert cg.angle([1, 0], [1, 1e-10]) == close(math.degrees(1e-10))


@pytest.mark.parametrize("function", [cg.cosine, cg.angle])
def test_a_zero_vector_is_refused(function):
    with pytest.raises(ValueError, match="v is all zeros"):
        function([1, 2], [0, 0])


@pytest.mark.parametrize("ddof", [-1, 5, math.nan])
def test_an_impossible_ddof_is_refused(ddof):
    with pytest.raises(ValueError, match="ddof"):
        cg.covariance(HOURS, SCORES, ddof=ddof)


@pytest.mark.parametrize(("x", "y"), [(HOURS, SCORES), related(1, 30), related(2, 701)])
def test_distance_correlation_matches_its_definition_on_whole_matrices(x, y):
    centring = np.eye(len(x)) - 1 / len(x)
    a, b = (centring @ squareform(pdist(np.c_[column])) @ centring for column in (x, y))
    expected = math.sqrt((a * b).sum() / math.sqrt((a * a).sum() * (b * b).sum()))
    assert cg.distance_correlation(x, y) == close(expected)


def test_distance_correlation_sees_the_parabola():
    x = np.linspace(-2, 2, 101)
    shuffled = np.random.default_rng(0).permutation(x**2)
    assert cg.distance_correlation(x, x**2) > 0.45 > 0.25 > cg.distance_correlation(x, shuffled)


def test_distance_correlation_holds_no_square_array():
    x, y = related(0, 2000)
    tracemalloc.start()
    cg.distance_correlation(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000**2 * 8 / 5


def test_distance_correlation_states_its_limit():
    with pytest.raises(ValueError, match="at most 20,000 rows"):
        cg.distance_correlation(*related(0, 20_001))

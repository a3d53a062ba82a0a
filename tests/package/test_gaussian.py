"""The Gaussian and its fit, against exact values and SciPy."""

import copy
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist

import covguide as cg

TILTED = cg.Gaussian([0, 0], [[1, 0.8], [0.8, 1]])
STUDENTS = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}


def random_gaussian(p, seed=0):
    rng = np.random.default_rng(seed)
    factor = rng.standard_normal((p, p + 2))
    return cg.Gaussian(rng.standard_normal(p), factor @ factor.T)


def test_distances_by_hand():
    assert_array_equal(cg.Gaussian([0, 0], np.diag([4, 1])).mahalanobis([[2, 0], [0, 2]]), [1, 2])
    squares = TILTED.mahalanobis([[1, 1], [1, -1], [2, -1.25]]) ** 2
    assert_allclose(squares, [10 / 9, 10, 9.5625 / 0.36])
    assert_allclose(TILTED.whiten([2, -1.25]) ** 2, [15.3125, 11.25])


@pytest.mark.parametrize(("n", "p"), [(5, 1), (2, 2), (25_003, 2), (9_000, 13)])
def test_agrees_with_scipy(n, p):
    g = random_gaussian(p)
    x, oracle = g.sample(n, rng=1), stats.multivariate_normal(g.mean, g.cov)
    assert_allclose(g.logpdf(x), oracle.logpdf(x))
    assert_allclose(g.pdf(x), oracle.pdf(x))
    distances = cdist(x, [g.mean], "mahalanobis", VI=np.linalg.inv(g.cov))
    assert_allclose(g.mahalanobis(x), distances[:, 0])


@pytest.mark.parametrize("method", ["pdf", "logpdf", "mahalanobis"])
def test_one_point_gives_a_float_and_rows_give_an_array(method):
    measure, line = getattr(TILTED, method), getattr(cg.Gaussian(0, 1), method)
    assert type(measure([1, 2])) is type(line(1)) is float
    assert measure([[1, 2]]).shape == line([1]).shape == (1,)
    assert line([1, 2, 3]).shape == (3,)
    assert measure(np.empty((0, 2))).shape == (0,)


def test_whitening_is_free_of_units_and_of_column_order():
    data = random_gaussian(3).sample(50, rng=0)
    other = data[:, ::-1] * [1e-9, 1, 1e12] + [1e-9, 7, 0]
    white = cg.fit_gaussian(data).whiten(data)
    assert_allclose(np.cov(white, rowvar=False), np.eye(3), atol=1e-12)
    assert_allclose(cg.fit_gaussian(other).whiten(other), white[:, ::-1], atol=1e-10)


def test_samples_have_the_mean_and_covariance_and_follow_the_seed():
    g = random_gaussian(3)
    points = g.sample(100_000, rng=0)
    assert_allclose(points.mean(axis=0), g.mean, atol=0.03)
    assert_allclose(np.cov(points, rowvar=False), g.cov, atol=0.08)
    assert_array_equal(g.sample(4, rng=7), g.sample(4, rng=np.random.default_rng(7)))


@pytest.mark.parametrize("n", [-1, 2.5])
def test_a_sample_size_is_a_count(n):
    with pytest.raises(ValueError, match="whole number"):
        TILTED.sample(n)


def test_a_marginal_picks_rows_and_columns():
    g = random_gaussian(4)
    part = g.marginal([3, 1])
    assert_array_equal(part.mean, g.mean[[3, 1]])
    assert_array_equal(part.cov, g.cov[[3, 1]][:, [3, 1]])


def test_the_density_is_the_marginal_times_the_conditional():
    g = random_gaussian(5)
    x = g.sample(1, rng=0)[0]
    given = g.conditional({3: x[3], 0: x[0]})
    assert g.marginal([0, 3]).logpdf(x[[0, 3]]) + given.logpdf(x[[1, 2, 4]]) == pytest.approx(
        stats.multivariate_normal(g.mean, g.cov).logpdf(x)
    )


def test_a_conditional_by_name_is_the_regression_line():
    g = cg.fit_gaussian(STUDENTS).conditional({"hours": 5})
    assert g.columns == ("score",)
    assert (g.mean[0], g.cov[0, 0]) == pytest.approx((4 + 0.6 * 2, 1.5 - 1.5**2 / 2.5))


def test_a_column_fixed_by_the_given_ones_has_no_spread_left():
    g = cg.Gaussian([0, 0, 0], [[1, 0, 1], [0, 1, 1], [1, 1, 2]]).conditional({0: 1, 1: 2})
    assert (g.mean[0], g.cov[0, 0]) == (pytest.approx(3), 0)


def test_a_singular_condition_names_the_original_columns():
    g = cg.Gaussian([0, 0, 0], [[1, 0, 0], [0, 1, 2], [0, 2, 4]])
    with pytest.raises(cg.SingularCovarianceError, match=r"column 2 .* of column 1"):
        g.conditional({1: 1, 2: 2})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.marginal("sleep"), "no column 'sleep'. Choose from 'hours' or 'score'"),
        (lambda g: g.marginal([True, False]), "no column True"),
        (lambda g: g.marginal([]), "at least one"),
        (lambda g: g.marginal(["hours", 0]), "twice"),
        (lambda g: g.conditional({0: 1, 1: 1}), "Every column is given"),
        (lambda g: g.conditional({0: np.nan}), "given has a missing"),
        (lambda g: g.marginal(0).ellipse(), "needs 2 columns"),
        (lambda g: g.ellipse(coverage=95), "between 0 and 1"),
        (lambda g: g.mahalanobis({"hours": 1, "sleep": 2}), "x has no 'score'"),
        (lambda g: g.mahalanobis([1e300, 0]), "too far"),
        (lambda g: cg.Gaussian([0, 0, 0], g.cov), "2 in all"),
        (lambda g: cg.Gaussian(g.mean, [[1, 2], [2, 5], [3, 4]]), "must be square"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(cg.fit_gaussian(STUDENTS))


@pytest.mark.parametrize(
    "x",
    [
        pd.DataFrame({"name": ["Ada"], "score": [2], "hours": [5]}),
        pl.DataFrame({"name": ["Ada"], "score": [2], "hours": [5]}),
        pd.Series({"name": "Ada", "score": 2, "hours": 5}),
        {"score": 2, "hours": 5},
        {"score": [2], "hours": [5]},
        pd.Series([5, 2]),
        pl.Series([5, 2]),
        (5, 2),
    ],
)
def test_points_are_matched_by_name_where_they_have_names(x):
    assert cg.fit_gaussian(STUDENTS).mahalanobis(x) == pytest.approx(math.sqrt(28 / 1.5))


def test_one_column_takes_a_row_or_a_column_of_a_frame():
    frame = pd.DataFrame(STUDENTS, index=list("abcde"))
    g = cg.fit_gaussian(frame).marginal("hours")
    assert g.mahalanobis(frame.loc["c"]) == 0
    assert_allclose(g.mahalanobis(frame["hours"]) ** 2, [1.6, 0.4, 0, 0.4, 1.6])


def test_labelled_parameters_are_matched_by_name():
    frame = pd.DataFrame(STUDENTS)
    g = cg.Gaussian(frame.mean()[::-1], frame.cov())
    assert (g.columns, g.mean.tolist()) == (("hours", "score"), [3, 4])


def test_numbers_as_column_names_are_names():
    g = cg.fit_gaussian(pd.DataFrame({1: STUDENTS["hours"], 0: STUDENTS["score"]}))
    assert g.marginal(0).mean[0] == 4


@pytest.mark.parametrize(
    ("cov", "variances", "angle"),
    [
        ([[1, 0.8], [0.8, 1]], [1.8, 0.2], 45),
        ([[1, -0.8], [-0.8, 1]], [1.8, 0.2], -45),
        ([[5, 0], [0, 5]], [5, 5], 0),
        ([[1, 0], [0, 4]], [4, 1], 90),
        ([[1, -1e-300], [-1e-300, 4]], [4, 1], 90),
        ([[1, 1], [1, 1]], [2, 0], 45),
    ],
)
def test_ellipses_by_hand(cov, variances, angle):
    ellipse = cg.Gaussian([1, 2], cov).ellipse(coverage=0.9)
    assert_array_equal(ellipse.center, [1, 2])
    assert_allclose(ellipse.semi_axes**2, stats.chi2.ppf(0.9, 2) * np.array(variances))
    assert ellipse.angle == angle


def test_a_gaussian_cannot_be_changed_behind_its_back():
    mean, cov = np.zeros(2), np.eye(2)
    g = cg.Gaussian(mean, cov)
    mean[0] = cov[0, 0] = 9
    assert (g.mean[0], g.cov[0, 0]) == (0, 1)
    with pytest.raises(ValueError, match="read-only"):
        g.cov[0, 0] = 9


def test_a_gaussian_pickles():
    assert pickle.loads(pickle.dumps(TILTED)).mahalanobis([1, -1]) == pytest.approx(math.sqrt(10))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))])
def test_a_copy_cannot_be_changed_behind_its_factorisation(duplicate):
    g = duplicate(cg.Gaussian([3, 4], np.eye(2)))
    for array in g.mean, g.cov:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 100


def test_a_tuple_that_names_a_column_is_one_column():
    g = cg.fit_gaussian({("a", "x"): [1, 2, 6], ("a", "y"): [2, 5, 5]})
    assert g.marginal(("a", "y")).mean.tolist() == [4]
    assert g.marginal((1, 0)).mean.tolist() == [4, 3]

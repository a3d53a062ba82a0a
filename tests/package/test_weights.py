"""Covariance with a weight for each row."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covguide as cg

DATA = np.c_[[1, 2, 4, 7, 11, 12, 17], [3, 1, 6, 5, 13, 8, 14]]
W = np.array([1, 3, 0.5, 2, 0, 1, 4])


@pytest.mark.parametrize("n", [9, 30_000])
@pytest.mark.parametrize("ddof", [0, 1, 2])
def test_weights_are_numpys_aweights(n, ddof):
    rng = np.random.default_rng(n)
    data, w = rng.standard_normal((n, 3)).cumsum(axis=1), rng.random(n)
    w[: n // 2] = 0
    expected = np.cov(data.T, aweights=w, ddof=ddof)
    assert_allclose(cg.covariance_matrix(data, weights=w, ddof=ddof), expected, rtol=1e-11)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_only_the_ratios_matter(scale):
    assert_allclose(cg.covariance_matrix(DATA, weights=W * scale), np.cov(DATA.T, aweights=W))


def test_a_far_row_without_weight_changes_nothing():
    cov = cg.covariance_matrix([[1e300, 1e17], *DATA], weights=[0, *W])
    assert_allclose(cov, np.cov(DATA.T, aweights=W))


def test_two_rows_have_the_same_variance_under_any_weights():
    assert cg.covariance_matrix([0, 2], weights=[1e-30, 1])[0, 0] == pytest.approx(2)


def test_a_dropped_row_takes_its_weight_with_it():
    frame = pd.DataFrame([[None, 1], [9, 9], *DATA], columns=["x", "y"], dtype="Int64")
    cov = cg.covariance_matrix(frame, weights=pd.Series([5, None, *W]), missing="drop")
    assert_allclose(cov.loc[["x", "y"], ["x", "y"]], np.cov(DATA.T, aweights=W))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 1, -1, 1, 1, 1, 1]}, "weights is negative in row 2"),
        ({"weights": [*W[1:], np.nan]}, r'weights has a missing value in row 6.*"drop"\.$'),
        ({"weights": [*W[1:], np.inf]}, "weights is infinite"),
        ({"weights": W[1:]}, "weights has length 6"),
        ({"weights": 0 * W}, "weights is zero"),
        ({"weights": W == 4}, "weights is zero"),
        ({"weights": "w"}, "has type str"),
        ({"weights": pd.Series(W)[::-1]}, "different indexes"),
        ({"weights": W, "ddof": 5}, "ddof"),
        ({"weights": W, "missing": "pairwise"}, 'Pass missing="drop"'),
    ],
)
def test_wrong_weights_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cg.covariance_matrix(pd.DataFrame(DATA), **options)


@pytest.mark.parametrize("n", [7, 100_000])
def test_a_constant_too_long_for_a_float_has_no_spread(n):
    rng = np.random.default_rng(0)
    data = {"id": np.full(n, 1_700_000_000_000_000_077), "x": rng.standard_normal(n)}
    for weights in None, *rng.random((10, n)):
        assert not cg.covariance_matrix(data, weights=weights)[0].any()

"""Random offsets, scales and types, against rational arithmetic."""

import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import covguide as cg

N = 12
TYPES = ["int8", "uint8", "int32", "int64", "uint64", "float16", "float32", "float64", "float64"]
pytestmark = pytest.mark.parametrize("seed", range(40))


def columns(rng, widest=90):
    """Three columns, each of its own type and with its own offset and scale."""
    result = []
    for dtype in map(np.dtype, rng.choice(TYPES, 3)):
        steps = rng.choice(100, N, replace=False).tolist()
        if dtype.kind in "iu":
            low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
            stride = int(rng.choice([1, (high - low) // 100]))
            start = low + (high - low - 100 * stride) * int(rng.integers(8)) // 7
            values = [start + stride * step for step in steps]
        else:
            offset = 2 ** rng.uniform(0, np.finfo(dtype).nmant - 2)
            reach = {2: 1, 4: 25, 8: widest}[dtype.itemsize]
            values = (np.array(steps) + offset) * 10 ** rng.uniform(-reach, reach)
        result.append(np.array(values, dtype=dtype))
    return result


def fractions(values):
    return np.array([Fraction(value) for value in values.tolist()])


def exact(x, y, w=None, ddof=1):
    x, y, w = fractions(x), fractions(y), fractions(np.ones(len(x)) if w is None else w)
    products = w * (x - w @ x / w.sum()) * (y - w @ y / w.sum())
    return products.sum() / (w.sum() - ddof * (w @ w) / w.sum())


def ratio(xy, xx, yy):
    return math.sqrt(xy**2 / (xx * yy)) * (1 if xy > 0 else -1)


def exact_r(x, y):
    return ratio(exact(x, y), exact(x, x), exact(y, y))


def assert_covariance(found, x, y, **options):
    """An error is measured against the two standard deviations, since a covariance may be 0."""
    error = Fraction(found) - exact(x, y, **options)
    assert error**2 * 10**24 <= exact(x, x, **options) * exact(y, y, **options)


def test_pairs(seed):
    x, y, z = columns(np.random.default_rng(seed))
    assert_covariance(cg.covariance(x, y, ddof=0), x, y, ddof=0)
    deviations = (fractions(x) - fractions(x).sum() / N).astype(float)
    assert_allclose(cg.deviations(x), deviations, rtol=0, atol=1e-12 * np.ptp(deviations))
    slope = cg.simpson_slopes(x, z, by=[0] * N).pooled
    assert_covariance(Fraction(slope) * exact(x, x), x, z)


def test_correlations(seed):
    x, y, z = columns(np.random.default_rng(seed), widest=280)
    assert cg.pearson(x, y) == pytest.approx(exact_r(x, y), abs=1e-12)
    u, v = fractions(x), fractions(y)
    assert cg.cosine(x, y) == pytest.approx(ratio(u @ v, u @ u, v @ v), abs=1e-12)
    assert_array_equal(cg.ranks(x), [(u < a).sum() + ((u == a).sum() + 1) / 2 for a in u])
    left = [
        exact(a, b) - exact(a, z) * exact(b, z) / exact(z, z) for a, b in [(x, y), (x, x), (y, y)]
    ]
    assert cg.partial_correlation(x, y, given=z) == pytest.approx(ratio(*left), abs=1e-12)


def test_weights(seed):
    rng = np.random.default_rng(seed)
    x, y, _ = columns(rng)
    w, ddof = 10 ** rng.uniform(-1, 1, N) ** rng.choice([1, 3]) * 1e9, seed % 2
    w[rng.integers(N)] *= 10.0 ** rng.choice([-20, 0, 12])
    cov = cg.covariance_matrix({"x": x, "y": y}, weights=w, ddof=ddof)
    assert_covariance(cov[0, 1], x, y, w=w, ddof=ddof)
    assert_covariance(cov[0, 0], x, x, w=w, ddof=ddof)


@pytest.mark.parametrize("widest", [90, 280])
def test_pairwise(seed, widest):
    rng = np.random.default_rng(seed)
    data = [np.ma.array(x, mask=rng.permutation(N) < 3) for x in columns(rng, widest)]
    shared = ~(data[0].mask | data[2].mask)
    x, z, table = data[0].data[shared], data[2].data[shared], dict(enumerate(data))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The pairwise matrix is indefinite")
        r = cg.correlation_matrix(table, missing="pairwise")
        assert r[0, 2] == pytest.approx(exact_r(x, z), abs=1e-12)
        if widest < 100:
            assert_covariance(cg.covariance_matrix(table, missing="pairwise")[0, 2], x, z)


@pytest.mark.parametrize("widest", [90, 280])
def test_moments(seed, widest):
    rng = np.random.default_rng(seed)
    x, y, _ = columns(rng, widest)
    if x.dtype == float:
        x[: N // 2] *= 10 ** rng.uniform(-9, 9)
    parts = np.split(np.arange(N), np.sort(rng.integers(N + 1, size=5)))
    total = sum(cg.Moments.of({"x": x[parts[i]], "y": y[parts[i]]}) for i in rng.permutation(6))
    assert total.correlation[0, 1] == pytest.approx(exact_r(x, y), abs=1e-12)
    assert total.mean[0] == pytest.approx(float(fractions(x).sum() / N), rel=1e-12, abs=0)
    if widest < 100:
        assert_covariance(total.cov[0, 1], x, y)

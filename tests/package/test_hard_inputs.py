"""Inputs on which the usual formulas go silently wrong, tried on every function they touch."""

import math
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import covguide as cg

X = np.array([1, 2, 4, 7, 11, 12, 17], dtype=np.int64)
Y = np.array([3, 1, 6, 5, 13, 8, 14], dtype=np.int64)
Z = np.array([5, 3, 8, 1, 9, 2, 4], dtype=np.int64)
R, D = 0.9020824545577508, 15.501554459666647


def exact_covariance(x, y, ddof=1):
    x, y = ([Fraction(value) for value in np.asarray(column).tolist()] for column in (x, y))
    n = len(x)
    return (sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y) / n) / (n - ddof)


def close(value):
    return pytest.approx(float(value), rel=1e-12, abs=0)


def on_table(function, **options):
    return lambda x, y, **more: function({"x": x, "y": y}, **options, **more)[0, 1]


def merged(x, y, **options):
    part = cg.Moments.of({"x": x, "y": y}, **options)
    return part + part


def last_distance(x, y, **options):
    data = {"x": x, "y": y}
    return cg.fit_gaussian(data, **options).mahalanobis(data, **options)[-1]


def partial(x, y, **options):
    return cg.partial_correlation(x, y, given=Z if len(x) != 6 else np.delete(Z, 1), **options)


LINEAR = {
    "pearson": cg.pearson,
    "distance": cg.distance_correlation,
    "partial": partial,
    "matrix": on_table(cg.correlation_matrix),
    "moments": lambda x, y, **options: merged(x, y, **options).correlation[0, 1],
    "test": lambda x, y, **options: cg.correlation_test(x, y, **options).p_value,
}
RANK = {
    "spearman": cg.spearman,
    "kendall": cg.kendall,
    "spearman matrix": on_table(cg.correlation_matrix, method="spearman"),
    "kendall matrix": on_table(cg.correlation_matrix, method="kendall"),
    "rank test": lambda x, y, **more: cg.correlation_test(x, y, method="spearman", **more).p_value,
}
OTHER = {
    "covariance": cg.covariance,
    "covariance matrix": on_table(cg.covariance_matrix),
    "weighted": lambda x, y, **options: on_table(cg.covariance_matrix, weights=[3] * len(x))(
        x, y, **options
    ),
    "fit": last_distance,
    "slopes": lambda x, y, **options: cg.simpson_slopes(x, y, by=[0] * len(x), **options).pooled,
}
UNCENTRED = {"cosine": cg.cosine, "angle": cg.angle}


def each(functions):
    return pytest.mark.parametrize("function", functions.values(), ids=functions)


every_function = each(LINEAR | RANK | OTHER | UNCENTRED)


def test_the_plain_values():
    assert cg.pearson(X, Y) == close(R)
    assert cg.covariance(X, Y) == close(exact_covariance(X, Y))
    assert cg.spearman(X, Y) == close(Fraction(25, 28))
    assert cg.fit_gaussian(np.c_[X, Y]).mahalanobis([8, 40]) == close(D)


@each(LINEAR | RANK | OTHER)
@pytest.mark.parametrize(
    "shift",
    [
        lambda v: v + 1e15,
        lambda v: v + 1_700_000_000_000_000_000,
        lambda v: v + np.iinfo(np.int64).min,
        lambda v: v.astype(np.uint64) + np.uint64(2**64 - 20),
        lambda v: [item + 2**62 for item in v.tolist()],
        lambda v: pd.Series(v + 2**62, dtype="Int64"),
        lambda v: pl.Series(v + 2**62),
    ],
)
def test_an_offset_changes_nothing(function, shift):
    assert function(shift(X), shift(Y)) == close(function(X, Y))


def test_deviations_and_ranks_of_long_integers():
    x = 100 * X + 1_700_000_000_000_000_000
    assert_allclose(cg.deviations(x), 100 * (X - 54 / 7), rtol=1e-14)
    assert_array_equal(cg.ranks(x), range(1, 8))


def test_long_integers_beside_floats_or_gaps_keep_their_digits():
    x = (X + 2**62).tolist()
    assert cg.correlation_matrix(list(zip(x, Y / 2, strict=True)))[0, 1] == close(R)
    assert cg.correlation_matrix(pd.DataFrame({"x": x, "y": Y / 2})).iloc[0, 1] == close(R)
    for column in [
        [*x, None],
        [*x, np.nan],
        pd.Series([*x, None], dtype="Int64"),
        pd.Series([*x, None], dtype="int64[pyarrow]"),
        pl.Series([*x, None]),
    ]:
        assert cg.pearson(column, [*Y, 0], missing="drop") == close(R)


@pytest.mark.parametrize(
    "x",
    [
        [10**30 + item for item in X.tolist()],
        [Decimal(10**20) + Decimal(item) / 10 for item in X.tolist()],
    ],
)
def test_numbers_that_a_float_cannot_tell_apart_are_refused(x):
    with pytest.raises(ValueError, match="x has values that a float cannot tell apart"):
        cg.covariance(x, Y)


@each(LINEAR | RANK | UNCENTRED)
@pytest.mark.parametrize("scales", [(1e100,) * 2, (1e200,) * 2, (1e-200,) * 2, (1e307, 1e-300)])
def test_a_scale_changes_no_correlation(function, scales):
    assert function(X * scales[0], Y * scales[1]) == close(function(X, Y))


def test_values_at_both_ends_of_their_type():
    assert cg.pearson((X - 9) * 2e307, Y) == close(R)
    assert cg.pearson((X - 9) * 10**18, Y) == close(R)


def test_a_covariance_is_given_if_a_float_can_hold_it():
    assert cg.covariance(X * 1e200, Y * 1e-200) == close(exact_covariance(X, Y))
    assert cg.covariance_matrix(np.c_[X, Y] * 1e100)[0, 1] == close(exact_covariance(X, Y) * 1e200)


@pytest.mark.parametrize("function", [cg.covariance, OTHER["covariance matrix"], last_distance])
@pytest.mark.parametrize(("scale", "size"), [(1e200, "large"), (1e-200, "small")])
def test_a_covariance_is_refused_if_not(function, scale, size):
    with pytest.raises(ValueError, match=f"too {size} for a float"):
        function(X * scale, Y * scale)


@every_function
@pytest.mark.parametrize("dtype", ["uint8", "int16", ">i4", "float16", "float32", "longdouble"])
def test_any_type_gets_float64_accuracy(function, dtype):
    x, y = 15 * X, 255 - 17 * Y
    assert function(x.astype(dtype), y.astype(dtype)) == close(function(1.0 * x, 1.0 * y))


@pytest.mark.parametrize("seed", range(20))
def test_covariance_against_rational_arithmetic(seed):
    rng = np.random.default_rng(seed)
    x, noise = rng.standard_normal((2, 30))
    x, y = ((v + 10 ** rng.uniform(0, 14)) * 10 ** rng.uniform(-90, 90) for v in (x, x + noise))
    assert cg.covariance(x, y) == close(exact_covariance(x, y))


@each(LINEAR | RANK)
def test_a_constant_has_no_correlation(function):
    with pytest.raises(ValueError, match=r"x'? is constant"):
        function([0.1] * 7, [0.7] * 7)
    with pytest.raises(ValueError, match=r"y'? is constant"):
        function(X, [0.7] * 7)


def test_a_constant_has_a_covariance():
    assert cg.covariance([0.1] * 7, Y) == 0
    assert not cg.covariance_matrix(np.full((50_001, 2), 0.1)).any()


@each(LINEAR | OTHER | UNCENTRED)
@pytest.mark.parametrize("missing", ["raise", "drop"])
def test_infinity_is_refused(function, missing):
    with pytest.raises(ValueError, match=r"[xu]'? is infinite in row 6"):
        function([*X[:-1], np.inf], Y, missing=missing)


@each(RANK)
def test_ranks_order_infinity(function):
    assert function([-np.inf, *X[1:-1], np.inf], Y) == function(X, Y)


GAPPED = [1, None, 4, 7, 11, 12, 17]


@every_function
@pytest.mark.parametrize(
    "x",
    [
        GAPPED,
        np.array(GAPPED, dtype=float),
        [1, pd.NA, *GAPPED[2:]],
        np.ma.masked_equal(X, 2),
        pd.Series(GAPPED, dtype="Int64"),
        pd.Series(GAPPED, dtype="Float64"),
        pd.Series(GAPPED, dtype=object),
        pl.Series(GAPPED),
        pl.Series(GAPPED, dtype=pl.Float32),
    ],
)
def test_a_gap_is_refused_or_dropped(function, x):
    with pytest.raises(ValueError, match=r"[xu]'? has a missing value in row 1"):
        function(x, Y)
    assert function(x, Y, missing="drop") == close(function(np.delete(X, 1), np.delete(Y, 1)))


def test_dropped_values():
    assert cg.pearson(GAPPED, Y, missing="drop") == close(0.8837916927108367)
    assert cg.covariance(GAPPED, Y, ddof=0, missing="drop") == close(Fraction(343, 18))


def test_results_per_row_stay_aligned():
    assert_array_equal(cg.deviations([1, None, 3], missing="drop"), [-1, np.nan, 1])
    assert_array_equal(cg.ranks([5, None, 3], missing="drop"), [2, np.nan, 1])
    g, points = cg.Gaussian([0, 0], np.eye(2)), np.ma.masked_equal([[9, 1], [3, 4]], 9)
    assert_array_equal(g.mahalanobis(points, missing="drop"), [np.nan, 5])
    assert_array_equal(g.whiten(points, missing="drop"), [[np.nan, np.nan], [3, 4]])
    assert math.isnan(g.pdf([None, 1], missing="drop"))
    with pytest.raises(ValueError, match="column 0 has a missing value in row 0"):
        g.logpdf(points)


def test_an_error_uses_the_callers_row_label():
    frame = pd.DataFrame({"a": [np.nan, 1, 2], "b": [1, 2, np.inf]}, index=["p", "q", "r"])
    with pytest.raises(ValueError, match="'b' is infinite in row 'r'"):
        cg.covariance_matrix(frame, missing="drop")


def test_a_gap_in_a_late_block_is_found():
    data = np.ones((50_000, 3))
    data[-1, 2] = np.nan
    for function in (cg.covariance_matrix, cg.Gaussian(np.zeros(3), np.eye(3)).mahalanobis):
        with pytest.raises(ValueError, match="column 2 has a missing value in row 49999"):
            function(data)


@every_function
def test_series_with_different_indexes_are_refused(function):
    with pytest.raises(ValueError, match="different indexes"):
        function(pd.Series(X), pd.Series(Y)[::-1])


@every_function
@pytest.mark.parametrize(
    ("x", "kind"),
    [
        (["02139"] * 7, "text"),
        (np.array(["02139"] * 7), "text"),
        (pd.Series(["02139"] * 7), "text"),
        (pl.Series(["02139"] * 7), "text"),
        (X.astype("datetime64[D]"), "dates"),
        (pd.Series(pd.to_datetime(X)), "dates"),
        ([date(2000, 1, 1)] * 7, "date"),
        (pd.Series(X, dtype="category"), "categories"),
        (pd.Categorical(X), "categories"),
        (pd.CategoricalIndex(X), "categories"),
        (pl.Series(list("abcdefg"), dtype=pl.Categorical), "categories"),
        (X + 0j, "complex"),
        (pd.Series(X + 0j), "complex"),
    ],
)
def test_what_is_not_a_real_number_is_refused(function, x, kind):
    with pytest.raises(TypeError, match=f"[xu]'? holds {kind}"):
        function(x, Y)


def test_text_in_a_list_of_rows_is_traced_to_its_column():
    with pytest.raises(TypeError, match="column 1 holds text"):
        cg.covariance_matrix([[1, "2"], [3, "4"]])


SIZES, ORDER = ["large", "small", None, "medium"], ["small", "medium", "large"]


@pytest.mark.parametrize(
    "x",
    [
        pd.Series(SIZES, dtype=pd.CategoricalDtype(ORDER, ordered=True)),
        pd.Categorical(SIZES, ORDER, ordered=True),
        pl.Series(SIZES, dtype=pl.Enum(ORDER)),
        pd.cut(pd.Series([9, 1, None, 5]), 3),
    ],
)
def test_ordered_categories_have_ranks_but_no_mean(x):
    assert_array_equal(cg.ranks(x, missing="drop"), [3, 1, np.nan, 2])
    with pytest.raises(TypeError, match="categories"):
        cg.deviations(x)


@pytest.mark.parametrize(
    "x",
    [
        [True, False, None, True],
        pd.Series([True, False, None, True], dtype="boolean"),
        pl.Series([True, False, None, True]),
        [Decimal(1), Fraction(0), Decimal("NaN"), 1],
        pl.Series([1, 0, None, 1], dtype=pl.Decimal(9, 2)),
        pl.Series([1, 0, None, 1], dtype=pl.Int128),
        pd.Series([1, 0, np.nan, 1], dtype="Sparse[float]"),
        pd.array([1, 0, None, 1]),
    ],
)
def test_other_real_types(x):
    assert_allclose(cg.deviations(x, missing="drop"), [1 / 3, -2 / 3, np.nan, 1 / 3])


@every_function
@pytest.mark.parametrize(
    ("x", "y", "message"),
    [(X, Y[:3], "length"), ([], [], "At least|length"), (np.c_[X, X], Y, "one column")],
)
def test_wrong_shapes_are_refused(function, x, y, message):
    with pytest.raises(ValueError, match=message):
        function(x, y)


@pytest.mark.parametrize("function", [cg.covariance_matrix, cg.correlation_matrix, cg.fit_gaussian])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2]], "At least 2"),
        ([[1, 2], [3]], "ragged"),
        ({}, "no columns"),
        (np.empty((3, 0)), "no columns"),
        (np.ones((2, 2, 2)), "3-dimensional"),
        (pl.LazyFrame({"a": [1, 2]}), "LazyFrame"),
        (pd.DataFrame([[1, 2], [4, 3]], columns=["a", "a"]), "unique"),
    ],
)
def test_wrong_tables_are_refused(function, data, message):
    with pytest.raises(ValueError, match=message):
        function(data)


@pytest.mark.parametrize("data", [X, X[:, None], {"x": X}, pd.Series(X)])
def test_one_column_gives_a_matrix(data):
    assert cg.covariance_matrix(data).shape == cg.correlation_matrix(data).shape == (1, 1)


@every_function
@pytest.mark.parametrize("missing", ["raise", "drop"])
def test_inputs_are_never_modified(function, missing):
    x, y = X[::-1] * 1e100, Y * 1.0
    function(x, y, missing=missing)
    assert_array_equal([x, y], [X[::-1] * 1e100, Y])


@pytest.mark.parametrize("scale", [1e8, 1e12, 1e-100, 1e150])
def test_a_distance_is_free_of_units(scale):
    assert cg.fit_gaussian(np.c_[X * scale, Y]).mahalanobis([8 * scale, 40]) == close(D)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            {"a": X, "z": Z, "b": Y, "total": X + Y},
            "^'total' is a linear combination of 'a' and 'b',",
        ),
        ({"a": X, "b": Y, "c": 1e9 * X, "d": -Y}, "^'c' is a linear function of 'a',"),
        ({"a": X, "same": [0.1] * 7}, "^'same' is constant"),
        (np.eye(3), "3 rows and 3 columns"),
    ],
)
def test_a_singular_fit_names_just_the_columns_involved(data, message):
    with pytest.raises(cg.SingularCovarianceError, match=message):
        cg.fit_gaussian(data)


@pytest.mark.parametrize("epsilon", [1e-3, 1e-4])
def test_near_duplicates_are_right(epsilon):
    g = cg.fit_gaussian(np.c_[X, X + epsilon * Y])
    assert g.mahalanobis([8, 8 + 40 * epsilon]) == pytest.approx(D, rel=1e-6)


@pytest.mark.parametrize("epsilon", [1e-5, 1e-6, 1e-7, 1e-8, 1e-9])
def test_nearer_duplicates_are_refused(epsilon):
    with pytest.raises(cg.SingularCovarianceError, match=r"column 1 .* of column 0"):
        cg.fit_gaussian(np.c_[X, X + epsilon * Y])


def test_unequal_variances_are_not_singular():
    assert cg.Gaussian([0, 0], np.diag([1e10, 1])).logpdf([1e5, 1]) == close(-14.350802531379573)


@pytest.mark.parametrize(
    "function",
    [
        lambda cov: cg.Gaussian(np.zeros(len(cov)), cov),
        lambda cov: cg.directional_variance(cov, np.ones(len(cov))),
        cg.principal_axes,
    ],
)
@pytest.mark.parametrize("scale", [1, 1e-10])
@pytest.mark.parametrize(
    ("cov", "message"),
    [
        ([[2, 0.9], [-0.3, 1]], "not symmetric"),
        ([[1, 3], [3, 1]], "not positive semi-definite"),
        ([[1, 0], [0, -1]], "column 1 has a negative variance"),
        ([[0, 1e-9], [1e-9, 1]], "not positive semi-definite"),
        ([[1, 1, -1], [1, 1, 1], [-1, 1, 1]], "not positive semi-definite"),
        ([[1, np.nan], [np.nan, 1]], "missing or infinite"),
    ],
)
def test_what_is_not_a_covariance_is_refused(function, scale, cov, message):
    with pytest.raises(ValueError, match=message):
        function(scale * np.array(cov))


@pytest.mark.parametrize("line", [(1, 2), (0.1, 0.7), (3, 0)])
def test_a_singular_gaussian_has_samples_but_no_density(line):
    g = cg.Gaussian([0, 0], np.outer(line, line))
    x, y = g.sample(2000, rng=0).T
    assert_allclose(line[0] * y, line[1] * x, atol=1e-14)
    assert x.std() == pytest.approx(line[0], rel=0.1)
    for method in (g.pdf, g.logpdf, g.whiten, g.mahalanobis):
        with pytest.raises(cg.SingularCovarianceError):
            method([1, 2])


def test_every_sampled_column_has_its_own_spread():
    spread = np.array([1e-12, 1e12, 1])
    g = cg.Gaussian(np.zeros(3), (0.5 + 0.5 * np.eye(3)) * np.outer(spread, spread))
    assert_allclose(g.sample(20_000, rng=0).std(axis=0), spread, rtol=0.03)


@pytest.mark.parametrize("x", [1, [1], [[1], [2], [3]], [1, 2, 3, 4]])
def test_a_point_is_never_broadcast(x):
    with pytest.raises(ValueError, match="needs 3 coordinates"):
        cg.Gaussian(np.zeros(3), np.eye(3)).mahalanobis(x)


@pytest.mark.parametrize("offset", [1e9, 1e15])
def test_whitening_far_from_the_origin(offset):
    data = np.c_[X, Y] + offset
    white = cg.fit_gaussian(data).whiten(data)
    assert_allclose(white.T @ white / 6, np.eye(2), atol=1e-13)


def test_a_blank_column_is_named_when_it_leaves_no_rows():
    with pytest.raises(ValueError, match="Leave out 'notes', where every value is missing"):
        cg.covariance_matrix({"x": X, "notes": [None] * 7}, missing="drop")


def test_shrinking_is_offered_only_to_a_fit():
    with pytest.raises(cg.SingularCovarianceError, match='or fit with method="shrunk"'):
        cg.fit_gaussian(np.c_[X, Y, X + Y])
    with pytest.raises(cg.SingularCovarianceError, match=r"Drop one of them\.$"):
        cg.partial_correlation(X, Y, given=np.c_[Z, 2 * Z])

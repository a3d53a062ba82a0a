"""Tables as they come from files and other libraries."""

import io
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import covguide as cg

X, Y = [1, 2, 4, 7, 11, 12, 17], [3, 1, 6, 5, 13, 8, 14]
FRAME = pd.DataFrame({"x": X, "y": Y})
GAPPED = {"x": [1, None, *X[2:]], "y": Y}
MASKED = np.ma.masked_equal(np.c_[X, Y], 2)

COVARIANCES = {
    "drop": lambda data: cg.covariance_matrix(data, missing="drop"),
    "pairwise": lambda data: cg.covariance_matrix(data, missing="pairwise"),
    "weights": lambda data: cg.covariance_matrix(data, weights=[3] * 7, missing="drop"),
    "moments": lambda data: cg.Moments.of(data, missing="drop").cov,
}
pytestmark = pytest.mark.parametrize("covariance", COVARIANCES.values(), ids=COVARIANCES)


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame(GAPPED).convert_dtypes(),
        pd.DataFrame(GAPPED).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame(GAPPED).astype("Float32"),
        pd.DataFrame(GAPPED).astype("Sparse[float]"),
        pd.DataFrame(GAPPED, index=pd.MultiIndex.from_arrays([[0] * 7, [0] * 7])),
        pd.DataFrame({"x": [x and Decimal(x) for x in GAPPED["x"]], "y": Y}),
        pl.DataFrame(GAPPED),
        pl.DataFrame(GAPPED).cast(pl.Decimal(9, 2)),
        pa.table(GAPPED),
        MASKED,
        np.ma.array(MASKED, order="F", copy=True),
        list(MASKED),
        {"x": list(MASKED[:, 0]), "y": Y},
    ],
)
def test_every_kind_of_gap(covariance, data):
    expected = np.cov(np.delete([X, Y], 1, axis=1))[0, 1]
    assert np.asarray(covariance(data))[0, 1] == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    "columns",
    [
        [1, 0],
        ["", "y"],
        pd.date_range("2020", periods=2),
        pd.MultiIndex.from_tuples([("a", "x"), ("a", "y")]),
    ],
)
def test_any_labels_survive(covariance, columns):
    frame = FRAME.set_axis(columns, axis=1)
    cov = covariance(frame)
    assert list(cov.index) == list(cov.columns) == list(columns)
    assert cov.columns.nlevels == frame.columns.nlevels
    assert_allclose(cov, np.cov(X, Y))


CSV = "a,b\n1,2\n3,?\n5,6\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.read_csv(io.StringIO(CSV)), r"'b' holds text, such as '\?'"),
        (pl.read_csv(io.StringIO(CSV)), r"'b' holds text, such as '\?'"),
        (FRAME.set_axis(["a", "a"], axis=1), "More than one column is called 'a'"),
        (pl.LazyFrame(GAPPED), r"\.collect\(\).*Moments"),
        (dd.from_pandas(FRAME, 2), r"\.compute\(\).*Moments"),
        (dd.from_pandas(FRAME, 2)["x"], r"\.compute\(\)"),
        (FRAME.to_dict("records"), "Make a data frame"),
        ([FRAME.iloc[0], FRAME.iloc[1, ::-1]], "Make a data frame"),
        ({"x": [10**400 * x for x in X]}, "'x' is too large"),
        ({"x": [10**20 + 30_000 * x for x in X]}, "'x' has values that a float cannot"),
        ({"x": [10**14 + Decimal(x) / 10 for x in X]}, "'x' has values that a float cannot"),
    ],
)
def test_a_refusal_says_what_to_do(covariance, data, message):
    with pytest.raises((TypeError, ValueError), match=message):
        covariance(data)

"""missing="keep": a fit from every cell, and each row judged on the cells that it has."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

import covguide as cg

every_method = pytest.mark.parametrize("method", ["adaptive", "robust", "sample"])


def sensors(n, p=3, share=0.15, seed=0):
    rng = np.random.default_rng([seed, n, p])
    x = 20 + rng.standard_normal((n, p)) + 2 * rng.standard_normal((n, 1))
    return np.where(rng.random((n, p)) < share, np.nan, x)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("scale", [1, 1e-120, 1e120])
def test_one_column_with_gaps_has_a_closed_form(share, scale):
    """The likelihood splits into that of the complete columns, and a regression on them."""
    x = sensors(200, share=0)
    x[x[:, 0] > np.quantile(x[:, 0], 1 - share), 2] = np.nan  # so dropping rows would be biased
    there, mean, cov = ~np.isnan(x[:, 2]), x[:, :2].mean(axis=0), np.cov(x[:, :2].T, ddof=0)
    (*slopes, level), (squares,), *_ = np.linalg.lstsq(np.c_[x[:, :2], there][there], x[there, 2])
    spread = np.vstack([np.eye(2), slopes])
    expected = spread @ cov @ spread.T + np.diag([0, 0, squares / there.sum()])
    g = cg.fit_gaussian(x * scale, missing="keep")
    assert_allclose(g.mean / scale, [*mean, level + mean @ slopes], rtol=1e-7)
    assert_allclose(g.cov / scale**2, expected * 200 / 199, rtol=1e-6)


def test_scattered_gaps_give_the_likeliest_gaussian():
    x = sensors(40, 2, share=0.25)
    x = x[~np.isnan(x).all(axis=1)]
    both, (a, b) = ~np.isnan(x).any(axis=1), x.T

    def cost(t):
        cov = np.array([[t[2], 0], t[3:]]) @ np.array([[t[2], 0], t[3:]]).T
        alone = stats.norm.logpdf(x[~both], t[:2], np.sqrt(cov.diagonal()))
        return -stats.multivariate_normal(t[:2], cov).logpdf(x[both]).sum() - np.nansum(alone)

    t = optimize.minimize(cost, [np.nanmean(a), np.nanmean(b), 2, 1, 1]).x
    g = cg.fit_gaussian(x, missing="keep")
    assert_allclose(g.mean, t[:2], rtol=1e-5)
    assert_allclose(np.linalg.cholesky(g.cov * (1 - 1 / len(x))), [[t[2], 0], t[3:]], rtol=1e-4)


def test_the_fit_is_valid_with_no_complete_row_and_plain_with_no_gap():
    x = sensors(90, share=0)
    assert_array_equal(cg.fit_gaussian(x, missing="keep").cov, cg.fit_gaussian(x).cov)
    x[np.arange(90), np.arange(90) % 3] = np.nan
    assert np.linalg.eigvalsh(cg.fit_gaussian(x, missing="keep").cov)[0] > 0.1


def test_long_integers_with_gaps_keep_their_digits():
    frame = pd.DataFrame(10 * sensors(60)).round().astype("Int64")
    near = cg.fit_gaussian(frame, missing="keep")
    assert_allclose(cg.fit_gaussian(pl.from_pandas(frame + 2**62), missing="keep").cov, near.cov)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": [1, 2, 4, None, None, None], "b": [None, None, None, 1, 2, 4]}, "'a' with 'b'"),
        ({"a": [1, 2, 4, 3], "b": [None] * 4}, "'b' has 0 complete rows"),
        ({"a": [1, 2, 4, 3], "b": [5, 5, None, 5]}, "'b' is constant"),
        ({"a": [1, 2, 4, 3, 7], "b": [2, 4, None, 6, 14]}, r"linear function of 'a'.*them\.$"),
    ],
)
def test_a_fit_without_an_answer_is_refused(data, message):
    with pytest.raises(ValueError, match=message):
        cg.fit_gaussian(data, missing="keep")


def test_keep_is_offered_just_where_it_applies():
    for call in cg.fit_gaussian, cg.find_outliers:
        with pytest.raises(ValueError, match='missing="drop" or "keep"'):
            call(sensors(50))
    for method in "robust", "shrunk":
        with pytest.raises(ValueError, match=r'missing="drop"\.'):
            cg.fit_gaussian(sensors(50), method=method)
        with pytest.raises(ValueError, match='must be "raise" or "drop"'):
            cg.fit_gaussian(sensors(50), method=method, missing="keep")


@every_method
def test_a_wild_value_is_flagged_beside_a_blank(method):
    x = sensors(200)
    x[7], x[8] = [500, np.nan, 20], np.nan
    report = cg.find_outliers(x, method=method, missing="keep")
    assert report.flagged[7]
    assert report.explain(7).columns == (0, 2)
    assert_array_equal(np.isnan(report.p_value), np.isnan(x).all(axis=1))
    with pytest.raises(ValueError, match="Row 8 was dropped"):
        report.explain(8)


def test_a_row_is_judged_by_the_marginal_of_its_cells():
    reference, new = sensors(50, 5, share=0), sensors(40, 5, share=0.4, seed=1)
    report = cg.find_outliers(new, reference=reference, method="sample", missing="keep")
    for row, p_value in zip(new, report.p_value, strict=True):
        if (there := ~np.isnan(row)).any():
            alone = cg.find_outliers([row[there]], reference=reference[:, there], method="sample")
            assert p_value == pytest.approx(alone.p_value[0])


@every_method
@pytest.mark.parametrize(("n", "p"), [(150, 3), (1000, 8)])
def test_gaps_do_not_change_the_false_alarm_rate(method, n, p):
    tables = [sensors(n, p, seed=seed) for seed in range(4_000 // n)]
    reports = [cg.find_outliers(x, method=method, missing="keep") for x in tables]
    assert 0.005 < np.mean([report.flagged for report in reports]) < 0.016


def test_blank_columns_and_rows_with_nothing_to_judge():
    frame = pd.DataFrame(sensors(99)).assign(blank=np.nan, flag=np.arange(99) % 2, rare=np.nan)
    frame.loc[:2, "rare"], frame.iloc[9, :3] = [1, 2, 3], np.nan
    report = cg.find_outliers(frame, missing="keep")
    assert report.left_out == {
        "blank": "blank",
        "flag": "only two values",
        "rare": "nearly all blank",
    }
    assert np.isnan(report.distance[9])
    assert "with missing values dropped" in repr(report)


def test_a_fit_that_has_not_settled_is_refused(monkeypatch):
    monkeypatch.setattr("covguide.missing.MOST_LEAPS", 1)
    with pytest.raises(ValueError, match="does not settle"):
        cg.fit_gaussian(sensors(50), missing="keep")

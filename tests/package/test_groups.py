"""Simpson's paradox and partial correlation."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import covguide as cg


def test_the_kidney_stone_trial_reverses():
    result = cg.simpson_rates([[81, 234], [192, 55]], [[87, 270], [263, 80]])
    within = np.array([[81 / 87, 234 / 270], [192 / 263, 55 / 80]])
    assert_array_equal(result.within, within)
    assert_array_equal(result.pooled, [273 / 350, 289 / 350])
    assert_allclose(result.adjusted, (357 * within[0] + 343 * within[1]) / 700)
    assert result.reverses is True


@pytest.mark.parametrize("successes", [[[8, 80], [30, 2]], [[7, 80], [30, 2]], [[1, 80], [10, 2]]])
def test_a_reversal_needs_every_group(successes):
    assert cg.simpson_rates(successes, [[10, 100], [100, 10]]).reverses is False


def test_counts_are_matched_by_name_and_index():
    successes = pd.DataFrame({"a": [9, 30], "b": [80, 2]})
    trials = pd.DataFrame({"b": [100, 10], "a": [10, 100]})
    assert_array_equal(cg.simpson_rates(successes, trials).pooled, [39 / 110, 82 / 110])
    with pytest.raises(ValueError, match="different indexes"):
        cg.simpson_rates(successes, trials[::-1])


@pytest.mark.parametrize(
    ("successes", "trials", "message"),
    [
        ([[3, 1]], [[2, 2]], "3 successes in 2 trials"),
        ([[-1, 1]], [[2, 2]], "-1 successes"),
        ([[1, 0]], [[2, 0]], "column 1 has 0 successes in 0 trials"),
        ([[1, 1, 1]], [[2, 2, 2]], "2 columns"),
        ([[1, 1]], [[2, 2], [2, 2]], "shapes"),
        ([[1, None]], [[2, 2]], "successes has a missing"),
    ],
)
def test_impossible_counts_are_refused(successes, trials, message):
    with pytest.raises(ValueError, match=message):
        cg.simpson_rates(successes, trials)


@pytest.mark.parametrize(
    "form", [lambda d: d, pl.from_pandas, lambda d: d.astype({"species": "category"})]
)
def test_penguin_slopes_agree_with_polyfit(form):
    penguins = cg.load_dataset("penguins")
    data = form(penguins)
    result = cg.simpson_slopes(
        data["bill_length_mm"], data["bill_depth_mm"], by=data["species"], missing="drop"
    )
    complete = penguins.dropna(subset="bill_length_mm")
    groups = [rows for _, rows in complete.groupby("species")]
    pooled, *within = (
        np.polyfit(rows.bill_length_mm, rows.bill_depth_mm, 1)[0] for rows in [complete, *groups]
    )
    assert result.groups == ("Adelie", "Chinstrap", "Gentoo")
    assert_allclose(result.within, within)
    assert result.pooled == pytest.approx(pooled)
    assert result.adjusted == pytest.approx(np.dot(within, [151, 68, 123]) / 342)
    assert result.reverses is True


def test_a_missing_group_label_is_refused_or_dropped():
    x, y, by = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5], ["b", "b", np.nan, "a", "a"]
    with pytest.raises(ValueError, match="by has a missing value in row 2"):
        cg.simpson_slopes(x, y, by=by)
    assert_array_equal(cg.simpson_slopes(x, y, by=by, missing="drop").within, [1, 2])


@pytest.mark.parametrize("by", [[0, 0, 0, 1], [0, 0, 1, 1]])
def test_a_group_without_a_slope_is_named(by):
    with pytest.raises(ValueError, match="x is constant in group 1"):
        cg.simpson_slopes([1, 2, 3, 3], [1, 2, 3, 4], by=by)


@pytest.mark.parametrize("k", [1, 3])
def test_partial_correlation_is_the_correlation_of_residuals(k):
    rng = np.random.default_rng(k)
    data = rng.standard_normal((40, k + 2)) @ rng.standard_normal((k + 2, k + 2))
    design = np.c_[np.ones(40), data[:, 2:]]
    residuals = data[:, :2] - design @ np.linalg.lstsq(design, data[:, :2])[0]
    result = cg.partial_correlation(data[:, 0], data[:, 1], given=data[:, 2:].squeeze())
    assert result == pytest.approx(np.corrcoef(residuals.T)[0, 1], rel=1e-10)


def test_partial_correlation_names_what_is_redundant():
    x, y, z = np.random.default_rng(0).standard_normal((3, 20))
    with pytest.raises(cg.SingularCovarianceError, match="y is a linear function of what is given"):
        cg.partial_correlation(x, 2 * z + 1, given=z)
    with pytest.raises(cg.SingularCovarianceError, match="'b' is a linear function of 'a'"):
        cg.partial_correlation(x, y, given={"a": z, "b": -z})

"""What `find_outliers` flags, how often, and what it says about it."""

import dataclasses
import pickle
import tracemalloc
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, stats

import covguide as cg

SEVEN = {"x": [1, 2, 4, 7, 11, 12, 17], "y": [3, 1, 6, 5, 13, 8, 14]}
WARNING = "far more than chance"

every_method = pytest.mark.parametrize("method", ["sample", "robust", "adaptive"])
robustly = partial(cg.find_outliers, method="robust")


def chain(p):
    """Multiplying by this gives neighbouring columns a correlation of 0.8."""
    return linalg.cholesky(linalg.toeplitz(0.8 ** np.arange(p)))


def clean(n, p, seed=0):
    return np.random.default_rng([seed, n, p]).standard_normal((n, p)) @ chain(p)


def cultivar(number):
    wine = cg.load_dataset("wine")
    return wine[wine.cultivar == number].drop(columns="cultivar")


@pytest.fixture
def people():
    frame = pd.DataFrame(clean(40, 3) * [10, 8, 2] + [170, 70, 40], columns=["cm", "kg", "shoe"])
    frame.index = [f"p{i}" for i in range(40)]
    frame.loc["p7", "kg"] = 150
    frame.loc["p2", "cm"] = np.nan
    return frame


def test_for_one_column_the_p_values_are_those_of_a_t_test():
    x = clean(12, 1)[:, 0]
    expected = [stats.ttest_ind(np.delete(x, i), x[i : i + 1]).pvalue for i in range(12)]
    assert_allclose(cg.find_outliers(x, method="sample").p_value, expected)
    assert_allclose(cg.find_outliers(x[0], reference=x[1:], method="sample").p_value, expected[0])


def test_a_fitted_row_has_the_p_value_that_it_would_have_as_a_new_row():
    x = clean(15, 4)
    new = [cg.find_outliers(x[i], reference=np.delete(x, i, 0), method="sample") for i in range(15)]
    assert_allclose(cg.find_outliers(x, method="sample").p_value, [r.p_value[0] for r in new])


def test_a_new_row_against_exact_arithmetic():
    report = cg.find_outliers({"y": 40, "id": "a", "x": 8}, reference=SEVEN, method="sample")
    d = 15.501554459666647
    assert_allclose(report.distance, [d], rtol=1e-12)
    assert_allclose(report.p_value, [stats.f.sf(d**2 * 35 / 96, 2, 5)], rtol=1e-10)


@pytest.mark.parametrize(("n", "p"), [(30, 2), (100, 10), (1000, 20)])
def test_the_sample_method_flags_alpha_of_clean_rows(n, p):
    tables = [clean(n, p, seed) for seed in range(20_000 // n)]
    p_values = np.array([cg.find_outliers(x, method="sample").p_value for x in tables])
    for alpha in 0.025, 0.01:
        assert (p_values < alpha).mean() == pytest.approx(alpha, abs=3 * np.sqrt(alpha / 20_000))


@pytest.mark.parametrize(
    ("n", "p"), [(30, 1), (30, 2), (35, 7), (100, 10), (1000, 20), (44, 11), (39, 13)]
)
def test_the_robust_method_flags_about_alpha_of_clean_rows(n, p):
    tables = [clean(2 * n, p, seed) for seed in range(max(7_000 // n, 15))]
    own = [robustly(x[:n]) for x in tables]
    new = [robustly(x[n:], reference=x[:n]) for x in tables]
    most = 0.032 if n >= 5 * p else 0.04
    for reports in own, new:
        p_values = np.array([report.p_value for report in reports])
        assert 0.015 < (p_values < 0.025).mean() < most
        assert 0.005 < (p_values < 0.01).mean() < most / 2
        assert np.mean([WARNING in repr(report) for report in reports]) <= 0.02


@pytest.mark.parametrize(("n", "p"), [(100, 10), (200, 20), (2500, 12)])
def test_a_cluster_of_outliers_is_found_in_any_direction(n, p):
    rng, planted, found = np.random.default_rng(0), round(0.3 * n), []
    for _ in range(30):
        white, direction = rng.standard_normal((n, p)), rng.standard_normal(p)
        white[:planted] += 2 * stats.chi.ppf(0.999, p) * direction / linalg.norm(direction)
        found.append(robustly(white @ chain(p), alpha=0.025).flagged[:planted])
    assert np.mean(found) >= 0.95


def test_the_robust_fit_unmasks_the_stack_loss_outliers():
    plant = cg.load_dataset("stackloss")
    known = {0, 2, 3, 20}  # days 1, 3, 4 and 21; day 2 is borderline
    assert known <= set(np.flatnonzero(robustly(plant).flagged)) <= known | {1}
    assert not cg.find_outliers(plant, method="sample").flagged[:4].any()


def test_a_second_species_is_reported_as_a_possible_group():
    penguins = cg.load_dataset("penguins")
    sizes = penguins.filter(regex="_mm|_g")
    report = robustly(sizes, missing="drop")
    assert report.flagged[(penguins.species == "Gentoo") & sizes.notna().all(axis=1)].all()
    assert WARNING in repr(report)
    for _, species in sizes.groupby(penguins.species):
        assert WARNING not in repr(robustly(species, missing="drop"))


def test_a_small_reference_is_not_mistaken_for_groups():
    tables = [clean(3020, 4, seed) for seed in range(100)]
    reports = [cg.find_outliers(x[20:], reference=x[:20], method="sample") for x in tables]
    assert sum(WARNING in repr(report) for report in reports) <= 1
    assert WARNING in repr(cg.find_outliers(5 * tables[0][20:], reference=tables[0][:20]))


@pytest.mark.parametrize("number", [1, 2, 3])
def test_each_cultivar_works_by_default_from_pandas_and_polars(number):
    wine = pl.read_csv(files("covguide").joinpath("data/wine.csv").read_bytes())
    by_position = cg.find_outliers(wine.filter(cultivar=number).drop("cultivar"))
    bottles = cultivar(number)
    by_label = cg.find_outliers(bottles)
    assert_allclose(by_position.p_value, by_label.p_value)
    worst = by_label.distance.argmax()
    assert by_label.explain(bottles.index[worst]).columns == by_position.explain(worst).columns
    report = cg.find_outliers(bottles, alpha=0.1)
    assert repr(report).splitlines()[2].split()[0] == str(bottles.index[worst])


@every_method
@pytest.mark.parametrize("number", [1, 2, 3])
def test_units_and_order_change_nothing(method, number):
    rng, bottles = np.random.default_rng(number), cultivar(number)
    report = cg.find_outliers(bottles, method=method)
    units = 10.0 ** rng.integers(-40, 40, 13) * rng.choice([-1, 1], 13)
    rows = rng.permutation(len(bottles))
    changed = ((bottles + 1000 * (method != "adaptive")) * units).iloc[rows, rng.permutation(13)]
    assert_allclose(cg.find_outliers(changed, method=method).p_value, report.p_value[rows], 1e-7)
    again = cg.find_outliers(bottles.iloc[::-1, ::-1] / 3 * 3, method=method)
    assert repr(again).split("Straightened")[0] == repr(report).split("Straightened")[0]
    assert again.transformed == report.transformed


@pytest.mark.parametrize("find", [cg.find_outliers, robustly])
def test_the_order_of_a_long_table_changes_nothing(find):
    for seed in range(10):
        x = np.random.default_rng(seed).standard_t(5, (3000, 4))
        assert_allclose(find(x[::-1]).p_value[::-1], find(x).p_value)


@every_method
def test_long_integers_keep_their_digits(method):
    x = (20 * clean(60, 3)).astype(np.int64)
    x[0] = [90, -90, 90]
    near, far = (cg.find_outliers(x + offset, method=method) for offset in (0, 17 * 10**17))
    assert_allclose(far.p_value, near.p_value, rtol=1e-9)
    assert_allclose(far.explain(0).shares, near.explain(0).shares)


@pytest.mark.parametrize("size", [1e3, 1e30, 1e120])
@pytest.mark.parametrize("find", [cg.find_outliers, robustly])
def test_a_wild_first_row_costs_the_others_no_digits(find, size):
    x = clean(80, 3)
    mild, wild = (find(np.vstack([[s, s, -s], x])) for s in (100, size))
    assert wild.flagged[0]
    assert_allclose(wild.distance[1:], mild.distance[1:])


def test_a_row_beyond_a_float_is_named():
    with pytest.raises(ValueError, match="Row 80 is too far"):
        robustly(np.vstack([clean(80, 2), [1e300, 0]]))


@pytest.mark.parametrize("find", [cg.find_outliers, robustly])
def test_rounded_values_are_not_taken_for_outliers(find):
    reports = [find((3 * clean(150, 4, seed)).round()) for seed in range(20)]
    assert np.mean([report.flagged for report in reports]) < 0.02


@pytest.mark.parametrize("find", [cg.find_outliers, robustly])
def test_memory_grows_with_the_table(find):
    x = clean(50_000, 5)
    find(x[:50])
    tracemalloc.start()
    find(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * x.nbytes


@every_method
def test_results_line_up_with_the_callers_rows(people, method):
    with pytest.raises(ValueError, match="'cm' has a missing value in row 'p2'"):
        cg.find_outliers(people, method=method)
    report = cg.find_outliers(people, method=method, missing="drop")
    complete = cg.find_outliers(people.dropna(), method=method)
    assert_array_equal(report.p_value, np.insert(complete.p_value, 2, np.nan))
    assert_array_equal(report.flagged, np.insert(complete.flagged, 2, False))
    if method != "adaptive":
        assert_allclose(report.distance, report.gaussian.mahalanobis(people, missing="drop"))
    assert repr(report.explain("p7")) == repr(complete.explain("p7"))


def test_new_rows_are_matched_by_name_and_keep_their_labels(people):
    new, old = people[:10], people[10:]
    report = cg.find_outliers(new.iloc[:, ::-1].assign(note="a"), reference=old, missing="drop")
    plain = cg.find_outliers(new.to_numpy(), reference=old.to_numpy(), missing="drop")
    assert_allclose(report.distance, plain.distance)
    assert (report.explain("p7").columns[0], plain.explain(7).columns[0]) == ("kg", 1)


def test_an_explanation_against_regression_and_a_matrix_root():
    bottles = cultivar(1)
    why = cg.find_outliers(bottles, method="sample").explain(45)
    white = linalg.solve(linalg.sqrtm(bottles.corr()), stats.zscore(bottles.to_numpy(), ddof=1)[45])
    shares = pd.Series(white**2 / (white @ white), bottles.columns)[list(why.columns)]
    assert (np.diff(np.abs(why.z_scores)) < 0).all()
    assert_allclose(why.shares, shares)
    assert_array_equal(why.values, bottles.loc[45, shares.index])
    for name, expected, z in zip(why.columns, why.expected, why.z_scores, strict=True):
        others = bottles.assign(**{name: 1}).to_numpy()
        predicted = others @ linalg.lstsq(others, bottles[name])[0]
        assert expected == pytest.approx(predicted[45])
        assert z == pytest.approx(stats.zscore(bottles[name].to_numpy() - predicted, ddof=1)[45])


def test_the_printed_forms():
    """By hand: Σ⁻¹ = [[1, −1], [−1, 5/3]], so d² = 31, and p = (1 + 31·5/24)^(−3/2)."""
    students = {"hours": [1, 2, 3, 4, 5], "score": [2, 4, 5, 4, 5]}
    new = pd.DataFrame({"hours": [3, 5, None], "score": [4, 1, 2]}, index=["Al", "Bo", "Cy"])
    report = cg.find_outliers(new, reference=students, method="sample", alpha=0.1, missing="drop")
    assert str(report).splitlines() == [
        "1 of 2 rows flagged at alpha = 0.1. Chance alone would flag about 0.2.",
        "1 row with missing values dropped.",
        "  row     d  p-value  mostly  value  expected   off by",
        "  Bo   5.57    0.049  score       1       5.2  -5.4 sd",
    ]
    assert repr(report.explain("Al")).startswith("Row Al lies at d = 0.00 (p-value 1).")


def test_long_labels_and_long_lists_are_cut():
    frame = pd.DataFrame(clean(200, 20) * 1e-7, columns=[f"{j}\n{'c' * 90}" for j in range(20)])
    frame.index = [f"{i} {'r' * 90}" for i in range(200)]
    frame.iloc[:30] *= 50
    report = cg.find_outliers(frame)
    for text in repr(report), repr(report.explain(frame.index[0])):
        assert max(map(len, text.splitlines())) <= 76
        assert len(text.splitlines()) <= 21
        assert " more\n" in text + "\n"


def test_a_value_and_its_expectation_print_differently_at_a_large_offset():
    why = cg.find_outliers(np.r_[SEVEN["x"], 90] + 1e12).explain(7)
    _, value, expected, *_ = repr(why).splitlines()[-1].split()
    assert float(value) == 1e12 + 90
    assert float(expected) < 1e12 + 20


def test_a_report_is_fixed_once_made():
    x = clean(30, 2)
    x[0] = 9, -9
    report = cg.find_outliers(x)
    before = repr(report), repr(report.explain(0))
    x[:] = 0
    assert (repr(report), repr(report.explain(0))) == before
    assert repr(pickle.loads(pickle.dumps(report))) == before[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.alpha = 0.5
    with pytest.raises(ValueError, match="read-only"):
        report.flagged[0] = False


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(40, 0, -1),
        pd.date_range("2020-01-01", periods=40),
        pd.MultiIndex.from_product([["a", "b"], range(20)]),
    ],
)
def test_any_index_labels_the_rows(people, index):
    report = cg.find_outliers(people.set_axis(index), missing="drop")
    assert report.explain(index[7]).values[0] == 150
    assert str(index.tolist()[7]) in repr(report)


@pytest.mark.parametrize(
    ("change", "row", "message"),
    [
        (lambda frame: frame, 7, "no row 7.*such as 'p0'"),
        (lambda frame: frame, "p2", "'p2' was dropped"),
        (lambda frame: frame, ["p1"], "one row, not a list"),
        (lambda frame: frame.rename(index={"p1": "p7"}), "p7", "2 rows have the label 'p7'"),
        (lambda frame: frame.to_numpy(), 40, "position from 0 to 39"),
        (lambda frame: frame.to_numpy(), -1, "position from 0 to 39"),
        (lambda frame: frame.to_numpy(), True, "not a bool"),
    ],
)
def test_a_row_that_cannot_be_explained(people, change, row, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cg.find_outliers(change(people), missing="drop").explain(row)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (SEVEN, {"alpha": 5}, "between 0 and 1"),
        (SEVEN, {"method": "shrunk"}, '"robust" or "sample"'),
        (
            SEVEN | {"z": SEVEN["x"]},
            {"method": "robust"},
            r"'z' is a linear function of 'x'.*Drop one of them\.$",
        ),
        (np.eye(3), {"method": "sample"}, r"more rows than columns\.$"),
        (clean(4, 3), {"method": "sample"}, "At least 5"),
        (clean(8, 3), {}, 'method="sample"'),
        ([1, 2, 1e9], {}, "At least 4"),
        (SEVEN | {"zip": ["02139"] * 7}, {}, "'zip' holds text"),
        ([8], {"reference": SEVEN}, "needs 2 coordinates"),
        ({"x": [8]}, {"reference": SEVEN}, "has no 'y'"),
        ([[8, np.inf]], {"reference": SEVEN}, "infinite"),
        ([8], {"reference": [1, 2, 3, 4, None]}, r"missing.*\nThis is in the reference table"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cg.find_outliers(data, **options)


@pytest.mark.parametrize("column", range(5))
def test_the_column_that_was_changed_takes_the_blame(column):
    """Five sizes that follow one another closely, some measured far better than others."""
    rng = np.random.default_rng(column)
    noise = np.array([0.3, 0.05, 0.02, 0.04, 0.1])
    sizes = rng.standard_normal((260, 1)) + noise * rng.standard_normal((260, 5))
    sizes[200:, column] += 12 * noise[column]
    report = cg.find_outliers(sizes[200:], reference=sizes[:200], method="sample")
    assert np.mean([report.explain(i).columns[0] == column for i in range(60)]) > 0.95


@pytest.mark.parametrize("shrink", [0, 0.1, 0.4])
@pytest.mark.parametrize(("n", "p"), [(200, 10), (400, 20), (3000, 8)])
def test_a_tight_cluster_does_not_turn_the_robust_fit_inside_out(n, p, shrink):
    rng = np.random.default_rng([n, p])
    for direction in np.eye(p)[0], *rng.standard_normal((2, p)):
        white = rng.standard_normal((n, p))
        white[: n // 4] = shrink * white[: n // 4] + 10 * direction / linalg.norm(direction)
        flagged = cg.find_outliers(white @ chain(p), method="robust").flagged
        assert flagged[: n // 4].all()
        assert flagged[n // 4 :].mean() < 0.06


def test_the_robust_fit_finds_the_four_planted_pieces_of_wood():
    """Rows 4, 6, 8 and 19, counting from 1, were replaced by bad ones."""
    wood = np.loadtxt(Path(__file__).with_name("wood.txt"))
    assert np.flatnonzero(cg.find_outliers(wood, method="robust").flagged).tolist() == [3, 5, 7, 18]

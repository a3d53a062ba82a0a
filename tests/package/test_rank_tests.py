"""Rank tests against the permutation answer, which is found here by counting or by brute force."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from scipy import stats

import covguide as cg

both = pytest.mark.parametrize("method", ["spearman", "kendall"])


def assert_near(found, truth):
    if truth >= 0.01:
        assert found == pytest.approx(truth, rel=0.1)
    elif truth >= 5e-4:
        assert truth / 2 < found < 2 * truth
    else:
        assert truth / 5 < found < 2e-3


@pytest.mark.parametrize("method", ["spearman", "kendall", "pearson"])
@pytest.mark.parametrize("n", [9, 11, 20, 1000, 100_000])
def test_one_rare_event_in_the_same_row_is_one_in_n(method, n):
    x = np.arange(n) == 0
    test = cg.correlation_test(x, x, method=method)
    assert test.p_value == pytest.approx(1 / n)
    assert (test.interval[0] <= 0) == (n <= 20)  # where p = 1/n is at least 0.05
    assert cg.correlation_test(x, x[::-1], method=method).p_value == pytest.approx(1)


def test_ten_rows_are_exact():
    y = [6, 8, 9, 7, 0, 5, 2, 1, 4, 3]
    p_value = cg.correlation_test(range(10), y, method="spearman").p_value
    assert p_value == pytest.approx(0.0544, abs=5e-5)


@both
@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ((3, 97), (3, 97)),
        ((12, 14), (9, 8, 9)),
        ((400, 9), (380, 20, 9)),
        ((60, 240), (20, 250, 30)),
        ((500, 500), (480, 520)),
        ((30, 5000), (2000, 1000, 2030)),
        ((40_000, 400), (39_900, 500)),
    ],
)
def test_two_values_against_a_few_by_counting_every_table(method, rows, columns):
    """With one column of two values, both statistics follow the other's rank sum in one group."""
    k, n, columns = min(rows), sum(rows), np.array(columns)
    heads = np.array(list(product(range(k + 1), repeat=len(columns) - 1)))
    cells = np.c_[heads, k - heads.sum(axis=1)]
    cells = cells[((cells >= 0) & (cells <= columns)).all(axis=1)]
    chances = stats.multivariate_hypergeom(columns, k).pmf(cells)
    sizes = np.abs(cells @ (2 * columns.cumsum() - columns - n))
    order = np.argsort(-sizes)
    for target in 0.3, 0.05, 0.012, 1e-3, 1e-6, 1e-12, 1e-40:
        i = order[np.searchsorted(chances[order].cumsum(), target)]
        levels = np.arange(len(columns))
        y = np.r_[levels.repeat(cells[i]), levels.repeat(columns - cells[i])]
        found = cg.correlation_test(np.arange(n) < k, y, method=method).p_value
        assert_near(found, chances[sizes >= sizes[i]].sum())


SHAPES = {
    "ratings": lambda z: np.digitize(z, [0.5, 1.1, 1.6, 2.1]),
    "mostly zero": lambda z: np.maximum(z - 0.8, 0),
    "rare both ways": lambda z: np.trunc(z / 1.6),
    "no ties": lambda z: z,
}


@both
@pytest.mark.parametrize("n", [14, 22, 50, 110])
@pytest.mark.parametrize(
    "shapes",
    [("ratings",) * 2, ("mostly zero",) * 2, ("rare both ways", "no ties"), ("no ties",) * 2],
    ids=str,
)
def test_any_ties_against_brute_force(method, n, shapes):
    rng = np.random.default_rng(n)
    x, y = (
        stats.rankdata(SHAPES[shape](stats.norm.ppf(np.arange(0.5, n) / n))) for shape in shapes
    )
    orders = rng.permuted(np.tile((2 * y).astype(np.int16), (60_000, 1)), axis=1)
    if method == "spearman":
        sizes = np.abs(orders @ (x - x.mean()))
    else:
        rows = np.ascontiguousarray(orders.T)
        agree = (np.sign(rows[i] - rows[: np.sum(x < x[i])]).sum(axis=0) for i in range(n))
        sizes = np.abs(sum(agree))
    for i in np.argsort(-sizes)[[18_000, 3_000, 1_200, 60]]:
        found = cg.correlation_test(x, orders[i], method=method).p_value
        assert_near(found, np.mean(sizes >= sizes[i]))


@both
def test_the_answer_is_the_same_on_every_run_and_in_any_order(method):
    x, y = SHAPES["ratings"](np.random.default_rng(0).standard_normal((2, 80)))
    calls = (x, y), (x, y), (y, x), (x[::-1], y[::-1])
    assert len({cg.correlation_test(a, b, method=method).p_value for a, b in calls}) == 1


@both
@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
def test_an_interval_holds_zero_unless_the_test_rules_it_out(method, level):
    rng, held = np.random.default_rng(0), 0
    for n in rng.integers(5, 10, 60):
        x = np.r_[0, 1, rng.random(n - 2) < 0.2]
        test = cg.correlation_test(x, np.r_[x[:-1], rng.random() < 0.3], method=method, level=level)
        if test.p_value >= 1 - level:
            assert test.interval[0] <= 0 <= test.interval[1]
            held += 1
    assert held > 10


def test_rank_tests_need_only_numpy_and_the_tails():
    code = """
import sys, numpy as np, scipy.special, covguide as cg
before = set(sys.modules)
x, y = np.random.default_rng(0).poisson(1, (2, 100_000))
for n, method in (30, "kendall"), (400, "kendall"), (400, "spearman"), (100_000, "spearman"):
    cg.correlation_test(x[:n], y[:n], method=method)
assert not [name for name in set(sys.modules) - before if name.startswith(("scipy", "pandas"))]
"""
    subprocess.run([sys.executable, "-c", code], check=True)

"""How often `find_outliers` flags clean rows, and how many planted outliers it finds.

    OPENBLAS_NUM_THREADS=1 python benchmarks/outlier_rates.py

scikit-learn's `MinCovDet` with a χ² cut-off is run beside it, on the first few of the same
tables because it is slow. Every figure is a percentage of rows, and every draw is seeded.
"""

import argparse
import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.stats import chi2
from sklearn.covariance import MinCovDet  # type: ignore[import-untyped]

import covguide as cg

Floats = NDArray[np.float64]

ALPHAS = np.array([0.025, 0.01])
NEW_ROWS = 100  # scored against each table as a reference
ROOMY = [(30, 1), (30, 2), (25, 5), (50, 5), (50, 10), (100, 10), (85, 17), (200, 20), (1000, 20)]
CRAMPED = [(12, 3), (40, 10), (80, 20), (48, 13), (15, 5), (30, 10), (75, 25)]
PLANTED = [(30, 2), (50, 5), (100, 10), (150, 15), (200, 20), (1000, 20)]


def mixing(rng: np.random.Generator, p: int, trial: int) -> Floats:
    """A matrix that correlates columns. Trials take turns: none, a chain, all alike, at random."""
    lags = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    if trial % 4 == 3:
        rotation: Floats = np.linalg.qr(rng.standard_normal((p, p))).Q
        return np.geomspace(1, 0.02, p, dtype=np.float64)[:, None] * rotation
    correlation = [np.eye(p), 0.9**lags, np.where(lags, 0.75, 1)][trial % 4]
    root: Floats = np.linalg.cholesky(correlation).T
    return root


def clean_table(rng: np.random.Generator, n: int, p: int, trial: int) -> Floats:
    return rng.standard_normal((n, p)) @ mixing(rng, p, trial)


def planted_table(rng: np.random.Generator, n: int, p: int, trial: int, planted: int) -> Floats:
    """The first rows are moved together, in a random direction, by twice the 99.9% radius."""
    white, direction = rng.standard_normal((n, p)), rng.standard_normal(p)
    white[:planted] += 2 * np.sqrt(chi2.ppf(0.999, p)) * direction / np.linalg.norm(direction)
    return white @ mixing(rng, p, trial)


def peer_p_values(x: Floats) -> Floats:
    with warnings.catch_warnings(action="ignore"):
        d2: Floats = MinCovDet(random_state=0).fit(x).mahalanobis(x)
    return np.asarray(chi2.sf(d2, x.shape[1]))


def flagged(p_values: list[Floats]) -> str:
    """The percentage flagged at each alpha, and the standard error of the first."""
    shares = 100 * (np.array(p_values)[..., None] < ALPHAS).mean(axis=1)
    first, second = shares.mean(axis=0)
    return f"{first:5.1f} ±{shares[:, 0].std() / np.sqrt(len(shares)):3.1f} {second:5.1f}"


def false_alarms(n: int, p: int, trials: int, peer_trials: int) -> list[str]:
    rng = np.random.default_rng([1, n, p])
    draws = [np.split(clean_table(rng, n + NEW_ROWS, p, trial), [n]) for trial in range(trials)]
    return [
        flagged([cg.find_outliers(x, method="sample").p_value for x, _ in draws]),
        flagged([cg.find_outliers(x).p_value for x, _ in draws]),
        flagged([cg.find_outliers(new, reference=x).p_value for x, new in draws]),
        flagged([peer_p_values(x) for x, _ in draws[:peer_trials]]),
    ]


def power(n: int, p: int, trials: int, peer_trials: int) -> list[str]:
    rng, planted = np.random.default_rng([2, n, p]), round(0.3 * n)
    draws = [planted_table(rng, n, p, trial, planted) for trial in range(trials)]
    return [
        flagged([cg.find_outliers(x, method="sample").p_value[:planted] for x in draws]),
        flagged([cg.find_outliers(x).p_value[:planted] for x in draws]),
        flagged([peer_p_values(x)[:planted] for x in draws[:peer_trials]]),
    ]


def show(first: str, cells: list[str]) -> None:
    print(f"{first:>9}", *(f"{cell:>17}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=30_000, help="rows drawn for each shape")
    parser.add_argument("--peer-trials", type=int, default=32, help="tables given to MinCovDet")
    options = parser.parse_args()

    print("Each cell: % flagged at alpha 2.5%, its standard error, and % flagged at alpha 1%.")
    print("\nClean Gaussian rows")
    show("n × p", ["sample", "robust", "robust, new rows", "MinCovDet + χ²"])
    for n, p in ROOMY + CRAMPED:
        show(f"{n} × {p}", false_alarms(n, p, max(options.rows // n, 40), options.peer_trials))
    print("\nA cluster of 30% of the rows, at twice the 99.9% radius")
    show("n × p", ["sample", "robust", "MinCovDet + χ²"])
    for n, p in PLANTED:
        show(f"{n} × {p}", power(n, p, max(options.rows // n, 40), options.peer_trials))


if __name__ == "__main__":
    main()

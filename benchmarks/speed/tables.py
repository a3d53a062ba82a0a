"""The seeded tables that the cases run on, in each form that a caller might hold."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from covguide.table import Floats

Shape = tuple[int, int]


def names(x: Floats) -> list[str]:
    return [f"x{j}" for j in range(x.shape[1])]


FORMS: dict[str, Callable[[Floats], Any]] = {
    "list": lambda x: x.tolist(),
    "C array": np.ascontiguousarray,
    "F array": np.asfortranarray,
    "pandas": lambda x: pd.DataFrame(x, columns=names(x)),
    "polars": lambda x: pl.DataFrame(x, schema=names(x), orient="row"),
}


@lru_cache(maxsize=1)
def gaussian(n: int, p: int) -> Floats:
    """Correlated columns, each with a mean of 10 and a standard deviation of 1."""
    rng = np.random.default_rng([n, p])
    x = rng.standard_normal((n, p))
    x += rng.standard_normal((n, 1))
    x -= x.mean(axis=0)
    x /= x.std(axis=0)
    x += 10
    return x


def with_ties(n: int, p: int) -> Floats:
    return gaussian(n, p).round(2)


def with_gaps(n: int, p: int) -> Floats:
    """A tenth of the values are missing, though none in the first three rows."""
    gaps = np.random.default_rng(0).random((n, p)) < 0.1
    gaps[:3] = False
    return np.where(gaps, np.nan, gaussian(n, p))


def with_outliers(n: int, p: int) -> Floats:
    """The first twentieth of the rows lie far out."""
    x = gaussian(n, p).copy()
    x[: n // 20, 0] += 15
    return x


def covariances(_: int, p: int) -> Floats:
    lags = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    return np.asarray(0.6**lags)


def indefinite(_: int, p: int) -> Floats:
    """Each column correlates by 0.9 with its neighbours and not at all with the rest."""
    return np.eye(p) + 0.9 * (np.eye(p, k=1) + np.eye(p, k=-1))


def counts(n: int, p: int) -> Floats:
    return np.random.default_rng(0).integers(10, 100, (n, p)).astype(float)


def columns(data: Any) -> list[Any]:
    """Take a table apart into columns of the same form."""
    if isinstance(data, list):
        return [list(column) for column in zip(*data, strict=True)]
    return list(data.T) if isinstance(data, np.ndarray) else [data[name] for name in data.columns]


def integers(n: int, p: int) -> Any:
    return (100 * gaussian(n, p)).astype(np.int64)


def ratings(n: int, p: int) -> Any:
    """Answers on a scale of 0 to 4."""
    return (gaussian(n, p) - 7.5).clip(0, 4).astype(np.uint8)


def with_a_constant(n: int, p: int) -> Floats:
    return np.where(np.arange(p), gaussian(n, p), 1.0)

"""Measures that hold a third thing fixed."""

from typing import Any

import numpy as np
import pandas as pd

import covguide as cg
from benchmarks.speed import tables
from benchmarks.speed.plans import Calls, Growth, close, job, on
from benchmarks.speed.tables import columns


@job("partial_correlation", on((20, 3), (50_000, 3)))
def _(data: Any) -> Calls:
    def by_inverse() -> Any:
        precision = np.linalg.inv(np.cov([x, y, z]))
        return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])

    x, y, z = columns(data)
    return lambda: cg.partial_correlation(x, y, given=z), {"NumPy": by_inverse}


@job(
    "simpson_rates",
    on((2, 2), (1_000, 2)),
    table=tables.counts,
    agree=lambda ours, theirs: close([ours.pooled, ours.adjusted], theirs),
    covers=["SimpsonRates"],
)
def _(successes: Any) -> Calls:
    def by_hand() -> Any:
        won, tried = np.asarray(successes), np.asarray(trials)
        adjusted = np.average(won / tried, axis=0, weights=tried.sum(axis=1))
        return won.sum(axis=0) / tried.sum(axis=0), adjusted

    trials = np.asarray(successes) + 50
    return lambda: cg.simpson_rates(successes, trials), {"NumPy": by_hand}


@job(
    "simpson_slopes",
    on((20, 2), (100_000, 2)),
    agree=lambda ours, theirs: close([ours.pooled, *ours.within], theirs),
    growth=Growth((40_000, 2), time=12),
    covers=["SimpsonSlopes"],
)
def _(data: Any) -> Calls:
    def by_groups() -> Any:
        frame = pd.DataFrame({"x": np.asarray(x), "y": np.asarray(y)})
        cov = np.vstack([frame.cov(), frame.groupby(by).cov()])
        return cov[::2, 1] / cov[::2, 0]

    x, y = columns(data)
    by = np.random.default_rng(0).permutation(len(x)) % int(len(x) ** 0.3)
    return lambda: cg.simpson_slopes(x, y, by=by), {"pandas": by_groups}


@job(
    "simpson_slopes by text",
    on((300_000, 2), forms=["pandas"]),
    agree=lambda ours, theirs: close([ours.pooled, *ours.within], theirs[::2, 1] / theirs[::2, 0]),
)
def _(data: Any) -> Calls:
    x, y = columns(data)
    by = pd.Series(np.random.default_rng(0).choice(["north", "south", "west"], len(x)))
    peer = {"pandas": lambda: np.vstack([data.cov(), data.groupby(by).cov()])}
    return lambda: cg.simpson_slopes(x, y, by=by), peer

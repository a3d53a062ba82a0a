"""What rows are measured against, by any method, and how one row's distance is shared out."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from covguide._input.table import Table
from covguide._numerics.units import Units
from covguide._types import Floats, Mask, Names
from covguide.gaussian import Gaussian, centre_of
from covguide.moments import factored, standardised
from covguide.outliers.cloud import Cloud, cells_in
from covguide.outliers.screening import Rule
from covguide.outliers.straightening import Curve, straightened

LEAST_STEP = 1e-3  # a broken rule adds to d as if its column had this share of its usual spread
CLEARLY_NEARER = 9  # in d²


@dataclass(frozen=True)
class Yardstick:
    """A row becomes scores, (x − origin) / scale. Those that are `used` are straightened and
    measured against a cloud, and the rest may have rules to keep.
    """

    method: str
    gaussian: Gaussian
    names: Names | None
    origin: Units
    scale: Floats
    used: list[int]
    curves: list[Curve | None]
    cloud: Cloud
    rules: Sequence[Rule] = ()
    limits: Floats | float = math.inf  # for each column in use, where its logarithm ends
    far: float = math.inf  # a score is cut off here
    left_out: dict[Hashable, str] = field(default_factory=dict)
    transformed: dict[Hashable, str] = field(default_factory=dict)
    group: tuple[float, Hashable] | None = None  # the share of one that stands apart, and in what

    @classmethod
    def of(cls, gaussian: Gaussian, method: str, n: int) -> Yardstick:
        """For a Gaussian that was fitted to n rows."""
        p, spread = len(gaussian.mean), np.sqrt(gaussian.cov.diagonal())
        cloud = Cloud(np.zeros(p), standardised(gaussian.cov), math.inf, n)
        origin, curves = centre_of(gaussian), [None] * p
        return cls(
            method, gaussian, gaussian.columns, origin, spread, [*range(p)], [*curves], cloud
        )

    @np.errstate(all="ignore")
    def scores(self, table: Table) -> Floats:
        X = table.values(self.origin)
        X /= self.scale
        return X.clip(-self.far, self.far, out=X)

    @np.errstate(all="ignore")
    def measure(self, table: Table) -> tuple[Floats, Any, Mask]:
        """For each row: d², how many cells that is over, and whether the row is impossible."""
        X = self.scores(table)
        Y = straightened(X[:, self.used], self.curves)
        d2, impossible = self.cloud.squared_distances(Y), self.beyond(X).any(axis=1)
        for rule in self.rules:
            misses = rule.misses(X)
            d2, impossible = d2 + (misses / LEAST_STEP) ** 2, impossible | (misses != 0)
        table.require_near(d2)
        return d2, cells_in(Y), impossible

    def beyond(self, X: Floats) -> Any:
        """Which of the cells in use have no logarithm."""
        return X[:, self.used] / self.limits >= 1 - 1e-9

    def blame(self, row: Table) -> tuple[list[int], Floats, Floats, Floats]:
        """One row's columns, the worst first, with their shares of d², predictions and z-scores."""
        X = self.scores(row)
        y = straightened(X[:, self.used], self.curves)[0]
        there = np.flatnonzero(~np.isnan(y))
        columns, w, z, expected = [self.used[k] for k in there], *np.zeros((3, len(there)))
        if len(there):
            spectrum = factored(self.cloud.shape[np.ix_(there, there)])
            root, s = spectrum.inverse_root, spectrum.spread
            w = root @ ((y - self.cloud.mean)[there] / s)
            # In z-scores Σ⁻¹(x − μ) is R^(−1/2) w, and the diagonal of Σ⁻¹ is that of R⁻¹.
            pull, precision = root @ w, (root**2).sum(axis=0)
            z, expected = pull / np.sqrt(precision), y[there] - s * pull / precision
        for i, curve in enumerate(self.curves[k] for k in there):
            expected[i] = curve.undo(expected[i]) if curve else expected[i]
        impossible = self.beyond(X)[0, there]
        for rule in self.rules:
            if miss := rule.misses(X)[0]:
                j, error = self.culprit(rule, X, miss)
                if j not in columns:
                    columns, impossible = [*columns, j], np.append(impossible, True)
                    w, z, expected = (np.append(values, 0) for values in (w, z, expected))
                k = columns.index(j)
                w[k], z[k] = math.hypot(w[k], miss / LEAST_STEP), math.copysign(math.inf, error)
                expected[k], impossible[k] = X[0, j] - error, True
        shares = w**2 / (w @ w) if w @ w else np.full(len(w), 1 / len(w))
        order = np.lexsort([-shares.round(9), -np.log1p(np.abs(z)).round(9), ~impossible])
        expected = self.origin[columns].moved_to(expected * self.scale[columns]).origin
        return [columns[k] for k in order], shares[order], expected[order], z[order]

    def culprit(self, rule: Rule, X: Floats, miss: float) -> tuple[int, float]:
        """Which cell of a row breaks a rule, and by how much it is too high.

        That is the total, unless mending one of its parts would bring the row clearly nearer.
        """
        errors = {rule.column: miss} | {
            j: -miss / rule.weights[j] for j in self.used if rule.weights[j]
        }
        mended = X - np.eye(X.shape[1])[list(errors)] * np.c_[list(errors.values())]
        d2 = self.cloud.squared_distances(straightened(mended[:, self.used], self.curves))
        d2[0] -= CLEARLY_NEARER
        return list(errors.items())[d2.argmin()]

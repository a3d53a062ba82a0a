"""What rows are measured against, by any method, and how one row's distance is shared out."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from covguide._input.table import Table
from covguide._numerics.units import Units
from covguide._types import Floats, Mask, Names
from covguide.gaussian import Gaussian
from covguide.outliers.cloud import Cloud, cells_in
from covguide.outliers.screening import Rule
from covguide.outliers.straightening import Curve, straightened
from covguide.robust import FAR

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
    cloud: Cloud
    curves: dict[int, Curve] = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    left_out: dict[Hashable, str] = field(default_factory=dict)
    transformed: dict[Hashable, str] = field(default_factory=dict)
    group: tuple[float, Hashable] | None = None  # the share of one that stands apart, and in what

    @np.errstate(all="ignore")
    def scores(self, table: Table) -> Floats:
        X = table.values(self.origin)
        X /= self.scale
        return X.clip(-FAR, FAR, out=X) if self.method == "adaptive" else X

    def squared_distances(self, X: Floats) -> Floats:
        return self.cloud.squared_distances(straightened(X, self.curves)[:, self.used])

    @np.errstate(all="ignore")
    def measure(self, table: Table, fitted: Mask) -> tuple[Floats, Floats, Any]:
        """Each row's d, its p-value, and how many cells those are over."""
        X, impossible = self.scores(table), np.zeros(table.n, dtype=bool)
        d2, cells = self.squared_distances(X), cells_in(X[:, self.used])
        for j, curve in self.curves.items():
            impossible |= curve.excludes(X[:, j])
        for rule in self.rules:
            misses = rule.misses(X)
            d2, impossible = d2 + (misses / LEAST_STEP) ** 2, impossible | (misses != 0)
        table.require_near(d2)
        if self.method == "adaptive":
            d2[fitted] = self.cloud.as_if_left_out(d2[fitted], cells[fitted])
            fitted = np.zeros_like(fitted)
        d2[(cells == 0) & ~impossible] = np.nan
        p_value = np.zeros(table.n)  # which an impossible row keeps
        for in_fit in True, False:
            rows = ~impossible & (fitted == in_fit)
            p_value[rows] = self.cloud.law(cells[rows]).p_values(d2[rows], fitted=in_fit)
        return np.sqrt(d2), p_value, cells

    def blame(self, row: Table) -> tuple[Names, Floats, Floats, Floats, Floats]:
        """A row's columns, the worst first, with their shares, values, predictions and z-scores."""
        X, impossible = self.scores(row), np.zeros(row.p, dtype=bool)
        columns = [j for j in self.used if not np.isnan(X[0, j])]
        y, (w, z, expected) = straightened(X, self.curves)[0], np.zeros((3, row.p))
        w[columns], z[columns], expected[columns] = self.cloud.by_column(y[self.used])
        for j, curve in self.curves.items():
            expected[j], impossible[j] = curve.undo(expected[j]), curve.excludes(X[0, j])
        for rule in self.rules:
            if miss := rule.misses(X)[0]:
                j, error = self.culprit(rule, X, miss)
                w[j], z[j] = math.hypot(w[j], miss / LEAST_STEP), math.copysign(math.inf, error)
                expected[j], impossible[j] = X[0, j] - error, True
                if j not in columns:
                    columns.append(j)
        shares = w**2 / (w @ w) if w @ w else np.full(row.p, 1 / len(columns))
        size = np.log1p(np.abs(z)).round(9)  # rounded, so that near ties go by share
        columns.sort(key=lambda j: (impossible[j], size[j], shares[j].round(9)), reverse=True)
        expected = self.origin.moved_to(expected * self.scale).origin
        names = tuple((self.names or row.names or range(row.p))[j] for j in columns)
        return names, shares[columns], row.floats()[0, columns], expected[columns], z[columns]

    def culprit(self, rule: Rule, X: Floats, miss: float) -> tuple[int, float]:
        """Which cell of a row breaks a rule, and by how much it is too high.

        That is the total, unless mending one of its parts would bring the row clearly nearer.
        """
        parts = [j for j in self.used if rule.weights[j]]
        suspects, errors = [rule.column, *parts], np.r_[miss, -miss / rule.weights[parts]]
        d2 = self.squared_distances(X - errors[:, None] * np.eye(X.shape[1])[suspects])
        d2[0] -= CLEARLY_NEARER
        return suspects[d2.argmin()], errors[d2.argmin()]

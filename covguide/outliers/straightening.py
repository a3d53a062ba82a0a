"""Straightening a skewed column with a logarithm. Values here are measured from the median."""

from typing import NamedTuple

import numpy as np

from covguide._types import Floats, Mask

ENDS = 0.005  # for this share of the rows, and at least 2, a curve's long end is a straight line
LEAST_ROWS = 16  # in fewer, skew cannot be told from one outlier
LEAST_SKEW, MOST_SKEW = 1.207, 15  # the long tail's length over the short one's
CLEAR_GAIN = 3  # in log-likelihood, for each thing that a curve chooses
JOINT_GAIN, MOST_JOINT = 0.15, 60  # the same for each row; and the columns to try it on


class Curve(NamedTuple):
    """The logarithm of the distance from a pole, scaled to have a slope of 1 at the median.

    Beyond `low` and `high` it is straight. So every value has a place, and one that lies far out
    is not pulled in.
    """

    pole: float
    low: float
    high: float
    limit: float = np.inf  # where values become impossible

    def __call__(self, x: Floats) -> Floats:
        inside = np.clip(x, self.low, self.high)
        return np.asarray(-self.pole * np.log1p(-inside / self.pole) + (x - inside) * self.slope(x))

    def slope(self, x: Floats) -> Floats:
        return np.asarray(self.pole / (self.pole - np.clip(x, self.low, self.high)))

    def undo(self, y: Floats) -> Floats:
        inside = np.clip(y, *self(np.array([self.low, self.high])))
        x = -self.pole * np.expm1(-inside / self.pole)
        return np.asarray(x + (y - inside) / self.slope(x))

    def limited(self, x: Floats) -> "Curve":
        """With its limit at the pole, or past a column's last value if many lie beyond that."""
        beyond = x[x / self.pole > 1 - 1e-9] / self.pole
        reach = beyond.max() + 1e-6 if len(beyond) > ENDS * len(x) else 1
        return self._replace(limit=self.pole * reach)

    def excludes(self, x: Floats) -> Mask:
        return x / self.limit >= 1 - 1e-9


def straightened(X: Floats, curves: dict[int, Curve]) -> Floats:
    Y = X.copy("K")
    for j, curve in curves.items():
        Y[:, j] = curve(X[:, j])
    return Y


def effect(curve: Curve | None, x: Floats, floor: float) -> tuple[Floats, float, float]:
    """What a curve makes of a column and of the floor under its variance, and its stretch.

    The stretch is the mean log slope. For each row, log-likelihood = ∑ stretches − (log det Σ)/2.
    """
    if curve is None:
        return x, floor, 0
    slope = curve.slope(x[~np.isnan(x)])
    return curve(x), floor * np.mean(slope**2), np.log(slope).mean()


def curves_for(X: Floats, zeros: Floats, floor: Floats) -> dict[int, Curve]:
    """Choose each column's curve alone, and then take plain logarithms where they suit the rest.

    A quantity may look straight by itself, yet quantity × price is flat only if it is logged too.
    """
    tried = list(map(ranked_curves, X.T, zeros, floor))
    chosen, X = [curves[0] for curves in tried], X[~np.isnan(X).any(axis=1)]
    if len(X) < LEAST_ROWS + 3 * len(zeros) or len(zeros) > MOST_JOINT:
        return {j: curve for j, curve in enumerate(chosen) if curve}
    plain = [(j, c) for j, curves in enumerate(tried) for c in curves if c and c.pole == zeros[j]]
    options = [*enumerate(chosen), *plain]
    Y, floors, stretches = zip(*(effect(c, X[:, j], floor[j]) for j, c in options), strict=True)
    cov = np.cov(Y) + np.diag(floors)

    def log_likelihood(pick: list[int]) -> float:
        log_det = np.linalg.slogdet(cov[np.ix_(pick, pick)]).logabsdet
        return float(sum(stretches[k] for k in pick) - log_det / 2)

    pick = list(range(len(chosen)))
    while True:
        swaps = [[*pick[:j], k, *pick[j + 1 :]] for k, (j, _) in enumerate(plain, len(chosen))]
        best = max(swaps, key=log_likelihood, default=pick)
        if log_likelihood(best) <= log_likelihood(pick) + JOINT_GAIN:
            return {j: curve for j, curve in (options[k] for k in pick) if curve}
        pick = best


def ranked_curves(x: Floats, zero: float, floor: float) -> list[Curve | None]:
    """The logarithms that a column could take, and None, the most like a Gaussian first.

    Two are tried: the plain one, whose pole is at zero, and the one that makes both tails equally
    long. If a and b are the distances from the median to the 5th and 95th centiles, that pole
    lies ab/(b − a) from the median, on the side of the short tail. It is kept clear of that tail.
    """
    if len(x := x[~np.isnan(x)]) < LEAST_ROWS:
        return [None]
    share = min(max(ENDS, 2 / len(x)), 0.05)
    low, q5, middle, q95, high = np.quantile(x, [share, 0.05, 0.5, 0.95, 1 - share])
    low, high, (a, b) = min(low, 0), max(high, 0), sorted([middle - q5, q95 - middle])
    poles = {} if low - 1e-9 <= zero <= high + 1e-9 else {zero: 1}  # and how much each has chosen
    if b > LEAST_SKEW * a:
        a = max(a, b / MOST_SKEW)
        reach = a * b / (b - a)
        left, right = min(middle - reach, low - a), max(middle + reach, high + a)
        poles[left if q95 - middle == b else right] = 2
    # On the side of the pole a logarithm pushes values out, so there it can run on farther.
    curves: dict[Curve | None, int] = {None: 0}
    for pole, choices in poles.items():
        end = pole + ((low if pole < 0 else high) - pole) / 10
        curves[Curve(pole, end, high) if pole < 0 else Curve(pole, low, end)] = choices

    def log_likelihood(curve: Curve | None) -> float:
        y, y_floor, stretch = effect(curve, x, floor)
        fit = stretch - np.log(y.var() + y_floor) / 2
        return float(len(x) * fit - CLEAR_GAIN * curves[curve])

    return sorted(curves, key=log_likelihood, reverse=True)

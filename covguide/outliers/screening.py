"""Which columns a distance can use, and the exact rules that the others keep."""

from typing import NamedTuple

import numpy as np

from covguide._text.words import listed
from covguide._types import Array, Floats, Mask
from covguide.moments import factored
from covguide.outliers.cloud import cells_in
from covguide.robust import distances_from

FLAT = 2 / 3  # a column is left out if one value fills this share of it
SPIKE = 0.3  # a value that fills this share of a column, such as zero, stands for a stretch
WILD = 1e3  # beside a score this large, all the other rows would seem to lie on one line
EXCEPTIONS = 0.05  # a relation that fails in more than this share of the rows, and 3, is no rule


class Rule(NamedTuple):
    """One column equals `constant` + `weights` · row, to within `slack`."""

    column: int
    weights: Floats
    constant: float = 0
    slack: float = 0

    def misses(self, X: Floats) -> Floats:
        """How far each row is from keeping the rule: 0 if it does, or if it lacks a cell."""
        parts = np.flatnonzero(self.weights)
        gaps = X[:, self.column] - self.constant - X[:, parts] @ self.weights[parts]
        slack = self.slack + 1e-6 * np.abs(X[:, parts]) @ np.abs(self.weights[parts])
        return np.where(np.abs(gaps) > slack, gaps, 0)


def screened(
    scores: Floats, rows: Array, zeros: Floats, names: list[str]
) -> tuple[dict[int, str], list[Rule]]:
    """The columns to leave out, each with its reason, and the rules that some sample rows keep."""
    p, X = scores.shape[1], scores[rows]
    reasons = {j: why for j, x in enumerate(scores.T) if (why := unusable(x))}
    rules = [Rule(j, np.zeros(p)) for j, why in reasons.items() if why == "constant"]
    usable = np.array([j not in reasons for j in range(p)])
    for j in np.flatnonzero(usable & (cells_in(X.T) < min(len(X) / 2, 2 * p + 2))).tolist():
        reasons[j], usable[j] = "nearly all blank", False
    varying = usable | ((cells_in(X.T) == len(X)) & (np.ptp(X, axis=0) > 0))
    # Which column of a relation goes must not hang on the order that they came in.
    order = np.lexsort([np.abs(zeros), np.nansum(np.abs(np.arcsinh(X)), axis=0).round(6)])
    most_misses = max(EXCEPTIONS * len(X), min(3, len(X) / 6))
    for rule in relations(X, order[varying[order]], usable):
        parts = listed([names[j] for j in np.flatnonzero(rule.weights)])
        if holds := np.count_nonzero(rule.misses(X)) <= most_misses:
            rules.append(rule)
        if usable[rule.column]:
            reasons[rule.column] = f"follows from {parts}" + " in most rows" * (not holds)
    return reasons, rules


def unusable(x: Floats) -> str:
    """Why a column has no spread that a distance could be measured by, if it has none."""
    counts = np.unique(x[~np.isnan(x)], return_counts=True)[1]
    if len(counts) < 3:
        return ["blank", "constant", "only two values"][len(counts)]
    share = counts.max() / counts.sum()
    return f"{min(share, 0.99):.0%} one value" if share >= FLAT else ""


def floor_of(x: Floats) -> float:
    """The variance that ties hide. A column recorded in steps of δ has δ²/12 about anything."""
    values, counts = np.unique(x[~np.isnan(x)], return_counts=True)
    n, k = counts.sum(), counts.max()
    floor = np.diff(values).min(initial=1) ** 2 / 12
    if k > SPIKE * n and k < n:  # it stands for as long a stretch as so many others take up
        widths = [np.sort(np.abs(x - v))[k + min(k, n - k) // 2] for v in values[counts == k]]
        floor = max(floor, k / n * min(widths) ** 2 / 12)
    return float(max(floor, 1e-20))


def relations(X: Floats, free: Array, usable: Mask) -> list[Rule]:
    """The exact relations among some columns, in all the complete rows, or nearly all, or most."""
    found: list[Rule] = []
    for share in 0, 0.1, 0.25:  # of the rows that may break one
        free = free[usable[free] | (share == 0)]
        subset = rows = X[(np.abs(X[:, free]) < WILD).all(axis=1)]  # and so without gaps
        keep = len(rows) - (max(int(share * len(rows)), 3) if share else 0)
        if len(free) < 2 or keep < max(len(free) + 3, 9 * (share > 0)):
            continue
        for _ in range(4 * (share > 0)):  # only such a row has spread across it, so it lies far out
            d2 = distances_from(subset[:, free].T[None], rows[:, free].T)[0][0]
            subset = rows[np.argsort(d2)[:keep]]
        while rule := flat_direction(subset, free, usable):
            found.append(rule)
            free = free[free != rule.column]
    return found


def flat_direction(X: Floats, free: Array, usable: Mask) -> Rule | None:
    """A relation that all these rows keep, solved for the column that weighs most in it.

    That is a usable column only if another is in the relation, to stand for it.
    """
    spectrum = factored(np.atleast_2d(np.cov(X[:, free].T)))
    if not (flat := spectrum.dependent()):
        return None
    (direction, variance), s, good = next(iter(flat.values())), spectrum.spread, usable[free]
    sizes = np.abs(direction) * (np.abs(direction) > 3 * np.sqrt(abs(variance)) + 1e-7)
    j = np.argmax(sizes.round(7) * (good if np.count_nonzero(sizes * good) > 1 else ~good))
    parts, weights = (sizes > 0) & (free != free[j]), np.zeros(X.shape[1])
    weights[free[parts]] = -(direction / direction[j] * s[j])[parts] / s[parts]
    gaps = X[:, free[j]] - X[:, free[parts]] @ weights[free[parts]]
    slack = 10 * np.quantile(np.abs(gaps - np.median(gaps)), 0.9) + 1e-9
    return Rule(int(free[j]), weights, float(np.median(gaps)), float(slack))

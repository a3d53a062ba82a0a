"""How d² is distributed for Gaussian rows, when μ and Σ have been estimated."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from covguide.table import Floats, Mask
from covguide.threads import MOST_THREADS, side_by_side

TRIMMED = 0.025  # the robust fit leaves out rows with a p-value under this
DOUBTED = 0.04  # the share of Gaussian rows that it sets aside at first
FLATNESS = (60.0, 0.93, 11.0, 50.0)  # a, b, c and d of `flatness`
THREADED_TAILS = 8_000


@dataclass(frozen=True)
class Law:
    """The law of d² from a fit to n rows of p columns.

    For a row that was in the fit, n·d²/(n − 1)² ~ Beta(p/2, (n − p − 1)/2).
    For any other row, n(n − p)·d²/(p(n² − 1)) ~ F(p, n − p).
    Both tend to χ² on p degrees of freedom, which is the law for known parameters.
    """

    n: int
    p: int

    def p_values(self, d2: Floats, fitted: Mask) -> Floats:
        """The chance of a d² at least this large."""
        from scipy.special import betainc, fdtrc

        n, p = self.n, self.p
        chance = np.empty_like(d2)
        left = np.maximum(1 - n * d2[fitted] / (n - 1) ** 2, 0)
        ratio = d2[~fitted] * (n * (n - p) / (p * (n**2 - 1)))
        chance[fitted] = in_parts(lambda x: betainc((n - p - 1) / 2, p / 2, x), left)
        chance[~fitted] = in_parts(lambda x: fdtrc(p, n - p, x), ratio)
        return chance

    def cut_off(self, chance: Floats | float, *, fitted: bool) -> Floats:
        """The d² that is exceeded with a given chance."""
        from scipy.special import betaincinv

        n, p = self.n, self.p
        left: Floats = betaincinv((n - p - fitted) / 2, p / 2, np.asarray(chance, dtype=float))
        return (1 - left) * ((n - 1) ** 2 / n if fitted else (n**2 - 1) / n / left)


def in_parts(tail: Callable[[Floats], Floats], x: Floats) -> Floats:
    """A tail's chance is slow to work out, so share a long array among threads."""
    if len(x) < THREADED_TAILS:
        return tail(x)
    return np.concatenate(side_by_side(tail, np.array_split(x, MOST_THREADS)))


def consistency(share: float, p: int) -> float:
    """How many times wider Σ is than the covariance of the central share q of its Gaussian.

    c = q / Fₚ₊₂(Fₚ⁻¹(q)), where Fₖ is the χ² distribution function on k degrees of freedom
    """
    from scipy.special import chdtr, chdtri

    return float(share / chdtr(p + 2, chdtri(p, 1 - share)))


def mcd_cut_off(n: int, p: int, h: int) -> float:
    """The d² from the tightest h of n Gaussian rows that about 4% of them exceed.

    It is the cut-off for h ordinary rows, widened three times. The tightest rows are central,
    which `consistency` undoes. By chance they are also flatter than the rest: no formula gives
    that, so its constants are fitted to simulations by benchmarks/mcd_cut_off.py. And with
    a dozen spare rows or fewer, one left out wrongly would spoil the fit, so fewer are.
    """
    ordinary = float(Law(h, p).cut_off(DOUBTED, fitted=False))
    caution = 1 + (10 / (n - p)) ** 4
    return ordinary * consistency(h / n, p) * math.exp(flatness(n, p, *FLATNESS)) * caution


def flatness(n: int, p: int, a: float, b: float, c: float, d: float) -> float:
    """A curve that rises from one column to three, and then fades with columns and with rows."""
    return a * (1 - b / p**2) * math.exp(-p / c) / (n + d)

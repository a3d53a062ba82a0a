"""How d² is distributed for Gaussian rows, when μ and Σ have been estimated."""

import math
from dataclasses import dataclass

import numpy as np

from covguide.table import Floats, Mask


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
        chance[fitted] = betainc((n - p - 1) / 2, p / 2, left)
        chance[~fitted] = fdtrc(p, n - p, d2[~fitted] * (n * (n - p) / (p * (n**2 - 1))))
        return chance

    def cut_off(self, chance: Floats | float, *, fitted: bool) -> Floats:
        """The d² that is exceeded with a given chance."""
        from scipy.special import betaincinv

        n, p = self.n, self.p
        left = np.asarray(betaincinv((n - p - fitted) / 2, p / 2, chance))
        d2: Floats = (1 - left) * ((n - 1) ** 2 / n if fitted else (n**2 - 1) / n / left)
        return d2


def consistency(share: float, p: int) -> float:
    """How many times wider Σ is than the covariance of the central share q of its Gaussian.

    c = q / Fₚ₊₂(Fₚ⁻¹(q)), where Fₖ is the χ² distribution function on k degrees of freedom
    """
    from scipy.special import chdtr, chdtri

    return float(share / chdtr(p + 2, chdtri(p, 1 - share)))


def mcd_cut_off(n: int, p: int, h: int, chance: float) -> float:
    """The d² from the tightest h of n rows that a Gaussian row exceeds with about this chance.

    The tightest rows estimate Σ only as well as m ordinary rows would, so that
    (m − p + 1)·d²/(mp) ~ F(p, m − p + 1). Croux and Haesbroeck give m for large n, and Green and
    Martin the correction for small n.
    """
    from scipy.special import chdtr, chdtri, fdtri

    q = h / n
    t = chdtri(p, 1 - q)
    c = consistency(q, p)
    c3 = -chdtr(p + 4, t) / 2
    b1 = -2 * c3 * c / q
    b2 = 1 / 2 + (c3 - t * (q - q / c) / (2 * p)) * c / q
    z = b1 - p * b2
    v = q * b1**2 * ((1 - q) * (c * t / p - 1) ** 2 - 1)
    v -= 2 * c3 * c**2 * (3 * z**2 + (p + 2) * b2 * (b1 + z))
    m = 2 * n * (b1 * z * q) ** 2 / v
    m *= math.exp((12.745653 - 14.545559 * q + 0.1274 * p) / n ** (0.559217 + 0.14904 * q))
    return float(c * m * p / (m - p + 1) * fdtri(p, m - p + 1, 1 - chance))

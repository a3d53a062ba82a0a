"""The tails of the beta, F and χ² distributions."""

import numpy as np

from covguide._types import Floats


def beta_below(x: Floats | float, a: Floats | float, b: Floats | float) -> Floats:
    """The chance that a Beta(a, b) variable is at most x."""
    from scipy.special import betainc

    return np.asarray(betainc(a, b, x))


def beta_above(x: Floats, a: float, b: float) -> Floats:
    """The chance that it is at least x."""
    return beta_below(np.maximum(1 - x, 0), b, a)


def f_above(x: Floats, a: float, b: float) -> Floats:
    """The chance that an F(a, b) variable is at least x."""
    return beta_below(b / (b + a * x), b / 2, a / 2)


def beta_quantile(chance: Floats | float, a: float, b: float) -> Floats:
    """The x at which `beta_below` has this chance."""
    from scipy.special import betaincinv

    return np.asarray(betaincinv(a, b, chance))


def beta_cut_off(chance: Floats | float, a: float, b: float) -> Floats:
    """The x at which `beta_above` has this chance."""
    return 1 - beta_quantile(chance, b, a)


def f_cut_off(chance: Floats | float, a: float, b: float) -> Floats:
    """The x at which `f_above` has this chance."""
    return b / a * (1 / beta_quantile(chance, b / 2, a / 2) - 1)


def chi2_below(x: float, k: float) -> float:
    """The chance that a χ² variable on k degrees of freedom is at most x."""
    from scipy.special import gammainc

    return float(gammainc(k / 2, x / 2))


def chi2_quantile(chance: float, k: float) -> float:
    """The x at which `chi2_below` has this chance."""
    from scipy.special import gammaincinv

    return float(2 * gammaincinv(k / 2, chance))

"""The F and t distributions for integer degrees of freedom, without SciPy."""

from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import exp, lgamma, log, log1p
from statistics import NormalDist
from typing import Any

NORMAL_DF = 10**7  # from here on, t is normal to more digits than the steps display


def compute_incomplete_beta(a: float, b: float, odds: float) -> float:
    """Return the regularized incomplete beta function at x = `odds` / (1 + `odds`).

    This is the continued fraction of DLMF 8.17.22, evaluated by Lentz's method.
    """
    if odds > (a + 1) / (b + 1):  # it converges quickly on the other side
        return 1 - compute_incomplete_beta(b, a, 1 / odds)
    x = odds / (1 + odds)
    fraction, numerator_ratio, denominator_ratio = 1.0, 1.0, 0.0
    for index in count(1):
        m = index // 2
        term = -(a + m) * (a + b + m) if index % 2 else m * (b - m)
        term *= x / ((a + index - 1) * (a + index))
        numerator_ratio = 1 + term / numerator_ratio
        denominator_ratio = 1 / (1 + term * denominator_ratio)
        fraction *= (factor := numerator_ratio * denominator_ratio)
        if abs(factor - 1) < 1e-15:
            break
    log_beta = lgamma(a) + lgamma(b) - lgamma(a + b)
    return exp(a * log(x) - b * log1p(odds) - log_beta) / (a * fraction)


def compute_p_value(F: Any, k: int, df: Any) -> Fraction:
    """Return the upper tail probability of `F`. A two-sided t test has F = t² and k = 1."""
    if not (df >= 1 and F >= 0):  # also true for NaN
        raise ArithmeticError("The F distribution needs F >= 0 and positive degrees of freedom.")
    df, F = int(min(df, NORMAL_DF)), float(min(max(F, 1e-200), 1e200))
    return Fraction(compute_incomplete_beta(df / 2, k / 2, df / (k * F)))


@lru_cache
def compute_critical_t(level: float, df: Any) -> Fraction:
    """Return the t for which P(|T| < t) = `level`, by bisection on its logarithm."""
    if df >= NORMAL_DF:
        return Fraction(-NormalDist().inv_cdf((1 - level) / 2))
    low, high = 1e-20, 1e20
    while low < (t := (low * high) ** 0.5) < high:
        low, high = (t, high) if compute_p_value(t * t, 1, df) > 1 - level else (low, t)
    return Fraction(t)

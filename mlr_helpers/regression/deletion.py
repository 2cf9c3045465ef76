"""The quantities behind leave-one-out statistics, where the textbook formulas lose their digits.

Both 1 − h and RSS − e²/(1 − h) subtract nearly equal numbers at an extreme observation.
H = QQᵀ is the hat matrix, and h its diagonal.
"""

from dataclasses import replace
from math import sqrt

import numpy as np

from .inference import iter_q_blocks
from .solution import Solution
from .solvers import solve_least_squares

MIN_DIFFERENCE = 1e-4  # a smaller relative difference is computed without subtraction


def refine_extreme_rows(solution: Solution, e: np.ndarray, h: np.ndarray) -> tuple:
    """Return the weighted residuals `e` and 1 − `h`, which is NaN where h = 1.

    H² = H and He = 0, so 1 − hᵢ = ΣHᵢⱼ²/hᵢ and eᵢ = −ΣHᵢⱼeⱼ/hᵢ, summed over the other rows j.
    """
    e, one_minus_h, design = e.copy(), 1 - h, solution.design
    if not len(indices := np.flatnonzero(one_minus_h < MIN_DIFFERENCE)):
        return e, one_minus_h
    blocks = iter_q_blocks(solution, design)
    extreme_q = np.concatenate([Q[one_minus_h[rows] < MIN_DIFFERENCE] for rows, Q in blocks])
    squares, products = np.zeros((2, len(indices)))
    for rows, Q in iter_q_blocks(solution, design):
        H = extreme_q @ Q.T * (indices[:, None] != np.arange(rows.start, rows.stop))
        squares += np.vecdot(H, H)
        products += H @ e[rows]
    is_unit = np.sqrt(squares) < max(1e-9, 10 * solution.relative_error)  # within rounding error
    e[indices] = -products / h[indices]
    one_minus_h[indices] = np.where(is_unit, np.nan, squares / h[indices])
    return e, one_minus_h


def compute_studentized_residuals(solution: Solution, r: np.ndarray) -> np.ndarray:
    """r·s/s₍ᵢ₎, for the standardized residuals `r`, where s₍ᵢ₎ is estimated without row i."""
    design, df = solution.design, solution.residual_df
    if df < 2:
        return r * np.nan
    rss_ratios = 1 - r**2 / df  # RSS₍ᵢ₎ / RSS
    for index in np.flatnonzero(rss_ratios < MIN_DIFFERENCE).tolist():
        kept = np.arange(len(r)) != index
        values = {label: column[kept] for label, column in design.values.items()}
        weights = None if design.weights is None else design.weights[kept]
        reduced = replace(design, values=values, index=design.index[kept], weights=weights)
        rss_ratios[index] = (
            solve_least_squares(reduced).residual_norm / solution.residual_norm
        ) ** 2
    with np.errstate(divide="ignore"):  # infinite if the other rows fit exactly
        return r * sqrt((df - 1) / df) / np.sqrt(rss_ratios)

"""Reference arithmetic for the answer keys.

Nothing here calls `mlr.fit`. Worked solutions may, so each checks the other, and a change to the
solver can never change the numbers in a notebook that a student already holds.
"""

from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from typing import Any

import numpy as np
lazy from scipy.special import stdtrit

from ..variants import require

# Critical values at the 5% level: chi-squared by df, and Durbin–Watson (d_L, d_U) by n, for k = 2.
CHI_SQUARED_CRITICAL_VALUES = {1: 3.84, 2: 5.99, 3: 7.81, 4: 9.49, 5: 11.07, 6: 12.59}


def add_intercept_column(*columns: Any) -> np.ndarray:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def solve_least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(X, y)[0]


def compute_rms(errors: Any) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


@cache
def get_critical_t(df: int, level: float = 0.95) -> float:
    return float(stdtrit(df, (1 + level) / 2))


class ReferenceFit:
    """Least-squares fit of `y` on `columns`, with an intercept. Rejects a rank-deficient sample."""

    def __init__(self, y: np.ndarray, *columns: Any) -> None:
        self.X = add_intercept_column(*columns)
        self.n, self.p = self.X.shape
        self.Q, self.R = np.linalg.qr(self.X)
        require(np.abs(np.diag(self.R)).min() > 1e-7)
        self.theta = np.linalg.solve(self.R, self.Q.T @ y)
        self.residuals = y - self.X @ self.theta
        self.sse = float(self.residuals @ self.residuals)

    def predict(self, *columns: Any) -> np.ndarray:
        return add_intercept_column(*columns) @ self.theta

    @property
    def s(self) -> float:
        return (self.sse / (self.n - self.p)) ** 0.5

    @cached_property
    def inverse_gram(self) -> np.ndarray:
        """(XᵀX)⁻¹"""
        R_inverse = np.linalg.inv(self.R)
        return R_inverse @ R_inverse.T

    @cached_property
    def standard_errors(self) -> np.ndarray:
        return self.s * np.sqrt(np.diag(self.inverse_gram))

    @cached_property
    def leverage(self) -> np.ndarray:
        return (self.Q**2).sum(axis=1)

    def compute_margin_of_error(self, term_index: int) -> float:
        """Return the half-width of the 95% confidence interval of `theta[term_index]`."""
        return get_critical_t(self.n - self.p) * self.standard_errors[term_index]


def compute_centered_sum(a: np.ndarray, b: np.ndarray) -> Fraction:
    """Return Σab = ΣAB − ΣA·ΣB/n exactly, for integer arrays `a` and `b`."""
    return int(a @ b) - Fraction(int(a.sum()) * int(b.sum()), len(a))


def solve_two_slopes(s11: Any, s22: Any, s12: Any, s1y: Any, s2y: Any) -> list[Fraction]:
    """Return b1 and b2 by the formulas of lesson 1."""
    D = Fraction(s11 * s22 - s12**2)
    require(D != 0)
    return [(s22 * s1y - s12 * s2y) / D, (s11 * s2y - s12 * s1y) / D]


def compute_corrected_sums(X1: Any, X2: Any, y: Any) -> list[Fraction]:
    pairs = [(X1, X1), (X2, X2), (X1, X2), (X1, y), (X2, y)]
    return [compute_centered_sum(a, b) for a, b in pairs]


def compute_hat_diagonal(table: np.ndarray, intercept: bool = True) -> np.ndarray:
    Q, _ = np.linalg.qr(add_intercept_column(*table.T) if intercept else table)
    return (Q**2).sum(axis=1)


def compute_f(extra_ss: float, q: int, rss: float, residual_df: int) -> float:
    return (extra_ss / q) / (rss / residual_df)


def compute_subset_rss(
    table: np.ndarray, y: np.ndarray, subsets: list[tuple[int, ...]]
) -> list[float]:
    """Return the RSS of `y` on an intercept and the columns of `table` in each of `subsets`."""
    X, y = table - table.sum(axis=0) / len(y), y - y.sum() / len(y)
    masks, pair_masks, identity = build_subset_masks(tuple(subsets), table.shape[1])
    # One stacked solve. An excluded column has a row of the identity matrix, so its slope is zero.
    grams = np.where(pair_masks, X.T @ X, identity)
    slopes = np.linalg.solve(grams, (masks * (X.T @ y))[:, :, None])[:, :, 0]
    return ((y - slopes @ X.T) ** 2).sum(axis=1).tolist()


@cache
def build_subset_masks(subsets: tuple[tuple[int, ...], ...], size: int) -> tuple[np.ndarray, ...]:
    """Return which columns, and which pairs of them, each subset has, and the identity matrix."""
    masks = np.array([[index in subset for index in range(size)] for subset in subsets])
    return masks, masks[:, :, None] & masks[:, None, :], np.eye(size)


def list_subsets(candidate_count: int, sizes: range) -> list[tuple[int, ...]]:
    return [subset for size in sizes for subset in combinations(range(candidate_count), size)]


def tabulate_critical_t(dfs: list[int]) -> tuple[list[float], list[float]]:
    """Return the one-sided and the two-sided critical values at 5%, as a table prints them."""
    one_sided = [round(get_critical_t(df, 0.90), 3) for df in dfs]
    two_sided = [round(get_critical_t(df, 0.95), 3) for df in dfs]
    return one_sided, two_sided

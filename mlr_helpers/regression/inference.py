"""The statistics of a fit, each a function of its solution. None builds an n × n matrix.

Notation: n rows, p coefficients, residuals e, residual standard error s, and leverage h.
With weights w, X and e in a formula stand for √w·X and √w·e, so RSS is Σwe².
"""

from collections.abc import Iterator
from decimal import localcontext
from math import hypot, log, nan, pi, sqrt
from typing import Any

import numpy as np
lazy from scipy.special import fdtrc, stdtr, stdtrit

from mlr_helpers.errors import check_level

from .design import Design
from .rational import DECIMAL_CONTEXT, convert_term_columns, to_decimal
from .solution import Solution, compute_row_norms


def compute_residual_sd(solution: Solution) -> float:
    """s = √(RSS / (n − p)), or NaN if n = p."""
    return solution.residual_norm / sqrt(solution.residual_df) if solution.residual_df else nan


def compute_standard_errors(solution: Solution) -> np.ndarray:
    """s times the square root of each diagonal entry of (XᵀX)⁻¹."""
    return compute_residual_sd(solution) * compute_row_norms(solution.covariance_factor)


def compute_covariance(solution: Solution) -> np.ndarray:
    """s²(XᵀX)⁻¹."""
    factor = compute_residual_sd(solution) * solution.covariance_factor
    return factor @ factor.T


def compute_p_values(t_values: np.ndarray, df: int) -> np.ndarray:
    """P(|T| > |t|), where T has a t distribution with `df` degrees of freedom."""
    return 2 * stdtr(df, -abs(t_values))


def compute_critical_t(level: float, df: int) -> float:
    """The t for which P(|T| < t) = `level`."""
    check_level(level)
    return float(-stdtrit(df, float(1 - level) / 2))


def compute_explained_norm(solution: Solution) -> float:
    """√ESS, the root of the explained sum of squares: about ȳ, or about 0 with no intercept."""
    return hypot(*solution.r_factor[solution.design.intercept : -1, -1].tolist())


def compute_r_squared(solution: Solution) -> float:
    """R² = ESS / (ESS + RSS), or NaN if y is constant."""
    explained_norm = compute_explained_norm(solution)
    total_norm = hypot(explained_norm, solution.residual_norm)
    return (explained_norm / total_norm) ** 2 if total_norm else nan


def compute_adjusted_r_squared(solution: Solution) -> float:
    """1 − (1 − R²)(n − 1) / (n − p), with n for n − 1 if there is no intercept."""
    total_df, df = len(solution.design.index) - solution.design.intercept, solution.residual_df
    return 1 - (1 - compute_r_squared(solution)) * total_df / df if df else nan


def compute_f_statistic(solution: Solution) -> float:
    """F = (ESS / k) / s², for k slopes."""
    return compute_f_test(solution, compute_explained_norm(solution), len(solution.design.terms))[0]


def compute_f_p_value(solution: Solution) -> float:
    """The upper tail probability of F, on k and n − p degrees of freedom."""
    return compute_f_test(solution, compute_explained_norm(solution), len(solution.design.terms))[1]


def compute_f_test(solution: Solution, norm: float, df: int) -> tuple[float, float]:
    """F = (`norm`² / `df`) / s² for a sum of squares `norm`², and its upper tail probability."""
    with np.errstate(all="ignore"):  # a perfect fit has an infinite F
        f_statistic = np.divide(norm, compute_residual_sd(solution)) ** 2 / df if df else nan
    return float(f_statistic), float(fdtrc(df, solution.residual_df, f_statistic))


def compute_log_likelihood(design: Design, residual_norm: Any) -> Any:
    """−(n/2)·(log(2π·RSS/n) + 1) + Σ log √w, for one √RSS or an array of them."""
    n = len(design.index)
    log_root_weights = 0 if design.weights is None else np.log(design.root_weights).sum()
    with np.errstate(divide="ignore"):  # infinite for a perfect fit
        return log_root_weights - n * np.log(residual_norm) - n / 2 * (log(2 * pi / n) + 1)


def compute_aic(design: Design, residual_norm: Any, p: Any) -> Any:
    """−2 log L + 2p."""
    return 2 * p - 2 * compute_log_likelihood(design, residual_norm)


def compute_bic(design: Design, residual_norm: Any, p: Any) -> Any:
    """−2 log L + p log n."""
    return log(len(design.index)) * p - 2 * compute_log_likelihood(design, residual_norm)


def compute_vif(solution: Solution) -> np.ndarray:
    """1 / (1 − R²) for each slope: its diagonal entry of (XᵀX)⁻¹ times its sum of squares."""
    first = int(solution.design.intercept)
    unit_errors = compute_row_norms(solution.covariance_factor[first:, first:])
    return (unit_errors * compute_row_norms(solution.r_factor[first:-1, first:-1].T)) ** 2


def compute_predictions(solution: Solution, design: Design) -> np.ndarray:
    """ŷ = Xb, for the rows of `design`."""
    blocks = multiply_blocks(design, solution.shifts, solution.shifted_coefficients)
    return np.concatenate(list(blocks)) + float(solution.shifts[-1])


def compute_residuals(solution: Solution) -> np.ndarray:
    """y − Xb = −[X y] @ [b, −1], unweighted."""
    if solution.residual_norm == 0:
        return np.zeros(len(solution.design.index))
    combination = np.append(solution.shifted_coefficients, -1)
    return -np.concatenate(list(multiply_blocks(solution.design, solution.shifts, combination)))


def compute_leverage(solution: Solution, design: Design) -> np.ndarray:
    """h = xᵀ(XᵀX)⁻¹x for each row x of `design`: the squared norm of that row of Q."""
    return np.concatenate([np.vecdot(Q, Q) for _, Q in iter_q_blocks(solution, design)])


def compute_dfbetas(solution: Solution, t: np.ndarray, one_minus_h: np.ndarray) -> np.ndarray:
    """(XᵀX)⁻¹x·t / √(1 − h), over the root of the diagonal of (XᵀX)⁻¹, for studentized t."""
    F = solution.covariance_factor / compute_row_norms(solution.covariance_factor)[:, None]
    dfbetas, multipliers = np.empty((len(t), len(F))), t / np.sqrt(one_minus_h)
    for rows, Q in iter_q_blocks(solution, solution.design):
        dfbetas[rows] = Q @ F.T * multipliers[rows, None]
    return dfbetas


def compute_robust_errors(solution: Solution, e: np.ndarray, one_minus_h: np.ndarray) -> np.ndarray:
    """HC3: the root of the diagonal of (XᵀX)⁻¹ Xᵀ diag(e / (1 − h))² X (XᵀX)⁻¹."""
    scale = solution.residual_norm or 1  # scaling e and F to norm 1 prevents overflow
    deleted_residuals = e / scale / one_minus_h
    norms = compute_row_norms(solution.covariance_factor)
    F, squares = solution.covariance_factor / norms[:, None], np.zeros(len(norms))
    for rows, Q in iter_q_blocks(solution, solution.design):
        squares += deleted_residuals[rows] ** 2 @ (Q @ F.T) ** 2
    return scale * norms * np.sqrt(squares)


def project_onto_columns(solution: Solution, v: np.ndarray) -> tuple[np.ndarray, float]:
    """Return Qᵀv, where X = QR, and ‖v − QQᵀv‖ / ‖v‖, which is 0 if the columns of X span v."""
    design = solution.design
    coordinates = np.sum([v[rows] @ Q for rows, Q in iter_q_blocks(solution, design)], axis=0)
    projection = np.concatenate([Q @ coordinates for _, Q in iter_q_blocks(solution, design)])
    return coordinates, float(np.linalg.norm(v - projection) / np.linalg.norm(v))


def compute_centered_statistics(solution: Solution) -> tuple[float, float] | None:
    """Return R² and F about ȳ for a model with no intercept, or None unless X spans a constant."""
    u, distance = project_onto_columns(solution, solution.design.root_weights)
    if distance > 1e-9:
        return None
    z = solution.r_factor[:-1, -1]
    explained_norm = np.hypot.reduce(z - u * (u @ z) / (u @ u)) * (len(z) > 1)
    with np.errstate(all="ignore"):
        r_squared = (explained_norm / np.hypot(explained_norm, solution.residual_norm)) ** 2
    return r_squared, compute_f_test(solution, explained_norm, len(z) - 1)[0]


def iter_q_blocks(solution: Solution, design: Design) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield Q = XR⁻¹ for the rows of `design`, as pairs of a slice of rows and its block."""
    rows = slice(0, 0)
    for block in multiply_blocks(design, solution.shifts, solution.r_inverse):
        rows = slice(rows.stop, rows.stop + len(block))
        if design.weights is not None:
            block *= design.root_weights[rows, None]
        yield rows, block


def multiply_blocks(design: Design, shifts: list, operand: np.ndarray) -> Iterator[np.ndarray]:
    """Yield unweighted, shifted X @ `operand` in blocks. With p + 1 rows, it takes [X y]."""
    terms = design.xy_terms[: len(operand)]
    if operand.dtype == object:  # Decimals from the exact route, where floats would cancel
        with localcontext(DECIMAL_CONTEXT):
            product = convert_term_columns(design, terms, to_decimal).T @ operand
        yield product.astype(float)
    else:
        yield from (block.T @ operand for block in design.iter_blocks(terms, shifts))

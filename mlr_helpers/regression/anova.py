"""Sums of squares and F tests, from the triangular factor R of [X y] and without a refit.

R's last column splits y into orthogonal parts, one for each term in order, and then the residuals.
The square of each entry is the fall in the RSS when its term joins the earlier ones.
Functions pass the norm, the root of a sum of squares, which does not overflow.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import localcontext
from math import hypot, isfinite, nan
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, make_unknown_name_error

from . import inference
from .design import Design, Term, format_predictor_name, get_labels, resolve_term_name
from .rational import DECIMAL_CONTEXT, to_decimal
from .solution import Solution
from .summary import StatisticsTable, Summary, format_restriction, format_statistics_table

KINDS = ["overall", "sequential", "partial"]


def compute_anova(solution: Solution, kind: str, merge_powers: bool = False) -> StatisticsTable:
    """Return the ANOVA table of `kind`. With `merge_powers`, "partial" tests x and x² together."""
    if kind not in KINDS:
        raise make_unknown_name_error("kind of ANOVA table", kind, KINDS)
    design, explained_norm = solution.design, inference.compute_explained_norm(solution)
    if kind == "overall":
        sources = [("Regression", explained_norm, len(design.terms))]
    else:
        is_sequential = kind == "sequential"
        parts = (
            split_sequential(solution) if is_sequential else split_partial(solution, merge_powers)
        )
        labels = {"Residual": "Residual (predictor)"}  # keeps the index unique
        sources = [(labels.get(name, name), hypot(*part), len(part)) for name, part in parts]

    rows = []
    for name, norm, df in sources:
        f_statistic, p_value = inference.compute_f_test(solution, norm, df)
        rows.append((name, df, norm * norm, norm * norm / (df or nan), f_statistic, p_value))
    df, rss = solution.residual_df, solution.residual_norm * solution.residual_norm
    rows.append(("Residual", df, rss, rss / (df or nan), nan, nan))
    if kind == "overall":
        tss = explained_norm * explained_norm + rss
        rows.append(("Total", len(design.terms) + df, tss, nan, nan, nan))
    names, values = [row[0] for row in rows], [row[1:] for row in rows]
    return StatisticsTable(values, names, ["df", "sum_sq", "mean_sq", "F", "p"])


def split_sequential(solution: Solution) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each predictor's name and parts of y. As in R, an interaction follows its parts."""
    columns = solution.design.predictor_columns
    predictors = sorted(columns, key=lambda predictor: len(set(get_labels(predictor))))
    if predictors == list(columns):
        parts = solution.r_factor[solution.design.intercept : -1, -1]
    else:  # adding them in order is dropping them in reverse
        parts = compute_dropping_parts(solution, predictors[::-1])[::-1]
    for predictor in predictors:
        part, parts = np.split(parts, [count_columns(solution.design, [predictor])])
        yield format_predictor_name(predictor), part


def split_partial(solution: Solution, merge_powers: bool) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each predictor's name, and its parts once the interactions that contain it are dropped.

    As in R, x² is a variable apart from x, unless `merge_powers` is true.
    """
    groups: dict[frozenset, list[Hashable]] = {}
    for predictor in solution.design.predictor_columns:
        powers = Counter(get_labels(predictor))
        groups.setdefault(frozenset(powers if merge_powers else powers.items()), []).append(
            predictor
        )
    for variables, predictors in groups.items():
        interactions = [*groups[other] for other in groups if variables < other]
        parts = compute_dropping_parts(solution, [*interactions, *predictors])
        name = " + ".join(map(format_predictor_name, predictors))
        yield name, parts[-count_columns(solution.design, predictors) :]


def count_columns(design: Design, predictors: list[Hashable]) -> int:
    return sum(len(design.names[design.predictor_columns[item]]) for item in predictors)


def compute_dropping_parts(solution: Solution, predictors: list[Hashable]) -> np.ndarray:
    """Return the root of the rise in the RSS as each column of `predictors` is dropped in turn."""
    columns, p = solution.design.predictor_columns, len(solution.coefficients)
    indices = np.concatenate([np.arange(p)[columns[item]] for item in predictors])
    L = (indices[:, None] == np.arange(p)).astype(float)
    return compute_restriction_parts(solution, L, np.zeros(len(L)))


def compute_restriction_parts(solution: Solution, L: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return, for each restriction Lb = `values` in turn, the root of the rise in the RSS.

    The differences d = Lb − values have covariance σ²AAᵀ, where A = LF and FFᵀ = (XᵀX)⁻¹.
    Gram–Schmidt on the rows of A, applied also to d, makes them uncorrelated with variance σ².
    """
    F, b = solution.covariance_factor, solution.coefficients
    with localcontext(DECIMAL_CONTEXT):
        if solution.r_inverse.dtype == object:  # Decimals from the exact route
            F, b = solution.r_inverse, solution.shifted_coefficients
            L, values = (np.frompyfunc(to_decimal, 1, 1)(array) for array in (L, values))
        rows = np.column_stack([L @ F, L @ b - values])  # [A d]
        for k, row in enumerate(rows):
            row /= abs(row[:-1]).max()  # so that the squares do not overflow
            row /= np.sqrt(row[:-1] @ row[:-1])
            rows[k + 1 :] -= np.outer(rows[k + 1 :, :-1] @ row[:-1], row)
    return rows[:, -1].astype(float)


@dataclass(frozen=True, repr=False)
class FTest:
    """The F test of a reduced model against the full model. It displays as a table of the two.

    Attributes
    ----------
    hypothesis : str
        The null hypothesis, which turns the full model into the reduced one.
    f_statistic, p_value : float
        F = (extra_sum_of_squares / df) / (residual_sum_of_squares / residual_df), and its p-value.
    extra_sum_of_squares, df
        The reduced model's RSS minus the full model's, and the number of restrictions.
    residual_sum_of_squares, residual_df
        Those of the full model.

    Examples
    --------
    >>> from mlr_helpers import fit, load
    >>> fit(load("eight_points"), "y", ["X1", "X2"]).run_f_test([{"X2": 1}])
    F test of the null hypothesis: X2 = 0
    <BLANKLINE>
                   residual_df      rss  df  sum_sq     F       p
    Reduced model            6  320.612
    Full model               5  203.442   1  117.17  2.88  0.1505
    """

    hypothesis: str
    f_statistic: float
    p_value: float
    extra_sum_of_squares: float
    df: int
    residual_sum_of_squares: float
    residual_df: int

    def __repr__(self) -> str:
        return self._summarize().render_text()

    def _repr_html_(self) -> str:
        return self._summarize().render_html()

    def _summarize(self) -> Summary:
        df, rss, extra = self.residual_df, self.residual_sum_of_squares, self.extra_sum_of_squares
        rows = [
            [df + self.df, rss + extra, nan, nan, nan, nan],
            [df, rss, self.df, extra, self.f_statistic, self.p_value],
        ]
        columns = ["residual_df", "rss", "df", "sum_sq", "F", "p"]
        table = format_statistics_table(
            pd.DataFrame(rows, ["Reduced model", "Full model"], columns)
        )
        return Summary(table, f"F test of the null hypothesis: {self.hypothesis}")


def make_f_test(full: Solution, hypothesis: str, extra_norm: float, df: int) -> FTest:
    """Return the test of the extra sum of squares `extra_norm`², on `df` degrees of freedom."""
    f_statistic, p_value = inference.compute_f_test(full, extra_norm, df)
    extra, rss = extra_norm * extra_norm, full.residual_norm * full.residual_norm
    return FTest(hypothesis, f_statistic, p_value, extra, df, rss, full.residual_df)


def run_f_test(solution: Solution, restrictions: Any, values: Any) -> FTest:
    """Test Lβ = `values`, where each dict in `restrictions` is a row of L."""
    restrictions = ensure_sequence(restrictions)
    values = [0] * len(restrictions) if values is None else ensure_sequence(values)
    if not restrictions or not all(isinstance(item, Mapping) for item in restrictions):
        raise InvalidArgumentError(
            "restrictions must be a list of dicts from term name to multiplier, such as "
            "[{'a': 1, 'b': -1}] for a = b."
        )
    if len(values) != len(restrictions):
        raise InvalidArgumentError(
            f"values must hold one number for each restriction: {len(restrictions)}, "
            f"not {len(values)}."
        )
    L = build_restriction_matrix(solution.design.x_terms, restrictions)
    values = np.array(list(map(to_finite_float, values)))
    hypothesis = " and ".join(
        format_restriction(solution.design.names, row, value)
        for row, value in zip(L, values, strict=True)
    )
    extra_norm = hypot(*compute_restriction_parts(solution, L, values))
    return make_f_test(solution, hypothesis, extra_norm, len(L))


def build_restriction_matrix(terms: list[Term], restrictions: list[Mapping]) -> np.ndarray:
    """Return L, with a row for each restriction and a column for each of `terms`."""
    L, names = np.zeros((len(restrictions), len(terms))), [term.name for term in terms]
    for row, restriction in zip(L, restrictions, strict=True):
        for key, multiplier in restriction.items():
            row[names.index(resolve_term_name(key, terms))] += to_finite_float(multiplier)
        if not row.any():
            raise InvalidArgumentError(f"The restriction {restriction} has no nonzero multiplier.")
    scaled = L / abs(L).max(axis=1, keepdims=True)
    if np.linalg.matrix_rank(scaled, rtol=1e-12) < len(L):
        raise InvalidArgumentError(
            "The restrictions are linearly dependent: one repeats or contradicts the others. "
            "Leave it out. For example, a = b = c takes two restrictions, not three."
        )
    return L


def ensure_sequence(items: Any) -> list:
    """Return `items` as a list. A dict or a scalar is one item."""
    is_sequence = isinstance(items, Iterable) and not isinstance(items, Mapping | str)
    return list(items) if is_sequence else [items]


def to_finite_float(number: Any) -> float:
    if not (isinstance(number, Real) and isfinite(number)):
        raise InvalidArgumentError(
            f"Multipliers and values must be finite numbers, not {number!r}."
        )
    return float(number)

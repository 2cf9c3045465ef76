"""The public functions, which convert between pandas and the rest of this package."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, InvalidValueError
from mlr_helpers.regression.design import Design, Term, build_design
from mlr_helpers.regression.model import Model
from mlr_helpers.regression.solvers import solve_least_squares
from mlr_helpers.regression.validation import TableLike, to_intercept_flag, to_table

from .decimals import remove_float_noise
from .hand import PRODUCT_PAIRS, derive_by_hand
from .matrices import Vector
from .normal import derive_normal_equation
from .problem import MAX_ROWS, MAX_TERMS, ExactProblem, build_problem, check_limit
from .steps import Derivation, Steps
from .sums import derive_from_sums
from .weighted import derive_weighted_fit

type Row = Mapping[Any, object] | pd.Series | pd.DataFrame


def by_hand(
    data: TableLike,
    target: Hashable,
    predictors: Iterable[Hashable],
    at: Row | None = None,
    *,
    inference: bool = False,
    level: float = 0.95,
) -> Derivation:
    """Derive a regression on one or two predictors step by step, in exact arithmetic.

    Parameters
    ----------
    data : pandas.DataFrame or dict of columns
        At most 5,000 rows. Rows with a missing value in a used column are dropped.
    target : hashable
        The response.
    predictors : iterable of hashable
        As for `fit`. They must expand to one or two terms.
    at : mapping, pandas.Series or one-row pandas.DataFrame, optional
        A value for each predictor. Adds a ninth step, the prediction.
    inference : bool, default False
        Whether to continue with the residuals, sums of squares, R², standard errors, t statistics,
        the ANOVA table and the intervals.
    level : float, default 0.95
        The confidence level of the intervals.

    Returns
    -------
    Derivation
        Typeset in a notebook. It has `coefficients`, `prediction`, `step` and `check_values`.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> points = mlr.load("eight_points")
    >>> derivation = mlr.by_hand(points, "y", ["X1", "X2"], at={"X1": 70, "X2": 20})
    >>> derivation.coefficients["X1"], derivation.prediction
    (Fraction(283877, 90180), Fraction(813253, 4509))
    >>> table = {"y": [1, 3, 2, 6], "X1": [1, 2, 3, 4]}
    >>> mlr.by_hand(table, "y", ["X1"], inference=True).step(11)
    Step 11. R² and adjusted R²
    <BLANKLINE>
        R² = 1 - RSS/TSS = 1 - 4.2/14 = 1 - 0.3 = 0.7
    <BLANKLINE>
    With n = 4 observations and p = 2 coefficients:
    <BLANKLINE>
        adjusted R² = 1 - (RSS/(n - p))/(TSS/(n - 1)) = 1 - (4.2/2)/(14/3) = 1 - 0.45 = 0.55
    """
    problem = convert_design(build_design(data, target, predictors), at, level)
    return label_coefficients(derive_by_hand(problem, inference))


def normal_equation(
    data: TableLike,
    target: Hashable,
    predictors: Iterable[Hashable],
    at: Row | None = None,
    intercept: bool = True,
    *,
    inference: bool = False,
    level: float = 0.95,
) -> Derivation:
    """Derive θ = (XᵀX)⁻¹Xᵀy step by step, in exact arithmetic.

    Parameters
    ----------
    data : pandas.DataFrame or dict of columns
        At most 5,000 rows. Rows with a missing value in a used column are dropped.
    target : hashable
        The response.
    predictors : iterable of hashable
        As for `fit`. The model may have up to 16 coefficients.
    at : mapping, pandas.Series or one-row pandas.DataFrame, optional
        A value for each predictor. Adds an eighth step, the prediction.
    intercept : bool, default True
        Whether X has a column of ones.
    inference, level
        As for `by_hand`.

    Returns
    -------
    Derivation
        Typeset in a notebook. It has `coefficients`, `prediction`, `step` and `check_values`.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> derivation = mlr.normal_equation(mlr.load("eight_points"), "y", ["X1", "X2"])
    >>> derivation.coefficients["Intercept"]
    Fraction(-61931, 9018)
    """
    problem = convert_design(build_design(data, target, predictors, intercept), at, level)
    return label_coefficients(derive_normal_equation(problem, inference))


def solve_from_sums(
    xtx: Any,
    xty: Any,
    yty: Any = None,
    at: Any = None,
    intercept: bool = True,
    *,
    n: int | None = None,
    level: float = 0.95,
) -> Derivation:
    """Derive θ = (XᵀX)⁻¹Xᵀy step by step from given sums, in exact arithmetic.

    Parameters
    ----------
    xtx : array_like of shape (p, p)
        XᵀX, with the intercept first. Entries are numbers, or strings such as "2.50" or "7/3".
    xty : array_like of shape (p,)
        Xᵀy.
    yty : number, optional
        yᵀy, the sum of the squared responses. Adds the steps of `inference=True` in `by_hand`,
        from the sums of squares on.
    at : mapping or sequence, optional
        The values of X1, X2, ... for a prediction.
    intercept : bool, default True
        Whether X has a column of ones. If so, the first entry of `xtx` is n.
    n : int, optional
        The number of observations. It is required with `yty` if there is no intercept.
    level : float, default 0.95
        The confidence level of the intervals.

    Returns
    -------
    Derivation
        Typeset in a notebook. It has `coefficients`, `prediction`, `step` and `check_values`.

    Raises
    ------
    DataError
        If no data could give these sums.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> derivation = mlr.solve_from_sums([[4, 10], [10, 30]], [12, 37], yty=50)
    >>> derivation.coefficients.to_dict()
    {'Intercept': Fraction(-1, 2), 'X1': Fraction(7, 5)}
    >>> print(derivation.check_values(rss=4.2, F=4.67).first_error)
    None
    """
    at, intercept = dict(at) if isinstance(at, pd.Series) else at, to_intercept_flag(intercept)
    return label_coefficients(derive_from_sums(xtx, xty, yty, at, intercept, n, level))


def derive_model(model: Model, inference: bool = False) -> Steps:
    """Return the steps of `model`, by hand where that applies. A weighted fit has no inference."""
    problem = replace(convert_design(model.design, None, 0.95), dropped_count=0)
    if model.weights is not None:
        return derive_weighted_fit(problem, [Fraction(str(w)) for w in model.weights.tolist()])
    is_by_hand = problem.intercept and len(problem.symbols) in PRODUCT_PAIRS
    return (derive_by_hand if is_by_hand else derive_normal_equation)(problem, inference)


def label_coefficients(derivation: Derivation) -> Derivation:
    names = pd.Index(derivation.problem.names, dtype=object)
    return replace(derivation, coefficients=pd.Series(derivation.problem.theta, names))


def convert_design(design: Design, at: Row | None, level: float) -> ExactProblem:
    """Return `design` in Fractions, if it is within the limits and `fit` would accept it."""
    check_limit(MAX_ROWS, n := len(design.index), "rows")
    check_limit(MAX_TERMS, len(design.names), "coefficients")
    terms = {term.name: tuple(map(get_column_key, term.factors)) for term in design.terms}
    new_values = None
    if at is not None:
        columns = convert_columns(transform_new_row(design, at), design.terms)
        new_values = {key: value for key, (value,) in columns.items()}
    dropped_count = 0 if design.complete_mask is None else len(design.complete_mask) - n
    return build_problem(
        convert_columns(design := restore_decimals(design), design.xy_terms),
        design.target,
        terms,
        new_values,
        design.intercept,
        level,
        dropped_count,
        check_rank=lambda: solve_least_squares(design),  # it also detects near collinearity
    )


def get_column_key(factor: tuple[Hashable, Hashable]) -> Hashable:
    """Return the label of a numeric column, or (label, level) for a dummy."""
    return factor[0] if factor[1] is None else factor


def convert_columns(design: Design, terms: list[Term]) -> dict[Hashable, Vector]:
    """Return each factor of `terms`. A float's shortest form is the decimal as entered."""
    return {
        get_column_key(factor): [
            Fraction(str(value)) for value in design.evaluate_term(Term("", (factor,))).tolist()
        ]
        for factor in dict.fromkeys(factor for term in terms for factor in term.factors)
    }


def restore_decimals(design: Design) -> Design:
    """Return `design` without the binary rounding error of its computed columns."""
    values = {
        label: np.array(remove_float_noise(column.tolist())) if column.dtype == float else column
        for label, column in design.values.items()
    }
    return replace(design, values=values)


def transform_new_row(design: Design, at: Row) -> Design:
    """Return the terms of `design` for the observation `at`."""
    labels = [label for label in design.source if label != design.target]
    if isinstance(at, Mapping | pd.Series):
        at = to_table(dict(at))
    if not isinstance(at, pd.DataFrame) or len(at) != 1 or not set(labels) <= set(at.columns):
        example = {label: design.source[label].iloc[:1].tolist()[0] for label in labels}
        raise InvalidArgumentError(f"Give one value for each predictor, such as at={example}.")
    row = design.transform_rows(at)
    if row.complete_mask is not None:
        raise InvalidValueError("`at` has a missing value. Give a value for each predictor.")
    return restore_decimals(row)

"""`fit`, and the `Model` that it returns, which labels the statistics of inference.py."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
lazy from statsmodels.regression.linear_model import RegressionResultsWrapper

from mlr_helpers.errors import InvalidArgumentError

from . import anova, deletion, inference, summary
from .design import Design, build_design
from .solution import Solution
from .solvers import solve_least_squares
from .validation import TableLike, estimate_rounding_error, to_table, to_weights
lazy from .export import convert_to_statsmodels


def fit(
    data: TableLike,
    target: Hashable,
    predictors: Iterable[Hashable],
    intercept: bool = True,
    weights: Any = None,
) -> Model:
    """Fit `target` on `predictors` by ordinary or weighted least squares.

    Parameters
    ----------
    data : DataFrame or dict of columns
        One row per observation. Rows with a missing value in a used column are left out.
    target : label
        The response: the numeric column to predict.
    predictors : list of labels or tuples
        A tuple is a product of columns: ``("a", "b")``, or ``("x", "x")`` for x².
        A text or categorical column becomes a dummy column for each level but the reference.
    intercept : bool, default True
        Whether X has a column of ones.
    weights : label or array-like, optional
        A column's name, or a value for each row, proportional to 1/variance. A Series is matched
        by label. A row whose weight is zero or missing is left out, and does not count in n.

    Returns
    -------
    Model
        It displays as a regression table.

    Raises
    ------
    DataError
        If a column is unknown, invalid or linearly dependent, a weight is negative or infinite,
        or there are too few rows.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> mlr.fit(mlr.load("eight_points"), "y", ["X1", "X2"]).equation()
    'predicted y = -6.86749 + 3.14789 * X1 - 1.65614 * X2'
    >>> mlr.fit(mlr.load("penguins"), "body_mass_g", ["species"]).coefficients.round()
    Intercept             3701.0
    species[Chinstrap]      32.0
    species[Gentoo]       1375.0
    dtype: float64
    """
    data = to_table(data)
    design = build_design(data, target, predictors, intercept, weights)
    return Model(solve_least_squares(design), data.index)


class Model:
    """A fitted regression, as `fit` returns it. Each statistic is computed on access.

    With weights w, `fitted` and `residuals` are still Xb and y − Xb. Every other statistic is
    that of the regression of √w·y on √w·X, with totals taken about the weighted mean.

    Attributes
    ----------
    target, predictors, intercept
        As given to `fit`.
    n_used : int
        n, the number of rows used.
    residual_df : int
        n − p, the residual degrees of freedom, for p coefficients.
    route : {"cholesky", "exact", "qr"}
        The solver that was used.
    design, solution
        The internal representation, which may change.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> model = mlr.fit(mlr.load("exact_plane"), "y", ["x1", "x2"])
    >>> model.target, model.predictors, model.intercept
    ('y', ['x1', 'x2'], True)
    >>> model.n_used, model.residual_df, model.route
    (5, 2, 'exact')
    """

    def __init__(self, solution: Solution, table_index: pd.Index) -> None:
        design = solution.design
        self.design, self.solution, self.route = design, solution, solution.route
        self.target, self.intercept = design.target, design.intercept
        self.predictors = list(design.predictor_columns)
        self.n_used, self.residual_df = len(design.index), solution.residual_df
        self._table_index = table_index

    # Coefficients

    @property
    def coefficients(self) -> pd.Series:
        """b, by term, with the intercept first.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).coefficients.round(2).to_dict()
        {'Intercept': -6.87, 'X1': 3.15, 'X2': -1.66}
        """
        return self._label_terms(self.solution.coefficients)

    @property
    def standard_errors(self) -> pd.Series:
        """The estimated standard deviation of each coefficient. NaN if n = p.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).standard_errors.round(2).to_dict()
        {'Intercept': 74.31, 'X1': 0.84, 'X2': 0.98}
        """
        return self._label_terms(inference.compute_standard_errors(self.solution))

    @property
    def covariance(self) -> pd.DataFrame:
        """s²(XᵀX)⁻¹, the estimated covariance matrix of the coefficients, by term.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).covariance.round(2)
                   Intercept     X1     X2
        Intercept    5522.28 -61.91 -67.44
        X1            -61.91   0.70   0.72
        X2            -67.44   0.72   0.95
        """
        return pd.DataFrame(inference.compute_covariance(self.solution), self._names, self._names)

    @property
    def robust_standard_errors(self) -> pd.Series:
        """HC3 standard errors, which do not assume a constant error variance.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).robust_standard_errors.round(2).to_dict()
        {'Intercept': 166.48, 'X1': 1.93, 'X2': 1.86}
        """
        return self._label_terms(inference.compute_robust_errors(self.solution, *self._deletion))

    @property
    def t_values(self) -> pd.Series:
        """Each coefficient divided by its standard error.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).t_values.round(2).to_dict()
        {'Intercept': -0.09, 'X1': 3.75, 'X2': -1.7}
        """
        return self.coefficients / self.standard_errors

    @property
    def p_values(self) -> pd.Series:
        """Two-sided p-values, for the null hypothesis that a term's true coefficient is zero.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).p_values.round(3).to_dict()
        {'Intercept': 0.93, 'X1': 0.013, 'X2': 0.15}
        """
        t_values = self.t_values.to_numpy()
        return self._label_terms(inference.compute_p_values(t_values, self.residual_df))

    @property
    def vif(self) -> pd.Series:
        """The variance inflation factor of each slope. Uncentered if there is no intercept.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).vif.round(2).to_dict()
        {'X1': 4.56, 'X2': 4.56}
        """
        return pd.Series(inference.compute_vif(self.solution), self._names[self.intercept :])

    def confidence_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Return a confidence interval for each coefficient.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).confidence_intervals(0.9).round(2)
                    lower   upper
        Intercept -156.61  142.87
        X1           1.46    4.84
        X2          -3.62    0.31
        """
        b, t = self.coefficients, inference.compute_critical_t(level, self.residual_df)
        margin = t * self.standard_errors
        return pd.DataFrame({"lower": b - margin, "upper": b + margin})

    # Goodness of fit

    @property
    def residual_sum_of_squares(self) -> float:
        """RSS = Σe², or Σwe² with weights, which the fit minimizes.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).residual_sum_of_squares, 2)
        203.44
        """
        return self.solution.residual_norm * self.solution.residual_norm

    @property
    def residual_sd(self) -> float:
        """The residual standard error, s = √(RSS / (n − p)). NaN if n = p.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).residual_sd, 2)
        6.38
        """
        return inference.compute_residual_sd(self.solution)

    @property
    def r_squared(self) -> float:
        """The explained fraction of the response's variation. Uncentered with no intercept.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).r_squared, 4)
        0.9626
        """
        return inference.compute_r_squared(self.solution)

    @property
    def adjusted_r_squared(self) -> float:
        """R², adjusted for the number of coefficients.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).adjusted_r_squared, 4)
        0.9477
        """
        return inference.compute_adjusted_r_squared(self.solution)

    @property
    def f_statistic(self) -> float:
        """F, for the null hypothesis that every coefficient but the intercept is zero.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).f_statistic, 2)
        64.37
        """
        return inference.compute_f_statistic(self.solution)

    @property
    def f_p_value(self) -> float:
        """The p-value of `f_statistic`.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).f_p_value, 5)
        0.00027
        """
        return inference.compute_f_p_value(self.solution)

    @property
    def log_likelihood(self) -> float:
        """log L, the maximized log-likelihood under normal errors.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).log_likelihood, 2)
        -24.3
        """
        return float(inference.compute_log_likelihood(self.design, self.solution.residual_norm))

    @property
    def aic(self) -> float:
        """Akaike's information criterion, −2 log L + 2p. As in statsmodels, p does not count σ.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).aic, 2)
        54.59
        """
        p = len(self._names)
        return float(inference.compute_aic(self.design, self.solution.residual_norm, p))

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, −2 log L + p log n.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).bic, 2)
        54.83
        """
        p = len(self._names)
        return float(inference.compute_bic(self.design, self.solution.residual_norm, p))

    @property
    def press(self) -> float:
        """Σ(e / (1 − h))², the sum of squared leave-one-out prediction errors. NaN if an h is 1.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> round(fit(load("eight_points"), "y", ["X1", "X2"]).press, 1)
        823.0
        """
        deleted_residuals = np.divide(*self._deletion)
        return float(deleted_residuals @ deleted_residuals)

    # F tests

    def compute_anova(self, kind: str = "overall") -> pd.DataFrame:
        """Return an analysis of variance table, with the columns df, sum_sq, mean_sq, F and p.

        Parameters
        ----------
        kind : {"overall", "sequential", "partial"}, default "overall"
            "overall" has the rows Regression, Residual and Total. The others have a row for each
            predictor, then Residual. "sequential" (type I) adjusts a predictor for the earlier
            ones, with main effects first and then interactions by degree, as in R. "partial"
            (type II) adjusts it for all others but the interactions that contain it.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).compute_anova()
                    df   sum_sq  mean_sq      F       p
        Regression   2  5238.56  2619.28  64.37  0.0003
        Residual     5  203.442  40.6883
        Total        7     5442
        """
        return anova.compute_anova(self.solution, kind)

    def run_f_test(
        self, restrictions: Iterable[Mapping[Any, float]], values: Iterable[float] | None = None
    ) -> anova.FTest:
        """Test the null hypothesis that linear restrictions on the coefficients all hold.

        Parameters
        ----------
        restrictions : list of dicts
            Each maps term names to multipliers: ``{"a": 1, "b": -1}`` is β_a − β_b.
        values : list of floats, optional
            The value of each restriction under the null hypothesis. The default is zeros.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> model = fit(load("eight_points"), "y", ["X1", "X2"])
        >>> result = model.run_f_test([{"X1": 1, "X2": 2}], values=[0])
        >>> round(result.f_statistic, 4), round(result.p_value, 2)
        (0.0036, 0.95)
        """
        return anova.run_f_test(self.solution, restrictions, values)

    # Diagnostics, each on the index of the rows used

    @property
    def fitted(self) -> pd.Series:
        """The fitted values, ŷ = Xb.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).fitted.round(1).tolist()
        [145.6, 146.9, 164.3, 180.4, 191.8, 196.6, 206.0, 220.5]
        """
        y = self.design.evaluate_term(self.design.xy_terms[-1])
        return self._label_rows(y - self._residuals)

    @property
    def residuals(self) -> pd.Series:
        """e = y − ŷ.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).residuals.round(1).tolist()
        [-5.6, 8.1, -5.3, -1.4, 0.2, 3.4, 6.0, -5.5]
        """
        return self._label_rows(self._residuals)

    @property
    def weighted_residuals(self) -> pd.Series:
        """√w·e, whose variance is constant if the weights are right. Without weights, e.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> model = fit({"y": [0, 5]}, "y", [], weights=[4, 1])
        >>> model.residuals.round(2).tolist(), model.weighted_residuals.round(2).tolist()
        ([-1.0, 4.0], [-2.0, 4.0])
        """
        return self._label_rows(self._residuals * self.design.root_weights)

    @property
    def leverage(self) -> pd.Series:
        """h, the diagonal of X(XᵀX)⁻¹Xᵀ: how unusual each row's predictors are.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).leverage.round(2).tolist()
        [0.7, 0.37, 0.53, 0.26, 0.22, 0.26, 0.25, 0.41]
        """
        return self._label_rows(self._leverage)

    @property
    def standardized_residuals(self) -> pd.Series:
        """e / (s·√(1 − h)), also called internally studentized. NaN where h = 1.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).standardized_residuals.round(1).tolist()
        [-1.6, 1.6, -1.2, -0.2, 0.0, 0.6, 1.1, -1.1]
        """
        e, one_minus_h = self._deletion
        return self._label_rows(e) / (self.residual_sd * np.sqrt(one_minus_h))

    @property
    def studentized_residuals(self) -> pd.Series:
        """e / (s·√(1 − h)), with s estimated from all the other rows.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).studentized_residuals.round(1).tolist()
        [-2.1, 2.0, -1.3, -0.2, 0.0, 0.6, 1.1, -1.2]
        """
        r = self.standardized_residuals.to_numpy()
        return self._label_rows(deletion.compute_studentized_residuals(self.solution, r))

    @property
    def cooks_distance(self) -> pd.Series:
        """Cook's distance: how far the fitted values move when the row is left out.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).cooks_distance.round(2).tolist()
        [2.05, 0.5, 0.57, 0.01, 0.0, 0.04, 0.13, 0.29]
        """
        p = len(self.solution.coefficients)
        return self.standardized_residuals**2 * (self._leverage / self._one_minus_h / p)

    @property
    def dffits(self) -> pd.Series:
        """The change in a row's fitted value, in standard errors, from including that row.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).dffits.round(1).tolist()
        [-3.2, 1.6, -1.4, -0.1, 0.0, 0.3, 0.6, -1.0]
        """
        return self.studentized_residuals * np.sqrt(self._leverage / self._one_minus_h)

    @property
    def dfbetas(self) -> pd.DataFrame:
        """The change in each coefficient, in standard errors, from including each row.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).dfbetas.round(2).head(2)
           Intercept    X1    X2
        0      -2.60  2.69  1.89
        1      -0.01 -0.10  0.50
        """
        t = self.studentized_residuals.to_numpy()
        values = inference.compute_dfbetas(self.solution, t, self._one_minus_h)
        return pd.DataFrame(values, self.design.index, self._names, copy=False)

    # Prediction

    def predict(self, new_rows: TableLike) -> pd.Series:
        """Return ŷ for each new row.

        Parameters
        ----------
        new_rows : DataFrame or dict
            Columns are matched by name. A row with a missing value gets NaN, and a level that
            is not in the fitted data raises DataError.

        Examples
        --------
        >>> import pandas as pd
        >>> from mlr_helpers import fit, load
        >>> model = fit(load("eight_points"), "y", ["X1", "X2"])
        >>> model.predict(pd.DataFrame({"X1": [70], "X2": [20]})).round(2).tolist()
        [180.36]
        """
        new_rows = to_table(new_rows)
        design = self.design.transform_rows(new_rows)
        predictions = inference.compute_predictions(self.solution, design)
        return pd.Series(restore_missing(design, predictions), new_rows.index, name="prediction")

    def mean_interval(self, new_rows: TableLike, level: float = 0.95) -> pd.DataFrame:
        """Return a confidence interval for the mean response at each new row.

        Parameters
        ----------
        new_rows : DataFrame or dict
            As for `predict`.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Examples
        --------
        >>> import pandas as pd
        >>> from mlr_helpers import fit, load
        >>> model = fit(load("eight_points"), "y", ["X1", "X2"])
        >>> model.mean_interval(pd.DataFrame({"X1": [70], "X2": [20]})).round(2)
           prediction   lower   upper
        0      180.36  172.07  188.65
        """
        return self._compute_interval(to_table(new_rows), level, error_variance=0)

    def predict_interval(
        self, new_rows: TableLike, level: float = 0.95, weights: Any = None
    ) -> pd.DataFrame:
        """Return a prediction interval for one new observation at each new row.

        Parameters
        ----------
        new_rows : DataFrame or dict
            As for `predict`.
        level : float, default 0.95
            The coverage probability, between 0 and 1.
        weights : float, label or array-like, optional
            Each new observation's weight, on the scale of the fit's: its variance is σ²/weight.
            The default is the column of `new_rows` that the fit named, or 1 if the fit has no
            weights. A weighted fit raises DataError if it has neither source.

        Examples
        --------
        >>> import pandas as pd
        >>> from mlr_helpers import fit, load
        >>> model = fit(load("eight_points"), "y", ["X1", "X2"])
        >>> model.predict_interval(pd.DataFrame({"X1": [70], "X2": [20]})).round(2)
           prediction   lower   upper
        0      180.36  161.99  198.74
        """
        new_rows = to_table(new_rows)
        with np.errstate(divide="ignore"):  # a weight of 0 gives an infinite interval
            error_variance = 1 / self._get_new_weights(new_rows, weights)
        return self._compute_interval(new_rows, level, error_variance)

    # Data and display

    @property
    def data(self) -> pd.DataFrame:
        """The rows and columns that the fit used.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("penguins"), "body_mass_g", ["species"]).data.shape
        (342, 2)
        """
        weights, columns = self.design.weights, self.design.source
        if weights is not None and weights.name is not None and weights.name not in columns:
            columns = columns | {weights.name: weights}
        return pd.concat(columns, axis=1)

    @property
    def weights(self) -> pd.Series | None:
        """The weight of each row used, named after its column if it has one. None for OLS.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("exact_plane"), "y", ["x2"], weights=[0, 1, 4, 4, 9]).weights.tolist()
        [1.0, 4.0, 4.0, 9.0]
        """
        return None if self.design.weights is None else self.design.weights.copy(deep=False)

    @property
    def rows_left_out(self) -> pd.Index:
        """The labels of the rows that have a missing value or a zero weight.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("penguins"), "body_mass_g", ["species"]).rows_left_out.tolist()
        [3, 271]
        """
        complete_mask = self.design.complete_mask
        return self._table_index[:0] if complete_mask is None else self._table_index[~complete_mask]

    @property
    def zero_weight_rows(self) -> pd.Index:
        """The labels in `rows_left_out` whose weight is zero.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("exact_plane"), "y", ["x2"], weights=[0, 1, 4, 4, 9]).zero_weight_rows.tolist()
        [0]
        """
        zero_mask = self.design.zero_weight_mask
        return self._table_index[:0] if zero_mask is None else self._table_index[zero_mask]

    def design_matrix(self, new_rows: TableLike | None = None) -> pd.DataFrame:
        """Return X, with one column per term.

        Parameters
        ----------
        new_rows : DataFrame or dict, optional
            Build X from the complete rows of this table, not from the fitted data.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).design_matrix().head(2)
           Intercept    X1    X2
        0        1.0  60.0  22.0
        1        1.0  62.0  25.0
        """
        design = self.design if new_rows is None else self.design.transform_rows(new_rows)
        columns = np.array([design.evaluate_term(term) for term in design.x_terms], dtype=float)
        return pd.DataFrame(columns.T, design.index, self._names, copy=False)

    def table(self) -> pd.DataFrame:
        """Return the unrounded regression table, with 95% confidence intervals.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).table().round(2)
                   coefficient  standard error     t     p  lower 95%  upper 95%
        Intercept        -6.87           74.31 -0.09  0.93    -197.89     184.16
        X1                3.15            0.84  3.75  0.01       0.99       5.30
        X2               -1.66            0.98 -1.70  0.15      -4.16       0.85
        """
        estimates = {"coefficient": self.coefficients, "standard error": self.standard_errors}
        table = pd.DataFrame(estimates | {"t": self.t_values, "p": self.p_values})
        return table.join(self.confidence_intervals().add_suffix(" 95%"))

    @property
    def notes(self) -> list[str]:
        """The notes that are displayed under the table.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("penguins"), "body_mass_g", ["species"]).notes
        ['2 rows were left out for a missing value.', 'The reference level of species is Adelie.']
        """
        return summary.collect_notes(self.solution)

    def equation(self) -> str:
        """Return the fitted equation as text, to six significant digits.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> fit(load("eight_points"), "y", ["X1", "X2"]).equation()
        'predicted y = -6.86749 + 3.14789 * X1 - 1.65614 * X2'
        """
        return summary.format_equation(self.solution)

    def to_statsmodels(self) -> RegressionResultsWrapper:
        """Return the same fit as a statsmodels OLS or WLS result, with terms and rows labeled.

        Examples
        --------
        >>> from mlr_helpers import fit, load
        >>> results = fit(load("eight_points"), "y", ["X1", "X2"]).to_statsmodels()
        >>> results.HC1_se.round(2).to_dict()
        {'Intercept': 72.02, 'X1': 0.83, 'X2': 0.92}
        """
        return convert_to_statsmodels(self.solution, self.design_matrix())

    def __repr__(self) -> str:
        return summary.summarize_model(self).render_text()

    def _repr_html_(self) -> str:
        return summary.summarize_model(self).render_html()

    def _get_new_weights(self, new_rows: pd.DataFrame, weights: Any) -> np.ndarray:
        if weights is None and self.design.weights is None:
            return np.ones(1)
        if isinstance(weights, Real):
            weights = np.full(len(new_rows), weights)
        elif weights is None and self.design.weights is not None:
            weights = self.design.weights.name
            if weights is None or weights not in new_rows.columns:
                column = "" if weights is None else f", or add the column {weights!r} to new_rows"
                raise InvalidArgumentError(
                    "The fit is weighted, so a prediction interval needs each new observation's "
                    f"weight. Pass weights= on the same scale as the fit's{column}.",
                    code="missing_weights",
                )
        return to_weights(new_rows, weights, new_rows.index).to_numpy()

    def _compute_interval(
        self, rows: pd.DataFrame, level: float, error_variance: Any
    ) -> pd.DataFrame:
        """ŷ ± t·s·√(`error_variance` + h): 0 for the mean response, 1/w for a new observation."""
        design = self.design.transform_rows(rows)
        y_hat = restore_missing(design, inference.compute_predictions(self.solution, design))
        h = restore_missing(design, inference.compute_leverage(self.solution, design))
        t = inference.compute_critical_t(level, self.residual_df)
        margin = t * self.residual_sd * np.sqrt(error_variance + h)
        columns = {"prediction": y_hat, "lower": y_hat - margin, "upper": y_hat + margin}
        return pd.DataFrame(columns, rows.index)

    @cached_property
    def _residuals(self) -> np.ndarray:
        return inference.compute_residuals(self.solution)

    @cached_property
    def _leverage(self) -> np.ndarray:
        return np.minimum(inference.compute_leverage(self.solution, self.design), 1)

    @cached_property
    def _deletion(self) -> tuple[np.ndarray, np.ndarray]:
        e = self.weighted_residuals.to_numpy()
        return deletion.refine_extreme_rows(self.solution, e, self._leverage)

    @property
    def _one_minus_h(self) -> np.ndarray:
        """1 − h, or NaN where h = 1: the fit passes through such a row whatever its y."""
        return self._deletion[1]

    @cached_property
    def _names(self) -> pd.Index:
        return pd.Index(self.design.names, dtype=object)

    def _label_terms(self, values: np.ndarray) -> pd.Series:
        return pd.Series(values, self._names, copy=True)

    def _label_rows(self, values: np.ndarray) -> pd.Series:
        return pd.Series(values, self.design.index, dtype=float, copy=True)


def check_model(model: object) -> None:
    if not isinstance(model, Model):
        raise InvalidArgumentError(
            f"`model` must be the Model that mlr.fit returns, not a {type(model).__name__}. "
            "A fitted mlr.LinearRegression stores one in .model_."
        )


def has_unit_leverage(model: Model) -> np.ndarray:
    """Return, for each row used, whether h = 1, so that the model cannot be fitted without it."""
    return np.isnan(model._one_minus_h)


def relabel_rows(model: Model, old_labels: pd.Index, table_index: pd.Index) -> Model:
    """Return the same fit with `table_index` for `old_labels`, if those are its table's labels."""
    if not old_labels.equals(model._table_index):
        return model
    design = model.design
    index = table_index if design.complete_mask is None else table_index[design.complete_mask]
    source = {label: column.set_axis(index) for label, column in design.source.items()}
    weights = None if design.weights is None else design.weights.set_axis(index)
    design = replace(design, source=source, index=index, weights=weights)
    return Model(model.solution._replace(design=design), table_index)


def is_perfect_fit(model: Model) -> bool:
    """Return whether every residual is within the rounding error of the response.

    Examples
    --------
    >>> from mlr_helpers import fit, load
    >>> is_perfect_fit(fit(load("exact_plane"), "y", ["x1", "x2"]))
    True
    """
    design, y = model.design, model.design.values[model.target].astype(float)
    error = estimate_rounding_error(design.source[model.target], design.values[model.target])
    return bool(model.residuals.abs().max() <= max(1e-11 * np.ptp(y), 2 * error * np.abs(y).max()))


def restore_missing(design: Design, values: np.ndarray) -> np.ndarray:
    """Expand `values`, one per complete row, to every row of the table, with NaN in the others."""
    if design.complete_mask is None:
        return values
    expanded = np.full(len(design.complete_mask), np.nan)
    expanded[design.complete_mask] = values
    return expanded

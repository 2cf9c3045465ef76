"""The steps after the fitted equation: from the residuals to the ANOVA table and the intervals."""

from fractions import Fraction
from functools import partial

from . import numerals
from .blocks import Block, render_formula, render_paragraph, render_table, select_visible_indices
from .distributions import compute_critical_t, compute_p_value
from .equation import build_prediction, format_linear_formula, render_predictor_values
from .expressions import (
    MAX_SUM_WIDTH,
    Expression,
    build_dot_product,
    build_sum,
    render_derivation,
)
from .matrices import compute_dot_product, compute_quadratic_form, get_diagonal
from .numerals import FLOAT_DIGITS, format_rational, format_table_number
from .problem import ExactProblem, format_subscript

MAX_VISIBLE_ROWS = 20
MIN_P_VALUE = 1e-6  # a smaller one is shown as a bound
P_VALUE_DIGITS = 4
ONE = Expression(Fraction(1))
TSS, RSS, ESS, MSE, MSR = (rf"\text{{{name}}}" for name in ("TSS", "RSS", "ESS", "MSE", "MSR"))
NO_DF = "There are as many coefficients as observations, so $n - p = 0$ and %s undefined."
PERFECT_FIT = "The fit is perfect, so $s = 0$ and %s."

render_rounded = partial(render_derivation, show_exact=False)


def derive_inference(
    problem: ExactProblem, symbol: str, variance_blocks: list[Block], leverage_blocks: list[Block]
) -> dict[str, list[Block]]:
    """Return the blocks of each step by title.

    `symbol` is the TeX for a coefficient. `variance_blocks` derive the diagonal of (XᵀX)⁻¹, and
    `leverage_blocks` derive h for the new observation: each method has its own formulas for them.
    """
    inference = InferenceSteps(problem, symbol)
    steps = {} if problem.X is None else {"The fitted values and residuals": inference.derive_fit()}
    steps |= {
        "The sums of squares": inference.derive_sums_of_squares(),
        "$R^2$ and adjusted $R^2$": inference.derive_r_squared(),
        "The residual standard error $s$": inference.derive_residual_error(),
        "The standard errors": inference.derive_standard_errors(variance_blocks),
        "The $t$ statistics": inference.derive_t_statistics(),
        "The ANOVA table": inference.derive_anova(),
        "Confidence intervals for the coefficients": inference.derive_coefficient_intervals(),
    }
    if problem.new_row is not None:
        steps["Intervals at the new observation"] = inference.derive_new_intervals(leverage_blocks)
    return steps


class InferenceSteps:
    """The exact statistics of `problem`, and a method that renders each step."""

    def __init__(self, problem: ExactProblem, symbol: str) -> None:
        assert problem.n is not None and problem.yty is not None
        self.problem, self.symbol = problem, symbol
        self.n, self.p = problem.n, len(problem.names)
        self.k, self.df = self.p - problem.intercept, self.n - self.p
        self.yty = Expression(problem.yty)
        self.rss = Expression(problem.yty - compute_dot_product(problem.theta, problem.Xty))
        sum_y = Expression(problem.Xty[0])
        self.tss = self.yty - sum_y * sum_y / to_leaf(self.n) if problem.intercept else self.yty
        self.ess = self.tss.result - self.rss
        self.coefficients = {
            format_subscript(symbol, j): Expression(b)
            for j, b in zip(problem.indices, problem.theta, strict=True)
        }
        if self.df:
            self.mse = self.rss / to_leaf(self.df)
            self.critical_t = Expression(compute_critical_t(problem.level, self.df))
            variances = (self.mse.result * Expression(c) for c in get_diagonal(problem.inverse))
            self.standard_errors = dict(
                zip(self.coefficients, map(Expression.compute_root, variances), strict=True)
            )

    def compute_residual(self, row: int) -> Fraction:
        assert self.problem.X is not None and self.problem.y is not None
        return self.problem.y[row] - compute_dot_product(self.problem.X[row], self.problem.theta)

    def derive_fit(self) -> list[Block]:
        assert self.problem.X is not None and self.problem.y is not None
        X, y = self.problem.X, self.problem.y

        def format_row(row: int) -> list[str]:
            e = self.compute_residual(row)
            digits = FLOAT_DIGITS if numerals.is_exact(y[row], FLOAT_DIGITS) else numerals.DIGITS
            computed = map(format_table_number, [y[row] - e, e, e**2])
            return [format_table_number(y[row], digits), *computed]

        rows = select_visible_indices(self.n, MAX_VISIBLE_ROWS)
        cells = [[r"\vdots"] * 4 if row is None else format_row(row) for row in rows]
        fitted = build_prediction(self.problem, X[0])
        formula = format_linear_formula(self.problem, self.symbol)
        return [
            *render_predictor_values(self.problem, X[0], "The first observation has"),
            *render_rounded(rf"\hat{{y}}_1 = {formula}", fitted),
            *render_rounded(r"e_1 = y_1 - \hat{y}_1", Expression(y[0]) - fitted.result),
            render_table([["y", r"\hat{y}", "e", "e^2"], *cells]),
        ]

    def derive_sums_of_squares(self) -> list[Block]:
        problem = self.problem
        if problem.y is None:
            yty, projection = r"y^\top y", r"\theta^\top X^\top y"
            fitted_sum_sq = build_dot_product(problem.theta, problem.Xty)
            yty_blocks = []
            rss_blocks = [
                *render_rounded(projection, fitted_sum_sq),
                *render_derivation(
                    f"{RSS} = {yty} - {projection}", self.yty - fitted_sum_sq.result
                ),
            ]
        else:
            yty = r"\Sigma y^2"
            yty_blocks = render_derivation(yty, build_sum([Expression(v**2) for v in problem.y]))
            rss_blocks = render_derivation(rf"{RSS} = \Sigma e^2", self.build_residual_sum())
        text = (
            "The total sum of squares, TSS, splits into the residual sum of squares, RSS, and the "
            "explained or regression sum of squares, ESS."
        )
        if not problem.intercept:
            text += " With no intercept, TSS and ESS are measured about zero, not about the mean."
        correction = r" - \frac{(\Sigma y)^2}{n}" * problem.intercept
        return [
            render_paragraph(text),
            *yty_blocks,
            *render_derivation(f"{TSS} = {yty}{correction}", self.tss),
            *rss_blocks,
            *render_derivation(f"{ESS} = {TSS} - {RSS}", self.ess),
        ]

    def build_residual_sum(self) -> Expression:
        """Return Σe². Exact residuals are slow, so those under the ellipsis come from RSS."""
        rows = [*range(min(self.n - 1, MAX_SUM_WIDTH)), self.n - 1]
        squares = [self.compute_residual(row) ** 2 for row in rows]
        if len(rows) < self.n:
            squares.insert(-1, self.rss.value - sum(squares))
        return build_sum(list(map(Expression, squares)))

    def derive_r_squared(self) -> list[Block]:
        if not (tss := self.tss.result).value:
            return [render_paragraph("TSS is 0: there is no variation, so $R^2$ is undefined.")]
        blocks = render_derivation(rf"R^2 = 1 - \frac{{{RSS}}}{{{TSS}}}", ONE - self.rss / tss)
        if not self.df:
            return [*blocks, render_paragraph(NO_DF % "adjusted $R^2$ is")]
        total_df = "(n - 1)" if self.problem.intercept else "n"
        definition = rf"\text{{adjusted }}R^2 = 1 - \frac{{{RSS}/(n - p)}}{{{TSS}/{total_df}}}"
        adjusted = ONE - self.mse / (tss / to_leaf(self.df + self.k))
        text = (
            f"With $n = {self.n}$ observations and $p = {self.p}$ coefficient{'s' * (self.p > 1)}:"
        )
        return [*blocks, render_paragraph(text), *render_rounded(definition, adjusted)]

    def derive_residual_error(self) -> list[Block]:
        blocks = render_derivation(r"\text{df} = n - p", to_leaf(self.n) - to_leaf(self.p))
        if not self.df:
            return [*blocks, render_paragraph(NO_DF % "$s$ is")]
        return [
            *blocks,
            *render_rounded(rf"{MSE} = \frac{{{RSS}}}{{\text{{df}}}}", self.mse),
            *render_rounded(rf"s = \sqrt{{{MSE}}}", self.mse.result.compute_root()),
        ]

    def derive_standard_errors(self, variance_blocks: list[Block]) -> list[Block]:
        if not self.df:
            return [render_paragraph(NO_DF % "the standard errors are")]
        blocks = list(variance_blocks)
        for j, (b, error) in zip(self.problem.indices, self.standard_errors.items(), strict=True):
            c = f"c_{{{j}{',' * (j > 9)}{j}}}"
            blocks += render_rounded(rf"\text{{SE}}({b}) = \sqrt{{{MSE} \cdot {c}}}", error)
        return blocks

    def derive_t_statistics(self) -> list[Block]:
        if not self.df:
            return [render_paragraph(NO_DF % "the $t$ statistics are")]
        if not self.rss.value:
            return [render_paragraph(PERFECT_FIT % "each $t$ would divide by zero")]
        blocks, rows = [], []
        for j, (b, estimate) in zip(self.problem.indices, self.coefficients.items(), strict=True):
            error = self.standard_errors[b].result
            t = estimate / error
            definition = rf"{format_subscript('t', j)} = \frac{{{b}}}{{\text{{SE}}({b})}}"
            blocks += render_rounded(definition, t)
            cells = (format_table_number(item.value) for item in (estimate, error, t))
            rows.append([b, *cells, format_p_value(t.value**2, 1, self.df)])
        text = (
            "Each $t$ tests the null hypothesis that its coefficient is zero. Its p-value adds up "
            rf"both tails of the $t$ distribution with $\text{{df}} = {self.df}$."
        )
        header = format_words("term", "estimate", "SE", "t", "p-value")
        return [*blocks, render_paragraph(text), render_table([header, *rows])]

    def derive_anova(self) -> list[Block]:
        k, df, ess = self.k, self.df, self.ess.result
        regression, residual, total = (
            [*format_words(source), str(count), format_table_number(sum_sq.value)]
            for source, count, sum_sq in [
                ("Regression", k, ess),
                ("Residual", df, self.rss),
                ("Total", k + df, self.tss),
            ]
        )
        if df:
            residual.append(format_table_number(self.mse.value))
        if not k:
            blocks = [render_paragraph("The model has no slope for $F$ to test.")]
        else:
            msr = ess / to_leaf(k)
            regression.append(format_table_number(msr.value))
            text = f"With $k = {k}$ slope{'s' * (k > 1)}, $F$ tests the null hypothesis that "
            text += "all are zero." if k > 1 else "it is zero."
            blocks = [render_paragraph(text), *render_rounded(rf"{MSR} = \frac{{{ESS}}}{{k}}", msr)]
            if not df:
                blocks.append(render_paragraph(NO_DF % "$F$ is"))
            elif not self.rss.value:
                blocks.append(render_paragraph(PERFECT_FIT % "$F$ would divide by zero"))
            else:
                F = msr.result / self.mse.result
                blocks += render_rounded(rf"F = \frac{{{MSR}}}{{{MSE}}}", F)
                regression += [format_table_number(F.value), format_p_value(F.value, k, df)]
        header = format_words("source", "df", "sum of squares", "mean square", "F", "p-value")
        rows = [row + [""] * (len(header) - len(row)) for row in (regression, residual, total)]
        return [*blocks, render_table([header, *rows])]

    def render_missing_intervals(self) -> list[Block]:
        """Render the reason that there are no intervals, or nothing if there are."""
        if not self.df:
            return [render_paragraph(NO_DF % "the intervals are")]
        if not self.rss.value:
            return [render_paragraph(PERFECT_FIT % "every interval has zero width")]
        return []

    def derive_coefficient_intervals(self) -> list[Block]:
        if reason := self.render_missing_intervals():
            return reason
        level = Fraction(str(self.problem.level))
        percent, alpha, probability = (
            format_rational(value, numerals.MAX_DIGITS)
            for value in (100 * level, 1 - level, (1 + level) / 2)
        )
        text = (
            rf"For {percent}%% confidence, $\alpha = {alpha}$. The critical value $t^*$ is a "
            "quantile of the $t$ distribution, as in a printed table."
        )
        quantile = format_rational(self.critical_t.value)
        blocks = [
            render_paragraph(text),
            render_formula(
                rf"t^* = t(1 - \alpha/2, \text{{df}}) = t({probability}, {self.df}) "
                rf"\approx {quantile}"
            ),
        ]
        for b, estimate in self.coefficients.items():
            blocks += self.render_interval(b, b, estimate, self.standard_errors[b])
        return blocks

    def derive_new_intervals(self, leverage_blocks: list[Block]) -> list[Block]:
        if reason := self.render_missing_intervals():
            return reason
        problem, row, mse = self.problem, self.problem.new_row, self.mse.result
        assert row is not None
        h = Expression(compute_quadratic_form(problem.inverse, row))
        prediction = Expression(compute_dot_product(row, problem.theta))
        blocks = [render_paragraph("First find $h$, the new observation's leverage.")]
        blocks += leverage_blocks
        for text, label, tex, factor in [
            ("The confidence interval for the mean response:", r"\text{mean}", "h", h),
            ("The prediction interval for one new observation:", r"\text{new}", "(1 + h)", ONE + h),
        ]:
            error = (mse * factor).compute_root()
            blocks += [
                render_paragraph(text),
                *render_rounded(rf"\text{{SE}}({label}) = \sqrt{{{MSE} \cdot {tex}}}", error),
                *self.render_interval(label, r"\hat{y}", prediction, error),
            ]
        return blocks

    def render_interval(
        self, label: str, center_tex: str, center: Expression, error: Expression
    ) -> list[Block]:
        margin, margin_tex = self.critical_t * error.result, rf"t^* \cdot \text{{SE}}({label})"
        lower, upper = center - margin, center + margin
        return [
            *render_rounded(rf"\text{{lower}}({label}) = {center_tex} - {margin_tex}", lower),
            *render_rounded(rf"\text{{upper}}({label}) = {center_tex} + {margin_tex}", upper),
        ]


def to_leaf(number: int) -> Expression:
    return Expression(Fraction(number))


def format_words(*words: str) -> list[str]:
    return [rf"\text{{{word}}}" for word in words]


def format_p_value(F: Fraction, k: int, df: int) -> str:
    """Return the p-value of `F` on `k` and `df` degrees of freedom, as a table cell."""
    p_value = compute_p_value(F, k, df)
    if p_value < MIN_P_VALUE:
        return f"< {MIN_P_VALUE:f}"
    return rf"\approx {numerals.round_significant(p_value, P_VALUE_DIGITS):f}"

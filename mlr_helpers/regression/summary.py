"""Tables of results as text and HTML, rounded so that they are identical on every machine."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from html import escape
from math import isnan, log10
from typing import Any, NamedTuple, Protocol

import pandas as pd

from . import inference
from .design import Design, format_predictor_name
from .solution import Solution

ROUTES = {
    "cholesky": "Cholesky factorisation",
    "exact": "exact arithmetic",
    "qr": "QR factorisation",
}


class Summarizable(Protocol):
    """The part of `Model` that a summary reads."""

    solution: Solution

    def table(self) -> pd.DataFrame: ...


def format_number(value: float, digits: int = 6) -> str:
    """Format to `digits` significant digits, in scientific notation only if very large or small."""
    if isnan(value):
        return "n/a"
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:z.{digits}g}"


def format_p_value(p: float) -> str:
    return "n/a" if isnan(p) else "<0.0001" if p < 0.0001 else f"{p:.4f}"


def count_trusted_digits(solution: Solution) -> int:
    """Return how many significant digits of the estimates are right. Only the qr route has few."""
    return max(1, int(-log10(solution.relative_error))) if solution.relative_error else 17


def round_to_trusted(value: float, solution: Solution) -> float:
    return float(f"{value:.{count_trusted_digits(solution)}g}")


def format_equation(solution: Solution) -> str:
    """Return text such as "predicted y = -6.86749 + 3.14789 * X1 - 1.65614 * X2"."""
    coefficients = [round_to_trusted(b, solution) for b in solution.coefficients.tolist()]
    expression = " ".join(
        f"{'-' if b < 0 else '+'} {format_number(abs(b))}" + f" * {term.name}" * bool(term.factors)
        for term, b in zip(solution.design.x_terms, coefficients, strict=True)
    )
    return f"predicted {solution.design.target} = {'-' * (expression[0] == '-')}{expression[2:]}"


def format_restriction(names: list[str], multipliers: Iterable[float], value: float) -> str:
    """Return text such as "a - 2 * b = 0"."""
    expression = " ".join(
        f"{'-' if m < 0 else '+'} {f'{format_number(abs(m))} * ' * (abs(m) != 1)}{name}"
        for name, m in zip(names, map(float, multipliers), strict=True)
        if m
    )
    return f"{'-' * (expression[0] == '-')}{expression[2:]} = {format_number(value)}"


def collect_notes(solution: Solution) -> list[str]:
    """Return the notes on missing rows, reference levels, undefined statistics and lost digits."""
    design, notes = solution.design, describe_dropped_rows(solution.design)
    if design.weights is not None:
        source = "" if design.weights.name is None else f" by {design.weights.name}"
        notes.append(
            f"The sums of squares are weighted{source}, and the residual standard error is that "
            "of an observation with weight 1."
        )
    for label, levels in design.levels.items():
        if not any((label, levels[0]) in term.factors for term in design.terms):
            notes.append(f"The reference level of {label} is {levels[0]}.")
    if not solution.residual_df:
        notes.append(
            "There are no standard errors: with as many observations as coefficients the fit "
            "passes through every point, and leaves no degrees of freedom to estimate σ."
        )
    elif isnan(inference.compute_r_squared(solution)):
        notes.append(f"{design.target} is constant, so there is no variation to explain.")
    if not design.intercept:
        notes += describe_uncentered_statistics(solution)
    if solution.relative_error > 1e-10:
        digits = count_trusted_digits(solution)
        notes.append(
            "The terms are nearly dependent and the table is too large for exact arithmetic: "
            f"trust about {digits} digits. Centring a column before taking its powers helps."
        )
    return notes


def describe_dropped_rows(design: Design) -> list[str]:
    """Return a note for each reason that rows were left out."""
    if design.complete_mask is None:
        return []
    zero_count = 0 if design.zero_weight_mask is None else design.zero_weight_mask.sum()
    missing_count = len(design.complete_mask) - len(design.index) - zero_count
    return [
        f"{'1 row was' if count == 1 else f'{count:,} rows were'} left out for {reason}."
        for reason, count in {"a missing value": missing_count, "a zero weight": zero_count}.items()
        if count
    ]


def describe_uncentered_statistics(solution: Solution) -> list[str]:
    """Return the notes on R² and F for a model with no intercept."""
    notes = ["With no intercept, R² is uncentred: it measures variation about zero."]
    if solution.residual_df and (centered := inference.compute_centered_statistics(solution)):
        r_squared, f_statistic = centered
        notes.append(
            "The F shown tests that every coefficient is zero. These columns span a constant, as a "
            "full set of dummies does, so statsmodels measures both about the mean instead, as for "
            f"a model with an intercept: centred R² {r_squared:.4f}, "
            f"F {format_number(f_statistic, 4)} on {len(solution.coefficients) - 1:,} and "
            f"{solution.residual_df:,} df."
        )
    return notes


def format_coefficient_table(model: Summarizable) -> pd.DataFrame:
    """Return `model.table()` as rounded strings, with only the coefficients if n = p."""
    table = model.table().map(round_to_trusted, solution=model.solution)
    if not model.solution.residual_df:
        return table[["coefficient"]].map(format_number)
    max_t = 10 ** min(
        6, count_trusted_digits(model.solution) - 2
    )  # up to which 2 decimals are right
    t_values = [f"{t:z.2f}" if abs(t) < max_t else format_number(t, 3) for t in table["t"]]
    return table.map(format_number).assign(t=t_values, p=table["p"].map(format_p_value))


def format_heading(solution: Solution) -> str:
    target, n = solution.design.target, len(solution.design.index)
    observations = f"{n:,} observation{'s' * (n > 1)}"
    method = "Regression" if solution.design.weights is None else "Weighted regression"
    return f"{method} of {target}: {observations}, solved by {ROUTES[solution.route]}"


def format_footer(solution: Solution) -> list[str]:
    """Return a line with the goodness-of-fit statistics that are defined, and then the notes."""
    if isnan(r_squared := inference.compute_r_squared(solution)):
        return collect_notes(solution)
    line = f"{'R²' if solution.design.intercept else 'uncentred R²'} {r_squared:.4f}"
    if df := solution.residual_df:
        line += f", adjusted {inference.compute_adjusted_r_squared(solution):z.4f}"
        s = inference.compute_residual_sd(solution)
        line += f", residual standard error {format_number(s, 4)} on {df:,} df"
    if df and solution.design.terms:
        line += f", F {format_number(inference.compute_f_statistic(solution), 4)}"
        line += f" on {len(solution.design.terms):,} and {df:,} df"
        line += f" (p {format_p_value(inference.compute_f_p_value(solution))})"
    return [line, *collect_notes(solution)]


def summarize_model(model: Summarizable) -> Summary:
    solution = model.solution
    return Summary(
        format_coefficient_table(model), format_heading(solution), format_footer(solution)
    )


def format_predictor_list(predictors: Sequence[Hashable]) -> str:
    return ", ".join(map(format_predictor_name, predictors)) or "(intercept only)"


COLUMN_FORMATS: dict[Hashable, Callable[[Any], str]] = {
    **dict.fromkeys(["df", "residual_df", "coefficient_count"], "{:.0f}".format),
    **dict.fromkeys(["r_squared", "adjusted_r_squared"], "{:z.4f}".format),
    **dict.fromkeys(["cp", "aic", "bic"], "{:z.2f}".format),
    "F": lambda value: format_number(value, 4),
    "p": format_p_value,
    "predictors": format_predictor_list,
}


def format_statistics_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return an ANOVA or selection table as rounded strings, blank where a value is undefined."""
    if "F" in table:  # such a sum of squares is rounding error, which differs between machines
        table = table.copy()
        table.loc[table["F"] < 1e-20, table.columns.intersection(["sum_sq", "mean_sq", "F"])] = 0
    columns = {}
    for name, column in table.items():
        format_cell = COLUMN_FORMATS.get(name, format_number if column.dtype == float else str)
        columns[name] = column.map(format_cell, na_action="ignore").astype(object).fillna("")
    return pd.DataFrame(columns, table.index)


class StatisticsTable(pd.DataFrame):
    """A DataFrame that displays rounded. Tables derived from it are ordinary DataFrames."""

    def __repr__(self) -> str:
        return Summary(format_statistics_table(self)).render_text()

    def _repr_html_(self) -> str:
        return Summary(format_statistics_table(self)).render_html()


class Summary(NamedTuple):
    """A table of strings, with an optional heading and lines of footer."""

    table: pd.DataFrame
    heading: str = ""
    footer: Sequence[str] = ()

    def get_rows(self) -> list[list[str]]:
        """Return the header and then the body, each row with its label first."""
        rows = [[self.table.index.name or "", *self.table.columns], *self.table.itertuples()]
        return [list(map(str, row)) for row in rows]

    def render_text(self) -> str:
        rows = self.get_rows()
        row_format = "  ".join(
            f"{{:{'<' if index == 0 or cells[0] == 'predictors' else '>'}{max(map(len, cells))}}}"
            for index, cells in enumerate(zip(*rows, strict=True))
        )
        body = "\n".join(row_format.format(*row).rstrip() for row in rows)
        return "\n\n".join(filter(None, [self.heading, body, "\n".join(self.footer)]))

    def render_html(self) -> str:
        """Return HTML whose classes stop MathJax from reading $ in a name as a formula."""
        header, *rows = ([escape(cell) for cell in row] for row in self.get_rows())
        head = "".join(f"<th>{name}</th>" for name in header)
        body = "\n".join(
            f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
            for name, *cells in rows
        )
        lines = [
            '<div class="mlr-model tex2jax_ignore mathjax_ignore">',
            self.heading and f"<p><strong>{escape(self.heading)}</strong></p>",
            f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>",
            f"<p>{'<br>'.join(map(escape, self.footer))}</p>" if self.footer else "",
            "</div>",
        ]
        return "\n".join(filter(None, lines))

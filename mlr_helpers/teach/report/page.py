"""`write_report`, which fills the template with the tables, sentences, figures and steps."""

import base64
import hashlib
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path

import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, OptionFormatter, format_keyword_argument
from mlr_helpers.io import Findings, Table, get_findings
from mlr_helpers.plots.view import read_script
from mlr_helpers.regression import summary
from mlr_helpers.regression.model import Model, check_model, is_perfect_fit, relabel_rows
from mlr_helpers.regression.validation import TableLike, to_table
from mlr_helpers.rendering.math_font import build_math_stylesheet
from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach.influence import explain_unit_leverage
from mlr_helpers.teach.sentences import Logarithms, TermDescriber, describe_intercept
from mlr_helpers.text import format_quantity

from . import figures, tables
from .steps import render_steps


def write_report(
    model: Model,
    path: str | PathLike[str],
    data: TableLike | None = None,
    columns_left_out: Mapping[Hashable, str] | None = None,
    title: str | None = None,
    *,
    findings: Findings | None = None,
    format_option: OptionFormatter = format_keyword_argument,
    logarithms: Logarithms | None = None,
) -> None:
    """Write the equation, the tables, a sentence for each slope, the omissions, and the plots.

    Parameters
    ----------
    model : Model
    path : str or path-like
        A name that ends in .html or .htm. An existing file is replaced.
    data : pandas.DataFrame, optional
        The table that was fitted. With it, the report names each dropped row's missing values,
        and numbers the rows by their lines in the file that `read_table` read.
    columns_left_out : mapping of column name to str, optional
        The second result of `choose_predictors`.
    title : str, optional
        A name for the data.
    findings : Findings, optional
        The reader's findings. The default is `data.findings`, if `read_table` made `data`.
    format_option : callable, optional
        Formats an option that a note suggests. By default, as a keyword argument.
    logarithms : mapping, optional
        The columns that hold natural logarithms, as for `describe_slopes`.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> from tempfile import TemporaryDirectory
    >>> model = mlr.fit(mlr.load("exact_plane"), "y", ["x1", "x2"])
    >>> with TemporaryDirectory() as directory:
    ...     write_report(model, path := Path(directory, "report.html"))
    ...     "Regression of y" in path.read_text(encoding="utf-8")
    True
    """
    check_model(model)
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InvalidArgumentError(f"Give the report a name that ends in .html, not {path}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    data = None if data is None else to_table(data)
    notes = (findings or get_findings(data)).notes
    if isinstance(data, Table):  # the reader's notes give lines of the file, so the rest does too
        model = relabel_rows(model, data.index, data.index_by_line().index)
    is_exact = not model.residual_df or is_perfect_fit(model)
    plane, steps = figures.render_plane(model), render_steps(model)
    plane_alt = f"The observations as points around the fitted values of {model.target}"
    view = figures.render_plane_view(model, plane, plane_alt)
    describer = TermDescriber(model, logarithms)
    script = read_script() if view else ""
    page = render_template(
        "teach/report/report.html",
        model=model,
        title=title,
        is_exact=is_exact,
        is_weighted=model.weights is not None,
        format_quantity=format_quantity,
        format_p_value=summary.format_p_value,
        estimate_table_width=tables.estimate_table_width,
        split_label=tables.split_label,
        route=summary.ROUTES[model.route],
        coefficients=tables.format_coefficients(model, is_exact),
        intercept=describe_intercept(model),
        slopes={term.name: describer.describe_term(term) for term in model.design.terms},
        round_to_trusted=summary.round_to_trusted,
        anova={} if is_exact else tables.format_anova_tables(model),
        reading_notes=[note.format_message(format_option) for note in notes],
        columns_left_out=columns_left_out or {},
        dropped_row_notes=summary.describe_dropped_rows(model.design),
        rows_left_out=tables.list_dropped_rows(model, data),
        row_unit=model.design.index.name or "row",
        plane=plane,
        plane_alt=plane_alt,
        view=view,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        added_variable_plots=figures.render_added_variable_plots(model),
        diagnostic_plots={} if is_exact else figures.render_diagnostic_plots(model),
        robust_errors=pd.DataFrame() if is_exact else tables.format_robust_errors(model),
        influential=tables.format_influential_observations(model),
        unit_leverage_note=explain_unit_leverage(model),
        steps=steps,
        math_style=build_math_stylesheet(steps),
    )
    path.write_text(page, encoding="utf-8", errors="backslashreplace")

"""A question's data and critical values as HTML tables, for readers who have no kernel."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
lazy from scipy import stats

from mlr_helpers.rendering.templates import ENVIRONMENT

MAX_FIXED_DECIMALS = 8
DF_BLOCK_SIZE = 6  # consecutive degrees of freedom in a table of critical values


def render_component(name: str, /, *arguments: object, **options: object) -> Markup:
    """Return the HTML that the macro `name` of content.html renders."""
    template = ENVIRONMENT.get_template("teach/writers/templates/content.html")
    return getattr(template.module, name)(*arguments, **options)


def format_column(column: pd.Series) -> list[str]:
    """Return the values as text that loses no digit, with aligned decimals where they are few."""
    if column.dtype.kind != "f":
        return [str(value) for value in column]
    values = column.to_numpy()
    for decimals in range(MAX_FIXED_DECIMALS + 1):
        if np.allclose(values.round(decimals), values, rtol=1e-14, atol=0, equal_nan=True):
            return ["NaN" if value != value else f"{value:z.{decimals}f}" for value in values]
    return ["NaN" if value != value else repr(value) for value in values.tolist()]


def render_table(table: pd.DataFrame, has_index: bool = True) -> Markup:
    columns = [format_column(column) for _, column in table.items()]
    header = [str(name) for name in table.columns]
    if has_index:
        columns.insert(0, [str(label) for label in table.index])
        header.insert(0, str(table.index.name or ""))
    return render_component("table", header, list(zip(*columns, strict=True)), has_index)


def render_critical_values(probability: float, *degrees_of_freedom: Any) -> Markup:
    """Return a table of t (one df) or F (two). The reader must find the df among its neighbors."""
    *numerator_df, df = map(int, degrees_of_freedom)
    dfs = np.arange(DF_BLOCK_SIZE) + df - (df - 1) % DF_BLOCK_SIZE
    if numerator_df:
        counts = range(max(1, numerator_df[0] - 3), max(4, numerator_df[0] + 1) + 1)
        rows = {f"numerator df {count}": stats.f.ppf(probability, count, dfs) for count in counts}
    else:
        rows = {"t": stats.t.ppf(probability, dfs)}
    table = pd.DataFrame(rows, index=dfs).T.round(4)
    table.index.name = "denominator df" if numerator_df else "df"
    name = "F" if numerator_df else "t"
    return render_component("critical_values", name, 1 - probability, render_table(table))

"""The report's tables, as formatted strings."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from mlr_helpers.regression.anova import compute_anova
from mlr_helpers.regression.design import get_labels
from mlr_helpers.regression.model import Model
from mlr_helpers.regression.summary import (
    format_coefficient_table,
    format_statistics_table,
    round_to_trusted,
)
from mlr_helpers.teach.influence import find_influential_observations
from mlr_helpers.text import format_quantity

MAX_LISTED_ROWS = 200
MAX_INFLUENTIAL_ROWS = 20
MAX_PARTIAL_TESTS = 50
MAX_UNBROKEN_LENGTH = 30  # characters of a label that fit on one line of a phone


def format_coefficients(model: Model, is_exact: bool) -> pd.DataFrame:
    """Return the regression table, or only the coefficients if `is_exact`."""
    values = model.table().map(round_to_trusted, solution=model.solution)
    if is_exact:
        return values[["coefficient"]].map(format_quantity, digits=6)
    table, margins = format_coefficient_table(model), values["upper 95%"] - values["coefficient"]
    table["standard error"] = values["standard error"].map(lambda v: format_quantity(v, 6))
    for column in ("coefficient", "lower 95%", "upper 95%"):
        table[column] = [format_quantity(v, 6, margins[str(t)]) for t, v in values[column].items()]
    return table


def format_anova_tables(model: Model) -> dict[str, pd.DataFrame]:
    """Return the overall ANOVA table, and the partial one if there are several predictors."""
    predictor_count = len({frozenset(get_labels(item)) for item in model.predictors})
    if not predictor_count:
        return {}
    tables = {}
    for kind in ["overall", "partial"] if 1 < predictor_count <= MAX_PARTIAL_TESTS else ["overall"]:
        values = compute_anova(model.solution, kind, merge_powers=True)
        table = format_statistics_table(values)
        for column in ("sum_sq", "mean_sq", "F"):
            digits = 4 if column == "F" else 6
            table[column] = [
                "" if np.isnan(v) else format_quantity(v, digits) for v in values[column]
            ]
        tables[kind] = table.rename(columns={"sum_sq": "sum of squares", "mean_sq": "mean square"})
    return tables


def format_robust_errors(model: Model) -> pd.DataFrame:
    """Return the usual and the HC3 standard error of each slope, and its VIF."""
    columns = {"usual SE": model.standard_errors, "robust SE": model.robust_standard_errors}
    table = pd.DataFrame(columns).join(model.vif.rename("VIF"), how="inner")
    return table.map(format_quantity)


def format_influential_observations(model: Model) -> pd.DataFrame:
    table = find_influential_observations(model)
    is_ranked = table["Cook's distance"].notna().to_numpy()
    table = table[is_ranked | (np.arange(len(table)) < MAX_INFLUENTIAL_ROWS)]
    unit = table.index.name or "row"
    return table.map(format_quantity).set_axis([f"{unit} {label}" for label in table.index])


def list_dropped_rows(model: Model, data: pd.DataFrame | None) -> list[tuple[Hashable, str]]:
    """Return the first dropped rows, each with its reason, or with "" if `data` cannot tell."""
    design = model.design
    if design.complete_mask is None:
        return []
    if data is not None and not set(design.source) <= set(data.columns):
        data = None  # such as the table before a column was derived from it
    rows = []
    indices = np.flatnonzero(~design.complete_mask)[:MAX_LISTED_ROWS]
    for index, label in zip(indices, model.rows_left_out, strict=False):
        reason = ""
        if design.zero_weight_mask is not None and design.zero_weight_mask[index]:
            reason = "weight 0"
        elif data is not None and len(data) == len(design.complete_mask):
            names = [str(name) for name in design.source if pd.isna(data[name].iloc[index])]
            if names or design.weights is not None:
                reason = f"no {', '.join(names) or 'weight'}"
        rows.append((label, reason))
    return rows


def split_label(label: object) -> list[str]:
    """Split a long label after : and _ and before [, where a line may break between words."""
    text = str(label)
    return re.split(r"(?<=[:_])|(?=\[)", text) if len(text) > MAX_UNBROKEN_LENGTH else [text]


def estimate_table_width(table: pd.DataFrame) -> int:
    """Return the width, in digits, below which `table` cannot keep its columns side by side."""
    words = " ".join(part for label in table.index for part in split_label(label)).split()
    label_length = max(map(len, [*words, "Intercept"]))
    lengths = (max(map(len, [*table[name], *name.split()])) for name in table.columns)
    return round(1.1 * label_length) + sum(length + 2 for length in lengths)

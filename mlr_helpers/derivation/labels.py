"""The plain-text label, the group and the shape of each value that a learner can check."""

import re
from typing import NamedTuple

from .formulas import FormulaSet

# For each group, patterns for the names of its formulas, and templates for their labels.
LABELS = {
    "Sums and means": {
        "n": "n",
        r"sum_x(\d)x\1": r"ΣX\1²",
        r"sum_x(\d)x(\d)": r"ΣX\1X\2",
        r"sum_x(\w+)": r"ΣX\1",
        "sum_y": "Σy",
        "mean_y": "ȳ",
        r"mean_x(\d)": r"mean of X\1",
    },
    "Corrected sums": {r"s(\d)\1": r"Σx\1²", r"s(\d)y": r"Σx\1y", "s12": "Σx1x2"},
    "Matrices": {"xtx": "XᵀX", "xty": "Xᵀy", "det": "det(XᵀX)", "inverse": "(XᵀX)⁻¹"},
    "Coefficients": {"D": "D", "theta": "θ", r"b\d+": r"\g<0>", "prediction": "prediction"},
    "Fitted values and residuals": {"fitted": "ŷ", "residuals": "e"},
    "Sums of squares": {"yty": "Σy²", "tss": "TSS", "rss": "RSS", "ess": "ESS"},
    "Measures of fit": {
        "r_squared": "R²",
        "adjusted_r_squared": "adjusted R²",
        "df": "df",
        "mse": "MSE",
        "s": "s",
    },
    "Standard errors and t tests": {
        r"c\d+": r"\g<0>",
        r"se_(b\d+)": r"SE(\1)",
        r"t_(b\d+)": r"t for \1",
        r"p_(b\d+)": r"p-value for \1",
    },
    "The F test": {"msr": "MSR", "F": "F", "p_value": "p-value for F"},
    "Intervals": {
        "t_critical": "t*",
        "h": "h",
        r"se_(\w+)": r"SE(\1)",
        r"(lower|upper)_(\w+)": r"\1(\2)",
    },
}


class Quantity(NamedTuple):
    name: str
    label: str
    group: str
    shape: tuple[int, ...]


def get_shape(name: str, formula_set: FormulaSet) -> tuple[int, ...]:
    n, p = formula_set.inputs["problem"].n, formula_set.inputs["p"]
    shapes = {"xtx": (p, p), "inverse": (p, p), "xty": (p,), "theta": (p,)}
    return (shapes | {"fitted": (n,), "residuals": (n,)}).get(name, ())


def list_quantities(formula_set: FormulaSet) -> list[Quantity]:
    """Return a Quantity for each formula, in the order of the steps."""
    return [
        next(
            Quantity(name, match.expand(template), group, get_shape(name, formula_set))
            for group, templates in LABELS.items()
            for pattern, template in templates.items()
            if (match := re.fullmatch(pattern, name))
        )
        for name in formula_set.formulas
    ]

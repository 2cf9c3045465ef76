"""Validate one column of a table, and convert it to numbers or category codes."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlr_helpers import errors

MAX_LEVELS = 500
EPSILON = float(np.finfo(float).eps)
SAVED_EPSILON = 1e-15  # spreadsheets and R save only 15 digits
# Also matches 1,200 and $5 and 12%: such text is an unparsed number, not a label.
NUMBER_PATTERN = r"\s*[-+−($€£¥ ]*[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[%$€£)\s]*"

type TableLike = pd.DataFrame | Mapping[Any, Any]


class AmbiguousColumnError(errors.AmbiguousDataError):
    """A text column that is valid only if declared categorical. Its suggestion names the column."""

    def __str__(self) -> str:
        # `fit` has no `categories` option: in Python, the dtype declares a category.
        return self.diagnostic.format_message(lambda *_: "it that dtype with .astype('category')")


def to_table(data: TableLike) -> pd.DataFrame:
    """Return a DataFrame unchanged, or convert a dict of columns. A dict of scalars is one row."""
    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, Mapping):
        raise errors.InvalidArgumentError(
            f"data must be a DataFrame or a dict of columns, not {type(data).__name__}."
            + " For one row of a table, use table.iloc[[0]]." * isinstance(data, pd.Series)
        )
    is_list_like = pd.api.types.is_list_like
    try:
        lengths = {label: len(column) for label, column in data.items() if is_list_like(column)}
        if len(set(lengths.values())) <= 1:
            return pd.DataFrame(dict(data), index=None if lengths else [0])
    except (TypeError, ValueError) as error:
        raise errors.InvalidArgumentError(f"Each column must be a flat list: {error}.") from None
    counts = ", ".join(f"{label!r} has {length:,}" for label, length in lengths.items())
    raise errors.InvalidArgumentError(f"The columns differ in their number of values: {counts}.")


def to_intercept_flag(intercept: Any) -> bool:
    """Return `intercept` as a bool. A name or a list in its position is a misplaced argument."""
    if isinstance(intercept, str) or pd.api.types.is_list_like(intercept):
        raise errors.InvalidArgumentError(
            f"intercept must be True or False, not a {type(intercept).__name__}. Give the "
            "predictors as one list, and any later argument by keyword, such as weights='w'."
        )
    return bool(intercept)


def check_reader_findings(data: pd.DataFrame, labels: list[Hashable]) -> None:
    """Let a table from `read_table` reject the columns `labels` if they hold ambiguous cells."""
    if check_columns := getattr(type(data), "check_columns", None):
        check_columns(data, labels)


def get_column(data: pd.DataFrame, label: Hashable) -> pd.Series:
    """Return the one column of `data` that is named `label`."""
    if not isinstance(label, Hashable):
        raise errors.InvalidArgumentError("Give a column's name, or a tuple for a product.")
    try:
        column = data[label]
    except KeyError:
        message = str(errors.make_unknown_name_error("column", label, data.columns))
        if {":", "^", "*"} & set(str(label)):
            message += " Write a product or a power as a tuple: ('a', 'b') or ('a', 'a')."
        raise errors.UnknownNameError(message) from None
    if isinstance(column, pd.Series):
        return column
    raise errors.AmbiguousDataError(f"More than one column is named {label!r}. Rename all but one.")


def is_categorical(column: pd.Series) -> bool:
    """Return whether `column` holds text or is a Categorical. Any other must be numeric."""
    if column.dtype.kind != "O":
        return False
    if column.dtype == object:
        return any(isinstance(cell, str) for cell in column)
    return isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_string_dtype(column)


def to_numeric_array(column: pd.Series) -> np.ndarray:
    """Return `column` as floats or, if floats would lose digits, as integers or Fractions."""
    if column.dtype.kind == "f":
        return column.to_numpy().astype(float, copy=False)
    if column.dtype.kind in "iub":
        integers = column.to_numpy()
        bound = max(int(integers.max(initial=0)), -int(integers.min(initial=0)))
        return integers.astype(float if bound < 2**52 else np.int64 if bound < 2**62 else object)
    if column.dtype.kind in "Mm":
        raise errors.InvalidValueError(
            f"Column {column.name!r} holds dates or durations. Convert them to numbers in the unit "
            "you mean, such as days since the first: (dates - dates.min()).dt.days."
        )
    fractions = []
    for row, cell in column.items():
        if not isinstance(cell, Real | Decimal | np.bool_):
            raise errors.InvalidValueError(describe_non_numeric_cell(column, row, cell))
        fractions.append(Fraction(str(int(cell) if isinstance(cell, bool | np.bool_) else cell)))
    fits_float = all(Fraction(repr(float(value))) == value for value in fractions)
    return np.array(fractions, dtype=float if fits_float else object)


def to_weights(data: pd.DataFrame, weights: Any, complete_rows: pd.Index) -> pd.Series:
    """Return a weight for each row of `data`, NaN where missing, from a column name or values.

    A Series is matched by label, and needs each label in `complete_rows`.
    """
    if is_name := not pd.api.types.is_list_like(weights):
        column = get_column(data, weights)
        check_reader_findings(data, [weights])
    elif isinstance(weights, pd.Series):
        column = weights.rename("weights")
        if not column.index.equals(data.index):
            if not (column.index.is_unique and complete_rows.isin(column.index).all()):
                raise errors.InvalidArgumentError(
                    "The index of weights does not match the table's. "
                    "Pass weights.to_numpy() to pair them with the rows by position."
                )
            column = column.reindex(data.index)
    else:
        shape = getattr(weights, "shape", None) or np.array(weights, dtype=object).shape
        if shape != (len(data),):
            raise errors.InvalidArgumentError(
                f"weights must be a column's name, or a list with one value for each of the "
                f"{len(data):,} rows, but it has shape {shape}."
            )
        column = pd.Series(weights, data.index, name="weights")
    values, missing_mask = np.full(len(data), np.nan), get_missing_mask(column)
    rows = slice(None) if missing_mask is None else ~missing_mask
    values[rows] = to_numeric_array(column.iloc[rows])
    if (negative_mask := values < 0).any():
        raise errors.InvalidValueError(
            f"Column {column.name!r} has the negative weight {values[negative_mask][0]:g} in row "
            f"{data.index[negative_mask][0]}. A weight is proportional to 1/variance.",
            code="negative_weight",
        )
    return pd.Series(values, data.index, name=weights if is_name else None, copy=False)


def encode_categories(column: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """Return the level index of each row, and the levels with the reference level first."""
    is_text = not isinstance(column.dtype, pd.CategoricalDtype)
    codes, levels = pd.factorize(column.astype(str) if is_text else column, sort=True)
    if is_text:
        check_numeric_strings(column, codes, levels)
    if len(levels) > MAX_LEVELS:
        raise errors.LimitError(
            f"Column {column.name!r} has {len(levels):,} different labels; the limit is "
            f"{MAX_LEVELS}. Leave it out if it holds names, or merge its rare labels."
        )
    if is_text:
        check_duplicate_levels(column, levels)
    if len(levels) == 1:
        raise make_constant_error(column.name, f": every row used is {levels.tolist()[0]!r}")
    return codes, list(levels)


def check_numeric_strings(column: pd.Series, codes: np.ndarray, levels: pd.Index) -> None:
    """Reject mostly numeric text: one non-numeric cell must not make every number a level."""
    is_numeric = np.asarray(levels.str.fullmatch(NUMBER_PATTERN), dtype=bool)
    # Counting levels as well as cells detects numbers among many blanks or dashes.
    if is_numeric[codes].mean() < 0.5 and is_numeric.mean() <= 2 / 3:
        return
    suggestions = [errors.Suggestion("If the column is categorical", "categories", [column.name])]
    if is_numeric.all():
        cause = (
            f"Column {column.name!r} holds numbers stored as text, such as {column.iloc[0]!r}. "
            "If read_table printed a note about it, give the option that the note names. "
            "Otherwise convert it with pandas.to_numeric, or read the file with read_table."
        )
        raise AmbiguousColumnError(cause, suggestions=suggestions, code="numeric_text")
    position = int(np.argmin(is_numeric[codes]))
    cause = describe_non_numeric_cell(column, column.index[position], column.iloc[position])
    raise AmbiguousColumnError(cause, suggestions=suggestions, code="non_numeric")


def check_duplicate_levels(column: pd.Series, levels: pd.Index) -> None:
    """Reject levels such as 'North' and 'north ', which are usually one level with a typo."""
    spellings: dict[str, list[Hashable]] = {}
    for level in levels.tolist():
        spellings.setdefault("".join(str(level).casefold().split()), []).append(level)
    if labels := next((group for group in spellings.values() if group[1:]), None):
        condition = "To keep each as a level of a categorical column"
        raise AmbiguousColumnError(
            f"In column {column.name!r}, the labels {errors.format_list(labels)} differ only by "
            "case or spaces. If they are one level, spell them identically.",
            suggestions=[errors.Suggestion(condition, "categories", [column.name])],
            code="duplicate_levels",
        )


def make_constant_error(name: Hashable, detail: str) -> errors.CollinearityError:
    cause = f"Column {name!r} is constant{detail}. Leave it out."
    error = errors.CollinearityError(cause, code="constant_column")
    error.term = str(name)
    return error


def describe_non_numeric_cell(column: pd.Series, row: Hashable, cell: object) -> str:
    advice = "Correct that cell, or mark it as missing."
    return f"Column {column.name!r} should hold numbers, but row {row} has {cell!r}. {advice}"


def get_missing_mask(column: pd.Series) -> np.ndarray | None:
    """Return the mask of missing cells, or None if there are none. An infinite cell is an error."""
    if column.dtype == np.float64:
        values = column.to_numpy()
        if isfinite(np.vdot(values, values)):  # the fastest proof that every cell is finite
            return None
    if column.dtype.kind == "f" or column.dtype == object:
        infinite_mask = column.isin([np.inf, -np.inf]).to_numpy(dtype=bool)
        if infinite_mask.any():
            raise errors.InvalidValueError(
                f"Column {column.name!r} is infinite in row {column.index[infinite_mask][0]}. "
                "A log of zero or a division by zero does this. Correct the value or drop the row."
            )
    missing_mask = column.isna().to_numpy()
    return missing_mask if missing_mask.any() else None


def estimate_rounding_error(column: pd.Series, values: np.ndarray) -> float:
    """Return the relative error from storing `column` in its dtype. Integers have none."""
    if values.dtype != float or (dtype := column.dtype).kind in "iub":
        return 0.0
    storage_dtype = values.dtype if dtype == values.dtype else column.iloc[:0].to_numpy().dtype
    epsilon = float(np.finfo(storage_dtype).eps) if storage_dtype.kind == "f" else EPSILON
    is_integer = values.item(0) % 1 == 0 and (values == np.rint(values)).all()
    return 0.0 if is_integer and abs(values).max() * epsilon < 1 else max(epsilon, SAVED_EPSILON)

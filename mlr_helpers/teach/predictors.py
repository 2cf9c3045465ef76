"""Choose the columns of a table that can be predictors, with a reason for each exclusion."""

import re
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from mlr_helpers import errors
from mlr_helpers.errors import Suggestion
from mlr_helpers.io import Findings, get_findings
from mlr_helpers.io.number_parsing import DATE, is_number
from mlr_helpers.regression.model import Model, fit
from mlr_helpers.regression.validation import get_column, is_categorical

MAX_CHOSEN_LEVELS = 50
ADJACENT_TABLE = "belongs to another table beside this one"
ENTITY = (
    "account|applicant|badge|case|client|contract|customer|employee|flight|house(hold)?|invoice"
    "|line|member|model|order|part|participant|patient|person|policy|product|receipt|record|reference"
    "|reg|registration|respondent|roll|row|sample|seat|serial|student|subject|tag|ticket|transaction"
    "|item|user|(tele)?phone|mobile|kunden|matrikel|personal|rechnungs"
)
NUMBER_WORD = r"(no|nr|num|number|nummer|#)\.?"
# A column of integers holds identifiers if its name says so outright,
ID_NAME = re.compile(rf"({ENTITY})[\W_]*(id|key)|uid|zip|(zip|post(al)?)[\W_]?code", re.IGNORECASE)
# or if its name is one of these and no value repeats,
UNIQUE_ID_NAME = re.compile(
    rf"({ENTITY})[\W_]*({NUMBER_WORD}|code)|id([\W_]*({NUMBER_WORD}|code))?|row[\W_]?(names?)?",
    re.I,
)
# or one of these, which may also name nitric oxide or a price index, and the values count up.
SERIAL_NAME = re.compile(
    rf"(s[lr]?\.? ?)?{NUMBER_WORD}|id|index|idx|obs|observation|case|serial|participant|subject"
    r"|subj|patient|student|respondent|person|(tele)?phone",
    re.IGNORECASE,
)
# Any other name that hints at identifiers is ambiguous: pipe_ID may be an inner diameter.
HINT_NAME = re.compile(
    r"(.*[\W_])?(u?id|code|key)|id([\W_].*)?|.*(?-i:[a-z](I[dD]|Code|Key))|.{1,12}code"
    r"|(subj|pat|emp|cust|stud|resp|pers|hh|firm|school|fam|[a-z])id|id(n[or]|num|ent)\w*",
    re.IGNORECASE,
)
UNIQUE_HINT_NAME = re.compile(rf".*{NUMBER_WORD}|id.*|(?:{ENTITY})", re.IGNORECASE)
DATE_NAME = re.compile(
    r"(.*[\W_])?(date|datum|fecha|dob|timestamp)([\W_].*)?|.*(?-i:[a-z]Date)", re.I
)
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[012])[0-3]\d")
SPREADSHEET_DAYS = (36_526, 51_135)  # the years 2000 to 2039
CALENDAR_STEPS = [0, 1, 2, 3, 4, 7, 14, 28, 29, 30, 31, 90, 91, 92, 365, 366]  # in days
# In a short table, these often count 1, 2, 3 but are valid predictors.
MEASURE_NAME = re.compile(r"x_?\d+|(?-i:x)|t|time|dose|age|(year|month|week|day|hour)s?|yr", re.I)


def choose_predictors(
    data: pd.DataFrame,
    target: Hashable,
    findings: Findings | None = None,
    *,
    intercept: bool = True,
    weights: Hashable | None = None,
) -> tuple[list[Hashable], dict[Hashable, str]]:
    """Choose every usable column other than the target.

    Parameters
    ----------
    data : pandas.DataFrame
    target : column name
    findings : Findings, optional
        The reader's findings. The default is `data.findings`, if `read_table` made `data`.
    intercept : bool, default True
        Whether the model will have an intercept, which decides which columns are redundant.
    weights : column name, optional
        The model's weights, which are not a predictor.

    Returns
    -------
    predictors : list of column names
    excluded : dict of column name to str
        The reason for excluding each other column.

    Raises
    ------
    DataError
        If no column is usable, or if a column is ambiguous: it has a few invalid or unsettled
        cells, or it may or may not hold identifiers. A guess would change the model.

    Examples
    --------
    >>> data = pd.DataFrame({"id": [7, 3, 9], "area": [50, 61, 72], "price": [12, 15, 19]})
    >>> choose_predictors(data, "price")
    (['area'], {'id': 'holds identifiers'})
    """
    return fit_usable_columns(data, target, findings, intercept, weights)[1:]


def fit_usable_columns(
    data: pd.DataFrame,
    target: Hashable,
    findings: Findings | None,
    intercept: bool,
    weights: Hashable | None,
) -> tuple[Model | None, list[Hashable], dict[Hashable, str]]:
    """Return the model, or None if the fit fails, and the results of `choose_predictors`."""
    get_column(data, target)
    findings = findings or get_findings(data)
    adjacent = _find_adjacent_table_columns(data, target, findings)
    reasons: dict[Hashable, str | None] = {
        name: ADJACENT_TABLE if name in adjacent else _get_exclusion_reason(data, name, findings)
        for name in data.columns
        if name not in (target, weights)
    }
    excluded = {name: reason for name, reason in reasons.items() if reason}
    predictors = [name for name in reasons if name not in excluded]
    _check_ambiguous_columns(data, predictors, findings)
    while predictors:
        try:
            return fit(data, target, predictors, intercept, weights=weights), predictors, excluded
        except errors.CollinearityError as error:
            name, excluded[name] = _explain_redundancy(data, predictors, error)
            predictors.remove(name)
        except errors.DataError:  # it does not concern the choice, and the caller's fit reports it
            return None, predictors, excluded
    details = "".join(f" {name!r} {reason}." for name, reason in excluded.items())
    cause = f"No column but {target!r} can be chosen.{details}"
    suggestions = [Suggestion("To use a column anyway", "predictors", [n]) for n in excluded]
    raise errors.InvalidValueError(cause, None, suggestions[:1], "no_predictors")


def _check_ambiguous_columns(data: pd.DataFrame, names: list[Hashable], findings: Findings) -> None:
    """Raise if a column in `names` is ambiguous, and suggest the predictors for each reading."""
    column_errors = {name: findings.get_column_error(data[name]) for name in names}
    doubtful = [name for name in names if _is_possible_identifier(data[name], data.columns)]
    others = [name for name in names if name not in doubtful and not column_errors[name]]
    if not (error := next(filter(None, column_errors.values()), None)) and doubtful:
        cause = f"{errors.format_list(doubtful)} may hold measurements, or only identifiers, row"
        cause += " numbers or calculations."
        error = errors.AmbiguousDataError(
            cause, None, [Suggestion("To use all", "predictors", names)]
        )
    if error:
        omission = [Suggestion("To omit what is in doubt", "predictors", others)] * bool(others)
        suggestions = [*error.diagnostic.suggestions, *omission]
        error.diagnostic = replace(error.diagnostic, suggestions=suggestions)
        raise error


def _is_possible_identifier(column: pd.Series, names: pd.Index) -> bool:
    """Return whether a numeric column has no name, counts 1, 2, 3, or is named like an ID."""
    if column.dtype.kind not in "iuf":
        return False
    unnamed = [other for other in names if re.fullmatch(r"column \d+", str(other))]
    if (name := str(column.name)) in unnamed and len(unnamed) < len(names):
        return True
    if (column.head(1000) % 1 > 0).any() or MEASURE_NAME.fullmatch(name):
        return False
    values = column.dropna()
    if HINT_NAME.fullmatch(name) or SERIAL_NAME.fullmatch(name) or UNIQUE_ID_NAME.fullmatch(name):
        is_count = re.fullmatch(NUMBER_WORD, name, re.IGNORECASE) and not values.is_unique
        return values.nunique() > 2 and not is_count
    is_year = values.between(1800, 2100).all()
    if len(values) > 4 and not is_year and (np.diff(values) >= 1).all():  # rows may be deleted
        return _is_dense(values) or bool(UNIQUE_HINT_NAME.fullmatch(name) or name.endswith("id"))
    is_permutation = len(values) > 9 and np.ptp(values) + 1 == len(values) and not is_year
    return bool(is_permutation or UNIQUE_HINT_NAME.fullmatch(name)) and values.is_unique


def _is_dense(values: pd.Series) -> bool:
    return bool(np.ptp(values) < 1.25 * values.nunique())


def _explain_redundancy(
    data: pd.DataFrame, names: list[Hashable], error: errors.CollinearityError
) -> tuple[Hashable, str]:
    """Return the column that is linearly dependent on earlier ones, and the reason."""

    def get_owner(term: str) -> Hashable:
        owners = (name for name in names if f"{term}[".startswith(f"{name}["))
        return max(owners, key=lambda name: len(str(name)))

    name = get_owner(error.term)
    if not (partners := [p for p in dict.fromkeys(map(get_owner, error.partners)) if p != name]):
        return name, "is the same in every complete row"
    verb = "has a level that is" if is_categorical(data[name]) else "is"
    return name, f"{verb} determined by {errors.format_list(partners, 5)}"


def _is_date_column(column: pd.Series) -> bool:
    if column.dtype.kind in "Mm":
        return True
    if not is_categorical(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    sample = column.head(1000)
    return 2 * sum(DATE.fullmatch(str(cell)) is not None for cell in sample) > len(sample)


def _find_adjacent_table_columns(data: pd.DataFrame, target: Hashable, findings: Findings) -> set:
    """Return the columns that an empty column separates from `target` and that end elsewhere."""
    starts = data.columns.isin(findings.table_starts)
    if not starts.any():
        return set()
    tables = [list(names) for _, names in data.columns.to_series().groupby(starts.cumsum())]
    ends = [data[names].last_valid_index() for names in tables]
    target_end = next(end for names, end in zip(tables, ends, strict=True) if target in names)
    return set().union(
        *(names for names, end in zip(tables, ends, strict=True) if end != target_end)
    )


def _get_exclusion_reason(data: pd.DataFrame, name: Hashable, findings: Findings) -> str | None:
    column = get_column(data, name)
    nonmissing = column.dropna() if column.hasnans else column
    if name in findings.hidden_columns:
        return "is hidden in the sheet"
    if nonmissing.empty:
        return "is empty"
    if 2 * len(nonmissing) < len(column):
        return f"is filled in only {len(nonmissing):,} of {len(column):,} rows"
    if _is_date_column(nonmissing):
        return "holds dates or times"
    if is_categorical(nonmissing):
        return _get_categorical_exclusion_reason(nonmissing, name in findings.column_errors)
    values = nonmissing.to_numpy(dtype=float)
    if values[0] == values[-1] and (values == values[0]).all():
        return "is the same in every row"
    if (values[:1000] != values[:1000].round()).any():
        return None
    if _are_dates(values, str(name)):
        return "holds dates or times"
    label = str(name)
    if label.startswith("Unnamed: 0") or (label == "column 1" and "column 2" not in data):
        return "holds row numbers"
    is_id = ID_NAME.fullmatch(label) or (UNIQUE_ID_NAME.fullmatch(label) and nonmissing.is_unique)
    is_serial = SERIAL_NAME.fullmatch(label) and _is_dense(nonmissing)
    is_serial = is_serial and (nonmissing.is_unique or label.casefold() == "id")
    return "holds identifiers" if is_id or is_serial else None


def _are_dates(integers: np.ndarray, name: str) -> bool:
    """Detect dates written as 20240131, or as a spreadsheet's serial day number, 45322."""
    if integers[0] < 10_000:
        return False
    first, last = SPREADSHEET_DAYS
    is_regular = len(integers) > 5 and np.isin(np.diff(integers), CALENDAR_STEPS).all()
    return bool(
        DATE_NAME.fullmatch(name)
        or (is_regular and first <= integers[0] and integers[-1] <= last)
        or all(COMPACT_DATE.fullmatch(f"{value:.0f}") for value in integers[:1000])
    )


def _get_categorical_exclusion_reason(nonmissing: pd.Series, has_error: bool) -> str | None:
    is_text = not isinstance(nonmissing.dtype, pd.CategoricalDtype)
    if has_error and is_text and not HINT_NAME.fullmatch(str(nonmissing.name)):
        sample = nonmissing.head(1000)
        labels = {cell for cell in sample if not is_number(cell)}
        if len(labels) <= max(3, len(sample) / 10) or min(labels).startswith("="):
            return None  # a column of numbers with a few invalid cells, which is ambiguous
        return f"mixes numbers and words, such as {min(labels)!r}"
    level_count = nonmissing.nunique()
    if level_count == 1:
        return "is the same in every row"
    if (
        level_count > 2
        and 2 * level_count > len(nonmissing)
        and (is_text or level_count == len(nonmissing))
    ):
        return f"holds names: {level_count:,} different ones in {len(nonmissing):,} rows"
    if is_text and level_count > MAX_CHOSEN_LEVELS:
        return f"has {level_count:,} different labels, and would add a term for each"
    return None

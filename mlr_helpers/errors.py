"""Errors and notes about the user's input, as data that each interface words in its own syntax."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real

MAX_LISTED_ROWS = 8

type OptionFormatter = Callable[[str, object], str]


def format_keyword_argument(option: str, value: object) -> str:
    """Return `option` and `value` as they are typed in a Python call."""
    return f"{option}={value!r}"


@dataclass(frozen=True)
class Location:
    """A position in a file. `rows` counts from 1, and `unit` is "line" or "row"."""

    source: str
    rows: Sequence[int] = ()
    column: Hashable | None = None
    unit: str = "line"

    def __str__(self) -> str:
        parts = [self.source]
        if row_count := len(self.rows):
            listed = ", ".join(map(str, self.rows[:MAX_LISTED_ROWS]))
            if row_count > MAX_LISTED_ROWS:
                listed += f" and {row_count - MAX_LISTED_ROWS:,} more"
            parts.append(f"{self.unit}{'s' * (row_count > 1)} {listed}")
        if self.column is not None:
            parts.append(f"column {self.column!r}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Suggestion:
    """An option that resolves a diagnostic. It is worded as "<condition>, give <option>."."""

    condition: str
    option: str
    value: object


@dataclass(frozen=True)
class Diagnostic:
    """The content of an error or a note. Callers branch on `code`, never on `cause`.

    Examples
    --------
    >>> suggestion = Suggestion("If the model has no intercept", "intercept", False)
    >>> print(Diagnostic("impossible_sums", "n is not an integer.", suggestions=[suggestion]))
    n is not an integer. If the model has no intercept, give intercept=False.
    """

    code: str
    cause: str
    location: Location | None = None
    suggestions: Sequence[Suggestion] = ()

    def format_message(self, format_option: OptionFormatter = format_keyword_argument) -> str:
        """Return the message, with each suggested option spelled by `format_option`."""
        sentences = [f"{self.location}: {self.cause}" if self.location else self.cause]
        for suggestion in self.suggestions:
            option = format_option(suggestion.option, suggestion.value)
            sentences.append(f"{suggestion.condition}, give {option}.")
        return " ".join(sentences)

    def __str__(self) -> str:
        return self.format_message()


class DataError(ValueError):
    """The user's input is invalid. The message names the cause and the remedy.

    Parameters
    ----------
    cause : str
        What is wrong, in complete sentences.
    location : Location, optional
        The file, rows and column.
    suggestions : sequence of Suggestion
        Options that resolve the error.
    code : str, optional
        A stable identifier of the cause. Each subclass has a default.

    Attributes
    ----------
    diagnostic : Diagnostic
        The four parameters.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit(mlr.load("houses"), "price", ["aera"])
    ... except mlr.DataError as error:
    ...     print(error.diagnostic.code)
    unknown_name
    """

    default_code = "invalid_data"

    def __init__(
        self,
        cause: str,
        location: Location | None = None,
        suggestions: Sequence[Suggestion] = (),
        code: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.diagnostic = Diagnostic(code or self.default_code, cause, location, suggestions)

    def __str__(self) -> str:
        return str(self.diagnostic)

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines instead of the stack, which would scroll the message away."""
        return [f"{type(self).__name__}: {self}"]


class FileFormatError(DataError):
    """A file is missing, damaged, or not in a supported format or layout.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.read_table("no_such_file.csv")
    ... except FileFormatError as error:
    ...     print("no_such_file.csv" in str(error))
    True
    """

    default_code = "file_format"


class AmbiguousDataError(DataError):
    """The input has more than one plausible interpretation.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit({"y": [1, 2, 4], "side": ["Left", "left", "Right"]}, "y", ["side"])
    ... except AmbiguousDataError as error:
    ...     print(error.diagnostic.code)
    duplicate_levels
    """

    default_code = "ambiguous"


class InvalidValueError(DataError):
    """A cell or column holds a value that cannot be used.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit({"y": [1, 2, 4]}, "y", [], weights=[1, -1, 1])
    ... except InvalidValueError as error:
    ...     print(error.diagnostic.code)
    negative_weight
    """

    default_code = "invalid_value"


class InvalidArgumentError(DataError):
    """An argument has an invalid type, shape or range.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit({"y": [1, 2, 4]}, "y", []).confidence_intervals(95)
    ... except InvalidArgumentError as error:
    ...     print(error)
    level must lie between 0 and 1, such as 0.95, not 95.
    """

    default_code = "invalid_argument"


class UnknownNameError(DataError):
    """A column, sheet, level or other named item does not exist.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit({"y": [1, 2, 4]}, "y", ["x"])
    ... except UnknownNameError as error:
    ...     print(error)
    There is no column named 'x'. Choose from 'y'.
    """

    default_code = "unknown_name"


class CollinearityError(DataError):
    """The columns of X are linearly dependent.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.fit({"y": [1, 2, 4], "a": [1, 2, 3], "b": [2, 4, 6]}, "y", ["a", "b"])
    ... except CollinearityError as error:
    ...     print(error.term, list(error.partners))
    b ['a']
    """

    default_code = "collinear"
    term: str  # the dependent term
    partners: Sequence[str] = ()  # the earlier terms that determine it; empty if it is constant


class LimitError(DataError):
    """The input exceeds a documented limit.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> try:
    ...     mlr.by_hand({"y": range(6000), "x": range(6000)}, "y", ["x"])
    ... except LimitError as error:
    ...     print(error.diagnostic.code)
    limit
    """

    default_code = "limit"


def check_level(level: object) -> None:
    """Raise unless `level` is a confidence level."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise InvalidArgumentError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")


def format_list(items: Iterable[object], max_count: int = 12) -> str:
    """Return "'a', 'b' and 'c'", truncated after `max_count` items."""
    quoted = [repr(str(item)) for item in items]
    if len(quoted) > max_count:
        quoted[max_count:] = [f"{len(quoted) - max_count} more"]
    return " and ".join([", ".join(quoted[:-1]), quoted[-1]] if len(quoted) > 1 else quoted)


def make_unknown_name_error(
    kind: str, name: object, known_names: Iterable[object]
) -> UnknownNameError:
    """Return the error for `name`, suggesting the closest match in `known_names`."""
    names = [str(known_name) for known_name in known_names]
    by_normalized_name = {known_name.strip().casefold(): known_name for known_name in names}
    matches = get_close_matches(str(name).strip().casefold(), by_normalized_name, n=1, cutoff=0.5)
    hint = f" Did you mean {by_normalized_name[matches[0]]!r}?" if matches else ""
    choices = f" Choose from {format_list(names)}." if names else ""
    return UnknownNameError(f"There is no {kind} named {name!r}.{hint}{choices}")

"""The reader's results: a table, and what was found while reading it."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from mlr_helpers.errors import DataError, Diagnostic, Location


@dataclass(frozen=True)
class Findings:
    """What the reader omitted, changed or could not decide.

    Attributes
    ----------
    notes : sequence of Diagnostic
        One note for each omission, conversion or ambiguous column.
    column_errors : mapping of column name to (DataError, list)
        Why a column was left as text, and the cells in it that are the cause.
    table_starts : sequence of str
        Columns that follow an empty column, and so may start another table.
    hidden_columns : sequence of str
        Columns that the workbook hides.
    location : Location
        The file and sheet.
    labeled_columns : sequence of str
        Columns that have value labels in a Stata file.
    original : pandas.DataFrame, optional
        The table as read, indexed by the file's lines.

    Examples
    --------
    >>> Findings().notes
    ()
    """

    notes: Sequence[Diagnostic] = ()
    column_errors: Mapping[Hashable, tuple[DataError, list]] = field(default_factory=dict)
    table_starts: Sequence[str] = ()
    hidden_columns: Sequence[str] = ()
    location: Location = Location("the table")  # noqa: RUF009  (it is immutable)
    labeled_columns: Sequence[str] = ()
    original: pd.DataFrame | None = field(default=None, compare=False, repr=False)

    def get_column_error(self, column: pd.Series) -> DataError | None:
        """Return the reader's error for `column`, unless the user has since corrected it."""
        error, cells = self.column_errors.get(self._find_original_name(column), (None, []))
        is_unresolved = error and column.dtype != "category" and column.isin(cells).any()
        return copy(error) if is_unresolved else None

    def _find_original_name(self, column: pd.Series) -> Hashable:
        """Return the name in the file of `column`, which may have been renamed or copied."""
        if (original := self.original) is None or column.name in original:
            return column.name
        return next((n for n in self.column_errors if column.isin(original[n]).all()), column.name)


class Table(pd.DataFrame):
    r"""The DataFrame that `read_table` returns.

    Attributes
    ----------
    findings : Findings
        Used by `fit`, `choose_predictors` and `write_report`. Copies and selections keep it.

    Examples
    --------
    >>> import io, mlr_helpers as mlr
    >>> table = mlr.read_table(io.StringIO("area,price\n50,1200\n61,NA\n72,980\n"))
    >>> table.dropna().index_by_line().index.tolist()
    [2, 4]
    """

    _metadata = ["findings"]  # noqa: RUF012
    findings = Findings()
    _constructor = property(lambda self: Table)

    def check_columns(self, names: Sequence[Hashable]) -> None:
        """Raise the reader's error for a column in `names`, which names the line. Used by `fit`."""
        for _, column in self.items() if self.findings.column_errors else ():
            if column.name in names and (error := self.findings.get_column_error(column)):
                raise error

    def index_by_line(self) -> Self:
        """Return the table indexed by the file's lines, or unchanged if they are no longer known.

        The index must still identify the rows as read, which the unedited columns must confirm.
        """
        original, index = self.findings.original, self.index
        if original is None or index.name or index.dtype.kind != "i" or not self.columns.is_unique:
            return self
        if not index.isin(range(len(original))).all():
            return self
        rows, shared = original.iloc[index], original.columns.intersection(self.columns)
        unedited = [name for name in shared if rows[name].array.equals(self[name].array)]
        if unedited and (len(unedited) == original.shape[1] or _is_key(original[unedited])):
            return self.set_axis(rows.index)
        return self


def _is_key(columns: pd.DataFrame) -> bool:
    return not columns.dropna().duplicated().any()


def get_findings(data: pd.DataFrame | None) -> Findings:
    """Return the findings of a `Table`, or empty findings for any other `data`."""
    return data.findings if isinstance(data, Table) else Findings()

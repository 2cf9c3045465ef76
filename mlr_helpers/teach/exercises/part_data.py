"""The methods through which a notebook's cells read a variant's data."""

from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

lazy import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, make_unknown_name_error

from .choices import Matching
from .questions import Lettered, Question
from .variants import Part

MISSING_ID_ADVICE = [
    "Type your student id first.",
    'Put it between the quotes of student_id = "" in the first code cell, and run that cell again.',
]


class Given(SimpleNamespace):
    """Named values, displayed as a one-row table and read as attributes."""

    def _repr_html_(self) -> str:
        return pd.DataFrame([vars(self)], dtype=str).to_html(index=False)


class PartData:
    """The base class of `Sheet`. `part` is None until a student has typed their id."""

    def __init__(self, part: Part | None) -> None:
        self._part = part
        self._directory: TemporaryDirectory[str] | None = None

    @property
    def _data(self) -> Part:
        if self._part is None:  # default data would let a student solve the wrong variant
            raise InvalidArgumentError(" ".join(MISSING_ID_ADVICE), code="no_student_id")
        return self._part

    @property
    def _questions(self) -> dict[str, Question]:
        return {question.name: question for question in self._data.questions}

    def table(self, name: str) -> pd.DataFrame:
        """Return a new copy of one of the sheet's tables.

        Parameters
        ----------
        name : str
            The table's name.

        Returns
        -------
        DataFrame
            The table, indexed from 1.

        Examples
        --------
        >>> from mlr_helpers.teach.exercises import Sheet
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.table("kiosk").columns.tolist()
        ['y', 'X1', 'X2']
        """
        table = pd.DataFrame(get_named_item("table", name, self._data.tables))
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))

    def given(self, name: str) -> Given:
        """Return the input values of a question.

        Parameters
        ----------
        name : str
            The name of the set of values.

        Returns
        -------
        Given
            A namespace with one attribute for each value.

        Examples
        --------
        >>> from mlr_helpers.teach.exercises import Sheet
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.given("new_day")
        Given(X1=11, X2=4)
        """
        return Given(**get_named_item("set of values", name, self._data.givens))

    def file(self, name: str) -> Path:
        """Write one of the sheet's data files to a temporary directory.

        Parameters
        ----------
        name : str
            The file's name.

        Returns
        -------
        Path
            The file. It is deleted with the sheet.

        Examples
        --------
        >>> from mlr_helpers.teach.exercises import Sheet
        >>> sheet = Sheet("09")
        Exercises 09: 18 questions, 33 marks.
        >>> sheet.file("survey.csv").is_file()
        True
        """
        text = get_named_item("file", name, self._data.files)
        self._directory = self._directory or TemporaryDirectory(prefix="mlr_")
        path = Path(self._directory.name, Path(name).name)
        path.write_text(text, encoding="utf-8")
        return path

    def letter(self, name: str, substring: str) -> str:
        """Return the letter of an option, which differs between variants.

        Parameters
        ----------
        name : str
            The name of a multiple-choice question.
        substring : str
            Text that occurs in exactly one option.

        Returns
        -------
        str
            The letter to pass to `check`.

        Examples
        --------
        >>> from mlr_helpers.teach.exercises import Sheet
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.letter("meaning", "same temperature")
        'B'
        """
        options = self._get_lettered(name).options
        letters = [letter for letter, text in options.items() if substring in text]
        if len(letters) != 1:
            raise InvalidArgumentError(f"{len(letters)} options contain {substring!r}; expected 1.")
        return letters[0]

    def rows(self, name: str) -> list[str]:
        """Return the rows of a matching question, in order.

        Parameters
        ----------
        name : str
            The name of a question with lettered options. Other kinds than `Matching` have no rows.

        Examples
        --------
        >>> from mlr_helpers.teach.exercises import Sheet
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.rows("plot")
        []
        """
        question = self._get_lettered(name)
        return list(question.rows) if isinstance(question, Matching) else []

    def _get_lettered(self, name: str) -> Lettered:
        lettered = {
            key: item for key, item in self._questions.items() if isinstance(item, Lettered)
        }
        return get_named_item("multiple-choice question", name, lettered)


def get_named_item[Item](kind: str, name: str, items: dict[str, Item]) -> Item:
    if name not in items:
        raise make_unknown_name_error(kind, name, items)
    return items[name]

"""Run the generator of a question file, which is the first cell of a Jupytext percent script.

Only cells.py parses the other cells, so that grading never imports Jupytext.
"""

import base64
import json
import re
import traceback
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import pandas as pd

from mlr_helpers.errors import (
    FileFormatError,
    InvalidArgumentError,
    LimitError,
    Location,
    make_unknown_name_error,
)
lazy from mlr_helpers import read_table

from .questions import MEDIA, Question
from .records import hash_data
from .variants import PRACTICE, Part, PartGenerator, generate_part

BANK_DIRECTORY = Path(__file__).with_name("bank").resolve()
# Comments and cell markers, then the first line of code, then every line up to the next marker.
GENERATOR_PATTERN = re.compile(r"(?:\s*#.*\n)*+\s*\S(?s:.*?)(?=^# ?%%|\Z)", re.MULTILINE)
NAME_PATTERN = re.compile(r"\w[\w .-]*")  # safe in a string literal and in a file name
MAX_PACKED_BYTES = 5_000_000
LOADING_FILE: ContextVar[QuestionFile] = ContextVar("LOADING_FILE")


class QuestionFile:
    """One part. `source` and `tables` replace the file and its data in a student's handout."""

    def __init__(self, path: Path, source: str | None = None, tables: Sequence[str] = ()) -> None:
        self.path, self.tables = path, list(tables)  # as JSON, in the order of the read_data calls
        self.unread_tables = iter(tables)
        self.is_own = source is not None or not path.resolve().is_relative_to(BANK_DIRECTORY)
        with self.locate_errors():
            source = path.read_text(encoding="utf-8-sig") if source is None else source
        end = match.end() if (match := GENERATOR_PATTERN.match(source)) else 0
        self.generator_source, self.cells_source = source[:end], source[end:]

    @contextmanager
    def locate_errors(self, code: str = "") -> Iterator[None]:
        """Raise any exception as a FileFormatError that names this file, and the line or `code`."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in frames if frame.filename == str(self.path)]
            cause = f"{type(error).__name__}: {error}" + (f"\nThe code is:\n{code}" if code else "")
            raise FileFormatError(cause, Location(str(self.path), lines[-1:])) from error

    def make_error(self, cause: str) -> FileFormatError:
        return FileFormatError(cause, Location(str(self.path)))

    @cached_property
    def generator(self) -> PartGenerator:
        namespace: dict[str, Any] = {"__name__": __name__}
        with LOADING_FILE.set(self), self.locate_errors():
            exec(compile(self.generator_source, self.path, "exec"), namespace)
        if "generate" not in namespace:
            raise self.make_error("The first cell must define the function `generate(draw)`.")
        return namespace["generate"]

    @cached_property
    def questions(self) -> Sequence[Question]:
        """The practice variant's questions, whose declarations are validated."""
        questions = self.generate(PRACTICE).questions
        for index, question in enumerate(questions):
            name, earlier = question.name, [item.name for item in questions[:index]]
            if not NAME_PATTERN.fullmatch(name) or name in earlier:
                raise self.make_error(f"The question name {name!r} is repeated, or is not a word.")
            if not isinstance(question.marks, int) or question.marks < 1:
                raise self.make_error(f"The marks of {name!r} must be a positive integer.")
            if not set(question.needs) <= set(earlier):
                raise self.make_error(f"`needs` of {name!r} must be a list from {earlier}.")
            if not set(question.media) <= set(MEDIA):
                raise self.make_error(f"`media` of {name!r} must be a list from {list(MEDIA)}.")
        return questions

    def generate(self, variant: str) -> Part:
        generator = self.generator
        with self.locate_errors():
            part = generate_part(generator, variant, seed_key=self.path.stem)
        for question in part.questions if self.is_own else []:
            data = [part.tables, part.givens, part.files, question.list_inputs()]
            question.data_digest = hash_data(data)
        return part


def read_data(name: str, columns: Sequence[str] | None = None, **options: Any) -> pd.DataFrame:
    """Return a data file's table. Call it in a question file, above `generate`.

    A notebook handout contains the whole result, so that students need no copy of the file.

    Parameters
    ----------
    name : str
        The file's path, relative to the question file.
    columns : sequence of str, optional
        The columns to keep. The others never reach the students.
    **options
        Passed to `mlr_helpers.read_table`.

    Examples
    --------
    In a question file beside carseats.csv::

        STORES = read_data("carseats.csv", ["Sales", "Price"]).dropna()
    """
    if (file := LOADING_FILE.get(None)) is None:
        raise InvalidArgumentError("Call read_data in a question file, outside any function.")
    if (text := next(file.unread_tables, None)) is None:
        table = read_table(file.path.parent / name, **options)
        if unknown_names := [column for column in columns or [] if column not in table]:
            raise make_unknown_name_error("column", unknown_names[0], table)
        values = table[list(columns or table)].to_dict("list")
        file.tables.append(text := json.dumps(values, default=str))
    # The instructor also gets the table by way of JSON, so that both have the same dtypes.
    return pd.DataFrame(json.loads(text))


def pack_files(files: Iterable[QuestionFile]) -> str:
    """Return the generators and the data of `files`, without their solutions, as ASCII text."""
    contents = {file.path.stem: [file.generator_source, file.tables] for file in files}
    packed = base64.b64encode(zlib.compress(json.dumps(contents).encode())).decode()
    if len(packed) > MAX_PACKED_BYTES:
        raise LimitError(
            f"The questions' data would add {len(packed) / 1e6:.1f} MB to a handout, and the limit "
            f"is {MAX_PACKED_BYTES / 1e6:g} MB. Keep fewer rows, or pass `columns` to read_data."
        )
    return packed


def unpack_files(packed: str) -> dict[str, QuestionFile]:
    """Return the files of `pack_files` by stem. They are code: never unpack a submission's."""
    contents = json.loads(zlib.decompress(base64.b64decode(packed)))
    return {stem: QuestionFile(Path(f"{stem}.py"), *content) for stem, content in contents.items()}

"""Refuse an edited copy of the course, because handouts are built from the installed questions."""

import json
from pathlib import Path

import nbformat

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach import course
from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY

from .notebooks import DIGEST_KEY, hash_sources

# The digests of the notebooks of the releases that did not store one in each notebook.
RELEASED_DIGESTS_PATH = Path(__file__).with_name("released_digests.json")


def check_local_course(assignment: Assignment) -> list[Path]:
    """Raise if the working directory's course has edits that `assignment` would omit.

    Return that course's unedited notebooks that are from another release.
    """
    if (directory := course.find_local_course()) is None:
        return []
    files = [section.file for section in assignment.sections if not section.file.is_own]
    outdated_paths = []
    for name in dict.fromkeys(file.path.parent.name for file in files):
        check_question_files(directory.resolve().parent, name)
        for relative_path in (f"solutions/{name}.ipynb", f"exercises/{name}.ipynb"):
            if (path := directory / relative_path).is_file():
                installed_path = course.NOTEBOOK_DIRECTORY / relative_path
                if read_digest(path, name) != read_digest(installed_path, name):
                    outdated_paths.append(path)
    return outdated_paths


def read_digest(path: Path, lesson_name: str) -> str:
    """Return the digest of the notebook's cells, and raise if they were edited."""
    try:
        digest = hash_sources(notebook := nbformat.read(path, as_version=4))
    except ValueError, AttributeError, nbformat.ValidationError:
        raise FileFormatError(f"{path} is damaged, or is not a notebook.") from None
    if digest in [
        notebook.metadata.get(DIGEST_KEY),
        *json.loads(RELEASED_DIGESTS_PATH.read_bytes()),
    ]:
        return digest
    raise FileFormatError(
        f"{path} was edited, but handouts are built from question files. To change a question, "
        f"copy its file from {BANK_DIRECTORY / lesson_name}, edit the copy, and list it in an "
        "assignment file such as week1.toml. To omit a question, list only the others. Then "
        f"rename {path}, and rerun.",
        code="edited_notebook",
    )


def check_question_files(clone_directory: Path, lesson_name: str) -> None:
    installed_directory = BANK_DIRECTORY / lesson_name
    relative_directory = Path(*installed_directory.parts[-5:])
    for path in filter(Path.is_file, (clone_directory / relative_directory).glob("[!.]*")):
        installed_path = installed_directory / path.name
        if not installed_path.is_file() or (
            path.read_bytes().split() != installed_path.read_bytes().split()
        ):
            raise FileFormatError(
                f"{path} differs from the installed questions, which mlr uses. In "
                f'{clone_directory}, run: python -m pip install -e ".[teach]"',
                code="edited_bank",
            )

"""`mlr assign` inside an edited or outdated copy of the course."""

import shutil
from pathlib import Path

import nbformat
import pytest

from mlr_helpers.teach.assignments import local_edits
from mlr_helpers.teach.assignments.notebooks import DIGEST_KEY, hash_sources
from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY, START_PAGE
from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY
from tests.support.notebooks import read_notebook, run_cli, write_notebook

SOLUTIONS, EXERCISES = (
    Path("notebooks", name, "01_by_hand.ipynb") for name in ("solutions", "exercises")
)


@pytest.fixture(autouse=True)
def copy_course(tmp_path, monkeypatch):
    for path in (SOLUTIONS, EXERCISES, Path("notebooks", START_PAGE)):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(NOTEBOOK_DIRECTORY / path.relative_to("notebooks"), tmp_path / path)
    monkeypatch.chdir(tmp_path)
    Path("week.toml").write_text('questions = ["04", "01/sums"]')


def edit_notebook(path):
    notebook = read_notebook(path)
    notebook.cells.append(nbformat.v4.new_markdown_cell("Due on Friday."))
    write_notebook(notebook, path)
    return notebook


def edit_question_file():
    directory = Path("mlr_helpers/teach/exercises/bank/01_by_hand")
    shutil.copytree(BANK_DIRECTORY / directory.name, directory)
    with (directory / "kiosk.py").open("a") as file:
        file.write("# Due on Friday.\n")


@pytest.mark.parametrize("identifier", ["01", "week.toml"])
@pytest.mark.parametrize(
    ("edit_course", "expected"),
    [
        (lambda: edit_notebook(EXERCISES), "built from question files"),
        (lambda: edit_notebook(SOLUTIONS), "copy its file from"),
        (edit_question_file, "differs from the installed questions"),
        (lambda: SOLUTIONS.write_text("{"), "is damaged"),
    ],
)
def test_edit_that_handout_would_omit_is_refused(identifier, edit_course, expected, capsys):
    edit_course()
    assert run_cli("assign", identifier, "--out", "out") == 1
    assert expected in capsys.readouterr().err
    assert not Path("out").exists()


def test_edit_is_refused_in_the_installed_clone(monkeypatch, tmp_path):
    monkeypatch.setattr("mlr_helpers.teach.course.NOTEBOOK_DIRECTORY", tmp_path / "notebooks")
    edit_notebook(SOLUTIONS)
    assert run_cli("assign", "01", "--out", "out") == 1


def test_unedited_copy_and_edit_to_another_lesson_are_accepted(capsys):
    assert run_cli("assign", "01", "--out", "out") == 0
    edit_notebook(SOLUTIONS)
    assert run_cli("assign", "02", "--out", "out") == 0
    assert capsys.readouterr().err == ""


def test_unedited_copy_of_older_release_is_reported(monkeypatch, capsys):
    notebook = edit_notebook(SOLUTIONS)
    del notebook.metadata[DIGEST_KEY]
    write_notebook(notebook, SOLUTIONS)
    (path := Path("digests.json")).write_text(f'["{hash_sources(notebook)}"]')
    monkeypatch.setattr(local_edits, "RELEASED_DIGESTS_PATH", path)
    assert run_cli("assign", "01", "--out", "out") == 0
    assert "is from another release" in capsys.readouterr().err

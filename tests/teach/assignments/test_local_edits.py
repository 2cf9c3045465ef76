"""Edited copies of the course, and the manual's "Add a question"."""

import os
import re
import shutil
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from mlr_helpers.teach.exercises.lessons import lesson_01

from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY, START_PAGE
from mlr_helpers.teach.exercises import Sheet
from tests.support.notebooks import (
    answer_handout,
    get_cell,
    read_gradebook,
    read_notebook,
    run_cli,
    start_kernel,
    write_notebook,
    write_roster,
)

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
PART_CODE, *CELL_SOURCES = map(dedent, re.findall(r"```python\n(.*?)\n *```", MANUAL, re.DOTALL))
SOLUTIONS, EXERCISES = (
    Path("notebooks", name, "01_by_hand.ipynb") for name in ("solutions", "exercises")
)


@pytest.fixture(autouse=True)
def copy_course(tmp_path, monkeypatch):
    for path in (SOLUTIONS, EXERCISES, Path("notebooks", START_PAGE)):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(NOTEBOOK_DIRECTORY / path.relative_to("notebooks"), tmp_path / path)
    monkeypatch.chdir(tmp_path)


def insert_cells(path, *cells):
    notebook = read_notebook(path)
    notebook.cells[-2:-2] = cells
    write_notebook(notebook, path)


def assign_handout(out, *options):
    assert run_cli("assign", "01", "--out", out, "--seed", "frozen", *options) == 0
    return read_notebook(next(Path(out).iterdir()))


def add_part(monkeypatch):
    exec(PART_CODE, namespace := dict(vars(lesson_01)))
    monkeypatch.setattr(lesson_01, "PARTS", [*lesson_01.PARTS, namespace["build_residual_part"]])


def test_copies_are_graded_on_the_questions_they_were_given(classroom, monkeypatch):
    write_roster(classroom.roster, ["0042", "before", "after"])
    files = {"a.ipynb": read_notebook(ROOT / "tests/frozen/format_1/01_by_hand.json")}
    files["b.ipynb"] = answer_handout(assign_handout("before"), typed_id="before")
    with monkeypatch.context() as patcher:
        add_part(patcher)
        insert_cells(SOLUTIONS, *map(nbformat.v4.new_code_cell, CELL_SOURCES))
        files["c.ipynb"] = answer_handout(assign_handout("after"), typed_id="after")
        classroom.grade(files, "--seed", "frozen")
    rows = read_gradebook(classroom.out)
    actual = [(row["score"], row["max_score"], row["q9_residual"]) for row in rows.values()]
    assert actual == [("13", "15", ""), ("15", "15", ""), ("16", "16", "1")]
    classroom.grade(files, "--seed", "frozen")  # with an install that lacks the question
    assert read_gradebook(classroom.out) == rows


def test_manual_question_runs_in_worked_handout(monkeypatch, tmp_path):
    add_part(monkeypatch)
    insert_cells(SOLUTIONS, *map(nbformat.v4.new_code_cell, CELL_SOURCES))
    notebook = assign_handout("trial", "--solutions")
    cell = get_cell(notebook, "setup")
    install = (
        f"from {lesson_01.__name__} import *\n{PART_CODE}\nPARTS.append(build_residual_part)\n"
    )
    cell.source = install + cell.source.replace('student_id = ""', 'student_id = "a"')
    with start_kernel(tmp_path) as execute_notebook:
        assert "16 of 16" in execute_notebook(notebook).cells[-1].outputs[0].data["text/plain"]


def test_edited_solution_notebook_is_used_and_deleted_question_has_no_marks():
    insert_cells(SOLUTIONS, nbformat.v4.new_markdown_cell("Due on Friday."))
    notebook = read_notebook(SOLUTIONS)
    notebook.cells.remove(get_cell(notebook, "separate"))
    write_notebook(notebook, SOLUTIONS)
    handout = answer_handout(assign_handout("out"), typed_id="a")
    assert handout.cells[-3].source == "Due on Friday."
    assert "7 questions, 12 marks" in get_cell(handout, "setup").outputs[0].data["text/plain"]


def edit_question_bank():
    (path := Path(*lesson_01.__name__.split(".")).with_suffix(".py")).parent.mkdir(parents=True)
    path.write_text(Path(lesson_01.__file__).read_text("utf-8") + PART_CODE, "utf-8")


@pytest.mark.parametrize(
    ("edit_course", "expected"),
    [
        (lambda: insert_cells(EXERCISES, nbformat.v4.new_markdown_cell("Due")), "Make the edits"),
        (lambda: insert_cells(SOLUTIONS, nbformat.v4.new_code_cell(CELL_SOURCES[1])), "'residual'"),
        (edit_question_bank, "differs from the installed questions"),
        (lambda: SOLUTIONS.write_text("{"), "is damaged"),
    ],
)
def test_unusable_edit_is_refused(edit_course, expected, capsys):
    edit_course()
    assert run_cli("assign", "01", "--out", "out") == 1
    assert expected in capsys.readouterr().err
    assert not Path("out").exists()


def test_installed_clone_is_refused_only_if_exercises_were_edited_last(monkeypatch, tmp_path):
    monkeypatch.setattr("mlr_helpers.teach.course.NOTEBOOK_DIRECTORY", tmp_path / "notebooks")
    insert_cells(SOLUTIONS, nbformat.v4.new_markdown_cell("Due on Friday."))
    os.utime(EXERCISES, (0, 0))
    assert run_cli("assign", "01", "--out", "out") == 0
    insert_cells(EXERCISES, nbformat.v4.new_markdown_cell("Due on Monday."))
    os.utime(SOLUTIONS, (0, 0))
    assert run_cli("assign", "01", "--out", "out") == 1


def test_sheet_names_question_that_install_lacks():
    with pytest.raises(ValueError, match="lacks the question 'residual'"):
        Sheet("01", questions=["sums", "residual"])

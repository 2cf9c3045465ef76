"""Answered notebooks of released formats earn the marks in the gradebooks stored beside them.

Each pair was written by the release that introduced its format. Never edit or regenerate one.
"""

from pathlib import Path

import pytest

from mlr_helpers.teach.exercises.records import FORMAT_1_QUESTIONS
from tests.support.notebooks import (
    read_gradebook,
    read_notebook,
    run_cli,
    write_notebook,
    write_roster,
)

FROZEN_DIRECTORY = Path(__file__).parents[2] / "frozen"
FORMAT_1_PATHS = sorted((FROZEN_DIRECTORY / "format_1").glob("*.json"))
FORMAT_2_PATHS = sorted((FROZEN_DIRECTORY / "format_2").glob("*.json"))


def test_format_1_fixtures_cover_all_released_lessons():
    assert {int(path.name[:2]) for path in FORMAT_1_PATHS} == set(range(1, 10))


def test_format_2_fixtures_include_both_kinds_of_handout():
    assert {read_notebook(path).metadata.mlr.student_id for path in FORMAT_2_PATHS} == {"", "0042"}


@pytest.mark.parametrize("path", FORMAT_1_PATHS, ids=lambda path: path.stem)
def test_format_1_question_list_matches_released_gradebook(path):
    (row,) = read_gradebook(path.with_suffix(".csv")).values()
    names = [column.partition("_")[2] for column in list(row)[4:]]
    assert FORMAT_1_QUESTIONS[path.name[:2]].split() == names


@pytest.mark.parametrize("rerun", [False, True], ids=["stored", "rerun"])
@pytest.mark.parametrize(
    "path", FORMAT_1_PATHS + FORMAT_2_PATHS, ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_frozen_notebook_earns_recorded_marks(path, rerun, execute_notebook, tmp_path):
    expected = read_gradebook(path.with_suffix(".csv"))
    notebook = read_notebook(path)
    notebook = execute_notebook(notebook, with_images=False) if rerun else notebook
    write_notebook(notebook, tmp_path / "submissions" / "a.ipynb")
    roster = write_roster(tmp_path / "roster.csv", expected)
    options = ["--roster", roster, "--out", tmp_path / "grades.csv", "--seed", "frozen"]
    assert run_cli("grade", path.name[:2], tmp_path / "submissions", *options) == 0
    actual = read_gradebook(tmp_path / "grades.csv")
    assert actual.keys() == expected.keys()
    for student_id, row in expected.items():
        assert {column: actual[student_id][column] for column in row} == row

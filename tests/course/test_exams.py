"""The midterm and the final, as `mlr start` copies them."""

from pathlib import Path

import pytest

from mlr_helpers.teach import course
from mlr_helpers.teach.exercises.assignment import load_assignment
from tests.support import notebooks


def list_question_names(exam):
    assignment = load_assignment(course.NOTEBOOK_DIRECTORY / "exams" / f"{exam}.toml")
    return {question.name for question in assignment.questions}


@pytest.mark.parametrize(("exam", "minutes"), [("midterm", 75), ("final", 150)])
def test_copied_exam_prints_every_question(exam, minutes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert notebooks.run_cli("start", "course", "--no-launch") == 0
    monkeypatch.chdir("course")
    assert notebooks.run_cli("assign", f"exams/{exam}.toml", "--format", "html") == 0
    assignment = load_assignment(f"exams/{exam}.toml")
    paper = Path(f"{exam}_version_1.html").read_text(encoding="utf-8")
    assert all(question.title.split("'")[0] in paper for question in assignment.questions)
    assert assignment.select_medium("paper")[1] == []
    assert 2 <= minutes / assignment.max_score <= 3


def test_final_repeats_no_midterm_question():
    assert not list_question_names("midterm") & list_question_names("final")


def test_exams_cover_every_required_lesson():
    names = list_question_names("midterm") | list_question_names("final")
    assert {name[:2] for name in names} == {f"{number:02}" for number in range(1, 15)} - {"03"}

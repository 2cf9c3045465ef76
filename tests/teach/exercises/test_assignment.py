"""Assignment files: their entries, their numbering and their refusals."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from mlr_helpers.errors import DataError
from mlr_helpers.teach.assignments.handouts import Handout
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment
from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY
from mlr_helpers.teach.grading.marking import mark_submission
from mlr_helpers.teach.grading.submissions import parse_notebook, parse_submission
from tests.support import notebooks


@pytest.fixture(autouse=True)
def enter_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load_entries(*entries, name="week.toml"):
    Path(name).write_text(f'title = "A week"\nquestions = {list(entries)}', encoding="utf-8")
    return load_assignment(name)


def get_text(assignment):
    return "\n".join(cell.source for cell in Handout(assignment, "0").build_notebook("a").cells)


def test_questions_are_numbered_straight_through_with_their_references():
    text = get_text(
        load_entries("1/sums", "01_by_hand/slopes", "## Tests", "10/partial", "10/conclusion")
    )
    assert re.findall(r"### Question (\d+)", text) == ["1", "2", "3", "4"]
    assert "the test in question 3," in text
    assert text.count('sheet.table("01/kiosk")') == text.count("## Tests") == 1
    assert "new_day" not in text


def test_lessons_that_share_names_keep_their_own_data(execute_notebook):
    assignment = load_entries("01/slip", "03/slip", "05/slip", "09/reading", "06/slip")
    handout = Handout(assignment, "0", with_solutions=True).build_notebook("a")
    notebook = execute_notebook(handout, with_images=False)
    assert "10 of 10" in notebooks.get_output_text(notebook.cells[-1])
    assert len(parse_notebook("a.ipynb", notebook).answers) == 5


def test_questions_that_share_a_name_are_shuffled_independently():
    assignment = load_entries("02/plot", "03/plot")
    pairs = (assignment.generate_questions(str(variant)) for variant in range(20))
    assert any(a.get_expected_answer() != b.get_expected_answer() for a, b in pairs)


def test_one_assignment_can_hold_the_whole_course():
    expected = sum(load_assignment(lesson).max_score for lesson in list_lesson_ids())
    assert load_entries(*list_lesson_ids()).max_score == expected


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["01/slopes"], "needs '01/sums' before it.*'01/intercept'"),
        (["01/slopes", "01/sums"], "needs '01/sums' before it"),
        (["01/sums", "04", "01/slopes"], "needs '01/sums' before it"),
        (["01/slope"], "Did you mean '01/slopes'.*Choose from '01/sums'"),
        (["01/"], "Choose from '01/sums'"),
        (["77/sums"], "no lesson '77'. Choose from 01, 02"),
        (["carseats"], "with its suffix"),
        (["absent.py"], "no question file named 'absent.py'"),
        (["01", "01/sums"], "'01/sums' is listed twice"),
        ([], "must end with a question"),
        (["01", "## Lost"], "must end with a question"),
        ([4], "Expected `str`, got `int`"),
    ],
)
def test_invalid_entry_is_refused_with_the_choices(entries, expected):
    with pytest.raises(DataError, match=f"^week.toml: .*{expected}"):
        load_entries(*entries)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b'questions = ["01"', "Unclosed array"),
        (b'question = ["01"]', "unknown field `question`"),
        ('questions = ["01"]'.encode("utf-16"), "is a UTF-8 file"),
    ],
)
def test_malformed_file_is_refused(content, expected):
    Path("week.toml").write_bytes(content)
    with pytest.raises(DataError, match=expected):
        load_assignment("week.toml")


def test_file_saved_by_notepad_is_read():
    Path("week.toml").write_bytes(b'\xef\xbb\xbftitle = "W"\r\nquestions = ["01/sums"]\r\n')
    assert load_assignment("week.toml").max_score == 2


@pytest.mark.parametrize("name", ["01.toml", "1.toml", "it's.toml"])
def test_ambiguous_or_unsafe_file_name_is_refused(name):
    with pytest.raises(DataError, match="Rename"):
        load_entries("04", name=name)


def test_copied_course_file_is_found_relative_to_the_assignment_file():
    Path("term/own").mkdir(parents=True)
    (BANK_DIRECTORY / "01_by_hand" / "kiosk.py").copy_into("term/own")
    assignment = load_entries("own/kiosk.py/sums", "01/sums", name="term/week.toml")
    assert [question.name for question in assignment.questions] == ["kiosk/sums", "01/sums"]


def test_medium_omits_and_returns_each_unsuitable_question():
    selected, omitted = load_entries("02/products", "02/theta", "04/omitted").select_medium("paper")
    assert [question.name for question in selected.questions] == ["02/products", "04/omitted"]
    assert [question.name for question in omitted] == ["02/theta"]


def test_heading_of_omitted_questions_moves_only_within_its_scope():
    assignment = load_entries("10", "04/omitted", "## Last", "01/function", "06/error")
    headings = [section.heading for section in assignment.select_medium("paper")[0].sections]
    assert list(filter(None, headings)) == ["## With a pencil", "## Last"]


def test_existing_copies_with_older_questions_are_refused(capsys):
    arguments = ["assign", "week.toml", "--roster", notebooks.write_roster(Path("r.csv"), ["a"])]
    load_entries("01/sums")
    assert notebooks.run_cli(*arguments) == notebooks.run_cli(*arguments) == 0
    load_entries("01/sums", "01/slopes")
    assert notebooks.run_cli(*arguments) == 1
    assert "before the questions" in capsys.readouterr().err


def test_generating_questions_imports_no_notebook_library():
    script = (
        "import sys; from mlr_helpers.teach.exercises import Sheet; Sheet('01');"
        "assert not {'jupytext', 'nbformat'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=BANK_DIRECTORY.parents[3])


@pytest.mark.parametrize("directory", ["format_1", "format_2"])
def test_part_added_to_a_lesson_does_not_change_the_marks_of_a_stored_notebook(directory):
    path = Path(__file__).parents[2] / "frozen" / directory / "01_by_hand.json"
    submission, lesson = parse_submission("a.ipynb", path.read_bytes()), load_assignment("01")
    extended = replace(lesson, sections=[load_assignment("06").sections[0], *lesson.sections])
    before, after = (mark_submission(submission, item, "frozen") for item in (lesson, extended))
    assert before.marks
    assert after == before

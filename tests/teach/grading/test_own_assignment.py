"""An instructor's assignment file: own questions, written answers, and later edits to both."""

import json

import pytest
from bs4 import BeautifulSoup

from mlr_helpers.teach.assignments.handouts import CLASS_ID, Handout
from mlr_helpers.teach.exercises.assignment import load_assignment
from tests.support.notebooks import answer_handout, read_gradebook

QUESTION_FILE = '''"""A sum, and a sentence about it."""

from mlr_helpers.teach.exercises import Numbers, Part, Written


def generate(draw):
    x = draw.integer(10, 99)
    double = Numbers("double", "Twice x", marks=3, key={"y": 2 * x}, decimals=0)
    return Part([double, Written("why", "The reason", marks=2)], givens={"value": {"x": x}})


# %% [markdown] question="double"
# Double x.

# %%
x = sheet.given("value").x

# %% tags=["answer"]
### BEGIN SOLUTION
y = 2 * x
### END SOLUTION
sheet.check("double", [y])

# %% [markdown] question="why"
# Explain.

# %% [markdown] tags=["explanation"]
# It is x plus x.

# %% [markdown] tags=["rubric"]
# One mark for each x.
'''
ESSAY = "Because <b>x</b> is\nadded to itself."
ANSWERS = {"01/sums": True, "own/double": True, "own/why": ESSAY}


class Week:
    def __init__(self, classroom):
        self.classroom, self.directory = classroom, classroom.directory
        self.path, self.question_path = self.directory / "week3.toml", self.directory / "own.py"
        self.question_path.write_text(QUESTION_FILE)
        self.path.write_text('title = "Week 3"\nquestions = ["01/sums", "own.py"]\n')
        handout = Handout(load_assignment(self.path), "spring").build_notebook(CLASS_ID)
        self.files = {"a.ipynb": answer_handout(handout, ANSWERS, "bo2")}

    def grade(self):
        return self.classroom.grade(self.files, lesson=self.path)["bo2"]

    def edit_question(self, old, new):
        assert old in QUESTION_FILE
        self.question_path.write_text(QUESTION_FILE.replace(old, new))


@pytest.fixture
def week(classroom):
    return Week(classroom)


def test_written_answer_is_shown_to_the_instructor_and_marked_by_override(week, classroom, capsys):
    assert week.grade() == "5"
    output = capsys.readouterr().out
    assert all(text in output for text in ("1 to be marked", "until you mark them: 1."))
    assert "This score leaves out" in classroom.read_page("bo2", "week3").text
    assert read_gradebook(classroom.out)["bo2"]["q3_own/why"] == ""
    assert "To be marked" in classroom.read_page("bo2", "week3").text
    html = (week.directory / "grades_report/week3_summary.html").read_text(encoding="utf-8")
    section = BeautifulSoup(html, "html.parser")("section")[2]
    assert all(text in section.text for text in (ESSAY, "One mark for each x", "bo2 (A Student)"))
    overrides = f"student_id,assignment,score,reason\n{section.code.text}1.5\n"
    (week.directory / "grades_overrides.csv").write_text(overrides)
    assert week.grade() == "6.5"
    page = classroom.read_page("bo2", "week3").text
    assert "6.5 of 7" in page
    assert "One mark for each x" not in page


@pytest.mark.parametrize(
    ("old", "new"), [("2 * x}", "3 * x}"), ("10, 99", "100, 999"), ("marks=3", "marks=1")]
)
def test_edited_question_lowers_no_mark(old, new, week):
    week.grade()
    week.edit_question(old, new)
    assert week.grade() == "5"


def test_corrected_key_raises_the_mark(week):
    week.edit_question("2 * x}", "3 * x}")
    assert week.grade() == "2"
    week.question_path.write_text(QUESTION_FILE)
    assert week.grade() == "5"


def test_answer_to_changed_data_is_reported_instead_of_wrong(week, classroom, capsys):
    week.edit_question("10, 99", "100, 999")
    week.grade()
    assert "data changed after the notebook was handed out" in capsys.readouterr().out
    assert read_gradebook(classroom.out)["bo2"]["q2_own/double"] == ""


def test_removed_question_and_deleted_files_lose_no_mark(week, classroom):
    week.grade()
    (week.directory / "grades_overrides.csv").write_text(
        "student_id,assignment,score,reason\nbo2,week3.toml/why,2,\n"
    )
    week.path.write_text('title = "Week 3"\nquestions = ["01/sums"]\n')
    assert week.grade() == "7"
    week.path.unlink()
    week.question_path.unlink()
    classroom.grade({})
    assert read_gradebook(week.directory / "grades_term.csv")["bo2"]["week3"] == "7"


def test_generator_in_a_submission_is_never_loaded(week):
    text, marker = json.dumps(week.files["a.ipynb"]), week.directory / "ran"
    week.files = {"a.ipynb": text.encode(), "own.py": f"open({str(marker)!r}, 'w')".encode()}
    week.files["week3.toml"] = b'title = "Mine"\nquestions = ["own.py"]\n'
    assert week.grade() == "5"
    assert not marker.exists()


def test_override_of_a_question_added_after_the_handout_counts(week):
    week.path.write_text('title = "Week 3"\nquestions = ["01/sums", "own.py", "01/plot"]\n')
    path = week.directory / "grades_overrides.csv"
    path.write_text("student_id,assignment,score,reason\nbo2,week3/01/plot,1,on paper\n")
    assert week.grade() == "6"

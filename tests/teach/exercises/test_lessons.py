"""Invariants of the exercises of every lesson."""

import ast
import json
import re
from functools import cache
from itertools import pairwise

import nbformat
import numpy as np
import pytest
from tools.blanks import EXERCISES_DIRECTORY

from mlr_helpers.teach.assignments.handouts import SELF_STUDY_TAG, Assignment
from mlr_helpers.teach.assignments.roster import Roster
from mlr_helpers.teach.assignments.solutions import (
    SOLUTION_PATTERN,
    SOLUTIONS_DIRECTORY,
    read_solution_notebook,
    strip_solutions,
)
from mlr_helpers.teach.course import LESSONS
from mlr_helpers.teach.exercises.answers import to_numbers
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.questions import Choice, Function, Numbers
from mlr_helpers.teach.exercises.variants import PRACTICE, derive_variant_id, generate_variant
from mlr_helpers.teach.grading.grader import Grader
from mlr_helpers.teach.grading.submissions import parse_submission
from tests.course.test_links import extract_links
from tests.support import notebooks
from tools import pins, prose

SOLUTION_PATHS = sorted(SOLUTIONS_DIRECTORY.glob("*.ipynb"))
SEED, CLASS_SIZE = "spring", 300
IDS = ["007", "zoë.o'neil@example.org", "20270413"]

parametrize_notebooks = pytest.mark.parametrize(
    "solution_path", SOLUTION_PATHS, ids=lambda path: path.stem
)
parametrize_lessons = pytest.mark.parametrize("lesson", pins.list_lesson_numbers())


@cache
def generate_class_variants(lesson):
    """Return the questions of the practice variant and of CLASS_SIZE students."""
    variants = [derive_variant_id(SEED, lesson, f"{number:05}") for number in range(CLASS_SIZE)]
    return [generate_variant(lesson, variant).questions for variant in [PRACTICE, *variants]]


def build_handout(solution_path, student_id, with_solutions):
    return Assignment(solution_path.stem, SEED, True, with_solutions).build_handout(student_id)


def grade_notebook(notebook, solution_path, student_id, directory):
    path = notebooks.write_notebook(notebook, directory / "work.ipynb")
    grader = Grader(solution_path.stem, SEED, Roster({student_id: []}))
    grader.add_submission(parse_submission(path.name, path.read_bytes()))
    return grader.grade_student(student_id)


def test_every_lesson_has_questions_solutions_and_exercises():
    assert pins.list_lesson_numbers() == [name[:2] for name in LESSONS]
    assert [path.name[:2] for path in SOLUTION_PATHS] == pins.list_lesson_numbers()
    assert sorted(path.name for path in EXERCISES_DIRECTORY.glob("*.ipynb")) == [
        path.name for path in SOLUTION_PATHS
    ]


def test_course_lessons_have_five_to_eight_questions():
    """Not parametrized, so that an instructor who adds a question can test that lesson alone."""
    for lesson in pins.list_lesson_numbers():
        assert 5 <= len(generate_variant(lesson, PRACTICE).questions) <= 8, lesson


@parametrize_notebooks
@pytest.mark.parametrize("student_id", IDS)
def test_solutions_earn_full_marks(solution_path, student_id, execute_notebook, tmp_path):
    notebook = execute_notebook(build_handout(solution_path, student_id, with_solutions=True))
    result = grade_notebook(notebook, solution_path, student_id, tmp_path)
    assert result.status == "ok"
    assert [item.grade.hint for item in result.question_results if item.grade.hint] == []
    assert result.score == sum(
        question.marks for question in generate_variant(solution_path.name[:2], PRACTICE).questions
    )
    assert notebooks.get_output_text(notebook.cells[-1]).startswith("All answered.")
    assert not [
        output
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.get("name") == "stderr"
    ]


@parametrize_notebooks
@pytest.mark.parametrize("student_id", IDS[:2])
def test_blank_handout_runs_and_is_not_graded(
    solution_path, student_id, execute_notebook, tmp_path
):
    notebook = execute_notebook(build_handout(solution_path, student_id, with_solutions=False))
    result = grade_notebook(notebook, solution_path, student_id, tmp_path)
    assert (result.status, result.score) == ("not run", None)
    questions = generate_variant(solution_path.name[:2], PRACTICE).questions
    assert notebooks.get_output_text(*notebook.cells).count("Not answered yet.") == len(questions)
    progress = notebooks.get_output_text(notebook.cells[-1])
    assert all(question.title in progress for question in questions)


@parametrize_notebooks
def test_prose_numbers_match_student_variant(solution_path, execute_notebook):
    source = read_solution_notebook(solution_path)
    notebook = build_handout(solution_path, IDS[0], with_solutions=True)
    checks = {}
    for index, cell in reversed(list(enumerate(notebook.cells))):
        original = next((other.source for other in source.cells if other.id == cell.id), "")
        if cell.cell_type == "markdown" and (
            expressions := prose.extract_check_expressions(original)
        ):
            code = f"print(__import__('json').dumps([*map(float, [{', '.join(expressions)}])]))"
            checks[cell.id] = prose.extract_numbers(original)
            notebook.cells[index] = nbformat.v4.new_code_cell(code, id=cell.id)
    notebook = execute_notebook(notebook) if checks else notebook
    for cell_id, numbers in checks.items():
        values = json.loads(notebooks.get_output_text(notebooks.get_cell(notebook, cell_id)))
        mismatches = prose.format_mismatches(numbers, [(cell_id, value) for value in values])
        assert not mismatches, f"Reword the cell, or tag it {SELF_STUDY_TAG}.\n{mismatches}"


@parametrize_notebooks
def test_exercise_notebook_matches_stripped_solutions(solution_path):
    exercises = read_solution_notebook(EXERCISES_DIRECTORY / solution_path.name)
    assert exercises.cells == strip_solutions(read_solution_notebook(solution_path)).cells, (
        "Run `python -m tools.blanks`."
    )


@parametrize_notebooks
def test_handout_contains_no_solution_answer_or_local_link(solution_path, tmp_path):
    source = read_solution_notebook(solution_path)
    handout = build_handout(solution_path, IDS[0], with_solutions=False)
    nbformat.validate(handout)
    assert not any(cell.get("outputs") or cell.get("attachments") for cell in handout.cells)
    text = "\n".join(cell.source for cell in handout.cells)
    assert not re.search(r"SOLUTION|<!--|sheet\.letter", text)
    assert (
        SEED not in json.dumps(handout.metadata) + notebooks.get_cell(handout, "whose-copy").source
    )

    public = "\n".join(SOLUTION_PATTERN.sub("", cell.source) for cell in source.cells)
    solutions = [
        match[0] for cell in source.cells for match in SOLUTION_PATTERN.finditer(cell.source)
    ]
    lines = {line.strip() for region in solutions for line in region.splitlines()}
    assert [line for line in lines if len(line) > 15 and line in text and line not in public] == []
    variant = handout.metadata.mlr["variant"]
    for question in generate_variant(solution_path.name[:2], variant).questions:
        assert not isinstance(question, Choice) or question.right not in text
    path = notebooks.write_notebook(handout, tmp_path / "handout.ipynb")
    assert [file for file, _ in extract_links(path) if file != path.resolve()] == []


@parametrize_notebooks
def test_notebook_checks_questions_in_order(solution_path):
    questions = generate_variant(solution_path.name[:2], PRACTICE).questions
    cells = read_solution_notebook(solution_path).cells
    text = "\n".join(cell.source for cell in cells)
    assert re.findall(r'sheet\.check\(\s*"(\w+)"', text) == [
        question.name for question in questions
    ]
    headings = re.findall(r"^#+ Question (\d+)\b.*\((\d+) marks?\)", text, re.MULTILINE)
    assert headings == [
        (str(n), str(question.marks)) for n, question in enumerate(questions, start=1)
    ]
    assert ast.unparse(ast.parse(cells[-1].source)) == "sheet.progress()"
    assert {type(question) for question in questions} >= {Numbers, Choice}


@parametrize_lessons
def test_expected_answers_earn_full_marks(lesson):
    for questions in generate_class_variants(lesson):
        assert [(question.name, question.marks) for question in questions] == [
            (question.name, question.marks) for question in generate_class_variants(lesson)[0]
        ]
        for question in questions:
            answers = [question.get_expected_answer()]
            if isinstance(question, Numbers):
                key = question.get_expected_answer()
                assert np.isfinite(key).all()
                answers.append(
                    list(map(round, key, question.get_decimal_counts(len(key)), strict=True))
                )
            if isinstance(question, Choice):
                assert len(set(question.order)) == 1 + len(question.wrong) > 2
            if isinstance(question, Function):
                assert len(question.cases) >= 3
            assert all(question.grade_answer(answer).marks == question.marks for answer in answers)


def list_mistaken_answers(question):
    """Return (expected hint, answer) for every known mistake of `question`."""
    if isinstance(question, Choice):
        return [(question.wrong[text], text) for text in question.wrong]
    if isinstance(question, Function):
        return question.mistakes
    exact = [(hint, to_numbers(values)) for hint, values in question.mistakes]
    return exact + [
        (hint, list(map(round, values, question.get_decimal_counts(len(values)), strict=True)))
        for hint, values in exact
    ]


@parametrize_lessons
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a mistaken function may divide by zero
def test_known_mistake_receives_its_hint_and_loses_marks(lesson):
    for questions in generate_class_variants(lesson)[:60]:
        for question in questions:
            for hint, answer in list_mistaken_answers(question):
                grade = question.grade_answer(question.parse_answer(answer).value)
                assert (question.name, grade.hint) == (question.name, hint)
                assert grade.marks < question.marks
                if isinstance(question, Numbers):
                    key = question.get_expected_answer()
                    for value, decimals in zip(
                        key, question.get_decimal_counts(len(key)), strict=True
                    ):
                        assert not decimals or f"{abs(value):.{decimals}f}" not in hint


@pytest.mark.parametrize(
    "hint", ["RAW_SUMS", "CROSS_SIGN", "ROUNDED_EARLY", "NO_ONES", "SLOPES_SWAPPED", "N_FOR_DF"]
)
def test_common_mistake_is_used_by_some_question(hint):
    questions = [
        question
        for lesson in pins.list_lesson_numbers()
        for question in generate_variant(lesson, PRACTICE).questions
    ]
    assert getattr(hints, hint) in {
        text for question in questions for text, _ in list_mistaken_answers(question)
    }


@parametrize_lessons
def test_answers_of_other_variant_are_incorrect(lesson):
    """A letter or a row index can match by chance. A computed value almost never does."""
    pairs = list(pairwise(generate_class_variants(lesson)))
    is_correct = np.array(
        [
            [
                a.grade_answer(b.get_expected_answer()).marks == a.marks
                for a, b in zip(questions, other_questions, strict=True)
            ]
            for questions, other_questions in pairs
        ]
    )
    assert not is_correct.all(axis=1).any()
    for question, match_rate in zip(pairs[0][0], is_correct.mean(axis=0), strict=True):
        assert match_rate < (0.45 if isinstance(question, Choice) else 0.02), question.name


@parametrize_lessons
def test_hints_do_not_depend_on_variant(lesson):
    hint_sets = [
        {hint for question in questions for hint, _ in list_mistaken_answers(question)}
        for questions in generate_class_variants(lesson)
    ]
    assert len(set().union(*hint_sets)) < 2 * len(hint_sets[0])


@parametrize_lessons
def test_arbitrary_json_scores_zero_without_raising(lesson):
    invalid_values = [
        True,
        -1e308,
        "Z",
        "",
        {},
        {"a": 1},
        [],
        [[]],
        [None],
        ["1"],
        [10**400],
        [[np.nan]] * 4,
    ]
    for question in generate_variant(lesson, PRACTICE).questions:
        for recorded in invalid_values:
            assert question.grade_answer(recorded).marks == 0
            assert isinstance(question.format_answer(recorded), str)


@parametrize_lessons
def test_lesson_digest_matches_pin(lesson):
    assert lesson in pins.read_pins(), "Run `python -m tools.pins` to pin a new lesson."
    assert pins.hash_lesson(lesson) == pins.read_pins()[lesson], (
        "Students who hold this lesson would now be graded on different data. Undo the change."
    )

"""Invariants of the exercises of every lesson."""

import json
import re
from functools import cache
from itertools import pairwise

import nbformat
import numpy as np
import pytest

from mlr_helpers.teach.assignments.handouts import Handout
from mlr_helpers.teach.assignments.notebooks import DIGEST_KEY, build_notebook
from mlr_helpers.teach.assignments.validation import validate_assignment
from mlr_helpers.teach.course import LESSONS
from mlr_helpers.teach.exercises import Choice, Function, Numbers
from mlr_helpers.teach.exercises.answers import to_numbers
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_lesson
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.cells import SELF_STUDY_TAG, read_texts
from mlr_helpers.teach.exercises.execution import render_workings
from mlr_helpers.teach.exercises.questions import Lettered
from mlr_helpers.teach.exercises.variants import PRACTICE, derive_variant_id
from mlr_helpers.teach.grading.marking import mark_submission
from mlr_helpers.teach.grading.submissions import parse_submission
from tests.course.test_links import extract_links
from tests.support import notebooks
from tools import pins, prose
from tools.exercises import get_notebook_path

SEED, CLASS_SIZE, STUDENT_ID = "spring", 300, "zoë.o'neil@example.org"

parametrize_lessons = pytest.mark.parametrize("lesson", list_lesson_ids())


@cache
def generate_class_variants(lesson):
    """Return the automatically graded questions of the practice variant and of a class."""
    variants = [derive_variant_id(SEED, lesson, f"{number:05}") for number in range(CLASS_SIZE)]
    return [
        [item for item in load_lesson(lesson).generate_questions(variant) if item.is_automatic]
        for variant in [PRACTICE, *variants]
    ]


def build_handout(lesson, with_solutions):
    return Handout(load_lesson(lesson), SEED, True, with_solutions).build_notebook(STUDENT_ID)


def mark_notebook(notebook, lesson):
    submission = parse_submission("work.ipynb", json.dumps(notebook).encode())
    return mark_submission(submission, load_lesson(lesson), SEED)


def test_every_lesson_has_a_question_set():
    assert sorted(load_lesson(lesson).name for lesson in list_lesson_ids()) == sorted(LESSONS)


@parametrize_lessons
def test_lesson_lists_each_file_and_has_unique_names(lesson):
    assignment = load_lesson(lesson)
    paths = [section.file.path for section in assignment.sections]
    assert sorted(paths) == sorted(paths[0].parent.glob("*.py"))
    parts = [section.generate(PRACTICE) for section in assignment.sections]
    for kind in ("tables", "givens", "files"):
        names = [name for part in parts for name in getattr(part, kind)]
        assert len(names) == len(set(names))
    assert len({item.name for item in assignment.questions}) == len(assignment.questions) >= 5


@parametrize_lessons
def test_each_solution_matches_its_key_with_only_its_prerequisites(lesson):
    validate_assignment(load_lesson(lesson), variant_count=3, solved_count=3)


@parametrize_lessons
@pytest.mark.parametrize("with_solutions", [False, True])
def test_saved_notebook_is_current(lesson, with_solutions):
    expected = build_notebook(load_lesson(lesson), with_solutions)
    saved = notebooks.read_notebook(get_notebook_path(load_lesson(lesson), with_solutions))
    for cell in saved.cells:
        cell.update({"outputs": [], "execution_count": None} if "outputs" in cell else {})
    assert saved.cells == expected.cells, f"Run `python -m tools.exercises {lesson}`."
    assert saved.metadata[DIGEST_KEY] == expected.metadata[DIGEST_KEY]


@parametrize_lessons
def test_worked_handout_earns_full_marks_and_matches_its_prose(lesson, execute_notebook):
    sources = {cell.id: cell.source for cell in build_notebook(load_lesson(lesson), True).cells}
    notebook, checks = build_handout(lesson, with_solutions=True), {}
    for index, cell in enumerate(notebook.cells):
        original = sources.get(cell.id, "") if cell.cell_type == "markdown" else ""
        if expressions := prose.extract_check_expressions(original):
            code = f"print(__import__('json').dumps([*map(float, [{', '.join(expressions)}])]))"
            checks[cell.id] = prose.extract_numbers(original)
            notebook.cells[index] = nbformat.v4.new_code_cell(code, id=cell.id)
    notebook = execute_notebook(notebook)

    marks = mark_notebook(notebook, lesson).marks[STUDENT_ID]
    expected = [item.marks if item.is_automatic else None for item in load_lesson(lesson).questions]
    assert [mark.marks for mark in marks] == expected
    assert notebooks.get_output_text(notebook.cells[-1]).startswith("All answered.")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    for cell_id, numbers in checks.items():
        values = json.loads(notebooks.get_output_text(notebooks.get_cell(notebook, cell_id)))
        mismatches = prose.format_mismatches(numbers, [(cell_id, value) for value in values])
        assert not mismatches, f"Reword the cell, or tag it {SELF_STUDY_TAG}.\n{mismatches}"


@parametrize_lessons
def test_blank_handout_runs_and_is_not_graded(lesson, execute_notebook):
    notebook = execute_notebook(build_handout(lesson, with_solutions=False), with_images=False)
    assert mark_notebook(notebook, lesson).status == "not run"
    questions = load_lesson(lesson).questions
    assert notebooks.get_output_text(*notebook.cells).count("Not answered yet.") == len(questions)
    progress = notebooks.get_output_text(notebook.cells[-1])
    assert all(question.title in progress for question in questions)


@parametrize_lessons
def test_handout_contains_no_solution_answer_or_local_link(lesson, tmp_path):
    assignment, handout = load_lesson(lesson), build_handout(lesson, with_solutions=False)
    nbformat.validate(handout)
    assert not any(cell.get("outputs") or cell.get("attachments") for cell in handout.cells)
    text = "\n".join(cell.source for cell in handout.cells)
    assert not re.search(r"SOLUTION|<!--|sheet\.letter|show_working", text)
    assert SEED not in json.dumps(handout.metadata) + handout.cells[1].source

    items = [item for section in read_texts(assignment) for item in section.questions]
    public = "\n".join(cell.source for item in items for cell in item.prompt)
    answers = "\n".join(item.answer.source for item in items if item.answer)
    secrets = re.findall(r"(?s)BEGIN SOLUTION(.*?)### END", answers)
    secrets += [cell.source for item in items for cell in item.explanation]
    lines = {line.strip() for secret in secrets for line in secret.splitlines()}
    assert [line for line in lines if len(line) > 30 and line in text and line not in public] == []
    for question in assignment.generate_questions(handout.metadata.mlr["variant"]):
        assert not isinstance(question, Choice) or question.right not in text
    path = notebooks.write_notebook(handout, tmp_path / "handout.ipynb")
    assert [file for file, _ in extract_links(path) if file != path.resolve()] == []


@parametrize_lessons
def test_pencil_working_reaches_each_expected_value(lesson):
    assignment = load_lesson(lesson)
    for section, text in zip(assignment.sections, read_texts(assignment), strict=True):
        for variant in map(str, range(5)):
            workings = render_workings(text, part := section.generate(variant))
            for question in part.questions:
                if isinstance(question, Numbers) and "paper" in question.media:
                    working = workings[question.name].replace("−", "-")
                    numbers = list(map(float, re.findall(r"-?\d+(?:\.\d+)?", working)))
                    key = question.get_expected_answer()
                    pairs = zip(key, question.get_decimal_counts(len(key)), strict=True)
                    for value, decimals in pairs:
                        error = min(abs(number - value) for number in numbers)
                        assert error <= 0.5001 * 10**-decimals, (question.name, value, working)


@parametrize_lessons
def test_text_states_no_question_number_of_its_own(lesson):
    """An assignment renumbers its questions, so only {{number name}} stays true."""
    for section in load_lesson(lesson).sections:
        assert not re.search(r"(?i)\bquestions? \d", section.file.cells_source), section.file.path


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
    if not isinstance(question, Numbers):
        return []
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
    "hint", ["raw_sums", "cross_sign", "rounded_early", "no_ones", "slopes_swapped", "n_for_df"]
)
def test_common_mistake_is_used_by_some_question(hint):
    questions = [item for lesson in list_lesson_ids() for item in load_lesson(lesson).questions]
    assert hints.HINTS[hint] in {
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
        assert match_rate < (0.45 if isinstance(question, Lettered) else 0.02), question.name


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
    for question in load_lesson(lesson).questions:
        for recorded in invalid_values:
            assert question.grade_answer(recorded).marks == 0
            assert isinstance(question.format_answer(recorded), str)


@parametrize_lessons
def test_variant_digests_match_pins(lesson):
    for name, group in pins.list_pinned_groups(lesson).items():
        assert name in pins.read_pins(), "Run `python -m tools.pins` to pin a new part."
        assert pins.hash_variants(group) == pins.read_pins()[name], (
            f"Students who hold {name} would now be graded on different data. Undo the change."
        )

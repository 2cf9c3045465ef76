"""Try a question file on many variants, as `mlr question check` and the course's tests do."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_uppercase

import numpy as np
from nbformat import NotebookNode
lazy import matplotlib.pyplot as plt

from mlr_helpers.errors import DataError
from mlr_helpers.teach.exercises.assignment import Assignment, Section
from mlr_helpers.teach.exercises.cells import QuestionText, SectionText, read_texts
from mlr_helpers.teach.exercises.execution import create_namespace, render_workings, run_cells
from mlr_helpers.teach.exercises.follow_through import find_faulty_formula
from mlr_helpers.teach.exercises.question_files import QuestionFile
from mlr_helpers.teach.exercises.questions import Lettered, Numbers, Question
from mlr_helpers.teach.exercises.records import hash_data
from mlr_helpers.teach.exercises.variants import PRACTICE, Part

from .solutions import strip_solution

UNFILLED_PATTERN = re.compile(r"(?<!\\frac)\{\{\s*[A-Za-z_].*?\}\}")
LOCAL_IMAGE_PATTERN = re.compile(r"""(!\[.*?\]\(|<img\b[^>]*\bsrc=["']?)(?!["']|https?:|data:)""")


def validate_assignment(assignment: Assignment, variant_count: int, solved_count: int) -> None:
    """Raise at the first fault. The solutions run on the first `solved_count` variants."""
    variants = [PRACTICE, *(f"trial-{index}" for index in range(1, variant_count))]
    for section, text in zip(assignment.sections, read_texts(assignment), strict=True):
        validate_text(text, section.generate(PRACTICE))
        for index, variant in enumerate(variants):
            validate_questions(section, part := section.generate(variant))
            if index < solved_count:
                if hash_part(part) != hash_part(section.generate(variant)):
                    raise section.file.make_error(
                        "`generate` gave one student different data on two runs, so they could not "
                        "be graded. Take every random number from `draw`."
                    )
                with hide_figures():
                    validate_solutions(text, part, with_blanks=index == 0)
                    render_workings(text, part)


def hash_part(part: Part) -> str:
    keys = [[item.get_expected_answer(), item.list_inputs()] for item in part.questions]
    return hash_data([part.tables, part.givens, part.files, keys])


@contextmanager
def hide_figures() -> Iterator[None]:
    plt.switch_backend("agg")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is non-interactive")  # from plt.show()
        yield
    plt.close("all")


def validate_text(text: SectionText, part: Part) -> None:
    """Raise if the text lacks something that a student needs, in any medium."""
    for question, item in zip(part.questions, text.questions, strict=True):
        name, prose = question.local_name, join_sources(item.prompt, "markdown")
        is_rounded = isinstance(question, Numbers) and np.any(question.decimals)
        if is_rounded and "decimal" not in prose:
            raise text.file.make_error(f"Say how to round {name!r}, with {{{{decimals}}}}.")
        prose = join_sources([*text.introduction, *item.prompt, *item.explanation], "markdown")
        if match := UNFILLED_PATTERN.search(prose):
            raise text.file.make_error(
                f"{match[0]} would be printed as it is, because all students get the same text. "
                "Display their values with a code cell."
            )
        if LOCAL_IMAGE_PATTERN.search(prose):
            raise text.file.make_error("A notebook carries no image file. Draw it in a code cell.")
        if not (question.is_automatic or (item.explanation and item.rubric)):
            raise text.file.make_error(
                f'{name!r} needs a model answer, with tags=["explanation"], and a cell with '
                'tags=["rubric"].'
            )
    if len(part.questions) == len(text.file.questions):
        cells = [*text.introduction, *(*item.prompt for item in text.questions)]
        for name in [*part.tables, *part.givens, *part.files]:
            if not re.search(rf"""["']{re.escape(name)}["']""", join_sources(cells, "code")):
                raise text.file.make_error(f"No cell above an answer displays the data {name!r}.")


def join_sources(cells: list[NotebookNode], cell_type: str) -> str:
    return "\n".join(cell.source for cell in cells if cell.cell_type == cell_type)


def validate_questions(section: Section, part: Part) -> None:
    """Raise unless each question has constant marks, distinct options and a key that earns them."""
    marks = {question.name: question.marks for question in section.file.questions}
    for question in part.questions:
        name, options = question.local_name, getattr(question, "order", [])
        if question.marks != marks[name]:
            raise section.file.make_error(f"The marks of {name!r} differ between variants.")
        if isinstance(question, Lettered) and not (
            1 < len(options) == len(set(options)) <= len(ascii_uppercase)
        ):
            raise section.file.make_error(f"{name!r} needs 2 to 26 distinct options: {options}.")
        with section.file.locate_errors():
            grade = question.grade_answer(question.get_expected_answer())
        if question.is_automatic and grade.marks != question.marks:
            raise section.file.make_error(f"The key of {name!r} is marked wrong. {grade.hint}")
    with section.file.locate_errors():
        fault = find_faulty_formula(part.questions)
    if fault:
        raise section.file.make_error(fault)


def validate_solutions(text: SectionText, part: Part, with_blanks: bool) -> None:
    """Run each question with only those that it needs, as an assignment may select it."""
    required_names: dict[str, set[str]] = {}
    for question in part.questions:
        names = {question.name, *(*required_names[name] for name in question.needs)}
        required_names[question.name] = names
        items = [item for item in text.questions if item.name in names]
        namespace = create_namespace(part)
        cells = [*text.introduction, *(*(*item.prompt, item.answer) for item in items)]
        run_cells(cells, namespace, text.file)
        if question.is_automatic:
            validate_answer(question, namespace["sheet"].answers, text.file)
        if with_blanks:
            validate_blanks(text, items, part)


def validate_answer(question: Question, answers: dict[str, object], file: QuestionFile) -> None:
    name = question.local_name
    if question.name not in answers:
        raise file.make_error(f'The answer cell of {name!r} must call sheet.check("{name}", ...).')
    with file.locate_errors(f'sheet.check("{name}", ...)'):
        recorded = question.parse_answer(answers[question.name]).value
    if (grade := question.grade_answer(recorded)).marks != question.marks:
        expected = question.format_answer(question.get_expected_answer())
        raise file.make_error(
            f"The solution of {name!r} disagrees with its key. The solution gives "
            f"{question.format_answer(recorded)}, and the key has {expected}. {grade.detail}"
        )


def validate_blanks(text: SectionText, items: list[QuestionText], part: Part) -> None:
    """Raise unless the student's cells run, and give no answer, before anything is filled in."""
    namespace = create_namespace(part)
    run_cells(text.introduction, namespace, text.file)
    for item in items:
        with text.file.locate_errors():
            source = strip_solution(item.answer.source) if item.answer else ""
        try:
            cells = [*item.prompt, NotebookNode(cell_type="code", source=source)]
            run_cells(cells, namespace, text.file)
        except DataError as error:
            error.add_note("This is the student's copy, without the code between the markers.")
            raise
    for question in part.questions:
        with text.file.locate_errors():
            answer = question.parse_answer(namespace["sheet"].answers.get(question.name))
        if answer.value is not None:
            raise text.file.make_error(
                f"The student's copy already answers {question.local_name!r}. Compute the answer "
                "between the markers, and pass only its variables to sheet.check."
            )

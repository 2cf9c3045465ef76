"""Build and write the class's notebook, or each student's."""

import json
import re
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode, v4

from mlr_helpers.errors import Diagnostic, FileFormatError, InvalidArgumentError, Suggestion
from mlr_helpers.teach.exercises.records import CHECK_PATTERN, AssignmentId, parse_metadata
from mlr_helpers.teach.exercises.variants import (
    PRACTICE,
    derive_class_key,
    derive_variant_id,
    generate_variant,
)
from mlr_helpers.text import escape_markdown

from .solutions import SOLUTIONS_DIRECTORY, read_solution_notebook, strip_solutions

SELF_STUDY_TAG = "self-study"  # on cells that are valid only inside the course directory
CHECK_COMMENT_PATTERN = re.compile(r"\s*<!--\s*check:.*?-->", re.DOTALL)
SHEET_LINE_PATTERN = re.compile(r"^sheet = Sheet\(.*\)$", re.MULTILINE)
CLASS_ID = ""  # the `student_id` of the class handout
ID_LINES = '# Type your student id between the quotes.\nstudent_id = ""\n\n'
CLASS_NOTICE = (
    '**Type your student id** between the quotes of `student_id = ""` in the first code cell. '
    "It gives you your own numbers, and says whose work this is, so check it before you start."
)


def build_assignment_template(solutions: NotebookNode, with_solutions: bool) -> NotebookNode:
    """Return the content that all handouts share. It runs in any directory."""
    notebook = deepcopy(solutions) if with_solutions else strip_solutions(solutions)
    for cell in (cells := notebook.cells):
        cell.source = CHECK_COMMENT_PATTERN.sub("", cell.source)
    notebook.cells = [cell for cell in cells if SELF_STUDY_TAG not in cell.metadata.get("tags", [])]
    if sum(len(SHEET_LINE_PATTERN.findall(cell.source)) for cell in notebook.cells) != 1:
        raise FileFormatError('The solution notebook needs exactly one line `sheet = Sheet("NN")`.')
    return notebook


def list_checked_questions(template: NotebookNode, lesson: str) -> list[str]:
    """Return the names of the questions that `template` checks, which must be in the bank."""
    code = "\n".join(cell.source for cell in template.cells if cell.cell_type == "code")
    names = list(dict.fromkeys(CHECK_PATTERN.findall(re.sub(r"(?m)^\s*#.*", "", code))))
    bank_names = {question.name for question in generate_variant(lesson, PRACTICE).questions}
    if unknown_names := [name for name in names if name not in bank_names]:
        raise FileFormatError(
            f"The solution notebook checks {unknown_names[0]!r}, which is not a question in the "
            f"installed lesson_{lesson}.py. Add it there, in a clone installed with pip install -e."
        )
    if not names:
        raise FileFormatError('The solution notebook has no line `sheet.check("name", answer)`.')
    return names


def write_new_file(path: Path, content: bytes) -> None:
    """Create `path` and its directory. Raise FileExistsError instead of overwriting it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)


class Assignment:
    """A lesson's exercises with the instructor's seed and options.

    `solution_path` defaults to the installed course's solution notebook.
    """

    def __init__(
        self,
        lesson_name: str,
        seed: str,
        feedback: bool,
        with_solutions: bool,
        solution_path: Path | None = None,
    ) -> None:
        self.lesson, self.seed, self.feedback = lesson_name[:2], seed, feedback
        self.options = {"feedback": feedback, "worked": with_solutions}
        self.solution_path = solution_path or SOLUTIONS_DIRECTORY / f"{lesson_name}.ipynb"
        solutions = read_solution_notebook(self.solution_path)
        self.template = build_assignment_template(solutions, with_solutions)
        self.question_names = list_checked_questions(self.template, self.lesson)

    def derive_id(self, student_id: str) -> AssignmentId:
        if student_id == CLASS_ID:
            return AssignmentId(self.lesson, CLASS_ID, derive_class_key(self.seed, self.lesson))
        variant = derive_variant_id(self.seed, self.lesson, student_id)
        return AssignmentId(self.lesson, student_id, variant)

    def build_handout(self, student_id: str) -> NotebookNode:
        """Return the notebook of `student_id`, or of the whole class for CLASS_ID."""
        notebook, assignment_id = deepcopy(self.template), self.derive_id(student_id)
        metadata = assignment_id.to_metadata(questions=self.question_names, **self.options)
        notebook.metadata.update(metadata)
        if student_id == CLASS_ID:
            id_lines, notice = ID_LINES, CLASS_NOTICE
            id_arguments = f"key={assignment_id.variant!r}, student_id=student_id"
        else:
            id_lines, id_arguments = "", f"{assignment_id.variant!r}, student_id={student_id!r}"
            name = escape_markdown(student_id)
            notice = f"This copy is for **{name}**, and its numbers are yours alone."
        sheet_lines = (
            "# Do not edit this line: it generates your data and adds your id to your answers.\n"
            f"sheet = Sheet({self.lesson!r}, {id_arguments}, feedback={self.feedback}, "
            f"format={assignment_id.format}, questions={self.question_names!r})"
        )
        for cell in notebook.cells:
            if SHEET_LINE_PATTERN.search(cell.source):
                cell.source = id_lines + SHEET_LINE_PATTERN.sub(lambda _: sheet_lines, cell.source)
        notice += (
            " Each check records your answer in its output, and "
            f"{'says' if self.feedback else 'does not say'} whether it is right. Only recorded "
            "answers earn marks, so **run every cell and save** before you hand in this file."
        )
        notebook.cells.insert(1, v4.new_markdown_cell(notice, id="whose-copy"))
        return notebook

    def render_handout(self, student_id: str) -> bytes:
        """Return the file's content. The template is valid, so schema validation is skipped."""
        return (v4.writes(self.build_handout(student_id)) + "\n").encode()

    def write_handout(self, student_id: str, path: Path) -> None:
        write_new_file(path, self.render_handout(student_id))

    def check_existing_file(self, student_id: str, path: Path) -> Diagnostic | None:
        """Return a note if `path` is no handout, and raise if it is one with other options.

        No file is overwritten, so such a handout would be distributed instead of the requested one.
        """
        try:
            metadata = parse_metadata(json.loads(path.read_bytes()))
        except ValueError, RecursionError:
            metadata = None
        if metadata is None:
            return Diagnostic("not_handout", f"{path} is not an assigned copy. Move it, and rerun.")
        actual_id, fields = metadata
        has_same_seed = actual_id.variant == self.derive_id(student_id).variant
        if has_same_seed and self.options.items() <= fields.items():
            return None
        raise InvalidArgumentError(
            f"{path} was assigned with another seed, solutions or feedback option. Nothing was "
            "written. Use the same options as before.",
            suggestions=[Suggestion("To write to another directory instead", "out", "DIR")],
        )

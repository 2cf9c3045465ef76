"""Build and write the class's notebook, or each student's."""

import json
import re
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode, v4

from mlr_helpers.errors import Diagnostic, InvalidArgumentError, Suggestion
from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.cells import SELF_STUDY_TAG
from mlr_helpers.teach.exercises.question_files import pack_files
from mlr_helpers.teach.exercises.records import AssignmentId, hash_data, parse_metadata
from mlr_helpers.teach.exercises.variants import derive_class_key, derive_variant_id
from mlr_helpers.text import escape_markdown

from .notebooks import DIGEST_KEY, build_notebook, create_cell

CHECK_COMMENT_PATTERN = re.compile(r"\s*<!--\s*check:.*?-->", re.DOTALL)
CLASS_ID = ""  # the `student_id` of the class handout
ID_LINES = '# Type your student id between the quotes.\nstudent_id = ""\n\n'
CLASS_NOTICE = (
    '**Type your student id** between the quotes of `student_id = ""` in the first code cell. '
    "It gives you your own numbers, and says whose work this is, so check it before you start."
)


def write_new_file(path: Path, content: bytes) -> None:
    """Create `path` and its directory. Raise FileExistsError instead of overwriting it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)


class Handout:
    """An assignment's notebooks, with the instructor's seed and options. They run anywhere."""

    def __init__(
        self, assignment: Assignment, seed: str, feedback: bool = True, with_solutions: bool = False
    ) -> None:
        self.assignment, self.seed, self.feedback = assignment, seed, feedback
        self.options = {"feedback": feedback, "worked": with_solutions}
        self.template = template = build_notebook(assignment, with_solutions)
        template.cells = [
            cell for cell in template.cells if SELF_STUDY_TAG not in cell.metadata.get("tags", [])
        ]
        for cell in template.cells:
            cell.source = CHECK_COMMENT_PATTERN.sub("", cell.source)
        own_files = [section.file for section in assignment.sections if section.file.is_own]
        self.packed_files = pack_files(own_files) if own_files else ""
        generators = [[file.generator_source, file.tables] for file in own_files]
        self.content_digest = hash_data([template.metadata.pop(DIGEST_KEY), generators])

    def derive_id(self, student_id: str) -> AssignmentId:
        lesson = self.assignment.id
        if student_id == CLASS_ID:
            return AssignmentId(lesson, CLASS_ID, derive_class_key(self.seed, lesson))
        return AssignmentId(lesson, student_id, derive_variant_id(self.seed, lesson, student_id))

    def build_notebook(self, student_id: str) -> NotebookNode:
        """Return the notebook of `student_id`, or of the whole class for CLASS_ID."""
        notebook, assignment_id = deepcopy(self.template), self.derive_id(student_id)
        names = [question.name for question in self.assignment.questions]
        fields = {"questions": names, "content": self.content_digest} | self.options
        notebook.metadata.update(assignment_id.to_metadata(**fields))
        if student_id == CLASS_ID:
            id_lines, notice = ID_LINES, CLASS_NOTICE
            id_arguments = f"key={assignment_id.variant!r}, student_id=student_id"
        else:
            id_lines, id_arguments = "", f"{assignment_id.variant!r}, student_id={student_id!r}"
            name = escape_markdown(student_id)
            notice = f"This copy is for **{name}**, and its numbers are yours alone."
        files_argument = f", files={self.packed_files!r}" if self.packed_files else ""
        setup_cell = next(cell for cell in notebook.cells if cell.id == "setup")
        setup_cell.source = (
            f"{id_lines}{setup_cell.source.rpartition('\n')[0]}\n"
            "# Do not edit this line: it generates your data and adds your id to your answers.\n"
            f"sheet = Sheet({assignment_id.lesson!r}, {id_arguments}, feedback={self.feedback}, "
            f"format={assignment_id.format}, questions={names!r}{files_argument})"
        )
        notice += (
            " Each check records your answer in its output, and "
            f"{'says' if self.feedback else 'does not say'} whether it is right. Only recorded "
            "answers earn marks, so **run every cell and save** before you hand in this file."
        )
        notebook.cells.insert(1, create_cell("markdown", notice, "whose-copy"))
        return notebook

    def render_notebook(self, student_id: str) -> bytes:
        """Return the file's content. The template is valid, so schema validation is skipped."""
        return (v4.writes(self.build_notebook(student_id)) + "\n").encode()

    def check_existing_file(self, student_id: str, path: Path) -> Diagnostic | None:
        """Return a note if `path` is no handout, and raise if it is one with other content.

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
        if not (has_same_seed and self.options.items() <= fields.items()):
            cause = "with another seed, solutions or feedback option. Use the same as before"
        elif fields.get("content") != self.content_digest:
            cause = "before the questions, or the course, last changed"
        else:
            return None
        raise InvalidArgumentError(
            f"{path} was assigned {cause}. Nothing was written.",
            suggestions=[Suggestion("To write to another directory instead", "out", "DIR")],
        )

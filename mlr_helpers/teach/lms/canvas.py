"""Canvas. The formats are those of gradebook_exporter.rb, gradebook_importer.rb, content_zipper.rb
and `infer_comment_context_from_filename` in the repository instructure/canvas-lms.
"""

import re
from pathlib import Path

from mlr_helpers.errors import FileFormatError, Location, make_unknown_name_error
from mlr_helpers.teach.assignments.file_names import tokenize_name
from mlr_helpers.teach.assignments.roster import Rows, Student, extract_name
from mlr_helpers.teach.grading.gradebook import escape_csv_formula, parse_score, render_csv
from mlr_helpers.teach.grading.ledger import Attempt
from mlr_helpers.teach.grading.reports import ClassReport
from mlr_helpers.teach.grading.uploads import Upload

from .base import LmsRoster, pad_rows

ID_COLUMNS = ["SIS User ID", "SIS Login ID", "Integration ID", "ID"]
TEST_STUDENT_NAMES = ("Student, Test", "Student Test", "Test Student")  # the Student View's user
ASSIGNMENT_PATTERN = re.compile(r"(.*) \((\d+)\)")


class CanvasRoster(LmsRoster):
    name = "Canvas"

    def __init__(self, header: list[str], rows: Rows, path: Path) -> None:
        id_index = header.index("ID")
        points_rows = (cells for cells in rows.values() if cells[0] == "Points Possible")
        self.points = next(points_rows, [""] * len(header))
        self.column_index: int | None = None
        students = {}
        for line, cells in rows.items():
            if (user_id := cells[id_index]).isdecimal():
                ids = tuple(cells[header.index(name)] for name in ID_COLUMNS if name in header)
                if (name := extract_name(header[:id_index], cells)) not in TEST_STUDENT_NAMES:
                    students[line] = Student("", name, ids, (f"canvas:{user_id}",))
            elif cells != header and any(cells[1 : header.index("Section")]):
                cause = f"{user_id!r} is not a Canvas ID. Export the gradebook again."
                raise FileFormatError(cause, Location(str(path), [line]))
        super().__init__(header, rows, students, path)

    def is_group_assignment(self, uploads: list[tuple[Upload, Attempt]]) -> bool:
        """A group's file has the group's name, and the id of a member whom Canvas picks."""
        uploads = [pair for pair in uploads if pair[0].lms_id in self.lms_users]
        is_foreign = []  # for each file without its user's name, whether it has a classmate's id
        for upload, attempt in uploads:
            student = self.students[self.lms_users[upload.lms_id]]
            if not any(upload.name.startswith(word) for word in tokenize_name(student.name)):
                owner_id = self.find_student(attempt.typed_id, student.student_id)
                is_foreign.append(owner_id not in (None, student.student_id))
        return 2 * len(is_foreign) > len(uploads) and any(is_foreign)

    def find_column(self, name: str) -> int | None:
        """Return the index of the one assignment with the title, id or heading `name`."""
        indices = [
            index
            for index, match in enumerate(map(ASSIGNMENT_PATTERN.fullmatch, self.header))
            if match and name.strip().casefold() in map(str.casefold, match.group(0, 1, 2))
        ]
        return indices[0] if len(indices) == 1 else None

    def select_column(self, name: str) -> None:
        """Import into the existing assignment `name`."""
        if (index := self.find_column(name)) is None:
            headings = filter(ASSIGNMENT_PATTERN.fullmatch, self.header)
            raise make_unknown_name_error("single Canvas assignment", name, headings)
        self.column_index = index

    def render_gradebook(self, report: ClassReport) -> str:
        title, width = report.definition.title, self.header.index("Section") + 1
        index = self.column_index or self.find_column(title)
        heading, points_cell = (self.header[index], self.points[index]) if index else (title, "")
        if (points := parse_score(points_cell)) is None:
            points_cell = str(points := report.class_results.max_score)
        kind = "assignment" if index else "new assignment"
        self.notes.append(f"Canvas's scores are for the {kind} {heading!r}, out of {points:g}.")
        if not index:
            self.notes.append("To fill an existing assignment instead, give --column TITLE.")
        elif not points:
            self.notes.append("So every score is 0. Give it points in Canvas, and export again.")
        elif all(cells[index] == "N/A" for cells in self.cells.values()):
            self.notes.append("Canvas imports no anonymous scores: post the grades, then import.")
        table = [[*self.header[:width], escape_csv_formula(heading)]]
        table.append(["    Points Possible", *[""] * (width - 1), points_cell])
        for student_id, cells in self.cells.items():
            cell = cells[index] if index else ""
            score = self.select_score(student_id, cell.removeprefix("N/A"), points, report)
            # A blank cell would erase what Canvas holds, such as EX. An omitted row does not.
            if score or not cell:
                table.append([*map(escape_csv_formula, cells[:width]), score])
        return render_csv(table)

    def build_feedback_name(self, upload: Upload, report: ClassReport) -> str:
        # The first two all-digit parts must be the user's and the attachment's ids.
        name = "".join(filter(str.isalpha, upload.name))[:40] or "student"
        prefix = "anon" if upload.system == "anon" else name
        return f"{prefix}_{upload.user_id}_{upload.attachment_id}_feedback.html"


def parse_export(rows: Rows, path: Path) -> CanvasRoster | None:
    """Return the roster in `rows`, or None if they are not a Canvas gradebook export."""
    for line, cells in rows.items():
        has_names = cells[:2] == ["Student", "ID"] or cells[:3] == ["LastName", "FirstName", "ID"]
        if has_names and "Section" in cells:
            return CanvasRoster(cells, pad_rows(rows, line), path)
    return None

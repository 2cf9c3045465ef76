"""What the adapters share."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mlr_helpers.errors import FileFormatError, InvalidArgumentError, Location
from mlr_helpers.teach.assignments.roster import Roster, Rows, Student, validate_student_ids
from mlr_helpers.teach.grading.gradebook import normalize_value, parse_score
from mlr_helpers.teach.grading.ledger import Attempt
from mlr_helpers.teach.grading.reports import ClassReport, OutputWriter
from mlr_helpers.teach.grading.uploads import Upload, parse_upload

SUFFIXES = (".csv", "_feedback.zip")


class LmsRoster(Roster, ABC):
    """An LMS's export. `rows` and `students` are by line number, and `path` is for messages."""

    name: str
    accepts_text_scores = True  # such as EX

    def __init__(self, header: list[str], rows: Rows, students: dict[int, Student], path: Path):
        for line in students:
            if any(rows[line][len(header) :]):
                cause = "the row has more cells than the header. Export the roster again."
                raise FileFormatError(cause, Location(str(path), [line]))
        students = choose_gradebook_ids(students, path)
        super().__init__(students.values())
        self.header, self.notes = header, list[str]()
        self.cells = {item.student_id: rows[line][: len(header)] for line, item in students.items()}

    @abstractmethod
    def render_gradebook(self, report: ClassReport) -> str:
        """Return the CSV text that the LMS imports, and note how its scores are scaled."""

    @abstractmethod
    def build_feedback_name(self, upload: Upload, report: ClassReport) -> str:
        """Return the zip entry's name that routes a page to the sender of `upload`."""

    @abstractmethod
    def is_group_assignment(self, uploads: list[tuple[Upload, Attempt]]) -> bool:
        """Return whether `uploads` are those of groups."""

    def check_uploads(self, attempts: list[Attempt]) -> None:
        pairs = [(upload, item) for item in attempts if (upload := parse_upload(item.path, self))]
        if self.is_group_assignment(pairs):
            raise InvalidArgumentError(
                f"This is a group assignment, and {self.name} does not say which member uploaded a "
                "file. Each student has their own numbers, so use an individual assignment. "
                "Nothing was written."
            )

    def select_score(
        self, student_id: str, existing_score: str, maximum: float | None, report: ClassReport
    ) -> str:
        """Return the score to import, or "" to keep `existing_score`, which is in the export."""
        score = report.results[student_id].row.scale_score(maximum)
        existing, new = parse_score(existing_score), parse_score(score)
        student = report.format_student(student_id)
        prefix = f"{self.name} has {existing_score or 'no score'} for {student}."
        is_unsupported = new is None and not self.accepts_text_scores
        is_lower = existing_score if existing is None else new is not None and new < existing
        if not score:
            past_rows = report.class_results.past_rows[student_id]
            if existing_score and any(row.score for row in past_rows):
                self.notes.append(f"{prefix} That score was withdrawn: clear it.")
        elif normalize_value(existing_score) != score:
            if is_lower or is_unsupported:
                outcome = f"It is kept, and {score} is not imported: enter that by hand."
                self.notes.append(f"{prefix} {outcome}")
                return ""
            if existing_score:
                self.notes.append(f"{prefix} The import replaces it with {score}.")
        return score

    def add_files(self, report: ClassReport, writer: OutputWriter) -> dict[str, Path]:
        """Schedule the LMS's files. Return their paths by description."""
        csv_path, zip_path = (writer.get_sibling(self.name.lower() + s) for s in SUFFIXES)
        return {
            f"{self.name} gradebook": writer.add_file(csv_path, self.render_gradebook(report)),
            f"{self.name} feedback": writer.add_file(zip_path, self.render_feedback_zip(report)),
        }

    def render_feedback_zip(self, report: ClassReport) -> bytes:
        # Canvas shows feedback under the name of the file that it answers: the latest notebook.
        uploads = sorted(
            (file.is_notebook, bool(result.counted), file.upload.attachment_id, id_, file.upload)
            for id_, result in report.results.items()
            for file in result.files
            if file.upload
            and (file.upload.system == "anon" or self.lms_users.get(file.upload.lms_id) == id_)
        )
        recipients = {upload.lms_id: (student_id, upload) for *_, student_id, upload in uploads}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for _, (student_id, upload) in sorted(recipients.items()):
                entry = zipfile.ZipInfo(self.build_feedback_name(upload, report))  # a fixed date
                entry.external_attr = 0o644 << 16
                content = report.pages[student_id].encode(errors="replace")
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def choose_gradebook_ids(students: dict[int, Student], path: Path) -> dict[int, Student]:
    """Give each student the first of their `other_ids` that no classmate has, or else the last."""
    lines = {item.other_ids: line for line, item in students.items()}  # a repeated row counts once
    counts = Counter(text for row in lines for text in set(row))
    student_ids = {
        line: next((text for text in row if text and counts[text] == 1), row[-1])
        for row, line in lines.items()
    }
    validate_student_ids(student_ids, path)
    return {line: replace(students[line], student_id=id_) for line, id_ in student_ids.items()}


def pad_rows(rows: Rows, header_line: int) -> Rows:
    """Return the rows below the header, with at least as many cells as it has."""
    width = len(rows[header_line])
    body = {line: cells for line, cells in rows.items() if line > header_line}
    return {line: cells + [""] * (width - len(cells)) for line, cells in body.items()}

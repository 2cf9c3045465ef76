"""Moodle. The formats are those of gradingtable.php, feedback/offline/importgradeslib.php and
feedback/file/importziplib.php under mod/assign in the repository moodle/moodle.

A worksheet's headings are localized, so a column without its English heading is found by content.
"""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach.assignments.file_names import tokenize_name
from mlr_helpers.teach.assignments.roster import (
    Roster,
    Rows,
    Student,
    Timing,
    extract_name,
    is_id_header,
)
from mlr_helpers.teach.grading.gradebook import escape_csv_formula, parse_score, render_csv
from mlr_helpers.teach.grading.ledger import Attempt
from mlr_helpers.teach.grading.reports import ClassReport
from mlr_helpers.teach.grading.uploads import Upload

from .base import LmsRoster, choose_gradebook_ids, pad_rows

ID_COLUMNS = ["ID number", "Username", "Email address"]
IDENTIFIER_PATTERN = re.compile(r"\D+(\d+)")  # "Participant 12", in any language
TIME_PATTERN = re.compile(r"-|.*\d[:.h]\d\d.*")
# Of the first segments of a status, only "Draft (not submitted)" has parentheses.
DRAFT_PATTERN = re.compile(r"^[^-]*[(（]")
# A status's later segments are "2 hours 5 mins late", or an extension's date, which has a year.
LATE_PATTERN = re.compile(r" - (?![^-]*\d{4})[^-]*\d \w")


class MoodleRoster(LmsRoster):
    name = "Moodle"
    accepts_text_scores = False

    def __init__(self, header: list[str], rows: Rows, grade_index: int, path: Path) -> None:
        self.grade_index, columns = grade_index, list(zip(*rows.values(), strict=False))
        if "Scale" in header:
            raise FileFormatError(f"{path} grades on a scale. Set the grade type to Point.")
        self.maximum = parse_score(columns[grade_index + 1][0])
        self.modified_index = find_column(header, columns, "Last modified (grade)", is_time_column)
        self.download_time = datetime.fromtimestamp(int(path.stat().st_mtime), UTC)
        # The status precedes the grade, and any columns of dates, groups and markers.
        index = find_column(header, columns[:grade_index], "Status", is_status_column)
        self.status_index = index or grade_index - 1
        indices = [header.index(name) for name in ID_COLUMNS if name in header]
        indices += [index for index in range(2, self.status_index) if is_id_column(columns[index])]
        students = {}
        for line, cells in rows.items():
            name = cells[1] if self.status_index > 1 else ""  # anonymous marking has no names
            lms_id = IDENTIFIER_PATTERN.sub(r"moodle:\1", cells[0])
            students[line] = Student("", name, (*(cells[i] for i in indices), cells[0]), (lms_id,))
        super().__init__(header, rows, students, path)

    def get_timing(self, lms_id: str) -> Timing:
        if lms_id not in self.lms_users:
            return ""
        status = self.cells[self.lms_users[lms_id]][self.status_index].replace("–", "-")
        if DRAFT_PATTERN.search(status):
            return "draft"
        return "late" if LATE_PATTERN.search(status) else "on time"

    def is_group_assignment(self, uploads: list[tuple[Upload, Attempt]]) -> bool:
        """A group's directory has the group's name and id, and the worksheet names the groups."""
        texts = (cells[self.status_index + 1] for cells in self.cells.values())
        names = set(map(tokenize_name, texts)) - {()}
        return "Group" in self.header or any(tokenize_name(u.name) in names for u, _ in uploads)

    def render_gradebook(self, report: ClassReport) -> str:
        scale = f"scaled to the maximum grade, {self.maximum:g}" if self.maximum else "not scaled"
        self.notes.append(f"Moodle's scores are {scale}.")
        table = [self.header]
        for student_id, cells in self.cells.items():
            # Moodle imports the comments, in the last columns, so those must not change.
            row = [
                escape_csv_formula(cell) if index < self.modified_index and cell != "-" else cell
                for index, cell in enumerate(cells)
            ]
            existing_score = cells[self.grade_index]
            row[self.grade_index] = self.select_score(
                student_id, existing_score, self.maximum, report
            )
            # Moodle skips a grade that changed after this time. It writes the time in the user's
            # language and zone, but reads it in English and the server's zone.
            if cells[self.modified_index] != "-":
                row[self.modified_index] = self.download_time.isoformat()
            table.append(row)
        return render_csv(table)

    def build_feedback_name(self, upload: Upload, report: ClassReport) -> str:
        # The second part between underscores must be the participant id.
        name = " ".join(re.findall(r"[^\W_]+", upload.name))[:40] or "Participant"
        filename = f"{report.definition.name}_feedback.html"
        return f"{name}_{upload.user_id}_assignsubmission_file_/{filename}"


def parse_worksheet(rows: Rows, path: Path) -> MoodleRoster | None:
    """Return the roster in `rows`, or None if they are not a Moodle grading worksheet."""
    header_line = next((line for line, cells in rows.items() if sum(map(bool, cells)) > 3), 0)
    body = pad_rows(rows, header_line) if header_line else {}
    body = {line: cells for line, cells in body.items() if any(cells[1:])}
    if not body or not all(IDENTIFIER_PATTERN.fullmatch(cells[0]) for cells in body.values()):
        return None
    header, columns = rows[header_line], list(zip(*body.values(), strict=False))
    if not find_column(header, columns, "Last modified (grade)", is_time_column):
        return None
    if header[0] == "Identifier" and "Grade" in header[:-1]:
        return MoodleRoster(header, body, header.index("Grade"), path)
    max_index = find_column(header, columns[:-2], "Maximum Grade", is_maximum_column)
    if max_index < 3 or any(map(is_id_header, header)):
        return None
    return MoodleRoster(header, body, max_index - 1, path)


def parse_user_list(rows: Rows, path: Path) -> Roster | None:
    """Return the roster in an English gradebook or participants export, which has no import."""
    header = rows[header_line := min(rows)] if rows else []
    indices = [header.index(name) for name in ID_COLUMNS if name in header]
    if not indices or "First name" not in header or any(map(is_id_header, header)):
        return None
    students = {
        line: Student("", extract_name(header, cells), tuple(cells[index] for index in indices))
        for line, cells in pad_rows(rows, header_line).items()
    }
    return Roster(choose_gradebook_ids(students, path).values())


def find_column(
    header: list[str], columns: Sequence[Sequence[str]], heading: str, predicate: Callable
) -> int:
    """Return the index of `heading`, or of the last column that satisfies `predicate`, or 0."""
    if heading in header:
        return header.index(heading)
    return max((index for index, cells in enumerate(columns) if predicate(cells)), default=0)


def is_status_column(cells: Sequence[str]) -> bool:
    return any(" - " in cell for cell in cells)


def is_time_column(cells: Sequence[str]) -> bool:
    return all(map(TIME_PATTERN.fullmatch, cells))


def is_maximum_column(cells: Sequence[str]) -> bool:
    return len(set(cells)) == 1 and bool(parse_score(cells[0]))


def is_id_column(cells: Sequence[str]) -> bool:
    texts = list(filter(None, cells))
    return len(set(texts)) == len(texts) and not any(" " in text for text in texts)

"""Read a class roster as spreadsheets save it, and find a student by any of their IDs."""

import csv
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Literal

from mlr_helpers.errors import (
    AmbiguousDataError,
    DataError,
    FileFormatError,
    InvalidValueError,
    LimitError,
    Location,
    format_list,
)
from mlr_helpers.io import ReadOptions, is_decoration, open_sources
from mlr_helpers.teach.exercises.variants import normalize_student_id

from .file_names import tokenize_name

ID_COLUMN = "student_id"
MAX_ID_LENGTH = 254  # the maximum length of an email address
MAX_STUDENTS = 50_000
SCIENTIFIC_NOTATION = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
TEXT_FORMULA = re.compile(r'^="([^"]*)"$')  # some exports protect leading zeros this way
TOTAL_LABEL = re.compile(r"(grand )?total:?", re.IGNORECASE)
NAME_HEADING = re.compile(r"student|(student|full|first|last|given|family|sur)?[ _]?name", re.I)
HEADING_START = re.compile(r"#|(section|group|class|lab|tutorial|source|notes?)\b|.*: ", re.I)

type Timing = Literal["", "draft", "late", "on time"]
type Rows = dict[int, list[str]]  # nonblank rows of stripped text, by line number


@dataclass(frozen=True)
class Student:
    """A roster's row. The field names are stored in the ledger."""

    student_id: str  # in the gradebook
    name: str = ""
    other_ids: tuple[str, ...] = ()
    lms_ids: tuple[str, ...] = ()  # such as "canvas:501"

    @property
    def ids(self) -> list[str]:
        return sorted({self.student_id, *self.other_ids} - {""})


class Roster:
    """A class, in roster order. Each index maps a text to the gradebook IDs that have it."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.student_id: student for student in students}
        self.student_ids = list(self.students)
        self.owners = self._build_index(lambda student: student.ids)
        self.normalized_owners = self._build_index(lambda s: map(normalize_student_id, s.ids))
        self.lms_users = {
            key: ids[0] for key, ids in self._build_index(lambda s: s.lms_ids).items()
        }

    def _build_index(self, list_keys: Callable[[Student], Iterable[str]]) -> dict[str, list[str]]:
        index = defaultdict(list)
        for student_id, student in self.students.items():
            for key in dict.fromkeys(list_keys(student)):
                index[key].append(student_id)
        return dict(index)

    @cached_property
    def names(self) -> dict[str, list[str]]:
        return self._build_index(lambda student: list_name_forms(student.name))

    @cached_property
    def numeric_owners(self) -> dict[str, list[str]]:
        return self._build_index(lambda student: map(remove_number_format, student.ids))

    def find_student(self, text: str, preferred_id: str | None = None) -> str | None:
        """Return the gradebook ID of the student with the ID `text`, ignoring case and spaces.

        Of several such students, return `preferred_id`, or else one whose gradebook ID is `text`.
        If there is none, `preferred_id` also matches without leading zeros or an email domain.
        """
        owners = self.owners.get(text) or self.normalized_owners.get(normalize_student_id(text), [])
        if len(owners) == 1:
            return owners[0]
        if not owners and (student := self.students.get(preferred_id or "")):
            return preferred_id if simplify_id(text) in map(simplify_id, student.ids) else None
        return next((owner for owner in (preferred_id, text) if owner in owners), None)

    def find_saved_id(self, text: str) -> str | None:
        """Like `find_student`, for an ID from which a spreadsheet may have dropped zeros."""
        owners = self.numeric_owners.get(remove_number_format(text), [])
        return self.find_student(text) or (owners[0] if len(owners) == 1 else None)

    def find_nearest_id(self, text: str) -> str:
        """Return the ID most similar to `text`."""
        candidates = {simplify_id(id_): id_ for id_ in reversed(self.owners)}
        key = simplify_id(text[:MAX_ID_LENGTH])
        matches = get_close_matches(key, candidates, n=5, cutoff=0)
        # Among the closest, prefer a transposition, which difflib scores like a substitution.
        return candidates[min(matches, key=lambda match: sorted(match) != sorted(key))]

    def get_timing(self, lms_id: str) -> Timing:
        """Return the state of that LMS user's submission, or "" if the roster lacks it."""
        return ""

    def format_student(self, student_id: str) -> str:
        student = self.students.get(student_id)
        return f"{student_id} ({student.name})" if student and student.name else student_id

    def merge_students(self, older: Roster) -> Roster:
        """Return this roster with the IDs in `older`, followed by the students that only it has."""
        students, merged_ids = dict(self.students), set(self.students) & set(older.students)
        for old_id, old in sorted(older.students.items()):
            users = [self.lms_users.get(lms_id, "") for lms_id in old.lms_ids]
            matches = [*users, self.find_student(old_id) or "", *old.ids]
            ids = (id_ for id_ in matches if id_ in self.students and id_ not in merged_ids)
            candidates = (id_ for id_ in ids if not has_other_canvas_id(self.students[id_], old))
            student_id = old_id if old_id in self.students else next(candidates, old_id)
            merged_ids.add(student_id)
            new = students.get(student_id, old)
            other_ids = tuple(sorted({*new.ids, *old.ids}))
            lms_ids = tuple(sorted({*new.lms_ids, *old.lms_ids}))
            students[student_id] = Student(student_id, new.name or old.name, other_ids, lms_ids)
        return Roster(students.values())


def has_other_canvas_id(first: Student, second: Student) -> bool:
    """Canvas's ID identifies a person. Moodle's participant ID differs between assignments."""
    return len({id_ for id_ in first.lms_ids + second.lms_ids if id_.startswith("canvas:")}) > 1


def list_name_forms(name: str) -> list[str]:
    """Return "lee ann", "ann lee", "leeann" and "annlee" for "Lee, Ann". One word gives none."""
    words = tokenize_name(name)
    rotations = [words[index:] + words[:index] for index in range(len(words)) if words[1:]]
    return [separator.join(rotation) for rotation in rotations for separator in (" ", "")]


def simplify_id(student_id: str) -> str:
    """Normalize `student_id`, and remove its number format and its email domain."""
    return remove_number_format(normalize_student_id(student_id).partition("@")[0])


def remove_number_format(student_id: str) -> str:
    """Normalize `student_id`, and remove what a spreadsheet changes: leading zeros and '.0'."""
    return normalize_student_id(student_id).lstrip("0").removesuffix(".0")


def read_sheets(
    path: Path, is_header: Callable[[str], bool], separator: str | None = None
) -> dict[str | None, Rows]:
    """Return every nonblank row of a text file, or of each sheet with a cell that `is_header`."""
    try:
        sources = open_sources(path, ReadOptions(separator=separator), is_header)
        sheets = {
            source.sheet: {
                line: texts
                for line, cells in source.iter_rows()
                if any(texts := [_normalize_cell(cell) for cell in cells])
            }
            for source in sources
        }
    except DataError as error:
        error.diagnostic = replace(error.diagnostic, suggestions=())  # a roster has no options
        raise
    return {title: _split_packed_rows(rows) for title, rows in sheets.items()}


def _split_packed_rows(rows: Rows) -> Rows:
    """Split a CSV file that a spreadsheet opened with the wrong separator, one cell to a row."""
    if not rows or any(any(cells[1:]) for cells in rows.values()):
        return rows
    header = rows[min(rows)][0]
    separator = max(",;\t", key=header.count)
    names = header.split(separator)
    if len(names) < 2 or not any(is_id_header(name) or name == "ID" for name in names):
        return rows
    split_rows = (next(csv.reader([cells[0]], delimiter=separator)) for cells in rows.values())
    return {
        line: list(map(_normalize_cell, cells))
        for line, cells in zip(rows, split_rows, strict=True)
    }


def _normalize_cell(cell: object) -> str:
    return unicodedata.normalize("NFC", TEXT_FORMULA.sub(r"\1", str(cell).strip()))


def read_roster(path: Path) -> Roster:
    """Return the students of a table with the column student_id, whose IDs are read as text."""
    sheets = read_sheets(path, is_id_header)
    if None in sheets and _is_single_column(
        comma_rows := read_sheets(path, is_id_header, ",")[None]
    ):
        sheets = {None: comma_rows}  # ; and | are part of an ID
    tables = [_extract_students(rows, path) for rows in sheets.values()]
    students = max(tables, key=len)
    ids = {line: student.student_id for line, student in students.items()}
    if {item.student_id for table in tables for item in table.values()} - {"", *ids.values()}:
        cause = f"{path} lists different students on the sheets {format_list(sheets)}."
        raise AmbiguousDataError(f"{cause} Put the class on one sheet, and save that as CSV.")
    if ids and TOTAL_LABEL.fullmatch(ids[last_line := max(ids)]):
        _warn_skipped_row(path, last_line, ids.pop(last_line))
    validate_student_ids(ids, path)
    counts = Counter(ids.values())
    if duplicates := [student_id for student_id, count in counts.items() if count > 1]:
        print(f"mlr: {path} repeats {format_list(duplicates)}. Each counts once.", file=sys.stderr)
    return Roster(students[line] for line in ids)


def extract_name(header: list[str], cells: list[str]) -> str:
    row = zip(header, cells, strict=False)
    return " ".join(text for name, text in row if text and NAME_HEADING.fullmatch(name))


def validate_student_ids(ids_by_line: dict[int, str], path: Path) -> None:
    if not 0 < (count := len(ids_by_line)) <= MAX_STUDENTS:
        raise LimitError(f"{path} lists {count} students. Give from 1 to {MAX_STUDENTS:,}.")
    for line, text in ids_by_line.items():
        if cause := _diagnose_student_id(text):
            raise InvalidValueError(cause, Location(str(path), [line]))
    if not "".join(ids_by_line.values()).isascii():  # only then does the encoding matter
        for note in open_sources(path, ReadOptions())[0].notes:
            if note.code == "guessed_encoding":
                print(f"mlr: {replace(note, suggestions=())}", file=sys.stderr)


def is_id_header(text: str) -> bool:
    return "".join(tokenize_name(text)) == "studentid"


def _is_single_column(rows: Rows) -> bool:
    return all(len(cells) == 1 for cells in rows.values()) and any(
        is_id_header(cells[0]) and cells[0][-1].isalpha() for cells in rows.values()
    )


def _extract_students(rows: Rows, path: Path) -> dict[int, Student]:
    """Return the student in each row below the header, except headings and decoration."""
    if not rows:
        raise FileFormatError(f"{path} is empty. Save or export the roster again.")
    header_lines = [line for line, cells in rows.items() if any(map(is_id_header, cells))]
    header = rows[header_lines[0]] if header_lines else max(rows.values(), key=len)
    if sum(map(is_id_header, header)) != 1:
        raise FileFormatError(
            f"{path} needs one column headed {ID_COLUMN}, unless it is an unedited Canvas "
            f"gradebook export or Moodle grading worksheet. Its columns are {format_list(header)}."
        )
    students, index, repeated_headers = {}, 0, set(header_lines)
    for line, cells in rows.items():
        if line in repeated_headers:  # concatenated lists may order their columns differently
            header, index = cells, list(map(is_id_header, cells)).index(True)
        elif line > header_lines[0] and not is_decoration("".join(cells)):
            if index and any(cells[len(header) :]):
                cause = f"the row has {len(cells)} cells but the header has {len(header)}, so its "
                cause += "ID is ambiguous. Quote a cell that holds the separator."
                raise FileFormatError(cause, Location(str(path), [line]))
            row = zip(header, cells, strict=False)
            emails = tuple(text for name, text in row if "mail" in name.casefold() and "@" in text)
            student_id = cells[index] if index < len(cells) else ""
            students[line] = Student(student_id, extract_name(header, cells), emails)
    # A row with only an ID is a student. A heading is also alone in its row, but is a phrase.
    single_cells = {line: max(rows[line]) for line in students if sum(map(bool, rows[line])) == 1}
    do_ids_have_spaces = any(
        " " in students[line].student_id for line in students.keys() - single_cells
    )
    for line, text in single_cells.items():
        is_detached = line - 1 not in rows or line + 1 in repeated_headers
        is_detached = is_detached and len(header) > 1 and not do_ids_have_spaces
        if " " in text and (HEADING_START.match(text) or is_detached):
            _warn_skipped_row(path, line, text)
            del students[line]
    return students


def _warn_skipped_row(path: Path, line: int, text: str) -> None:
    print(f"mlr: {path}, line {line}: {text!r} is not a student ID.", file=sys.stderr)


def _diagnose_student_id(text: str) -> str | None:
    """Return why `text` is not a valid student ID, or None if it is valid."""
    if not text:
        return f"the {ID_COLUMN} is empty. Fill it in, or delete the line."
    if len(text) > MAX_ID_LENGTH:
        return f"{text[:40]!r}... is too long. An ID has at most {MAX_ID_LENGTH} characters."
    if not text.isprintable():
        return f"{text!r} contains an invisible character. Retype it."
    if SCIENTIFIC_NOTATION.fullmatch(text):
        return f"a spreadsheet has rounded this ID to {text}. Format the column as text; retype it."
    return None

"""Parse submitted files as untrusted data. An invalid file is reported, and never raises."""

import json
import re
from dataclasses import dataclass, field
from statistics import mode
from typing import Any

from mlr_helpers.teach.exercises.records import (
    CHECK_PATTERN,
    FORMAT,
    AssignmentId,
    parse_metadata,
)

from .files import MAX_FILE_BYTES, READ_ERRORS, SubmittedFile, describe_read_error

# Browsers and mail clients append .txt or .json to a notebook's name.
NAME_PATTERN = re.compile(r"\.ipynb[^/]*$|\.json$", re.IGNORECASE)
SIGNATURE_PATTERN = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat)')
STUDENT_ID_PATTERN = re.compile(rb'"student_id": ?"([^"\\]{1,254})"')
ID_LINE_PATTERN = re.compile(r"""^student_id *= *["']?([^"'#\n]{0,254})""", re.MULTILINE)
MAX_TIMESTAMP = 1e12


@dataclass(frozen=True)
class Answer:
    """The record of one check."""

    question: str
    value: Any
    time: float
    student_id: str  # as assigned or typed
    variant: str
    format: int = 2
    data: object = ""  # the digest of an own question's data


@dataclass
class Submission:
    path: str  # relative to the submissions
    student_id: str | None = None  # as assigned or typed
    lesson: str | None = None
    error: str = ""  # why the file is unreadable
    cell_error: str = ""  # the name of the first exception in the outputs
    has_solutions: bool = False  # it was assigned with the worked solutions
    answers: list[Answer] = field(default_factory=list)  # oldest first
    listed_questions: list[str] = field(default_factory=list)  # empty in format 1
    checked_questions: list[str] = field(default_factory=list)  # the names in the source


def read_submission(file: SubmittedFile) -> Submission:
    if file.error:
        return Submission(file.path, error=file.error)
    try:
        if not (NAME_PATTERN.search(file.path) or SIGNATURE_PATTERN.match(file.read_bytes(200))):
            return Submission(file.path, error="it is not a notebook file")
        if file.size > MAX_FILE_BYTES:
            return Submission(file.path, error=f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        content = file.read_bytes(file.size)
    except READ_ERRORS as error:
        return Submission(file.path, error=describe_read_error(error))
    return parse_submission(file.path, content)


def parse_submission(path: str, content: bytes) -> Submission:
    try:
        return parse_notebook(path, json.loads(content))
    except ValueError, RecursionError:
        # A truncated file still has the student's id in its first output.
        match = STUDENT_ID_PATTERN.search(content)
        student_id = match[1].decode(errors="replace") if match else None
        return Submission(path, student_id, error="it is damaged, or is not a notebook")


def parse_notebook(path: str, notebook: object) -> Submission:
    if not (cells := get_list_field(notebook, "cells")):
        raise ValueError("The notebook has no cells.")
    outputs = [output for cell in cells for output in get_list_field(cell, "outputs")]
    records = sorted(filter(None, map(parse_metadata, outputs)), key=lambda r: get_timestamp(r[1]))
    metadata = parse_metadata(notebook)
    if (main_id := select_main_id(metadata and metadata[0], records)) is None:
        return Submission(path)
    code = "\n".join(map(get_code, cells))
    # A class handout without outputs has its id only in the source.
    student_id = main_id.student_id or next(iter(ID_LINE_PATTERN.findall(code)), "").strip() or None
    if main_id.format > FORMAT:
        return Submission(path, student_id, error="it needs a newer mlr-helpers")
    submission = Submission(path, student_id, main_id.lesson)
    submission.has_solutions = bool(metadata and metadata[1].get("worked"))
    submission.checked_questions = CHECK_PATTERN.findall(code)
    for record_id, fields in filter(None, [metadata, *records]):
        if record_id.lesson != main_id.lesson:
            continue
        if record_id.student_id in ("", main_id.student_id) and not submission.listed_questions:
            names = get_list_field(fields, "questions")
            submission.listed_questions = [name for name in names if isinstance(name, str)]
        if is_answer_record(fields):
            values = fields["question"], fields["answer"], get_timestamp(fields)
            ids = record_id.student_id, record_id.variant, record_id.format
            submission.answers.append(Answer(*values, *ids, fields.get("data", "")))
    for output in reversed(outputs):
        if isinstance(output, dict) and "traceback" in output:
            submission.cell_error = str(output.get("ename") or "Exception")[:80]
    return submission


def select_main_id(
    notebook_id: AssignmentId | None, records: list[tuple[AssignmentId, dict[str, Any]]]
) -> AssignmentId | None:
    """Return the id of the notebook's author. `records` are in chronological order.

    The notebook's own id takes precedence, so a cell pasted from a classmate changes nothing. If no
    record has it (in a class handout, or cells moved to a new notebook), the commonest id applies.
    """
    ids = [record_id for record_id, _ in records]
    if notebook_id in ids or not ids:
        return notebook_id
    answer_ids = [record_id for record_id, fields in records if is_answer_record(fields)]
    return mode(reversed(answer_ids or ids))


def is_answer_record(fields: dict[str, Any]) -> bool:
    return isinstance(fields.get("question"), str) and fields.get("answer") is not None


def get_timestamp(fields: dict[str, Any]) -> float:
    time = fields.get("time")
    return float(time) if isinstance(time, int | float) and 0 < time < MAX_TIMESTAMP else 0.0


def get_code(cell: object) -> str:
    match cell:
        case {"cell_type": "code", "source": str() | list() as source}:
            return source if isinstance(source, str) else "".join(map(str, source))
    return ""


def get_list_field(node: object, key: str) -> list[object]:
    return items if isinstance(node, dict) and isinstance(items := node.get(key), list) else []

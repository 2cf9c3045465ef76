"""Read what a release without a ledger stored: gradebooks, typed scores, answers and pages."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from mlr_helpers.teach.assignments.file_names import build_file_stems
from mlr_helpers.teach.assignments.roster import SCIENTIFIC_NOTATION, Roster, Student
from mlr_helpers.teach.course import LESSONS
from mlr_helpers.teach.exercises.assignment import Assignment, load_assignment

from .files import MANIFEST_FILENAME
from .gradebook import Row, match_rows, parse_score, read_gradebook
from .ledger import Attempt, Enrollment, Ledger, Mark, Publication
from .marking import define_assignment, digest_answers, mark_answers
from .scores import sum_marks
from .submissions import Answer


@dataclass
class StoredFile:
    path: str
    answers: dict[str, Answer]
    question_names: list[str]
    cell_error: str = ""


@dataclass
class StoredAttempt:
    attempt: StoredFile


@dataclass
class State:
    """The hidden file .LESSON_answers.json of release 0.2.0. The keys are gradebook ids."""

    attempts: dict[str, StoredAttempt] = field(default_factory=dict)
    past_rows: dict[str, list[Row]] = field(default_factory=dict)
    snapshots: dict[str, list[Row]] = field(default_factory=dict)  # by gradebook's file name
    latest_name: str = ""


def migrate_gradebooks(ledger: Ledger, path: Path, directory: Path, roster: Roster) -> int:
    """Add every lesson that was graded into `path` and `directory`. Return the count of scores."""
    manifest, score_count = {}, 0
    with suppress(OSError, ValueError):
        manifest = json.loads((directory / MANIFEST_FILENAME).read_bytes())
    pattern = rf"{re.escape(path.stem)}(\.new\d*)?(\.(\d\d_\w*?)\d*)?{re.escape(path.suffix)}"
    gradebooks: dict[str | None, dict[str, list[Row]]] = defaultdict(dict)
    for file in sorted(path.parent.glob("*")):
        if (match := re.fullmatch(pattern, file.name)) and (rows := read_gradebook(file)):
            recorded_names = [match[3], *dict.values(manifest.get(f"../{file.name}") or {})]
            gradebooks[identify_lesson(rows, recorded_names)][file.name] = rows
    for lesson_name in LESSONS:
        state, state_path = State(), directory / f".{lesson_name}_answers.json"
        with suppress(OSError, ValueError):  # without it, the gradebooks are the record
            state = msgspec.convert(json.loads(state_path.read_bytes()), State)
        if rows := merge_rows(gradebooks[lesson_name], state, roster):
            add_lesson(ledger, load_assignment(lesson_name), rows, state, directory)
            score_count += sum(bool(row.score) for row in rows)
    return score_count


def identify_lesson(rows: list[Row], recorded_names: list[str | None]) -> str | None:
    """Return the lesson with the question columns of `rows`, or else the one that was recorded."""
    recorded = [name for name in recorded_names if name in LESSONS]
    names = rows[0].marks.keys()
    for lesson_name in [*recorded, *LESSONS] if names else []:
        # Lessons share a few names, such as "plot", and an instructor may have removed a question.
        questions = {question.name for question in load_assignment(lesson_name).questions}
        if 3 * len(names & questions) > 2 * len(names):
            return lesson_name
    return recorded[0] if recorded else None


def merge_rows(gradebooks: dict[str, list[Row]], state: State, roster: Roster) -> list[Row]:
    """Return the rows that the last run wrote, with the scores that were typed since."""
    rows = {row.student_id: row for row in state.snapshots.get(state.latest_name, [])}
    for name, saved_rows in gradebooks.items():
        snapshot = {row.student_id: row.score for row in state.snapshots.get(name, [])}
        known = Roster(map(Student, rows)).merge_students(roster)
        for student_id, row in match_rows(saved_rows, known).items():
            if state.latest_name and SCIENTIFIC_NOTATION.fullmatch(student_id):
                continue  # a spreadsheet rounded the id, so the snapshot has the row
            previous = rows.setdefault(student_id, row := replace(row, student_id=student_id))
            is_higher = (parse_score(row.score) or 0) > (parse_score(previous.score) or 0)
            if state.latest_name:
                # An earlier run's score is a stale save, unless it was typed back to raise one.
                past_scores = [item.score for item in state.past_rows.get(student_id, [])]
                is_edited = snapshot.get(student_id) != row.score
                is_restored = is_higher and student_id in snapshot
                if row.score and is_edited and (row.score not in past_scores or is_restored):
                    rows[student_id] = replace(previous, score=row.score)
            elif row.score and not is_typed(previous):
                is_better = is_typed(row) or is_higher or not previous.score
                rows[student_id] = row if is_better else previous
    return list(rows.values())


def is_typed(row: Row) -> bool:
    total = sum(parse_score(text) or 0 for text in row.marks.values())
    return bool(row.score) and parse_score(row.score) != total


def add_lesson(
    ledger: Ledger, assignment: Assignment, rows: list[Row], state: State, directory: Path
) -> None:
    ledger.add_entry(definition := define_assignment(assignment))
    ledger.add_entry(Enrollment(assignment.id, [Student(row.student_id) for row in rows]))
    stems = build_file_stems(assignment.name, [row.student_id for row in rows])
    for row in rows:
        student_id, status = row.student_id, "duplicate" if row.status == "duplicate" else "ok"
        attempt = Attempt(assignment.id, f"the earlier record of {student_id}", "", student_id)
        attempt.timing, attempt.status = "late" if row.is_late else "", status
        if not row.score:
            attempt.status, attempt.reason = row.status, f"its status was {row.status}"
        elif stored := state.attempts.get(student_id):
            answers = sorted(stored.attempt.answers.values(), key=lambda answer: answer.time)
            attempt.path, attempt.digest = stored.attempt.path, digest_answers(answers)
            attempt.typed_id, attempt.cell_error = answers[-1].student_id, stored.attempt.cell_error
            attempt.marks = mark_answers(answers, stored.attempt.question_names, assignment)
        else:
            attempt.marks = {student_id: read_marks(row, definition.questions)}
            with suppress(OSError, ValueError):
                page_path = directory / "feedback" / f"{stems[student_id]}.html"
                attempt.page = "" if is_typed(row) else page_path.read_text(encoding="utf-8")
        if parse_score(row.score) != sum(map(sum_marks, attempt.marks.values())):
            attempt.typed_score = row.score
        if row.score or row.status != "missing":
            ledger.add_entry(attempt)
        for past_row in state.past_rows.get(student_id, []):
            ledger.add_entry(Publication(assignment.id, past_row))
        ledger.add_entry(Publication(assignment.id, row, attempt.key, tuple(attempt.marks)))


def read_marks(row: Row, questions: list[Mark]) -> list[Mark]:
    marks = {name: parse_score(text) for name, text in row.marks.items()}
    given = [item for item in questions if marks.get(item.name) is not None]
    return [msgspec.structs.replace(item, marks=marks[item.name]) for item in given]

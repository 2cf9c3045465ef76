"""An assignment's results: a pure function of the ledger and the overrides."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce
from math import inf
from statistics import mode

from msgspec.structs import replace

from mlr_helpers.errors import Diagnostic, InvalidValueError, Suggestion
from mlr_helpers.teach.assignments.roster import Roster, Student

from .gradebook import Row, parse_score
from .ledger import Attempt, Definition, Enrollment, Ledger, Mark, Publication
from .overrides import Override
from .ownership import Ownership
from .submissions import NAME_PATTERN
from .uploads import Upload

# Each search scans the roster. So many unknown ids mean another class, not typing errors.
MAX_ID_SEARCHES = 100
STATUSES = ["flagged", "wrong seed", "not run", "unreadable", "wrong lesson"]  # most telling first
TIMINGS = ["", "draft", "late", "on time"]


@dataclass
class FileResult:
    """One of a student's files. `own_ids` are the typed ids whose answers count for them."""

    attempt: Attempt
    upload: Upload | None
    own_ids: set[str]
    marks: list[Mark] = field(default_factory=list)
    score: str = ""
    label: str = ""  # its name on the student's page
    reason: str = ""  # why it does not count; it never names another student

    @property
    def is_notebook(self) -> bool:
        return bool(self.attempt.typed_id or NAME_PATTERN.search(self.attempt.path))

    def describe_outcome(self) -> str:
        timing = f"({self.attempt.timing}) " * (self.attempt.timing in ("late", "draft"))
        score = f"scores {self.score}, and " * bool(self.score)
        return timing + score + (f"does not count: {self.reason}." if self.reason else "counts.")

    def apply_overrides(self, overrides: dict[str, Override]) -> None:
        """Select the latest own answer to each question, and compute the score."""
        marks = [mark for id_ in sorted(self.own_ids) for mark in self.attempt.marks.get(id_, [])]
        latest = {mark.name: mark for mark in sorted(marks, key=lambda m: (m.answer > "", m.time))}
        marks = [latest[name] for name in dict.fromkeys(mark.name for mark in marks)]
        self.marks = [override_mark(mark, overrides) for mark in marks]
        if not (self.marks or self.own_ids):
            return
        typed_score = parse_score(self.attempt.typed_score)
        score = sum_marks(self.marks) + (
            0 if typed_score is None else typed_score - sum_marks(marks)
        )
        self.score = self.attempt.typed_score if typed_score is None else ""
        self.score = self.score or f"{score:g}"

    def get_rank(self) -> tuple:
        """The greatest counts. A text score, such as EX, outranks every number."""
        score, times = parse_score(self.score), [mark.time for mark in self.marks if mark.answer]
        return (
            (inf if self.score else -inf) if score is None else score,
            self.attempt.timing not in ("late", "draft"),
            -sum(mark.max_marks for mark in self.marks),
            -sum(mark.marks is None and not mark.is_written for mark in self.marks),
            (len(times), max(times, default=0), self.attempt.path),
        )


@dataclass
class StudentResult:
    student: Student
    files: list[FileResult]  # best first
    overrides: dict[str, Override]  # by question name, or "" for the whole score
    row: Row = field(init=False)
    counted: FileResult | None = None
    marks: list[Mark] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)


class ClassResults:
    """The results of the students on every roster that `assignment` was graded with."""

    def __init__(self, ledger: Ledger, assignment: str, overrides: list[Override]) -> None:
        *_, self.definition = definitions = ledger.get_entries(Definition, assignment)
        # An override outlives the removal of its question, or of some of the question's marks.
        every_version = (question for item in definitions for question in item.questions)
        questions = {q.name: q for q in sorted(every_version, key=lambda q: q.max_marks)}
        self.roster = merge_enrollments(ledger, assignment)
        self.ownership = Ownership(ledger, self.definition, self.roster)
        self.past_rows: dict[str, list[Row]] = defaultdict(list)  # oldest first
        for item in ledger.get_entries(Publication, assignment):
            student_id = item.row.student_id
            self.past_rows[self.roster.find_student(student_id) or student_id].append(item.row)
        self.unmatched_notes: list[Diagnostic] = []
        self.results = {
            id_: StudentResult(item, [], {}) for id_, item in self.roster.students.items()
        }
        for override in overrides:
            if override.is_for(self.definition):
                self._add_override(override, questions)
        versions = defaultdict(list)
        for attempt in ledger.get_entries(Attempt, assignment):
            versions[attempt.key].append(attempt)
        for key in sorted(versions):
            self._add_file(versions[key])
        for result in self.results.values():
            self._select_file(result)
        maxima = [sum(mark.max_marks for mark in item.marks) for item in self.results.values()]
        default = sum(question.max_marks for question in self.definition.questions)
        self.max_score = mode(list(filter(None, maxima)) or [default])
        for result, maximum in zip(self.results.values(), maxima, strict=True):
            result.row = build_row(result, maximum or self.max_score)

    def _add_override(self, override: Override, questions: dict[str, Mark]) -> None:
        if (student_id := self.roster.find_saved_id(override.student_id)) is None:
            nearest_id = self.roster.find_nearest_id(override.student_id)
            cause = (
                f"{override.student_id!r} is not on the roster. The nearest id is {nearest_id!r}."
            )
            raise InvalidValueError(cause, override.location)
        question = override.find_question(questions)
        first = self.results[student_id].overrides.setdefault(question, override)
        if first.score != override.score:
            cause = f"line {first.location.rows[0]} gives {student_id} another score. Delete one."
            raise InvalidValueError(cause, override.location)

    def _add_file(self, versions: list[Attempt]) -> None:
        """Give a file to its student. It has several `versions` if it was marked differently."""
        timing = max((item.timing for item in versions), key=TIMINGS.index)
        versions = [replace(item, timing=timing) for item in versions]
        versions = [item for item in versions if item.typed_score] or versions
        attempt = max(versions, key=lambda item: len(item.marks))
        upload = self.ownership.uploads.get(attempt.path)
        claims, credits = self.ownership.find_claims(attempt), self.ownership.find_credits(attempt)
        is_certain = upload and upload.lms_id in self.roster.lms_users
        for student_id in sorted({*credits, *(claims if is_certain or not credits else [])}):
            result = self.results.setdefault(student_id, StudentResult(Student(student_id), [], {}))
            claimed_ids = claims.get(student_id, set())
            own_ids = claimed_ids | credits.get(student_id, set())
            files = [FileResult(item, upload, own_ids & item.marks.keys()) for item in versions]
            for file in files:
                file.apply_overrides(result.overrides)
            result.files.append(file := max(files, key=FileResult.get_rank))
            file.label = upload.filename if upload else attempt.path
            if self.ownership.match_path(file.label) - {student_id}:
                file.label = "A file that is named for another student"
            for typed_id in sorted(attempt.marks.keys() - claimed_ids):
                result.notes.append(
                    self._flag_id(attempt, typed_id, student_id, typed_id in own_ids)
                )
        if not (claims or credits):
            self._note_unmatched_file(attempt, upload)

    def _flag_id(
        self, attempt: Attempt, typed_id: str, student_id: str, counts: bool
    ) -> Diagnostic:
        if owner_id := self.ownership.find_owner(typed_id):
            cause = f"which belongs to {self.roster.format_student(owner_id)}"
        elif attempt.path in self.ownership.uploads:
            others = sorted(self.ownership.find_users(typed_id) - {student_id})
            cause = (
                f"which is also used by {', '.join(map(self.roster.format_student, others[:5]))}"
            )
        else:
            cause = "which is not on the roster"
        outcome = "They counted in an earlier run, and still do" if counts else "They do not count"
        cause = f"{attempt.path} has answers with the id {typed_id[:80]!r}, {cause}. {outcome}."
        candidates = [id_ for id_ in (student_id, owner_id) if id_ in self.roster.students]
        options = [
            Suggestion(f"If it is {i}'s work", "alias", [attempt.path, i]) for i in candidates
        ]
        return Diagnostic("flagged", cause, None, options)

    def _note_unmatched_file(self, attempt: Attempt, upload: Upload | None) -> None:
        path, typed_id = attempt.path, attempt.typed_id
        if not typed_id:
            if upload or NAME_PATTERN.search(path) or path.lower().endswith(".zip"):
                cause = f"{path} names no student, and {attempt.reason}."
                self.unmatched_notes.append(Diagnostic("no_student_id", cause))
            return
        cause, suggestions = f"{path} is from {typed_id[:80]!r}, who is not on the roster.", []
        if upload:
            cause = f"{path} has the id {typed_id[:80]!r}, and the roster lacks its uploader."
        if len(self.unmatched_notes) < MAX_ID_SEARCHES:
            nearest_id = self.roster.find_nearest_id(typed_id)
            cause += f" The roster has {nearest_id!r}, the nearest id."
            alias = [path if upload else typed_id[:254], nearest_id]
            suggestions = [Suggestion("If it is that student's work", "alias", alias)]
        self.unmatched_notes.append(Diagnostic("not_enrolled", cause, None, suggestions))

    def _select_file(self, result: StudentResult) -> None:
        """Select the best own attempt, and give every other file its reason."""
        result.files.sort(key=FileResult.get_rank, reverse=True)
        # A score typed in an earlier release's gradebook replaces that of the same work.
        typed = [list_marks(file) for file in result.files if file.attempt.typed_score]
        for file in result.files:
            if not file.score:
                flag = "it was worked on numbers that are not confirmed as this student's own"
                file.reason = flag if file.attempt.marks else file.attempt.reason
            elif list_marks(file) in typed and not file.attempt.typed_score:
                file.reason = "the instructor set the score of this work"
            elif result.counted:
                file.reason = "another file scores as much or more"
            else:
                result.counted, result.marks = file, file.marks
        if not result.counted and result.overrides.keys() - {""}:  # work on paper
            blanks = [replace(question, expected="") for question in self.definition.questions]
            result.marks = [override_mark(mark, result.overrides) for mark in blanks]

    def list_changes(self) -> list[str]:
        """Describe each score that differs from the last published one. A first run has none."""
        changes = []
        for student_id, result in self.results.items() if any(self.past_rows.values()) else []:
            old_score = "".join(row.score for row in self.past_rows[student_id][-1:])
            if old_score != result.row.score:
                student = self.roster.format_student(student_id)
                scores = f"from {old_score or 'none'} to {result.row.score or 'none'}"
                changes.append(f"{student}, {scores}, in {self.definition.name}")
        return changes

    def list_publications(self) -> list[Publication]:
        """Return an entry for each row that differs from the student's last published one."""
        publications = []
        for student_id, result in self.results.items():
            entry, file = Publication(self.definition.assignment, result.row), result.counted
            is_credited = True
            is_enrolled = student_id in self.roster.students
            if file and is_enrolled and not self.ownership.has_alias(file.attempt):
                entry.attempt_key, entry.typed_ids = file.attempt.key, (*sorted(file.own_ids),)
                is_credited = student_id in self.ownership.find_credits(file.attempt)
            if self.past_rows[student_id][-1:] != [result.row] or not is_credited:
                publications.append(entry)
        return publications


def merge_enrollments(ledger: Ledger, assignment: str) -> Roster:
    rosters = (Roster(item.students) for item in ledger.get_entries(Enrollment, assignment)[::-1])
    return reduce(Roster.merge_students, rosters)


def override_mark(mark: Mark, overrides: dict[str, Override]) -> Mark:
    if (override := overrides.get(mark.name)) is None:
        return mark
    return replace(mark, marks=float(override.score), detail="Your instructor set this mark.")


def sum_marks(marks: list[Mark]) -> float:
    return sum(mark.marks or 0 for mark in marks)


def list_marks(file: FileResult) -> dict[str, float | None]:
    return {mark.name: mark.marks for mark in file.marks}


def build_row(result: StudentResult, max_score: int) -> Row:
    files, counted = result.files, result.counted
    score = counted.score if counted else f"{sum_marks(result.marks):g}" if result.marks else ""
    if override := result.overrides.get(""):
        score = override.score
    if score:
        is_duplicate = len({file.attempt.digest for file in files if file.score} - {""}) > 1
        status = "duplicate" if is_duplicate else counted.attempt.status if counted else "ok"
    elif override:
        status = "withdrawn"
    else:
        notebooks = [file for file in files if file.is_notebook] or files
        statuses = {"flagged" if file.attempt.marks else file.attempt.status for file in notebooks}
        status = next((item for item in STATUSES if item in statuses), "missing")
    marks = {mark.name: f"{mark.marks:g}" for mark in result.marks if mark.marks is not None}
    is_late = any(file.attempt.timing == "late" for file in ([counted] if counted else files))
    return Row(result.student.student_id, score, str(max_score), status, marks, is_late)

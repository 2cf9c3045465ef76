"""An assignment's results: a pure function of the ledger and the overrides."""

from collections import defaultdict
from functools import reduce
from statistics import mode

from msgspec.structs import replace

from mlr_helpers.errors import Diagnostic, InvalidValueError, Suggestion
from mlr_helpers.teach.assignments.roster import Roster

from .gradebook import Row
from .ledger import Attempt, Definition, Enrollment, Ledger, Publication
from .overrides import Override
from .ownership import Ownership
from .scores import FileResult, StudentResult
from .submissions import NAME_PATTERN
from .uploads import Upload

# Each search scans the roster. So many unknown ids mean another class, not typing errors.
MAX_ID_SEARCHES = 100
TIMINGS = ["", "draft", "late", "on time"]


class ClassResults:
    """The results of the students on the rosters that `assignment` was graded with."""

    def __init__(self, ledger: Ledger, assignment: str, overrides: list[Override]) -> None:
        *_, self.definition = definitions = ledger.get_entries(Definition, assignment)
        # An override outlives the removal of its question, or of some of the question's marks.
        blanks = (replace(q, expected="") for item in definitions for q in item.questions)
        self.questions = {q.name: q for q in sorted(blanks, key=lambda q: q.max_marks)}
        self.roster = merge_enrollments(ledger, assignment)
        self.ownership = Ownership(ledger, self.definition, self.roster)
        self.past_rows: dict[str, list[Row]] = defaultdict(list)  # oldest first
        for item in ledger.get_entries(Publication, assignment):
            student_id = item.row.student_id
            self.past_rows[self.roster.find_student(student_id) or student_id].append(item.row)
        self.unmatched_notes: list[Diagnostic] = []
        self.results = {id_: StudentResult(id_, self.questions) for id_ in self.roster.students}
        for override in overrides:
            if override.is_for(self.definition):
                self._add_override(override)
        versions = defaultdict(list)
        for attempt in ledger.get_entries(Attempt, assignment):
            versions[attempt.key].append(attempt)
        for key in sorted(versions):
            self._add_file(versions[key])
        listed_ids = self._select_students(ledger.get_entries(Enrollment, assignment))
        self.results = {id_: result for id_, result in self.results.items() if id_ in listed_ids}
        for result in self.results.values():
            result.select_file(self.definition.questions)
        maxima = [sum(mark.max_marks for mark in item.marks) for item in self.results.values()]
        default = sum(question.max_marks for question in self.definition.questions)
        self.max_score = mode(list(filter(None, maxima)) or [default])
        for result, maximum in zip(self.results.values(), maxima, strict=True):
            result.row = result.build_row(maximum or self.max_score)

    def _select_students(self, enrollments: list[Enrollment]) -> set[str]:
        """Return the latest roster's ids, with those that an earlier roster adds if any has work.

        So another section keeps its rows, and a roster that was given by mistake leaves none.
        """
        active_ids = {id_ for id_, item in self.results.items() if item.files or item.overrides}
        active_ids |= {id_ for id_, rows in self.past_rows.items() if any(r.score for r in rows)}
        selected_ids: set[str] = set()
        for enrollment in reversed(enrollments):
            ids = (student.student_id for student in enrollment.students)
            added_ids = {self.roster.find_student(id_) or id_ for id_ in ids} - selected_ids
            if not selected_ids or added_ids & active_ids:
                selected_ids |= added_ids
        return selected_ids | active_ids

    def _add_override(self, override: Override) -> None:
        if (student_id := self.roster.find_saved_id(override.student_id)) is None:
            nearest_id = self.roster.find_nearest_id(override.student_id)
            cause = f"{override.student_id!r} is not on the roster. The nearest id is "
            raise InvalidValueError(f"{cause}{nearest_id!r}.", override.location)
        question = override.find_question(self.questions)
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
        claims = self.ownership.find_claims(attempt)
        past_claims = self.ownership.find_past_claims(attempt)
        is_certain = upload and upload.lms_id in self.roster.lms_users
        for student_id in sorted(
            {*past_claims, *(claims if is_certain or not past_claims else [])}
        ):
            result = self.results.setdefault(student_id, StudentResult(student_id, self.questions))
            claimed_ids = claims.get(student_id, set())
            own_ids = claimed_ids | past_claims.get(student_id, set())
            files = (result.score_file(item, upload, own_ids) for item in versions)
            result.files.append(file := max(files, key=FileResult.get_rank))
            file.label = upload.filename if upload else attempt.path
            if self.ownership.match_path(file.label) - {student_id}:
                file.label = "A file that is named for another student"
            for typed_id in sorted(attempt.marks.keys() - claimed_ids):
                result.notes.append(self._flag_id(file, typed_id, student_id))
        if not (claims or past_claims):
            self._note_unmatched_file(attempt, upload)

    def _flag_id(self, file: FileResult, typed_id: str, student_id: str) -> Diagnostic:
        path, format_student = file.attempt.path, self.roster.format_student
        if owner_id := self.ownership.find_owner(typed_id):
            cause = f"belongs to {format_student(owner_id)}"
        elif file.upload:
            others = sorted(self.ownership.find_users(typed_id) - {student_id})
            cause = f"is also used by {', '.join(map(format_student, others[:5]))}"
        else:
            cause = "is not on the roster"
        cause = f"{path} has answers with the id {typed_id[:80]!r}, which {cause}. They "
        counts = typed_id in file.own_ids
        cause += "counted in an earlier run, and still do." if counts else "do not count."
        ids = [id_ for id_ in (student_id, owner_id) if id_ in self.roster.students]
        suggestions = [Suggestion(f"If it is {id_}'s work", "alias", [path, id_]) for id_ in ids]
        return Diagnostic("flagged", cause, None, suggestions)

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
                is_credited = student_id in self.ownership.find_past_claims(file.attempt)
            if self.past_rows[student_id][-1:] != [result.row] or not is_credited:
                publications.append(entry)
        return publications


def merge_enrollments(ledger: Ledger, assignment: str) -> Roster:
    rosters = (Roster(item.students) for item in ledger.get_entries(Enrollment, assignment)[::-1])
    return reduce(Roster.merge_students, rosters)

"""Decide whose work each file is, and which of the ids in it select that student's own numbers."""

import re
from collections import Counter, defaultdict
from itertools import filterfalse

from mlr_helpers.errors import InvalidArgumentError, Suggestion
from mlr_helpers.teach.assignments.file_names import StudentPathMatcher
from mlr_helpers.teach.assignments.roster import Roster, normalize_student_id

from .ledger import Alias, Attempt, Definition, Ledger, Publication
from .uploads import Upload, parse_upload

COUNTER_PATTERN = re.compile(r"\W*(\w|\d\d)\W*")  # in "homework 2.ipynb" or "a.ipynb", it is no id


class Ownership:
    """The owners of the files that `ledger` holds for one assignment."""

    def __init__(self, ledger: Ledger, definition: Definition, roster: Roster) -> None:
        assignment, self.roster = definition.assignment, roster
        self.aliases = {
            key: roster.find_student(student_id) or student_id
            for key, student_id in ledger.get_aliases(assignment).items()
        }
        self.past_claims: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.credited_ids: set[tuple[str, str]] = set()  # (student, normalized typed id)
        for item in ledger.get_entries(Publication, assignment):
            if item.attempt_key and (student_id := roster.find_student(item.row.student_id)):
                self.past_claims[item.attempt_key][student_id].update(item.typed_ids)
                self.credited_ids |= {(student_id, normalize_student_id(t)) for t in item.typed_ids}
        self.path_matcher = StudentPathMatcher(definition.name, [*roster.owners, *roster.names])
        self.uploads: dict[str, Upload] = {}  # by path
        typed_ids: dict[str, set[str]] = defaultdict(set)  # by LMS id
        self.users: dict[str, set[str]] = defaultdict(set)  # LMS ids, by normalized typed id
        for attempt in ledger.get_entries(Attempt, assignment):
            if upload := parse_upload(attempt.path, roster):
                self.uploads[attempt.path] = upload
                typed_ids[upload.lms_id].update(attempt.marks or [attempt.typed_id])
                for typed_id in attempt.marks:
                    self.users[normalize_student_id(typed_id)].add(upload.lms_id)
        self.uploaders = self._identify_uploaders(typed_ids)

    def _identify_uploaders(self, typed_ids: dict[str, set[str]]) -> dict[str, str]:
        """Return gradebook ids by LMS id: from the roster, or else by name, or else by typed id."""
        uploaders = dict(self.roster.lms_users)
        # Once identities are revealed, a download has the same attachments under the users' ids.
        uploads = self.uploads.values()
        attachment_owners = {
            u.attachment_id: uploaders[u.lms_id] for u in uploads if u.lms_id in uploaders
        }
        for upload in uploads:
            if upload.system == "anon" and upload.attachment_id in attachment_owners:
                uploaders[upload.lms_id] = attachment_owners[upload.attachment_id]
        # If the roster is from the same LMS, a user that it lacks is in another section.
        systems = {lms_id.partition(":")[0] for lms_id in self.roster.lms_users}
        unknown = {upload.lms_id: upload for upload in uploads if upload.system not in systems}
        named = {id_: self.match_path(upload.name) for id_, upload in unknown.items()}
        typed = {id_: set(filter(None, map(self.find_owner, typed_ids[id_]))) for id_ in unknown}
        uploaders |= {id_: min(ids) for id_ in unknown if len(ids := named[id_] & typed[id_]) == 1}
        for candidates in (named, typed):  # one kind of evidence suffices if nobody else has it
            remaining = {id_: ids for id_, ids in candidates.items() if id_ not in uploaders}
            counts = Counter(student_id for ids in remaining.values() for student_id in ids)
            counts.update(uploaders.get(id_, "") for id_ in unknown if "anon:" not in id_)
            for lms_id, ids in remaining.items():
                if len(ids) == 1 and counts[min(ids)] == 1:
                    uploaders[lms_id] = min(ids)
        # An anonymous upload that matches nobody still gets a row, and so a score and feedback.
        return {id_: id_.replace(":", "_") for id_ in unknown if "anon:" in id_} | uploaders

    def find_owner(self, typed_id: str, uploader_id: str | None = None) -> str | None:
        """Return the student whose numbers `typed_id` selects."""
        alias = self.aliases.get(normalize_student_id(typed_id))
        return alias or self.roster.find_student(typed_id, uploader_id)

    def match_path(self, path: str) -> set[str]:
        """Return the students whose id or full name is in `path`."""
        texts = filterfalse(COUNTER_PATTERN.fullmatch, self.path_matcher(path))
        return {id_ for t in texts for id_ in self.roster.owners.get(t) or self.roster.names[t]}

    def has_alias(self, attempt: Attempt) -> bool:
        return any(map(self.aliases.get, [attempt.key, *map(normalize_student_id, attempt.marks)]))

    def find_claims(self, attempt: Attempt) -> dict[str, set[str]]:
        """Return the student who handed in `attempt`, with the typed ids that count for them."""
        if student_id := self.aliases.get(attempt.key):
            return {student_id: set(attempt.marks)}
        if upload := self.uploads.get(attempt.path):
            student_id = self.uploaders.get(upload.lms_id)
        else:
            student_id, named_ids = self.find_owner(attempt.typed_id), self.match_path(attempt.path)
            if len(named_ids) == 1 and not self.has_alias(attempt):
                student_id = min(named_ids)
        if student_id is None:
            return {}
        return {student_id: {id_ for id_ in attempt.marks if self._is_own(id_, student_id, upload)}}

    def find_past_claims(self, attempt: Attempt) -> dict[str, set[str]]:
        """Return `find_claims` of an earlier run, so that no later upload removes a score."""
        return {} if self.has_alias(attempt) else self.past_claims.get(attempt.key, {})

    def _is_own(self, typed_id: str, student_id: str, upload: Upload | None) -> bool:
        if (owner_id := self.find_owner(typed_id, student_id if upload else None)) or not upload:
            return owner_id == student_id
        is_credited = (student_id, normalize_student_id(typed_id)) in self.credited_ids
        return is_credited or self.find_users(typed_id) == {student_id}

    def find_users(self, typed_id: str) -> set[str]:
        """Return the students, or else the LMS ids, who uploaded answers with `typed_id`."""
        return {self.uploaders.get(id_, id_) for id_ in self.users[normalize_student_id(typed_id)]}


def remove_alias(ledger: Ledger, assignment: str, source: str) -> None:
    """Remove the alias of the typed id `source`, or of every file with that path."""
    aliases, typed_id = ledger.get_aliases(assignment), normalize_student_id(source)
    if not (keys := [key for key in aliases if key == typed_id or key.startswith(f"{source}\n")]):
        raise InvalidArgumentError(f"{source!r} has no alias in this assignment.")
    for key in keys:
        ledger.add_entry(Alias(assignment, key, ""))


def record_aliases(
    ledger: Ledger, assignment: str, roster: Roster, pairs: list[list[str]], files: list[Attempt]
) -> None:
    """Add each (typed id or path, student) of `pairs`, unless it conflicts with a recorded alias.

    A path means the file among this run's `files`, or else the latest that the ledger holds.
    """
    keys = {item.path: item.key for item in [*ledger.get_entries(Attempt, assignment), *files]}
    for source, target in pairs:
        key = keys.get(source) or normalize_student_id(source)
        recorded_id = ledger.get_aliases(assignment).get(key, "")
        recorded_id = roster.find_student(recorded_id) or recorded_id
        if (student_id := roster.find_student(target)) is None:
            cause = f"The alias names {target!r}, who is not on the roster. The nearest id is "
            raise InvalidArgumentError(f"{cause}{roster.find_nearest_id(target)!r}.")
        if roster.find_student(source) not in (None, student_id):
            raise InvalidArgumentError(
                f"The alias would give {target!r} all the work of {source!r}, who is on the "
                "roster. Give the file's path, as reported, in place of that id."
            )
        if recorded_id not in ("", student_id):
            raise InvalidArgumentError(
                f"{source!r} cannot be an alias of both {recorded_id!r} and {student_id!r}. "
                "Nothing was written. For two students, give each file's path in place of the id.",
                suggestions=[Suggestion("To correct a recorded alias", "remove_alias", source)],
            )
        if not recorded_id:
            ledger.add_entry(Alias(assignment, key, student_id))

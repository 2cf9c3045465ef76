"""The append-only record of a term: one JSON object on each line.

An entry holds marks and feedback, not only answers, so the outputs never depend on a question file
that may since have changed. The class and field names are stored: add fields only with defaults.
"""

import json
import os
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from mlr_helpers.errors import FileFormatError, Location
from mlr_helpers.teach.assignments.roster import Student, Timing
from mlr_helpers.teach.manifest import write_atomically

from .gradebook import Row

type Display = str | list[tuple[str, ...]]  # an answer as text, or as the rows of a matrix


class Mark(Struct, omit_defaults=True):
    """The result of one question."""

    name: str
    title: str
    max_marks: int
    marks: float | None = 0  # None until an override enters them
    answer: str = ""  # as recorded, in JSON; empty if there is none
    time: float = 0
    given: Display = ""
    expected: Display = ""
    hint: str = ""
    detail: str = ""
    is_written: bool = False
    is_followed: bool = False  # a value earned its marks by follow-through

    @property
    def verdict(self) -> str:
        if self.marks is None:
            return "to be marked"
        if self.marks == self.max_marks:
            return "followed through" if self.is_followed else "right"
        if self.marks:
            return "partly right"
        return "wrong" if self.answer else "not answered"


class Entry(Struct, tag=True, omit_defaults=True):
    assignment: str  # its id


class Definition(Entry):
    """An assignment as it was loaded. The latest applies."""

    name: str
    title: str
    questions: list[Mark]  # unanswered; `expected` is the rubric of a written answer


class Enrollment(Entry):
    """A roster that the assignment was graded with."""

    students: list[Student]


class Attempt(Entry):
    """A submitted file, marked without regard to whose it is."""

    path: str  # relative to the submissions; an LMS puts the uploader in it
    digest: str = ""  # of the answers
    typed_id: str = ""
    timing: Timing = ""
    status: str = "ok"
    reason: str = ""  # why it was not marked, or else a remark on it
    marks: dict[str, list[Mark]] = {}  # by typed id
    cell_error: str = ""
    typed_score: str = ""  # in an earlier release's gradebook, in place of the sum of `marks`
    page: str = ""  # an earlier release's feedback, if it stored no answers

    @property
    def key(self) -> str:
        return f"{self.path}\n{self.digest}"


class Alias(Entry):
    key: str  # an `Attempt.key`, or a normalized typed id
    student_id: str  # empty to remove the alias


class Publication(Entry):
    """A gradebook row that differed from the student's previous one."""

    row: Row
    attempt_key: str = ""  # the attempt that counted, unless an alias made it count
    typed_ids: tuple[str, ...] = ()


class Ledger:
    """The entries in the file `path`. Those that are added stay in memory until `save_entries`."""

    def __init__(self, path: Path) -> None:
        self.path, self.pending_lines = path, list[bytes]()
        self.entries: dict[tuple[type, str], list] = defaultdict(list)
        content = path.read_bytes() if path.exists() else b""
        self.lines = set(lines := content.splitlines())
        self.torn_offset: int | None = None
        schema = Definition | Enrollment | Attempt | Alias | Publication
        for number, line in enumerate(lines, start=1):
            try:
                entry = msgspec.convert(json.loads(line), schema)
                self.entries[type(entry), entry.assignment].append(entry)
            except ValueError:
                if number == len(lines) and content.endswith(line):  # an interrupted append
                    self.torn_offset = len(content) - len(line)
                elif line.strip():
                    cause = "the entry is damaged, or from a newer release. Restore a backup."
                    raise FileFormatError(cause, Location(str(path), [number])) from None

    def list_assignments(self) -> list[str]:
        return sorted(assignment for kind, assignment in self.entries if kind is Definition)

    def get_entries[Kind: Entry](self, kind: type[Kind], assignment: str) -> list[Kind]:
        """Return the entries of the class `kind`, oldest first."""
        return self.entries.get((kind, assignment), [])

    def get_aliases(self, assignment: str) -> dict[str, str]:
        latest = {alias.key: alias.student_id for alias in self.get_entries(Alias, assignment)}
        return {key: student_id for key, student_id in latest.items() if student_id}

    def add_entry(self, entry: Entry) -> None:
        """Add `entry`, unless it repeats an attempt or the latest entry of its class."""
        line = json.dumps(msgspec.to_builtins(entry)).encode()  # json escapes lone surrogates
        entries = self.entries[type(entry), entry.assignment]
        if not (line in self.lines if isinstance(entry, Attempt) else entries[-1:] == [entry]):
            entries.append(entry)
            self.lines.add(line)
            self.pending_lines.append(line + b"\n")

    def save_entries(self) -> None:
        content, self.pending_lines = b"".join(self.pending_lines), []
        if not (self.path.exists() and self.path.stat().st_size):
            write_atomically(self.path, content)  # a migration is saved whole, or not at all
            return
        with self.path.open("a+b") as file:
            if self.torn_offset is not None:
                file.truncate(self.torn_offset)
                self.torn_offset = None
            file.seek(-1, os.SEEK_END)
            file.write(content if file.read(1) == b"\n" else b"\n" + content)
            file.flush()
            os.fsync(file.fileno())

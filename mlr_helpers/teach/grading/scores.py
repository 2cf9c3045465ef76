"""One student's score: that of their best own file, with their overrides."""

from dataclasses import dataclass, field
from math import inf

from msgspec.structs import replace

from mlr_helpers.errors import Diagnostic

from .gradebook import Row, parse_score
from .ledger import Attempt, Mark
from .overrides import Override
from .submissions import NAME_PATTERN
from .uploads import Upload

STATUSES = ["flagged", "wrong seed", "not run", "unreadable", "wrong lesson"]  # by precedence
FLAGGED_REASON = "it was worked on numbers that are not confirmed as this student's own"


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
    student_id: str
    questions: dict[str, Mark]  # unanswered, by name: all that the assignment has ever had
    overrides: dict[str, Override] = field(default_factory=dict)  # by question; "" is the score
    files: list[FileResult] = field(default_factory=list)
    counted: FileResult | None = None
    marks: list[Mark] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)
    row: Row = field(init=False)

    def score_file(self, attempt: Attempt, upload: Upload | None, own_ids: set[str]) -> FileResult:
        """Score the latest own answers. Overrides apply first, so no better file cancels one."""
        file, marks = FileResult(attempt, upload, own_ids & attempt.marks.keys()), dict[str, Mark]()
        for mark in (mark for id_ in sorted(file.own_ids) for mark in attempt.marks[id_]):
            candidates = [mark, marks.get(mark.name, mark)]
            marks[mark.name] = max(candidates, key=lambda item: (bool(item.answer), item.time))
        if file.own_ids:
            file.marks = self._override_marks(marks)
            score = parse_score(attempt.typed_score or str(sum_marks([*marks.values()])))
            change = sum_marks(file.marks) - sum_marks([*marks.values()])
            file.score = attempt.typed_score if score is None else f"{score + change:g}"
        return file

    def _override_marks(self, marks: dict[str, Mark]) -> list[Mark]:
        overridden = {
            name: replace(
                marks.get(name, self.questions[name]),
                marks=float(override.score),
                detail="Your instructor set this mark.",
            )
            for name, override in self.overrides.items()
            if name
        }
        return list((marks | overridden).values())

    def select_file(self, questions: list[Mark]) -> None:
        """Select the best own file, and give every other file its reason."""
        self.files.sort(key=FileResult.get_rank, reverse=True)
        # A score typed in an earlier release's gradebook replaces that of the same work.
        typed = [index_marks(file.marks) for file in self.files if file.attempt.typed_score]
        for file in self.files:
            if not file.score:
                file.reason = FLAGGED_REASON if file.attempt.marks else file.attempt.reason
            elif index_marks(file.marks) in typed and not file.attempt.typed_score:
                file.reason = "the instructor set the score of this work"
            elif self.counted:
                file.reason = "another file scores as much or more"
            else:
                self.counted, self.marks = file, file.marks
        if not self.counted and self.overrides.keys() - {""}:  # work on paper
            self.marks = self._override_marks({q.name: self.questions[q.name] for q in questions})

    def build_row(self, max_score: int) -> Row:
        files, counted = self.files, self.counted
        score = counted.score if counted else f"{sum_marks(self.marks):g}" if self.marks else ""
        if override := self.overrides.get(""):
            score = override.score
        if score:
            is_duplicate = len({file.attempt.digest for file in files if file.score} - {""}) > 1
            status = "duplicate" if is_duplicate else counted.attempt.status if counted else "ok"
        elif override:
            status = "withdrawn"
        else:
            attempts = [file.attempt for file in [f for f in files if f.is_notebook] or files]
            statuses = {"flagged" if attempt.marks else attempt.status for attempt in attempts}
            status = next((item for item in STATUSES if item in statuses), "missing")
        is_late = any(file.attempt.timing == "late" for file in ([counted] if counted else files))
        return Row(self.student_id, score, str(max_score), status, index_marks(self.marks), is_late)


def sum_marks(marks: list[Mark]) -> float:
    return sum(mark.marks or 0 for mark in marks)


def index_marks(marks: list[Mark]) -> dict[str, str]:
    return {mark.name: f"{mark.marks:g}" for mark in marks if mark.marks is not None}

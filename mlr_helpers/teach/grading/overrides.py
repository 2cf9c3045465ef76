"""The instructor's own file of scores, which no command writes."""

import re
from dataclasses import dataclass
from pathlib import Path

from mlr_helpers.errors import FileFormatError, InvalidValueError, Location, format_list
from mlr_helpers.teach.assignments.roster import is_id_header, read_sheets

from .gradebook import normalize_heading, parse_score, unescape_csv_formula
from .ledger import Definition, Mark

COLUMNS = ["student_id", "assignment", "score", "reason"]
WORDS = {"ex": "EX", "none": ""}  # excused, and withdrawn


@dataclass(frozen=True)
class Override:
    student_id: str  # as typed
    assignment: str  # as typed
    question: str  # empty for the whole score
    score: str
    reason: str
    location: Location

    def is_for(self, definition: Definition) -> bool:
        text = self.assignment.casefold().removesuffix(".toml").removesuffix(".py")
        text = text.removesuffix(".0").zfill(2) if parse_score(text) else text  # a spreadsheet's 01
        return text in map(str.casefold, [definition.assignment, definition.name])

    def find_question(self, questions: dict[str, Mark]) -> str:
        """Return the full name of the question, after checking the score against its marks."""
        if not self.question:
            total = sum(question.max_marks for question in questions.values())
            if (parse_score(self.score) or 0) > 2 * total:  # a percentage or a typo, not a bonus
                cause = f"the score {self.score} is over twice the assignment's {total} marks."
                raise InvalidValueError(f"{cause} Give it in marks.", self.location)
            return ""
        names = [name for name in questions if f"/{name}".endswith(f"/{self.question}")]
        if len(names) != 1:
            cause = f"{self.question!r} is not one of the questions {format_list(questions, 99)}."
            raise InvalidValueError(cause, self.location)
        maximum = questions[names[0]].max_marks
        if (marks := parse_score(self.score)) is None or marks > maximum:
            raise InvalidValueError(f"{names[0]} takes from 0 to {maximum} marks.", self.location)
        return names[0]


def read_overrides(path: Path) -> list[Override]:
    """Return the rows of `path`, or [] if it does not exist or is empty."""
    if not (path.exists() and path.read_bytes().strip()):
        return []
    header: list[str] = []
    overrides = []
    for line, cells in next(iter(read_sheets(path, is_id_header).values())).items():
        location, row = Location(str(path), [line]), dict(zip(header, cells, strict=False))
        if {*COLUMNS[:3]} <= {*map(normalize_heading, cells)}:
            header = list(map(normalize_heading, cells))
        elif any(cells[len(header) :]) and header:
            cause = "the row has more cells than the header. Quote a cell that holds a comma."
            raise FileFormatError(cause, location)
        elif header and any(row.get(name) for name in COLUMNS[1:3]):
            overrides += parse_override(row, location)
    if not header:
        raise FileFormatError(f"{path} needs the header {','.join(COLUMNS)}.")
    return overrides


def parse_override(row: dict[str, str], location: Location) -> list[Override]:
    student_id, target, text, reason = (row.get(name, "") for name in COLUMNS)
    assignment, _, question = target.partition("/")
    question = re.sub(r"^q\d+_", "", question or row.get("question", ""))
    if question and not text:  # a line from the summary, which is not filled in yet
        return []
    if (score := WORDS.get(text.casefold())) is None:
        if (number := parse_score(text)) is None or number < 0:
            raise InvalidValueError(
                f"the score {text!r} is not a number from 0 up, EX or none.", location
            )
        score = f"{number:zg}"
    if reason.isdecimal():
        cause = (
            f"the reason is {reason!r}. If the score has a decimal comma, write {text}.{reason}."
        )
        raise InvalidValueError(cause, location)
    if not assignment:
        raise InvalidValueError("the assignment is empty.", location)
    student_id = unescape_csv_formula(student_id)
    return [Override(student_id, assignment, question, score, reason, location)]

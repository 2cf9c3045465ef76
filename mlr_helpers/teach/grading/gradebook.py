"""The gradebook's rows, and their CSV form."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlr_helpers.errors import DataError
from mlr_helpers.teach.assignments.file_names import tokenize_name
from mlr_helpers.teach.assignments.roster import Roster, is_id_header, read_sheets

FORMULA_PREFIXES = tuple("=+-@＝＋－＠")
NOT_LATE_VALUES = {"", "no", "n", "false", "0"}
QUESTION_COLUMN = re.compile(r"q\d+_(.+)")


@dataclass
class Row:
    """A student's row. The field names are stored in the ledger."""

    student_id: str
    score: str  # empty, never 0, if nothing was graded
    max_score: str
    status: str
    marks: dict[str, str] = field(default_factory=dict)  # by question name
    is_late: bool = False

    def scale_score(self, maximum: float | None) -> str:
        """Return the score out of `maximum`, to two decimals. Text such as EX is unchanged."""
        score, max_score = parse_score(self.score), parse_score(self.max_score)
        if score is None:
            return self.score
        factor = maximum / max_score if maximum is not None and max_score else 1
        return f"{round(score * factor, 2):g}"


def parse_score(text: str) -> float | None:
    """Return the finite number in `text`, which may have a decimal comma."""
    try:
        return number if math.isfinite(number := float(text.replace(",", "."))) else None
    except ValueError:
        return None


def normalize_value(text: str) -> str:
    """Remove a spreadsheet's formatting, as in "15,00", so that it is not mistaken for an edit."""
    if text in ("NA", "NaN"):  # how R and other programs save an empty cell
        return ""
    return text if (number := parse_score(text)) is None else f"{number:g}"


def normalize_heading(text: str) -> str:
    """Return "max_score" for "Max Score". A question's column is unchanged."""
    return text if QUESTION_COLUMN.fullmatch(text) else "_".join(tokenize_name(text))


def escape_csv_formula(cell: str) -> str:
    """Prefix an apostrophe if a spreadsheet would evaluate `cell` as a formula."""
    return "'" + cell if cell.startswith(FORMULA_PREFIXES) else cell


def unescape_csv_formula(cell: str) -> str:
    return cell.removeprefix("'") if cell[1:].startswith(FORMULA_PREFIXES) else cell


def render_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    plain_writer, quoting_writer = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for cells in rows:
        # Some spreadsheets split at semicolons, which would start a cell inside an unquoted one.
        (quoting_writer if any(";" in cell for cell in cells) else plain_writer).writerow(cells)
    return text.getvalue()


def render_gradebook(rows: list[Row], question_names: list[str], has_late_column: bool) -> str:
    names = list(dict.fromkeys([*question_names, *(name for row in rows for name in row.marks)]))
    header = ["student_id", "score", "max_score", "status"]
    header += [f"q{number}_{name}" for number, name in enumerate(names, start=1)]
    table = [[*header, "late"]]
    for row in rows:
        cells = [escape_csv_formula(row.student_id), row.score, row.max_score, row.status]
        table.append([*cells, *(row.marks.get(name, "") for name in names), "yes" * row.is_late])
    return render_csv(cells if has_late_column else cells[:-1] for cells in table)


def read_gradebook(path: Path, score_column: str = "score") -> list[Row]:
    """Return the rows of `path` as a spreadsheet saved it, or [] if it is not a gradebook."""
    try:
        lines = iter(next(iter(read_sheets(path, is_id_header).values())).values())
    except DataError:
        return []
    required = {"student_id", score_column := normalize_heading(score_column)}
    header = next((row for row in lines if required <= {*map(normalize_heading, row)}), [])
    names = {match[0]: match[1] for match in filter(None, map(QUESTION_COLUMN.fullmatch, header))}
    rows = []
    for line in lines:
        cells = defaultdict(str, zip(map(normalize_heading, header), line, strict=False))
        if student_id := unescape_csv_formula(cells["student_id"]):
            score, max_score = (normalize_value(cells[key]) for key in (score_column, "max_score"))
            marks = {name: normalize_value(cells[column]) for column, name in names.items()}
            is_late = normalize_value(cells["late"]).casefold() not in NOT_LATE_VALUES
            rows.append(Row(student_id, score, max_score, cells["status"], marks, is_late))
    return rows


def match_rows(rows: list[Row], roster: Roster) -> dict[str, Row]:
    """Return `rows` by gradebook id, except those whose ids a spreadsheet has made ambiguous."""
    ids = [roster.find_saved_id(row.student_id) or row.student_id for row in rows]
    counts = Counter(ids)
    return {id_: row for id_, row in zip(ids, rows, strict=True) if counts[id_] == 1}

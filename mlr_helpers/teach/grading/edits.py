"""Describe how an edited gradebook differs from the results, as lines for the overrides file."""

from pathlib import Path

from .gradebook import Row, escape_csv_formula, match_rows, read_gradebook, render_csv
from .overrides import COLUMNS
from .results import ClassResults


def describe_edits(path: Path, term: list[ClassResults], overrides_path: Path) -> list[str]:
    """Return lines to print about `path`: the term's file, or a gradebook of one of `term`."""
    tables = [(results, read_gradebook(path, results.definition.name)) for results in term]
    if rows := read_gradebook(path):  # a stale save may be another assignment's gradebook
        tables = [(max(term, key=lambda results: count_matches(rows, results)), rows)]
    edits, unknown_count = [], 0
    stale_ids: dict[str, None] = {}
    for results, rows in tables:
        matches = match_rows(rows, results.roster)
        student_ids = matches.keys() & results.results.keys()
        unknown_count += (len(rows) - len(student_ids)) * (len(tables) == 1)
        for student_id in student_ids:
            current = get_cells(results.results[student_id].row)
            past = list(map(get_cells, results.past_rows[student_id]))
            for name, text in get_cells(matches[student_id]).items():
                if text == current.get(name, ""):
                    continue
                # A value that an earlier run wrote comes from a window that was left open.
                if not text or any(text == cells.get(name) for cells in past):
                    stale_ids[student_id] = None
                else:
                    target = f"{results.definition.name}/{name}".removesuffix("/")
                    edits.append([escape_csv_formula(student_id), target, text, "edited gradebook"])
    lines = []
    if edits:
        lines.append(
            f"Its edits are NOT applied. To apply them, put these lines in {overrides_path}:"
        )
        lines += render_csv([COLUMNS, *sorted(edits)]).splitlines()
    if stale_ids:
        ids = ", ".join(sorted(stale_ids))
        lines.append(
            f"It has blanks or an earlier run's scores for {ids}. The new results are kept."
        )
    if unknown_count:
        lines.append(f"{unknown_count} of its rows have an unknown or ambiguous id. Check those.")
    return [*lines, f"When you have finished with {path}, move or delete it."]


def get_cells(row: Row) -> dict[str, str]:
    return {"": row.score} | row.marks


def count_matches(rows: list[Row], results: ClassResults) -> tuple[int, int]:
    """Return how well `rows` match `results`: by question names, and then by scores."""
    names = {question.name for question in results.definition.questions}
    scores = {(id_, row.score) for id_, past in results.past_rows.items() for row in past}
    difference = names ^ rows[0].marks.keys() if rows[0].marks else set()
    return -len(difference), sum((row.student_id, row.score) in scores for row in rows)

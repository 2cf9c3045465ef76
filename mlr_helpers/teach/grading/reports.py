"""Render the results as gradebooks, a summary page, and a feedback page for each student."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import reduce
from pathlib import Path

import msgspec

from mlr_helpers.errors import OptionFormatter
from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach.assignments.file_names import build_file_stems
from mlr_helpers.teach.assignments.roster import Roster
from mlr_helpers.teach.manifest import Manifest, has_content

from .files import MANIFEST_FILENAME
from .gradebook import escape_csv_formula, parse_score, render_csv, render_gradebook
from .ledger import Mark
from .results import ClassResults
from .scores import StudentResult

VERDICTS = ("right", "partly right", "wrong", "not answered")


class OutputWriter:
    """Schedules the files that belong to the gradebook `path`, and never replaces a user's file."""

    def __init__(self, path: Path) -> None:
        self.path, self.files = path, dict[Path, bytes]()
        self.directory = self.get_sibling("report")
        self.preserved: dict[Path, Path] = {}  # each user's file, and the file written instead
        self.obsolete_paths: list[Path] = []
        # Each directory has its own manifest, so that deleting the report affects no other file.
        self.manifest = Manifest(path.with_name(f".{path.stem}{MANIFEST_FILENAME}"))
        self.report_manifest = Manifest(self.directory / MANIFEST_FILENAME)
        for manifest in (self.manifest, self.report_manifest):
            with suppress(msgspec.DecodeError):  # then its files are treated as a user's
                manifest.load_entries()

    def get_sibling(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.stem}_{suffix}")

    def add_file(self, target: Path, content: str | bytes) -> Path:
        """Schedule a write to `target`, or else to grades.new.csv and so on. Return the path."""
        content = content.encode(errors="replace") if isinstance(content, str) else content
        path, skipped = target, []
        while path.exists() and not (has_content(path, content) or self.is_generated(path)):
            skipped.append(path)
            path = target.with_stem(f"{target.stem}.new{len(skipped) if skipped[1:] else ''}")
        self.preserved |= dict.fromkeys(skipped, path)
        self.files[path] = content
        return path

    def is_generated(self, path: Path) -> bool:
        return self.report_manifest.is_generated(path) or self.manifest.is_generated(path)

    def write_files(self) -> None:
        siblings = {
            key: value for key, value in self.files.items() if key.parent == self.path.parent
        }
        self.manifest.write_files(siblings)
        self.report_manifest.write_files({k: v for k, v in self.files.items() if k not in siblings})
        for path in filter(self.is_generated, {*self.obsolete_paths} - self.files.keys()):
            path.unlink()


class ClassReport:
    """The pages of one assignment. `format_option` spells the options that the notes suggest."""

    def __init__(self, results: ClassResults, format_option: OptionFormatter) -> None:
        self.definition, self.results = results.definition, results.results
        self.class_results, self.format_option = results, format_option
        self.format_student = results.roster.format_student
        rows = [result.row for result in self.results.values()]
        self.scores = [score for row in rows if (score := parse_score(row.score)) is not None]
        self.late_students = [self.format_student(row.student_id) for row in rows if row.is_late]
        counts = Counter(row.status for row in rows).most_common()
        self.status_counts = ", ".join(f"{count} {status}" for status, count in counts)
        self.marks: dict[str, list[Mark]] = defaultdict(list)  # by question name
        for mark in (mark for result in self.results.values() for mark in result.marks):
            self.marks[mark.name].append(mark)
        self.unmarked_count = sum(m.marks is None for marks in self.marks.values() for m in marks)
        self.pages = {id_: self.render_feedback(result) for id_, result in self.results.items()}

    def count_verdicts(self, name: str) -> dict[str, int]:
        return dict.fromkeys(VERDICTS, 0) | Counter(mark.verdict for mark in self.marks[name])

    def count_hints(self, name: str) -> list[tuple[str, int]]:
        """A followed-through answer has no hint, so an error counts once, where it was made."""
        return Counter(mark.hint for mark in self.marks[name] if mark.hint).most_common()

    def format_notes(self, result: StudentResult) -> list[str]:
        """Return what the instructor must see about `result`, apart from its list of files."""
        notes = [note.format_message(self.format_option) for note in result.notes]
        if (student_id := result.row.student_id) not in self.class_results.roster.students:
            notes.append(f"{student_id} is on no roster. Post the grades, and download again.")
        if file := result.counted:
            path, has_blanks = file.attempt.path, not all(mark.answer for mark in file.marks)
            if file.attempt.reason:
                notes.append(f"{path} counts, but {file.attempt.reason}.")
            if file.attempt.timing == "draft":
                notes.append(f"{path} counts, but it is a draft that was not submitted.")
            if file.attempt.cell_error and has_blanks:
                notes.append(f"A cell of {path} stopped with an error, so checks may not have run.")
        for mark in result.marks:
            if mark.marks is None and not mark.is_written:
                notes.append(f"{mark.name} needs an override. {mark.detail}")
        if override := result.overrides.get(""):
            earned = f"The work earns {file.score}" if file else "No work was marked"
            reason = f" ({override.reason})" * bool(override.reason)
            score = f"{override.score} of {result.row.max_score}" if override.score else "no score"
            notes.append(f"An override gives {score}{reason}. {earned}.")
        return notes

    def render_feedback(self, result: StudentResult) -> str:
        stored_page = result.counted and not result.overrides and result.counted.attempt.page
        return stored_page or self.render_page("feedback", result=result, row=result.row)

    def render_page(self, name: str, **context: object) -> str:
        return render_template(f"teach/grading/templates/{name}.html", report=self, **context)

    def add_files(self, writer: OutputWriter, term: list[ClassResults]) -> dict[str, Path]:
        """Schedule the gradebooks and the pages. Return their paths by description."""
        paths = {"Gradebook": writer.add_file(writer.path, render_results(self.class_results))}
        term_text = render_term(term, self.class_results)
        paths["Term"] = writer.add_file(writer.get_sibling("term.csv"), term_text)
        for results in term:
            path = writer.directory / f"{results.definition.name}_grades.csv"
            # Rendering every assignment's pages would slow each run as the term goes on.
            is_outdated = not path.exists() or results.list_publications()
            if is_outdated and results is not self.class_results:
                ClassReport(results, self.format_option).add_pages(writer)
            writer.add_file(path, render_results(results))
        return paths | self.add_pages(writer)

    def add_pages(self, writer: OutputWriter) -> dict[str, Path]:
        name, directory = self.definition.name, writer.directory / "feedback"
        for student_id, stem in build_file_stems(name, list(self.pages)).items():
            writer.add_file(directory / f"{stem}.html", self.pages[student_id])
        old_stems = build_file_stems(name, list(self.class_results.past_rows))
        writer.obsolete_paths += [directory / f"{stem}.html" for stem in old_stems.values()]
        path = writer.add_file(
            writer.directory / f"{name}_summary.html", self.render_page("summary")
        )
        return {"Summary": path, "Feedback": directory}


def render_results(results: ClassResults) -> str:
    rows = [result.row for result in results.results.values()]
    has_late_column = bool(results.roster.lms_users) or any(row.is_late for row in rows)
    return render_gradebook(rows, [q.name for q in results.definition.questions], has_late_column)


def render_term(term: list[ClassResults], current: ClassResults) -> str:
    """Return a column for `current` and for each assignment that has a score, and the total."""
    term = [r for r in term if r is current or any(item.row.score for item in r.results.values())]
    roster = reduce(Roster.merge_students, (results.roster for results in term), current.roster)
    scores: dict[str, list[str]] = defaultdict(lambda: [""] * len(term))
    for index, results in enumerate(term):
        for student_id, result in results.results.items():
            scores[roster.find_student(student_id) or student_id][index] = result.row.score
    table = [["student_id", "name", *(results.definition.name for results in term), "total"]]
    for student_id in filter(scores.__contains__, dict.fromkeys([*roster.students, *scores])):
        name = roster.students[student_id].name if student_id in roster.students else ""
        total = sum(parse_score(text) or 0 for text in scores[student_id])
        table.append([student_id, name, *scores[student_id], f"{total:g}"])
    return render_csv(list(map(escape_csv_formula, cells)) for cells in table)

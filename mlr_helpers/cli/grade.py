"""`mlr grade`: grade a directory or a zip of submitted notebooks without executing them."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from mlr_helpers.errors import InvalidArgumentError, Suggestion, format_list
from mlr_helpers.teach.assignments.roster import Roster
from mlr_helpers.teach.exercises.assignment import Assignment, load_assignment
from mlr_helpers.teach.grading.edits import describe_edits
from mlr_helpers.teach.grading.files import iterate_files
from mlr_helpers.teach.grading.ledger import Attempt, Enrollment, Ledger
from mlr_helpers.teach.grading.marking import define_assignment, mark_submissions
from mlr_helpers.teach.grading.migration import migrate_gradebooks
from mlr_helpers.teach.grading.overrides import read_overrides
from mlr_helpers.teach.grading.ownership import record_aliases, remove_alias
from mlr_helpers.teach.grading.reports import VERDICTS, ClassReport, OutputWriter
from mlr_helpers.teach.grading.results import ClassResults, merge_enrollments
from mlr_helpers.teach.grading.submissions import read_submission
from mlr_helpers.teach.grading.uploads import parse_upload
from mlr_helpers.teach.lms import load_roster
from mlr_helpers.teach.lms.base import LmsRoster
from mlr_helpers.teach.lms.canvas import CanvasRoster
from mlr_helpers.text import replace_control_characters

from .messages import format_diagnostic, format_flag
from .options import add_roster_arguments
from .progress import track_progress

SUBMISSIONS_HELP = "a directory or a zip, with the notebooks at any depth, or one notebook"
OUT_HELP = "the gradebook, the same all term; the ledger and the other outputs go beside it"
ALIAS_HELP = "mark the work with the id TYPED, or the file with that path, for the student ID"
REMOVE_ALIAS_HELP = "remove the recorded alias of that id or path"
COLUMN_HELP = "the Canvas assignment that receives the scores (default: one named after the lesson)"


def add_arguments(parser: ArgumentParser) -> None:
    add_roster_arguments(parser)
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help=SUBMISSIONS_HELP)
    parser.add_argument("--out", type=Path, required=True, metavar="grades.csv", help=OUT_HELP)
    parser.add_argument(
        "--alias", nargs=2, action="append", default=[], metavar=("TYPED", "ID"), help=ALIAS_HELP
    )
    parser.add_argument(
        "--remove-alias", action="append", default=[], metavar="TYPED", help=REMOVE_ALIAS_HELP
    )
    parser.add_argument("--column", metavar="TITLE", help=COLUMN_HELP)


def run_command(arguments: Namespace) -> None:
    assignment, roster = load_assignment(arguments.lesson), load_roster(arguments.roster)
    check_gradebook_path(arguments.out, arguments.roster)
    if arguments.column is not None:
        if not isinstance(roster, CanvasRoster):
            raise InvalidArgumentError("--column needs a Canvas gradebook export as --roster.")
        roster.select_column(arguments.column)
    writer = OutputWriter(arguments.out)
    ledger = open_ledger(writer, roster)
    overrides = read_overrides(overrides_path := writer.get_sibling("overrides.csv"))
    record_run(ledger, assignment, roster, arguments)
    term = {id_: ClassResults(ledger, id_, overrides) for id_ in ledger.list_assignments()}
    report = ClassReport(term[assignment.id], format_flag)
    paths = report.add_files(writer, list(term.values()))
    if isinstance(roster, LmsRoster):
        paths |= roster.add_files(report, writer)
    ledger.save_entries()
    writer.write_files()

    print_report(report)
    print_lines(f"Score changed: {text}." for item in term.values() for text in item.list_changes())
    print_lines(roster.notes if isinstance(roster, LmsRoster) else [])
    print_lines(["", *(f"{name + ':':<20}{path}" for name, path in paths.items())])
    for override in overrides:
        if not any(override.is_for(results.definition) for results in term.values()):
            cause = f"no assignment {override.assignment!r} has been graded, so it is not applied."
            names = format_list([results.definition.name for results in term.values()], len(term))
            print_lines([f"mlr: {override.location}: {cause} Graded so far: {names}."], sys.stderr)
    for path, new_path in writer.preserved.items():
        cause = f"{path} was edited or is not from mlr grade, so it is kept as it is."
        print_lines([f"mlr: {cause} The new results are in {new_path}."], sys.stderr)
        if path.suffix == arguments.out.suffix:
            print_lines(describe_edits(path, list(term.values()), overrides_path))
    # Last, so that the next run reports the changes of one that was interrupted.
    for results in term.values():
        for publication in results.list_publications():
            ledger.add_entry(publication)
    ledger.save_entries()


def open_ledger(writer: OutputWriter, roster: Roster) -> Ledger:
    ledger = Ledger(writer.get_sibling("ledger.jsonl"))
    if not ledger.list_assignments():
        term_path = writer.get_sibling("term.csv")
        if term_path.exists() and writer.manifest.get_key(term_path) in writer.manifest.entries:
            cause = f"{term_path} exists, but {ledger.path}, which holds its marks, is missing."
            raise InvalidArgumentError(f"{cause} Restore it, or give another --out.")
        if count := migrate_gradebooks(ledger, writer.path, writer.directory, roster):
            print(f"Read {count} scores of an earlier release for {ledger.path}.")
    return ledger


def record_run(
    ledger: Ledger, assignment: Assignment, roster: Roster, arguments: Namespace
) -> None:
    """Mark the submissions, and add them to `ledger` with the roster and the aliases."""
    files = track_progress(iterate_files(arguments.submissions), "Reading")
    submissions = list(map(read_submission, files))
    marked = mark_submissions(submissions, assignment, arguments.seed)
    attempts = list(track_progress(marked, "Marking"))
    for attempt in attempts:
        if upload := parse_upload(attempt.path, roster):
            attempt.timing = upload.timing or roster.get_timing(upload.lms_id)
    if isinstance(roster, LmsRoster):
        roster.check_uploads(attempts)
    check_handout(attempts)
    enrollment = Enrollment(assignment.id, list(roster.students.values()))
    for entry in [define_assignment(assignment), enrollment, *attempts]:
        ledger.add_entry(entry)
    for source in arguments.remove_alias:
        remove_alias(ledger, assignment.id, source)
    roster = merge_enrollments(ledger, assignment.id)
    record_aliases(ledger, assignment.id, roster, arguments.alias, attempts)


def check_handout(attempts: list[Attempt]) -> None:
    """Refuse a wrong seed or assignment, which the ledger would keep as the students' errors."""
    if any(attempt.marks for attempt in attempts):
        return
    if (count := len({item.typed_id for item in attempts if item.status == "wrong seed"})) > 1:
        raise InvalidArgumentError(
            f"All {count} notebooks that were run have another seed. Nothing was written.",
            suggestions=[Suggestion("To use the same seed as for mlr assign", "seed", "SEED")],
        )
    others = {item.typed_id: item for item in attempts if item.status == "wrong lesson"}
    if len(ids := others.keys() - {""}) > 1:
        example = others[min(ids)]
        raise InvalidArgumentError(
            f"No notebook has answers for {example.assignment!r}. One example is {example.path!r}: "
            f"{example.reason}. Nothing was written. Check the assignment and the submissions."
        )


def check_gradebook_path(path: Path, roster_path: Path) -> None:
    if path.is_dir() or (path.exists() and path.samefile(roster_path)):
        raise InvalidArgumentError(f"--out {path} is a directory or the roster. Name a new file.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ipynb", ".zip"):
        csv_path = path.with_suffix(".csv")
        raise InvalidArgumentError(f"The gradebook is a CSV file. Give --out {csv_path}.")


def print_report(report: ClassReport) -> None:
    lines = ["  ".join(["Question".ljust(42), *VERDICTS])]
    for number, question in enumerate(report.definition.questions, start=1):
        counts = report.count_verdicts(question.name)
        cells = [str(counts[verdict]).rjust(len(verdict)) for verdict in VERDICTS]
        cells += [f"{count} {name}" for name, count in counts.items() if name not in VERDICTS]
        lines.append("  ".join([f"{number}. {question.title}".ljust(42), *cells]))
    lines += ["", f"Of {len(report.results)} on the roster: {report.status_counts}."]
    if count := report.unmarked_count:
        lines.append(f"Answers that count as 0 until you mark them: {count}. See the summary.")
    if report.late_students:
        lines.append(f"Handed in late: {', '.join(report.late_students)}.")
    for student_id, result in report.results.items():
        # Beside a notebook, a PDF or a data file needs no note.
        files = [file for file in result.files if file.is_notebook] or result.files
        is_listed = any(file.reason for file in files)
        notes = [f"{file.attempt.path} {file.describe_outcome()}" for file in files if is_listed]
        if notes := notes + report.format_notes(result):
            lines.append(f"{report.format_student(student_id)}: {' '.join(notes)}")
    print_lines([*lines, *map(format_diagnostic, report.class_results.unmatched_notes)])


def print_lines(lines: Iterable[str], file: TextIO | None = None) -> None:
    for line in lines:
        print(replace_control_characters(line), file=file, flush=True)

"""`mlr question`: list the course's questions, write an example question file, or check files."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlr_helpers.errors import DataError, InvalidArgumentError
from mlr_helpers.teach.assignments.handouts import Handout, write_new_file
from mlr_helpers.teach.assignments.validation import validate_assignment
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment, validate_stem
from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY
from mlr_helpers.teach.exercises.variants import DEFAULT_SEED, PRACTICE
lazy from mlr_helpers.teach.writers.paper import DIGEST_START, PaperWriter

from .messages import format_diagnostic

EXAMPLE_PATH = BANK_DIRECTORY / "example" / "question.py"
VARIANT_COUNT, SOLVED_COUNT = 200, 20


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    list_parser = actions.add_parser("list", help="print the names to use in an assignment file")
    list_parser.add_argument("files", nargs="*", metavar="LESSON", help="default: all lessons")
    new_parser = actions.add_parser("new", help="write NAME.py, a working example to edit")
    new_parser.add_argument("name", metavar="NAME")
    check_parser = actions.add_parser("check", help="try many variants, and write a preview")
    check_parser.add_argument("files", nargs="+", metavar="FILE", help="a .py or .toml file")


def run_command(arguments: Namespace) -> int:
    if arguments.action == "new":
        write_example(Path(f"{arguments.name.removesuffix('.py')}.py"))
        return 0
    if arguments.action == "list":
        print("\n\n".join(map(format_questions, arguments.files or list_lesson_ids())))
        return 0
    status = 0
    for identifier in arguments.files:
        try:
            check_file(identifier)
        except DataError as error:  # the other files are still checked
            notes, status = getattr(error, "__notes__", []), 1
            print(f"mlr: {format_diagnostic(error.diagnostic)}", *notes, sep="\n", file=sys.stderr)
    return status


def format_questions(identifier: str) -> str:
    assignment = load_assignment(identifier)
    prefix = f"{assignment.id}/" if assignment.is_lesson else ""
    paths = {name: section.file.path for section in assignment.sections for name in section.names}
    rows = [
        {
            "name": prefix + question.name,
            "title": question.title,
            "marks": question.marks,
            "media": " ".join(medium for medium in question.media if medium != "site"),
            "needs": " ".join(question.needs),
            "file": paths[question.name].name,
        }
        for question in assignment.questions
    ]
    table = [list(rows[0]), *([*map(str, row.values())] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in table)
    directory = [f"Files: {BANK_DIRECTORY / assignment.name}"] if assignment.is_lesson else []
    return "\n".join([assignment.title, *directory, *lines])


def write_example(path: Path) -> None:
    validate_stem(path)
    if path.exists():
        raise InvalidArgumentError(f"{path} exists, and was not replaced. Choose another name.")
    write_new_file(path, EXAMPLE_PATH.read_bytes())
    print(f"Wrote {path}. Edit it, then run: mlr question check {path}")


def check_file(identifier: str) -> None:
    assignment = load_assignment(identifier)
    validate_assignment(assignment, VARIANT_COUNT, SOLVED_COUNT)
    Handout(assignment, DEFAULT_SEED)  # raises if the data are too large to carry
    path = Path(f"{assignment.name}_preview.html")
    if path.exists() and DIGEST_START.encode() not in path.read_bytes():
        raise InvalidArgumentError(f"{path} exists, and is not a preview. Move it, and rerun.")
    writer = PaperWriter(assignment, is_roster=False, with_answers=True)
    path.write_bytes(writer.render_paper(*writer.build_papers({"Preview": PRACTICE})))
    print(
        f"{identifier}: no fault in {VARIANT_COUNT} variants, with the solutions run on "
        f"{SOLVED_COUNT}. The preview, with answers, is {path}."
    )

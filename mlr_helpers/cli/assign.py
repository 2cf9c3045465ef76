"""`mlr assign`: write an assignment as notebooks, as papers, or as a quiz for an LMS."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlr_helpers.errors import InvalidArgumentError, Suggestion
from mlr_helpers.teach.assignments.file_names import build_file_stems
from mlr_helpers.teach.assignments.handouts import CLASS_ID, Handout, write_new_file
from mlr_helpers.teach.assignments.local_edits import check_local_course
from mlr_helpers.teach.exercises.assignment import Assignment, load_assignment
from mlr_helpers.teach.lms import load_roster

from .options import DEFAULT_SEED, add_roster_arguments
from .progress import track_progress
lazy from .assign_formats import write_paper, write_quiz

FORMATS = ["ipynb", "html", "moodle", "canvas"]
MAX_VERSION_COUNT = 1000
NO_FEEDBACK_HELP = "checks record each answer without reporting whether it is correct"
FORMAT_HELP = "notebooks (the default), printable papers with a key, or a quiz for an LMS"
VERSIONS_HELP = "the number of versions of a paper or a quiz"


def add_arguments(parser: ArgumentParser) -> None:
    add_roster_arguments(parser, is_roster_required=False)
    out_help = "output directory (default: the working directory)"
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help=out_help)
    parser.add_argument("--solutions", action="store_true", help="include the worked solutions")
    parser.add_argument("--no-feedback", action="store_true", help=NO_FEEDBACK_HELP)
    parser.add_argument("--format", choices=FORMATS, default="ipynb", help=FORMAT_HELP)
    parser.add_argument("--versions", type=int, metavar="N", help=VERSIONS_HELP)


def run_command(arguments: Namespace) -> None:
    if arguments.versions is not None and arguments.format == "ipynb":
        raise InvalidArgumentError(
            "A notebook gives each student their own numbers, so it takes no --versions.",
            suggestions=[Suggestion("For versions on paper", "format", "html")],
        )
    if arguments.versions is not None and not 1 <= arguments.versions <= MAX_VERSION_COUNT:
        raise InvalidArgumentError(f"--versions must be from 1 to {MAX_VERSION_COUNT}.")
    assignment = load_assignment(arguments.lesson)
    for path in check_local_course(assignment):
        note = f"{path} is from another release. The installed questions are used."
        print(f"mlr: {note}", file=sys.stderr)
    if arguments.format == "ipynb":
        write_notebooks(assignment, arguments)
    elif arguments.format == "html":
        write_paper(assignment, arguments)
    else:
        write_quiz(assignment, arguments)


def write_notebooks(assignment: Assignment, arguments: Namespace) -> None:
    assignment, omitted = assignment.select_medium("notebook")
    handout = Handout(assignment, arguments.seed, not arguments.no_feedback, arguments.solutions)
    if arguments.roster is None:
        write_class_handout(handout, arguments)
    else:
        write_student_handouts(handout, arguments)
    print(f"Questions: {len(assignment.questions)}. Marks: {assignment.max_score}.")
    if omitted:
        names = ", ".join(question.name for question in omitted)
        print(f"Omitted, because they or their prerequisites do not suit a notebook: {names}.")
    if arguments.seed != DEFAULT_SEED:
        print("Keep a note of the seed: mlr grade needs the same one.")


def write_class_handout(handout: Handout, arguments: Namespace) -> None:
    # The suffix prevents a download from replacing the lesson of the same name.
    suffix = "worked" if arguments.solutions else "homework"
    path = arguments.out / f"{handout.assignment.name}_{suffix}.ipynb"
    content = handout.render_notebook(CLASS_ID)
    if not path.exists():
        write_new_file(path, content)
    elif path.read_bytes() != content:
        raise InvalidArgumentError(
            f"{path} exists, with another seed, option or content. Nothing was written. Move it, "
            "or choose another --out."
        )
    advice = "Post it for the whole class: each student types their id in it."
    if arguments.solutions:
        advice = "It holds the solutions: type a student's id in it to see their answers."
    print(f"The notebook is {path}. {advice}")


def write_student_handouts(handout: Handout, arguments: Namespace) -> None:
    name = handout.assignment.name
    stems = build_file_stems(name, load_roster(arguments.roster).student_ids)
    new_paths = {}
    for student_id, stem in stems.items():
        if not (path := arguments.out / f"{stem}.ipynb").exists():
            new_paths[student_id] = path
        elif note := handout.check_existing_file(student_id, path):
            print(f"mlr: {note}", file=sys.stderr)
    for student_id, path in track_progress(new_paths.items(), "Writing"):
        write_new_file(path, handout.render_notebook(student_id))
    kind = "worked copies" if arguments.solutions else "notebooks"
    print(f"Wrote {len(new_paths)} of {len(stems)} {kind} for {name} to {arguments.out}.")
    if len(new_paths) < len(stems):
        print("The other files already existed, and were not overwritten.")

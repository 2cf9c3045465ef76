"""`mlr assign --format`: write printable papers with their key, or a quiz for Moodle or Canvas."""

import sys
from argparse import Namespace

from mlr_helpers.errors import InvalidArgumentError
from mlr_helpers.teach.assignments.file_names import build_file_stems
from mlr_helpers.teach.assignments.handouts import write_new_file
from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.variants import derive_variant_id
from mlr_helpers.teach.lms import load_roster
from mlr_helpers.teach.writers.canvas import render_canvas_zip
from mlr_helpers.teach.writers.moodle import render_moodle_xml
from mlr_helpers.teach.writers.paper import PaperWriter, check_existing_file
from mlr_helpers.teach.writers.quiz import build_quiz

from .options import DEFAULT_SEED

DEFAULT_QUIZ_VERSION_COUNT = 30
MOODLE_ADVICE = (
    "Import it into a question bank as Moodle XML. In the quiz, add one random question from each "
    "category, and enter the marks that the category's name states."
)
CANVAS_ADVICE = (
    'Import it as a "QTI .zip file". Canvas takes one number for each question, so a question '
    "with several asks for only one."
)


def select_questions(assignment: Assignment, medium: str, seed: str) -> Assignment:
    """Return the questions that suit `medium`, and print which they are."""
    selected, omitted = assignment.select_medium(medium)
    counts = f"{len(selected.questions)} of {len(assignment.questions)} questions"
    print(f"{selected.title}: {counts}, for {selected.max_score} marks.")
    for question in omitted:
        print(f"Left out, because it does not suit a {medium}: {question.name} ({question.title}).")
    if seed == DEFAULT_SEED:
        print("Anyone can generate the answers for the default seed. For a test, choose a --seed.")
    return selected


def write_paper(assignment: Assignment, arguments: Namespace) -> None:
    if arguments.roster and arguments.versions:
        raise InvalidArgumentError("Give --roster or --versions, not both.")
    if arguments.roster:
        stems = build_file_stems(assignment.name, load_roster(arguments.roster).student_ids)
    else:
        numbers = range(1, (arguments.versions or 1) + 1)
        stems = {f"Version {n}": f"{assignment.name}_version_{n}" for n in numbers}
    assignment = select_questions(assignment, "paper", arguments.seed)
    writer = PaperWriter(assignment, bool(arguments.roster), arguments.solutions)
    variants = {label: derive_variant_id(arguments.seed, assignment.id, label) for label in stems}
    papers, new_papers = writer.build_papers(variants), {}
    for paper in papers:
        path = (
            arguments.out / f"{'ANSWERS_' if arguments.solutions else ''}{stems[paper.label]}.html"
        )
        if not path.exists():
            new_papers[path] = paper
        elif note := check_existing_file(paper, path):
            print(f"mlr: {note}", file=sys.stderr)
    for path, paper in new_papers.items():
        write_new_file(path, writer.render_paper(paper))
    key_path = writer.write_key(papers, arguments.out)
    kind = "papers with worked solutions" if arguments.solutions else "papers"
    print(f"Wrote {len(new_papers)} of {len(papers)} {kind} to {arguments.out}.")
    if len(new_papers) < len(papers):
        print("The other files already existed, and were not overwritten.")
    print(f"The key is {key_path}. Do not hand it out.")


def write_quiz(assignment: Assignment, arguments: Namespace) -> None:
    if arguments.roster:
        raise InvalidArgumentError(
            "A quiz draws a version for each student, so it takes no --roster."
        )
    assignment = select_questions(assignment, "quiz", arguments.seed)
    count, is_moodle = (
        arguments.versions or DEFAULT_QUIZ_VERSION_COUNT,
        arguments.format == "moodle",
    )
    quiz = build_quiz(assignment, arguments.seed, count, not arguments.no_feedback)
    content = render_moodle_xml(quiz) if is_moodle else render_canvas_zip(quiz)
    path = arguments.out / f"{assignment.name}_{'moodle.xml' if is_moodle else 'canvas.zip'}"
    if not path.exists():
        write_new_file(path, content)
    elif path.read_bytes() != content:
        raise InvalidArgumentError(
            f"{path} exists, with another seed, option or content. Nothing was written. Move it, "
            "or choose another --out."
        )
    print(f"The quiz is {path}, with {count} versions of each question. It contains the answers.")
    print(MOODLE_ADVICE if is_moodle else CANVAS_ADVICE)

"""Mark a parsed submission. The questions come from the instructor's files, never from it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from hashlib import sha256

from msgspec.structs import replace

from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.questions import GradeResult, Question
from mlr_helpers.teach.exercises.records import FORMAT_1_QUESTIONS, get_format_error
from mlr_helpers.teach.exercises.scoring import grade_answers
from mlr_helpers.teach.exercises.variants import (
    derive_class_key,
    derive_class_variant_id,
    derive_variant_id,
)
from mlr_helpers.teach.processes import can_fork, map_in_processes
lazy from mlr_helpers.teach.exercises.cells import read_texts

from .ledger import Attempt, Definition, Display, Mark
from .submissions import Answer, Submission

MIN_SUBMISSIONS_PER_PROCESS = 30
MAX_VARIANTS = 5  # in one file; each takes milliseconds to generate
CHANGED_DATA_DETAIL = "This question's data changed after the notebook was handed out."


def define_assignment(assignment: Assignment) -> Definition:
    questions = [Mark(item.name, item.title, item.marks) for item in assignment.questions]
    if not all(item.is_automatic for item in assignment.questions):
        rubrics = {q.name: q.rubric for text in read_texts(assignment) for q in text.questions}
        questions = [replace(item, expected=rubrics[item.name]) for item in questions]
    return Definition(assignment.id, assignment.name, assignment.title, questions)


def mark_submissions(
    submissions: list[Submission], assignment: Assignment, seed: str
) -> Iterator[Attempt]:
    # A spawned worker would take longer to start than a class takes to mark.
    process_count = len(submissions) // MIN_SUBMISSIONS_PER_PROCESS if can_fork() else 1
    mark = partial(mark_submission, assignment=assignment, seed=seed)
    return map_in_processes(mark, submissions, process_count)


def mark_submission(submission: Submission, assignment: Assignment, seed: str) -> Attempt:
    """Return the marks for each id in `submission`, or the reason that it has none."""
    attempt = Attempt(assignment.id, submission.path, typed_id=submission.student_id or "")
    attempt.cell_error, class_key = submission.cell_error, derive_class_key(seed, assignment.id)
    # The recorded variant is only compared: the data come from the instructor's seed.
    answers = [
        answer
        for answer in submission.answers
        if answer.variant == derive_class_variant_id(class_key, assignment.id, answer.student_id)
        or answer.variant == derive_variant_id(seed, assignment.id, answer.student_id)
    ]
    attempt.digest = digest_answers(submission.answers)
    if submission.error:
        attempt.status, attempt.reason = "unreadable", submission.error
    elif submission.lesson != assignment.id:
        reason = f"it is for {submission.lesson[:40]!r}" if submission.lesson else ""
        attempt.status, attempt.reason = "wrong lesson", reason or "it is not from mlr assign"
    elif not submission.answers:
        attempt.status, attempt.reason = "not run", "it has no recorded answer"
    elif not answers:
        attempt.status = "wrong seed"
        attempt.reason = "it was assigned with another seed, or its Sheet line was changed"
    else:
        names = submission.listed_questions or infer_question_names(submission, assignment)
        attempt.marks = mark_answers(answers, names, assignment)
        if submission.has_solutions:
            attempt.reason = "it was handed out with the solutions in it"
        elif unknown_names := set(names) - {item.name for item in assignment.questions}:
            attempt.reason = f"the assignment no longer has its question {min(unknown_names):.80}"
    return attempt


def digest_answers(answers: list[Answer]) -> str:
    latest = {(item.student_id, item.question): (item.value, item.time) for item in answers}
    return sha256(json.dumps(sorted(latest.items())).encode()).hexdigest()[:16] if latest else ""


def infer_question_names(submission: Submission, assignment: Assignment) -> list[str]:
    """Return format 1's questions, and any added question that `submission` has a cell for."""
    names = [question.name for question in assignment.questions]
    released_names = FORMAT_1_QUESTIONS.get(assignment.id, "").split() or names
    return [name for name in names if name in {*released_names, *submission.checked_questions}]


def mark_answers(
    answers: list[Answer], names: list[str], assignment: Assignment
) -> dict[str, list[Mark]]:
    """Return, by typed id, a mark for each of `names` and for any other answered question."""
    variants: dict[str, dict[str, Answer]] = defaultdict(dict)
    for answer in answers:  # oldest first, so the latest answer to a question counts
        variants[answer.variant][answer.question] = answer
    given_names = {*names, *(answer.question for answer in answers)}
    marks: dict[str, list[Mark]] = defaultdict(list)
    for variant, latest in list(variants.items())[-MAX_VARIANTS:]:
        questions = [q for q in assignment.generate_questions(variant) if q.name in given_names]
        values = {name: answer.value for name, answer in latest.items()}
        answer = next(iter(latest.values()))
        grades = grade_answers(questions, values, answer.format)
        marks[answer.student_id] += [
            build_mark(item, latest.get(item.name), grades.get(item.name)) for item in questions
        ]
    return dict(marks)


def build_mark(question: Question, answer: Answer | None, grade: GradeResult | None) -> Mark:
    mark = Mark(question.name, question.title, question.marks, is_written=not question.is_automatic)
    if answer and grade:
        mark.answer, mark.time = json.dumps(answer.value), answer.time
        is_invalid = get_format_error(answer.value)
        mark.given = "" if is_invalid else format_display(question, answer.value)
        if answer.data != question.data_digest:
            mark.marks, mark.detail = None, CHANGED_DATA_DETAIL
        elif mark.is_written and not is_invalid:
            mark.marks = None
        else:
            mark.marks, mark.hint, mark.detail = grade.marks, grade.hint, grade.detail
            mark.is_followed = bool(grade.followed)
    is_exact = mark.marks == mark.max_marks and not mark.is_followed
    if question.has_displayable_answer and not (is_exact or mark.is_written or mark.marks is None):
        mark.expected = format_display(question, question.get_expected_answer())
    return mark


def format_display(question: Question, recorded: object) -> Display:
    return question.format_matrix(recorded) or question.format_answer(recorded)

"""Grade the recorded answers to one variant. `Sheet` and `mlr grade` both call this."""

from collections.abc import Iterable, Mapping

from .follow_through import find_followed
from .questions import FOLLOW_THROUGH_DETAIL, GradeResult, Numbers, Question
from .records import get_format_error

FORMAT_HINT = "The answer is not in the form that the question asks for."


def grade_answers(
    questions: Iterable[Question], answers: Mapping[str, object], format: int
) -> dict[str, GradeResult]:
    """Return the result of each question that has an answer, by the rules of `format`."""
    questions, results = list(questions), {}
    followed = find_followed(questions, answers) if format >= 3 else {}
    for question in questions:
        if (answer := answers.get(question.name)) is None:
            continue
        if format >= 3 and (message := get_format_error(answer)):
            results[question.name] = GradeResult(0, FORMAT_HINT, message)
        elif not (labels := followed.get(question.name)):
            results[question.name] = question.grade_answer(answer)
        elif isinstance(question, Numbers):
            results[question.name] = question.grade_answer(answer, labels)
        else:
            detail = FOLLOW_THROUGH_DETAIL.format(*labels)
            results[question.name] = GradeResult(question.marks, "", detail, tuple(labels))
    return results

"""Grade the recorded answers to one variant. `Sheet` and `mlr grade` both call this."""

from collections.abc import Iterable, Mapping

from .questions import GradeResult, Question
from .records import get_format_error

FORMAT_HINT = "The answer is not in the form that the question asks for."


def grade_answers(
    questions: Iterable[Question], answers: Mapping[str, object], format: int
) -> dict[str, GradeResult]:
    """Return the result of each question that has an answer, by the rules of `format`."""
    results = {}
    for question in questions:
        if (answer := answers.get(question.name)) is None:
            continue
        if format >= 3 and (message := get_format_error(answer)):
            results[question.name] = GradeResult(0, FORMAT_HINT, message)
        else:
            results[question.name] = question.grade_answer(answer)
    return results

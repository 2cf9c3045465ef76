"""Record digests of the variants, so that a test fails if a student's data change."""

import argparse
import json
from pathlib import Path
from typing import Any

from mlr_helpers.teach.exercises import Choice, Function, Matching, Numbers, Order, Written
from mlr_helpers.teach.exercises.assignment import Assignment, list_lesson_ids, load_lesson
from mlr_helpers.teach.exercises.questions import Question
from mlr_helpers.teach.exercises.records import FORMAT_1_QUESTIONS, hash_data
from mlr_helpers.teach.exercises.variants import derive_variant_id

PINS_PATH = Path(__file__).parents[1] / "tests" / "frozen" / "variant_digests.json"
STUDENT_COUNT = 40


def list_pinned_groups(lesson_id: str) -> dict[str, Assignment]:
    """Return the lesson's format 2 questions as "01", and each later file as "01/its_stem"."""
    lesson, names = load_lesson(lesson_id), FORMAT_1_QUESTIONS.get(lesson_id, "").split()
    groups = {lesson_id: lesson.select(names)} if names else {}
    for section in lesson.sections:
        if later_names := set(section.names) - set(names):
            groups[f"{lesson_id}/{section.file.path.stem}"] = lesson.select(later_names)
    return groups


def hash_variants(assignment: Assignment) -> str:
    """Return a digest of the data, keys and marks of a class. Titles and hints are excluded."""
    parts = [
        assignment.generate_variant(derive_variant_id("pin", assignment.id, str(index)))
        for index in range(STUDENT_COUNT)
    ]
    return hash_data(
        [
            [part.tables, part.givens, part.files, [*map(get_grading_fields, part.questions)]]
            for part in parts
        ]
    )


def get_grading_fields(question: Question) -> list[Any]:
    """Return the fields that determine the marks of `question`."""
    common = [question.name, question.marks, question.get_expected_answer()]
    match question:
        case Numbers():
            return [*common, question.decimals]
        case Function():
            return [*common, question.tolerance, list(question.cases.values())]
        case Choice():
            return [*common, [question.order.index(text) for text in question.wrong]]
        case Order():
            return [*common, list(question.steps.values())]
        case Matching():
            return [*common, list(map(sorted, question.accepted_letters))]
        case Written():
            return common
    raise TypeError(f"Add the grading fields of the question type {type(question).__name__}.")


def read_pins() -> dict[str, str]:
    return json.loads(PINS_PATH.read_bytes()) if PINS_PATH.exists() else {}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pins", description=__doc__)
    parser.add_argument("names", nargs="*", help="unreleased parts to pin again, such as 13/proof")
    pins, names = read_pins(), parser.parse_args().names
    digests = {
        name: hash_variants(group)
        for lesson_id in list_lesson_ids()
        for name, group in list_pinned_groups(lesson_id).items()
        if name in names or name not in pins
    }
    text = json.dumps(pins | digests, indent=1, sort_keys=True)
    PINS_PATH.write_text(text + "\n", encoding="utf-8", newline="\n")
    print(f"Pinned {', '.join(digests) or 'no new part'}.")


if __name__ == "__main__":
    main()

"""A quiz as a Canvas QTI 1.2 package: a group for each question, with an item for each version."""

from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from mlr_helpers.errors import LimitError
from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach.exercises.choices import Matching, Order
from mlr_helpers.teach.exercises.questions import Choice, Numbers, is_equal_rounded

from .answer_keys import find_range
from .content import RenderedQuestion, extract_files
from .quiz import Quiz, list_accepted_texts, list_mistaken_values, render_prompt
from .tables import render_component

FILE_DIRECTORY = "web_resources/"
MAX_DECIMALS = 4  # to which the quiz page rounds what a student types
MAX_TEXT_LENGTH = 15_000  # Canvas's importer discards a text over 16,384, after rewriting its URLs


def select_value_index(versions: Sequence[RenderedQuestion]) -> int:
    """Return the index of the value to ask for: Canvas allows one tolerance in an item.

    It is the last, unless that varies so little between versions that it could be guessed.
    """
    columns = zip(*(item.values.values() for item in versions), strict=False)
    counts = [len(set(column)) for column in columns]
    return max((index for index, n in enumerate(counts) if 2 * n >= max(counts)), default=0)


def build_numeric_fields(item: RenderedQuestion, question: Numbers, index: int) -> dict[str, Any]:
    label, expected = list(question.key)[index], question.get_expected_answer()[index]
    decimals = question.get_decimal_counts(len(question.key))[index]
    scale = 10 ** max(0, decimals - MAX_DECIMALS)
    bounds = find_range(is_equal_rounded, expected, decimals, expected)
    scaled_decimals = min(decimals, MAX_DECIMALS)
    # Canvas gives full marks for every range in an item, so a mistake cannot have its own.
    mistakes = {
        f"{value * scale:z.{scaled_decimals}f}": hint
        for value, hint in reversed(list_mistaken_values(question, index))
    }
    return {
        "type": "numerical_question",
        "request": render_component("single_value_request", item, label, scaled_decimals, scale),
        "bounds": [f"{bound * scale:z.{scaled_decimals + 4}f}" for bound in bounds],
        "hints": str(render_component("mistake_list", list(reversed(mistakes.items())))).strip(),
    }


def build_item(
    item: RenderedQuestion, value_index: int, quiz: Quiz, files: dict[str, bytes]
) -> dict[str, Any]:
    question = item.question
    fields: dict[str, Any] = {"type": "essay_question", "request": "", "hints": "", "options": []}
    if isinstance(question, Numbers):
        fields |= build_numeric_fields(item, question, value_index)
    elif isinstance(question, Choice):
        hints = {letter: question.grade_answer(letter).hint for letter in item.options}
        options = [
            (str(item.options[key]), hint and str(render_component("hint", hint)))
            for key, hint in hints.items()
        ]
        fields |= {"type": "multiple_choice_question", "options": options}
    elif isinstance(question, Order | Matching):
        fields |= {"type": "short_answer_question", "texts": list_accepted_texts(question)}
    text = extract_files(render_prompt(item) + str(fields["request"]), "", files)
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(
            f"The question {question.name!r} has {len(text):,} characters of HTML, and Canvas "
            f"imports about {MAX_TEXT_LENGTH:,}. Shorten it, or remove it from the assignment."
        )
    return fields | {"text": text, "solution": extract_files(quiz.render_solution(item), "", files)}


def render_canvas_zip(quiz: Quiz) -> bytes:
    files: dict[str, bytes] = {}
    groups = []
    for items in quiz.groups:
        index = select_value_index(items)
        groups.append((items[0], [build_item(item, index, quiz, files) for item in items]))
    files = {FILE_DIRECTORY + name: content for name, content in files.items()}
    # An import replaces the quiz that has the same identifier, so that depends on the content.
    content = ascii([quiz.assignment.title, [versions for _, versions in groups]])
    quiz_id = f"q{sha256(content.encode()).hexdigest()[:16]}"
    paths = {
        "manifest": "imsmanifest.xml",
        "quiz": f"{quiz_id}/{quiz_id}.xml",
        "settings": f"{quiz_id}/assessment_meta.xml",
    }
    context = {"quiz": quiz, "id": quiz_id, "groups": groups, "paths": paths, "files": list(files)}
    for name, path in paths.items():
        files[path] = render_template(
            f"teach/writers/templates/canvas_{name}.xml", **context
        ).encode()
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)  # a ZipInfo has a fixed date
    return buffer.getvalue()

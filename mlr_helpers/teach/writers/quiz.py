"""What the Moodle and Canvas writers share: a quiz's versions, and their accepted answers."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice, product

from mlr_helpers.errors import LimitError
from mlr_helpers.teach.exercises.assignment import Assignment
from mlr_helpers.teach.exercises.choices import Matching, Order
from mlr_helpers.teach.exercises.questions import Numbers, is_equal_rounded
from mlr_helpers.teach.exercises.variants import derive_variant_id

from .content import RenderedQuestion, Renderer
from .tables import render_component

MAX_SEQUENCE_COUNT = 200
# An LMS has none of the course's CSS. The classes are Moodle's.
TABLE_START = '<table class="table w-auto" cellpadding="4" style="width: auto; text-align: right">'
# Without a math font, a browser sets a hat or a bar so low that it merges with its letter.
ACCENT_PATTERN = re.compile(r"<mo\b([^>]*>[^<]*</mo></mover>)")


@dataclass
class Quiz:
    """`groups` has the versions of each question. `has_feedback` includes hints and solutions."""

    assignment: Assignment
    groups: list[tuple[RenderedQuestion, ...]]
    has_feedback: bool

    def render_solution(self, item: RenderedQuestion) -> str:
        return style_html(render_component("worked_solution", item)) if self.has_feedback else ""


def build_quiz(assignment: Assignment, seed: str, version_count: int, has_feedback: bool) -> Quiz:
    numbers = range(1, version_count + 1)
    variants = [derive_variant_id(seed, assignment.id, f"\0quiz {number}") for number in numbers]
    versions = Renderer(assignment, "quiz", with_working=has_feedback).render_variants(variants)
    return Quiz(assignment, list(zip(*versions, strict=True)), has_feedback)


def render_prompt(item: RenderedQuestion) -> str:
    return style_html(render_component("standalone_prompt", item))


def style_html(html: str) -> str:
    html = re.sub(r"<table\b[^>]*>", TABLE_START, html)
    html = ACCENT_PATTERN.sub(r'<mo style="position: relative; top: -0.15em"\1', html)
    return html.replace("<img ", '<img style="max-width: 100%; height: auto" ')


def list_mistaken_values(question: Numbers, index: int) -> list[tuple[float, str]]:
    """Return the result and the hint of each known mistake that changes the value `index`."""
    expected = question.get_expected_answer()
    decimals = question.get_decimal_counts(len(expected))[index]
    return [
        (values[index], hint)
        for hint, values in question.parsed_mistakes
        if len(values) == len(expected) and values[index] is not None
        if not is_equal_rounded(values[index], expected[index], decimals)
    ]


def generate_orders(prerequisites: Mapping[str, Set[str]], start: str = "") -> Iterator[str]:
    """Yield each topological order of the letters that begins with `start`."""
    if len(start) == len(prerequisites):
        yield start
    for letter, earlier in prerequisites.items():
        if letter not in start and earlier <= set(start):
            yield from generate_orders(prerequisites, start + letter)


def list_accepted_texts(question: Order | Matching) -> list[str]:
    """Return each right sequence of letters, with each separator that a student may type."""
    if isinstance(question, Order):
        candidates = generate_orders(question.prerequisites)
    else:
        candidates = map("".join, product(*map(sorted, question.accepted_letters)))
    if len(sequences := list(islice(candidates, MAX_SEQUENCE_COUNT + 1))) > MAX_SEQUENCE_COUNT:
        raise LimitError(
            f"The question {question.name!r} has over {MAX_SEQUENCE_COUNT} right answers, and a "
            "quiz must list them all. Remove it from the assignment."
        )
    return [separator.join(text) for separator in ("", " ", ",", ", ") for text in sequences]

"""A quiz as Moodle XML: a category for each question, with a cloze question for each version."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach.exercises import questions
from mlr_helpers.teach.exercises.choices import Matching, Order
from mlr_helpers.teach.exercises.questions import Choice, Numbers

from .content import RenderedQuestion, extract_files
from .quiz import Quiz, list_accepted_texts, list_mistaken_values, render_prompt
from .tables import render_component

# A brace could start a gap. Moodle's filters would typeset \( and $$, and show (y) as a thumbs-up.
TEXT_ENTITIES = str.maketrans({character: f"&#{ord(character)};" for character in "{}()[]$"})
# Moodle splits a gap at these characters, and then decodes its entities once.
GAP_ENTITIES = str.maketrans({character: f"&#{ord(character)};" for character in "&#~=%\\"})

# Moodle loads MathJax only for TeX. It then typesets MathML too, whatever fonts a student has.
MATHJAX_TRIGGER = r"<span hidden>\( \)</span>"

type Alternative = tuple[bool, str, str]  # whether it is right, and the HTML of it and of its hint


def format_gap(kind: str, weight: int, alternatives: Iterable[Alternative], quiz: Quiz) -> str:
    """Return a cloze gap. Moodle uses the first of `alternatives` that matches."""
    texts = []
    for is_right, answer, hint in alternatives:
        parts = [answer, hint] if hint and quiz.has_feedback else [answer]
        escaped = (str(part).translate(TEXT_ENTITIES).translate(GAP_ENTITIES) for part in parts)
        texts.append(("=" if is_right else "%0%") + "#".join(escaped))
    return f"{{{weight}:{kind}:{'~'.join(texts)}}}"


def list_numeric_alternatives(question: Numbers, index: int) -> list[Alternative]:
    """Return the ranges that `is_equal_rounded` accepts for the value `index`, then the hints."""
    expected = question.get_expected_answer()[index]
    decimals = question.get_decimal_counts(len(question.key))[index]

    def format_ranges(value: float) -> list[str]:
        # The rounded value is first, because Moodle displays it as the right answer.
        centers = dict.fromkeys([round(value, decimals), value])
        return [f"{center:z.15g}:{0.500001 * 10**-decimals:.7g}" for center in centers]

    mistakes = [*list_mistaken_values(question, index), (-expected, questions.SIGN_HINT)]
    alternatives = [(True, text, "") for text in format_ranges(expected)]
    alternatives += [*((False, t, escape(hint)) for t in format_ranges(v)) for v, hint in mistakes]
    if decimals > 0:
        alternatives.append(
            (False, f"{expected:z.15g}:{abs(expected) / 100:.7g}", questions.DIGITS_HINT)
        )
    return [*alternatives, (False, "*", questions.DEFAULT_HINT)]


def format_gaps(item: RenderedQuestion, quiz: Quiz) -> list[str]:
    """Return the gaps for the answer to `item`. A written answer has none."""
    question, marks = item.question, max(item.question.marks, 1)
    if isinstance(question, Numbers):
        # A weight is a whole number. In a quiz, the marks of the question's slot scale the sum.
        count = len(question.key)
        weight = 1 if marks % count else marks // count
        lists = (list_numeric_alternatives(question, index) for index in range(count))
        return [format_gap("NUMERICAL", weight, alternatives, quiz) for alternatives in lists]
    if isinstance(question, Choice):
        hints = {letter: question.grade_answer(letter).hint for letter in item.options}
        options = ((not hint, item.options[key], escape(hint)) for key, hint in hints.items())
        return [format_gap("MULTICHOICE_V", marks, options, quiz)]
    if isinstance(question, Order | Matching):
        texts = ((True, text, "") for text in list_accepted_texts(question))
        return [format_gap("SHORTANSWER", marks, texts, quiz)]
    return []


def build_field(html: str, gaps: Iterable[str] = ()) -> dict[str, object]:
    """Return the text and the base64 files of a field. `gaps` replace the NULs in `html`."""
    files: dict[str, bytes] = {}
    first, *others = (
        extract_files(html, "@@PLUGINFILE@@/", files).translate(TEXT_ENTITIES).split("\0")
    )
    text = first + "".join(gap + other for gap, other in zip(gaps, others, strict=True))
    text += MATHJAX_TRIGGER if "<math" in text else ""
    return {"text": text, "files": {name: b64encode(data).decode() for name, data in files.items()}}


def build_question(item: RenderedQuestion, quiz: Quiz) -> dict[str, object]:
    gaps = format_gaps(item, quiz)
    fields = str(render_component("gap_fields", item, "\0")) if gaps else ""
    return {
        "type": "cloze" if gaps else "essay",
        "text": build_field(render_prompt(item) + fields, gaps),
        "solution": build_field(quiz.render_solution(item)),
        "guidance": build_field(str(item.solution + item.rubric)),
    }


def render_moodle_xml(quiz: Quiz) -> bytes:
    groups = [(group[0], [build_question(item, quiz) for item in group]) for group in quiz.groups]
    title = quiz.assignment.title
    return render_template(
        "teach/writers/templates/moodle.xml", title=title, groups=groups
    ).encode()

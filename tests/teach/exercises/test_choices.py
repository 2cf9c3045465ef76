"""The question types whose answer is several letters, and written answers."""

from itertools import permutations, product

import pytest

from mlr_helpers.teach.exercises import Matching, Order, Written
from mlr_helpers.teach.exercises.answers import AnswerFormatError

STEPS = {"a": [], "b": [], "a and b": [0, 1], "end": [2]}
ORDER = Order(
    "q", "Q", 2, STEPS, {"false": "Not true."}, order=["end", "a", "false", "a and b", "b"]
)
ROWS = {"2": ["even", "prime"], "9": ["odd"]}
MATCHING = Matching("q", "Q", 1, ROWS, [], {"9": "Try 3."}, order=["odd", "prime", "even"])


def test_order_accepts_exactly_the_valid_orders():
    candidates = ("".join(item) for size in range(6) for item in permutations("ABCDE", size))
    assert {text for text in candidates if ORDER.grade_answer(text).marks} == {"BEDA", "EBDA"}
    assert ORDER.grade_answer("BBEDA").marks == 0


def test_order_names_the_fault():
    assert ORDER.grade_answer("BECDA").hint == "Not true."
    assert ORDER.grade_answer("BDEA").detail == "The first such line is D."
    assert "every line" in ORDER.grade_answer("BED").hint


def test_matching_accepts_any_acceptable_choice_in_each_row():
    candidates = ("".join(item) for size in range(4) for item in product("ABC", repeat=size))
    assert {text for text in candidates if MATCHING.grade_answer(text).marks} == {"BA", "CA"}
    assert MATCHING.grade_answer("BB").hint == "Try 3."


@pytest.mark.parametrize("answer", ["BEDA", "b, e, d, a", "B → E → D → A", ("B", "E", "D", "A")])
def test_letters_are_parsed_from_text_or_a_sequence(answer):
    assert ORDER.parse_answer(answer).value == "BEDA"


@pytest.mark.parametrize(
    ("question", "answer"), [(ORDER, [1, 2]), (ORDER, "BZ"), (Written("q", "Q", 1), 3)]
)
def test_answer_of_another_type_is_a_format_error(question, answer):
    with pytest.raises(AnswerFormatError):
        question.parse_answer(answer)


@pytest.mark.parametrize("question", [ORDER, MATCHING, Written("q", "Q", 1)])
@pytest.mark.parametrize("answer", [..., None, "", "\n...\n"])
def test_placeholder_is_blank(question, answer):
    assert question.parse_answer(answer).value is None

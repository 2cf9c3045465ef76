"""The question types whose answer is several letters. Both are marked as a whole."""

import re
from dataclasses import dataclass, field
from typing import Any

from .answers import AnswerFormatError, flatten_answer, is_blank
from .questions import GradeResult, Lettered, ParsedAnswer

MISSING_STEP_HINT = "Use every line that the argument needs, once each."
EARLY_STEP_HINT = "A line comes before a result that it uses."
ROW_COUNT_HINT = "Give one letter for each row, in order."
WRONG_ROW_HINT = "At least one row has a wrong choice."


@dataclass
class LetterSequence(Lettered):
    """A question whose answer is recorded as a string of letters, such as "CAB"."""

    def parse_answer(self, answer: Any) -> ParsedAnswer:
        text = "".join(str(item) for item in flatten_answer(answer) if not is_blank(item))
        if not (letters := re.sub(r"\W", "", text).upper()):
            return ParsedAnswer(None)
        if not set(letters) <= self.options.keys():
            allowed = ", ".join(self.options)
            raise AnswerFormatError(f'Give letters from {allowed} in quotes, like "B, A".')
        return ParsedAnswer(letters)

    def parse_recorded_letters(self, recorded: object) -> str:
        """Return the JSON value `recorded`, or "" unless it is a string of the options' letters."""
        is_valid = isinstance(recorded, str) and set(recorded) <= self.options.keys()
        return str(recorded) if is_valid else ""

    def format_answer(self, recorded: object) -> str:
        return ", ".join(self.parse_recorded_letters(recorded)) or "none of the choices"


@dataclass
class Order(LetterSequence):
    """A question that asks for the steps of an argument, in any valid order.

    Parameters
    ----------
    name, title, marks
        As for `Numbers`.
    steps : dict of str to list of int
        Each step, in a valid order, and the indices (from 0) of the steps that must precede it.
    wrong : dict of str to str, optional
        Each false line that is listed among the steps, and the hint for a student who uses it.

    Examples
    --------
    >>> steps = {"a = 1": [], "b = 2": [], "a + b = 3": [0, 1]}
    >>> question = Order("sum", "A sum", 1, steps, order=list(steps))
    >>> [question.grade_answer(letters).marks for letters in ("ABC", "BAC", "ACB")]
    [1, 1, 0]
    """

    steps: dict[str, list[int]]
    wrong: dict[str, str] = field(default_factory=dict)

    def list_statements(self) -> list[str]:
        return [*self.steps, *self.wrong]

    @property
    def prerequisites(self) -> dict[str, set[str]]:
        """The letter of each true step, and the letters that must precede it."""
        letters = self.get_expected_answer()
        return {
            letter: {letters[index] for index in indices}
            for letter, indices in zip(letters, self.steps.values(), strict=True)
        }

    def grade_answer(self, recorded: object) -> GradeResult:
        letters, prerequisites = self.parse_recorded_letters(recorded), self.prerequisites
        if false_letters := [letter for letter in letters if letter not in prerequisites]:
            return GradeResult(0, self.wrong[self.options[false_letters[0]]])
        if sorted(letters) != sorted(prerequisites):
            return GradeResult(0, MISSING_STEP_HINT)
        for index, letter in enumerate(letters):
            if not prerequisites[letter] <= set(letters[:index]):
                return GradeResult(0, EARLY_STEP_HINT, f"The first such line is {letter}.")
        return GradeResult(self.marks)

    def get_expected_answer(self) -> str:
        return "".join(map(self.get_letter, self.steps))


@dataclass
class Matching(LetterSequence):
    """A question that asks for one choice in each of several rows.

    Parameters
    ----------
    name, title, marks
        As for `Numbers`. The marks require an acceptable choice in every row.
    rows : dict of str to list of str
        Each row's text, and its acceptable choices.
    choices : list of str
        All the choices. A choice may suit several rows, or none.
    hints : dict of str to str, optional
        For a row's text, the hint if it is the first wrong row.

    Examples
    --------
    >>> choices = ["even", "odd", "prime"]
    >>> rows = {"2": ["even", "prime"], "9": ["odd"]}
    >>> question = Matching("kinds", "Two integers", 1, rows, choices, order=choices)
    >>> [question.grade_answer(letters).marks for letters in ("AB", "CB", "AC")]
    [1, 1, 0]
    """

    rows: dict[str, list[str]]
    choices: list[str]
    hints: dict[str, str] = field(default_factory=dict)

    def list_statements(self) -> list[str]:
        return self.choices

    @property
    def accepted_letters(self) -> list[set[str]]:
        return [set(map(self.get_letter, accepted)) for accepted in self.rows.values()]

    def grade_answer(self, recorded: object) -> GradeResult:
        if len(letters := self.parse_recorded_letters(recorded)) != len(self.rows):
            return GradeResult(0, ROW_COUNT_HINT)
        for row, letter, accepted in zip(self.rows, letters, self.accepted_letters, strict=True):
            if letter not in accepted:
                return GradeResult(0, self.hints.get(row, WRONG_ROW_HINT))
        return GradeResult(self.marks)

    def get_expected_answer(self) -> str:
        return "".join(self.get_letter(accepted[0]) for accepted in self.rows.values())

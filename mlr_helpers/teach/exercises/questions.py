"""The question types. choices.py has two more.

`parse_answer` converts a Python object to JSON data in the student's kernel. `grade_answer` grades
that data, there and again in `mlr grade`, and accepts any JSON value without raising.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import batched, compress
from operator import or_
from string import ascii_uppercase
from typing import Any

import numpy as np

from .answers import AnswerFormatError, Values, is_blank, parse_recorded_numbers, to_numbers

SWAP_HINT = (
    "The values are right, but they are swapped. Check the order that the question asks for."
)
SIGN_HINT = "The size is right, but a sign is not. Go back over the minus signs."
DIGITS_HINT = (
    "That is close. Keep every digit until the last step, then round as the question says."
)
DEFAULT_HINT = "That is not one of the usual mistakes. Go through the steps again, one at a time."
FOLLOW_THROUGH_DETAIL = (
    "Worked correctly from your earlier wrong answer, so no more marks are lost: {}. "
    "If you change that answer, work this one again."
)
MEDIA = ("notebook", "site", "paper", "quiz")
MAX_WRITTEN_LENGTH = 20_000
MATRIX_LABEL = re.compile(r"row \d+ column (\d+)")


@dataclass(frozen=True)
class ParsedAnswer:
    value: Any  # JSON data, or None for a blank answer
    warning: str = ""  # about the format only, so it is displayed even with feedback=False


@dataclass(frozen=True)
class GradeResult:
    marks: int
    hint: str = ""  # empty for a correct answer; never contains the expected answer
    detail: str = ""
    followed: tuple[str, ...] = ()  # the labels or the letter that earned follow-through marks


@dataclass
class Question(ABC):
    """The interface of a question type.

    `needs` names the earlier questions of the part whose answers or data this one uses. `media`
    lists where it can be asked: "paper" means that a pencil and a calculator are enough.
    `critical_values` lists those to print with it: (0.975, df) for t, (0.95, df1, df2) for F.
    `follows` has, by label or statement, the formulas that give it from earlier answers: see
    follow_through.py.
    """

    name: str
    title: str
    marks: int
    has_displayable_answer = True  # whether a feedback page shows the expected answer
    is_automatic = True  # False if a person marks it
    _: KW_ONLY
    needs: Sequence[str] = ()
    media: Sequence[str] = MEDIA
    critical_values: Sequence[tuple[float, ...]] = ()
    follows: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    data_digest: str = field(default="", init=False)  # set for an instructor's own question

    @property
    def local_name(self) -> str:
        """The name in the question file, without an assignment's prefix such as "01/"."""
        return self.name.rpartition("/")[2]

    def list_inputs(self) -> list[object]:
        """Return what an answer depends on, besides the part's data."""
        return []

    @abstractmethod
    def parse_answer(self, answer: Any) -> ParsedAnswer:
        """Convert `answer` to JSON data, or raise AnswerFormatError."""

    @abstractmethod
    def grade_answer(self, recorded: object) -> GradeResult:
        """Return the marks and the hint for the JSON value `recorded`."""

    @abstractmethod
    def format_answer(self, recorded: object) -> str:
        """Return the JSON value `recorded` as text for a student."""

    @abstractmethod
    def get_expected_answer(self) -> Any:
        """Return the correct answer as it would be recorded."""

    def format_matrix(self, recorded: object) -> list[tuple[str, ...]] | None:
        """Return the JSON value `recorded` as rows of text, or None if it is not a matrix."""
        return None

    def is_well_posed(self) -> bool:
        """Return False if the question's data must be sampled again."""
        return True


def is_equal_rounded(actual: float | None, expected: float | None, decimals: int) -> bool:
    """Compare at `decimals` decimals. A tie may round either way, and extra digits are allowed."""
    if actual is None or expected is None:
        return False
    difference, unit = abs(actual - expected), 10**-decimals
    if difference > 2 * unit:  # the commonest case while sampling, and round() is slow
        return False
    return difference <= 0.500001 * unit or round(actual, decimals) == round(expected, decimals)


def is_rounding_error(actual: float, expected: float, decimals: int) -> bool:
    """Return whether `actual` is within 1% of a non-integer answer, or lacks its last decimal."""
    is_close = math.isclose(actual, expected, rel_tol=0.01)
    return decimals > 0 and (is_close or actual == round(expected, decimals - 1))


@dataclass
class Numbers(Question):
    """A question whose answer is one or more numbers in a stated order.

    Marks are proportional to the number of correct values, rounded down.

    Parameters
    ----------
    name : str
        The identifier in `Sheet.check` and in the gradebook's column name.
    title : str
        The title in reports.
    marks : int
        The marks for a correct answer.
    key : dict of str to number
        The label and the correct value of each number, in order. With the labels
        "row 1 column 1" and so on, a feedback page displays the values as a matrix.
    decimals : int or tuple of int
        The number of decimals that must match, for all values or for each.
    mistakes : sequence of (str, array_like), optional
        For each known mistake, its hint and the values that it produces.
    terms : sequence of str, optional
        The labels of the same values in a Series of coefficients.
    needs : sequence of str, optional
        The earlier questions of the same part whose answers or data this one uses.
    media : sequence of str, optional
        Where it can be asked, from "notebook", "site", "paper" and "quiz". The default is all.

    Examples
    --------
    >>> question = Numbers(
    ...     "slopes", "The slopes", marks=2, key={"b1": 2 / 3, "b2": -1.5}, decimals=2,
    ...     mistakes=[("You divided by n.", [2 / 15, -0.3])],
    ... )
    >>> question.grade_answer([0.67, -1.5]).marks
    2
    >>> question.grade_answer([0.13, -0.3]).hint
    'You divided by n.'
    """

    key: dict[str, Any]
    decimals: int | tuple[int, ...]
    mistakes: Sequence[tuple[str, Any]] = ()
    terms: Sequence[str] = ()

    @cached_property
    def parsed_mistakes(self) -> list[tuple[str, list[Any]]]:
        """`mistakes`, with each one's values as a flat list."""
        return [(hint, to_numbers(values)) for hint, values in self.mistakes]

    def parse_answer(self, answer: Any) -> ParsedAnswer:
        values = to_numbers(answer, list(self.key), self.terms)
        if not (count := len(values) - values.count(None)):
            return ParsedAnswer(None)
        warning = f"The question asks for {len(self.key)}, and you gave {count}."
        return ParsedAnswer(values, "" if count == len(values) == len(self.key) else warning)

    def grade_answer(self, recorded: object, followed: Sequence[str] = ()) -> GradeResult:
        """`followed` lists the labels of the wrong values that earn follow-through marks."""
        values = parse_recorded_numbers(recorded)
        is_correct = self.compare_values(values, self.get_expected_answer())
        if all(is_correct):
            return GradeResult(self.marks)
        labels = list(compress(self.key, is_correct))
        marks = self.marks * (len(labels) + len(followed)) // len(self.key)
        details = [f"Right so far: {', '.join(labels)}."] if labels else []
        if followed:
            details.append(FOLLOW_THROUGH_DETAIL.format(", ".join(followed)))
            is_correct = [label in labels or label in followed for label in self.key]
        if all(is_correct):
            return GradeResult(marks, "", details[-1], tuple(followed))
        hint = self.select_hint(values, is_correct)
        return GradeResult(marks, hint, " ".join(details), tuple(followed))

    def select_hint(self, values: list[Any], is_correct: list[bool]) -> str:
        """Return the hint of the first mistake that explains every incorrect value."""
        for hint, mistaken_values in self.parsed_mistakes:
            matches = self.compare_values(values, mistaken_values)
            is_comparable = len(matches) == len(is_correct)
            if all(map(or_, matches, is_correct, strict=True) if is_comparable else matches):
                return hint
        expected = self.get_expected_answer()
        if None in values or len(values) != len(expected):
            return f"Give a value for each of these, in this order: {', '.join(self.key)}."
        ranks = np.argsort(np.argsort(expected))
        if all(self.compare_values([sorted(values)[rank] for rank in ranks], expected)):
            return SWAP_HINT
        if all(self.compare_values(list(np.copysign(values, expected)), expected)):
            return SIGN_HINT
        is_near = self.compare_values(values, expected, is_rounding_error)
        return DIGITS_HINT if all(np.logical_or(is_correct, is_near)) else DEFAULT_HINT

    def get_decimal_counts(self, value_count: int) -> Sequence[int]:
        counts = [self.decimals] if isinstance(self.decimals, int) else self.decimals
        return counts if len(counts) == value_count else [min(counts)] * value_count

    def compare_values(
        self, actual: Values, expected: Values, predicate: Callable[..., bool] = is_equal_rounded
    ) -> list[bool]:
        """Apply `predicate` to each pair of values, or return `[False]` if the lengths differ."""
        if len(actual) != len(expected):
            return [False]
        return list(
            map(predicate, actual, expected, self.get_decimal_counts(len(actual)), strict=True)
        )

    def format_values(self, recorded: object) -> list[str]:
        values = parse_recorded_numbers(recorded)
        return [
            "blank" if value is None else f"{value:z.{decimals}f}"
            for value, decimals in zip(values, self.get_decimal_counts(len(values)), strict=True)
        ]

    def format_answer(self, recorded: object) -> str:
        formatted = self.format_values(recorded)
        labeled = (f"{label} = {text}" for label, text in zip(self.key, formatted, strict=True))
        return ", ".join(labeled if len(formatted) == len(self.key) else formatted)

    def format_matrix(self, recorded: object) -> list[tuple[str, ...]] | None:
        """A key is a matrix if its labels are "row 1 column 1" and so on, in row-major order."""
        if not (last_label := MATRIX_LABEL.fullmatch(next(reversed(self.key)))):
            return None
        formatted, column_count = self.format_values(recorded), int(last_label[1])
        if len(formatted) != len(self.key):  # a record has no shape: assume a square
            column_count = math.isqrt(len(formatted))
            if column_count < 2 or column_count**2 != len(formatted):
                return None
        return list(batched(formatted, column_count, strict=True))

    def get_expected_answer(self) -> list[Any]:
        return [float(value) for value in self.key.values()]

    def is_well_posed(self) -> bool:
        """Return whether the key is finite, and each mistake, exact or rounded, gets its hint."""
        if not all(map(math.isfinite, expected := self.get_expected_answer())):
            return False
        for hint, values in self.parsed_mistakes:
            rounded = list(map(round, values, self.get_decimal_counts(len(values)), strict=True))
            for answer in [values] if rounded == values else [values, rounded]:
                is_correct = self.compare_values(answer, expected)
                if all(is_correct) or self.select_hint(answer, is_correct) != hint:
                    return False
        return True


@dataclass
class Lettered(Question):
    """A question with lettered options. `order` is shuffled when a variant is generated."""

    _: KW_ONLY
    order: Sequence[str] = ()
    is_markdown: bool = False  # whether the options are Markdown with TeX, or plain text

    @abstractmethod
    def list_statements(self) -> list[str]:
        """Return the options before they are shuffled."""

    @property
    def options(self) -> dict[str, str]:
        """The statements by letter."""
        return dict(zip(ascii_uppercase, self.order, strict=False))

    def get_letter(self, statement: str) -> str:
        return ascii_uppercase[self.order.index(statement)]

    def list_inputs(self) -> list[object]:
        return list(self.order)


@dataclass
class Choice(Lettered):
    """A multiple-choice question with one true statement.

    Parameters
    ----------
    name, title, marks
        As for `Numbers`.
    right : str
        The true statement.
    wrong : dict of str to str
        Each false statement, and the hint for a student who selects it.
    order : sequence of str, optional
        All the statements in display order. It is shuffled when a variant is generated.

    Examples
    --------
    >>> question = Choice(
    ...     "residual", "A residual", marks=1, right="y − ŷ", wrong={"ŷ − y": "Check the sign."},
    ...     order=["ŷ − y", "y − ŷ"],
    ... )
    >>> question.get_expected_answer()
    'B'
    >>> question.grade_answer("A").hint
    'Check the sign.'
    """

    right: str
    wrong: dict[str, str]

    def list_statements(self) -> list[str]:
        return [self.right, *self.wrong]

    def parse_answer(self, answer: Any) -> ParsedAnswer:
        items = answer if isinstance(answer, list | tuple) else [answer]
        if all(map(is_blank, items)):
            return ParsedAnswer(None)
        if len(items) == 1 and isinstance(items[0], str):
            for letter, statement in self.options.items():
                if items[0].strip(" ().").upper() in (letter, statement.strip(" ().").upper()):
                    return ParsedAnswer(letter)
        letters = ", ".join(self.options)
        raise AnswerFormatError(f'Give one of the letters {letters} in quotes, like "A".')

    def grade_answer(self, recorded: object) -> GradeResult:
        statement = self.options.get(recorded, "") if isinstance(recorded, str) else ""
        if statement == self.right:
            return GradeResult(self.marks)
        return GradeResult(0, self.wrong.get(statement, "That is not one of the choices."))

    def format_answer(self, recorded: object) -> str:
        statement = isinstance(recorded, str) and self.options.get(recorded)
        return f"{recorded}: {statement}" if statement else "none of the choices"

    def get_expected_answer(self) -> str:
        return self.get_letter(self.right)


@dataclass
class Written(Question):
    """A question whose answer is text, which a person marks.

    Its model answer and its rubric are cells of the question file, so no handout contains them.

    Parameters
    ----------
    name, title, marks
        As for `Numbers`.

    Examples
    --------
    >>> Written("meaning", "Interpret a slope", marks=2).parse_answer(" It is a rate. ").value
    'It is a rate.'
    """

    has_displayable_answer = is_automatic = False

    def parse_answer(self, answer: Any) -> ParsedAnswer:
        if is_blank(answer) or (isinstance(answer, str) and answer.strip() == "..."):
            return ParsedAnswer(None)
        if not isinstance(answer, str) or len(answer) > MAX_WRITTEN_LENGTH:
            raise AnswerFormatError(f"Give text in quotes, up to {MAX_WRITTEN_LENGTH} characters.")
        return ParsedAnswer(answer.strip())

    def grade_answer(self, recorded: object) -> GradeResult:
        return GradeResult(0)

    def format_answer(self, recorded: object) -> str:
        return recorded[:MAX_WRITTEN_LENGTH] if isinstance(recorded, str) else ""

    def get_expected_answer(self) -> str:
        return ""


@dataclass
class Function(Question):
    """A question whose answer is a function. Its results are recorded, never its code.

    Parameters
    ----------
    name, title, marks
        As for `Numbers`. The marks require a correct result for every test case.
    cases : dict of str to tuple
        The description and the positional arguments of each test case.
    key : callable
        The reference implementation.
    mistakes : sequence of (str, callable), optional
        For each known mistake, its hint and an implementation that makes it.
    tolerance : float, default 1e-6
        The relative and the absolute tolerance of the comparison.

    Examples
    --------
    >>> question = Function(
    ...     "mean", "The mean", marks=2, cases={"three values": ([1, 2, 6],)}, key=np.mean,
    ...     mistakes=[("Divide by n.", sum)],
    ... )
    >>> question.parse_answer(sum).value
    [[9.0]]
    >>> question.grade_answer([[9.0]]).hint
    'Divide by n.'
    """

    cases: dict[str, tuple[Any, ...]]
    key: Callable[..., object]
    mistakes: Sequence[tuple[str, Callable[..., object]]] = ()
    tolerance: float = 1e-6
    media: Sequence[str] = field(default=("notebook",), kw_only=True)
    has_displayable_answer = False

    @cached_property
    def expected_results(self) -> list[object]:
        return [self.key(*arguments) for arguments in self.cases.values()]

    def list_inputs(self) -> list[object]:
        return list(self.cases.values())

    def parse_answer(self, answer: Any) -> ParsedAnswer:
        if is_blank(answer):
            return ParsedAnswer(None)
        if not callable(answer):
            raise AnswerFormatError("Give the function itself: its name, without parentheses.")
        results = [run_test_case(answer, *case) for case in self.cases.items()]
        if all(result == ParsedAnswer(None) for result in results):
            return ParsedAnswer(None, "The function does not return anything yet.")
        warning = next((result.warning for result in results if result.warning), "")
        return ParsedAnswer([result.value for result in results], warning)

    def grade_answer(self, recorded: Any) -> GradeResult:
        is_complete = isinstance(recorded, list) and len(recorded) == len(self.cases)
        for index, (case, arguments) in enumerate(self.cases.items()):
            values = parse_recorded_numbers(recorded[index] if is_complete else None)
            if not self.matches_result(values, self.expected_results[index]):
                remark = " It works on other input." if index else ""
                detail = describe_call(arguments, values) + remark
                return GradeResult(0, self.select_hint(values, case), detail)
        return GradeResult(self.marks)

    @np.errstate(all="ignore")
    def select_hint(self, values: Values, case: str) -> str:
        """Return the hint of the first mistake that returns `values` without raising."""
        for hint, function in self.mistakes:
            result = run_test_case(function, case, self.cases[case]).value
            if result is not None and self.matches_result(values, result):
                return hint
        return f"The function does not give the right result for {case}."

    def matches_result(self, values: Values, result: object) -> bool:
        actual, expected = np.array(values, dtype=float), np.asarray(result, dtype=float).ravel()
        rtol = atol = self.tolerance
        return actual.shape == expected.shape and np.allclose(actual, expected, rtol, atol)

    def format_answer(self, recorded: object) -> str:
        return f"a function, tried on {len(self.cases)} inputs"

    def get_expected_answer(self) -> list[Values]:
        return list(map(to_numbers, self.expected_results))


def describe_call(arguments: tuple, values: Values) -> str:
    """Return the arguments of a failed test case and its flattened result, both abbreviated."""

    def format_array(value: object) -> str:
        options: dict[str, Any] = {"separator": ", ", "threshold": 12, "edgeitems": 2}
        return " ".join(np.array2string(np.asarray(value), precision=4, **options).split())

    result = format_array(np.array(values, dtype=float).squeeze()) if values else "no number"
    return f"Given {' and '.join(map(format_array, arguments))}, it returned {result}."


def run_test_case(function: Callable[..., object], case: str, arguments: tuple) -> ParsedAnswer:
    """Call `function` on a deep copy of `arguments`, so that it cannot mutate the test case."""
    copies = deepcopy(arguments)
    try:
        values = to_numbers(function(*copies))
    except AnswerFormatError as error:
        return ParsedAnswer(None, f"The function's result for {case} is invalid. {error}")
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        return ParsedAnswer(None, f"The function stopped on {case}, with {cause}")
    if values == [None]:
        return ParsedAnswer(None)
    if not all(map(has_equal_contents, arguments, copies, strict=True)):
        return ParsedAnswer(values, "The function changes its input. Work on a copy, to be safe.")
    return ParsedAnswer(values)


def has_equal_contents(first: object, second: object) -> bool:
    """Compare the elements as text, so that missing values are equal."""
    left, right = (np.asarray(item, dtype=object).ravel() for item in (first, second))
    return str(left.tolist()) == str(right.tolist())

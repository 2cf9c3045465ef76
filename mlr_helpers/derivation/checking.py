"""Compare a learner's intermediate values with a derivation, and diagnose those that differ."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from mlr_helpers.errors import InvalidArgumentError, UnknownNameError, make_unknown_name_error
from mlr_helpers.text import escape_markdown

from . import numerals
from .blocks import Block, convert_tex, render_paragraph
from .decimals import iter_entries, list_entries, map_entries, parse_number, to_nested_lists
from .formulas import Formulas, FormulaSet
from .labels import get_shape
from .mistakes import HINTS, Mistake, list_mistakes, list_rounding_mistakes

CORRECT, ROUNDED, FOLLOWS, WRONG = "correct", "rounded", "follows", "wrong"
FLOAT_TOLERANCE = Fraction(1, 10**9)  # relative; a computed float is not right in all 17 digits
ROOT_TOLERANCE = Fraction(1, 10 ** (numerals.ROOT_DIGITS - 10))  # √2 × √2 must match 2
CLOSE_TOLERANCE = Fraction(1, 100)
SYNONYMS = {"sxx": "s11", "sxy": "s1y", "s21": "s12", "sy1": "s1y", "sy2": "s2y", "sum_x": "sum_x1"}
SYNONYMS |= {"mean_x": "mean_x1", "syy": "tss", "sst": "tss", "ssto": "tss", "r2": "r_squared"}
MATRIX_NAMES = {"xtx", "xty", "det", "inverse", "theta"}
HAND_NAME_PATTERN = re.compile(r"s[12][12y]|d|sum_x\w+|mean_\w+")


class GivenNumber(NamedTuple):
    """One number as the learner wrote it."""

    value: Fraction
    unit: Fraction  # of the last digit; 0 for a fraction
    text: str
    is_computed: bool  # a float at full precision

    def matches(self, expected: Fraction) -> bool:
        """Return whether `expected` rounds to this number. A tie may go either way."""
        tolerance = self.unit / 2 + abs(expected) * ROOT_TOLERANCE
        tolerance += FLOAT_TOLERANCE * (abs(expected) or 1) * self.is_computed
        return abs(self.value - expected) <= tolerance


type Given = dict[tuple[int, ...], GivenNumber]  # by index in a matrix or vector; () for a scalar


class Verdict(NamedTuple):
    """The outcome for one value. `given` and `expected` show its first wrong entry, if any."""

    status: str  # CORRECT, FOLLOWS or WRONG
    label: str
    given: str
    expected: str
    mistake: str | None = None
    index: tuple[int, ...] = ()  # type: ignore[assignment]


@dataclass(frozen=True, repr=False)
class CheckResult:
    """The outcome of `check_values`: a table in a notebook, and plain text under `print`.

    Attributes
    ----------
    first_error : str or None
        The name of the first wrong value, in the order of the steps.
    mistake, hint : str or None
        The code of its likely mistake, such as "raw_sums", and the explanation.
    correct, follows, wrong : list of str
        The values that are right; that differ only because of an earlier error; and that hold an
        error of their own.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> derivation = mlr.by_hand(mlr.load("eight_points"), "y", ["X1", "X2"])
    >>> result = derivation.check_values(rss=203.44, s=5.043, se_b1=0.663)
    >>> result.first_error, result.mistake
    ('s', 'n_for_df')
    >>> result.correct, result.wrong, result.follows
    (['rss'], ['s'], ['se_b1'])
    """

    verdicts: dict[str, Verdict]
    available_names: list[str]

    def list_names(self, status: str) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.status == status]

    @property
    def correct(self) -> list[str]:
        return self.list_names(CORRECT)

    @property
    def rounded(self) -> list[str]:
        return self.list_names(ROUNDED)

    @property
    def follows(self) -> list[str]:
        return self.list_names(FOLLOWS)

    @property
    def wrong(self) -> list[str]:
        return self.list_names(WRONG)

    @property
    def first_error(self) -> str | None:
        return next(iter(self.wrong), None)

    @property
    def mistake(self) -> str | None:
        return self.verdicts[self.first_error].mistake if self.first_error else None

    @property
    def hint(self) -> str | None:
        return HINTS[self.mistake] if self.mistake else None

    def render_summary(self) -> Block:
        if not self.verdicts:
            text = "Give your values by name. In the order of the steps, the names are: %s."
            return render_paragraph(text, ", ".join(self.available_names))
        if self.first_error is None:
            return render_paragraph("Every value is right to the digits given.")
        first = self.verdicts[self.first_error]
        text = "The first error is in %s: you have %s, and it should be %s. %s"
        arguments = [first.label, first.given, first.expected, self.hint]
        if self.follows:
            source = "it" if len(self.wrong) == 1 else "earlier errors"
            verb = "follows" if len(self.follows) == 1 else "follow"
            text += f" Your %s {verb} correctly from {source}."
            arguments.append(" and ".join(", ".join(self.follows).rsplit(", ", 1)))
        return render_paragraph(text, *arguments)

    def describe_verdict(self, name: str) -> str:
        verdict = self.verdicts[name]
        if verdict.mistake:
            return (
                "✗ the first error" if name == self.first_error else f"✗ {HINTS[verdict.mistake]}"
            )
        return "✓ right" if verdict.status == CORRECT else "→ follows from an earlier error"

    def list_rows(self) -> list[list[str]]:
        rows = [["value", "yours", "right", "verdict"]]
        for name, verdict in self.verdicts.items():
            rows.append(
                [verdict.label, verdict.given, verdict.expected, self.describe_verdict(name)]
            )
        return rows

    def _repr_markdown_(self) -> str:
        header, *rows = ([*map(escape_markdown, row)] for row in self.list_rows())
        lines = [f"| {' | '.join(row)} |" for row in [header, [":--", "--:", "--:", ":--"], *rows]]
        return self.render_summary().markdown + "\n\n" + "\n".join(lines) * bool(rows)

    def __repr__(self) -> str:
        rows = self.list_rows()
        a, b, c, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [f"    {row[0]:<{a}}  {row[1]:>{b}}  {row[2]:>{c}}  {row[3]}" for row in rows]
        return self.render_summary().text + ("\n\n" + "\n".join(lines)) * bool(self.verdicts)


def check_values(formula_set: FormulaSet, values: Mapping[str, Any]) -> CheckResult:
    """Judge `values` in the order of `formula_set`. None marks a value that is not given."""
    keywords: dict[str, str] = {}
    for keyword, value in values.items():
        if value is not None:
            name = resolve_name(keyword, formula_set)
            if keywords.setdefault(name, keyword) != keyword:
                raise InvalidArgumentError(f"{keywords[name]} and {keyword} name the same value.")
    checker = Checker(formula_set, set(keywords))
    verdicts = {
        keywords[name]: checker.judge_value(name, keywords[name], values[keywords[name]])
        for name in formula_set.formulas
        if name in keywords
    }
    return CheckResult(verdicts, list(formula_set.formulas))


def resolve_name(keyword: str, formula_set: FormulaSet) -> str:
    """Return the formula's name for `keyword`, which may differ in case or be a synonym."""
    names = {name.lower(): name for name in formula_set.formulas}
    key = keyword.lower()
    key = key.replace("theta", "b") if key[-1:].isdigit() else key
    if name := names.get(key := SYNONYMS.get(key, key)):
        return name
    problem = formula_set.inputs["problem"]
    if keyword in problem.names:
        subscript = problem.indices[problem.names.index(keyword)]
        raise UnknownNameError(f"Give the coefficient of {keyword} as b{subscript}.")
    if key in MATRIX_NAMES and "xtx" not in names:
        raise UnknownNameError(f"{keyword} belongs to the matrix method. Use mlr.normal_equation.")
    if HAND_NAME_PATTERN.fullmatch(key) and "xtx" in names:
        raise UnknownNameError(
            f"{keyword} belongs to the steps of mlr.by_hand. The matrix method starts from xtx "
            "and xty."
        )
    if key in ("sse", "ssr"):
        raise InvalidArgumentError(
            f"Books use {keyword} for two different sums. Give the residual sum of squares as "
            "rss, and the explained or regression sum of squares as ess."
        )
    if "prediction" not in names and (
        key in ("prediction", "h") or key.endswith(("_mean", "_new"))
    ):
        raise InvalidArgumentError(f"To check {keyword}, give the derivation at={{...}}.")
    raise UnknownNameError(
        f"{make_unknown_name_error('value', keyword, formula_set.formulas)} "
        "check_values() with no argument lists every name."
        + " The sums of squares, tests and intervals need yty."
        * (problem.yty is None)
    )


class Checker:
    """Judges values one at a time, and keeps what the learner may have carried forward."""

    def __init__(self, formula_set: FormulaSet, given_names: set[str]) -> None:
        self.formula_set, self.given_names = formula_set, given_names
        self.expected = formula_set.evaluate()
        self.unrounded: dict[str, Any] = {}  # the exact result of the learner's own calculation
        self.as_written: dict[str, Any] = {}
        self.errors_as_written: dict[str, Any] = {}
        self.hidden_mistakes: Formulas = {}  # diagnosed in values that the learner did not give

    def judge_value(self, name: str, keyword: str, value: Any) -> Verdict:
        try:
            expected = self.expected[name]
        except ArithmeticError:  # such as t in a perfect fit; always a scalar
            text = parse_given(value, keyword, ())[()].text
            return Verdict(WRONG, keyword, text, "undefined", "undefined")
        given = parse_given(value, keyword, get_shape(name, self.formula_set))
        wrong_indices = [
            i for i, number in given.items() if not number.matches(get_entry(expected, i))
        ]
        status, code, unrounded = CORRECT, None, expected
        if wrong_indices:
            code, unrounded = self.diagnose_error(name, given, expected)
            status = WRONG if code else FOLLOWS
        written = replace_entries(unrounded, {i: number.value for i, number in given.items()})
        self.unrounded[name], self.as_written[name] = unrounded, written
        if wrong_indices:
            self.errors_as_written[name] = written
        elif isinstance(expected, list):
            return Verdict(CORRECT, keyword, f"{len(given)} entries", "")
        index = next(iter(wrong_indices), ())
        axes = zip(["row", "column"], index, strict=False)
        position = "".join(f", {axis} {i + 1}" for axis, i in axes)
        number = given[index]
        expected_text = format_expected(get_entry(expected, index), number)
        return Verdict(status, keyword + position, number.text, expected_text, code, index)

    def diagnose_error(self, name: str, given: Given, expected: Any) -> tuple[str | None, Any]:
        """Return the mistake, or None if `given` follows from an error, and the unrounded value."""
        unrounded, as_written = self.unrounded, self.as_written
        # An error may change a later value by less than its last digit, which then looks right.
        errors_only = {key: unrounded[key] for key in self.errors_as_written}
        histories = [unrounded, unrounded | self.errors_as_written, as_written, errors_only]
        for known in histories:
            for result in self.iter_results(name, {}, known):
                if matches_all(given, result):
                    follows = known is errors_only or self.depends_on_error(name)
                    return None if follows else "rounded_value", result
        reachable = self.list_dependencies(name)
        for mistake in [
            *list_mistakes(self.formula_set),
            *list_rounding_mistakes(self.formula_set),
        ]:
            formulas = mistake.formulas
            if mistake.code.startswith("rounded"):  # rounding the value itself is no mistake
                formulas = {key: formula for key, formula in formulas.items() if key != name}
            if formulas.keys().isdisjoint(reachable):
                continue
            for known in [unrounded, as_written, {}] if unrounded else [{}]:
                for result in self.iter_results(name, formulas, known):
                    if matches_all(given, result):
                        self.record_mistake(mistake)
                        return mistake.code, result
        return self.diagnose_arithmetic_error(name, given, expected)

    def list_dependencies(self, name: str) -> set[str]:
        """Return the names that any method computes on the way from the given values to `name`."""
        names = {name}
        for method in [{}, *self.formula_set.alternatives]:
            values = self.formula_set.evaluate(method, **self.unrounded)
            with suppress(ArithmeticError):
                values[name]
            names |= values.keys() - self.unrounded.keys()
        return names

    def iter_results(
        self, name: str, replacements: Formulas, known: dict[str, Any]
    ) -> Iterator[Any]:
        """Yield the value of `name` by each correct method, with `replacements` and `known`."""
        for hidden in [self.hidden_mistakes, {}] if self.hidden_mistakes else [{}]:
            # The names that the main method computes. A method with none of them is skipped.
            computed: set[str] = set()
            for method in [{}, *self.formula_set.alternatives]:
                if method and computed.isdisjoint(method):
                    continue
                values = self.formula_set.evaluate(method | hidden | replacements, **known)
                with suppress(ArithmeticError):
                    yield values[name]
                computed = computed or {name, *values} - known.keys()

    def depends_on_error(self, name: str) -> bool:
        """Return whether an earlier error changes `name`, as opposed to rounding alone."""
        if not self.errors_as_written:
            return False
        known = self.unrounded | self.errors_as_written
        results = self.iter_results(name, {}, known)
        return any(result != self.expected[name] for result in results)

    def record_mistake(self, mistake: Mistake) -> None:
        """Carry `mistake` forward in the values that were not given."""
        self.hidden_mistakes |= {
            key: formula for key, formula in mistake.formulas.items() if key not in self.given_names
        }

    def diagnose_arithmetic_error(self, name: str, given: Given, expected: Any) -> tuple[str, Any]:
        """Classify an error that no formula explains, by comparison with the intended value."""
        known = self.unrounded | self.errors_as_written
        intended = next(self.iter_results(name, {}, known), expected)
        codes, entries = [], {}
        for index, number in given.items():
            if not number.matches(entry := get_entry(intended, index)):
                codes.append(classify_arithmetic_error(number, entry))
                entries[index] = -entry if codes[-1] == "sign" else number.value
        return next(iter(codes), "unknown"), replace_entries(intended, entries)


def get_entry(value: Any, index: tuple[int, ...]) -> Fraction:
    return get_entry(value[index[0]], index[1:]) if index else value


def replace_entries(value: Any, entries: Mapping[tuple[int, ...], Any]) -> Any:
    merged = iter((dict(iter_entries(value)) | dict(entries)).values())
    return map_entries(lambda _: next(merged), value)


def classify_arithmetic_error(number: GivenNumber, intended: Fraction) -> str:
    if number.matches(-intended):
        return "sign"
    if number.value * intended > 0 and 0 < abs(intended) - abs(number.value) < number.unit:
        return "truncated"
    if abs(number.value - intended) <= abs(intended) * CLOSE_TOLERANCE:
        return "close"
    shifted = (intended * Fraction(10) ** power for power in (-3, -2, -1, 1, 2, 3))
    has_digits = abs(number.value) >= 10 * number.unit  # one digit would match by chance
    return "decimal_point" if has_digits and any(map(number.matches, shifted)) else "unknown"


def matches_all(given: Given, result: Any) -> bool:
    return all(number.matches(get_entry(result, index)) for index, number in given.items())


def parse_given(value: Any, keyword: str, shape: tuple[int, ...]) -> Given:
    """Return the numbers in `value`, which must have `shape`. Entries that are None are skipped."""
    indices, nested = list(product(*map(range, shape))), to_nested_lists(value)
    entries = list_entries(nested)
    actual_indices = [index[: len(shape)] for index, _ in iter_entries(nested)]  # or a column
    if actual_indices != indices and not len(entries) == len(indices) == 1:
        description = " × ".join(map(str, shape)) + " numbers" if shape else "one number"
        hint = " The intercept has the first row, as the column of ones does in X." * (
            keyword.lower() in ("xtx", "xty", "inverse", "theta")
        )
        raise InvalidArgumentError(f"{keyword} must be {description}.{hint}")
    given = {}
    for index, entry in zip(indices, entries, strict=True):
        if entry is not None:
            number = parse_number(entry, keyword)
            unit, is_computed = Fraction(0), False
            if isinstance(number, Decimal):
                _, digits, exponent = number.as_tuple()
                unit = Fraction(10) ** int(exponent)
                is_computed = isinstance(entry, float) and len(digits) > numerals.MAX_EXACT_DIGITS
            given[index] = GivenNumber(Fraction(number), unit, str(entry).strip(), is_computed)
    return given


def format_expected(value: Fraction, given: GivenNumber) -> str:
    """Return `value` with at least as many digits as `given`, so that a difference is visible."""
    given_digits = len(str(int(abs(given.value) / given.unit))) if given.unit else 0
    digits = min(max(numerals.DIGITS, given_digits + 1), numerals.FLOAT_DIGITS)
    if not given.unit and numerals.has_short_fraction(value):
        return str(value)
    return convert_tex(numerals.format_table_number(value, digits))

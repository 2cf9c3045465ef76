"""Compare a learner's intermediate values with a derivation, and diagnose those that differ.

A value that differs gets the mildest explanation that fits: rounding or an earlier error, then a
slip in the last digit, then a known mistake, and last an arithmetic error.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, product, zip_longest
from typing import Any

from . import numerals
from .blocks import convert_tex
from .bounds import find_error_sources
from .decimals import iter_entries, map_entries, to_float
from .formulas import MAX_RESIDUAL_ROWS, FormulaSet
from .given import Given, GivenNumber, Index, parse_given, resolve_keywords
from .labels import get_shape
from .mistakes import list_mistakes
from .problem import ExactProblem
from .replay import TERM, Entries, History, Precision, Replay, iter_replays, rank_precisions
from .verdicts import CORRECT, FOLLOWS, ROUNDED, WRONG, CheckResult, Verdict, join_names

MAX_REPLAYS = 600  # for one value. More would explain real errors by chance
MAX_NEAR_REPLAYS = 40  # of which the three nearest are tried with error bounds
MAX_SHORT_REPLAYS = 10  # for each known mistake
# A value that is only a few last digits out would match a rare replay by chance.
MAX_COST, MAX_COST_PER_DIGIT = 4, 2.5
MAX_SLIP_UNITS = 1.5  # of the last digit, up to which no mistake is named
MIN_MISTAKE_UNITS = 10  # of the last digit, before a mistake in an omitted value is named
MAX_LISTED_NAMES = 4
CLOSE_TOLERANCE = 0.01
INTERCHANGEABLE_NAMES = ("rss", "ess")
UNORDERED_PAIRS = [INTERCHANGEABLE_NAMES, ("adjusted_r_squared", "mse")]  # judged as given


def check_values(
    problem: ExactProblem,
    build_formulas: Callable[[ExactProblem], FormulaSet],
    values: Mapping[str, Any],
) -> CheckResult:
    """Judge `values` in the order of the steps. None marks a value that is not given."""
    formula_set = build_formulas(problem)
    keywords = resolve_keywords(values, formula_set)
    names = [name for name in formula_set.formulas if name in keywords]
    for pair in UNORDERED_PAIRS:
        positions = [index for index, name in enumerate(names) if name in pair]
        for index, name in zip(positions, filter(pair.__contains__, keywords), strict=True):
            names[index] = name
    givens = {
        name: parse_given(values[keyword], keyword, get_shape(name, formula_set))
        for name, keyword in keywords.items()
    }
    checker = Checker(formula_set, build_formulas(convert_to_floats(problem)), givens)
    verdicts = {keywords[name]: checker.classify_value(name, keywords[name]) for name in names}
    pair_keywords = [keywords[name] for name in names if name in INTERCHANGEABLE_NAMES]
    advice = checker.describe_rounding()
    return CheckResult(verdicts, list(formula_set.formulas), advice, pair_keywords)


def convert_to_floats(problem: ExactProblem) -> ExactProblem:
    """Return `problem` for the replays, which would be slow in Fractions."""
    has_residuals = problem.X is not None and len(problem.X) <= MAX_RESIDUAL_ROWS
    names = ["XtX", "Xty", "yty", "new_row", *["X", "y"] * has_residuals]
    fields = {name: value for name in names if (value := getattr(problem, name)) is not None}
    return replace(problem, **{name: map_entries(to_float, x) for name, x in fields.items()})


class Checker:
    """Judges values one at a time, and keeps what the learner may have carried forward."""

    def __init__(
        self, exact: FormulaSet, approximate: FormulaSet, givens: dict[str, Given]
    ) -> None:
        self.expected, self.givens = exact.evaluate(), givens
        self.history = History(approximate, rank_precisions(givens.values()))
        self.sum_errors = exact.inputs["problem"].sum_errors
        self.rounded: dict[str, list[str]] = {}  # for each such value, the names rounded before it
        self.unused_evidence: list[str] = []  # correct values

    def classify_value(self, name: str, keyword: str) -> Verdict:
        given = self.givens[name]
        try:
            expected = dict(iter_entries(self.expected[name]))
        except ArithmeticError:  # such as t in a perfect fit; always a scalar
            return Verdict(WRONG, keyword, given[()].text, "undefined", "undefined", ((),))
        indices = [index for index, number in given.items() if not number.matches(expected[index])]
        status, code = CORRECT, None
        if indices:
            status, code, indices = self.diagnose_value(name, indices)
        else:
            self.unused_evidence.append(name)
        self.history.written[name] = given
        if all(number.value == expected[index] for index, number in given.items()):
            self.history.exact_names.add(name)
        if status in (WRONG, FOLLOWS):
            self.history.error_names.add(name)
        if not indices and () not in given:
            return Verdict(CORRECT, keyword, f"{len(given)} entries", "")
        index = next(iter(indices), ())
        axes = zip(["row", "column"], index, strict=False)
        label = keyword + "".join(f", {axis} {i + 1}" for axis, i in axes)
        expected_text = format_expected(expected[index], given[index])
        return Verdict(status, label, given[index].text, expected_text, code, tuple(indices))

    def diagnose_value(
        self, name: str, indices: list[Index]
    ) -> tuple[str, str | None, list[Index]]:
        """Return the status, the mistake and the entries concerned. `indices` are not exact."""
        given, history = self.givens[name], self.history
        while self.unused_evidence:
            self.refute_rounding(self.unused_evidence.pop())
        history.mistakes.pop(name, None)  # making a mistake again does not follow from it
        unit_count = count_units(given, Replay(history, None, {}).compute_entries(name))
        max_cost = MAX_COST + MAX_COST_PER_DIGIT * math.log10(max(unit_count, 1))
        candidates = []  # the results that the learner may have intended
        for replay, entries in iter_replays(history, name, MAX_REPLAYS, max_cost):
            if not (differing := replay.list_mismatches(given, entries)):
                return self.accept_value(name, replay, [*replay.rounded_names]), None, indices
            candidates.append((differing, replay, entries))
        nearest = sorted(candidates[:MAX_NEAR_REPLAYS], key=lambda c: count_units(given, c[2]))
        for _, replay, entries in nearest[:3]:
            if (
                entries
                and (sources := find_error_sources(replay, name, given, entries)) is not None
            ):
                return self.accept_value(name, replay, sources), None, indices

        differing = min((differing for differing, _, _ in candidates), key=len)
        index = next((i for i in differing if i in indices), indices[0])
        number, first = given[index], candidates[:MAX_SHORT_REPLAYS]
        intended = [entries[index] for _, _, entries in first if entries]
        code = self.find_mistake(name, unit_count)
        codes = (classify_arithmetic_error(number, value) for value in intended)
        code = code or next((code for code in codes if code != "unknown"), "unknown")
        return WRONG, code, [i for i in differing if i in indices] or indices

    def refute_rounding(self, name: str) -> None:
        """Record each rounding of an omitted value that would have changed the correct `name`."""
        history, given = self.history, self.givens[name]
        base = Replay(history, None, {"carry": 1})
        base.compute_entries(name)
        sources = (base.keys() & base.formulas.keys()) - self.givens.keys()
        precisions = [p for p in history.precisions if p and p.digits is None]
        for precision, source in set(product(precisions, sources)) - history.refuted:
            rounded = map_entries(partial(round, ndigits=precision.decimals), base[source])
            if rounded != base[source]:
                entries = base.replace_value(name, source, rounded)
                if count_units(given, entries) > MIN_MISTAKE_UNITS:
                    history.refuted.add((precision, source))

    def accept_value(self, name: str, replay: Replay, rounded_names: list[str]) -> str:
        self.history.precisions[replay.precision] = 0  # learners keep their habits
        if replay.has_error:
            return FOLLOWS
        self.rounded[name] = rounded_names
        return ROUNDED

    def find_mistake(self, name: str, unit_count: float) -> str | None:
        """Return the known mistake that gives `name`, which is `unit_count` last digits out."""
        given, history = self.givens[name], self.history
        if unit_count <= MAX_SLIP_UNITS and name != "df":
            return None
        dependencies = {name}
        if unit_count >= MIN_MISTAKE_UNITS:
            unrounded = replace(history, precisions={None: 0})
            for replay, _ in iter_replays(unrounded, name, MAX_SHORT_REPLAYS):
                dependencies.update(replay)
        mistakes = list_mistakes(history.formula_set)
        trials = [
            (mistake, replace(history, mistakes=history.mistakes | mistake.formulas))
            for mistake in mistakes
            if dependencies & mistake.formulas.keys()
        ]
        searches = [iter_replays(trial, name, MAX_SHORT_REPLAYS) for _, trial in trials]
        for results in zip_longest(*searches):  # each mistake's commonest replay first
            for (mistake, trial), result in zip(trials, results, strict=True):
                if result and not result[0].list_mismatches(given, result[1]):
                    self.history = trial
                    return mistake.code
        return None

    def describe_rounding(self) -> str:
        """Return the sentence on which digits to keep, or "" if no value differs by rounding."""
        if not self.rounded:
            return ""
        history = History(self.history.formula_set, {})

        def is_enough(digits: int, name: str) -> bool:
            replay = Replay(history, Precision(digits=digits), {})
            entries, unrounded = replay.compute_entries(name), Replay(history, None, {})
            return all(
                abs(entries.get(index, math.inf) - value) <= number.tolerance
                for index, value in unrounded.compute_entries(name).items()
                if (number := self.givens[name].get(index))
            )

        digit_counts = range(numerals.FLOAT_DIGITS - 2, 2, -1)
        failures = (d for d in digit_counts if not all(is_enough(d, n) for n in self.rounded))
        sources = dict.fromkeys(chain.from_iterable(self.rounded.values()))
        names = [name for name in sources if name != TERM and name not in self.history.exact_names]
        if any(name in self.sum_errors for name in names):
            return "The given sums are rounded, so the last digits are uncertain."
        where = join_names(names) if 0 < len(names) <= MAX_LISTED_NAMES else "the earlier steps"
        return (
            f"Keep {next(failures, 2) + 1} significant digits in {where}, and round only the "
            "final answer."
        )


def count_units(given: Given, entries: Entries) -> float:
    """Return the largest difference between `given` and `entries`, in units of the last digit."""
    differences = (
        abs(x.approximation - entries.get(i, math.inf)) / x.tolerance for i, x in given.items()
    )
    return max(differences, default=0) / 2


def classify_arithmetic_error(number: GivenNumber, intended: float) -> str:
    value, unit = number.approximation, to_float(number.unit)
    if number.is_near(-intended):
        return "sign"
    if value * intended > 0 and 0 < abs(intended) - abs(value) < unit:
        return "truncated"
    if abs(value - intended) <= max(abs(intended) * CLOSE_TOLERANCE, MAX_SLIP_UNITS * unit):
        return "close"
    shifted = (intended * 10.0**power for power in (-3, -2, -1, 1, 2, 3))
    has_digits = number.digit_count != 1  # one digit would match by chance
    return "decimal_point" if has_digits and any(map(number.is_near, shifted)) else "unknown"


def format_expected(value: Fraction, given: GivenNumber) -> str:
    """Return `value` with at least as many digits as `given`, so that a difference is visible."""
    digits = min(max(numerals.DIGITS, given.digit_count + 1), numerals.FLOAT_DIGITS)
    if not given.unit and numerals.has_short_fraction(value):
        return str(value)
    return convert_tex(numerals.format_table_number(value, digits))

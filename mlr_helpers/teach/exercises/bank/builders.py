"""Question formats that several lessons use."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from ..questions import Choice, Function, Numbers
from ..variants import Part
from .hints import ZERO_BASED


def build_find_error_question(line: int, correct: Any, printed: Any, decimals: int) -> Numbers:
    """Ask for the number (from 1) of the incorrect `line` of a calculation, and its value."""
    key = {"line": line, "right value": correct}
    copied_hint = "That is the value as printed. Work the line out afresh."
    mistakes = [(copied_hint, [line, printed]), (ZERO_BASED, [line - 1, correct])]
    return Numbers("slip", "Find the slip", 2, key, (0, decimals), mistakes)


def build_function_part(title: str, cases: Any, mistakes: Any, **options: Any) -> Part:
    """Return a lesson's programming question. `options` are `key` and `tolerance` of `Function`."""
    return Part([Function("function", title, marks=2, cases=cases, mistakes=mistakes, **options)])


def build_two_part_choice(
    name: str, title: str, template: str, *fields: tuple[Sequence[object], str], **options: Any
) -> Choice:
    """Fill the two fields of `template` in all four ways, so that no wording stands out.

    Each of `fields` is ([true value, false value], the hint for choosing the false value).
    `options` are passed to `Choice`.
    """
    (first_values, first_hint), (second_values, second_hint) = fields
    right, *wrong = (template.format(*pair) for pair in product(first_values, second_values))
    hints = [second_hint, first_hint, f"{first_hint} {second_hint}"]
    return Choice(name, title, 1, right, dict(zip(wrong, hints, strict=True)), **options)


def get_sign_labels(value: float) -> list[str]:
    """Return the label of the sign of `value`, then the label of the opposite sign."""
    return ["positive", "negative"] if value > 0 else ["negative", "positive"]

"""The arithmetic that each pencil working displays, evaluated from its TeX."""

import math
import re
from itertools import pairwise

import pytest

from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_lesson
from mlr_helpers.teach.exercises.cells import read_texts
from mlr_helpers.teach.exercises.execution import render_workings

TEX_TO_PYTHON = [
    (r"\\left|\\right|\\,|[.,]\s*$", ""),
    (r"\\times", "*"),
    (r"\^", "**"),
    (r"\\log_\{10\}", "log10"),
    (r"\\ln ([\d.]+)", r"log(\1)"),
    (r"\\ln", "log"),
    (r"\\(sqrt|exp)", r"\1"),
    (r"\}\s*\{", ")/("),
    (r"\\frac", ""),
    (r"\{", "("),
    (r"\}", ")"),
    (r"(?<=[\d)]) (?=[(a-z])", "*"),
]
FUNCTIONS = {name: getattr(math, name) for name in ("exp", "log", "log10", "sqrt")}


def evaluate_tex(tex):
    """Return the value of `tex`, or None if it has a symbol."""
    for pattern, replacement in TEX_TO_PYTHON:
        tex = re.sub(pattern, replacement, " ".join(tex.split()))
    is_numeric = re.fullmatch(r"([-+*/(). \d]|exp|log|sqrt)+", tex)
    return eval(tex, FUNCTIONS) if is_numeric else None


def list_equalities(markdown):
    """Return (TeX, whether it holds) for each pair of adjacent numeric sides."""
    results = []
    for formula in re.findall(r"\$+([^$]+)\$+", markdown):
        for left, right in pairwise(formula.split("=")):
            if None not in (values := [evaluate_tex(left), evaluate_tex(right)]):
                digits = re.fullmatch(r"\s*-?\d+\.(\d+)[.,]?\s*", right)
                tolerance = 0.5001 * 10 ** -len(digits[1]) if digits else 1e-9
                has_rounded_input = re.search(r"\.\d{3}", left)
                tolerance += 1e-3 * abs(values[1]) if has_rounded_input else 0
                results.append((f"{left}={right}", abs(values[0] - values[1]) <= tolerance))
    return results


def test_wrong_equality_is_detected():
    markdown = r"$s = \sqrt{9 + 16} = 5$ and $$\frac{1}{3} \times 2 = 0.66.$$"
    assert [is_true for _, is_true in list_equalities(markdown)] == [True, False]


@pytest.mark.parametrize("lesson", list_lesson_ids())
def test_every_numeric_equality_holds(lesson):
    assignment, results = load_lesson(lesson), []
    for section, text in zip(assignment.sections, read_texts(assignment), strict=True):
        for variant in map(str, range(20)):
            for working in render_workings(text, section.generate(variant)).values():
                results += list_equalities(working)
    assert results
    assert [tex for tex, is_true in results if not is_true] == []

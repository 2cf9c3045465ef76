"""The TeX of lesson 13's proof questions, evaluated on random non-square matrices."""

import re
from functools import cache
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy import stats

from mlr_helpers.teach.exercises.assignment import load_assignment

# np.matrix has the operators of the TeX: `*` is the matrix product and `**-1` the inverse.
pytestmark = pytest.mark.filterwarnings("ignore:the matrix subclass:PendingDeprecationWarning")

SHAPES = [(5, 2), (7, 3), (9, 5)]
SIGMA = 1.7
TEX_TO_PYTHON = [
    (r"\\,", " "),
    (r"E\(\\text\{RSS\}\)", " expected_rss "),
    (r"\\text\{(\w+)\}", r" \1"),
    (r"\\hat y", " fitted "),
    (r"\^\\top", ".T "),
    (r"\^\{-1\}", "**-1 "),
    (r"\\sigma\^2", " variance "),
    (r"\\(beta|varepsilon)", r" \1 "),
    (r"(?<=[A-Z])(?=[A-Z])", " "),
    (r"(?<=[\w)]) +(?=[\w(])", " * "),
]


@cache
def list_question_variants(name):
    assignment = load_assignment("13")
    variants = (assignment.generate_questions(str(index)) for index in range(40))
    return [question for questions in variants for question in questions if question.name == name]


def compute_covariance(first, second):
    return (first - first.mean(axis=1)) * (second - second.mean(axis=1)).T / first.shape[1]


def create_model(n, p, *, is_spherical=True, has_zero_mean=True):
    """Return the model's symbols. A random vector has one column for each of 2n outcomes.

    The outcomes are equally likely, so means over columns are exact expected values.
    """
    rng = np.random.default_rng([n, p])
    X = np.matrix(np.column_stack([np.ones(n), rng.normal(size=(n, p - 1))]))
    root = SIGMA * np.eye(n) if is_spherical else rng.normal(size=(n, n))
    errors = np.matrix(np.sqrt(n) * np.hstack([root, -root]))
    errors += 0 if has_zero_mean else rng.normal(size=(n, 1))
    beta = np.matrix(np.tile(rng.normal(size=(p, 1)), 2 * n))
    y = X * beta + errors
    b = np.linalg.lstsq(X, y)[0]
    C = (X.T * X) ** -1 * X.T
    e = y - X * b
    return {
        **{"n": n, "p": p, "X": X, "C": C, "H": X * C, "I": np.eye(n), "M": np.eye(n) - X * C},
        **{"beta": beta, "varepsilon": errors, "y": y, "b": b, "e": e, "fitted": X * b},
        "variance": SIGMA**2,
        "expected_rss": np.square(e).sum(axis=0).mean(),
        "var": lambda vector: compute_covariance(vector, vector),
        "cov": compute_covariance,
        "tr": np.trace,
    }


def evaluate_tex(tex, model):
    if tex.strip() == "I":  # alone, it is the right side of CX = I
        return np.eye(model["p"])
    for pattern, replacement in TEX_TO_PYTHON:
        tex = re.sub(pattern, replacement, tex)
    return eval(tex.strip(), dict(model))


def is_line_true(line, model):
    """Return whether every equation in the Markdown `line` holds in `model`."""
    if "is diagonal" in line:
        return np.allclose(np.triu(evaluate_tex(line.split("$")[1], model), k=1), 0)
    equations = [tex.split("=") for tex in line.split("$")[1::2] if "=" in tex]
    assert equations, line
    try:
        chains = [[evaluate_tex(side, model) for side in sides] for sides in equations]
    except np.linalg.LinAlgError:  # the inverse of a non-square matrix
        return False
    return all(np.allclose(left, right) for chain in chains for left, right in pairwise(chain))


@pytest.mark.parametrize("shape", SHAPES)
def test_order_steps_hold_and_false_lines_fail(shape):
    questions, model = list_question_variants("order"), create_model(*shape)
    false_lines = {line for question in questions for line in question.wrong}
    assert len(false_lines) == 5
    assert [line for line in questions[0].steps if not is_line_true(line, model)] == []
    assert [line for line in false_lines if is_line_true(line, model)] == []


def test_order_accepts_every_interleaving_of_the_two_branches():
    question = list_question_variants("order")[0]
    orders = map("".join, permutations(question.get_expected_answer()))
    # 2 orders of the first branch (4 lines), times C(6, 2) positions for the second (2 lines).
    assert sum(question.grade_answer(order).marks > 0 for order in orders) == 2 * 15


@pytest.mark.parametrize("shape", SHAPES)
def test_reason_rows_need_spherical_errors_only_from_the_row_that_cites_them(shape):
    rows = list_question_variants("reasons")[0].rows
    cited_index = list(rows.values()).index(["Equal variance and no correlation"])
    spherical = create_model(*shape, has_zero_mean=False)
    general = create_model(*shape, has_zero_mean=False, is_spherical=False)
    assert all(is_line_true(row, spherical) for row in rows)
    assert [is_line_true(row, general) for row in rows] == [i < cited_index for i in range(6)]


@pytest.mark.parametrize("shape", SHAPES)
def test_slip_line_is_marked_valid_exactly_if_it_holds(shape):
    questions = list_question_variants("slip")
    verdicts = {line: verdict for item in questions for line, [verdict] in item.rows.items()}
    assert len(verdicts) == 6 + 4
    for line, verdict in verdicts.items():
        model = create_model(*shape, is_spherical="variance rule alone" not in line)
        assert is_line_true(line, model) == (verdict == "The line follows."), line


def test_slip_variants_have_one_invalid_line_or_none():
    counts = {
        sum(verdicts != ["The line follows."] for verdicts in question.rows.values())
        for question in list_question_variants("slip")
    }
    assert counts == {0, 1}


def is_best_linear_unbiased(model):
    X, covariance = model["X"], model["var"](model["varepsilon"])
    gls_covariance = (X.T * covariance**-1 * X) ** -1
    is_unbiased = np.allclose((model["b"] - model["beta"]).mean(axis=1), 0)
    return is_unbiased and np.allclose(model["var"](model["b"]), gls_covariance)


def has_exact_coverage(model):
    df = model["n"] - model["p"]
    se = np.sqrt(np.square(model["e"]).sum(axis=0) / df * (model["C"] * model["C"].T)[1, 1])
    is_covered = abs(model["b"] - model["beta"])[1] <= stats.t.ppf(0.975, df) * se
    return np.isclose(is_covered.mean(), 0.95)


RESULT_CHECKS = {
    "residuals add up": lambda m: np.allclose(m["e"].sum(axis=0), 0),
    "leverages add up": lambda m: np.isclose(np.trace(m["H"]), m["p"]),
    "TSS": lambda m: np.allclose(m["y"].var(0), m["fitted"].var(0) + np.square(m["e"]).mean(0)),
    "coefficients are unbiased": lambda m: np.allclose((m["b"] - m["beta"]).mean(axis=1), 0),
    "Each residual": lambda m: np.allclose(m["e"].mean(axis=1), 0),
    "s² is unbiased": lambda m: np.isclose(m["expected_rss"] / (m["n"] - m["p"]), SIGMA**2),
    "best linear": is_best_linear_unbiased,
    "coverage": has_exact_coverage,
    # The variance of χ² is twice its df.
    "χ²": lambda m: np.isclose((np.square(m["e"]).sum(0) / SIGMA**2).var(), 2 * (m["n"] - m["p"])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_result_fails_under_every_weaker_assumption(shape):
    """The models satisfy the first three choices in turn. None has normal errors."""
    questions = list_question_variants("assumptions")
    models = [
        create_model(*shape, is_spherical=False, has_zero_mean=False),
        create_model(*shape, is_spherical=False),
        create_model(*shape),
    ]
    rows = {row: choice for question in questions for row, [choice] in question.rows.items()}
    assert len(rows) == len(RESULT_CHECKS)
    for row, choice in rows.items():
        [check_result] = [check for text, check in RESULT_CHECKS.items() if text in row]
        expected = [index >= questions[0].choices.index(choice) for index in range(3)]
        assert [bool(check_result(model)) for model in models] == expected, row

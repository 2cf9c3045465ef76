"""Follow-through marks. Each later answer is worked here, from the data and the wrong value."""

import json
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from mlr_helpers import teach
from mlr_helpers.teach.exercises import Choice, Numbers, Sheet
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment
from mlr_helpers.teach.exercises.follow_through import find_faulty_formula, list_formulas
from mlr_helpers.teach.exercises.scoring import grade_answers
from mlr_helpers.teach.writers.answer_keys import export_key

VARIANTS = ["practice", "a", "b"]
RUN_GRADING = """
const [script, cases] = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const gradeAnswers = new Function(`${script}; return gradeAnswers`)();
const results = cases.map(([keys, rows]) => rows.map((row) => gradeAnswers(keys, row)));
console.log(JSON.stringify(results));
"""


@cache
def generate_part(lesson, stem, variant="practice"):
    (section,) = (s for s in load_assignment(lesson).sections if s.file.path.stem == stem)
    return section.generate(variant)


@cache
def list_parts(lesson):
    return [section.generate("a") for section in load_assignment(lesson).sections]


def get_key(part, name):
    return next(q for q in part.questions if q.name == name).get_expected_answer()


def get_marks(part, answers, format=3):
    return [result.marks for result in grade_answers(part.questions, answers, format).values()]


def solve_kiosk(part, sums, slopes=None, decimals=12):
    s11, s22, s12, s1y, s2y = sums
    slopes = np.linalg.solve([[s11, s12], [s12, s22]], [s1y, s2y]) if slopes is None else slopes
    table, new_day = part.tables["kiosk"], part.givens["new_day"]
    carried = np.round(slopes, decimals)
    b0 = np.mean(table["y"]) - carried @ [np.mean(table["X1"]), np.mean(table["X2"])]
    intercept = [b0, b0 + carried @ [new_day["X1"], new_day["X2"]]]
    rounded = {"slopes": np.round(slopes, 3).tolist(), "intercept": np.round(intercept, 3).tolist()}
    return {"sums": list(map(float, sums))} | rounded


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("index", range(5))
@pytest.mark.parametrize("decimals", [3, 12])
def test_sum_that_is_off_by_one_costs_one_mark_in_format_3_only(variant, index, decimals):
    part = generate_part("01", "kiosk", variant)
    sums = get_key(part, "sums")
    sums[index] += np.sign(sums[index])
    answers = solve_kiosk(part, sums, decimals=decimals)
    results = grade_answers(part.questions, answers, 3)
    assert [result.marks for result in results.values()] == [1, 2, 2]
    assert [bool(result.hint) for result in results.values()] == [True, False, False]
    assert "from your earlier wrong answer" in results["slopes"].detail
    for format in (1, 2):
        expected = {q.name: q.grade_answer(answers[q.name]) for q in part.questions}
        assert grade_answers(part.questions, answers, format) == expected
        assert expected["slopes"].marks < 2


def test_second_error_and_early_rounding_earn_nothing():
    part = generate_part("01", "kiosk")
    sums = get_key(part, "sums")
    assert get_marks(part, solve_kiosk(part, sums, decimals=1)) == [2, 2, 0]
    sums[3] += 1
    answers = solve_kiosk(part, sums)
    answers["intercept"] = np.add(answers["intercept"], [0.1, 0.3]).tolist()
    assert get_marks(part, answers) == [1, 2, 0]


@pytest.mark.parametrize(
    "sums",
    [
        [1, 1, 0, 0, 0],
        [1, 1, 0, 2, 3],
        [9, 7, 0, 18, -14],
        [2, 1, 1, 1, 1],
        [1e9, 1e9, 2, 3e9, 4e9],
    ],
)
def test_degenerate_sums_earn_nothing_for_the_slopes(sums):
    part = generate_part("01", "kiosk")
    assert get_marks(part, solve_kiosk(part, sums))[1] == 0


@pytest.mark.parametrize("slopes", [[0, 0], [1, -1], [2, 2], [0.001, -0.002], [2, 0]])
def test_degenerate_slopes_earn_nothing_for_the_intercept(slopes):
    part = generate_part("01", "kiosk")
    assert get_marks(part, solve_kiosk(part, get_key(part, "sums"), slopes))[1:] == [0, 0]


def test_mistake_within_a_question_keeps_its_hint_and_costs_only_its_own_value():
    part = generate_part("06", "standard_error")
    given = part.givens["fit"]
    s = (given["RSS"] / given["n"]) ** 0.5
    answer = [given["n"], round(s, 3), round(s * given["diagonal"] ** 0.5, 3)]
    (result,) = grade_answers(part.questions, {"error": answer}, 3).values()
    assert (result.marks, result.followed) == (1, ("s", "standard error"))
    assert "You used n for the degrees of freedom" in result.hint


def test_theta_follows_from_a_wrong_matrix():
    part = generate_part("02", "taxi")
    X = sm.add_constant(np.column_stack([part.tables["taxi"]["X1"], part.tables["taxi"]["X2"]]))
    xtx = X.T @ X + np.diag([0, 1, 0])
    theta = np.linalg.solve(xtx, X.T @ part.tables["taxi"]["y"]).round(3)
    assert get_marks(part, {"products": xtx.ravel().tolist(), "theta": theta.tolist()}) == [1, 2]


def test_slope_change_follows_from_the_observation_that_was_chosen():
    part = generate_part("07", "three_odd_rows")
    table, (leverage, residual, _, _) = part.tables["batches"], get_key(part, "influence")
    X, y = sm.add_constant(np.column_stack([table["heat"], table["hours"]])), table["output"]
    kept = np.arange(1, len(y) + 1) != residual
    change = sm.OLS(y[kept], X[kept]).fit().params[1] - sm.OLS(y, X).fit().params[1]
    answers = {"influence": [leverage, residual, residual, float(change)]}
    assert grade_answers(part.questions, answers, 3)["influence"].followed == ("change",)


def test_conclusion_follows_from_a_wrong_f():
    part = generate_part("10", "partial_f")
    q, df, f = get_key(part, "partial")
    letter = next(k for k, text in part.questions[1].options.items() if "consistent with" in text)
    low_f = part.givens["test"]["critical_F"] - 0.5
    assert get_marks(part, {"partial": [q, df, low_f], "conclusion": letter}) == [1, 1]
    assert get_marks(part, {"partial": [q, df, f + 1], "conclusion": letter}) == [1, 0]
    assert get_marks(part, {"partial": [q, df, 0], "conclusion": letter}) == [1, 0]


def test_practice_sheet_says_so(capsys):
    part, sheet = generate_part("01", "kiosk"), Sheet("01")
    sums = get_key(part, "sums")
    sums[0] += 1
    for name, answer in solve_kiosk(part, sums).items():
        sheet.check(name, answer)
    assert "✓ Follows. Worked correctly from your earlier" in capsys.readouterr().out


@pytest.mark.parametrize("lesson", list_lesson_ids())
def test_every_formula_gives_the_key_from_the_earlier_keys(lesson):
    assert [find_faulty_formula(part.questions) for part in list_parts(lesson)] == [None] * len(
        list_parts(lesson)
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [(lambda v: v["a"] * 3, "gives 6.0, not 4.0"), (lambda v: v["b"], "no earlier label")],
)
def test_faulty_formula_is_reported(formula, message):
    question = Numbers("q", "Q", marks=2, key={"a": 2, "b": 4}, decimals=0, follows={"b": formula})
    assert message in find_faulty_formula([question])


@np.errstate(all="raise")
def sample_answers(questions, generator):
    """Return answers with random errors, from which most later values are worked."""
    answers, values = {}, {}
    for question in questions:
        if isinstance(question, Choice):
            answers[question.name] = generator.choice(list(question.options))
            continue
        decimal_counts = question.get_decimal_counts(len(question.key))
        for (label, key), decimals in zip(question.key.items(), decimal_counts, strict=True):
            value = float(key)
            if formulas := list_formulas(question, label):
                try:
                    value = float(generator.choice(formulas)(values))
                except ArithmeticError, TypeError:
                    value = 1.0
            if generator.random() < 0.25:
                value = generator.choice([value + 1, value * 1.3, -value, 0, 1, value * 100])
            values[label] = round(value, decimals)
        if generator.random() < 0.9:
            answers[question.name] = [values[label] for label in question.key]
    return answers


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed.")
def test_page_and_python_give_the_same_follow_through():
    generator, cases, expected = random.Random(0), [], []
    for part in (part for lesson in list_lesson_ids() for part in list_parts(lesson)):
        questions = [q for q in part.questions if isinstance(q, Numbers | Choice)]
        if any(question.follows for question in questions):
            rows = [sample_answers(questions, generator) for _ in range(40)]
            texts = [{name: list(map(str, value)) for name, value in row.items()} for row in rows]
            cases.append([{q.name: export_key(q) for q in questions}, texts])
            expected += [
                result for row in rows for result in grade_answers(questions, row, 3).values()
            ]
    script = (Path(teach.__file__).parent / "site/static/grading.js").read_text(encoding="utf-8")
    output = subprocess.check_output(
        ["node", "-e", RUN_GRADING], input=json.dumps([script, cases]).encode()
    )
    actual = [result for rows in json.loads(output) for row in rows for result in row.values()]
    assert [(r["marks"], r["hint"], r["detail"]) for r in actual] == [
        (r.marks, r.hint, r.detail) for r in expected
    ]
    assert sum(bool(result.followed) for result in expected) > 100

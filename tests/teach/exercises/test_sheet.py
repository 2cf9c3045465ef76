"""`Sheet` and the question types."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from mlr_helpers.errors import FileFormatError, LimitError, UnknownNameError
from mlr_helpers.teach.exercises import Sheet, questions
from mlr_helpers.teach.exercises.assignment import load_lesson
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.questions import Function, Numbers
from mlr_helpers.teach.exercises.variants import Draw, Part, generate_part


@pytest.fixture
def displays(monkeypatch):
    """The (plain text, metadata, Markdown) of every call to `display`."""
    calls = []

    def record_call(bundle, raw, metadata):
        calls.append((bundle["text/plain"], metadata, bundle["text/markdown"]))

    monkeypatch.setattr("IPython.display.display", record_call)
    return calls


@pytest.fixture
def sheet(displays):
    return Sheet("01")


@pytest.fixture
def check(sheet, displays):
    def check_answer(name, answer):
        sheet.check(name, answer)
        return displays[-1][0]

    return check_answer


def fit_ols(table, *predictors):
    return sm.OLS(table["y"], sm.add_constant(table[list(predictors)])).fit()


CONVERTERS = {
    "list": list,
    "tuple": tuple,
    "array": np.array,
    "column": lambda b: np.array(b)[:, None],
    "float32": lambda b: [np.float32(value) for value in b],
    "0-d arrays": lambda b: [np.array(value) for value in b],
    "Fractions": lambda b: [Fraction(value).limit_denominator(9999) for value in b],
    "fractions as text": lambda b: [str(Fraction(value).limit_denominator(9999)) for value in b],
    "Decimals": lambda b: [Decimal(value) for value in b],
    "stated rounding": lambda b: [round(value, 3) for value in b],
    "more digits": lambda b: [round(value, 4) for value in b],
    "Unicode minus": lambda b: [f"{value:.3f}".replace("-", "−") for value in b],
    "Series": pd.Series,
    "Series by term": lambda b: pd.Series({"Intercept": 1, "X2": b[1], "X1": b[0]}),
    "dict by name": lambda b: {"b2": b[1], "b1": b[0]},
    "DataFrame": lambda b: pd.DataFrame({"slope": b}),
    "DataFrame row by name": lambda b: pd.DataFrame([{"b2": b[1], "b1": b[0]}]),
    "DataFrame row by term": lambda b: pd.DataFrame([{"X2": b[1], "Intercept": 1, "X1": b[0]}]),
    "DataFrame column by term": lambda b: pd.Series({"X2": b[1], "X1": b[0]}).to_frame(),
    "iterator": iter,
}


@pytest.mark.parametrize("form", CONVERTERS)
def test_check_accepts_correct_answer_in_any_container(form, sheet, check):
    slopes = fit_ols(sheet.table("kiosk"), "X1", "X2").params.tolist()[1:]
    assert check("slopes", CONVERTERS[form](slopes)) == "✓ Right. Marks: 2 of 2."


@pytest.mark.parametrize("answer", [2.5, np.float64(2.5), Fraction(5, 2), [2.5], pd.Series([2.5])])
def test_single_number_is_accepted_as_scalar_or_sequence(answer):
    question = Numbers("q", "Q", 1, key={"b": 2.5}, decimals=2)
    assert question.grade_answer(question.parse_answer(answer).value).marks == 1


@pytest.mark.parametrize(
    ("value", "marks"), [(0.12, 1), (0.13, 1), (0.125, 1), (0.11, 0), (0.14, 0), (0.1, 0)]
)
def test_tie_may_round_either_way(value, marks):
    assert Numbers("q", "Q", 1, key={"b": 0.125}, decimals=2).grade_answer([value]).marks == marks


@pytest.mark.parametrize("answer", [..., None, "", [..., ...], []])
@pytest.mark.parametrize("name", ["slopes", "meaning"])
def test_blank_answer_is_reported_as_unanswered(name, answer, check):
    assert check(name, answer).startswith("Not answered yet.")


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("slopes", ["about two", 1], "expected a number"),
        ("slopes", {1.5, 2.5}, "has no order"),
        ("slopes", [np.nan, 1], "division by zero"),
        ("slopes", [1j, 1], "expected a number"),
        ("slopes", range(10**12), "far more"),
        ("slopes", [1, 2, 3], "asks for 2, and you gave 3"),
        ("slopes", [1, ...], "asks for 2, and you gave 1"),
        ("meaning", 2, "in quotes"),
        ("meaning", ["A", "B"], "one of the letters"),
        ("function", 3.5, "the function itself"),
        ("function", lambda a: a, "stopped on two ordinary columns, with TypeError"),
        ("function", lambda a, b: print(end=""), "does not return anything"),
        ("function", lambda a, b: "a lot", "result for two ordinary columns is invalid"),
    ],
)
def test_invalid_answer_format_is_explained(name, answer, expected, check):
    assert expected in check(name, answer)


def test_choice_ignores_case_and_punctuation(sheet, check):
    letter = sheet.letter("meaning", "same temperature")
    for answer in (letter, letter.lower(), f" ({letter}) ", f"{letter}.", [letter]):
        assert check("meaning", answer).startswith("✓")


def test_lesson_1_hints_match_independently_computed_mistakes(sheet, check):
    table, day = sheet.table("kiosk"), sheet.given("new_day")
    raw, S = table.T @ table, table.cov() * 4
    pairs = [("X1", "X1"), ("X2", "X2"), ("X1", "X2"), ("X1", "y"), ("X2", "y")]
    predictors = ["X1", "X2"]
    assert hints.RAW_SUMS in check("sums", [raw.loc[pair] for pair in pairs])
    check("sums", ...)  # otherwise the slopes below would follow from those sums
    through_origin = sm.OLS(table["y"], table[predictors]).fit().params
    assert hints.RAW_SUMS in check("slopes", through_origin)
    flipped = S.loc[predictors, predictors] * np.array([[1, -1], [-1, 1]])
    assert hints.HINTS["cross_sign"] in check(
        "slopes", np.linalg.solve(flipped, S.loc[predictors, "y"])
    )
    _, b1, b2 = fit_ols(table, *predictors).params
    assert hints.SLOPES_SWAPPED in check("slopes", [b2, b1])
    assert "two simple regressions" in check(
        "slopes", [fit_ols(table, x).params[x] for x in predictors]
    )
    assert questions.SIGN_HINT in check("slopes", [b1, -b2])
    assert questions.DIGITS_HINT in check("slopes", [round(b1, 2), round(b2, 2)])
    assert "Right so far: b1. Marks: 1 of 2." in check("slopes", [b1, 99])
    b1, b2 = round(b1, 3), round(b2, 3)
    b0 = table["y"].mean() - b1 * table["X1"].mean() - b2 * table["X2"].mean()
    assert hints.HINTS["rounded_early"] in check("intercept", [b0, b0 + b1 * day.X1 + b2 * day.X2])


def test_lesson_1_has_small_integers_and_matches_statsmodels():
    for variant in map(str, range(200)):
        part = load_lesson("01").generate_variant(variant)
        key = {question.name: question.get_expected_answer() for question in part.questions}
        kiosk, season = pd.DataFrame(part.tables["kiosk"]), pd.DataFrame(part.tables["season"])
        assert kiosk.isin(range(70)).all(axis=None)
        assert (kiosk.mean() % 1 == 0).all()
        assert (season >= 0).all(axis=None)
        assert all(value.is_integer() and abs(value) < 250 for value in key["sums"])
        b0, b1, b2 = sm.OLS(kiosk["y"], np.c_[np.ones(5), kiosk[["X1", "X2"]]]).fit().params
        day = part.givens["new_day"]
        expected = [b1, b2, b0, b0 + b1 * day["X1"] + b2 * day["X2"]]
        assert key["slopes"] + key["intercept"] == pytest.approx(expected, abs=1e-8)
        products = pd.DataFrame(part.tables["working"])
        errors = (products["first"] * products["second"] - products["product"]).abs()
        assert list(np.flatnonzero(errors > 0.00006) + 1) == key["slip"][:1]


def test_practice_variant_has_its_fixed_arithmetic_error(sheet, check):
    assert sheet.table("working").loc[1, "product"] == 226545.9375
    assert check("slip", [1, 226542.1875]).startswith("✓")


def test_function_must_pass_edge_cases(check):
    def compute_from_correlation(a, b):
        with np.errstate(all="ignore"):
            return np.corrcoef(a, b)[0, 1] * a.std() * b.std() * len(a)

    with pytest.warns(RuntimeWarning):
        assert "a column that never changes" in check("function", compute_from_correlation)
    assert check("function", lambda a, b: sum((a - a.mean()) * b)).startswith("✓")


def test_function_cannot_mutate_test_cases(check):
    def center_in_place(a, b):
        a -= a.mean()
        return a @ b

    assert "changes its input" in check("function", center_in_place)
    assert hints.RAW_SUMS in check("function", lambda a, b: a @ b)


def test_function_tolerates_missing_values_and_raising_mistakes():
    table = pd.DataFrame({"x": [1, np.nan], "name": ["a", None]})
    question = Function("q", "Q", 1, {"missing values": (table,)}, len, [("hint", lambda t: 1 / 0)])
    assert question.parse_answer(len) == questions.ParsedAnswer([[2.0]])
    assert "right result for missing values" in question.grade_answer([[5.0]]).hint


def test_progress_lists_unanswered_questions(sheet, displays):
    sheet.check("slip", [1, 226542.1875])
    sheet.check("sums", [1, 2, 3, 4, 5])
    sheet.progress()
    assert displays[-1][0].startswith("No answer checked in this session: 2 (")
    assert "slip" not in displays[-1][0]
    assert displays[-1][0].endswith("Marks in this session: 2 of 15.")
    assert "Earlier answers stay" in displays[-1][0]


def test_disabled_feedback_hides_correctness(displays):
    sheet = Sheet("01", student_id="007", feedback=False)
    for value in (226542.1875, 226545.9375):
        sheet.check("slip", [1, value])
        assert displays[-1][0] == f"Recorded: line = 1, right value = {value}."
    sheet.progress()
    assert "Marks" not in displays[-1][0]


def test_record_contains_answer_but_no_marks(displays):
    Sheet("01", "v", student_id="*007*").check("slopes", [Fraction(1, 2), np.int64(3)])
    record = displays[-1][1]["mlr"]
    assert record.pop("time") > 0
    id_fields = {"format": 3, "lesson": "01", "student_id": "*007*", "variant": "v"}
    assert record == id_fields | {"question": "slopes", "answer": [0.5, 3.0]}
    assert "*007*" not in displays[0][2]


def test_table_returns_independent_copy(sheet):
    table = sheet.table("kiosk")
    before = table.copy()
    table.iloc[:, :] = 0
    assert sheet.table("kiosk").equals(before)


def test_invalid_sheet_arguments_raise_typed_errors(sheet):
    with pytest.raises(UnknownNameError, match="Did you mean 'slopes'"):
        sheet.check("slope", 1)
    with pytest.raises(UnknownNameError, match="no lesson '77'"):
        Sheet("77")
    with pytest.raises(FileFormatError, match="newer mlr-helpers"):
        Sheet("01", format=99)


def test_mistake_equal_to_key_exhausts_sampling():
    def build_ill_posed_part(draw):
        return Part([Numbers("q", "Q", 1, {"b": 2}, 1, [("Added, not multiplied.", [1 + 1])])])

    with pytest.raises(LimitError, match="'build_ill_posed_part'"):
        generate_part(build_ill_posed_part, "any", "build_ill_posed_part")


def test_reference_fit_matches_statsmodels():
    draw = Draw("fit")
    y, a, b = draw.normal(15), draw.normal(15), draw.normal(15)
    actual, expected = ReferenceFit(y, a, b), sm.OLS(y, sm.add_constant(np.c_[a, b])).fit()
    assert actual.theta == pytest.approx(expected.params)
    assert actual.standard_errors == pytest.approx(expected.bse)
    assert actual.leverage == pytest.approx(expected.get_influence().hat_matrix_diag)
    assert actual.theta[1] + actual.compute_margin_of_error(1) == pytest.approx(
        expected.conf_int()[1, 1]
    )


def test_wrong_function_shows_its_input_and_its_result_or_exception(check):
    assert re.search(
        r"Given \[[\d., ]+\] and \[[\d., ]+\], it returned 7\.", check("function", lambda a, b: 7)
    )
    message = check("function", lambda a, b: 1 / 0)
    assert "ZeroDivisionError" in message
    assert "Given [" in message


@pytest.mark.parametrize(("format", "expected"), [(2, None), (3, ["format_error"])])
def test_invalid_format_is_recorded_from_format_3(format, expected, displays):
    Sheet("01", student_id="007", format=format).check("slopes", ["about two", 1])
    record = displays[-1][1]
    assert (record and list(record["mlr"]["answer"])) == expected


def test_progress_distinguishes_invalid_format_from_no_answer(sheet, displays):
    sheet.check("slopes", ["about two", 1])
    sheet.progress()
    assert displays[-1][0].count("The two slopes") == 1
    assert "Invalid answer format: 2 (The two slopes)." in displays[-1][0]


def test_working_has_the_sheets_own_numbers_and_is_not_for_handouts(displays):
    sheet = Sheet("01", "again")
    sheet.show_working("slopes")
    assert f"= {fit_ols(sheet.table('kiosk'), 'X1', 'X2').params['X1']:.3f}$$" in displays[-1][2]
    with pytest.raises(ValueError, match="shows no working"):
        Sheet("01", "again", student_id="007").show_working("slopes")


@pytest.mark.parametrize("name", ["residual", "01/residual", "77/sums"])
def test_sheet_names_the_install_that_lacks_a_question(name):
    with pytest.raises(FileFormatError, match="Install your instructor's version"):
        Sheet("01", questions=[name])

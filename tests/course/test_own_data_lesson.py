"""Lesson 9 runs on other people's files when only its first cell is changed."""

import ast
import html
import re
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from IPython.display import Markdown

import mlr_helpers as mlr
from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY

STACKLOSS = mlr.load("stackloss")
DATA = STACKLOSS.assign(
    shift=["day", "night"] * 10 + ["only once"], busy=STACKLOSS["air_flow"] > 60
)
MARKUP_NAMES = {"stack_loss": "<b>$ lost $", "air_flow": r"air_% | \flow"}
NUMBER = r"-?\d[\d,]*(?:\.\d+)?"


def execute_cell(source, namespace):
    """Execute `source`, and return the text that Jupyter would print and display."""
    outputs = []

    def record_output(*values):
        for value in values:
            if isinstance(value, Markdown):
                outputs.append(html.unescape(value.data))
            elif value is not None:
                outputs.append(value.to_string() if isinstance(value, pd.DataFrame) else str(value))

    namespace.update(print=record_output, display=record_output)
    module = ast.parse(source)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), namespace)
    if last:
        record_output(eval(ast.unparse(last), namespace))
    return "\n".join(outputs)


@pytest.fixture
def run_lesson(tmp_path, monkeypatch):
    """Return a function that saves a table and runs the lesson on it, with column 0 as response."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    plt.switch_backend("agg")
    cells = nbformat.read(NOTEBOOK_DIRECTORY / "09_your_own_data.ipynb", as_version=4).cells

    def run_on_table(table, predictors, file_name="table.csv"):
        (table.to_excel if file_name.endswith("xlsx") else table.to_csv)(file_name, index=False)
        settings = {"path": file_name, "target": table.columns[0], "predictors": predictors}
        namespace, sections, heading = {}, {}, ""
        exec(cells[1].source, namespace)
        assert set(namespace) - {"__builtins__"} == set(settings)
        namespace.update(settings)
        with plt.rc_context(), pd.option_context("display.html.use_mathjax", True):
            for cell in cells[2:]:
                if cell.cell_type == "code":
                    output = execute_cell(cell.source, namespace)
                    sections[heading] = f"{sections.get(heading, '')}{output}\n"
                elif cell.source.startswith("## "):
                    heading = cell.source.splitlines()[0].removeprefix("## ")
        report = Path(namespace["report_path"]).read_text(encoding="utf-8")
        assert len(report) > 10_000
        assert not re.search(r"\b(nan|inf|n/a)\b|∞", " ".join(namespace["draft"]), re.IGNORECASE)
        return SimpleNamespace(model=namespace["model"], sections=sections, report=report)

    return run_on_table


def parse_sentence(sentence):
    """Return the estimate and the two ends of the interval, as written in `sentence`."""
    statement, interval = sentence.split("(95% confidence interval:")
    numbers = [re.findall(NUMBER, statement)[-1], *re.findall(NUMBER, interval)]
    return [float(number.replace(",", "")) for number in numbers]


def get_sentences(lesson):
    return lesson.sections["Say it in words"].strip().splitlines()


@pytest.mark.parametrize(
    ("file_name", "column_names", "predictors", "formula"),
    [
        ("one.csv", {}, ["air_flow"], "air_flow"),
        ("my book.xlsx", {}, ["shift", "busy", "water_temp"], "shift + busy + water_temp"),
        ("labels.csv", {}, ["shift"], "shift"),
        ("curve.csv", {}, ["air_flow", ("air_flow", "air_flow")], "air_flow + I(air_flow**2)"),
        (
            "names.csv",
            MARKUP_NAMES,
            [MARKUP_NAMES["air_flow"], "water_temp"],
            "air_flow + water_temp",
        ),
    ],
)
def test_lesson_runs_with_only_first_cell_changed(
    file_name, column_names, predictors, formula, run_lesson
):
    lesson = run_lesson(DATA.rename(columns=column_names), predictors, file_name)

    expected = smf.ols(f"stack_loss ~ {formula}", DATA).fit()
    assert lesson.model.fitted.tolist() == pytest.approx(expected.fittedvalues.tolist())
    assert len(get_sentences(lesson)) == len(expected.params) - 1


@pytest.fixture
def houses():
    rng = np.random.default_rng(0)
    area, age, distance = rng.uniform([40, 0, 1], [200, 80, 30], (60, 3)).round(1).T
    price = 1_200_000 + 2050 * area - 40 * age**2 - 7600 * distance + rng.normal(0, 20_000, 60)
    return pd.DataFrame({"price": price.round(), "area": area, "age": age, "distance": distance})


def test_square_and_negative_slope_have_intervals_on_the_scale_of_their_sentences(
    houses, run_lesson
):
    lesson = run_lesson(houses, ["distance", "age", ("age", "age"), "area"])

    expected = smf.ols("price ~ distance + age + I(age**2) + area", houses).fit()
    intervals = expected.conf_int()
    distance, _, square, _ = sentences = get_sentences(lesson)
    assert "lower for each extra unit of distance" in distance
    assert parse_sentence(distance) == pytest.approx(
        [-expected.params["distance"], *-intervals.loc["distance"][::-1]], rel=0.005
    )
    assert parse_sentence(square) == pytest.approx(
        [2 * expected.params["I(age ** 2)"], *2 * intervals.loc["I(age ** 2)"]], rel=0.005
    )
    for sentence in sentences:
        estimate, lower, upper = parse_sentence(sentence)
        assert lower < estimate < upper
        assert sentence.removeprefix("- ") in html.unescape(lesson.report)


def test_prices_have_separators_and_no_exponent(houses, run_lesson):
    lesson = run_lesson(houses, ["area", "distance"])

    assert not re.search(r"\de[+-]\d", "".join(lesson.sections.values()))
    expected = smf.ols("price ~ area + distance", houses).fit()
    lower, upper = expected.conf_int().loc["area"]
    assert f"{lower:,.0f} to {upper:,.0f} higher" in get_sentences(lesson)[0]
    loo_rmse = np.sqrt(np.mean(expected.get_influence().resid_press ** 2))
    assert f"about {loo_rmse:,.0f}," in lesson.sections["A conclusion has five parts"]
    lower, upper = expected.get_robustcov_results("HC3").conf_int()[1]
    assert f"{lower:,.0f} to {upper:,.0f}" in lesson.sections["How steady are the slopes?"]


def test_narrow_intervals_have_distinct_ends(houses, run_lesson):
    price = 2050 * houses["area"] + np.resize([0.25, -0.25], len(houses))
    lesson = run_lesson(houses.assign(price=price), ["area"])

    estimate, lower, upper = parse_sentence(get_sentences(lesson)[0])
    assert lower < estimate < upper
    table = lesson.sections["How steady are the slopes?"]
    start, end = re.search(f"({NUMBER}) to ({NUMBER})", table).groups()
    assert start != end


@pytest.mark.parametrize(("row_count", "intercept"), [(60, 0), (60, 1_500_000), (3, 7)])
def test_exact_fit_runs_to_the_report(row_count, intercept, houses, run_lesson):
    price = intercept + 2000 * houses["area"] - 300 * houses["age"]
    lesson = run_lesson(houses.assign(price=price.round()).head(row_count), ["area", "age"])

    area, age = get_sentences(lesson)
    assert area.endswith("2,000 higher for each extra unit of area.")
    assert age.endswith("300 lower for each extra unit of age.")
    for heading in [
        "Fit, and count the observations",
        "Does one observation decide it?",
        "How steady are the slopes?",
        "A conclusion has five parts",
    ]:
        assert "The fit is exact" in lesson.sections[heading]
    assert "False" not in lesson.sections["Now read the table"]
    assert re.search(r"training +0\n", lesson.sections["How well would it predict?"])


def test_only_observation_of_a_level_is_listed_and_explained(run_lesson):
    lesson = run_lesson(DATA, ["air_flow", "shift"])

    influence = lesson.sections["Does one observation decide it?"]
    # The last of 21 observations is on line 22 of the file, after the header.
    assert re.match(r"22 .* only once .* 1 +NaN$", influence.splitlines()[2])
    assert "shift[only once]" in influence  # the refit keeps the level
    precision = lesson.sections["How steady are the slopes?"]
    assert re.search(r"air_flow +[\d.]+ +NaN +NaN", precision)
    for text in (precision, lesson.report):
        assert "line 22 (the only observation where shift is only once)" in text
        assert not re.search(r"\brow \d", text)
    assert "robust (HC3) standard errors" in precision
    assert "leverage 1" in lesson.sections["A conclusion has five parts"]


def test_r_squared_and_f_are_shown_with_and_without_an_intercept(run_lesson):
    lesson = run_lesson(STACKLOSS, ["air_flow"])

    centered = smf.ols("bill_length_mm ~ 0 + species", mlr.load("penguins")).fit()
    uncentered_ess = centered.uncentered_tss - centered.ssr
    expected = {
        "R²": [centered.rsquared, uncentered_ess / centered.uncentered_tss],
        "F": [centered.fvalue, uncentered_ess / 3 / centered.mse_resid],
    }
    for line in lesson.sections["Too good to be true (optional)"].splitlines()[2:4]:
        name, *values = line.replace(",", "").split()
        assert [*map(float, values)] == pytest.approx(expected.pop(name), rel=5e-4)
    assert not expected

"""The neighbours of each known misreading, as text and as workbooks, against statsmodels."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import mlr_helpers as mlr
from mlr_helpers.io import body

from .interfaces import RefusalError, extract_advice, fit_with_command
from .test_policy import HEADER, MEAN, ROWS, SUM, assert_fits_rows, make_row, replace_cells
from .test_policy import save_rows as save_rows

CASE_DIRECTORY = Path(__file__).parent / "cases"


def relabel(labels):
    return replace_cells("site", dict(enumerate(labels)))


MONTHS = relabel(["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep"])
YEARS, IDS = relabel(range(2011, 2020)), relabel(f"P{i}" for i in range(9))
LEVELS = relabel(["dry", "wet", "damp"] * 3)
NOT_DATA = {  # the rows above, the observations, and the rows below
    "years": ([["", 2021, 2021, 2021]], ROWS, []),
    "different years": ([["Year", 2019, 2020, 2018]], ROWS, []),
    "years and a unit": ([["", "%", 2020, 2020]], LEVELS, []),
    "years at the end": ([], ROWS, [["as of", 2022, 2022, 2023]]),
    "years above numbers": ([["", 2021, 2021, 2021]], YEARS, []),
    "unlabeled row": ([], ROWS, [["", 15, 40, 170]]),
    "unlabeled row below levels": ([], LEVELS, [["", 15, 40, 170]]),
    "unlabeled row below years": ([], YEARS, [["", 15, 40, 170]]),
    "chart block": ([], ROWS, [[], ["", 1, 2, 3], ["chart", 14.2, 36, 166.7]]),
    "two blocks": ([], ROWS, [[], ["k", 0.1, 0.2, 0.3], [], ["j", 900, 800, 700]]),
    "long block": ([], ROWS, [[], *(["k", i / 7, 0.2, i] for i in range(6))]),
    "sum with two slips": ([], ROWS, [make_row("", SUM + np.array([1, 0, 10]))]),
    "stale total and budget": ([], ROWS, [make_row("Total", SUM + 9), ["Allowed", 150, 360, 1600]]),
    "stale qualified total": ([], ROWS, [make_row("Scotland total", SUM + 9)]),
    "total, then extremes": ([], LEVELS, [make_row("Total", SUM), ["Min", 8.7, 27, 109.8]]),
    "total of a group of one": (
        [],
        [*ROWS[:4], ["East", *ROWS[4][1:]]],
        [["Total East", *ROWS[4][1:]]],
    ),
    "maximum score": ([["Out of", 25, 60, 250]], ROWS, []),
    "full marks": ([["Full marks", 25, 60, 250]], ROWS, []),
    "target": ([], ROWS, [["Target", 15, 40, 200]]),
    "forecast": ([], YEARS, [["Forecast", 15, 40, 200]]),
    "budget on top": ([["Budget 2024", 15, 40, 200]], ROWS, []),
    "unknown word below months": ([], MONTHS, [["Doel", 15, 40, 200]]),
    "unknown word below IDs": ([], IDS, [["Reference", 15, 40, 200]]),
    "unknown word below years": ([], YEARS, [["Next", 15, 40, 200]]),
    "stale national average": ([], ROWS, [make_row("National average", MEAN + 2)]),
    "stale maximum": ([], ROWS, [["Maximum", 22.9, 50, 230.5]]),
    "Max and Mean": ([], ROWS, [["Max", 22.9, 52, 230.5], make_row("Mean", MEAN)]),
}


@pytest.mark.parametrize("case", NOT_DATA)
def test_row_that_is_not_data_is_omitted_or_refused_with_working_advice(case, save_rows):
    above, observations, below = NOT_DATA[case]
    arguments = save_rows(above + observations + below), "y", ["b"]
    try:
        result = fit_with_command(*arguments)
    except RefusalError as refusal:
        results = {
            text.split()[0]: fit_with_command(*arguments, advice=[text])
            for text in extract_advice(refusal)
        }
        result = results["--skip-rows"]
        assert results["--keep-rows"]["n_used"] > len(observations)
    assert_fits_rows(result, observations, "y ~ b")


NAMES = [
    "All-Bran",
    "Total Raisin Bran",
    "Colgate Total",
    "Sum 41 Live",
    "Mean Girls",
    "Range Rover",
]
NAMES += [
    "Count Chocula",
    "Ways and Means",
    "Max Mustermann",
    "All Saints",
    "Average White Band",
    "Target Field",
]


@pytest.mark.parametrize("name", NAMES)
def test_word_inside_a_name_is_no_statistic(name, save_rows):
    for index in (0, 4, 8):
        rows = replace_cells("site", {index: name})
        assert len(mlr.read_table(save_rows(rows))) == len(rows)
    assert len(mlr.read_table(save_rows([*rows, make_row("Total", SUM)]))) == len(rows)


@pytest.mark.parametrize(
    "levels",
    [
        ["Total agreement", "Some agreement", "Disagreement"],
        ["Acuerdo total", "Neutral", "Desacuerdo total"],
        ["Total", "Partial", "None"],
        ["Plain", "Average", "Beautiful"],
        ["Below average", "Average", "Above average"],
        ["Minimum", "Medium", "Maximum"],
        ["Not at all", "A little", "All the time"],
    ],
)
def test_answers_that_hold_a_statistics_name_are_levels(levels, save_rows):
    for labels in (levels * 3, sorted(levels * 3)):
        assert mlr.read_table(save_rows(relabel(labels)))["site"].tolist() == labels


@pytest.mark.parametrize(
    "levels", [["AABB", "AaBb", "aabb"], ["RrYy", "rryy", "RRYY"], ["A/a", "a/a", "A/A"]]
)
def test_genotypes_are_distinct_levels(levels, save_rows):
    rows = relabel(levels * 3)
    assert_fits_rows(fit_with_command(save_rows(rows), "y", ["site"]), rows, "y ~ site")


@pytest.mark.parametrize("levels", [["Mg", "mg", "kg"], ["CO", "Co", "Ni"], ["AbC", "abc", "x"]])
def test_symbols_that_differ_by_case_are_refused(levels, save_rows):
    arguments = save_rows(rows := relabel(levels * 3)), "y", ["site"]
    with pytest.raises(RefusalError, match="differ only by case") as refusal:
        fit_with_command(*arguments)
    result = fit_with_command(*arguments, advice=extract_advice(refusal.value))
    assert_fits_rows(result, rows, "y ~ site")


@pytest.mark.parametrize(
    "years", [[95, 96, 97], [92, 95, 99], [98, 99, 0], [77, 88, 99], [80, 90, 99]]
)
def test_two_digit_years_are_no_codes(years, save_rows):
    rows = replace_cells("b", dict(enumerate(years * 3)))
    assert_fits_rows(fit_with_command(save_rows(rows), "y", ["a", "b"]), rows)


@pytest.mark.parametrize("flag", [" p", " be", "*", " (e)", "†"])
def test_flagged_numbers_are_kept_by_the_only_advice(flag, save_rows):
    arguments = save_rows(replace_cells("a", {2: f"9.4{flag}", 5: f"17.6{flag}"})), "y", ["a", "b"]
    with pytest.raises(RefusalError, match="flag") as refusal:
        fit_with_command(*arguments)
    assert_fits_rows(fit_with_command(*arguments, advice=extract_advice(refusal.value)), ROWS)


def test_first_row_of_a_sorted_table_stays_among_the_summarized_rows(save_rows):
    rows = [["run", a, b, 7.5 * (a > 10) + b // 3 * a] for a in (10, 16, 22) for b in range(1, 10)]
    deviations = np.std([row[1:] for row in rows], axis=0, ddof=1)
    assert len(mlr.read_table(save_rows([*rows, make_row("SD", deviations)]))) == len(rows)


def test_numbered_row_with_no_label_is_an_observation(tmp_path):
    data = pd.DataFrame(replace_cells("site", {8: ""}), columns=HEADER)
    data.rename_axis("number").to_csv(path := tmp_path / "a.csv")
    assert len(mlr.read_table(path)) == len(ROWS)


def test_numbered_row_of_stale_totals_with_no_label_is_refused(tmp_path):
    data = pd.DataFrame([*ROWS, make_row("", SUM + 9)], columns=HEADER)
    data.rename_axis("number").to_csv(path := tmp_path / "a.csv")
    with pytest.raises(mlr.DataError, match=r"line 11.*To leave that out.*If that is data"):
        mlr.read_table(path)


def test_single_minus_99_is_doubtful_among_counts_that_start_at_zero():
    text = "visits,y\n0,3\n120,5\n-99,4\n480,9\n35,2\n260,7\n"
    assert "visits" in mlr.read_table(io.StringIO(text)).findings.column_errors


def test_rounding_error_of_a_zero_is_not_a_mean():
    values = [0.37, -1.66, 2e-16, 0.74, -0.79, -1e-16, 1.34, 3e-16]
    text = pd.DataFrame({"e": values}, range(1, 9)).to_csv(index_label="number")
    assert len(mlr.read_table(io.StringIO(text))) == len(values)


@pytest.mark.parametrize(
    "responses", [[0.101, 0.203, 0.304, 0.098, 0.199, 0.297], [7.3, 9.1, 12.4, 6.8, 9.9, 11.6]]
)
def test_repeated_standards_that_add_up_are_not_omitted_as_subtotals(responses):
    doses = np.array([100.5, 201, 301.5] * 2)
    text = pd.DataFrame({"mg": doses, "ml": doses / 50, "y": responses}).to_csv(index=False)
    with pytest.raises(mlr.DataError, match=r"statistics\. If that is data, give keep_rows"):
        mlr.read_table(io.StringIO(text))
    assert len(mlr.read_table(io.StringIO(text), keep_rows=[4, 7])) == 6


def format_lines(separator, rows=(HEADER, *ROWS)):
    return [separator.join(map(str, row)) for row in rows]


def read_lines(lines, **options):
    return mlr.read_table(io.StringIO("\n".join(lines) + "\n"), **options)


@pytest.mark.parametrize("index", [1, 5, 9])
@pytest.mark.parametrize(("usual", "other"), [", ", ",;", ",\t", ";,", "; ", " ,"])
def test_row_with_another_separator_is_refused(usual, other, index):
    lines = format_lines(usual)
    lines[index] = format_lines(other)[index]
    with pytest.raises(mlr.DataError, match=f"line {index + 1}:"):
        read_lines(lines)


@pytest.mark.parametrize(
    ("header", "separator"),
    [("site rain fall b y", " "), ("site a b crop yield", " "), ("site,a, mm,b,y", ",")],
)
def test_header_with_too_many_names_is_refused(header, separator):
    with pytest.raises(mlr.DataError, match="line 1: the header has 5 names"):
        read_lines([header, *format_lines(separator, ROWS)])


@pytest.mark.parametrize("prefix", ["#> ", "## "])
@pytest.mark.parametrize("types", [[], ["  <chr> <dbl> <int> <dbl>"]])
def test_printed_r_output_is_read(prefix, types):
    header, *rows = format_lines(" ")
    lines = [f"  {header}", *types, *(f"{i} {row}" for i, row in enumerate(rows, start=1))]
    lines = ["# A tibble: 9 × 4"] * len(types) + lines
    assert read_lines([prefix + line for line in lines])[HEADER].to_numpy().tolist() == ROWS


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("label", ["Region {}", "{} May 2020", "Block {} 7", "{} 2 3"])
def test_spaces_in_cells_do_not_split_them(separator, label):
    rows = [[*row[1:], "a", "b", label.format(i % 3 + 1)] for i, row in enumerate(ROWS)]
    data = read_lines(format_lines(separator, [[*HEADER[1:], "c", "d", "my label"], *rows]))
    assert data["y"].tolist() == [row[3] for row in ROWS]


@pytest.mark.parametrize("count", [1, 4, 9])
def test_header_is_kept_beside_unnamed_columns(count, save_rows):
    path = save_rows(
        [[*row, *(row[1] * row[3] ** (1 / k) for k in range(1, count + 1))] for row in ROWS]
    )
    if path.suffix == ".csv":
        path.write_text(path.read_text().replace("y\n", "y" + "," * count + "\n", 1))
    assert_fits_rows(fit_with_command(path, "y", ["a", "b"]), ROWS)
    with pytest.raises(RefusalError, match=r"give --predictors a b\.$"):
        fit_with_command(path, "y", None)


@pytest.mark.parametrize(
    "footer", [["", "Total;{a};{y}", "Source: us"], ["Sum;{a};{y}"], ["9;NA;"]]
)
def test_long_file_with_a_footer_is_not_read_row_by_row(footer, monkeypatch):
    values = np.random.default_rng(0).normal(50, 9, (1500, 3)).round(2)
    sums = dict(zip("xay", values.sum(0).round(2), strict=True))
    lines = ["Survey", "", "x;a;y", *format_lines(";", values), *(t.format(**sums) for t in footer)]
    original, row_counts = body.iter_data_rows, []

    def count_rows(source, layout, rows):
        row_counts.append(len(rows := list(rows)))
        return original(source, layout, rows)

    monkeypatch.setattr(body, "iter_data_rows", count_rows)
    monkeypatch.setattr(body, "PARALLEL_BYTES", 0)
    data = read_lines([line.replace(".", ",") for line in lines])
    np.testing.assert_array_equal(data.dropna().to_numpy(), values)
    assert sum(row_counts) < 10


@pytest.fixture
def save_stata(tmp_path):
    def save_stata(codes, labels):
        data = pd.DataFrame(ROWS, columns=HEADER).assign(g=np.array(codes, dtype="int8"))
        data.to_stata(tmp_path / "a.dta", write_index=False, value_labels={"g": labels})
        return tmp_path / "a.dta"

    return save_stata


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        (["10", "20", "100"], ["10", "20", "100"]),
        (["low", "mid", "high"], ["low", "mid", "high"]),
        (["Total", "NA", "Mean"], ["Total", "NA", "Mean"]),
        (["Child", "Spouse", "Child"], ["Child (1)", "Spouse", "Child (3)"]),
    ],
)
def test_fully_labeled_stata_code_is_a_category_in_code_order(labels, levels, save_stata):
    path = save_stata(codes := [3, 1, 2] * 3, dict(enumerate(labels, start=1)))
    assert mlr.read_table(path)["g"].cat.categories.tolist() == levels
    assert mlr.read_table(path, numbers=["g"])["g"].tolist() == codes
    with pytest.raises(RefusalError, match="give --numbers g"):
        fit_with_command(path, "g", ["a"])


def test_stata_label_for_no_answer_puts_its_code_in_doubt(save_stata):
    path = save_stata([1, 2, 3, 4, 5, 6, 7, 8, 2], {1: "Low", 7: "High", 8: "Don't know"})
    with pytest.raises(RefusalError, match=r"line 9, column 'g': 8 has the label") as refusal:
        fit_with_command(path, "y", ["g"])
    results = [
        fit_with_command(path, "y", ["g"], advice=[a]) for a in extract_advice(refusal.value)
    ]
    assert [result["n_used"] for result in results] == [8, 9]


def test_stata_year_is_a_number(tmp_path):
    data = pd.DataFrame({"year": pd.to_datetime(["2001", "1999", None, "2010"]), "y": [3, 1, 4, 9]})
    data.to_stata(tmp_path / "a.dta", write_index=False, convert_dates={"year": "ty"})
    np.testing.assert_array_equal(
        mlr.read_table(tmp_path / "a.dta")["year"], [2001, 1999, np.nan, 2010]
    )


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbook_saved_by_libreoffice_is_read(suffix):
    """It has filled-down formulas, one with zeros only, a hidden row and column, and a total."""
    path = CASE_DIRECTORY / f"libreoffice.{suffix}"
    with pytest.raises(mlr.DataError, match=r"row 4: .* hidden"):
        mlr.read_table(path)
    data = mlr.read_table(path, keep_rows="hidden")
    assert data[HEADER].to_numpy().tolist() == ROWS and data["zero"].tolist() == [0] * 9
    assert data["square"].tolist() == [row[2] ** 2 for row in ROWS]
    assert list(data.findings.hidden_columns) == ["zero"]


@pytest.mark.parametrize("pattern", [rb' r="\d+"', rb' r="[A-Z]*\d+"'])
def test_hidden_rows_and_formulas_are_found_without_references(pattern, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([[*HEADER, "z"], *([*row, "=1+2"] for row in ROWS)]):
            sheet.write_row(index, 0, row)
        sheet.set_row(4, options={"hidden": True})
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, b"", old.read(name)))
    with pytest.raises(mlr.DataError, match=r"row 5: .* hidden"):
        mlr.read_table(tmp_path / "b")
    assert set(mlr.read_table(tmp_path / "b", skip_rows="hidden")["z"]) == {"=1+2"}


@pytest.mark.parametrize(
    "statistic",
    [
        lambda x: x.mean(0).round(1),
        lambda x: np.floor(10 * x.mean(0)) / 10,
        lambda x: np.median(x, 0),
        lambda x: x.std(0, ddof=1).round(2),
    ],
    ids=["rounded mean", "truncated mean", "median", "standard deviation"],
)
def test_unlabeled_last_row_of_statistics_is_refused(statistic):
    values = np.random.default_rng(0).uniform(5, 90, (12, 3)).round(1)
    text = pd.DataFrame([*values, statistic(values)], columns=[*"abc"]).to_csv(index=False)
    with pytest.raises(mlr.DataError, match=r"line 14.*skip_rows=\[14\]"):
        mlr.read_table(io.StringIO(text))
    assert np.array_equal(mlr.read_table(io.StringIO(text), skip_rows=[14]), values)


@pytest.mark.parametrize("label", ["Target", ""])
def test_first_advice_keeps_a_row_whose_values_are_typical(label, save_rows):
    rows = [*ROWS, [label, 15, 40, 170]]
    with pytest.raises(RefusalError) as refusal:
        fit_with_command(path := save_rows(rows), "y", ["b"])
    advice = extract_advice(refusal.value)[:1]
    assert_fits_rows(fit_with_command(path, "y", ["b"], advice=advice), rows, "y ~ b")


@pytest.mark.parametrize(
    ("rates", "is_doubtful"),
    [([4.7, 40, -1, 12.5, 23.1, 8.8], True), ([0.4, 40, -1, 12.5, 23.1, 8.8], False)],
)
def test_single_minus_one_is_doubtful_if_no_value_is_near_zero(rates, is_doubtful):
    text = pd.DataFrame({"rate": rates, "y": [3, 1, 4, 9, 5, 7]}).to_csv(index=False)
    assert ("rate" in mlr.read_table(io.StringIO(text)).findings.column_errors) == is_doubtful


@pytest.mark.parametrize(
    "names", [["mean", "std"], ["max", "min", "var"], ["count", "median"], ["sem", "max"]]
)
def test_unlabeled_block_of_any_statistics_is_not_fitted(names):
    data = pd.DataFrame(np.random.default_rng(1).uniform(5, 90, (40, 3)).round(1), columns=[*"abc"])
    text = pd.concat([data, data.agg(names).round(2)]).to_csv(index=False)
    assert np.array_equal(mlr.read_table(io.StringIO(text)), data)


@pytest.mark.parametrize(("cell", "expected"), [("-1", np.nan), ("33[1]", 33)])
def test_first_advice_resolves_a_single_code_or_numbered_footnote(cell, expected):
    text = f"age,y\n18,3\n{cell},5\n45,4\n80,9\n27,2\n61,7\n"
    error, _ = mlr.read_table(io.StringIO(text)).findings.column_errors["age"]
    assert ("missing=['-1']" if cell == "-1" else "numbers=['age']") in extract_advice(error)[0]
    options = {"missing": [-1]} if cell == "-1" else {"numbers": ["age"]}
    ages = mlr.read_table(io.StringIO(text), **options)["age"]
    np.testing.assert_array_equal(ages, [18, expected, 45, 80, 27, 61])

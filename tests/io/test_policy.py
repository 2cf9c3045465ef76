"""Each kind of row and cell, in several forms, formats and both interfaces, against statsmodels."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mlr_helpers as mlr
from mlr_helpers.teach.predictors import choose_predictors

from .interfaces import RefusalError, extract_advice

HEADER = ["site", "a", "b", "y"]
ROWS = [
    ["Aby", 12.5, 31, 140.2],
    ["Bure", 15.1, 44, 171.9],
    ["Cam", 9.4, 27, 118.3],
    ["Dee", 20.8, 36, 230.5],
    ["Esk", 11.3, 52, 150.1],
    ["Fal", 17.6, 33, 166.7],
    ["Glen", 14.2, 48, 181.4],
    ["Hull", 22.9, 29, 219.6],
    ["Isla", 8.7, 40, 109.8],
]
VALUES = np.array([row[1:] for row in ROWS])
SUM, MEAN, SD = VALUES.sum(0), VALUES.mean(0), VALUES.std(0, ddof=1)
OTHER_ROWS = [["Jed", 131.5, 410, 1650.2], ["Ken", 150.3, 388, 1490.9], ["Lea", 99.1, 402, 1333.3]]


def make_row(label, values, decimals=2):
    return [label, *np.round(values, decimals).tolist()]


def group_rows(label, function, is_above=False):
    groups = [ROWS[:3], ROWS[3:5], ROWS[5:]]
    rows = []
    for name, group in zip(["North", "East", "South"], groups, strict=True):
        summary = [make_row(label.format(name), function([row[1:] for row in group], axis=0))]
        rows += summary + group if is_above else group + summary
    return rows


def replace_cells(column, cells):
    """Return ROWS with `cells`, by row index, in `column`."""
    index = HEADER.index(column)
    return [[*r[:index], cells.get(i, r[index]), *r[index + 1 :]] for i, r in enumerate(ROWS)]


@pytest.fixture(params=["csv", "xlsx"])
def save_rows(request, tmp_path):
    def save_rows(rows, has_labels=True):
        path = tmp_path / f"mine.{request.param}"
        rows = [row if has_labels or len(row) < 2 else row[1:] for row in [HEADER, *rows]]
        if request.param == "csv":
            with path.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(rows)
        else:
            workbook = openpyxl.Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(path)
        return path

    return save_rows


def assert_fits_rows(result, rows, formula="y ~ a + b"):
    expected = smf.ols(formula, pd.DataFrame(rows, columns=HEADER)).fit()
    assert result["n_used"] == expected.nobs
    assert sorted(result["coefficients"].values()) == pytest.approx(sorted(expected.params))


SUMMARIES = {
    "German": [*ROWS, make_row("Mittelwert", MEAN, 1), make_row("Standardfehler", SD / 3)],
    "unknown language": [*ROWS, make_row("Vidurkis", MEAN), make_row("Nuokrypis", SD)],
    "rounded to integers": [*ROWS, make_row("Average", MEAN, 0), make_row("S.D.", SD, 0)],
    "extremes": [*ROWS, [], make_row("Min", VALUES.min(0)), make_row("Max", VALUES.max(0))],
    "extremes first": [
        *ROWS,
        make_row("Lowest", VALUES.min(0)),
        make_row("Highest", VALUES.max(0)),
        make_row("Mean", MEAN),
    ],
    "count first": [*ROWS, ["n", 9, 9, 9], make_row("mean", MEAN, 9), make_row("var", SD**2)],
    "subtotals named for their groups": group_rows("{}", np.sum, is_above=True),
    "extremes and median": [
        *ROWS,
        *(make_row("?", f(VALUES, 0)) for f in (np.min, np.max, np.median)),
    ],
    "sum": [*ROWS, make_row("Viso", SUM)],
    "sum on top": [make_row("Nationwide", SUM), *ROWS],
    "subtotals in an unknown language": [*group_rows("Kokku {}", np.sum), make_row("Kõik", SUM)],
}
LABELED_SUMMARIES = {
    "mean on top": [make_row("Mean", MEAN), make_row("SD", SD), *ROWS],
    "Chinese": [*ROWS, make_row("全国合计", SUM), make_row("平均值", MEAN)],
    "lone maximum": [*ROWS, make_row("Maximum", VALUES.max(0))],
    "lone standard error": [*ROWS, make_row("SE", SD / 3)],
    "interquartile range": [
        *ROWS,
        make_row("IQR", np.ptp(np.quantile(VALUES, [0.25, 0.75], 0), 0)),
    ],
    "total with rates": [["All sites", 14.1, 38, SUM[2].round(1)], *ROWS],
    "partial total": [*ROWS, ["Total", "", "", SUM[2].round(1)]],
    "subtotals": [*group_rows("{} subtotal", np.sum), make_row("Grand total", SUM)],
    "subtotals above": [make_row("Total", SUM), *group_rows("Total {}", np.sum, is_above=True)],
    "quarters": [
        row
        for i in range(3)
        for row in [
            *ROWS[3 * i : 3 * i + 3],
            make_row(f"Q{i + 1}", VALUES[3 * i : 3 * i + 3].sum(0)),
        ]
    ],
    "average sorted into the table": [*ROWS[:4], make_row("OECD average", MEAN), *ROWS[4:]],
    "total sorted into the table": [*ROWS[:7], make_row("Total", SUM), *ROWS[7:]],
    "group averages": [*group_rows("Average", np.mean), make_row("Overall average", MEAN)],
    "group means in an unknown language": group_rows("Vidurkis", np.mean),
    "group medians above": group_rows("Median {}", np.median, is_above=True),
    "column numbers": [["(1)", "(2)", "(3)", "(4)"], *ROWS],
    "column numbers under units": [["", "kg", "m", "EUR"], ["A", "[1]", "[2]", "[3]"], *ROWS],
    "plain column numbers": [[1, 2, 3, 4], *ROWS],
    "table with other names": [*ROWS, [], ["term", "slope", "error", "t"], *OTHER_ROWS],
}


@pytest.mark.parametrize(
    ("case", "has_labels"),
    [*((c, True) for c in SUMMARIES | LABELED_SUMMARIES), *((c, False) for c in SUMMARIES)],
)
def test_rows_that_are_certainly_not_data_are_omitted(case, has_labels, save_rows, fit_file):
    path = save_rows((SUMMARIES | LABELED_SUMMARIES)[case], has_labels)
    assert_fits_rows(fit_file(path, "y", ["a", "b"]), ROWS)


def test_group_means_at_the_bottom_are_omitted(save_rows, fit_file):
    rows = [[["dry", "wet"][i % 2], *row[1:]] for i, row in enumerate(ROWS)]
    means = [make_row(f"Mean {g}", VALUES[i::2].mean(0)) for i, g in enumerate(["dry", "wet"])]
    assert_fits_rows(fit_file(save_rows(rows + means), "y", ["a", "b"]), rows)


FACTORIAL = [
    ["run", a, b, y] for a, b, y in [(1, 20, 41), (3, 20, 52), (1, 40, 47), (3, 40, 60)] * 2
]
OBSERVATIONS = {
    "Max is the largest": replace_cells("site", {7: "Max"})[:8],
    "names with a statistic": replace_cells("site", {2: "Total Recall", 4: "Mean Girls", 8: "N"}),
    "states": replace_cells("site", {0: "ND", 3: "SE", 8: "SD"}),
    "level called Average": [
        *([["Good", "Poor"][i % 2], *row[1:]] for i, row in enumerate(ROWS)),
        ["Average", 14.7, 38, 160.0],
    ],
    "one centre run": [*FACTORIAL, ["run", 2, 30, 50]],
    "centre runs first": [["run", 2, 30, 50], ["run", 2, 30, 50], *FACTORIAL],
    "blank rows between groups": [*ROWS[:3], [], *ROWS[3:7], [], *ROWS[7:]],
    "many zeros": replace_cells("y", dict.fromkeys([0, 2, 3, 5, 8], 0)),
    "999 among its size": replace_cells("b", dict(enumerate([640, 999, 720, 455, 999, 880, 930]))),
    "prices": replace_cells("b", dict(enumerate([199, 249, 999, 299, 349, 999, 399, 149, 279]))),
    "doses": replace_cells("a", dict(enumerate([0, 1, 10, 100, 1000, 1000, 100, 10, 1]))),
    "frost": replace_cells("a", dict(enumerate([-1, -1, 0, 2, 5, 3, 8, 4, 6]))),
    "prices below 999": replace_cells(
        "b", dict(enumerate([199, 249, 999, 299, 349, 999, 599, 499, 399]))
    ),
    "balanced doses": replace_cells("a", dict(enumerate([1, 2, 5, 100] * 2)))[:8],
    "doses that add up": [[f"d{i % 3}", 100.5 * (i % 3 + 1), *r[2:]] for i, r in enumerate(ROWS)],
    "quarters as levels": replace_cells("site", {i: f"Q{i % 4 + 1}" for i in range(9)}),
    "unbalanced level called All": replace_cells(
        "site", dict(enumerate(["Front"] * 4 + ["Rear"] * 2 + ["All"] * 3))
    ),
    "control among IDs": replace_cells("site", {i: f"S{i}" if i else "Control" for i in range(9)}),
    "controls between treatments": [
        ["control", 1.2 + i % 3 / 10, 20 + i % 4, 30.1 + i % 5] if i % 2 == 0 else row
        for i, row in enumerate(ROWS[:8])
    ],
    "one loss": replace_cells("y", {4: -312.5}),
    "one blank standard": [*ROWS, ["blank", 0, 0, 0]],
    "one outlier": replace_cells("y", {4: 15010}),
}


@pytest.mark.parametrize("case", OBSERVATIONS)
def test_rows_that_are_certainly_data_are_fitted(case, save_rows, fit_file):
    rows = OBSERVATIONS[case]
    assert_fits_rows(fit_file(save_rows(rows), "y", ["a", "b"]), list(filter(None, rows)))


def test_observation_named_like_a_statistic_is_kept_beside_a_summary(save_rows, fit_file):
    rows = replace_cells("site", {8: "Max"})
    assert_fits_rows(fit_file(save_rows([*rows, make_row("Mean", MEAN)]), "y", ["a", "b"]), rows)


def assert_advice_settles(fit_file, path, line, readings, predictors=("a", "b")):
    """Assert a refusal that names `line`, and whose options give `readings`, in order."""
    with pytest.raises(RefusalError, match=rf"(line|row)s? {line}\b") as refusal:
        fit_file(path, "y", list(predictors))
    advice = extract_advice(refusal.value)
    if any("keep" in text for text in advice):  # the likelier reading comes first
        advice.sort(key=lambda text: "keep" in text)
    for text, reading in zip(advice, readings, strict=True):
        result = fit_file(path, "y", list(predictors), advice=[text])
        assert_fits_rows(result, *(reading if isinstance(reading, tuple) else [reading]))


BUDGET = [["Target", 140, 350, 1500], ["Gap", -7.5, -10, -11.5]]
AMBIGUOUS_ROWS = {  # the rows before the ambiguous ones, and the ambiguous ones
    "lone mean": ([], [make_row("Jed", MEAN, 1)]),
    "unverifiable": ([make_row("Mean", MEAN)], [make_row("CV (%)", 100 * SD / MEAN)]),
    "unknown spread": ([], [["SD", 3.1, 6.2, 30.5]]),
    "stale mean": ([], [["Mean", 16.2, 35, 171.0]]),
    "firm or weighted total": ([], [["Total", 13.9, 41, 160.3]]),
    "after a total": ([make_row("Summe", SUM)], BUDGET),
    "after a mean and a blank": ([make_row("Mean", MEAN), []], BUDGET),
    "same header": ([[]], [HEADER, *OTHER_ROWS]),
    "same header under a title": ([["Yearly"]], [["year", "a", "b", "y"], *OTHER_ROWS]),
    "same header directly below": ([], [HEADER, *OTHER_ROWS]),
    "outlying block after a blank": ([[]], OTHER_ROWS),
    "title without a header": ([[], ["Yearly"]], OTHER_ROWS),
    "unnamed label column": ([[], ["Part 2"], []], [["", "a", "b", "y"], *OTHER_ROWS]),
}


@pytest.mark.parametrize("has_labels", [True, False])
@pytest.mark.parametrize("case", AMBIGUOUS_ROWS)
def test_ambiguous_rows_are_refused_until_settled(case, has_labels, save_rows, fit_file):
    between, ambiguous = AMBIGUOUS_ROWS[case]
    if not has_labels and case in (
        "stale mean",
        "unverifiable",
        "unknown spread",
        "firm or weighted total",
        "after a mean and a blank",
    ):
        between, ambiguous = [make_row("", SUM), []], ambiguous  # only the label set it apart
    path = save_rows(ROWS + between + ambiguous, has_labels)
    pooled = ROWS + [row for row in ambiguous if row[1] != "a"]
    assert_advice_settles(fit_file, path, len(ROWS + between) + 2, [ROWS, pooled])


SEXES = [[["Male", "Female"][i // 4], *row[1:]] for i, row in enumerate(ROWS[:8])]
IDENTIFIED_ROWS = [[f"S{index}", *row[1:]] for index, row in enumerate(ROWS)]
BOTH_SEXES = VALUES[:4] + VALUES[4:8]
INSERTED_ROWS = {  # the observations, the index of the ambiguous rows, and those rows
    "level of sums": (SEXES, 8, [make_row("Both sexes", row) for row in BOTH_SEXES]),
    "level of sums on top": (SEXES, 0, [make_row("Persons", row) for row in BOTH_SEXES]),
    "level of rates": (SEXES, 8, [make_row("All", 0.47 * row) for row in BOTH_SEXES]),
    "sum sorted into the table": (ROWS, 6, [make_row("World", SUM)]),
    "weighted average sorted into the table": (ROWS, 4, [["EU average", 16.2, 35, 171.0]]),
    "group sums at the bottom": (
        ROWS,
        9,
        [make_row(f"g{i}", VALUES[i::3].sum(0)) for i in range(3)],
    ),
    "weights above IDs": (IDENTIFIED_ROWS, 0, [["Weight", 0.3, 0.3, 0.4]]),
    "sums of squares below IDs": (IDENTIFIED_ROWS, 9, [make_row("SS", 8 * SD**2)]),
    "maximum score": (ROWS, 0, [["Points Possible", 25, 60, 250]]),
    "formulas copied past the data": (ROWS, 9, [["", 0, 0, 0]] * 3),
}


@pytest.mark.parametrize("case", INSERTED_ROWS)
def test_possible_aggregates_are_refused_at_any_index(case, save_rows, fit_file):
    observations, index, inserted = INSERTED_ROWS[case]
    rows = observations[:index] + inserted + observations[index:]
    assert_advice_settles(fit_file, save_rows(rows), index + 2, [observations, rows])


@pytest.mark.parametrize("code", [-1, 999])
def test_code_far_below_large_values_is_refused_until_settled(code, save_rows, fit_file):
    rows = [[*row[:3], round(row[3] ** 2 * 3)] for row in ROWS]
    rows[3][3] = code
    assert_advice_settles(fit_file, save_rows(rows), 5, [rows[:3] + rows[4:], rows])


@pytest.mark.parametrize("remarks", [["Mean", "SD"], ["total failure"]])
def test_remarks_beside_observations_are_not_row_labels(remarks, tmp_path, fit_file):
    data = pd.DataFrame(ROWS, columns=HEADER).assign(remark=pd.Series(remarks))
    data.to_csv(path := tmp_path / "mine.csv", index=False)
    assert_fits_rows(fit_file(path, "y", ["a", "b"]), ROWS)


def test_other_header_directly_below_is_refused_until_settled(save_rows, fit_file):
    path = save_rows([*ROWS, ["term", "slope", "error", "t"], *OTHER_ROWS])
    assert_advice_settles(fit_file, path, 11, [ROWS, ROWS + OTHER_ROWS])


def test_cell_with_the_other_decimal_mark_is_refused_until_settled(tmp_path, fit_file):
    path = tmp_path / "mine.csv"
    pd.DataFrame(replace_cells("a", {3: "20,8"}), columns=HEADER).to_csv(path, index=False)
    assert_advice_settles(fit_file, path, 5, [ROWS, ROWS[:3] + ROWS[4:]])


@pytest.mark.parametrize("name", ["NO", "Index", "number"])
def test_bare_serial_name_is_an_identifier_only_for_a_series(name):
    data = pd.DataFrame(ROWS, columns=HEADER)[["a", "y"]]
    shuffled = data.assign(**{name: [3, 1, 2, 9, 7, 8, 4, 6, 5]})
    assert choose_predictors(shuffled, "y") == (["a"], {name: "holds identifiers"})
    with pytest.raises(mlr.DataError, match="measurements, or only identifiers"):
        choose_predictors(data.assign(**{name: [row[2] for row in ROWS]}), "y")


def test_row_omitted_as_certain_can_be_kept(save_rows, fit_file):
    rows = [*ROWS, make_row("Total", SUM)]
    for options in ({"keep_rows": [11]}, {"keep_rows": ["totals"]}):
        assert_fits_rows(fit_file(save_rows(rows), "y", ["a", "b"], options), rows)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("a", {3: -999}),
        ("a", {3: -99.9}),
        ("a", {3: -1}),
        ("a", {3: -9, 6: -9}),
        ("a", {3: 999.9}),
        ("a", {3: -200, 4: -200}),
        ("b", {3: 99, 7: 99}),
        ("b", {3: -1, 7: -1}),
        ("b", {3: 998, 7: 999}),
        ("a", {3: -999.25}),
        ("a", {3: -200}),
        ("y", {3: -32768}),
        ("y", {3: 9999}),
        ("y", {3: -32768, 5: -32768}),
        ("y", {3: 65535, 5: 65535}),
    ],
)
def test_possible_missing_value_code_is_refused_until_settled(column, cells, save_rows, fit_file):
    rows = replace_cells(column, cells)
    complete = [row for index, row in enumerate(rows) if index not in cells]
    assert_advice_settles(fit_file, path := save_rows(rows), 5, [complete, rows])
    target, predictor = (name for name in "aby" if name != column)
    assert fit_file(path, target, [predictor])["n_used"] == len(ROWS)


def test_code_in_one_column_stays_real_in_another(save_rows, fit_file):
    rows = replace_cells("y", dict(enumerate([840, 999, 720, 1230, 650, 1066, 781, 919, 609])))
    rows[3][2] = 999
    assert_advice_settles(fit_file, save_rows(rows), 5, [rows[:3] + rows[4:], rows])


def test_code_corrected_in_python_no_longer_blocks_the_fit(save_rows):
    data = mlr.read_table(save_rows(replace_cells("a", {3: -999})))
    with pytest.raises(mlr.DataError, match="-999"):
        mlr.by_hand(data.dropna()[["a", "y"]], "y", ["a"])
    data["a"] = pd.to_numeric(data["a"]).replace(-999, np.nan)
    assert mlr.fit(data, "y", ["a"]).n_used == 8


def test_list_of_codes_is_refused_until_settled(save_rows, fit_file):
    picks = ["1,2", 2, "1,3", 2, "1,2", 3, "1,3", 3, 2]
    labels = replace_cells("b", dict(enumerate(map(str, picks))))
    numbers = [[*row[:2], float(row[2].replace(",", ".")), row[3]] for row in labels]
    path = save_rows(replace_cells("b", dict(enumerate(picks))))
    assert_advice_settles(fit_file, path, 2, [numbers, (labels, "y ~ a + C(b)")])
    assert fit_file(path, "y", ["a"])["n_used"] == len(ROWS)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_point_beside_decimal_commas_is_refused_until_settled(separator, tmp_path, fit_file):
    thousands = [[*row[:3], round(10 * row[3]) + 1] for row in ROWS]
    units = [[*row[:3], row[3] / 1000] for row in thousands]
    typed = [[s, str(a).replace(".", ","), b, f"{y:.3f}"] for s, a, b, y in units]
    pd.DataFrame(typed, columns=HEADER).to_csv(
        path := tmp_path / "m.csv", sep=separator, index=False
    )
    assert_advice_settles(fit_file, path, 2, [units, thousands])
    assert fit_file(path, "a", ["b"])["n_used"] == len(ROWS)


@pytest.mark.parametrize("markers", [["<0.5", "BDL", "n.d."], ["neg", "neg", "neg"], ["Spur"] * 3])
def test_nondetects_after_a_blank_row_do_not_start_a_table(markers, save_rows, fit_file):
    path = save_rows([*ROWS[:5], [], ["Zed", *markers], *ROWS[5:]])
    with pytest.raises(RefusalError, match=r"(line|row) 8, column"):
        fit_file(path, "y", ["a", "b"])
    assert_fits_rows(fit_file(path, "y", ["a", "b"], {"missing": markers}), ROWS)


@pytest.mark.parametrize("duration", ["{}:30:00", "{} days 02:00:00", "{} day, 1:00:00"])
def test_durations_are_not_fitted_as_levels(duration, save_rows, fit_file):
    path = save_rows(replace_cells("b", {i: duration.format(25 + i % 2) for i in range(9)}))
    with pytest.raises(RefusalError, match=r"(line|row) 2, column 'b'.*duration"):
        fit_file(path, "y", ["a", "b"])


def test_policy_holds_far_beyond_the_sampled_rows(tmp_path, fit_file):
    values = np.random.default_rng(0).normal(50, 9, (12_000, 3)).round(2)
    rows = [[f"s{index}", *row] for index, row in enumerate(values.tolist())]
    summaries = [make_row("Mean", values.mean(0)), make_row("SE", values.std(0) / 12_000**0.5)]
    path = tmp_path / "large.csv"
    pd.DataFrame(rows + summaries, columns=HEADER).to_csv(path, index=False)
    assert_fits_rows(fit_file(path, "y", ["a", "b"]), rows)
    rows[9_000][1] = -999
    pd.DataFrame(rows, columns=HEADER).to_csv(path, index=False)
    assert_advice_settles(fit_file, path, 9_002, [rows[:9_000] + rows[9_001:], rows])


@pytest.mark.parametrize("value", ["first", "9-3", "-4"])
def test_invalid_row_selection_raises(value, save_rows):
    with pytest.raises(mlr.DataError, match="not a line number"):
        mlr.read_table(save_rows(ROWS), skip_rows=[value])

import io
import json
import shlex

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from mlr_helpers import DataError
from mlr_helpers.cli.main import main
from mlr_helpers.teach.predictors import choose_predictors
from tests.io.interfaces import extract_advice

# y = 1 + 2 a + 3 b exactly
TABLE = "a,b,y\n2,1,8\n1,4,15\n5,2,17\n3,3,16\n7,1,18\n4,6,27\n"
EXPECTED = {"Intercept": 1, "a": 2, "b": 3}


@pytest.fixture
def run_fit(tmp_path, capsys):
    def run_fit(content, options=""):
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["fit", str(path), "--target", "y", *shlex.split(options)])
        return status, *capsys.readouterr()

    return run_fit


def parse_coefficients(result):
    status, stdout, stderr = result
    assert status == 0, stderr
    return json.loads(stdout, parse_constant=pytest.fail)["coefficients"]


def append_column(name, cells):
    return "".join(f"{r},{c}\n" for r, c in zip(TABLE.split(), [name, *cells], strict=True))


def test_output_has_table_and_omissions(run_fit):
    status, stdout, stderr = run_fit("Trial\n" + append_column("who", "ABCDEF") + "9,NA,3,G\n")
    assert (status, stderr) == (0, "")
    assert "Regression of y: 6 observations" in stdout
    assert "my data.csv, line 1: left out as a title" in stdout
    assert "Column 'who' was left out: it holds names" in stdout
    assert "my data.csv, line 9: left out for a missing value" in stdout


def test_json_is_strict_and_alone_on_stdout(run_fit):
    status, stdout, stderr = run_fit("Trial\n" + "\n".join(TABLE.split()[:4]), "--json")
    assert json.loads(stdout, parse_constant=pytest.fail) == {
        "coefficients": pytest.approx(EXPECTED),
        "standard_errors": dict.fromkeys(EXPECTED),
        "r_squared": pytest.approx(1),
        "n_used": 3,
    }
    assert status == 0 and "title" in stderr and "no standard errors" in stderr


def test_names_match_ignoring_case_and_spaces(run_fit):
    result = run_fit(TABLE.replace("a,b,y", " A ,b,Y "), "--json --predictors a ' B'")
    assert parse_coefficients(result) == pytest.approx({"Intercept": 1, "A": 2, "b": 3})


def test_names_differing_by_case_need_exact_match(run_fit):
    content = TABLE.replace("a,b", "Ab,aB")
    assert list(parse_coefficients(run_fit(content, "--json --predictors aB"))) == [
        "Intercept",
        "aB",
    ]
    assert "could be 'Ab' and 'aB'" in run_fit(content, "--predictors ab")[2]


def test_products_and_powers_fit_without_intercept(run_fit):
    content = "a,b,y\n" + "".join(f"{a},{a % 3},{2 * a * a + 5 * a * (a % 3)}\n" for a in range(6))
    result = run_fit(content, "--json --no-intercept --predictors A^2 a:b")
    assert parse_coefficients(result) == pytest.approx({"a^2": 2, "a:b": 5})


def test_invalid_cell_blocks_only_fits_that_use_it(run_fit):
    content = append_column("c", [4, 9, "about 9", 1, 0, 2])
    assert parse_coefficients(run_fit(content, "--json --predictors a b")) == pytest.approx(
        EXPECTED
    )
    for options in ("--predictors a c", ""):
        status, stdout, stderr = run_fit(content, options)
        assert (status, stdout) == (1, "")
        assert "my data.csv, line 4, column 'c': 'about 9' is not a number" in stderr


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (TABLE + "1,lost,5\n", "--missing lost"),
        (TABLE + "1,not known,5\n", '--missing "not known"'),
        (TABLE + "1,-inf,5\n", "--missing=-inf"),
        (TABLE.replace(",", ";") + "1.000;1;2004\n", '--decimal ","'),
    ],
)
def test_suggested_flag_resolves_the_error(run_fit, content, flag):
    status, _, stderr = run_fit(content)
    assert status == 1 and "line 8" in stderr and flag in stderr
    assert parse_coefficients(run_fit(content, f"--json {flag}")) == pytest.approx(EXPECTED)


def test_reading_options_are_applied(run_fit):
    content = append_column("тип", [1, 2, 1, 2, 2, 1]).replace(",", ":").encode("cp1251")
    result = run_fit(content, "--json --encoding cp1251 --separator : --header 1 --categories тип")
    assert parse_coefficients(result) == pytest.approx(EXPECTED | {"тип[2]": 0}, abs=1e-9)
    assert "7 observations" in run_fit(TABLE + "22,17,101\n", "--keep-rows totals")[1]


def test_sheet_option_selects_sheet(tmp_path, run_fit):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as workbook:
        for name, slope in [("first", 2), ("second", 5)]:
            x = np.array([3, 1, 4, 9])
            pd.DataFrame({"x": x, "y": 1 + slope * x}).to_excel(
                workbook, sheet_name=name, index=False
            )
    result = run_fit((tmp_path / "book.xlsx").read_bytes(), "--json --sheet second")
    assert parse_coefficients(result) == pytest.approx({"Intercept": 1, "x": 5})


def test_sheet_with_target_is_chosen(tmp_path, run_fit):
    data = pd.read_csv(io.StringIO(TABLE))
    with pd.ExcelWriter(tmp_path / "book.xlsx") as workbook:
        data.add_prefix("old ").to_excel(workbook, sheet_name="output", index=False)
        data.to_excel(workbook, sheet_name="data", index=False)
    result = run_fit((tmp_path / "book.xlsx").read_bytes(), "--json")
    assert parse_coefficients(result) == pytest.approx(EXPECTED) and "'data' was read" in result[2]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TABLE, "--predictors aa", "Did you mean 'a'"),
        (TABLE, "--predictors a y", "is the target"),
        (TABLE, "--sheet 2", "not a workbook"),
        (TABLE.split("\n", 1)[1], "", "give --header 1"),
        (append_column("d", [f"{i}/1/2024" for i in range(1, 7)]), "--predictors d", "is a date"),
        ("who,y\nA,1\nB,2\nC,4\n", "", "No column but 'y'"),
        ("x,y\n1,low\n2,high\n", "", "line 2, column 'y': 'low' is not a number"),
        ("x,1,2,4\ny,3,5,8\n", "", "seems to be transposed"),
        ("", "", "is empty"),
    ],
)
def test_invalid_input_prints_one_message(run_fit, content, options, message):
    status, stdout, stderr = run_fit(content, options)
    assert (status, stdout) == (1, "")
    assert stderr.startswith("mlr: ") and message in stderr


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", [4, 0, 9, 2, 7, 3], "row numbers"),
        ("Unnamed: 0", [4, 0, 9, 2, 7, 3], "row numbers"),
        ("No.", range(101, 107), "identifiers"),
        ("InvoiceID", [4821, 4790, 4821, 4702, 4811, 4750], "identifiers"),
        ("Matrikelnummer", [4821, 4790, 4833, 4702, 4811, 4750], "identifiers"),
        ("TagNo", [4821, 4790, 4833, 4702, 4811, 4750], "identifiers"),
        ("Student No", [4821, 4790, 4833, 4702, 4811, 4750], "identifiers"),
        ("sold", [45296, 45303, 45310, 45317, 45324, 45331], "dates"),
        ("sold", [20240105, 20231130, 20240214, 20240301, 20240122, 20240109], "dates"),
        ("sold", [f'"Friday, May {day}, 2024"' for day in (3, 3, 3, 10, 10, 10)], "dates"),
    ],
)
def test_index_id_and_date_columns_are_excluded(run_fit, name, cells, reason):
    content = "".join(f"{c},{r}\n" for c, r in zip([name, *cells], TABLE.split(), strict=True))
    result = run_fit(content, "--json")
    assert parse_coefficients(result) == pytest.approx(EXPECTED)
    assert f"was left out: it holds {reason}" in result[2]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("salary", [45296, 41305, 48314, 39330, 45331, 50377]),
        ("pay", [45011, 45120, 45133, 45290, 45402, 45777]),
        ("cell number", [3, 1, 3, 8, 2, 2]),
        ("paid", [2310, 8800, 4150, 12020, 6400, 990]),
        ("pipe_ID", [25.4, 50.8, 38.1, 25.4, 19.1, 12.7]),
        ("year", range(2001, 2007)),
    ],
)
def test_measurements_resembling_ids_are_kept(run_fit, name, cells):
    assert name in parse_coefficients(run_fit(append_column(name, cells), "--json"))


def test_table_with_target_is_chosen(run_fit):
    result = run_fit("p,q,r\n1,5,2\n3,1,2\n8,8,1\n\n" + TABLE, "--json")
    assert (
        parse_coefficients(result) == pytest.approx(EXPECTED)
        and "lines 1, 2, 3, 4: left" in result[2]
    )


def test_adjacent_table_is_excluded(run_fit):
    result = run_fit(append_column(",rate", [",5", ",2", ",8", ",4", ",", ","]), "--json")
    assert parse_coefficients(result) == pytest.approx(EXPECTED)
    assert "'rate' was left out: it belongs to another table" in result[2]
    assert "rate" in parse_coefficients(
        run_fit(append_column(",rate", [",5", ",2", ",8"] * 2), "--json")
    )


def test_report_never_overwrites_data(run_fit, tmp_path):
    (tmp_path / "other.csv").write_text(TABLE)
    for name in ("my data.csv", "other.csv"):
        status, _, stderr = run_fit(TABLE, f"--report {shlex.quote(str(tmp_path / name))}")
        assert status == 1 and name in stderr
        assert (tmp_path / name).read_text() == TABLE


def test_choose_predictors_gives_exclusion_reasons():
    row_count = 24
    permuted = np.arange(row_count) * 7 % row_count
    data = pd.DataFrame(
        {
            "obs": range(1, row_count + 1),
            "CustomerID": permuted + 500,
            "name": [f"n{i}" for i in range(row_count)],
            "sold": pd.date_range("2024-01-01", periods=row_count),
            "seen": [f"{i + 1} Jan 2024" for i in range(row_count)],
            "sale_date": permuted + 45000,
            "country": "NZ",
            "floors": 2,
            "blank": np.nan,
            "remark": ["damp", "dry"] + [None] * (row_count - 2),
            "paid": permuted**2,
            "year": range(2001, 2001 + row_count),
            "kind": ["flat", "house"] * (row_count // 2),
            "garden": permuted > 9,
            "y": permuted * 1.5,
        }
    )
    predictors, excluded = choose_predictors(data, "y")
    assert predictors == ["paid", "year", "kind", "garden"]
    assert excluded == {
        "obs": "holds identifiers",
        "CustomerID": "holds identifiers",
        "name": "holds names: 24 different ones in 24 rows",
        **dict.fromkeys(["sold", "seen", "sale_date"], "holds dates or times"),
        **dict.fromkeys(["country", "floors"], "is the same in every row"),
        "blank": "is empty",
        "remark": "is filled in only 2 of 24 rows",
    }
    assert choose_predictors(pd.DataFrame({"x1": range(1, 9), "y": 0.5}), "y") == (["x1"], {})
    with pytest.raises(DataError, match="no column named 'z'"):
        choose_predictors(data, "z")


@pytest.mark.parametrize(
    ("content", "options", "ending"),
    [
        (TABLE + "3,3,about 9\n", "", 'give --missing "about 9".\n'),
        (TABLE, "--predictors a,b", "with spaces, not commas.\n"),
        (TABLE, "--report r.pdf", "ends in .html, not r.pdf.\n"),
    ],
)
def test_error_ends_with_applicable_advice(run_fit, content, options, ending):
    status, _, stderr = run_fit(content, options)
    assert status == 1 and stderr.endswith(ending)


@pytest.mark.parametrize("name", ["balance sheet=2024", "keep_rows=[5]", "name the predictors"])
def test_names_resembling_options_are_not_rewritten(name, tmp_path, capsys):
    path = tmp_path / f"{name}.csv"
    path.write_text("Trial\n" + append_column(name, [4, 9, "lost", 1, 0, 2]))
    assert main(["fit", str(path), "--target", "y"]) == 1
    error, note = capsys.readouterr().err.splitlines()
    assert error.startswith(f"mlr: {name}.csv, line 5, column {name!r}: 'lost' is not a number")
    assert "give --missing lost." in error and error.endswith("give --predictors a b.")
    assert note.startswith(f"{name}.csv, line 1: left out as a title")


NOISY = "a,b,w,y\n2,1,1,9\n1,4,2,13\n5,2,4,19\n3,3,1,15\n7,1,0,16\n4,6,3,29\n6,5,2,30\n8,2,1,20\n"
NOISY_DATA = pd.read_csv(io.StringIO(NOISY))


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("sum", [3, 5, 7, 6, 8, 10], "is determined by 'a' and 'b'"),
        ("a in inches", [5.08, 2.54, 12.7, 7.62, 17.78, 10.16], "is determined by 'a'"),
        ("c", [4, 4, 4, 4, 4, 4], "is the same in every row"),
    ],
)
def test_redundant_column_is_excluded_with_its_reason(run_fit, name, cells, reason):
    result = run_fit(append_column(name, cells), "--json")
    assert parse_coefficients(result) == pytest.approx(EXPECTED)
    assert f"Column {name!r} was left out: it {reason}." in result[2]


@pytest.mark.parametrize("levels", [["on", "off"], [1, 0]])
def test_column_constant_in_complete_rows_is_excluded(run_fit, levels):
    content = append_column("c", [levels[0]] * 6) + f"3,9,,{levels[1]}\n"
    assert "'c' was left out: it is the same in every complete row" in run_fit(content)[1]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Lot number", [71, 12, 55, 90, 38, 64]),
        ("experience", range(1, 7)),
        ("flat", range(101, 107)),
        ("pipe_ID", [25, 50, 40, 40, 32, 25]),
        ("ID", [25, 50, 40, 40, 32, 25]),
        ("idcode", [1, 1, 4, 4, 9, 12]),
        ("subjid", [17, 4, 4, 9, 30, 17]),
        ("countycode", [17, 4, 4, 9, 30, 17]),
        ("NO", [17, 4, 44, 9, 30, 21]),
        ("", [0.5, 1.7, 0.2, 9.1, 3.3, 2.4]),
    ],
)
def test_column_that_may_hold_identifiers_is_refused_with_both_readings(run_fit, name, cells):
    content, name = append_column(name, cells), name or "column 4"
    status, _, stderr = run_fit(content)
    assert status == 1 and name in stderr
    results = [run_fit(content, f"--json {advice}") for advice in extract_advice(stderr.strip())]
    assert [list(parse_coefficients(r))[1:] for r in results] == [["a", "b", name], ["a", "b"]]


def test_dash_reads_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode("utf-16"))))
    result = main(["fit", "-", "--target", "y", "--json"]), *capsys.readouterr()
    assert parse_coefficients(result) == pytest.approx(EXPECTED)


@pytest.mark.parametrize("predictors", ["a*b", "b:a a*b", "a*b a", "'a * b'", "a*b*w", "a*b a*w"])
def test_star_crosses_columns(run_fit, predictors):
    formula = " + ".join(shlex.split(predictors))
    expected = smf.ols(f"y ~ {formula}", NOISY_DATA).fit().params
    result = parse_coefficients(run_fit(NOISY, f"--json --predictors {predictors}"))
    assert result == pytest.approx(expected.to_dict())


def test_weights_are_used_and_are_not_a_predictor(run_fit, tmp_path):
    data = NOISY_DATA[NOISY_DATA["w"] > 0]
    expected = smf.wls("y ~ a + b", data, weights=data["w"]).fit()
    report = shlex.quote(str(tmp_path / "fit.html"))
    result = run_fit(NOISY, f"--json --weights W --anova --report {report}")
    assert parse_coefficients(result) == pytest.approx(expected.params.to_dict())
    assert json.loads(result[1])["anova"]["Regression"]["F"] == pytest.approx(expected.fvalue)
    assert "line 6: left out for a zero weight" in result[2] and "missing value" not in result[2]
    assert "The data and the weights" in run_fit(NOISY, "--weights w --steps")[1]


@pytest.mark.parametrize(
    ("options", "formula"),
    [("a b", "a + b"), ("a b w", "a + b + w"), ("a --no-intercept", "a - 1")],
)
def test_steps_and_anova_are_added_to_text_and_json(run_fit, options, formula):
    expected = smf.ols(f"y ~ {formula}", NOISY_DATA).fit()
    _, text, _ = run_fit(NOISY, f"--steps --anova --predictors {options}")
    result = json.loads(run_fit(NOISY, f"--json --steps --anova --predictors {options}")[1])
    assert text.startswith(result["steps"]) and "Residual" in text.removeprefix(result["steps"])
    assert ("XᵀX" in result["steps"]) == (options != "a b")
    assert result["anova"]["Residual"]["sum_sq"] == pytest.approx(expected.ssr)


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ("--target 'log(y)' --predictors 'log(a)' b", "log(y) ~ log(a) + b"),
        ("--target 'LN( Y )' --predictors 'log(a)*log(b)'", "log(y) ~ log(a) * log(b)"),
        ("--predictors a 'log(a):b'", "y ~ a + log(a):b"),
        ("--target 'log(y)'", "log(y) ~ a + b + w"),
    ],
)
def test_logarithms_are_fitted_in_every_output(run_fit, options, formula, tmp_path):
    expected = smf.ols(formula.replace("log", "np.log"), NOISY_DATA).fit().params
    result = run_fit(NOISY, f"--json --steps --anova {options}")
    expected = expected.rename(lambda name: name.replace("np.", "")).to_dict()
    assert parse_coefficients(result) == pytest.approx(expected)
    assert "log(" in json.loads(result[1])["steps"]


def test_logarithm_is_described_in_per_cent(run_fit, tmp_path):
    report = tmp_path / "fit.html"
    _, stdout, _ = run_fit(NOISY, f"--target 'log(y)' --predictors 'log(a)' --report '{report}'")
    assert "1%" in stdout and "1%" in report.read_text(encoding="utf-8")


def test_column_named_as_a_logarithm_is_used_as_it_is(run_fit):
    result = run_fit(TABLE.replace("a,b", "log(a),b"), "--json --predictors 'log(a)' b")
    assert parse_coefficients(result)["log(a)"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (NOISY, "--predictors 'log(w)'", "line 6, column 'w': 0 is not positive"),
        (TABLE + "3,2,-4\n", "--target 'log(y)'", "line 8, column 'y': -4 is not positive"),
        (TABLE + "9999,2,12\n", "--predictors 'log(a)'", "line 8, column 'a': 9999 is far"),
        (append_column("g", "uvuvuv"), "--predictors 'log(g)'", "line 2, column 'g': 'u' is not"),
        (TABLE, "--predictors 'log10(a)'", "Write log(a)"),
        (TABLE, "--predictors 'log(aa)'", "Did you mean 'a'"),
        (TABLE, "--target 'log(y)' --predictors y", "'y' is the target"),
    ],
)
def test_invalid_logarithm_is_refused(run_fit, content, options, message):
    status, _, stderr = run_fit(content, options)
    assert status == 1 and message in stderr


def test_default_predictors_are_fitted_once(run_fit, monkeypatch):
    monkeypatch.setattr("mlr_helpers.cli.fit.fit", pytest.fail)
    assert parse_coefficients(run_fit(TABLE, "--json")) == pytest.approx(EXPECTED)

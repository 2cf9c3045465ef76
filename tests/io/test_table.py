"""Text files as people save them. Each test runs with and without the direct pandas parse."""

import gzip
import io
import re
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest

from mlr_helpers import DataError, fit
from mlr_helpers.io import Table, body, formats, read_table

CLEAN = "area,rooms,price\n50.5,2,1200.25\n61,3,1450\n72.25,3,980\n90,5,2100.5\n48,1,875\n"
VALUES = {
    "area": [50.5, 61, 72.25, 90, 48],
    "rooms": [2, 3, 3, 5, 1],
    "price": [1200.25, 1450, 980, 2100.5, 875],
}
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(params=["direct", "filtered"])
def read_content(request, tmp_path, monkeypatch):
    if request.param == "filtered":
        monkeypatch.setattr(body, "_is_regular", lambda *_: False)

    def read_content(content, **options):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read_content


def join_notes(data):
    return "\n".join(map(str, data.findings.notes))


def make_price_csv(*cells, separator=","):
    rows = zip(
        ["area", *VALUES["area"]], ["rooms", *VALUES["rooms"]], ["price", *cells], strict=True
    )
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


SILENT_CASES = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "".join(
        "  " + "".join(f"{c:>9}" for c in r.split(",")) + " \n" for r in CLEAN.split()
    ),
    "aligned by tabs": CLEAN.replace(",", "\t").replace("1\t", "1\t\t"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "decimal comma": GERMAN,
    "decimal comma and tabs": GERMAN.replace(";", "\t"),
    "decimal comma and spaces": GERMAN.replace(";", " "),
    "quoted decimal comma": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": make_price_csv('"1,200.25"', '"1,450"', 980, '"2,100.5"', 875),
    "thousands points": GERMAN.replace("1200", "1.200").replace("1450", "1.450"),
    "thousands spaces": GERMAN.replace("1200", "1\xa0200").replace("1450", "1\u202f450"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200").replace("1450", "1’450"),
    "exponents": CLEAN.replace("1450", "1.45E+03"),
    "full-width digits": CLEAN.replace("1450", "１４５０"),
    "blank rows": "\n\n" + CLEAN.replace("980\n", "980\n\n  \n,,\n") + ",,\n\n",
    "blank lines at the end": CLEAN + "\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in the header only": HEADER + ",\n" + BODY,
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "stray spaces": CLEAN.replace(",", " , "),
    "declared separator": "sep=;\n" + GERMAN,
    "commented header": "# " + CLEAN,
    "quoted names": CLEAN.replace(HEADER, "'area','rooms','price'"),
    "each row in one cell": "".join(f'"{row}"\n' for row in CLEAN.split()),
    "each row in one cell of three": CLEAN.replace("\n", ";;\n"),
    "numbers kept as text": CLEAN.replace("1450", '="1450"').replace("980", "'980"),
    "integer amounts with a dash": GERMAN.replace("1450", "1.450,-"),
    "arabic digits": CLEAN.replace("1450", "١٤٥٠"),
    "a spreadsheet's blank rows": CLEAN + ",,\n" * 100_000,
    "numpy": "# " + CLEAN.replace(",", " "),
}


@pytest.mark.parametrize("case", SILENT_CASES)
def test_equivalent_formats_give_same_table_without_notes(read_content, case, capsys):
    assert read_content(SILENT_CASES[case]).to_dict("list") == VALUES
    assert capsys.readouterr() == ("", "")


NOTED_CASES = {
    "title": ("Flats sold\n\n" + CLEAN, "line 1: left out as a title"),
    "padded title": ("Flats sold,,\n" + CLEAN, "line 1: left out as a title"),
    "title with commas": ("Flats, Leeds, spring\n\n" + CLEAN, "line 1: left out as a title"),
    "title over semicolons": ("Flats, 2024\n" + GERMAN, "line 1: left out as a title"),
    "title over spaces": ("Flats sold in May\n" + CLEAN.replace(",", " "), "line 1: left out"),
    "title of three words": ("Flats sold today\n" + CLEAN.replace(",", " "), "line 1: left out"),
    "units in aligned text": (f"{HEADER}\nm2,-,$\n{BODY}".replace(",", " "), "line 2: left out"),
    "export details": ("Exported:,2024-05-01\nRows:,5\n" + CLEAN, "lines 1, 2: left out"),
    "group names": ("Size,,Sale\n" + CLEAN, "line 1: left out"),
    "units": (f"{HEADER}\nm²,,EUR\n{BODY}", "line 2: left out as units"),
    "footnote": (CLEAN + "\nSource: land registry, 2020\n", "line 8: left out as a remark"),
    "padded footnote": (CLEAN + "* provisional,,\n", "line 7: left out as a remark"),
    "comment": (CLEAN.replace("90,", "# checked\n90,"), "line 5: left out as a remark"),
    "markdown": (
        "|" + f"{HEADER}\n---,---,---\n{BODY}".replace(",", " | ").replace("\n", "|\n|")[:-1],
        "line 2: left out",
    ),
    "total": (CLEAN + "Total,14,6605.75\n", "line 7: left out as totals"),
    "total with no label": (CLEAN + "321.75,14,6605.75\n", "line 7: left out as totals"),
    "one sum alone": (CLEAN + "\n,,6605.75\n", "line 8: left out as totals"),
    "total and mean": (CLEAN + "Sum,14,6605.75\nMean,2.8,1321.15\n", "lines 7, 8: left out"),
    "total and footnote": (CLEAN + "Total,14,6605.75\nNote: none\n", "line 7: left out as totals"),
    "total in a short row": (CLEAN + "Total,6605.75\n", "line 7: left out as totals"),
    "total in a long row": (CLEAN + "Total,321.75,14,6605.75\n", "line 7: left out as totals"),
    "total on top": (f"{HEADER}\n321.75,14,6605.75\n{BODY}", "line 2: left out as totals"),
    "count of rows": (CLEAN.replace(",", " ") + "(5 rows affected)\n", "line 7: left out"),
    "headings": (CLEAN.replace("90,", "South,,\n90,"), "line 5: left out as a remark"),
    "headings after blank rows": (
        CLEAN.replace("50.5,", "North,,\n50.5,").replace("90,", "\nSouth,,\n90,"),
        "lines 2, 7: left out as a remark",
    ),
    "statistics below": (CLEAN + "\nR Square,0.87,\nSlope,2.1,\n", "lines 8, 9: left out"),
    "table below": (CLEAN + "\nrate,term,fee\n1,2,3\n", "lines 8, 9: left out as another table"),
    "accounting": (make_price_csv(*(f'" $   {p:,.2f} "' for p in VALUES["price"])), "unit is '$'"),
    "currency code": (make_price_csv(*(f"CHF {p}" for p in VALUES["price"])), "unit is 'CHF'"),
    "square feet": (make_price_csv(*(f"{p} sq ft" for p in VALUES["price"])), "unit is 'sq ft'"),
    "dollars": (make_price_csv('"$1,200.25"', "$1450", "$980", "$ 2100.5", 875), "unit is '$'"),
    "euros": (GERMAN.replace("\n", " €\n").replace("price €", "price"), "unit is '€'"),
    "percent": (
        make_price_csv(*(f"{p}%" for p in VALUES["price"])),
        "'1200.25%' was read as 1200.25",
    ),
}


@pytest.mark.parametrize("case", NOTED_CASES)
def test_omitted_rows_and_units_get_a_note(read_content, case, capsys, tmp_path):
    content, note = NOTED_CASES[case]
    data = read_content(content)
    assert data.to_dict("list") == VALUES
    printed = capsys.readouterr().err
    assert note in printed and note in join_notes(data)
    assert printed.startswith("mine.csv") and str(tmp_path) not in printed


INVALID_CASES = {
    "empty": ("", "mine.csv: the file is empty"),
    "only separators": (",,\n \n", "mine.csv: the file is empty"),
    "only a header": (HEADER, "no rows below"),
    "short row": (CLEAN.replace("61,3,", "61,"), r"line 3: the row has 2 cells \('61, 1450'\)"),
    "long row": (CLEAN.replace("1450", "1,450"), "line 3: the row has 4 cells.*Quote"),
    "long first row": (CLEAN.replace("1200", "1,200"), "line 2: the row has 4 cells"),
    "missing value in spaced text": (
        CLEAN.replace("61,3,", "61,,").replace(",", "   "),
        "line 3.*Write NA",
    ),
    "unquoted decimal commas": ("x,y\n7,5,2\n3,5,4\n9,1,6\n", "line 2: the row has 3 cells"),
    "pushed into an empty column": (
        "x,y,note\n1,2,\n1,200,5,\n3,4,ok\n5,6,\n",
        "line 3: the row has 4",
    ),
    "unclosed quote": ('x,y,g\n1,2,a\n3,4,"b\n5,6,a\n7,8,b\n', "line 3: a quotation mark"),
    "ditto marks": ('g,x,y\na,1,2\n",3,4\n",5,6\nb,7,8\n', "line 3: a quotation mark"),
    "total that is out of date": (CLEAN + "TOTAL:,15,7000\n", "line 7: .* may not be data"),
    "means with no label": (CLEAN + "64.4,2.8,1321.15\n", "line 7: .* may not be data"),
    "repeated header": (CLEAN.replace("90,", HEADER + "\n90,"), "lines 5, 6, 7: .*second table"),
    "SPSS": (b"$FL2@(#) IBM SPSS STATISTICS" + bytes(100), "an SPSS file"),
    "RData": (b"RDX3\nX\n" + bytes(100), "an RData or RDS file"),
    "compressed RData": (gzip.compress(b"RDX3\nX\n"), "compressed.*RData"),
    "damaged Stata": (b"<stata_dta><header>", "cannot be opened as a Stata file"),
    "image": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text table"),
    "web page": ("<!DOCTYPE html>\n<html>", "not a table"),
    "damaged old workbook": (b"\xd0\xcf\x11\xe0" + bytes(100), "cannot be opened"),
    "damaged workbook": (b"PK\x03\x04" + bytes(100), "cannot be opened"),
    "oversized line": ("1," * 600_000, "limit of 5,000 columns"),
    "too many columns": ("x," * 6000 + "\n" + "1," * 6000, "limit of 5,000 columns"),
}


@pytest.mark.parametrize("case", INVALID_CASES)
def test_invalid_file_error_names_the_cause(read_content, case):
    content, message = INVALID_CASES[case]
    with pytest.raises(DataError, match=message):
        read_content(content)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x;y\n1;980\n2;1.250\n", {"decimal": ","}, [980, 1250]),
        ("x;y\n1;980\n2;1.250\n", {"decimal": "."}, [980, 1.25]),
        ("x;y\n1,5;980\n2;1.250\n", {}, [980, 1250]),
        ("x;y\n1.5;980\n2;1.250\n", {}, [980, 1.25]),
        ("x,y\n1,980\n2,1.250\n", {}, [980, 1.25]),
        ('x,y\n1,980\n2,"1,250"\n', {}, [980, 1250]),
        ('x,y\n1,"12,34,567"\n2,"1,234,567"\n', {}, [1234567, 1234567]),
        ("x,y\n1,−5\n2,(7.5)\n3,+.5\n", {}, [-5, -7.5, 0.5]),
        ("x,y\n1,-$5\n2,$-6\n3,($7)\n", {}, [-5, -6, -7]),
        ("x,y\n1,5.5-\n2,7\n", {}, [-5.5, 7]),
        ("x,y\n1,$ 5\n2, $ -  \n", {}, [5, 0]),
        ("x;y\n1;5,50 €\n2; -   € \n", {}, [5.5, 0]),
        ("x,y\n1,2\n3,4\n\nz,y\n5,6\n", {"header": 5}, [6]),
        ("x,y\n1,12 kg\n2,13.5kg\n", {}, [12, 13.5]),
        ("x,y\n1,9007199254740993\n2,4\n", {}, [9007199254740993, 4]),
        ("x:y\n1:2\n3:4\n", {"separator": ":"}, [2, 4]),
        ("x,y\na,b\nx,y\n1,2\n", {"header": 3}, [2]),
    ],
)
def test_number_formats_parse_to_expected_values(read_content, content, options, expected):
    assert read_content(content, **options)["y"].tolist() == expected


@pytest.mark.parametrize("blank", ["", "?", "NA", "n/a", "NaN", "#N/A", " ", "-", ".", "*"])
def test_missing_markers_become_nan(read_content, blank):
    data = read_content(CLEAN.replace("1450", blank))
    np.testing.assert_array_equal(data["price"], [1200.25, np.nan, 980, 2100.5, 875])


def test_missing_option_adds_markers(read_content):
    data = read_content(make_price_csv(1, "-999.0", "lost", -999, 5), missing=[-999, "lost"])
    np.testing.assert_array_equal(data["price"], [1, np.nan, np.nan, np.nan, 5])


@pytest.mark.parametrize(
    "cell", ["about 900", "#DIV/0!", "<5", "12 kg", "14%", "1.2.3", "10²", "None", "-5-"]
)
def test_invalid_cell_blocks_only_fits_that_use_its_column(read_content, cell):
    data = read_content(CLEAN.replace("1450", cell))
    assert f"mine.csv, line 3, column 'price': {cell!r} is not a number" in join_notes(data)
    assert fit(data, "area", ["rooms"]).n_used == 5
    with pytest.raises(DataError, match="price"):
        fit(data, "area", ["price"])


def test_line_numbers_count_quoted_line_breaks(read_content):
    data = read_content('"the\nname",x\n"a\nb",1\nc,2\nd,oops\ne,4\n')
    assert data["the name"].tolist() == ["a b", "c", "d", "e"]
    assert "line 6, column 'x': 'oops'" in join_notes(data)


def test_long_decimals_are_correctly_rounded(read_content):
    random = Random(1)
    decimals = [f"{random.randrange(100)}.{random.randrange(10**19):019}" for _ in range(500)]
    expected = [float(Fraction(text)) for text in decimals]
    assert read_content("y\n" + "\n".join(decimals))["y"].tolist() == expected
    assert (
        read_content("x;y\n" + "".join(f"1;{t.replace('.', ',')}\n" for t in decimals))[
            "y"
        ].tolist()
        == expected
    )


@pytest.mark.parametrize(
    "content",
    [
        '"x" "y"\n"7" 1 2\n"3" 3 5\n"4" 4 9\n',
        "x,y\n1,1,2\n2,3,5\n3,4,9\n",
        "x\ty\nFiat\t1\t2\nVolvo\t3\t5\nFord\t4\t9\n",
        '"","x","y"\n"1",1,2\n"2",3,5\n"3",4,9\n',
        "   x  y\n0  1  2\n1  3  5\n2  4  9\n",
    ],
)
def test_row_names_do_not_shift_columns(read_content, content):
    data = read_content(content)
    assert data[["x", "y"]].to_dict("list") == {"x": [1, 3, 4], "y": [2, 5, 9]}


def test_aligned_text_with_empty_cell_is_split_by_position(read_content):
    data = read_content(
        "Flats\n"
        "   floor area rooms      town\n"
        "7        50.5       New Haven\n"
        "2        61.0     3     Leeds\n"
        "\n"
        "4                 2  San Juan\n"
        "[3 rows x 3 columns]\n"
    )
    assert data.fillna(-1).to_dict("list") == {
        "column 1": [7, 2, 4],
        "floor area": [50.5, 61, -1],
        "rooms": [-1, 3, 2],
        "town": ["New Haven", "Leeds", "San Juan"],
    }
    assert join_notes(data).count("title") == 1


def test_describe_output_is_omitted(read_content):
    table = pd.DataFrame(VALUES)
    data = read_content(table.to_csv() + table.describe().to_csv(header=False))
    assert data[list(VALUES)].to_dict("list") == VALUES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n1;980\n2;1.250\n", "line 3, column 'y': '1.250' could be.*decimal"),
        ("x\ty\n1\t1,250\n2\t3,500\n", "'1,250' could be 1250 or 1.25"),
        ("x;y\n1;1,250\n2;3,500\n", "'1,250' could be 1250 or 1.25"),
        ("x,y\n1,7\n2,-999\n3,4\n", "line 3, column 'y': -999 is far from"),
    ],
)
def test_ambiguous_cell_gets_a_note_and_blocks_the_fit(read_content, content, message):
    data = read_content(content)
    assert re.search(message, join_notes(data))
    with pytest.raises(DataError, match=message):
        fit(data, "y", ["x"])


def test_aligned_cells_keep_single_spaces(read_content):
    data = read_content("city       floor area\nNew York   50\nLeeds      61\nSan Juan   72\n")
    assert data.to_dict("list") == {
        "city": ["New York", "Leeds", "San Juan"],
        "floor area": [50, 61, 72],
    }


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("x,x,y\n", ["x (column 1)", "x (column 2)", "y"]),
        ("x,,y\n", ["x", "column 2", "y"]),
        ("", ["column 1", "column 2", "column 3"]),
        ("size,2019,2020\n", ["size", "2019", "2020"]),
        ("0,1,2\n", ["0", "1", "2"]),
        ("# of flats,Note: old,<b>\n", ["# of flats", "Note: old", "<b>"]),
    ],
)
def test_unusual_headers_give_unique_names(read_content, header, names):
    data = read_content(header + BODY)
    assert data.to_dict("list") == dict(zip(names, VALUES.values(), strict=True))


def test_short_rows_are_padded_with_a_note(read_content):
    data = read_content(CLEAN.replace("price", "price,remark").replace("980", "980,damp"))
    assert data[list(VALUES)].to_dict("list") == VALUES
    assert "lines 2, 3, 5, 6: fewer cells" in join_notes(data)


def make_labeled_csv(*labels):
    return "g,x,y\n" + "".join(f"{g},{i * i % 7},{11 + i}\n" for i, g in enumerate(labels))


def test_label_spellings_are_merged_with_a_note(read_content):
    content = make_labeled_csv("North", "north", " North ", "NORTH.", "None", "Café", "Cafe\u0301")
    data = read_content(content)
    assert data["g"].tolist() == ["North"] * 4 + ["None", "Café", "Café"]
    assert "line 3, column 'g': 'north' was read as 'North'" in join_notes(data)
    assert read_content(content, categories=["G"])["g"].nunique() == 5


def test_abbreviations_merge_with_full_labels(read_content):
    data = read_content(make_labeled_csv("Yes", "y", "No", "Yes", "N", "No"))
    assert data["g"].tolist() == ["Yes", "Yes", "No", "Yes", "No", "No"]
    assert read_content(make_labeled_csv("M", "Male", "L", "S"))["g"].nunique() == 4


@pytest.mark.parametrize("cell", ["-", "missing", "#REF!"])
def test_possibly_missing_label_gets_a_note(read_content, cell):
    data = read_content(make_labeled_csv("north", cell, "south", "null", "n.a."))
    assert data["g"].dropna().tolist() == ["north", cell, "south"]
    assert f"line 3, column 'g': {cell!r} was kept as a label" in join_notes(data)


def test_genotypes_are_not_merged(read_content):
    assert read_content(make_labeled_csv("AA", "Aa", "aa"))["g"].tolist() == ["AA", "Aa", "aa"]


def test_na_is_missing_except_among_codes(read_content):
    assert read_content(make_labeled_csv("male", "NA", "female"))["g"].isna().tolist() == [
        False,
        True,
        False,
    ]
    assert read_content(make_labeled_csv("EU", "NA", "AS"))["g"].tolist() == ["EU", "NA", "AS"]


def test_booleans_dates_and_codes_keep_their_types(read_content):
    assert read_content(make_labeled_csv("TRUE", "false", "True"))["g"].tolist() == [
        True,
        False,
        True,
    ]
    assert read_content(make_labeled_csv("2024-01-31", "2024-02-01"))["g"][1] == pd.Timestamp(
        2024, 2, 1
    )
    assert read_content(make_labeled_csv("1st", "2nd", "3rd"))["g"].tolist() == [
        "1st",
        "2nd",
        "3rd",
    ]
    codes = read_content(make_labeled_csv(10, 2, "3+"), categories="g")["g"]
    assert codes.cat.categories.tolist() == ["2", "10", "3+"]


@pytest.mark.parametrize(
    "content",
    [
        make_labeled_csv("Poor", "Good", "Poor", "Average"),
        make_labeled_csv("Ann", "Bo", "Cy", "Max"),
        make_labeled_csv("#1", "#2", "Source A", "Alien: Two"),
        "name,x,y\nAnn,1,10\nBo,3,30\nCy,2,20\nMax,2,20\n",
        "x,z,y\n-1,-1,2\n1,1,8\n-1,1,4\n1,-1,6\n0,0,5\n",
        "x,y\n1,2\n2,4\n3,6\n",
        "x,y\n1,3\n2,7\n1,4\n2,6\n1,2\n2,8\n1.5,5\n1.5,5\n",
        "x,z,y\n1,1,1\n1,0,0\n1,0,0\n1,1,1\n",
    ],
)
def test_observations_resembling_totals_or_comments_are_kept(read_content, content):
    assert len(read_content(content)) == content.count("\n") - 1


FOOTER_ROWS = {
    "sum": "28,35.3",
    "mean": "5.6,7.06",
    "sd": "2.70,3.22",
    "max": "9,11.3",
    "count": "5,5",
}


@pytest.mark.parametrize("blank", ["", ",\n"])
@pytest.mark.parametrize("footer", ["sum", "sum mean", "mean sum", "mean sd", "sum count sd max"])
def test_unlabeled_summary_rows_are_omitted(read_content, blank, footer):
    body = "x,y\n4,3.1\n9,4.9\n2,7.2\n7,8.8\n6,11.3\n"
    data = read_content(body + blank + "".join(f"{FOOTER_ROWS[name]}\n" for name in footer.split()))
    assert data["x"].tolist() == [4, 9, 2, 7, 6]
    assert "left out as totals" in join_notes(data)


def test_last_calibration_point_that_equals_the_sums_is_ambiguous(read_content):
    content = "x,y\n100,2.0\n150,3.1\n250,4.9\n500,10.0\n"
    with pytest.raises(DataError, match="may not be data"):
        read_content(content)
    assert read_content(content, keep_rows=[5])["x"].tolist() == [100, 150, 250, 500]


def test_subtotals_and_foreign_total_are_omitted(read_content):
    content = "g,x,y\na,1,5\na,2,7\na total,3,12\nb,4,1\nb,6,2\nb total,10,3\nYhteensä,13,15\n"
    assert read_content(content)["x"].tolist() == [1, 2, 4, 6]
    assert len(read_content(content, keep_rows="totals")) == 7


def test_encoding_is_detected_or_specified(read_content):
    assert list(read_content("größe,x\n1,2\n".encode("cp1252"))) == ["größe", "x"]
    assert "encoding=" in join_notes(read_content("цена,x\n1,2\n".encode("cp1251")))
    assert list(read_content("цена,x\n1,2\n".encode("cp1251"), encoding="cp1251")) == ["цена", "x"]
    for encoding_name in ("utf-8", "nonsense"):
        with pytest.raises(DataError, match=encoding_name):
            read_content("цена,x\n1,2\n".encode("cp1251"), encoding=encoding_name)


@pytest.mark.parametrize(
    ("separator", "last_line", "outcome"),
    [
        (",", "7,?", "last: nan"),
        (",", '7,"1,250.5"', "last: 1250.5"),
        (";", "7,5;1.250", "last: 1250"),
        (",", "7,about 9", "line 1002, column 'y': 'about 9' is not a number"),
        (",", "Total,499500", "line 1002: left out as totals"),
        (",", "7", "line 1002: the row has 1 cell"),
        (",", "7,1,250", "line 1002: the row has 3 cells"),
        (";", "7;1.250", "line 1002, column 'y': '1.250' could be"),
    ],
)
def test_irregular_row_beyond_sample_is_handled(read_content, separator, last_line, outcome):
    rows = "".join(f"{i % 7}{separator}{i}\n" for i in range(1000))
    try:
        data = read_content(f"x{separator}y\n{rows}{last_line}\n")
        result = f"last: {data['y'].iloc[-1]}\n{join_notes(data)}"
    except DataError as error:
        result = str(error)
    assert outcome in result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ";"}, "decimal mark must be"),
        ({"separator": "::"}, "separator must be one character"),
        ({"header": 99}, "line 99: an empty row cannot be a header"),
    ],
)
def test_invalid_option_raises(read_content, options, message):
    with pytest.raises(DataError, match=message):
        read_content(CLEAN, **options)


def test_file_size_limit_raises(read_content, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 50)
    with pytest.raises(DataError, match="limit of 50 bytes"):
        read_content(CLEAN)


def test_cell_count_limit_raises(read_content, monkeypatch):
    monkeypatch.setattr(body, "MAX_CELLS", 10)
    with pytest.raises(DataError, match="limit of 10 cells"):
        read_content(CLEAN)


def test_missing_file_error_suggests_similar_name(tmp_path):
    (tmp_path / "flats.csv").write_text(CLEAN)
    with pytest.raises(DataError, match=r"Did you mean 'flats\.csv'"):
        read_table(tmp_path / "flat.csv")


def test_missing_file_error_names_the_directory_and_a_file_beside_the_notebook(
    tmp_path, monkeypatch
):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "flats.csv").write_text(CLEAN)
    monkeypatch.chdir(tmp_path / "course")
    with pytest.raises(DataError, match=r"directory \S+course.data\. .*Did you mean 'flats\.csv'"):
        read_table("data/flats.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "course" / "lesson.ipynb"))
    with pytest.raises(DataError, match=r"Did you mean 'course.+flats\.csv'"):
        read_table("flats.csv")


def test_file_objects_are_read(tmp_path):
    (path := tmp_path / "flats.csv").write_text("Title\n" + GERMAN, encoding="utf-16")
    pd.DataFrame(VALUES).to_excel(workbook := io.BytesIO(), index=False)
    workbook.seek(0)
    with path.open(encoding="utf-16") as text, path.open("rb") as binary:
        tables = [read_table(file) for file in (text, binary, workbook, io.StringIO(CLEAN))]
    assert [table.to_dict("list") for table in tables] == [VALUES] * 4
    assert join_notes(tables[0]).startswith("flats.csv, line 1")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_file_keeps_labels_and_missing_values(tmp_path, version):
    data = pd.DataFrame(VALUES | {"kind": pd.Categorical(["a", "b", "a", None, "b"])})
    data.to_stata(tmp_path / "flats.dta", write_index=False, version=version)
    result = read_table(tmp_path / "flats.dta").astype({"kind": "str"}).fillna({"kind": "?"})
    assert result.to_dict("list") == VALUES | {"kind": list("aba?b")}


def test_random_text_gives_table_or_data_error(read_content):
    random = Random(0)
    pieces = [
        *',,,;;\t \n\n\n"',
        "1",
        "25",
        "1.5",
        "1,250",
        "x",
        "Total",
        "NA",
        "#",
        "é",
        "\r",
        "\0",
    ]
    outcomes = set()
    for _ in range(150):
        start = random.choice(["", CLEAN, GERMAN, HEADER + "\n"])
        try:
            outcomes.add(
                type(read_content(start + "".join(random.choices(pieces, k=random.randrange(25)))))
            )
        except DataError:
            outcomes.add(DataError)
    assert outcomes == {Table, DataError}

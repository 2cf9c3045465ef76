import datetime
import re
import zipfile

import odf.table
import odf.text
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from openpyxl import Workbook

from mlr_helpers import DataError
from mlr_helpers.io import ReadOptions, open_sources, read_table, workbook

from .interfaces import RefusalError, extract_advice

ROWS = [["x", "z", "y"], [1.234, 5, 10], [2.5, 3, 14], [4, 8, 21], [0.1 + 0.2, 1, 3]]
VALUES = {"x": [1.234, 2.5, 4, 0.3], "z": [5, 3, 8, 1], "y": [10, 14, 21, 3]}


@pytest.fixture
def save_workbook(tmp_path):
    def save_workbook(edit=None, **sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book.active)
        book.save(tmp_path / "mine.xlsx")
        return tmp_path / "mine.xlsx"

    return save_workbook


def test_plain_sheet_is_read_without_notes(save_workbook, capsys):
    assert read_table(save_workbook(data=ROWS)).to_dict("list") == VALUES
    assert capsys.readouterr().err == ""


def test_margins_title_and_total_are_omitted(save_workbook):
    rows = [[], [None, "Trial"], *([None, *row] for row in ROWS), [], ["Total", 8.034, 17, 48]]
    data = read_table(save_workbook(lambda sheet: sheet.merge_cells("B2:D2"), data=rows))
    assert data.to_dict("list") == VALUES
    assert "mine.xlsx, row 9: left out as totals" in str(data.findings.notes[1])


def test_sheet_with_table_is_chosen_and_noted(save_workbook):
    path = save_workbook(about=[["Read me"], ["Version", 2]], data=ROWS, later=[["a", "b"], [1, 2]])
    data = read_table(path)
    assert data.to_dict("list") == VALUES
    assert "'data' was read" in str(data.findings.notes[0])
    assert list(read_table(path, sheet="Later ")) == list(read_table(path, sheet=3)) == ["a", "b"]
    with pytest.raises(DataError, match="Did you mean 'later'"):
        read_table(path, sheet="latter")


def test_decimal_comma_text_does_not_affect_numeric_cells(save_workbook):
    data = read_table(save_workbook(data=[["x", "y"], [1.234, "1,5"], ["2,5", "1.250"], [3, "7"]]))
    assert data.to_dict("list") == {"x": [1.234, 2.5, 3], "y": [1.5, 1250, 7]}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("#DIV/0!", "'#DIV/0!' is not a number"),
        ("=A3+B3", "'=A3+B3' is a formula with no saved result"),
        (datetime.datetime(2024, 5, 1), "'2024-05-01' is not a number"),
        (True, "'True' is not a number"),
    ],
)
def test_invalid_cell_note_names_row_and_column(save_workbook, cell, message):
    data = read_table(save_workbook(data=[*ROWS[:2], [2.5, 3, cell], *ROWS[3:]]))
    assert f"mine.xlsx, row 3, column 'y': {message}" in str(data.findings.notes[0])


def test_uncalculated_formula_column_is_an_error(save_workbook):
    rows = [["x", "z", "y"], *([i, i * i, f"=A{i}*2"] for i in range(2, 7))]
    error, _ = read_table(save_workbook(data=rows)).findings.column_errors["y"]
    assert error.diagnostic.code == "uncalculated_formula"


def test_empty_formula_result_is_missing(save_workbook, tmp_path):
    path = save_workbook(data=[*ROWS, [7, 2, '=""']])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="C6"', b'<c r="C6" t="str"'))
    assert read_table(tmp_path / "saved.xlsx")["y"].isna().tolist() == [False] * 4 + [True]


def test_uncalculated_sums_are_totals(save_workbook):
    data = read_table(save_workbook(data=[*ROWS, [f"=SUM({c}2:{c}5)" for c in "ABC"]]))
    assert data.to_dict("list") == VALUES


def test_merged_cell_fills_its_rows(save_workbook):
    rows = [[*row, label] for row, label in zip(ROWS, ["g", "a", None, "b", None], strict=True)]
    data = read_table(save_workbook(lambda sheet: sheet.merge_cells("D2:D3"), data=rows))
    assert data["g"].fillna("missing").tolist() == ["a", "a", "b", "missing"]


def test_single_column_csv_is_split(save_workbook):
    data = read_table(save_workbook(data=[["x;y"], ["1,5;2"], [], ["3;oops"], ["4;5"]]))
    assert data["x"].tolist() == [1.5, 3, 4]
    assert "mine.xlsx, row 4, column 'y': 'oops'" in str(data.findings.notes[0])


def test_dates_booleans_and_missing_values_keep_their_types(save_workbook):
    rows = [["day", "ok", "y"], [datetime.date(2024, 5, 1), True, 1], [None, False, "#N/A"]]
    data = read_table(save_workbook(data=rows))
    assert data.iloc[0].tolist() == [pd.Timestamp(2024, 5, 1), True, 1]
    assert data.iloc[1].isna().tolist() == [True, False, True]


def test_ids_keep_formatted_leading_zeros(save_workbook):
    def format_with_zeros(sheet):
        sheet["A2"].number_format = "00000"

    path = save_workbook(format_with_zeros, data=[["student_id"], [123], ["00456"], [789.0]])
    (source,) = open_sources(path, ReadOptions())
    assert [str(cells[0]) for _, cells in source.iter_rows()][1:] == ["00123", "00456", "789"]


def test_file_extension_is_ignored(save_workbook):
    path = save_workbook(data=ROWS)
    assert read_table(path.rename(path.with_suffix(".csv"))).to_dict("list") == VALUES


def test_non_workbook_archive_raises(tmp_path):
    with zipfile.ZipFile(tmp_path / "mine.ods", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(DataError, match=r"save it as \.xlsx or CSV"):
        read_table(tmp_path / "mine.ods")


@pytest.mark.parametrize("limit", ["MAX_SLOW_CELLS", "MAX_UNPACKED_BYTES"])
def test_workbook_limits_raise(save_workbook, monkeypatch, limit):
    monkeypatch.setattr(workbook, limit, 10)
    with pytest.raises(DataError, match=r"limit of 10 .*Save the sheet as CSV"):
        read_table(save_workbook(data=ROWS))


def test_percentage_is_read_as_fraction_with_a_note(save_workbook):
    def format_as_percentages(sheet):
        for cell in sheet["A"]:
            cell.number_format = "0%"

    data = read_table(
        save_workbook(format_as_percentages, data=[["rate", "y"], [0.09, 1], [0.5, 2]])
    )
    assert data["rate"].tolist() == [0.09, 0.5]
    (note,) = map(str, data.findings.notes)
    assert "column A" in note and "9% was read as 0.09" in note


def write_xlsx(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("D2:E4", "")
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
        sheet.set_row(5, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})


def write_strict_xlsx(path, rows):
    write_xlsx(transitional := path.with_name("transitional.xlsx"), rows)
    namespace = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    with zipfile.ZipFile(transitional) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(namespace, rb"purl.oclc.org/ooxml/\1", old.read(name)))


def write_xls(path, rows):
    sheet = (book := xlwt.Workbook()).add_sheet("data", cell_overwrite_ok=True)
    sheet.write_merge(1, 3, 3, 4)
    for index, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(index, column, value)
    sheet.row(5).hidden = sheet.col(1).hidden = True
    book.save(path)


def write_ods(path, rows):
    sheet = odf.table.Table(name="data")
    for visibility in ("visible", "collapse"):
        sheet.addElement(odf.table.TableColumn(visibility=visibility))
    for index, row in enumerate(rows):
        sheet.addElement(line := odf.table.TableRow(visibility=["visible", "filter"][index == 5]))
        for value in row:
            if isinstance(value, str):
                span = 3 if value == "a" else 1
                cell = odf.table.TableCell(valuetype="string", numberrowsspanned=span)
                cell.addElement(odf.text.P(text=value))
            else:
                cell = odf.table.TableCell(valuetype="float", value=value)
            line.addElement(cell)
    (document := OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet)
    document.save(path)


@pytest.mark.parametrize("write", [write_xlsx, write_strict_xlsx, write_xls, write_ods])
def test_hidden_and_merged_cells_are_found_in_each_format(write, tmp_path, fit_file):
    rows = [["x", "z", "y", "g"], [1.5, 5, 10, "a"], [2, 3, 14], [4, 8, 21], [7, 1, 30, "b"]]
    write(path := tmp_path / "book", [*rows, [9, 2, 33, "b"], [3, 6, 12, "b"]])
    with pytest.raises(RefusalError, match=r"row 6: .*hidden") as refusal:
        fit_file(path, "y", None)
    results = [fit_file(path, "y", None, advice=[text]) for text in extract_advice(refusal.value)]
    assert [result["n_used"] for result in results] == [5, 6]
    assert list(results[0]["coefficients"]) == ["Intercept", "x", "g[b]"]
    assert read_table(path, skip_rows="hidden")["x"].tolist() == [1.5, 2, 4, 7, 3]


@pytest.mark.parametrize("has_results", [False, True])
def test_zero_is_a_placeholder_only_if_no_formula_has_a_result(has_results, tmp_path, fit_file):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "z", "y"])
        for line, (x, y) in enumerate([(3, 5), (0, 1), (4, 9), (7, 12), (2, 2)], start=2):
            sheet.write_row(line - 1, 0, [x, None, y])
            sheet.write_formula(line - 1, 1, f"=SUM(A{line},A{line})", value=2 * x * has_results)
    assert fit_file(path, "y", ["x"])["n_used"] == 5
    if has_results:
        assert read_table(path)["z"].tolist() == [6, 0, 8, 14, 4]
    else:
        with pytest.raises(RefusalError, match=r"row 2, column 'z'.*formula"):
            fit_file(path, "y", None)


@pytest.mark.parametrize("code", ['0.0"%"', r"0\%", "0.0_%", "0*%"])
def test_literal_percent_sign_gets_no_note(save_workbook, code):
    path = save_workbook(lambda sheet: setattr(sheet["A2"], "number_format", code), data=ROWS)
    assert not read_table(path).findings.notes

"""Rosters as spreadsheets save them, and the ids in file names."""

import openpyxl
import pytest

from mlr_helpers import DataError
from mlr_helpers.teach.assignments.file_names import StudentPathMatcher
from mlr_helpers.teach.assignments.roster import read_roster

IDS = ["00123", "zoë", "NA"]
PLAIN = "student_id,name\n00123,Ann\nzoë,Zoë\nNA,Nat\n"


@pytest.fixture
def read_content(tmp_path):
    def read_content(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv").student_ids

    return read_content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_encodings_and_separators_give_same_ids(encoding, separator, read_content):
    assert read_content(PLAIN.replace(",", separator).replace("\n", "\r\n"), encoding) == IDS


LAYOUTS = {
    "one column": "student_id\n00123\nzoë\nNA",
    "another spelling": 'Name,Student ID\n"Lee, Ann", 00123 \nZoë,zoë\nNat,NA\n',
    "a title": "Statistics 101,\n,\n" + PLAIN,
    "empty rows": PLAIN + ",\n\n,\n",
    "Excel's separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "zeros kept by a formula": PLAIN.replace("00123", '="00123"'),
    "a decomposed letter": PLAIN.replace("ë", "e\u0308"),
    "two lists joined": PLAIN.replace("NA,", "student_id,name\nNA,"),
    "a Markdown fence": f"```csv\n{PLAIN}```\n",
    "a database's printout": "student_id\n----------\n00123\nzoë\nNA\n(3 rows)\n",
    "a section's heading": PLAIN.replace("NA,", "\nSection B\nstudent_id,name\nNA,"),
    "an id with no name": PLAIN.replace("NA,Nat", "\nNA"),
    "an unquoted comma after the id": PLAIN.replace("Nat", "Doe, Nat"),
    "a footnote": PLAIN + "Source: the registry\n",
    "each row in one cell": "".join(f'"{line}"\n' for line in PLAIN.splitlines()),
    "a total": PLAIN + "Total,3\n",
    "a student listed twice": PLAIN + "00123,Ann\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_same_ids(layout, read_content):
    assert read_content(LAYOUTS[layout]) == IDS


@pytest.mark.parametrize("student_id", ["=cmd|x", "a;b", "a;", "a b c", "#1", "1.50", "../up"])
def test_single_column_id_is_not_split(student_id, read_content):
    assert read_content(f"student_id\n{student_id}\n007\n") == [student_id, "007"]


@pytest.mark.parametrize("student_id", ["jlee2", "12", "Lee J", "N/A", "#7", "notes"])
@pytest.mark.parametrize("ending", [",", ",\n", "\n"])
def test_student_with_empty_email_is_kept(student_id, ending, read_content):
    text = f"student_id,email\njlee,a@example.org\nmray,b@example.org\n{student_id}{ending}"
    assert read_content(text) == ["jlee", "mray", student_id]


def test_skipped_and_duplicate_rows_get_warnings(read_content, capsys):
    read_content(PLAIN + "zoë,Zoë\nTotal,4\n")
    total, repeat = capsys.readouterr().err.splitlines()
    assert "line 6: 'Total'" in total
    assert "repeats 'zoë'" in repeat


def test_workbook_ids_keep_displayed_format(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["student_id", "name"], ["00123", "A"], [456, "B"], [202700000123, "C"]]:
        workbook.active.append(row)
    workbook.active["A3"].number_format = "00000"
    workbook.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx").student_ids == ["00123", "00456", "202700000123"]


def save_sheets(path, **sheets):
    workbook = openpyxl.Workbook()
    for title, column in sheets.items():
        sheet = workbook.create_sheet(title)
        for cell in column:
            sheet.append([cell, "x"])
    workbook.save(path)
    return path


def test_roster_may_be_on_any_sheet_but_not_split(tmp_path):
    path, first = tmp_path / "roster.xlsx", ["Student ID", "a1", "a2"]
    save_sheets(path, Rooms=["seats", 10, 20, 30], Late=["student_id", "a2"], Class=first)
    assert read_roster(path).student_ids == ["a1", "a2"]
    with pytest.raises(DataError, match="different students on the sheets 'A' and 'B'"):
        read_roster(save_sheets(path, A=first, B=["student_id", "b1"]))


def test_names_come_from_the_sheet_that_lists_the_class(tmp_path):
    path = save_sheets(tmp_path / "a.xlsx", Late=["student_id"], Class=["student_id", "a1"])
    workbook = openpyxl.load_workbook(path)
    workbook["Class"]["B1"], workbook["Class"]["B2"] = "name", "Ann"
    workbook.save(path)
    assert read_roster(path).format_student("a1") == "a1 (Ann)"


def test_guessed_encoding_gets_warning(read_content, capsys):
    read_content("student_id\nИВ1\nИВ2\n", "cp1251")
    assert "If its letters look wrong, save it as CSV UTF-8." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Ann\n", "needs one column headed student_id"),
        ("student_id,Student ID\n1,2\n", "needs one column headed student_id"),
        (PLAIN + ",Bo\n", "line 5: the student_id is empty"),
        (PLAIN + "2.027E+11,Bo\n", "line 5: a spreadsheet has rounded"),
        (PLAIN + "\u200b12,Bo\n", "line 5: .* invisible character"),
        ("name,student_id\nAnn,1\nBo,2\nDoe, Jo,7\n", "line 4: the row has 3 cells"),
        ("student_id,name\n", "lists 0 students"),
        ("", "empty"),
    ],
)
def test_invalid_roster_raises(text, message, read_content):
    with pytest.raises(DataError, match=message):
        read_content(text)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Lee_123_file/work.ipynb", ["123"]),
        ("1234.ipynb", []),
        ("01_by_hand_123 (2).ipynb", ["123"]),
        ("01_by_hand_01.ipynb", ["01"]),
        ("ANN.LEE.ipynb", ["ann.lee"]),
        ("ann/123.ipynb", ["ann", "123"]),
    ],
)
def test_path_matcher_finds_student_ids(path, expected):
    assert StudentPathMatcher("01_by_hand", ["123", "01", "2", "ann", "ann.lee"])(path) == expected

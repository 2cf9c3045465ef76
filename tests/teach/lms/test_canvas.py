"""Canvas's exports, and our files under the rules in its import source. No server is used."""

import csv
import re
import zipfile

import pytest

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach.lms import load_roster
from tests.support.notebooks import get_cell, read_gradebook, run_cli, write_zip

EXPORT = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,HW1 (101),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Aa, Bb",501,00111,aa1,S1,,
"Cc_7_, Dd",502,00112,cc2,S1,,
"=""=Ee""\",503,,ee3,S1,EX,
"Gg, Hh",504,00114,gg4,S1,,
"""


@pytest.fixture
def canvas(classroom):
    classroom.roster.write_text(EXPORT, encoding="utf-8")
    return classroom


def import_gradebook(path):
    """Return (heading, points, score by user id), by the rules of gradebook_importer.rb."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert all(len(row) == len(header) for row in rows)  # or it may infer semicolons
    assert len(header) > 3
    offset = int(header[:2] == ["LastName", "FirstName"])
    assert offset or "Student" in header[0]
    assert "ID" in header[1 + offset]
    index = 2 + offset
    if header[index] == "SIS Login ID":
        index += 1
    elif header[index : index + 2] == ["SIS User ID", "SIS Login ID"]:
        index += 2
        index += header[index] == "Integration ID"
        index += header[index] == "Root Account"
    assert "Section" in header[index], "Invalid header row"
    (heading,) = header[index + 1 :]
    assert not re.search("(Current|Final|Override) (Score|Points|Grade)", heading)
    (points,) = (row[-1] for row in rows if "Points Possible" in row[0])
    assert not any(cell.startswith("=") for row in rows for cell in row)
    return heading, float(points), {row[1 + offset]: row[-1] for row in rows if row[1 + offset]}


def import_feedback(path):
    """Return the pages by (user id, attachment id), as infer_comment_context_from_filename does."""
    with zipfile.ZipFile(path) as archive:
        pages = {}
        for name in archive.namelist():
            parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
            assert not parts[-1].startswith("link")
            assert not name.startswith("._")
            ids = parts[1:3] if parts[0] == "anon" else list(filter(str.isdigit, parts))[:2]
            pages[tuple(ids)] = archive.read(name).decode()
        return pages


def test_export_and_zip_give_importable_gradebook_and_feedback(canvas, tmp_path, capsys):
    entries = {
        "aabb_501_9001_01_by_hand_homework.ipynb": canvas.answer("AA1"),
        "cc7dd_LATE_502_9002_1_2_final-1.ipynb": canvas.answer("502", {"separate": True}),
        "gghh_504_9004_homework.ipynb": canvas.answer("00111", {"sums": False}, time=2e9),
    }
    scores = canvas.grade(write_zip(tmp_path / "submissions.zip", entries))
    assert scores == {"00111": "15", "00112": "3", "ee3": "missing", "00114": "flagged"}
    assert [row["late"] for row in read_gradebook(canvas.out).values()] == ["", "yes", "", ""]
    assert "Handed in late: 00112 (Cc_7_, Dd)." in capsys.readouterr().out
    heading, points, imported = import_gradebook(tmp_path / "grades_canvas.csv")
    assert heading.startswith("Lesson 1: ")
    assert (points, imported) == (15, {"501": "15", "502": "3", "503": "", "504": ""})
    pages = import_feedback(tmp_path / "grades_canvas_feedback.zip")
    assert list(pages) == [("501", "9001"), ("502", "9002"), ("504", "9004")]
    assert "15 of 15" in pages["501", "9001"]
    assert "3 of 15" in pages["502", "9002"]
    assert "The answer is" not in pages["504", "9004"]


def test_second_zip_keeps_scores_and_routes_to_latest_attachment(canvas, tmp_path):
    canvas.grade({"aabb_501_9001_a.ipynb": canvas.answer("aa1"), "c_502_9002_a.pdf": b"%PDF"})
    canvas.grade({"c_LATE_502_9007_a.ipynb": canvas.answer("cc2")})
    scores = import_gradebook(tmp_path / "grades_canvas.csv")[2]
    assert (scores["501"], scores["502"]) == ("15", "15")
    pages = import_feedback(tmp_path / "grades_canvas_feedback.zip")
    assert list(pages) == [("501", "9001"), ("502", "9007")]


@pytest.mark.parametrize("column", ["hw1", "101", "HW1 (101)"])
def test_existing_assignment_keeps_points_and_excused_student(column, canvas, tmp_path):
    files = {"a.ipynb": canvas.answer("aa1"), "b.ipynb": canvas.answer("cc2", {"sums": True})}
    assert canvas.run_grade(files, "--column", "HW2") == 1
    canvas.grade(files, "--column", column)
    expected = "HW1 (101)", 10, {"501": "10", "502": "1.33", "504": ""}
    assert import_gradebook(tmp_path / "grades_canvas.csv") == expected


@pytest.mark.parametrize(
    ("header", "row", "student_id"),
    [
        ("Student,ID,Section", "Aa,501,S1", "501"),
        ("Student,ID,SIS Login ID,Section,Notes", "Aa,501,aa1,S1,x", "aa1"),
        ("Student,ID,SIS User ID,SIS Login ID,Section", "Aa,501,,,S1", "501"),
        ("LastName,FirstName,ID,SIS Login ID,Section", "Aa,Bb,501,aa1,S1", "aa1"),
        (
            "Student;ID;SIS User ID;SIS Login ID;Integration ID;Root Account;Section",
            "Aa, Bb;501;007;aa1;x9;example.org;S1",
            "007",
        ),
    ],
)
def test_export_layouts_round_trip(header, row, student_id, classroom, tmp_path):
    classroom.roster.write_text(f"{header}\n    Points Possible\n{row}\n")
    assert classroom.grade({"a.ipynb": classroom.answer("501")}) == {student_id: "15"}
    assert import_gradebook(tmp_path / "grades_canvas.csv")[2] == {"501": "15"}


def test_answers_under_two_ids_of_one_student_both_count(canvas):
    notebook = canvas.answer("aa1", {"sums": True})
    later = canvas.answer("00111", {"separate": True}, time=2e9)
    get_cell(notebook, "separate").outputs = get_cell(later, "separate").outputs
    assert canvas.grade({"a.ipynb": notebook})["00111"] == "5"


def test_uploader_resolves_id_shared_between_columns(classroom):
    classroom.roster.write_text("Student,ID,SIS Login ID,Section\nA,501,a,S\nB,502,501,S\n")
    scores = classroom.grade({"b_502_9_a.ipynb": classroom.answer("501")})
    assert scores == {"a": "missing", "502": "15"}


def test_feedback_answers_the_notebook_not_a_later_attachment(canvas, tmp_path):
    canvas.grade({"aabb_501_9001_a.ipynb": canvas.answer("aa1"), "aabb_501_9002_a.pdf": b"%PDF"})
    assert list(import_feedback(tmp_path / "grades_canvas_feedback.zip")) == [("501", "9001")]


def test_anonymous_uploads_get_scores_lateness_and_feedback(canvas, tmp_path, capsys):
    text = EXPORT.replace("S1,,", "S1,N/A,").replace("EX", "N/A")
    canvas.roster.write_text(text, encoding="utf-8")
    files = {
        "LATE_anon_aB3xY_9001_a.ipynb": canvas.answer("aa1"),
        "anon_12345_9002_a.ipynb": canvas.answer("typo", {"sums": True}),
        "anon_ccccc_9003_a.ipynb": canvas.answer("gg4"),
        "anon_ddddd_9004_a.ipynb": canvas.answer("00114"),
    }
    assert canvas.grade(files, "--column", "HW1") == {
        **{"00111": "15", "00112": "missing", "ee3": "missing", "00114": "missing"},
        **{"anon_12345": "2", "anon_ccccc": "flagged", "anon_ddddd": "flagged"},
    }
    assert read_gradebook(canvas.out)["00111"]["late"] == "yes"
    assert "post the grades" in (output := capsys.readouterr().out)
    assert "anon_12345 is on no roster" in output
    pages = import_feedback(tmp_path / "grades_canvas_feedback.zip")
    assert "15 of 15" in pages["aB3xY", "9001"]
    assert "2 of 15" in pages["12345", "9002"]
    assert "The answer is" not in pages["ccccc", "9003"] + pages["ddddd", "9004"]
    canvas.roster.write_text(EXPORT, encoding="utf-8")
    named = {"cc7dd_502_9002_a.ipynb": files["anon_12345_9002_a.ipynb"]}
    named["gghh_504_9003_a.ipynb"] = files["anon_ccccc_9003_a.ipynb"]
    scores = canvas.grade(named, "--column", "HW1")
    assert "anon_12345" not in scores
    imported = import_gradebook(tmp_path / "grades_canvas.csv")[2]
    assert imported == {"501": "10", "502": "1.33", "504": "10"}


def test_group_assignment_is_refused(canvas, capsys):
    assert canvas.run_grade({"teama_501_9001_a.ipynb": canvas.answer("cc2")}) == 1
    assert "group assignment" in capsys.readouterr().err
    assert not canvas.out.exists()


def test_zero_point_assignment_gives_no_extra_credit_and_test_student_no_row(canvas, tmp_path):
    text = EXPORT.replace("10.00", "0.00") + '"Student, Test",599,,0a1b,S1,,\n'
    canvas.roster.write_text(text, encoding="utf-8")
    assert len(canvas.grade({"a.ipynb": canvas.answer("aa1")}, "--column", "HW1")) == 4
    expected = "HW1 (101)", 0, {"501": "0", "502": "", "504": ""}
    assert import_gradebook(tmp_path / "grades_canvas.csv") == expected


def test_change_of_roster_kind_keeps_scores(classroom):
    classroom.roster.write_text("student_id\naa1\n")
    classroom.grade({"a.ipynb": classroom.answer("aa1")})
    classroom.roster.write_text(EXPORT, encoding="utf-8")
    assert list(classroom.grade({}).values()) == ["15", *["missing"] * 3]


def test_assign_accepts_export(canvas, tmp_path):
    assert run_cli("assign", "01", "--roster", canvas.roster, "--out", tmp_path / "out") == 0
    assert len(list((tmp_path / "out").iterdir())) == 4


def test_damaged_canvas_id_is_rejected(canvas):
    canvas.roster.write_text(EXPORT.replace("502", "5.02E+14"), encoding="utf-8")
    with pytest.raises(FileFormatError, match="line 5"):
        load_roster(canvas.roster)


def test_sections_whose_ids_collide_between_columns_stay_apart(classroom):
    classroom.roster.write_text("Student,ID,SIS User ID,Section\nAa,501,777,S1\n")
    classroom.grade({"aa_501_9001_a.ipynb": classroom.answer("777")})
    classroom.roster.write_text("Student,ID,SIS User ID,Section\nBb,777,888,S2\n")
    assert classroom.grade({}) == {"888": "missing", "777": "15"}

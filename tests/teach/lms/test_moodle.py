"""Moodle's exports, and our files under the rules in its import source."""

import csv
import os
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach.lms import load_roster
from tests.support.notebooks import read_gradebook, write_zip

EXPORTS = Path(__file__).with_name("moodle_exports")  # from Moodle 5.1, with made-up students
ENGLISH = """\ufeffIdentifier,"Full name","ID number","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 71","Aa Bb",00111,aa@example.org,"Submitted for grading - Extension granted until: \
Friday, 8 January 2027, 5:00 PM",,100.00,Yes,"Monday, 4 January 2027, 9:05 AM",-,"- see me"
"Participant 72","Cc_9_Dd/",,cc@example.org,"Submitted for grading - 2 hours 5 mins late",,100.00,\
Yes,"Monday, 4 January 2027, 9:05 PM",-,
"Participant 73","=Ee",00113,ee@example.org,"No submission - Assignment is overdue by: 2 days",,\
100.00,Yes,-,-,
"""
GERMAN = """ID,"Vollständiger Name",ID-Nummer,E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)",Feedback
Teilnehmer/in71,"Aa Bb",00111,aa@example.org,"Zur Bewertung abgegeben",,"100,00",Ja,\
"Montag, 4. Januar 2027, 09:05",-,"- see me"
Teilnehmer/in72,"Cc_9_Dd/",,cc@example.org,"Zur Bewertung abgegeben – 2 Stunden später",,"100,00",\
Ja,"Montag, 4. Januar 2027, 21:05",-,
Teilnehmer/in73,"=Ee",00113,ee@example.org,"Keine Abgabe",,"100,00",Ja,-,-,
"""
# The strings recordid, grade, lastmodifiedgrade and hiddenuser, which the importer compares.
LANGUAGES = {
    "en": (ENGLISH, ["Identifier", "Grade", "Last modified (grade)"], "Participant "),
    "de": (GERMAN, ["ID", "Bewertung", "Zuletzt geändert (Bewertung)"], "Teilnehmer/in"),
}


def import_grades(path, headings, prefix):
    """Return the grades by participant id, by the rules of importgradeslib.php and locallib.php."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    id_index, grade_index, modified_index = map(header.index, headings)
    assert all(len(row) == len(header) and row[modified_index] == "-" for row in rows)
    assert [row[-1] for row in rows] == ["- see me", "", ""]  # a changed comment is imported
    assert not any(cell.startswith("=") for row in rows for cell in row)
    grades = {row[id_index][len(prefix) :]: row[grade_index] for row in rows}
    return {key: float(text) for key, text in grades.items() if text and 0 <= float(text) <= 100}


def import_feedback(path):
    """Return the pages by participant id, by the rules of importziplib.php."""
    pages = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            directory, filename = name.split("/")
            assert not filename.startswith((".", "~"))
            _, participant_id, *plugin = directory.split("_", 4)[:4]
            assert plugin == ["assignsubmission", "file"]
            pages[participant_id] = archive.read(name).decode()
    return pages


@pytest.mark.parametrize("suffix", ["/", "_/", "_"], ids=["4.1", "3.1", "flat"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_worksheet_and_zip_give_importable_grades(language, suffix, classroom, tmp_path):
    worksheet, headings, prefix = LANGUAGES[language]
    classroom.roster.write_text(worksheet, encoding="utf-8")
    entries = {
        f"Aa Bb_71_assignsubmission_file{suffix}a.ipynb": classroom.answer("AA@example.org"),
        f"Cc 9 Dd_72_assignsubmission_file{suffix}a.ipynb": classroom.answer("72", {"sums": True}),
    }
    scores = classroom.grade(write_zip(tmp_path / "all.zip", entries))
    assert scores == {"00111": "15", "cc@example.org": "2", "00113": "missing"}
    assert [row["late"] for row in read_gradebook(classroom.out).values()] == ["", "yes", ""]
    grades = import_grades(tmp_path / "grades_moodle.csv", headings, prefix)
    assert grades == {"71": 100, "72": 13.33}
    pages = import_feedback(tmp_path / "grades_moodle_feedback.zip")
    assert list(pages) == ["71", "72"]
    assert "2 of 15" in pages["72"]


def test_classmate_upload_is_graded_for_neither_student(classroom):
    classroom.roster.write_text(ENGLISH, encoding="utf-8")
    files = {"Aa Bb_71_assignsubmission_file/a.ipynb": classroom.answer("00113")}
    assert set(classroom.grade(files).values()) == {"flagged", "missing"}


def test_worksheet_with_scale_is_rejected(tmp_path):
    (path := tmp_path / "a.csv").write_text(ENGLISH.replace("Maximum Grade", "Scale"), "utf-8")
    with pytest.raises(FileFormatError, match="grade type"):
        load_roster(path)


def test_gradebook_export_is_a_roster(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "First name,Last name,ID number,Email address\nA,B,007,a@example.org\nC,D,,c@example.org\n"
    )
    assert load_roster(path).student_ids == ["007", "c@example.org"]
    assert load_roster(path).find_student("A@example.org") == "007"


def run_export(name, classroom):
    shutil.copy(EXPORTS / name / "worksheet.csv", classroom.roster)
    os.utime(classroom.roster, (1_800_000_000, 1_800_000_000))
    return classroom.run_grade(EXPORTS / name / "submissions.zip", "--seed", "0")


@pytest.mark.parametrize("name", ["plain", "german", "tz", "blind", "drafts"])
def test_real_export_gives_scores_and_feedback(name, classroom, tmp_path, capsys):
    assert run_export(name, classroom) == 0
    with (tmp_path / "grades_moodle.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    # Student n answered n questions, each worth 2 of 15 marks. The first resubmitted them all.
    is_regrade = name in ("plain", "german", "tz")
    expected = ["10" if is_regrade else "1.33", "2.67", "4", "5.33", "6.67", ""]
    assert [row["Grade"] for row in rows] == expected
    pages = import_feedback(tmp_path / "grades_moodle_feedback.zip")
    assert len(pages) == 5
    for score, row in zip([15 if is_regrade else 2, 4, 6, 8, 10], rows, strict=False):
        assert f"<b>{score} of 15" in pages[row["Identifier"].split()[1]]
        if not is_regrade:
            assert row["Last modified (grade)"] == "-"
        else:  # a time with an offset is read alike in every language and zone
            assert datetime.fromisoformat(row["Last modified (grade)"]).timestamp() == 1_800_000_000
    assert [row["late"] for row in read_gradebook(classroom.out).values()][1:4] == [
        "yes",
        "",
        "yes",
    ]
    assert capsys.readouterr().out.count("a draft that was not submitted") == (name == "drafts")


@pytest.mark.parametrize("heading", ["Group", "Gruppe"])
@pytest.mark.parametrize("name", ["team", "team2"])
def test_group_assignment_is_refused(name, heading, classroom, capsys):
    text = (EXPORTS / name / "worksheet.csv").read_text(encoding="utf-8")
    classroom.roster.write_text(text.replace("Group", heading), encoding="utf-8")
    assert classroom.run_grade(EXPORTS / name / "submissions.zip", "--seed", "0") == 1
    assert "group assignment" in capsys.readouterr().err
    assert not list(classroom.directory.glob("grades*"))


def test_revealed_identities_take_over_the_anonymous_rows(classroom):
    run_export("blind", classroom)
    classroom.roster.write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 13,Ann Lee,s1@example.invalid,Submitted - ,,10,-\n"
    )
    scores = classroom.grade({})
    assert (scores["s1@example.invalid"], scores.get("Participant 13")) == ("2", None)

"""Behavior that Canvas and Moodle share: authenticated uploads, and scores entered in the LMS."""

import csv

import pytest

from tests.support.notebooks import write_zip

DRAFT = {"sums": True}
MOODLE_HEADER = (
    "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade)\n"
)


class Lms:
    """An export of one student, with the LMS id 501 and a maximum grade of 30."""

    def __init__(self, name, classroom):
        self.name, self.classroom = name, classroom
        self.write_export("")

    def write_export(self, score):
        self.classroom.roster.write_text(
            "Student,ID,SIS User ID,SIS Login ID,Section,Lesson 1: Two predictors by hand (9)\n"
            f"Points Possible,,,,,30\nAa,501,00123,aa1,S1,{score}\n"
            if self.name == "canvas"
            else f"{MOODLE_HEADER}Participant 501,Aa,00123,aa1@example.org,-,{score},30,Yes,-,-\n"
        )

    def write_override(self, score):
        path = self.classroom.directory / "grades_overrides.csv"
        path.write_text(f"student_id,assignment,score,reason\n00123,01,{score},\n")

    def build_path(self, lms_id=501):
        if self.name == "canvas":
            return f"aa_{lms_id}_9001_homework.ipynb"
        return f"Aa_{lms_id}_assignsubmission_file/homework.ipynb"

    def upload(self, *arguments):
        return self.classroom.grade({self.build_path(): self.classroom.answer(*arguments)})["00123"]

    def read_imported_score(self):
        """Return "" if the import leaves the LMS's score unchanged."""
        lines = (self.classroom.directory / f"grades_{self.name}.csv").read_text().splitlines()
        return next((cells[5] for cells in csv.reader(lines) if "00123" in cells), "")


@pytest.fixture(params=["canvas", "moodle"])
def lms(request, classroom):
    return Lms(request.param, classroom)


@pytest.mark.parametrize("typed_id", [123, 123.0, "aa1", "AA1@example.org", "124", "me"])
def test_mistyped_id_in_an_upload_needs_no_alias(typed_id, lms):
    assert lms.upload(typed_id) == "15"


def test_upload_from_another_section_never_replaces_own_upload(lms, classroom):
    files = {
        lms.build_path(): classroom.answer("00123"),
        lms.build_path(777): classroom.answer("00123", DRAFT, 2e9),
    }
    assert classroom.grade(files)["00123"] == "15"


def test_dated_zip_name_does_not_hide_uploader(lms, classroom):
    archive = write_zip(classroom.directory / "in.zip", {lms.build_path(): classroom.answer(123)})
    assert classroom.grade({"hw_2027_01_07.zip": archive.read_bytes()})["00123"] == "15"


@pytest.mark.parametrize(
    ("existing_score", "expected", "note"),
    [("25.00", "", "is kept"), ("EX", "", "is kept"), ("0.00", "4", "replaces"), ("4.00", "4", "")],
)
def test_score_entered_in_lms_is_never_lowered(existing_score, expected, note, lms, capsys):
    lms.write_export(existing_score)
    assert lms.upload("00123", DRAFT) == "2"
    assert lms.read_imported_score() == expected
    message = capsys.readouterr().out
    assert note in message if note else " for 00123" not in message


def test_lower_override_never_lowers_the_lms_score(lms, capsys):
    lms.upload("00123")
    lms.write_export("30.00")
    lms.write_override("5")
    assert lms.upload("00123") == "5"
    assert lms.read_imported_score() == ""
    assert "It is kept, and 10 is not imported" in capsys.readouterr().out


def test_withdrawn_score_is_reported(lms, capsys):
    lms.upload("00123")
    lms.write_export("30.00")
    lms.write_override("none")
    assert lms.upload("00123") == "withdrawn"
    assert "That score was withdrawn: clear it" in capsys.readouterr().out


def test_note_on_text_score_matches_the_imported_file(lms, capsys):
    lms.write_override("EX")
    lms.write_export("5.00")
    lms.upload("00123", DRAFT)
    expected, note = ("", "is kept") if lms.name == "moodle" else ("EX", "replaces it with EX")
    assert lms.read_imported_score() == expected
    assert note in capsys.readouterr().out

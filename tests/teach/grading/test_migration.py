"""Gradebooks that earlier releases wrote, and an instructor then edited, lose nothing.

Each zip was written by the release of its format: lesson 2, then lesson 1, then typed scores, then
late work, which went to grades.new.csv. Never edit or regenerate one.
"""

import shutil
from pathlib import Path

import pytest

from tests.support.notebooks import read_gradebook, run_cli

FROZEN_DIRECTORY = Path(__file__).parents[2] / "frozen" / "gradebooks"
EXPECTED = {  # by student: lessons 1 and 2
    "format_1": {"00123": ("9", "15"), "bo2": ("10", ""), "cy3": ("6", ""), "fa6": ("6", "")},
    "format_2": {
        "00123": ("9", "15"),  # raised, in a row whose id lost its zeros
        "bo2": ("10", "2"),  # lowered
        "cy3": ("7.5", "5"),  # typed after the last run, in grades.new.csv and the renamed file
        "di4": ("EX", ""),
        "ed5": ("6", ""),  # through an alias
        "fa6": ("6", ""),
    },
}


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("empty").mkdir()
    return lambda release: shutil.unpack_archive(FROZEN_DIRECTORY / f"{release}.zip", tmp_path)


def grade(lesson, submissions, *options):
    defaults = ["--roster", "roster.csv", "--out", "grades.csv", "--seed", "frozen"]
    assert run_cli("grade", lesson, submissions, *defaults, *options) == 0
    rows = read_gradebook(Path("grades_term.csv")).items()
    scores = {key: (row["01_by_hand"], row["02_normal_equation"]) for key, row in rows}
    return {key: pair for key, pair in scores.items() if any(pair)}


@pytest.mark.parametrize("release", EXPECTED)
def test_every_score_migrates_and_survives_regrading(release, unpack):
    unpack(release)
    edited = Path("grades.csv").read_bytes()
    assert grade("03", "empty") == EXPECTED[release]
    assert Path("grades.csv").read_bytes() == edited
    assert grade("02", "02.zip") == EXPECTED[release]
    assert grade("01", "01_late.zip") == EXPECTED[release]
    withdrawn = {"ha8": ("2", "")} if release == "format_2" else {}  # its file is graded again
    assert grade("01", "01.zip") == EXPECTED[release] | withdrawn


@pytest.mark.parametrize("release", EXPECTED)
def test_marks_and_feedback_migrate_to_the_ledger(release, unpack):
    unpack(release)
    grade("01", "empty")
    shutil.rmtree("grades_report")
    for path in Path().glob("grades*.csv"):
        path.unlink()
    assert grade("01", "empty") == EXPECTED[release]
    rows = read_gradebook(Path("grades.csv"))
    assert [rows["cy3"][name] for name in ("q3_intercept", "q4_slip")] == ["2", "0"]
    assert "b1 = " in Path("grades_report/feedback/01_by_hand_fa6.html").read_text()
    if release == "format_2":
        assert (rows["fa6"]["late"], rows["gu7"]["status"]) == ("yes", "not run")


def test_gradebooks_alone_migrate(unpack):
    unpack("format_2")
    shutil.rmtree("grades_report")
    assert grade("01", "empty") == EXPECTED["format_2"]


def test_better_work_replaces_a_migrated_typed_score(unpack, classroom):
    unpack("format_2")
    classroom.roster.write_text("student_id\n00123\n")
    classroom.grade({"a.ipynb": classroom.answer("00123")})
    assert classroom.read_scores("grades_report/01_by_hand_grades.csv")["00123"] == "15"


def test_alias_moves_a_migrated_score(unpack):
    unpack("format_2")
    scores = grade("01", "empty", "--alias", "de5", "gu7")
    assert (scores.get("ed5"), scores["gu7"]) == (None, ("6", ""))


def test_added_row_migrates_and_rounded_id_keeps_its_score(unpack):
    unpack("format_2")
    text = Path("grades.new.csv").read_text().replace("00123,", "1.2E+02,")
    Path("grades.new.csv").write_text(f"{text}guest,11\n")
    assert grade("01", "empty") == EXPECTED["format_2"] | {"guest": ("11", "")}


def test_frozen_ledger_gives_its_scores(unpack):
    unpack("format_3")  # the ledger of format_2, after 01.zip was graded again with its alias
    assert grade("01", "empty") == EXPECTED["format_2"] | {"ha8": ("2", "")}

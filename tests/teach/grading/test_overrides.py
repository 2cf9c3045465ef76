"""The overrides file, and edited gradebooks."""

import pytest

from tests.support.notebooks import read_gradebook

HEADER = "student_id,assignment,score,reason\n"
DRAFT = {"sums": True}


@pytest.fixture
def graded(classroom, capsys):
    classroom.grade({f"{id_}.ipynb": classroom.answer(id_, DRAFT) for id_ in ("00123", "bo2")})
    capsys.readouterr()
    return classroom


def write_overrides(classroom, text, encoding="utf-8"):
    (path := classroom.directory / "grades_overrides.csv").write_text(text, encoding=encoding)
    return path


def test_override_lowers_a_score_until_it_is_removed(graded, capsys):
    path = write_overrides(graded, f"{HEADER}bo2,01,1,copied from a friend\n")
    assert graded.grade({"b.ipynb": graded.answer("bo2")})["bo2"] == "1"
    assert "Score changed: bo2 (A Student), from 2 to 1, in 01_by_hand." in capsys.readouterr().out
    assert "1 of 15" in graded.read_page("bo2").text
    assert "friend" not in graded.read_page("bo2").text
    path.unlink()
    assert graded.grade({})["bo2"] == "15"
    assert "from 1 to 15" in capsys.readouterr().out


def test_override_of_an_earlier_assignment_updates_its_page(graded):
    write_overrides(graded, f"{HEADER}bo2,01,1,\n")
    graded.grade({}, lesson="02")
    assert "1 of 15" in graded.read_page("bo2").text


def test_override_may_give_a_bonus_but_not_a_percentage(graded, capsys):
    write_overrides(graded, f"{HEADER}bo2,01,17,\n")
    assert graded.grade({})["bo2"] == "17"
    write_overrides(graded, f"{HEADER}bo2,01,80,\n")
    assert graded.run_grade({}) == 1
    assert "line 2: the score 80 is over twice the assignment's 15" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{HEADER}123,1,7.5,\n", "7.5"),
        (f"{HEADER}00123,01_by_hand,ex,ill\n", "EX"),
        (f"{HEADER}00123,01,none,\n", "withdrawn"),
        (f"{HEADER}00123,01,0,\n{HEADER}00123,01,0,again\n", "0"),
        ("Overrides\n\nScore;Student ID;Assignment\r\n7,50;00123;01\r\n;;\r\n", "7.5"),
        (f"{HEADER}00123,01/slip,1.5,\n00123,01/q1_sums,1,\n00123,01/plot,\n", "2.5"),
        ("student_id,assignment,question,score\n00123,01,slip,1\n", "3"),
        (f"{HEADER}00123,1.0,7.5E+00,\n", "7.5"),
        (HEADER, "2"),
        ("", "2"),
    ],
)
def test_overrides_as_people_save_them(text, expected, graded):
    write_overrides(graded, text, "utf-8-sig" if text else "utf-8")
    assert graded.grade({})["00123"] == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("bo3,01,1,", "line 2: 'bo3' is not on the roster. The nearest id is 'bo2'"),
        ("bo2,01,,late", "line 2: the score '' is not"),
        ("bo2,01,80%,", "is not a number"),
        ("bo2,01,-2,", "is not a number"),
        ("bo2,01,7,5,late", "more cells than the header"),
        ("bo2,01,7,5", "write 7.5"),
        ("bo2,,7,", "the assignment is empty"),
        ("bo2,01/slop,1,", "'slop' is not one of the questions"),
        ("bo2,01/slip,3,", "from 0 to 2 marks"),
        ("bo2,01,1,\nBO2,1,2,", "line 3: line 2 gives bo2 another score"),
    ],
)
def test_invalid_override_is_refused_before_any_write(rows, message, graded, capsys):
    write_overrides(graded, HEADER + rows)
    before = {path: path.read_bytes() for path in graded.directory.glob("grades*.*")}
    assert graded.run_grade({"c.ipynb": graded.answer("cy3")}) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in before} == before


def test_override_of_an_ungraded_assignment_is_reported(graded, capsys):
    write_overrides(graded, f"{HEADER}bo2,02,EX,\n")
    assert graded.grade({})["bo2"] == "2"
    assert "no assignment '02' has been graded" in capsys.readouterr().err


def test_better_file_never_cancels_a_question_override(graded):
    write_overrides(graded, f"{HEADER}bo2,01/separate,3,\ncy3,01/separate,3,on paper\n")
    scores = graded.grade({"b.ipynb": graded.answer("bo2", {"separate": True})})
    assert (scores["bo2"], scores["cy3"]) == ("5", "3")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("grades.csv", "student_id,score\n123,9\nbo2,2\ncy3,NA\n"),
        ("grades.csv", "Student ID;Score;q1_sums\n00123;9,00;2,00\n"),
        ("grades_term.csv", "student_id,name,01_by_hand,total\n123,,9,2\nbo2,,2,2\n"),
    ],
)
def test_edited_gradebook_is_kept_and_printed_but_not_read_back(name, text, graded, capsys):
    (path := graded.directory / name).write_text(text)
    assert graded.run_grade({"c.ipynb": graded.answer("cy3")}) == 0
    assert path.read_text() == text
    assert f"{HEADER}00123,01_by_hand,9,edited gradebook\n" in (output := capsys.readouterr().out)
    assert output.count("edited gradebook") == 1
    rows = read_gradebook(path.with_suffix(".new.csv")).values()
    assert [row.get("score") or row["total"] for row in rows] == ["2", "2", "15"]


def test_stale_save_of_another_assignment_is_attributed_to_it(graded, capsys):
    text = graded.out.read_text().replace("bo2,2,", "bo2,4,")
    graded.grade({}, lesson="02")
    graded.out.write_text(text)
    assert graded.run_grade({}, lesson="02") == 0
    assert "\nbo2,01_by_hand,4,edited gradebook\n" in capsys.readouterr().out

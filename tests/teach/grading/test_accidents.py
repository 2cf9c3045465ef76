"""Sequences of commands that lost a mark before the ledger. The people in them are made up."""

import shutil
from pathlib import Path

import pytest

from tests.support.notebooks import read_gradebook, run_cli

ACCIDENTS = Path(__file__).with_name("accidents")


@pytest.fixture(autouse=True)
def enter_copy(request, tmp_path, monkeypatch):
    """Work in a copy of the directory that the test is named after."""
    shutil.copytree(ACCIDENTS / request.node.name.removeprefix("test_"), tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")


def run_grade(archive, *options, roster="r.csv"):
    defaults = ["--roster", roster, "--out", "g.csv", "--seed", "s"]
    return run_cli("grade", "01", archive, *defaults, *options)


def grade(archive, *options, roster="r.csv", output="g.csv"):
    assert run_grade(archive, *options, roster=roster) == 0
    return {key: row["score"] or row["status"] for key, row in read_gradebook(Path(output)).items()}


def replace_text(source, old, new):
    text = Path(source).read_text()
    assert old in text
    Path("g.csv").write_text(text.replace(old, new))


def copy_printed_overrides(output):
    """Write the overrides file from the printed lines, as an instructor would. Return its rows."""
    lines = [line for line in output.splitlines() if line.endswith(("reason", "edited gradebook"))]
    Path("g_overrides.csv").write_text("\n".join(lines))
    return lines[1:]


def test_alias_loses_own_mark():
    grade("a.zip")
    assert grade("late.zip")["1001"] == "15"
    scores = grade("late.zip", "--alias", "hw_late.ipynb", "1002")
    assert scores == {"1001": "15", "1002": "4", "1003": "missing"}


def test_classmate_upload_replaces_mark():
    assert grade("a.zip") == {"1001": "15", "1002": "flagged"}
    ann_page, bo_page = (path.read_text() for path in sorted(Path("g_report/feedback").iterdir()))
    assert "Bell" not in ann_page
    assert not any(text in bo_page for text in ("Ames", "1001", "The answer is", "You gave"))


def test_leading_zero_twins(capsys):
    grade("a.zip")
    header, *rows = Path("g.csv").read_text().replace("00123", "123").splitlines()
    Path("g.csv").write_text("\n".join([header, *reversed(rows)]))
    assert grade("a.zip", output="g.new.csv") == {"00123": "2", "123": "15"}
    assert "2 of its rows have an unknown or ambiguous id" in (output := capsys.readouterr().out)
    assert not copy_printed_overrides(output)


def test_lms_restored_score_lowered():
    for number, name in enumerate("abc", start=1):
        grade(f"{name}.zip", "--column", "HW1", roster=f"r{number}.csv")
        assert '"Ames, Ann",501,00123,ann@u.edu,A,10\n' in Path("g_canvas.csv").read_text()


def test_question_mark_edit_dropped(capsys):
    grade("a.zip")
    replace_text("g.csv", "a1,6,15,ok,2,2,2,0", "a1,6,15,ok,2,2,2,2")
    assert grade("b.zip", output="g.new.csv") == {"a1": "6", "b2": "15"}
    lines = copy_printed_overrides(capsys.readouterr().out)
    assert lines == ["a1,01_by_hand/slip,2,edited gradebook"]
    assert grade("b.zip", output="g.new.csv") == {"a1": "8", "b2": "15"}


def test_stale_gradebook_save(capsys):
    grade("a.zip")
    shutil.copy("g.csv", "open.csv")
    grade("b.zip")
    replace_text("open.csv", "a1,6,", "a1,8,")
    assert grade("c.zip", output="g.new.csv") == {"a1": "6", "b2": "15", "c3": "15"}
    assert "an earlier run's scores for b2, c3" in (output := capsys.readouterr().out)
    assert copy_printed_overrides(output) == ["a1,01_by_hand,8,edited gradebook"]
    assert grade("b.zip", output="g.new.csv") == {"a1": "8", "b2": "15", "c3": "15"}


def test_two_suggested_aliases(capsys):
    assert grade("a.zip") == {"00123": "flagged", "00124": "flagged", "00125": "missing"}
    output = capsys.readouterr().out
    assert run_grade("a.zip", "--alias", "me", "00123", "--alias", "me", "00124") == 1
    assert "cannot be an alias of both" in capsys.readouterr().err
    options = []
    for path, student_id in [("amesann_501_9001", "00123"), ("bellbo_502_9002", "00124")]:
        assert f'--alias "{path}_hw.ipynb" {student_id}' in output
        options += ["--alias", f"{path}_hw.ipynb", student_id]
    assert grade("a.zip", *options) == {"00123": "15", "00124": "4", "00125": "missing"}

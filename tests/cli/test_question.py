"""`mlr question`, and an instructor's own question from its file to its marks."""

import base64
import json
import re
import shutil
import zlib
from pathlib import Path

import pytest

from mlr_helpers.cli import question
from tests.support import notebooks
from tests.support.notebooks import run_cli

SOURCE = """\
from mlr_helpers.teach import exercises

DATA = exercises.read_data("data/shops.csv", ["x"])


def generate(draw):
    shops = draw.rows(DATA, 5)
    mean = exercises.Numbers("mean", "A mean", marks=2, key={"m": shops["x"].mean()}, decimals=1)
    meaning = exercises.Written("meaning", "Its meaning", marks=3, needs=["mean"])
    return exercises.Part([mean, meaning], tables={"shops": shops})


# %% [markdown] question="mean"
# Find the mean, to {{decimals}}.
# %%
shops = sheet.table("shops")
shops
# %% tags=["answer"]
### BEGIN SOLUTION
m = shops["x"].sum() / len(shops)  # secret solution
### END SOLUTION
sheet.check("mean", [m])
# %% [markdown] question="meaning"
# Interpret question {{number mean}}.
# %% [markdown] tags=["explanation"]
# A secret model answer.
# %% [markdown] tags=["rubric"]
# A secret rubric.
"""


@pytest.fixture(autouse=True)
def write_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(question, "VARIANT_COUNT", 3)
    Path("data").mkdir()
    rows = [f"{index * 7 % 53 + 0.25},secret {index}" for index in range(50)]
    Path("data/shops.csv").write_text("\n".join(["x,owner", *rows]))
    write_question(SOURCE)


def write_question(source):
    Path("shops.py").write_text(source, encoding="utf-8")


def test_new_writes_one_file_that_passes_and_is_never_replaced(capsys):
    before = set(Path().iterdir())
    assert run_cli("question", "new", "carseats") == 0
    assert set(Path().iterdir()) - before == {Path("carseats.py")}
    assert run_cli("question", "check", "carseats.py", "shops.py") == 0
    assert "A simple regression" in Path("carseats_preview.html").read_text(encoding="utf-8")
    assert run_cli("question", "new", "shops.py") == 1
    assert Path("shops.py").read_text(encoding="utf-8") == SOURCE


def test_check_preserves_a_file_with_the_name_of_its_preview():
    Path("shops_preview.html").write_text("mine")
    assert run_cli("question", "check", "shops.py") == 1
    assert Path("shops_preview.html").read_text() == "mine"


def test_list_prints_names_and_prerequisites(capsys):
    assert run_cli("question", "list", "1") == 0
    assert re.search(r"01/slopes +The two slopes +2 .* sums +kiosk.py", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("/ len(shops)", "/ 4", "disagrees with its key"),
        ("draw.rows(DATA, 5)", "DATA.sample(5)", "Take every random number from `draw`"),
        ("draw.rows(DATA, 5)", "draw.rows(DATA, 500)", "line 7: .*the table has 50 rows"),
        ("draw.rows(DATA, 5)", "draw.rows(DATA, 5", "SyntaxError.*line 7"),
        ("draw.rows(DATA, 5)", 'exercises.read_data("data/shops.csv")', "outside any function"),
        ('["x"])\n', '["y"])\n', "no column named 'y'"),
        ("data/shops.csv", "absent.csv", "absent.csv"),
        ("def generate", "def make", "must define the function `generate"),
        ("return exercises.Part", "exercises.Part", "must return a Part"),
        ("marks=2", "marks=1.5", "positive integer"),
        ('needs=["mean"]', 'needs=["median"]', "`needs` of 'meaning'"),
        ('needs=["mean"]', "needs=[]", "takes a name from `needs`"),
        ("marks=2", 'marks=2, media="paper"', "`media` of 'mean'"),
        ('question="mean"', 'question="average"', "Each of them, and no other"),
        ('question="mean"', "question=mean", "write only question="),
        (", to {{decimals}}", "", "Say how to round"),
        ("Find the mean", "Find {{shops}}", "would be printed as it is"),
        ("Find the mean", "See ![it](plot.png)", "carries no image"),
        ('tags=["explanation"]', 'tags=["explain"]', "wrong or missing tag"),
        ('tags=["explanation"]', 'tag=["explanation"]', "write only question="),
        ('tags=["answer"]', "", "wrong or missing tag"),
        ('tags=["rubric"]', 'tags=["explanation"]', 'tags=\\["rubric"\\]'),
        ("### END SOLUTION\n", "", "Put the solution between"),
        ('sheet.check("mean", [m])', "", "must call sheet.check"),
        ("[m])", '[shops["x"].mean()])', "already answers"),
        ('sheet.check("mean", [m])', 'sheet.check("mean", [m * 1])', "student's copy"),
        ('{"shops": shops}', '{"shops": shops, "more": shops}', "displays the data 'more'"),
    ],
)
def test_check_reports_fault(old, new, expected, capsys):
    assert old in SOURCE
    write_question(SOURCE.replace(old, new))
    assert run_cli("question", "check", "shops.py") == 1
    assert re.search(f"(?s)^mlr: shops.py.*({expected})", capsys.readouterr().err)
    assert not Path("shops_preview.html").exists()


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + SOURCE.replace("\n", "\r\n"),
        "# ---\n# jupyter:\n#   kernelspec: {}\n# ---\n\n# %%\n" + SOURCE,
    ],
    ids=["Notepad", "Jupytext"],
)
def test_file_saved_by_another_editor_passes(content):
    Path("shops.py").write_bytes(content.encode())
    assert run_cli("question", "check", "shops.py") == 0


def assign_handout(*options):
    assert run_cli("assign", "shops.py", "--out", "out", *options) == 0
    return notebooks.read_notebook(next(Path("out").iterdir()))


def test_handout_has_no_solution_rubric_or_omitted_column():
    text = json.dumps(assign_handout())
    packed = zlib.decompress(base64.b64decode(re.search(r"files='(.*?)'", text)[1])).decode()
    assert "def generate" in packed
    assert "secret" not in text + packed


def grade_question(notebook):
    notebooks.write_notebook(notebook, Path("in/work.ipynb"))
    roster = notebooks.write_roster(Path("roster.csv"), ["ann"])
    assert run_cli("grade", "shops.py", "in", "--roster", roster, "--out", "grades.csv") == 0
    row = notebooks.read_gradebook(Path("grades.csv"))["ann"]
    return next(value for column, value in row.items() if column.endswith("mean"))


def test_handout_runs_without_the_instructors_files(execute_notebook):
    notebook = assign_handout("--solutions")
    cell = notebooks.get_cell(notebook, "setup")
    cell.source = cell.source.replace('student_id = ""', 'student_id = "ann"')
    assert grade_question(execute_notebook(notebook)) == "2"  # the kernel has another directory


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("marks=2", "marks=4", "4"), (".mean()", ".max()", "0"), ("DATA, 5", "DATA, 6", "")],
)
def test_corrected_key_applies_and_changed_data_is_not_marked(old, new, expected):
    notebook = notebooks.answer_handout(assign_handout(), {"shops/mean": True}, "ann")
    write_question(SOURCE.replace(old, new))
    assert grade_question(notebook) == expected


@pytest.mark.parametrize("rerun", [False, True], ids=["stored", "rerun"])
def test_frozen_format_3_notebook_earns_recorded_marks(rerun, execute_notebook):
    """Never regenerate the archive. Its answers: one wrong sum, slopes that follow from it, a
    format error, a right choice, a right answer to an own question, and a written answer."""
    shutil.unpack_archive(Path(__file__).parents[1] / "frozen" / "format_3" / "week.zip")
    if rerun:
        path = Path("in/work.ipynb")
        notebooks.write_notebook(execute_notebook(notebooks.read_notebook(path)), path)
    options = ["--roster", "roster.csv", "--out", "grades.csv", "--seed", "frozen"]
    assert run_cli("grade", "week.toml", "in", *options) == 0
    row = notebooks.read_gradebook(Path("grades.csv"))["0042"]
    assert list(row.values()) == ["0042", "6", "11", "ok", "1", "2", "0", "1", "2", ""]

"""The instructors' manual, followed from top to bottom in an empty directory."""

import re
import shlex
from contextlib import chdir
from pathlib import Path
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest

from tests.support import notebooks
from tools.refresh import ROOT

BLOCK_PATTERN = re.compile(r"^( *)```(toml|python|console)\n(.*?)^\1```", re.DOTALL | re.MULTILINE)


def list_blocks(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [(language, dedent(code)) for _, language, code in BLOCK_PATTERN.findall(text)]


def write_block(code):
    """Write a file whose first line, a comment or a docstring, is its name."""
    (path := Path(code.splitlines()[0].strip('# "'))).write_text(code, encoding="utf-8")
    return path


def submit_homework():
    handout = notebooks.read_notebook("handouts/week3_homework.ipynb")
    files = {
        "a.ipynb": notebooks.answer_handout(handout, typed_id="ann"),
        "b.ipynb": notebooks.answer_handout(handout, {"01/sums": True, "04/plot": False}, "bo"),
    }
    notebooks.write_zip("submissions.zip", files)
    notebooks.write_roster(Path("export.csv"), ["ann", "bo"])


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    with chdir(directory := tmp_path_factory.mktemp("manual")):
        price, noise = np.random.default_rng(0).integers(80, 160, (2, 100))
        table = {"Sales": 20 - price / 20 - noise / 50, "Price": price, "Manager": "private"}
        pd.DataFrame(table).round(2).to_csv("carseats.csv", index=False)
        for language, code in list_blocks("instructors.md"):
            if language != "console":
                write_block(code)
                continue
            for line in code.splitlines():
                if line.startswith("mlr grade"):
                    submit_homework()
                # Two versions take the same path as the manual's thirty.
                _, *arguments = shlex.split(line.replace("--versions 30", "--versions 2"))
                assert notebooks.run_cli(*arguments) == 0, line
    return directory


def test_homework_is_graded(directory):
    rows = notebooks.read_gradebook(directory / "grades.csv")
    assert [(row["score"], row["max_score"]) for row in rows.values()] == [
        ("19", "19"),  # 4 marks from lesson 1, and 15 from lesson 4
        ("2", "19"),
    ]


def test_every_output_that_the_manual_names_exists(directory):
    text = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
    names = re.findall(r"`((?:handouts/|exam/|quiz/|carseats_|grades)[^`]*)`", text)
    assert len(names) >= 8
    assert [name for name in names if not (directory / name).exists()] == []


def test_first_question_has_under_25_lines(directory):
    assert len((directory / "carseats.py").read_text().splitlines()) < 25


def test_reference_example_passes_the_check(tmp_path):
    with chdir(tmp_path):
        [(_, code)] = list_blocks("questions.md")
        assert notebooks.run_cli("question", "check", write_block(code)) == 0

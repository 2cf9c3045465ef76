"""A class that answers lesson 1's class handout."""

import json
from functools import cache
from itertools import count

import pytest
from bs4 import BeautifulSoup

from mlr_helpers.teach.assignments.handouts import CLASS_ID, Handout
from mlr_helpers.teach.exercises.assignment import load_assignment
from tests.support.notebooks import answer_handout, read_gradebook, run_cli, write_roster


@cache
def build_handout(student_id=CLASS_ID, lesson_name="01_by_hand", seed="spring"):
    return Handout(load_assignment(lesson_name), seed).build_notebook(student_id)


class Classroom:
    """Runs `mlr grade` in `directory`, each time on a new directory of submissions."""

    build_handout = staticmethod(build_handout)

    def __init__(self, directory):
        self.directory, self.out, self.run_numbers = directory, directory / "grades.csv", count()
        self.roster = write_roster(directory / "roster.csv", ["00123", "bo2", "cy3"])

    def answer(self, typed_id, answers=None, time=1e9, **options):
        return answer_handout(build_handout(**options), answers, typed_id, time)

    def run_grade(self, submissions, *options, lesson="01"):
        """Return the exit status. `submissions` is a path, or maps names to contents."""
        if isinstance(files := submissions, dict):
            (submissions := self.directory / f"in{next(self.run_numbers)}").mkdir()
            for name, content in files.items():
                (path := submissions / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(
                    content if type(content) is bytes else json.dumps(content).encode()
                )
        defaults = ["--roster", self.roster, "--out", self.out, "--seed", "spring"]
        return run_cli("grade", lesson, submissions, *defaults, *options)

    def grade(self, submissions, *options, lesson="01"):
        assert self.run_grade(submissions, *options, lesson=lesson) == 0
        return self.read_scores()

    def read_scores(self, name="grades.csv"):
        """Return each student's score, or their status if they have none."""
        rows = read_gradebook(self.directory / name)
        return {student_id: row["score"] or row["status"] for student_id, row in rows.items()}

    def read_page(self, student_id, lesson_name="01_by_hand"):
        path = self.directory / "grades_report" / "feedback" / f"{lesson_name}_{student_id}.html"
        return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture
def classroom(tmp_path):
    return Classroom(tmp_path)

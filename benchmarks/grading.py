"""Time `mlr grade` for a class, and compare it with nbgrader on the same questions.

Also time the printable worksheets for a class.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlr_helpers.teach.assignments.handouts import Handout
from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment
from mlr_helpers.teach.exercises.records import AssignmentId
from mlr_helpers.teach.exercises.variants import (
    DEFAULT_SEED,
    derive_class_key,
    derive_class_variant_id,
)
from tools.refresh import KERNEL

from .measure import MLR, measure_min_time, print_table

NBGRADER = [sys.executable, "-m", "nbgrader"]
CLASS_SIZE, LARGE_CLASS_SIZE, NBGRADER_CLASS_SIZE = 300, 3000, 5
PAPER_CLASS_SIZE = 30
PAPER_LESSONS = {"10": 0, "01": 1, "07": 2}  # the figure count of each worksheet
MAX_SECONDS = 4  # for a zip of CLASS_SIZE submissions
CHECK_PATTERN = re.compile(r'^sheet\.check\("(\w+)", (.*)\)$', re.MULTILINE)
NBGRADER_TEST = """from mlr_helpers.teach.exercises.assignment import load_assignment
question = load_assignment("01").questions[{index}]
assert question.grade_answer(question.parse_answer({answer}).value).marks == question.marks"""


def run_command(directory: Path, *command: str) -> None:
    # nbgrader looks on the PATH for programs that were installed with it.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    subprocess.run(command, cwd=directory, env=environment, check=True, capture_output=True)


def read_scores(path: Path) -> list[float]:
    """Return every student's score as a fraction of the maximum."""
    with path.open(encoding="utf-8", newline="") as file:
        return [float(row["score"]) / float(row["max_score"]) for row in csv.DictReader(file)]


def generate_submissions(directory: Path, lesson: str, class_size: int) -> None:
    """Write a Canvas export, and a zip of the solution notebook with each student's answers."""
    directory.mkdir()
    assignment = load_assignment(lesson)
    path = NOTEBOOK_DIRECTORY / "solutions" / f"{assignment.name}.ipynb"
    notebook = json.loads(path.read_bytes())  # its saved outputs give it a submission's size
    cell: dict[str, object] = {"cell_type": "code", "source": ""}
    notebook["cells"].append(cell)
    class_key = derive_class_key(DEFAULT_SEED, assignment.id)
    names = [question.name for question in assignment.questions if question.is_automatic]
    lines = ["Student,ID,SIS Login ID,Section"]
    with zipfile.ZipFile(directory / "in.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for number in range(1, class_size + 1):
            student_id = f"s{number:05}"
            variant = derive_class_variant_id(class_key, assignment.id, student_id)
            to_metadata = AssignmentId(assignment.id, student_id, variant).to_metadata
            cell["outputs"] = [{"metadata": to_metadata(questions=names)}] + [
                {"metadata": to_metadata(question=item.name, answer=item.get_expected_answer())}
                for item in assignment.generate_questions(variant)
                if item.name in names
            ]
            name = f"student_{number}_{9000 + number}_homework.ipynb"
            file.writestr(name, json.dumps(notebook, indent=1))
            lines.append(f"Student,{number},{student_id},A")
    (directory / "roster.csv").write_text("\n".join(lines), encoding="utf-8")


def time_mlr_grade(directory: Path, lesson: str, class_size: int) -> float:
    """Time the process, including Python's startup, all pages and the two files for Canvas."""
    command = [*MLR, "grade", lesson, "in.zip", "--roster", "roster.csv", "--out", "grades.csv"]
    seconds = measure_min_time(lambda: run_command(directory, *command), 1)
    assert read_scores(directory / "grades.csv") == [1] * class_size
    with zipfile.ZipFile(directory / "grades_canvas_feedback.zip") as archive:
        assert len(archive.namelist()) == class_size
    return seconds


def time_classes(cases: list[tuple[str, int]]) -> list[float]:
    """Time each (lesson, class size), after generating all their submissions on every core."""
    with tempfile.TemporaryDirectory() as name:
        jobs = [(Path(name, str(index)), *case) for index, case in enumerate(cases)]
        with ProcessPoolExecutor() as executor:
            list(executor.map(generate_submissions, *zip(*jobs, strict=True)))
        return [time_mlr_grade(*job) for job in jobs]


def time_worksheets(lesson: str, class_size: int) -> float:
    """Time `mlr assign --format html`, including Python's startup and the key."""
    with tempfile.TemporaryDirectory() as name:
        directory, student_ids = Path(name), (f"s{number:05}" for number in range(class_size))
        (directory / "ids.csv").write_text("\n".join(["student_id", *student_ids]), "utf-8")
        command = [*MLR, "assign", lesson, "--roster", "ids.csv", "--out", "out", "--format=html"]
        seconds = measure_min_time(lambda: run_command(directory, *command), 1)
        assert len(list((directory / "out").iterdir())) == class_size + 1
    return seconds


def print_worksheet_times() -> None:
    rows: list[dict[str, object]] = [
        {
            "lesson": lesson,
            "figures each": figure_count,
            "seconds": f"{time_worksheets(lesson, PAPER_CLASS_SIZE):.1f}",
        }
        for lesson, figure_count in PAPER_LESSONS.items()
    ]
    print_table(f"Worksheets for {PAPER_CLASS_SIZE} students", rows)


def build_nbgrader_notebook() -> NotebookNode:
    """Return lesson 1's solutions, with every check as a test cell."""
    notebook = Handout(load_assignment("01"), DEFAULT_SEED, with_solutions=True).template
    questions = iter(enumerate(load_assignment("01").questions))
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "BEGIN SOLUTION" in cell.source:
            continue
        cells.append(cell)
        if check := CHECK_PATTERN.search(cell.source):
            index, question = next(questions)
            cell.source = CHECK_PATTERN.sub("", cell.source)
            test = nbformat.v4.new_code_cell(NBGRADER_TEST.format(index=index, answer=check[2]))
            role = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
            cell.metadata.nbgrader = role | {"grade_id": question.name, "solution": True}
            graded = {"grade_id": f"test{index}", "grade": True, "points": question.marks}
            test.metadata.nbgrader = role | graded
            cells.append(test)
    return nbformat.v4.new_notebook(cells=deepcopy(cells), metadata={"kernelspec": KERNEL})


def time_nbgrader(class_size: int) -> float:
    """Time `nbgrader autograde`, without its feedback pages or its export."""
    notebook = build_nbgrader_notebook()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for subdirectory in ["source", *(f"submitted/s{number}" for number in range(class_size))]:
            (directory / subdirectory / "one").mkdir(parents=True)
            nbformat.write(notebook, directory / subdirectory / "one" / "work.ipynb")
        run_command(directory, *NBGRADER, "generate_assignment", "one")
        seconds = measure_min_time(lambda: run_command(directory, *NBGRADER, "autograde", "one"), 1)
        run_command(directory, *NBGRADER, "export")
        assert read_scores(directory / "grades.csv") == [1] * class_size
    return seconds


def format_row(name: str, class_size: int, seconds: float) -> dict[str, object]:
    rate = f"{class_size / seconds:.2f}"
    return {
        "grader": name,
        "submissions": class_size,
        "seconds": f"{seconds:.1f}",
        "per second": rate,
    }


def main() -> None:
    cases = [("01", LARGE_CLASS_SIZE), *((lesson, CLASS_SIZE) for lesson in list_lesson_ids())]
    large_seconds, *lesson_seconds = time_classes(cases)
    times = dict(zip(list_lesson_ids(), lesson_seconds, strict=True))
    rows = [
        format_row(f"mlr grade {lesson}", CLASS_SIZE, seconds) for lesson, seconds in times.items()
    ]
    rows.append(format_row("mlr grade 01", LARGE_CLASS_SIZE, large_seconds))
    conclusion = "Install nbgrader to measure it side by side."
    if find_spec("nbgrader"):
        seconds = time_nbgrader(NBGRADER_CLASS_SIZE)
        rows.append(
            format_row(f"nbgrader {version('nbgrader')}, lesson 01", NBGRADER_CLASS_SIZE, seconds)
        )
        ratio = (CLASS_SIZE / times["01"]) / (NBGRADER_CLASS_SIZE / seconds)
        conclusion = f"On lesson 01, mlr grade marks at {ratio:.0f} times nbgrader's rate."
    print_table("Marking a class", rows)
    slowest = max(times, key=times.__getitem__)
    verdict = "meets" if times[slowest] < MAX_SECONDS else "MISSES"
    print(f"\nThe slowest lesson, {slowest}, {verdict} the goal of {MAX_SECONDS} s. {conclusion}")
    print_worksheet_times()

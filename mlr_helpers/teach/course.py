"""The course's notebooks, which are inside the installed package, or beside it in a clone."""

import json
from pathlib import Path

from mlr_helpers.errors import UnknownNameError

PACKAGED_DIRECTORY = Path(__file__).parents[1] / "notebooks"
NOTEBOOK_DIRECTORY = (
    PACKAGED_DIRECTORY if PACKAGED_DIRECTORY.is_dir() else Path(__file__).parents[2] / "notebooks"
)
START_PAGE = "00_start_here.ipynb"
PRIMER = "statistics_primer"
# Named one by one, so that a user's 01_by_hand-Copy1.ipynb is never taken for a lesson.
LESSONS = [
    "01_by_hand",
    "02_normal_equation",
    "03_comparison",
    "04_holding_constant",
    "05_categories_and_curves",
    PRIMER,
    "06_uncertainty",
    "07_diagnostics",
    "08_prediction",
    "09_your_own_data",
    "10_anova",
    "11_model_selection",
    "12_weighted_least_squares",
    "13_why_the_formulas_hold",
    "14_logistic_regression",
]
REFERENCE_NOTEBOOKS = ["check_your_homework", "reading_regression_output", "more_procedures"]
DECK_NOTEBOOKS = [*LESSONS, "more_procedures"]
# A clone's directory may also hold its owner's data, reports and grades, which must not be copied.
COURSE_FILES = [
    START_PAGE,
    *(f"{name}.ipynb" for name in REFERENCE_NOTEBOOKS),
    *(
        f"{directory}{name}.ipynb"
        for directory in ("", "exercises/", "solutions/")
        for name in LESSONS
    ),
    "data/penguin_sheet.csv",
]
# Not in COURSE_FILES, which a site publishes: an instructor may have edited these into a real exam.
EXAM_FILES = ["exams/midterm.toml", "exams/final.toml"]


def list_lessons(directory: Path = NOTEBOOK_DIRECTORY) -> list[Path]:
    """Return the lessons in `directory`, in order, without the start page."""
    return [path for name in LESSONS if (path := directory / f"{name}.ipynb").is_file()]


def list_deck_notebooks(directory: Path = NOTEBOOK_DIRECTORY) -> list[Path]:
    """Return the notebooks in `directory` that have a slide deck, in order."""
    return [path for name in DECK_NOTEBOOKS if (path := directory / f"{name}.ipynb").is_file()]


def get_lesson_id(lesson_name: str) -> str:
    """Return '01' for '01_by_hand', and 'primer' for 'statistics_primer'."""
    return "primer" if lesson_name == PRIMER else lesson_name[:2]


def resolve_lesson_name(identifier: str) -> str:
    """Return '01_by_hand' for '1', '01' or the name itself."""
    for name in LESSONS:
        if identifier == name or identifier.zfill(2) == get_lesson_id(name):
            return name
    raise UnknownNameError(
        f"There is no lesson {identifier!r}. "
        f"Give a number from 01 to {get_lesson_id(LESSONS[-1])}, or 'primer'."
    )


def find_local_course() -> Path | None:
    """Return the copy of the course in the working directory, if there is one."""
    directories = (Path(), Path("notebooks"))
    return next(
        (directory for directory in directories if (directory / START_PAGE).is_file()), None
    )


def read_lesson_title(lesson_name: str) -> str:
    """Return the lesson's first heading, such as "Lesson 1: Two predictors by hand"."""
    notebook = json.loads((NOTEBOOK_DIRECTORY / f"{lesson_name}.ipynb").read_bytes())
    return "".join(notebook["cells"][0]["source"]).splitlines()[0].removeprefix("# ")

"""Install the course as a user would, outside the checkout, and run every command.

    python -m tools.check_install [wheel] [git]

Each install method gets an empty virtual environment, under a path with spaces and in an ASCII
locale. "wheel" builds the working tree and runs every lesson. "git" installs the last commit,
checks that it ships the same notebooks, and runs only the first lesson. Both need a package index.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import venv
import zipfile
from pathlib import Path

from mlr_helpers.teach.course import DECK_NOTEBOOKS, LESSONS

from .refresh import ROOT, list_notebooks

INSTALL_METHODS = ["wheel", "git"]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
SOURCES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "mlr_helpers", "notebooks"]
# Files that a user's work leaves in a clone. The wheel must exclude them all.
UNTRACKED_FILES = [
    "notebooks/.ipynb_checkpoints/01_untracked-checkpoint.ipynb",
    "notebooks/01_untracked-Copy1.ipynb",
    "notebooks/untracked grades.csv",
    "notebooks/my submissions/01_untracked.ipynb",
    "mlr_helpers/.ipynb_checkpoints/untracked-checkpoint.py",
]
STUDENT_IDS = ["00123", "00456"]
# y = 1 + 2a + 3b, plus residuals (1, -1, -1, 1, 0) that are orthogonal to every column.
CSV_TEXT = "y,größe,b\n2,0,0\n4,2,0\n6,0,2\n12,2,2\n6,1,1\n"
EXPECTED_COEFFICIENTS = {"Intercept": 1, "größe": 2, "b": 3}


def require_true(condition: object, message: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {message}")


class InstallEnvironment:
    """A working directory, `home`, that contains an empty virtual environment."""

    def __init__(self, home: Path) -> None:
        self.home, self.course_directory = home, home / "my course"
        venv.create(home / "my python", symlinks=os.name != "nt")
        self.bin_directory = home / "my python" / ("Scripts" if os.name == "nt" else "bin")
        self.variables = {
            **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
            **ASCII_LOCALE,
            "PATH": f"{self.bin_directory}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_DATA_DIR": str(home / "jupyter"),
        }

    def run_program(self, program: str | Path, *arguments: str | Path, exit_code: int = 0) -> str:
        """Run `program`, require `exit_code`, and return its stdout and stderr combined."""
        label = " ".join(Path(argument).name for argument in (program, *arguments))[:100]
        start_time = time.perf_counter()
        process = subprocess.run(
            [self.bin_directory / program, *arguments],
            cwd=self.home,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="ascii",
            errors="backslashreplace",
        )
        print(f"{time.perf_counter() - start_time:6.1f} s  {label}", flush=True)
        message = f"{label} exited with {process.returncode}\n{process.stdout}"
        require_true(process.returncode == exit_code, message)
        return process.stdout

    def install_packages(self, *packages: str) -> None:
        python = self.bin_directory / ("python.exe" if os.name == "nt" else "python")
        self.run_program(
            sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *packages
        )

    def run_notebooks(self, paths: list[Path]) -> None:
        require_true(paths, "there are no notebooks to run")
        # Like JupyterLab, and unlike jupyter-execute, nbconvert reads UTF-8 in any locale.
        self.run_program("jupyter-nbconvert", "--to=notebook", "--execute", "--inplace", *paths)


def list_relative_paths(directory: Path) -> set[str]:
    return {path.relative_to(directory).as_posix() for path in list_notebooks(directory)}


def check_start(environment: InstallEnvironment) -> None:
    directory = environment.course_directory
    environment.run_program("mlr", "start", directory, "--no-launch")
    difference = list_relative_paths(directory) ^ list_relative_paths(ROOT / "notebooks")
    require_true(not difference, f"the copy and the checkout differ in {sorted(difference)}")
    lesson_path = directory / f"{LESSONS[0]}.ipynb"
    edited_content = lesson_path.read_bytes() + b"\n"
    lesson_path.write_bytes(edited_content)
    environment.run_program("mlr", "start", directory, "--no-launch")
    require_true(lesson_path.read_bytes() == edited_content, "a second mlr start overwrote an edit")


def check_notebooks(environment: InstallEnvironment, lessons: list[str]) -> None:
    """Run every copied notebook, except the solutions and those of lessons not in `lessons`."""
    skipped_lessons = set(LESSONS) - set(lessons)
    paths = [
        path
        for path in list_notebooks(environment.course_directory)
        if path.parent.name != "solutions" and path.stem not in skipped_lessons
    ]
    environment.run_notebooks(paths)


def check_traceback(environment: InstallEnvironment) -> None:
    """A plain install gets newer libraries than the extras allow, and must still show errors."""
    output = environment.run_program("ipython", "--colors=linux", "-c", "print(x1)", exit_code=1)
    text = re.sub(r"\x1b\[[\d;]*m", "", output)
    require_true("print(x1)" in text, f"the traceback is garbled: {output}")
    version = environment.run_program("mlr", "--version")
    require_true(re.fullmatch(r"mlr [\d.]+\s+", version), f"mlr --version printed {version}")


def check_fit(environment: InstallEnvironment) -> None:
    (environment.home / "my data.csv").write_text(CSV_TEXT, encoding="utf-8")
    command = ["mlr", "fit", "my data.csv", "--target", "y"]
    coefficients = json.loads(environment.run_program(*command, "--json"))["coefficients"]
    rounded = {term: round(value, 9) for term, value in coefficients.items()}
    require_true(rounded == EXPECTED_COEFFICIENTS, f"mlr fit returned {coefficients}")
    environment.run_program(*command, "--report", "my report.html")
    report = (environment.home / "my report.html").read_text(encoding="utf-8")
    require_true("<math" in report and "data:image/" in report, "the report lacks MathML or images")


def check_missing_extra(environment: InstallEnvironment, command: str) -> None:
    """A command that needs an extra prints a pip command. Install what it names."""
    output = environment.run_program("mlr", command, exit_code=1)
    packages = re.findall(r'"(.*?)"', output.partition("pip install")[2])
    require_true(packages and "Traceback" not in output, f"without the extra: {output}")
    environment.install_packages(*packages)


def check_slides(environment: InstallEnvironment, lessons: list[str]) -> None:
    arguments = [] if lessons == LESSONS else lessons  # the default is every lesson
    environment.run_program("mlr", "slides", *arguments, "--out", "my slides")
    decks = sorted(path.stem for path in (environment.home / "my slides").glob("*.html"))
    expected = sorted(arguments or DECK_NOTEBOOKS)
    require_true(decks == expected, f"expected the decks {expected}, got {decks}")


def check_site(environment: InstallEnvironment) -> None:
    environment.run_program("mlr", "site", "--out", "my site")
    pages = [f"{prefix}{name}.html" for prefix in ("", "exercises/") for name in LESSONS]
    pages += ["course.pdf"]
    missing = [page for page in pages if not (environment.home / "my site" / page).is_file()]
    require_true(not missing, f"the site lacks {missing}")


def check_grading(environment: InstallEnvironment) -> None:
    home, run_program = environment.home, environment.run_program
    (home / "my roster.csv").write_text("\n".join(["student_id", *STUDENT_IDS]), encoding="utf-8")
    options = ["--roster", "my roster.csv", "--seed", "spring term"]
    run_program("mlr", "assign", "01", *options, "--out", "my handouts")
    run_program("mlr", "assign", "01", *options, "--out", "my submissions", "--solutions")
    run_program("mlr", "assign", "01", *options, "--out", "my worksheets", "--format", "html")
    worksheets = list((home / "my worksheets").rglob("*.html"))
    require_true(len(worksheets) == len(STUDENT_IDS) + 1, f"worksheets and key: {worksheets}")
    environment.run_notebooks(list_notebooks(home / "my submissions"))
    run_program("mlr", "grade", "01", "my submissions", *options, "--out", "my grades.csv")
    with (home / "my grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    require_true([row["student_id"] for row in rows] == STUDENT_IDS, f"the gradebook is {rows}")
    for row in rows:
        has_full_marks = float(row["score"]) == float(row["max_score"]) > 0
        require_true(has_full_marks and row["status"] == "ok", f"a solution was graded as {row}")


def check_own_question(environment: InstallEnvironment) -> None:
    home, run_program = environment.home, environment.run_program
    run_program("mlr", "question", "new", "mine")
    run_program("mlr", "question", "check", "mine.py")
    (home / "week.toml").write_text('title = "Week"\nquestions = ["01/sums", "mine.py"]\n', "utf-8")
    for quiz_format, pattern in [("moodle", "*.xml"), ("canvas", "*.zip")]:
        options = ["--format", quiz_format, "--versions", "2", "--out", "my quizzes"]
        run_program("mlr", "assign", "week.toml", *options)
        require_true(list((home / "my quizzes").glob(pattern)), f"there is no {quiz_format} quiz")


def build_wheel(environment: InstallEnvironment) -> Path:
    """Build a wheel from a copy of the checkout plus `UNTRACKED_FILES`, and return its path."""
    clone = environment.home / "my clone"
    clone.mkdir()
    for source in filter(Path.exists, (ROOT / name for name in SOURCES)):
        source.copy_into(clone)
    for name in UNTRACKED_FILES:
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).touch()
    environment.run_program(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", clone)
    (wheel,) = (environment.home / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if re.search("untracked|__pycache__", name)]
    require_true(not names, f"the wheel contains {names}")
    return wheel


def check_install_method(method: str, environment: InstallEnvironment) -> None:
    if method == "wheel":
        package, lessons = str(build_wheel(environment)), LESSONS
    else:
        package, lessons = f"git+{ROOT.resolve().as_uri()}", LESSONS[:1]
    environment.install_packages(package)
    check_start(environment)
    check_notebooks(environment, lessons)
    check_traceback(environment)
    check_fit(environment)
    check_missing_extra(environment, "slides")
    check_slides(environment, lessons)
    check_grading(environment)
    if method == "wheel":
        check_own_question(environment)
        check_missing_extra(environment, "book")
        check_site(environment)


def main(methods: list[str]) -> None:
    require_true(set(methods) <= set(INSTALL_METHODS), f"choose from {INSTALL_METHODS}")
    for method in methods or INSTALL_METHODS:
        print(f"Installing from {method}", flush=True)
        with tempfile.TemporaryDirectory(prefix="mlr install ") as home:
            check_install_method(method, InstallEnvironment(Path(home)))
    print("Every command works.")


if __name__ == "__main__":
    main(sys.argv[1:])

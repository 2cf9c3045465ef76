"""The course's zip file."""

import subprocess
import sys
import tomllib
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from mlr_helpers.teach.site.archive import build_course_zip

SCRIPT = """
from mlr_helpers.teach import course
from mlr_helpers.teach.exercises import Sheet
print(course.NOTEBOOK_DIRECTORY, len(Sheet("01").table("kiosk")))
"""


def test_zip_without_solutions_has_none_and_still_sets_the_exercises(tmp_path):
    ZipFile(BytesIO(build_course_zip({"a.ipynb": b"{}"}, False))).extractall(tmp_path)
    root = tmp_path / "mlr-course"
    question_files = list(root.rglob("bank/*/*.py"))
    assert question_files and not any(b"SOLUTION" in path.read_bytes() for path in question_files)
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, text=True
    )
    assert result.stdout.endswith(f"{root / 'notebooks'} 5\n"), result.stderr
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    expected = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert project["scripts"] == expected["scripts"] and project["name"] == expected["name"]
    assert any(requirement.startswith("jupyterlab") for requirement in project["dependencies"])

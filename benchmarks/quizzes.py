"""How long `mlr assign` takes to write 30 versions of a lesson as a quiz."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from .measure import MLR, measure_min_time, print_table

LESSON_IDS = ["01", "07"]  # lesson 7 has the most figures


def main() -> None:
    rows: list[dict[str, object]] = []
    with tempfile.TemporaryDirectory() as directory_name:
        for lesson_id in LESSON_IDS:
            row: dict[str, object] = {"lesson": lesson_id}
            for name in ("moodle", "canvas"):
                output_directory = Path(directory_name, lesson_id, name)
                options = ["--format", name, "--versions", "30", "--out", output_directory]
                command = [*MLR, "assign", lesson_id, *options]
                run = partial(subprocess.run, command, check=True, capture_output=True)
                row[f"{name}, s"] = f"{measure_min_time(run, repeats=1):.1f}"
                row[f"{name}, MB"] = f"{next(output_directory.iterdir()).stat().st_size / 1e6:.1f}"
            rows.append(row)
    print_table("A quiz with 30 versions of each question", rows)
